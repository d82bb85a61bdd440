//! What happens by itself after a move: sliding on ice, falling, many pieces going at once.

use crate::{
    Clear, Condition, Effect, Fault, FaultKind, Halt, Meter, Model, MoveId, Position, Site, Value,
    VarId,
};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

/// Consequences that are still going after this many have been applied count as endless.
pub const MAX_CONSEQUENCES: usize = 1_000_000;

/// An index into [`Model::stages`].
pub type StageId = usize;

/// Rules of which the first that matches is applied.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stage {
    pub rules: Vec<Consequence>,
    /// Whether that is done again and again until none matches, or at most once.
    pub repeats: bool,
}

/// A rule that costs nothing and that nobody chooses. Where it matches it is applied, whether or
/// not that changes anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Consequence {
    pub condition: Condition,
    /// As those of a move, but they neither fail nor leave their domains.
    pub effects: Vec<Effect>,
    /// In place of effects. It then matches only where this has something to empty.
    pub clear: Option<Clear>,
    /// It matches only if this variable has been *written*: filled, cleared or named by an effect,
    /// by the move or by a consequence so far, whether or not that changed it.
    pub needs_written: Option<VarId>,
    /// To blame if it never comes to an end.
    pub site: Option<Site>,
}

/// The position and the move at which consequences were last found to be endless. A [`Fault`] is
/// too small to hold them. Clones share it, and it is no part of what a model means.
#[derive(Clone, Debug, Default)]
pub struct Witness(Arc<Mutex<Option<(Position, MoveId)>>>);

impl Witness {
    pub fn get(&self) -> Option<(Position, MoveId)> {
        self.0.lock().ok()?.clone()
    }

    fn set(&self, position: &[Value], id: MoveId) {
        if let Ok(mut witness) = self.0.lock() {
            *witness = Some((position.to_vec(), id));
        }
    }
}

impl PartialEq for Witness {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Witness {}

impl Hash for Witness {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Consequence {
    /// The variables that it assigns to, if it is applied at `position`.
    pub fn written(&self, position: &[Value]) -> Vec<VarId> {
        match &self.clear {
            Some(clear) => clear.cells(position),
            None => self.effects.iter().map(|effect| effect.var).collect(),
        }
    }

    /// Assigns all its effects at once, or makes its clear.
    pub fn apply(&self, position: &mut [Value]) {
        if let Some(clear) = &self.clear {
            (clear.cells(position).into_iter()).for_each(|cell| position[cell] = 0);
        }
        let value = |effect: &Effect| effect.value.eval(position).map_or(0, |new| new as Value);
        let values: smallvec::SmallVec<[Value; 8]> = self.effects.iter().map(value).collect();
        for (effect, value) in self.effects.iter().zip(values) {
            position[effect.var] = value;
        }
    }
}

impl Stage {
    fn first_match(
        &self,
        position: &[Value],
        written: &[bool],
        meter: &Meter,
    ) -> Result<Option<usize>, Halt> {
        meter.spend(self.rules.len() as u64)?;
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.needs_written.is_none_or(|var| written[var]) {
                if let Some(clear) = &rule.clear {
                    meter.spend(4 * clear.grid.cells() as u64)?;
                    if clear.cells(position).is_empty() {
                        continue;
                    }
                }
                if !rule.condition.when().is_empty() {
                    meter.spend(rule.condition.work())?;
                }
                if rule.condition.holds(position)? {
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }
}

impl Model {
    pub fn has_consequences(&self) -> bool {
        self.moves.iter().any(|rule| !rule.stages.is_empty())
    }

    /// The consequences of a legal move, in the order in which they are applied: each as a stage
    /// and an index into its rules.
    pub fn consequences(&self, position: &[Value], id: MoveId) -> Vec<(StageId, usize)> {
        let (mut next, mut applied) = (position.to_vec(), Vec::new());
        if self.write_effects(id, position, &mut next) == Ok(None) {
            let note = |stage, index, _: &[VarId]| applied.push((stage, index));
            _ = self.settle(id, position, &mut next, &Meter::default(), note);
        }
        applied
    }

    /// Runs the stages of move `id` on `next`, which its effects have made of `position`.
    /// `note` hears of each consequence, and of the variables that it writes.
    pub(crate) fn settle(
        &self,
        id: MoveId,
        position: &[Value],
        next: &mut [Value],
        meter: &Meter,
        mut note: impl FnMut(StageId, usize, &[VarId]),
    ) -> Result<(), Halt> {
        let rule = &self.moves[id];
        if rule.stages.is_empty() {
            return Ok(());
        }
        let mut written = vec![false; next.len()];
        for var in self.written(id, position) {
            written[var] = true;
        }
        for &stage_id in &rule.stages {
            let stage = &self.stages[stage_id];
            // Brent's cycle detection: each state is compared with that at the last power of two.
            let mut checkpoint = (Vec::new(), Vec::new());
            for count in 1usize.. {
                let Some(index) = stage.first_match(next, &written, meter)? else {
                    break;
                };
                let consequence = &stage.rules[index];
                let vars = consequence.written(next);
                consequence.apply(next);
                vars.iter().for_each(|&var| written[var] = true);
                note(stage_id, index, &vars);
                if !stage.repeats {
                    break;
                }
                if count > MAX_CONSEQUENCES || (checkpoint.0 == next && checkpoint.1 == written) {
                    self.endless.set(position, id);
                    let (kind, site) = (FaultKind::Endless, consequence.site);
                    return Err(Fault { kind, site }.into());
                }
                if count.is_power_of_two() {
                    checkpoint = (next.to_vec(), written.clone());
                }
            }
        }
        Ok(())
    }
}
