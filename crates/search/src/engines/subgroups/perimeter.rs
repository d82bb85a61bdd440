//! The cosets within a few moves of a subgroup, as a Bloom filter for each distance.
//!
//! A coset is a *colouring*: for each point, the orbit of the point that its content belongs on.
//! A filter never misses one, and a false hit only costs a little search.

use crate::Limit;
use fastrand::Rng;
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::resources::context::Context;
use fewest_task::resources::cpu::{accelerated, prefetch};
use fewest_task::store::{BudgetedVec, KeySet};
use fewest_task::{Element, inverse};

/// Hashes are made this many at a time, in vector code.
const LANES: usize = 4;
const BITS_PER_COSET: usize = 16;

/// Zobrist hashes of all the successors of a colouring at once, without making them.
pub(super) struct SuccessorHashes {
    colours: usize,
    /// By point, colour and group of moves.
    parts: BudgetedVec<[u64; LANES]>,
}

impl SuccessorHashes {
    fn new(moves: &[Element], colours: usize, budget: &Budget) -> Result<Self, Limit> {
        let (points, mut random) = (moves[0].len(), Rng::with_seed(0));
        let marks = Vec::from_iter((0..points * colours).map(|_| random.u64(..)));
        let groups = moves.len().div_ceil(LANES);
        let mut parts = BudgetedVec::filled(points * colours * groups, [0; LANES], budget)?;
        for (number, element) in moves.iter().enumerate() {
            for (to, &from) in element.iter().enumerate() {
                for colour in 0..colours {
                    parts[(usize::from(from) * colours + colour) * groups + number / LANES]
                        [number % LANES] = marks[to * colours + colour];
                }
            }
        }
        Ok(Self { colours, parts })
    }

    /// `hashes` has a group for each [`LANES`] moves.
    #[inline(always)]
    pub fn of(&self, colouring: &[u8], hashes: &mut [[u64; LANES]]) {
        let groups = hashes.len();
        let mut first = 0;
        while first < groups {
            first += match groups - first {
                1 => self.some::<1>(colouring, first, hashes),
                2 => self.some::<2>(colouring, first, hashes),
                3 => self.some::<3>(colouring, first, hashes),
                4 => self.some::<4>(colouring, first, hashes),
                _ => self.some::<5>(colouring, first, hashes),
            };
        }
    }

    /// As many groups as stay in registers.
    #[inline(always)]
    fn some<const N: usize>(
        &self,
        colouring: &[u8],
        first: usize,
        hashes: &mut [[u64; LANES]],
    ) -> usize {
        let mut sums = [[0; LANES]; N];
        for (point, &colour) in colouring.iter().enumerate() {
            let row = &self.parts
                [(point * self.colours + usize::from(colour)) * hashes.len() + first..][..N];
            for group in 0..N {
                for lane in 0..LANES {
                    sums[group][lane] ^= row[group][lane];
                }
            }
        }
        hashes[first..first + N].copy_from_slice(&sums);
        N
    }
}

pub(super) fn hash_space(moves: usize) -> Vec<[u64; LANES]> {
    vec![[0; LANES]; moves.div_ceil(LANES)]
}

/// A Bloom filter in which each member has four bits of one word.
pub(super) struct Filter(BudgetedVec<u64>);

impl Filter {
    #[inline(always)]
    fn place(&self, hash: u64) -> (usize, u64) {
        let bits = [0, 6, 12, 18]
            .into_iter()
            .fold(0, |bits, shift| bits | 1 << (hash >> shift & 63));
        (
            ((u128::from(hash) * self.0.len() as u128) >> 64) as usize,
            bits,
        )
    }

    #[inline(always)]
    pub fn may_hold(&self, hash: u64) -> bool {
        let (word, bits) = self.place(hash);
        self.0[word] & bits == bits
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.0[self.place(hash).0]);
    }

    #[inline(always)]
    fn add_all(&mut self, hashes: &[u64]) {
        for (index, &hash) in hashes.iter().enumerate() {
            hashes
                .get(index + 16)
                .into_iter()
                .for_each(|&later| self.prefetch(later));
            let (word, bits) = self.place(hash);
            self.0[word] |= bits;
        }
    }
}

pub(super) struct Perimeter {
    pub forward: SuccessorHashes,
    backward: SuccessorHashes,
    /// The inverse of each move, and then the identity.
    undoings: Vec<Element>,
    /// For each distance up to the radius: the cosets that are no farther.
    pub filters: Vec<Filter>,
    /// The cosets nearer than the radius, exactly, and where each of their layers begins.
    inner: KeySet,
    layers: Vec<usize>,
    /// Whether it has every coset, or memory has run out.
    is_final: bool,
}

