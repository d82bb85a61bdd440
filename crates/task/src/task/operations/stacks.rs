//! Moves between stacks, made on their strings.
//!
//! `allow` is asked about many targets at once, so a part of it that reads no target is evaluated
//! once for each source. So is `leave`, where it only asks which pieces are in play.

use super::formula::{Compiler, Formula, Scene};
use super::strings::{Slot, append_as_words};
use super::{CompiledOperation, Shape, Strings};
use crate::resources::budget::{Reservation, Work};
use crate::task::any_holds;
use crate::task::members;
use fewest_model::{
    Argument, Cost, Expr, Fault, FaultKind, Limit, MAX_STEP_COST, Model, Op, Stacks, Take, Value,
};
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
    /// `None` where every move costs 1.
    cost: Option<Formula>,
    leave: Option<Leave>,
    never: Option<Formula>,
    goal: Formula,
    is_reversible: bool,
    /// About the work of asking `allow` for one source, and of making one successor.
    source_work: Work,
    successor_work: Work,
}

struct Leave {
    formula: Formula,
    /// Whether it is the same for a piece wherever the others lie. A move can then make a piece
    /// leave only by uncovering it.
    ignores_places: bool,
    /// About the work of asking it for every top.
    work: Work,
}

impl Leave {
    #[inline(always)]
    fn takes(&self, pieces: &[u8], scene: &mut Scene) -> Result<bool, Fault> {
        let Some(&top) = pieces.first() else {
            return Ok(false);
        };
        scene.arguments[Argument::Piece as usize] = top.into();
        self.formula.holds(scene)
    }

    /// Whether a stack with these pieces would surely keep its top, after any move from `scene`.
    #[inline(always)]
    fn spares(&self, pieces: &[u8], scene: &mut Scene) -> bool {
        self.ignores_places && self.takes(pieces, scene) == Ok(false)
    }

    /// Takes away the pieces that leave, and gives the work of that.
    fn settle(&self, stacks: &mut [&[u8]]) -> Result<Work, Fault> {
        let (mut leaving, mut work) = (SmallVec::<[usize; 16]>::new(), 0);
        loop {
            let mut scene = Scene::new(stacks);
            for (slot, pieces) in stacks.iter().enumerate() {
                if self.takes(pieces, &mut scene)? {
                    leaving.push(slot);
                }
            }
            work += self.work;
            if leaving.is_empty() {
                return Ok(work);
            }
            (leaving.drain(..)).for_each(|slot| stacks[slot] = &stacks[slot][1..]);
        }
    }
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
        if !(read.iter()).any(|var| (target..vars + Argument::ALL.len()).contains(var)) {
            return Self::Once(compiler.repeated_formula(expr));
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
            _ => Self::Each(compiler.repeated_formula(expr)),
        }
    }
}

#[inline(always)]
fn piled<'a>(upper: &[u8], lower: &[u8], buffer: &'a mut [u8]) -> &'a [u8] {
    let pile = &mut buffer[..upper.len() + lower.len()];
    pile[..upper.len()].copy_from_slice(upper);
    pile[upper.len()..].copy_from_slice(lower);
    pile
}

