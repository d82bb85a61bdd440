//! Expressions as bytecode that reads packed positions.
//!
//! A program that has run for long is compiled again, with [decision diagrams](super::diagram) for
//! its largest parts that have small ones. Small puzzles then do not pay for those.

use super::diagram::{Builder, Diagram};
use super::layout::{Field, Layout, Table};
use super::planes::{Reading, planes};
use fewest_model::{Arithmetic, Comparison, Condition, Expr, Fault, Op, Test, ValueSet, VarId};
use smallvec::SmallVec;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Diagrams are tried once a program has run this many instructions, and again whenever that has
/// doubled, until there were steps enough or it has run the second number.
const HEAT: [usize; 2] = [1 << 13, 1 << 23];
/// A step in making a diagram takes about as long as this many instructions.
const INSTRUCTIONS_PER_STEP: usize = 8;

/// One instruction of a machine with an accumulator and a stack.
enum Code {
    Const(i64),
    Load(Field),
    Lookup(Field, Table),
    Within(Field, ValueSet),
    Matches {
        word: usize,
        mask: u64,
        bits: u64,
    },
    AddLookup(Field, Table),
    /// Adds how many bits of `mask` differ from `flip`.
    AddOnes {
        word: usize,
        mask: u64,
        flip: u64,
    },
    Push,
    Add,
    Arithmetic(Arithmetic),
    Min,
    Max,
    Compare(Comparison),
    Not,
    Jump(usize),
    JumpIfZero(usize),
    JumpIfNotZero(usize),
    Switch(Vec<usize>),
    Decide(Box<Diagram>),
    Survey(Reading),
    Fail,
}

pub struct Program {
    /// The code for good, and that which serves until then, with the instructions that it has run.
    code: OnceLock<Vec<Code>>,
    first_code: Vec<Code>,
    heat: AtomicUsize,
    /// Evaluated where the code gives up, as it does at a fault.
    source: Expr,
}

impl Program {
    pub fn new(layout: &Layout, source: Expr) -> Self {
        let code = Compiler::run(layout, &source, None);
        let (code, first_code) = match is_nested(&source) {
            true => (OnceLock::new(), code),
            false => (code.into(), Vec::new()),
        };
        let heat = AtomicUsize::new(0);
        Self {
            code,
            first_code,
            heat,
            source,
        }
    }

    #[inline(never)]
    fn warm_up(&self, layout: &Layout, key: &[u64]) -> Option<i64> {
        let mut count = 0;
        let value = run(&self.first_code, key, || count += 1);
        let before = self.heat.fetch_add(count, Relaxed);
        let heat = before.saturating_add(count);
        if heat >= HEAT[0] && heat.leading_zeros() < before.leading_zeros() {
            let mut builder = Builder::new(layout, (heat / INSTRUCTIONS_PER_STEP) as u64);
            let code = Compiler::run(layout, &self.source, Some(&mut builder));
            if builder.steps_left > 0 || heat >= HEAT[1] {
                _ = self.code.set(code);
            }
        }
        value
    }

    #[cfg(test)]
    pub fn has_diagrams(&self) -> bool {
        let mut code = self.code.get().into_iter().flatten();
        code.any(|code| matches!(code, Code::Decide(_)))
    }

    #[cfg(test)]
    pub fn has_surveys(&self) -> bool {
        let mut code = self.code.get().unwrap_or(&self.first_code).iter();
        code.any(|code| matches!(code, Code::Survey(_)))
    }

    pub fn source(&self) -> &Expr {
        &self.source
    }

    #[inline]
    pub fn eval(&self, layout: &Layout, key: &[u64]) -> Result<i64, Fault> {
        let value = match self.code.get().map(Vec::as_slice) {
            Some([Code::Decide(diagram)]) => diagram.eval(key),
            Some(code) => run(code, key, || {}),
            None => self.warm_up(layout, key),
        };
        match value {
            Some(value) => Ok(value),
            None => self.source.eval(&layout.unpack(key)),
        }
    }

    #[inline]
    pub fn holds(&self, layout: &Layout, key: &[u64]) -> Result<bool, Fault> {
        Ok(self.eval(layout, key)? != 0)
    }
}

/// Whether a diagram may do better than instructions, which are quick on a plain list of parts.
fn is_nested(expr: &Expr) -> bool {
    expr.depth() > 2 && expr.only_var().is_none()
}

