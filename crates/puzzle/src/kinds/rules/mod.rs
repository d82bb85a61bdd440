//! Any other mechanics: integer variables, and moves that rewrite them.
//!
//! Each entry of each variable is one variable of the model, which holds an index into `one_of`.

mod brief;
mod moves;
mod reading;
mod text;

use crate::context::Context;
use crate::kinds::kind::{Compiled, Format};
use crate::kinds::variables::Variables;
use crate::language::error::Result;
use crate::language::expr::{Formula, Scope, equals};
use crate::language::file::keys;
use fewest_model::{Expr, Model, Move, Op, Value, ValueSet, VarId};
use moves::Label;
use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) const FORMAT: Format = Format {
    name: "rules",
    keys: keys::RULES,
    needs: &[&["state"], &["moves"], &["goal_when"]],
    unused_keys: |_| Vec::new(),
    compile,
};

/// The most tests to spend on saying that a list keeps its values.
const MOST_COUNTING_TESTS: usize = 100_000;

struct Rules {
    variables: Variables,
    /// One for each combination of each `for`, even if it can never be made.
    labels: Vec<Label>,
    /// For each of the model's moves, its index in `labels`.
    label_of: Vec<usize>,
    shares_text: bool,
    never: Vec<Formula>,
    palette: fewest_scene::Palette,
}

fn compile(context: &Context) -> Result<Compiled> {
    let mut model = Model::default();
    let variables = Variables::read(context, &mut model)?;
    if context.table.get("goal_when").is_none() {
        context.allow_no_goal(context.table.span, "goal_when = \"x == 4\"")?;
    }
    let scope = variables.added_to(Scope::default());
    let never = context.formulas("never")?;
    model.never = context.conditions(&never, &scope)?;
    model.goals.push(context.goal_when(&scope)?.into());
    model.guide = context.guide(&scope)?;
    let (labels, moves) = moves::read(context, &variables)?;
    let shares_text = moves::check_names(&labels)?;
    let label_of;
    (label_of, model.moves) = crate::kinds::ground::split_all(moves, &model.domains)
        .into_iter()
        .unzip();
    let start = match &context.from {
        Some(from) => variables.read_position(from)?,
        None => model.start.clone(),
    };
    let mut tests_left = MOST_COUNTING_TESTS;
    for vars in variables.all.iter().map(|variable| variable.vars.clone()) {
        let work = vars.len() * vars.len() + model.moves.len();
        if let Some(left) = tests_left.checked_sub(work).filter(|_| vars.len() > 1) {
            tests_left = left;
            if model.moves.iter().all(|rule| only_rearranges(rule, &vars)) {
                model
                    .well_formed
                    .extend(same_values(&model.domains, vars, &start));
            }
        }
    }
    let kind = Box::new(Rules {
        variables,
        labels,
        label_of,
        shares_text,
        never,
        palette: context.palette.clone(),
    });
    Ok(Compiled { model, kind })
}

/// Whether the move plainly puts into these variables just the values that it takes out of them.
fn only_rearranges(rule: &Move, vars: &Range<VarId>) -> bool {
    let content = |var| match rule.condition.values_of(var).and_then(ValueSet::single) {
        Some(value) => (None, i64::from(value)),
        None => (Some(var), 0),
    };
    let (mut taken, mut put) = (Vec::new(), Vec::new());
    for effect in rule
        .effects
        .iter()
        .filter(|effect| vars.contains(&effect.var))
    {
        taken.push(content(effect.var));
        put.push(match effect.value.op() {
            Op::Const(value) => (None, *value),
            Op::Var(source) => content(*source),
            _ => return false,
        });
    }
    taken.sort_unstable();
    put.sort_unstable();
    taken == put
}

/// That these variables hold each value as often as they do at the start.
fn same_values(domains: &[u32], vars: Range<VarId>, start: &[Value]) -> Vec<Expr> {
    let mut counts = BTreeMap::new();
    for var in vars.clone() {
        *counts.entry(start[var]).or_insert(0) += 1;
    }
    let as_often = |(value, count)| {
        let holds = |var| Expr::is_in(var, domains[var], ValueSet::one(value));
        equals(&Expr::sum(vars.clone().map(holds)), count)
    };
    counts.into_iter().map(as_often).collect()
}
