//! Any conversation, over HTTP or stdio, is answered in well-formed messages. `seeds/request` shows the script's form.

#![no_main]

#[allow(dead_code)]
mod rig;

use std::time::Duration;

use graft_engine::{host, shares, store};
use rig::Rig;

/// Each word stands for what last followed its text in the server's answers.
const RECALLED: [(&str, &str); 7] = [
    ("$SESSION", "\"mcp-session-id\": \""),
    ("$POST", "event: endpoint\ndata: "),
    ("$STATE", "\"requestState\":\""),
    ("$TASK", "\"taskId\":\""),
    ("$CURSOR", "\"nextCursor\":\""),
    ("$EVENT", "id: "),
    ("$QUESTION", "\"id\":\""),
];

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let rig = Rig::new();
    for step in script.split(|byte| *byte == b'~').take(16) {
        let mut step = step.trim_ascii_start().to_vec();
        for (word, start) in RECALLED {
            if let Some(at) = memchr::memmem::find(&step, word.as_bytes()) {
                step.splice(at..at + word.len(), rig.last(start).unwrap_or_default().into_bytes());
            }
        }
        match step.as_slice() {
            [b'W', ..] => rig.wait(Duration::from_secs(70)),
            [b'L', line @ ..] => line.split(|byte| *byte == b'\n').take(1).for_each(|line| rig.line(line)),
            request => rig.request(request),
        }
    }
});
