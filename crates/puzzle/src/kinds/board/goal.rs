//! Goal pictures, as tests on cells.

use super::blocks::placed;
use super::classify::blocks_in;
use super::geometry::{CellId, Geometry};
use super::picture::{ANY, Mark, UNNAMED};
use super::piece_classes::{PieceClasses, VACANT};
use crate::language::error::{Result, Span};
use crate::words;
use fewest_model::{Condition, ValueSet};

pub(super) struct Goal {
    /// What each cell may hold; `None` where anything will do.
    pub cells: Vec<Option<ValueSet>>,
    /// What is drawn on each cell.
    pub names: Vec<String>,
    pub span: Span,
}

impl Goal {
    pub fn new(
        geometry: &Geometry,
        classes: &PieceClasses,
        marks: &[&Mark],
        span: Span,
    ) -> Result<Self> {
        let mut cells = vec![Some(ValueSet::one(VACANT)); marks.len()];
        for (name, drawn) in blocks_in(marks) {
            let values = classes.values_seen_as(name);
            if values.is_empty() && name != ANY {
                let cause = words!(
                    "the goal has a piece `{name}`, which is not in the start and which no move makes",
                    "目标里有棋子 `{name}`，但起始图案里没有它，也没有任何走法能产生它"
                );
                return Err(marks[drawn[0]]
                    .error(cause)
                    .hint(words!("the start has no pieces", "起始图案里没有任何棋子"))
                    .suggest(name, &classes.names));
            }
            if geometry.layout.blocks
                && name != ANY
                && name != UNNAMED
                && !classes.singles.contains(name)
            {
                for (cell, parts) in block_tests(geometry, classes, marks, &drawn)? {
                    cells[cell] = Some(parts);
                }
            } else {
                for cell in drawn {
                    cells[cell] = (name != ANY).then(|| values.clone());
                }
            }
        }
        let names = marks.iter().map(|mark| mark.name.to_string()).collect();
        Ok(Self { cells, names, span })
    }

    pub fn condition(&self) -> Condition {
        let mut condition = Condition::default();
        for (cell, values) in self.cells.iter().enumerate() {
            if let Some(values) = values {
                condition.require_in(cell, values.clone());
            }
        }
        condition
    }
}

/// Which parts of a block each of the cells drawn with its name can hold. The rest of it may lie under `?`.
fn block_tests(
    geometry: &Geometry,
    classes: &PieceClasses,
    marks: &[&Mark],
    drawn: &[CellId],
) -> Result<Vec<(CellId, ValueSet)>> {
    let name = &marks[drawn[0]].name;
    let mut tests: Vec<(CellId, ValueSet)> = drawn
        .iter()
        .map(|&cell| (cell, ValueSet::default()))
        .collect();
    let class = classes.id(name).map(|piece| classes.class_of_piece(piece));
    for (class, &(down, right)) in class
        .iter()
        .flat_map(|class| class.shape.iter().map(move |part| (class, part)))
    {
        let anchor = geometry.offset(drawn[0], (-down, -right));
        let Some(place) = anchor.and_then(|anchor| placed(geometry, class, anchor)) else {
            continue;
        };
        let is_open = |&cell: &CellId| marks[cell].name == *name || marks[cell].name == ANY;
        let parts: Option<Vec<usize>> = drawn
            .iter()
            .map(|cell| place.binary_search(cell).ok())
            .collect();
        if let Some(parts) = parts.filter(|_| place.iter().all(is_open)) {
            for ((_, values), part) in tests.iter_mut().zip(parts) {
                *values = values.union(&ValueSet::one(class.first + part as u32));
            }
        }
    }
    if tests[0].1.is_empty() {
        let cause = words!(
            "block `{name}` does not fit where the goal draws it",
            "滑块 `{name}` 放不进目标里画它的位置"
        );
        return Err(marks[drawn[0]].error(cause).hint(words!(
            "draw it with the shape it has at the start; blocks do not turn",
            "请按它在起始图案里的形状来画；滑块不能旋转"
        )));
    }
    Ok(tests)
}
