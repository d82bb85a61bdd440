//! Expressions as closures that read stacks from their strings.
//!
//! A large part that does not depend on the move is evaluated once for each position.

mod fold;

use super::Shape;
use fewest_model::{Argument, Expr, Fault, Op, Value, ValueSet, VarId};
use fold::Fold;
use foldhash::{HashMap, HashSet};
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

/// The most parts whose values a scene keeps, and the least size of one.
const MOST_KEPT: usize = 8;
const LEAST_KEPT_SIZE: u64 = 12;

/// What an expression sees.
pub(super) struct Scene<'a> {
    /// By slot, the pieces from the top.
    pub stacks: &'a [&'a [u8]],
    pub arguments: [Value; Argument::ALL.len()],
    /// What lies under the pieces that move, from the top.
    pub below: &'a [u8],
    kept: [Cell<Option<i64>>; MOST_KEPT],
    has_failed: Cell<bool>,
}

impl<'a> Scene<'a> {
    pub fn new(stacks: &'a [&'a [u8]]) -> Self {
        Self {
            stacks,
            arguments: Default::default(),
            below: &[],
            kept: Default::default(),
            has_failed: Cell::new(false),
        }
    }

    #[inline(always)]
    fn read(&self, leaf: Leaf) -> Value {
        match leaf {
            Leaf::Place(slot, depth) => self.stacks[slot].get(depth).map_or(0, |&it| it.into()),
            Leaf::Argument(index) => self.arguments[index],
            Leaf::Below(depth) => self.below.get(depth).map_or(0, |&it| it.into()),
        }
    }

    fn keep(&self, index: usize, closure: &Closure) -> i64 {
        let value = closure(self);
        self.kept[index].set((!self.has_failed.get()).then_some(value));
        value
    }

    /// Evaluation goes on with 0, and its result is thrown away.
    #[cold]
    fn fail(&self) -> i64 {
        self.has_failed.set(true);
        0
    }
}

#[derive(Clone, Copy)]
enum Leaf {
    /// A slot, and a depth in it.
    Place(usize, usize),
    Argument(usize),
    Below(usize),
}

type Closure = Box<dyn Fn(&Scene) -> i64 + Send + Sync>;

/// The simplest parts are evaluated without a call.
#[derive(Clone)]
enum Term {
    Read(Leaf),
    Within(Leaf, Range<Value>),
    Const(i64),
    /// That of a slot, plus a constant.
    Height(usize, i64),
    /// The entry for what the leaf holds.
    Table(Leaf, Arc<[i64]>),
    Call(Arc<Closure>),
    /// A call whose value the scene keeps under this number.
    Kept(usize, Arc<Closure>),
}

impl Term {
    #[inline(always)]
    fn eval(&self, scene: &Scene) -> i64 {
        match self {
            Self::Read(leaf) => scene.read(*leaf).into(),
            Self::Within(leaf, range) => range.contains(&scene.read(*leaf)).into(),
            Self::Const(value) => *value,
            Self::Height(slot, more) => scene.stacks[*slot].len() as i64 + more,
            Self::Table(leaf, table) => table[scene.read(*leaf) as usize],
            Self::Call(closure) => closure(scene),
            Self::Kept(index, closure) => {
                (scene.kept[*index].get()).unwrap_or_else(|| scene.keep(*index, closure))
            }
        }
    }
}

pub(super) struct Formula {
    term: Term,
    /// Evaluated only to say where a fault lies.
    pub source: Expr,
    leaves: Arc<[Leaf]>,
}

impl Formula {
    #[inline(always)]
    pub fn value(&self, scene: &Scene) -> Result<i64, Fault> {
        let value = self.term.eval(scene);
        if scene.has_failed.take() {
            return self.source.eval_with(&|var| scene.read(self.leaves[var]));
        }
        Ok(value)
    }

    #[inline(always)]
    pub fn holds(&self, scene: &Scene) -> Result<bool, Fault> {
        Ok(self.value(scene)? != 0)
    }
}

pub(super) struct Compiler<'a> {
    pub shape: &'a Shape,
    /// For each variable.
    leaves: Arc<[Leaf]>,
    /// Expressions are shared, and each is compiled once. Holding one keeps its address its own.
    known: HashMap<*const Op, (Expr, Term)>,
    /// Whether each of those reads anything of the move.
    sees_move: HashMap<*const Op, (Expr, bool)>,
    /// The parts whose values scenes keep.
    kept: Vec<Expr>,
}

