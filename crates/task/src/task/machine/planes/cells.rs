//! From the fields of a key to a plane, which has one bit for each cell, and back.

use crate::task::bits::Bits;
use crate::task::machine::lanes::Lanes;
use crate::task::machine::layout::Field;

/// The cells that lie in one word of a key.
struct Word {
    index: usize,
    lanes: Lanes,
    /// For each power of two, the bits that move down by it when the lanes are pushed together
    /// (Warren, Hacker's Delight, section 7-4).
    moving: [u64; 6],
    runs: Vec<Run>,
}

/// Lanes that follow one another in one word of a plane too.
struct Run {
    mask: u64,
    rotation: u32,
    plane_word: usize,
}

pub(super) struct Cells {
    words: Vec<Word>,
    /// The bits of a code, which are at most eight.
    width: u32,
}

/// A plane for each bit of the cells' codes.
pub(super) struct Slices<const W: usize> {
    planes: [Bits<W>; 8],
    width: u32,
}

impl<const W: usize> Slices<W> {
    /// Those of `cells` that hold `code`.
    #[inline(always)]
    pub fn holding(&self, mut cells: Bits<W>, code: u32) -> Bits<W> {
        for (&plane, bit) in self.planes.iter().zip(0..self.width) {
            cells = cells & (plane ^ (!Bits::EMPTY).only_if(code >> bit & 1 == 0));
        }
        cells
    }
}

impl Cells {
    /// `bits` says where each of `fields`, which have one width, lies in a plane.
    pub fn new(fields: &[Field], bits: &[usize]) -> Self {
        let mut cells = Vec::from_iter(fields.iter().zip(bits));
        cells.sort_by_key(|(field, _)| (field.word, field.shift));
        let word = |cells: &[(&Field, &usize)]| {
            let (mut lanes, mut moving, mut runs) = (Lanes::default(), [0; 6], Vec::<Run>::new());
            for (&(&field, &bit), rank) in cells.iter().zip(0..) {
                lanes.add(field);
                let mut place = Lanes::bit_of(field);
                for (power, moving) in moving.iter_mut().enumerate() {
                    let step = (place - rank) & (1 << power);
                    *moving |= u64::from(step != 0) << place;
                    place -= step;
                }
                let (mask, plane_word) = (1 << rank, bit / 64);
                let rotation = (bit as u32).wrapping_sub(rank) % 64;
                match runs.last_mut() {
                    Some(run) if (run.rotation, run.plane_word) == (rotation, plane_word) => {
                        run.mask |= mask
                    }
                    _ => runs.push(Run {
                        mask,
                        rotation,
                        plane_word,
                    }),
                }
            }
            Word {
                index: cells[0].0.word as usize,
                lanes,
                moving,
                runs,
            }
        };
        let words = cells.chunk_by(|a, b| a.0.word == b.0.word).map(word);
        Self {
            words: words.collect(),
            width: fields[0].bits(),
        }
    }

    /// The cells that hold `code`.
    #[inline(always)]
    pub fn holding<const W: usize>(&self, key: &[u64], code: u32) -> Bits<W> {
        self.gather(key, |lanes, word| lanes.holding(word, code))
    }

    /// A quicker way to ask about several codes.
    #[inline(always)]
    pub fn slices<const W: usize>(&self, key: &[u64]) -> Slices<W> {
        let mut slices = Slices {
            planes: [Bits::EMPTY; 8],
            width: self.width,
        };
        for (plane, bit) in slices.planes.iter_mut().zip(0..self.width) {
            *plane = self.gather(key, |lanes, word| lanes.having_bit(word, bit));
        }
        slices
    }

    /// The cells whose lanes `select` gives for each word.
    #[inline(always)]
    fn gather<const W: usize>(&self, key: &[u64], select: impl Fn(&Lanes, u64) -> u64) -> Bits<W> {
        let mut plane = [0; W];
        for word in &self.words {
            let mut bits = select(&word.lanes, key[word.index]);
            for (power, moving) in word.moving.iter().enumerate() {
                bits = bits & !moving | (bits & moving) >> (1 << power);
            }
            for run in &word.runs {
                plane[run.plane_word % W] |= (bits & run.mask).rotate_left(run.rotation);
            }
        }
        Bits(plane)
    }

    /// Gives `code` to each of `cells`.
    #[inline(always)]
    pub fn paint<const W: usize>(&self, key: &mut [u64], cells: Bits<W>, code: u32) {
        for word in &self.words {
            let part =
                |run: &Run| cells.0[run.plane_word % W].rotate_right(run.rotation) & run.mask;
            let mut bits = word.runs.iter().fold(0, |all, run| all | part(run));
            if bits == 0 {
                continue;
            }
            for (power, moving) in word.moving.iter().enumerate().rev() {
                let moved = bits << (1 << power) & moving;
                bits = bits & !(moved >> (1 << power)) | moved;
            }
            let own = &mut key[word.index];
            *own = *own & !word.lanes.whole(bits) | word.lanes.filled(bits, code);
        }
    }
}
