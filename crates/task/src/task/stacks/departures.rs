//! The order in which pieces leave play, where no move can change it.

use crate::task::{Task, conjuncts};
use fewest_model::{Argument, Expr, Op, Operation, Stacks, Take, Value, ValueSet};
use foldhash::HashMap;
use std::cell::RefCell;

/// Parts of expressions evaluated, at most.
const MAX_WORK: u64 = 1 << 24;

pub struct Departures {
    /// The pieces of the start, the first to leave first. Equal ones are together.
    pub order: Vec<Value>,
    /// Whether pieces move one at a time, all differ, and move only off the next to leave.
    pub is_restricted: bool,
}

impl Departures {
    /// It exists if all pieces must leave, and which may leave depends only on which are left.
    pub fn new(task: &Task) -> Option<Self> {
        let (model, shape) = (task.model(), task.machine.strings()?);
        let Some(Operation::Stacks(own)) = &model.operation else {
            return None;
        };
        let leave = own.leave.as_ref()?;
        let is_empty = |goal: &fewest_model::Condition| {
            let is_blank = |var| goal.values_of(var).and_then(ValueSet::single) == Some(0);
            (own.places.iter()).all(|vars| vars.clone().take(1).all(is_blank))
        };
        let mut left = Vec::from_iter(model.start.iter().copied().filter(|&piece| piece != 0));
        let count = left.len() as u64;
        let is_affordable = count * (count * leave.size() + own.allow.size()) <= MAX_WORK;
        if !(model.goals.iter().all(is_empty) && is_affordable && shape.ignores_places(leave)) {
            return None;
        }
        left.sort_unstable();
        let (stock_parts, piece) = (RefCell::new(HashMap::default()), Argument::Piece as usize);
        let is_about_stock = |part: &Expr| {
            let test = || part.vars().last() < Some(&own.vars()) && shape.ignores_places(part);
            let mut known = stock_parts.borrow_mut();
            *known
                .entry(std::ptr::from_ref(part.op()))
                .or_insert_with(test)
        };
        let mut departures = Self {
            order: Vec::new(),
            is_restricted: own.take == Take::One && left.is_sorted_by(|a, b| a < b),
        };
        while !left.is_empty() {
            // Where the pieces lie makes no difference to the parts that are evaluated.
            let read = |var| left.get(var).copied().unwrap_or(0);
            let with_stock = |expr: &Expr| {
                expr.rewritten(&|part| {
                    let value = is_about_stock(part).then(|| part.eval_with(&read).ok());
                    value.flatten().map(Expr::constant)
                })
            };
            let leave = with_stock(leave);
            (leave.vars().iter().all(|&var| var == own.vars() + piece)).then_some(())?;
            let mut due = left.iter().filter(|&&it| leave.eval_with(&|_| it) != Ok(0));
            let next = *due.next()?;
            let earlier = departures.order.iter().rev().skip_while(|&&it| it == next);
            if due.any(|&other| other != next) || earlier.clone().any(|&it| it == next) {
                return None;
            }
            departures.is_restricted &= needs_below(own, &with_stock(&own.allow), next);
            departures.order.push(next);
            left.remove(left.partition_point(|&it| it < next));
        }
        Some(departures)
    }
}

/// Whether `allow` holds only where `piece` is left behind in the stack that a move is from.
fn needs_below(stacks: &Stacks, allow: &Expr, piece: Value) -> bool {
    let first_below = stacks.vars() + Argument::ALL.len();
    let without = allow.rewritten(&|part| match part.op() {
        Op::In(var, values) if *var >= first_below && values.single() == Some(piece) => {
            Some(Expr::constant(0))
        }
        _ => None,
    });
    conjuncts(&without).any(|part| part.as_const() == Some(0))
}
