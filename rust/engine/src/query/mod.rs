//! Answers a question about the rows of a tool, in one pass over the JSON that the tool would have shown.

mod course;
mod dates;
mod fields;
mod filter;
mod groups;
mod json;
mod page;
mod paging;
mod question;
mod rest;
mod scan;
mod shortlist;
mod tabulation;
mod value;

pub(crate) use question::Question;
pub(crate) use rest::name_the_rest;
pub(crate) use scan::{Scan, Source};
