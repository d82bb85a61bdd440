//! Lists the solutions in a graph one length after another, growing it only as far as each needs.

use super::Revisit;
use super::probe::probe;
use super::routes::Routes;
use super::walker::Walker;
use crate::portfolio::Searcher;
use crate::{Halt, Limit};
use fewest_model::Position;
use fewest_task::reports::answer::Solution;
use fewest_task::store::{Graph, Rules, START};
use std::ops::RangeInclusive;

pub(super) struct ByLength {
    graph: Graph,
    routes: Routes,
    walker: Walker,
    revisit: Revisit,
    /// The length being listed, and the last to list.
    length: u64,
    last: u64,
    /// `routes` serves every length up to this.
    horizon: u64,
    /// The last length that had a solution.
    fruitful: u64,
}

impl ByLength {
    /// The cheapest solutions, none longer than `longest`. Too many positions is a memory limit.
    pub fn cheapest(
        rules: &Rules,
        start: &Position,
        longest: u64,
        most_positions: usize,
        searcher: &Searcher,
    ) -> Result<Self, Halt> {
        let mut graph = Graph::until_goals(rules, std::slice::from_ref(start), searcher)?;
        if !graph.grow(longest, most_positions, searcher)? {
            return Err(Limit::Memory.into());
        }
        let routes = Routes::cheapest(&graph, searcher)?;
        let lengths = routes.fewest(START)..=longest;
        Self::new(graph, routes, longest, &lengths, Revisit::Any, searcher)
    }

    /// The solutions of these `lengths`; first `guide`, if given, which must be one of the first length.
    pub fn in_range(
        rules: &Rules,
        start: &Position,
        lengths: &RangeInclusive<u64>,
        revisit: Revisit,
        guide: Option<&[Position]>,
        searcher: &Searcher,
    ) -> Result<Self, Halt> {
        let mut graph = Graph::until_goals(rules, std::slice::from_ref(start), searcher)?;
        let (routes, horizon) = routes_for(&mut graph, lengths, searcher)?;
        let mut listing = Self::new(graph, routes, horizon, lengths, revisit, searcher)?;
        match guide {
            Some(path) => {
                let nodes = path.iter().map_while(|at| listing.graph.find(at));
                listing.walker.guide = nodes.collect();
            }
            None => listing.find_guide(searcher)?,
        }
        Ok(listing)
    }

    fn new(
        graph: Graph,
        routes: Routes,
        horizon: u64,
        lengths: &RangeInclusive<u64>,
        revisit: Revisit,
        searcher: &Searcher,
    ) -> Result<Self, Halt> {
        let length = *lengths.start();
        Ok(Self {
            walker: Walker::new(&routes, length..=length, revisit, searcher)?,
            graph,
            routes,
            revisit,
            length,
            last: *lengths.end(),
            horizon,
            fruitful: length,
        })
    }

    pub fn next(&mut self, searcher: &Searcher) -> Result<Option<Solution>, Halt> {
        while !self.walker.advance(&self.routes, searcher)? {
            if self.length == self.last || self.is_spent() {
                return Ok(None);
            }
            searcher.check()?;
            self.length += 1;
            let length = self.length;
            if length > self.horizon {
                (self.routes, self.horizon) =
                    routes_for(&mut self.graph, &(length..=self.last), searcher)?;
                self.walker = Walker::new(&self.routes, length..=length, self.revisit, searcher)?;
            }
            self.walker.restart(length);
            self.find_guide(searcher)?;
        }
        self.fruitful = self.length;
        Ok(Some(self.graph.solution(self.walker.nodes())))
    }

    /// Whether it is proven that no longer solution is in range.
    fn is_spent(&self) -> bool {
        let spent = if self.revisit == Revisit::Never || !self.routes.can_recur {
            self.length >= self.routes.most(START)
        } else {
            // A solution with more moves than there are edges repeats one. Cutting out what lies
            // between shortens it by no more than that number, so no gap in lengths is wider.
            self.length - self.fruitful > self.routes.edges.len() as u64
        };
        spent && self.horizon == self.last
    }

    fn find_guide(&mut self, searcher: &Searcher) -> Result<(), Limit> {
        if self.revisit == Revisit::Never && self.routes.can_recur {
            self.walker.guide = probe(&self.routes, self.length, searcher)?.unwrap_or_default();
        }
        Ok(())
    }
}

/// Routes for the first of `lengths` at least, and the last length that they serve.
fn routes_for(
    graph: &mut Graph,
    lengths: &RangeInclusive<u64>,
    searcher: &Searcher,
) -> Result<(Routes, u64), Halt> {
    graph.grow(*lengths.start(), usize::MAX, searcher)?;
    let horizon = match graph.is_complete() {
        true => *lengths.end(),
        false => *lengths.start(),
    };
    Ok((Routes::within(graph, horizon, searcher)?, horizon))
}
