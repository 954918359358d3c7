//! The way of a call, from top to bottom.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use futures_util::future::{Either, select};
use graft_schema::Input;
use tokio::sync::oneshot;

use super::caller::OAUTH;
use super::limits::{Flight, Landing, RateLimiter};
use super::permission::Denial;
use super::repeat::{Claim, RunningClaim};
use super::secrets::MARKER_START;
use super::watch::{Ending, Trail};
use super::{Effect, Entry, Guard};
use crate::context::CallContext;
use crate::exchange::Response;
use crate::host::{Host, Job, OperationId, Reply};

const UNRECORDED: &str = "The server cannot write its audit log";

/// One round of a call to a tool, resource or prompt.
pub struct Attempt<'a> {
    /// What is called.
    pub entry: &'a Arc<Entry>,
    /// The host's code for it.
    pub operation: OperationId,
    /// Checks the arguments; with none, any JSON is passed on as it is.
    pub input: Option<&'a Input>,
    /// JSON, of which only the brackets and quotes may have been checked.
    pub arguments: Option<&'a str>,
    /// Who calls, and how.
    pub context: &'a Arc<CallContext>,
    /// Where the operation runs.
    pub host: &'a Arc<dyn Host>,
}

/// How an attempt ended.
pub enum Outcome {
    /// The host's code ran.
    Replied(Reply),
    /// The user must say yes to `message`; then the call is attempted again.
    Confirm {
        /// Names the question.
        key: String,
        /// What the user is shown.
        message: String,
    },
    /// The arguments do not fit; what to tell the model.
    Invalid(String),
    /// The call did not run, or passed its deadline; what to tell the model.
    Refused(String),
    /// An OAuth client must come back with more scopes.
    Challenge(Response),
    /// The client cancelled the call.
    Cancelled,
}

/// Why a call goes no further than the guard.
pub(super) struct Stop(pub(super) Ending, pub(super) Box<Outcome>);

impl Stop {
    pub(super) fn refused(ending: Ending, why: impl Into<String>) -> Self {
        Self(ending, Box::new(Outcome::Refused(why.into())))
    }
}

/// A call that has passed every check.
struct Cleared {
    input: Vec<u8>,
    permits: super::limits::Permits,
    confirmation: Option<String>,
    claims: Vec<Claim>,
}

impl Attempt<'_> {
    /// The same text for all spellings of the same arguments.
    pub(super) fn canonical(&self, checked: &[u8]) -> String {
        self.input.map_or_else(|| self.arguments.unwrap_or("{}").to_owned(), |input| input.to_json(checked))
    }
}

impl Guard {
    /// Takes an attempt through every check, runs it, and records it exactly once, even if this future is dropped.
    pub async fn call(&self, attempt: Attempt<'_>) -> Outcome {
        let Attempt { entry, operation, context, host, .. } = attempt;
        let mut landing = self.limits.flights.expect();
        let mut trail = self.recorder.begin(&attempt);
        let cleared = match select(pin!(self.clear(&attempt, &mut trail)), pin!(context.cancelled())).await {
            Either::Left((cleared, _)) if !context.is_cancelled() => cleared,
            Either::Left((Err(stop), _)) => Err(stop),
            _ => Err(Stop(Ending::Cancelled, Box::new(Outcome::Cancelled))),
        };
        let Cleared { input, permits, confirmation, claims } = match cleared {
            Ok(cleared) => cleared,
            Err(Stop(ending, outcome)) => {
                trail.stop(ending, &outcome, attempt.arguments);
                return *outcome;
            }
        };

        let (answer, answered) = oneshot::channel();
        let timeout = self.limits.timeout(entry, context.is_task());
        context.set_timeout(timeout);
        landing.depart(Flight { trail, timeout, answer }, permits);
        let (claims, settled): (Vec<_>, Vec<_>) = claims.into_iter().map(Claim::begin).unzip();
        let done = on_return(landing, claims, context);
        host.submit(Job { operation, input, context: Some(context.clone()), done });
        let outcome = match select(answered, pin!(context.cancelled())).await {
            Either::Left((Ok(outcome), _)) => outcome,
            Either::Left((Err(_), _)) => Outcome::Cancelled,
            // A deadline answers and then sets the flag, perhaps between our two looks.
            Either::Right(((), mut answered)) => answered.try_recv().unwrap_or(Outcome::Cancelled),
        };
        if let Outcome::Replied(Reply::Asked(_)) = outcome {
            Box::pin(self.allow_next_round(context, confirmation, settled)).await;
        }
        match outcome {
            // The method saw the flag and returned before we did.
            Outcome::Replied(_) if context.is_cancelled() => Outcome::Cancelled,
            outcome => outcome,
        }
    }

