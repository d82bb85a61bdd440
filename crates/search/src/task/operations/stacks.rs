//! Moves between stacks, made on their strings.
//!
//! `allow` is asked about many targets at once, so a part of it that reads no target is evaluated
//! once for each source.

use super::formula::{Compiler, Formula, Scene};
use super::strings::{Slot, append_as_words};
use super::{Shape, Strings, Transitions};
use crate::Limit;
use crate::resources::budget::{Reservation, Work};
use crate::task::any_holds;
use fewest_model::{Argument, Cost, Expr, Fault, Model, Op, Stacks, Take, Value};
use smallvec::SmallVec;
use std::ops::Range;

/// Some of 64 neighbouring slots, as bits.
type Targets = u64;
const BLOCK: usize = Targets::BITS as usize;

/// About what one compiled operation of an expression takes.
const BYTES_PER_NODE: usize = 80;

type Bytes = SmallVec<[u8; 256]>;
type Contents<'a> = SmallVec<[&'a [u8]; 96]>;

pub(super) struct StackMoves {
    shape: Shape,
    take: Take,
    allow: Guard,
    never: Option<Formula>,
    goal: Formula,
    is_reversible: bool,
    /// About the work of asking `allow` for one source, and of making one successor.
    source_work: Work,
    successor_work: Work,
}

/// `allow`, split at its outer connectives.
enum Guard {
    /// It does not depend on the target.
    Once(Formula),
    /// It depends on nothing else. There is a set for each block of slots.
    Among(Vec<Targets>),
    Each(Formula),
    All(Vec<Self>),
    Any(Vec<Self>),
    If(Box<[Self; 3]>),
}

impl Guard {
    fn new(expr: &Expr, vars: usize, compiler: &mut Compiler) -> Self {
        let (read, target) = (expr.vars(), vars + Argument::Target as usize);
        if read.last() < Some(&target) {
            return Self::Once(compiler.formula(expr));
        }
        if read == [target] && !expr.can_fail() {
            let holds = |slot: &Slot| expr.eval_with(&|_| slot.stack as Value) != Ok(0);
            let set = |slots: &[Slot]| {
                slots
                    .iter()
                    .rfold(0, |set, slot| set << 1 | Targets::from(holds(slot)))
            };
            return Self::Among(compiler.shape.slots.chunks(BLOCK).map(set).collect());
        }
        let mut part = |part| Self::new(part, vars, compiler);
        match expr.op() {
            Op::All(parts) => Self::All(parts.iter().map(part).collect()),
            Op::Any(parts) => Self::Any(parts.iter().map(part).collect()),
            Op::If([test, yes, no]) => Self::If(Box::new([part(test), part(yes), part(no)])),
            _ => Self::Each(compiler.formula(expr)),
        }
    }
}

#[inline(always)]
fn members(mut targets: Targets) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (targets != 0).then(|| targets.trailing_zeros() as usize);
        targets &= targets.wrapping_sub(1);
        member
    })
}

impl StackMoves {
    pub fn new(model: &Model, stacks: &Stacks, memory: &mut Reservation) -> Result<Self, Limit> {
        let shape = Shape::new(model, stacks);
        let mut compiler = Compiler::new(&shape);
        let never = Expr::any(model.never.iter().cloned());
        let count = shape.slots.len() as Work;
        let goal = any_holds(&model.domains, &model.goals);
        let nodes = stacks.allow.size() + never.size() + goal.size();
        memory.grow(BYTES_PER_NODE * (nodes as usize + stacks.vars()))?;
        Ok(Self {
            take: stacks.take,
            allow: Guard::new(&stacks.allow, stacks.vars(), &mut compiler),
            never: (never.as_const() != Some(0)).then(|| compiler.formula(&never)),
            goal: compiler.formula(&goal),
            is_reversible: stacks.allow.as_const() == Some(1)
                && stacks.take != Take::Run
                && !never.can_fail(),
            source_work: 2 + (stacks.allow.size() / count.max(1) / 16).min(4 * count),
            successor_work: 6 + shape.words as Work + never.size() / 16,
            shape,
        })
    }

