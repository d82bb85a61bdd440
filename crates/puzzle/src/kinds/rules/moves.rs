//! The tables under `moves`, made into a move for each combination of their `for`.

use super::state::Variables;
use crate::context::Context;
use crate::context::mechanics::stem;
use crate::context::{is_free, name_taken};
use crate::kinds::names::{ambiguous, check_count, check_signs, verbatim, written};
use crate::language::error::{Result, Span};
use crate::language::expr::{Datum, Diagnostic, Formula, Scope, equals, less};
use crate::language::file::{Data, Item, Table, Text};
use crate::{Error, words};
use fewest_model::{Comparison, Expr, FaultKind, Move, VarId};
use std::collections::{BTreeMap, HashMap};

/// The most names in one `for`, which is also how deep reading it recurses.
const MOST_LOOPS: usize = 32;

/// One move as people know it.
pub struct Label {
    pub name: String,
    /// The name as a move's text.
    pub text: String,
    pub when: Option<Text>,
    /// The entry that a player clicks.
    pub tap: Option<VarId>,
    span: Span,
}

/// Moves of the model, each with its index among the labels.
type Labelled = Vec<(usize, Move)>;

pub fn read(context: &Context, variables: &Variables) -> Result<(Vec<Label>, Labelled)> {
    let example = "moves = [{ name = \"add\", set = { x = \"x + 1\" } }]";
    let item = context.table.require("moves", example)?;
    if item.one_or_more().is_empty() {
        let error = item.error(words!("there are no moves", "没有任何走法"));
        return Err(error.hint(words!("add one: {example}", "请加上走法：{example}")));
    }
    let mut grounder = Grounder {
        context,
        variables,
        scope: variables.scope(),
        labels: Vec::new(),
        moves: Vec::new(),
    };
    for item in item.one_or_more() {
        let schema = Schema::read(context, variables, item.table()?)?;
        let template = item.table()?.require("name", "")?.text()?;
        let mechanics = &context.mechanics;
        if !mechanics.drops(template) && mechanics.keeps(&verbatim(stem(template))) {
            grounder.combinations(&schema, schema.loops)?;
        }
    }
    Ok((grounder.labels, grounder.moves))
}

/// Whether two moves have one name. Different names with one text are an error.
pub fn check_names(labels: &[Label]) -> Result<bool> {
    let mut names = HashMap::new();
    for label in labels {
        let other = *names.entry(&label.text).or_insert(&label.name);
        if *other != label.name {
            let hint = words!(
                "`{other}` is written the same way: rename one of them",
                "`{other}` 的写法与它相同，请给其中一个改名"
            );
            return Err(ambiguous(&label.name, label.span, hint));
        }
    }
    Ok(names.len() < labels.len())
}

/// One table of `moves`, parsed.
struct Schema<'a> {
    name: Vec<NamePart<'a>>,
    name_span: Span,
    loops: &'a [Item],
    when: Option<Formula>,
    cost: Option<Formula>,
    free: bool,
    tap: Option<Formula>,
    assignments: Vec<Assignment>,
}

enum NamePart<'a> {
    Text(&'a str),
    Value(Formula),
}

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

impl<'a> Schema<'a> {
    fn read(context: &Context, variables: &Variables, table: &'a Table) -> Result<Self> {
        let name = table.require("name", "name = \"flip {k}\"")?.text()?;
        let loops = table.get("for").map(Item::table).transpose()?;
        let loops = loops.map_or(&[][..], |table| &table.items);
        if loops.len() > MOST_LOOPS {
            context.spend(usize::MAX, loops[MOST_LOOPS].span)?;
        }
        for Item { key, .. } in loops {
            context.check_free(key, key.span())?;
            if variables.names.has(key) {
                return Err(name_taken(key, key.span()));
            }
        }
        let set = table.require("set", "set = { x = \"x + 1\" }")?.table()?;
        let assignment = |item| Assignment::read(context, variables, item);
        let when = table.get("when").map(|item| context.formula(item.text()?));
        Ok(Self {
            name: name_parts(context, name)?,
            name_span: name.span(),
            loops,
            when: when.transpose()?,
            cost: table
                .get("cost")
                .map(|item| context.expression(item))
                .transpose()?,
            free: is_free(table)?,
            tap: table
                .get("tap")
                .map(|item| context.formula(item.text()?))
                .transpose()?,
            assignments: set.items.iter().map(assignment).collect::<Result<_>>()?,
        })
    }
}

/// The text of a name and the expressions in its braces.
fn name_parts<'a>(context: &Context, name: &'a Text) -> Result<Vec<NamePart<'a>>> {
    let mut parts = Vec::new();
    let mut rest = name.as_str();
    while let Some((text, after)) = rest.split_once('{') {
        let Some((inside, after)) = after.split_once('}') else {
            let error = name.error(words!("a `{{` is not closed", "`{{` 没有配对"));
            return Err(error.hint(words!(
                "write a value of `for` as in \"flip {{k}}\"",
                "`for` 里的值请照 \"flip {{k}}\" 这样写"
            )));
        };
        let value = context.formula(&Text::derived(inside, name.span_of_part(inside)))?;
        parts.extend([NamePart::Text(text), NamePart::Value(value)]);
        rest = after;
    }
    parts.push(NamePart::Text(rest));
    Ok(parts)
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

