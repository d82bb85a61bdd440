//! Every sequence of moves that can make one step, found breadth first.
//!
//! A node keeps its parent and how its position differs from the root, so it costs as much as its
//! moves have changed, however large the board.

use crate::{Booking, Cost, Halt, Interpreter, MoveId, Position, RunKey, Step, Value, VarId};
use smallvec::SmallVec;
use std::collections::{HashMap, HashSet};

/// The variables that differ from the root, in rising order, with their values.
pub(crate) type Changes = SmallVec<[(VarId, Value); 4]>;

/// The variables that a move and its consequences have assigned to.
pub(crate) type Written = SmallVec<[VarId; 8]>;

pub(crate) fn changes_between(root: &[Value], position: &[Value]) -> Changes {
    let differing = (0..root.len()).filter(|&var| root[var] != position[var]);
    differing.map(|var| (var, position[var])).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Stop,
}

impl Flow {
    pub fn stop_if(done: bool) -> Self {
        if done { Self::Stop } else { Self::Continue }
    }
}

/// A step in the making. Two that are equal can go on in the same ways.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Partial {
    changes: Changes,
    /// `None` while no move has been paid for.
    run: Option<(RunKey, Cost)>,
}

struct Node {
    partial: Partial,
    /// The node before and the move from there; `None` at the root.
    link: Option<(usize, MoveId)>,
}

/// Where a sequence of moves ends.
pub(crate) struct End<'a> {
    pub position: &'a [Value],
    pub changes: &'a Changes,
    /// Known only once the end is found to be legal.
    pub cost: Cost,
    is_free: bool,
    nodes: &'a [Node],
    link: (usize, MoveId),
}

impl End<'_> {
    pub fn moves(&self) -> Vec<MoveId> {
        let links = std::iter::successors(Some(self.link), |&(node, _)| self.nodes[node].link);
        let mut moves: Vec<MoveId> = links.map(|(_, id)| id).collect();
        moves.reverse();
        moves
    }

    pub fn step(&self) -> Step {
        Step {
            moves: self.moves(),
            to: self.position.to_vec(),
            cost: self.cost,
        }
    }
}

pub(crate) struct Tree<'a> {
    interpreter: &'a Interpreter<'a>,
    root: &'a [Value],
    nodes: Vec<Node>,
    seen: HashSet<Partial>,
    /// The moves that open a step and pass their tests at the root.
    ready: Vec<MoveId>,
    /// With free moves, the others by a variable whose test they fail: they can be made only
    /// where that variable has changed.
    waiting: HashMap<VarId, Vec<MoveId>>,
    /// The position of the node that is being extended, and that position after one move.
    here: Position,
    next: Position,
    memory: Booking,
}

impl<'a> Tree<'a> {
    pub fn new(interpreter: &'a Interpreter, root: &'a [Value]) -> Self {
        let (mut ready, mut waiting) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        let moves = interpreter.model.moves.iter().enumerate();
        for (id, rule) in moves.filter(|(_, rule)| rule.run.opens) {
            let mut tests = rule.condition.tests().iter();
            match tests.find(|test| !test.values.contains(root[test.var])) {
                None => ready.push(id),
                Some(test) if interpreter.has_free_moves => {
                    waiting.entry(test.var).or_default().push(id);
                }
                Some(_) => {}
            }
        }
        let (partial, link) = (Partial::default(), None);
        Self {
            interpreter,
            root,
            nodes: vec![Node { partial, link }],
            seen: HashSet::new(),
            ready,
            waiting,
            here: root.to_vec(),
            next: root.to_vec(),
            memory: interpreter.meter.booking(),
        }
    }

    /// Visits the end of every step but a pass, fewest moves first; with `only`, of those it accepts.
    pub fn each_step(
        self,
        only: Option<&dyn Fn(&End) -> bool>,
        visit: impl FnMut(&End) -> Result<Flow, Halt>,
    ) -> Result<(), Halt> {
        let turn = self.interpreter.model.turn;
        let is_wanted = |end: &End| {
            let is_pass = turn.is_some_and(|turn| end.changes.iter().all(|&(var, _)| var == turn));
            !end.is_free && !is_pass && only.is_none_or(|only| only(end))
        };
        self.grow(false, is_wanted, visit)
    }

    /// Visits each position that free moves alone reach, fewest moves first.
    pub fn each_free_end(self, visit: impl FnMut(&End) -> Result<Flow, Halt>) -> Result<(), Halt> {
        self.grow(true, |_| true, visit)
    }

