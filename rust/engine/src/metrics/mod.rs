//! Counts of calls and requests, and the forms in which they are read.

mod counts;
mod prometheus;
mod recent;
mod usage;

pub(crate) use counts::{CallCounts, Ending, Rejection, RequestCounts};
pub(crate) use prometheus::PrometheusPage;
pub(crate) use recent::{RecentCall, RecentCalls};
pub(crate) use usage::Usage;
