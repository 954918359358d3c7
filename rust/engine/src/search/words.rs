//! From text to the terms that are indexed and looked up.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use rust_stemmers::{Algorithm, Stemmer};

use super::vocabulary::{LONGEST_WORD, Meaning, is_filler, meaning};

/// A longer word is an id or data, and only its start is kept.
const MOST_LETTERS: usize = 40;
const PIECE: usize = 4;
/// What a shared meaning is worth. Among words of one meaning, the very word only breaks ties.
const MEANING: f32 = 0.8;
const WORD_OF_A_MEANING: f32 = 0.3;
/// What all of a word's pieces are worth together.
const PIECES: f32 = 0.6;

/// The hash of something that two texts can share, and how much sharing it says.
pub(super) struct Term {
    pub(super) key: u64,
    pub(super) weight: f32,
    /// Whether it adds to the length of its text.
    pub(super) is_word: bool,
    /// The bit of the action that it means, if any.
    pub(super) action: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Gap,
    Digit,
    Letter,
    /// Chinese, Japanese and Korean, which put no spaces between words.
    Unspaced,
}

fn script(letter: char) -> Script {
    match letter {
        _ if !letter.is_alphanumeric() => Script::Gap,
        '々' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' => {
            Script::Unspaced
        }
        '\u{20000}'.. => Script::Unspaced,
        _ if letter.is_numeric() => Script::Digit,
        _ => Script::Letter,
    }
}

/// Full-width Latin and half-width katakana as they are usually written.
fn usual_width(text: &str) -> Vec<char> {
    const KATAKANA: &str = "ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン";
    let mut letters: Vec<char> = Vec::with_capacity(text.len());
    for letter in text.chars() {
        let code = u32::from(letter);
        let usual = match letter {
            '\u{ff01}'..='\u{ff5e}' => char::from_u32(code - 0xfee0),
            'ｦ'..='ﾝ' => KATAKANA.chars().nth((code - u32::from('ｦ')) as usize),
            // A voiced letter follows its plain one in Unicode, and a half-voiced one follows that.
            'ﾞ' | 'ﾟ' => {
                letters.pop().and_then(|plain| char::from_u32(u32::from(plain) + 1 + code - u32::from('ﾞ')))
            }
            _ => Some(letter),
        };
        letters.extend(usual);
    }
    letters
}

/// Splits at gaps, at changes of script, and inside `camelCase` and `HTTPServer`. The words are in lower case.
fn split(text: &str) -> Vec<(Script, String)> {
    let letters = usual_width(text);
    let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
    let (mut words, mut before) = (Vec::<(Script, String)>::new(), Script::Gap);
    for (at, &letter) in letters.iter().enumerate() {
        let kind = script(letter);
        // The s of "IDs" starts no word.
        let starts_word = || is_lower(at + 1) && (letters[at + 1] != 's' || is_lower(at + 2));
        match words.last_mut() {
            _ if kind == Script::Gap => {}
            Some((_, word))
                if kind == before && !(letter.is_uppercase() && (is_lower(at - 1) || starts_word())) =>
            {
                if kind == Script::Unspaced || word.len() < MOST_LETTERS {
                    word.extend(letter.to_lowercase());
                }
            }
            _ => words.push((kind, letter.to_lowercase().collect())),
        }
        before = kind;
    }
    words
}

pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

pub(super) fn terms(text: &str) -> Vec<Term> {
    let mut terms = Terms(Vec::new());
    for (script, word) in split(text) {
        match script {
            Script::Unspaced => terms.add_unspaced(&word),
            _ if is_filler(&word) => {}
            _ => terms.add_word(&word),
        }
    }
    terms.0
}

struct Terms(Vec<Term>);

impl Terms {
    fn add(&mut self, what: impl Hash, weight: f32, is_word: bool) {
        self.0.push(Term { key: FixedState::default().hash_one(what), weight, is_word, action: 0 });
    }

    fn add_meaning(&mut self, meaning: Meaning) {
        let key = FixedState::default().hash_one(meaning);
        self.0.push(Term { key, weight: MEANING, is_word: false, action: meaning.action() });
    }

    fn add_word(&mut self, word: &str) {
        let stemmed = stem(word);
        let meaning = meaning(&stemmed);
        if let Some(meaning) = meaning {
            self.add_meaning(meaning);
        }
        self.add(("word", &stemmed), if meaning.is_some() { WORD_OF_A_MEANING } else { 1.0 }, true);
        // Pieces find a word that is misspelt, cut short, or joined to another as in "operlog".
        if !meaning.is_some_and(|meaning| meaning.is_action) {
            let letters: Vec<char> = [' '].into_iter().chain(word.chars()).chain([' ']).collect();
            let pieces = letters.windows(PIECE);
            let weight = PIECES / pieces.len() as f32;
            pieces.for_each(|piece| self.add(piece, weight, false));
        }
    }

    /// With no dictionary to find the words by, each pair of characters stands for one.
    fn add_unspaced(&mut self, run: &str) {
        // The mark that lengthens a vowel is written or not as the writer likes.
        let letters: Vec<char> = run.chars().filter(|letter| *letter != 'ー').collect();
        let is_kana = |letter: &char| ('\u{3040}'..='\u{30ff}').contains(letter);
        // Hiragana are mostly particles and endings.
        let is_ending = |letter: &char| ('\u{3040}'..='\u{309f}').contains(letter);
        let mut rest = &letters[..];
        let mut known_until = 0;
        while let [letter, after @ ..] = rest {
            let at = letters.len() - rest.len();
            let mut lengths = (1..=LONGEST_WORD.min(rest.len())).rev().filter(|_| at >= known_until);
            if let Some((length, meaning)) =
                lengths.find_map(|length| Some((length, meaning(&String::from_iter(&rest[..length]))?)))
            {
                self.add_meaning(meaning);
                known_until = at + length;
            }
            let weight = if at + 1 < known_until { WORD_OF_A_MEANING } else { 1.0 };
            if let Some(next) = after.first() {
                let weight = if is_ending(letter) || is_ending(next) { 0.2 } else { weight };
                self.add(
                    (letter, next),
                    if is_kana(letter) { weight / 2.0 } else { weight },
                    at.is_multiple_of(2),
                );
            }
            if !is_kana(letter) {
                self.add(letter, if at < known_until { 0.1 } else { 0.3 }, false);
            }
            rest = after;
        }
    }
}

/// What a tool's name says that it is about: each word that is no action, as its stem and as it was written.
pub(crate) fn subjects(name: &str) -> Vec<(String, String)> {
    let words = split(name).into_iter().filter(|(script, word)| *script != Script::Digit && !is_filler(word));
    let mut subjects: Vec<_> = words.map(|(_, word)| (stem(&word), word)).collect();
    subjects.retain(|(stemmed, word)| {
        word.len() > 2 && !meaning(stemmed).is_some_and(|meaning| meaning.is_action)
    });
    subjects.sort();
    subjects.dedup_by(|one, other| one.0 == other.0);
    subjects
}
