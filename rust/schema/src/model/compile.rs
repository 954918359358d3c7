//! Turns the model's JSON into a [`Model`], refusing what could not be checked as written.

use std::collections::HashSet;

use serde_json::value::RawValue;

use super::spec::{BeanSpec, Kind, ModelSpec, PropertySpec, TypeSpec};
use super::{Bean, ListType, MapType, Model, Property, Size, Type};
use crate::format::NULL_FLAG;
use crate::members::compact;
use crate::names;
use crate::scalar::{
    Bound, DatePattern, Decimal, NumberKind, NumberRules, Pattern, Scalar, Temporal, TemporalKind, TextRules,
};

impl Model {
    pub(crate) fn parse(json: &RawValue) -> Result<Self, String> {
        let spec: ModelSpec<'_> = serde_json::from_str(json.get())
            .map_err(|error| format!("the type model is malformed: {error}"))?;
        let bean_count = spec.beans.len();
        let root = BeanSpec {
            name: String::new(),
            description: None,
            properties: spec.properties,
            ignored: Vec::new(),
        };
        Ok(Self {
            root: bean(root, bean_count)?,
            wrapper: spec.wrapper,
            beans: spec.beans.into_iter().map(|spec| bean(spec, bean_count)).collect::<Result<_, _>>()?,
        })
    }
}

impl Bean {
    /// Names a property for the engineer.
    pub(crate) fn path_to(&self, property: &str) -> String {
        if self.name.is_empty() { property.to_owned() } else { format!("{}.{property}", self.name) }
    }
}

fn bean(spec: BeanSpec<'_>, bean_count: usize) -> Result<Bean, String> {
    let properties = Vec::with_capacity(spec.properties.len());
    let mut bean =
        Bean { name: spec.name, description: spec.description, properties, ignored: spec.ignored, needed: 0 };
    if spec.properties.len() >= usize::from(NULL_FLAG) {
        return Err(format!("{} has more than {} properties.", bean.name, NULL_FLAG - 1));
    }
    let mut declared = HashSet::with_capacity(spec.properties.len());
    if let Some(twin) = spec.properties.iter().find(|property| !declared.insert(&property.name)) {
        return Err(format!("{} is declared twice. Rename one of them.", bean.path_to(&twin.name)));
    }
    for mut spec in spec.properties {
        let of = compile_type(&mut spec.of, bean_count)
            .map_err(|problem| format!("{}: {problem}", bean.path_to(&spec.name)))?;
        bean.properties.push(property(spec, of));
    }
    bean.needed = bean.properties.iter().filter(|property| property.is_needed()).count();
    replace_unportable_names(&mut bean.properties);
    Ok(bean)
}

fn property(spec: PropertySpec<'_>, of: Type) -> Property {
    Property {
        name: spec.name,
        unportable_name: None,
        aliases: spec.aliases,
        folded: std::sync::OnceLock::new(),
        of,
        required: spec.required && spec.default.is_none(),
        nullable: spec.nullable,
        default: spec.default.map(|json| json.get().to_owned()),
        description: spec.description,
        example: spec.example.map(text_of),
    }
}

fn replace_unportable_names(properties: &mut [Property]) {
    for index in 0..properties.len() {
        if !names::is_portable(&properties[index].name) {
            let is_taken = |name: &str| properties.iter().any(|other| other.name == name);
            let stand_in = names::stand_in(&properties[index].name, is_taken);
            let property = &mut properties[index];
            let declared = std::mem::replace(&mut property.name, stand_in);
            property.aliases.push(declared.clone());
            property.unportable_name = Some(declared);
        }
    }
}

fn compile_type(spec: &mut TypeSpec<'_>, bean_count: usize) -> Result<Type, String> {
    refuse_misplaced_constraints(spec)?;
    // Bean Validation's "no maximum" is Integer.MAX_VALUE.
    let max = spec.max_size.filter(|&max| max < i32::MAX as usize);
    let size = Size { min: spec.min_size.unwrap_or(0), max };
    if !size.admits(size.min) {
        return Err("its least size is above its greatest, so no value fits.".to_owned());
    }
    let mut items = || compile_type(spec.items.as_mut().ok_or("its items have no type.")?, bean_count);
    let scalar = match spec.kind {
        Kind::List => {
            return Ok(Type::List(Box::new(ListType { items: items()?, size, unique: spec.unique })));
        }
        Kind::Map => {
            let items = match items()? {
                Type::Any { .. } => Type::Any { as_text: false },
                items => items,
            };
            let keys = match spec.keys.as_mut().map(|keys| compile_type(keys, bean_count)).transpose()? {
                None | Some(Type::Any { .. }) => Scalar::Text(None),
                Some(Type::Scalar(keys)) => keys,
                Some(_) => return Err("a map's keys must be single values, such as strings.".to_owned()),
            };
            return Ok(Type::Map(Box::new(MapType { keys, items, size })));
        }
        Kind::Bean => {
            let index = spec.bean.filter(|&index| index < bean_count);
            return index.map(Type::Bean).ok_or_else(|| "it refers to no bean of the model.".to_owned());
        }
        Kind::Any => return Ok(Type::Any { as_text: true }),
        Kind::Boolean => Scalar::Boolean,
        Kind::Char => Scalar::Char,
        Kind::Uuid => Scalar::Uuid,
        Kind::Bytes => Scalar::Bytes(size),
        Kind::Choice => Scalar::Choice(std::mem::take(&mut spec.values)),
        Kind::String => Scalar::Text(text_rules(spec, size)?),
        Kind::Integer | Kind::BigInteger | Kind::Decimal | Kind::Float => {
            Scalar::Number(Box::new(number_rules(spec)?))
        }
        Kind::Date => temporal(TemporalKind::Date, spec),
        Kind::Time => temporal(TemporalKind::Time, spec),
        Kind::LocalDateTime => temporal(TemporalKind::LocalDateTime, spec),
        Kind::Instant => temporal(TemporalKind::Instant, spec),
    };
    Ok(Type::Scalar(scalar))
}

