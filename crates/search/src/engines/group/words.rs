//! Short words for the elements of a stabiliser chain (Minkwitz 1998), and solutions made of them.
//!
//! Random words are sifted through the table, and each entry keeps the shortest that it meets.
//! Solutions then begin with a few random moves, and the shortest is kept. They also go on from
//! where a beam stalled.

use super::{Sifter, chain_price};

use crate::engines::{Problem, SearchEngine, Standing, Started, Status, Turn};
use crate::{Halt, Limit, tuning};
use fastrand::Rng;
use fewest_heuristics::Heuristics;
use fewest_model::{Cost, ValueSet};
use fewest_task::reports::event::{Method, Unfit};
use fewest_task::resources::budget::{Reservation, Work};
use fewest_task::{Element, PermutationGroup, StabiliserChain, inverse, then};
use std::sync::Arc;

/// Products sifted between two rounds of solving.
const ROUND: usize = 512;
const MAX_WORD: usize = 1 << 12;

pub(in crate::engines) fn start<'a>(problem: &'a Problem<'a>, _: &Heuristics) -> Started<'a> {
    let Some(group) = problem.task.group() else {
        return Ok(Err(Unfit::Moves));
    };
    let goals = problem.task.plain_goals();
    let Some(goal) = goals.iter().find(|goal| goal.when().is_empty()) else {
        return Ok(Err(Unfit::Goals));
    };
    let count = group.points.len();
    let identity = Word {
        element: (0..count as u16).collect(),
        letters: Vec::new(),
    };
    let undoing = |(generator, letter): (&Element, u16)| {
        let inverse = inverse(generator);
        let powers = std::iter::successors(Some(generator.clone()), |power| {
            (*power != inverse).then(|| then(power, generator))
        });
        match group.generators.iter().position(|other| *other == inverse) {
            Some(other) => Some(vec![other as u16]),
            None => Some(vec![letter; powers.take(MAX_WORD).count()])
                .filter(|word| word.len() < MAX_WORD),
        }
    };
    let Some(undoings) = group
        .generators
        .iter()
        .zip(0..u16::MAX)
        .map(undoing)
        .collect()
    else {
        return Ok(Err(Unfit::Moves));
    };
    let mut table = vec![vec![None; count]; count];
    (0..count).for_each(|level| table[level][level] = Some(identity.clone()));
    Ok(Ok(Box::new(Words {
        memory: problem.context.reserve(count * count * size_of::<Word>())?,
        problem,
        group,
        wanted: group.wanted(problem.machine(), goal),
        undoings,
        identity,
        table,
        longest: 8,
        lead: None,
        random: Rng::with_seed(0),
        standing: Standing::default(),
    })))
}

#[derive(Clone)]
struct Word {
    element: Element,
    /// Numbers of rules.
    letters: Vec<u16>,
}

struct Words<'a> {
    problem: &'a Problem<'a>,
    group: &'a PermutationGroup,
    wanted: Vec<ValueSet>,
    /// The letters that undo each letter.
    undoings: Vec<Vec<u16>>,
    identity: Word,
    /// As the chain's transversals.
    table: Vec<Vec<Option<Word>>>,
    /// Sifting ends when a word grows longer.
    longest: usize,
    /// The last that it went on from.
    lead: Option<Arc<[u64]>>,
    random: Rng,
    standing: Standing,
    memory: Reservation,
}

