//! A machine's rules as a graph whose automorphisms are its symmetries.
//!
//! The leaves are *facts* (a variable holds a value) and run keys. Everything said about them
//! (variables, rules, expressions, the start, the goal) is a node above, stored once.

use super::Keep;
use super::automorphisms::{Edge, Graph, Vertex};
use crate::resources::budget::{Budget, Reservation};
use crate::task::{Ground, Machine, Pool, Rule, Write};
use fewest_model::{Arithmetic, Comparison, Condition, Expr, Limit, Op, Value, ValueSet, VarId};
use foldhash::HashMap;

/// In the list, in the index, and in the colourings that the search keeps.
const BYTES_PER_NODE: usize = 256;
/// A small graph is part of the process around the search, so that the least memory still finds it.
const UNRESERVED_BYTES: usize = 2 << 20;

/// What a node of the graph stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Root,
    Variable,
    /// A variable too large for facts. It never moves.
    Number(VarId),
    Integer(i64),
    Range(Value, Value),
    OneOf,
    Table,
    Pair,
    Add,
    Compute,
    Rule {
        opens: bool,
        closes: bool,
    },
    Condition,
    Position,
    /// So many of these facts always hold; with a value, it may not stand in for another.
    Census(usize, Option<Value>),
    Never,
    Turn,
    Sum,
    Arithmetic(Arithmetic),
    Min,
    Max,
    Compare(Comparison),
    Not,
    All,
    Any,
    If,
    Select,
    Fail,
}

/// The graph of a machine, and what its first leaves stand for.
pub(super) struct RuleGraph {
    pub graph: Graph,
    pub facts: Vec<(VarId, Value)>,
    memory: Reservation,
}

impl RuleGraph {
    /// With `other_end`, that position and the start may change places.
    /// `None` if it would have more than `max_edges` edges.
    pub fn new(
        machine: &Ground,
        keep: Keep,
        start: &[u64],
        other_end: Option<&[u64]>,
        pools: &[Pool],
        max_edges: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let model = machine.model();
        let mut facts = Vec::new();
        let mut first_fact = Vec::new();
        for var in 0..model.domains.len() {
            first_fact.push(facts.len());
            if has_facts(machine, var) {
                facts.extend(machine.possible(var).iter().map(|value| (var, value)));
            }
        }
        first_fact.push(facts.len());
        let keys = machine
            .rules
            .iter()
            .flat_map(|rule| rule.continues.iter().chain(&rule.ends));
        let leaves = facts.len() + keys.max().map_or(0, |&key| key as usize + 1);
        let mut builder = Builder {
            machine,
            own: Self {
                graph: Graph::new(facts.len(), leaves),
                facts,
                memory: budget.empty_reservation(),
            },
            first_fact,
            known: HashMap::default(),
            work_left: max_edges,
            budget,
            limit: None,
        };
        let built = builder.whole(keep, start, other_end, pools);
        builder.limit.map_or(Ok(built.map(|_| builder.own)), Err)
    }
}

fn has_facts(machine: &Machine, var: VarId) -> bool {
    machine.layout.is_small(var) && machine.layout.size(var) > 1
}

struct Builder<'a> {
    machine: &'a Ground<'a>,
    own: RuleGraph,
    /// For each variable, and one past the last.
    first_fact: Vec<usize>,
    /// By the address of each expression, which is kept so that no other takes it.
    known: HashMap<*const Op, (Expr, Vertex)>,
    work_left: usize,
    budget: &'a Budget,
    limit: Option<Limit>,
}