    fn grow(
        mut self,
        only_free: bool,
        is_wanted: impl Fn(&End) -> bool,
        mut visit: impl FnMut(&End) -> Result<Flow, Halt>,
    ) -> Result<(), Halt> {
        let (model, meter) = (self.interpreter.model, &self.interpreter.meter);
        meter.spend((model.moves.len() + self.root.len() / 4) as u64)?;
        let mut node = 0;
        while let Some(partial) = self.nodes.get(node).map(|node| node.partial.clone()) {
            self.write(partial.changes.iter().copied());
            for id in self.candidates(&partial) {
                let rule = &model.moves[id];
                meter.spend(model.allowing_work(id))?;
                if only_free && !rule.free || !model.allows(id, &self.here)? {
                    continue;
                }
                let is_inside = (model.write_effects(id, &self.here, &mut self.next)?).is_none();
                let mut written = model.written(id, &self.here);
                if is_inside {
                    let note = |_, _, vars: &[VarId]| written.extend_from_slice(vars);
                    model.settle(id, &self.here, &mut self.next, meter, note)?;
                    if self.arrive(&partial, (node, id), &written, &is_wanted, &mut visit)?
                        == Flow::Stop
                    {
                        return Ok(());
                    }
                }
                for var in written {
                    self.next[var] = self.here[var];
                }
            }
            let root = self.root;
            self.write(partial.changes.iter().map(|&(var, _)| (var, root[var])));
            node += 1;
        }
        Ok(())
    }

    fn write(&mut self, values: impl Iterator<Item = (VarId, Value)>) {
        for (var, value) in values {
            (self.here[var], self.next[var]) = (value, value);
        }
    }

    /// The moves that may come next, in the model's order.
    fn candidates(&self, partial: &Partial) -> Vec<MoveId> {
        if let Some((key, _)) = partial.run {
            return self.interpreter.followers[&key].clone();
        }
        let woken = partial
            .changes
            .iter()
            .filter_map(|(var, _)| self.waiting.get(var));
        let mut moves: Vec<MoveId> = woken.flatten().chain(&self.ready).copied().collect();
        moves.sort_unstable();
        moves
    }

    /// Deals with the position in `next`, which `link` leads to.
    fn arrive(
        &mut self,
        from: &Partial,
        link: (usize, MoveId),
        written: &[VarId],
        is_wanted: impl Fn(&End) -> bool,
        mut visit: impl FnMut(&End) -> Result<Flow, Halt>,
    ) -> Result<Flow, Halt> {
        let (interpreter, id) = (self.interpreter, link.1);
        let (model, rule) = (interpreter.model, &interpreter.model.moves[id]);
        let written = written.iter().copied();
        // A move that changes nothing cannot pay for the free moves before it.
        if interpreter.has_free_moves && written.clone().all(|var| self.next[var] == self.here[var])
        {
            return Ok(Flow::Continue);
        }
        let vars = written.chain(from.changes.iter().map(|&(var, _)| var));
        let differing = vars.filter(|&var| self.next[var] != self.root[var]);
        let mut changes: Changes = differing.map(|var| (var, self.next[var])).collect();
        changes.sort_unstable();
        changes.dedup();
        let effects: u64 = rule.effects.iter().map(|effect| effect.value.size()).sum();
        let work = 10 + 2 * changes.len() as u64 + effects + interpreter.never_work;
        interpreter.meter.spend(work)?;

        let mut end = End {
            position: &self.next,
            changes: &changes,
            cost: 0,
            is_free: rule.free,
            nodes: &self.nodes,
            link,
        };
        let key = rule
            .run
            .ends
            .filter(|key| interpreter.followers.contains_key(key));
        let (is_wanted, goes_on) = (is_wanted(&end), rule.free || key.is_some());
        if !(is_wanted || goes_on) || model.broken_rule(&self.next)?.is_some() {
            return Ok(Flow::Continue);
        }
        end.cost = match from.run {
            Some((_, cost)) => cost,
            None => model.cost(&self.here, id)?,
        };
        let partial = goes_on.then(|| Partial {
            changes: changes.clone(),
            run: key.map(|key| (key, end.cost)),
        });
        let is_new =
            |partial: &Partial| *partial != Partial::default() && !self.seen.contains(partial);
        let partial = partial.filter(is_new);
        if is_wanted && (partial.is_some() || !rule.free) && visit(&end)? == Flow::Stop {
            return Ok(Flow::Stop);
        }
        if let Some(partial) = partial {
            // Both tables hold a copy, and each may be half empty or in the middle of growing.
            self.memory
                .grow(5 * size_of::<Node>() + 2 * size_of_val(&changes[..]))?;
            self.seen.insert(partial.clone());
            let link = Some(link);
            self.nodes.push(Node { partial, link });
        }
        Ok(Flow::Continue)
    }
}
