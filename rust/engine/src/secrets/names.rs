//! Whether a name, with what stands under it, marks a secret.

use smallvec::SmallVec;

use super::vocabulary::{self, Term};

/// What stands under a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Held {
    /// Text or bytes, or something unknown.
    Text,
    /// Text that looks like a machine's random key.
    Random,
    /// A flag, a date, a fraction, one of a few choices, or nothing.
    Harmless,
    /// A whole number too small to be a card's.
    SmallNumber,
    /// A whole number that may be larger.
    LargeNumber,
    /// A list or an object.
    Structure,
}

/// Where a name comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A programmer chose it.
    Property,
    /// It is a map's key, which may be data such as a city's name.
    Key,
}

/// The most letters that a word of the vocabulary has, with a companion.
const LONGEST: usize = 32;
/// How many words are looked at on either side of a term, which keeps a long name's time linear.
const MOST_WORDS: usize = 8;
const SHORTEST_KEY: usize = 24;
const CARD_DIGITS: usize = 12;

impl Held {
    /// What a value is, given as JSON.
    pub fn of_json(json: &str) -> Self {
        match json.as_bytes() {
            [b'{' | b'[', ..] => Self::Structure,
            [b'"', ..] => Self::of_text(json.trim_matches('"')),
            _ => Self::of_bare(json),
        }
    }

    /// What a value without quotes is, as in a query or a `toString()`.
    pub(super) fn of_bare(text: &str) -> Self {
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        match unsigned.split_once('.') {
            _ if matches!(text, "true" | "false" | "null") => Self::Harmless,
            None | Some((_, "0")) if is_digits(unsigned.trim_end_matches(".0")) => {
                if unsigned.len() < CARD_DIGITS { Self::SmallNumber } else { Self::LargeNumber }
            }
            Some((whole, fraction)) if is_digits(whole) && is_digits(fraction) => Self::Harmless,
            _ => Self::of_text(text),
        }
    }

    pub(super) fn of_text(text: &str) -> Self {
        if text.bytes().all(|byte| byte == b'*') {
            Self::Harmless
        } else if text.len() >= CARD_DIGITS
            && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'-'))
        {
            Self::LargeNumber
        } else if is_random(text.as_bytes()) {
            Self::Random
        } else {
            Self::Text
        }
    }

    fn is_number(self) -> bool {
        matches!(self, Self::SmallNumber | Self::LargeNumber)
    }
}

/// Whether a text is hex or Base64 of a key's length. Words in camel case change their kind of character less often.
fn is_random(text: &[u8]) -> bool {
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_lowercase());
    let has = |test: fn(&u8) -> bool| text.iter().any(test);
    text.len() >= SHORTEST_KEY
        && text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(byte))
        && has(u8::is_ascii_digit)
        && (has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase)
            || text.len() >= 32 && text.iter().all(u8::is_ascii_hexdigit))
        && text.windows(2).filter(|pair| kind(&pair[0]) != kind(&pair[1])).count() * 10 >= text.len() * 3
}

/// Whether such a value is a secret under this name.
pub fn is_secret(name: &str, place: Place, held: Held) -> bool {
    if held == Held::Harmless {
        return false;
    }
    let mut letters = SmallVec::<[u8; 64]>::from_slice(name.as_bytes());
    letters.make_ascii_lowercase();
    let words: SmallVec<[&[u8]; 8]> = words(name.as_bytes())
        .map(|range| &letters[range])
        // A version, as in `apiV3Key`.
        .filter(|word| *word != b"v")
        .collect();
    let is_phrase = place == Place::Key && name.trim().contains([' ', '/', '@']);
    if held == Held::Random && vocabulary::may_name_key(&words) {
        return true;
    }
    let held = if held == Held::Random { Held::Text } else { held };
    let name = Name { text: name, words: &words, place, held, is_phrase };
    name.has_unspaced_term()
        || name.is_session_id()
        || (0..words.len()).filter_map(|last| Found::ending_at(&words, last)).any(|found| name.weigh(&found))
}

/// A term of the vocabulary, and the words around it.
struct Found<'a> {
    term: Term,
    plural: bool,
    before: &'a [&'a [u8]],
    after: &'a [&'a [u8]],
}

impl<'a> Found<'a> {
    fn ending_at(words: &'a [&'a [u8]], last: usize) -> Option<Self> {
        let (word, previous) = (words[last], last.checked_sub(1).map(|at| words[at]));
        let paired =
            previous.filter(|previous| previous.len() + word.len() <= LONGEST).and_then(|previous| {
                let mut pair = SmallVec::<[u8; LONGEST]>::from_slice(previous);
                pair.extend_from_slice(word);
                let is_split =
                    previous.ends_with(b"pass") && matches!(singular(word), b"word" | b"wd" | b"phrase");
                if is_split { Some(Term::Code) } else { listed(&pair) }
            });
        if paired.is_none() && previous.is_some_and(|before| vocabulary::disarms(before, singular(word))) {
            return None;
        }
        let term = paired.or_else(|| term_in(word))?;
        let first = last - usize::from(paired.is_some());
        Some(Self {
            term,
            plural: singular(word) != word,
            before: &words[..first],
            after: &words[last + 1..],
        })
    }
}

struct Name<'a> {
    text: &'a str,
    words: &'a [&'a [u8]],
    place: Place,
    held: Held,
    /// It is a key that was written for people, or a path, and so is likely data.
    is_phrase: bool,
}