fn run(program: &[Code], key: &[u64], mut count: impl FnMut()) -> Option<i64> {
    let mut stack = SmallVec::<[i64; 8]>::new();
    let (mut value, mut next) = (0i64, 0);
    while let Some(code) = program.get(next) {
        count();
        next += 1;
        match code {
            Code::Const(constant) => value = *constant,
            Code::Load(field) => value = field.get(key).into(),
            Code::Lookup(field, table) => value = table[field.get(key) as usize],
            Code::Within(field, codes) => value = codes.contains(field.get(key)).into(),
            Code::Matches { word, mask, bits } => value = (key[*word] & mask == *bits).into(),
            Code::AddLookup(field, table) => {
                value = value.checked_add(table[field.get(key) as usize])?
            }
            Code::AddOnes { word, mask, flip } => {
                value += i64::from(((key[*word] ^ flip) & mask).count_ones())
            }
            Code::Push => stack.push(value),
            Code::Add => value = stack.pop()?.checked_add(value)?,
            Code::Arithmetic(op) => value = op.apply(stack.pop()?, value).ok()?,
            Code::Min => value = value.min(stack.pop()?),
            Code::Max => value = value.max(stack.pop()?),
            Code::Compare(op) => value = op.apply(stack.pop()?, value).into(),
            Code::Not => value = (value == 0).into(),
            Code::Jump(target) => next = *target,
            Code::JumpIfZero(target) if value == 0 => next = *target,
            Code::JumpIfNotZero(target) if value != 0 => next = *target,
            Code::JumpIfZero(_) | Code::JumpIfNotZero(_) => {}
            Code::Switch(targets) => next = *targets.get(usize::try_from(value).ok()?)?,
            Code::Decide(diagram) => value = diagram.eval(key)?,
            Code::Survey(reading) => value = reading(key),
            Code::Fail => return None,
        }
    }
    Some(value)
}

/// An expression that is true where one of `conditions` holds.
pub fn any_holds(domains: &[u32], conditions: &[Condition]) -> Expr {
    let whole = |condition: &Condition| {
        let tests = condition
            .tests()
            .iter()
            .map(|test| test_as_expr(domains, test));
        Expr::all(tests.chain(condition.when().iter().cloned()))
    };
    Expr::any(conditions.iter().map(whole))
}

pub fn test_as_expr(domains: &[u32], test: &Test) -> Expr {
    Expr::is_in(test.var, domains[test.var], test.values.clone())
}

struct Compiler<'a, 'b> {
    layout: &'a Layout,
    diagrams: Option<&'b mut Builder<'a>>,
    code: Vec<Code>,
}

impl<'a, 'b> Compiler<'a, 'b> {
    fn run(layout: &'a Layout, expr: &Expr, diagrams: Option<&'b mut Builder<'a>>) -> Vec<Code> {
        let code = Vec::new();
        let mut compiler = Self {
            layout,
            diagrams,
            code,
        };
        compiler.expr(expr);
        compiler.code
    }

    fn expr(&mut self, expr: &Expr) {
        if let Op::Var(var) = expr.op()
            && self.layout.codes_are_values(*var)
        {
            return self.code.push(Code::Load(self.layout.fields[*var]));
        }
        if let Some((field, table)) = self.layout.tabulate(expr) {
            return self.code.push(Code::Lookup(field, table));
        }
        let builder = self.diagrams.as_mut().filter(|_| is_nested(expr));
        if let Some(diagram) = builder.and_then(|builder| builder.diagram(expr)) {
            return self.code.push(Code::Decide(Box::new(diagram)));
        }
        match expr.op() {
            Op::Const(value) => self.code.push(Code::Const(*value)),
            Op::Var(var) => {
                let table = self.layout.coded(*var).iter().map(i64::from).collect();
                self.code
                    .push(Code::Lookup(self.layout.fields[*var], table));
            }
            Op::In(var, values) => self.code.push(Code::Within(
                self.layout.fields[*var],
                self.codes(*var, values),
            )),
            Op::Sum(parts) if !expr.can_fail() => self.unordered_sum(parts),
            Op::Sum(parts) => self.fold(parts, || Code::Add),
            Op::Arithmetic(op, sides) => self.fold(sides, || Code::Arithmetic(*op)),
            Op::Min(parts) => self.fold(parts, || Code::Min),
            Op::Max(parts) => self.fold(parts, || Code::Max),
            Op::Compare(op, [a, b]) => {
                self.compared(a, b);
                self.code.push(Code::Push);
                self.compared(b, a);
                self.code.push(Code::Compare(*op));
            }
            Op::Not(inner) => {
                self.expr(inner);
                self.code.push(Code::Not);
            }
            Op::All(parts) => self.all(parts, expr.can_fail()),
            Op::Any(parts) => {
                let exits = parts.iter().map(|part| self.then_jump(part)).collect();
                self.land(exits, Code::JumpIfNotZero);
            }
            Op::If([test, yes, no]) => {
                let (otherwise, done) = (self.then_jump(test), self.then_jump(yes));
                self.land(vec![otherwise], Code::JumpIfZero);
                self.expr(no);
                self.land(vec![done], Code::Jump);
            }
            Op::Select(parts) => {
                let switch = self.then_jump(&parts[0]);
                let case = |part| (self.code.len(), self.then_jump(part));
                let (targets, exits) = parts[1..].iter().map(case).unzip();
                self.code[switch] = Code::Switch(targets);
                self.land(exits, Code::Jump);
            }
            Op::Regions(..) => self.survey(expr, usize::MAX),
            Op::Fail(_) => self.code.push(Code::Fail),
            Op::At(_, inner) => self.expr(inner),
        }
    }

