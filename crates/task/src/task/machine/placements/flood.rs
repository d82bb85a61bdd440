//! The runs of some positions. Each flood keeps the stops that it has reached as a set of bits, and
//! all floods advance by one stop in each round, so that no branch depends on which moves are legal.

use super::{FAN, Placements, Tests, by_test_words, overlap};
use crate::key::{by_width, nth, width};
use crate::resources::cpu::accelerated;

/// One piece of one position.
#[derive(Clone, Copy, Default)]
struct Piece {
    source: u32,
    origin: u32,
}

/// Scratch space, which holds the steps that were last found.
#[derive(Default)]
pub(in crate::task::machine) struct Flooder {
    origins: Vec<u32>,
    /// The pieces that can move. Each has a flood.
    pieces: Vec<Piece>,
    /// By flood: the tests that the rest of its position fails, the stops that it has reached, and
    /// those that it has gone on from.
    sets: Vec<u64>,
    /// The floods that have not ended.
    live: Vec<u32>,
    /// Each step, as its piece and the stop at which it ends.
    steps: Vec<(Piece, u32)>,
}

fn grow_to<T: Clone + Default>(list: &mut Vec<T>, len: usize) {
    if list.len() < len {
        list.resize(len, T::default());
    }
}

/// The moves of the view, with its sizes as constants if it is `NARROW`: one word of stops, and one fan each.
struct Moves<'a, const W: usize, const NARROW: bool> {
    stop_words: usize,
    fans: usize,
    needs: &'a [[Tests<W>; FAN]],
    targets: &'a [[u32; FAN]],
}

impl<'a, const W: usize, const NARROW: bool> Moves<'a, W, NARROW> {
    #[inline(always)]
    fn new(view: &'a Placements) -> Self {
        Self {
            stop_words: if NARROW { 1 } else { view.page / 64 },
            fans: if NARROW { 1 } else { view.degree / FAN },
            needs: &view.needs.as_chunks().0.as_chunks().0[..view.targets.len() / FAN],
            targets: view.targets.as_chunks().0,
        }
    }

    #[inline(always)]
    fn stride(&self) -> usize {
        W + 2 * self.stop_words
    }

    /// Where `stop` lies in a set of stops.
    #[inline(always)]
    fn word_of(&self, stop: u32) -> usize {
        (stop as usize / 64) & (self.stop_words - 1)
    }

    /// Goes on from `stop`, and says whether any stop is left to go on from.
    #[inline(always)]
    fn advance(&self, stop: u32, rest: &Tests<W>, reached: &mut [u64], done: &mut [u64]) -> bool {
        done[self.word_of(stop)] |= 1 << (stop % 64);
        for fan in stop as usize * self.fans..(stop as usize + 1) * self.fans {
            let (needs, targets) = (&self.needs[fan], self.targets[fan]);
            let bit = |it: usize| u64::from(!overlap(&needs[it], rest)) << (targets[it] % 64);
            match NARROW {
                true => reached[0] |= (0..FAN).fold(0, |bits, it| bits | bit(it)),
                false => (0..FAN).for_each(|it| reached[self.word_of(targets[it])] |= bit(it)),
            }
        }
        (0..self.stop_words).fold(0, |left, word| left | reached[word] & !done[word]) != 0
    }
}

impl Flooder {
    /// Finds the steps of `keys`, and gives the effort. Two steps may end alike, or where they began.
    pub fn flood(&mut self, view: &Placements, keys: &[u64]) -> u64 {
        let pieces = by_test_words!(view, W => match view.page == 64 && view.degree == FAN {
            true => self.flood_all::<W, true>(view, keys),
            false => self.flood_all::<W, false>(view, keys),
        });
        let cells = keys.len() / view.key_words * view.cell_count;
        let each = view.degree / FAN * (3 + view.test_words) + view.page / 128;
        1 + (cells / 40 + (pieces + self.steps.len()) * each / 32) as u64
    }

    /// Gives the number of pieces that it tried.
    fn flood_all<const W: usize, const NARROW: bool>(
        &mut self,
        view: &Placements,
        keys: &[u64],
    ) -> usize {
        let (tried, movable) = accelerated(
            #[inline(always)]
            || self.make_first_moves(&Moves::<W, NARROW>::new(view), view, keys),
        );
        by_width!(view.key_words, N => self.keep_whole::<N>(view, keys, movable));
        accelerated(
            #[inline(always)]
            || self.spread(&Moves::<W, NARROW>::new(view)),
        );
        tried
    }

