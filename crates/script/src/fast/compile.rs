//! Rules as tests and writes of bits, each at an offset from the first cell of a run.

use super::{Layout, Summary, flip, is_set, summary};
use crate::rule::{Cell, Commands, Rule};
use crate::{Key, Level, Objects};

/// A bit of the array, counted from a run's first cell, and a word of what it must be or becomes.
#[derive(Clone, Copy)]
pub(super) struct Bit {
    pub offset: usize,
    pub value: u64,
}

/// Neighbouring cells of a pattern. Its *anchor* is its top or leftmost cell.
#[derive(Default)]
pub(super) struct Run {
    pub length: usize,
    /// Where it fits on the board and agrees with the fixed objects.
    pub anchors: Vec<u64>,
    pub tests: Vec<Bit>,
    /// One of each list must be set.
    pub any: Vec<Vec<usize>>,
    pub writes: Vec<Bit>,
    /// The cell and the layer of each movement that a rigid rule answers for.
    pub rigid: Vec<(usize, usize)>,
}

pub(super) struct FastRule {
    /// It cannot match unless all these planes have something, and one of each of `needs_any`.
    pub needs: Summary,
    pub needs_any: Vec<Summary>,
    /// The planes in which it sets bits.
    pub fills: Summary,
    pub direction: Key,
    pub commands: Commands,
    pub rows: Vec<Vec<Run>>,
    pub is_rigid: bool,
}

struct Compiler<'a> {
    level: &'a Level,
    layout: &'a Layout,
    rule: FastRule,
    /// The planes that earlier rows write. Rows may match the same cell, so what a later one
    /// found in these planes may no longer hold when it writes.
    disturbed: Vec<usize>,
    written: Vec<usize>,
}

impl FastRule {
    /// `None` if the fixed objects or the size of the board leave it no match.
    pub fn new(level: &Level, layout: &Layout, rule: &Rule) -> Option<Self> {
        let mut compiler = Compiler {
            level,
            layout,
            rule: Self {
                needs: 0,
                needs_any: Vec::new(),
                fills: 0,
                direction: rule.direction,
                commands: rule.commands,
                rows: Vec::new(),
                is_rigid: rule.cells().any(|cell| !cell.rigid_layers.is_empty()),
            },
            disturbed: Vec::new(),
            written: Vec::new(),
        };
        for row in &rule.rows {
            let runs = row
                .iter()
                .map(|cells| compiler.run(cells))
                .collect::<Option<_>>()?;
            compiler.rule.rows.push(runs);
            compiler.disturbed.append(&mut compiler.written);
        }
        Some(compiler.rule)
    }

    pub fn bytes(&self) -> usize {
        let bytes = |run: &Run| {
            let bits = run.tests.len() + run.writes.len() + run.any.iter().flatten().count();
            size_of::<Run>() + size_of_val(&run.anchors[..]) + size_of::<Bit>() * bits
        };
        size_of::<Self>() + self.rows.iter().flatten().map(bytes).sum::<usize>()
    }
}

fn word_of(is_set: bool) -> u64 {
    if is_set { u64::MAX } else { 0 }
}

impl Compiler<'_> {
    fn run(&mut self, cells: &[Cell]) -> Option<Run> {
        let (layout, direction) = (self.layout, self.rule.direction);
        let (step, forward) = match direction.is_horizontal() {
            true => (layout.height, Key::Right),
            false => (1, Key::Down),
        };
        let mut run = Run {
            length: cells.len(),
            anchors: vec![0; layout.stride],
            ..Run::default()
        };
        for (index, cell) in cells.iter().enumerate() {
            let steps = if direction.is_backward() {
                cells.len() - 1 - index
            } else {
                index
            };
            self.add_tests(cell, step * steps, &mut run);
            self.add_writes(cell, step * steps, &mut run);
        }
        let board = &self.level.start().board;
        let first_fixed = layout.bit(layout.tracked + Key::ALL.len() * layout.moving.len(), 0);
        let fixed = Vec::from_iter(run.tests.extract_if(.., |it| it.offset >= first_fixed));
        for anchor in 0..board.cells.len() {
            let holds = |it: &Bit| word_of(is_set(&layout.blank, anchor + it.offset)) == it.value;
            if board.beyond(anchor, forward, cells.len() - 1).is_some() && fixed.iter().all(holds) {
                flip(&mut run.anchors, anchor);
            }
        }
        // Marks are rarer than objects, and objects than their absence.
        let first_mark = layout.bit(layout.tracked, 0);
        (run.tests).sort_by_key(|test| (test.value == 0, test.offset < first_mark));
        run.anchors.iter().any(|&word| word != 0).then_some(run)
    }

    /// The marks that a layer can bear, with their planes.
    fn marks(&self, layer: usize) -> Vec<(Key, usize)> {
        let moving = self.layout.moving.iter().filter(|it| it.layer == layer);
        let planes = moving.flat_map(|it| Key::ALL.into_iter().zip(it.marks..));
        (planes.filter(|&(key, _)| self.level.relevance.can_bear(layer, key))).collect()
    }

    fn add_tests(&mut self, cell: &Cell, offset: usize, run: &mut Run) {
        let layout = self.layout;
        let (mut set, mut unset) = (
            layout.planes_of(cell.present),
            layout.planes_of(cell.missing),
        );
        for &any in &cell.any {
            match &layout.planes_of(any)[..] {
                &[plane] => set.push(plane),
                planes => {
                    run.any
                        .push(planes.iter().map(|&it| layout.bit(it, offset)).collect());
                    (self.rule.needs_any).push(planes.iter().fold(0, |all, &it| all | summary(it)));
                }
            }
        }
        for &(layer, mark) in &cell.marked {
            for (key, plane) in self.marks(layer) {
                set.extend((mark == Some(key)).then_some(plane));
                unset.extend(mark.is_none().then_some(plane));
            }
        }
        set.iter()
            .for_each(|&plane| self.rule.needs |= summary(plane));
        for (planes, value) in [(set, u64::MAX), (unset, 0)] {
            let offsets = planes.into_iter().map(|plane| layout.bit(plane, offset));
            run.tests
                .extend(offsets.map(|offset| Bit { offset, value }));
        }
    }

    fn add_writes(&mut self, cell: &Cell, offset: usize, run: &mut Run) {
        let (level, layout) = (self.level, self.layout);
        let held = level.relevance.may_hold(level.game(), cell);
        // Each plane with its new value, and whether the match shows that it has that already.
        let mut writes = Vec::new();
        for object in ((cell.clear | cell.set) & level.tracked).iter() {
            let value = cell.set.contains(object);
            let is_so = if value {
                cell.present.contains(object)
            } else {
                !held.contains(object)
            };
            writes.push((layout.planes_of(Objects::one(object))[0], value, is_so));
        }
        for &(layer, mark) in &cell.marks {
            let known = cell.marked.iter().find(|it| it.0 == layer);
            for (key, plane) in self.marks(layer) {
                let value = mark == Some(key);
                writes.push((
                    plane,
                    value,
                    known.is_some_and(|it| (it.1 == Some(key)) == value),
                ));
            }
        }
        for (plane, value, is_so) in writes {
            if !is_so || self.disturbed.contains(&plane) {
                self.written.push(plane);
                self.rule.fills |= if value { summary(plane) } else { 0 };
                let (offset, value) = (layout.bit(plane, offset), word_of(value));
                run.writes.push(Bit { offset, value });
            }
        }
        run.rigid
            .extend(cell.rigid_layers.iter().map(|&layer| (offset, layer)));
    }
}
