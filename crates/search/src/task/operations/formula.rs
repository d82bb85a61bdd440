//! Expressions as closures that read stacks from their strings.

use super::Shape;
use fewest_model::{Argument, Expr, Fault, Op, Value, ValueSet, VarId};
use foldhash::{HashMap, HashSet};
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

/// What an expression sees.
pub(super) struct Scene<'a> {
    /// By slot, the pieces from the top.
    pub stacks: &'a [&'a [u8]],
    pub arguments: [Value; Argument::ALL.len()],
    has_failed: Cell<bool>,
}

impl<'a> Scene<'a> {
    pub fn new(stacks: &'a [&'a [u8]]) -> Self {
        Self {
            stacks,
            arguments: Default::default(),
            has_failed: Cell::new(false),
        }
    }

    #[inline(always)]
    fn read(&self, leaf: Leaf) -> Value {
        match leaf {
            Leaf::Place(slot, depth) => self.stacks[slot].get(depth).map_or(0, |&it| it.into()),
            Leaf::Argument(index) => self.arguments[index],
        }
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
    Call(Arc<Closure>),
}

impl Term {
    #[inline(always)]
    fn eval(&self, scene: &Scene) -> i64 {
        match self {
            Self::Read(leaf) => scene.read(*leaf).into(),
            Self::Within(leaf, range) => range.contains(&scene.read(*leaf)).into(),
            Self::Const(value) => *value,
            Self::Height(slot, more) => scene.stacks[*slot].len() as i64 + more,
            Self::Call(closure) => closure(scene),
        }
    }
}

pub(super) struct Formula {
    term: Term,
    /// Evaluated only to say where a fault lies.
    source: Expr,
    leaves: Arc<[Leaf]>,
}

impl Formula {
    #[inline(always)]
    pub fn holds(&self, scene: &Scene) -> Result<bool, Fault> {
        let value = self.term.eval(scene);
        if scene.has_failed.take() {
            return Ok(self.source.eval_with(&|var| scene.read(self.leaves[var]))? != 0);
        }
        Ok(value != 0)
    }
}

pub(super) struct Compiler<'a> {
    pub shape: &'a Shape,
    /// For each variable.
    leaves: Arc<[Leaf]>,
    /// Expressions are shared, and each is compiled once. Holding one keeps its address its own.
    known: HashMap<*const Op, (Expr, Term)>,
}

fn closure(run: impl Fn(&Scene) -> i64 + Send + Sync + 'static) -> Term {
    Term::Call(Arc::new(Box::new(run)))
}

impl<'a> Compiler<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let places = |&slot: &usize| {
            (0..shape.slots[slot].vars.len()).map(move |depth| Leaf::Place(slot, depth))
        };
        let arguments = (0..Argument::ALL.len()).map(Leaf::Argument);
        Self {
            shape,
            leaves: (shape.slot_of.iter().flat_map(places).chain(arguments)).collect(),
            known: HashMap::default(),
        }
    }

    pub fn formula(&mut self, source: &Expr) -> Formula {
        Formula {
            term: self.expr(source),
            source: source.clone(),
            leaves: Arc::clone(&self.leaves),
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
        let filled = |part: &Expr| match (part.op(), part.only_var()) {
            (Op::In(_, set), Some((var, size))) if *set == ValueSet::range(1..size) => Some(var),
            _ => None,
        };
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
