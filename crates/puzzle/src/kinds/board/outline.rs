//! Whether a picture has the shape of its grid, and of the start.

use super::geometry::{CellId, Geometry, cell_name};
use super::picture::{EMPTY, Mark, OFF, Picture};
use crate::language::error::{Result, Span};
use crate::{Error, Words, words};
use fewest_scene::Grid;
use unicode_segmentation::UnicodeSegmentation;

impl Geometry {
    /// The board with no piece on it.
    pub fn empty_picture(&self, span: Span) -> Picture<'static> {
        let mark = |cell: &Option<CellId>| Mark {
            name: cell.map_or(OFF, |_| EMPTY).into(),
            indent: 0,
            span,
        };
        let rows = self
            .rows
            .iter()
            .map(|row| row.iter().map(mark).collect())
            .collect();
        Picture { rows, span }
    }

    /// The marks of another picture of this board, one for each cell. `what` names that picture.
    pub fn marks_of<'p, 'a>(
        &self,
        picture: &'p Picture<'a>,
        what: &Words,
    ) -> Result<Vec<&'p Mark<'a>>> {
        let same_shape = words!(
            "draw it on the same cells as the start",
            "请按照起始图案的格子来画"
        );
        let (found, wanted) = (picture.rows.len(), self.rows.len());
        if found != wanted {
            let cause = words!(
                "{what} has another shape than the start: the number of rows is {found}, not {wanted}",
                "{what}的形状与起始图案不同：它有 {found} 行，而不是 {wanted} 行",
                what
            );
            return Err(Error::new(cause).at(picture.span).hint(same_shape));
        }
        let mut marks = Vec::with_capacity(self.len());
        for (row, (drawn, cells)) in picture.rows.iter().zip(&self.rows).enumerate() {
            let (number, found, wanted) = (row + 1, drawn.len(), cells.len());
            if found != wanted {
                let cause = words!(
                    "{what} has another shape than the start: the length of row {number} is {found}, not {wanted}",
                    "{what}的形状与起始图案不同：第 {number} 行有 {found} 格，而不是 {wanted} 格",
                    what
                );
                return Err(Error::new(cause).at(picture.row_span(row)).hint(same_shape));
            }
            for (index, (mark, cell)) in drawn.iter().zip(cells).enumerate() {
                let name = || cell_name(row, index);
                let cause = match (cell, mark.name == OFF) {
                    (None, true) => continue,
                    (Some(_), false) => {
                        marks.push(mark);
                        continue;
                    }
                    (Some(_), true) => words!(
                        "{what} has `#` on {cell}, which is on the board at the start",
                        "{what}在 {cell} 写了 `#`，但起始图案里这一格在棋盘上",
                        what,
                        cell = name(),
                    ),
                    (None, false) => words!(
                        "{what} has no `#` on {cell}, which is off the board at the start",
                        "{what}在 {cell} 没有写 `#`，但起始图案里这一格在棋盘之外",
                        what,
                        cell = name(),
                    ),
                };
                return Err(mark.error(cause).hint(words!(
                    "put `#` in the same places in every picture",
                    "每个图案里 `#` 的位置必须一致"
                )));
            }
        }
        self.check_stagger(picture, &marks, what)?;
        Ok(marks)
    }

    /// A hex picture is staggered as the start is, or, like the text of a position, not at all.
    fn check_stagger(&self, picture: &Picture, marks: &[&Mark], what: &Words) -> Result<()> {
        let is_flush = picture.rows.iter().all(|row| row[0].indent == 0);
        if self.layout.grid != Grid::Hex || is_flush {
            return Ok(());
        }
        let shift =
            |cell: CellId| marks[cell].indent as isize - self.layout.cells[cell].column as isize;
        let Some(cell) = (0..self.len()).find(|&cell| shift(cell) != shift(0)) else {
            return Ok(());
        };
        let cause = words!(
            "{what} has another shape than the start: its rows are indented differently",
            "{what}的形状与起始图案不同：各行的缩进不一样",
            what
        );
        let hint = words!("indent them as the start's", "请按照起始图案来缩进");
        Err(marks[cell].error(cause).hint(hint))
    }
}

/// Whether the start has a shape that its grid allows.
pub(super) fn check_outline(grid: Grid, start: &Picture) -> Result<()> {
    if grid == Grid::Hex {
        return check_hex_outline(start);
    }
    if grid == Grid::Ring && start.rows.len() > 1 {
        let cause = words!("a ring is drawn as one row", "环形棋盘要画成一行");
        let hint = words!(
            "write its cells in order; the ends meet",
            "请按顺序写出各格，首尾自动相接"
        );
        return Err(Error::new(cause).at(start.row_span(1)).hint(hint));
    }
    let wanted = start.rows[0].len();
    let Some(row) = start.rows.iter().position(|row| row.len() != wanted) else {
        return Ok(());
    };
    let (number, found) = (row + 1, start.rows[row].len());
    let cause = words!(
        "rows differ in length: row 1 has {wanted} and row {number} has {found}",
        "各行长度不同：第 1 行有 {wanted} 格，第 {number} 行有 {found} 格"
    );
    Err(Error::new(cause).at(start.row_span(row)).hint(words!(
        "fill short rows with `#`; if one row has spaces between cells, all need them",
        "请用 `#` 补齐较短的行；只要有一行用空格隔开各格，每一行都要这样写"
    )))
}

fn check_hex_outline(start: &Picture) -> Result<()> {
    let phase = |row: usize, mark: &Mark| (row + mark.indent) % 2;
    let wanted = phase(0, &start.rows[0][0]);
    for (row, marks) in start.rows.iter().enumerate() {
        for mark in marks {
            let cause = if mark.name.graphemes(true).nth(1).is_some() {
                words!(
                    "a hex cell is one character",
                    "六角棋盘的每一格只能是一个字符"
                )
            } else if phase(row, mark) != wanted {
                words!(
                    "this cell is out of step with the hex grid",
                    "这一格没有对齐六角网格"
                )
            } else {
                continue;
            };
            return Err(mark.error(cause).hint(words!(
                "put one space between cells, and indent each row one space (not a tab) more or less than the last",
                "各格之间隔一个空格，每一行比上一行多缩进或少缩进一个空格（不要用制表符）"
            )));
        }
    }
    Ok(())
}
