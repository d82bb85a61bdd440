//! A machine's floods and clears, which its rules do not show.

use super::layout::{Field, Layout};
use super::planes::{Marker, Rewrite, planes};
use super::{Machine, Origin};
use fewest_model::{Expr, Fault, Fill, Model, Op};
use foldhash::HashMap;

/// Each compiled to planes, by the model's own numbers.
pub(super) struct RegionRules {
    fills: Vec<Option<Filling>>,
    /// One for all the fills that differ only in their values.
    markers: Vec<Marker>,
    /// For each code, a key that has it in every cell.
    paints: Vec<Vec<u64>>,
    pub clears: Vec<Vec<Option<Rewrite>>>,
}

struct Filling {
    marker: usize,
    cell: Field,
    code: u32,
}

/// For each position of a batch, the region that a fill last looked for. Fills of one region
/// mostly come one after another.
#[derive(Default)]
pub(super) struct LastRegions {
    /// The marker, and what it said.
    asked: Vec<Option<(usize, bool)>>,
    marks: Vec<u64>,
}

impl RegionRules {
    /// `None` if the model has none, or they are left to the interpreter.
    pub fn new(model: &Model, layout: &Layout) -> Option<Self> {
        let grid = model.grid.as_ref().filter(|_| model.changes_regions())?;
        let planes = planes(layout, grid)?;
        let (mut markers, mut known) = (Vec::new(), HashMap::default());
        let mut filling = |fill: &Fill| {
            let marker = *known
                .entry((fill.cell, fill.is_first, fill.least))
                .or_insert_with(|| {
                    markers.push(planes.clone().region(fill));
                    markers.len() - 1
                });
            let code = layout
                .code(fill.cell, fill.value)
                .expect("every fill's value has a code");
            Filling {
                marker,
                cell: layout.fields[fill.cell],
                code,
            }
        };
        let fills = model
            .moves
            .iter()
            .map(|rule| rule.fill.as_ref().map(&mut filling))
            .collect();
        let paint = |code| {
            let mut key = vec![0; layout.words];
            (layout.fields[..grid.cells()].iter()).for_each(|field| field.set(&mut key, code));
            key
        };
        let clears = model.stages.iter().map(|stage| {
            let rules = stage.rules.iter();
            Vec::from_iter(rules.map(|rule| Some(planes.clone().clear(rule.clear.as_ref()?))))
        });
        Some(Self {
            fills,
            markers,
            paints: (0..layout.size(0)).map(paint).collect(),
            clears: clears.collect(),
        })
    }
}

/// Whether it changes regions, or its goals or conditions ask about them.
pub(super) fn has_regions(model: &Model) -> bool {
    fn asks(expr: &Expr, cells: u64) -> bool {
        let mut parts = expr.op().operands().iter();
        matches!(expr.op(), Op::Regions(..))
            || expr.size() > cells && parts.any(|it| asks(it, cells))
    }
    let Some(cells) = model.grid.as_ref().map(|grid| grid.cells() as u64) else {
        return false;
    };
    let conditions = model
        .moves
        .iter()
        .map(|rule| &rule.condition)
        .chain(&model.goals);
    let mut exprs = conditions.flat_map(|it| it.when()).chain(&model.never);
    model.changes_regions() || exprs.any(|expr| asks(expr, cells))
}

impl Machine {
    /// Makes the fill of a rule, if it has one, on `next`, which is a copy of `key`. `Some` has the
    /// outcome of the whole move, where nothing is left to do.
    #[inline(never)]
    pub(super) fn fill(
        &self,
        rule: usize,
        key: &[u64],
        next: &mut [u64],
        batch: Option<(&mut LastRegions, usize)>,
    ) -> Result<Option<bool>, Fault> {
        let Origin::Move(id) = self.rules[rule].origin else {
            return Ok(None);
        };
        let Some(rules) = &self.region_rules else {
            return self.interpret(id, key, next).map(Some);
        };
        let Some(Filling { marker, cell, code }) = rules.fills[id] else {
            return Ok(None);
        };
        if cell.get(key) == code {
            return Ok(Some(false));
        }
        let mut alone = LastRegions::default();
        let (last, source) = batch.unwrap_or((&mut alone, 0));
        if last.asked.len() <= source {
            last.asked.resize(source + 1, None);
            last.marks.resize((source + 1) * key.len(), 0);
        }
        let marks = &mut last.marks[source * key.len()..][..key.len()];
        let fits = match last.asked[source] {
            Some((asked, fits)) if asked == marker => fits,
            _ => {
                last.asked[source]
                    .insert((marker, rules.markers[marker](key, marks)))
                    .1
            }
        };
        if !fits {
            return Ok(Some(false));
        }
        for ((word, mark), paint) in next.iter_mut().zip(marks).zip(&rules.paints[code as usize]) {
            *word = *word & !*mark | paint & *mark;
        }
        Ok(None)
    }
}
