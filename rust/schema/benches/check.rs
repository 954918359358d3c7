//! Times checking and registering: `cargo bench -p graft-schema [-- NAME]`.

use std::hint::black_box;
use std::io::{Result, Write, stdout};
use std::time::{Duration, Instant};

use graft_schema::Input;
use serde_json::{Value, json};

const BATCH: Duration = Duration::from_micros(500);
const RUN: Duration = Duration::from_secs(1);

fn main() -> Result<()> {
    let one_string = json!({"properties": [property("orderNo", json!({"kind": "string"}))]});
    time_check("small", &one_string, &json!({"orderNo": "20250115001"}))?;
    for count in [500, 5000] {
        let rows = json!({"rows": (0..count).map(order).collect::<Value>()});
        time_check(&format!("{count} orders"), &list_of(order_properties()), &rows)?;
    }
    let entities = json!({"rows": vec![entity(); 50]});
    time_check("50 wide entities", &list_of(entity_properties()), &entities)?;
    time_check(
        "50 untyped entities",
        &json!({"properties": [property("rows", json!({"kind": "any"}))]}),
        &entities,
    )?;
    for (name, model) in
        [("register a wide entity", list_of(entity_properties())), ("register a graph", graph())]
    {
        let model = serde_json::value::to_raw_value(&model)?;
        time(name, model.get().len(), || Input::from_model(&model).expect("the model is sound"))?;
    }
    Ok(())
}

fn time_check(name: &str, model: &Value, arguments: &Value) -> Result<()> {
    let input = Input::from_model(&serde_json::value::to_raw_value(model)?).expect("the model is sound");
    let text = arguments.to_string();
    time(name, text.len(), || input.check(Some(black_box(&text))).expect("the arguments fit"))
}

/// Prints the best of many short batches, which other load on the machine seldom disturbs.
fn time<T>(name: &str, bytes: usize, work: impl Fn() -> T) -> Result<()> {
    if std::env::args().skip(1).any(|wanted| !wanted.starts_with('-') && !name.starts_with(&wanted)) {
        return Ok(());
    }
    let batch = |calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| drop(black_box(work())));
        start.elapsed()
    };
    let calls = (0..20).map(|power| 1 << power).find(|&calls| batch(calls) > BATCH).unwrap_or(1);
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while start.elapsed() < RUN {
        best = best.min(batch(calls));
    }
    writeln!(stdout(), "{name:24} {bytes:7} bytes {:10.2} µs", best.as_secs_f64() * 1e6 / f64::from(calls))
}

fn property(name: &str, of: Value) -> Value {
    json!({"name": name, "type": of})
}

fn list_of(properties: Value) -> Value {
    json!({"properties": [property("rows", json!({"kind": "list", "items": {"kind": "bean", "bean": 0}}))],
           "beans": [{"name": "Row", "properties": properties}]})
}

fn order_properties() -> Value {
    let kind = |name| if name == "amount" { "decimal" } else { "string" };
    let names = ["orderNo", "status", "amount", "receiverName", "receiverPhone"];
    names.into_iter().map(|name| property(name, json!({"kind": kind(name)}))).collect()
}

fn order(number: u32) -> Value {
    json!({"orderNo": format!("2025011{number:04}"), "status": "SHIPPED", "amount": f64::from(number) + 0.25,
           "receiverName": "张三", "receiverPhone": "13800000000"})
}

/// Forty fields of five kinds, each with its type and a value.
fn entity_fields() -> impl Iterator<Item = (String, Value, Value)> {
    let kinds = [
        ("name", json!({"kind": "string", "maxSize": 50}), json!("示例商品的名称")),
        ("id", json!({"kind": "integer", "asString": true}), json!("1900000000000000123")),
        ("count", json!({"kind": "integer", "bits": 32, "min": 0}), json!(42)),
        ("time", json!({"kind": "instant"}), json!("2026-03-25T09:30:00+08:00")),
        ("price", json!({"kind": "float"}), json!(19.99)),
    ];
    (0..8).flat_map(move |n| kinds.clone().map(|(name, of, value)| (format!("{name}{n}"), of, value)))
}

fn entity_properties() -> Value {
    entity_fields().map(|(name, of, _)| property(&name, of)).collect()
}

fn entity() -> Value {
    entity_fields().map(|(name, _, value)| (name, value)).collect()
}

/// 48 beans of ten fields that refer to each other.
fn graph() -> Value {
    let field = |bean: usize, n: usize| {
        let of = if n < 3 {
            json!({"kind": "bean", "bean": (bean * 5 + n) % 48})
        } else {
            json!({"kind": "string"})
        };
        property(&format!("field{n}"), of)
    };
    let bean =
        |bean| json!({"name": "Node", "properties": (0..10).map(|n| field(bean, n)).collect::<Value>()});
    json!({"properties": [field(0, 1)], "beans": (0..48).map(bean).collect::<Value>()})
}