impl Words<'_> {
    /// Appends `more`, and cancels what undoes the letter before it.
    fn append(&self, letters: &mut Vec<u16>, more: &[u16]) {
        for &letter in more {
            match letters.last() {
                Some(&last) if self.undoings[usize::from(last)] == [letter] => _ = letters.pop(),
                _ => letters.push(letter),
            }
        }
    }

    fn product(&self, first: &Word, second: &Word) -> Word {
        let mut letters = first.letters.clone();
        self.append(&mut letters, &second.letters);
        Word {
            element: then(&first.element, &second.element),
            letters,
        }
    }

    fn undone(&self, word: &Word) -> Word {
        let letters = word
            .letters
            .iter()
            .rev()
            .flat_map(|&letter| &self.undoings[usize::from(letter)]);
        Word {
            element: inverse(&word.element),
            letters: letters.copied().collect(),
        }
    }

    fn random_word(&mut self, most: usize) -> Word {
        (0..self.random.usize(..=most)).fold(self.identity.clone(), |word, _| {
            let letter = self.random.u16(..self.undoings.len() as u16);
            self.product(
                &word,
                &Word {
                    element: self.group.generators[usize::from(letter)].clone(),
                    letters: vec![letter],
                },
            )
        })
    }

    /// Keeps `word` if it is the shortest for its entry, and gives the one that is then spare.
    fn file(&mut self, level: usize, word: Word) -> Option<Word> {
        match &mut self.table[level][usize::from(word.element[level])] {
            Some(known) if known.letters.len() <= word.letters.len() => Some(word),
            entry => entry.replace(word),
        }
    }

    fn sift(&mut self, mut word: Word) {
        while let Some(level) = (0..word.element.len())
            .find(|&point| usize::from(word.element[point]) != point)
            .filter(|_| word.letters.len() <= self.longest)
        {
            self.standing.work += 30 + (word.element.len() + word.letters.len()) as Work / 2;
            let (from, undone) = (usize::from(word.element[level]), self.undone(&word));
            let spare = self.file(level, word);
            if usize::from(undone.element[level]) != from {
                self.file(level, undone);
            }
            let Some((spare, known)) = spare.zip(self.table[level][from].as_ref()) else {
                return;
            };
            word = self.product(&self.undone(known), &spare);
        }
    }

    /// Sifts random words, and products and conjugates of entries, which stay deep in the chain.
    fn improve(&mut self) -> Result<(), Limit> {
        let entries = |level: usize| {
            self.table[level]
                .iter()
                .skip(level + 1)
                .flatten()
                .cloned()
                .collect::<Vec<_>>()
        };
        let levels = Vec::from_iter(
            (0..self.table.len())
                .map(entries)
                .filter(|level| !level.is_empty()),
        );
        self.memory.resize(
            levels
                .iter()
                .flatten()
                .map(|word| 200 + 6 * (word.element.len() + word.letters.len()))
                .sum::<usize>()
                .max(self.memory.bytes()),
        )?;
        for round in 0..ROUND.max(4 * levels.iter().map(Vec::len).sum::<usize>()) {
            self.problem.context.check_now_and_then(round * 256)?;
            let level = self.random.usize(..levels.len().max(1));
            let mut entry = |level: usize| self.random.choice(levels.get(level)?);
            let (first, second) = (entry(level), entry(level + round / 4 % 3));
            let word = match (first.zip(second), round % 4) {
                (Some((first, second)), 1 | 2) => self.product(first, second),
                (Some((first, _)), 3) => {
                    let set_up = self.random_word(3);
                    self.product(&self.product(&set_up, first), &self.undone(&set_up))
                }
                _ => self.random_word(8),
            };
            self.sift(word);
        }
        Ok(())
    }

    /// The letters of the shortest solution that some random beginnings lead to.
    fn solve(
        &mut self,
        chain: &StabiliserChain,
        from: &[u64],
        until: Work,
    ) -> Result<Option<Vec<u16>>, Limit> {
        let by_length = |level: &Vec<Option<Word>>| {
            let mut words = Vec::from_iter(
                level
                    .iter()
                    .enumerate()
                    .filter_map(|(from, word)| Some((from, word.as_ref()?))),
            );
            words.sort_by_key(|word| word.1.letters.len());
            Vec::from_iter(
                words
                    .into_iter()
                    .map(|(from, word)| (from, word.element.clone())),
            )
        };
        let options = Vec::from_iter(self.table.iter().map(by_length));
        let start = self.group.colours(&self.problem.machine().unpack(from));
        let (mut best, count) = (None::<Vec<u16>>, start.len());
        while self.standing.work < until {
            self.problem.context.check()?;
            let Word {
                element,
                mut letters,
            } = self.random_word(if best.is_some() { 8 } else { 2 });
            let mut sifter = Sifter::new(chain, &self.wanted, 16 * count);
            let colours = Vec::from_iter(element.iter().map(|&point| start[usize::from(point)]));
            if sifter.sift(&colours, &|level| &options[level]) == Some(true) {
                let words = sifter
                    .choices
                    .iter()
                    .zip(&self.table)
                    .filter_map(|(&from, level)| level[from].as_ref());
                words.for_each(|word| self.append(&mut letters, &word.letters));
                best = best
                    .filter(|best| best.len() <= letters.len())
                    .or(Some(letters));
            }
            self.standing.work += ((17 * count - sifter.attempts_left) * (40 + count) / 16) as Work;
        }
        Ok(best)
    }
}

impl SearchEngine for Words<'_> {
    fn method(&self) -> Method {
        Method::Words
    }

    fn run(&mut self, turn: &mut Turn) -> Result<Status, Halt> {
        let (Problem { task, context, .. }, group) = (self.problem, self.group);
        if turn.until < chain_price(group, context) {
            return Ok(Status::Paused);
        }
        let chain = task.stabiliser_chain(group, context)?;
        while self.standing.work < turn.until {
            let before = self.standing.work;
            self.improve()?;
            self.standing.work += tuning::WORK_PER_ROUND;
            let entries = self
                .table
                .iter()
                .flatten()
                .zip(chain.transversals.iter().flatten());
            if entries
                .into_iter()
                .any(|(word, element)| word.is_none() && element.is_some())
            {
                self.longest = MAX_WORD.min(self.longest + self.longest / 8);
                continue;
            }
            let is_new =
                std::mem::replace(&mut self.lead, turn.incumbent.lead.clone()) != self.lead;
            let lead = self.lead.clone().filter(|_| is_new);
            let (lead, words) = (
                lead.as_deref().unwrap_or(self.problem.start),
                self.problem.start.len(),
            );
            let letters = self.solve(
                chain,
                &lead[lead.len() - words..],
                2 * self.standing.work - before,
            )?;
            let is_better = |letters: &Vec<u16>| {
                ((lead.len() / words - 1 + letters.len()) as Cost)
                    .saturating_mul(self.problem.least_step)
                    < turn.incumbent.cost()
            };
            if let Some(letters) = letters.filter(is_better) {
                let Some(solution) = self
                    .problem
                    .solution_by_rules(lead, letters.into_iter().map(usize::from).collect())?
                else {
                    return Ok(Status::Withdrawn);
                };
                turn.incumbent.offer(solution);
            }
        }
        Ok(Status::Paused)
    }

    fn standing(&self) -> Standing {
        self.standing
    }
}
