//! New levels that have new walls too: random layouts, each searched for one level.

use crate::questions::generate::{Batch, Candidate};
use crate::{Error, words};
use fastrand::Rng;
use fewest_puzzle::{Puzzle, WallPlan};
use fewest_search::{Searcher, Wanted};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// Layouts in a row that give no level, before giving up.
const PATIENCE: usize = 100;
/// For the hardest, how many levels are found for each that is kept, and at least in all.
const RIVALS: usize = 3;
const FEWEST_RIVALS: usize = 30;

pub(crate) fn generate(
    puzzle: &Puzzle,
    wanted: &Wanted,
    walls: &RangeInclusive<u64>,
    budget: &Searcher,
) -> Result<Batch, Error> {
    let plan = puzzle.wall_plan()?;
    let added = walls_to_add(&plan, walls)?;
    let enough = match wanted.hardest {
        true => wanted.count.saturating_mul(RIVALS).max(FEWEST_RIVALS),
        false => wanted.count,
    };
    let (mut random, mut tried) = (Rng::with_seed(wanted.seed), HashSet::new());
    let (mut batch, mut failures) = (Batch::default(), 0);
    while batch.levels.len() < enough && failures < PATIENCE && batch.stopped.is_none() {
        failures += 1;
        let count = random.usize(added.clone());
        let mut sites = random.choose_multiple(0..plan.sites(), count);
        sites.sort_unstable();
        if !tried.insert(sites.clone()) {
            continue;
        }
        // Walls may make the start that they displace illegal; such a layout is passed over.
        let walled = match puzzle.with_walls(&plan, &sites, &budget.meter()) {
            Ok(walled) => walled,
            Err(error) => {
                batch.stopped = error.limit();
                continue;
            }
        };
        let one = Wanted {
            count: 1,
            seed: random.u64(..),
            ..wanted.clone()
        };
        let found = Batch::find(&walled, &one, budget)?;
        batch.stopped = found.stopped;
        if let Some(level) = found.levels.into_iter().next() {
            batch.levels.push(Candidate {
                walls: Some(sites),
                ..level
            });
            failures = 0;
        }
    }
    match wanted.hardest {
        true => batch
            .levels
            .sort_by_key(|level| Reverse(level.solution.cost)),
        false => batch.levels.sort_by_key(|level| level.solution.cost),
    }
    batch.levels.truncate(wanted.count);
    Ok(batch)
}

fn walls_to_add(
    plan: &WallPlan,
    walls: &RangeInclusive<u64>,
) -> Result<RangeInclusive<usize>, Error> {
    let (fewest, most) = (plan.existing(), plan.existing() + plan.room());
    let (low, high) = (
        (fewest as u64).max(*walls.start()),
        (most as u64).min(*walls.end()),
    );
    if low <= high {
        return Ok(low as usize - fewest..=high as usize - fewest);
    }
    let cause = words!(
        "this board has {fewest} walls already, and room for {most} in all",
        "这个棋盘已经有 {fewest} 格墙，最多总共能有 {most} 格"
    );
    Err(Error::new(cause).hint(words!(
        "give `--walls` a range within {fewest}..{most}",
        "请让 `--walls` 的范围落在 {fewest}..{most} 之内"
    )))
}
