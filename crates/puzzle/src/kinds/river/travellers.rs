//! Who crosses, how the model keeps track of them, and what expressions see of them.

use super::Banks;
use crate::context::Context;
use crate::context::name_taken;
use crate::kinds::names::{Names, ambiguous, written};
use crate::language::error::{Result, Span};
use crate::language::expr::{Datum, Scope, Val};
use crate::language::file::{Data, Item, Table, Text, plain_form};
use crate::words;
use fewest_model::{Arithmetic, Condition, Expr, Model, Move, Value, ValueSet, VarId};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// The keys of a traveller that are not attributes.
pub const OWN_KEYS: [&str; 4] = ["count", "each", "start", "goal"];
const MAX_COUNT: i64 = 1_000_000_000;

pub struct Travellers {
    /// One for each of `groups`.
    pub names: Names,
    pub groups: Vec<Group>,
    pub families: Vec<Family>,
    /// The groups that have each attribute, with its value.
    pub attributes: BTreeMap<String, BTreeMap<usize, i64>>,
    pub span: Span,
}

/// Travellers who are not told apart; most often just one.
pub struct Group {
    pub index: usize,
    pub count: Value,
    /// `None` is anywhere.
    pub goal: Option<usize>,
    banks: usize,
    record: Record,
}

/// How the model records where a group is.
#[derive(Clone, Copy)]
enum Record {
    /// The bank of a lone traveller.
    Bank(VarId),
    /// How many are on the second of two banks.
    Across(VarId),
    /// How many are on the first bank; the next variables are for the next banks.
    Counts(VarId),
}

/// The travellers that one `each` makes.
pub struct Family {
    pub name: String,
    pub groups: Range<usize>,
    keys: Vec<Datum>,
}

impl Group {
    pub fn is_counted_on_each_bank(&self) -> bool {
        matches!(self.record, Record::Counts(_))
    }

    pub fn count_on(&self, bank: usize) -> Expr {
        let size = self.count + 1;
        match self.record {
            Record::Bank(var) => Expr::is_in(var, self.banks as u32, ValueSet::one(bank as Value)),
            Record::Across(var) if bank == 1 => Expr::var(var, size),
            Record::Across(var) => {
                let all = Expr::constant(self.count.into());
                Expr::arithmetic(Arithmetic::Sub, all, Expr::var(var, size))
            }
            Record::Counts(first) => Expr::var(first + bank, size),
        }
    }

    pub fn found_on(&self, bank: usize, position: &[Value]) -> Value {
        match self.record {
            Record::Bank(var) => (position[var] as usize == bank).into(),
            Record::Across(var) if bank == 1 => position[var],
            Record::Across(var) => self.count - position[var],
            Record::Counts(first) => position[first + bank],
        }
    }

    /// The variable and value that say that `count` of them are on `bank`, where one is needed.
    pub fn fact(&self, bank: usize, count: Value) -> Option<(VarId, Value)> {
        match self.record {
            Record::Bank(var) => (count == 1).then_some((var, bank as Value)),
            Record::Across(var) => (bank == 1).then_some((var, count)),
            Record::Counts(first) => Some((first + bank, count)),
        }
    }

    /// The bank and count that `var` holding `value` stands for, if it is one of this group's.
    pub fn meaning(&self, var: VarId, value: Value) -> Option<(usize, Value)> {
        match self.record {
            Record::Bank(own) => (own == var).then_some((value as usize, 1)),
            Record::Across(own) => (own == var).then_some((1, value)),
            Record::Counts(first) => {
                let bank = var.checked_sub(first).filter(|&bank| bank < self.banks)?;
                Some((bank, value))
            }
        }
    }

    fn all_on(&self, bank: usize) -> impl Iterator<Item = (VarId, Value)> {
        let count = move |other| if other == bank { self.count } else { 0 };
        (0..self.banks).filter_map(move |other| self.fact(other, count(other)))
    }

    pub fn require_all_on(&self, bank: usize, condition: &mut Condition) {
        for (var, value) in self.all_on(bank) {
            condition.require_value(var, value);
        }
    }

    /// Makes `trip` take `aboard` of them from one bank to another.
    pub fn carry(&self, aboard: Value, (from, to): (usize, usize), trip: &mut Move) {
        let size = self.count + 1;
        let mut add = |var, amount: i64| {
            let possible = match amount {
                ..0 => aboard..size,
                _ => 0..size - aboard,
            };
            trip.condition.require_in(var, ValueSet::range(possible));
            let sum = Expr::sum([Expr::var(var, size), Expr::constant(amount)]);
            trip.assign(var, sum);
        };
        let amount = i64::from(aboard);
        match self.record {
            Record::Bank(var) => trip.change(var, from as Value, to as Value),
            Record::Across(var) => add(var, if to == 1 { amount } else { -amount }),
            Record::Counts(first) => {
                add(first + from, -amount);
                add(first + to, amount);
            }
        }
    }
}

impl Travellers {
    pub fn read(context: &Context, banks: &Banks, model: &mut Model) -> Result<Self> {
        let example = "travellers = [\"farmer\", \"dog\"]";
        let item = context.table.require("travellers", example)?;
        let mut reader = Reader {
            context,
            banks,
            model,
            goal: banks.goal(&context.table, Some(banks.len() - 1))?,
            taken: HashSet::new(),
            travellers: Self {
                names: Names::default(),
                groups: Vec::new(),
                families: Vec::new(),
                attributes: BTreeMap::new(),
                span: item.span,
            },
        };
        if let Data::Table(table) = &item.data {
            for entry in table.items.iter() {
                reader.entry(&entry.key, entry.table()?)?;
            }
        } else {
            let (items, span) = ([].into(), item.span);
            let no_details = Table { items, span };
            for entry in item.list()? {
                reader.entry(entry.text()?, &no_details)?;
            }
        }
        if reader.taken.is_empty() {
            let error = item.error(words!("there are no travellers", "没有过河者"));
            return Err(error.hint(words!("name them: {example}", "请列出他们：{example}")));
        }
        Ok(reader.travellers)
    }