    /// One side of a comparison. Regions are counted only until they exceed the other.
    fn compared(&mut self, side: &Expr, other: &Expr) {
        match (side.op(), usize::try_from(other.bounds().1)) {
            (Op::Regions(..), Ok(most)) if other.as_const().is_some() => {
                self.survey(side, most.saturating_add(1))
            }
            _ => self.expr(side),
        }
    }

    fn survey(&mut self, expr: &Expr, most: usize) {
        let is_whole = |cells: &[Expr]| (0..).zip(cells).all(|(var, it)| *it.op() == Op::Var(var));
        let reading = match expr.op() {
            Op::Regions(grid, survey, cells) if is_whole(cells) => {
                planes(self.layout, grid).map(|it| it.survey(survey, most))
            }
            _ => None,
        };
        self.code.push(reading.map_or(Code::Fail, Code::Survey));
    }

    fn codes(&self, var: VarId, values: &ValueSet) -> ValueSet {
        if self.layout.codes_are_values(var) {
            return values.clone();
        }
        values
            .iter()
            .filter_map(|value| self.layout.code(var, value))
            .collect()
    }

    /// Compiles `expr` and leaves room for a jump, whose place it returns.
    fn then_jump(&mut self, expr: &Expr) -> usize {
        self.expr(expr);
        self.room_for_jump()
    }

    fn room_for_jump(&mut self) -> usize {
        self.code.push(Code::Fail);
        self.code.len() - 1
    }

    /// Makes the jumps at `places` lead to the next instruction.
    fn land(&mut self, places: Vec<usize>, jump: fn(usize) -> Code) {
        for place in places {
            self.code[place] = jump(self.code.len());
        }
    }

    fn fold(&mut self, parts: &[Expr], combine: impl Fn() -> Code) {
        self.expr(&parts[0]);
        for part in &parts[1..] {
            self.code.push(Code::Push);
            self.expr(part);
            self.code.push(combine());
        }
    }

    /// Counts terms of one bit a word at a time, and looks other simple terms up.
    fn unordered_sum(&mut self, parts: &[Expr]) {
        let mut ones = vec![(0u64, 0u64); self.layout.words];
        self.code.push(Code::Const(0));
        for part in parts {
            let Some((field, table)) = self.layout.tabulate(part) else {
                self.code.push(Code::Push);
                self.expr(part);
                self.code.push(Code::Add);
                continue;
            };
            let (mask, flip) = &mut ones[field.word as usize];
            if matches!(table[..], [0, 1] | [1, 0]) && *mask & field.in_place() == 0 {
                *mask |= field.in_place();
                *flip |= field.placed(table[0] as u32);
            } else {
                self.code.push(Code::AddLookup(field, table));
            }
        }
        let used = ones
            .into_iter()
            .enumerate()
            .filter(|(_, (mask, _))| *mask != 0);
        self.code
            .extend(used.map(|(word, (mask, flip))| Code::AddOnes { word, mask, flip }));
    }

    /// Tests for single values are made a word at a time, first, where that can hide no fault.
    fn all(&mut self, parts: &[Expr], can_fail: bool) {
        let mut wanted = vec![(0u64, 0u64); self.layout.words];
        let mut rest = Vec::new();
        for part in parts {
            if let Op::In(var, values) = part.op()
                && let Some(code) = self.codes(*var, values).single()
                && let field = self.layout.fields[*var]
                && let (mask, bits) = &mut wanted[field.word as usize]
                && code < self.layout.size(*var)
                && *mask & field.in_place() == 0
                && (!can_fail || rest.is_empty())
            {
                *mask |= field.in_place();
                *bits |= field.placed(code);
            } else {
                rest.push(part);
            }
        }
        let mut exits = Vec::new();
        for (word, (mask, bits)) in wanted.into_iter().enumerate() {
            if mask != 0 || word == 0 && rest.is_empty() {
                self.code.push(Code::Matches { word, mask, bits });
                exits.push(self.room_for_jump());
            }
        }
        exits.extend(rest.into_iter().map(|part| self.then_jump(part)));
        self.land(exits, Code::JumpIfZero);
    }
}
