//! Boards as text, with the letters and numbers that moves use along their edges.

use super::{Ink, Picture, widest, width};
use crate::Colour;
use crate::look::{family, piece_colours, signs, terrain_colours};
use fewest_scene::{Board, Content, Grid, Layout, Motion, Net, Spot, Surface};
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range;

/// Walls and lines, on a grid twice as fine as the cells: cell (r, c) is at (2r, 2c).
type Strokes = BTreeMap<(isize, isize), char>;

/// What is needed to write any row of one board.
struct Rows<'a> {
    layout: &'a Layout,
    cells: Vec<(String, Ink)>,
    strokes: Strokes,
    /// From -1 where a wall stands there.
    columns: Range<isize>,
    cell_width: usize,
    wall: String,
    /// The places in the wall that are exits, by row and column.
    gates: BTreeMap<(isize, isize), (&'static str, Ink)>,
}

impl Rows<'_> {
    fn look(&self, row: isize, column: isize) -> (&str, Ink) {
        let place = usize::try_from(row).ok().zip(usize::try_from(column).ok());
        match place.and_then(|(row, column)| self.layout.cell_at(row, column)) {
            Some(cell) => (&self.cells[cell].0, self.cells[cell].1),
            None if let Some(&gate) = self.gates.get(&(row, column)) => gate,
            None if self.layout.is_wall(row, column) => (&self.wall, Ink::FAINT),
            None => ("", Ink::NONE),
        }
    }
}

/// What marks a cell that the goal wants a piece on, and the end of a portal.
const TARGET: &str = "o";
const PORTAL: &str = "%";
/// What marks an exit, in the order of [`fewest_scene::Side`].
const GATES: [&str; 4] = ["^", "v", "<", ">"];
/// Buttons beyond this column go on to another line, unless the board is wider.
const BUTTON_COLUMNS: usize = 30;

impl Picture {
    pub(super) fn board(&mut self, board: &Board, arrival: Option<&Motion>, roomy: bool) {
        let layout = &*board.layout;
        match layout.net() {
            // A turn moves too many stickers to mark.
            Some(net) => self.net(layout, net, &cells(board, None)),
            None => self.grid(layout, cells(board, arrival), roomy),
        }
        self.variables(&board.variables, None, false);
        if arrival.is_none() || roomy {
            self.legend(layout);
        }
    }

    /// A cube laid flat, with a gap between its faces.
    fn net(&mut self, layout: &Layout, net: Net, cells: &[(String, Ink)]) {
        let columns = widest(cells.iter().map(|cell| &cell.0)) + 1;
        for (index, (text, ink)) in cells.iter().enumerate() {
            let cell = &layout.cells[index];
            if cell.row > self.height() {
                self.end_line();
            }
            self.space(cell.column * columns + net.face(index).1 - self.open.width);
            self.centre(text, columns, *ink);
        }
        self.end_line();
    }

