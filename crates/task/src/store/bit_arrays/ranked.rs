//! Expands positions that a perfect ranking numbers, a batch at a time.

use super::{BitArray, Numbered, Words, mark};
use crate::resources::budget::Budget;
use crate::resources::cpu::{accelerated, prefetch};
use crate::store::{LehmerCode, Ranking, Unranker};
use crate::task::{Batch, Machine};
use fewest_model::Halt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const BATCH: usize = 256;
/// For each combination of counts that the ranking remembers.
const BYTES_PER_STATE: usize = 512;

pub struct Ranked<'a> {
    /// Each with what its steps cost, the cheapest first.
    machines: Vec<(usize, &'a Machine)>,
    pub unranker: Unranker,
    lehmer: Option<LehmerCode>,
}

impl<'a> Ranked<'a> {
    /// The steps of `machines[cost]` have that cost. Those that `ranking` has no number for are left out.
    pub fn new(machines: &'a [Machine], ranking: Ranking) -> Self {
        let machines = machines.iter().enumerate();
        Self {
            machines: machines.filter(|own| own.1.moves() > 0).collect(),
            unranker: Unranker::new(ranking),
            lehmer: None,
        }
    }

    /// All the positions of `machine`, with steps that cost 1. `None` if there is no ranking, or
    /// making it could take more than `room` bytes.
    pub fn whole(machine: &'a Machine, room: usize) -> Option<Self> {
        let (vars, census) = (
            Vec::from_iter(0..machine.model().domains.len()),
            machine.census(),
        );
        let mut counts = census.values();
        let bytes = counts.try_fold(BYTES_PER_STATE, |all, count| all.checked_mul(count + 1));
        bytes.filter(|&bytes| bytes <= room && machine.has_fields())?;
        let unranker = Unranker::new(Ranking::new(machine, &vars, &census)?);
        Some(Self {
            lehmer: LehmerCode::new(machine, &unranker.ranking),
            machines: vec![(1, machine)],
            unranker,
        })
    }

    pub fn start(&self) -> u64 {
        let mut ranks = Vec::new();
        (self.unranker.ranking).rank_all(self.machines[0].1.start(), &mut ranks);
        ranks[0]
    }

    /// Marks in `array` each of `keys` that is not `seen`. `ranks` is scratch space.
    pub fn mark_all(&self, keys: &[u64], array: &BitArray, seen: &BitArray, ranks: &mut Vec<u64>) {
        match &self.lehmer {
            Some(lehmer) => lehmer.rank_all(keys, ranks),
            None => self.unranker.ranking.rank_all(keys, ranks),
        }
        for &rank in &*ranks {
            prefetch(&array[(rank / 64) as usize]);
            prefetch(&seen[(rank / 64) as usize]);
        }
        // Most are marked already. Sifting those out takes no branch and no lock.
        let (size, mut unmarked) = (self.size(), 0);
        for index in 0..ranks.len() {
            let rank = ranks[index];
            ranks[unmarked] = rank;
            let word = array[(rank / 64) as usize].load(Relaxed)
                | seen[(rank / 64) as usize].load(Relaxed);
            unmarked += (!word >> (rank % 64)) as usize & usize::from(rank < size);
        }
        ranks[..unmarked].iter().for_each(|&rank| mark(array, rank));
    }
}

impl Numbered for Ranked<'_> {
    fn size(&self) -> u64 {
        self.unranker.ranking.size()
    }

    fn dearest_step(&self) -> usize {
        self.machines.last().map_or(0, |own| own.0)
    }

    fn has_free_steps(&self) -> bool {
        self.machines.iter().any(|own| own.0 == 0)
    }

    fn expand(
        &self,
        fresh: &Words,
        seen: &BitArray,
        ahead: &[Vec<AtomicU64>],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let expanders = self
            .machines
            .iter()
            .map(|own| (own.0, own.1.expander(budget)));
        let (mut expanders, mut batch) = (Vec::from_iter(expanders), Batch::default());
        let (mut keys, mut ranks) = (Vec::new(), Vec::new());
        let mut words = fresh.iter().peekable();
        while words.peek().is_some() {
            budget.check()?;
            ranks.clear();
            while let Some(&(index, mut bits)) = words.next_if(|_| ranks.len() < BATCH) {
                while bits != 0 {
                    ranks.push(index * 64 + u64::from(bits.trailing_zeros()));
                    bits &= bits - 1;
                }
            }
            accelerated(
                #[inline(always)]
                || self.unranker.unrank_all(ranks.iter().copied(), &mut keys),
            );
            for (cost, expander) in &mut expanders {
                expander.expand(&keys, false, &mut batch)?;
                self.mark_all(&batch.keys, &ahead[*cost], seen, &mut ranks);
            }
        }
        Ok(())
    }
}
