//! A rule as operations on packed words.

use super::layout::{Field, Layout};
use super::program::{Program, test_as_expr};
use super::rule::{Action, Rule, Write};
use super::select::indexed_pair;
use fewest_model::{Cost, Expr, Fault, FaultKind, MAX_STEP_COST, Test, VarId};
use smallvec::SmallVec;

/// Makes one word `(word & keep) ^ flip`. Most rules are nothing more.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Patch {
    pub keep: u64,
    pub flip: u64,
}

impl Patch {
    pub const NONE: Self = Self {
        keep: u64::MAX,
        flip: 0,
    };

    #[inline(always)]
    pub fn apply(self, word: u64) -> u64 {
        word & self.keep ^ self.flip
    }
}

/// Moves all the fields that go the same way at once.
struct Shift {
    from: u32,
    to: u32,
    rotation: u32,
    mask: u64,
}

impl Shift {
    #[inline(always)]
    fn apply(&self, word: u64) -> u64 {
        word.rotate_left(self.rotation) & self.mask
    }
}

enum Extra {
    Add {
        word: usize,
        amount: u64,
    },
    Map {
        from: Field,
        to: Field,
        codes: Box<[u32]>,
    },
    Compute {
        var: VarId,
        size: u32,
        program: Program,
    },
}

pub struct Compiled {
    /// `(word, mask, bits)` for the tests of single values.
    matches: SmallVec<[(u32, u64, u64); 2]>,
    /// The other tests on small variables. Like `matches`, needed only inside a run.
    sets: Option<Box<Program>>,
    pub patches: SmallVec<[(u32, Patch); 2]>,
    shifts: Vec<Shift>,
    extras: Vec<Extra>,
    before: Option<Box<Program>>,
    after: Option<Box<Program>>,
    cost: Result<Cost, Box<Program>>,
}

impl Compiled {
    pub fn new(layout: &Layout, domains: &[u32], rule: &Rule) -> Self {
        let action = &rule.action;
        let program = |parts: Vec<Expr>| {
            (!parts.is_empty()).then(|| Box::new(Program::new(layout, Expr::all(parts))))
        };
        let (mut matches, mut sets, mut before) = (SmallVec::new(), Vec::new(), Vec::new());
        for test in action.condition.tests() {
            if !layout.is_small(test.var) {
                before.push(test_as_expr(domains, test));
            } else if !rule.continues.is_empty() && !add_match(layout, test, &mut matches) {
                sets.push(test_as_expr(domains, test));
            }
        }
        let unindexed = |when: &&Expr| indexed_pair(layout, rule, when).is_none();
        before.extend(action.condition.when().iter().filter(unindexed).cloned());
        let cost = if rule.free {
            Some(0)
        } else {
            action.cost.as_const().and_then(valid_cost)
        };
        let mut compiled = Self {
            matches,
            sets: program(sets),
            patches: SmallVec::new(),
            shifts: Vec::new(),
            extras: Vec::new(),
            before: program(before),
            after: program(action.after.clone()),
            cost: cost.ok_or_else(|| Box::new(Program::new(layout, action.cost.clone()))),
        };
        for (var, write) in &action.writes {
            compiled.add_write(layout, domains, action, *var, write);
        }
        compiled
    }

    fn patch(&mut self, field: Field, clear: bool, flip: u32) {
        let found = self.patches.iter().position(|patch| patch.0 == field.word);
        let index = found.unwrap_or_else(|| {
            self.patches.push((field.word, Patch::NONE));
            self.patches.len() - 1
        });
        let patch = &mut self.patches[index].1;
        patch.keep &= !(field.in_place() * u64::from(clear));
        patch.flip |= field.placed(flip);
    }

    fn add_write(
        &mut self,
        layout: &Layout,
        domains: &[u32],
        action: &Action,
        var: VarId,
        write: &Write,
    ) {
        let to = layout.fields[var];
        let code = |value| layout.code(var, value).unwrap_or(0);
        match write {
            Write::Const(value) => match action.known(var) {
                Some(old) => self.patch(to, false, code(old) ^ code(*value)),
                None => self.patch(to, true, code(*value)),
            },
            Write::Copy(source) => {
                let from = layout.fields[*source];
                let rotation = to.shift.wrapping_sub(from.shift) % 64;
                let way = (from.word, to.word, rotation);
                match self
                    .shifts
                    .iter_mut()
                    .find(|s| (s.from, s.to, s.rotation) == way)
                {
                    Some(shift) => shift.mask |= to.in_place(),
                    None => self.shifts.push(Shift {
                        from: from.word,
                        to: to.word,
                        rotation,
                        mask: to.in_place(),
                    }),
                }
                self.patch(to, true, 0);
            }
            Write::Map(source, table) => {
                let image = |value: u32| table.get(value as usize).map_or(0, |&image| code(image));
                let codes: Box<[u32]> = layout.coded(*source).iter().map(image).collect();
                let toggles = codes
                    .iter()
                    .zip(0..)
                    .all(|(&new, old)| new ^ old == codes[0]);
                if *source == var && toggles {
                    self.patch(to, false, codes[0]);
                } else {
                    self.extras.push(Extra::Map {
                        from: layout.fields[*source],
                        to,
                        codes,
                    });
                }
            }
            Write::Add(amount) => self.extras.push(Extra::Add {
                word: to.word as usize,
                amount: (amount << to.shift) as u64,
            }),
            Write::Compute(value) => self.extras.push(Extra::Compute {
                var,
                size: domains[var],
                program: Program::new(layout, value.clone()),
            }),
        }
    }

