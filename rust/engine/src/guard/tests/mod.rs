//! The guard on a virtual clock.
