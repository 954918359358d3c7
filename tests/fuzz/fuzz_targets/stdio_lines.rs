//! However input is cut into chunks, the framing finds the lines that one split of the whole would.

#![no_main]

#[path = "../../../rust/transport/src/stdio/lines.rs"]
mod lines;

use bytes::Bytes;
use lines::{Line, Lines};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<&[u8]>)| {
    let (limit, mut chunks) = (usize::from(input.0), input.1);
    chunks.push(b"\n");
    let whole = chunks.concat();
    let expected = whole.split(|byte| *byte == b'\n').filter_map(|line| match line {
        _ if line.len() > limit => Some(Line::TooLong),
        _ if line.trim_ascii().is_empty() => None,
        _ => Some(Line::Whole(Bytes::copy_from_slice(line))),
    });
    let (mut lines, mut found) = (Lines::new(limit), Vec::new());
    for chunk in chunks {
        lines.feed(Bytes::copy_from_slice(chunk));
        found.extend(&mut lines);
    }
    assert_eq!(found, expected.collect::<Vec<_>>());
});
