//! JSON-RPC: reading messages without copying them, and writing replies into one buffer.

mod escape;
mod extent;
mod fault;
mod members;
mod message;
mod separators;
mod sprawl;
mod writer;

pub(crate) use fault::Fault;
pub(crate) use members::Text;
pub(crate) use message::{Body, Message, Meta, Params, check_syntax, parse_body, parse_field};
pub(crate) use separators::escape_line_separators;
pub(crate) use sprawl::check_sprawl;
pub(crate) use writer::{Answer, Envelope, ResultWriter, Writer, notification, request};
