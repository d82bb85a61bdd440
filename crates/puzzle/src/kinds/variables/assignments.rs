//! A move's `set`, and the effects that it has.

use super::Variables;
use crate::context::Context;
use crate::kinds::names::{check_count, written};
use crate::language::error::{Result, Span};
use crate::language::expr::{Diagnostic, Formula, Scope, equals, less};
use crate::language::file::{Data, Item, Table, Text};
use crate::words;
use fewest_model::{Comparison, Expr, FaultKind, Move, VarId};
use std::collections::BTreeMap;

pub struct Assignments(Vec<Assignment>);

struct Assignment {
    target: Formula,
    variable: usize,
    index: Option<Formula>,
    value: NewValue,
}

enum NewValue {
    One(Formula),
    /// A list written in the file, with an expression for each entry.
    Entries(Vec<Formula>, Span),
}

/// One entry that a move sets, perhaps as the position decides.
struct Write<'a> {
    assignment: &'a Assignment,
    index: Expr,
    value: Expr,
}

impl Assignments {
    pub fn read(context: &Context, variables: &Variables, set: &Table) -> Result<Self> {
        let assignment = |item| Assignment::read(context, variables, item);
        set.items
            .iter()
            .map(assignment)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// Each target and each new value.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.0.iter().flat_map(|assignment| {
            let values = match &assignment.value {
                NewValue::One(value) => std::slice::from_ref(value),
                NewValue::Entries(entries, _) => entries,
            };
            [&assignment.target].into_iter().chain(values)
        })
    }

    /// Each as `target = value`.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|Assignment { target, value, .. }| {
            let value = match value {
                NewValue::One(value) => value.text().to_string(),
                NewValue::Entries(entries, _) => {
                    let entries = entries.iter().map(|entry| entry.text().as_str());
                    format!("[{}]", Vec::from_iter(entries).join(", "))
                }
            };
            format!("{} = {value}", target.text())
        })
    }

    /// Gives `rule` these effects. The result is 1 where they change nothing.
    pub fn assign(
        &self,
        context: &Context,
        variables: &Variables,
        scope: &Scope,
        rule: &mut Move,
    ) -> Result<Expr, Diagnostic> {
        Assigner {
            context,
            variables,
            scope,
        }
        .add_effects(&self.0, rule)
    }
}

impl Assignment {
    fn read(context: &Context, variables: &Variables, item: &Item) -> Result<Self> {
        let key = &item.key;
        let target = match variables.names.has(key) {
            true => context.formula(&Text::derived(&written(key), key.span()))?,
            false => context.formula(key)?,
        };
        let not_a_target = || {
            let cause = words!("`{key}` cannot be assigned to", "不能给 `{key}` 赋值");
            key.error(cause).hint(words!(
                "set a whole variable, or one entry of a list, as in \"p[i]\" = \"p[j]\"",
                "只能给整个变量或列表的某一项赋值，例如 \"p[i]\" = \"p[j]\""
            ))
        };
        let (name, index) = target.as_target().ok_or_else(not_a_target)?;
        let variable = variables.find(name).map_err(|error| error.at(key.span()))?;
        let is_list = variables.all[variable].is_list;
        let value = match &item.data {
            _ if index.is_some() && !is_list => return Err(not_a_target()),
            Data::List(entries) if is_list && index.is_none() => {
                let entries = entries.iter().map(|entry| context.expression(entry));
                NewValue::Entries(entries.collect::<Result<_>>()?, item.span)
            }
            _ => NewValue::One(context.expression(item)?),
        };
        if let NewValue::Entries(entries, span) = &value {
            check_count(
                key,
                entries.len(),
                variables.all[variable].vars.len(),
                *span,
            )?;
        }
        Ok(Self {
            target,
            variable,
            index,
            value,
        })
    }
}

struct Assigner<'a> {
    context: &'a Context,
    variables: &'a Variables,
    scope: &'a Scope<'a>,
}

