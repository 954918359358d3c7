//! Streams that a session's client can take up again with `Last-Event-ID`, on any replica.
//!
//! Events stay in memory while the client is there. They reach the store once it has gone, or once a stream ends
//! that lasted long enough for its connection to have died unnoticed.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::{self, BoxStream, Stream};
use futures_util::{FutureExt, StreamExt};
use serde::{Deserialize, Serialize};

use super::events::message_event;
use crate::conversation::Event;
use crate::engine::Engine;
use crate::lifecycle::unless;
use crate::revision::Revision;
use crate::rpc::Fault;
use crate::session::Session;
use crate::shared::{TOKEN_LENGTH, encode, is_token, random_token, read};
use crate::shares::Holder;

/// How many bytes of earlier events are kept besides the latest.
const KEPT_BYTES: usize = 256 << 10;
const KEPT_FOR: Duration = Duration::from_secs(120);
const BRIEF: Duration = Duration::from_secs(1);
const RETRY_MILLIS: u32 = 500;

/// The latest events of a stream, framed and numbered from 1.
#[derive(Default, Serialize, Deserialize)]
struct Log<T> {
    events: VecDeque<(u64, T)>,
    is_complete: bool,
}

fn log_key(stream: &str, session: &Session) -> String {
    format!("replay:{stream}:{}", session.key)
}

struct Recorder {
    engine: Arc<Engine>,
    stream: String,
    key: String,
    holder: Holder,
    events: BoxStream<'static, Event>,
    log: Log<Bytes>,
    logged_bytes: usize,
    began: Duration,
}

/// A call's events. Dropping it does not end the call.
pub(super) struct Resumable {
    /// The first event, which gives the client an id to come back with.
    priming: Option<Bytes>,
    recorder: Option<Recorder>,
}

impl Resumable {
    pub(super) fn new(
        engine: &Arc<Engine>,
        session: &Session,
        revision: Revision,
        events: BoxStream<'static, Event>,
    ) -> Self {
        let stream = random_token();
        let priming = revision
            .polls_streams()
            .then(|| format!("id: {stream}0\nretry: {RETRY_MILLIS}\ndata: \n\n").into());
        let (key, began) = (log_key(&stream, session), engine.services.clock.elapsed());
        let recorder = Recorder {
            engine: engine.clone(),
            stream,
            key,
            holder: session.holder,
            events,
            log: Log::default(),
            logged_bytes: 0,
            began,
        };
        Self { priming, recorder: Some(recorder) }
    }
}

impl Stream for Resumable {
    type Item = Bytes;

    fn poll_next(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Option<Bytes>> {
        if let Some(priming) = self.priming.take() {
            return Poll::Ready(Some(priming));
        }
        let Some(recorder) = &mut self.recorder else { return Poll::Ready(None) };
        // An event with nothing to send ends the response: the call is over, or has released its stream.
        let event = ready!(recorder.events.poll_next_unpin(task));
        Poll::Ready(recorder.record(event))
    }
}

impl Drop for Resumable {
    fn drop(&mut self) {
        let Some(recorder) = self.recorder.take() else { return };
        let engine = recorder.engine.clone();
        if !recorder.log.is_complete || engine.services.clock.elapsed() >= recorder.began + BRIEF {
            engine.spawn(recorder.carry_on());
        }
    }
}

impl Recorder {
    fn record(&mut self, event: Option<Event>) -> Option<Bytes> {
        self.log.is_complete = matches!(event, None | Some(Event::Done(_)));
        let number = self.log.events.back().map_or(1, |(last, _)| last + 1);
        let framed = message_event(Some(&format!("{}{number}", self.stream)), event?.into_json()?);
        let framed = self.engine.services.budget.of(self.holder).count(framed);
        while self.logged_bytes > KEPT_BYTES {
            self.logged_bytes -= self.log.events.pop_front()?.1.len();
        }
        self.logged_bytes += framed.len();
        self.log.events.push_back((number, framed.clone()));
        Some(framed)
    }

    /// Drives the call to its end with no client, and stores what it says.
    async fn carry_on(mut self) {
        loop {
            while let Some(event) =
                (!self.log.is_complete).then(|| self.events.next().now_or_never()).flatten()
            {
                self.record(event);
            }
            let events =
                self.log.events.iter().map(|(number, event)| (*number, String::from_utf8_lossy(event)));
            let log = encode(&Log { events: events.collect(), is_complete: self.log.is_complete });
            let (store, settings) = (&self.engine.services.store, &self.engine.settings);
            let lifetime = if self.log.is_complete { KEPT_FOR } else { settings.answer_timeout() };
            if store.put_for(self.holder, &self.key, log, lifetime).await.is_ok() {
                let _ = store.publish(&self.key, Bytes::new()).await;
            }
            if self.log.is_complete {
                return;
            }
            let event = self.events.next().await;
            self.record(event);
        }
    }
}

/// The events after the one named; `None` if the id is not of a resumable stream.
pub(super) async fn resume(
    engine: &Arc<Engine>,
    session: &Session,
    last_event: &str,
) -> Result<Option<BoxStream<'static, Bytes>>, Fault> {
    let named = last_event.split_at_checked(TOKEN_LENGTH).filter(|(stream, _)| is_token(stream));
    let Some((stream, Ok(seen))) = named.map(|(stream, number)| (stream, number.parse::<u64>())) else {
        return Ok(None);
    };
    let key = log_key(stream, session);
    let pokes = stream::iter([Bytes::new()]).chain(engine.services.store.subscribe(&key).await?);
    let batches = stream::unfold(Some((engine.clone(), key, pokes, seen)), |reader| async {
        let (engine, key, mut pokes, seen) = reader?;
        unless(engine.services.clock.sleep(engine.settings.answer_timeout()), pokes.next()).await.ok()??;
        let log = read::<Log<String>>(&*engine.services.store, &key).await.ok()?;
        let Log { mut events, is_complete } = log.unwrap_or_default();
        events.retain(|(number, _)| *number > seen);
        let seen = events.back().map_or(seen, |(last, _)| *last);
        let missed = stream::iter(events.into_iter().map(|(_, event)| Bytes::from(event)));
        Some((missed, (!is_complete).then_some((engine, key, pokes, seen))))
    });
    Ok(Some(batches.flatten().boxed()))
}
