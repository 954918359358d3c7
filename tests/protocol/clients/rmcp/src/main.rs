//! Tours the test shop and prints what it saw. Arguments: `handshake` or `stateless`, then a URL or a command.

use std::error::Error;
use std::time::Duration;

use rmcp::model::{CallToolResponse, ClientConfig, ElicitRequestParams, ElicitResult, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RequestContext, RunningService};
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{ClientHandler, ErrorData, RoleClient};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

struct Visitor;

impl ClientHandler for Visitor {
    fn get_info(&self) -> ClientConfig {
        let mut config = ClientConfig::default();
        config.capabilities =
            typed(json!({"elicitation": {}, "extensions": {"io.modelcontextprotocol/tasks": {}}}));
        config
    }

    async fn create_elicitation(
        &self,
        _: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        Ok(typed(json!({"action": "accept", "content": {"reason": "DAMAGED", "quantity": 2}})))
    }
}

fn typed<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).expect("the tour's own JSON fits the SDK's types")
}

/// The result of a tool that may run as a task, and whether it did.
async fn follow(
    client: &RunningService<RoleClient, Visitor>,
    tool: &str,
) -> Result<(Value, bool), Box<dyn Error>> {
    let id = match client.call_tool_once(typed(json!({"name": tool}))).await? {
        CallToolResponse::Task(created) => created.task.task_id,
        CallToolResponse::Complete(result) => return Ok((json!(result), false)),
        other => return Err(format!("unexpected: {other:?}").into()),
    };
    loop {
        let task = json!(client.get_task(typed(json!({"taskId": id}))).await?);
        if task["status"] != "working" {
            return Ok((task["result"].clone(), true));
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let lifecycle = match arguments[0].as_str() {
        "stateless" => {
            ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] }
        }
        _ => ClientLifecycleMode::Initialize,
    };
    let client = if arguments[1].starts_with("http://") {
        Visitor
            .serve_with_lifecycle(StreamableHttpClientTransport::from_uri(arguments[1].as_str()), lifecycle)
            .await?
    } else {
        let mut command = tokio::process::Command::new(&arguments[1]);
        command.args(&arguments[2..]);
        Visitor.serve_with_lifecycle(TokioChildProcess::new(command)?, lifecycle).await?
    };
    let (recount, was_task) = follow(&client, "recount").await?;
    let seen = json!({
        "revision": client.peer_info().map(|server| server.protocol_version.clone()),
        "tools": client.list_all_tools().await?.len(),
        "refund": client.call_tool(typed(json!({"name": "refund", "arguments": {"orderNo": "A1"}}))).await?,
        "chart": client.call_tool(typed(json!({"name": "chart"}))).await?,
        "resource": client.read_resource(typed(json!({"uri": "orders://A1"}))).await?,
        "prompt": client.get_prompt(typed(json!({"name": "reply", "arguments": {"orderNo": "A1", "tone": "FORMAL"}}))).await?,
        "completion": client.complete_prompt_simple("reply", "tone", "f").await?,
        "recount": recount,
        "wasTask": was_task,
    });
    println!("{seen}");
    client.cancel().await?;
    Ok(())
}