impl StackMoves {
    pub fn new(model: &Model, stacks: &Stacks, memory: &mut Reservation) -> Result<Self, Limit> {
        let shape = Shape::new(model, stacks);
        let mut compiler = Compiler::new(&shape);
        let never = Expr::any(model.never.iter().cloned());
        let count = shape.slots.len() as Work;
        let goal = any_holds(&model.domains, &model.goals);
        let nodes = stacks.allow.size() + stacks.cost.size() + never.size() + goal.size();
        let nodes = nodes + stacks.leave.as_ref().map_or(0, Expr::size);
        memory.grow(BYTES_PER_NODE * (nodes as usize + stacks.vars()))?;
        Ok(Self {
            take: stacks.take,
            leave: stacks.leave.as_ref().map(|leave| Leave {
                formula: compiler.repeated_formula(leave),
                ignores_places: compiler.ignores_places(leave),
                work: count + leave.size() / 64,
            }),
            allow: Guard::new(&stacks.allow, stacks.vars(), &mut compiler),
            cost: (stacks.cost.as_const() != Some(1))
                .then(|| compiler.repeated_formula(&stacks.cost)),
            never: (never.as_const() != Some(0)).then(|| compiler.formula(&never)),
            goal: compiler.formula(&goal),
            is_reversible: stacks.allow.as_const() == Some(1)
                && stacks.take != Take::Run
                && stacks.cost.as_const().is_some()
                && stacks.leave.is_none()
                && !never.can_fail(),
            source_work: 2 + (stacks.allow.size() / count.max(1) / 16).min(4 * count),
            successor_work: 6 + shape.words as Work + (never.size() + stacks.cost.size()) / 16,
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
                self.aim(scene, first + bit);
                Ok(met | Targets::from(formula.holds(scene)?) << bit)
            }),
        }
    }

    /// Makes slot `to` the target that `scene` shows.
    #[inline(always)]
    fn aim(&self, scene: &mut Scene, to: usize) {
        let pieces = scene.stacks[to];
        scene.arguments[Argument::Target as usize..].copy_from_slice(&[
            self.shape.slots[to].stack as Value,
            pieces.first().map_or(0, |&top| top.into()),
            pieces.len() as Value,
        ]);
    }

    #[inline(always)]
    fn cost(&self, scene: &mut Scene, to: usize) -> Result<Cost, Fault> {
        let Some(formula) = &self.cost else {
            return Ok(1);
        };
        self.aim(scene, to);
        match Cost::try_from(formula.value(scene)?) {
            Ok(cost @ 1..=MAX_STEP_COST) => Ok(cost),
            _ => Err(Fault {
                kind: FaultKind::BadCost,
                site: formula.source.site(),
            }),
        }
    }

    /// As [`Self::write`], without the pieces that then leave. It gives the work of finding those.
    fn write_settled(
        &self,
        (leave, stacks): (&Leave, &[&[u8]]),
        (from, to, amount): (usize, usize, usize),
        grown: &mut [u8],
        next: &mut [u8],
    ) -> Result<Work, Fault> {
        let (carried, left) = stacks[from].split_at(amount);
        let mut after = Contents::from_slice(stacks);
        (after[from], after[to]) = (left, piled(carried, stacks[to], grown));
        let work = leave.settle(&mut after)?;
        next.fill(0);
        let (mut slot, mut end) = (0, 0);
        while let Some(first) = self.shape.slots.get(slot) {
            let peers = &mut after[first.peers.clone()];
            peers.sort_unstable_by(|a, b| a.iter().cmp(*b));
            for pieces in peers {
                next[end..end + pieces.len()].copy_from_slice(pieces);
                end += pieces.len() + 1;
            }
            slot = first.peers.end;
        }
        Ok(work)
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
        let grown = piled(carried, stacks[to], grown);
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
        let (one, other) = (placed(from, left), placed(to, grown));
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

impl CompiledOperation for StackMoves {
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
        let spares_tops = (self.leave.iter())
            .all(|leave| (stacks.iter()).all(|pieces| leave.spares(pieces, &mut scene)));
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
                    let below = &stacks[from][amount..];
                    let leave = (self.leave.as_ref())
                        .filter(|leave| !(spares_tops && leave.spares(below, &mut scene)));
                    scene.below = below;
                    scene.arguments[..Argument::Target as usize].copy_from_slice(&[
                        slots[from].stack as Value,
                        amount as Value,
                        stacks[from][amount - 1].into(),
                    ]);
                    work += self.source_work;
                    for bit in members(self.allowed(&self.allow, &mut scene, first, targets)?) {
                        let transfer = (from, first + bit, amount);
                        match leave {
                            None => self.write((&strings, stacks), transfer, grown, next),
                            Some(leave) => {
                                work +=
                                    self.write_settled((leave, stacks), transfer, grown, next)?;
                            }
                        }
                        let end = keys.len();
                        append_as_words(next, keys);
                        work += self.successor_work;
                        match self.is_legal(&keys[end..])? {
                            true => costs.push(self.cost(&mut scene, first + bit)?),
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
