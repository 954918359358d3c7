//! All of the engine's I/O: the HTTP listener, stdio, files and outside services.

#![forbid(unsafe_code)]

mod guard_io;