impl Name<'_> {
    fn weigh(&self, found: &Found<'_>) -> bool {
        let is_main_word =
            found.after.iter().take(MOST_WORDS).all(|word| vocabulary::carries(singular(word)));
        let is_everyday = matches!(found.term, Term::EverydayCode | Term::EverydayKey);
        if !is_main_word {
            // The text under `passwordForMail` is a password. A number under such a name is a count or an id.
            let described = found
                .after
                .last()
                .is_some_and(|last| vocabulary::describes(last) || vocabulary::describes(singular(last)));
            let is_qualified = matches!(found.after[0], b"for" | b"of");
            let is_data = is_everyday && !is_qualified || found.term == Term::Card && self.is_phrase;
            return !(described || is_data || self.held.is_number());
        }
        let has_usual_lead =
            || found.before.iter().take(MOST_WORDS).all(|word| vocabulary::accompanies(word));
        if self.is_phrase && (is_everyday || self.held == Held::SmallNumber) && !has_usual_lead() {
            return false;
        }
        match (found.term, self.held) {
            (Term::Card, Held::SmallNumber) => !found.after.is_empty() && !self.is_count(found),
            (Term::Card, Held::Text) => !self.is_phrase || !found.after.is_empty(),
            (Term::Card, Held::Structure) => !self.is_label(),
            (Term::Key | Term::EverydayKey, Held::SmallNumber) => false,
            (Term::EverydayCode, Held::SmallNumber) if self.is_tally(found) => false,
            (_, Held::SmallNumber | Held::LargeNumber) => !self.is_count(found),
            _ => true,
        }
    }

    fn is_count(&self, found: &Found<'_>) -> bool {
        found.plural
            || found.before.iter().take(MOST_WORDS).any(|word| vocabulary::counts(singular(word)))
            // `pinNum` and `cardNum` are numbers, but `pwdNum` and `passNum` are counts.
            || matches!(found.after, [b"num"]) && self.words[found.before.len()] != b"pin" && found.term != Term::Card
    }

    /// A count under `pass` or `Secret` is of the cases with that verdict or grade.
    fn is_tally(&self, found: &Found<'_>) -> bool {
        found.before.is_empty() && self.words[0] != b"pin" && (self.words[0] == b"pass" || self.is_label())
    }

    /// Whether it is a key that may be a category's name, as an enum's constant is.
    fn is_label(&self) -> bool {
        self.place == Place::Key && self.text.starts_with(|first: char| first.is_ascii_uppercase())
    }

    fn has_unspaced_term(&self) -> bool {
        let ends_with_any = |list: &str| list.split(' ').any(|word| self.text.ends_with(word));
        !self.text.is_ascii()
            && if self.held.is_number() {
                ends_with_any(vocabulary::UNSPACED)
            } else {
                vocabulary::UNSPACED.split(' ').any(|word| self.text.contains(word))
                    && !ends_with_any(vocabulary::UNSPACED_DESCRIPTIONS)
            }
    }

    fn is_session_id(&self) -> bool {
        self.held != Held::SmallNumber
            && (self.held != Held::LargeNumber || self.place == Place::Key)
            && self.words.last().is_some_and(|last| last.ends_with(b"id"))
            && self.words.len() <= 3
            && self.words.concat().strip_suffix(b"sessionid").is_some_and(vocabulary::is_login_session)
    }
}

fn singular(word: &[u8]) -> &[u8] {
    word.strip_suffix(b"s").filter(|rest| !rest.ends_with(b"s")).unwrap_or(word)
}

fn listed(word: &[u8]) -> Option<Term> {
    vocabulary::term(word).or_else(|| vocabulary::term(word.strip_suffix(b"s")?))
}

/// The term that a word is, holds, or is run together from.
fn term_in(word: &[u8]) -> Option<Term> {
    let is_unmistakable = memchr::memchr_iter(b'p', word)
        .any(|at| vocabulary::UNMISTAKABLE.iter().any(|part| word[at..].starts_with(part.as_bytes())));
    if is_unmistakable {
        return Some(Term::Code);
    }
    listed(word).or_else(|| {
        (2..word.len().saturating_sub(1)).take_while(|_| word.len() <= LONGEST).find_map(|cut| {
            let (head, tail) = word.split_at(cut);
            let led = vocabulary::accompanies(head).then(|| listed(tail)).flatten();
            led.or_else(|| {
                vocabulary::accompanies(tail)
                    .then(|| listed(head))
                    .flatten()
                    .filter(|_| head.len() > 3 && head != b"pass")
            })
        })
    })
}

/// Runs of ASCII letters, cut where the case turns: `APIKey2fa` gives `API`, `Key` and `fa`.
fn words(name: &[u8]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let is = move |at: usize, test: fn(&u8) -> bool| name.get(at).is_some_and(test);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = (end..name.len()).find(|at| is(*at, u8::is_ascii_alphabetic))?;
        let starts_word = |at: usize| {
            // A closing "s" is a plural, as in `JWTs`.
            let is_plural = name.get(at + 1) == Some(&b's') && !is(at + 2, u8::is_ascii_alphabetic);
            let lower_follows = is(at + 1, u8::is_ascii_lowercase) && !is_plural;
            name[at].is_ascii_uppercase() && (name[at - 1].is_ascii_lowercase() || lower_follows)
        };
        end = (start + 1..).find(|at| !is(*at, u8::is_ascii_alphabetic) || starts_word(*at))?;
        Some(start..end)
    })
}
