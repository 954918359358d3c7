//! Withholds the columns of a delimited text, such as CSV, whose headings name secrets.

use std::borrow::Cow;
use std::ops::Range;

use super::scrub::Edited;
use super::{Held, MARKER_START, Place, is_secret};

/// A title or two may stand above the headings.
const MOST_TITLES: usize = 4;
const LONGEST_HEADING: usize = 64;
/// A table's headings lie within so many bytes of its start.
const HEAD_BYTES: usize = 16 << 10;

/// The text with a marker in each cell that is a secret under its heading. A `revealed` heading hides nothing.
pub fn scrub_table<'a>(text: &'a str, revealed: &[&str]) -> Cow<'a, str> {
    let head = (0..=HEAD_BYTES.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default();
    let guesses = b",\t;|".map(|delimiter| (delimiter, headings(head, delimiter)));
    let best = guesses.into_iter().max_by_key(|(delimiter, (_, cells))| (cells.len(), *delimiter == b','));
    let Some((delimiter, (row, cells))) = best else { return text.into() };
    let fold = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let may_hide = |name: &&str| {
        // With these signs it is a line of JSON, XML or settings, which have their own rules.
        name.len() <= LONGEST_HEADING
            && !name.contains(['=', ':', '{', '<'])
            && [Held::Text, Held::Random, Held::LargeNumber]
                .iter()
                .any(|held| is_secret(name, Place::Key, *held))
            && !revealed.iter().any(|shown| fold(shown) == fold(name))
    };
    let names: Vec<_> = cells.into_iter().map(|cell| Some(bare(&head[cell])).filter(may_hide)).collect();
    let mut edited = Edited::new(text);
    if names.iter().any(Option::is_some) {
        for Cell { column, range, .. } in Cell::all(text, delimiter).filter(|cell| cell.row > row) {
            let name = names.get(column).copied().flatten();
            if name.is_some_and(|name| is_secret(name, Place::Key, Held::of_bare(bare(&text[range.clone()]))))
            {
                edited.replace(range, &format!("{MARKER_START}secret]"));
            }
        }
    }
    edited.finish()
}

/// The first row with several cells that hold something, or else the very first.
fn headings(text: &str, delimiter: u8) -> (usize, Vec<Range<usize>>) {
    let mut rows = vec![Vec::new(); MOST_TITLES + 1];
    Cell::all(text, delimiter)
        .take_while(|cell| cell.row <= MOST_TITLES)
        .for_each(|cell| rows[cell.row].push(cell.range));
    let is_wide = |row: &Vec<Range<usize>>| {
        row.iter().filter(|cell| !bare(&text[(*cell).clone()]).is_empty()).count() > 1
    };
    let row = rows.iter().position(is_wide).unwrap_or(0);
    (row, rows.swap_remove(row))
}

/// Without the quotes, tabs and equals sign with which exports keep Excel from reading a number.
fn bare(cell: &str) -> &str {
    cell.trim_matches(|letter: char| letter.is_whitespace() || "\"\u{feff}".contains(letter))
        .trim_start_matches("=\"")
}

struct Cell {
    row: usize,
    column: usize,
    range: Range<usize>,
}

impl Cell {
    /// As RFC 4180 has them. A CSV reader would not tell where each lies, and the rest must stay as it is.
    fn all(text: &str, delimiter: u8) -> impl Iterator<Item = Self> {
        let (bytes, mut next) = (text.as_bytes(), Self { row: 0, column: 0, range: 0..0 });
        std::iter::from_fn(move || {
            let start = Some(next.range.start).filter(|start| *start < bytes.len())?;
            let (has_quotes, mut is_quoted) =
                (text[start..].trim_start_matches([' ', '\u{feff}']).starts_with('"'), false);
            let ends = |byte: &u8| {
                is_quoted ^= has_quotes && *byte == b'"';
                !is_quoted && (*byte == delimiter || *byte == b'\n')
            };
            let end = bytes[start..].iter().position(ends).map_or(bytes.len(), |length| start + length);
            let cell = Self { range: start..start + text[start..end].trim_end_matches('\r').len(), ..next };
            let (row, column) =
                if bytes.get(end) == Some(&b'\n') { (cell.row + 1, 0) } else { (cell.row, cell.column + 1) };
            next = Self { row, column, range: end + 1..end + 1 };
            Some(cell)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_column_is_withheld_by_its_heading() {
        for (table, expected) in [
            ("id,password,salt\r\n1,5f4dcc3b,x1\r\n2,,y\r\n", "id,password,salt\r\n1,#,#\r\n2,,#\r\n"),
            ("用户列表\n\n姓名\t登录密码\n张三\t123456", "用户列表\n\n姓名\t登录密码\n张三\t#"),
            ("\"Name\";\"API Key\"\n\"a;\n\"\"b\";\"k;1\"\n", "\"Name\";\"API Key\"\n\"a;\n\"\"b\";#\n"),
            ("password\nabc\n", "password\n#\n"),
            ("model,promptTokens,passwordExpired\nx,12,true\n", ""),
            ("city,dish\nSalt Lake City,password\nOslo,fish\n", ""),
            ("{\"a\":1,\"password\":null}\n{\"a\":2,\"b\":3}\n", ""),
            ("id,shownToken\n1,abc\n", ""),
        ] {
            let expected = if expected.is_empty() { table } else { expected };
            assert_eq!(scrub_table(table, &["shown_token"]), expected.replace('#', "[withheld: secret]"));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn whatever_the_other_cells_hold_they_stay_and_the_secret_goes(
            notes in prop::collection::vec("[a-z,;\"\r\n 密]{0,8}", 1..6),
        ) {
            let table = |secret: &str| {
                let rows = notes.iter().map(|note| format!("\"{}\",{secret},z\n", note.replace('"', "\"\"")));
                format!("note,password,last\n{}", rows.collect::<String>())
            };
            let given = table("hunter2");
            prop_assert_eq!(scrub_table(&given, &[]), table("[withheld: secret]"));
        }
    }
}
