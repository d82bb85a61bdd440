//! New levels under a puzzle's rules.

use crate::{
    Answer, Error, Limit, Puzzle, Scope, Solution, Solver, Words,
    answers::phrases,
    questions::{boards, walls},
};
use fewest_model::Value;
use fewest_puzzle::{PackLevel, words};
use fewest_search::{Searcher, Verdict as Found, Wanted};
use serde::Serialize;
use std::ops::RangeInclusive;

/// Which levels to make.
///
/// ```
/// use fewest::{LevelSpec, Puzzle, Solver};
///
/// let spec = LevelSpec::default().moves(5..=6).count(2).seed(7);
/// let pack = Solver::new().generate(&Puzzle::load("ferry")?, &spec)?;
/// assert_eq!(pack.levels.len(), 2);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelSpec {
    pub(crate) wanted: Wanted,
    pub(crate) walls: Option<RangeInclusive<u64>>,
}

impl Default for LevelSpec {
    /// One level that is not already solved.
    fn default() -> Self {
        let wanted = Wanted {
            costs: 1..=u64::MAX,
            count: 1,
            seed: 0,
            unique: false,
            hardest: false,
        };
        Self {
            wanted,
            walls: None,
        }
    }
}

impl LevelSpec {
    /// How many moves a shortest solution must have; where moves have costs, its cost.
    #[must_use]
    pub fn moves(mut self, range: RangeInclusive<u64>) -> Self {
        self.wanted.costs = range;
        self
    }

    /// How many levels.
    #[must_use]
    pub fn count(mut self, count: usize) -> Self {
        self.wanted.count = count;
        self
    }

    /// The same seed gives the same levels.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.wanted.seed = seed;
        self
    }

    /// Whether each level must have only one shortest solution.
    #[must_use]
    pub fn unique(mut self, unique: bool) -> Self {
        self.wanted.unique = unique;
        self
    }

    /// Whether to take the hardest levels in the range, in place of a spread over it.
    #[must_use]
    pub fn hardest(mut self, hardest: bool) -> Self {
        self.wanted.hardest = hardest;
        self
    }

    /// On a square board, places walls too: each level then has this many, counting those that the
    /// puzzle has already but not a frame round it. The floor stays as it is.
    #[must_use]
    pub fn walls(mut self, range: RangeInclusive<u64>) -> Self {
        self.walls = Some(range);
        self
    }

    /// Refuses an empty range.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(range) = self
            .walls
            .iter()
            .chain([&self.wanted.costs])
            .find(|range| range.is_empty())
        {
            let (least, most) = (range.start(), range.end());
            let cause = words!(
                "the range {least}..{most} is empty",
                "范围 {least}..{most} 是空的"
            );
            let hint = words!("write the smaller number first", "请把较小的数写在前面");
            return Err(Error::new(cause).hint(hint));
        }
        Ok(())
    }
}

/// The answer to `generate`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelPack {
    /// Easiest first, unless the hardest were asked for. There may be fewer than were asked for.
    pub levels: Vec<Level>,
    /// Whether every possible start was considered, so that no level is harder than the hardest,
    /// and where there are too few no more exist.
    pub exhaustive: bool,
    /// What stopped the search, if anything did.
    pub limit: Option<Limit>,
    /// What was found and what is proven, in words.
    pub summary: String,
    /// A puzzle file with a variant for each level, and the claims that `check` tests. Of a
    /// PuzzleScript game, its source with these levels in place of its own.
    pub toml: String,
}

/// One new start, with a shortest solution. The start is the first position of its path.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Level {
    /// Always solved.
    #[serde(flatten)]
    pub answer: Answer<Solution>,
    /// Where the hardest were asked for: whether that is proven, or these are only the best found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proven_hardest: Option<bool>,
}

/// Levels as the search finds them.
#[derive(Default)]
pub(crate) struct Batch {
    pub levels: Vec<Candidate>,
    pub exhaustive: bool,
    pub stopped: Option<Limit>,
}

