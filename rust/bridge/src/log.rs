//! Keeps `tracing` events until a host thread collects them.

use std::fmt::{Debug, Write};

use graft_transport::Work;
use parking_lot::Mutex;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

use crate::faults::{self, Stage};
use crate::handles::SERVERS;

const MAX_WAITING: usize = 1000;

/// Waiting events, each a level (0 error, 1 warning, 2 notice) and its text, and how many found no room.
static WAITING: Mutex<(Vec<(u8, String)>, u64)> = Mutex::new((Vec::new(), 0));

/// Both the subscriber and the panic hook belong to this library's own copy of their crates.
pub(crate) fn install() {
    drop(tracing::subscriber::set_global_default(HostLog));
    std::panic::set_hook(Box::new(|panic| {
        if keep(0, &format!("A fault in the native engine: {panic}")) {
            // On another thread, since this one may hold the pool's lock until it has unwound.
            drop(std::thread::Builder::new().name("mcp-graft-fault".into()).spawn(call_collectors));
        }
    }));
}

fn call_collectors() {
    SERVERS.all().iter().for_each(|served| served.server.workers.push(Work::Log));
}

/// The waiting events, as JSON.
pub(crate) fn take() -> String {
    let (mut events, dropped) = std::mem::take(&mut *WAITING.lock());
    if dropped > 0 {
        events.push((1, format!("{dropped} log messages were dropped, because the log could not keep up.")));
    }
    serde_json::json!(events).to_string()
}

fn keep(level: u8, text: &str) -> bool {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        // Text from a client must not start a line of its own in the host's log.
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    let (events, dropped) = &mut *WAITING.lock();
    if events.len() == MAX_WAITING {
        *dropped += 1;
        return false;
    }
    events.push((level, line));
    true
}

struct HostLog;

impl Subscriber for HostLog {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= Level::INFO && metadata.target().contains("graft")
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::INFO)
    }

    fn event(&self, event: &Event<'_>) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            _ = match field.name() {
                "message" => write!(text, "{value:?}"),
                name => write!(text, " {name}={value:?}"),
            };
        });
        let level = match *event.metadata().level() {
            Level::ERROR => 0,
            Level::WARN => 1,
            _ => 2,
        };
        faults::reach(Stage::Logging, format_args!("{text}"));
        if keep(level, &text) {
            call_collectors();
        }
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
