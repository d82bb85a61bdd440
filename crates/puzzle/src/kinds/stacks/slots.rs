//! Stacks in any order: a variable for each place in each stack, counted from the top.
//!
//! A place holds 0 when empty, or else its piece's index plus 1. Since the top is always the first
//! place, one move serves for every height: it shifts both stacks by copying.

use super::setup::{Contents, Setup, Take};
use super::{Encoding, Fact, Route, Transfer, price};
use crate::context::Context;
use crate::language::error::Result;
use crate::language::expr::{Item, List, Packing, Scope, Val, equals};
use fewest_model::{
    Argument, Comparison, Expr, Interchangeable, Meter, Model, Move, Position, Stacks, Value,
    ValueSet, VarId,
};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

/// Ground rules show symmetries and proofs, but are slow past this many places, or past this size
/// of an `allow` that reads the stacks.
const MOST_GROUND_PLACES: usize = 256;
const MOST_GROUND_ALLOW: u64 = 2000;
/// Where each piece could stand alone, the operation's pruning is worth more past this many.
const MOST_GROUND_BLOCKS: usize = 8;

pub struct Slots {
    /// Each stack's variables, top first.
    stacks: Vec<Range<VarId>>,
    size: u32,
}

impl Slots {
    pub fn new(context: &Context, setup: &Setup) -> Result<Self> {
        let mut stacks: Vec<Range<VarId>> = Vec::new();
        let total = setup.total();
        for stack in 0..setup.names.len() {
            let first = stacks.last().map_or(0, |last| last.end);
            let places = setup.capacity(stack).min(total);
            context.keep(60 * places, setup.span)?;
            stacks.push(first..first + places);
        }
        Ok(Self {
            stacks,
            size: setup.pieces.len() as u32 + 1,
        })
    }

    fn places(&self) -> usize {
        self.stacks.last().map_or(0, |last| last.end)
    }

    /// What is `depth` pieces down a stack; below its last place there is nothing.
    fn place(&self, stack: usize, depth: usize) -> Expr {
        let var = self.stacks[stack].clone().nth(depth);
        var.map_or(Expr::constant(0), |var| Expr::var(var, self.size))
    }

    fn is_filled(&self, stack: usize, depth: usize) -> Expr {
        self.place(stack, depth).truth()
    }

    /// It branches on the top place, so that `height == 0` folds to a test of that one variable.
    fn height(&self, stack: usize) -> Expr {
        let below = (1..self.stacks[stack].len()).map(|depth| self.is_filled(stack, depth));
        let height = Expr::sum(below.chain([Expr::constant(1)]));
        Expr::if_else(self.is_filled(stack, 0), height, Expr::constant(0))
    }

    /// Takes the top `count` pieces across, where there are as many and they fit.
    fn transfer(&self, (from, to): Route, count: usize) -> Move {
        let mut rule = Move::default();
        let last_needed = self.stacks[to].len() - count;
        rule.condition.require(self.is_filled(from, count - 1));
        for var in self.stacks[to].clone().skip(last_needed) {
            rule.condition.require_value(var, 0);
        }
        for (depth, var) in self.stacks[from].clone().enumerate() {
            rule.assign(var, self.place(from, depth + count));
        }
        for (depth, var) in self.stacks[to].clone().enumerate() {
            let moved_down = depth.checked_sub(count).map(|above| self.place(to, above));
            rule.assign(var, moved_down.unwrap_or_else(|| self.place(from, depth)));
        }
        rule
    }

    /// Takes exactly `count` equal pieces: because the run ends there, or because the room does.
    fn runs(&self, route @ (from, to): Route, count: usize) -> [Move; 2] {
        let continues =
            |depth| Expr::compare(Comparison::Eq, self.place(from, 0), self.place(from, depth));
        let mut whole = self.transfer(route, count);
        (1..count).for_each(|depth| whole.condition.require(continues(depth)));
        let mut part = whole.clone();
        whole.condition.require(continues(count).negated());
        part.condition.require(self.is_filled(from, count));
        part.condition.require(continues(count));
        if let Some(depth) = self.stacks[to].len().checked_sub(count + 1) {
            // Saying that the top is filled too lets `height == 0` fold away.
            part.condition.require(self.is_filled(to, 0));
            part.condition.require(self.is_filled(to, depth));
        }
        [whole, part]
    }
}

/// What expressions see for each value of a place. An empty one shows as `empty`.
fn options(empty: Val, pieces: impl IntoIterator<Item = Val>) -> Rc<[Val]> {
    [empty].into_iter().chain(pieces).collect()
}

/// As [`options`], for places that are read only when filled: a stand-in of the pieces' own type.
fn filled_options(pieces: &[Val]) -> Rc<[Val]> {
    let stand_in = match pieces.first() {
        Some(Val::Int(1)) | None => Val::Int(0),
        Some(first) => first.clone(),
    };
    options(stand_in, pieces.iter().cloned())
}

