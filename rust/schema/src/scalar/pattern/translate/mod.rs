//! Rewrites `java.util.regex` syntax so that it keeps its meaning: in Java `\d` and `\w` are ASCII,
//! `.` stops at five line ends, and `$` also matches before the last of them.

mod escape;

use std::fmt::Write;

const LINE_ENDS: &str = r"\n\r\x{85}\x{2028}\x{2029}";
const NOT_IN_CRLF: &str = r"(?!(?<=\r)\n)";

/// What the translation found out about a pattern.
#[derive(Debug, Default)]
pub(super) struct Traits {
    /// It uses syntax that JavaScript, or a client's narrower dialect, lacks.
    pub(super) java_only: bool,
    pub(super) backtracks: bool,
    pub(super) ignores_ascii_case: bool,
}

pub(super) fn translate(source: &str) -> Result<(String, Traits), String> {
    let mut translator = Translator { rest: source, ..Translator::default() };
    let mut follows_operand = false;
    while let Some(c) = translator.next() {
        match c {
            '\\' => translator.escape()?,
            '[' | '&' if translator.in_negated_class && (c == '[' || translator.rest.starts_with('&')) => {
                return Err("Java 8 and 9 disagree on [ and && inside a negated class".to_owned());
            }
            '[' => translator.open_class(),
            _ if translator.open_classes > 0 => translator.class_member(c)?,
            '{' if !follows_operand => return Err("a count in braces has nothing to repeat".to_owned()),
            _ => translator.operator_or_literal(c)?,
        }
        follows_operand = !"(|*+?{".contains(c);
        if translator.in_range && translator.range_start.is_none() {
            return Err("a range does not end in a character".to_owned());
        }
    }
    translator.traits.ignores_ascii_case &= !translator.unicode_case;
    if translator.traits.ignores_ascii_case && translator.has_cased_non_ascii {
        return Err("it ignores the case of ASCII letters only, yet holds other letters".to_owned());
    }
    Ok((translator.out, translator.traits))
}

fn hex_escape(c: char) -> String {
    format!(r"\x{{{:x}}}", u32::from(c))
}

/// A range as a class of its own. fancy-regex drops the escapes of `-`, `&`, `~` and `:`, and side by side
/// they would act as operators.
fn members(low: char, high: char) -> String {
    match (low, high) {
        ('-', '-') => "[-]".to_owned(),
        ('-', _) => format!("[-]{}", members('.', high)),
        (_, '-') => format!("{}[-]", members(low, ',')),
        _ => format!("[{}-{}]", hex_escape(low), hex_escape(high)),
    }
}

#[derive(Default)]
struct Translator<'p> {
    rest: &'p str,
    out: String,
    traits: Traits,
    open_classes: usize,
    in_negated_class: bool,
    open_groups: usize,
    dot_matches_all: bool,
    multiline: bool,
    unicode_case: bool,
    has_cased_non_ascii: bool,
    /// Inside a class: the last member, if it was one character, and where it starts in `out`.
    range_start: Option<(char, usize)>,
    in_range: bool,
}

