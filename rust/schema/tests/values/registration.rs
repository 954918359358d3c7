//! A model that could not be checked as written is refused, with the place and the cause.

use graft_schema::Input;

use crate::{model_of, raw};

#[test]
fn a_faulty_type_is_named() {
    for (of, problem) in [
        (
            r#"{"kind":"integer","pattern":"a"}"#,
            "v: a pattern applies only to text, but this is of kind Integer.",
        ),
        (r#"{"kind":"string","min":1}"#, "v: a range applies only to numbers"),
        (r#"{"kind":"date","maxSize":1}"#, "v: a size applies only to text, bytes, lists and maps"),
        (r#"{"kind":"uuid","allowed":["a"]}"#, "v: allowed values apply only to text and numbers"),
        (r#"{"kind":"decimal","min":1,"max":1,"maxExclusive":true}"#, "v: no value lies between 1 and 1."),
        (r#"{"kind":"decimal","min":"low"}"#, r#"v: "low" is not a usable number."#),
        (r#"{"kind":"string","minSize":2,"maxSize":1}"#, "v: its least size is above its greatest"),
        (r#"{"kind":"integer","bits":0}"#, "v: no such number has 0 bits."),
        (r#"{"kind":"list"}"#, "v: its items have no type."),
        (r#"{"kind":"bean","bean":0}"#, "v: it refers to no bean of the model."),
        (r#"{"kind":"string","maximum":1}"#, "the type model is malformed: unknown field `maximum`"),
    ] {
        let found = Input::from_model(raw(&model_of(of))).unwrap_err();
        assert!(found.starts_with(problem), "{found}");
    }
}

#[test]
fn a_faulty_property_is_named() {
    for (properties, problem) in [
        (
            r#"{"name":"days","default":"week","type":{"kind":"integer"}}"#,
            r#"the default of Query.days does not fit: it must be a whole number, but was "week"."#,
        ),
        (r#"{"name":"or","default":{},"type":{"kind":"bean","bean":0}}"#, "nested more than 64 levels deep."),
        (
            r#"{"name":"a","type":{"kind":"any"}},{"name":"a","type":{"kind":"any"}}"#,
            "Query.a is declared twice. Rename one of them.",
        ),
    ] {
        let model =
            format!(r#"{{"properties":[],"beans":[{{"name":"Query","properties":[{properties}]}}]}}"#);
        let found = Input::from_model(raw(&model)).unwrap_err();
        assert!(found.ends_with(problem), "{found}");
    }
}
