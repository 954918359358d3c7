use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn all_it_can(shares: &Arc<Shares>, who: &str) -> Vec<Lease> {
    std::iter::from_fn(|| shares.take(Holder::of(who), 1)).collect()
}

#[test]
fn each_greedy_caller_leaves_some_for_the_next() {
    let shares = Shares::new(64, Reserve::Quarter);
    let taken = ["a", "b", "c", "d", "e", "f"].map(|who| all_it_can(&shares, who));
    assert_eq!(taken.each_ref().map(Vec::len), [48, 8, 4, 2, 1, 1]);
    drop(taken);
    assert_eq!(shares.used(), 0);
}

#[test]
fn a_number_that_was_set_is_all_for_a_lone_caller_until_another_asks() {
    let shares = Shares::new(8, Reserve::OnceShared);
    let lone = all_it_can(&shares, "a");
    assert_eq!((lone.len(), all_it_can(&shares, "b").len()), (8, 0));
    drop(lone);
    let first = all_it_can(&shares, "a");
    assert_eq!((first.len(), all_it_can(&shares, "b").len()), (6, 1));
}

#[test]
fn a_second_callers_one_large_need_may_have_the_whole_reserve() {
    let shares = Shares::new(100, Reserve::Quarter);
    assert!(shares.take(Holder::of("a"), 76).is_none());
    let _first = shares.take(Holder::of("a"), 75).unwrap();
    let mut second = shares.take(Holder::of("b"), 10).unwrap();
    assert!(second.resize(25) && !second.resize(26));
}

#[test]
fn a_lease_stays_where_it_was_if_the_other_share_is_full() {
    let shares = Shares::new(8, Reserve::Quarter);
    let _greedy = all_it_can(&shares, "a");
    let mut lease = shares.take(Holder::SERVER, 1).unwrap();
    assert!(!lease.pass_to(Holder::of("a")) && lease.holder() == Holder::SERVER);
    assert!(lease.pass_to(Holder::of("b")) && shares.used() == 7);
}

#[test]
fn what_lasts_long_has_a_part_and_counts_in_the_whole() {
    let budget = Budget::new(1600);
    let kept = [all_it_can(&budget.open, "a"), all_it_can(&budget.state, "a")];
    assert_eq!((kept.each_ref().map(Vec::len), budget.used()), ([600, 300], 900));
    assert!(budget.of(Holder::of("a")).take(300).is_some());
}

#[test]
fn one_machine_is_one_holder_however_its_address_is_spelt() {
    let at = |peer: &str| Holder::at(&peer.into());
    assert_eq!(at("2001:db8:0:1::7"), at("2001:db8:0:1:ffff:0:0:8"));
    assert_ne!(at("2001:db8:0:1::7"), at("2001:db8:0:2::7"));
    assert_eq!(at("::ffff:192.0.2.7"), at("192.0.2.7"));
    assert_ne!(at("192.0.2.7"), at("192.0.2.8"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn whatever_one_caller_does_another_gets_a_quarter_and_all_comes_back(
        steps in prop::collection::vec((0..6_usize, 0..900_usize), 0..60),
    ) {
        let shares = Shares::new(1000, Reserve::Quarter);
        let mut leases: Vec<_> = (0..6).map(|_| shares.nothing(Holder::of("greedy"))).collect();
        for (pick, amount) in steps {
            let shrinks = amount <= leases[pick].amount();
            prop_assert!(leases[pick].resize(amount) || !shrinks);
            prop_assert_eq!(shares.used(), leases.iter().map(Lease::amount).sum::<usize>());
            prop_assert!(shares.take(Holder::of("quiet"), 250).is_some());
        }
        drop(leases);
        prop_assert_eq!(shares.used(), 0);
    }
}