    /// What expressions see where `present` says how many of each group there are.
    pub fn scope(
        &self,
        context: &Context,
        present: impl Fn(&Group) -> Expr,
    ) -> Result<Scope<'static>> {
        let work = self.groups.len() * (30 + 2 * self.attributes.len());
        context.spend(work + 1, self.span)?;
        let counts: Vec<Expr> = self.groups.iter().map(present).collect();
        let mut scope = Scope::default();
        for (index, count) in counts.iter().enumerate() {
            scope.bind(self.names.written(index), count.clone().into());
        }
        for family in &self.families {
            let counts = counts[family.groups.clone()].iter().cloned();
            let members = family.keys.iter().cloned().zip(counts);
            scope.bind(&family.name, Val::family(members.collect()));
        }
        for (name, values) in &self.attributes {
            let value = |index| values.get(&index).copied().unwrap_or(0);
            let counted = (0..counts.len()).map(|index| (value(index), counts[index].clone()));
            scope.bind(name, Val::Attribute(counted.collect()));
        }
        Ok(scope)
    }

    /// The groups that a name stands for: one, or all of a family.
    pub fn called(&self, name: &str) -> Result<Range<usize>> {
        let name = written(name);
        match self.families.iter().find(|family| family.name == name) {
            Some(family) => Ok(family.groups.clone()),
            None => self.find(&name).map(|index| index..index + 1),
        }
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        self.names.require(name, || words!("traveller", "过河者"))
    }
}

/// A word such as `3xcannibal` as its count and name.
pub fn counted(word: &str) -> Option<(&str, &str)> {
    let (count, name) = word.split_once(|c| matches!(plain_form(c), 'x' | '×'))?;
    let is_count = !count.is_empty() && count.bytes().all(|byte| byte.is_ascii_digit());
    (is_count && !name.is_empty()).then_some((count, name))
}

fn attributes(details: &Table) -> impl Iterator<Item = &Item> {
    let items = details.items.iter();
    items.filter(|item| !OWN_KEYS.contains(&item.key.as_str()))
}

struct Reader<'a> {
    context: &'a Context,
    banks: &'a Banks,
    model: &'a mut Model,
    goal: Option<usize>,
    /// Every name that expressions see.
    taken: HashSet<String>,
    travellers: Travellers,
}

impl Reader<'_> {
    fn claim(&mut self, name: &str, span: Span) -> Result<()> {
        let name = written(name);
        self.context.check_free(&name, span)?;
        match self.taken.replace(name) {
            Some(name) => Err(name_taken(&name, span)),
            None => Ok(()),
        }
    }

    fn entry(&mut self, name: &Text, details: &Table) -> Result<()> {
        for item in attributes(details) {
            let attribute = written(&item.key);
            if !self.travellers.attributes.contains_key(&attribute) {
                self.claim(&attribute, item.key.span())?;
                self.travellers.attributes.entry(attribute).or_default();
            }
        }
        let Some(each) = details.get("each") else {
            let count = details.get("count");
            let count = count.map(|count| self.context.integer_within(count, 0..=MAX_COUNT));
            let count = count.transpose()?.unwrap_or(1) as Value;
            return self.group(name, name.span(), count, details, &Scope::default());
        };
        if let Some(count) = details.get("count") {
            return Err(count.no_effect(words!(
                "`count` makes identical travellers and `each` different ones: keep one of the two",
                "`count` 表示彼此相同的过河者，`each` 表示各不相同的；两者只能留一个"
            )));
        }
        self.claim(name, name.span())?;
        let first = self.travellers.groups.len();
        let keys = self.context.values(each, &Scope::default())?;
        let mut scope = Scope::default();
        for key in &keys {
            scope.bind("i", key.into());
            self.group(&format!("{name}{key}"), each.span, 1, details, &scope)?;
        }
        self.travellers.families.push(Family {
            name: written(name),
            groups: first..self.travellers.groups.len(),
            keys,
        });
        Ok(())
    }

    fn group(
        &mut self,
        name: &str,
        span: Span,
        count: Value,
        details: &Table,
        scope: &Scope,
    ) -> Result<()> {
        let banks = self.banks.len();
        let work = 60 + name.len() + 4 * banks + 8 * details.items.len();
        self.context.keep(work, span)?;
        if counted(name).is_some() {
            let hint = words!(
                "it reads as a count and a name: begin it with a letter",
                "它会被读成数量加名字，请改用文字开头"
            );
            return Err(ambiguous(name, span, hint));
        }
        let index = self.travellers.names.add(name, "|*+>~", span)?;
        self.claim(name, span)?;
        let first = self.model.domains.len();
        let (record, sizes) = match (count, banks) {
            (1, _) => (Record::Bank(first), vec![banks as u32]),
            (_, 2) => (Record::Across(first), vec![count + 1]),
            _ => (Record::Counts(first), vec![count + 1; banks]),
        };
        for size in sizes {
            self.model.add_var(size, 0);
        }
        let group = Group {
            index,
            count,
            goal: self.banks.goal(details, self.goal)?,
            banks,
            record,
        };
        for (var, value) in group.all_on(self.banks.start(details)?) {
            self.model.start[var] = value;
        }
        self.travellers.groups.push(group);
        for item in attributes(details) {
            let attribute = written(&item.key);
            let value = self.context.integer_in_scope(item, scope)?;
            let values = self.travellers.attributes.entry(attribute).or_default();
            values.insert(index, value);
        }
        Ok(())
    }
}
