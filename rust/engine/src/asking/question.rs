//! One question: as the host puts it, as it travels, and what counts as its answer.

use data_encoding::{BASE64, BASE64URL_NOPAD};
use graft_schema::Input;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::form::requested_schema;
use crate::client::{Ability, Client};
use crate::shared::encode;

const ELICIT: &str = "elicitation/create";
/// The one field of a yes-or-no form. Some clients accept a form with no fields without showing it.
const CONFIRM: &str = "confirm";

/// A question as the host puts it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Question {
    /// A form for a type model.
    Typed {
        message: String,
        model: Box<RawValue>,
    },
    /// A form for a hand-written schema.
    Form {
        message: String,
        schema: Box<RawValue>,
    },
    YesOrNo(String),
    Url {
        message: String,
        url: String,
    },
    /// The parameters of `sampling/createMessage`.
    Sample(Value),
    Roots,
}

/// A question as it travels.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Posed {
    pub(crate) method: String,
    pub(crate) params: Value,
}

/// A question that is ready for one client.
pub(super) struct Prepared {
    pub(super) posed: Posed,
    needs: Ability,
    /// A form that has none is a yes-or-no question.
    form: Option<Input>,
}

pub(super) enum Unaskable {
    Lacks(Ability),
    /// No client could answer it.
    Misuse(String),
}

#[derive(Deserialize)]
struct Elicited<'a> {
    action: Action,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Accept,
    Decline,
    Cancel,
}

impl Posed {
    fn new(method: &str, params: Value) -> Self {
        Self { method: method.into(), params }
    }

    pub(super) fn yes_or_no(message: &str) -> Self {
        let field = json!({"type": "boolean", "title": "Yes, go ahead", "default": false});
        let schema = json!({"type": "object", "properties": {CONFIRM: field}, "required": [CONFIRM]});
        Self::new(ELICIT, json!({"message": message, "requestedSchema": schema}))
    }

    /// Binds an answer to this very wording.
    pub(super) fn fingerprint(&self) -> String {
        BASE64URL_NOPAD.encode(&digest(&SHA256, &encode(self)).as_ref()[..16])
    }
}

/// Whether the user said yes to a yes-or-no form; `None` if this is no answer to a question for the user.
pub(super) fn is_yes(response: &RawValue) -> Option<bool> {
    serde_json::from_str::<Elicited>(response.get()).ok().map(|elicited| elicited.is_yes())
}

impl Elicited<'_> {
    fn is_yes(&self) -> bool {
        let content = self.content.and_then(|content| serde_json::from_str::<Value>(content.get()).ok());
        self.action == Action::Accept && content.is_some_and(|content| content[CONFIRM] == true)
    }
}

impl Question {
    pub(super) fn prepare(self, client: &Client) -> Result<Prepared, Unaskable> {
        let form = |message: String, input: Result<Input, String>| {
            let input = input.map_err(Unaskable::Misuse)?;
            let schema = requested_schema(input.schema(), client.revision)?;
            Ok((
                Ability::Forms,
                Posed::new(ELICIT, json!({"message": message, "requestedSchema": schema})),
                Some(input),
            ))
        };
        let (needs, posed, form) = match self {
            Self::Typed { message, model } => form(message, Input::from_model(&model))?,
            Self::Form { message, schema } => form(message, Input::from_schema(&schema))?,
            Self::YesOrNo(message) => (Ability::Forms, Posed::yes_or_no(&message), None),
            Self::Url { message, url } => (
                Ability::Urls,
                Posed::new(ELICIT, json!({"mode": "url", "message": message, "url": url})),
                None,
            ),
            Self::Sample(params) => (Ability::Sampling, Posed::new("sampling/createMessage", params), None),
            Self::Roots => (Ability::Roots, Posed::new("roots/list", json!({})), None),
        };
        if client.can(needs) { Ok(Prepared { posed, needs, form }) } else { Err(Unaskable::Lacks(needs)) }
    }
}

impl Prepared {
    /// The answer as the host reads it. A form's is `{action, checked?}`, with its checked values in Base64.
    /// The error is what to tell the user, if anything, when asking again.
    pub(super) fn read(&self, response: &RawValue) -> Result<Value, Option<String>> {
        let holding = |member: &str, fits: fn(&Value) -> bool| {
            serde_json::from_str::<Value>(response.get())
                .ok()
                .filter(|answer| fits(&answer[member]))
                .ok_or(None)
        };
        match self.needs {
            Ability::Sampling => {
                return holding("content", |content| content.is_object() || content.is_array());
            }
            Ability::Roots => return holding("roots", Value::is_array),
            _ => {}
        }
        let elicited: Elicited = serde_json::from_str(response.get()).map_err(|_| None)?;
        if matches!(self.needs, Ability::Forms) && self.form.is_none() {
            return Ok(json!({"action": if elicited.is_yes() { Action::Accept } else { Action::Decline }}));
        }
        let Elicited { action, content } = elicited;
        let form = self.form.as_ref().filter(|_| action == Action::Accept);
        let checked = form.map(|form| form.check(content.map(RawValue::get))).transpose()?;
        Ok(json!({"action": action, "checked": checked.map(|bytes| BASE64.encode(&bytes))}))
    }
}
