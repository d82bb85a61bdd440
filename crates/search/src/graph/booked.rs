//! A vector whose capacity is booked against the budget before it is allocated.

use crate::key_set::grow;
use crate::{Budget, Limit, Reservation};
use std::ops::{Deref, DerefMut};

pub(crate) struct Booked<T> {
    items: Vec<T>,
    memory: Reservation,
}

impl<T: Clone> Booked<T> {
    pub fn new(budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            items: Vec::new(),
            memory: budget.reserve(0)?,
        })
    }

    pub fn filled(len: usize, value: T, budget: &Budget) -> Result<Self, Limit> {
        let memory = budget.reserve(len.saturating_mul(size_of::<T>()))?;
        let items = vec![value; len];
        Ok(Self { items, memory })
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Limit> {
        if self.items.len() == self.items.capacity() {
            grow(&mut self.items, 1, &mut self.memory)?;
        }
        self.items.push(item);
        Ok(())
    }

    pub fn extend(&mut self, items: &[T]) -> Result<(), Limit> {
        grow(&mut self.items, items.len(), &mut self.memory)?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<T> Deref for Booked<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Booked<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
