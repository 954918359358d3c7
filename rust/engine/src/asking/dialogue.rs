//! What one call has asked and been told.

use std::collections::BTreeMap;

use data_encoding::HEXLOWER;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::question::{Posed, Question, Unaskable, is_yes};
use crate::client::{Ability, Client};
use crate::shared::encode;

const MOST_ROUNDS: u8 = 16;

/// Questions by key.
pub(crate) type Questions = BTreeMap<String, Posed>;
/// What the client sent back, by key.
pub(crate) type Responses = BTreeMap<String, Box<RawValue>>;

/// Why a job stopped before its end.
pub(crate) enum Unwinding {
    Ask(Questions),
    Lacks(Ability),
    BecomeTask,
}

/// What all the signed states of one dialogue have in common. Times are in milliseconds.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) id: String,
    /// The server that signed the first state.
    pub(crate) signer: Option<String>,
    /// When the first state was signed, since 1970.
    pub(crate) began: u64,
    /// For how long each state is good.
    pub(crate) lifetime: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Dialogue {
    pub(crate) origin: Option<Origin>,
    pub(crate) rounds: u8,
    /// The fingerprint of the question last put under each key.
    asked: BTreeMap<String, String>,
    responses: Responses,
    /// The key of the confirmation that awaits its answer.
    confirming: Option<String>,
    pub(crate) confirmation: Option<(String, bool)>,
    /// Responses that came with a first request. They answer whatever is asked first under their key.
    #[serde(skip)]
    pub(crate) volunteered: Responses,
    #[serde(skip)]
    pub(crate) unwinding: Option<Unwinding>,
}

impl Dialogue {
    /// The answers to all the questions; or `None`, and what is missing becomes the reason to unwind.
    pub(crate) fn look_up(
        &mut self,
        client: &Client,
        questions: BTreeMap<String, Question>,
    ) -> Result<Option<Map<String, Value>>, String> {
        let (mut answers, mut missing) = (Map::new(), Questions::new());
        for (key, question) in questions {
            let mut prepared = match question.prepare(client) {
                Ok(prepared) => prepared,
                Err(Unaskable::Misuse(rule)) => return Err(rule),
                Err(Unaskable::Lacks(ability)) => {
                    self.unwinding = Some(Unwinding::Lacks(ability));
                    return Ok(None);
                }
            };
            self.bind(&key, prepared.posed.fingerprint());
            match self.responses.get(&key).map_or(Err(None), |response| prepared.read(response)) {
                Ok(answer) => drop(answers.insert(key, answer)),
                Err(objection) => {
                    if let (Some(objection), Some(Value::String(message))) =
                        (objection, prepared.posed.params.get_mut("message"))
                    {
                        *message = format!("{message}\n\n{objection}");
                    }
                    self.responses.remove(&key);
                    missing.insert(key, prepared.posed);
                }
            }
        }
        if missing.is_empty() {
            return Ok(Some(answers));
        }
        self.unwinding = Some(Unwinding::Ask(missing));
        Ok(None)
    }

    /// With `by_answers`, other answers to the same questions count as another dialogue.
    pub(crate) fn origin(&self, by_answers: bool) -> Option<Origin> {
        let mut origin = self.origin.clone()?;
        if by_answers {
            origin.id += &HEXLOWER.encode(digest(&SHA256, &encode(&self.responses)).as_ref());
        }
        Some(origin)
    }

    /// Notes what a key now asks, and forgets the answer to anything else.
    fn bind(&mut self, key: &str, fingerprint: String) {
        if self.asked.get(key) != Some(&fingerprint) {
            self.asked.insert(key.into(), fingerprint);
            self.responses.remove(key);
            self.responses.extend(self.volunteered.remove_entry(key));
        }
    }

    /// Starts a confirmation, and gives the question for it.
    pub(crate) fn confirm(&mut self, key: String, message: &str) -> Questions {
        self.confirming = Some(key.clone());
        self.confirmation = None;
        Questions::from([(key, Posed::yes_or_no(message))])
    }

    pub(crate) fn count_round(&mut self) -> Result<(), String> {
        if self.rounds == MOST_ROUNDS {
            return Err(format!("The call was given up after {MOST_ROUNDS} rounds of questions."));
        }
        self.rounds += 1;
        Ok(())
    }

    /// Keeps the responses to open questions, and ignores the rest.
    pub(crate) fn receive(&mut self, responses: Responses) {
        for (key, response) in responses {
            if self.confirming.take_if(|confirming| *confirming == key).is_some() {
                self.confirmation = is_yes(&response).map(|accepted| (key, accepted));
            } else if self.asked.contains_key(&key) {
                self.responses.entry(key).or_insert(response);
            }
        }
    }
}
