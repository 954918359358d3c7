//! Random models, with a value that fits each.

use proptest::prelude::*;
use serde_json::{Map, Value, json};

/// A type, a clean value of it, and the same value as a careless client would send it.
#[derive(Debug, Clone)]
pub(crate) enum Sample {
    Scalar {
        of: Value,
        clean: Value,
    },
    List(Box<Sample>, usize),
    Map(Box<Sample>, String),
    /// Each property with whether it is required, and whether it is given anyway.
    Bean(Vec<(Sample, bool, bool)>),
}

fn scalar(of: Value, values: impl Strategy<Value = Value> + 'static) -> BoxedStrategy<Sample> {
    values.prop_map(move |clean| Sample::Scalar { of: of.clone(), clean }).boxed()
}

fn text(values: impl Strategy<Value = String>) -> impl Strategy<Value = Value> {
    values.prop_map(Value::from)
}

fn scalars() -> impl Strategy<Value = Sample> {
    let day = || (1..=9999, 1..=12, 1..=28).prop_map(|(y, m, d)| format!("{y:04}-{m:02}-{d:02}"));
    let instant = (day(), 0..24, 1..14).prop_map(|(day, h, zone)| format!("{day}T{h:02}:30:00+{zone:02}:00"));
    let choice = json!({"kind": "choice", "values": [{"label": "on", "code": "1"}, {"label": "off"}]});
    prop_oneof![
        scalar(json!({"kind": "boolean"}), any::<bool>().prop_map(Value::from)),
        scalar(json!({"kind": "string"}), text(any::<String>())),
        scalar(json!({"kind": "string", "minSize": 2, "maxSize": 4}), text("[a-z订]{2,4}")),
        scalar(json!({"kind": "string", "pattern": r"[A-C]\d+"}), text("[A-C][0-9]{1,3}")),
        scalar(json!({"kind": "integer"}), any::<i64>().prop_map(Value::from)),
        scalar(json!({"kind": "integer", "bits": 8}), any::<i8>().prop_map(Value::from)),
        scalar(json!({"kind": "integer", "bits": 32, "min": 1, "max": 9}), (1..=9).prop_map(Value::from)),
        scalar(
            json!({"kind": "integer", "asString": true}),
            text(any::<i64>().prop_map(|id| id.to_string()))
        ),
        scalar(
            json!({"kind": "decimal", "min": 0, "minExclusive": true}),
            (1..999).prop_map(|n| json!(n as f64 / 8.))
        ),
        scalar(json!({"kind": "float"}), (-999..999).prop_map(|n| json!(n as f64 / 4.))),
        scalar(json!({"kind": "uuid"}), text("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")),
        scalar(json!({"kind": "bytes"}), text("([A-Z0-9+/]{4}){1,3}")),
        scalar(json!({"kind": "date"}), text(day())),
        scalar(json!({"kind": "instant"}), text(instant)),
        scalar(choice, text("on|off")),
    ]
}

/// The arguments of a call.
pub(crate) fn calls() -> impl Strategy<Value = Sample> {
    fn bean(inner: BoxedStrategy<Sample>) -> impl Strategy<Value = Sample> {
        prop::collection::vec((inner, any::<bool>(), any::<bool>()), 1..5).prop_map(Sample::Bean)
    }
    let any_type = scalars().prop_recursive(3, 24, 4, |inner| {
        prop_oneof![
            (inner.clone(), 0..3usize).prop_map(|(item, count)| Sample::List(Box::new(item), count)),
            (inner.clone(), any::<String>()).prop_map(|(item, key)| Sample::Map(Box::new(item), key)),
            bean(inner),
        ]
    });
    bean(any_type.boxed())
}

impl Sample {
    pub(crate) fn model(&self) -> String {
        let mut beans = Vec::new();
        self.describe(&mut beans);
        let root = beans.pop().unwrap();
        json!({"properties": root["properties"], "beans": beans}).to_string()
    }

    fn describe(&self, beans: &mut Vec<Value>) -> Value {
        match self {
            Self::Scalar { of, .. } => of.clone(),
            Self::List(item, _) => json!({"kind": "list", "maxSize": 2, "items": item.describe(beans)}),
            Self::Map(item, _) => json!({"kind": "map", "items": item.describe(beans)}),
            Self::Bean(properties) => {
                let described = properties.iter().enumerate().map(|(index, (sample, required, _))| {
                    json!({"name": format!("myField{index}"), "required": required, "type": sample.describe(beans)})
                });
                let bean = json!({"name": "B", "properties": described.collect::<Value>()});
                beans.push(bean);
                json!({"kind": "bean", "bean": beans.len() - 1})
            }
        }
    }

    pub(crate) fn clean(&self) -> Value {
        match self {
            Self::Scalar { clean, .. } => clean.clone(),
            Self::List(item, count) => vec![item.clean(); *count].into(),
            Self::Map(item, key) => json!({ key: item.clean() }),
            Self::Bean(properties) => {
                let given =
                    properties.iter().enumerate().filter(|(_, (_, required, given))| *required || *given);
                given.map(|(index, (sample, ..))| (format!("myField{index}"), sample.clean())).collect()
            }
        }
    }

    /// Keys in snake_case and in reverse, nulls for what is absent, and all else in strings.
    pub(crate) fn careless(&self, depth: usize) -> Value {
        let value = match self {
            Self::Scalar { clean: Value::String(text), .. } => return json!(text),
            Self::Scalar { clean, .. } => return json!(clean.to_string()),
            Self::List(item, count) => vec![item.careless(depth + 1); *count].into(),
            Self::Map(item, key) => json!({ key: item.careless(depth + 1) }),
            Self::Bean(properties) => {
                let members =
                    properties.iter().enumerate().rev().map(|(index, (sample, required, given))| {
                        let value =
                            if *required || *given { sample.careless(depth + 1) } else { Value::Null };
                        (format!("my_field_{index}"), value)
                    });
                members.collect::<Map<_, _>>().into()
            }
        };
        if depth % 2 == 1 { json!(value.to_string()) } else { value }
    }
}

/// Values of all sorts, to put where they may not belong.
pub(crate) fn strays() -> impl Strategy<Value = Value> {
    prop_oneof![
        scalars().prop_map(|sample| sample.clean()),
        prop::sample::select(vec![json!(null), json!([]), json!({}), json!([1, 2, 3]), json!(0), json!(2.5)]),
        text("[-+0-9.,e ]{0,6}|null|true"),
    ]
}

/// Replaces one of the values inside `value`, at any depth.
pub(crate) fn replace_one(value: &mut Value, choice: usize, stray: Value) {
    let mut children: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    match children.len() {
        count if count > 0 && !choice.is_multiple_of(7) => {
            replace_one(children.swap_remove(choice % count), choice / 7, stray);
        }
        _ => *value = stray,
    }
}
