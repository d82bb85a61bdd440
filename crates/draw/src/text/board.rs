//! Boards as text, with the letters and numbers that moves use along their edges.

use super::{Ink, Picture, widest};
use crate::look::colours;
use fewest_scene::{Board, Content, Grid, Layout, Motion, Spot};
use std::collections::BTreeMap;

/// Walls and lines, on a grid twice as fine as the cells: cell (r, c) is at (2r, 2c).
type Strokes = BTreeMap<(usize, usize), char>;

/// What is needed to write any row of one board.
struct Rows<'a> {
    layout: &'a Layout,
    cells: Vec<(&'a str, Ink)>,
    strokes: Strokes,
    columns: usize,
    cell_width: usize,
}

impl Picture {
    pub(super) fn board(&mut self, board: &Board, arrival: Option<&Motion>, roomy: bool) {
        let layout = &*board.layout;
        let rows = Rows {
            layout,
            cells: cells(board, arrival),
            strokes: strokes(layout),
            columns: layout.columns(),
            cell_width: widest(&layout.pieces).max(widest(layout.column_letters().next_back())),
        };
        let spaced = roomy || !rows.strokes.is_empty();
        let margin = layout.rows().max(1).ilog10() as usize + 1;
        if layout.grid != Grid::Hex {
            let gap = if spaced { 3 } else { 1 };
            self.fill(' ', margin + 1, Ink::FAINT);
            for (column, letters) in layout.column_letters().enumerate() {
                self.fill(' ', if column == 0 { 0 } else { gap }, Ink::FAINT);
                self.centre(&letters, rows.cell_width, Ink::FAINT);
            }
            self.end_line();
        }
        for row in 0..layout.rows() {
            self.centre(&(row + 1).to_string(), margin, Ink::FAINT);
            match layout.grid {
                Grid::Hex => self.hex_row(&rows, row),
                _ if spaced => self.spaced_row(&rows, 2 * row),
                _ => self.close_row(&rows, row),
            }
            if layout.grid == Grid::Ring {
                self.put(" ↩", Ink::FAINT);
            }
            self.end_line();
            let below = (2 * row + 1, 0)..(2 * row + 2, 0);
            if rows.strokes.range(below).next().is_some() {
                self.space(margin);
                self.spaced_row(&rows, 2 * row + 1);
                self.end_line();
            }
        }
    }

    fn close_row(&mut self, rows: &Rows, row: usize) {
        let mut after_moved = false;
        for column in 0..rows.columns {
            let cell = rows.layout.cell_at(row, column);
            let (text, ink) = cell.map_or(("", Ink::NONE), |cell| rows.cells[cell]);
            self.between(after_moved, ink.moved);
            self.centre(text, rows.cell_width, ink);
            after_moved = ink.moved;
        }
        self.between(after_moved, false);
    }

    fn spaced_row(&mut self, rows: &Rows, fine_row: usize) {
        for fine_column in 0..(2 * rows.columns).saturating_sub(1) {
            let on_cell = fine_row.is_multiple_of(2) && fine_column.is_multiple_of(2);
            let cell = on_cell.then(|| rows.layout.cell_at(fine_row / 2, fine_column / 2));
            if let Some(Some(cell)) = cell {
                let (text, ink) = rows.cells[cell];
                self.framed(text, rows.cell_width, ink, ' ');
                continue;
            }
            let columns = match fine_column % 2 {
                0 => rows.cell_width + 2,
                _ => 1,
            };
            match rows.strokes.get(&(fine_row, fine_column)) {
                None => self.space(columns),
                Some('-') => self.fill('-', columns, Ink::NONE),
                Some(stroke) => self.centre(stroke.encode_utf8(&mut [0; 4]), columns, Ink::NONE),
            }
        }
    }

    fn hex_row(&mut self, rows: &Rows, row: usize) {
        let half_cell = (rows.cell_width + 2).div_ceil(2);
        let left = self.open.width;
        let cells = rows.layout.cells.iter().zip(&rows.cells);
        for (cell, &(text, ink)) in cells.filter(|(cell, _)| cell.row == row) {
            self.space((left + cell.column * half_cell).saturating_sub(self.open.width));
            self.framed(text, rows.cell_width, ink, ' ');
        }
    }
}

fn cells<'a>(board: &'a Board, arrival: Option<&Motion>) -> Vec<(&'a str, Ink)> {
    let names = &board.layout.pieces;
    let colours = colours(names);
    let look = |(cell, content): (usize, &Content)| {
        let (text, ink) = match *content {
            Content::Empty => (".", Ink::FAINT),
            Content::Any => ("?", Ink::FAINT),
            Content::Piece(piece) => (names[piece].as_str(), Ink::piece(colours[piece], false)),
        };
        (text, ink.at(Spot::Place(cell)))
    };
    let mut cells: Vec<_> = board.contents.iter().enumerate().map(look).collect();
    for cell in arrival.map_or(Vec::new(), |motion| board.arrivals(motion)) {
        cells[cell].1.moved = true;
    }
    cells
}

/// Lines that are neither level, upright nor diagonal are left out.
fn strokes(layout: &Layout) -> Strokes {
    let place = |cell: usize| (layout.cells[cell].row, layout.cells[cell].column);
    let mut strokes = Strokes::new();
    for &(a, b) in &layout.walls {
        let (a, b) = (place(a), place(b));
        strokes.insert((a.0 + b.0, a.1 + b.1), if a.0 == b.0 { '|' } else { '-' });
    }
    for pair in layout.lines.iter().flat_map(|line| line.windows(2)) {
        let (from, to) = (place(pair[0].min(pair[1])), place(pair[0].max(pair[1])));
        let (down, across) = (to.0 - from.0, to.1 as isize - from.1 as isize);
        let stroke = match (down, across) {
            (0, _) => '-',
            (_, 0) => '|',
            _ if down != across.unsigned_abs() => continue,
            (_, 1..) => '\\',
            _ => '/',
        };
        for step in 1..2 * down.max(across.unsigned_abs()) {
            let row = 2 * from.0 + step * down.min(1);
            let column = (2 * from.1).saturating_add_signed(step as isize * across.signum());
            let drawn = strokes.entry((row, column)).or_insert(stroke);
            *drawn = match (*drawn, stroke) {
                (old, new) if old == new => old,
                ('/', '\\') | ('\\', '/') => 'X',
                _ => '+',
            };
        }
    }
    strokes
}
