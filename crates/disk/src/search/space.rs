//! A puzzle as this search sees it: one key for each class of symmetric positions, and the steps
//! between them.

use crate::failure::{Failure, Fallible};
use crate::fingerprint;
use crate::peers::Peers;
use fewest_model::{Cost, Model, Position};
use fewest_search::{Batch, BigUint, Budget, Expander, Halt, Keep, Limit, Machine, Symmetry};
use fewest_words::words;

pub(crate) const ALL_LAYERS: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    /// Counts moves, whatever they cost.
    Explore,
    Solve,
}

pub(crate) struct Space {
    pub(crate) question: Question,
    /// Whether some step counts for more than 1.
    pub(crate) has_costs: bool,
    pub(crate) start: Vec<u64>,
    /// Fingerprints of the model with the question, and of the way positions become keys.
    pub(crate) puzzle: u128,
    pub(crate) encoding: u128,
    /// How many of the latest layers a successor of the last can lie in.
    pub(crate) recurring: usize,
    machine: Machine,
    symmetry: Symmetry,
    budget: Budget,
}

impl Space {
    /// Fails, on every host, unless all have the same space.
    pub(crate) fn agreed(
        model: &Model,
        question: Question,
        peers: &dyn Peers,
        budget: &Budget,
    ) -> Fallible<Self> {
        let space = Self::new(model, question, budget)?;
        space.agree(peers).map(|()| space)
    }

    fn new(model: &Model, question: Question, budget: &Budget) -> Result<Self, Limit> {
        let solving = question == Question::Solve;
        let machine = Machine::from_start(model, budget)?;
        let symmetry = Symmetry::find(
            &machine,
            if solving {
                Keep::StartAndGoal
            } else {
                Keep::Start
            },
            budget,
        )?;
        let mut start = machine.start().to_vec();
        symmetry.canonicalize(&mut start);
        let has_costs = solving && !model.has_unit_costs();
        let recurring = match has_costs {
            false if machine.is_graded() => 0,
            false if machine.is_reversible() => 2,
            _ => ALL_LAYERS,
        };
        Ok(Self {
            budget: budget.clone(),
            question,
            has_costs,
            start,
            puzzle: fingerprint::of_model(model, solving),
            encoding: fingerprint::of_encoding(&machine, &symmetry),
            recurring,
            machine,
            symmetry,
        })
    }

    fn agree(&self, peers: &dyn Peers) -> Fallible<()> {
        let mine = [self.puzzle, self.encoding].map(u128::to_le_bytes).concat();
        let this = peers.index();
        match peers
            .gather(mine.clone())?
            .iter()
            .position(|theirs| *theirs != mine)
        {
            None => Ok(()),
            Some(host) => Err(Failure::refused(words!(
                "hosts {this} and {host} have different puzzles or commands; \
                 run the same command, on the same puzzle, on every host",
                "第 {this} 号和第 {host} 号主机的谜题或命令不同；请在每台主机上对同一个谜题运行同一条命令"
            ))),
        }
    }

    pub(crate) fn words(&self) -> usize {
        self.machine.words()
    }

    /// How many of the latest layers must be kept. A solution is traced through them all.
    pub(crate) fn layers_needed(&self) -> usize {
        match self.question {
            Question::Explore => self.recurring.max(1),
            Question::Solve => ALL_LAYERS,
        }
    }

    pub(crate) fn positions_in(&self, keys: &[u64]) -> BigUint {
        self.symmetry.total_size(keys)
    }

    pub(crate) fn is_goal(&self, key: &[u64]) -> Result<bool, Halt> {
        self.machine.is_goal(key, &self.budget)
    }

    pub(crate) fn stepper(&self) -> Stepper<'_> {
        self.stepper_of(&self.machine)
    }

    fn stepper_of<'s>(&'s self, machine: &'s Machine) -> Stepper<'s> {
        Stepper {
            space: self,
            expander: machine.expander(&self.budget),
            batch: Batch::default(),
            dearer: None,
        }
    }

    /// In rising order, the keys from which a step of cost `step` reaches `key`, if the rules can
    /// be run backward.
    pub(crate) fn predecessors(&self, key: &[u64], step: Cost) -> Option<Vec<Vec<u64>>> {
        let mut stepper = self.stepper_of(self.machine.backward()?);
        // A fault back there may lie in a position that the start never reaches.
        let found = stepper.expand(key, step).ok()?.chunks_exact(key.len());
        let mut keys: Vec<_> = found.map(<[u64]>::to_vec).collect();
        keys.sort_unstable();
        Some(keys)
    }

    /// Real positions from the real start through the given classes, each at the cost beside it.
    pub(crate) fn unfold(&self, classes: &[(Vec<u64>, Cost)]) -> Fallible<Option<Vec<Position>>> {
        let mut expander = self.machine.expander(&self.budget);
        let mut key = self.machine.start().to_vec();
        let mut path = vec![self.machine.unpack(&key)];
        for (class, step) in classes {
            let fits = |&(next, cost): &_| cost == *step && self.symmetry.is_in_class(next, class);
            let Some((next, _)) = expander.successors(&key)?.iter().find(fits) else {
                return Ok(None);
            };
            key = next.to_vec();
            path.push(self.machine.unpack(&key));
        }
        Ok(Some(path))
    }
}

/// One thread's means of finding successors.
pub(crate) struct Stepper<'s> {
    space: &'s Space,
    expander: Expander<'s>,
    batch: Batch,
    /// The cheapest step yet passed over as too dear.
    pub(crate) dearer: Option<Cost>,
}

impl Stepper<'_> {
    /// Where steps of cost `step` lead from `keys`, repeats included.
    pub(crate) fn expand(&mut self, keys: &[u64], step: Cost) -> Result<&[u64], Halt> {
        if self.space.has_costs {
            self.batch.keys.clear();
            for key in keys.chunks_exact(self.space.words()) {
                for (next, cost) in self.expander.successors(key)?.iter() {
                    if cost == step {
                        self.batch.keys.extend_from_slice(next);
                    } else if cost > step && self.dearer.is_none_or(|dearer| cost < dearer) {
                        self.dearer = Some(cost);
                    }
                }
            }
        } else {
            self.expander.expand(keys, false, &mut self.batch)?;
        }
        self.space.symmetry.canonicalize(&mut self.batch.keys);
        Ok(&self.batch.keys)
    }
}
