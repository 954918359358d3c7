//! A tool's input: its schema, and the check that goes with it.

use serde_json::value::RawValue;

use crate::canonical::Numbers;
use crate::members::Members;
use crate::model::Model;
use crate::written::WrittenSchema;
use crate::{canonical, check, schema};

const REASON: &str = "reason";
const REASON_SCHEMA: &str =
    r#"{"type":"string","description":"Why this call is made, in one sentence, for the audit record."}"#;

/// Asked before memory is taken, with how many bytes the arguments need from then on. It tells whether they may.
pub(crate) type Hold<'a> = &'a mut dyn FnMut(usize) -> bool;

/// The checked bytes, the host's copy, and text as the host keeps it, in two bytes for a character.
const COPIES: usize = 4;

pub(crate) fn demand(hold: Hold<'_>, bytes: usize) -> Result<(), String> {
    hold(bytes).then_some(()).ok_or_else(|| "There is no memory for these arguments.".to_owned())
}

/// What a tool takes.
#[derive(Debug)]
pub struct Input {
    schema: Box<RawValue>,
    rules: Rules,
    /// A top-level key that is advertised but never reaches the tool.
    withheld: Option<&'static str>,
}

#[derive(Debug)]
enum Rules {
    Modelled(Model),
    Written(Box<WrittenSchema>),
}

impl Input {
    /// Reads a type model, or says what is wrong with it.
    pub fn from_model(model: &RawValue) -> Result<Self, String> {
        let model = Model::parse(model)?;
        check::verify_defaults(&model)?;
        Ok(Self { schema: schema::input_schema(&model)?, rules: Rules::Modelled(model), withheld: None })
    }

    /// Takes a hand-written JSON Schema, which is listed as written but for white space.
    pub fn from_schema(schema: &RawValue) -> Result<Self, String> {
        let rules = Rules::Written(Box::new(WrittenSchema::compile(schema)?));
        Ok(Self { schema: raw(crate::members::compact(schema.get()))?, rules, withheld: None })
    }

    /// The JSON Schema to list, on one line.
    pub fn schema(&self) -> &RawValue {
        &self.schema
    }

    /// Advertises an optional `reason`, which [`Input::check`] then drops.
    pub fn with_reason(self) -> Result<Self, String> {
        let taken = match &self.rules {
            Rules::Modelled(model) => model.root().find(REASON, 0).is_some(),
            Rules::Written(schema) => schema.declares(REASON),
        };
        if taken {
            return Err(format!("it already has an argument named \"{REASON}\". Rename that argument."));
        }
        let mut root = Members::split(self.schema.get())?;
        let listed = root.get("properties").unwrap_or("{}").to_owned();
        let mut properties = Members::split(&listed)?;
        properties.set(REASON, REASON_SCHEMA.to_owned());
        root.set("properties", properties.join());
        Ok(Self { schema: raw(root.join())?, rules: self.rules, withheld: Some(REASON) })
    }

    /// Checks the JSON text of a call's arguments.
    ///
    /// Gives the checked format (JSON, for a hand-written schema), or a message for the model. The message
    /// may quote the start of a refused value, so it does not belong in a log.
    pub fn check(&self, arguments: Option<&str>) -> Result<Vec<u8>, String> {
        self.check_within(arguments, &mut |_| true)
    }

    /// The same, within the memory that `hold` grants. It is last asked for what the host needs to bind them.
    pub fn check_within(&self, arguments: Option<&str>, hold: Hold<'_>) -> Result<Vec<u8>, String> {
        let arguments = match arguments.map(str::trim_ascii) {
            // Languages with one type for lists and maps write an empty map as [].
            None | Some("" | "null" | "[]" | "\"\"" | "\"null\"") => "{}",
            Some(text) => text,
        };
        let checked = match &self.rules {
            Rules::Modelled(model) => check::arguments(model, arguments, self.withheld),
            Rules::Written(schema) => schema.check(arguments, self.withheld, hold),
        }?;
        demand(hold, checked.objects + COPIES * checked.bytes.len()).map(|()| checked.bytes)
    }

    /// The canonical JSON of what [`Input::check`] gave: one text for all spellings and orders of the same
    /// arguments, with exact numbers. Bytes from anywhere else give `null`.
    pub fn to_json(&self, checked: &[u8]) -> String {
        self.canonical(checked, Numbers::AsGiven)
    }

    /// As [`Input::to_json`], but also one text for equal numbers, such as `10.5`, `10.50` and `1.05e1`.
    pub fn identity(&self, checked: &[u8]) -> String {
        self.canonical(checked, Numbers::ByValue)
    }

    fn canonical(&self, checked: &[u8], numbers: Numbers) -> String {
        match &self.rules {
            Rules::Modelled(model) => canonical::arguments(model, checked, numbers),
            Rules::Written(_) => {
                str::from_utf8(checked).ok().and_then(|json| canonical::any(&check::any(json).ok()?, numbers))
            }
        }
        .unwrap_or_else(|| "null".to_owned())
    }
}

fn raw(json: String) -> Result<Box<RawValue>, String> {
    RawValue::from_string(json).map_err(|error| error.to_string())
}
