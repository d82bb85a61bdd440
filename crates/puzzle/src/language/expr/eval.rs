//! The walk over a formula's tree: names, control flow and comprehensions.
//!
//! Wherever the position decides whether a part is evaluated at all, a fault in that part is put
//! off until a position reaches it.

use super::cells::board_function;
use super::compiler::Here;
use super::diagnostic::Timing;
use super::junction::Junction;
use super::syntax::{Clause, Comprehension, Connective, Form, Function, Node, Operator, Relation};
use super::{Diagnostic, Item, List, Packing, Scope, Val};
use crate::words;
use fewest_model::Expr;
use std::rc::Rc;

/// No definition is entered from deeper than this, so that the stack cannot overflow.
const MAX_DEPTH: usize = 64;

pub struct Evaluator<'a> {
    here: Here<'a>,
    scope: &'a Scope<'a>,
    locals: Vec<(&'a str, Val)>,
    /// How often a name that is no parameter has been read.
    reads: usize,
    /// How many nodes are being evaluated, one inside the other.
    depth: usize,
}

/// Where the items of a comprehension go.
enum Sink<'a> {
    List { items: Vec<Item>, unordered: bool },
    Truth(Junction<'a>),
}

impl<'a> Evaluator<'a> {
    pub fn new(here: Here<'a>, scope: &'a Scope) -> Self {
        Self {
            here,
            scope,
            locals: Vec::new(),
            reads: 0,
            depth: 0,
        }
    }

    pub fn value(&mut self, node: &'a Node) -> Result<Val, Diagnostic> {
        let here = self.here.on(node.span);
        self.depth += 1;
        let value = match &node.form {
            Form::Int(value) => Ok(Val::Int(*value)),
            Form::Text(text) => Ok(Val::Text(text.clone())),
            Form::Name(name) => self.lookup(name),
            Form::List(items) => self.values(items).map(|items| List::fixed(items).into()),
            Form::Comprehension(comprehension) => self.list_of(comprehension),
            Form::Negative(inner) => self.negative(here, inner),
            Form::Arithmetic(first, rest) => self.arithmetic(first, rest),
            Form::Logic(connective, parts) => self.first_decisive(*connective, parts),
            Form::Conditional(parts) => self.conditional(here, parts, Self::value),
            Form::Index(parts) => self.index(here, parts),
            Form::Slice(list, bounds) => self.slice(here, list, bounds),
            Form::Call(function, arguments) => self.call(here, *function, arguments),
            Form::Apply(name, arguments) => self.apply(here, name, arguments),
            Form::Not(_) | Form::Comparison(..) => self.truth_value(node),
        };
        self.depth -= 1;
        here.made(value?)
    }

    /// 1 where `node` is true. Unlike [`Self::value`], it keeps `a and b` a conjunction of tests.
    pub fn truth(&mut self, node: &'a Node) -> Result<Expr, Diagnostic> {
        self.depth += 1;
        let truth = self.condition(node);
        self.depth -= 1;
        truth
    }

    fn condition(&mut self, node: &'a Node) -> Result<Expr, Diagnostic> {
        let here = self.here.on(node.span);
        match &node.form {
            Form::Not(inner) => here.built(self.truth(inner)?.negated()),
            Form::Comparison(first, rest) => self.comparison(here, first, rest),
            Form::Logic(connective, parts) => {
                let mut junction = Junction::new(here, *connective);
                for part in parts {
                    if !junction.is_settled() {
                        junction.add(None, self.truth(part))?;
                    }
                }
                junction.finish()
            }
            Form::Conditional(parts) => {
                here.truth(&self.conditional(here, parts, Self::truth_value)?)
            }
            _ => here.truth(&self.value(node)?),
        }
    }

    fn truth_value(&mut self, node: &'a Node) -> Result<Val, Diagnostic> {
        self.truth(node).map(Val::from)
    }

