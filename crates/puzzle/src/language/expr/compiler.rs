//! The way in to evaluation, and what all evaluations of one file share: the parameters, the
//! budget of work, and the places that run-time faults are blamed on.

use super::diagnostic::Timing;
use super::eval::Evaluator;
use super::syntax::{Function, Span};
use super::{Datum, Definitions, Diagnostic, Formula, Scope, Val};
use crate::language::file::Text;
use crate::{Error, Words, words};
use fewest_model::{Booking, Expr, Fault, FaultKind, Limit, MAX_STEP_COST, Meter, Site};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;

/// Units of work for one puzzle.
const WORK_LIMIT: u64 = 20_000_000;
/// A unit stands for some 50 ns, which is this many of a [`Meter`]'s, or for this many bytes kept.
const METER_UNITS: u64 = 5;
const BYTES_PER_UNIT: usize = 16;
/// How deep a compiled expression, or a list of lists, may nest.
const MAX_NESTING: u32 = 250;
/// The most operations in one compiled expression.
const MAX_SIZE: u64 = 4_000_000;

pub struct Compiler {
    pub(super) own: Definitions,
    work_left: Cell<u64>,
    meter: Meter,
    /// What the model will hold.
    memory: RefCell<Booking>,
    /// What the evaluation under way has allocated.
    scratch: RefCell<Booking>,
    sites: RefCell<Sites>,
    site_numbers: RefCell<HashMap<SiteKey, Site>>,
}

/// A place, and the cause if the fault's kind does not tell it.
type SiteKey = (Span, Option<String>);

/// Why preparing a puzzle cannot go on.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// The puzzle is past the fixed limit on work before a search.
    TooMuchWork,
    /// The caller's own limit.
    Limit(Limit),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Limit(limit) => Self::stopped(limit),
            Refusal::TooMuchWork => Self::new(words!(
                "this is too large: preparing the puzzle would pass the limit on work",
                "规模太大：准备这道题所需的计算量超过了上限"
            ))
            .hint(words!(
                "use smaller numbers, shorter ranges or fewer combinations",
                "请减小数值、缩短范围或减少组合数"
            )),
        }
    }
}

/// The places in a file that a model's faults can name.
#[derive(Clone, Debug, Default)]
pub struct Sites(Vec<Blame>);

#[derive(Clone, Debug)]
enum Blame {
    Place(Span),
    Diagnostic(Diagnostic),
}

impl Sites {
    pub fn explain(&self, fault: Fault) -> Error {
        Error::from(
            match fault.site.and_then(|Site(at)| self.0.get(at as usize)) {
                Some(Blame::Diagnostic(diagnostic)) => diagnostic.clone(),
                Some(Blame::Place(span)) => Diagnostic::fault(*span, fault.kind),
                None => Diagnostic::fault(Span::NOWHERE, fault.kind),
            },
        )
    }
}

impl Compiler {
    pub fn new(own: Definitions, meter: &Meter) -> Self {
        Self {
            meter: meter.clone(),
            memory: RefCell::new(meter.booking()),
            scratch: RefCell::new(meter.booking()),
            own,
            work_left: Cell::new(WORK_LIMIT),
            sites: RefCell::default(),
            site_numbers: RefCell::default(),
        }
    }

    /// Whether the file gives this name to a parameter, a constant or a definition.
    pub fn is_own_name(&self, name: &str) -> bool {
        self.own.has(name)
    }

    /// Parses an expression that may use the file's definitions.
    pub fn parse(&self, text: &Text) -> Result<Formula, Diagnostic> {
        let mut formula = Formula::parse(text)?;
        self.own.resolve(&mut formula)?;
        Ok(formula)
    }

    /// A number by which a fault can name this place.
    pub fn site_of(&self, span: Span) -> Site {
        self.site((span, None), Blame::Place(span))
    }

    /// Call before doing the work, or before each piece of it.
    pub fn spend(&self, units: u64) -> Result<(), Refusal> {
        let left = self.work_left.get().checked_sub(units);
        self.work_left.set(left.ok_or(Refusal::TooMuchWork)?);
        self.meter
            .spend(units * METER_UNITS)
            .map_err(Refusal::Limit)
    }

    /// As [`Self::spend`], for something that stays in memory.
    pub fn keep(&self, units: u64) -> Result<(), Refusal> {
        self.book(units, &self.memory)
    }

    /// As [`Self::spend`], for something that is in memory for a while.
    pub fn hold_briefly(&self, units: u64) -> Result<(), Refusal> {
        self.book(units, &RefCell::new(self.meter.booking()))
    }

    fn book(&self, units: u64, memory: &RefCell<Booking>) -> Result<(), Refusal> {
        self.spend(units)?;
        let booked = memory.borrow_mut().grow(units as usize * BYTES_PER_UNIT);
        booked.map_err(Refusal::Limit)
    }

