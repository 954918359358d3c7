//! YAML as a tree of text, in which every node knows its line.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, StrInput};

use crate::Problem;

/// The host's threads may have small stacks.
const MAX_DEPTH: usize = 32;
/// How many nodes and bytes anchors and aliases may copy in all, since each alias can double the last.
const MAX_COPIED: usize = 16 << 20;
const NODE_COST: usize = 32;

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) line: usize,
    pub(crate) content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) line: usize,
    pub(crate) value: Node,
}

impl Node {
    pub(crate) fn scalar(line: usize, text: &str) -> Self {
        Self { line, content: Content::Scalar { text: text.into(), quoted: false } }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Content::Scalar { text, .. } = &self.content { Some(text) } else { None }
    }

    /// Whether nothing was written.
    pub(crate) fn is_blank(&self) -> bool {
        matches!(&self.content, Content::Scalar { text, quoted: false } if text.is_empty() || text == "~")
    }

    /// Its size and its depth.
    fn extent(&self) -> (usize, usize) {
        let add = |(size, depth): (usize, usize), (key, node): (usize, &Node)| {
            let inner = node.extent();
            (size + key + inner.0, depth.max(inner.1 + 1))
        };
        match &self.content {
            Content::Scalar { text, .. } => (NODE_COST + text.len(), 0),
            Content::List(items) => items.iter().map(|item| (0, item)).fold((NODE_COST, 0), add),
            Content::Map(entries) => {
                entries.iter().map(|it| (it.key.len(), &it.value)).fold((NODE_COST, 0), add)
            }
        }
    }
}

/// Gives the tree, and whether it is whole. If not, it holds what came before the fault.
pub(crate) fn parse(file: &[u8], problems: &mut Vec<Problem>) -> (Node, bool) {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    let mut reader = Reader {
        parser: Parser::new_from_str(&text),
        text: &text,
        anchors: HashMap::new(),
        copied: 0,
        problems,
        broken: false,
    };
    // To the parser a zero is the end, which would drop the rest in silence.
    if let Some(place) = text.find([char::REPLACEMENT_CHARACTER, '\0']) {
        reader
            .fail(text[..place].matches('\n').count() + 1, "This line is not UTF-8. Save the file as UTF-8.");
    }
    let mut root = Node::scalar(1, "");
    while let Some((event, line)) = reader.next() {
        if !matches!(event, Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd) {
            let document = reader.node(event, line, 0);
            if root.is_blank() {
                root = document;
            } else if !document.is_blank() {
                reader.fail(line, "A second document begins here. Delete the --- above, and merge the two.");
            }
        }
    }
    (root, !reader.broken)
}

struct Reader<'t, 'p> {
    parser: Parser<'t, StrInput<'t>>,
    text: &'t str,
    anchors: HashMap<usize, Node>,
    copied: usize,
    problems: &'p mut Vec<Problem>,
    broken: bool,
}

