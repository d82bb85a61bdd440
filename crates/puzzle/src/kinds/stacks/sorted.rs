//! Stacks whose pieces can lie in only one order: a variable for each piece holds its stack.
//!
//! That is so when the pieces all differ and "may lie on" has no cycle, going by the start and by
//! everything that `allow` could ever permit.

use super::setup::{Contents, Setup, Take};
use super::{Encoding, Fact, Route, Transfer, price};
use crate::context::Context;
use crate::language::error::Result;
use crate::language::expr::{Item, List, Packing, Scope, Val, at_most, equals};
use fewest_model::{Expr, Model, Move, Position, Value, ValueSet, VarId};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The most combinations of route, piece, top and height to try `allow` on.
const MOST_TRIALS: usize = 2_000_000;

/// Variable `p` is for piece `p`.
pub struct Sorted {
    /// The pieces, those that lie lowest first.
    order: Vec<usize>,
    /// Each piece's place in `order`.
    ranks: Vec<usize>,
    stacks: u32,
    permits: Vec<Permit>,
}

/// What `allow` and the target's capacity permit on one route.
struct Permit {
    route: Route,
    /// By piece and then by top (0 for none, else its index plus 1), the target's allowed heights.
    heights: Vec<Vec<ValueSet>>,
}

impl Sorted {
    pub fn find(context: &Context, setup: &Setup) -> Result<Option<Self>> {
        let (pieces, stacks) = (setup.pieces.len(), setup.names.len());
        let Some(allow) = setup.allow.as_ref().filter(|allow| !allow.uses("stacks")) else {
            return Ok(None);
        };
        let trials = pieces.saturating_pow(3).saturating_mul(stacks * stacks);
        let cost_sees = |name| setup.cost.iter().any(|cost| cost.uses(name));
        if setup.any_order
            || setup.leave.is_some()
            || setup.hidden_piece().is_some()
            || setup.moves_see("below", context)
            || ["stacks", "top", "height"].into_iter().any(cost_sees)
            || setup.take == Take::Any
            || setup.total() != pieces
            || pieces == 0
            || trials > MOST_TRIALS
        {
            return Ok(None);
        }
        // `allow` as a function of three numbers: the piece, the top and the height.
        let values: Rc<[Val]> = setup.pieces.iter().map(Val::from).collect();
        let tops = [Val::Int(0)].into_iter().chain(values.iter().cloned());
        let size = pieces as u32;
        let mut scope = Scope::default();
        scope.bind("piece", Val::one_of(Expr::var(0, size), &values));
        scope.bind("top", Val::one_of(Expr::var(1, size + 1), &tops.collect()));
        scope.bind("height", Expr::var(2, size).into());
        let mut permits = Vec::new();
        for route @ (from, to) in setup.routes() {
            scope.bind("source", Val::Int(from as i64));
            scope.bind("target", Val::Int(to as i64));
            let allowed = context.guard(allow, &scope)?;
            context.spend(
                pieces.pow(2) * (4 + pieces * allowed.size() as usize / 32),
                setup.span,
            )?;
            let Some(heights) = tabulate(&allowed, size, setup.capacity(to).min(pieces)) else {
                return Ok(None);
            };
            permits.push(Permit { route, heights });
        }
        let Some(order) = forced_order(setup, &permits) else {
            return Ok(None);
        };
        let mut ranks = vec![0; pieces];
        (0..)
            .zip(&order)
            .for_each(|(rank, &piece)| ranks[piece] = rank);
        Ok(Some(Self {
            order,
            ranks,
            stacks: stacks as u32,
            permits,
        }))
    }

    fn is_on(&self, piece: usize, stack: usize) -> Expr {
        Expr::is_in(piece, self.stacks, ValueSet::one(stack as Value))
    }

    fn height(&self, stack: usize) -> Expr {
        Expr::sum(self.order.iter().map(|&piece| self.is_on(piece, stack)))
    }

    fn in_order(&self, pieces: &[usize]) -> bool {
        pieces.is_sorted_by_key(|&piece| self.ranks[piece])
    }

    /// Requires that no piece from this rank up is on `stack`.
    fn keep_clear(&self, rank: usize, stack: usize, rule: &mut Move) {
        let elsewhere = ValueSet::one(stack as Value).complement(self.stacks);
        for &piece in &self.order[rank..] {
            rule.condition.require_in(piece, elsewhere.clone());
        }
    }

    /// The moves of the piece of one rank on one route.
    fn moves_of(&self, rank: usize, permit: &Permit) -> Vec<Move> {
        let (piece, (from, to)) = (self.order[rank], permit.route);
        let mut rule = Move::default();
        rule.change(piece, from as Value, to as Value);
        self.keep_clear(rank + 1, from, &mut rule);
        self.keep_clear(rank + 1, to, &mut rule);
        // Case 0 is an empty target; in case `c` the top is the piece of rank `c - 1`.
        let top = |case: usize| case.checked_sub(1).map(|rank| self.order[rank]);
        let possible = |case: usize| ValueSet::range(case.min(1) as Value..case as Value + 1);
        let allowed = |case| {
            let heights = &permit.heights[piece][top(case).map_or(0, |top| top + 1)];
            heights.intersection(&possible(case))
        };
        if (0..=rank).all(|case| allowed(case) == possible(case)) {
            return vec![rule];
        }
        let onto = |case: usize| {
            let mut rule = rule.clone();
            top(case).inspect(|&top| rule.condition.require_value(top, to as Value));
            self.keep_clear(case, to, &mut rule);
            if allowed(case) != possible(case) {
                let (height, allowed) = (self.height(to), allowed(case));
                let within = |heights: std::ops::Range<Value>| {
                    crate::language::expr::between(
                        &height,
                        heights.start.into(),
                        i64::from(heights.end) - 1,
                    )
                };
                rule.condition
                    .require(Expr::any(allowed.ranges().map(within)));
            }
            rule
        };
        let cases = (0..=rank).filter(|&case| !allowed(case).is_empty());
        cases.map(onto).collect()
    }
}

