//! When two calls are the same call.

use graft_schema::Input;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{input, model_of, raw};

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn equal_numbers_have_one_identity_and_others_do_not(
        digits in prop_oneof![-20..20_i128, any::<i128>().prop_map(|any| any / 1000)],
        exponent in -30..30_i32,
        zeros in 1..4_u32,
    ) {
        let decimal = model_of(r#"{"kind":"decimal"}"#);
        for input in [input(&decimal), Input::from_schema(raw(r#"{"type":"object"}"#)).unwrap()] {
            let identity = |digits: i128, exponent: i32| {
                input.identity(&input.check(Some(&format!(r#"{{"v":{digits}e{exponent}}}"#))).unwrap())
            };
            let padded = identity(digits * 10_i128.pow(zeros), exponent - zeros as i32);
            prop_assert_eq!(identity(digits, exponent), padded);
            prop_assert_ne!(identity(digits, exponent), identity(digits + 1, exponent));
            prop_assert_eq!(identity(digits, exponent) == identity(-digits, exponent + 1), digits == 0);
        }
    }
}

#[test]
fn text_that_looks_like_a_number_is_still_text() {
    let input = Input::from_schema(raw(r#"{"type":"object"}"#)).unwrap();
    let checked = input.check(Some(r#"{"b":"10.50","a":[10.50,-0.0,1e2]}"#)).unwrap();
    assert_eq!(input.identity(&checked), r#"{"a":[10.5,0,100],"b":"10.50"}"#);
}
