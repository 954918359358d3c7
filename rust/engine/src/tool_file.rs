//! What the host reports of its tool file, for operators to see.

use std::sync::Arc;

use arc_swap::ArcSwapOption;
use serde::{Deserialize, Serialize};

/// The last good file, which is in force, and what is wrong with the one on disk.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ToolFileState {
    path: String,
    /// When the file in force was loaded, since 1970.
    loaded_millis: u64,
    tools: usize,
    problems: Vec<Remark>,
    waiting_for_restart: Vec<Remark>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Remark {
    /// 0 if it is about no one line.
    line: usize,
    text: String,
}

#[derive(Default)]
pub(crate) struct ToolFileReport(ArcSwapOption<ToolFileState>);

impl ToolFileReport {
    /// `None` if the server has no tool file.
    pub(crate) fn get(&self) -> Option<Arc<ToolFileState>> {
        self.0.load_full()
    }

    pub(crate) fn set(&self, state: ToolFileState) {
        self.0.store(Some(Arc::new(state)));
    }
}
