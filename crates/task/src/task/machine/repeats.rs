//! Finds repeats among the few records of one expansion.

use crate::key::{hash, nth, same};

/// An index that is emptied by changing its stamp.
#[derive(Default)]
pub(super) struct Repeats {
    slots: Vec<(u32, u32)>,
    stamp: u32,
}

impl Repeats {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 {
            self.slots.fill((0, 0));
            self.stamp = 1;
        }
    }

    /// The index of an earlier record equal to the last of `records`, which is noted if it is new.
    #[inline(always)]
    pub fn earlier(&mut self, records: &[u64], stride: usize, last: usize) -> Option<usize> {
        if last * 4 >= self.slots.len() {
            self.grow(records, stride, last);
        }
        self.find_or_note(records, stride, last)
    }

    #[cold]
    fn grow(&mut self, records: &[u64], stride: usize, count: usize) {
        self.slots = vec![(0, 0); (self.slots.len() * 2).max(512)];
        for index in 0..count {
            self.find_or_note(records, stride, index);
        }
    }

    #[inline(always)]
    fn find_or_note(&mut self, records: &[u64], stride: usize, index: usize) -> Option<usize> {
        let record = nth(records, stride, index);
        let mut place = (hash(record) >> 32) as usize;
        loop {
            place &= self.slots.len() - 1;
            let (stamp, earlier) = self.slots[place];
            if stamp != self.stamp {
                self.slots[place] = (self.stamp, index as u32);
                return None;
            }
            if same(nth(records, stride, earlier as usize), record) {
                return Some(earlier as usize);
            }
            place += 1;
        }
    }
}
