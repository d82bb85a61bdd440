//! Looks for a solution of an exact length that repeats no position. Quick, but proves nothing.
//!
//! A systematic search spends its spare moves at the first chance, walls itself in, and takes for
//! ever to back out. A probe spends them at one distance from the goal, most likely where the graph
//! is wide, and enters no node twice even after backing out, so it takes linear time.

use super::routes::Routes;
use crate::Limit;
use fastrand::Rng;
use fewest_task::resources::budget::Budget;
use fewest_task::store::{BudgetedVec, Node, START};

const PROBES: u64 = 32;

/// The nodes of such a solution, if a probe finds one.
pub(super) fn probe(
    routes: &Routes,
    length: u64,
    budget: &Budget,
) -> Result<Option<Vec<Node>>, Limit> {
    let lengths = length..=length;
    if length > routes.most(START) || !routes.may_finish(START, 0, &lengths) {
        return Ok(None);
    }
    let mut entered_by = BudgetedVec::filled(routes.nodes(), 0, budget)?;
    let mut turns = 0;
    for attempt in 1..=PROBES {
        let mut random = Rng::with_seed(attempt);
        let sample = routes.edges.target(random.usize(..routes.edges.len()));
        let linger_at = routes.fewest(sample);
        let mut path = vec![START];
        while let Some(&node) = path.last() {
            if routes.is_goal(node) {
                return Ok(Some(path));
            }
            turns += 1;
            budget.check_now_and_then(turns)?;
            entered_by[node as usize] = attempt as u8;
            let made = path.len() as u64;
            let open = routes.edges.targets(node).iter().filter(|&&next| {
                entered_by[next as usize] != attempt as u8
                    && routes.may_finish(next, made, &lengths)
                    && made + routes.most(next) >= length
            });
            let straying =
                |next: &&Node| (routes.fewest(**next).abs_diff(linger_at), random.u32(..));
            match open.min_by_key(straying) {
                Some(&next) => path.push(next),
                None => path.truncate(path.len() - 1),
            }
        }
    }
    Ok(None)
}
