//! Flood-It: a rectangle of flat cells in a few colours.
//!
//! Cells with no neighbour of their own colour are small regions of one size, and give the lattice.
//! The board is grown from the middle of them, for as long as whole lines of cells have their colours.

use crate::MAX_SIDE;
use crate::colours::{Colour, Grouping, best, distance, median};
use crate::picture::{Area, Lattice, Picture, share};
use crate::reading::{Content, Sighting, Worry};
use crate::regions::{Region, regions};
use std::collections::BTreeMap;
use std::f32::consts::TAU;

/// The changes of colour that are tried as the least at the border of a region.
const BORDERS: [f32; 2] = [14.0, 32.0];
/// The furthest that a cell's colour strays from that of its kind.
const SAME_COLOUR: f32 = 26.0;
const LEAST_SIDE: usize = 4;
const SIZES_TRIED: usize = 4;
/// So many cells are enough to place the lattice.
const ENOUGH_CELLS: usize = 300;

pub fn find(picture: &Picture, size: Option<(usize, usize)>) -> Option<Sighting> {
    let edges = picture.edges();
    let mut boards = Vec::new();
    for border in BORDERS {
        let regions = regions(picture, |pixel| edges[pixel] < border);
        let cells = like_cells(&regions);
        boards.extend(
            cells
                .iter()
                .filter_map(|cells| board(picture, &regions, cells)),
        );
    }
    let shape = |board: &Sighting| (board.areas.len(), board.areas[0].len());
    boards.retain(|board| size.is_none_or(|size| size == shape(board)));
    // A lattice that is too fine covers no more, and one that is too coarse is in doubt.
    best(boards, |board| {
        let ((rows, columns), cell) = (shape(board), board.areas[0][0]);
        let unclear: usize = board.worries.iter().map(|it| it.1.len().max(1)).sum();
        let has_edge = board.worries.iter().all(|it| it.0 != Worry::Edge);
        let clear = (rows * columns) as f32 - 2.0 * unclear as f32;
        clear * (cell.width() * cell.height()).powf(1.1) * if has_edge { 1.0 } else { 0.5 }
    })
}

pub fn in_frame(picture: &Picture, frame: Area, size: (usize, usize)) -> Sighting {
    read(picture, Lattice::filling(frame, size), size)
}

/// The largest sets of nearly square regions of one size.
fn like_cells(regions: &[Region]) -> Vec<Vec<Area>> {
    let is_square = |it: &&Region| {
        it.fullness > 0.7 && (0.7..1.43).contains(&(it.area.width() / it.area.height()))
    };
    let mut squares = Vec::from_iter(regions.iter().filter(is_square).map(|it| it.area));
    let mut sets = Vec::new();
    for _ in 0..SIZES_TRIED {
        let mut counts = BTreeMap::new();
        for square in &squares {
            *counts.entry(square.width() as usize).or_insert(0.0) += square.width();
        }
        let near = |width: usize| counts.range(width - 1..=width + 1).map(|it| it.1).sum();
        let Some(width) = best(counts.keys(), |&&width| near(width)) else {
            break;
        };
        let is_like = |it: &mut Area| (it.width() - *width as f32).abs() <= 1.5 + 0.08 * it.width();
        sets.push(Vec::from_iter(squares.extract_if(.., is_like)));
    }
    sets.retain(|set| set.len() >= 3);
    sets
}

/// The pitch and the centre of one cell, along one axis, that fit the centres of cells best.
fn spacing(centres: &[f32], side: f32) -> Option<(f32, f32)> {
    let middle = median(centres.iter().copied());
    let resultant = |pitch: f32| {
        let turns = centres
            .iter()
            .map(|it| (TAU * (it - middle) / pitch).sin_cos());
        turns.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1))
    };
    let pitches = std::iter::successors(Some(side), |pitch| Some(pitch * 1.001));
    let pitch = best(pitches.take_while(|&it| it < 1.5 * side + 4.0), |&pitch| {
        let (sin, cos): (f32, f32) = resultant(pitch);
        sin.hypot(cos)
    })?;
    let (sin, cos) = resultant(pitch);
    Some((pitch, middle + pitch * sin.atan2(cos) / TAU))
}

