//! The checks around a call, in their order.

use std::pin::pin;
use std::sync::Arc;

use futures_util::future::{Either, select};
use tokio::sync::oneshot;

use super::Policy;
use super::arguments::check_arguments;
use super::attempt::{Attempt, Outcome, Stop};
use super::entry::Effect;
use super::limits::Permits;
use super::permission::Denial;
use super::recorder::PendingRecord;
use super::repeat::{Claim, RunningClaim, console_request_id};
use super::running::{OpenCall, RunningCall};
use crate::caller::OAUTH;
use crate::context::CallContext;
use crate::host::{Job, Reply};
use crate::metrics::Ending;
use crate::secrets::MARKER_START;

/// A call that has passed every check.
struct Cleared {
    input: Vec<u8>,
    permits: Permits,
    confirmation: Option<String>,
    claims: Vec<Claim>,
}

impl Policy {
    /// Takes an attempt through every check, runs it, and records it exactly once, even if this future is dropped.
    pub(crate) async fn call(&self, attempt: Attempt<'_>) -> Outcome {
        let Attempt { entry, operation, context, host, .. } = attempt;
        let mut open_call = self.running.open();
        let mut record = self.recorder.begin(&attempt);
        let cleared = match select(pin!(self.check(&attempt, &mut record)), pin!(context.cancelled())).await {
            Either::Left((cleared, _)) if !context.is_cancelled() => cleared,
            Either::Left((Err(stop), _)) => Err(stop),
            _ => Err(Stop(Ending::Cancelled, Box::new(Outcome::Cancelled))),
        };
        let Cleared { input, permits, confirmation, claims } = match cleared {
            Ok(cleared) => cleared,
            Err(Stop(ending, outcome)) => {
                record.stop(ending, &outcome, attempt.arguments);
                return *outcome;
            }
        };

        let (answer, answered) = oneshot::channel();
        let timeout = self.limits.timeout(entry, context.is_task());
        context.set_timeout(timeout);
        open_call.start(RunningCall { record, timeout, answer }, permits);
        let (claims, settled): (Vec<_>, Vec<_>) = claims.into_iter().map(Claim::begin).unzip();
        let done = on_return(open_call, claims, context);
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

    async fn check(&self, attempt: &Attempt<'_>, record: &mut PendingRecord) -> Result<Cleared, Stop> {
        let Attempt { entry, context, .. } = *attempt;
        self.check_health(context)?;
        self.limits.check_rate(None, &context.caller, record.started).await?;
        self.check_permission(attempt).await?;
        if let Some(own) = &entry.rate {
            self.limits.check_rate(Some((own, &entry.name)), &context.caller, record.started).await?;
        }
        let input = check_arguments(attempt, &self.limits)?;
        record.note_arguments(attempt.input.is_some(), || attempt.canonical(&input));
        if entry.may_write() && memchr::memmem::find(&input, MARKER_START.as_bytes()).is_some() {
            // Reading a setting and then saving it would store the marker over the real secret.
            let why = "An argument holds a \"[withheld: ...]\" marker, which is not the real value. Leave that value out.";
            return Err(Stop(Ending::Invalid, Box::new(Outcome::Invalid(why.to_owned()))));
        }
        let mut claims = Vec::new();
        // Ahead of the confirmation, which a copy of the request would find used up and ask for again.
        if entry.may_write()
            && let Some(id) = console_request_id(context)
        {
            claims.push(Box::pin(self.repeats.claim_request(attempt, &input, id)).await?);
        }
        let confirmation = match entry.policy.effect {
            Some(Effect::Destructive) => Box::pin(self.confirmations.confirm(attempt, &input)).await?,
            _ => None,
        };
        let permits = self.limits.permits(attempt).await;
        let permits = permits.map_err(|why| Stop::refused(Ending::Busy, why))?;
        // The queue may have taken a while.
        self.check_health(context)?;
        let renewed = self.access.current_key_holder(&context.caller).await;
        let renewed = renewed.map_err(|why| Stop::refused(Ending::Denied, why))?;
        if let Some(denial) = self.permissions.denial(renewed.as_ref().unwrap_or(&context.caller), entry) {
            return Err(self.deny(denial, attempt));
        }
        if entry.declares_writes() {
            context.forget_volunteered_answers();
        }
        // A confirmation works only once by itself. A tool of unknown effect runs once for each set of answers.
        if let Some(origin) =
            context.answered(!entry.declares_writes()).filter(|_| entry.may_write() && confirmation.is_none())
        {
            claims.push(Box::pin(self.repeats.claim_answers(attempt, origin)).await?);
        }
        if let Some(window) = entry.policy.repeat_window {
            claims.push(Box::pin(self.repeats.claim_arguments(attempt, &input, window)).await?);
        }
        Ok(Cleared { input, permits, confirmation, claims })
    }

    fn check_health(&self, context: &CallContext) -> Result<(), Stop> {
        let Some(obstacle) = self.obstacle(|audit| audit.blocks(context)) else { return Ok(()) };
        let why = format!("{obstacle}, so this call did not run. Try again in a moment.");
        Err(Stop::refused(Ending::Busy, why))
    }

    async fn check_permission(&self, attempt: &Attempt<'_>) -> Result<(), Stop> {
        let Attempt { entry, context, host, .. } = *attempt;
        if let Some(denial) = self.permissions.denial(&context.caller, entry) {
            return Err(self.deny(denial, attempt));
        }
        match self.permissions.host_allows(&context.caller, entry, host).await {
            Ok(true) => Ok(()),
            Ok(false) => Err(self.deny(Denial::HostCheck, attempt)),
            Err(failure) => Err(Stop::refused(Ending::Denied, failure.explain())),
        }
    }

    fn deny(&self, denial: Denial, attempt: &Attempt<'_>) -> Stop {
        let caller = &attempt.context.caller;
        let why = denial.explain(caller, attempt.entry);
        if denial == Denial::Scope && caller.authenticator == OAUTH {
            let challenge = self.access.step_up(caller, attempt.entry, &self.entries, &why);
            return Stop(Ending::Denied, Box::new(Outcome::Challenge(challenge)));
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
            drop(self.confirmations.expect_answer(context, &key).await);
        }
        for withdrawn in settled {
            withdrawn.await;
        }
    }
}

fn on_return(
    open_call: OpenCall,
    claims: Vec<RunningClaim>,
    context: &Arc<CallContext>,
) -> Box<dyn FnOnce(Reply) + Send> {
    if claims.is_empty() {
        return Box::new(move |reply| open_call.finish(reply));
    }
    let context = context.clone();
    Box::new(move |reply| {
        let ran = Some(&reply).filter(|_| !context.is_declined());
        claims.into_iter().for_each(|claim| claim.end(ran));
        open_call.finish(reply);
    })
}