    /// Begins a flood for each piece that can move. Gives the number of pieces, and of floods.
    #[inline(always)]
    fn make_first_moves<const W: usize, const NARROW: bool>(
        &mut self,
        moves: &Moves<W, NARROW>,
        view: &Placements,
        keys: &[u64],
    ) -> (usize, usize) {
        let (stride, mut tried, mut count) = (moves.stride(), 0, 0);
        grow_to(&mut self.origins, view.cell_count);
        let lifts = view.lifts.as_chunks::<W>().0;
        for (key, source) in keys.chunks_exact(view.key_words).zip(0..) {
            let (failed, found) = view.read::<W>(key, &mut self.origins);
            grow_to(&mut self.pieces, count + found);
            grow_to(&mut self.sets, (count + found) * stride);
            let (pieces, sets) = (&mut self.pieces[..], &mut self.sets[..]);
            for &origin in &self.origins[..found] {
                let lift = &lifts[origin as usize];
                let rest = std::array::from_fn(|word| failed[word] ^ lift[word]);
                pieces[count] = Piece { source, origin };
                let (tests, stops) = sets[count * stride..][..stride].split_at_mut(W);
                tests.copy_from_slice(&rest);
                stops.fill(0);
                let (reached, done) = stops.split_at_mut(moves.stop_words);
                count += usize::from(moves.advance(origin, &rest, reached, done));
            }
            tried += found;
        }
        (tried, count)
    }

    /// Of the first `count` floods, lets those go on whose piece is there in full.
    fn keep_whole<const N: usize>(&mut self, view: &Placements, keys: &[u64], count: usize) {
        let words = width::<N>(view.key_words);
        self.live.clear();
        for (piece, flood) in self.pieces[..count].iter().zip(0..) {
            if view.stands(piece.origin, nth(keys, words, piece.source as usize)) {
                self.live.push(flood);
            }
        }
    }

    #[inline(always)]
    fn spread<const W: usize, const NARROW: bool>(&mut self, moves: &Moves<W, NARROW>) {
        let (stride, page) = (moves.stride(), 64 * moves.stop_words as u32);
        let (pieces, sets, mut live) = (&self.pieces[..], &mut self.sets[..], &mut self.live[..]);
        self.steps.clear();
        while !live.is_empty() {
            let (first, mut kept) = (self.steps.len(), 0);
            self.steps.resize(first + live.len(), Default::default());
            for (index, step) in self.steps[first..].iter_mut().enumerate() {
                let flood = live[index];
                let own = &mut sets[flood as usize * stride..][..stride];
                let (tests, stops) = own.split_at_mut(W);
                let (reached, done) = stops.split_at_mut(moves.stop_words);
                let word = (1..moves.stop_words).find(|&word| reached[word] & !done[word] != 0);
                let word = word.unwrap_or(0);
                let bit = (reached[word] & !done[word]).trailing_zeros();
                let piece = pieces[flood as usize];
                let stop = piece.origin & !(page - 1) | (64 * word as u32) | bit;
                *step = (piece, stop);
                live[kept] = flood;
                let rest = std::array::from_fn(|word| tests[word]);
                kept += usize::from(moves.advance(stop, &rest, reached, done));
            }
            live = &mut live[..kept];
        }
    }

    #[cfg(test)]
    pub fn has_run(&self) -> bool {
        !self.origins.is_empty()
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Appends where each step ends. `keys` are those that were flooded.
    pub fn append_keys(&self, view: &Placements, keys: &[u64], out: &mut Vec<u64>) {
        let first = out.len();
        out.resize(first + self.len() * view.key_words, 0);
        by_width!(view.key_words, N => {
            let (words, flips) = (width::<N>(view.key_words), &view.flips[..]);
            for (next, &(piece, stop)) in out[first..].chunks_exact_mut(words).zip(&self.steps) {
                let key = nth(keys, words, piece.source as usize);
                let lifted = nth(flips, words, piece.origin as usize);
                let placed = nth(flips, words, stop as usize);
                for word in 0..words {
                    next[word] = key[word] ^ lifted[word] ^ placed[word];
                }
            }
        });
    }

    /// For each step, the index of the position that it came from.
    pub fn sources(&self) -> impl Iterator<Item = u32> {
        self.steps.iter().map(|step| step.0.source)
    }

    pub fn costs(&self, view: &Placements) -> impl Iterator<Item = u32> {
        (self.steps.iter()).map(|step| view.stops[step.1 as usize].cost)
    }
}
