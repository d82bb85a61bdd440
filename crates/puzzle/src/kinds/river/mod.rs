//! River crossings: travellers, banks and a boat.
//!
//! One variable holds the boat's bank. A lone traveller has a variable for their bank, and
//! identical ones have counts. Every load that the rules allow is a move on every route.

mod boat;
mod brief;
mod reading;
mod text;
mod travellers;

use crate::context::Context;
use crate::kinds::kind::{Compiled, Format};
use crate::kinds::names::{Names, ambiguous};
use crate::language::error::Result;
use crate::language::expr::Formula;
use crate::language::file::{Data, Item, Table, keys, keyword};
use crate::{Error, words};
use boat::Boat;
use fewest_model::{Comparison, Condition, Expr, Model, VarId};
use travellers::Travellers;

pub(crate) const FORMAT: Format = Format {
    name: "river",
    keys: keys::RIVER,
    needs: &[&["travellers"], &["boat"]],
    unused_keys: unused_attributes,
    compile,
};

/// The variable for the boat's bank.
const BOAT: VarId = 0;

struct River {
    banks: Banks,
    travellers: Travellers,
    boat: Boat,
    /// How many the model has.
    variables: usize,
    /// For each of `Model::never`, its bank and its index in `ashore`.
    never: Vec<(usize, usize)>,
    ashore: Vec<Ban>,
    palette: fewest_scene::Palette,
}

/// One condition of `never`, `never_ashore` or `never_aboard`.
struct Ban {
    key: &'static str,
    formula: Formula,
}

impl Ban {
    /// Those under `never` and under `other`.
    fn read(context: &Context, other: &'static str) -> Result<Vec<Self>> {
        let mut bans = Vec::new();
        for key in ["never", other] {
            let formulas = context.formulas(key)?.into_iter();
            bans.extend(formulas.map(|formula| Self { key, formula }));
        }
        Ok(bans)
    }
}

struct Banks(Names);

