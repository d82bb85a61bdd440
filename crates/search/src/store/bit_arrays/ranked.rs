//! Expands positions that a perfect ranking numbers, a batch at a time.

use super::mark;
use crate::Halt;
use crate::budget::Budget;
use crate::cpu::{accelerated, prefetch};
use crate::store::{LehmerCode, Ranking, Unranker};
use crate::task::{Batch, Machine};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const BATCH: usize = 256;
/// For each combination of counts that the ranking remembers.
const BYTES_PER_STATE: usize = 512;

pub(crate) struct Ranked<'a> {
    machine: &'a Machine,
    unranker: Unranker,
    lehmer: Option<LehmerCode>,
}

impl<'a> Ranked<'a> {
    /// `None` if there is no ranking, or making it could take more than `room` bytes.
    pub fn new(machine: &'a Machine, room: usize) -> Option<Self> {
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
            machine,
            unranker,
        })
    }

    pub fn size(&self) -> u64 {
        self.unranker.ranking.size()
    }

    pub fn start(&self) -> u64 {
        let mut ranks = Vec::new();
        (self.unranker.ranking).rank_all(self.machine.start(), &mut ranks);
        ranks[0]
    }

    /// Marks in `next` the successors of `fresh`: words of bits, each after its index.
    pub fn expand(
        &self,
        fresh: &[(u64, u64)],
        next: &[AtomicU64],
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (mut expander, mut batch) = (self.machine.expander(budget), Batch::default());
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
            expander.expand(&keys, false, &mut batch)?;
            match &self.lehmer {
                Some(lehmer) => lehmer.rank_all(&batch.keys, &mut ranks),
                None => self.unranker.ranking.rank_all(&batch.keys, &mut ranks),
            }
            for &rank in &ranks {
                prefetch(&next[(rank / 64) as usize]);
            }
            // Most are marked already. Sifting those out takes no branch and no lock.
            let mut unmarked = 0;
            for index in 0..ranks.len() {
                let rank = ranks[index];
                ranks[unmarked] = rank;
                unmarked += (!next[(rank / 64) as usize].load(Relaxed) >> (rank % 64) & 1) as usize;
            }
            ranks[..unmarked].iter().for_each(|&rank| mark(next, rank));
        }
        Ok(())
    }
}
