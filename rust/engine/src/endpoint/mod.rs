//! A tool that is one of the application's HTTP endpoints: its request, and the reply made from its answer.

mod answer;
mod download;
mod envelope;
mod page;
mod plan;
mod request;
mod shape;
#[cfg(test)]
mod tests;
mod upload;

pub use answer::{Expected, reply};
pub use download::{FIRST_BYTES, download, is_file};
pub use plan::Plan;
pub use request::Outgoing;
pub use upload::{FileBody, explain_refused_file};
