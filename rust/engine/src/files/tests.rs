use data_encoding::{BASE64, BASE64URL_NOPAD};
use http::HeaderValue;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::naming::charset_in;
use super::{Label, data_url, name_in_disposition};

#[test]
fn a_name_is_read_however_the_application_wrote_it() {
    for (header, content_type, expected) in [
        ("attachment; filename=a.csv", "", Some("a.csv")),
        ("Attachment;FileName = \"a; \\\"b\\\".csv\" ; size=1", "", Some("a; \"b\".csv")),
        ("attachment; filename=\"x\"; filename*=utf-8''%E7%94%A8%E6%88%B7.csv", "", Some("用户.csv")),
        ("attachment; filename*=ISO-8859-1'en'%A3.txt", "", Some("£.txt")),
        ("attachment; filename=%E7%94%A8%E6%88%B7.csv", "", Some("用户.csv")),
        ("attachment; filename=\u{e7}\u{94}\u{a8}\u{e6}\u{88}\u{b7}.csv", "", Some("用户.csv")),
        ("attachment; filename=\u{d3}\u{c3}\u{bb}\u{a7}.csv", "text/csv;charset=gb2312", Some("用户.csv")),
        ("attachment; filename=用户.csv", "", Some("用户.csv")),
        ("attachment; filename=café 100%.txt", "", Some("café 100%.txt")),
        ("attachment; filename=\"=?UTF-8?B?55So5oi3Lnhscw==?=\"", "", Some("用户.xls")),
        ("attachment", "", None),
    ] {
        assert_eq!(name_in_disposition(header, charset_in(content_type)).as_deref(), expected, "{header}");
    }
}

#[test]
fn what_is_not_said_of_a_file_follows_from_the_rest() {
    for (name, content_type, start, expected) in [
        (Some("C:\\tmp\\A.CSV"), Some("application/x-download"), &b""[..], ("A.CSV", "text/csv")),
        (None, Some("Application/PDF; charset=utf-8"), b"", ("export.pdf", "application/pdf")),
        (Some("a.csv"), Some("application/vnd.ms-excel"), b"", ("a.csv", "text/csv")),
        (Some("a.conf"), None, b"a=1\n", ("a.conf", "text/plain")),
        (None, None, b"\x89PNG", ("export.png", "image/png")),
        (None, Some("*/*"), b"PK\x03\x04..", ("export.zip", "application/zip")),
        (Some(".."), Some("text/html\r\nX: y"), b"", ("export.bin", "application/octet-stream")),
        (Some("a\u{202e}fdp.exe"), Some("a/b"), b"", ("afdp.exe", "a/b")),
    ] {
        let label = Label::new(name, content_type, "export", start);
        assert_eq!((&*label.name, &*label.mime_type), expected);
    }
    assert_eq!(Label::new(None, None, "export", b"PK\x03\x04..xl/workbook.xml").name, "export.xlsx");
    for (name, expected) in
        [("NUL.txt", "_NUL.txt"), ("com1", "_com1"), (".env", "_.env"), ("2026.csv", "2026.csv")]
    {
        assert_eq!(Label::new(Some(name), None, "", b"").portable_name(), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_name_and_type_stay_inside_their_headers_and_their_folder(
        name in "(.|[\"\\\\/;%.\r\n ]){0,300}",
        content_type in "(.|[a-z/;=\r\n]|;charset=){0,20}",
    ) {
        let label = Label::new(Some(&name), Some(&content_type), "export", b"");
        prop_assert!(HeaderValue::try_from(label.content_type()).is_ok_and(|value| value.to_str().is_ok()));
        prop_assert!(HeaderValue::try_from(label.attachment()).is_ok_and(|value| value.to_str().is_ok()));
        prop_assert_eq!(name_in_disposition(&label.attachment(), None), Some(label.name.clone()));
        let portable = label.portable_name();
        prop_assert!((1..=201).contains(&portable.len()) && !portable.starts_with('.') && !portable.contains('/'));
    }

    #[test]
    fn a_data_url_gives_its_bytes_in_each_spelling(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
        for url in [
            format!("data:a/b;base64,{}", BASE64.encode(&bytes)),
            format!("data:a/b;filename=\"c,d\";base64,{}", BASE64.encode(&bytes)),
            format!(" DATA:a/b;name=c;BASE64,{}\r\n", BASE64URL_NOPAD.encode(&bytes)),
            format!("data:a/b,{escaped}"),
        ] {
            let (label, read) = data_url::read(&url).unwrap().unwrap();
            prop_assert_eq!((&*label.mime_type, &read), ("a/b", &bytes));
        }
    }
}
