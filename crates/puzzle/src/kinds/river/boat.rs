//! The boat: its routes, the loads it may carry, and a move for each load on each route.

use super::travellers::Travellers;
use super::{BOAT, Ban, Banks};
use crate::context::Context;
use crate::language::error::{Result, Span};
use crate::language::file::Item;
use crate::words;
use fewest_model::{Expr, Fault, Move, Value};
use std::cell::Cell;
use std::collections::BTreeSet;

/// Who is aboard: groups in rising order, each with how many of it.
pub type Load = [(usize, Value)];

/// Its expressions read a load: variable `g` is how many of group `g` are aboard.
pub struct Boat {
    pub seats: u64,
    pub start: usize,
    /// Whether each group can row.
    pub rowers: Vec<bool>,
    /// From and to; each is there both ways.
    pub routes: BTreeSet<(usize, usize)>,
    bans: Vec<(Ban, Expr)>,
    cost: Expr,
    span: Span,
}

impl Boat {
    pub fn read(context: &Context, banks: &Banks, travellers: &Travellers) -> Result<Self> {
        let item = context.table.require("boat", "boat = { seats = 2 }")?;
        let table = item.table()?;
        let seats = table.require("seats", "seats = 2")?;
        let compiler = &context.compiler;
        let scope = travellers.scope(context, |group| Expr::var(group.index, group.count + 1))?;
        let mut bans = Vec::new();
        for ban in Ban::read(context, "never_aboard")? {
            let holds = compiler.condition(&ban.formula, &scope)?;
            bans.push((ban, holds));
        }
        let cost = match table.get("cost") {
            Some(item) => compiler.cost(&context.expression(item)?, &scope)?,
            None => Expr::constant(1),
        };
        Ok(Self {
            seats: context.integer_within(seats, 1..=i64::MAX)? as u64,
            start: banks.start(table)?,
            rowers: rowers(table.get("rowers"), travellers)?,
            routes: routes(context, table.get("routes"), banks)?,
            bans,
            cost,
            span: seats.span,
        })
    }

    pub fn has_rower(&self, load: &Load) -> bool {
        load.iter().any(|&(group, _)| self.rowers[group])
    }

    /// The first rule that forbids `load`.
    pub fn ban_on(&self, load: &Load) -> Result<Option<&Ban>, Fault> {
        self.first_ban(&|group| aboard(load, group))
    }

    fn first_ban(&self, aboard: &impl Fn(usize) -> Value) -> Result<Option<&Ban>, Fault> {
        for (ban, holds) in &self.bans {
            if holds.eval_with(aboard)? != 0 {
                return Ok(Some(ban));
            }
        }
        Ok(None)
    }

    pub fn trips(&self, context: &Context, travellers: &Travellers) -> Result<Vec<Move>> {
        let counts: Vec<Value> = travellers.groups.iter().map(|group| group.count).collect();
        let spend = |units| {
            context.keep(units, self.span).map_err(|error| {
                error.hint(words!(
                    "the boat can be loaded in too many ways: use fewer seats, or `count` for travellers who are alike",
                    "船的载法太多：请减少座位，或用 `count` 表示彼此相同的过河者"
                ))
            })
        };
        // Conditions stop at their first answer, so judging a load is paid for by what it reads.
        let reads = Cell::new(0);
        let blame = |fault| context.compiler.explain(fault);
        let mut trips = Vec::new();
        let mut load = Vec::new();
        while next_load(&mut load, &counts, self.seats) {
            spend(1 + load.len() / 4 + reads.take() / 4)?;
            if !self.has_rower(&load) {
                continue;
            }
            let read = |group| {
                reads.set(reads.get() + 1);
                aboard(&load, group)
            };
            if self.first_ban(&read).map_err(blame)?.is_some() {
                continue;
            }
            let cost = Expr::constant(self.cost.eval_with(&read).map_err(blame)?);
            let weight = |&(group, _): &(usize, Value)| if counts[group] == 1 { 12 } else { 50 };
            spend(self.routes.len() * (24 + load.iter().map(weight).sum::<usize>()))?;
            for &(from, to) in &self.routes {
                let mut trip = Move::default();
                trip.change(BOAT, from as Value, to as Value);
                for &(group, aboard) in &load {
                    travellers.groups[group].carry(aboard, (from, to), &mut trip);
                }
                trip.cost = cost.clone();
                trips.push(trip);
            }
        }
        Ok(trips)
    }
}

fn aboard(load: &Load, group: usize) -> Value {
    let found = load.binary_search_by_key(&group, |&(group, _)| group);
    found.map_or(0, |index| load[index].1)
}

/// Steps to the next load that fits, in dictionary order; false after the last.
fn next_load(load: &mut Vec<(usize, Value)>, counts: &[Value], seats: u64) -> bool {
    let mut taken: u64 = load.iter().map(|&(_, aboard)| u64::from(aboard)).sum();
    let mut first = load.last().map_or(0, |&(group, _)| group);
    loop {
        let aboard = |group| match load.last() {
            Some(&(last, aboard)) if last == group => aboard,
            _ => 0,
        };
        let can_board = |&group: &usize| aboard(group) < counts[group];
        if taken < seats
            && let Some(group) = (first..counts.len()).find(can_board)
        {
            match load.last_mut() {
                Some((last, aboard)) if *last == group => *aboard += 1,
                _ => load.push((group, 1)),
            }
            return true;
        }
        let Some((group, aboard)) = load.last_mut() else {
            return false;
        };
        (first, taken) = (*group + 1, taken - 1);
        *aboard -= 1;
        load.pop_if(|(_, aboard)| *aboard == 0);
    }
}

fn rowers(item: Option<&Item>, travellers: &Travellers) -> Result<Vec<bool>> {
    let mut rowers = vec![item.is_none(); travellers.groups.len()];
    let Some(item) = item else {
        return Ok(rowers);
    };
    for name in item.texts()? {
        let groups = travellers.called(name);
        rowers[groups.map_err(|error| error.at(name.span()))?].fill(true);
    }
    if item.one_or_more().is_empty() {
        let error = item.error(words!("nobody can row", "没有人会划船"));
        return Err(error.hint(words!(
            "name the rowers, or leave `rowers` out so that everyone can",
            "请写出会划船的人；去掉 `rowers` 则人人都会划"
        )));
    }
    Ok(rowers)
}

fn routes(
    context: &Context,
    item: Option<&Item>,
    banks: &Banks,
) -> Result<BTreeSet<(usize, usize)>> {
    let Some(item) = item else {
        let count = banks.len();
        context.spend(4 * count * count, context.table.span)?;
        let pairs = (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
        return Ok(pairs.filter(|(from, to)| from != to).collect());
    };
    let not_a_route = |item: &Item| {
        let cause = words!(
            "a route is a pair of different banks",
            "一条航线应当是两个不同的岸"
        );
        let (first, second) = (banks.0.shown(0), banks.0.shown(1));
        item.error(cause).hint(words!(
            "write routes = [[\"{first}\", \"{second}\"]]",
            "请写成 routes = [[\"{first}\", \"{second}\"]]"
        ))
    };
    let mut routes = BTreeSet::new();
    for route in item.list()? {
        let [from, to] = route.one_or_more() else {
            return Err(not_a_route(route));
        };
        let (from, to) = (banks.named(from)?, banks.named(to)?);
        if from == to {
            return Err(not_a_route(route));
        }
        routes.extend([(from, to), (to, from)]);
    }
    if routes.is_empty() {
        return Err(not_a_route(item));
    }
    Ok(routes)
}
