//! Steps as text, and written moves followed back into steps.

use crate::error::Result;
use crate::file::{normalized, plain_form};
use crate::{Puzzle, State, Words, words};
use fewest_model::{Attempt, Cost, Fault, MoveId, Step};
use std::collections::HashMap;

/// What came of following written moves from the start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Followed {
    /// The legal moves before any failure, joined into runs where that is cheaper.
    pub steps: Vec<Step>,
    /// Where `steps` end.
    pub end: State,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Which written move, from 0.
    pub index: usize,
    /// A whole sentence: "move 3 leaves chicken with rice on the far bank: ...".
    pub reason: Words,
}

/// One model move of a written solution, and the move before it.
struct Trail {
    previous: Option<usize>,
    id: MoveId,
    joined: bool,
    /// The written move that it is part of.
    index: usize,
    total: Cost,
    state: State,
}

/// The ways to read the moves so far. `None` stands for the start.
type Ends = Vec<Option<usize>>;

impl Puzzle {
    /// Every step from a position with its text, in the model's order.
    pub fn steps(&self, state: &State) -> Result<Vec<(String, Step)>> {
        let steps = self.model().steps(&state.values);
        let steps = steps.map_err(|fault| self.fault(fault))?.into_iter();
        let write = |step: Step| (self.kind().write_step(state, &step), step);
        let mut steps: Vec<(String, Step)> = steps.map(write).collect();
        let mut sharing: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, (text, _)) in steps.iter().enumerate() {
            sharing.entry(text.clone()).or_default().push(index);
        }
        for mut group in sharing.into_values().filter(|group| group.len() > 1) {
            group.sort_by_cached_key(|&i| self.position_text(&self.after(state, &steps[i].1)));
            for (rank, index) in group.into_iter().enumerate() {
                steps[index].0 += &format!("~{}", rank + 1);
            }
        }
        Ok(steps)
    }

    /// The text of a step, with `~1` or `~2` where others would share it.
    pub fn step_text(&self, before: &State, step: &Step) -> String {
        let plain = self.kind().write_step(before, step);
        if !self.kind().steps_can_share_text() {
            return plain;
        }
        let mut steps = self.steps(before).unwrap_or_default().into_iter();
        let listed = steps.find(|(_, other)| other.to == step.to);
        listed.map_or(plain, |(text, _)| text)
    }

    /// Whether no move at all can be made from the start.
    pub(crate) fn is_stuck(&self) -> bool {
        let steps = self.model().steps(&self.start().values);
        steps.is_ok_and(|steps| steps.is_empty())
    }

    /// The moves in a text, which white space separates.
    pub fn split_moves(&self, text: &str) -> Vec<String> {
        let words = || text.split_whitespace().map(str::to_owned).collect();
        self.kind().split_moves(text).unwrap_or_else(words)
    }

    /// Steps from the start in the file's `notation`, if it has one.
    pub fn notation_text(&self, steps: &[Step]) -> Option<String> {
        let mut steps = steps.iter().scan(self.start().clone(), |state, step| {
            let after = self.after(state, step);
            Some((std::mem::replace(state, after), step))
        });
        self.kind().notation_text(&mut steps)
    }

    /// Plays written moves from the start, up to the first that is illegal or comes after a goal.
    pub fn follow<S: AsRef<str>>(&self, written: &[S]) -> Result<Followed> {
        self.follow_from(self.start(), 0, written)
    }

    /// As [`Self::follow`], from a position that `made` written moves have led to.
    pub fn follow_from<S: AsRef<str>>(
        &self,
        start: &State,
        made: usize,
        written: &[S],
    ) -> Result<Followed> {
        let mut reader = Reader {
            puzzle: self,
            start,
            trails: Vec::new(),
        };
        reader
            .follow(made, written)
            .map_err(|fault| self.fault(fault))
    }
}

/// A written move may be several model moves, and only some may join the next. So every reading
/// is kept, the cheapest for each position and state of a run.
struct Reader<'a> {
    puzzle: &'a Puzzle,
    start: &'a State,
    trails: Vec<Trail>,
}