/// A list from the bottom, of places that are given from the top.
fn list_of(places: impl DoubleEndedIterator<Item = Expr>, options: &Rc<[Val]>) -> List {
    let item = |place: Expr| Item {
        present: Some(place.clone().truth()),
        value: Val::one_of(place, options),
    };
    List::new(places.rev().map(item).collect(), Packing::Back)
}

/// The options of `piece` and of `top`.
fn moving_and_tops(setup: &Setup) -> [Rc<[Val]>; 2] {
    let pieces = setup.values();
    [filled_options(&pieces), options(Val::Int(0), pieces)]
}

impl Encoding for Slots {
    fn variables(&self, setup: &Setup) -> Model {
        let mut model = Model {
            domains: vec![self.size; self.places()],
            ..Model::default()
        };
        let mut alike: BTreeMap<usize, Vec<Vec<VarId>>> = BTreeMap::new();
        for (stack, vars) in self.stacks.iter().enumerate() {
            let rows = alike.entry(setup.capacity(stack)).or_default();
            rows.extend((setup.any_order && !vars.is_empty()).then(|| vars.clone().collect()));
            for depth in 1..vars.len() {
                let above = self.is_filled(stack, depth - 1);
                let no_gap = Expr::any([above, self.is_filled(stack, depth).negated()]);
                model.well_formed.push(no_gap);
            }
        }
        let groups = alike.into_values().filter(|rows| rows.len() > 1);
        model.interchangeable = groups.map(|rows| Interchangeable { rows }).collect();
        model
    }

    fn counts(&self, counts: &[usize], meter: &Meter) -> Result<Vec<Expr>> {
        let mut memory = meter.booking();
        let count = |(value, &copies)| {
            memory.grow(160 * self.places())?;
            let holds = |var| Expr::is_in(var, self.size, ValueSet::one(value));
            Ok(equals(
                &Expr::sum((0..self.places()).map(holds)),
                copies as i64,
            ))
        };
        (1..).zip(counts).map(count).collect()
    }

    fn charge(&self, context: &Context, setup: &Setup, is_ground: bool) -> Result<()> {
        let pictures = match (setup.any_order, is_ground) {
            (false, _) => 1,
            (true, true) => setup.names.len(),
            (true, false) => BTreeSet::from_iter(setup.goal.iter().flatten()).len(),
        };
        let each = 10 * (pictures + setup.pieces.len() * usize::from(is_ground));
        context.keep(self.places().saturating_mul(each), setup.span)
    }

    fn operation(&self, context: &Context, setup: &Setup, scope: &Scope) -> Result<Option<Stacks>> {
        let sees_below = setup.moves_see("below", context);
        let is_wanted = self.places() > MOST_GROUND_PLACES
            || sees_below
            || setup.cost.is_some()
            || setup.any_order
                && (MOST_GROUND_BLOCKS + 1..=self.stacks.len()).contains(&setup.total());
        let is_possible = self.size <= Stacks::MOST_PIECES + 1;
        let sees_more = ["stacks", "source"].map(|name| setup.moves_see(name, context));
        let may_pay = (is_wanted || sees_more.contains(&true)) && self.stacks.len() > 1;
        if !is_possible || !may_pay && setup.key_without_rules().is_none() {
            return Ok(None);
        }
        let mut stacks = Stacks::new(self.stacks.clone(), setup.take);
        let (mut scope, [moving, tops]) = (scope.clone(), moving_and_tops(setup));
        let argument = |argument| stacks.argument(argument, self.size);
        scope.bind("piece", Val::one_of(argument(Argument::Piece), &moving));
        let leave = setup.leave.as_ref().map(|it| context.guard(it, &scope));
        scope.bind("top", Val::one_of(argument(Argument::Top), &tops));
        scope.bind("height", argument(Argument::Height).into());
        scope.bind("source", argument(Argument::Source).into());
        scope.bind("target", argument(Argument::Target).into());
        if setup.take == Take::Any && !context.compiler.is_own_name("amount") {
            scope.bind("amount", argument(Argument::Amount).into());
        }
        if sees_below {
            let depths = 0..stacks.tallest().saturating_sub(1);
            let below = depths.map(|depth| stacks.below(depth, self.size));
            scope.bind("below", list_of(below, &moving).into());
        }
        (stacks.leave, stacks.hidden) = (leave.transpose()?, setup.unknowns());
        if let Some(allow) = &setup.allow {
            stacks.allow = context.compiler.on_trial(|| context.guard(allow, &scope))?;
        }
        stacks.cost = price(context, setup, &scope)?;
        // Ground rules would not show that a pile which is never taken from is a stack.
        let source = stacks.vars() + Argument::Source as VarId;
        let is_sink = |stack| {
            let known = |var| (var == source).then_some(stack as Value);
            stacks.allow.assuming(&known).as_const() == Some(0)
        };
        let pays = is_wanted
            || (0..self.stacks.len()).any(is_sink)
            || stacks.allow.size() > MOST_GROUND_ALLOW;
        Ok((pays || setup.key_without_rules().is_some()).then_some(stacks))
    }