    #[inline(always)]
    fn contents<'a>(&self, strings: &'a Strings) -> Contents<'a> {
        (0..self.shape.slots.len())
            .map(|slot| strings.stack(slot))
            .collect()
    }

    fn holds(&self, formula: &Formula, key: &[u64]) -> Result<bool, Fault> {
        formula.holds(&Scene::new(&self.contents(&self.shape.open(key))))
    }

    /// Those of `targets`, counted from slot `first`, that `guard` allows. Each part is evaluated
    /// for just the targets for which the interpreter would, so that the same faults show.
    fn allowed(
        &self,
        guard: &Guard,
        scene: &mut Scene,
        first: usize,
        targets: Targets,
    ) -> Result<Targets, Fault> {
        let mut among = |guard, targets| match targets {
            0 => Ok(0),
            _ => self.allowed(guard, scene, first, targets),
        };
        match guard {
            Guard::All(parts) => parts
                .iter()
                .try_fold(targets, |left, part| among(part, left)),
            Guard::Any(parts) => {
                (parts.iter()).try_fold(0, |met, part| Ok(met | among(part, targets & !met)?))
            }
            Guard::If(parts) => {
                let met = among(&parts[0], targets)?;
                Ok(among(&parts[1], met)? | among(&parts[2], targets & !met)?)
            }
            Guard::Once(formula) => Ok(targets * Targets::from(formula.holds(scene)?)),
            Guard::Among(sets) => Ok(targets & sets[first / BLOCK]),
            Guard::Each(formula) => members(targets).try_fold(0, |met, bit| {
                let (slot, pieces) = (&self.shape.slots[first + bit], scene.stacks[first + bit]);
                scene.arguments[Argument::Target as usize..].copy_from_slice(&[
                    slot.stack as Value,
                    pieces.first().map_or(0, |&top| top.into()),
                    pieces.len() as Value,
                ]);
                Ok(met | Targets::from(formula.holds(scene)?) << bit)
            }),
        }
    }

    /// Writes the string in which the top `amount` pieces of slot `from` lie on slot `to`.
    #[inline(always)]
    fn write(
        &self,
        (strings, stacks): (&Strings, &[&[u8]]),
        (from, to, amount): (usize, usize, usize),
        grown: &mut [u8],
        next: &mut [u8],
    ) {
        let (carried, left) = stacks[from].split_at(amount);
        let grown = &mut grown[..amount + stacks[to].len()];
        grown[..amount].copy_from_slice(carried);
        grown[amount..].copy_from_slice(stacks[to]);
        // Each new string goes before the first of its old peers that is not less.
        let placed = |slot: usize, pieces| {
            let peers = self.shape.slots[slot].peers.clone();
            let is_less = |&other: &&[u8]| other.iter().lt(pieces);
            let before = match peers.len() {
                1 => slot,
                _ => peers.start + stacks[peers.clone()].partition_point(is_less),
            };
            (before, peers.start, pieces)
        };
        let (one, other) = (placed(from, left), placed(to, &*grown));
        let (one, other) = (one.min(other), one.max(other));
        let mut end = 0;
        let mut put = |bytes: &[u8], zeros: usize| {
            if !bytes.is_empty() {
                next[end..end + bytes.len()].copy_from_slice(bytes);
            }
            end += bytes.len() + zeros;
            if zeros > 0 {
                next[end - 1] = 0;
            }
        };
        let mut first = 0;
        for (before, new) in [
            (one.0, Some(one.2)),
            (other.0, Some(other.2)),
            (stacks.len(), None),
        ] {
            for changed in [from.min(to), from.max(to)] {
                if (first..before).contains(&changed) {
                    put(strings.span(first..changed), 0);
                    first = changed + 1;
                }
            }
            put(strings.span(first..before), 0);
            first = before;
            if let Some(pieces) = new {
                put(pieces, 1);
            }
        }
    }

    /// How many pieces may be taken off a stack, before the room on the target is known.
    fn amounts(&self, pieces: &[u8]) -> Range<usize> {
        let most = match self.take {
            Take::One => pieces.len().min(1),
            Take::Run => pieces.chunk_by(u8::eq).next().map_or(0, <[u8]>::len),
            Take::Any => pieces.len(),
        };
        1..most + 1
    }
}

