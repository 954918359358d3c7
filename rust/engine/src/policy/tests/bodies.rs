use super::*;

/// So many bytes, or with `None` a client that stalls.
struct Sent(Option<usize>);

impl BodySource for Sent {
    async fn read(self, limit: usize) -> Result<Bytes, BodyError> {
        match self.0 {
            Some(size) if size > limit => Err(BodyError::TooLarge),
            Some(size) => Ok(vec![b' '; size].into()),
            None => pending().await,
        }
    }
}

fn read(
    rig: &Rig,
    kind: MountKind,
    declared: Option<usize>,
    sent: Option<usize>,
) -> BoxFuture<'_, Result<Bytes, u16>> {
    let mut head = RequestHead { mount: mount(kind), ..head("POST", "/mcp", &[]) };
    head.headers.extend(declared.map(|length| (http::header::CONTENT_LENGTH, length.into())));
    async move {
        rig.policy
            .requests
            .read_body(&head, &alice().caller, Sent(sent))
            .await
            .map_err(|refusal| refusal.status.as_u16())
    }
    .boxed()
}

fn whole(rig: &Rig, size: usize) -> Result<Bytes, u16> {
    rig.world.finish(read(rig, MountKind::Network, Some(size), Some(size)))
}

#[test]
fn a_body_over_the_limit_is_refused_unread_if_it_says_so() {
    let rig = Rig::new(json!({"limits": {"maxBody": 100}}));
    assert_eq!(whole(&rig, 100).unwrap().len(), 100);
    assert_eq!(rig.world.finish(read(&rig, MountKind::Network, Some(101), None)), Err(413));
    assert_eq!(rig.world.finish(read(&rig, MountKind::Network, None, Some(101))), Err(413));
}

#[test]
fn stalled_bodies_time_out_and_never_crowd_out_small_ones() {
    let rig = Rig::new(json!({"limits": {"maxBody": 100_000, "maxMemory": 140_000}}));
    let mut stalled = read(&rig, MountKind::Network, Some(100_000), None);
    assert!(rig.world.poll(&mut stalled).is_none());
    assert_eq!(whole(&rig, 70_000), Err(503));
    assert!(whole(&rig, 8_000).is_ok());
    rig.world.advance(seconds(15));
    assert_eq!(rig.world.finish(stalled), Err(408));
    assert!(whole(&rig, 70_000).is_ok());
}

#[test]
fn a_large_body_counts_until_its_last_part_is_dropped() {
    let rig = Rig::new(json!({"limits": {"maxBody": 100_000, "maxMemory": 140_000}}));
    let part = whole(&rig, 70_000).unwrap().slice(..1);
    assert_eq!(whole(&rig, 70_000), Err(503));
    drop(part);
    assert_eq!(rig.command("status", json!({})).unwrap()["memoryBytes"], 0);
}

#[test]
fn a_refused_body_is_recorded_under_its_caller_though_strangers_flood_the_log() {
    let rig = Rig::new(json!({}));
    (0..3000).for_each(|_| drop(rig.who("/mcp", &[("origin", "https://other.test")])));
    let mut reading = read(&rig, MountKind::Loopback, Some(1 << 30), None);
    assert_eq!(rig.world.poll(&mut reading), Some(Err(413)));
    let records = rig.records();
    let refusal = records.iter().find(|record| record["outcome"] == "bad_body").expect("no record");
    assert_eq!((&refusal["kind"], &refusal["caller"]), (&json!("request"), &json!("alice")));
}
