//! A list of exact counts, each as few words as the largest needs.

use crate::resources::budget::{Budget, Reservation};
use crate::store::grow;
use fewest_model::Limit;
use num_bigint::BigUint;

pub struct Tally {
    limbs: usize,
    /// Least significant first.
    words: Vec<u64>,
    memory: Reservation,
}

pub fn big(limbs: &[u64]) -> BigUint {
    BigUint::new(
        limbs
            .iter()
            .flat_map(|&limb| [limb as u32, (limb >> 32) as u32])
            .collect(),
    )
}

impl Tally {
    pub fn new(budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            limbs: 1,
            words: Vec::new(),
            memory: budget.empty_reservation(),
        })
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.limbs
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.limbs..][..self.limbs]
    }

    #[inline(always)]
    pub fn zero(&mut self, index: usize) {
        self.words[index * self.limbs..][..self.limbs].fill(0);
    }

    /// New counts are zero.
    pub fn resize(&mut self, len: usize) -> Result<(), Limit> {
        let more = (len * self.limbs).saturating_sub(self.words.len());
        grow(&mut self.words, more, &mut self.memory)?;
        self.words.resize(len * self.limbs, 0);
        Ok(())
    }

    pub fn forget(&mut self, count: usize) {
        self.words.drain(..count * self.limbs);
    }

    /// Appends the counts of `other` from `first` on.
    pub fn extend(&mut self, other: &Self, first: usize) -> Result<(), Limit> {
        let len = self.len();
        self.resize(len + other.len() - first)?;
        (first..other.len()).try_for_each(|index| self.add(len + index - first, other.get(index)))
    }

    #[inline(always)]
    pub fn add(&mut self, index: usize, amount: &[u64]) -> Result<(), Limit> {
        if let ([amount], 1) = (amount, self.limbs)
            && let Some(sum) = self.words[index].checked_add(*amount)
        {
            self.words[index] = sum;
            return Ok(());
        }
        self.add_long(index, amount)
    }

    fn add_long(&mut self, index: usize, amount: &[u64]) -> Result<(), Limit> {
        let (mut carry, mut limb) = (0u128, 0);
        while limb < amount.len() || carry != 0 {
            if limb == self.limbs {
                self.widen()?;
            }
            let word = &mut self.words[index * self.limbs + limb];
            carry += u128::from(*word) + u128::from(amount.get(limb).copied().unwrap_or(0));
            *word = carry as u64;
            carry >>= 64;
            limb += 1;
        }
        Ok(())
    }

    fn widen(&mut self) -> Result<(), Limit> {
        let (len, old) = (self.len(), self.limbs);
        grow(&mut self.words, len, &mut self.memory)?;
        self.limbs += 1;
        self.words.resize(len * self.limbs, 0);
        for index in (0..len).rev() {
            self.words
                .copy_within(index * old..(index + 1) * old, index * self.limbs);
            self.words[index * self.limbs + old] = 0;
        }
        Ok(())
    }
}
