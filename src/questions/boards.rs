//! New levels of a PuzzleScript game: its own board shuffled, or an earlier one with a few objects elsewhere.

use crate::questions::generate::{Batch, Candidate};
use crate::{Error, words};
use fastrand::Rng;
use fewest_model::Booking;
use fewest_puzzle::Puzzle;
use fewest_search::{Glance, Searcher, Spread, Wanted, glance};
use std::collections::HashSet;

/// A game's rules give no lower bound, so a board that needs more positions than this is passed over.
const MOST_POSITIONS: usize = 200_000;
const MOST_POSITIONS_OF_OWN: usize = 2_000_000;
/// Draws in a row that add no level, before giving up. A board that is too large counts as many.
const PATIENCE: usize = 400;
const PRICE_OF_TOO_LARGE: usize = 40;
/// Boards are shuffled whole, which makes them unlike, until so many in a row add no level.
const PATIENCE_FOR_SHUFFLES: usize = 150;
/// The exchanges of a shuffle, and the most of a small change.
const SHUFFLE: usize = 12;
const SMALL_CHANGE: usize = 3;
/// A draw gives up after so many boards that it has seen before.
const TRIES_FOR_NEW: usize = 10;
/// Draws that miss one cost, before giving it up.
const PATIENCE_FOR_COST: usize = 30;
/// For the hardest, the draws for each level.
const DRAWS_FOR_HARDEST: usize = 1000;

struct Breeder<'a> {
    wanted: &'a Wanted,
    budget: &'a Searcher,
    levels: Spread<Candidate>,
    /// The hardest board so far that is too easy, or else the game's own.
    stock: (u64, Puzzle),
    memory: Booking,
}

/// With `keeps_own`, the game's own board is the first level, if it suits.
pub(crate) fn generate(
    puzzle: &Puzzle,
    wanted: &Wanted,
    keeps_own: bool,
    budget: &Searcher,
) -> Result<Batch, Error> {
    if puzzle.case().from.is_some() {
        let cause = words!(
            "new levels of a PuzzleScript game are made from a board of its source",
            "PuzzleScript 游戏的新关卡是由源文件里的棋盘变化而来的"
        );
        return Err(Error::new(cause).hint(words!("leave out `--from`", "请去掉 `--from`")));
    }
    let mut batch = Batch::default();
    let mut fill = || {
        if keeps_own
            && let Glance::Level(level) =
                glance(puzzle.model(), MOST_POSITIONS_OF_OWN, wanted, budget)
                    .map_err(|halt| puzzle.halted(halt))?
        {
            batch.levels.push(Candidate::new(puzzle, level));
        }
        let wanted = &Wanted {
            count: wanted.count.saturating_sub(batch.levels.len()),
            ..wanted.clone()
        };
        let mut breeder = Breeder {
            wanted,
            budget,
            levels: Spread::new(wanted),
            stock: (0, puzzle.clone()),
            memory: budget.meter().booking(),
        };
        let ended = breeder.run();
        batch.levels.extend(breeder.levels.into_levels());
        ended
    };
    batch.stopped = (fill().err().map(|error| error.limit().ok_or(error))).transpose()?;
    Ok(batch)
}

impl Breeder<'_> {
    fn run(&mut self) -> Result<(), Error> {
        let (wanted, random) = (self.wanted, &mut Rng::with_seed(self.wanted.seed));
        let mut tried = HashSet::<_>::from_iter(self.stock.1.script_board());
        let (own, mut shuffles) = (self.stock.1.clone(), true);
        let (mut barren, mut spent) = (0, 0);
        while barren < PATIENCE && wanted.count > 0 {
            self.budget.check()?;
            let target = match (wanted.hardest, self.levels.is_full()) {
                (true, _) => {
                    (spent / DRAWS_FOR_HARDEST < wanted.count).then_some(*wanted.costs.end())
                }
                (false, true) => self
                    .levels
                    .seek_evener(&wanted.costs, PATIENCE_FOR_COST, random),
                (false, false) => self.levels.seek(wanted.aimed_costs(), usize::MAX, random),
            };
            let Some(target) = target else { break };
            let parent = self.levels.near(target, random).map(|level| &level.rules);
            let parent = parent
                .unwrap_or([&own, &self.stock.1][random.usize(..2)])
                .clone();
            shuffles &= barren < PATIENCE_FOR_SHUFFLES && !self.levels.is_full();
            let exchanges = if shuffles {
                SHUFFLE
            } else {
                random.usize(1..=SMALL_CHANGE)
            };
            let (mut is_taken, mut price) = (false, 1);
            let mut boards =
                (0..TRIES_FOR_NEW).filter_map(|_| parent.rearranged_board(exchanges, random));
            if let Some(board) = boards.find(|it| tried.insert(it.clone())) {
                self.memory.grow(2 * board.len())?;
                // A board may be refused, as when its turns never end.
                match (parent.with_board(&board, &self.budget.meter()))
                    .and_then(|it| self.offer(it))
                {
                    Ok(Some(taken)) => is_taken = taken,
                    Err(error) if error.limit().is_some() => return Err(error),
                    _ => price = PRICE_OF_TOO_LARGE,
                }
            }
            (barren, spent) = (if is_taken { 0 } else { barren + price }, spent + price);
        }
        Ok(())
    }

    /// Says whether it was a step forward; `None` if it is too large to tell.
    fn offer(&mut self, board: Puzzle) -> Result<Option<bool>, Error> {
        let up_to_range = Wanted {
            costs: 0..=*self.wanted.costs.end(),
            ..self.wanted.clone()
        };
        let seen = glance(board.model(), MOST_POSITIONS, &up_to_range, self.budget);
        let level = match seen.map_err(|halt| board.halted(halt))? {
            Glance::Level(level) => level,
            Glance::Unfit => return Ok(Some(false)),
            Glance::TooLarge => return Ok(None),
        };
        let cost = level.0.cost;
        if cost < *self.wanted.costs.start() {
            let is_harder = cost > self.stock.0;
            if cost >= self.stock.0 {
                self.stock = (cost, board);
            }
            return Ok(Some(is_harder));
        }
        let has_room = self.levels.has_room_for(cost);
        if has_room {
            // Each has its own copy of the game.
            let bytes = 50 * board.file().text().len() + 8 * level.0.bytes();
            let candidate = Candidate {
                is_own_file: true,
                ..Candidate::new(&board, level)
            };
            if self.levels.insert(cost, candidate).is_none() {
                self.memory.grow(bytes)?;
            }
        }
        Ok(Some(has_room))
    }
}