struct Grounder<'a> {
    context: &'a Context,
    variables: &'a Variables,
    /// The variables, and the names of the loops that are under way.
    scope: Scope<'static>,
    labels: Vec<Label>,
    moves: Labelled,
}

impl Grounder<'_> {
    /// A later name's values may depend on an earlier one's.
    fn combinations(&mut self, schema: &Schema, loops: &[Item]) -> Result<()> {
        let Some((item, inner)) = loops.split_first() else {
            return self.ground(schema);
        };
        for value in self.context.values(item, &self.scope)? {
            self.context.spend(4, item.span)?;
            self.scope.bind(&item.key, (&value).into());
            self.combinations(schema, inner)?;
        }
        self.scope.unbind(&item.key);
        Ok(())
    }

    fn ground(&mut self, schema: &Schema) -> Result<()> {
        let label = self.label(schema)?;
        if self.context.mechanics.drops(&label.name) {
            return Ok(());
        }
        self.context.keep(40 + label.name.len(), schema.name_span)?;
        self.labels.push(label);
        let mut rule = Move {
            free: schema.free,
            ..Move::default()
        };
        if let Some(when) = &schema.when {
            let holds = self.context.compiler.condition(when, &self.scope)?;
            rule.condition.require(holds);
        }
        if rule.condition.is_impossible() {
            return Ok(());
        }
        if let Err(diagnostic) = self.add_effects(schema, &mut rule) {
            // `when` may keep every position away from the mistake.
            let Some(when) = schema
                .when
                .as_ref()
                .filter(|_| rule.condition != Default::default())
            else {
                return Err(Error::from(diagnostic));
            };
            let fault = self.context.compiler.at(when).deferred(diagnostic)?;
            rule.effects.clear();
            rule.condition.require(fault);
        }
        let rule = crate::kinds::ground::simplified(&rule);
        if !rule.condition.is_impossible() {
            self.moves.push((self.labels.len() - 1, rule));
        }
        Ok(())
    }

    fn label(&self, schema: &Schema) -> Result<Label> {
        let part = |part: &NamePart| match part {
            NamePart::Text(text) => Ok((*text).to_owned()),
            NamePart::Value(formula) => {
                let value: Datum = self.context.compiler.constant(formula, &self.scope)?;
                Ok(value.to_string())
            }
        };
        let name: String = schema.name.iter().map(part).collect::<Result<_>>()?;
        check_signs(&name, "~", schema.name_span)?;
        Ok(Label {
            text: written(&name),
            name,
            when: schema.when.as_ref().map(|when| when.text().clone()),
            span: schema.name_span,
            tap: schema
                .tap
                .as_ref()
                .map(|tap| self.tapped(tap))
                .transpose()?,
        })
    }

    fn tapped(&self, tap: &Formula) -> Result<VarId> {
        let no_entry = || {
            tap.text()
                .error(words!(
                    "this is not one entry of the position",
                    "这不是局面里的某一项"
                ))
                .hint(words!(
                    "name a variable, or an entry of a list that is in range, as in \"p[k - 1]\"",
                    "请写一个变量，或列表范围内的某一项，例如 \"p[k - 1]\""
                ))
        };
        let (name, index) = tap.as_target().ok_or_else(no_entry)?;
        let variable = self
            .variables
            .find(name)
            .map_err(|error| error.at(tap.text().span()))?;
        let variable = &self.variables.all[variable];
        let entry = match (index, variable.is_list) {
            (Some(index), true) => self.context.compiler.integer(&index, &self.scope)?,
            (None, false) => 0,
            _ => return Err(no_entry()),
        };
        let entry = if entry < 0 {
            entry + variable.vars.len() as i64
        } else {
            entry
        };
        let entry = usize::try_from(entry).ok();
        entry
            .and_then(|entry| variable.vars.clone().nth(entry))
            .ok_or_else(no_entry)
    }

    fn add_effects(&self, schema: &Schema, rule: &mut Move) -> Result<(), Diagnostic> {
        let compiler = &self.context.compiler;
        let mut by_var: BTreeMap<VarId, Vec<Write>> = BTreeMap::new();
        for assignment in &schema.assignments {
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
        if let Some(cost) = &schema.cost {
            rule.cost = self.cost(cost, rule, Expr::all(unchanged))?;
        }
        Ok(())
    }

    /// Where `is_idle` holds the move changes nothing, so a cost of 0 is not an error there.
    fn cost(&self, formula: &Formula, rule: &Move, is_idle: Expr) -> Result<Expr, Diagnostic> {
        let compiler = &self.context.compiler;
        let is_idle = is_idle.assuming(&|var| rule.condition.values_of(var)?.single());
        match compiler.cost(formula, &self.scope) {
            Err(diagnostic) if is_idle.as_const() == Some(1) => compiler
                .at(formula)
                .deferred(diagnostic)
                .map(|_| Expr::constant(1)),
            Ok(cost) if cost.can_fail() => {
                (compiler.at(formula)).kept(Expr::if_else(is_idle, Expr::constant(1), cost))
            }
            cost => cost,
        }
    }

    fn writes<'s>(
        &self,
        assignment: &'s Assignment,
        rule: &mut Move,
    ) -> Result<Vec<Write<'s>>, Diagnostic> {
        let (compiler, scope) = (&self.context.compiler, &self.scope);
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