impl<'t> Reader<'t, '_> {
    fn next(&mut self) -> Option<(Event<'t>, usize)> {
        if self.broken {
            return None;
        }
        match self.parser.next_event()? {
            Ok((Event::StreamEnd, _)) => None,
            Ok((event, span)) => Some((event, span.start.line())),
            Err(error) => {
                let fault = format!("This is not YAML ({}). {}", error.info(), self.advice(&error));
                self.fail(error.marker().line(), &fault);
                None
            }
        }
    }

    /// The line itself is not shown, since it may hold a key.
    fn advice(&self, error: &ScanError) -> &'static str {
        // A key whose colon is not recognised shows as a fault on the next line.
        let mut lines = self.text.lines().take(error.marker().line()).collect::<Vec<_>>().into_iter().rev();
        let (line, above) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let has_odd_colon = |line: &str| {
            line.contains(['\u{a0}', '\u{3000}']) || (line.contains('：') && !line.contains(": "))
        };
        if line.trim_start_matches(' ').starts_with('\t') {
            "Indent with spaces, not tabs."
        } else if has_odd_colon(line) || has_odd_colon(above) {
            "This line or the one above has a wide colon or a special space. Write both in ASCII."
        } else if error.info().contains("escape") {
            "Inside double quotes a backslash is special. Use single quotes."
        } else {
            "Check the indentation here and on the line above, and put quotes around a value that holds { } [ ] , * or \": \"."
        }
    }

    fn fail(&mut self, line: usize, text: &str) {
        if !std::mem::replace(&mut self.broken, true) {
            self.problems.push(Problem::at(line, text));
        }
    }

    fn node(&mut self, event: Event<'t>, line: usize, depth: usize) -> Node {
        if depth > MAX_DEPTH {
            self.fail(line, "Lists and maps are nested too deep here.");
        }
        let (content, anchor, tag) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let quoted = style != ScalarStyle::Plain || tag.is_some();
                (Content::Scalar { text: text.into_owned(), quoted }, anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (Content::List(self.items(depth)), anchor, tag),
            Event::MappingStart(anchor, tag) => (Content::Map(self.entries(depth)), anchor, tag),
            Event::Alias(anchor) => return self.alias(anchor, line, depth),
            _ => return Node::scalar(line, ""),
        };
        if tag.is_some_and(|tag| !tag.is_yaml_core_schema()) {
            self.problems
                .push(Problem::at(line, "To YAML, a value that begins with ! is a tag. Put it in quotes."));
        }
        let node = Node { line, content };
        if anchor != 0 && self.may_copy(node.extent().0, line) {
            self.anchors.insert(anchor, node.clone());
        }
        node
    }

    fn alias(&mut self, anchor: usize, line: usize, depth: usize) -> Node {
        match self.anchors.get(&anchor).map(Node::extent) {
            Some((_, inner)) if depth + inner > MAX_DEPTH => {
                self.fail(line, "Lists and maps are nested too deep here.")
            }
            Some((size, _)) if self.may_copy(size, line) => {
                return Node { line, ..self.anchors[&anchor].clone() };
            }
            _ => self.fail(line, "This alias lies inside its own anchor."),
        }
        Node::scalar(line, "")
    }

    fn may_copy(&mut self, size: usize, line: usize) -> bool {
        self.copied += size;
        if self.copied > MAX_COPIED {
            self.fail(line, "Aliases make the file larger than 16 MiB.");
        }
        !self.broken
    }

    fn child(&mut self, depth: usize) -> Option<Node> {
        let (event, line) =
            self.next().filter(|(event, _)| !matches!(event, Event::SequenceEnd | Event::MappingEnd))?;
        Some(self.node(event, line, depth + 1))
    }

    fn items(&mut self, depth: usize) -> Vec<Node> {
        std::iter::from_fn(|| self.child(depth)).collect()
    }

    fn entries(&mut self, depth: usize) -> Vec<Entry> {
        let (mut entries, mut merged, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
        while let Some((key, value)) = self.child(depth).and_then(|key| Some((key, self.child(depth)?))) {
            let line = key.line;
            match (key.content, value.content) {
                (Content::Scalar { text, quoted: false }, content) if text == "<<" => {
                    let maps =
                        if let Content::List(maps) = content { maps } else { vec![Node { line, content }] };
                    for map in maps {
                        match map.content {
                            Content::Map(more) => merged.extend(more),
                            _ => self.problems.push(Problem::at(line, "<< merges maps, as in <<: *common.")),
                        }
                    }
                }
                (Content::Scalar { text, .. }, content) => match lines.entry(text.clone()) {
                    Slot::Occupied(first) => {
                        let fault =
                            format!("{text:?} is on line {} too. Merge the two, or rename one.", first.get());
                        self.problems.push(Problem::at(line, fault));
                    }
                    Slot::Vacant(slot) => {
                        slot.insert(line);
                        // The parser places a missing value at whatever comes next.
                        let value = Node { line: value.line, content };
                        let value = if value.is_blank() { Node { line, ..value } } else { value };
                        entries.push(Entry { key: text, line, value });
                    }
                },
                _ => self.problems.push(Problem::at(line, "A key must be text. Put it in quotes.")),
            }
        }
        entries.extend(merged.into_iter().filter(|entry| lines.insert(entry.key.clone(), 0).is_none()));
        entries
    }
}
