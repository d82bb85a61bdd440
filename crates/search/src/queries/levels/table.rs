//! Candidate levels from a graph in which the distance to the goal is known.

use super::Wanted;
use super::shortlist::Shortlist;
use crate::portfolio::Searcher;
use crate::store::{BudgetedVec, Distance, Edges, Graph, Node, Rules};
use crate::{Halt, Limit};
use fastrand::Rng;
use fewest_model::Cost;

pub(super) struct Table {
    graph: Graph,
    to_goal: BudgetedVec<Distance>,
    /// The nodes in range that have not been offered, the next one last.
    candidates: BudgetedVec<Node>,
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

    /// Offers candidates until `quota` are taken or no more can be, and says whether the quota ended it.
    pub fn offer(&mut self, mut quota: usize, shortlist: &mut Shortlist) -> Result<bool, Halt> {
        while quota > 0
            && let Some(node) = self.candidates.pop()
            && (self.to_goal[node as usize].get()).is_some_and(|cost| shortlist.has_room_for(cost))
        {
            self.searcher.check_now_and_then(self.candidates.len())?;
            quota -= usize::from(shortlist.offer_start(&self.graph.position(node))?);
        }
        Ok(quota == 0)
    }
}

/// Each node's least cost to a goal, and the nodes that are wanted, the most wanted last.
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
    if !wanted.hardest {
        nodes = spread(
            nodes.chunk_by(|a, b| cost(a) == cost(b)).collect(),
            random,
            searcher,
        )?;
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

/// One of each group in turn, from the end backward, so that levels cover the range evenly.
fn spread(
    mut groups: Vec<&[Node]>,
    random: &mut Rng,
    searcher: &Searcher,
) -> Result<BudgetedVec<Node>, Limit> {
    let mut nodes = BudgetedVec::new(searcher)?;
    random.shuffle(&mut groups);
    while !groups.is_empty() {
        for group in &mut groups {
            nodes.push(group[0])?;
            *group = &group[1..];
        }
        groups.retain(|group| !group.is_empty());
    }
    nodes.reverse();
    Ok(nodes)
}
