//! Finds tools by words, with no model and no network.

mod index;
mod vocabulary;
mod words;

pub(crate) use index::{Document, Index};
pub(crate) use words::subjects;
