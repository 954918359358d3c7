//! Names as clients write them, and as they accept them.

const MAX_NAME: usize = 64;

/// One spelling for `userName`, `user_name` and `USER-NAME`.
///
/// A separator goes only from inside a word, so that `A-` stays apart from `A`, and `1-2` from `12`.
pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    let mut before = ' ';
    let mut rest = name.trim().chars().peekable();
    while let Some(c) = rest.next() {
        let joins = |after: &char| {
            before.is_alphanumeric()
                && after.is_alphanumeric()
                && !(before.is_numeric() && after.is_numeric())
        };
        if !(matches!(c, '_' | '-' | ' ') && rest.peek().is_some_and(joins)) {
            folded.extend(c.to_lowercase());
        }
        before = c;
    }
    folded
}

/// The item, if there is exactly one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The name that `given` most likely stands for.
pub fn nearest<'n>(given: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    if given.len() > 2 * MAX_NAME {
        return None;
    }
    let given = fold(given);
    names
        .filter_map(|name| {
            let folded = fold(name);
            let distance = strsim::osa_distance(&given, &folded);
            let shorter = given.chars().count().min(folded.chars().count());
            let overlaps = shorter >= 2 && (folded.contains(&given) || given.contains(&folded));
            (distance <= (shorter + 1) / 3 || overlaps).then_some((distance, name))
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

fn is_portable_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-')
}

/// Anthropic's API refuses the whole tool list over one property name that fails this.
pub(crate) fn is_portable(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len()) && name.chars().all(is_portable_char)
}

/// A portable name to advertise in place of `name`.
pub(crate) fn stand_in(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let words: Vec<_> = name.split(|c| !is_portable_char(c)).filter(|word| !word.is_empty()).collect();
    let mut stem = if words.is_empty() { "field".to_owned() } else { words.join("_") };
    stem.truncate(MAX_NAME - "_32767".len());
    let mut candidate = stem.clone();
    let mut number = 1;
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{stem}_{number}");
    }
    candidate
}
