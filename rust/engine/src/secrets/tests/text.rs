//! Every sample is made up. Those with a vendor's prefix are put together here, so that no scanner takes them for real.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::secrets::{Form, scrub};

/// Each sample holds this, and no scrubbed text may.
const CORE: &str = "Zq7LEAK4";

fn text(text: &str) -> String {
    scrub(text, Form::Text, &[]).into_owned()
}

fn shapes() -> Vec<(String, &'static str)> {
    let random = CORE.repeat(5);
    let key =
        format!("-----BEGIN RSA {0}-----\n{random}\n{random}/+==\n-----END RSA {0}-----", "PRIVATE KEY");
    let mut shapes = vec![(key, "private key"), (format!("eyJhbGciOiJIUzI1NiJ9.e30.{random}"), "JWT")];
    let prefixed = [
        ("$2a$10$./", "bcrypt hash"),
        ("$argon2id$v=19$m=65536,t=3,p=4$c2FsdA$", "Argon2 hash"),
        ("$6$rounds=5000$salt$", "password hash"),
        ("$pbkdf2-sha256$29000$", "PBKDF2 hash"),
        ("pbkdf2_sha256$260000$salt$", "password hash"),
        ("pbkdf2:sha256:600000$salt$", "password hash"),
        ("SCRAM-SHA-256$4096:c2FsdA==$", "password hash"),
        ("{SSHA}/", "password hash"),
        ("{bcrypt}$2a$10$", "password hash"),
        ("{pbkdf2@SpringSecurity_v5_8}", "password hash"),
        ("{MD5}{c2FsdA==}", "password hash"),
        ("{noop}", "password"),
        ("ghp_", "GitHub token"),
        ("xoxb-1-", "Slack token"),
        ("sk-proj-", "API key"),
    ];
    shapes.extend(prefixed.map(|(prefix, what)| (format!("{prefix}{random}"), what)));
    shapes
}

#[test]
fn a_secret_with_a_form_of_its_own_is_named_wherever_it_stands() {
    for (secret, what) in shapes() {
        for lead in (0..70).map(|length| " ".repeat(length)).chain(["值是".to_owned(), "a,".to_owned()]) {
            assert_eq!(text(&format!("{lead}{secret} ok")), format!("{lead}[withheld: {what}] ok"));
        }
    }
}

#[test]
fn a_secret_that_was_cut_short_is_still_withheld() {
    for (secret, _) in shapes().iter().filter(|(secret, _)| secret.starts_with(['$', '-', 'e'])) {
        let cut = &secret[..secret.find(CORE).unwrap() + 2 * CORE.len()];
        assert!(!text(cut).contains(CORE), "{cut}");
    }
}

