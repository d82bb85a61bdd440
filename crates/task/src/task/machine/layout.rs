//! Where each variable lies in a packed position. All packing happens here.
//!
//! A field holds a *code*: the rank of its variable's value among those that it can hold.
//! No field crosses from one word into the next.

use super::rule::SMALL_DOMAIN;
use crate::resources::context::locked;
use crate::task::Description;
use fewest_model::{Expr, Position, Value, ValueSet, VarId};
use foldhash::HashMap;
use std::sync::{Arc, Mutex};

/// A result for each code of a variable.
pub type Table = Arc<[i64]>;

/// Some neighbouring bits of one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field {
    pub word: u32,
    pub shift: u32,
    pub mask: u32,
}

impl Field {
    #[inline(always)]
    pub fn get(self, key: &[u64]) -> u32 {
        let word = if key.len() == 1 {
            key[0]
        } else {
            key[self.word as usize]
        };
        (word >> self.shift) as u32 & self.mask
    }

    #[inline(always)]
    pub fn set(self, key: &mut [u64], code: u32) {
        let word = &mut key[self.word as usize];
        *word = *word & !self.in_place() | self.placed(code);
    }

    #[inline(always)]
    pub fn placed(self, code: u32) -> u64 {
        u64::from(code) << self.shift
    }

    /// The field's bits within its word.
    #[inline(always)]
    pub fn in_place(self) -> u64 {
        self.placed(self.mask)
    }

    pub fn bits(self) -> u32 {
        self.mask.count_ones()
    }
}

/// Variables that lie close enough together to be looked up in one table.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub field: Field,
    pub vars: Vec<VarId>,
}

pub struct Layout {
    pub words: usize,
    pub fields: Vec<Field>,
    /// The values that have a code.
    coded: Vec<ValueSet>,
    /// The value of each code; empty where they are the same.
    decoded: Vec<Vec<Value>>,
    /// A file's definitions bring the same expressions into many rules, and many times into one.
    tables: Mutex<HashMap<Expr, Option<Table>>>,
}

impl Layout {
    /// Places the variables in `order`, from the lowest bit up.
    pub fn new(coded: Vec<ValueSet>, order: &[VarId]) -> Self {
        let mut fields = vec![Field::default(); coded.len()];
        let (mut word, mut shift) = (0, 0);
        for &var in order {
            let bits = 32 - (coded[var].len() - 1).leading_zeros();
            if bits == 0 {
                continue;
            }
            if shift + bits > 64 {
                (word, shift) = (word + 1, 0);
            }
            fields[var] = Field {
                word,
                shift,
                mask: u32::MAX >> (32 - bits),
            };
            shift += bits;
        }
        let decode = |values: &ValueSet| match *values == ValueSet::range(0..values.len()) {
            true => Vec::new(),
            false => values.iter().collect(),
        };
        let decoded = coded.iter().map(decode).collect();
        Self {
            words: word as usize + 1,
            fields,
            coded,
            decoded,
            tables: Mutex::default(),
        }
    }

    /// For keys of an operation, in which no variable has a field.
    pub fn without_fields(domains: &[u32], words: usize) -> Self {
        let coded = domains.iter().map(|&size| ValueSet::range(0..size));
        Self {
            words,
            fields: Vec::new(),
            ..Self::new(coded.collect(), &[])
        }
    }

    pub fn describe(&self, description: &mut Description) {
        description.count(self.words);
        description.fields(&self.fields);
        description.list(&self.coded, |description, values| {
            description.count(values.ranges().count());
            let ends = values.ranges().flat_map(|range| [range.start, range.end]);
            ends.for_each(|end| description.number(end));
        });
        description.list(&self.decoded, |description, values| {
            description.numbers(values)
        });
    }

    pub fn bits(&self) -> u32 {
        self.fields.iter().map(|field| field.bits()).sum()
    }

    pub fn coded(&self, var: VarId) -> &ValueSet {
        &self.coded[var]
    }

    /// How many codes `var` has.
    pub fn size(&self, var: VarId) -> u32 {
        self.coded[var].len()
    }

    pub fn is_small(&self, var: VarId) -> bool {
        self.size(var) <= SMALL_DOMAIN
    }

    /// The value for each code, if `expr` reads one small variable and never fails.
    pub fn tabulate(&self, expr: &Expr) -> Option<(Field, Table)> {
        /// Fewer evaluated nodes than this take less time than remembering them.
        const WORTH_KEEPING: u64 = 128;
        let (var, size) = expr.only_var().filter(|&(var, _)| self.is_small(var))?;
        // A variable may have codes that only others which share them can hold.
        let result = |value| match value < size {
            true => expr.eval_with(&|_| value).ok(),
            false => Some(0),
        };
        let table = || self.coded(var).iter().map(result).collect();
        let table = match u64::from(self.size(var)).saturating_mul(expr.size()) {
            ..WORTH_KEEPING => table(),
            _ => (locked(&self.tables).entry(expr.clone()))
                .or_insert_with(table)
                .clone(),
        };
        Some((self.fields[var], table?))
    }

    pub fn code(&self, var: VarId, value: Value) -> Option<u32> {
        match &self.decoded[var][..] {
            [] => (value < self.size(var)).then_some(value),
            values => values.binary_search(&value).ok().map(|code| code as u32),
        }
    }

    pub fn value(&self, var: VarId, code: u32) -> Value {
        self.decoded[var]
            .get(code as usize)
            .copied()
            .unwrap_or(code)
    }

    pub fn codes_are_values(&self, var: VarId) -> bool {
        self.decoded[var].is_empty()
    }

    pub fn read(&self, key: &[u64], var: VarId) -> Value {
        self.value(var, self.fields[var].get(key))
    }

    /// `None` if some value has no code.
    pub fn pack(&self, position: &[Value]) -> Option<Vec<u64>> {
        let mut key = vec![0; self.words];
        for (var, &value) in position.iter().enumerate() {
            self.fields[var].set(&mut key, self.code(var, value)?);
        }
        Some(key)
    }

    pub fn unpack(&self, key: &[u64]) -> Position {
        (0..self.fields.len())
            .map(|var| self.read(key, var))
            .collect()
    }

    /// Groups `vars` into chunks that span at most `bits` bits, or one wider field.
    pub fn chunks(&self, vars: impl IntoIterator<Item = VarId>, bits: u32) -> Vec<Chunk> {
        let mut vars: Vec<VarId> = vars
            .into_iter()
            .filter(|&var| self.fields[var].mask != 0)
            .collect();
        vars.sort_unstable_by_key(|&var| (self.fields[var].word, self.fields[var].shift));
        vars.dedup();
        let mut chunks: Vec<Chunk> = Vec::new();
        for var in vars {
            let field = self.fields[var];
            match chunks.last_mut() {
                Some(chunk)
                    if chunk.field.word == field.word
                        && field.shift + field.bits() <= chunk.field.shift + bits =>
                {
                    chunk.field.mask |= field.mask << (field.shift - chunk.field.shift);
                    chunk.vars.push(var);
                }
                _ => chunks.push(Chunk {
                    field,
                    vars: vec![var],
                }),
            }
        }
        chunks
    }

    /// The code of `var` when its chunk reads `entry`.
    pub fn code_in(&self, chunk: &Chunk, entry: u32, var: VarId) -> u32 {
        entry >> (self.fields[var].shift - chunk.field.shift) & self.fields[var].mask
    }
}
