//! JSON-RPC: reading messages without copying them, and writing replies into one buffer.

mod escape;
mod extent;
mod fault;
mod message;
mod writer;

pub(crate) use fault::Fault;
pub(crate) use message::{Body, Message, Meta, Params, Text, check_syntax, parse_body, parse_field};
pub(crate) use writer::{Answer, Envelope, ResultWriter, Writer, notification, request};