    /// Whether passing the indexed tests is all it takes, and it cannot fault.
    pub fn is_unconditional(&self) -> bool {
        self.extras.is_empty() && self.before.is_none() && self.after.is_none() && self.cost.is_ok()
    }

    /// Whether it is unconditional and its patches are all it does.
    pub fn is_patch(&self) -> bool {
        self.is_unconditional() && self.shifts.is_empty()
    }

    /// Makes the tests that the index would have made, for a rule that continues a run.
    #[inline(always)]
    pub fn passes(&self, layout: &Layout, key: &[u64]) -> bool {
        self.matches
            .iter()
            .all(|&(word, mask, bits)| key[word as usize] & mask == bits)
            && self
                .sets
                .as_ref()
                .is_none_or(|sets| sets.holds(layout, key) == Ok(true))
    }

    /// Turns `next`, a copy of `key` in all that it writes, into the result of an unconditional rule.
    #[inline(always)]
    pub fn rewrite(&self, key: &[u64], next: &mut [u64]) {
        for &(word, patch) in &self.patches {
            next[word as usize] = patch.apply(next[word as usize]);
        }
        if let ([key], [next]) = (key, &mut *next) {
            let moved = |all, shift: &Shift| all | shift.apply(*key);
            *next = self.shifts.iter().fold(*next, moved);
            return;
        }
        for shift in &self.shifts {
            next[shift.to as usize] |= shift.apply(key[shift.from as usize]);
        }
    }

    /// As [`Self::rewrite`] for many keys, in loops that become vector code.
    #[inline(always)]
    pub fn rewrite_all(&self, keys: &[u64], words: usize, next: &mut [u64]) {
        next.copy_from_slice(keys);
        // A key of one word must be seen to have no other.
        let place = |word: u32| if words == 1 { 0 } else { word as usize };
        for &(word, patch) in &self.patches {
            for next in next.chunks_exact_mut(words) {
                next[place(word)] = patch.apply(next[place(word)]);
            }
        }
        for shift in &self.shifts {
            for (next, key) in next.chunks_exact_mut(words).zip(keys.chunks_exact(words)) {
                next[place(shift.to)] |= shift.apply(key[place(shift.from)]);
            }
        }
    }

    /// The same for any rule whose indexed tests pass; false if it turns out not to apply.
    #[inline(always)]
    pub fn apply(&self, layout: &Layout, key: &[u64], next: &mut [u64]) -> Result<bool, Fault> {
        if let Some(before) = &self.before
            && !before.holds(layout, key)?
        {
            return Ok(false);
        }
        self.rewrite(key, next);
        if !self.extras.is_empty() && !self.apply_extras(layout, key, next)? {
            return Ok(false);
        }
        match &self.after {
            Some(after) => after.holds(layout, next),
            None => Ok(true),
        }
    }

    fn apply_extras(&self, layout: &Layout, key: &[u64], next: &mut [u64]) -> Result<bool, Fault> {
        for extra in &self.extras {
            match extra {
                Extra::Add { word, amount } => next[*word] = next[*word].wrapping_add(*amount),
                Extra::Map { from, to, codes } => to.set(next, codes[from.get(key) as usize]),
                Extra::Compute { var, size, program } => {
                    match u32::try_from(program.eval(layout, key)?) {
                        Ok(value) if value < *size => layout.fields[*var].set(next, value),
                        _ => return Ok(false),
                    }
                }
            }
        }
        Ok(true)
    }

    #[inline(always)]
    pub fn cost(&self, layout: &Layout, key: &[u64]) -> Result<Cost, Fault> {
        match &self.cost {
            Ok(cost) => Ok(*cost),
            Err(program) => valid_cost(program.eval(layout, key)?).ok_or(Fault {
                kind: FaultKind::BadCost,
                site: program.source().site(),
            }),
        }
    }
}

fn valid_cost(cost: i64) -> Option<Cost> {
    Cost::try_from(cost)
        .ok()
        .filter(|cost| (1..=MAX_STEP_COST).contains(cost))
}

/// Adds `test` to `matches` if it is for a single value.
fn add_match(layout: &Layout, test: &Test, matches: &mut SmallVec<[(u32, u64, u64); 2]>) -> bool {
    let Some(code) = test
        .values
        .single()
        .and_then(|value| layout.code(test.var, value))
    else {
        return false;
    };
    let field = layout.fields[test.var];
    match matches.iter_mut().find(|entry| entry.0 == field.word) {
        Some(entry) => {
            *entry = (
                entry.0,
                entry.1 | field.in_place(),
                entry.2 | field.placed(code),
            )
        }
        None => matches.push((field.word, field.in_place(), field.placed(code))),
    }
    true
}
