//! Searches on boards with floods and clears give the interpreter's answers.

use crate::engines::{Deciders, assert_count_agrees, assert_explore_agrees, assert_solve_agrees};
use fastrand::Rng;
use fewest_samples::models::boards;
use std::sync::Arc;

#[test]
fn every_engine_agrees_with_the_reference_on_regions() {
    let (deciders, mut lengths) = (Arc::<Deciders>::default(), Vec::new());
    for seed in 0..60 {
        let model = boards::mixed(&mut Rng::with_seed(seed), 2, 3, 2);
        let case = &format!("regions {seed}");
        lengths.push(assert_solve_agrees(&model, case, &deciders));
        assert_count_agrees(&model, case, &deciders);
        assert_explore_agrees(&model, case);
    }
    let deep = lengths.iter().filter(|&&length| length >= Some(2)).count();
    assert!(lengths.contains(&None) && deep >= 10, "{lengths:?}");
    deciders.assert_each_decided(&["forward"]);
}