impl Assigner<'_> {
    fn add_effects(&self, assignments: &[Assignment], rule: &mut Move) -> Result<Expr, Diagnostic> {
        let compiler = &self.context.compiler;
        let mut by_var: BTreeMap<VarId, Vec<Write>> = BTreeMap::new();
        for assignment in assignments {
            let vars = &self.variables.all[assignment.variable].vars;
            for write in self.writes(assignment, rule)? {
                let (low, high) = write.index.bounds();
                for entry in low.max(0)..high.saturating_add(1).min(vars.len() as i64) {
                    let here = compiler.at(&assignment.target);
                    let applies = here.kept(equals(&write.index, entry))?;
                    by_var
                        .entry(vars.start + entry as usize)
                        .or_default()
                        .push(Write {
                            index: applies,
                            value: write.value.clone(),
                            assignment,
                        });
                }
            }
        }
        let mut unchanged = Vec::new();
        for (var, writes) in by_var {
            let assignment = writes[0].assignment;
            let (variable, here) = (
                &self.variables.all[assignment.variable],
                compiler.at(&assignment.target),
            );
            here.spend(8 * variable.index_size())?;
            let mut value = variable.value(var);
            for (count, write) in writes.iter().enumerate() {
                for earlier in &writes[..count] {
                    self.require_agreement(earlier, write, rule)?;
                }
                value = here.kept(Expr::if_else(
                    write.index.clone(),
                    write.value.clone(),
                    value,
                ))?;
            }
            let value = here.kept(variable.index(value))?;
            let old = Expr::var(var, variable.one_of.len() as u32);
            unchanged.push(Expr::compare(Comparison::Eq, value.clone(), old));
            rule.assign(var, value);
        }
        Ok(Expr::all(unchanged))
    }

    fn writes<'s>(
        &self,
        assignment: &'s Assignment,
        rule: &mut Move,
    ) -> Result<Vec<Write<'s>>, Diagnostic> {
        let (compiler, scope) = (&self.context.compiler, self.scope);
        let variable = &self.variables.all[assignment.variable];
        let length = variable.vars.len();
        let write = |(index, value)| Write {
            assignment,
            index,
            value,
        };
        let values = match (&assignment.value, &assignment.index) {
            (NewValue::One(value), Some(formula)) => {
                let (index, here) = (compiler.number(formula, scope)?, compiler.at(formula));
                let negative = || {
                    here.failure(
                        words!("this assigns to a negative index", "这里给负数下标赋值"),
                        words!(
                            "rule the case out in `when`, as in `i > 0`, or wrap around with `% n`",
                            "请在 `when` 里排除这种情况，例如 `i > 0`；或者用 `% n` 绕回去"
                        ),
                    )
                };
                let from_zero = less(&Expr::constant(-1), &index);
                rule.condition.require(here.assert(from_zero, negative)?);
                let inside = less(&index, &Expr::constant(length as i64));
                let outside = || here.fault(FaultKind::IndexOutOfRange);
                rule.condition.require(here.assert(inside, outside)?);
                return Ok(vec![write((index, compiler.number(value, scope)?))]);
            }
            (NewValue::One(value), None) if variable.is_list => {
                let list = compiler.value(value, scope)?;
                compiler.at(value).numbers(&list, length)?
            }
            (NewValue::One(value), None) => vec![compiler.number(value, scope)?],
            (NewValue::Entries(entries, _), _) => {
                let entries = entries.iter().map(|entry| compiler.number(entry, scope));
                entries.collect::<Result<_, _>>()?
            }
        };
        Ok((0..).map(Expr::constant).zip(values).map(write).collect())
    }

    fn require_agreement(&self, a: &Write, b: &Write, rule: &mut Move) -> Result<(), Diagnostic> {
        if a.value == b.value {
            return Ok(());
        }
        let differ = Expr::compare(Comparison::Ne, a.value.clone(), b.value.clone());
        let clash = Expr::all([a.index.clone(), b.index.clone(), differ]);
        let here = self.context.compiler.at(&b.assignment.target);
        let conflict = || here.fault(FaultKind::ConflictingEffects);
        rule.condition
            .require(here.assert(clash.negated(), conflict)?);
        Ok(())
    }
}
