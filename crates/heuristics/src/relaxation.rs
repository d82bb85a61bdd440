//! The delete relaxation (Bonet and Geffner 2001): a variable keeps every value that it has had.
//!
//! A goal that is out of reach even then is a dead end. Otherwise one guide is the length of a
//! relaxed plan (Hoffmann and Nebel 2001). The other charges more for each unmet test the fewer
//! moves can still meet it, which for a path through every cell is Warnsdorff's rule.

use super::{Allowance, Offer};
use crate::tuning;
use crate::{Estimate, Heuristic, Request, UNIT};
use fewest_model::{Condition, Halt, ValueSet, VarId};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Encoding, Machine, Positions, Write};
use foldhash::HashMap;
use std::sync::Arc;

/// With more, one estimate would take as long as thousands of positions.
const MAX_SIZE: u64 = 1 << 14;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let (machine, goals) = (&request.task.machine, request.task.plain_goals());
    let Some(rules) = machine.all_rules() else {
        return Ok(Offer::default());
    };
    let vars = 0..machine.model().domains.len();
    let applies = machine.model().interchangeable.is_empty()
        && machine.size() <= MAX_SIZE
        && vars.clone().all(|var| machine.layout.is_small(var))
        && goals.len() <= fewest_task::MAX_PLAIN_GOALS
        && goals.iter().all(|goal| !goal.tests().is_empty());
    // Where moves only carry pieces about, their distances say more in less time.
    if !applies || request.task.pieces(request.context)?.is_some() {
        return Ok(Offer::default());
    }
    let mut graph = Graph {
        machine: Arc::clone(machine),
        first_fact: Vec::new(),
        facts: 0,
        nodes: Vec::new(),
        goals: Vec::new(),
        sets: HashMap::default(),
    };
    for var in vars {
        graph.first_fact.push(graph.nodes.len() as u32);
        (0..machine.layout.size(var)).for_each(|_| _ = graph.add(Vec::new(), false, 0));
    }
    graph.facts = graph.nodes.len() as u32;
    for action in rules.map(|rule| &rule.action) {
        let tests = graph.tests(&action.condition);
        let rule = graph.add(tests, true, action.least_cost().min(1 << 16) as u32);
        for (var, write) in &action.writes {
            graph.add_effect(rule, &action.condition, *var, write);
        }
    }
    graph.goals = Vec::from_iter(goals.iter().map(|goal| {
        let tests = graph.tests(goal);
        graph.add(tests, true, 0)
    }));
    let (graph, work) = (Arc::new(graph), 10 * machine.size());
    let guide = |guide| {
        Arc::new(Relaxation {
            graph: Arc::clone(&graph),
            guide,
        }) as _
    };
    Ok(Offer {
        heuristics: [Guide::Scarcity, Guide::Plan].map(guide).into(),
        work,
        ..Offer::default()
    })
}

/// Facts, sets of facts, rules and goals, each reached by one or all of its inputs.
struct Graph {
    machine: Arc<Machine>,
    /// For each variable, the node of its first code.
    first_fact: Vec<u32>,
    facts: u32,
    nodes: Vec<Node>,
    goals: Vec<u32>,
    sets: HashMap<(VarId, ValueSet), u32>,
}

struct Node {
    inputs: Vec<u32>,
    outputs: Vec<u32>,
    needs_all: bool,
    cost: u32,
}

impl Graph {
    fn add(&mut self, inputs: Vec<u32>, needs_all: bool, cost: u32) -> u32 {
        let node = self.nodes.len() as u32;
        self.nodes.push(Node {
            inputs: Vec::new(),
            outputs: Vec::new(),
            needs_all,
            cost,
        });
        inputs.into_iter().for_each(|input| self.link(input, node));
        node
    }

    fn link(&mut self, from: u32, to: u32) {
        self.nodes[from as usize].outputs.push(to);
        self.nodes[to as usize].inputs.push(from);
    }

    fn facts(&self, var: VarId, values: &ValueSet) -> Vec<u32> {
        let codes = values
            .iter()
            .filter_map(|value| self.machine.layout.code(var, value));
        codes.map(|code| self.first_fact[var] + code).collect()
    }

    fn tests(&mut self, condition: &Condition) -> Vec<u32> {
        let node = |test: &fewest_model::Test| match &self.facts(test.var, &test.values)[..] {
            &[only] => only,
            facts => {
                let set = (test.var, test.values.clone());
                let node = self
                    .sets
                    .get(&set)
                    .copied()
                    .unwrap_or_else(|| self.add(facts.to_vec(), false, 0));
                *self.sets.entry(set).or_insert(node)
            }
        };
        condition.tests().iter().map(node).collect()
    }

