//! Steps and single moves as text.
//!
//! A search finds steps. With free moves a step is many moves, which people see one by one.

use crate::answers::follow::Follower;
use crate::language::error::Result;
use crate::puzzle::MovesByText;
use crate::{Error, Puzzle, State};
use fewest_model::{Attempt, Halt, Interpreter, Meter, MoveId, Step};
use std::collections::HashMap;

impl Puzzle {
    /// Every step from a position with its text, in the model's order.
    pub fn steps(&self, state: &State) -> Result<Vec<(String, Step)>> {
        self.steps_within(state, &Meter::default())
    }

    /// As [`Self::steps`]. Where `meter` stops it, the error has an [`Error::limit`].
    pub fn steps_within(&self, state: &State, meter: &Meter) -> Result<Vec<(String, Step)>> {
        let interpreter = Interpreter::new(self.model_of_rules(), meter.clone());
        let steps = interpreter.steps(&state.values);
        let steps = steps.map_err(|halt| self.halted(halt))?;
        if !interpreter.has_free_moves() {
            return self.with_texts(state, steps, meter);
        }
        let write = |step: Step| Ok((self.step_text_within(state, &step, meter)?, step));
        steps.into_iter().map(write).collect()
    }

    /// What a player can do next, with its text: each step or, with free moves, each single move.
    pub fn moves(&self, state: &State) -> Result<Vec<(String, Step)>> {
        self.moves_within(state, &Meter::default())
    }

    /// As [`Self::moves`]. Where `meter` stops it, the error has an [`Error::limit`].
    pub fn moves_within(&self, state: &State, meter: &Meter) -> Result<Vec<(String, Step)>> {
        let model = self.model_of_rules();
        if !model.has_free_moves() {
            return self.steps_within(state, meter);
        }
        let (interpreter, mut memory) = (Interpreter::new(model, meter.clone()), meter.booking());
        let (mut steps, mut index_of) = (Vec::<Step>::new(), HashMap::new());
        for id in 0..model.moves.len() {
            let attempt = interpreter.attempt(&state.values, id);
            let Attempt::Made(to) = attempt.map_err(|halt| self.halted(halt))? else {
                continue;
            };
            if model.is_same(&to, &state.values) {
                continue;
            }
            let cost = model.cost(&state.values, id);
            let (moves, cost) = (vec![id], cost.map_err(|fault| self.fault(fault))?);
            let index = *index_of.entry(model.canonical(&to)).or_insert(steps.len());
            let step = Step { moves, to, cost };
            memory.grow(2 * step.bytes())?;
            match steps.get_mut(index) {
                None => steps.push(step),
                Some(kept) if cost < kept.cost => *kept = step,
                Some(_) => {}
            }
        }
        self.with_texts(state, steps, meter)
    }