    fn values(&mut self, nodes: &'a [Node]) -> Result<Vec<Val>, Diagnostic> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn lookup(&mut self, name: &str) -> Result<Val, Diagnostic> {
        self.here.spend(self.locals.len() / 16 + name.len() / 64)?;
        let local = self.locals.iter().rev().find(|(local, _)| *local == name);
        let bound = local.map(|(_, value)| value);
        match bound.or_else(|| self.scope.names.get(name)) {
            Some(Val::Failed(diagnostic)) => Err(diagnostic.clone()),
            Some(value) => {
                self.reads += 1;
                Ok(value.clone())
            }
            None => match self.here.compiler.own.constants.get(name) {
                Some(value) => Ok(value.clone()),
                None => self.apply(self.here, name, &[]),
            },
        }
    }

    /// A definition sees its arguments and the scope, but not the loops around its use.
    fn apply(&mut self, here: Here, name: &str, arguments: &'a [Node]) -> Result<Val, Diagnostic> {
        let (compiler, arguments) = (self.here.compiler, self.values(arguments)?);
        let Some(definition) = compiler.own.expressions.get(name) else {
            let function = board_function(name).expect("calls are checked when they are parsed");
            return (function.apply)(here, self.scope.cells, &arguments);
        };
        if self.depth > MAX_DEPTH {
            return Err(here.too_large());
        }
        let parameters = definition.parameters.iter().map(String::as_str);
        let mut inner = Evaluator {
            locals: parameters.zip(arguments).collect(),
            depth: self.depth,
            ..Evaluator::new(compiler.at(&definition.body), self.scope)
        };
        let value = inner.value(&definition.body.root);
        self.reads += inner.reads;
        value
    }

    fn negative(&mut self, here: Here, inner: &'a Node) -> Result<Val, Diagnostic> {
        let inner = here.number(&self.value(inner)?)?;
        here.arithmetic(Operator::Sub, &Val::Int(0), &inner.into())
    }

    fn arithmetic(
        &mut self,
        first: &'a Node,
        rest: &'a [(Operator, Node)],
    ) -> Result<Val, Diagnostic> {
        let mut result = self.value(first)?;
        for (operator, operand) in rest {
            let here = self.here.on(first.span.through(operand.span));
            result = here.made(here.arithmetic(*operator, &result, &self.value(operand)?)?)?;
        }
        Ok(result)
    }

    fn comparison(
        &mut self,
        here: Here<'a>,
        first: &'a Node,
        rest: &'a [(Relation, Node)],
    ) -> Result<Expr, Diagnostic> {
        let mut junction = Junction::new(here, Connective::And);
        let (mut left, mut left_span) = (self.value(first)?, first.span);
        for (relation, operand) in rest {
            let right = self.value(operand).or_else(put_off)?;
            let link = here.on(left_span.through(operand.span));
            junction.add(None, link.relate(*relation, &left, &right))?;
            if junction.is_settled() {
                break;
            }
            (left, left_span) = (right, operand.span);
        }
        junction.finish()
    }

    /// The value of an `and` or an `or`, which is one of its operands.
    fn first_decisive(
        &mut self,
        connective: Connective,
        parts: &'a [Node],
    ) -> Result<Val, Diagnostic> {
        let (last, others) = parts.split_last().expect("a connective has operands");
        let mut exits = Vec::new();
        let mut result = None;
        for part in others {
            let here = self.here.on(part.span);
            let value = self.value(part).or_else(put_off)?;
            let stops = match (&value, connective) {
                (Val::Failed(_), _) => Expr::constant(1),
                (_, Connective::And) => here.truth(&value)?.negated(),
                (_, Connective::Or) => here.truth(&value)?,
            };
            match stops.as_const() {
                Some(0) => {}
                Some(_) => {
                    result = Some(value);
                    break;
                }
                None => exits.push((here, stops, value)),
            }
        }
        let mut result = result.map_or_else(|| self.value(last).or_else(put_off), Ok)?;
        for (here, stops, value) in exits.into_iter().rev() {
            // A test that ends the chain is known to be 0 (`and`) or 1 (`or`) there.
            let value = match value.as_number() {
                Some(_) if connective == Connective::And => Val::Int(0),
                Some(number) if number.is_boolean() => Val::Int(1),
                _ => value,
            };
            result = here.branch(stops, value, result)?;
        }
        result.raised()
    }