    fn add_effect(&mut self, rule: u32, condition: &Condition, var: VarId, write: &Write) {
        let Some(source) = write.source(var) else {
            let values = match write {
                Write::Const(value) => ValueSet::one(*value),
                _ => self.machine.possible(var),
            };
            return self
                .facts(var, &values)
                .into_iter()
                .for_each(|fact| self.link(rule, fact));
        };
        for value in self.machine.allowed(condition, source).iter() {
            let [from, to] = [(source, value), (var, write.image(value))]
                .map(|(var, value)| self.facts(var, &ValueSet::one(value)));
            if let (&[from], &[to]) = (&from[..], &to[..])
                && from != to
            {
                let case = self.add(vec![rule, from], true, 0);
                self.link(case, to);
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Guide {
    Plan,
    Scarcity,
}

struct Relaxation {
    graph: Arc<Graph>,
    guide: Guide,
}

/// What one position reaches.
struct Exploration<'a> {
    graph: &'a Graph,
    /// For each node, how many more inputs it needs: at most 0 once it is reached.
    missing: Vec<i32>,
    /// The input that first reached it, or itself if it holds already.
    supporter: Vec<u32>,
    queue: Vec<u32>,
}

impl Exploration<'_> {
    fn explore(&mut self, key: &[u64]) {
        let Graph {
            machine,
            first_fact,
            nodes,
            ..
        } = self.graph;
        for (field, first) in machine.layout.fields.iter().zip(first_fact) {
            let fact = first + field.get(key);
            (self.missing[fact as usize], self.supporter[fact as usize]) = (0, fact);
            self.queue.push(fact);
        }
        let mut done = 0;
        while let Some(&node) = self.queue.get(done) {
            done += 1;
            for &output in &nodes[node as usize].outputs {
                self.missing[output as usize] -= 1;
                if self.missing[output as usize] == 0 {
                    self.supporter[output as usize] = node;
                    self.queue.push(output);
                }
            }
        }
    }

    /// The cost of the rules that support `goal`. It uses the exploration up.
    fn plan_cost(&mut self, goal: u32) -> u64 {
        let mut cost = 0;
        self.queue.clear();
        self.queue.push(goal);
        while let Some(number) = self.queue.pop() {
            if std::mem::replace(&mut self.missing[number as usize], 1) <= 0 {
                let node = &self.graph.nodes[number as usize];
                cost += u64::from(node.cost);
                match node.needs_all {
                    true => self.queue.extend(&node.inputs),
                    false => self.queue.push(self.supporter[number as usize]),
                }
            }
        }
        cost
    }

    fn scarcity(&self, goal: u32) -> u32 {
        let charge = |&test: &u32| {
            let fact = if test < self.graph.facts {
                test
            } else {
                self.supporter[test as usize]
            };
            let ways = (1 - self.missing[fact as usize]) as usize;
            if self.supporter[fact as usize] == fact {
                0
            } else {
                UNIT + tuning::SCARCITY.get(ways - 1).unwrap_or(&0)
            }
        };
        self.graph.nodes[goal as usize]
            .inputs
            .iter()
            .map(charge)
            .sum()
    }
}

impl Heuristic for Relaxation {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let graph = &*self.graph;
        let needed = Vec::from_iter(graph.nodes.iter().map(|node| {
            if node.needs_all {
                node.inputs.len() as i32
            } else {
                1
            }
        }));
        let untested =
            Vec::from_iter((0..needed.len() as u32).filter(|&node| needed[node as usize] == 0));
        let mut exploration = Exploration {
            graph,
            missing: needed.clone(),
            supporter: vec![0; needed.len()],
            queue: Vec::new(),
        };
        for (index, (key, estimate)) in positions
            .packed()
            .chunks_exact(graph.machine.words())
            .zip(estimates)
            .enumerate()
        {
            budget.check_now_and_then(64 * index)?;
            exploration.missing.copy_from_slice(&needed);
            exploration.queue.clone_from(&untested);
            exploration.explore(key);
            let nearest = exploration
                .queue
                .iter()
                .copied()
                .find(|node| graph.goals.contains(node));
            *estimate = nearest.map_or(Estimate::DEAD_END, |goal| match self.guide {
                Guide::Plan => Estimate::of_cost(exploration.plan_cost(goal), 1),
                Guide::Scarcity => Estimate::of_parts(exploration.scarcity(goal).into()),
            });
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        false
    }

    fn work(&self, encoding: Encoding) -> Work {
        self.graph.nodes.len() as Work / 4 + encoding.packing_work()
    }
}