    /// Steps that would read alike get `~1`, `~2`, in the order of the positions that they lead to.
    fn with_texts(
        &self,
        state: &State,
        steps: Vec<Step>,
        meter: &Meter,
    ) -> Result<Vec<(String, Step)>> {
        let (mut listed, mut memory) = (Vec::new(), meter.booking());
        let mut sharing: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, step) in steps.into_iter().enumerate() {
            let text = self.kind().write_step(state, &step);
            memory.grow(step.bytes() + 2 * text.len())?;
            sharing.entry(text.clone()).or_default().push(index);
            listed.push((text, step));
        }
        for mut group in sharing.into_values().filter(|group| group.len() > 1) {
            group.sort_by_cached_key(|&i| self.position_text(&self.after(state, &listed[i].1)));
            for (rank, index) in group.into_iter().enumerate() {
                listed[index].0 += &format!("~{}", rank + 1);
            }
        }
        Ok(listed)
    }

    /// Whether it is several moves that people see one by one. A run is one move to them.
    pub(crate) fn is_compound(&self, step: &Step) -> bool {
        step.moves.len() > 1 && self.model_of_rules().moves[step.moves[0]].free
    }

    /// A step as the moves that a player makes. A free one costs 0.
    pub fn spell_out(&self, before: &State, step: &Step) -> impl Iterator<Item = Step> {
        let (model, is_compound) = (self.model_of_rules(), self.is_compound(step));
        let mut here = before.values.clone();
        let singles = step
            .moves
            .iter()
            .filter(move |_| is_compound)
            .map(move |&id| {
                here = model.after(&here, id);
                let cost = if model.moves[id].free { 0 } else { step.cost };
                let (moves, to) = (vec![id], here.clone());
                Step { moves, to, cost }
            });
        singles.chain((!is_compound).then(|| step.clone()))
    }

    /// The last of a step's moves, and the position that it is made from.
    pub(crate) fn last_move(&self, before: &State, step: &Step) -> (State, Step) {
        let mut last: Option<(State, Step)> = None;
        for single in self.spell_out(before, step) {
            let here = last.map_or_else(|| before.clone(), |(at, made)| self.after(&at, &made));
            last = Some((here, single));
        }
        last.expect("a step has a move")
    }

    /// The text of a step, with `~1` or `~2` where others would share it. Free moves are written
    /// out, with spaces between.
    pub fn step_text(&self, before: &State, step: &Step) -> String {
        let text = self.step_text_within(before, step, &Meter::default());
        text.unwrap_or_else(|_| self.kind().write_step(before, step))
    }

    /// As [`Self::step_text`].
    ///
    /// # Errors
    /// If `meter` stops it, or an expression fails in a move that reads alike.
    pub fn step_text_within(&self, before: &State, step: &Step, meter: &Meter) -> Result<String> {
        if self.is_compound(step) {
            let (mut here, mut texts) = (before.clone(), Vec::new());
            for single in self.spell_out(before, step) {
                texts.push(self.step_text_within(&here, &single, meter)?);
                here = self.after(&here, &single);
            }
            return Ok(texts.join(" "));
        }
        let plain = self.kind().write_step(before, step);
        // Reading one text is far less work than listing every step.
        if !self.kind().steps_can_share_text()
            || Follower::new(self, before, 0, meter).outcomes(&plain)? == 1
        {
            return Ok(plain);
        }
        let mut listed = self.moves_within(before, meter)?.into_iter();
        let listed = listed.find(|(_, other)| other.to == step.to);
        Ok(listed.map_or(plain, |(text, _)| text))
    }

    /// `None` where the text of a move depends on the position.
    pub(crate) fn moves_by_text(&self) -> Option<&MovesByText> {
        let index = || {
            let mut index = MovesByText::new();
            for (id, rule) in self.model_of_rules().moves.iter().enumerate() {
                let text = self.kind().fixed_text(id, rule)?;
                index.entry(text).or_default().push(id);
            }
            Some(index)
        };
        self.derived().moves_by_text.get_or_init(index).as_ref()
    }

    /// Whether no move at all can be made from the start.
    pub(crate) fn is_stuck(&self) -> bool {
        let (model, start) = (self.model_of_rules(), &self.start().values);
        let is_barred = |id: MoveId| match model.attempt(start, id) {
            Ok(Attempt::Made(to)) => !model.moves[id].run.opens || model.is_same(&to, start),
            other => other.is_ok(),
        };
        (0..model.moves.len()).all(is_barred)
    }

    /// Moves, each with the position before it, in the file's `notation` if it has one.
    pub fn notation_text(&self, mut steps: impl Iterator<Item = (State, Step)>) -> Option<String> {
        self.kind().notation_text(&mut steps)
    }

    /// The same as a line of arrows, where a direction says which move is meant and the file has
    /// no `notation`.
    pub fn arrows(&self, mut steps: impl Iterator<Item = (State, Step)>) -> Option<String> {
        self.kind().arrows(self.model_of_rules(), &mut steps)
    }

    /// For Sokoban: how many of these moves push.
    pub fn pushes(&self, moves: &[MoveId]) -> Option<u64> {
        self.kind().pushes(moves)
    }

    /// The error for a job that a fault or a limit ended.
    pub fn halted(&self, halt: Halt) -> Error {
        match halt {
            Halt::Fault(fault) => self.fault(fault),
            Halt::Limit(limit) => limit.into(),
        }
    }
}