    fn conditional(
        &mut self,
        here: Here,
        [test, yes, no]: &'a [Node; 3],
        evaluate: fn(&mut Self, &'a Node) -> Result<Val, Diagnostic>,
    ) -> Result<Val, Diagnostic> {
        let test = self.truth(test)?;
        if let Some(holds) = test.as_const() {
            return evaluate(self, if holds != 0 { yes } else { no });
        }
        let yes = evaluate(self, yes).or_else(put_off)?;
        let no = evaluate(self, no).or_else(put_off)?;
        here.branch(test, yes, no)
    }

    fn index(&mut self, here: Here, [list, index]: &'a [Node; 2]) -> Result<Val, Diagnostic> {
        here.index(&self.value(list)?, &self.value(index)?)
    }

    fn slice(
        &mut self,
        here: Here,
        list: &'a Node,
        bounds: &'a [Option<Node>; 3],
    ) -> Result<Val, Diagnostic> {
        let list = self.value(list)?;
        let (mut numbers, reads) = ([None, None, None], self.reads);
        for (number, bound) in numbers.iter_mut().zip(bounds) {
            if let Some(bound) = bound {
                *number = Some(here.on(bound.span).number(&self.value(bound)?)?);
            }
        }
        let mut part = here.slice(&list, &numbers)?;
        if let (Val::List(list), true) = (&mut part, self.reads > reads) {
            Rc::make_mut(list).is_window = true;
        }
        Ok(part)
    }

    fn call(
        &mut self,
        here: Here<'a>,
        function: Function,
        arguments: &'a [Node],
    ) -> Result<Val, Diagnostic> {
        if let Some(connective) = function.connective()
            && let Form::Comprehension(comprehension) = &arguments[0].form
        {
            let mut sink = Sink::Truth(Junction::new(here, connective));
            self.clauses(comprehension, 0, None, &mut sink)?;
            return sink.finish(Packing::Scattered);
        }
        here.call(function, &self.values(arguments)?, self.scope.cells)
    }

    fn list_of(&mut self, comprehension: &'a Comprehension) -> Result<Val, Diagnostic> {
        let mut sink = Sink::List {
            items: Vec::new(),
            unordered: false,
        };
        let packing = self.clauses(comprehension, 0, None, &mut sink)?;
        let filters = |clause: &Clause| matches!(clause, Clause::If(_));
        match comprehension.clauses.iter().any(filters) {
            true => sink.finish(Packing::Scattered),
            false => sink.finish(packing),
        }
    }

    /// Runs the clauses from the `next` on, for the positions where `present` holds, and tells how
    /// the items it made are packed.
    fn clauses(
        &mut self,
        comprehension: &'a Comprehension,
        next: usize,
        present: Option<&Expr>,
        sink: &mut Sink,
    ) -> Result<Packing, Diagnostic> {
        let outer = self.locals.len();
        let outcome = match comprehension.clauses.get(next) {
            None => self.element(&comprehension.element, present, sink),
            Some(Clause::For(names, source)) => {
                self.for_clause(comprehension, next, (names, source), present, sink)
            }
            Some(Clause::If(test)) => self.truth(test).and_then(|test| {
                if let Some(present) = self.both(present, Some(&test))? {
                    self.clauses(comprehension, next + 1, present.as_ref(), sink)?;
                }
                Ok(Packing::Scattered)
            }),
        };
        self.locals.truncate(outer);
        outcome.or_else(|diagnostic| {
            match (sink, present) {
                (Sink::Truth(junction), _) if comprehension.lazy || present.is_some() => {
                    junction.add(present, Err(diagnostic))?;
                }
                (Sink::List { items, .. }, Some(present)) => {
                    let fault = self.here.deferred(diagnostic.clone())?;
                    items.push(Item {
                        present: Some(Expr::all([present.clone(), fault])),
                        value: Val::Failed(diagnostic),
                    });
                }
                _ => return Err(diagnostic),
            }
            Ok(Packing::Scattered)
        })
    }

    fn element(
        &mut self,
        element: &'a Node,
        present: Option<&Expr>,
        sink: &mut Sink,
    ) -> Result<Packing, Diagnostic> {
        match sink {
            Sink::Truth(_) => self.here.spend(2)?,
            Sink::List { .. } => self.here.allocate(2)?,
        }
        match sink {
            Sink::Truth(junction) => junction.add(present, Ok(self.truth(element)?))?,
            Sink::List { items, .. } => items.push(Item {
                value: self.value(element)?,
                present: present.cloned(),
            }),
        }
        Ok(Packing::Fixed)
    }

    fn for_clause(
        &mut self,
        comprehension: &'a Comprehension,
        position: usize,
        (names, source): (&'a [String], &'a Node),
        present: Option<&Expr>,
        sink: &mut Sink,
    ) -> Result<Packing, Diagnostic> {
        let here = self.here.on(source.span);
        let list = here.list(&self.value(source)?)?;
        if let Sink::List { unordered, .. } = sink {
            *unordered |= list.unordered;
        }
        let is_last = position + 1 == comprehension.clauses.len();
        let mut packing = match list.packing {
            packing if is_last || packing == Packing::Fixed => packing,
            _ => Packing::Scattered,
        };
        let outer = self.locals.len();
        for item in &list.items {
            if comprehension.lazy && matches!(sink, Sink::Truth(all) if all.is_settled()) {
                break;
            }
            here.spend(names.len())?;
            let Some(present) = self.both(present, item.present.as_ref())? else {
                continue;
            };
            self.bind(here, names, &item.value)?;
            if self.clauses(comprehension, position + 1, present.as_ref(), sink)? != Packing::Fixed
            {
                packing = Packing::Scattered;
            }
            self.locals.truncate(outer);
        }
        Ok(packing)
    }

    /// Where both hold: `None` if nowhere, `Some(None)` if everywhere.
    fn both(&self, a: Option<&Expr>, b: Option<&Expr>) -> Result<Option<Option<Expr>>, Diagnostic> {
        if a.is_none() && b.is_none() {
            return Ok(Some(None));
        }
        let both = self
            .here
            .built(Expr::all(a.into_iter().chain(b).cloned()))?;
        Ok(match both.as_const() {
            Some(0) => None,
            Some(_) => Some(None),
            None => Some(Some(both)),
        })
    }

    fn bind(&mut self, here: Here, names: &'a [String], item: &Val) -> Result<(), Diagnostic> {
        if let [name] = names {
            self.locals.push((name, item.clone()));
            return Ok(());
        }
        let parts = here.full_list(item)?;
        let (wanted, found) = (names.len(), parts.items.len());
        if wanted != found {
            return Err(here.wrong_type(
                words!(
                    "an item of {found} values cannot fill {wanted} names",
                    "一项里有 {found} 个值，对不上 {wanted} 个名字"
                ),
                words!(
                    "give each item one value for each name after `for`",
                    "`for` 后面有几个名字，每一项就要有几个值"
                ),
            ));
        }
        let names = names.iter().map(String::as_str);
        self.locals.extend(names.zip(parts.values().cloned()));
        Ok(())
    }
}

impl Sink<'_> {
    fn finish(self, packing: Packing) -> Result<Val, Diagnostic> {
        match self {
            Self::Truth(junction) => junction.finish().map(Val::from),
            Self::List { items, unordered } => {
                Ok(List::new(items, packing).unordered(unordered).into())
            }
        }
    }
}

/// Keeps a fault as a value, for the positions that reach it.
pub fn put_off(diagnostic: Diagnostic) -> Result<Val, Diagnostic> {
    match diagnostic.timing() {
        Timing::WhereReached(_) => Ok(Val::Failed(diagnostic)),
        _ => Err(diagnostic),
    }
}
