//! Ranks documents by BM25F: a term counts for more the rarer it is, and the shorter the field that holds it.

use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::vocabulary::FINDING;
use super::words::{Term, terms};

/// What a term is worth in each of a document's fields.
const FIELD_WEIGHTS: [f32; 4] = [2.0, 1.0, 0.6, 0.4];
/// BM25's usual constants: how soon repeats stop counting, and how much a field's length does.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// How much a document must share with a query: more than the ending of a word.
const LEAST_SHARED: f32 = 0.25;
/// Whoever names a subject and no action mostly wants to read.
const READING: f32 = 1.2;
/// What is left of the score of a tool that does something else than was asked, such as adding for deleting.
const OTHER_ACTION: f32 = 0.7;
/// In a longer query, a verb may be part of the story and not the request.
const FEW_WORDS: usize = 4;

/// A tool's text.
#[derive(Default)]
pub(crate) struct Document {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) parameter_names: String,
    pub(crate) parameter_descriptions: String,
    pub(crate) is_read_only: bool,
}

pub(crate) struct Index {
    /// For each term, the documents that hold it, and what it adds to their scores.
    postings: HashMap<u64, Vec<(u32, f32)>>,
    is_read_only: Vec<bool>,
    /// The actions in each document's name and description.
    actions: Vec<u32>,
}

impl Document {
    fn fields(&self) -> [&str; 4] {
        [&self.name, &self.description, &self.parameter_names, &self.parameter_descriptions]
    }
}

impl Index {
    pub(crate) fn new(documents: impl Iterator<Item = Document>) -> Self {
        let (analysed, is_read_only): (Vec<_>, _) =
            documents.map(|document| (document.fields().map(terms), document.is_read_only)).unzip();
        let mut postings = HashMap::<u64, Vec<(u32, f32)>>::default();
        let length = |number: usize, field: usize| {
            analysed[number][field].iter().filter(|term| term.is_word).count() as f32
        };
        let usual_lengths: [f32; 4] = std::array::from_fn(|field| {
            let lengths =
                (0..analysed.len()).map(|number| length(number, field)).filter(|words| *words > 0.0);
            (lengths.clone().sum::<f32>() / lengths.count().max(1) as f32).max(1.0)
        });
        for (number, fields) in analysed.iter().enumerate() {
            for (field, terms) in fields.iter().enumerate() {
                let weight =
                    FIELD_WEIGHTS[field] / (1.0 - B + B * length(number, field) / usual_lengths[field]);
                for term in terms {
                    let holders = postings.entry(term.key).or_default();
                    match holders.last_mut() {
                        Some((last, count)) if *last == number as u32 => *count += weight,
                        _ => holders.push((number as u32, weight)),
                    }
                }
            }
        }
        for holders in postings.values_mut() {
            let held = holders.len() as f32;
            let rarity = (1.0 + (analysed.len() as f32 - held + 0.5) / (held + 0.5)).ln();
            holders.iter_mut().for_each(|(_, count)| *count = rarity * *count / (*count + K1));
            holders.shrink_to_fit();
        }
        let actions =
            analysed.iter().map(|[name, description, ..]| actions(name) | actions(description)).collect();
        Self { postings, is_read_only, actions }
    }

    /// The numbers of the documents that share a term with the query, best first, and then in their own order.
    pub(crate) fn rank(&self, query: &str) -> impl Iterator<Item = usize> + use<> {
        let mut terms = terms(query);
        terms.sort_unstable_by_key(|term| term.key);
        let mut scores = vec![(0f32, 0f32); self.is_read_only.len()];
        for same in terms.chunk_by(|one, other| one.key == other.key) {
            let weight = same[0].weight * (same.len() as f32).sqrt();
            for (number, score) in self.postings.get(&same[0].key).into_iter().flatten() {
                let (sum, shared) = &mut scores[*number as usize];
                (*sum, *shared) = (*sum + weight * score, *shared + weight);
            }
        }
        let asked = actions(&terms);
        let is_short = terms.iter().filter(|term| term.is_word).count() <= FEW_WORDS;
        let fitness = |number: usize| {
            let done = self.actions[number];
            let reading = if asked & !FINDING == 0 && self.is_read_only[number] { READING } else { 1.0 };
            reading
                * if is_short && asked != 0 && done != 0 && asked & done == 0 { OTHER_ACTION } else { 1.0 }
        };
        let found = scores.iter().enumerate().filter(|(_, (_, shared))| *shared >= LEAST_SHARED);
        let found = found.map(|(number, (sum, _))| (number, sum * fitness(number)));
        // The bits of positive floats are in the floats' order.
        let mut best: BinaryHeap<_> =
            found.map(|(number, score)| (score.to_bits(), !(number as u32))).collect();
        std::iter::from_fn(move || best.pop().map(|(_, number)| !number as usize))
    }
}

fn actions(terms: &[Term]) -> u32 {
    terms.iter().fold(0, |all, term| all | term.action)
}
