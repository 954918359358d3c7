//! The inputs by which a tool gives its rows a part at a time: those that paging adds, or a method's own.

use graft_schema::fold;
use serde_json::Value;

use super::json;

/// Of each kind, the first name wins.
const NUMBERS: [&str; 7] = ["page", "pagenum", "pageno", "pagenumber", "pageindex", "currentpage", "curpage"];
const OFFSETS: [&str; 5] = ["offset", "skip", "startindex", "startrow", "firstresult"];
const CURSORS: [&str; 3] = ["cursor", "pagetoken", "nexttoken"];
const SIZES: [&str; 7] = ["pagesize", "perpage", "limit", "maxresults", "maxrows", "top", "topn"];
/// These could mean something else, unless a position stands beside them.
const PERHAPS_SIZES: [&str; 5] = ["size", "rows", "count", "length", "max"];
/// What is asked for where the schema sets no limit, and the most where it does.
const USUAL_SIZE: u64 = 200;
const LARGEST_SIZE: u64 = 5000;

/// What says where a page starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    /// A page's number, and the first one if the schema tells it.
    Number(Option<u64>),
    Offset,
    Cursor,
}

#[derive(Default)]
pub(super) struct Paging {
    /// The argument that holds the inputs, if they are a bean's.
    within: Option<String>,
    pub(super) position: Option<(Position, String)>,
    pub(super) size: Option<Size>,
}

pub(super) struct Size {
    pub(super) name: String,
    most: Option<u64>,
    default: Option<u64>,
}

impl Paging {
    pub(super) fn of(schema: &Value) -> Self {
        let beans = schema["properties"].as_object().into_iter().flatten();
        let inner = beans.map(|(name, bean)| Self { within: Some(name.clone()), ..Self::among(bean) });
        let mut all: Vec<_> = [Self::among(schema)].into_iter().chain(inner).collect();
        let best = all
            .iter()
            .position(|it| it.position.is_some())
            .or_else(|| all.iter().position(|it| it.size.is_some()));
        all.swap_remove(best.unwrap_or(0))
    }

    fn among(schema: &Value) -> Self {
        let find = |names: &[&str], kind: &str| {
            let properties = schema["properties"].as_object().into_iter().flatten();
            // Old controllers take their numbers as text.
            let fits = |name: &str, it: &Value| {
                it["type"] == kind || (it["type"] == "string" && name.len() > "page".len())
            };
            let fitting = properties.filter(|(name, it)| fits(name, it));
            let ranked =
                fitting.filter_map(|it| Some((names.iter().position(|name| *name == fold(it.0))?, it)));
            ranked.min_by_key(|(rank, _)| *rank).map(|(_, it)| it)
        };
        let sized = find(&SIZES, "integer").or_else(|| find(&PERHAPS_SIZES, "integer"));
        let beside_a_size =
            |name| sized.and_then(|_| find(&[name], "integer")).filter(|(_, it)| it["type"] == "integer");
        let first = |it: &Value| {
            it["default"].as_u64().or_else(|| it["minimum"].as_u64()).filter(|first| *first <= 1)
        };
        let numbered = find(&NUMBERS, "integer").or_else(|| beside_a_size("current"));
        let position = numbered
            .map(|(name, it)| (Position::Number(first(it)), name))
            .or_else(|| {
                find(&OFFSETS, "integer")
                    .or_else(|| beside_a_size("start"))
                    .map(|(name, _)| (Position::Offset, name))
            })
            .or_else(|| find(&CURSORS, "string").map(|(name, _)| (Position::Cursor, name)));
        let size = if position.is_some() { sized } else { find(&SIZES, "integer") }.map(|(name, it)| Size {
            name: name.clone(),
            most: it["maximum"].as_u64(),
            default: it["default"].as_u64(),
        });
        Self { within: None, position: position.map(|(position, name)| (position, name.clone())), size }
    }

    /// The size of page that a query asks for.
    pub(super) fn largest_size(&self) -> Option<u64> {
        Some(self.size.as_ref()?.most.unwrap_or(USUAL_SIZE).clamp(1, LARGEST_SIZE))
    }

    /// The size that these arguments ask for, or else the default.
    pub(super) fn size_in(&self, arguments: &str) -> Option<u64> {
        let size = self.size.as_ref()?;
        self.number_in(arguments, &size.name).or(size.default)
    }

    pub(super) fn number_in(&self, arguments: &str, name: &str) -> Option<u64> {
        let holder = self.within.as_ref().map_or(Some(arguments), |bean| member(arguments, bean))?;
        json::plain(member(holder, name)?).parse().ok()
    }

    /// The arguments for the largest page at a position, which is JSON; or for the first page of a cursor.
    pub(super) fn arguments(&self, given: &str, position: Option<&str>) -> String {
        let Some((_, name)) = &self.position else { return given.to_owned() };
        let size = self.largest_size().map(|size| size.to_string());
        let mut changes = vec![(&**name, position)];
        changes.extend(self.size.as_ref().map(|it| (&*it.name, size.as_deref())));
        match &self.within {
            None => changed(given, &changes),
            Some(bean) => {
                changed(given, &[(bean, Some(&changed(member(given, bean).unwrap_or("{}"), &changes)))])
            }
        }
    }
}

fn member<'j>(object: &'j str, name: &str) -> Option<&'j str> {
    let mut found = None;
    json::each_member(object, |key, value| found = found.or((fold(key) == fold(name)).then_some(value)));
    found
}

/// The object with members set or taken out, in whatever spelling it had them.
fn changed(object: &str, changes: &[(&str, Option<&str>)]) -> String {
    let mut members = Vec::new();
    json::each_member(&json::plain(object), |key, value| {
        if !changes.iter().any(|(name, _)| fold(name) == fold(key)) {
            members.push((json::quoted(key), value.to_owned()));
        }
    });
    members
        .extend(changes.iter().filter_map(|(name, value)| Some((json::quoted(name), (*value)?.to_owned()))));
    json::object(members)
}