impl Transitions for StackMoves {
    fn words(&self) -> usize {
        self.shape.words
    }

    fn pack(&self, position: &[Value]) -> Option<Vec<u64>> {
        self.shape.pack(position)
    }

    fn unpack(&self, key: &[u64], position: &mut [Value]) {
        self.shape.unpack(key, position);
    }

    fn expand(
        &self,
        key: &[u64],
        keys: &mut Vec<u64>,
        costs: &mut Vec<Cost>,
    ) -> Result<Work, Fault> {
        let (slots, strings) = (&self.shape.slots[..], self.shape.open(key));
        let stacks = &self.contents(&strings)[..];
        let (mut scene, mut work) = (Scene::new(stacks), slots.len() as Work);
        let mut buffers = [0; 2].map(|zero| Bytes::from_elem(zero, 8 * key.len()));
        let [grown, next] = buffers.each_mut().map(|bytes| &mut bytes[..]);
        // Of equal interchangeable stacks, the first stands for all.
        let is_twin = |slot: usize| {
            slot > slots[slot].peers.start && stacks[slot].iter().eq(stacks[slot - 1])
        };
        let room = |slot: usize| slots[slot].vars.len() - stacks[slot].len();
        for first in (0..slots.len()).step_by(BLOCK) {
            let (mut open, mut twins): (Targets, Targets) = (0, 0);
            for (bit, slot) in (first..slots.len()).take(BLOCK).enumerate() {
                open |= Targets::from(room(slot) > 0) << bit;
                twins |= Targets::from(is_twin(slot)) << bit;
            }
            let only = |slot: usize| match slot.wrapping_sub(first) {
                bit @ ..BLOCK => 1 << bit,
                _ => 0,
            };
            for from in (0..slots.len()).filter(|&it| !stacks[it].is_empty() && !is_twin(it)) {
                let candidates: Targets = open & !only(from) & (!twins | only(from + 1));
                let amounts = self.amounts(stacks[from]);
                for amount in amounts.clone() {
                    let fits = |&bit: &usize| match self.take {
                        Take::Run => amount == room(first + bit).min(amounts.len()),
                        Take::One | Take::Any => amount <= room(first + bit),
                    };
                    let targets = match self.take {
                        Take::One => candidates,
                        _ => members(candidates).filter(fits).map(|bit| 1 << bit).sum(),
                    };
                    if targets == 0 {
                        continue;
                    }
                    scene.arguments[..Argument::Target as usize].copy_from_slice(&[
                        slots[from].stack as Value,
                        amount as Value,
                        stacks[from][amount - 1].into(),
                    ]);
                    work += self.source_work;
                    for bit in members(self.allowed(&self.allow, &mut scene, first, targets)?) {
                        self.write((&strings, stacks), (from, first + bit, amount), grown, next);
                        let end = keys.len();
                        append_as_words(next, keys);
                        work += self.successor_work;
                        match self.is_legal(&keys[end..])? {
                            true => costs.push(1),
                            false => keys.truncate(end),
                        }
                    }
                }
            }
        }
        Ok(work)
    }

    fn is_goal(&self, key: &[u64]) -> Result<bool, Fault> {
        self.holds(&self.goal, key)
    }

    #[inline(always)]
    fn is_legal(&self, key: &[u64]) -> Result<bool, Fault> {
        (self.never.as_ref()).map_or(Ok(true), |never| Ok(!self.holds(never, key)?))
    }

    fn is_reversible(&self) -> bool {
        self.is_reversible
    }

    fn stacks(&self) -> Option<&Shape> {
        Some(&self.shape)
    }
}
