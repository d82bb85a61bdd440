//! Sets of values, kept as ranges so that a large domain costs no more than a small one.

use crate::Value;
use smallvec::SmallVec;
use std::ops::Range;

/// Sorted half-open ranges that neither touch nor overlap, so equal sets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueSet(SmallVec<[(Value, Value); 2]>);

impl ValueSet {
    pub fn one(value: Value) -> Self {
        Self::range(value..value + 1)
    }

    pub fn range(values: Range<Value>) -> Self {
        let mut set = Self::default();
        set.append(values.start, values.end);
        set
    }

    /// Adds `start..end`, which must not begin before the last range does.
    fn append(&mut self, start: Value, end: Value) {
        match self.0.last_mut() {
            _ if start >= end => {}
            Some(last) if start <= last.1 => last.1 = last.1.max(end),
            _ => self.0.push((start, end)),
        }
    }

    pub fn contains(&self, value: Value) -> bool {
        self.ranges().any(|range| range.contains(&value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|(start, end)| end - start).sum()
    }

    /// The only value, if there is exactly one.
    pub fn single(&self) -> Option<Value> {
        match self.0[..] {
            [(start, end)] if end - start == 1 => Some(start),
            _ => None,
        }
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<Value>> + '_ {
        self.0.iter().map(|&(start, end)| start..end)
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> + '_ {
        self.ranges().flatten()
    }

    /// The values of `0..size` that are not in this set.
    pub fn complement(&self, size: u32) -> Self {
        let mut rest = Self::default();
        let mut next = 0;
        for &(start, end) in &self.0 {
            rest.append(next, start.min(size));
            next = end;
        }
        rest.append(next, size);
        rest
    }

    pub fn union(&self, other: &Self) -> Self {
        let mut ranges: SmallVec<[_; 4]> = self.0.iter().chain(&other.0).copied().collect();
        ranges.sort_unstable();
        let mut union = Self::default();
        for (start, end) in ranges {
            union.append(start, end);
        }
        union
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let outside = |set: &Self| set.complement(Value::MAX);
        outside(&outside(self).union(&outside(other)))
    }
}

impl FromIterator<Value> for ValueSet {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values: SmallVec<[Value; 16]> = values.into_iter().collect();
        values.sort_unstable();
        let mut set = Self::default();
        for value in values {
            set.append(value, value + 1);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_bits(bits: u32) -> ValueSet {
        (0..6).filter(|value| bits >> value & 1 == 1).collect()
    }

    #[test]
    fn set_operations_agree_with_bit_masks() {
        for a in 0..64 {
            assert_eq!(from_bits(a).complement(6), from_bits(!a));
            assert_eq!(from_bits(a).len(), a.count_ones());
            for b in 0..64 {
                assert_eq!(from_bits(a).union(&from_bits(b)), from_bits(a | b));
                assert_eq!(from_bits(a).intersection(&from_bits(b)), from_bits(a & b));
            }
        }
    }
}
