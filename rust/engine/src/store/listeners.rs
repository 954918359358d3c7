//! The listeners of this process, by channel.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_channel::mpsc;
use futures_util::stream::{BoxStream, Stream, StreamExt};
use parking_lot::Mutex;

/// How many messages may wait for one listener before its stream is ended.
const BACKLOG: usize = 1024;
/// While more bytes than this wait for all listeners, each may have only [`BYTES_EACH`] waiting.
const BYTES_IN_ALL: usize = 64 << 20;
const BYTES_EACH: usize = 1 << 20;

/// Hands each channel's messages to the streams that listen to it.
pub struct Listeners {
    channels: Mutex<Channels>,
    waiting_bytes: Arc<AtomicUsize>,
    on_unheard: Box<dyn Fn(&str) + Send + Sync>,
}

#[derive(Default)]
struct Channels {
    last_id: u64,
    by_name: HashMap<Arc<str>, HashMap<u64, Mailbox>>,
}

struct Mailbox {
    sender: mpsc::Sender<Waiting>,
    waiting_bytes: Arc<AtomicUsize>,
}

/// A message that counts towards its listener's backlog and the whole, until it is taken or dropped.
struct Waiting {
    message: Bytes,
    sums: [Arc<AtomicUsize>; 2],
}

impl Mailbox {
    fn accept(&mut self, message: &Bytes, in_all: &Arc<AtomicUsize>) -> bool {
        let sums = [self.waiting_bytes.clone(), in_all.clone()];
        let [own, all] = sums.each_ref().map(|sum| sum.fetch_add(message.len(), Relaxed));
        let waiting = Waiting { message: message.clone(), sums };
        (own <= BYTES_EACH || all <= BYTES_IN_ALL) && self.sender.try_send(waiting).is_ok()
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        for sum in &self.sums {
            sum.fetch_sub(self.message.len(), Relaxed);
        }
    }
}

impl Listeners {
    /// `on_unheard` is told of each channel that loses its last listener, before it can gain another.
    pub fn new(on_unheard: impl Fn(&str) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            channels: Mutex::default(),
            waiting_bytes: Arc::default(),
            on_unheard: Box::new(on_unheard),
        })
    }

    /// Listens until the stream is dropped.
    pub fn listen(self: &Arc<Self>, channel: &str) -> BoxStream<'static, Bytes> {
        let (sender, messages) = mpsc::channel(BACKLOG);
        let channel = Arc::<str>::from(channel);
        let mut channels = self.channels.lock();
        channels.last_id += 1;
        let id = channels.last_id;
        channels
            .by_name
            .entry(channel.clone())
            .or_default()
            .insert(id, Mailbox { sender, waiting_bytes: Arc::default() });
        Listener { listeners: self.clone(), channel, id, messages }.boxed()
    }

    /// Delivers a message, and tells whether anybody took it.
    pub fn deliver(&self, channel: &str, message: &Bytes) -> bool {
        let mut channels = self.channels.lock();
        channels.by_name.get_mut(channel).is_some_and(|senders| {
            senders.retain(|_, mailbox| mailbox.accept(message, &self.waiting_bytes));
            !senders.is_empty()
        })
    }

    /// The channels that somebody listens to.
    pub fn channels(&self) -> Vec<Arc<str>> {
        self.channels.lock().by_name.keys().cloned().collect()
    }
}

struct Listener {
    listeners: Arc<Listeners>,
    channel: Arc<str>,
    id: u64,
    messages: mpsc::Receiver<Waiting>,
}

impl Stream for Listener {
    type Item = Bytes;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Bytes>> {
        self.messages.poll_next_unpin(context).map(|next| next.map(|waiting| waiting.message.clone()))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut channels = self.listeners.channels.lock();
        let Some(senders) = channels.by_name.get_mut(&self.channel) else { return };
        senders.remove(&self.id);
        if senders.is_empty() {
            channels.by_name.remove(&self.channel);
            (self.listeners.on_unheard)(&self.channel);
        }
    }
}
