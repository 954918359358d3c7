//! Top-level keys that clients add to a call's arguments by themselves.

/// n8n's id for the call, which also marks the call as n8n's.
pub(crate) const CALL_ID: &str = "toolCallId";

/// `random_string` is Cursor's filler for a tool that takes nothing; `wait_for_previous` is Gemini CLI's, and
/// `task_progress` is Cline's.
const ALWAYS: [&str; 6] =
    [CALL_ID, "tool_call_id", "_meta", "random_string", "wait_for_previous", "task_progress"];

/// n8n copies these from its chat trigger. From another client they are the model's, and may mean something.
const BESIDE_CALL_ID: [&str; 4] = ["sessionId", "action", "chatInput", "tool"];

/// Whether a key that the tool does not declare is the client's own.
pub(crate) fn is_client_key(key: &str, has_call_id: impl FnOnce() -> bool) -> bool {
    ALWAYS.contains(&key) || (BESIDE_CALL_ID.contains(&key) && has_call_id())
}