    fn encode(&self, contents: &Contents) -> Option<Position> {
        let mut position = Vec::new();
        for (pieces, vars) in contents.iter().zip(&self.stacks) {
            position.extend(pieces.iter().rev().map(|&piece| piece as Value + 1));
            position.resize(vars.end, 0);
        }
        Some(position)
    }

    fn decode(&self, position: &[Value]) -> Contents {
        let stack = |vars: &Range<VarId>| {
            let places = position[vars.clone()].iter().rev();
            places
                .filter_map(|&held| (held as usize).checked_sub(1))
                .collect()
        };
        self.stacks.iter().map(stack).collect()
    }

    fn list(&self, stack: usize, pieces: &[Val]) -> List {
        let places = (0..self.stacks[stack].len()).map(|depth| self.place(stack, depth));
        list_of(places, &filled_options(pieces))
    }

    fn holds_at_least(&self, stack: usize, height: usize) -> Expr {
        let last = height.checked_sub(1);
        last.map_or(Expr::constant(1), |depth| self.is_filled(stack, depth))
    }

    fn is_used(&self, stack: usize) -> Expr {
        self.is_filled(stack, 0)
    }

    fn holds(&self, stack: usize, pieces: &[usize]) -> Expr {
        let wanted = pieces.iter().rev().map(|&piece| piece as i64 + 1);
        let places = (0..self.stacks[stack].len()).map(|depth| self.place(stack, depth));
        let pairs = places.zip(wanted.chain(std::iter::repeat(0)));
        Expr::all(pairs.map(|(place, wanted)| equals(&place, wanted)))
    }

    fn moves(
        &self,
        context: &Context,
        setup: &Setup,
        mut scope: Scope,
    ) -> Result<Vec<(Transfer, Move)>> {
        let [moving, tops] = moving_and_tops(setup);
        let most_alike = setup.counts.iter().copied().max().unwrap_or(0);
        let longest = match setup.take {
            Take::One => 1,
            Take::Run => most_alike,
            Take::Any => setup.total(),
        };
        let sees_below = setup.moves_see("below", context);
        let sees_amount = sees_below || setup.take == Take::Any;
        let mut moves = Vec::new();
        for route @ (from, to) in setup.routes() {
            let (here, there) = (self.stacks[from].len(), self.stacks[to].len());
            context.spend(20 * (there + tops.len()), setup.span)?;
            scope.bind("piece", Val::one_of(self.place(from, 0), &moving));
            scope.bind("top", Val::one_of(self.place(to, 0), &tops));
            scope.bind("height", self.height(to).into());
            scope.bind("source", Val::Int(from as i64));
            scope.bind("target", Val::Int(to as i64));

            let guard = |scope: &Scope| match &setup.allow {
                Some(allow) => context.guard(allow, scope),
                None => Ok(Expr::constant(1)),
            };
            let mut allowed = match sees_amount {
                true => Expr::constant(1),
                false => guard(&scope)?,
            };
            for count in 1..=longest.min(here).min(there) {
                if setup.take == Take::Any {
                    // The lowest piece is the one that lands on the target's top.
                    scope.bind("piece", Val::one_of(self.place(from, count - 1), &moving));
                    if !context.compiler.is_own_name("amount") {
                        scope.bind("amount", Val::Int(count as i64));
                    }
                }
                if sees_below {
                    let below = (count..here).map(|depth| self.place(from, depth));
                    scope.bind("below", list_of(below, &moving).into());
                }
                if sees_amount {
                    allowed = guard(&scope)?;
                }
                let cost = price(context, setup, &scope)?;
                let work = 40 + 16 * (here + there + 2 * count) + allowed.size() as usize;
                context.keep(work, setup.span)?;
                let rules = match setup.take == Take::Run && longest > 1 {
                    true => self.runs(route, count).into(),
                    false => vec![self.transfer(route, count)],
                };
                for mut rule in rules {
                    rule.condition.require(self.is_filled(from, 0));
                    rule.condition.require(allowed.clone());
                    rule.cost = cost.clone();
                    let transfer = (route, if setup.take == Take::Any { count } else { 1 });
                    moves.extend((!rule.condition.is_impossible()).then_some((transfer, rule)));
                }
            }
        }
        Ok(crate::kinds::ground::split_all(
            moves,
            &vec![self.size; self.places()],
        ))
    }

    fn meaning(&self, var: VarId, value: Value) -> Fact {
        let stack = self.stacks.partition_point(|vars| vars.end <= var);
        Fact {
            stack,
            piece: (value as usize).checked_sub(1),
            depth: Some(var - self.stacks[stack].start),
        }
    }
}
