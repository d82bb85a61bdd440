//! Levels that differ in their cars or their goal: each layout is a small change to an earlier one
//! that was hard enough, and gives a few levels of the costs that have the fewest.

use crate::{Error, Limit};
use fastrand::Rng;
use fewest_model::{Booking, Cost};
use fewest_puzzle::{Puzzle, State, Variations};
use fewest_search::{Nearby, Searcher, Solution, Spread, Wanted};
use std::collections::{BTreeMap, HashSet};

/// Layouts that are tried for one cost in a row, before giving it up.
const PATIENCE: usize = 40;
/// Layouts in a row that give no level, before giving up while there are too few.
const MOST_BARREN: usize = 3000;
/// The most positions of a board that are measured at once. A larger one is only solved.
const MOST_POSITIONS: usize = 20_000;
/// A board takes long to measure, so a large set has several levels of each, but about this many.
const BOARDS: usize = 200;

/// A layout, a shortest solution from some position of it, and the file of that level.
pub(crate) type Varied = (Puzzle, Solution, String);

struct Breeder<'a> {
    variations: &'a Variations,
    wanted: &'a Wanted,
    budget: &'a Searcher,
    random: Rng,
    levels: Spread<Varied>,
    files: HashSet<String>,
    /// For each cost, the latest layout whose hardest level has it, and that level.
    parents: BTreeMap<Cost, (Puzzle, State)>,
    memory: Booking,
}

/// The levels, easiest first, and what stopped the search if anything did.
pub(crate) fn generate(
    puzzle: &Puzzle,
    variations: &Variations,
    wanted: &Wanted,
    budget: &Searcher,
) -> Result<(Vec<Varied>, Option<Limit>), Error> {
    let mut breeder = Breeder {
        variations,
        wanted,
        budget,
        random: Rng::with_seed(wanted.seed),
        levels: Spread::new(wanted),
        files: HashSet::new(),
        parents: BTreeMap::new(),
        memory: budget.meter().booking(),
    };
    let ended = breeder.run(puzzle).err();
    let stopped = ended.map(|error| error.limit().ok_or(error)).transpose()?;
    Ok((breeder.levels.into_levels(), stopped))
}

impl Breeder<'_> {
    fn run(&mut self, puzzle: &Puzzle) -> Result<(), Error> {
        let (own, mut barren) = ((puzzle.clone(), puzzle.start().clone()), 0);
        while barren < MOST_BARREN {
            self.budget.check()?;
            let mut costs = self.wanted.aimed_costs();
            let mut patience = usize::MAX;
            if let Some((_, most)) = self.levels.ends().filter(|_| self.levels.is_full()) {
                (costs, patience) = (*costs.start()..=(most + 1).min(*costs.end()), PATIENCE);
            }
            let Some(target) = self.levels.seek(costs, patience, &mut self.random) else {
                break;
            };
            // Where none is hard enough, the hardest are bred, and now and then the file's own.
            let mut fit = Vec::from_iter(self.parents.range(target..).map(|(_, it)| it));
            if fit.is_empty() {
                fit.extend(self.parents.values().rev().take(3).chain([&own]));
            }
            let (parent, state) = fit[self.random.usize(..fit.len())];
            let meter = self.budget.meter();
            barren += 1;
            match self
                .variations
                .near(parent, state, &mut self.random, &meter)
            {
                Ok(layout) if self.harvest(&layout)? => barren = 0,
                Err(error) if error.limit().is_some() => return Err(error),
                // The rules may refuse a layout, as where it breaks a `never`.
                _ => {}
            }
        }
        Ok(())
    }

    /// Takes levels from a layout, and says whether it had any to give.
    fn harvest(&mut self, layout: &Puzzle) -> Result<bool, Error> {
        let (most, quota) = match layout.kind_name() {
            "board" => (MOST_POSITIONS, self.wanted.count.div_ceil(BOARDS)),
            _ => (0, 1),
        };
        let (model, unique) = (layout.model(), self.wanted.unique);
        let nearby = Nearby::new(model, most, unique, &mut self.random, self.budget);
        let mut nearby = nearby.map_err(|halt| layout.halted(halt))?;
        let mut costs = nearby.costs();
        let hardest = costs.first().and_then(|&cost| nearby.take(cost));
        let Some(hardest) = hardest else {
            return Ok(false);
        };
        let parent = (layout.clone(), layout.state(&hardest.path[0]));
        self.parents.insert(hardest.cost, parent);
        costs.retain(|cost| self.wanted.aimed_costs().contains(cost));
        // The dearest come first among equals, since few layouts have them.
        costs.sort_by_key(|&cost| self.levels.held(cost));
        let mut taken = 0;
        for cost in costs {
            if taken == quota || !self.levels.has_room_for(cost) {
                break;
            }
            let solution = (cost == hardest.cost).then(|| hardest.clone());
            let Some(solution) = solution.or_else(|| nearby.take(cost)) else {
                continue;
            };
            let file = (self.variations).file(layout, &layout.state(&solution.path[0]));
            if self.files.insert(file.clone()) {
                self.memory.grow(2 * file.len() + solution.bytes())?;
                self.levels.insert(cost, (layout.clone(), solution, file));
                taken += 1;
            }
        }
        Ok(taken > 0)
    }
}
