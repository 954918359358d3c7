//! A signature and its types, ready for checking.

mod compile;
mod spec;

use crate::names::{fold, only};
use crate::scalar::Scalar;
use crate::wording::counted;

#[derive(Debug)]
pub(crate) struct Model {
    root: Bean,
    /// The name of the parameter whose properties were made the arguments.
    pub(crate) wrapper: Option<String>,
    /// Every [`Type::Bean`] indexes this.
    pub(crate) beans: Vec<Bean>,
}

impl Model {
    /// The bean whose properties are the tool's arguments.
    pub(crate) fn root(&self) -> &Bean {
        &self.root
    }
}

#[derive(Debug)]
pub(crate) struct Bean {
    pub(crate) name: String,
    pub(crate) description: Option<String>,
    pub(crate) properties: Vec<Property>,
    /// Keys that results have and the host passes over, so that a result can be sent back.
    pub(crate) ignored: Vec<String>,
    /// How many properties [`Property::is_needed`] holds for.
    pub(crate) needed: usize,
}

impl Bean {
    /// The property advertised as `key`. Callers mostly keep the declared order, so the search starts at `from`.
    #[inline]
    pub(crate) fn find_exact(&self, key: &str, from: usize) -> Option<usize> {
        let is_key = |property: &Property| property.name == key;
        let (earlier, later) = self.properties.split_at_checked(from)?;
        later.iter().position(is_key).map(|offset| from + offset).or_else(|| earlier.iter().position(is_key))
    }

    /// The one property that `key` can mean, by any name and in any spelling.
    pub(crate) fn find(&self, key: &str, from: usize) -> Option<usize> {
        let numbered = || self.properties.iter().enumerate();
        let by_alias =
            || only(numbered().filter(|(_, known)| known.aliases.iter().any(|alias| alias == key)));
        let by_spelling = || {
            let key = fold(key);
            only(numbered().filter(|(_, known)| known.folded().contains(&key)))
        };
        self.find_exact(key, from).or_else(|| by_alias().or_else(by_spelling).map(|(index, _)| index))
    }
}

#[derive(Debug)]
pub(crate) struct Property {
    /// The name in the input schema and in messages.
    pub(crate) name: String,
    /// The host's own name, where clients would reject it. It is also among the aliases.
    pub(crate) unportable_name: Option<String>,
    aliases: Vec<String>,
    /// Made on first use: most properties are never spelt another way.
    folded: std::sync::OnceLock<Box<[String]>>,
    pub(crate) of: Type,
    pub(crate) required: bool,
    pub(crate) nullable: bool,
    /// JSON text.
    pub(crate) default: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) example: Option<String>,
}

impl Property {
    /// The name that the host knows.
    pub(crate) fn declared_name(&self) -> &str {
        self.unportable_name.as_deref().unwrap_or(&self.name)
    }

    /// Whether leaving the property out calls for a default or a refusal.
    #[inline]
    pub(crate) fn is_needed(&self) -> bool {
        self.required || self.default.is_some()
    }

    fn folded(&self) -> &[String] {
        self.folded.get_or_init(|| self.aliases.iter().chain([&self.name]).map(|name| fold(name)).collect())
    }
}

#[derive(Debug)]
pub(crate) enum Type {
    Scalar(Scalar),
    List(Box<ListType>),
    Map(Box<MapType>),
    Bean(usize),
    /// Any JSON. `as_text`: it is advertised as a string, so objects and lists may come inside one.
    Any {
        as_text: bool,
    },
}

#[derive(Debug)]
pub(crate) struct ListType {
    pub(crate) items: Type,
    pub(crate) size: Size,
    pub(crate) unique: bool,
}

#[derive(Debug)]
pub(crate) struct MapType {
    pub(crate) keys: Scalar,
    pub(crate) items: Type,
    pub(crate) size: Size,
}

/// The list and the object that a value of any type may be.
pub(crate) static ANY_LIST: ListType =
    ListType { items: Type::Any { as_text: false }, size: Size::ANY, unique: false };
pub(crate) static ANY_MAP: MapType =
    MapType { keys: Scalar::Text(None), items: Type::Any { as_text: false }, size: Size::ANY };

impl Type {
    /// What fits, to follow "must be".
    pub(crate) fn expected(&self) -> String {
        match self {
            Self::Scalar(scalar) => scalar.expected(),
            Self::List(list) => format!("a list{}", list.size.phrase("item")),
            Self::Map(map) => format!("an object{}", map.size.phrase("key")),
            Self::Bean(_) => "an object".to_owned(),
            Self::Any { .. } => "a JSON value".to_owned(),
        }
    }
}

/// Limits on a length or a count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) min: usize,
    pub(crate) max: Option<usize>,
}

impl Size {
    pub(crate) const ANY: Self = Self { min: 0, max: None };

    pub(crate) fn admits(self, size: usize) -> bool {
        size >= self.min && self.max.is_none_or(|max| size <= max)
    }

    /// Such as " of 1 to 5 items"; empty if there are no limits.
    pub(crate) fn phrase(self, unit: &str) -> String {
        match (self.min, self.max) {
            (0, None) => String::new(),
            (min, None) => format!(" of at least {}", counted(min, unit)),
            (0, Some(max)) => format!(" of at most {}", counted(max, unit)),
            (min, Some(max)) if min == max => format!(" of exactly {}", counted(max, unit)),
            (min, Some(max)) => format!(" of {min} to {}", counted(max, unit)),
        }
    }
}
