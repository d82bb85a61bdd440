//! Candidate levels from a graph in which the distance to the goal is known.

use super::Wanted;
use super::shortlist::Shortlist;
use crate::portfolio::Searcher;
use crate::{Halt, Limit};
use fastrand::Rng;
use fewest_model::Cost;
use fewest_task::reports::answer::Solution;
use fewest_task::store::{BudgetedVec, Distance, Edges, Graph, Node, Rules};
use std::collections::VecDeque;
use std::ops::Range;

pub(super) struct Table {
    graph: Graph,
    to_goal: BudgetedVec<Distance>,
    /// The nodes in range, by their cost and otherwise at random.
    candidates: BudgetedVec<Node>,
    /// For each cost, the places in `candidates` that have not been offered. The next one is first.
    groups: VecDeque<Range<usize>>,
    /// Whether the graph's edges are moves, so that it shows a solution from each node.
    is_forward: bool,
    exact: bool,
    searcher: Searcher,
}

impl Table {
    /// What leads to `goals`, out to the end of the range or to about `most` positions.
    pub fn backward(
        rules: &Rules,
        goals: &[u64],
        most: usize,
        wanted: &Wanted,
        random: &mut Rng,
        searcher: &Searcher,
    ) -> Result<Self, Halt> {
        let mut rules = rules.clone();
        (rules.backward, rules.past_goals) = (true, true);
        let mut graph = Graph::new(rules, goals, searcher)?;
        let exact = graph.grow(*wanted.costs.end(), most, searcher)?;
        // A way to the goal that leaves the whole layers has more moves, so costs more, than this.
        let trusted = match exact {
            true => Cost::MAX,
            false => graph.layers().count() as Cost - 1,
        };
        let (to_goal, candidates) = rank(&graph, graph.edges(), trusted, wanted, random, searcher)?;
        Ok(Self {
            groups: groups(&candidates, &to_goal, wanted, random),
            is_forward: false,
            graph,
            to_goal,
            candidates,
            exact,
            searcher: searcher.clone(),
        })
    }

    /// All that `seeds` reach, unless that is more than about `most` positions.
    pub fn forward(
        rules: &Rules,
        seeds: &[u64],
        most: usize,
        wanted: &Wanted,
        random: &mut Rng,
        searcher: &Searcher,
    ) -> Result<Option<Self>, Halt> {
        let mut rules = rules.clone();
        rules.past_goals = true;
        let mut graph = Graph::new(rules, seeds, searcher)?;
        if !graph.grow(u64::MAX, most, searcher)? {
            return Ok(None);
        }
        let reversed = graph.edges().reversed(graph.len(), searcher)?;
        let (to_goal, candidates) = rank(&graph, &reversed, Cost::MAX, wanted, random, searcher)?;
        Ok(Some(Self {
            groups: groups(&candidates, &to_goal, wanted, random),
            is_forward: true,
            graph,
            to_goal,
            candidates,
            exact: true,
            searcher: searcher.clone(),
        }))
    }

    pub fn positions(&self) -> usize {
        self.graph.len()
    }

    /// Whether it holds every candidate that its seeds give.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    fn cost_of(&self, group: &Range<usize>) -> Cost {
        let distance = self.to_goal[self.candidates[group.start] as usize];
        distance.get().expect("a candidate reaches a goal")
    }

    fn solution(&self, node: Node) -> Option<Solution> {
        let way = || self.graph.edges().cheapest_way(node, &self.to_goal);
        self.is_forward.then(|| self.graph.solution(way()))
    }

    /// The costs that still have candidates.
    pub fn costs(&self) -> impl Iterator<Item = Cost> {
        self.groups.iter().map(|group| self.cost_of(group))
    }

    /// The solution of the next candidate that has this cost.
    pub fn take(&mut self, cost: Cost) -> Option<Solution> {
        let index = self.costs().position(|other| other == cost)?;
        let place = self.groups[index].next()?;
        self.groups.retain(|group| !group.is_empty());
        self.solution(self.candidates[place])
    }

    /// Offers candidates until `quota` are taken or no more can be, and says whether the quota ended it.
    /// The costs take turns, the neediest first, unless the hardest are wanted.
    pub fn offer(&mut self, mut quota: usize, shortlist: &mut Shortlist) -> Result<bool, Halt> {
        let (mut groups, hardest) = (std::mem::take(&mut self.groups), shortlist.wanted.hardest);
        if !hardest {
            let held = |group: &Range<usize>| shortlist.levels.held(self.cost_of(group));
            groups.make_contiguous().sort_by_key(held);
        }
        while quota > 0
            && let Some(mut group) = groups.pop_front()
        {
            let (cost, mut is_taken) = (self.cost_of(&group), false);
            while !is_taken
                && shortlist.levels.has_room_for(cost)
                && let Some(place) = group.next()
            {
                self.searcher.check_now_and_then(place)?;
                let node = self.candidates[place];
                let known = || Some((self.solution(node)?, self.graph.proof()));
                is_taken = shortlist.offer_start(&self.graph.position(node), known)?;
            }
            quota -= usize::from(is_taken);
            match hardest {
                _ if !is_taken || group.is_empty() => {}
                true => groups.push_front(group),
                false => groups.push_back(group),
            }
        }
        self.groups = groups;
        Ok(quota == 0)
    }
}