pub(crate) struct Candidate {
    /// The puzzle with this level's walls or board, and any start.
    pub rules: fewest_puzzle::Puzzle,
    pub walls: Option<Vec<usize>>,
    /// Whether it differs from the puzzle in more than its start.
    pub is_own_file: bool,
    pub solution: fewest_search::Solution,
    pub proof: fewest_model::Proof,
}

impl Candidate {
    pub fn new(
        rules: &fewest_puzzle::Puzzle,
        (solution, proof): (fewest_search::Solution, fewest_model::Proof),
    ) -> Self {
        Self {
            rules: rules.clone(),
            walls: None,
            is_own_file: false,
            solution,
            proof,
        }
    }

    /// The level as a puzzle. Stacks that are not told apart stand as those of the rules' own
    /// start do, with the empty ones in the same places.
    pub fn level(rules: &fewest_puzzle::Puzzle, start: &[Value]) -> fewest_puzzle::Puzzle {
        let (model, mut arranged) = (rules.model(), start.to_vec());
        for group in &model.interchangeable {
            let [places, rows] = [&model.start[..], start].map(|position| {
                let mut rows = Vec::from_iter(&group.rows);
                rows.sort_by_key(|row| row.iter().filter(|&&var| position[var] != 0).count());
                rows.into_iter().flatten()
            });
            (places.zip(rows)).for_each(|(&place, &var)| arranged[place] = start[var]);
        }
        rules.starting_at(rules.state(&arranged))
    }
}

impl Batch {
    /// The levels of a puzzle that `spec` asks for. Tasks begin with a game's own board.
    pub fn of(
        puzzle: &Puzzle,
        spec: &LevelSpec,
        are_tasks: bool,
        budget: &Searcher,
    ) -> Result<Self, Error> {
        puzzle.check_nothing_hidden()?;
        spec.check()?;
        match &spec.walls {
            Some(range) => walls::generate(puzzle.inner(), &spec.wanted, range, budget),
            None if puzzle.inner().script_board().is_some() => {
                let keeps_own = are_tasks && !spec.wanted.hardest;
                boards::generate(puzzle.inner(), &spec.wanted, keeps_own, budget)
            }
            None => Self::find(puzzle.inner(), &spec.wanted, budget),
        }
    }

    /// New starts on one board.
    pub fn find(
        rules: &fewest_puzzle::Puzzle,
        wanted: &Wanted,
        budget: &Searcher,
    ) -> Result<Self, Error> {
        let _copy = match fewest_search::reserve_copy(rules.model(), budget) {
            Ok(reserved) => reserved,
            Err(limit) => return Self::stopped_by(limit.into()),
        };
        let model = match rules.model_for_levels(&budget.meter()) {
            Ok(model) => model,
            Err(error) => return Self::stopped_by(error),
        };
        let found =
            fewest_search::generate(&model, wanted, budget).map_err(|fault| rules.fault(fault))?;
        let candidate = |level| Candidate::new(rules, level);
        Ok(Self {
            levels: found.levels.into_iter().map(candidate).collect(),
            exhaustive: found.exhaustive,
            stopped: found.stopped,
        })
    }

    fn stopped_by(error: Error) -> Result<Self, Error> {
        let stopped = Some(error.limit().ok_or(error)?);
        Ok(Self {
            stopped,
            ..Self::default()
        })
    }
}

