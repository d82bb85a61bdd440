//! Integer expressions over a model's variables.
//!
//! Expressions are immutable and shared. Each knows bounds on its value and whether it can fail,
//! and the constructors use both to fold away whatever does not depend on the position.

mod build;
mod eval;

pub use eval::{Fault, FaultKind, Site};

use crate::{Grid, Survey, ValueSet, VarId};
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expr(Arc<Node>);

#[derive(PartialEq, Eq, Hash)]
struct Node {
    op: Op,
    low: i64,
    high: i64,
    can_fail: bool,
    reads: Reads,
    size: u64,
    depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reads {
    Nothing,
    One { var: VarId, size: u32 },
    Many,
}

/// The outermost operation of an expression. Truth is any value but 0; tests give 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(i64),
    Var(VarId),
    In(VarId, ValueSet),
    Sum(Vec<Expr>),
    Arithmetic(Arithmetic, [Expr; 2]),
    Min(Vec<Expr>),
    Max(Vec<Expr>),
    Compare(Comparison, [Expr; 2]),
    Not(Expr),
    /// Stops at the first false part.
    All(Vec<Expr>),
    /// Stops at the first true part.
    Any(Vec<Expr>),
    /// The condition, then, else. Only one branch is evaluated.
    If([Expr; 3]),
    /// An index from 0, then the choices. Only the chosen one is evaluated.
    Select(Vec<Expr>),
    /// A question about regions, and then what each cell of the grid holds.
    Regions(Arc<Grid>, Box<Survey>, Vec<Expr>),
    Fail(FaultKind),
    /// Faults inside that have no site yet get this one.
    At(Site, Expr),
}

/// Division and remainder round down, as Python's do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Arithmetic {
    Sub,
    Mul,
    Div,
    Mod,
}

/// For `>` and `>=`, swap the sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
}

impl Op {
    pub fn operands(&self) -> &[Expr] {
        match self {
            Op::Const(_) | Op::Var(_) | Op::In(..) | Op::Fail(_) => &[],
            Op::Sum(parts) | Op::Min(parts) | Op::Max(parts) => parts,
            Op::All(parts) | Op::Any(parts) | Op::Select(parts) => parts,
            Op::Arithmetic(_, sides) | Op::Compare(_, sides) => sides,
            Op::If(parts) => parts,
            Op::Regions(_, _, cells) => cells,
            Op::Not(inner) | Op::At(_, inner) => std::slice::from_ref(inner),
        }
    }
}

impl Expr {
    pub fn op(&self) -> &Op {
        &self.0.op
    }

    pub fn as_const(&self) -> Option<i64> {
        match self.op() {
            Op::Const(value) => Some(*value),
            _ => None,
        }
    }

    /// A least and a greatest value, both included; not always tight.
    pub fn bounds(&self) -> (i64, i64) {
        (self.0.low, self.0.high)
    }

    /// False only if no position makes it fail.
    pub fn can_fail(&self) -> bool {
        self.0.can_fail
    }

    /// Nodes when written out as a tree: what one evaluation costs at most.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// How deep evaluation recurses.
    pub fn depth(&self) -> u32 {
        self.0.depth
    }

    /// The variable it reads and that variable's size, if it reads exactly one.
    pub fn only_var(&self) -> Option<(VarId, u32)> {
        match self.0.reads {
            Reads::One { var, size } => Some((var, size)),
            _ => None,
        }
    }

    /// The variables it reads, in rising order.
    pub fn vars(&self) -> Vec<VarId> {
        let mut vars = Vec::new();
        let mut pending = vec![self];
        while let Some(expr) = pending.pop() {
            match expr.0.reads {
                Reads::Nothing => {}
                Reads::One { var, .. } => vars.push(var),
                Reads::Many => pending.extend(expr.op().operands()),
            }
        }
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    /// The site given to it as a whole.
    pub fn site(&self) -> Option<Site> {
        match self.op() {
            Op::At(site, _) => Some(*site),
            _ => None,
        }
    }
}

impl std::fmt::Debug for Expr {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.op().fmt(f)
    }
}
