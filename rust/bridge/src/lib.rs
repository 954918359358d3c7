//! The native library: JNI and a C ABI over one safe facade.

#![forbid(unsafe_code)]
