//! The list of a board's moves as it grows: what each means, whose turn it is, and how they join.

use super::direction::Direction;
use super::geometry::{CellId, Geometry};
use super::piece_classes::PieceClasses;
use super::rules::Rule;
use crate::context::Context;
use crate::error::{Result, Span};
use crate::{Error, words};
use fewest_model::{Expr, Move, RunKey, Value, ValueSet};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What one of the model's moves is on the board.
#[derive(Clone, Copy)]
pub(super) struct Action {
    /// An index into the rules.
    pub rule: usize,
    /// Where the piece's first cell goes from and to; or a pattern's first and last cell.
    pub from: CellId,
    pub to: CellId,
    /// `None` for a pattern of one cell.
    pub direction: Option<Direction>,
    /// Equal for moves that go the same way.
    pub course: usize,
    /// The group that makes it, where groups take turns.
    pub turn: Option<Value>,
}

pub(super) struct Moves<'a> {
    pub geometry: &'a Geometry,
    pub classes: &'a PieceClasses,
    context: &'a Context,
    rules: &'a [Rule],
    turns: &'a [ValueSet],
    /// Each value of a cell, made once.
    constants: Vec<Expr>,
    /// The slants of leaps that follow none of the eight directions.
    slants: Vec<(isize, isize)>,
    moves: Vec<Move>,
    actions: Vec<Action>,
}

/// How a piece arrived on a cell, as far as that decides which moves continue its run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    cell: CellId,
    course: Option<usize>,
    chain: bool,
}

impl<'a> Moves<'a> {
    pub fn new(
        context: &'a Context,
        geometry: &'a Geometry,
        classes: &'a PieceClasses,
        rules: &'a [Rule],
        turns: &'a [ValueSet],
    ) -> Self {
        Self {
            geometry,
            classes,
            context,
            rules,
            turns,
            constants: (0..classes.size())
                .map(|value| Expr::constant(value.into()))
                .collect(),
            slants: Vec::new(),
            moves: Vec::new(),
            actions: Vec::new(),
        }
    }

    pub fn constant(&self, value: Value) -> Expr {
        self.constants[value as usize].clone()
    }

    /// What to blame for too many moves.
    fn span(&self) -> Span {
        let moves = self.context.table.get("moves");
        moves.map_or(self.context.table.span, |item| item.span)
    }

    pub fn spend(&self, units: usize) -> Result<()> {
        self.context.spend(units, self.span())
    }

    /// Those of `pieces` that move in each turn. With fewer than two groups there is no turn to keep.
    pub fn sides(&self, pieces: &ValueSet) -> Vec<(Option<Value>, ValueSet)> {
        match self.turns {
            [] => vec![(None, pieces.clone())],
            [only] => vec![(None, pieces.intersection(only))],
            groups => (0..)
                .map(Some)
                .zip(groups.iter().map(|group| pieces.intersection(group)))
                .collect(),
        }
    }

    pub fn course_of_leap(&mut self, down: isize, right: isize) -> usize {
        let direction = Direction::towards(down, right);
        if direction.is_orthogonal() || down.abs() == right.abs() {
            return direction.index();
        }
        let is_parallel = |&(d, r): &(isize, isize)| {
            d * right == r * down && Direction::towards(d, r) == direction
        };
        let slant = self.slants.iter().position(is_parallel).unwrap_or_else(|| {
            self.slants.push((down, right));
            self.slants.len() - 1
        });
        8 + slant
    }

