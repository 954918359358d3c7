//! What follows a backslash.

use super::Translator;
use crate::names::fold;

const POSIX_CLASSES: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl",
    "XDigit", "Space",
];

impl Translator<'_> {
    pub(super) fn escape(&mut self) -> Result<(), String> {
        let c = self.next().ok_or("it ends in a backslash")?;
        let is_portable = r"dDwWsStnrfu^$\.*+?()[]{}|/".contains(c) || (c == '-' && self.open_classes > 0);
        self.traits.java_only |= !is_portable;
        let negated = c.is_ascii_uppercase();
        match c {
            'd' | 'D' => self.class("0-9", negated),
            'w' | 'W' => self.class("0-9A-Za-z_", negated),
            's' | 'S' => self.class(r"\x20\t-\r", negated),
            'h' | 'H' => self.class(r"\t\p{Zs}\x{180e}", negated),
            'v' | 'V' => self.class(r"\n-\r\x{85}\x{2028}\x{2029}", negated),
            'p' | 'P' => self.named_class(negated)?,
            't' => self.literal('\t'),
            'n' => self.literal('\n'),
            'r' => self.literal('\r'),
            'f' => self.literal('\x0c'),
            'u' | 'x' => self.code_point(c)?,
            'Q' => {
                let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                self.rest = rest;
                quoted.chars().for_each(|c| self.literal(c));
            }
            'A' | 'z' => self.java_only(&format!(r"\{c}")),
            'Z' => self.end_of_last_line(),
            'b' | 'B' | '1'..='9' => self.backtracking(&format!(r"(?:\{c})")),
            'k' if self.eat("<") => {
                let name = self.until('>')?;
                self.backtracking(&format!(r"\k<{name}>"));
            }
            _ if c.is_ascii_alphanumeric() => return Err(format!(r"\{c} is not supported")),
            _ => self.literal(c),
        }
        Ok(())
    }

    fn named_class(&mut self, negated: bool) -> Result<(), String> {
        let name =
            if self.eat("{") { self.until('}')?.to_owned() } else { self.next().into_iter().collect() };
        if POSIX_CLASSES.contains(&name.as_str()) {
            self.class(&format!("[:{}:]", name.to_ascii_lowercase()), negated);
        } else if fold(&name) == "incjkunifiedideographs" {
            self.class(r"\x{4e00}-\x{9fff}", negated);
        } else if name.starts_with("In") || name.starts_with("java") {
            return Err(format!(r"\p{{{name}}} is not supported"));
        } else {
            self.class(&format!(r"\p{{{}}}", name.strip_prefix("Is").unwrap_or(&name)), negated);
        }
        Ok(())
    }

    fn code_point(&mut self, escape: char) -> Result<(), String> {
        let first = self.hex(escape)?;
        let c = if (0xd800..0xdc00).contains(&first) && self.eat(r"\u") {
            char::decode_utf16([first as u16, self.hex('u')? as u16]).next().and_then(Result::ok)
        } else {
            char::from_u32(first)
        };
        self.literal(c.ok_or("it names half of a surrogate pair")?);
        Ok(())
    }

    fn hex(&mut self, escape: char) -> Result<u32, String> {
        let digits = if escape == 'x' && self.eat("{") {
            self.until('}')?.to_owned()
        } else {
            (0..if escape == 'u' { 4 } else { 2 }).filter_map(|_| self.next()).collect()
        };
        u32::from_str_radix(&digits, 16)
            .map_err(|_| format!(r"\{escape} is not followed by hexadecimal digits"))
    }
}