fn closure(run: impl Fn(&Scene) -> i64 + Send + Sync + 'static) -> Term {
    Term::Call(Arc::new(Box::new(run)))
}

/// The variable, if `test` is that it is not 0.
fn filled(test: &Expr) -> Option<VarId> {
    match (test.op(), test.only_var()) {
        (Op::In(_, set), Some((var, size))) if *set == ValueSet::range(1..size) => Some(var),
        _ => None,
    }
}

impl<'a> Compiler<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let places = |&slot: &usize| {
            (0..shape.slots[slot].vars.len()).map(move |depth| Leaf::Place(slot, depth))
        };
        let arguments = (0..Argument::ALL.len()).map(Leaf::Argument);
        let tallest = shape.slots.iter().map(|slot| slot.vars.len()).max();
        let arguments = arguments.chain((0..tallest.unwrap_or(0)).map(Leaf::Below));
        Self {
            shape,
            leaves: (shape.slot_of.iter().flat_map(places).chain(arguments)).collect(),
            known: HashMap::default(),
            sees_move: HashMap::default(),
            kept: Vec::new(),
        }
    }

    /// One that is evaluated once for a position.
    pub fn formula(&mut self, source: &Expr) -> Formula {
        Formula {
            term: self.expr(source),
            source: source.clone(),
            leaves: Arc::clone(&self.leaves),
        }
    }

    /// One that is evaluated for many moves or pieces of one position.
    pub fn repeated_formula(&mut self, source: &Expr) -> Formula {
        self.keep_parts(source);
        self.formula(source)
    }

    /// Whether no move changes its value for a piece, as long as none leaves.
    pub fn ignores_places(&self, expr: &Expr) -> bool {
        if let Some((var, _)) = expr.only_var() {
            return !matches!(self.leaves[var], Leaf::Place(..));
        }
        match Fold::find(expr, self.shape, &self.leaves) {
            Some(fold) => fold.covers(self.shape),
            None => (expr.op().operands().iter()).all(|part| self.ignores_places(part)),
        }
    }

    fn sees_move(&mut self, expr: &Expr) -> bool {
        if let Some((var, _)) = expr.only_var() {
            return !matches!(self.leaves[var], Leaf::Place(..));
        }
        let address = std::ptr::from_ref(expr.op());
        if !self.sees_move.contains_key(&address) {
            let sees = expr.op().operands().iter().any(|part| self.sees_move(part));
            self.sees_move.insert(address, (expr.clone(), sees));
        }
        self.sees_move[&address].1
    }

    /// Compiles the largest parts of `expr` that do not see the move, so that their values are kept.
    fn keep_parts(&mut self, expr: &Expr) {
        let address = std::ptr::from_ref(expr.op());
        if expr.size() < LEAST_KEPT_SIZE || self.known.contains_key(&address) {
            return;
        }
        if self.sees_move(expr) {
            return (expr.op().operands().iter()).for_each(|part| self.keep_parts(part));
        }
        // A definition that is used twice is two equal expressions.
        let is_equal = |other: &Expr| other.size() == expr.size() && other == expr;
        let index = (self.kept.iter().position(is_equal)).unwrap_or(self.kept.len());
        if let (..MOST_KEPT, Term::Call(closure)) = (index, self.expr(expr)) {
            self.kept
                .extend((index == self.kept.len()).then(|| expr.clone()));
            let term = Term::Kept(index, closure);
            self.known.insert(address, (expr.clone(), term));
        }
    }

    fn expr(&mut self, expr: &Expr) -> Term {
        if expr.op().operands().is_empty() {
            return self.fresh(expr);
        }
        let address = std::ptr::from_ref(expr.op());
        if !self.known.contains_key(&address) {
            let compiled = self.fresh(expr);
            self.known.insert(address, (expr.clone(), compiled));
        }
        self.known[&address].1.clone()
    }

    fn each(&mut self, parts: &[Expr]) -> Vec<Term> {
        parts.iter().map(|part| self.expr(part)).collect()
    }

    fn fresh(&mut self, expr: &Expr) -> Term {
        let is_height =
            matches!(expr.op(), Op::Sum(parts) if parts.first().and_then(filled).is_some());
        if !is_height && let Some(fold) = Fold::find(expr, self.shape, &self.leaves) {
            return closure(move |scene| fold.eval(scene.stacks));
        }
        if let Some((var, size)) = expr.only_var()
            && expr.size() > 1
            && !expr.can_fail()
            && !matches!(self.leaves[var], Leaf::Place(..))
        {
            return Term::Table(self.leaves[var], fold::values(expr, size).collect());
        }
        match expr.op() {
            &Op::Const(value) => Term::Const(value),
            &Op::Var(var) => Term::Read(self.leaves[var]),
            Op::In(var, values) => {
                let (leaf, values) = (self.leaves[*var], values.clone());
                let mut ranges = values.ranges();
                let only = ranges.next().filter(|_| ranges.next().is_none());
                drop(ranges);
                match only {
                    Some(range) => Term::Within(leaf, range),
                    None => closure(move |scene| values.contains(scene.read(leaf)).into()),
                }
            }
            Op::Sum(parts) if !expr.can_fail() => self.unordered_sum(parts),
            Op::Sum(parts) => {
                let parts = self.each(parts);
                closure(move |scene| {
                    let sum =
                        (parts.iter()).try_fold(0i64, |sum, it| sum.checked_add(it.eval(scene)));
                    sum.unwrap_or_else(|| scene.fail())
                })
            }
            &Op::Arithmetic(op, ref sides) => {
                let [a, b] = sides.each_ref().map(|side| self.expr(side));
                closure(move |scene| {
                    op.apply(a.eval(scene), b.eval(scene))
                        .unwrap_or_else(|_| scene.fail())
                })
            }
            Op::Min(parts) => {
                let parts = self.each(parts);
                closure(move |scene| {
                    parts
                        .iter()
                        .map(|it| it.eval(scene))
                        .fold(i64::MAX, i64::min)
                })
            }
            Op::Max(parts) => {
                let parts = self.each(parts);
                closure(move |scene| {
                    parts
                        .iter()
                        .map(|it| it.eval(scene))
                        .fold(i64::MIN, i64::max)
                })
            }
            &Op::Compare(op, ref sides) => {
                let [a, b] = sides.each_ref().map(|side| self.expr(side));
                closure(move |scene| op.apply(a.eval(scene), b.eval(scene)).into())
            }
            Op::Not(inner) => {
                let inner = self.expr(inner);
                closure(move |scene| (inner.eval(scene) == 0).into())
            }
            Op::All(parts) => {
                let parts = self.each(parts);
                closure(move |scene| parts.iter().all(|it| it.eval(scene) != 0).into())
            }
            Op::Any(parts) => {
                let parts = self.each(parts);
                closure(move |scene| parts.iter().any(|it| it.eval(scene) != 0).into())
            }
            Op::If(parts) => {
                let [test, yes, no] = parts.each_ref().map(|part| self.expr(part));
                closure(move |scene| {
                    if test.eval(scene) != 0 {
                        yes.eval(scene)
                    } else {
                        no.eval(scene)
                    }
                })
            }
            Op::Select(parts) => {
                let (index, choices) = (self.expr(&parts[0]), self.each(&parts[1..]));
                closure(move |scene| {
                    let index = usize::try_from(index.eval(scene)).ok();
                    let choice = index.and_then(|index| choices.get(index));
                    choice.map_or_else(|| scene.fail(), |choice| choice.eval(scene))
                })
            }
            // Stacks have no grid. A formula that fails is left to the interpreter.
            Op::Fail(_) | Op::Regions(..) => closure(|scene| scene.fail()),
            Op::At(_, inner) => self.expr(inner),
        }
    }

    /// A count of one stack's filled places is the length of its string.
    fn unordered_sum(&mut self, parts: &[Expr]) -> Term {
        let tested = HashSet::from_iter(parts.iter().filter_map(filled));
        let (mut counted, mut slots) = (HashSet::<VarId>::default(), Vec::new());
        for (index, slot) in self.shape.slots.iter().enumerate() {
            if !slot.vars.is_empty() && slot.vars.clone().all(|var| tested.contains(&var)) {
                counted.extend(slot.vars.clone());
                slots.push(index);
            }
        }
        let (mut constant, mut rest) = (0i64, Vec::new());
        for part in parts {
            match part.as_const() {
                Some(value) => constant = constant.wrapping_add(value),
                None if filled(part).is_some_and(|var| counted.remove(&var)) => {}
                None => rest.push(self.expr(part)),
            }
        }
        if let (&[slot], []) = (&slots[..], &rest[..]) {
            return Term::Height(slot, constant);
        }
        closure(move |scene| {
            let heights = slots.iter().map(|&slot| scene.stacks[slot].len() as i64);
            (heights.chain(rest.iter().map(|it| it.eval(scene)))).fold(constant, i64::wrapping_add)
        })
    }
}