    /// Runs a job whose result may be thrown away, and so does not count against the limit on work.
    pub fn on_trial<T>(&self, job: impl FnOnce() -> T) -> T {
        let left = self.work_left.get();
        let result = job();
        self.work_left.set(left);
        result
    }

    pub fn into_sites(self) -> Sites {
        self.sites.into_inner()
    }

    /// The error behind a fault met while compiling.
    pub fn explain(&self, fault: Fault) -> Error {
        self.sites.borrow().explain(fault)
    }

    pub fn value(&self, formula: &Formula, scope: &Scope) -> Result<Val, Diagnostic> {
        self.evaluator(formula, scope)?.value(&formula.root)
    }

    /// 1 where the formula is true, else 0.
    pub fn condition(&self, formula: &Formula, scope: &Scope) -> Result<Expr, Diagnostic> {
        let truth = self.evaluator(formula, scope)?.truth(&formula.root)?;
        self.at(formula).kept(truth)
    }

    pub fn number(&self, formula: &Formula, scope: &Scope) -> Result<Expr, Diagnostic> {
        let here = self.at(formula);
        here.kept(here.number(&self.value(formula, scope)?)?)
    }

    /// A move's cost, which is a fault in the positions where it is out of bounds.
    pub fn cost(&self, formula: &Formula, scope: &Scope) -> Result<Expr, Diagnostic> {
        let cost = self.number(formula, scope)?;
        let here = self.at(formula);
        let valid = super::compare::between(&cost, 1, MAX_STEP_COST as i64);
        let valid = here.assert(valid, || here.fault(FaultKind::BadCost))?;
        Ok(Expr::if_else(valid, cost, Expr::constant(1)))
    }

    pub fn constant(&self, formula: &Formula, scope: &Scope) -> Result<Datum, Diagnostic> {
        self.at(formula).datum(&self.value(formula, scope)?)
    }

    pub fn integer(&self, formula: &Formula, scope: &Scope) -> Result<i64, Diagnostic> {
        self.at(formula).integer(&self.value(formula, scope)?)
    }

    pub fn integers(&self, formula: &Formula, scope: &Scope) -> Result<Vec<i64>, Diagnostic> {
        let here = self.at(formula);
        let value = self.value(formula, scope)?;
        let list = here.full_list(&value)?;
        list.values().map(|item| here.integer(item)).collect()
    }

    /// Operations on values that blame the whole of `formula`.
    pub fn at<'a>(&'a self, formula: &'a Formula) -> Here<'a> {
        Here {
            compiler: self,
            text: &formula.text,
            span: formula.root.span,
        }
    }

    /// Checks every name first, so that a typo is found even in a branch that folds away.
    fn evaluator<'a>(
        &'a self,
        formula: &'a Formula,
        scope: &'a Scope,
    ) -> Result<Evaluator<'a>, Diagnostic> {
        let here = self.at(formula);
        self.scratch.replace(self.meter.booking());
        here.spend(formula.free_names.len())?;
        for (name, span) in &formula.free_names {
            if !scope.names.contains_key(name) && !self.own.has(name) {
                let cause = words!("`{name}` is not known here", "这里没有 `{name}` 这个名字");
                return Err(here.on(*span).error(cause, self.name_hint(name, scope)));
            }
        }
        Ok(Evaluator::new(here, scope))
    }

    fn name_hint(&self, name: &str, scope: &Scope) -> Words {
        const MOST_LISTED: usize = 12;
        let known = || scope.names.keys().chain(self.own.names());
        if let Some(function) = Function::ALL.iter().find(|f| f.name() == name) {
            let (.., example) = function.signature();
            return words!("write it like `{example}`", "请照 `{example}` 这样写");
        }
        if let Some(cells) = scope.cells
            && (cells.locate(name).is_some()
                || cells.pieces().names.iter().any(|piece| piece == name))
        {
            return words!("put it in quotes: '{name}'", "请加上引号：'{name}'");
        }
        if let Some(near) = crate::nearest(name, known().map(String::as_str)) {
            return words!("did you mean `{near}`?", "是不是想写 `{near}`？");
        }
        let listed: Vec<&str> = known().take(MOST_LISTED).map(String::as_str).collect();
        match listed.join(", ") {
            none if none.is_empty() => words!(
                "add it to `params`, or put it in quotes if it is a piece's name",
                "请把它加进 `params`；如果是棋子的名字，请加上引号"
            ),
            listed => words!(
                "the names here are {listed}; a piece's name goes in quotes",
                "这里可用的名字有 {listed}；棋子的名字要加引号"
            ),
        }
    }

    fn site(&self, key: SiteKey, blame: Blame) -> Site {
        *self
            .site_numbers
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| {
                let sites = &mut self.sites.borrow_mut().0;
                sites.push(blame);
                Site(sites.len() as u32 - 1)
            })
    }
}

