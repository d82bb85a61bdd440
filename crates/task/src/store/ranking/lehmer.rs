//! The ranks that [`Ranking`] gives to arrangements of distinct values, by arithmetic alone: its
//! tables for those outgrow the cache.

use super::Ranking;
use crate::resources::cpu::accelerated;
use crate::task::{Field, Machine};

const LANES: usize = 32;

pub struct LehmerCode {
    /// In the ranking's order, each with the number of ways to fill those after it.
    digits: Vec<(Field, u32)>,
}

impl LehmerCode {
    /// `None` unless `ranking` numbers the orders of as many values as it has variables, and
    /// those are at most 13.
    pub fn new(machine: &Machine, ranking: &Ranking) -> Option<Self> {
        let (layout, census) = (&machine.layout, machine.census());
        let fields = Vec::from_iter(ranking.levels.iter().map(|level| level.field));
        let mut varying = (0..layout.fields.len()).filter(|&var| layout.size(var) > 1);
        let values = layout.coded(varying.next()?);
        let is_permutation = layout.words == 1
            && values.len() as usize == fields.len()
            && varying.all(|var| layout.coded(var) == values)
            && values.iter().all(|value| census.get(&value) == Some(&1))
            && (1..=fields.len() as u64).try_fold(1, u64::checked_mul) == Some(ranking.size);
        let ways = |later: usize| (1..=later as u32).try_fold(1, u32::checked_mul);
        let digits = fields.iter().zip((0..fields.len()).rev());
        let digits = digits.map(|(&field, later)| Some((field, ways(later)?)));
        let digits = digits.collect::<Option<_>>()?;
        is_permutation.then_some(Self { digits })
    }

    /// Fills `ranks` with the rank of each of `keys`, which must be arrangements.
    pub fn rank_all(&self, keys: &[u64], ranks: &mut Vec<u64>) {
        ranks.resize(keys.len(), 0);
        for (keys, ranks) in keys.chunks(LANES).zip(ranks.chunks_mut(LANES)) {
            let mut padded = [0; LANES];
            padded[..keys.len()].copy_from_slice(keys);
            let found = accelerated(
                #[inline(always)]
                || self.rank_lanes(&padded),
            );
            ranks.copy_from_slice(&found[..keys.len()]);
        }
    }

    /// Field by field, in a loop that becomes vector code.
    #[inline(always)]
    fn rank_lanes(&self, keys: &[u64; LANES]) -> [u64; LANES] {
        let mut ranks = [0; LANES];
        // Four bits for each code: how many lower ones are still unused.
        let mut lower = [0xfedc_ba98_7654_3210u64; LANES];
        for &(field, weight) in &self.digits {
            for lane in 0..LANES {
                let place = (keys[lane] >> field.shift & u64::from(field.mask) & 15) << 2;
                ranks[lane] += (lower[lane] >> place & 15) * u64::from(weight);
                lower[lane] = lower[lane].wrapping_sub(0x1111_1111_1111_1110 << place);
            }
        }
        ranks
    }
}
