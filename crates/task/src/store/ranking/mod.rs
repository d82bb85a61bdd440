//! Perfect ranking: numbers the assignments to some variables from 0 without gaps, leaving out
//! those that have too many or too few of a value whose count never changes.
//!
//! An automaton reads the variables in order and remembers the counts so far; a rank is the sum
//! of one table entry for each chunk of bits.

mod lehmer;
mod placements;
mod unranker;

pub use lehmer::LehmerCode;
pub use placements::{CHOOSE, MAX_GROUP, PlacementRanking, Places};
pub use unranker::Unranker;

use crate::key::{by_width, nth, width};
use crate::task::{Census, Field, Machine};
use fewest_model::VarId;
use foldhash::{HashMap, HashMapExt};

/// The automaton's state takes the low bits of a table entry, and the rank the rest.
const STATE_BITS: u32 = 20;
const STATE_MASK: u64 = (1 << STATE_BITS) - 1;
const MAX_RANKS: u64 = 1 << (64 - STATE_BITS);
const MAX_TRANSITIONS: usize = 1 << 20;
/// With more states than this on a level, tables for a byte at a time would outgrow the cache.
const MOST_STATES_FOR_BYTES: usize = 1024;

/// One variable's transitions, `codes` for each state. State 0 is dead on every level.
struct Level {
    field: Field,
    codes: usize,
    /// The ranks that lower codes take, and the next state.
    transitions: Vec<(u64, u32)>,
}

pub struct Ranking {
    words: usize,
    levels: Vec<Level>,
    lookups: Vec<(Field, Box<[u64]>)>,
    size: u64,
}

impl Ranking {
    /// `None` if a variable is large, or there are too many assignments or states.
    pub fn new(machine: &Machine, vars: &[VarId], census: &Census) -> Option<Self> {
        let layout = &machine.layout;
        let (levels, size) = ranked_levels(machine, vars, census)?;
        let widest = levels
            .iter()
            .map(|level| level.transitions.len() / level.codes)
            .max()
            .unwrap_or(0);
        let mut rest = &levels[..];
        let by_bytes =
            widest <= MOST_STATES_FOR_BYTES && (widest as u64) << 13 <= size.max(1 << 18);
        let chunks = layout.chunks(vars.iter().copied(), if by_bytes { 8 } else { 0 });
        let lookups = chunks.iter().map(|chunk| {
            let own = rest.split_off(..chunk.vars.len())?;
            let states = own[0].transitions.len() / own[0].codes;
            let entry = |state: usize, bits: u32| {
                let step = |(rank, state): (u64, u32), (level, &var): (&Level, &VarId)| {
                    let (more, next) = level.transitions
                        [state as usize * level.codes + layout.code_in(chunk, bits, var) as usize];
                    (rank + more, next)
                };
                let (rank, state) = own.iter().zip(&chunk.vars).fold((0, state as u32), step);
                rank << STATE_BITS | u64::from(state)
            };
            let table = (0..states)
                .flat_map(|state| (0..=chunk.field.mask).map(move |bits| entry(state, bits)));
            Some((chunk.field, table.collect()))
        });
        let lookups = lookups.collect::<Option<_>>()?;
        Some(Self {
            words: layout.words,
            levels,
            lookups,
            size,
        })
    }

    /// The size that [`Self::new`] would give, for less work.
    pub fn size_of(machine: &Machine, vars: &[VarId], census: &Census) -> Option<u64> {
        ranked_levels(machine, vars, census).map(|(_, size)| size)
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Fills `ranks` with the rank of each of `keys`, or [`Self::size`] for one that breaks the
    /// census. Other variables' bits are ignored.
    pub fn rank_all(&self, keys: &[u64], ranks: &mut Vec<u64>) {
        ranks.clear();
        ranks.resize(keys.len() / self.words, 1);
        // Chunk by chunk, so that the lookups of different keys overlap.
        for (field, table) in &self.lookups {
            by_width!(self.words, N => {
                let (words, stride) = (width::<N>(self.words), u64::from(field.mask) + 1);
                for (index, sum) in ranks.iter_mut().enumerate() {
                    let entry = (*sum & STATE_MASK) * stride + u64::from(field.get(nth(keys, words, index)));
                    *sum = (*sum & !STATE_MASK) + table[entry as usize];
                }
            });
        }
        for sum in ranks {
            *sum = if *sum & STATE_MASK == 1 {
                *sum >> STATE_BITS
            } else {
                self.size
            };
        }
    }

    /// Writes the assignment with this rank into `key`.
    pub fn unrank(&self, mut rank: u64, key: &mut [u64]) {
        let mut state = 1;
        for level in &self.levels {
            let (code, lower, next) = level.step(state, rank);
            level.field.set(key, code);
            (rank, state) = (rank - lower, next);
        }
    }
}

impl Level {
    fn row(&self, state: usize) -> &[(u64, u32)] {
        &self.transitions[state * self.codes..][..self.codes]
    }