/// Each node's least cost to a goal, and the nodes that are wanted, cheapest first.
/// `backward` leads from each node to those before it.
fn rank(
    graph: &Graph,
    backward: &Edges,
    trusted: Cost,
    wanted: &Wanted,
    random: &mut Rng,
    searcher: &Searcher,
) -> Result<(BudgetedVec<Distance>, BudgetedVec<Node>), Limit> {
    let to_goal = backward.costs_from(graph.goals(), graph.len(), searcher)?;
    let cost = |node: &Node| to_goal[*node as usize].get();
    let dearest = trusted.min(*wanted.costs.end());
    let mut nodes = BudgetedVec::new(searcher)?;
    for node in graph
        .nodes()
        .filter(|node| cost(node).is_some_and(|cost| cost <= dearest))
    {
        nodes.push(node)?;
    }
    nodes.sort_unstable_by_key(|node| (cost(node), *node));
    let ways = wanted
        .unique
        .then(|| ways(backward, &nodes, &to_goal, searcher));
    let ways = ways.transpose()?;
    nodes.retain(|node| {
        cost(node).is_some_and(|cost| wanted.costs.contains(&cost))
            && ways.as_ref().is_none_or(|it| it[*node as usize] == 1)
    });
    for alike in nodes.chunk_by_mut(|a, b| cost(a) == cost(b)) {
        random.shuffle(alike);
    }
    Ok((to_goal, nodes))
}

/// How many cheapest solutions each of `nodes` has, up to 255. They are in order of `to_goal`.
fn ways(
    backward: &Edges,
    nodes: &[Node],
    to_goal: &[Distance],
    searcher: &Searcher,
) -> Result<BudgetedVec<u8>, Limit> {
    let mut ways = BudgetedVec::filled(to_goal.len(), 0u8, searcher)?;
    for (turn, &node) in nodes.iter().enumerate() {
        searcher.check_now_and_then(turn)?;
        let here = node as usize;
        ways[here] |= u8::from(to_goal[here] == Distance::ZERO);
        for edge in backward.leaving(node) {
            let earlier = backward.target(edge) as usize;
            if to_goal[earlier].get() == to_goal[here].get().map(|rest| rest + backward.cost(edge))
            {
                ways[earlier] = ways[earlier].saturating_add(ways[here]);
            }
        }
    }
    Ok(ways)
}

/// The stretch of `nodes` for each cost: dearest first for the hardest. Otherwise those that get a
/// level more than the rest come first, and they lie evenly over the range.
fn groups(
    nodes: &[Node],
    to_goal: &[Distance],
    wanted: &Wanted,
    random: &mut Rng,
) -> VecDeque<Range<usize>> {
    let alike = nodes.chunk_by(|&a, &b| to_goal[a as usize] == to_goal[b as usize]);
    let mut groups = Vec::from_iter(alike.scan(0, |end, alike| {
        *end += alike.len();
        Some(*end - alike.len()..*end)
    }));
    if wanted.hardest || groups.is_empty() {
        return groups.into_iter().rev().collect();
    }
    let (all, first) = (groups.len(), wanted.count % groups.len());
    let offset = random.usize(..all);
    // Each pick lies at or beyond its place, and beyond the picks before it.
    (0..first).for_each(|place| groups.swap(place, (place * all + offset) / first));
    random.shuffle(&mut groups[..first]);
    random.shuffle(&mut groups[first..]);
    groups.into()
}
