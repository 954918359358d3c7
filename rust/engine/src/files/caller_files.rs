//! One caller's way to the files, from one request.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Draft, FileError, Files, Label};
use crate::caller::Caller;
use crate::exchange::FILE_ROUTE;

/// All that is done with it blocks, so it belongs on a job's own thread.
pub struct CallerFiles {
    pub(crate) files: Arc<Files>,
    pub(crate) caller: Arc<Caller>,
    /// The endpoint's URL as the caller sees it; stdio has none.
    pub(crate) endpoint: Option<String>,
}

impl CallerFiles {
    pub(super) fn url(&self, token: &str) -> Option<String> {
        self.endpoint.as_ref().map(|endpoint| format!("{endpoint}{FILE_ROUTE}{token}"))
    }

    /// Makes ready for an upload, and gives what the caller must know of it.
    pub(super) fn await_upload(&self, name: Option<&str>) -> Result<Value, FileError> {
        let (files, lifetime) = (&self.files, self.files.lifetime());
        let (record, step, (key, place)) = if self.endpoint.is_some() {
            let room = files.reserve(self.caller.holder, 0)?;
            let (mut record, token) = files.create(&self.caller, Label::awaited(name))?;
            record.is_upload = true;
            files.remove_when_due(&record, room);
            files.save(&record)?;
            let step = "Send the file's bytes to the url with PUT, as in curl -T FILE URL, or have a person open the \
                        url and choose the file.";
            // After a closing slash, curl adds the file's name.
            (record, step, ("url", self.url(&format!("{token}/"))))
        } else {
            let (mut draft, _) = Draft::new(files, &self.caller, Label::new(name, None, "upload", &[]), 0)?;
            draft.record.is_upload = true;
            let record = draft.keep_unfinished()?;
            let path = files.path(&record);
            (record, "Copy the file to the path.", ("path", Some(path)))
        };
        let next = format!(
            "{step} Then pass the id as the file argument of the tool that is to get it. Each of the two steps must \
             begin within {lifetime}."
        );
        // The URL comes last, beyond the excerpt that an audit record keeps of a reply.
        Ok(json!({"id": record.uri(), "maxBytes": files.size_limit(), "next": next, key: place}))
    }
}
