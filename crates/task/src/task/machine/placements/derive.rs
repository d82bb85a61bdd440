//! Finds the placements, stops and tests in ground rules.

use super::{Cell, FAN, MAX_TESTS, NO_STOP, Placements, Stop};
use crate::task::{Action, DisjointSets, Ground, Rule, Write};
use fewest_model::{RunKey, Value, ValueSet, VarId};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::hash::Hash;

/// Larger puzzles are left to their rules.
const MAX_SHIFTS: usize = 1 << 16;
const MAX_PAGE: usize = 1 << 11;
const MAX_MOVES: usize = 1 << 19;
const MAX_FOLLOWERS_TRIED: usize = 1 << 22;

/// Values other than the blank, in the order of their variables. It is empty off the board.
type Placement = Vec<(VarId, Value)>;

/// Numbers things in the order that they come.
struct Numbered<T> {
    all: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            numbers: HashMap::default(),
        }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.all.push(item.clone());
            self.all.len() - 1
        })
    }
}

/// A rule for one piece.
struct Shift<'a> {
    rule: &'a Rule,
    from: usize,
    to: usize,
    needs: Vec<usize>,
    cost: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct DraftStop {
    placement: usize,
    shifts: Vec<usize>,
    cost: u32,
    /// Off the board: the placement that was left. One stop for all would join all tracks.
    left: Option<usize>,
}

struct Draft<'a> {
    machine: &'a Ground<'a>,
    blank: Value,
    placements: Numbered<Placement>,
    tests: Numbered<(VarId, ValueSet)>,
    shifts: Vec<Shift<'a>>,
    stops: Numbered<DraftStop>,
    /// The stop at which each placement begins a step, and the one that each shift leads to.
    origins: Vec<Option<usize>>,
    arrivals: Vec<usize>,
}

impl Placements {
    pub(super) fn new(machine: &Ground) -> Option<Self> {
        let is_plain = machine.never.is_none()
            && machine.rows.is_empty()
            && machine.model.turn.is_none()
            && machine.has_plain_runs
            && !machine.has_free_moves
            && !machine.can_fail();
        let mut draft = Draft {
            machine,
            blank: is_plain.then(|| machine.blank())??,
            placements: Numbered::default(),
            tests: Numbered::default(),
            shifts: Vec::new(),
            stops: Numbered::default(),
            origins: Vec::new(),
            arrivals: Vec::new(),
        };
        (machine.rules.iter()).try_for_each(|rule| draft.add_rule(rule))?;
        draft.are_pieces_distinct().then_some(())?;
        draft.find_stops()?;
        draft.compile()
    }
}

impl<'a> Draft<'a> {
    /// A rule that carries whatever a variable holds is one shift for each value.
    fn add_rule(&mut self, rule: &'a Rule) -> Option<()> {
        let action = &rule.action;
        let Some(source) = (action.writes.iter()).find_map(|(var, write)| write.source(*var))
        else {
            return self.add_shift(rule, action);
        };
        let values = self.machine.allowed(&action.condition, source);
        values.iter().try_for_each(|value| {
            let mut case = action.clone();
            case.condition.require_value(source, value);
            case.simplify();
            self.add_shift(rule, &case)
        })
    }

    fn add_shift(&mut self, rule: &'a Rule, action: &Action) -> Option<()> {
        let (mut from, mut to) = (Placement::new(), Placement::new());
        for (var, write) in &action.writes {
            let Write::Const(new) = write else {
                return None;
            };
            from.push((*var, action.known(*var)?));
            to.push((*var, *new));
        }
        from.retain(|fact| fact.1 != self.blank);
        to.retain(|fact| fact.1 != self.blank);
        let tests = action.condition.tests().iter();
        let needs = tests
            .filter(|test| from.iter().all(|fact| fact.0 != test.var))
            .map(|test| self.tests.number((test.var, test.values.clone())))
            .collect();
        let is_small = |var| self.machine.layout.is_small(var);
        let fits = !from.is_empty()
            && action.condition.when().is_empty()
            && action.after.is_empty()
            && (action.condition.tests().iter()).all(|test| is_small(test.var))
            && self.tests.all.len() <= MAX_TESTS
            && self.shifts.len() < MAX_SHIFTS;
        self.shifts.push(Shift {
            rule,
            from: self.placements.number(from),
            to: self.placements.number(to),
            needs,
            cost: action.cost.as_const()?.try_into().ok()?,
        });
        fits.then_some(())
    }

