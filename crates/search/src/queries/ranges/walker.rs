//! Visits every solution of some lengths, one at a time, depth first.
//!
//! Wherever what can follow does not depend on the way so far, it remembers what a branch was found
//! to cost at least, so it never searches a barren branch twice. That leaves exponential work only
//! where a solution must avoid its own past.

use super::Revisit;
use super::routes::Routes;
use crate::Limit;
use fewest_model::Cost;
use fewest_task::resources::budget::{Budget, Reservation};
use fewest_task::store::{BudgetedVec, Node, START};
use hashbrown::HashMap;
use std::ops::RangeInclusive;

/// No ceiling, and the least of no costs. It only prunes the walk.
const UNBOUNDED: Cost = Cost::MAX;

/// A node (under `NoUndo`, the edge into it) and the most moves left.
type Branch = (u32, u64);

pub(super) struct Walker {
    lengths: RangeInclusive<u64>,
    revisit: Revisit,
    /// Solutions that cost this much or more are skipped. It may be lowered at any time.
    pub ceiling: Cost,
    /// The nodes of a solution to try first.
    pub guide: Vec<Node>,
    /// How many more steps it may try. At 0 it acts as if it had finished.
    pub allowance: usize,
    stack: BudgetedVec<Frame>,
    on_path: BudgetedVec<bool>,
    least_step: Cost,
    learnt: HashMap<Branch, Cost>,
    learnt_memory: Reservation,
    started: bool,
}

#[derive(Clone)]
struct Frame {
    node: Node,
    /// Set where the past has no bearing on what follows.
    branch: Option<Branch>,
    /// Which of the node's edges is tried first, and how many have been.
    first: u32,
    tried: u32,
    cost: Cost,
    /// No solution through the edges tried costs less.
    bound: Cost,
}

impl Walker {
    pub fn new(
        routes: &Routes,
        lengths: RangeInclusive<u64>,
        revisit: Revisit,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let costs = (0..routes.edges.len()).map(|edge| routes.edges.cost(edge));
        Ok(Self {
            lengths,
            revisit,
            ceiling: UNBOUNDED,
            guide: Vec::new(),
            allowance: usize::MAX,
            stack: BudgetedVec::new(budget)?,
            on_path: BudgetedVec::filled(routes.nodes(), false, budget)?,
            least_step: costs.min().unwrap_or(1),
            learnt: HashMap::new(),
            learnt_memory: budget.empty_reservation(),
            started: false,
        })
    }

    /// Begins again, once finished, on another single length. What it learnt still holds.
    pub fn restart(&mut self, length: u64) {
        self.lengths = length..=length;
        self.started = false;
    }

    /// The solution that it stands on.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.stack.iter().map(|frame| frame.node)
    }

    pub fn length(&self) -> u64 {
        self.stack.len() as u64 - 1
    }

    pub fn cost(&self) -> Cost {
        self.stack.last().map_or(0, |frame| frame.cost)
    }

    /// Goes on to the next solution, and says whether there was one.
    pub fn advance(&mut self, routes: &Routes, budget: &Budget) -> Result<bool, Limit> {
        if !std::mem::replace(&mut self.started, true) && self.may_enter(routes, START, 0) {
            self.enter(routes, START, None, 0)?;
            if routes.is_goal(START) {
                return Ok(true);
            }
        }
        while self.allowance > 0
            && let Some(frame) = self.stack.last_mut()
        {
            self.allowance -= 1;
            budget.check_now_and_then(self.allowance)?;
            let edges = routes.edges.leaving(frame.node);
            if frame.tried as usize == edges.len() {
                self.leave();
                continue;
            }
            let turned = (frame.first + frame.tried) as usize;
            frame.tried += 1;
            let edge = edges.start + turned.checked_sub(edges.len()).unwrap_or(turned);
            if self.try_edge(routes, edge)? && routes.is_goal(routes.edges.target(edge)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn may_enter(&self, routes: &Routes, node: Node, made: u64) -> bool {
        let repeats = self.revisit != Revisit::Never && routes.can_recur;
        routes.may_finish(node, made, &self.lengths)
            && (repeats || made + routes.most(node) >= *self.lengths.start())
    }

    /// Steps along `edge` unless that is ruled out, and says whether it did.
    fn try_edge(&mut self, routes: &Routes, edge: usize) -> Result<bool, Limit> {
        let made = self.stack.len();
        let (from, to) = (&self.stack[made - 1], routes.edges.target(edge));
        let (allowed, memory_key) = match self.revisit {
            Revisit::Any => (true, Some(to)),
            Revisit::NoUndo => (
                made < 2 || self.stack[made - 2].node != to,
                Some(edge as u32),
            ),
            Revisit::Never => (
                !self.on_path[to as usize],
                (!routes.can_return(from.node, to)).then_some(to),
            ),
        };
        if !allowed || !self.may_enter(routes, to, made as u64) {
            return Ok(false);
        }
        let branch = memory_key.map(|key| (key, self.lengths.end() - made as u64));
        let moves_owed = self.lengths.start().saturating_sub(made as u64);
        let learnt = branch.and_then(|branch| self.learnt.get(&branch).copied());
        let Some(to_goal) = routes.to_goal[to as usize].get() else {
            return Ok(false);
        };
        let rest = (to_goal.max(learnt.unwrap_or(0))).max(
            moves_owed
                .saturating_mul(self.least_step)
                .min(UNBOUNDED / 2),
        );
        let cost = from.cost + routes.edges.cost(edge);
        let bound = cost.saturating_add(rest);
        if bound >= self.ceiling {
            self.lower_top_bound(bound);
            return Ok(false);
        }
        self.enter(routes, to, branch, cost)?;
        Ok(true)
    }

    fn enter(
        &mut self,
        routes: &Routes,
        node: Node,
        branch: Option<Branch>,
        cost: Cost,
    ) -> Result<(), Limit> {
        let guided = self.guide.get(self.stack.len() + 1);
        let targets = routes.edges.targets(node);
        let first = guided.and_then(|next| targets.iter().position(|target| target == next));
        self.on_path[node as usize] = true;
        self.stack.push(Frame {
            node,
            branch,
            first: first.unwrap_or(0) as u32,
            tried: 0,
            cost,
            bound: if routes.is_goal(node) {
                cost
            } else {
                UNBOUNDED
            },
        })
    }

    fn leave(&mut self) {
        let Some(frame) = self.stack.pop() else {
            return;
        };
        self.on_path[frame.node as usize] = false;
        self.lower_top_bound(frame.bound);
        match frame.branch {
            Some(branch) if frame.bound == UNBOUNDED => self.learn(branch, UNBOUNDED),
            Some(branch) if frame.bound >= self.ceiling => {
                self.learn(branch, frame.bound - frame.cost);
            }
            _ => {}
        }
    }

    fn lower_top_bound(&mut self, bound: Cost) {
        if let Some(top) = self.stack.last_mut() {
            top.bound = top.bound.min(bound);
        }
    }

    /// Learning only saves time, so where memory is short the table starts afresh.
    fn learn(&mut self, branch: Branch, rest: Cost) {
        if self.learnt.len() == self.learnt.capacity() {
            // While it doubles, the old table and the new exist together.
            let bytes = 4 * (self.learnt.len() + 4) * size_of::<(Branch, Cost)>();
            if self.learnt_memory.resize(bytes).is_err() {
                self.learnt.clear();
            }
        }
        self.learnt.insert(branch, rest);
    }
}