impl Banks {
    fn read(table: &Table) -> Result<Self> {
        let mut names = Names::default();
        let Some(item) = table.get("banks") else {
            names.add("near", "", table.span)?;
            names.add("far", "", table.span)?;
            return Ok(Self(names));
        };
        for bank in item.list()? {
            if bank.is_word("any") {
                let hint = words!(
                    "`any` is the goal of those who may end anywhere: rename the bank",
                    "`any` 用来表示终点不限，请给这个岸换个名字"
                );
                return Err(ambiguous(bank.text()?, bank.span, hint));
            }
            names.add(bank.text()?, ">~", bank.span)?;
        }
        if names.len() < 2 {
            let cause = words!("a river needs at least two banks", "至少要有两个岸");
            return Err(item.error(cause).hint(words!(
                "write them as banks = [\"near\", \"far\"]",
                "请写成 banks = [\"此岸\", \"对岸\"]"
            )));
        }
        Ok(Self(names))
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn find(&self, name: &str) -> Result<usize> {
        self.0.require(name, || words!("bank", "岸"))
    }

    fn named(&self, item: &Item) -> Result<usize> {
        self.find(item.text()?).map_err(|error| error.at(item.span))
    }

    /// The bank under `start`, or the first.
    fn start(&self, table: &Table) -> Result<usize> {
        table.get("start").map_or(Ok(0), |item| self.named(item))
    }

    /// The bank under `goal`, where `None` is any.
    fn goal(&self, table: &Table, default: Option<usize>) -> Result<Option<usize>> {
        match table.get("goal") {
            None => Ok(default),
            Some(item) if item.is_word("any") => Ok(None),
            Some(item) => self.named(item).map(Some),
        }
    }
}

fn compile(context: &Context) -> Result<Compiled> {
    let table = &context.table;
    let banks = Banks::read(table)?;
    let mut model = Model::default();
    model.add_var(banks.len() as u32, 0);
    let travellers = Travellers::read(context, &banks, &mut model)?;
    let boat = Boat::read(context, &banks, &travellers)?;
    model.start[BOAT] = boat.start as u32;

    let ashore = Ban::read(context, "never_ashore")?;
    let mut never = Vec::new();
    for bank in 0..banks.len() {
        let scope = travellers.scope(context, |group| group.count_on(bank))?;
        for (index, ban) in ashore.iter().enumerate() {
            let holds = context.compiler.condition(&ban.formula, &scope)?;
            if holds.as_const() != Some(0) {
                model.never.push(holds);
                never.push((bank, index));
            }
        }
    }
    let arrived = travellers.scope(context, |group| group.count_on(banks.len() - 1))?;
    (model.goals).push(goal(context, &banks, &travellers, &arrived)?);
    model.guide = context.guide(&arrived)?;
    for group in &travellers.groups {
        let total = Expr::sum((0..banks.len()).map(|bank| group.count_on(bank)));
        if group.is_counted_on_each_bank() {
            let count = Expr::constant(group.count.into());
            let all_there = Expr::compare(Comparison::Eq, total, count);
            model.well_formed.push(all_there);
        }
    }
    let river = River {
        palette: context.palette.clone(),
        banks,
        travellers,
        boat,
        variables: model.domains.len(),
        never,
        ashore,
    };
    model.moves = river.boat.trips(context, &river.travellers)?;
    let kind = Box::new(river);
    Ok(Compiled { model, kind })
}

fn goal(
    context: &Context,
    banks: &Banks,
    travellers: &Travellers,
    arrived: &crate::language::expr::Scope,
) -> Result<Condition> {
    let table = &context.table;
    match (table.get("goal"), table.get("goal_when")) {
        (None, Some(goal_when)) => {
            let cause = words!(
                "beside `goal_when`, `goal` must say where travellers end",
                "写了 `goal_when`，就必须用 `goal` 说明过河者最后要在哪里"
            );
            let last = banks.0.shown(banks.len() - 1);
            return Err(goal_when.key.error(cause).hint(words!(
                "add goal = \"any\" if `goal_when` says it all, or goal = \"{last}\" if everyone must cross too",
                "如果 `goal_when` 已经说全了，请加上 goal = \"any\"；如果还要所有人都过河，请加上 goal = \"{last}\""
            )));
        }
        (goal, None) if travellers.groups.iter().all(|group| group.goal.is_none()) => {
            let span = goal.map_or(travellers.span, |goal| goal.span);
            let last = banks.0.shown(banks.len() - 1);
            context.allow_no_goal(span, &format!("goal = \"{last}\""))?;
        }
        _ => {}
    }
    let mut goal = Condition::default();
    for group in &travellers.groups {
        if let Some(bank) = group.goal {
            group.require_all_on(bank, &mut goal);
        }
    }
    goal.require(context.goal_when(arrived)?);
    Ok(goal)
}

/// An attribute that no expression reads is probably a mistyped key.
fn unused_attributes(table: &Table) -> Vec<Error> {
    let inner = |item: &Item| match &item.data {
        Data::Table(table) => table.items.to_vec(),
        _ => Vec::new(),
    };
    let cost = table
        .get("boat")
        .and_then(|boat| boat.table().ok()?.get("cost"));
    let conditions = [
        "never",
        "never_ashore",
        "never_aboard",
        "goal_when",
        "guide",
    ];
    let items = conditions.iter().filter_map(|key| table.get(key));
    let definitions = table.entries("define").unwrap_or_default();
    let texts = items
        .chain(cost)
        .chain(definitions)
        .flat_map(Item::one_or_more);
    let formulas = texts.filter_map(|item| Some(Formula::parse(item.text().ok()?)));
    // A broken expression is reported when the puzzle is compiled.
    let Ok(formulas) = formulas.collect::<Result<Vec<_>, _>>() else {
        return Vec::new();
    };
    let used: std::collections::HashSet<&str> = formulas.iter().flat_map(Formula::names).collect();
    let travellers = table.get("travellers").map(inner).unwrap_or_default();
    let is_unused = |item: &Item| {
        keyword(&item.key, travellers::OWN_KEYS).is_none()
            && !used.contains(&*crate::kinds::names::written(&item.key))
    };
    let error = |item: Item| {
        let name = &item.key;
        let cause = words!(
            "no expression uses the attribute `{name}`",
            "没有任何表达式用到属性 `{name}`"
        );
        let mut candidates: Vec<&str> = used.iter().copied().take(1000).collect();
        candidates.sort_unstable();
        let hint = match crate::nearest(name, travellers::OWN_KEYS.into_iter().chain(candidates)) {
            Some(near) => words!("did you mean `{near}`?", "是不是想写 `{near}`？"),
            None => words!(
                "use it, as in never_aboard = [\"sum({name}) > 100\"], or remove it",
                "请使用它，例如 never_aboard = [\"sum({name}) > 100\"]，或者删掉它"
            ),
        };
        name.error(cause).hint(hint)
    };
    let details = travellers.iter().flat_map(inner);
    details.filter(is_unused).map(error).collect()
}
