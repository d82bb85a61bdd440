//! The operation of moving pieces from the top of one stack to the top of another.

use crate::{Expr, Fault, MoveId, Value, VarId};
use std::ops::Range;

/// Stacks that hold all of a model's variables. A variable is 0 where its place is empty, and no
/// piece lies below an empty place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stacks {
    /// The variables of each stack, from the top. Each range begins where the one before ends.
    pub places: Vec<Range<VarId>>,
    pub take: Take,
    /// A move is allowed where this is not zero. It reads the position and the move's
    /// [`Argument`]s, and is evaluated only where there are pieces to take and room for them.
    pub allow: Expr,
}

/// How many pieces a move takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Take {
    One,
    /// All equal top pieces, or as many as fit.
    Run,
    /// Any number, kept in order.
    Any,
}

/// What [`Stacks::allow`] sees of a move, as variables that follow the model's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Source,
    Amount,
    /// The lowest piece that moves.
    Piece,
    Target,
    /// The target's top piece and its height, before the move.
    Top,
    Height,
}

impl Argument {
    /// In the order of their variables.
    pub const ALL: [Self; 6] = [
        Self::Source,
        Self::Amount,
        Self::Piece,
        Self::Target,
        Self::Top,
        Self::Height,
    ];
}

impl Stacks {
    /// The most different pieces, so that each fits a byte.
    pub const MOST_PIECES: Value = 255;

    /// How many variables they hold.
    pub fn vars(&self) -> usize {
        self.places.last().map_or(0, |last| last.end)
    }

    fn tallest(&self) -> usize {
        self.places.iter().map(Range::len).max().unwrap_or(0)
    }

    /// An argument as an expression, where each place has `size` values.
    pub fn argument(&self, argument: Argument, size: u32) -> Expr {
        let size = match argument {
            Argument::Source | Argument::Target => self.places.len() as u32,
            Argument::Piece | Argument::Top => size,
            Argument::Amount | Argument::Height => self.tallest() as u32 + 1,
        };
        Expr::var(self.vars() + argument as usize, size)
    }

    /// The moves between one pair of stacks: one for each amount that a player may choose.
    fn choices(&self) -> usize {
        match self.take {
            Take::Any => self.tallest(),
            Take::One | Take::Run => 1,
        }
    }

    /// How many moves there are. They are numbered by source, then target, then amount.
    pub fn moves(&self) -> usize {
        self.places.len() * self.places.len().saturating_sub(1) * self.choices()
    }

    /// The source, the target and the chosen amount of a move.
    pub fn transfer(&self, id: MoveId) -> (usize, usize, usize) {
        let (choices, others) = (self.choices(), self.places.len() - 1);
        let (source, other) = (id / choices / others, id / choices % others);
        let target = other + usize::from(other >= source);
        (source, target, id % choices + 1)
    }

    /// The pieces that a move would carry, from the top, and those that it would put them on.
    fn parts<'a>(&self, id: MoveId, position: &'a [Value]) -> Option<[&'a [Value]; 2]> {
        let (source, target, chosen) = self.transfer(id);
        let [from, to] = [source, target].map(|stack| {
            let places = &position[self.places[stack].clone()];
            &places[..places.partition_point(|&piece| piece != 0)]
        });
        let room = self.places[target].len() - to.len();
        let amount = match self.take {
            Take::Run => from.chunk_by(Value::eq).next()?.len().min(room),
            Take::One | Take::Any => chosen,
        };
        Some([from.get(..amount)?, to]).filter(|_| (1..=room).contains(&amount))
    }

    pub(crate) fn allows(&self, id: MoveId, position: &[Value]) -> Result<bool, Fault> {
        let Some([carried, below]) = self.parts(id, position) else {
            return Ok(false);
        };
        let (source, target, _) = self.transfer(id);
        let argument = |argument| match argument {
            Argument::Source => source as Value,
            Argument::Amount => carried.len() as Value,
            Argument::Piece => carried[carried.len() - 1],
            Argument::Target => target as Value,
            Argument::Top => below.first().copied().unwrap_or(0),
            Argument::Height => below.len() as Value,
        };
        let read = |var: VarId| match var.checked_sub(self.vars()) {
            Some(index) => argument(Argument::ALL[index]),
            None => position[var],
        };
        Ok(self.allow.eval_with(&read)? != 0)
    }

    /// The variables that a move may change.
    pub(crate) fn written(&self, id: MoveId) -> impl Iterator<Item = VarId> + use<> {
        let (source, target, _) = self.transfer(id);
        (self.places[source].clone()).chain(self.places[target].clone())
    }

    /// Makes an allowed move on `next`, which is a copy of `position`.
    pub(crate) fn apply(&self, id: MoveId, position: &[Value], next: &mut [Value]) {
        let (source, target, _) = self.transfer(id);
        let carried = self.parts(id, position).map_or(&[][..], |parts| parts[0]);
        let from = &mut next[self.places[source].clone()];
        from[..carried.len()].fill(0);
        from.rotate_left(carried.len());
        let to = &mut next[self.places[target].clone()];
        to.rotate_right(carried.len());
        to[..carried.len()].copy_from_slice(carried);
    }
}
