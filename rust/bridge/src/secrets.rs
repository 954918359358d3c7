//! Requests about secrets, which need no server.

use std::borrow::Cow;

use graft_engine::secrets::{self, Form, Held, Place};

use crate::message::{Answer, Kind};

pub(crate) fn judge(place: u8, held: u64, name: &[u8]) -> Answer {
    let place = if place == 1 { Place::Key } else { Place::Property };
    let held = match held {
        1 => Held::Harmless,
        2 => Held::SmallNumber,
        3 => Held::LargeNumber,
        4 => Held::Structure,
        _ => Held::Text,
    };
    Answer::done(secrets::is_secret(&String::from_utf8_lossy(name), place, held).into())
}

pub(crate) fn scrub(form: u8, length: u64, payload: &[u8]) -> Result<Answer, Answer> {
    let form = match form {
        1 => Form::Json,
        2 => Form::Message,
        _ => Form::Text,
    };
    let (text, names) = simdutf8::basic::from_utf8(payload)
        .ok()
        .and_then(|payload| payload.split_at_checked(length as usize))
        .ok_or_else(|| Answer::refused("The text is not UTF-8 of the length given."))?;
    Ok(match secrets::scrub(text, form, &names.lines().collect::<Vec<_>>()) {
        Cow::Borrowed(_) => Answer::done(0),
        Cow::Owned(scrubbed) => Answer { flag: true, ..Answer::carrying(Kind::Done, scrubbed) },
    })
}