    /// Whether each value of a variable is part of one placement at most. Then no rule can take
    /// a piece apart, or join two.
    fn are_pieces_distinct(&self) -> bool {
        let mut facts = self.placements.all.concat();
        facts.sort_unstable();
        facts.windows(2).all(|pair| pair[0] != pair[1])
    }

    /// Whether `next` cannot apply right after `shift`, since it wants other values than that left.
    fn is_ruled_out(&self, shift: &Shift, next: &Shift) -> bool {
        let [from, to, wanted] =
            [shift.from, shift.to, next.from].map(|it| &self.placements.all[it]);
        wanted
            .iter()
            .any(|&(var, value)| match to.iter().find(|fact| fact.0 == var) {
                Some(fact) => fact.1 != value,
                None => from.iter().any(|fact| fact.0 == var),
            })
    }

    /// `None` if a run can pass from one piece to another.
    fn find_stops(&mut self) -> Option<()> {
        let mut opening = vec![Vec::new(); self.placements.all.len()];
        let mut followers = HashMap::<RunKey, Vec<usize>>::default();
        for (index, shift) in self.shifts.iter().enumerate() {
            opening[shift.from].push(index);
            for &key in &shift.rule.continues {
                followers.entry(key).or_default().push(index);
            }
        }
        for (placement, shifts) in opening.into_iter().enumerate() {
            let origin = DraftStop {
                placement,
                cost: self.shifts[shifts.first().copied().unwrap_or(0)].cost,
                shifts,
                left: None,
            };
            let is_on_board = !self.placements.all[placement].is_empty();
            (self.origins).push(is_on_board.then(|| self.stops.number(origin)));
        }
        let mut tries_left = MAX_FOLLOWERS_TRIED;
        for shift in &self.shifts {
            let mut shifts = Vec::new();
            let keyed = shift.rule.ends.and_then(|key| followers.get(&key));
            for &index in keyed.into_iter().flatten() {
                tries_left = tries_left.checked_sub(1)?;
                let next = &self.shifts[index];
                if next.from == shift.to && next.cost == shift.cost {
                    shifts.push(index);
                } else if !self.is_ruled_out(shift, next) {
                    return None;
                }
            }
            self.arrivals.push(self.stops.number(DraftStop {
                placement: shift.to,
                shifts,
                cost: shift.cost,
                left: self.origins[shift.to].is_none().then_some(shift.from),
            }));
        }
        Some(())
    }

    /// The size of a page, and the stops in pages that no move leaves.
    fn pages(&self) -> (usize, Vec<Option<usize>>) {
        let mut sets = DisjointSets::new(self.stops.all.len());
        for (index, stop) in self.stops.all.iter().enumerate() {
            (stop.shifts.iter()).for_each(|&shift| sets.join(index, self.arrivals[shift]));
        }
        let mut tracks = BTreeMap::<usize, Vec<usize>>::new();
        (0..self.stops.all.len())
            .for_each(|stop| tracks.entry(sets.find(stop)).or_default().push(stop));
        let page = tracks.values().map(Vec::len).fold(64, usize::max);
        let (page, mut stops) = (page.next_power_of_two(), Vec::new());
        for track in tracks.into_values() {
            if stops.len() % page + track.len() > page {
                stops.resize(stops.len().next_multiple_of(page), None);
            }
            stops.extend(track.into_iter().map(Some));
        }
        (page, stops)
    }

    fn test_words(&self) -> usize {
        self.tests.all.len().div_ceil(64).next_power_of_two()
    }

    fn append_set(&self, tests: impl IntoIterator<Item = usize>, sets: &mut Vec<u64>) {
        let first = sets.len();
        sets.resize(first + self.test_words(), 0);
        (tests.into_iter()).for_each(|test| sets[first + test / 64] |= 1 << (test % 64));
    }

