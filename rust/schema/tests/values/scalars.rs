//! Single values other than dates.

use crate::{assert_reads, assert_refuses};

const INT: &str = r#"{"kind":"integer","bits":32}"#;
const LONG: &str = r#"{"kind":"integer"}"#;
const DECIMAL: &str = r#"{"kind":"decimal"}"#;

#[test]
fn a_whole_number_is_read_in_any_spelling_with_one_meaning() {
    for five in ["5", "5.0", "0.5e1", "500E-2", r#""5""#, r#"" +5 ""#, r#""005""#, r#""5.""#, r#""５""#] {
        assert_reads(INT, &[(five, "5")]);
    }
    assert_reads(INT, &[("-0", "0"), ("0e999", "0"), ("-0.000", "0"), ("1e3", "1000"), (r#""−7""#, "-7")]);
    assert_reads(INT, &[(r#""1,234""#, "1234"), (r#""-1,234,567.0""#, "-1234567")]);
}

#[test]
fn what_is_not_a_whole_number_is_refused() {
    for sent in
        ["3.5", "1e-1", "true", "[5]", "{}", r#""five""#, r#""0x10""#, r#""1 2""#, r#""1e""#, r#""-""#]
    {
        assert_refuses(INT, &[(sent, "must be a whole number, but was ")]);
    }
    assert_refuses(INT, &[(r#""1,23""#, "comma"), (r#""0,123""#, "comma"), (r#""1,2,3""#, "comma")]);
}

#[test]
fn each_width_takes_its_extremes_and_nothing_beyond() {
    for bits in [8, 16, 32, 64] {
        let of = format!(r#"{{"kind":"integer","bits":{bits}}}"#);
        let (min, max) = (-(1i128 << (bits - 1)), (1i128 << (bits - 1)) - 1);
        for (fits, beyond) in [(min, min - 1), (max, max + 1)] {
            assert_reads(&of, &[(&fits.to_string(), &fits.to_string())]);
            assert_refuses(&of, &[(&beyond.to_string(), &format!("Only {min} to {max} can be held."))]);
        }
    }
    assert_refuses(INT, &[("4294967298", "Only")]);
    assert_refuses(LONG, &[("18446744073709551621", "Only"), ("1e19", "Only")]);
}

#[test]
fn every_digit_and_the_scale_survive() {
    assert_reads(LONG, &[("9007199254740995", "9007199254740995")]);
    let long = "-123456789012345678901234567890.1234567890";
    for exact in
        ["12345678901234567.10", "0.10", "-0.001", "0.000", "1e3", "1e-40", "-9223372036854775808", long]
    {
        assert_reads(DECIMAL, &[(exact, exact), (&format!("\"{exact}\""), exact)]);
    }
    assert_reads(r#"{"kind":"bigInteger"}"#, &[("1.5e30", "1500000000000000000000000000000")]);
}

#[test]
fn a_comma_that_could_be_a_decimal_mark_is_refused() {
    assert_reads(DECIMAL, &[(r#""1,234.50""#, "1234.50"), (r#""1,234,567""#, "1234567"), (r#"".5""#, "0.5")]);
    assert_refuses(DECIMAL, &[(r#""1,234""#, "comma"), (r#""12,5""#, "comma"), (r#""1.234,5""#, "comma")]);
    assert_refuses(DECIMAL, &[(r#""$5""#, "a number"), (r#""5%""#, "a number")]);
}

#[test]
fn an_identifier_that_went_through_a_double_is_refused() {
    let id = r#"{"kind":"integer","asString":true}"#;
    let exact = r#""1900000000000000123""#;
    assert_reads(id, &[(exact, exact), ("1900000000000000123", exact), ("7.0", r#""7""#)]);
    assert_refuses(id, &[("1.9000000000000002e18", "looks rounded")]);
}

#[test]
fn floats_are_finite() {
    assert_reads(r#"{"kind":"float"}"#, &[("0.1", "0.1"), (r#""2""#, "2.0"), ("0e-900", "0.0")]);
    assert_refuses(
        r#"{"kind":"float"}"#,
        &[("1e400", "beyond"), ("1e-400", "beyond"), (r#""NaN""#, "a number")],
    );
    assert_reads(r#"{"kind":"float","bits":32}"#, &[("0.1", "0.1")]);
    assert_refuses(r#"{"kind":"float","bits":32}"#, &[("1e39", "beyond"), (r#""Infinity""#, "a number")]);
}

#[test]
fn ranges_are_exact() {
    let price = r#"{"kind":"decimal","min":0,"minExclusive":true,"max":"99999999999999999999.99"}"#;
    assert_reads(price, &[("1e-999", "1e-999"), ("99999999999999999999.990", "99999999999999999999.990")]);
    for outside in ["0", "0.00", "-1e-999", "99999999999999999999.991", "1e20"] {
        assert_refuses(price, &[(outside, "a number above 0 and no more than 99999999999999999999.99,")]);
    }
    let money = r#"{"kind":"decimal","integerDigits":3,"fractionDigits":2}"#;
    assert_reads(money, &[("999.99", "999.99"), ("1.500", "1.500")]);
    assert_refuses(money, &[("1000", "3 digits before"), ("0.001", "2 digits after")]);
    let size = r#"{"kind":"integer","allowed":[10,"20"]}"#;
    assert_reads(size, &[("20.0", "20")]);
    assert_refuses(size, &[("15", "one of 10, 20, but")]);
}

#[test]
fn text_is_left_alone_and_a_number_keeps_its_digits() {
    let text = r#"{"kind":"string"}"#;
    for same in [r#""""#, r#""null""#, r#"" a ""#, r#""{\"sku\":\"a\"}""#, r#""🚀\u0000订单""#] {
        assert_reads(text, &[(same, same)]);
    }
    assert_reads(text, &[("20250115001", r#""20250115001""#), ("1.10", r#""1.10""#), ("true", r#""true""#)]);
    assert_reads(text, &[(r#""\ud83d\ude80""#, r#""🚀""#)]);
    assert_refuses(text, &[(r#""\ud83d""#, "surrogate"), (r#""\ude80x""#, "surrogate"), ("{}", "an object")]);
}

#[test]
fn text_constraints_hold() {
    let name = r#"{"kind":"string","minSize":2,"maxSize":3,"notBlank":true}"#;
    assert_reads(name, &[(r#""订单号""#, r#""订单号""#)]);
    for rule in [r#""minSize":1"#, r#""notBlank":true"#, r#""pattern":"a+""#, r#""allowed":["a"]"#] {
        assert_refuses(&format!(r#"{{"kind":"string",{rule}}}"#), &[(r#""""#, "but was blank")]);
    }
    assert_refuses(name, &[(r#""a""#, "That is 1 character."), (r#""🚀🚀""#, "That is 4 characters.")]);
    assert_refuses(r#"{"kind":"string","mask":"*"}"#, &[(r#""138****0000""#, "masked value")]);
    let order = r#"{"kind":"string","allowed":["createTime","id"]}"#;
    assert_reads(order, &[(r#""create_time""#, r#""createTime""#)]);
    assert_refuses(order, &[(r#""id; --""#, r#"one of "createTime", "id""#)]);
    assert_reads(r#"{"kind":"string","format":"email"}"#, &[(r#""""#, r#""""#)]);
    assert_reads(r#"{"kind":"string","format":"duration"}"#, &[(r#""null""#, ""), (r#""""#, "")]);
}

#[test]
fn booleans_chars_uuids_and_bytes() {
    let flag = r#"{"kind":"boolean"}"#;
    assert_reads(flag, &[(r#""TRUE""#, "true"), ("false", "false"), ("0", "false"), (r#""yes""#, "true")]);
    assert_refuses(flag, &[("2", "true or false"), (r#""maybe""#, "true or false")]);
    assert_reads(r#"{"kind":"char"}"#, &[(r#""男""#, r#""男""#), ("7", r#""7""#), (r#"" ""#, r#"" ""#)]);
    assert_refuses(r#"{"kind":"char"}"#, &[(r#""ab""#, "single"), (r#""🚀""#, "single")]);
    let id = r#""123e4567-e89b-12d3-a456-426614174000""#;
    assert_reads(r#"{"kind":"uuid"}"#, &[(&id.to_uppercase(), id), (&id.replace('-', ""), id)]);
    assert_refuses(r#"{"kind":"uuid"}"#, &[(r#""1-2-3-4-5""#, "UUID"), (&id.replace('e', "g"), "UUID")]);
    let bytes = r#"{"kind":"bytes","maxSize":2}"#;
    for same in [r#""+/8=""#, r#""-_8""#, r#""+/\r\n8=""#, r#""data:image/png;base64,+/8=""#] {
        assert_reads(bytes, &[(same, r#""+/8=""#)]);
    }
    assert_refuses(
        bytes,
        &[
            (r#""not base64!""#, "Base64"),
            (r#""AAAA""#, "That is 3 bytes."),
            ("1234", "Base64"),
            (r#""=""#, "Base64"),
            (r#""null=""#, "must be Base64"),
        ],
    );
}

#[test]
fn a_choice_takes_its_label_or_its_code() {
    let status = r#"{"kind":"choice","values":[{"label":"IN_USE","code":"0"},{"label":"off","code":"1"}]}"#;
    for same in [r#""IN_USE""#, r#""inUse""#, r#""in use""#, r#""0""#, "0"] {
        assert_reads(status, &[(same, r#""IN_USE""#)]);
    }
    assert_refuses(status, &[(r#""of""#, r#"Did you mean "off"?"#), ("2", r#"one of "IN_USE", "off""#)]);
}

#[test]
fn a_choice_is_never_guessed() {
    let choice =
        r#"{"kind":"choice","values":[{"label":"A-"},{"label":"1-2"},{"label":"mW"},{"label":"MW"}]}"#;
    assert_reads(choice, &[(r#""MW""#, r#""MW""#), (r#""a-""#, r#""A-""#)]);
    assert_refuses(choice, &[(r#""A""#, "one of"), ("12", "one of"), (r#""mw""#, "one of"), ("0", "one of")]);
}