/// Each has `@@` for the secret's place.
const NAMED: &[(&str, &str)] = &[
    (
        r#"{"user":"ann","password":"a\"@@\\","age":3}"#,
        r#"{"user":"ann","password":"[withheld: secret]","age":3}"#,
    ),
    ("{\n  \"psk\" :\n \"@@\"\n}", "{\n  \"psk\" :\n \"[withheld: secret]\"\n}"),
    (r#"{"pin":1234,"tokens":7}"#, r#"{"pin":"[withheld: secret]","tokens":7}"#),
    (r#"{"credentials":{"a":["}","@@"]},"b":1}"#, r#"{"credentials":"[withheld: secret]","b":1}"#),
    (
        r#"{"p\u0077d":"@@","\u5bc6\u7801":"@@"}"#,
        r#"{"p\u0077d":"[withheld: secret]","\u5bc6\u7801":"[withheld: secret]"}"#,
    ),
    ("{'api_key': '@@', 'n': 1}", "{'api_key': '[withheld: secret]', 'n': 1}"),
    ("User(name=ann, password=@@, age=3)", "User(name=ann, password=[withheld: secret], age=3)"),
    ("User{salt='@@'}", "User{salt='[withheld: secret]'}"),
    ("https://a.test/?access_token=@@&page=2", "https://a.test/?access_token=[withheld: secret]&page=2"),
    (r"a?u\u003d1\u0026pwd\u003d@@\u0026v", r"a?u\u003d1\u0026pwd\u003d[withheld: secret]\u0026v"),
    ("Server=db;Pwd=@@;Port=1", "Server=db;Pwd=[withheld: secret];Port=1"),
    ("db.user=sa\ndb.password = two @@\nx=1", "db.user=sa\ndb.password = [withheld: secret]\nx=1"),
    ("mail:\n  password: @@\n  port: 25", "mail:\n  password: [withheld: secret]\n  port: 25"),
    ("sent Authorization: Basic @@ twice", "sent Authorization: [withheld: secret] twice"),
    ("Cookie: a=1; sid=@@\r\nHost: a", "Cookie: [withheld: secret]\r\nHost: a"),
    ("初始密码：@@ 请修改", "初始密码：[withheld: secret]"),
    (
        "<a><ns:Password t=\"1\">@@</ns:Password></a>",
        "<a><ns:Password t=\"1\">[withheld: secret]</ns:Password></a>",
    ),
    ("<db password=\"@@\" user=\"sa\"/>", "<db password=\"[withheld: secret]\" user=\"sa\"/>"),
    ("amqp://ann:p@@@@mq.test:5672/a", "amqp://ann:[withheld: password]@mq.test:5672/a"),
    ("redis://@@@cache.test", "redis://[withheld: credential]@cache.test"),
    (
        "jdbc:oracle:thin:scott/@@@db.test:1521:x",
        "jdbc:oracle:thin:scott/[withheld: password]@db.test:1521:x",
    ),
    ("use Bearer @@@@.", "use Bearer [withheld: bearer token]."),
];

#[test]
fn a_value_under_a_secrets_name_is_withheld_and_the_rest_stays() {
    for (sample, expected) in NAMED {
        let sample = sample.replace("p@@@@", "p@@!@").replace("@@", CORE);
        assert_eq!(text(&sample), *expected);
        assert_eq!(text(expected), *expected);
    }
}

#[test]
fn ordinary_text_stays() {
    for sample in [
        r#"{"promptTokens":12,"passwordExpired":true,"password":null,"token":"","Salt Lake City":"Utah"}"#,
        r#"{"Credit Card":{"orders":3},"hint":"Enter your password:","next":"a?token=" }"#,
        "Password: must have eight letters. Run login <user> <password> at 10:30:00.",
        "password=${DB_PASSWORD} and update users set password = ? where id = 1",
        "if (password == null) { token = request.getHeader(name); }",
        "It costs $5$ or $1,000; replace with $1$2. GET /commits/{sha}/check-runs/annotations",
        "https://a.test:8443?mail=ann@b.test ssh://git@a.test/x mailto:ann@b.test",
        "3f2b8c1e-9d4a-4b7e-8c21-5a6f7e8d9c0b da39a3ee5e6b4b0d3255bfef95601890afd80709",
        "sk-learn-is-a-library-for-machine-learning Bearer responsibilities ASIAPACIFICREGION001",
        "A key file starts with -----BEGIN PRIVATE KEY----- and has several lines.",
        "-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIUQ2FsbGVy\n-----END CERTIFICATE-----",
    ] {
        assert_eq!(text(sample), sample);
    }
}

#[test]
fn under_a_doubtful_name_the_value_decides() {
    let base64 = CORE.repeat(4);
    for (name, value, is_withheld) in [
        ("mapsKey", base64.as_str(), true),
        ("key", "0a1b2c3d4e5f60718293a4b5c6d7e8f9", true),
        ("mapsKey", "defaultProjectionForEurope2", false),
        ("key", "3f2b8c1e-9d4a-4b7e-8c21-5a6f7e8d9c0b", false),
        ("publicKey", &base64, false),
        ("objectKey", &base64, false),
        ("id", &base64, false),
    ] {
        let sample = json!({name: value}).to_string();
        for form in [Form::Text, Form::Json] {
            assert_eq!(scrub(&sample, form, &[]) != sample, is_withheld, "{sample}");
        }
    }
}

#[test]
fn a_value_that_never_ends_is_cut_where_its_string_does() {
    for start in [r#""pwd":"a\"#, r#""pwd":[a\"#, "<pwd>a", "pwd='a", "'pin"] {
        let scrubbed = text(&json!([start, "b</pwd>':[", 1]).to_string());
        assert_eq!(serde_json::from_str::<[Value; 3]>(&scrubbed).unwrap()[2], 1, "{scrubbed}");
    }
}

#[test]
fn a_revealed_name_or_string_stays() {
    let sample = r#"{"upload_token":"eyJhbGciOiJIUzI1NiJ9.e30.abc","pwd":"x"}"#;
    assert_eq!(
        scrub(sample, Form::Text, &["uploadToken"]),
        sample.replace("\"x\"", "\"[withheld: secret]\"")
    );
    let marked = "[\"pwd=1234\"\t,\"pwd=1234\"]";
    assert_eq!(scrub(marked, Form::Json, &[]), r#"["pwd=1234","pwd=[withheld: secret]"]"#);
}

#[test]
fn a_message_ends_where_a_secret_without_quotes_begins() {
    let message = "Bad User(maxTokens=3, password=correct horse, age=3)";
    assert_eq!(scrub(message, Form::Message, &[]), "Bad User(maxTokens=3, password=[withheld: secret]");
}

/// A scan that went back over such a text at each repeat would not end within any timeouts.
#[test]
fn texts_made_to_be_slow_are_scanned_to_their_end() {
    let pieces = "pwd=|pwd: a b|pwd=${|\"Credit Card\":\"|\"Credit Card\":[|\\|$1|{md5}{|://|://a:|<a|<a>|eyJ-|\
        -BEGIN PRIVATE KEY-|pwd=[withheld: |a_pin_|scrypt:|1|\"|'|tokens=1|a_key=1)|{sha}aaaaaaaa/";
    for piece in pieces.split('|') {
        let sample = format!("{}\n\"\n'\n{{\"pwd\":\"{CORE}\"}}", piece.repeat(100_000 / piece.len()));
        assert!(!text(&sample).contains(CORE), "{piece}");
    }
}

fn pieces() -> impl Strategy<Value = String> {
    let piece = "pwd|token|\"|'|:|=|：|\\\\|n|u003d| |,|\\{|\\}|\\[|\\]|<|>|/|@|\\$2a\\$|订|1|\n|&|://|\\{noop\\}|\
        abcdefgh12345678|eyJ|\\.|-----BEGIN PRIVATE KEY-----|Bearer |%2";
    proptest::string::string_regex(&format!("({piece}){{0,24}}")).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn json_stays_valid_and_its_other_members_stay(a in pieces(), b in pieces()) {
        let sample = json!({"a": a, "n": 12345678901234567890_u64, "b": [b], "z": "end"}).to_string();
        for form in [Form::Text, Form::Json] {
            let scrubbed = scrub(&sample, form, &[]);
            let read: Value = serde_json::from_str(&scrubbed).map_err(|_| TestCaseError::fail(scrubbed.to_string()))?;
            prop_assert_eq!((&read["n"], &read["z"]), (&json!(12345678901234567890_u64), &json!("end")));
        }
    }

    #[test]
    fn a_string_in_json_is_scrubbed_as_it_is_alone(sample in pieces()) {
        let expected = json!({"a": text(&sample)}).to_string();
        prop_assert_eq!(scrub(&json!({"a": sample}).to_string(), Form::Json, &[]).into_owned(), expected);
    }

    #[test]
    fn json_inside_strings_is_scrubbed_at_each_depth(noise in "[a-z\"\\\\,:{}订\n]{0,8}", depth in 0..4_usize, shape in 0..17_usize) {
        let value = json!({"password": format!("{noise}{CORE}{noise}"), "pin": 4321, "x": format!("a\n{}", shapes()[shape].0), "z": 1});
        let sample = (0..depth).fold(value.to_string(), |inner, _| json!({"inner": inner}).to_string());
        let scrubbed = text(&sample);
        prop_assert!(!scrubbed.contains(CORE) && !scrubbed.contains("4321"), "{}", scrubbed);
        let inner = |outer: String| serde_json::from_str::<Value>(&outer).unwrap()["inner"].as_str().unwrap().to_owned();
        let innermost: Value = serde_json::from_str(&(0..depth).fold(scrubbed, |outer, _| inner(outer))).unwrap();
        prop_assert_eq!(&innermost["z"], 1);
    }

    /// The Java half spares such a text the crossing.
    #[test]
    fn a_short_text_without_marks_holds_nothing(sample in "(\\$2a\\$|\\$1\\$|eyJ|Bearer |SG\\.)?[a-zA-Z0-9$.]{0,19}") {
        let sample = &sample[..sample.len().min(19)];
        prop_assert_eq!(text(sample), sample);
    }
}
