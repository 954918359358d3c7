//! One type model that yields a tool's JSON Schema and checks its arguments.

#![forbid(unsafe_code)]
