//! What the store knows of the first of several identical calls, and what the others are told.

use serde::{Deserialize, Serialize};

use crate::host::Reply;
use crate::policy::attempt::Outcome;

const MAX_KEPT_RESULT: usize = 128 << 10;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum FirstCall {
    /// It runs, under the claim with this token.
    Running(String),
    /// The claim with this token was given up, and nothing ran.
    Unused(String),
    /// It began, and no more is known.
    Started,
    Text(String),
    Structured(String),
    Json(String),
    Failed(String),
    /// It ended with a result that is not kept.
    Ended,
}

impl FirstCall {
    /// A failure is kept too, since it may have come after the write. A method that unwound has changed nothing.
    pub(super) fn of(reply: &Reply) -> Option<Self> {
        Some(match reply {
            Reply::Asked(_) => return None,
            Reply::Text(text) if text.len() <= MAX_KEPT_RESULT => Self::Text(text.clone()),
            Reply::Structured(json) if json.len() <= MAX_KEPT_RESULT => Self::Structured(json.clone()),
            Reply::Json(json) if json.len() <= MAX_KEPT_RESULT => Self::Json(json.clone()),
            Reply::Failed(text) if text.len() <= MAX_KEPT_RESULT => Self::Failed(text.clone()),
            _ => Self::Ended,
        })
    }

    pub(super) fn again(self, tool: &str) -> Outcome {
        let lead = format!("An identical call to {tool} was made a moment ago, so this one did not run.");
        match self {
            Self::Running(_) | Self::Unused(_) | Self::Started => {
                Outcome::Refused(format!("{lead} The first may still be running: check its effect."))
            }
            Self::Text(text) => {
                Outcome::Replied(Reply::Text(format!("{lead} The first one's result:\n{text}")))
            }
            Self::Structured(json) => Outcome::Replied(Reply::Structured(json)),
            Self::Json(json) => Outcome::Replied(Reply::Json(json)),
            Self::Failed(text) => Outcome::Refused(format!("{lead} The first one failed:\n{text}")),
            Self::Ended => {
                Outcome::Refused(format!("{lead} The first has ended, and its result was not kept."))
            }
        }
    }
}
