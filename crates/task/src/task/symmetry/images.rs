//! The images of a key under a short list of symmetries, all at once, by table lookup.

use super::automorphisms::Vertex;
use crate::key::same;
use crate::resources::budget::Reservation;
use crate::resources::cpu::accelerated;
use crate::task::{Chunk, Description, Field, Layout};
use fewest_model::{Limit, Value, VarId};

const MAX_TABLE_BYTES: usize = 32 << 20;
/// Entries in each table for keys of one word, so that a byte can index it unchecked.
const BYTE: usize = 256;

pub(super) struct Images {
    words: usize,
    /// The image of each fact under each symmetry, sorted.
    group: Vec<Vec<Vertex>>,
    /// How many symmetries there are.
    pub count: usize,
    /// `count`, rounded up to a size that vectors suit by repeating the first symmetry.
    lanes: usize,
    /// The bits that no symmetry moves.
    fixed: Vec<u64>,
    /// The images of the key that is all zeros.
    base: Vec<u64>,
    /// For each value of each chunk, how its part of every image differs from that of zero.
    lookups: Vec<(Field, Box<[u64]>)>,
}

/// Evaluates `$body` with the constants `$n` (words) and `$l` (lanes) set, or `$other`.
macro_rules! by_shape {
    ($images:expr, $n:ident, $l:ident => $body:expr, _ => $other:expr) => {
        by_shape!(@ $images, $n, $l, $body, $other, (1 2) (1 4) (1 8) (2 2) (2 4) (2 8))
    };
    (@ $images:expr, $n:ident, $l:ident, $body:expr, $other:expr, $(($words:literal $lanes:literal))*) => {
        match ($images.words, $images.lanes) {
            $(($words, $lanes) => {
                const $n: usize = $words;
                const $l: usize = $lanes;
                accelerated(#[inline(always)] || $body)
            })*
            _ => $other,
        }
    };
}

impl Images {
    /// `None` if the tables would be too large.
    pub fn new(
        layout: &Layout,
        facts: &[(VarId, Value)],
        symmetries: &[Vec<Vertex>],
        memory: &mut Reservation,
    ) -> Result<Option<Self>, Limit> {
        let (words, count) = (layout.words, symmetries.len());
        let lanes = if count <= 8 {
            count.next_power_of_two().max(2)
        } else {
            count
        };
        let stride = words * lanes;
        let chunks = layout.chunks(facts.iter().map(|fact| fact.0), 8);
        if chunks.len() * BYTE * stride * 8 > MAX_TABLE_BYTES {
            return Ok(None);
        }
        let entries = |chunk: &Chunk| {
            if words == 1 {
                BYTE
            } else {
                chunk.field.mask as usize + 1
            }
        };
        memory.grow(chunks.iter().map(entries).sum::<usize>() * stride * 8)?;
        Ok(Self::tabulate(layout, facts, symmetries, chunks, lanes))
    }

    fn tabulate(
        layout: &Layout,
        facts: &[(VarId, Value)],
        symmetries: &[Vec<Vertex>],
        chunks: Vec<Chunk>,
        lanes: usize,
    ) -> Option<Self> {
        let (words, count) = (layout.words, symmetries.len());
        let stride = words * lanes;
        let mut fixed = vec![u64::MAX; words];
        let (mut base, mut lookups) = (vec![0; stride], Vec::new());
        for chunk in chunks {
            let mut table = vec![0; (chunk.field.mask as usize + 1) * stride];
            for &var in &chunk.vars {
                fixed[chunk.field.word as usize] &= !layout.fields[var].in_place();
                let mut by_code = vec![0; (layout.fields[var].mask as usize + 1) * stride];
                let first = facts.partition_point(|fact| fact.0 < var);
                for fact in (first..facts.len()).take_while(|&fact| facts[fact].0 == var) {
                    let code = layout.code(var, facts[fact].1)? as usize;
                    for lane in 0..lanes {
                        let (to, value) =
                            facts[symmetries.get(lane).unwrap_or(&symmetries[0])[fact] as usize];
                        let field = layout.fields[to];
                        by_code[code * stride + field.word as usize * lanes + lane] =
                            field.placed(layout.code(to, value)?);
                    }
                }
                for (parts, entry) in table.chunks_exact_mut(stride).zip(0..) {
                    let own = &by_code[layout.code_in(&chunk, entry, var) as usize * stride..];
                    parts
                        .iter_mut()
                        .zip(own)
                        .for_each(|(part, own)| *part |= own);
                }
            }
            let zero = table[..stride].to_vec();
            for parts in table.chunks_exact_mut(stride).chain([&mut base[..]]) {
                parts
                    .iter_mut()
                    .zip(&zero)
                    .for_each(|(part, zero)| *part ^= zero);
            }
            table.resize(table.len().max(usize::from(words == 1) * BYTE * stride), 0);
            lookups.push((chunk.field, table.into()));
        }
        let mut group = symmetries.to_vec();
        group.sort_unstable();
        Some(Self {
            words,
            group,
            count,
            lanes,
            fixed,
            base,
            lookups,
        })
    }

    /// Adds the symmetries, and not the tables that apply them.
    pub fn describe(&self, description: &mut Description) {
        description.list(&self.group, |description, images| {
            description.numbers(images)
        });
    }

    #[inline(always)]
    fn of<const N: usize, const L: usize>(&self, key: &[u64; N]) -> [[u64; L]; N] {
        let base = &self.base[..N * L];
        let start = |word: usize| {
            std::array::from_fn(|lane| key[word] & self.fixed[word] | base[word * L + lane])
        };
        let mut images: [[u64; L]; N] = std::array::from_fn(start);
        for (field, table) in &self.lookups {
            let parts = &table[field.get(key) as usize * N * L..][..N * L];
            for word in 0..N {
                for lane in 0..L {
                    images[word][lane] ^= parts[word * L + lane];
                }
            }
        }
        images
    }

    /// Fills `images` with the images of `key`, one after another.
    fn of_any_width(&self, key: &[u64], lanes: &mut Vec<u64>, images: &mut Vec<u64>) {
        let stride = self.words * self.lanes;
        lanes.clear();
        lanes.extend_from_slice(&self.base);
        for ((word, fixed), lanes) in key
            .iter()
            .zip(&self.fixed)
            .zip(lanes.chunks_exact_mut(self.lanes))
        {
            lanes.iter_mut().for_each(|lane| *lane |= word & fixed);
        }
        // Wide keys are mostly zeros.
        for (field, table) in self.lookups.iter().filter(|(field, _)| field.get(key) != 0) {
            let parts = &table[field.get(key) as usize * stride..];
            lanes
                .iter_mut()
                .zip(parts)
                .for_each(|(lane, part)| *lane ^= part);
        }
        images.clear();
        for lane in 0..self.count {
            images.extend(lanes[lane..].iter().step_by(self.lanes));
        }
    }

    /// [`Self::least`] for keys of one word and at most `K` lookups, which then stay in registers.
    #[inline(always)]
    fn least_of_words<const L: usize, const K: usize>(&self, keys: &mut [u64]) -> Option<()> {
        let first = self.lookups.first()?;
        let table = |index: usize| {
            self.lookups
                .get(index)
                .unwrap_or(first)
                .1
                .as_chunks::<L>()
                .0
        };
        let mut tables = [table(0).first_chunk::<BYTE>()?; K];
        // A spare lookup always reads entry 0, which changes nothing.
        let mut fields = [Field::default(); K];
        for (index, (field, _)) in self.lookups.iter().enumerate() {
            (*fields.get_mut(index)?, tables[index]) = (*field, table(index).first_chunk()?);
        }
        let (fixed, base) = (self.fixed[0], *self.base.first_chunk::<L>()?);
        for key in keys {
            let mut images = base.map(|base| *key & fixed | base);
            for (field, table) in fields.iter().zip(tables) {
                let parts = &table[usize::from(field.get(&[*key]) as u8)];
                for lane in 0..L {
                    images[lane] ^= parts[lane];
                }
            }
            *key = images.into_iter().fold(u64::MAX, u64::min);
        }
        Some(())
    }

    /// Replaces each key by the least of its images.
    pub fn least(&self, keys: &mut [u64]) {
        by_shape!(self, N, L => {
            let unrolled = match (N, self.lookups.len()) {
                (1, ..=3) => self.least_of_words::<L, 3>(keys),
                (1, ..=5) => self.least_of_words::<L, 5>(keys),
                (1, _) => self.least_of_words::<L, 8>(keys),
                _ => None,
            };
            if unrolled.is_some() {
                return;
            }
            for key in keys.as_chunks_mut::<N>().0 {
                let images = self.of::<N, L>(key);
                let (first, last) = (images[0], images[N - 1]);
                if N == 1 {
                    key[0] = first.into_iter().fold(u64::MAX, u64::min);
                } else {
                    let joined = (0..L).map(|lane| u128::from(first[lane]) << 64 | u128::from(last[lane]));
                    let least = joined.fold(u128::MAX, u128::min);
                    (key[0], key[N - 1]) = ((least >> 64) as u64, least as u64);
                }
            }
        }, _ => {
            let (mut lanes, mut images) = (Vec::new(), Vec::new());
            for key in keys.chunks_exact_mut(self.words) {
                self.of_any_width(key, &mut lanes, &mut images);
                if let Some(least) = images.chunks_exact(self.words).min() {
                    key.copy_from_slice(least);
                }
            }
        });
    }

    /// The images of each key in turn.
    pub fn all(&self, keys: &[u64]) -> Vec<u64> {
        let mut all = Vec::with_capacity(keys.len() * self.count);
        by_shape!(self, N, L => {
            for key in keys.as_chunks::<N>().0 {
                let images = self.of::<N, L>(key);
                (0..self.count.min(L)).for_each(|lane| all.extend(images.map(|word| word[lane])));
            }
        }, _ => {
            let (mut lanes, mut images) = (Vec::new(), Vec::new());
            for key in keys.chunks_exact(self.words) {
                self.of_any_width(key, &mut lanes, &mut images);
                all.extend_from_slice(&images);
            }
        });
        all
    }

    /// The number of different images, summed over `keys`. The symmetries must be a group.
    pub fn distinct(&self, keys: &[u64]) -> u64 {
        let (mut total, count) = (0, self.count as u64);
        let mut add = |unmoved: usize| {
            total += if unmoved == 1 {
                count
            } else {
                count / unmoved as u64
            }
        };
        by_shape!(self, N, L => {
            for key in keys.as_chunks::<N>().0 {
                let images = self.of::<N, L>(key);
                let unmoved = (0..L).filter(|&lane| (0..N).all(|word| images[word][lane] == key[word]));
                add(unmoved.count() - (L - self.count));
            }
        }, _ => {
            let (mut lanes, mut images) = (Vec::new(), Vec::new());
            for key in keys.chunks_exact(self.words) {
                self.of_any_width(key, &mut lanes, &mut images);
                add(images.chunks_exact(self.words).filter(|image| same(image, key)).count());
            }
        });
        total
    }
}
