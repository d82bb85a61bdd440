//! The tables under `moves`, made into a move for each combination of their `for`.

use crate::context::Context;
use crate::context::mechanics::stem;
use crate::context::{is_free, name_taken};
use crate::kinds::names::{ambiguous, check_signs, verbatim, written};
use crate::kinds::variables::{Assignments, Variables};
use crate::language::error::{Result, Span};
use crate::language::expr::{Datum, Diagnostic, Formula, Scope};
use crate::language::file::{Item, Table, Text};
use crate::{Error, words};
use fewest_model::{Expr, Move, VarId};
use std::collections::HashMap;

/// The most names in one `for`, which is also how deep reading it recurses.
const MOST_LOOPS: usize = 32;

/// One move as people know it.
pub struct Label {
    pub name: String,
    /// Where the file gives the name in two languages.
    pub chinese: Option<String>,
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
        scope: variables.added_to(Scope::default()),
        labels: Vec::new(),
        moves: Vec::new(),
    };
    for item in item.one_or_more() {
        let schema = Schema::read(context, variables, item.table()?)?;
        let (template, _) = templates(item.table()?.require("name", "")?)?;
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
    chinese: Option<Vec<NamePart<'a>>>,
    name_span: Span,
    loops: &'a [Item],
    when: Option<Formula>,
    cost: Option<Formula>,
    free: bool,
    tap: Option<Formula>,
    set: Assignments,
}

enum NamePart<'a> {
    Text(&'a str),
    Value(Formula),
}

impl<'a> Schema<'a> {
    fn read(context: &Context, variables: &Variables, table: &'a Table) -> Result<Self> {
        let (name, chinese) = templates(table.require("name", "name = \"flip {k}\"")?)?;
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
        let when = table.get("when").map(|item| context.formula(item.text()?));
        Ok(Self {
            name: name_parts(context, name)?,
            chinese: chinese.map(|it| name_parts(context, it)).transpose()?,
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
            set: Assignments::read(context, variables, set)?,
        })
    }
}

/// The name that moves are written by, and the Chinese one if that is another.
fn templates(name: &Item) -> Result<(&Text, Option<&Text>)> {
    let Ok(table) = name.table() else {
        return Ok((name.text()?, None));
    };
    let chinese = table.get("zh").map(Item::text).transpose()?;
    match (table.get("en"), chinese) {
        (None, Some(only)) => Ok((only, None)),
        _ => Ok((table.require("en", "en = \"flip {k}\"")?.text()?, chinese)),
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
        let length = label.name.len() + label.chinese.as_ref().map_or(0, String::len);
        self.context.keep(40 + length, schema.name_span)?;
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
        let fill = |parts: &[NamePart]| parts.iter().map(part).collect::<Result<String>>();
        let name = fill(&schema.name)?;
        check_signs(&name, "~", schema.name_span)?;
        Ok(Label {
            text: written(&name),
            name,
            chinese: schema.chinese.as_deref().map(fill).transpose()?,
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
        let (context, variables) = (self.context, self.variables);
        let is_idle = schema.set.assign(context, variables, &self.scope, rule)?;
        if let Some(cost) = &schema.cost {
            rule.cost = self.cost(cost, rule, is_idle)?;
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
}