impl<'p> Translator<'p> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> Result<&'p str, String> {
        let (taken, rest) = self.rest.split_once(end).ok_or_else(|| format!("a {end} is missing"))?;
        self.rest = rest;
        Ok(taken)
    }

    fn literal(&mut self, c: char) {
        self.has_cased_non_ascii |= !c.is_ascii() && (c.is_lowercase() || c.is_uppercase());
        let is_range_end = std::mem::take(&mut self.in_range);
        match self.range_start.take() {
            _ if self.open_classes == 0 => self.out += &hex_escape(c),
            Some((low, at)) if is_range_end => self.out.replace_range(at.., &members(low, c)),
            _ => {
                self.range_start = Some((c, self.out.len()));
                self.out += &members(c, c);
            }
        }
    }

    fn class(&mut self, members: &str, negated: bool) {
        self.range_start = None;
        let _ = write!(self.out, "[{}{members}]", if negated { "^" } else { "" });
    }

    fn backtracking(&mut self, syntax: &str) {
        self.traits.backtracks = true;
        self.java_only(syntax);
    }

    fn java_only(&mut self, syntax: &str) {
        self.traits.java_only = true;
        self.out += syntax;
    }

    fn open_class(&mut self) {
        self.traits.java_only |= self.open_classes > 0;
        self.open_classes += 1;
        self.range_start = None;
        self.in_negated_class = self.eat("^");
        self.out += if self.in_negated_class { "[^" } else { "[" };
        if self.eat("]") {
            self.traits.java_only = true;
            self.literal(']');
        }
    }

    fn class_member(&mut self, c: char) -> Result<(), String> {
        match c {
            ']' => {
                self.open_classes -= 1;
                self.in_negated_class = false;
                self.range_start = None;
                self.out.push(']');
            }
            '&' if self.eat("&") => {
                if self.out.ends_with(['[', '^']) || self.rest.starts_with([']', '&']) {
                    return Err("&& has nothing on one side".to_owned());
                }
                self.range_start = None;
                self.java_only("&&");
            }
            '-' if self.range_start.is_some() && !self.in_range && !self.rest.starts_with([']', '[']) => {
                self.in_range = true;
            }
            _ => {
                // JavaScript refuses [\w-.].
                let is_at_an_end = self.out.ends_with(['[', '^']) || self.rest.starts_with(']');
                self.traits.java_only |= c == '-' && !is_at_an_end;
                self.literal(c);
            }
        }
        Ok(())
    }

    fn operator_or_literal(&mut self, c: char) -> Result<(), String> {
        match c {
            '(' => self.open_group()?,
            ')' => {
                self.open_groups = self.open_groups.checked_sub(1).ok_or("a ) closes nothing")?;
                self.out.push(c);
            }
            '.' if self.dot_matches_all => self.out += "(?s:.)",
            '.' => self.class(LINE_ENDS, true),
            '^' if self.multiline => {
                self.backtracking(&format!(r"(?:(?<![^{LINE_ENDS}])(?!\z){NOT_IN_CRLF})"))
            }
            '$' if self.multiline => self.backtracking(&format!("(?:(?![^{LINE_ENDS}]){NOT_IN_CRLF})")),
            // Nothing follows, and the whole value must match, so it can only be the very end.
            '$' if self.rest.is_empty() || (self.open_groups == 0 && self.rest.starts_with('|')) => {
                self.out.push(c);
            }
            '$' => self.end_of_last_line(),
            '^' | '|' => self.out.push(c),
            '*' | '+' | '?' | '{' => {
                self.out.push(c);
                if c == '{' {
                    let counts = self.until('}')?;
                    let _ = write!(self.out, "{counts}}}");
                }
                if self.eat("+") {
                    self.backtracking("+");
                }
            }
            _ => {
                self.traits.java_only |= matches!(c, ']' | '}');
                self.literal(c);
            }
        }
        Ok(())
    }

    fn end_of_last_line(&mut self) {
        self.traits.backtracks = true;
        let _ = write!(self.out, r"(?:(?=(?:\r\n|[{LINE_ENDS}])?\z){NOT_IN_CRLF})");
    }

    fn open_group(&mut self) -> Result<(), String> {
        self.open_groups += 1;
        if !self.eat("?") {
            self.out.push('(');
        } else if self.eat(":") {
            self.out += "(?:";
        } else if let Some(kind) = ["=", "!", "<=", "<!", ">"].into_iter().find(|kind| self.eat(kind)) {
            self.backtracking(&format!("(?{kind}"));
        } else if self.eat("<") {
            let name = self.until('>')?;
            self.java_only(&format!("(?<{name}>"));
        } else {
            self.flags()?;
        }
        Ok(())
    }

    fn flags(&mut self) -> Result<(), String> {
        let end = self.rest.find([')', ':']).ok_or("a ) is missing")?;
        let (flags, rest) = self.rest.split_at(end);
        let is_scoped = rest.starts_with(':');
        let governs_all = !is_scoped && matches!(self.out.as_str(), "" | "(?i)");
        if !flags.chars().all(|flag| matches!(flag, 'i' | 'u') || (matches!(flag, 's' | 'm') && governs_all))
        {
            return Err(format!("(?{flags}) is not supported here"));
        }
        self.rest = &rest[1..];
        self.open_groups -= usize::from(!is_scoped);
        self.dot_matches_all |= flags.contains('s');
        self.multiline |= flags.contains('m');
        self.unicode_case |= flags.contains('u') && governs_all;
        self.traits.ignores_ascii_case |= flags.contains('i') && !flags.contains('u');
        self.java_only(match (flags.contains('i'), is_scoped) {
            (true, true) => "(?i:",
            (true, false) => "(?i)",
            (false, true) => "(?:",
            (false, false) => "",
        });
        Ok(())
    }
}