/// The table of [`Permit::heights`]; `None` if `allowed` can fault, which is for a search to meet.
fn tabulate(allowed: &Expr, pieces: u32, capacity: usize) -> Option<Vec<Vec<ValueSet>>> {
    let heights = |piece: Value, top: Value| {
        let mut found = Vec::new();
        for height in 0..capacity as Value {
            let can_be = (height == 0) == (top == 0) && top != piece + 1;
            if can_be && allowed.eval(&[piece, top, height]).ok()? != 0 {
                found.push(height);
            }
        }
        Some(found.into_iter().collect())
    };
    let by_top = |piece| (0..=pieces).map(|top| heights(piece, top)).collect();
    (0..pieces).map(by_top).collect()
}

/// An order in which every piece comes after all that it may ever lie on.
fn forced_order(setup: &Setup, permits: &[Permit]) -> Option<Vec<usize>> {
    let count = setup.pieces.len();
    let mut under = vec![BTreeSet::new(); count];
    for pair in setup.start.iter().flat_map(|stack| stack.windows(2)) {
        under[pair[1]].insert(pair[0]);
    }
    for permit in permits {
        for (piece, by_top) in permit.heights.iter().enumerate() {
            under[piece].extend((0..count).filter(|top| !by_top[top + 1].is_empty()));
        }
    }
    let mut order = Vec::new();
    let mut waiting: BTreeSet<usize> = (0..count).collect();
    while !waiting.is_empty() {
        let is_free = |&&piece: &&usize| under[piece].is_disjoint(&waiting);
        let lowest = *waiting.iter().rfind(is_free)?;
        waiting.remove(&lowest);
        order.push(lowest);
    }
    Some(order)
}

impl Encoding for Sorted {
    fn variables(&self, setup: &Setup) -> Model {
        let fits = |stack| {
            let capacity = setup.capacity(stack).min(self.order.len());
            at_most(&self.height(stack), &Expr::constant(capacity as i64))
        };
        let limits = (0..setup.names.len()).map(fits);
        Model {
            domains: vec![self.stacks; self.order.len()],
            well_formed: limits.filter(|fits| fits.as_const().is_none()).collect(),
            ..Model::default()
        }
    }

    fn encode(&self, contents: &Contents) -> Option<Position> {
        let mut position = vec![0; self.order.len()];
        for (stack, pieces) in (0..).zip(contents) {
            pieces.iter().for_each(|&piece| position[piece] = stack);
        }
        let in_order = contents.iter().all(|pieces| self.in_order(pieces));
        in_order.then_some(position)
    }

    fn decode(&self, position: &[Value]) -> Contents {
        let mut contents = vec![Vec::new(); self.stacks as usize];
        for &piece in &self.order {
            contents[position[piece] as usize].push(piece);
        }
        contents
    }

    fn list(&self, stack: usize, pieces: &[Val]) -> List {
        let item = |&piece: &usize| Item {
            present: Some(self.is_on(piece, stack)),
            value: pieces[piece].clone(),
        };
        List::new(self.order.iter().map(item).collect(), Packing::Scattered)
    }

    fn holds_at_least(&self, stack: usize, height: usize) -> Expr {
        at_most(&Expr::constant(height as i64), &self.height(stack))
    }

    fn is_used(&self, stack: usize) -> Expr {
        self.height(stack).truth()
    }

    fn holds(&self, stack: usize, pieces: &[usize]) -> Expr {
        let as_wanted = |piece| equals(&self.is_on(piece, stack), pieces.contains(&piece).into());
        let in_order = Expr::constant(self.in_order(pieces).into());
        Expr::all((0..self.order.len()).map(as_wanted).chain([in_order]))
    }

    fn moves(
        &self,
        context: &Context,
        setup: &Setup,
        mut scope: Scope,
    ) -> Result<Vec<(Transfer, Move)>> {
        let mut moves = Vec::new();
        for rank in (0..self.order.len()).rev() {
            for permit in &self.permits {
                let rules = self.moves_of(rank, permit);
                context.keep(rules.len() * (30 + 12 * self.order.len()), setup.span)?;
                scope.bind("piece", Val::from(&setup.pieces[self.order[rank]]));
                scope.bind("source", Val::Int(permit.route.0 as i64));
                scope.bind("target", Val::Int(permit.route.1 as i64));
                for mut rule in rules {
                    rule.cost = price(context, setup, &scope)?;
                    moves.push(((permit.route, 1), rule));
                }
            }
        }
        Ok(moves)
    }

    fn meaning(&self, piece: VarId, stack: Value) -> Fact {
        Fact {
            stack: stack as usize,
            piece: Some(piece),
            depth: None,
        }
    }
}