/// A constraint that its kind does not read would pass for checked.
fn refuse_misplaced_constraints(spec: &TypeSpec<'_>) -> Result<(), String> {
    let is_text = spec.kind == Kind::String;
    let is_number = matches!(spec.kind, Kind::Integer | Kind::BigInteger | Kind::Decimal | Kind::Float);
    let has_size = is_text || matches!(spec.kind, Kind::Bytes | Kind::List | Kind::Map);
    let misplaced = if spec.pattern.is_some() && !is_text {
        "a pattern applies only to text"
    } else if (spec.min.is_some() || spec.max.is_some()) && !is_number {
        "a range applies only to numbers"
    } else if (spec.min_size.is_some() || spec.max_size.is_some()) && !has_size {
        "a size applies only to text, bytes, lists and maps"
    } else if !spec.allowed.is_empty() && !is_text && !is_number {
        "allowed values apply only to text and numbers"
    } else {
        return Ok(());
    };
    Err(format!("{misplaced}, but this is of kind {:?}. Remove the constraint.", spec.kind))
}

fn text_rules(spec: &mut TypeSpec<'_>, size: Size) -> Result<Option<Box<TextRules>>, String> {
    let rules = TextRules {
        size,
        not_blank: spec.not_blank,
        pattern: spec.pattern.as_deref().map(Pattern::shared).transpose()?,
        mask: spec.mask.take().filter(|mask| !mask.is_empty()),
        format: spec.format.take(),
        allowed: spec.allowed.iter().copied().map(text_of).collect(),
    };
    Ok((!rules.is_empty()).then(|| Box::new(rules)))
}

fn number_rules(spec: &TypeSpec<'_>) -> Result<NumberRules, String> {
    let kind = match (spec.kind, spec.bits.unwrap_or(64)) {
        (Kind::Integer, bits @ (8 | 16 | 32 | 64)) => NumberKind::Integer { bits },
        (Kind::Float, 32) => NumberKind::Float,
        (Kind::Float, 64) => NumberKind::Double,
        (Kind::BigInteger, _) => NumberKind::BigInteger,
        (Kind::Decimal, _) => NumberKind::Decimal,
        (_, bits) => return Err(format!("no such number has {bits} bits.")),
    };
    let bound = |json: Option<&RawValue>, exclusive| {
        json.map(|json| number_of(json).map(|value| Bound { value, exclusive })).transpose()
    };
    let (min, max) = (bound(spec.min, spec.min_exclusive)?, bound(spec.max, spec.max_exclusive)?);
    if let (Some(min), Some(max)) = (&min, &max)
        && !(min.is_below(&max.value) && max.is_above(&min.value))
    {
        return Err(format!("no value lies between {} and {}.", min.value, max.value));
    }
    Ok(NumberRules {
        kind,
        min,
        max,
        as_string: spec.as_string,
        integer_digits: spec.integer_digits,
        fraction_digits: spec.fraction_digits,
        allowed: spec.allowed.iter().copied().map(number_of).collect::<Result<_, _>>()?,
    })
}

fn temporal(kind: TemporalKind, spec: &TypeSpec<'_>) -> Scalar {
    Scalar::Temporal(Temporal {
        kind,
        pattern: spec.date_pattern.as_deref().map(DatePattern::new).map(Box::new),
    })
}

/// A string's content, or the text of any other JSON.
fn text_of(json: &RawValue) -> String {
    serde_json::from_str(json.get()).unwrap_or_else(|_| compact(json.get()))
}

fn number_of(json: &RawValue) -> Result<Decimal, String> {
    Decimal::parse(text_of(json).as_bytes()).map_err(|_| format!("{} is not a usable number.", json.get()))
}
