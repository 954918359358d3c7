//! The store that replicas share, on Redis or Valkey.

mod address;
mod commands;
mod losses;
mod messages;
mod upkeep;

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::FutureExt;
use futures_util::stream::BoxStream;
use graft_engine::services::Clock;
use graft_engine::shares::Holder;
use graft_engine::store::{Store, StoreError, Stored};
use redis::{FromRedisValue, Pipeline, pipe};

pub(crate) use self::address::StoreSettings;
use self::commands::{Commands, RUN_ID_SIZE};
use self::losses::Losses;
use self::messages::Messages;

/// Changes when stored values change in a way that an earlier release would misread.
const FORMAT: u32 = 1;

/// A full Redis lets a script that has written once go on. So by the `PEXPIRE` a record that exists can always be
/// changed, and a task that has begun can keep its result.
const SWAP: &str = "local held = redis.call('GET', KEYS[1]) \
    if (held and '=' .. held:sub(41) or '') ~= ARGV[1] then return 0 end \
    if held then redis.call('PEXPIRE', KEYS[1], ARGV[3]) end \
    redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) return 1";
/// A script, since a full Redis refuses transactions.
const TAKE: &str = "local held = redis.call('GET', KEYS[1]) redis.call('DEL', KEYS[1]) return held";
const COUNT: &str = "local sum = redis.call('INCR', KEYS[1]) \
    if sum == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end return sum";

/// Each value starts with the id of the Redis process that it was written to. A Redis that restarts from a
/// snapshot, or a replica that takes over, may bring back what was already taken, so `take` honours only
/// the present process's values.
pub(crate) struct RedisStore {
    commands: Arc<Commands>,
    messages: Arc<Messages>,
    prefix: String,
}

impl RedisStore {
    /// Connects in the background, and again whenever the connection is lost.
    pub(crate) fn open(settings: &StoreSettings, clock: Arc<dyn Clock>) -> Result<Self, String> {
        let address = Arc::new(settings.address()?);
        // Channels belong to no database, so the prefix tells databases apart.
        let prefix = format!("{}:v{FORMAT}:{}:", settings.prefix, address.login.db());
        let losses = Arc::new(Losses::new(format!("{prefix}intact")));
        let commands = Commands::start(address.clone(), losses.clone(), clock.clone());
        let messages = Messages::start(address, clock);
        let listening = messages.clone();
        tokio::spawn(async move { losses.bear_witness(&listening).await });
        Ok(Self { commands, messages, prefix })
    }

    fn name(&self, key: &str) -> String {
        [&self.prefix, key].concat()
    }

    /// `build` is given the present run id; the answer is that of its last command.
    fn run<'a, T: FromRedisValue + Send + 'a>(
        &'a self,
        build: impl FnOnce(&mut Pipeline, &[u8]) + Send + 'a,
    ) -> impl Future<Output = Result<(T, Bytes), StoreError>> + Send + 'a {
        self.commands.run(|run_id| {
            let mut commands = pipe();
            build(&mut commands, run_id);
            commands
        })
    }
}

fn millis(ttl: Duration) -> u64 {
    u64::try_from(ttl.as_millis()).unwrap_or(u64::MAX).clamp(1, 1 << 48)
}

fn value_of(stored: Vec<u8>) -> Option<Bytes> {
    (stored.len() >= RUN_ID_SIZE).then(|| Bytes::from(stored).slice(RUN_ID_SIZE..))
}

impl Store for RedisStore {
    fn is_shared(&self) -> bool {
        true
    }

    fn intact_for(&self) -> Stored<'_, Duration> {
        self.commands.intact_for().boxed()
    }

    fn get<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.run::<Option<Vec<u8>>>(move |commands, _| _ = commands.get(self.name(key)))
            .map(|answer| Ok(answer?.0.and_then(value_of)))
            .boxed()
    }

    fn put_for<'a>(&'a self, _: Holder, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        self.run(move |commands, run_id| {
            commands.cmd("SET").arg(self.name(key)).arg([run_id, &value].concat()).arg("PX").arg(millis(ttl));
        })
        .map(|answer| answer.map(|((), _)| ()))
        .boxed()
    }

    fn swap_for<'a>(
        &'a self,
        _: Holder,
        key: &'a str,
        expected: Option<Bytes>,
        value: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        let expected = expected.map(|held| [b"=", &held[..]].concat()).unwrap_or_default();
        self.run(move |commands, run_id| {
            commands.cmd("EVAL").arg(SWAP).arg(1).arg(self.name(key)).arg(expected);
            commands.arg([run_id, &value].concat()).arg(millis(ttl));
        })
        .map(|answer| Ok(answer?.0))
        .boxed()
    }

    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        let key = self.name(key);
        self.run::<Option<Vec<u8>>>(move |commands, _| _ = commands.cmd("EVAL").arg(TAKE).arg(1).arg(key))
            .map(|answer| {
                let (stored, run_id) = answer?;
                Ok(stored.filter(|stored| stored.starts_with(&run_id)).and_then(value_of))
            })
            .boxed()
    }

    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64> {
        self.run(move |commands, _| {
            _ = commands.cmd("EVAL").arg(COUNT).arg(1).arg(self.name(key)).arg(millis(ttl))
        })
        .map(|answer| Ok(answer?.0))
        .boxed()
    }

    fn publish<'a>(&'a self, channel: &'a str, message: Bytes) -> Stored<'a, bool> {
        async move {
            let channel = self.name(channel);
            let was_up = self.commands.is_up();
            match self.run::<u64>(|commands, _| _ = commands.publish(&channel, &message[..])).await {
                Ok((replicas, _)) => Ok(replicas > 0),
                // Only when nothing was sent: otherwise a listener might get the message twice.
                Err(_) if !was_up && self.messages.listeners.deliver(&channel, &message) => Ok(true),
                Err(error) => Err(error),
            }
        }
        .boxed()
    }

    fn subscribe<'a>(&'a self, channel: &'a str) -> Stored<'a, BoxStream<'static, Bytes>> {
        self.messages.listen(self.name(channel), self.commands.is_up()).map(Ok).boxed()
    }
}
