//! The operation of moving pieces from the top of one stack to the top of another.

use crate::{Expr, Fault, Move, MoveId, Value, VarId};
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
    /// What a move costs. It reads what `allow` does.
    pub cost: Expr,
    /// After a move, all top pieces for which this is not zero leave at once, again and again until
    /// none does. It reads the position, and the piece as [`Argument::Piece`].
    pub leave: Option<Expr>,
    /// If the start has layers that are not known. Moves treat them as any other piece, so nothing
    /// that a search finds out about such a model holds for the puzzle.
    pub hidden: Option<Hidden>,
}

/// Layers that show only once they are on top.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hidden {
    /// What a place holds where its piece is not known.
    pub value: Value,
    /// Some of the ways that those pieces could be, each in any order.
    pub bags: Vec<Vec<Value>>,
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

/// What [`Stacks::allow`] sees of a move, as variables that follow the model's own. After them
/// come those of [`Stacks::below`].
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

    /// Stacks between which every move is allowed and costs 1.
    pub fn new(places: Vec<Range<VarId>>, take: Take) -> Self {
        Self {
            places,
            take,
            allow: Expr::constant(1),
            cost: Expr::constant(1),
            leave: None,
            hidden: None,
        }
    }

    /// What stands for each of its moves in a model, so that their costs can be read there.
    pub fn rule(&self) -> Move {
        Move {
            cost: self.cost.clone(),
            ..Move::default()
        }
    }

    /// How many variables they hold.
    pub fn vars(&self) -> usize {
        self.places.last().map_or(0, |last| last.end)
    }

    /// The most places of one stack.
    pub fn tallest(&self) -> usize {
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

    /// What lies `depth` places under the pieces that move; 0 for nothing.
    pub fn below(&self, depth: usize, size: u32) -> Expr {
        Expr::var(self.vars() + Argument::ALL.len() + depth, size)
    }

    /// Whether its expressions read only variables that they have.
    pub(crate) fn is_sound(&self) -> bool {
        let (vars, piece) = (self.vars(), self.vars() + Argument::Piece as usize);
        let end = vars + Argument::ALL.len() + self.tallest();
        let mut read_by_leave = self.leave.iter().flat_map(Expr::vars);
        [&self.allow, &self.cost].map(|it| it.vars().last() < Some(&end)) == [true; 2]
            && read_by_leave.all(|var| var < vars || var == piece)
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

    /// The value of `expr` for a move; `None` if there are no pieces to take, or no room for them.
    fn eval(&self, expr: &Expr, id: MoveId, position: &[Value]) -> Option<Result<i64, Fault>> {
        let [carried, covered] = self.parts(id, position)?;
        let (source, target, _) = self.transfer(id);
        let below = &position[self.places[source].clone()][carried.len()..];
        let argument = |argument| match argument {
            Argument::Source => source as Value,
            Argument::Amount => carried.len() as Value,
            Argument::Piece => carried[carried.len() - 1],
            Argument::Target => target as Value,
            Argument::Top => covered.first().copied().unwrap_or(0),
            Argument::Height => covered.len() as Value,
        };
        let read = |var: VarId| match var.checked_sub(self.vars()) {
            None => position[var],
            Some(index) => match index.checked_sub(Argument::ALL.len()) {
                None => argument(Argument::ALL[index]),
                Some(depth) => below.get(depth).copied().unwrap_or(0),
            },
        };
        Some(expr.eval_with(&read))
    }

    pub(crate) fn allows(&self, id: MoveId, position: &[Value]) -> Result<bool, Fault> {
        Ok(self.eval(&self.allow, id, position).unwrap_or(Ok(0))? != 0)
    }

    /// About that of trying one move, in the units of a [`crate::Meter`].
    pub(crate) fn work(&self) -> u64 {
        let leave = self.leave.as_ref().map_or(0, Expr::size);
        2 + leave + self.allow.size() / self.places.len() as u64
    }

    /// That of an allowed move, which may be out of bounds.
    pub(crate) fn cost(&self, id: MoveId, position: &[Value]) -> Result<i64, Fault> {
        self.eval(&self.cost, id, position).unwrap_or(Ok(1))
    }

    /// The variables that a move may change.
    pub(crate) fn written(&self, id: MoveId) -> impl Iterator<Item = VarId> + use<> {
        let (source, target, _) = self.transfer(id);
        match self.leave {
            Some(_) => (0..self.vars()).chain(0..0),
            None => (self.places[source].clone()).chain(self.places[target].clone()),
        }
    }

    /// Makes an allowed move on `next`, which is a copy of `position`.
    pub(crate) fn apply(
        &self,
        id: MoveId,
        position: &[Value],
        next: &mut [Value],
    ) -> Result<(), Fault> {
        let (source, target, _) = self.transfer(id);
        let carried = self.parts(id, position).map_or(&[][..], |parts| parts[0]);
        self.lift(source, carried.len(), next);
        let to = &mut next[self.places[target].clone()];
        to.rotate_right(carried.len());
        to[..carried.len()].copy_from_slice(carried);
        self.settle(next)
    }

    fn lift(&self, stack: usize, amount: usize, position: &mut [Value]) {
        let places = &mut position[self.places[stack].clone()];
        places[..amount].fill(0);
        places.rotate_left(amount);
    }

    /// The first stack that has a hidden layer on top.
    pub fn uncovered(&self, position: &[Value]) -> Option<usize> {
        let hidden = self.hidden.as_ref()?.value;
        (self.places.iter()).position(|vars| position[vars.clone()].first() == Some(&hidden))
    }

    /// The stacks whose top pieces meet `leave`.
    pub fn leaving(&self, position: &[Value]) -> Result<Vec<usize>, Fault> {
        let (Some(leave), mut leaving) = (&self.leave, Vec::new()) else {
            return Ok(Vec::new());
        };
        for (stack, vars) in self.places.iter().enumerate() {
            if let Some(&top @ 1..) = position[vars.clone()].first()
                && leave.eval_with(&|var| position.get(var).copied().unwrap_or(top))? != 0
            {
                leaving.push(stack);
            }
        }
        Ok(leaving)
    }

    /// Takes away the pieces that leave.
    pub fn settle(&self, position: &mut [Value]) -> Result<(), Fault> {
        loop {
            let leaving = self.leaving(position)?;
            if leaving.is_empty() {
                return Ok(());
            }
            (leaving.into_iter()).for_each(|stack| self.lift(stack, 1, position));
        }
    }
}
