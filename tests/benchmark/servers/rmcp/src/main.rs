//! The official Rust SDK, stateless, with plain JSON replies.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::serve::ListenerExt;
use rmcp::handler::server::{router::tool::ToolRouter, wrapper::Parameters};
use rmcp::model::{
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ResourceContents,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, Json, RoleServer, ServerHandler, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Money is a float here, which only makes this peer faster.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Order {
    order_no: String,
    status: String,
    amount: f64,
    receiver_name: String,
    receiver_phone: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ByNumber {
    order_no: String,
}

#[derive(Deserialize, JsonSchema)]
struct Count {
    count: u32,
}

#[derive(Deserialize, JsonSchema)]
struct Import {
    orders: Vec<Order>,
}

fn order(order_no: String, index: u32) -> Order {
    Order {
        order_no,
        status: "SHIPPED".into(),
        amount: f64::from(19990 + index) / 100.0,
        receiver_name: "Sample".into(),
        receiver_phone: "13800000000".into(),
    }
}

fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("orders are plain data")
}

#[derive(Clone)]
struct Orders;

// A handler is made for each request, so the router is kept outside it.
static TOOLS: LazyLock<ToolRouter<Orders>> = LazyLock::new(Orders::tool_router);
static MANUAL: LazyLock<String> = LazyLock::new(|| format!("{:<99}\n", "A \"sample\" line.").repeat(50_000));

#[tool_router]
impl Orders {
    #[tool(name = "getOrder", description = "Look up one order")]
    fn get(&self, Parameters(by): Parameters<ByNumber>) -> String {
        text(&order(by.order_no, 0))
    }

    #[tool(name = "listOrders", description = "List orders")]
    fn list(&self, Parameters(Count { count }): Parameters<Count>) -> String {
        let numbered = |index| order((20_250_115_001 + u64::from(index)).to_string(), index);
        text(&(0..count).map(numbered).collect::<Vec<_>>())
    }

    #[tool(name = "importOrders", description = "Sum orders")]
    fn import(&self, Parameters(import): Parameters<Import>) -> String {
        format!("{:.2}", import.orders.iter().map(|order| order.amount).sum::<f64>())
    }

    #[tool(name = "structuredOrder", description = "Look up one order")]
    fn structured(&self, Parameters(by): Parameters<ByNumber>) -> Json<Order> {
        Json(order(by.order_no, 0))
    }

    #[tool(name = "slowOrder", description = "Look up one order, slowly")]
    async fn slow(&self, by: Parameters<ByNumber>) -> String {
        let blocked = tokio::task::spawn_blocking(|| std::thread::sleep(Duration::from_millis(20)));
        blocked.await.expect("sleeping does not panic");
        self.get(by)
    }
}

#[tool_handler(router = TOOLS)]
impl ServerHandler for Orders {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(ReadResourceResult::new(vec![ResourceContents::text(MANUAL.as_str(), request.uri)]).into())
    }
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let port = std::env::args().nth(1).expect("the port is the one argument");
    let config =
        StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
    let service = StreamableHttpService::new(|| Ok(Orders), Arc::new(NeverSessionManager::default()), config);
    let listener = tokio::net::TcpListener::bind(format!("127.0.0.1:{port}")).await?;
    let listener = listener.tap_io(|stream| stream.set_nodelay(true).expect("TCP_NODELAY can be set"));
    axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await
}
