//! Consequences on packed positions: the same index as for moves finds the first that matches.

use super::Machine;
use super::compiled::Compiled;
use super::falls::Falls;
use super::layout::Layout;
use super::rule::{Origin, Rule};
use super::select::{BLOCK, Block, blocks};
use crate::resources::budget::{Budget, Reservation};
use crate::resources::cpu::accelerated;
use fewest_model::{Attempt, Effect, Fault, Limit, Model, MoveId};
use smallvec::SmallVec;

/// After this many, the interpreter takes over, since it can tell an endless loop.
const MAX_FIRINGS: usize = 4096;

/// A bit for each variable.
type Written = SmallVec<[u64; 8]>;

#[derive(Default)]
pub(super) struct Stage {
    pub rules: Vec<Rule>,
    /// The first of them, and how many those are. `compiled` and `blocks` have the others.
    falls: Falls,
    pub falling: usize,
    compiled: Vec<Compiled>,
    blocks: Vec<Block>,
    /// Whether any rule asks what has been written.
    tracks_writes: bool,
}

/// Takes the consequences out of `rules`, as a stage for each of the model's.
pub(super) fn take_stages(
    model: &Model,
    layout: &Layout,
    rules: &mut Vec<Rule>,
    sample: &[u64],
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Stage>, Limit> {
    let mut stages = Vec::from_iter(model.stages.iter().map(|_| Stage::default()));
    for rule in rules.extract_if(.., |rule| matches!(rule.origin, Origin::Consequence(..))) {
        if let Origin::Consequence(id, index) = rule.origin {
            let stage = &mut stages[id];
            stage.tracks_writes |= model.stages[id].rules[index].needs_written.is_some();
            stage.rules.push(rule);
        }
    }
    // Falls do not say what they write.
    let tracks_writes = stages.iter().any(|stage| stage.tracks_writes);
    for (stage, source) in stages.iter_mut().zip(&model.stages) {
        if source.repeats && !tracks_writes {
            (stage.falls, stage.falling) = Falls::leading(layout, &stage.rules);
        }
        let others = &stage.rules[stage.falling..];
        let compile = |rule| Compiled::new(layout, &model.domains, rule);
        stage.compiled = others.iter().map(compile).collect();
        stage.blocks = blocks(
            layout,
            others,
            sample,
            |var| layout.is_small(var),
            memory,
            budget,
        )?;
    }
    Ok(stages)
}

fn note(effects: &[Effect], written: &mut Written) {
    if !written.is_empty() {
        effects
            .iter()
            .for_each(|effect| written[effect.var / 64] |= 1 << (effect.var % 64));
    }
}

impl Machine {
    /// Notes the cells that a flood or a clear has changed.
    fn note_changes(&self, before: &[u64], after: &[u64], written: &mut Written) {
        for (var, field) in self
            .layout
            .fields
            .iter()
            .enumerate()
            .take(64 * written.len())
        {
            written[var / 64] |= u64::from(field.get(before) != field.get(after)) << (var % 64);
        }
    }

    /// Runs the stages of move `id` on `next`, which its effects have made of `key`.
    #[inline(never)]
    pub(super) fn settle(&self, id: MoveId, key: &[u64], next: &mut [u64]) -> Result<bool, Fault> {
        let source = &self.model.moves[id];
        let mut written = Written::new();
        if source
            .stages
            .iter()
            .any(|&stage| self.stages[stage].tracks_writes)
        {
            written.resize(self.model.domains.len().div_ceil(64), 0);
        }
        note(&source.effects, &mut written);
        if source.fill.is_some() {
            self.note_changes(key, next, &mut written);
        }
        accelerated(
            #[inline(always)]
            || {
                let mut firings = 0;
                for &stage in &source.stages {
                    loop {
                        firings += self.stages[stage].falls.land(next);
                        if firings > MAX_FIRINGS {
                            return self.interpret(id, key, next);
                        }
                        if !(self.fire_first(stage, next, &mut written)?
                            && self.model.stages[stage].repeats)
                        {
                            break;
                        }
                        firings += 1;
                    }
                }
                Ok(true)
            },
        )
    }

    /// Applies the first rule of a stage that matches, and says whether there was one.
    #[inline(always)]
    fn fire_first(&self, id: usize, key: &mut [u64], written: &mut Written) -> Result<bool, Fault> {
        let stage = &self.stages[id];
        for (number, block) in stage.blocks.iter().enumerate() {
            for (part, mut rules) in block.select(key).0.into_iter().enumerate() {
                while rules != 0 {
                    let rule = number * BLOCK + part * 64 + rules.trailing_zeros() as usize;
                    rules &= rules - 1;
                    let Origin::Consequence(_, index) = stage.rules[stage.falling + rule].origin
                    else {
                        continue;
                    };
                    let source = &self.model.stages[id].rules[index];
                    if source
                        .needs_written
                        .is_some_and(|var| written[var / 64] >> (var % 64) & 1 == 0)
                    {
                        continue;
                    }
                    let before = SmallVec::<[u64; 8]>::from_slice(key);
                    let clear =
                        (self.region_rules.as_ref()).and_then(|it| it.clears[id][index].as_ref());
                    if clear.is_some_and(|clear| !clear(key)) {
                        continue;
                    }
                    if stage.compiled[rule].apply(&self.layout, &before, key)? {
                        note(&source.effects, written);
                        clear.inspect(|_| self.note_changes(&before, key, written));
                        return Ok(true);
                    }
                    key.copy_from_slice(&before);
                }
            }
        }
        Ok(false)
    }

    #[cold]
    pub(super) fn interpret(
        &self,
        id: MoveId,
        key: &[u64],
        next: &mut [u64],
    ) -> Result<bool, Fault> {
        let Attempt::Made(position) = self.model.attempt(&self.unpack(key), id)? else {
            return Ok(false);
        };
        next.copy_from_slice(&self.pack(&position));
        Ok(true)
    }
}