fn board(picture: &Picture, regions: &[Region], cells: &[Area]) -> Option<Sighting> {
    let width = median(cells.iter().map(|it| it.width()));
    let height = median(cells.iter().map(|it| it.height()));
    let some = cells.iter().step_by(cells.len().div_ceil(ENOUGH_CELLS));
    let (xs, ys): (Vec<_>, Vec<_>) = some.map(|it| it.centre()).unzip();
    let ((across, x), (down, y)) = (spacing(&xs, width)?, spacing(&ys, height)?);
    let lattice = Lattice {
        origin: Area::around((x, y), across, down),
    };
    let is_centre = |point| {
        let (row, column) = lattice.locate(point);
        [row, column]
            .iter()
            .all(|it| (it - it.round()).abs() < 0.15)
    };
    let mut palette: Vec<Colour> = Vec::new();
    for &Region { area, pixel, .. } in regions {
        let colour = match area.width().max(area.height()) < 1.2 * across {
            true => picture.colour(area.middle(0.6, 0.6)),
            false => picture.colours[pixel],
        };
        if area.width().min(area.height()) > 0.7 * width
            && is_centre((area.left + width / 2.0, area.top + height / 2.0))
            && is_centre((area.right - width / 2.0, area.bottom - height / 2.0))
            && palette
                .iter()
                .all(|&it| distance(it, colour) > SAME_COLOUR / 2.0)
        {
            palette.push(colour);
        }
    }
    let is_cell = |(row, column): (i32, i32)| {
        let cell = lattice.cell(row, column);
        let (colour, is_flat) = look(picture, cell);
        picture.holds(cell.middle(0.7, 0.7))
            && is_flat
            && palette.iter().any(|&it| distance(it, colour) < SAME_COLOUR)
    };
    // The first row and column, then the last.
    let mut bounds = [0; 4];
    let beyond = |[top, left, bottom, right]: [i32; 4], side: usize| {
        let line: Vec<_> = match side {
            0 | 2 => (left..=right)
                .map(|it| ([top - 1, bottom + 1][side / 2], it))
                .collect(),
            _ => (top..=bottom)
                .map(|it| (it, [left - 1, right + 1][side / 2]))
                .collect(),
        };
        share(line.into_iter().map(is_cell))
    };
    let shape = |it: [i32; 4]| ((it[2] - it[0] + 1) as usize, (it[3] - it[1] + 1) as usize);
    loop {
        let before = bounds;
        for side in 0..4 {
            if beyond(bounds, side) >= 0.7 {
                bounds[side] += if side < 2 { -1 } else { 1 };
            }
        }
        if shape(bounds).0.max(shape(bounds).1) > MAX_SIDE {
            return None;
        } else if bounds == before {
            break;
        }
    }
    let colour = |row, column| look(picture, lattice.cell(row, column)).0;
    let grown = without_margins(bounds, colour)?;
    let bounds = square_within(grown, colour).unwrap_or(grown);
    let (rows, columns) = shape(bounds);
    if rows.min(columns) < LEAST_SIDE {
        return None;
    }
    let lattice = Lattice {
        origin: lattice.cell(bounds[0], bounds[1]),
    };
    let mut board = read(picture, lattice, (rows, columns));
    // Buttons beside a board look like some more cells, but hardly leave a square by chance.
    let may_go_on = |side| (0.25..0.7).contains(&beyond(bounds, side));
    let [down, across] = [0, 1].map(|side| may_go_on(side) || may_go_on(side + 2));
    let goes_on = down && across || (down || across) && rows != columns;
    let is_whole = is_whole(picture, &board);
    board.doubt_all_if(goes_on || !is_whole, Worry::Edge);
    (board.palette.len() > 1).then_some(board)
}

/// Drops the outer lines that have only a colour which no line of mixed colours has.
fn without_margins(
    [top, left, bottom, right]: [i32; 4],
    colour: impl Fn(i32, i32) -> Colour,
) -> Option<[i32; 4]> {
    let row = |row| Vec::from_iter((left..=right).map(|column| colour(row, column)));
    let column = |column| Vec::from_iter((top..=bottom).map(|row| colour(row, column)));
    let is_like = |a, b| distance(a, b) < SAME_COLOUR;
    let is_mixed = |line: Vec<Colour>| {
        // A margin may have a colour or two of its own.
        let changes = line.windows(2).filter(|it| !is_like(it[0], it[1])).count();
        changes > (line.len() / 6).min(2)
    };
    let rows = (top..=bottom).filter(|&it| is_mixed(row(it)));
    let columns = Vec::from_iter((left..=right).filter(|&it| is_mixed(column(it))));
    let core = Vec::from_iter(
        rows.flat_map(|row| columns.iter().map(move |&it| (row, it)))
            .map(|it| colour(it.0, it.1)),
    );
    let is_board = |line: Vec<Colour>| {
        line.iter()
            .any(|&own| core.iter().any(|&it| is_like(it, own)))
    };
    let rows = Vec::from_iter((top..=bottom).filter(|&it| is_board(row(it))));
    let columns = Vec::from_iter((left..=right).filter(|&it| is_board(column(it))));
    Some([
        *rows.first()?,
        *columns.first()?,
        *rows.last()?,
        *columns.last()?,
    ])
}

