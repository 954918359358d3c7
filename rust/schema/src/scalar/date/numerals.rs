//! Chinese numerals, as far as dates and times use them.

use std::borrow::Cow;

const DIGITS: [char; 10] = ['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九'];

fn digit(c: char) -> Option<char> {
    match c {
        '零' => Some('0'),
        '两' => Some('2'),
        _ => char::from_digit(DIGITS.iter().position(|&digit| digit == c)? as u32, 10),
    }
}

/// Turns 二〇二六年十月二十一日 into 2026年10月21日.
pub(super) fn to_digits(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    let mut after_digit = false;
    while let Some(c) = rest.next() {
        if c == '十' {
            if !after_digit {
                plain.push('1');
            }
            if rest.peek().copied().and_then(digit).is_none() {
                plain.push('0');
            }
        } else {
            plain.push(digit(c).unwrap_or(c));
        }
        after_digit = digit(c).is_some();
    }
    plain.into()
}