    fn grid(&mut self, layout: &Layout, cells: Vec<(String, Ink)>, roomy: bool) {
        let marks = floor_marks(layout)
            .into_iter()
            .flatten()
            .map(|(mark, _)| width(mark));
        let cell_width = (widest(signs(layout)) + marks.max().unwrap_or(0))
            .max(widest(layout.column_letters().next_back()));
        let border = isize::from(layout.is_walled());
        let before = |is_used: bool| -isize::from(layout.is_walled() && is_used);
        let rows = Rows {
            layout,
            cells,
            strokes: strokes(layout),
            columns: before(layout.cells.iter().any(|cell| cell.column == 0))
                ..layout.columns() as isize + border,
            cell_width,
            wall: "#".repeat(cell_width),
            gates: gates(layout),
        };
        let spaced = roomy || !rows.strokes.is_empty();
        let margin = layout.rows().max(1).ilog10() as usize + 1;
        if layout.grid != Grid::Hex {
            let gap = if spaced { 3 } else { 1 };
            self.fill(
                ' ',
                margin + 1 + rows.columns.start.unsigned_abs() * (cell_width + gap),
                Ink::FAINT,
            );
            for (column, letters) in layout.column_letters().enumerate() {
                self.fill(' ', if column == 0 { 0 } else { gap }, Ink::FAINT);
                self.centre(&letters, rows.cell_width, Ink::FAINT);
            }
            self.end_line();
        }
        for row in
            before(layout.cells.iter().any(|cell| cell.row == 0))..layout.rows() as isize + border
        {
            let is_numbered = (0..layout.rows() as isize).contains(&row);
            let number = if is_numbered {
                (row + 1).to_string()
            } else {
                String::new()
            };
            self.centre(&number, margin, Ink::FAINT);
            match layout.grid {
                Grid::Hex => self.hex_row(&rows, row as usize),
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

    pub(super) fn buttons(&mut self, layout: &Layout) {
        let colours = piece_colours(layout);
        let paint = |&piece: &usize| {
            let ink = Ink::paint(colours[piece]).at(Spot::Paint(piece));
            (format!(" {} ", layout.pieces[piece]), ink)
        };
        let turn = |(index, text)| (format!("[{text}]"), Ink::NONE.at(Spot::Turn(index)));
        let turns = layout.turns.iter().enumerate().map(turn);
        let buttons = Vec::from_iter(layout.paints.iter().map(paint).chain(turns));
        if buttons.is_empty() {
            return;
        }
        let room = self.width().max(BUTTON_COLUMNS);
        self.end_line();
        for (text, ink) in buttons {
            if self.open.width > 0 && self.open.width + width(&text) > room {
                self.end_line();
            }
            self.put(&text, ink);
            self.space(1);
        }
        self.end_line();
    }

    /// A line for each floor that has a meaning, each portal, and each exit that is not for all.
    fn legend(&mut self, layout: &Layout) {
        let floors = layout
            .terrain
            .iter()
            .filter(|terrain| !terrain.meaning.is_empty());
        let floors = floors.map(|terrain| format!("{} {}", terrain.name, terrain.meaning));
        let name = |cell: usize| &layout.cells[cell].name;
        let portals = layout
            .portals
            .iter()
            .map(|&(a, b)| format!("{PORTAL} {}-{}", name(a), name(b)));
        let exits = layout.exits.iter().filter_map(|exit| {
            let cells = Vec::from_iter(exit.cells.iter().map(|&cell| name(cell).as_str()));
            let pieces = exit.pieces.as_ref()?.iter();
            let mut taken = Vec::from_iter(pieces.map(|&piece| family(&layout.pieces[piece])));
            taken.dedup();
            let gate = GATES[exit.side as usize];
            Some(format!("{gate} {}: {}", cells.join(" "), taken.join(" ")))
        });
        for line in floors.chain(portals).chain(exits) {
            self.put(&line, Ink::FAINT);
            self.end_line();
        }
    }

    fn close_row(&mut self, rows: &Rows, row: isize) {
        let mut after_moved = false;
        for column in rows.columns.clone() {
            let (text, ink) = rows.look(row, column);
            self.between_on(after_moved, ink.moved, ground(ink));
            self.centre(text, rows.cell_width, ink);
            after_moved = ink.moved;
        }
        self.between(after_moved, false);
    }

    fn spaced_row(&mut self, rows: &Rows, fine_row: isize) {
        for fine_column in 2 * rows.columns.start..2 * rows.columns.end - 1 {
            let on_cell = fine_row % 2 == 0 && fine_column % 2 == 0;
            let look = on_cell.then(|| rows.look(fine_row / 2, fine_column / 2));
            if let Some((text, ink)) = look.filter(|(text, _)| !text.is_empty()) {
                self.framed(text, rows.cell_width, ink, ' ');
                continue;
            }
            let columns = match fine_column % 2 {
                0 => rows.cell_width + 2,
                _ => 1,
            };
            match rows.strokes.get(&(fine_row, fine_column)) {
                None if fine_row % 2 == 0 && rows.layout.surface == Surface::Regions => {
                    let (_, left) = rows.look(fine_row / 2, fine_column.div_euclid(2));
                    self.fill(
                        ' ',
                        columns,
                        Ink {
                            moved: false,
                            ..ground(left)
                        },
                    );
                }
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
        for (cell, (text, ink)) in cells.filter(|(cell, _)| cell.row == row) {
            self.space((left + cell.column * half_cell).saturating_sub(self.open.width));
            self.framed(text, rows.cell_width, *ink, ' ');
        }
    }
}

/// The ink for the gap next to a cell, which paint fills so that regions have no seams.
fn ground(ink: Ink) -> Ink {
    if ink.painted { ink } else { Ink::NONE }
}

fn gates(layout: &Layout) -> BTreeMap<(isize, isize), (&'static str, Ink)> {
    let mut gates = BTreeMap::new();
    let colours = LazyCell::new(|| piece_colours(layout));
    for exit in &layout.exits {
        let (side, (down, right)) = (exit.side, exit.side.step());
        let first = exit.pieces.as_ref().and_then(|pieces| pieces.first());
        let ink = first.map_or(Ink::NONE, |&piece| Ink::piece(colours[piece], false));
        for &cell in &exit.cells {
            let (row, column) = layout.place(cell);
            let gate = (GATES[side as usize], ink.at(Spot::Gate { side, cell }));
            gates.insert((row + down, column + right), gate);
        }
    }
    gates
}

/// For each cell, the sign of what lies under it, with its colour.
fn floor_marks(layout: &Layout) -> Vec<Option<(&str, Option<Colour>)>> {
    let mut marks = vec![None; layout.cells.len()];
    for &cell in layout.portals.iter().flat_map(|(a, b)| [a, b]) {
        marks[cell] = Some((PORTAL, None));
    }
    for &cell in &layout.targets {
        marks[cell] = Some((TARGET, None));
    }
    for (terrain, colour) in layout.terrain.iter().zip(terrain_colours(layout)) {
        for &cell in &terrain.cells {
            marks[cell] = Some((terrain.name.as_str(), Some(colour)));
        }
    }
    marks
}

/// Each cell as its piece, then its floor: `$o` is a crate on a target.
fn cells(board: &Board, arrival: Option<&Motion>) -> Vec<(String, Ink)> {
    let (names, marks) = (signs(&board.layout), floor_marks(&board.layout));
    let colours = piece_colours(&board.layout);
    let mark_width = marks
        .iter()
        .flatten()
        .map(|(mark, _)| width(mark))
        .max()
        .unwrap_or(0);
    let look = |(cell, content): (usize, &Content)| {
        let (mark, colour) = marks[cell].unwrap_or(("", None));
        let (text, ink) = match *content {
            Content::Empty if colour.is_some() => (
                ".",
                Ink {
                    colour,
                    ..Ink::NONE
                },
            ),
            Content::Empty => (".", Ink::FAINT),
            Content::Any => ("?", Ink::FAINT),
            Content::Piece(piece) if board.layout.surface != Surface::Pieces => {
                (names[piece].as_str(), Ink::paint(colours[piece]))
            }
            Content::Piece(piece) => (names[piece].as_str(), Ink::piece(colours[piece], false)),
        };
        let padding = " ".repeat(mark_width - width(mark));
        (format!("{text}{mark}{padding}"), ink.at(Spot::Place(cell)))
    };
    let mut cells: Vec<_> = board.contents.iter().enumerate().map(look).collect();
    for cell in arrival.map_or(Vec::new(), |motion| board.arrivals(motion)) {
        cells[cell].1.moved = true;
    }
    cells
}

/// Lines that are neither level, upright nor diagonal are left out.
fn strokes(layout: &Layout) -> Strokes {
    let place = |cell: usize| layout.place(cell);
    let mut strokes = Strokes::new();
    for &(a, b) in &layout.walls {
        let (a, b) = (place(a), place(b));
        strokes.insert((a.0 + b.0, a.1 + b.1), if a.0 == b.0 { '|' } else { '-' });
    }
    for pair in layout.lines.iter().flat_map(|line| line.windows(2)) {
        let (from, to) = (place(pair[0].min(pair[1])), place(pair[0].max(pair[1])));
        let (down, across) = (to.0 - from.0, to.1 - from.1);
        let stroke = match (down, across) {
            (0, _) => '-',
            (_, 0) => '|',
            _ if down != across.abs() => continue,
            (_, 1..) => '\\',
            _ => '/',
        };
        for step in 1..2 * down.max(across.abs()) {
            let row = 2 * from.0 + step * down.min(1);
            let column = 2 * from.1 + step * across.signum();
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