impl Builder<'_> {
    /// The root. Here and below, `None` means that the work or the budget ran out, or that
    /// an expression asks about regions.
    fn whole(
        &mut self,
        keep: Keep,
        start: &[u64],
        other_end: Option<&[u64]>,
        pools: &[Pool],
    ) -> Option<Vertex> {
        let (machine, model) = (self.machine, self.machine.model());
        let mut top = Vec::new();
        for var in (0..model.domains.len()).filter(|&var| has_facts(machine, var)) {
            let facts = self.facts_in(var, &machine.possible(var));
            top.push(self.node(Label::Variable, facts)?);
        }
        if let Some(var) = model.turn.filter(|&var| has_facts(machine, var)) {
            let facts = self.facts_in(var, &machine.possible(var));
            top.push(self.node(Label::Turn, facts)?);
        }
        for rule in machine.rules {
            top.push(self.rule(rule)?);
        }
        for rule in &model.never {
            let rule = self.expr(rule)?;
            top.push(self.node(Label::Never, vec![(0, rule)])?);
        }
        if keep != Keep::Goal {
            top.push(self.position(start)?);
        }
        let has_numbers = !(0..model.domains.len()).all(|var| machine.layout.is_small(var));
        for pool in pools {
            let vars = pool.vars.iter().copied();
            let vars = Vec::from_iter(vars.filter(|&var| has_facts(machine, var)));
            let values = (vars.iter()).fold(ValueSet::default(), |all, &var| {
                all.union(machine.layout.coded(var))
            });
            for value in values.intersection(&pool.kept).iter() {
                top.push(self.census(&vars, value, has_numbers)?);
            }
        }
        if let Some(end) = other_end {
            top.push(self.position(end)?);
        } else if keep != Keep::Start {
            for goal in &model.goals {
                top.push(self.condition(goal)?);
            }
        }
        top.sort_unstable();
        top.dedup();
        self.node(
            Label::Root,
            top.into_iter().map(|child| (0, child)).collect(),
        )
    }

    fn node(&mut self, label: Label, children: Vec<Edge>) -> Option<Vertex> {
        let before = self.work_left;
        self.work_left = before.checked_sub(1 + children.len())?;
        if before / 4096 != self.work_left / 4096 {
            let (vertices, edges) = self.own.graph.size();
            let bytes = vertices * BYTES_PER_NODE + edges * 3 * size_of::<Edge>();
            self.limit = self
                .own
                .memory
                .resize(bytes.saturating_sub(UNRESERVED_BYTES))
                .and_then(|()| self.budget.check())
                .err();
            self.limit.is_none().then_some(())?;
        }
        Some(self.own.graph.node(label, children))
    }

    fn ordered(&mut self, label: Label, children: &[Vertex]) -> Option<Vertex> {
        self.node(label, (0..).zip(children.iter().copied()).collect())
    }

    fn facts_in(&self, var: VarId, values: &ValueSet) -> Vec<Edge> {
        let first = self.first_fact[var];
        let own = &self.own.facts[first..self.first_fact[var + 1]];
        let place = |value| first + own.partition_point(|fact| fact.1 < value);
        let vertices = values
            .ranges()
            .flat_map(|it| place(it.start)..place(it.end));
        vertices.map(|vertex| (0, vertex as Vertex)).collect()
    }

    /// "`var` holds one of `values`".
    fn test(&mut self, var: VarId, values: &ValueSet) -> Option<Vertex> {
        if has_facts(self.machine, var) {
            return match &self.facts_in(var, values)[..] {
                [(_, fact)] => Some(*fact),
                facts => self.node(Label::OneOf, facts.to_vec()),
            };
        }
        if self.machine.layout.is_small(var) {
            let holds = values.contains(self.machine.model.start[var]);
            return self.node(Label::Integer(holds.into()), Vec::new());
        }
        let range = |range: std::ops::Range<Value>| {
            Some((
                0,
                self.node(Label::Range(range.start, range.end), Vec::new())?,
            ))
        };
        let ranges = values.ranges().map(range).collect::<Option<_>>()?;
        self.node(Label::Number(var), ranges)
    }

    fn fact(&mut self, var: VarId, value: Value) -> Option<Vertex> {
        self.test(var, &ValueSet::one(value))
    }

    /// A function of the small variable `var`, on `values`.
    fn table(
        &mut self,
        var: VarId,
        values: &ValueSet,
        entry: impl Fn(&mut Self, Value) -> Option<Vertex>,
    ) -> Option<Vertex> {
        let mut pairs = Vec::new();
        for value in values.iter() {
            let pair = [self.fact(var, value)?, entry(self, value)?];
            pairs.push((0, self.ordered(Label::Pair, &pair)?));
        }
        self.node(Label::Table, pairs)
    }

    fn position(&mut self, key: &[u64]) -> Option<Vertex> {
        let values = self.machine.unpack(key).into_iter().enumerate();
        let facts = values
            .map(|(var, value)| Some((0, self.fact(var, value)?)))
            .collect::<Option<_>>()?;
        self.node(Label::Position, facts)
    }

    /// Keeps a symmetry that moves the start from changing how many of `vars` hold `value`.
    fn census(&mut self, vars: &[VarId], value: Value, has_numbers: bool) -> Option<Vertex> {
        let (machine, mut facts, mut count) = (self.machine, Vec::new(), 0);
        let start = &machine.model().start;
        for &var in vars {
            facts.extend(self.facts_in(var, &ValueSet::one(value)));
            count += usize::from(start[var] == value);
        }
        self.node(Label::Census(count, has_numbers.then_some(value)), facts)
    }

    fn parts_of(&mut self, condition: &Condition) -> Option<Vec<Edge>> {
        let mut parts = Vec::new();
        for test in condition.tests() {
            parts.push((0, self.test(test.var, &test.values)?));
        }
        for expr in condition.when() {
            parts.push((0, self.expr(expr)?));
        }
        Some(parts)
    }

    fn condition(&mut self, condition: &Condition) -> Option<Vertex> {
        let parts = self.parts_of(condition)?;
        self.node(Label::Condition, parts)
    }

    fn rule(&mut self, rule: &Rule) -> Option<Vertex> {
        let action = &rule.action;
        let mut parts = self.parts_of(&action.condition)?;
        for (target, write) in &action.writes {
            parts.push((1, self.write(&action.condition, *target, write)?));
        }
        if action.cost.as_const() != Some(1) {
            parts.push((2, self.expr(&action.cost)?));
        }
        let first_key = self.own.facts.len() as Vertex;
        parts.extend(rule.continues.iter().map(|key| (3, first_key + key)));
        parts.extend(rule.ends.map(|key| (4, first_key + key)));
        self.node(
            Label::Rule {
                opens: rule.opens,
                closes: rule.closes,
            },
            parts,
        )
    }

    fn write(&mut self, condition: &Condition, target: VarId, write: &Write) -> Option<Vertex> {
        let model = self.machine.model();
        let (label, value) = match write {
            Write::Const(value) => return self.fact(target, *value),
            Write::Copy(source) | Write::Map(source, _)
                if self.machine.layout.is_small(*source) =>
            {
                let values = self.machine.allowed(condition, *source);
                return self.table(*source, &values, |builder, value| {
                    builder.fact(target, write.image(value))
                });
            }
            Write::Copy(source) | Write::Map(source, _) => (Label::Compute, model.var(*source)),
            Write::Add(amount) => (Label::Add, Expr::constant(*amount)),
            Write::Compute(value) => (Label::Compute, value.clone()),
        };
        let sides = [self.expr(&model.var(target))?, self.expr(&value)?];
        self.ordered(label, &sides)
    }

    fn expr(&mut self, expr: &Expr) -> Option<Vertex> {
        let address = std::ptr::from_ref(expr.op());
        if let Some(&(_, vertex)) = self.known.get(&address) {
            return Some(vertex);
        }
        let vertex = self.fresh(expr)?;
        self.known.insert(address, (expr.clone(), vertex));
        Some(vertex)
    }

    fn fresh(&mut self, expr: &Expr) -> Option<Vertex> {
        if let Op::In(var, values) = expr.op() {
            return self.test(*var, values);
        }
        if let Some((var, _)) = expr.only_var()
            && self.machine.layout.is_small(var)
        {
            return self.table(var, &self.machine.possible(var), |builder, value| {
                let result = expr.eval_with(&|_| value);
                builder.node(result.map_or(Label::Fail, Label::Integer), Vec::new())
            });
        }
        // The order of "all" and "any" can decide whether a fault is met, but never a value.
        let (label, ordered) = match expr.op() {
            Op::Const(value) => (Label::Integer(*value), false),
            Op::Var(var) | Op::In(var, _) => (Label::Number(*var), false),
            Op::At(_, inner) => return self.expr(inner),
            Op::Fail(_) => (Label::Fail, false),
            Op::Sum(_) => (Label::Sum, false),
            Op::Min(_) => (Label::Min, false),
            Op::Max(_) => (Label::Max, false),
            Op::All(_) => (Label::All, false),
            Op::Any(_) => (Label::Any, false),
            Op::Not(_) => (Label::Not, false),
            Op::Arithmetic(op, _) => (Label::Arithmetic(*op), *op != Arithmetic::Mul),
            Op::Compare(op, _) => (
                Label::Compare(*op),
                matches!(op, Comparison::Lt | Comparison::Le),
            ),
            Op::If(_) => (Label::If, true),
            // The graph does not show which cells are neighbours.
            Op::Regions(..) => return None,
            Op::Select(_) => (Label::Select, true),
        };
        let mut children = Vec::new();
        for (operand, place) in expr.op().operands().iter().zip(0..) {
            children.push((if ordered { place } else { 0 }, self.expr(operand)?));
        }
        self.node(label, children)
    }
}
