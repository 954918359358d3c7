//! Dates and times.

use crate::{assert_reads, assert_refuses};

#[track_caller]
fn assert_all_mean(of: &str, iso: &str, spellings: &[&str]) {
    for spelling in spellings.iter().chain([&iso]) {
        assert_reads(of, &[(&format!("\"{spelling}\""), &format!("\"{iso}\""))]);
    }
}

#[track_caller]
fn assert_all_refused(of: &str, part: &str, spellings: &[&str]) {
    for spelling in spellings {
        assert_refuses(of, &[(&format!("\"{spelling}\""), part)]);
    }
}

const DATE: &str = r#"{"kind":"date"}"#;
const TIME: &str = r#"{"kind":"time"}"#;
const LOCAL: &str = r#"{"kind":"localDateTime"}"#;
const INSTANT: &str = r#"{"kind":"instant"}"#;

#[test]
fn common_spellings_of_a_date_agree() {
    let day = "2026-03-25";
    assert_all_mean(
        DATE,
        day,
        &["2026/3/25", "2026.03.25", "20260325", " 2026-3-25 ", "25/03/2026", "3/25/2026"],
    );
    assert_all_mean(
        DATE,
        day,
        &["March 25, 2026", "25th Mar 2026", "25-MAR-2026", "Wednesday, Mar. 25 2026"],
    );
    assert_all_mean(
        DATE,
        day,
        &["2026年3月25日", "2026 年 03 月 25 号", "二〇二六年三月二十五日", "２０２６－０３－２５"],
    );
    assert_all_mean(DATE, day, &["2026-03-25 00:00:00", "2026-03-25T00:00:00.000Z"]);
    assert_all_mean(DATE, "2026-10-10", &["10/10/2026", "二零二六年十月十日"]);
    assert_all_mean(DATE, "2024-02-29", &[]);
    assert_reads(DATE, &[("20260325", r#""2026-03-25""#), (r#""""#, ""), (r#""null""#, "")]);
}

#[test]
fn a_date_in_doubt_is_refused() {
    assert_all_refused(
        DATE,
        "It could mean 2026-03-04 or 2026-04-03.",
        &["03/04/2026", "3.4.2026", "03-04-2026"],
    );
    assert_all_refused(
        DATE,
        "no such day",
        &["2026-02-29", "2026-13-01", "2026-04-31", "0000-01-01", "13/13/2026"],
    );
    assert_all_refused(DATE, "no time of day", &["2026-03-25T16:00:00Z"]);
    assert_all_refused(DATE, "That day is a Wednesday.", &["Mon, 25 Mar 2026"]);
    let vague =
        ["26-03-25", "2026-03", "2026", "March 2026", "tomorrow", "3月25日", "2026-03/25", "2026-03-251"];
    assert_all_refused(DATE, "a date such as", &vague);
}

#[test]
fn common_spellings_of_a_time_agree() {
    assert_all_mean(
        TIME,
        "15:30:00",
        &["15:30", "3:30 PM", "3:30p.m.", "1530", "15时30分", "下午三点半", "下午 3:30"],
    );
    assert_all_mean(TIME, "00:00:00", &["12am", "12:00 AM", "0:00", "凌晨0点"]);
    assert_all_mean(TIME, "12:00:00", &["12 pm", "中午十二点整"]);
    assert_all_mean(TIME, "21:05:07", &["晚上9点5分7秒", "晚上九点零五分七秒"]);
    assert_all_mean(TIME, "09:30:05.000000001", &["9:30:05,000000001"]);
    let bad =
        ["24:00", "9", "9:5", "23:59:60", "13:00 AM", "晚上12点", "09:30.5", "09:30:05.1234567891", "9:30Z"];
    assert_all_refused(TIME, "a time of day", &bad);
}

#[test]
fn a_date_and_time_keeps_the_offset_that_it_was_given() {
    let spellings =
        ["2026-03-25 09:30", "20260325093000", "2026年3月25日 上午9点30分", "March 25, 2026 at 9:30 AM"];
    assert_all_mean(LOCAL, "2026-03-25T09:30:00", &spellings);
    assert_all_mean(INSTANT, "2026-03-25T00:00:00", &["2026-03-25"]);
    let east =
        ["2026-03-25 09:30 +0800", "2026-03-25T09:30+08", "2026/3/25 9:30 GMT+8", "20260325T093000+0800"];
    assert_all_mean(INSTANT, "2026-03-25T09:30:00+08:00", &east);
    assert_all_mean(
        INSTANT,
        "2026-03-25T09:30:00Z",
        &["Wed, 25 Mar 2026 09:30:00 GMT", "2026-03-25t09:30:00.0z"],
    );
    assert_all_mean(INSTANT, "2026-03-25T09:30:00-03:30", &[]);
    assert_all_mean(INSTANT, "1900-01-01T00:00:00+08:05:43[Asia/Shanghai]", &[]);
    assert_reads(INSTANT, &[("1774431000250", r#""2026-03-25T09:30:00.25Z""#)]);
    let bad = [
        "2026-03-25 09:30 CST",
        "2026-03-25T09:30+19:00",
        "1774431000",
        "2026-03-25T",
        "2026-03-25T09:30[X]",
    ];
    assert_all_refused(INSTANT, "a date and time such as", &bad);
}

#[test]
fn the_hosts_pattern_is_tried_first_and_iso_still_passes() {
    let with = |kind: &str, pattern: &str| format!(r#"{{"kind":"{kind}","datePattern":"{pattern}"}}"#);
    assert_all_mean(&with("date", "dd/MM/yyyy"), "2026-04-03", &["03/04/2026", "3/4/2026"]);
    assert_all_mean(&with("date", "MM/dd/yyyy"), "2026-03-04", &["03/04/2026"]);
    assert_all_mean(&with("instant", "yyyy-MM"), "2026-03-01T00:00:00", &["2026-03"]);
    assert_all_mean(&with("instant", "HH:mm"), "1970-01-01T09:30:00", &["09:30"]);
    assert_all_mean(&with("instant", "yyyy-MM-dd hh:mm:ss"), "2026-03-25T12:30:00", &["2026-03-25 12:30:00"]);
    assert_all_mean(
        &with("localDateTime", "d MMM yyyy, h.mm a"),
        "2026-03-05T21:30:00",
        &["5 Mar 2026, 9.30 PM"],
    );
    let quoted = with("instant", "yyyyMMdd'x'HHmmssSSSZ");
    assert_all_mean(&quoted, "2026-03-25T09:30:00.25+08:00", &["20260325x093000250+0800"]);
    assert_all_refused(&with("date", "yyyyMMdd"), "in the form yyyyMMdd", &["2026111"]);
    assert_all_refused(&with("date", "dd/MM/yy"), "such as 2026-03-25", &["03/04/26"]);
}