impl Perimeter {
    pub fn new(moves: &[Element], target: &[u8], budget: &Budget) -> Result<Self, Limit> {
        let colours = target.iter().max().map_or(0, |&last| usize::from(last) + 1);
        let identity = Vec::from_iter(0..target.len() as u16);
        let undoings = Vec::from_iter(
            moves
                .iter()
                .map(|element| inverse(element))
                .chain([identity]),
        );
        let mut inner = KeySet::new(target.len().div_ceil(8), budget)?;
        let mut key = Vec::new();
        pack(target.iter().copied(), &mut key);
        inner.insert_all(&key, &mut Vec::new())?;
        let backward = SuccessorHashes::new(&undoings, colours, budget)?;
        let (mut hashes, mut filter) = (
            hash_space(undoings.len()),
            Filter(BudgetedVec::filled(1, 0, budget)?),
        );
        backward.of(target, &mut hashes);
        filter.add_all(&hashes.as_flattened()[moves.len()..=moves.len()]);
        Ok(Self {
            forward: SuccessorHashes::new(moves, colours, budget)?,
            backward,
            undoings,
            filters: vec![filter],
            inner,
            layers: Vec::new(),
            is_final: false,
        })
    }

    fn newest(&self) -> std::ops::Range<usize> {
        self.layers.last().copied().unwrap_or(0)..self.inner.len()
    }

    /// By how much the next layer is likely to exceed the newest.
    fn growth(&self) -> f64 {
        match self.layers[..] {
            [.., before, newest] => (self.inner.len() - newest) as f64 / (newest - before) as f64,
            _ => self.undoings.len() as f64,
        }
    }

    /// About the work of [`Self::widen`]; `None` if it cannot be widened.
    pub fn price(&self) -> Option<Work> {
        let (newest, moves) = (self.newest().len() as f64, self.undoings.len() as f64);
        (!self.is_final).then(|| (newest * moves * (4.0 + self.growth() / 3.0)) as Work)
    }

    /// Adds one to the radius, if that fits in a part of the memory.
    pub fn widen(&mut self, context: &Context) -> Result<(), Limit> {
        let ahead = self.newest().len() as f64 * self.growth();
        self.is_final = ahead * (24.0 + 1.2 * self.undoings[0].len() as f64 + 2.0 * self.growth())
            > context.memory_left() as f64 / 3.0;
        if self.is_final {
            return Ok(());
        }
        match self
            .next_layer(context)
            .and_then(|()| self.next_filter(context))
        {
            Err(Limit::Memory) => self.is_final = true,
            filter => self.filters.push(filter?),
        }
        self.is_final |= self.newest().is_empty();
        Ok(())
    }

    fn colouring(&self, number: usize, colouring: &mut Vec<u8>) {
        colouring.clear();
        self.inner
            .key(number)
            .iter()
            .for_each(|word| colouring.extend(word.to_le_bytes()));
        colouring.truncate(self.undoings[0].len());
    }

    fn next_layer(&mut self, context: &Context) -> Result<(), Limit> {
        let (newest, end) = (self.newest(), self.inner.len());
        if self.layers.is_empty() {
            self.layers.push(0);
            return Ok(());
        }
        for first in newest.step_by(JOB) {
            let found = context.run_jobs((end - first).min(JOB).div_ceil(JOB / 8), |job| {
                let (mut keys, mut colouring) = (Vec::new(), Vec::new());
                for number in (first + job * JOB / 8..end).take(JOB / 8) {
                    self.colouring(number, &mut colouring);
                    for undoing in &self.undoings[..self.undoings.len() - 1] {
                        pack(
                            undoing.iter().map(|&from| colouring[usize::from(from)]),
                            &mut keys,
                        );
                    }
                }
                keys
            });
            context.check()?;
            found
                .iter()
                .try_for_each(|keys| self.inner.insert_all(keys, &mut Vec::new()))?;
        }
        self.layers.push(end);
        Ok(())
    }

    fn next_filter(&self, context: &Context) -> Result<Filter, Limit> {
        let count = self.inner.len();
        let expected = count + (self.newest().len() as f64 * self.growth()) as usize;
        let mut filter = Filter(BudgetedVec::filled(
            1 + expected * BITS_PER_COSET / 64,
            0,
            context,
        )?);
        for first in (0..count).step_by(8 * JOB) {
            let found = context.run_jobs((count - first).min(8 * JOB).div_ceil(JOB), |job| {
                let (mut all, mut colouring) = (Vec::new(), Vec::new());
                let mut hashes = hash_space(self.undoings.len());
                for number in (first + job * JOB..count).take(JOB) {
                    self.colouring(number, &mut colouring);
                    accelerated(
                        #[inline(always)]
                        || self.backward.of(&colouring, &mut hashes),
                    );
                    all.extend_from_slice(&hashes.as_flattened()[..self.undoings.len()]);
                }
                all
            });
            context.check()?;
            found.iter().for_each(|hashes| filter.add_all(hashes));
        }
        Ok(filter)
    }
}

/// Cosets that a thread takes at a time.
const JOB: usize = 1024;

/// Appends a colouring as a key.
#[inline(always)]
fn pack(mut colouring: impl ExactSizeIterator<Item = u8>, keys: &mut Vec<u64>) {
    for _ in 0..colouring.len().div_ceil(8) {
        keys.push(u64::from_le_bytes(std::array::from_fn(|_| {
            colouring.next().unwrap_or(0)
        })));
    }
}
