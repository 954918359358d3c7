//! Objects, lists and maps, as clients really send them.

use crate::{assert_reads, assert_refuses, input, outcome};

const ORDER: &str = r#"{"wrapper":"order","properties":[
  {"name":"orderNo","required":true,"aliases":["number"],"type":{"kind":"string"}},
  {"name":"days","default":"7","type":{"kind":"integer","bits":32}},
  {"name":"note","nullable":true,"type":{"kind":"string","notBlank":true}},
  {"name":"first","type":{"kind":"bean","bean":0}},
  {"name":"lines","type":{"kind":"list","items":{"kind":"bean","bean":0}}}],
 "beans":[{"name":"Line","properties":[
  {"name":"quantity","required":true,"type":{"kind":"integer","bits":32,"min":1,"max":999}},
  {"name":"sku","type":{"kind":"string"}}]}]}"#;

#[test]
fn every_way_to_send_the_same_call_reads_alike() {
    let clean = r#"{"orderNo":"1","days":7,"lines":[{"quantity":2}]}"#;
    for sent in [
        clean,
        r#" { "lines" : [ { "quantity" : "2", "sku": null } ], "orderNo" : 1 } "#,
        r#"{"order_no":"1","LINES":[{"Quantity":2.0}],"days":""}"#,
        r#"{"number":"1","lines":"[{\"quantity\":2}]","days":"null","first":"null"}"#,
        r#"{"\u006frderNo":"1","lines":["{\"quantity\":2}"],"days":null,"first":""}"#,
        r#"{"orderNo":"1","lines":{"quantity":2}}"#,
        r#"{"orderNo":"1","orderNo":1,"order_no":null,"lines":[{"quantity":2}]}"#,
        r#"{"orderNo":"1","lines":[{"quantity":2}],"random_string":"x","_meta":{"a":[1]}}"#,
        r#"{"task_progress":"- [x] Find the order","orderNo":"1","lines":[{"quantity":2}]}"#,
        r#"{"action":"sendMessage","chatInput":"hi","orderNo":"1","lines":[{"quantity":2}],"toolCallId":"c1"}"#,
        r#"{"order":{"orderNo":"1","lines":[{"quantity":2}]},"toolCallId":"c1"}"#,
        r#""{\"orderNo\":\"1\",\"lines\":[{\"quantity\":2}]}""#,
    ] {
        assert_eq!(outcome(&input(ORDER), sent).as_deref(), Ok(clean), "{sent}");
    }
}