    fn compile(&self) -> Option<Placements> {
        let (layout, (page, paged)) = (&self.machine.layout, self.pages());
        let degree = self.stops.all.iter().map(|stop| stop.shifts.len()).max()?;
        let degree = degree.next_multiple_of(FAN);
        (page <= MAX_PAGE && paged.len() * degree <= MAX_MOVES).then_some(())?;
        let mut numbers = vec![NO_STOP; self.stops.all.len()];
        for (stop, number) in paged.iter().zip(0..) {
            stop.inspect(|&stop| numbers[stop] = number);
        }
        let origin = |placement: usize| self.origins[placement].map_or(NO_STOP, |it| numbers[it]);
        let mut tests_on = BTreeMap::<VarId, Vec<usize>>::new();
        for (test, (var, _)) in self.tests.all.iter().enumerate() {
            tests_on.entry(*var).or_default().push(test);
        }
        for &(var, _) in self.placements.all.iter().flatten() {
            tests_on.entry(var).or_default();
        }
        let fails = |test: usize, value| !self.tests.all[test].1.contains(value);

        let entries = tests_on.keys().map(|&var| layout.size(var) as usize);
        let sets = entries.sum::<usize>() + paged.len() * (degree + 1);
        let words = sets * (self.test_words() + 1) + paged.len() * 2 * layout.words;
        let mut view = Placements {
            _memory: self.machine.budget.reserve(8 * words).ok()?,
            key_words: layout.words,
            test_words: self.test_words(),
            cells: (0..layout.words).map(|_| Vec::new()).collect(),
            cell_count: tests_on.len(),
            failed: Vec::new(),
            headed: Vec::new(),
            blank: vec![0; layout.words],
            stops: Vec::new(),
            lifts: Vec::new(),
            covers: vec![0; paged.len() * layout.words],
            flips: vec![0; paged.len() * layout.words],
            page,
            degree,
            needs: Vec::new(),
            targets: Vec::new(),
            only_needs_room: (self.tests.all.iter()).all(|it| it.1.single() == Some(self.blank)),
        };

        let heads = self.placements.all.iter().enumerate();
        let heads = HashMap::from_iter(heads.filter_map(|(it, facts)| Some((*facts.first()?, it))));
        for (&var, tests) in &tests_on {
            let field = layout.fields[var];
            field.set(&mut view.blank, layout.code(var, self.blank).unwrap_or(0));
            view.cells[field.word as usize].push(Cell {
                shift: field.shift,
                mask: field.mask,
                first: view.headed.len() as u32,
            });
            for value in layout.coded(var).iter() {
                let failed = tests.iter().copied().filter(|&test| fails(test, value));
                self.append_set(failed, &mut view.failed);
                (view.headed).push(heads.get(&(var, value)).map_or(NO_STOP, |&it| origin(it)));
            }
        }

        for (number, stop) in paged.iter().enumerate() {
            let stop = stop.map(|stop| &self.stops.all[stop]);
            let (mut lift, place) = (Vec::new(), number * layout.words);
            for &(var, value) in stop
                .iter()
                .flat_map(|it| &self.placements.all[it.placement])
            {
                let field = layout.fields[var];
                let flip = layout.code(var, value)? ^ field.get(&view.blank);
                field.set(&mut view.covers[place..], field.mask);
                field.set(&mut view.flips[place..], flip);
                let changes = |&&test: &&usize| fails(test, value) != fails(test, self.blank);
                lift.extend(tests_on[&var].iter().filter(changes));
            }
            self.append_set(lift, &mut view.lifts);
            for &shift in stop.iter().flat_map(|stop| &stop.shifts) {
                self.append_set(self.shifts[shift].needs.iter().copied(), &mut view.needs);
                view.targets.push(numbers[self.arrivals[shift]]);
            }
            view.targets.resize((number + 1) * degree, number as u32);
            view.needs.resize(view.targets.len() * view.test_words, 0);
            view.stops.push(Stop {
                origin: stop.map_or(NO_STOP, |stop| origin(stop.placement)),
                cost: stop.map_or(0, |stop| stop.cost),
            });
        }
        Some(view)
    }
}