    async fn clear(&self, attempt: &Attempt<'_>, trail: &mut Trail) -> Result<Cleared, Stop> {
        let Attempt { entry, context, .. } = *attempt;
        self.check_health(context)?;
        self.check_rate(&self.limits.rate, None, attempt, trail).await?;
        self.check_permission(attempt).await?;
        if let Some(own) = &entry.rate {
            self.check_rate(own, Some(&entry.name), attempt, trail).await?;
        }
        let input = self.check_arguments(attempt)?;
        trail.note_arguments(attempt.input.is_some(), || attempt.canonical(&input));
        if entry.may_write() && memchr::memmem::find(&input, MARKER_START.as_bytes()).is_some() {
            // Reading a setting and then saving it would store the marker over the real secret.
            let why = "An argument holds a \"[withheld: ...]\" marker, which is not the real value. Leave that value out.";
            return Err(Stop(Ending::Invalid, Box::new(Outcome::Invalid(why.to_owned()))));
        }
        let confirmation = match entry.policy.effect {
            Some(Effect::Destructive) => Box::pin(self.confirm(attempt, &input)).await?,
            _ => None,
        };
        let permits = self.limits.permits(attempt).await;
        let permits = permits.map_err(|why| Stop::refused(Ending::Busy, why))?;
        // The queue may have taken a while.
        self.check_health(context)?;
        let renewed = self.as_of_now(&context.caller).await;
        let renewed = renewed.map_err(|why| Stop::refused(Ending::Denied, why))?;
        if let Some(denial) = self.permissions.denial(renewed.as_ref().unwrap_or(&context.caller), entry) {
            return Err(self.deny(denial, attempt));
        }
        if entry.declares_writes() {
            context.forget_volunteered_answers();
        }
        let mut claims = Vec::new();
        // A confirmation works only once by itself. A tool of unknown effect runs once for each set of answers.
        if let Some(origin) =
            context.answered(!entry.declares_writes()).filter(|_| entry.may_write() && confirmation.is_none())
        {
            claims.push(Box::pin(self.claim_answers(attempt, origin)).await?);
        }
        if let Some(window) = entry.policy.repeat_window {
            claims.push(Box::pin(self.claim_arguments(attempt, &input, window)).await?);
        }
        Ok(Cleared { input, permits, confirmation, claims })
    }

    fn check_health(&self, context: &CallContext) -> Result<(), Stop> {
        let trouble = self.obstacle().or_else(|| self.recorder.audit.blocks(context).then_some(UNRECORDED));
        trouble.map_or(Ok(()), |trouble| {
            Err(Stop::refused(
                Ending::Busy,
                format!("{trouble}, so this call did not run. Try again in a moment."),
            ))
        })
    }

    /// Why health is down, if so.
    pub(super) fn trouble(&self) -> Option<&'static str> {
        self.obstacle()
            .or_else(|| self.recorder.audit.is_stuck().then_some(UNRECORDED))
            .or_else(|| self.access.is_locked().then_some("The key file cannot be used"))
    }

    /// Why the server takes no calls at all just now, if so.
    fn obstacle(&self) -> Option<&'static str> {
        self.draining.load(Ordering::SeqCst).then_some("The server is shutting down")
    }

    async fn check_rate(
        &self,
        limiter: &RateLimiter,
        of: Option<&str>,
        attempt: &Attempt<'_>,
        trail: &Trail,
    ) -> Result<(), Stop> {
        let (caller, store) = (&attempt.context.caller, &*self.services.store);
        let mut spent = limiter.spend(caller.holder, trail.started);
        if spent.is_ok() && store.is_shared() {
            spent = Box::pin(limiter.spend_shared(caller, of.unwrap_or_default(), store)).await;
        }
        spent.map_err(|wait| {
            Stop::refused(Ending::RateLimited, limiter.explain(of.unwrap_or("the server"), wait))
        })
    }

    async fn check_permission(&self, attempt: &Attempt<'_>) -> Result<(), Stop> {
        let Attempt { entry, context, host, .. } = *attempt;
        if let Some(denial) = self.permissions.denial(&context.caller, entry) {
            return Err(self.deny(denial, attempt));
        }
        match self.host_allows(&context.caller, entry, host).await {
            Ok(true) => Ok(()),
            Ok(false) => Err(self.deny(Denial::HostCheck, attempt)),
            Err(failure) => Err(Stop::refused(Ending::Denied, failure.explain())),
        }
    }

    fn deny(&self, denial: Denial, attempt: &Attempt<'_>) -> Stop {
        let caller = &attempt.context.caller;
        let why = denial.explain(caller, attempt.entry);
        if denial == Denial::Scope && caller.authenticator == OAUTH {
            return Stop(
                Ending::Denied,
                Box::new(Outcome::Challenge(self.step_up(caller, attempt.entry, &why))),
            );
        }
        Stop::refused(Ending::Denied, why)
    }

    /// A method that unwound to ask has changed nothing, so its next round is the same call.
    async fn allow_next_round(
        &self,
        context: &CallContext,
        confirmation: Option<String>,
        settled: Vec<impl Future>,
    ) {
        if let Some(key) = confirmation {
            // If this fails, the user is asked again.
            drop(self.await_confirmation(context, &key).await);
        }
        for withdrawn in settled {
            withdrawn.await;
        }
    }

    /// Records a call to a name that the catalogue lacks.
    pub fn record_unknown(&self, context: &Arc<CallContext>, kind: &'static str, name: &str) {
        self.recorder.unknown(context, kind, name);
    }
}

fn on_return(
    landing: Landing,
    claims: Vec<RunningClaim>,
    context: &Arc<CallContext>,
) -> Box<dyn FnOnce(Reply) + Send> {
    if claims.is_empty() {
        return Box::new(move |reply| landing.land(reply));
    }
    let context = context.clone();
    Box::new(move |reply| {
        let ran = Some(&reply).filter(|_| !context.is_declined());
        claims.into_iter().for_each(|claim| claim.end(ran));
        landing.land(reply);
    })
}
