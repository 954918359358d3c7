//! The native library: JNI over one safe facade.
//!
//! Everything crosses through one function, as integers and bytes. `docs/architecture.md` has the format.

mod facade;
mod handles;
mod java;
mod lane;
mod log;
mod message;
mod served;
