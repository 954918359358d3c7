//! The body of a request that carries files: one by itself, or a form's parts as a browser sends them.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::files::{CallerFiles, Input};
use crate::host::Reply;
use crate::shared::random_token;

/// A part of a form that is more than a text. `file` is what the caller wrote for one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Part {
    name: String,
    file: Option<String>,
    json: Option<Box<RawValue>>,
}

/// A body that is read from the disk while it is sent.
#[derive(Default)]
pub struct FileBody {
    pub(super) content_type: String,
    pub(super) length: u64,
    pieces: VecDeque<Box<dyn Read>>,
}

impl FileBody {
    pub(super) fn whole(owner: &CallerFiles, file: &str) -> Result<Self, String> {
        let file = Input::open(owner, file, 0)?;
        let mut body = Self { content_type: file.label.content_type(), ..Self::default() };
        body.push(file.size, file);
        Ok(body)
    }

    pub(super) fn form<'a>(
        owner: &CallerFiles,
        fields: impl Iterator<Item = (&'a str, &'a str)>,
        parts: &[Part],
    ) -> Result<Self, String> {
        // No caller can know it, so no value or file can end its own part.
        let boundary = format!("----graft{}", random_token());
        let opening =
            |name| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{}\"", escaped(name));
        let mut body = Self {
            content_type: format!("multipart/form-data; charset=UTF-8; boundary={boundary}"),
            ..Self::default()
        };
        fields.for_each(|(name, value)| body.push_text(format!("{}\r\n\r\n{value}\r\n", opening(name))));
        for (earlier, Part { name, file, json }) in parts.iter().enumerate() {
            let Some(file) = file else {
                let json = json.as_deref().map_or("null", RawValue::get);
                body.push_text(format!(
                    "{}\r\nContent-Type: application/json\r\n\r\n{json}\r\n",
                    opening(name)
                ));
                continue;
            };
            let file = Input::open(owner, file, earlier)?;
            let (file_name, content_type) = (escaped(&file.label.name), file.label.content_type());
            body.push_text(format!(
                "{}; filename=\"{file_name}\"\r\nContent-Type: {content_type}\r\n\r\n",
                opening(name)
            ));
            body.push(file.size, file);
            body.push_text("\r\n".into());
        }
        body.push_text(format!("--{boundary}--\r\n"));
        Ok(body)
    }

    fn push_text(&mut self, text: String) {
        self.push(text.len() as u64, Cursor::new(text));
    }

    fn push(&mut self, length: u64, piece: impl Read + 'static) {
        self.length += length;
        self.pieces.push_back(Box::new(piece));
    }
}

impl Read for FileBody {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while let Some(piece) = self.pieces.front_mut().filter(|_| !into.is_empty()) {
            match piece.read(into)? {
                0 => drop(self.pieces.pop_front()),
                count => return Ok(count),
            }
        }
        Ok(0)
    }
}

/// Spring's and Tomcat's words for a file that is too large name their own classes, and would be withheld.
pub fn explain_refused_file(reply: Reply) -> Reply {
    let is_of_size =
        |words: &str| words.contains("upload size exceeded") || words.contains("SizeLimitExceeded");
    match reply {
        Reply::Failed(words) if is_of_size(&words) => {
            Reply::Failed("The file is larger than the application accepts.".into())
        }
        other => other,
    }
}

/// As the HTML standard has it for names in a form.
fn escaped(name: &str) -> String {
    name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A")
}
