//! The three ways in which messages travel: Streamable HTTP, HTTP+SSE and stdio.

pub(crate) mod admission;
mod events;
mod file_urls;
mod http_sse;
mod resumable;
mod stdio;
mod streamable;

use std::sync::Arc;

use bytes::Bytes;
use http::header::{ACCEPT_ENCODING, ALLOW, CONTENT_ENCODING, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Method, StatusCode};

use crate::caller::Caller;
use crate::console;
use crate::engine::Engine;
use crate::exchange::{RequestHead, Response, ResponseBody, SSE_ROUTE, respond};
use crate::host::Host;
use crate::policy::BodySource;
use crate::rpc::{Answer, Fault};
use admission::{Admission, admit};

pub use events::Idle;
pub use stdio::Connection;

impl Engine {
    /// Answers one HTTP request. A streamed body may go on to submit jobs to `host`, unless it is [`Idle`].
    pub async fn http(
        self: &Arc<Self>,
        head: RequestHead,
        mut body: impl BodySource,
        host: &Arc<dyn Host>,
    ) -> Response {
        if file_urls::is_file_url(&head) {
            return Box::pin(file_urls::answer(self, &head, body, host)).await;
        }
        let head = Arc::new(head);
        let is_sse_post = head.method == Method::POST && head.route() == http_sse::POST_ROUTE;
        let vouched = if is_sse_post { Box::pin(http_sse::vouched_caller(self, &head)).await } else { None };
        let caller = match vouched {
            Some(caller) => caller,
            None => match admit(&self.policy, &head, host).await {
                Admission::Admitted(caller) => caller,
                Admission::Answered(response) => return response,
            },
        };
        let holder = caller.holder;
        let answer = match self.policy.requests.claim_thread(&head, &caller, &mut body) {
            Ok(()) => self.route(&head, caller, body, host).await,
            Err(refused) => Err(refused),
        };
        let mut response = answer.unwrap_or_else(refusal);
        self.policy.requests.charge(holder, &mut response);
        self.policy.access.add_cors_headers(&head, &mut response);
        response
    }

    async fn route(
        self: &Arc<Self>,
        head: &Arc<RequestHead>,
        caller: Arc<Caller>,
        body: impl BodySource,
        host: &Arc<dyn Host>,
    ) -> Result<Response, Fault> {
        let route = head.route();
        let is_streamable = route.is_empty() && !self.settings.sse_only;
        match head.method {
            Method::POST if is_streamable || route == http_sse::POST_ROUTE => {
                let body = self.policy.requests.read_body(head, &caller, body).await?;
                check_coding(&head.headers)?;
                if is_streamable {
                    streamable::post(self, head, caller, body, host).await
                } else {
                    Box::pin(http_sse::post(self, head, caller, body, host)).await
                }
            }
            Method::GET if is_streamable => Box::pin(streamable::get(self, head, &caller)).await,
            Method::DELETE if is_streamable => Box::pin(streamable::delete(self, head, &caller)).await,
            Method::GET if route == SSE_ROUTE => Box::pin(http_sse::open(self, head, &caller)).await,
            Method::GET if self.policy.access.has_console && route.starts_with("/console/") => {
                Box::pin(console::data(self, head, &caller, host)).await
            }
            _ if is_streamable => Err(wrong_method("GET, POST, DELETE", "Send each message with POST.")),
            _ if route == SSE_ROUTE => {
                Err(wrong_method("GET", "This is the HTTP+SSE endpoint: open it with GET."))
            }
            _ if route == http_sse::POST_ROUTE => Err(wrong_method("POST", "Send each message with POST.")),
            _ => {
                let endpoint = self.policy.access.public_endpoint(head);
                let streamable = format!("Streamable HTTP at {endpoint}, and ");
                let others = if self.settings.sse_only { "only " } else { &streamable };
                let message =
                    format!("Nothing is at this path. The server has {others}HTTP+SSE at {endpoint}/sse.");
                Err(Fault::invalid_request(message).with_status(StatusCode::NOT_FOUND))
            }
        }
    }
}

fn check_coding(headers: &HeaderMap) -> Result<(), Fault> {
    // Much Java code puts the charset in this header by mistake, and sends plain JSON.
    let is_plain = |coding: &HeaderValue| {
        ["", "identity", "utf-8", "utf8"]
            .iter()
            .any(|plain| coding.as_bytes().eq_ignore_ascii_case(plain.as_bytes()))
    };
    if headers.get_all(CONTENT_ENCODING).iter().all(is_plain) {
        return Ok(());
    }
    let rule = "The server does not decode a Content-Encoding. Send the body uncompressed, as UTF-8.";
    let fault = Fault::invalid_request(rule).with_status(StatusCode::UNSUPPORTED_MEDIA_TYPE);
    Err(fault.with_header(ACCEPT_ENCODING, HeaderValue::from_static("identity")))
}

fn wrong_method(allowed: &'static str, advice: &str) -> Fault {
    let fault = Fault::invalid_request(advice).with_status(StatusCode::METHOD_NOT_ALLOWED);
    fault.with_header(ALLOW, HeaderValue::from_static(allowed))
}

/// An error that answers the HTTP request as a whole.
pub(crate) fn refusal(fault: Fault) -> Response {
    let mut response = whole(Answer::fault(None, fault));
    if response.status() == StatusCode::OK {
        // With no request to address, only the status can say that the store failed.
        *response.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
    }
    response
}

fn whole(answer: Answer) -> Response {
    let mut response = Response::new(ResponseBody::Whole(answer.json));
    *response.status_mut() = answer.status;
    if let Some(headers) = answer.headers {
        *response.headers_mut() = *headers;
    }
    response.headers_mut().insert(CONTENT_TYPE, const { HeaderValue::from_static("application/json") });
    response
}

fn empty(status: StatusCode) -> Response {
    respond(status, &[], Bytes::new())
}
