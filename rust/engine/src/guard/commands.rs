//! What the host's code may ask of the guard while it runs.

use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Guard;

#[derive(Deserialize)]
struct Switch {
    #[serde(default)]
    name: String,
    on: bool,
}

impl Guard {
    /// Runs `switch {name, on}`, `readOnly {on}`, `status`, `usage`, `recent` or `prometheus`.
    pub fn command(&self, name: &str, arguments: &RawValue) -> Result<Value, Vec<String>> {
        let switch =
            || serde_json::from_str::<Switch>(arguments.get()).map_err(|error| vec![error.to_string()]);
        match name {
            "switch" => {
                let Switch { name, on } = switch()?;
                self.entries.switch(&name, on).map_err(|fault| vec![fault])?;
                tracing::info!("{name:?} has been switched {}.", if on { "on" } else { "off" });
                Ok(Value::Null)
            }
            "readOnly" => {
                let on = switch()?.on;
                self.permissions.read_only.store(on, Ordering::Relaxed);
                tracing::info!("Read-only mode has been switched {}.", if on { "on" } else { "off" });
                Ok(Value::Null)
            }
            "status" => Ok(json!(self.status())),
            "usage" => Ok(json!(self.usage())),
            "recent" => Ok(json!(self.recorder.recent.newest_first(None, &*self.services.clock))),
            "prometheus" => Ok(self.prometheus().into()),
            _ => Err(vec![format!("The engine has no command {name:?}.")]),
        }
    }
}
