//! How a board's moves join into runs, and pass the turn.

use super::geometry::CellId;
use super::moves::{Action, Grounder};
use super::rules::Rule;
use crate::language::error::Result;
use crate::{Error, words};
use fewest_model::{RunKey, Value, ValueSet};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// How a piece arrived on a cell, as far as that decides which moves continue its run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    cell: CellId,
    course: Option<usize>,
    chain: bool,
}

impl Grounder<'_> {
    /// `None` for a move that joins no run.
    fn arrival(&self, action: &Action) -> Option<Arrival> {
        let rule = &self.rules[action.rule];
        let (course, chain) = match self.context.metric {
            _ if !rule.moves_one_piece() => return None,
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

    pub fn join_runs(&mut self) -> Result<()> {
        let arrivals: Vec<Option<Arrival>> = self
            .ground
            .actions
            .iter()
            .map(|action| self.arrival(action))
            .collect();
        let staying =
            (arrivals.iter().zip(&self.ground.actions)).filter(|(_, action)| !action.is_exit());
        let distinct: BTreeSet<Arrival> = staying.filter_map(|(arrival, _)| *arrival).collect();
        let keys: Vec<Arrival> = distinct.into_iter().collect();
        for (index, arrival) in arrivals.into_iter().enumerate() {
            let Some(arrival) = arrival else { continue };
            let action = self.ground.actions[index];
            let from = action.from;
            let here = keys.partition_point(|key| key.cell < from)
                ..keys.partition_point(|key| key.cell <= from);
            self.spend(here.len())?;
            let run = &mut self.ground.moves[index].run;
            run.continues = here
                .filter(|&key| keys[key].joins(arrival))
                .map(|key| key as RunKey)
                .collect();
            let key = keys
                .binary_search(&arrival)
                .ok()
                .filter(|_| !action.is_exit());
            run.ends = key.map(|key| key as RunKey);
        }
        // Drop the keys that no move continues, so that the search does not try to extend those runs.
        let mut is_continued = vec![false; keys.len()];
        for &key in self
            .ground
            .moves
            .iter()
            .flat_map(|rule| &rule.run.continues)
        {
            is_continued[key as usize] = true;
        }
        for rule in &mut self.ground.moves {
            rule.run.ends = rule.run.ends.filter(|&key| is_continued[key as usize]);
        }
        Ok(())
    }

    /// Moves of one piece that can share a run must cost the same.
    pub fn check_costs(&self) -> Result<()> {
        if self
            .rules
            .iter()
            .all(|rule| rule.cost == self.rules[0].cost)
        {
            return Ok(());
        }
        let mut ways = BTreeMap::<_, ValueSet>::new();
        for (action, rule) in self.ground.actions.iter().zip(&self.ground.moves) {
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

    /// The first move of a step passes the turn. So a move that can continue a run gets a copy that
    /// requires the next group's turn and leaves it.
    pub fn take_turns(&mut self) -> Result<()> {
        let (var, groups) = (self.geometry.len(), self.board.turns.len() as Value);
        for index in 0..self.ground.moves.len() {
            let action = self.ground.actions[index];
            let Some(turn) = action.turn else { continue };
            let next = (turn + 1) % groups;
            if !self.ground.moves[index].run.continues.is_empty() {
                let mut sequel = self.ground.moves[index].clone();
                sequel.run.opens = false;
                sequel.condition.require_value(var, next);
                self.push(action, sequel)?;
            }
            self.ground.moves[index].run.continues.clear();
            self.ground.moves[index].change(var, turn, next);
        }
        Ok(())
    }
}

impl Arrival {
    fn joins(self, next: Self) -> bool {
        (self.chain && next.chain) || (self.course.is_some() && self.course == next.course)
    }
}
