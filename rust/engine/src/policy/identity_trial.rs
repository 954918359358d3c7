//! Lets callers see as whom their calls would run, without running one.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Policy;
use super::hooks::HookFailure;
use crate::context::CallContext;
use crate::host::{Host, Reply};

impl Policy {
    /// The host's `{user, principal, authorities}` or `{failure}`; nothing where calls have no user.
    pub(crate) async fn try_identity(&self, context: Arc<CallContext>, host: &Arc<dyn Host>) -> Value {
        let Some(operation) = self.identity_trial else { return json!({}) };
        let holder = context.caller.holder;
        match self.hooks.run(holder, None, host, operation, Vec::new(), Some(context)).await {
            Ok(Reply::Json(answer)) => serde_json::from_str(&answer).unwrap_or_default(),
            failed => json!({"failure": failed.err().unwrap_or(HookFailure::Failed).explain()}),
        }
    }
}
