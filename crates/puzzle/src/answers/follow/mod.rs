//! Follows moves that are written as Fewest writes them, and says why one cannot be made.
//!
//! A written move may be several of the model's moves, and only some may join the next in a run.
//! So every reading is kept, the cheapest for each state of a run. Only the present position is
//! held, so a move costs the same time and a few bytes however many came before.

mod failure;

pub use failure::Failure;

use crate::language::error::Result;
use crate::language::file::{normalized, plain_form};
use crate::{Puzzle, State, Words, words};
use fewest_model::{Attempt, Booking, Cost, Interpreter, Meter, MoveId, RunKey, Step};
use std::cell::OnceCell;

/// The work of reading one move, beside that of trying the model's moves.
const MOVE_WORK: u64 = 200;

/// What came of following written moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Followed {
    /// The legal moves before any failure, joined into runs where that is cheaper. Free moves
    /// stand alone, at a cost of 0.
    pub steps: Vec<Step>,
    /// Where `steps` end.
    pub end: State,
    pub failure: Option<Failure>,
}

/// A move's text without its `~2`, and that number.
pub(crate) fn split_rank(text: &str) -> (&str, Option<usize>) {
    let parts = text.rsplit_once(|c| plain_form(c) == '~');
    let parts = parts.and_then(|(plain, rank)| Some((plain, Some(rank.parse().ok()?))));
    parts.unwrap_or((text, None))
}

impl Puzzle {
    /// Plays moves from the start, up to the first that is illegal or comes after a
    /// goal. For texts as people write them, there is [`Self::read`].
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
        self.follow_within(start, made, written, &Meter::default())
    }

    /// As [`Self::follow_from`]. Where `meter` stops it, the error has a limit.
    pub fn follow_within<S: AsRef<str>>(
        &self,
        start: &State,
        made: usize,
        written: &[S],
        meter: &Meter,
    ) -> Result<Followed> {
        let (mut follower, mut failure) = (Follower::new(self, start, made, meter), None);
        for text in written
            .iter()
            .flat_map(|item| item.as_ref().split_whitespace())
        {
            failure = follower.make(&normalized(text))?.err();
            if failure.is_some() {
                break;
            }
        }
        let (mut steps, mut memory) = (Vec::new(), meter.booking());
        let (end, failure) = follower.finish(failure, |step| {
            memory.grow(step.bytes())?;
            steps.push(step);
            Ok(())
        })?;
        Ok(Followed {
            steps,
            end,
            failure,
        })
    }
}

/// One of the model's moves in a reading, and the one before it.
#[derive(Clone, Copy)]
struct Trail {
    previous: Option<usize>,
    id: MoveId,
    joined: bool,
    /// The written move that it is part of.
    index: usize,
}

/// Where one reading stands.
#[derive(Clone)]
struct End {
    /// `None` at the start.
    trail: Option<usize>,
    /// The run that the next move may continue.
    run: Option<RunKey>,
    total: Cost,
    state: State,
}

/// The readings before a move, with which it can be taken back.
pub(crate) struct Before(Vec<End>);

impl Before {
    pub fn state(&self) -> &State {
        &self.0[0].state
    }
}

pub(crate) struct Follower<'a> {
    puzzle: &'a Puzzle,
    start: &'a State,
    meter: &'a Meter,
    /// Made on demand, since that looks at every move.
    interpreter: OnceCell<Interpreter<'a>>,
    trails: Vec<Trail>,
    /// They all stand at one position.
    ends: Vec<End>,
    /// The number of written moves so far.
    made: usize,
    memory: Booking,
}

impl<'a> Follower<'a> {
    pub fn new(puzzle: &'a Puzzle, start: &'a State, made: usize, meter: &'a Meter) -> Self {
        let end = End {
            trail: None,
            run: None,
            total: 0,
            state: start.clone(),
        };
        Self {
            puzzle,
            start,
            meter,
            interpreter: OnceCell::new(),
            trails: Vec::new(),
            ends: vec![end],
            made,
            memory: meter.booking(),
        }
    }

    pub fn here(&self) -> &State {
        &self.ends[0].state
    }

    pub fn made(&self) -> usize {
        self.made
    }