    /// The code that `rank` takes in `state`, the ranks below that code, and the next state.
    #[inline(always)]
    fn step(&self, state: usize, rank: u64) -> (u32, u64, usize) {
        let row = self.row(state);
        let code = row.iter().filter(|entry| entry.0 <= rank).count() - 1;
        (code as u32, row[code].0, row[code].1 as usize)
    }
}

/// A level for each of `vars`, in the order of their fields, and the number of assignments.
fn ranked_levels(machine: &Machine, vars: &[VarId], census: &Census) -> Option<(Vec<Level>, u64)> {
    let layout = &machine.layout;
    let chunks = layout.chunks(vars.iter().copied(), 0);
    let order: Vec<VarId> = chunks.iter().map(|chunk| chunk.vars[0]).collect();
    if !order.iter().all(|&var| layout.is_small(var)) {
        return None;
    }
    let (mut levels, mut ways) = automaton(machine, &order, census)?;
    for level in levels.iter_mut().rev() {
        let total = |row: &mut [(u64, u32)]| {
            row.iter_mut().try_fold(0, |sum, entry| {
                entry.0 = sum;
                Some(sum + ways[entry.1 as usize]).filter(|&sum| sum < MAX_RANKS)
            })
        };
        let rows = level.transitions.chunks_exact_mut(level.codes);
        ways = rows.map(total).collect::<Option<_>>()?;
    }
    Some((levels, ways[1]))
}

/// The transitions, with no ranks yet, and how many ways each final state has to end. The last
/// level leads to state 1 where the variables left out can make up the census, and else to 0.
fn automaton(
    machine: &Machine,
    order: &[VarId],
    census: &Census,
) -> Option<(Vec<Level>, Vec<u64>)> {
    let layout = &machine.layout;
    let counted: Vec<_> = census.keys().copied().collect();
    let mut missing: Vec<usize> = census.values().copied().collect();
    let mut free = 0;
    for var in (0..layout.fields.len()).filter(|var| !order.contains(var)) {
        match machine
            .possible(var)
            .single()
            .and_then(|value| counted.binary_search(&value).ok())
        {
            Some(index) => missing[index] = missing[index].checked_sub(1)?,
            None => free += 1,
        }
    }
    // A state is the counts still missing, as bit fields, and their sum.
    let (mut fields, mut first, mut used) = (Vec::new(), 0u128, 0);
    for &count in &missing {
        let bits = count.max(1).ilog2() + 1;
        if used + bits > u128::BITS {
            return None;
        }
        fields.push((1u128 << used, ((1u128 << bits) - 1) << used));
        (first, used) = (first | (count as u128) << used, used + bits);
    }
    let mut states = vec![(0, 0), (first, missing.iter().sum())];
    let (mut levels, mut all_transitions) = (Vec::new(), 0);
    for (depth, &var) in order.iter().enumerate() {
        let (field, possible) = (layout.fields[var], machine.possible(var));
        let codes = field.mask as usize + 1;
        all_transitions += states.len() * codes;
        if all_transitions > MAX_TRANSITIONS {
            return None;
        }
        let later = order.len() - depth - 1;
        let mut transitions = vec![(0, 0); states.len() * codes];
        let (mut next_states, mut numbers) = (vec![(0, 0)], HashMap::new());
        let choice = |value| {
            let count = counted
                .binary_search(&value)
                .ok()
                .map(|index| fields[index]);
            Some((layout.code(var, value)? as usize, count))
        };
        let choices: Vec<_> = possible.iter().map(choice).collect::<Option<_>>()?;
        for (state, &(missing, sum)) in states.iter().enumerate().skip(1) {
            for &(code, count) in &choices {
                let (missing, sum) = match count {
                    Some((_, mask)) if missing & mask == 0 => continue,
                    Some((one, _)) => (missing - one, sum - 1),
                    None => (missing, sum),
                };
                if sum > free + later {
                    continue;
                }
                let missing = if later == 0 { 0 } else { missing };
                let next = numbers.entry(missing).or_insert_with(|| {
                    next_states.push((missing, sum));
                    next_states.len() as u32 - 1
                });
                transitions[state * codes + code].1 = *next;
            }
        }
        levels.push(Level {
            field,
            codes,
            transitions,
        });
        states = next_states;
    }
    Some((levels, vec![0, 1]))
}