/// Buttons and margins may have the board's colours, and lie on its lattice. Their lines change colour
/// far less often than the board's, as do only those that the flood has taken from the top left.
fn square_within(
    [top, left, bottom, right]: [i32; 4],
    colour: impl Fn(i32, i32) -> Colour,
) -> Option<[i32; 4]> {
    let is_like = |a, b| distance(a, b) < SAME_COLOUR;
    let changes = |line: Vec<Colour>| line.windows(2).filter(|it| !is_like(it[0], it[1])).count();
    let in_row = |row| changes((left..=right).map(|column| colour(row, column)).collect());
    let in_column = |column| changes((top..=bottom).map(|row| colour(row, column)).collect());
    // The lattice's origin lies among the cells that are not flooded.
    let last = |end: i32, changes: &dyn Fn(i32) -> usize| {
        let most = (0..=end).map(changes).max()?;
        let is_dull = |line| 2 * changes(line) < most;
        let ends_board = |&line: &i32| changes(line) == 0 || (line..=end).all(is_dull);
        Some((1..=end).find(ends_board).map_or(end, |line| line - 1))
    };
    let (last_row, last_column) = (last(bottom, &in_row)?, last(right, &in_column)?);
    let corners = (last_row.max(last_column)..).map(|back| (last_row - back, last_column - back));
    let is_corner = |&(row, column): &(i32, i32)| {
        let is_margin = |changes: usize, own| changes == 0 && !is_like(own, colour(row, column));
        (row == top || is_margin(in_row(row - 1), colour(row - 1, column)))
            && (column == left || is_margin(in_column(column - 1), colour(row, column - 1)))
    };
    let (row, column) = corners
        .take_while(|it| it.0 >= top && it.1 >= left)
        .find(is_corner)?;
    Some([row, column, last_row, last_column])
}

/// Whether the board is neither cut off, nor grown into what is round it, nor seen too finely.
fn is_whole(picture: &Picture, board: &Sighting) -> bool {
    let lines = &board.contents;
    let (rows, columns) = (lines.len(), lines[0].len());
    let column = |index: usize| Vec::from_iter(lines.iter().map(|row| row[index]));
    let is_doubled = lines.chunks_exact(2).all(|pair| pair[0] == pair[1]);
    let is_plain = |line: &[Content]| line.iter().all(|it| *it == line[0]);
    // A flood spreads from the top left, so it fills the last row or column only near the end.
    let has_margin = is_plain(&lines[rows - 1]) || is_plain(&column(columns - 1));
    let corners = [board.areas[0][0], board.areas[rows - 1][columns - 1]];
    let has_room = corners.iter().all(|it| picture.holds(it.middle(2.4, 2.4)));
    let is_likely = rows == columns
        || has_room && rows.abs_diff(columns) > 1 && !is_plain(&lines[0]) && !is_plain(&column(0));
    is_likely && !is_doubled && !has_margin
}

/// A cell's colour, and whether nearly all of the cell has it.
fn look(picture: &Picture, cell: Area) -> (Colour, bool) {
    // It reaches well past a digit or a sign in the middle.
    let face = cell.middle(0.72, 0.72);
    let colour = picture.colour(face);
    (colour, picture.share_near(face, colour, 45.0) > 0.62)
}

fn read(picture: &Picture, lattice: Lattice, (rows, columns): (usize, usize)) -> Sighting {
    let row = |row| Vec::from_iter((0..columns).map(|it| lattice.cell(row as i32, it as i32)));
    let areas = Vec::from_iter((0..rows).map(row));
    let (colours, is_flat): (Vec<_>, Vec<_>) = areas
        .iter()
        .flatten()
        .map(|&cell| look(picture, cell))
        .unzip();
    let grouping =
        best(Grouping::all(&colours, SAME_COLOUR), Grouping::clarity).unwrap_or_default();
    let labels = grouping.labels();
    let pieces = |row: &[usize]| row.iter().copied().map(Content::Piece).collect();
    let mut board = Sighting {
        contents: labels.chunks(columns).map(pieces).collect(),
        areas,
        palette: grouping.palette(),
        ..Sighting::default()
    };
    let is_unclear = |&cell: &usize| {
        let group = &grouping.groups[labels[cell]];
        let is_rare = group.members.len() * 50 < labels.len();
        !is_flat[cell]
            || grouping.ambiguity(colours[cell], labels[cell]) > 0.35
            || is_rare && (group.members.len() == 1 || grouping.clarity() < 4.0)
            || grouping.clarity() < 1.5
    };
    let unclear = (0..labels.len()).filter(is_unclear);
    board.doubt(
        Worry::Colour,
        unclear.map(|cell| (cell / columns, cell % columns)),
    );
    board
}