/// A place in a formula. Operations on values are its methods, so their errors can point at it.
#[derive(Clone, Copy)]
pub struct Here<'a> {
    pub(super) compiler: &'a Compiler,
    text: &'a Text,
    span: Span,
}

impl Here<'_> {
    pub(super) fn on(self, span: Span) -> Self {
        Self { span, ..self }
    }

    fn timed(self, timing: Timing, cause: Words, hint: Words) -> Diagnostic {
        Diagnostic::new(self.span, timing, cause, hint).within(self.text)
    }

    pub fn error(self, cause: Words, hint: Words) -> Diagnostic {
        self.timed(Timing::Always, cause, hint)
    }

    pub(super) fn wrong_type(self, cause: Words, hint: Words) -> Diagnostic {
        self.timed(Timing::WhereTypeIsWrong, cause, hint)
    }

    /// An error that counts only in the positions that reach it.
    pub fn failure(self, cause: Words, hint: Words) -> Diagnostic {
        self.timed(Timing::WhereReached(FaultKind::Other), cause, hint)
    }

    pub fn fault(self, kind: FaultKind) -> Diagnostic {
        Diagnostic::fault(self.span, kind).within(self.text)
    }

    fn refused(self, refusal: Refusal) -> Diagnostic {
        Diagnostic::of(self.span, Timing::Always, refusal.into()).within(self.text)
    }

    pub(super) fn too_large(self) -> Diagnostic {
        self.refused(Refusal::TooMuchWork)
    }

    pub fn spend(self, units: usize) -> Result<(), Diagnostic> {
        let spent = self.compiler.spend(units as u64);
        spent.map_err(|refusal| self.refused(refusal))
    }

    /// As [`Self::spend`], for memory that may be needed until the evaluation ends.
    pub(super) fn allocate(self, units: usize) -> Result<(), Diagnostic> {
        let booked = self.compiler.book(units as u64, &self.compiler.scratch);
        booked.map_err(|refusal| self.refused(refusal))
    }

    /// Charges the budget for a new expression, and for tabulating it if it reads just one variable.
    pub(super) fn built(self, expr: Expr) -> Result<Expr, Diagnostic> {
        if expr.depth() > MAX_NESTING || expr.size() > MAX_SIZE {
            return Err(self.too_large());
        }
        let trials = expr.only_var().map_or(0, |(_, size)| u64::from(size));
        let tabulation = Some(trials * expr.size()).filter(|&steps| steps <= 4096);
        if expr.as_const().is_none() {
            self.allocate(7 + expr.op().operands().len())?;
        }
        self.spend(1 + tabulation.unwrap_or(0) as usize / 4)?;
        Ok(expr)
    }

    /// Charges the budget for an expression that goes into the model, where it is walked as a tree.
    pub fn kept(self, expr: Expr) -> Result<Expr, Diagnostic> {
        let kept = self.compiler.keep(expr.size().min(MAX_SIZE));
        kept.map_err(|refusal| self.refused(refusal))?;
        self.built(expr)
    }

    /// Charges the budget for a new value.
    pub(super) fn made(self, value: Val) -> Result<Val, Diagnostic> {
        match value {
            Val::Computed(expr) => self.built(expr).map(Val::Computed),
            _ if value.nesting() > MAX_NESTING => Err(self.too_large()),
            _ => self.spend(1).map(|()| value),
        }
    }

    /// Attributes to this place the faults of `expr` that have no place yet.
    pub(super) fn blame(self, expr: Expr) -> Expr {
        if !expr.can_fail() {
            return expr;
        }
        let span = self.text.span_of(self.span.start..self.span.end);
        expr.at(self.compiler.site_of(span))
    }

    /// An expression that raises `diagnostic` in the positions that reach it; or `diagnostic` at once, if it
    /// is not a mistake of that sort.
    pub fn deferred(self, diagnostic: Diagnostic) -> Result<Expr, Diagnostic> {
        let Timing::WhereReached(kind) = diagnostic.timing() else {
            return Err(diagnostic);
        };
        self.spend(50)?;
        let (span, cause) = diagnostic.identity();
        let site = self
            .compiler
            .site((span, Some(cause)), Blame::Diagnostic(diagnostic));
        Ok(Expr::fail(kind).at(site))
    }

    /// An expression that is 1 where `holds` is, and raises `diagnostic` elsewhere.
    pub fn assert(
        self,
        holds: Expr,
        diagnostic: impl Fn() -> Diagnostic,
    ) -> Result<Expr, Diagnostic> {
        match holds.as_const() {
            Some(0) => Err(diagnostic()),
            Some(_) => Ok(holds),
            None => self.kept(Expr::any([holds, self.deferred(diagnostic())?])),
        }
    }
}
