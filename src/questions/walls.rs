//! New levels that have new walls too: random layouts, each searched for one level.

use crate::questions::generate::{Batch, Candidate};
use crate::{Error, words};
use fastrand::Rng;
use fewest_puzzle::{Puzzle, WallPlan};
use fewest_search::{Searcher, Spread, Wanted};
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// Layouts in a row that give no level, before giving up.
const PATIENCE: usize = 100;
/// Layouts that lack one length, before giving it up.
const PATIENCE_FOR_COST: usize = 10;
/// The most levels that are found for each that is kept, and at least in all.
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
    let (mut random, mut tried) = (Rng::with_seed(wanted.seed), HashSet::new());
    let (mut levels, mut stopped) = (Spread::new(wanted), None);
    let (mut failures, mut rivals) = (0, wanted.count.saturating_mul(RIVALS).max(FEWEST_RIVALS));
    while failures < PATIENCE && rivals > 0 && stopped.is_none() {
        // Once there are enough, each layout is asked for a length that has too few.
        let costs = match levels.is_full() && !wanted.hardest {
            true => match levels.seek_evener(&wanted.costs, PATIENCE_FOR_COST, &mut random) {
                Some(target) => target..=target,
                None => break,
            },
            false => wanted.costs.clone(),
        };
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
                stopped = error.limit();
                continue;
            }
        };
        let one = Wanted {
            costs,
            count: 1,
            seed: random.u64(..),
            ..wanted.clone()
        };
        let found = Batch::find(&walled, &one, budget)?;
        stopped = found.stopped;
        if let Some(level) = found.levels.into_iter().next() {
            (failures, rivals) = (0, rivals - 1);
            let (cost, walls, is_own_file) = (level.solution.cost, Some(sites), true);
            if levels.has_room_for(cost) {
                levels.insert(
                    cost,
                    Candidate {
                        walls,
                        is_own_file,
                        ..level
                    },
                );
            }
        }
    }
    if levels.ends().is_none()
        && stopped.is_none()
        && plan.gaps() > 0
        && *added.start() == plan.gaps()
    {
        let cause = words!(
            "so many walls take every empty cell, and then no level was found",
            "这么多墙会占满所有空格，因此找不到任何关卡"
        );
        return Err(Error::new(cause).hint(words!(
            "ask for fewer walls, or begin with a board that has more empty cells",
            "请减少墙的格数，或换一个空格更多的棋盘"
        )));
    }
    Ok(Batch {
        levels: levels.into_levels(),
        exhaustive: false,
        stopped,
    })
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
