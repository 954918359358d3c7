//! The server's state for those who run it, and their switches.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::metrics::{PrometheusPage, Usage};
use crate::policy::{Entry, Health, Policy};

#[derive(Deserialize)]
struct Switch {
    #[serde(default)]
    name: String,
    on: bool,
}

/// Runs `switch {name, on}`, `readOnly {on}`, `status`, `usage`, `recent` or `prometheus`.
pub(crate) fn command(policy: &Policy, name: &str, arguments: &RawValue) -> Result<Value, Vec<String>> {
    let switch = || serde_json::from_str::<Switch>(arguments.get()).map_err(|error| vec![error.to_string()]);
    match name {
        "switch" => {
            let Switch { name, on } = switch()?;
            policy.entries.switch(&name, on).map_err(|fault| vec![fault])?;
            tracing::info!("{name:?} has been switched {}.", if on { "on" } else { "off" });
            Ok(Value::Null)
        }
        "readOnly" => {
            let on = switch()?.on;
            policy.permissions.set_read_only(on);
            tracing::info!("Read-only mode has been switched {}.", if on { "on" } else { "off" });
            Ok(Value::Null)
        }
        "status" => Ok(json!({
            "trouble": if let Health::Down(why) = policy.health() { Some(why) } else { None },
            "readOnly": policy.permissions.is_read_only(),
            "memoryBytes": policy.limits.memory_held(),
            "auditRecordsLost": policy.recorder.audit.lost(),
        })),
        "usage" => Ok(json!(usage(&policy.entries.all()))),
        "recent" => Ok(json!(policy.recorder.recent_calls(None))),
        "prometheus" => Ok(prometheus(policy).into()),
        _ => Err(vec![format!("The engine has no command {name:?}.")]),
    }
}

fn usage(entries: &[Arc<Entry>]) -> Vec<Usage> {
    entries.iter().map(|entry| entry.usage()).collect()
}

pub(crate) fn prometheus(policy: &Policy) -> String {
    let (mut page, limits, audit) = (PrometheusPage::default(), &policy.limits, &policy.recorder.audit);
    page.entries(&usage(&policy.entries.all()));
    page.requests(&policy.recorder.requests);
    let help = "Memory that callers make the server hold, on the heap or off it.";
    page.single("mcp_body_memory_bytes", "gauge", help, limits.memory_held());
    let help = "The most that they may make it hold.";
    page.single("mcp_memory_limit_bytes", "gauge", help, limits.memory_limit());
    let help = "Calls that have passed their deadline and still hold a permit.";
    page.single("mcp_calls_hung", "gauge", help, limits.hung_calls());
    let help = "Audit records that wait to be written.";
    page.single("mcp_audit_backlog_bytes", "gauge", help, audit.backlog());
    let help = "Audit records that found the backlog full.";
    page.single("mcp_audit_records_lost_total", "counter", help, audit.lost());
    page.text
}