#[test]
fn a_refusal_says_where_and_what_fits() {
    for (rest, message) in [
        (
            r#""lines":[{"quantity":1},{"quantity":1},{"quantity":2.5}]"#,
            "lines[2].quantity must be a whole number from 1 to 999, but was 2.5.",
        ),
        (r#""first":{}"#, "first.quantity is required, and must be a whole number from 1 to 999."),
        (r#""first":{"quantity":""}"#, "first.quantity must be a whole number from 1 to 999, but was blank."),
        (r#""first":{"quantity":1,"sky":"a"}"#, r#"first.sky is not a known property. Did you mean "sku"?"#),
        (
            r#""first":{"quantity":1,"toolCallId":"a"}"#,
            "first.toolCallId is not a known property. Use only: quantity, sku.",
        ),
        (r#""dyas":1"#, r#"dyas is not a known argument. Did you mean "days"?"#),
        (r#""action":"x""#, "action is not a known argument. Use only: orderNo, days, note, first, lines."),
        (r#""order":{}"#, r#"order is not a known argument. Did you mean "orderNo"?"#),
        (r#""order_no":"2""#, "orderNo was given twice, with different values. Give it once."),
        (r#""lines":[null]"#, "lines[0] must be an object, but was null."),
        (r#""lines":{}"#, "lines must be a list, but was an object."),
        (r#""first":[]"#, "first must be an object, but was a list."),
        (r#""note":" ""#, "note must be non-blank text, but was blank."),
        (
            r#""first":"{quantity: 1}""#,
            r#"first must be an object, but was "{quantity: 1}". Send the JSON itself, not a string."#,
        ),
    ] {
        assert_eq!(outcome(&input(ORDER), &format!(r#"{{"orderNo":"1",{rest}}}"#)), Err(message.to_owned()));
    }
    assert_eq!(outcome(&input(ORDER), "[1]").unwrap_err(), "The input must be an object, but was a list.");
}

#[test]
fn several_problems_are_reported_at_once() {
    assert_eq!(
        outcome(&input(ORDER), r#"{"days":"five","lines":[{"quantity":0}]}"#).unwrap_err(),
        "days must be a whole number, but was \"five\".\n\
         lines[0].quantity must be a whole number from 1 to 999, but was 0.\n\
         orderNo is required, and must be text."
    );
}

#[test]
fn no_arguments_are_an_empty_object() {
    let none = input(r#"{"properties":[]}"#);
    for sent in [None, Some("null"), Some("{}"), Some("[]"), Some(r#""""#), Some(r#"{"toolCallId":"c"}"#)] {
        assert_eq!(none.check(sent), Ok(vec![0, 0]), "{sent:?}");
    }
    assert_eq!(outcome(&none, r#"{"x":1}"#).unwrap_err(), "x is not a known argument. There are none.");
    assert_eq!(input(ORDER).check(None).unwrap_err(), "orderNo is required, and must be text.");
}

#[test]
fn only_a_nullable_property_keeps_its_null() {
    let read = outcome(&input(ORDER), r#"{"orderNo":"1","note":null,"first":null}"#);
    assert_eq!(read.unwrap(), r#"{"orderNo":"1","days":7,"note":null}"#);
}

#[test]
fn a_clients_key_never_binds_to_a_lookalike() {
    let input = input(r#"{"properties":[{"name":"session_id","type":{"kind":"string"}}]}"#);
    assert_eq!(outcome(&input, r#"{"sessionId":"s","toolCallId":"c"}"#).unwrap(), "{}");
    assert_eq!(outcome(&input, r#"{"sessionId":"s"}"#).unwrap(), r#"{"session_id":"s"}"#);
}

#[test]
fn a_key_that_could_be_two_properties_is_refused() {
    let input = input(
        r#"{"properties":[{"name":"userId","type":{"kind":"string"}},{"name":"userID","type":{"kind":"string"}}]}"#,
    );
    assert_eq!(outcome(&input, r#"{"userID":"1"}"#).unwrap(), r#"{"userID":"1"}"#);
    assert!(
        outcome(&input, r#"{"user_id":"1"}"#).unwrap_err().starts_with("user_id is not a known argument.")
    );
}

#[test]
fn an_omitted_bean_takes_its_own_defaults() {
    let input = input(
        r#"{"properties":[{"name":"filter","default":{},"type":{"kind":"bean","bean":0}}],
            "beans":[{"name":"Filter","properties":[{"name":"page","default":1,"type":{"kind":"integer"}}]}]}"#,
    );
    assert_eq!(outcome(&input, "{}").unwrap(), r#"{"filter":{"page":1}}"#);
}

#[test]
fn a_reason_is_advertised_and_dropped() {
    let with_reason = input(ORDER).with_reason().unwrap();
    assert_eq!(crate::schema_of(&with_reason)["properties"]["reason"]["type"], "string");
    let read = outcome(&with_reason, r#"{"reason":"asked to","orderNo":"1"}"#);
    assert_eq!(read.unwrap(), r#"{"orderNo":"1","days":7}"#);
    assert!(outcome(&input(ORDER), r#"{"reason":"asked to","orderNo":"1"}"#).is_err());
    let taken = input(r#"{"properties":[{"name":"reason","type":{"kind":"string"}}]}"#).with_reason();
    assert!(taken.unwrap_err().contains("already has an argument named \"reason\""));
}

#[test]
fn one_item_stands_for_a_list_unless_it_could_be_several() {
    let tags = r#"{"kind":"list","items":{"kind":"string"}}"#;
    assert_reads(tags, &[(r#""a b""#, r#"["a b"]"#), ("7", r#"["7"]"#), (r#"["",""]"#, r#"["",""]"#)]);
    assert_refuses(tags, &[(r#""a,b""#, "a list"), (r#""甲、乙""#, "a list"), (r#""['a']""#, "JSON itself")]);
}

#[test]
fn a_set_drops_repeats_before_its_size_is_checked() {
    let ids = r#"{"kind":"list","unique":true,"minSize":2,"maxSize":3,"items":{"kind":"integer"}}"#;
    assert_reads(ids, &[(r#"[3,1,"3",2,1.0]"#, "[3,1,2]")]);
    assert_refuses(
        ids,
        &[("[1,1]", "must be a list of 2 to 3 items, but had 1 item."), ("[]", "had 0 items")],
    );
}

#[test]
fn a_maps_keys_are_typed_and_distinct() {
    let stock =
        r#"{"kind":"map","keys":{"kind":"integer"},"items":{"kind":"list","items":{"kind":"boolean"}}}"#;
    assert_reads(stock, &[(r#"{"2":[],"01":[true],"1":["true"],"3":null}"#, r#"{"1":[true],"2":[]}"#)]);
    assert_refuses(stock, &[(r#"{"x":[]}"#, r#"v has a key that must be a whole number, but was "x"."#)]);
    assert_refuses(
        stock,
        &[(r#"{"1":[],"01":[true]}"#, "v.1 was given twice"), (r#"{"7":[2]}"#, "v.7[0] must")],
    );
}

#[test]
fn any_value_is_kept_exactly() {
    let any = r#"{"kind":"any"}"#;
    let nested = r#"{"a":[null,true,1.10,123456789012345678901,"[1]"],"b":null}"#;
    assert_reads(any, &[(nested, nested), (r#""5""#, r#""5""#), (r#""[1]""#, "[1]"), (r#""[1""#, r#""[1""#)]);
    assert_reads(r#"{"kind":"map","items":{"kind":"any"}}"#, &[(r#"{"a":"[1]"}"#, r#"{"a":"[1]"}"#)]);
    assert_refuses(any, &[(r#"{"a":{"b c":1,"b c":2}}"#, r#"v.a."b c" was given twice"#)]);
}

#[test]
fn a_bean_wider_than_a_word_tracks_each_property() {
    let properties: Vec<_> = (0..200)
        .map(|n| format!(r#"{{"name":"p{n}","required":{},"type":{{"kind":"integer"}}}}"#, n == 65))
        .collect();
    let input = input(&format!(r#"{{"properties":[{}]}}"#, properties.join(",")));
    assert_eq!(outcome(&input, r#"{"p129":3,"p65":2,"p1":1}"#).unwrap(), r#"{"p1":1,"p65":2,"p129":3}"#);
    assert!(outcome(&input, r#"{"p1":1,"p129":3}"#).unwrap_err().starts_with("p65 is required"));
}
