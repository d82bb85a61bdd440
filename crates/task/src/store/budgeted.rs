//! A vector whose capacity is reserved from the budget before it is allocated.

use crate::resources::budget::{Budget, Reservation};
use fewest_model::Limit;
use std::ops::{Deref, DerefMut};

pub struct BudgetedVec<T> {
    items: Vec<T>,
    memory: Reservation,
}

impl<T: Clone> BudgetedVec<T> {
    pub fn new(budget: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            items: Vec::new(),
            memory: budget.empty_reservation(),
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

impl<T> Deref for BudgetedVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for BudgetedVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// Makes room in `list` for `more` items, reserving the memory first.
pub fn grow<T>(list: &mut Vec<T>, more: usize, memory: &mut Reservation) -> Result<(), Limit> {
    let needed = list.len() + more;
    if needed <= list.capacity() {
        return Ok(());
    }
    let others = memory.bytes() - list.capacity() * size_of::<T>();
    let spare = if needed < 1 << 14 { needed } else { needed / 8 };
    memory.resize(others + (needed + spare) * size_of::<T>())?;
    list.try_reserve_exact(more + spare)
        .map_err(|_| Limit::Memory)
}