impl Solver {
    /// Finds new starts with the same board, pieces, rules and goal. No two are mirror images.
    ///
    /// # Errors
    /// If a range is empty, the walls do not fit, or an expression of the puzzle fails in a position that
    /// the search meets.
    pub fn generate(&self, puzzle: &Puzzle, spec: &LevelSpec) -> Result<LevelPack, Error> {
        let (wanted, found) = (
            &spec.wanted,
            Batch::of(puzzle, spec, false, &self.budget())?,
        );
        let costs = Vec::from_iter(found.levels.iter().map(|level| level.solution.cost));
        let summary = summary(wanted, &costs, &found, puzzle.has_unit_costs());
        let summary = summary.get(self.lang).to_owned();
        let (mut levels, mut variants) = (Vec::new(), Vec::new());
        for Candidate {
            rules,
            walls,
            solution,
            proof,
            ..
        } in found.levels
        {
            let rules = Candidate::level(&rules, &solution.path[0]);
            let level = Puzzle::new(&puzzle.label().puzzle, rules);
            variants.push(PackLevel {
                from: (level.inner().script_board()).unwrap_or_else(|| level.start()),
                shortest: solution.cost,
                unique: wanted.unique,
                walls,
            });
            let solved = Ok(Found::Solved(solution, proof));
            levels.push(Level {
                answer: self.answer(&level, Scope::default(), solved, |it| level.checked(it))?,
                proven_hardest: wanted.hardest.then_some(found.exhaustive),
            });
        }
        Ok(LevelPack {
            toml: (puzzle.inner()).remarked(&puzzle.inner().level_pack(&variants)?, &summary),
            levels,
            exhaustive: found.exhaustive,
            limit: found.stopped,
            summary,
        })
    }
}

/// `costs` are those of the levels, and `found` says how the search for them ended.
pub(crate) fn summary(wanted: &Wanted, costs: &[u64], found: &Batch, unit_costs: bool) -> Words {
    let (asked, count, costs) = (wanted.count, costs.len(), costs.iter().copied());
    let levels = match (costs.clone().min(), costs.max()) {
        (Some(least), Some(most)) => {
            let range = range(least, most, unit_costs);
            match count {
                1 => words!("1 level of {range}", "1 个关卡（{range}）", range),
                _ => words!(
                    "{count} levels of {range}",
                    "{count} 个关卡（{range}）",
                    range
                ),
            }
        }
        _ => Words::default(),
    };
    let mut summary = found.stopped.map_or_else(Words::default, |limit| {
        phrases::stopped(limit).then(words!(" ", ""))
    });
    summary = summary.then(match (count < asked, found.exhaustive) {
        (false, _) => words!("Made {levels}.", "已生成 {levels}。", levels),
        (true, true) if count == 0 => words!(
            "The range holds no level.",
            "这个范围内不存在任何关卡。"
        ),
        (true, false) if count == 0 => words!(
            "Found no level, though some may exist.",
            "一个关卡也没有找到，但不排除存在。"
        ),
        (true, true) => words!(
            "The range holds too few: {levels}, not the {asked} asked for. No other exists, mirror images aside.",
            "范围内的关卡不够：要求 {asked} 个，只有 {levels}。除了对称的局面，不存在其他关卡。",
            levels
        ),
        (true, false) => words!(
            "Found too few: {levels}, not the {asked} asked for. More may exist.",
            "找到的关卡不够：要求 {asked} 个，只找到 {levels}。可能还有其他关卡。",
            levels
        ),
    });
    summary.then(match (wanted.hardest && count > 0, found.exhaustive) {
        (false, _) => Words::default(),
        (true, true) if *wanted.costs.end() < u64::MAX => {
            words!(" Proven hardest in the range.", "已证明是范围内最难的。")
        }
        (true, true) => words!(" Proven hardest.", "已证明是最难的。"),
        (true, false) => words!(
            " Only the best found: harder ones may exist.",
            "这只是已找到的最好结果，可能还有更难的。"
        ),
    })
}

fn range(least: u64, most: u64, unit_costs: bool) -> Words {
    match unit_costs {
        _ if least == most => phrases::cost(least, unit_costs),
        true => words!("{least} to {most} moves", "{least} 到 {most} 步"),
        false => words!("cost {least} to {most}", "代价 {least} 到 {most}"),
    }
}
