//! The model as Java writes it.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ModelSpec<'j> {
    #[serde(borrow)]
    pub(super) properties: Vec<PropertySpec<'j>>,
    #[serde(borrow, default)]
    pub(super) beans: Vec<BeanSpec<'j>>,
    pub(super) wrapper: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BeanSpec<'j> {
    pub(super) name: String,
    pub(super) description: Option<String>,
    #[serde(borrow)]
    pub(super) properties: Vec<PropertySpec<'j>>,
    #[serde(default)]
    pub(super) ignored: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PropertySpec<'j> {
    pub(super) name: String,
    #[serde(borrow, rename = "type")]
    pub(super) of: TypeSpec<'j>,
    #[serde(default)]
    pub(super) required: bool,
    #[serde(default)]
    pub(super) nullable: bool,
    pub(super) default: Option<&'j RawValue>,
    pub(super) description: Option<String>,
    pub(super) example: Option<&'j RawValue>,
    #[serde(default)]
    pub(super) aliases: Vec<String>,
}

#[derive(Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub(super) enum Kind {
    Boolean,
    Char,
    String,
    Integer,
    BigInteger,
    Decimal,
    Float,
    Uuid,
    Bytes,
    Choice,
    Date,
    Time,
    LocalDateTime,
    Instant,
    List,
    Map,
    Bean,
    Any,
}

/// One struct for all kinds, since serde's tagged enums would pass the numbers through a double.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct TypeSpec<'j> {
    pub(super) kind: Kind,
    pub(super) min_size: Option<usize>,
    pub(super) max_size: Option<usize>,
    #[serde(default)]
    pub(super) not_blank: bool,
    pub(super) pattern: Option<String>,
    pub(super) mask: Option<String>,
    pub(super) format: Option<String>,
    #[serde(borrow, default)]
    pub(super) allowed: Vec<&'j RawValue>,
    pub(super) bits: Option<u8>,
    pub(super) min: Option<&'j RawValue>,
    pub(super) max: Option<&'j RawValue>,
    #[serde(default)]
    pub(super) min_exclusive: bool,
    #[serde(default)]
    pub(super) max_exclusive: bool,
    #[serde(default)]
    pub(super) as_string: bool,
    pub(super) integer_digits: Option<u32>,
    pub(super) fraction_digits: Option<u32>,
    #[serde(default)]
    pub(super) values: Vec<crate::scalar::Choice>,
    pub(super) date_pattern: Option<String>,
    pub(super) keys: Option<Box<TypeSpec<'j>>>,
    pub(super) items: Option<Box<TypeSpec<'j>>>,
    #[serde(default)]
    pub(super) unique: bool,
    pub(super) bean: Option<usize>,
}