    pub fn interpreter(&self) -> &Interpreter<'a> {
        let new = || Interpreter::new(self.puzzle.model_of_rules(), self.meter.clone());
        self.interpreter.get_or_init(new)
    }

    /// Makes one written move, or leaves all as it was.
    pub fn make(&mut self, text: &str) -> Result<Result<Before, Failure>> {
        let (plain, rank) = split_rank(text);
        let mut next = match self.walk(text, plain)? {
            Ok(next) => next,
            Err(failure) => return Ok(Err(failure)),
        };
        if rank.is_some() || next.iter().any(|end| end.state != next[0].state) {
            match self.choose(&next, plain, rank)? {
                Ok(chosen) => next.retain(|end| end.state.values == chosen.values),
                Err(failure) => return Ok(Err(failure)),
            }
        }
        self.made += 1;
        Ok(Ok(Before(std::mem::replace(&mut self.ends, next))))
    }

    pub fn take_back(&mut self, before: Before) {
        (self.ends, self.made) = (before.0, self.made - 1);
    }

    /// The last written move, as a step with no cost.
    pub fn last_step(&self) -> Step {
        let trails = self.trails_back(&self.ends[0]);
        let own = trails.take_while(|trail| trail.index + 1 == self.made);
        let mut moves = Vec::from_iter(own.map(|trail| trail.id));
        moves.reverse();
        let (to, cost) = (self.here().values.clone(), 0);
        Step { moves, to, cost }
    }

    /// The text of the first legal move whose words `is_told` accepts.
    pub fn told_move(&self, mut is_told: impl FnMut(&Words) -> bool) -> Result<Option<String>> {
        let (puzzle, here, interpreter) = (self.puzzle, self.here(), self.interpreter());
        let mut is_meant = |step: &Step| is_told(&puzzle.step_words(here, step));
        if interpreter.has_free_moves() {
            let mut moves = puzzle.moves_within(here, self.meter)?.into_iter();
            return Ok(moves.find(|(_, step)| is_meant(step)).map(|(text, _)| text));
        }
        let step = interpreter.find_step(here.values(), is_meant);
        let step = step.map_err(|halt| puzzle.halted(halt))?;
        step.map(|step| puzzle.step_text_within(here, &step, self.meter))
            .transpose()
    }

    /// Keeps the next move from joining the last in a run.
    pub fn end_run(&mut self) {
        self.ends.iter_mut().for_each(|end| end.run = None);
    }

    /// How many different positions a text can lead to.
    pub fn outcomes(mut self, text: &str) -> Result<usize> {
        let ends = self.walk(text, text)?.unwrap_or_default();
        Ok(self.distinct(&ends).len())
    }

    fn trails_back(&self, end: &End) -> impl Iterator<Item = Trail> {
        let places = std::iter::successors(end.trail, |&at| self.trails[at].previous);
        places.map(|at| self.trails[at])
    }

    /// The readings after a written move, or why there is none.
    fn walk(&mut self, text: &str, plain: &str) -> Result<Result<Vec<End>, Failure>> {
        let (kind, model, index) = (self.puzzle.kind(), self.puzzle.model_of_rules(), self.made);
        let illegal = |why| Ok(Err(Failure::illegal(index, text, why)));
        let index_of_texts = self
            .puzzle
            .moves_by_text()
            .filter(|_| kind.takes_texts_as_they_are());
        let legs = match index_of_texts.is_some_and(|texts| texts.contains_key(plain)) {
            true => Ok(vec![plain.to_owned()]),
            false => kind.read_step(self.puzzle.model_of_rules(), self.here(), plain),
        };
        let legs = match legs {
            Ok(legs) => legs,
            Err(why) => return illegal(why),
        };
        let mut reached: Option<Vec<End>> = None;
        for leg in &legs {
            let ends = reached.as_ref().unwrap_or(&self.ends);
            let mut forbidden = None;
            let extended = self.extend(ends, leg, &mut forbidden)?;
            match forbidden {
                _ if !extended.is_empty() => {}
                Some(deed) => return Ok(Err(Failure::doing(index, deed))),
                None => return illegal(kind.refusal(model, &ends[0].state, leg)),
            }
            self.memory.grow(2 * size_of::<Trail>() * extended.len())?;
            let keep = |(trail, end): (Trail, End)| {
                self.trails.push(trail);
                let trail = Some(self.trails.len() - 1);
                End { trail, ..end }
            };
            reached = Some(extended.into_iter().map(keep).collect());
        }
        let mut next = reached.unwrap_or_default();
        if !kind.counts_idle_moves() {
            next.retain(|end| !model.is_same(&end.state.values, &self.here().values));
        }
        match next.is_empty() {
            true => illegal(words!("it changes nothing", "它没有改变局面")),
            false => Ok(Ok(next)),
        }
    }

    /// Every reading with one more of the model's moves, whose text is `leg`.
    fn extend(
        &self,
        ends: &[End],
        leg: &str,
        forbidden: &mut Option<Words>,
    ) -> Result<Vec<(Trail, End)>> {
        let (puzzle, model) = (self.puzzle, self.puzzle.model_of_rules());
        let indexed = puzzle.moves_by_text();
        let listed = indexed
            .and_then(|index| index.get(leg))
            .into_iter()
            .flatten();
        let unlisted = 0..indexed.map_or(model.moves.len(), |_| 0);
        self.meter.spend(MOVE_WORK + unlisted.len() as u64)?;
        let mut best: Vec<(Trail, End)> = Vec::new();
        for (from, id) in ends.iter().flat_map(|end| {
            let ids = listed.clone().copied().chain(unlisted.clone());
            ids.map(move |id| (end, id))
        }) {
            let (rule, before) = (&model.moves[id], &from.state);
            let joined = (from.run).is_some_and(|key| rule.run.continues.contains(&key));
            if !joined && !rule.run.opens {
                continue;
            }
            let (to, broken) = match self.attempt(before, id)? {
                Attempt::Made(to) => (to, None),
                Attempt::Forbidden { rule, position } => (position, Some(rule)),
                Attempt::Refused | Attempt::OutOfDomain(_) => continue,
            };
            self.meter.spend(to.len() as u64)?;
            let (moves, cost) = (vec![id], 0);
            let step = Step { moves, to, cost };
            if indexed.is_none() && puzzle.kind().write_step(before, &step) != leg {
                continue;
            }
            let state = puzzle.after(before, &step);
            if let Some(rule) = broken {
                forbidden.get_or_insert_with(|| puzzle.kind().broken_rule(&state, rule));
                continue;
            }
            let cost = if joined {
                Ok(0)
            } else {
                model.cost(&before.values, id)
            };
            let total = from.total + cost.map_err(|fault| puzzle.fault(fault))?;
            let (previous, index) = (from.trail, self.made);
            let trail = Trail {
                previous,
                id,
                joined,
                index,
            };
            let end = End {
                trail: None,
                run: rule.run.ends,
                total,
                state,
            };
            let is_alike = |kept: &End| kept.run == end.run && kept.state == end.state;
            match best.iter_mut().find(|(_, kept)| is_alike(kept)) {
                Some(kept) if total < kept.1.total => *kept = (trail, end),
                Some(_) => {}
                None => best.push((trail, end)),
            }
        }
        Ok(best)
    }

    fn attempt(&self, before: &State, id: MoveId) -> Result<Attempt> {
        let (puzzle, model) = (self.puzzle, self.puzzle.model_of_rules());
        match model.moves[id].stages.is_empty() && model.never.is_empty() {
            true => (model.attempt(&before.values, id)).map_err(|fault| puzzle.fault(fault)),
            false => {
                (self.interpreter().attempt(&before.values, id)).map_err(|it| puzzle.halted(it))
            }
        }
    }

    /// The different positions of `ends`, in the order of their texts.
    fn distinct<'e>(&self, ends: &'e [End]) -> Vec<&'e State> {
        let mut states = Vec::from_iter(ends.iter().map(|end| &end.state));
        if states.len() > 1 {
            states.sort_by_cached_key(|state| self.puzzle.position_text(state));
            states.dedup_by_key(|state| self.puzzle.model_of_rules().canonical(&state.values));
        }
        states
    }

    /// Which of the positions that a written move can lead to is meant.
    fn choose(
        &self,
        ends: &[End],
        plain: &str,
        rank: Option<usize>,
    ) -> Result<Result<State, Failure>> {
        let text = rank.map_or(plain.to_owned(), |rank| format!("{plain}~{rank}"));
        let states = self.distinct(ends);
        if states.len() > 1 || rank.is_some() {
            // The list of moves numbers only those that it spells this way.
            let listed = self.puzzle.moves_within(self.here(), self.meter)?;
            if let Some((_, step)) = listed.iter().find(|(listed, _)| *listed == text)
                && let Some(end) = ends.iter().find(|end| end.state.values == step.to)
            {
                return Ok(Ok(end.state.clone()));
            }
        }
        let count = states.len();
        let why = match rank {
            None if count == 1 => return Ok(Ok(states[0].clone())),
            Some(rank) if (1..=count).contains(&rank) => return Ok(Ok(states[rank - 1].clone())),
            _ if count == 1 => words!(
                "only one move is written that way: leave out the `~`",
                "这样写的走法只有一种，请去掉 `~`"
            ),
            _ => words!(
                "{count} moves are written that way: choose from {plain}~1 to {plain}~{count}",
                "有 {count} 种走法都这样写，请从 {plain}~1 到 {plain}~{count} 中选一个"
            ),
        };
        Ok(Err(Failure::unreadable(self.made, &text, why)))
    }

    /// Gives `keep` each step of the cheapest reading, up to the first goal. Returns where they
    /// end, and the first failure: `failure`, unless there was one that only shows in whole runs.
    pub fn finish(
        self,
        failure: Option<Failure>,
        mut keep: impl FnMut(Step) -> Result<()>,
    ) -> Result<(State, Option<Failure>)> {
        let (puzzle, model) = (self.puzzle, self.puzzle.model_of_rules());
        let is_goal = |state: &State| {
            model
                .meets_goal(&state.values)
                .map_err(|it| puzzle.fault(it))
        };
        let surplus = |index| {
            let deed = words!(
                "comes after the goal is reached, where a solution ends",
                "之前已经达到目标，解法应当到此为止"
            );
            Some(Failure::doing(index, deed))
        };
        let best = self.ends.iter().min_by_key(|end| end.total);
        let mut trails = Vec::from_iter(best.into_iter().flat_map(|end| self.trails_back(end)));
        trails.reverse();
        let mut here = self.start.clone();
        for run in trails.chunk_by(|_, next| next.joined) {
            for (index, mut step) in self.steps_of(&here, run)? {
                if is_goal(&here)? {
                    return Ok((here, surplus(index)));
                } else if model.is_pass(&here.values, &step.to) {
                    let deed = words!(
                        "ends where it began, and a side may not pass",
                        "回到了原处，而轮到的一方不能不走"
                    );
                    return Ok((here, Some(Failure::doing(index, deed))));
                }
                step.cost = self.cost_of(&here, &step)?;
                here = puzzle.after(&here, &step);
                keep(step)?;
            }
        }
        let failure = match failure {
            Some(failure) if failure.unread.is_none() && is_goal(&here)? => surplus(failure.index),
            other => other,
        };
        Ok((here, failure))
    }

    /// A run as a step, with the written move that it begins in. A run that ends where it began
    /// is no move, so then its last written part counts on its own.
    fn steps_of(&self, before: &State, run: &[Trail]) -> Result<Vec<(usize, Step)>> {
        let model = self.puzzle.model_of_rules();
        let step = |from: &[u32], part: &[Trail]| -> Result<(usize, Step)> {
            let mut to = model.after(from, part[0].id);
            for trail in &part[1..] {
                self.meter.spend(to.len() as u64 / 8 + 1)?;
                to = model.after(&to, trail.id);
            }
            self.meter.spend(MOVE_WORK + to.len() as u64)?;
            let (moves, cost) = (part.iter().map(|trail| trail.id).collect(), 0);
            Ok((part[0].index, Step { moves, to, cost }))
        };
        let whole = step(&before.values, run)?;
        let split = run.partition_point(|trail| trail.index < run[run.len() - 1].index);
        if whole.1.to != before.values || split == 0 {
            return Ok(vec![whole]);
        }
        let out = step(&before.values, &run[..split])?;
        let back = step(&out.1.to, &run[split..])?;
        Ok(vec![out, back])
    }

    /// Two moves to one position are one move, the cheaper.
    fn cost_of(&self, before: &State, step: &Step) -> Result<Cost> {
        let (puzzle, model) = (self.puzzle, self.puzzle.model_of_rules());
        let own = model.cost(&before.values, step.moves[0]);
        let own = own.map_err(|fault| puzzle.fault(fault))?;
        if own <= 1 || self.interpreter().has_free_moves() {
            return Ok(own);
        }
        let cheapest = self.interpreter().step_to(&before.values, &step.to);
        let cheapest = cheapest.map_err(|halt| puzzle.halted(halt))?;
        Ok(cheapest.map_or(own, |other| other.cost.min(own)))
    }
}