    pub fn add(&mut self, action: Action, mut rule: Move) -> Result<()> {
        let size = 30 + 6 * (rule.condition.tests().len() + rule.effects.len());
        self.context.keep(size, self.span())?;
        if !rule.condition.is_impossible() {
            if self.rules[action.rule].cost != 1 {
                rule.cost = Expr::constant(self.rules[action.rule].cost);
            }
            rule.free = self.rules[action.rule].free;
            rule.effects.sort_by_key(|effect| effect.var);
            self.moves.push(rule);
            self.actions.push(action);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(Vec<Move>, Vec<Action>)> {
        self.check_costs()?;
        self.join_runs()?;
        self.take_turns()?;
        Ok((self.moves, self.actions))
    }

    /// `None` for a move that joins no run.
    fn arrival(&self, action: &Action) -> Option<Arrival> {
        let rule = &self.rules[action.rule];
        let (course, chain) = match self.context.metric {
            _ if rule.pattern().is_some() => return None,
            Some("piece") => (None, true),
            Some("line") => (Some(action.course), rule.chain),
            _ => rule.chain.then_some((None, true))?,
        };
        Some(Arrival {
            cell: action.to,
            course,
            chain,
        })
    }

    fn join_runs(&mut self) -> Result<()> {
        let arrivals: Vec<Option<Arrival>> = self
            .actions
            .iter()
            .map(|action| self.arrival(action))
            .collect();
        let distinct: BTreeSet<Arrival> = arrivals.iter().flatten().copied().collect();
        let keys: Vec<Arrival> = distinct.into_iter().collect();
        for (index, arrival) in arrivals.into_iter().enumerate() {
            let Some(arrival) = arrival else { continue };
            let from = self.actions[index].from;
            let here = keys.partition_point(|key| key.cell < from)
                ..keys.partition_point(|key| key.cell <= from);
            self.spend(here.len())?;
            let run = &mut self.moves[index].run;
            run.continues = here
                .filter(|&key| keys[key].joins(arrival))
                .map(|key| key as RunKey)
                .collect();
            run.ends = keys.binary_search(&arrival).ok().map(|key| key as RunKey);
        }
        // A key that nothing continues would only make the search look for more.
        let mut is_continued = vec![false; keys.len()];
        for &key in self.moves.iter().flat_map(|rule| &rule.run.continues) {
            is_continued[key as usize] = true;
        }
        for rule in &mut self.moves {
            rule.run.ends = rule.run.ends.filter(|&key| is_continued[key as usize]);
        }
        Ok(())
    }

    /// Moves of one piece that can share a run must cost the same.
    fn check_costs(&self) -> Result<()> {
        if self
            .rules
            .iter()
            .all(|rule| rule.cost == self.rules[0].cost)
        {
            return Ok(());
        }
        let mut ways = BTreeMap::<_, ValueSet>::new();
        for (action, rule) in self.actions.iter().zip(&self.moves) {
            if let (Some(arrival), Some(movers)) =
                (self.arrival(action), rule.condition.values_of(action.from))
            {
                let chain = arrival.chain.then_some(None);
                for way in arrival.course.map(Some).into_iter().chain(chain) {
                    let all = ways.entry((action.rule, way)).or_default();
                    *all = all.union(movers);
                }
            }
        }
        let mut costs = HashMap::new();
        for ((rule, way), movers) in ways {
            let Rule { cost, span, .. } = self.rules[rule];
            let mut others = movers
                .iter()
                .map(|mover| *costs.entry((way, mover)).or_insert(cost));
            if let Some(other) = others.find(|&other| other != cost) {
                let cause = words!(
                    "moves that cost {other} and {cost} can be part of one run",
                    "代价为 {other} 和 {cost} 的走法可能出现在同一次连走里"
                );
                return Err(Error::new(cause).at(span).hint(words!(
                    "give them one cost, or count with metric = \"move\" and no `chain`",
                    "请把它们的代价改成一样，或者改用 metric = \"move\" 且不用 `chain`"
                )));
            }
        }
        Ok(())
    }

    /// A step passes the turn with its first move; the rest of its run finds the turn passed.
    fn take_turns(&mut self) -> Result<()> {
        let (var, groups) = (self.geometry.len(), self.turns.len() as Value);
        for index in 0..self.moves.len() {
            let action = self.actions[index];
            let Some(turn) = action.turn else { continue };
            let next = (turn + 1) % groups;
            if !self.moves[index].run.continues.is_empty() {
                let mut sequel = self.moves[index].clone();
                sequel.run.opens = false;
                sequel.condition.require_value(var, next);
                self.add(action, sequel)?;
            }
            self.moves[index].run.continues.clear();
            self.moves[index].change(var, turn, next);
        }
        Ok(())
    }
}

impl Arrival {
    fn joins(self, next: Self) -> bool {
        (self.chain && next.chain) || (self.course.is_some() && self.course == next.course)
    }
}