impl Reader<'_> {
    fn state(&self, end: Option<usize>) -> &State {
        end.map_or(self.start, |end| &self.trails[end].state)
    }

    fn total(&self, end: Option<usize>) -> Cost {
        end.map_or(0, |end| self.trails[end].total)
    }

    fn follow<S: AsRef<str>>(&mut self, made: usize, written: &[S]) -> Result<Followed, Fault> {
        let mut ends = vec![None];
        let mut failure = None;
        for (index, text) in (made..).zip(written) {
            match self.read(&ends, index, &normalized(text.as_ref()))? {
                Ok(next) => ends = next,
                Err(reason) => {
                    failure = Some(Failure { index, reason });
                    break;
                }
            }
        }
        let best = ends.into_iter().min_by_key(|&end| self.total(end));
        let (puzzle, model) = (self.puzzle, self.puzzle.model());
        let mut steps = Vec::new();
        let mut end = self.start.clone();
        let unit_costs = model.has_unit_costs();
        let mut runs = self.runs(best.flatten()).into_iter();
        while !model.is_goal(&end.values)?
            && let Some((index, mut step)) = runs.next()
        {
            if model.is_pass(&end.values, &step.to) {
                let reason = words!(
                    "move {number} ends where it began, and a side may not pass",
                    "第 {number} 步回到了原处，而轮到的一方不能不走",
                    number = index + 1,
                );
                failure = Some(Failure { index, reason });
                break;
            }
            step.cost = model.cost(&end.values, step.moves[0])?;
            if !unit_costs {
                // Two moves to one position are one move, the cheaper.
                let to = model.canonical(&step.to);
                let others = model.steps(&end.values)?.into_iter();
                let same = others.filter(|other| model.canonical(&other.to) == to);
                step.cost = same.map(|other| other.cost).fold(step.cost, Cost::min);
            }
            end = puzzle.after(&end, &step);
            steps.push(step);
        }
        let surplus = runs.next().map(|(index, _)| index);
        let surplus = surplus.or(failure.as_ref().map(|failure| failure.index));
        if let Some(index) = surplus
            && model.is_goal(&end.values)?
        {
            let reason = words!(
                "move {number} comes after the goal is reached, where a solution ends",
                "第 {number} 步之前已经达到目标，解法应当到此为止",
                number = index + 1,
            );
            failure = Some(Failure { index, reason });
        }
        Ok(Followed {
            steps,
            end,
            failure,
        })
    }

    /// The steps of one reading, each with the written move that it begins in. Costs are left at 0.
    fn runs(&self, end: Option<usize>) -> Vec<(usize, Step)> {
        let back = std::iter::successors(end, |&at| self.trails[at].previous);
        let mut trails: Vec<&Trail> = back.map(|at| &self.trails[at]).collect();
        trails.reverse();
        let mut runs = Vec::new();
        for run in trails.chunk_by(|_, next| next.joined) {
            // A run that ends where it began is no move, so its last written part counts on its own.
            let last = run[run.len() - 1];
            let is_loop = last.state.values == self.state(run[0].previous).values;
            let split = run.partition_point(|trail| is_loop && trail.index < last.index);
            for part in <[_; 2]>::from(run.split_at(split)) {
                let Some(end) = part.last() else { continue };
                let moves = part.iter().map(|trail| trail.id).collect();
                let (to, cost) = (end.state.values.clone(), 0);
                runs.push((part[0].index, Step { moves, to, cost }));
            }
        }
        runs
    }

    /// The readings after one more written move, which all end in one position; or why there is none.
    fn read(
        &mut self,
        ends: &Ends,
        index: usize,
        text: &str,
    ) -> Result<Result<Ends, Words>, Fault> {
        let (puzzle, number) = (self.puzzle, index + 1);
        let illegal = |why: Words| {
            Ok(Err(Words::build(|lang| {
                let why = why.get(lang);
                words!(
                    "move {number} ({text}) is illegal: {why}",
                    "第 {number} 步（{text}）不合法：{why}"
                )
            })))
        };
        let before = self.state(ends[0]).clone();
        let suffix = text.rsplit_once(|c| plain_form(c) == '~');
        let suffix = suffix.and_then(|(plain, rank)| Some((plain, rank.parse::<usize>().ok()?)));
        let (plain, rank) = suffix.map_or((text, None), |(plain, rank)| (plain, Some(rank)));
        let legs = match puzzle.kind().read_step(&before, plain) {
            Ok(legs) => legs,
            Err(why) => return illegal(why),
        };
        let mut next = ends.clone();
        for leg in &legs {
            let mut forbidden = None;
            let here = next[0];
            next = self.extend(&next, index, leg, &mut forbidden)?;
            if !next.is_empty() {
                continue;
            }
            let Some(broken) = forbidden else {
                return illegal(puzzle.kind().refusal(puzzle.model(), self.state(here), leg));
            };
            return Ok(Err(Words::build(|lang| {
                let broken = broken.get(lang);
                words!("move {number} {broken}", "第 {number} 步{broken}")
            })));
        }
        let here = puzzle.model().canonical(&before.values);
        next.retain(|&end| puzzle.model().canonical(&self.state(end).values) != here);
        if next.is_empty() {
            return illegal(words!("it changes nothing", "它没有改变局面"));
        }
        match self.choose(&before, &next, plain, rank) {
            Ok(chosen) => next.retain(|&end| self.state(end).values == chosen.values),
            Err(why) => return illegal(why),
        }
        Ok(Ok(next))
    }

    /// Which of the positions that a written move can lead to is meant.
    fn choose(
        &self,
        before: &State,
        ends: &Ends,
        plain: &str,
        rank: Option<usize>,
    ) -> Result<State, Words> {
        let puzzle = self.puzzle;
        let mut states: Vec<&State> = ends.iter().map(|&end| self.state(end)).collect();
        if states.len() > 1 {
            states.sort_by_cached_key(|state| puzzle.position_text(state));
            states.dedup_by_key(|state| puzzle.model().canonical(&state.values));
        }
        if states.len() > 1 || rank.is_some() {
            // The list of steps numbers only those that it spells this way.
            let text = rank.map_or(plain.to_owned(), |rank| format!("{plain}~{rank}"));
            let listed = puzzle.steps(before).unwrap_or_default();
            if let Some((_, step)) = listed.iter().find(|(listed, _)| *listed == text)
                && ends.iter().any(|&end| self.state(end).values == step.to)
            {
                return Ok(puzzle.after(before, step));
            }
        }
        let count = states.len();
        match rank {
            None if count == 1 => Ok(states[0].clone()),
            Some(rank) if (1..=count).contains(&rank) => Ok(states[rank - 1].clone()),
            _ if count == 1 => Err(words!(
                "only one move is written that way: leave out the `~`",
                "这样写的走法只有一种，请去掉 `~`"
            )),
            _ => Err(words!(
                "{count} moves are written that way: choose from {plain}~1 to {plain}~{count}",
                "有 {count} 种走法都这样写，请从 {plain}~1 到 {plain}~{count} 中选一个"
            )),
        }
    }

    /// Every reading with one more model move, whose text is `leg`.
    fn extend(
        &mut self,
        ends: &Ends,
        index: usize,
        leg: &str,
        forbidden: &mut Option<Words>,
    ) -> Result<Ends, Fault> {
        let (puzzle, model) = (self.puzzle, self.puzzle.model());
        let mut best: Vec<Trail> = Vec::new();
        for &previous in ends {
            let before = self.state(previous);
            let key = previous.and_then(|at| model.moves[self.trails[at].id].run.ends);
            for (id, rule) in model.moves.iter().enumerate() {
                let joined = key.is_some_and(|key| rule.run.continues.contains(&key));
                if !joined && !rule.run.opens {
                    continue;
                }
                let (to, broken) = match model.attempt(&before.values, id)? {
                    Attempt::Made(to) => (to, None),
                    Attempt::Forbidden { rule, position } => (position, Some(rule)),
                    Attempt::Refused | Attempt::OutOfDomain(_) => continue,
                };
                let (moves, cost) = (vec![id], 0);
                let step = Step { moves, to, cost };
                if puzzle.kind().write_step(before, &step) != leg {
                    continue;
                }
                let state = puzzle.after(before, &step);
                if let Some(rule) = broken {
                    forbidden.get_or_insert_with(|| puzzle.kind().broken_rule(&state, rule));
                    continue;
                }
                let cost = if joined {
                    0
                } else {
                    model.cost(&before.values, id)?
                };
                let total = self.total(previous) + cost;
                let trail = Trail {
                    previous,
                    id,
                    joined,
                    index,
                    total,
                    state,
                };
                let is_alike = |kept: &&mut Trail| {
                    kept.state == trail.state && model.moves[kept.id].run.ends == rule.run.ends
                };
                match best.iter_mut().find(is_alike) {
                    Some(kept) if total < kept.total => *kept = trail,
                    Some(_) => {}
                    None => best.push(trail),
                }
            }
        }
        let first = self.trails.len();
        self.trails.extend(best);
        Ok((first..self.trails.len()).map(Some).collect())
    }
}
