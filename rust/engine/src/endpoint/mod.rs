//! A tool that is one of the application's HTTP endpoints: its request, and the reply made from its answer.

mod answer;
mod envelope;
mod page;
mod plan;
mod request;
mod shape;
#[cfg(test)]
mod tests;

pub use answer::{Expected, reply};
pub use plan::Plan;
pub use request::Outgoing;
