//! Moves on a board with exits, as its players tell and see them: "drag the red L out through the
//! top gate".

use super::Board;
use super::blocks::placed;
use super::direction::Direction;
use super::geometry::CellId;
use super::moves::Action;
use super::piece_classes::{PieceId, Shape};
use super::position::anchors;
use crate::kinds::names::verbatim;
use crate::{State, Words, words};
use fewest_model::Step;
use fewest_scene::{Departure, named_colour};

/// What players call a block of this shape, whichever way it is turned.
fn shape_words(shape: &Shape) -> Words {
    let lengths = |pick: fn(&(isize, isize)) -> isize| {
        let mut places = Vec::from_iter(shape.iter().map(pick));
        places.sort_unstable();
        Vec::from_iter(places.chunk_by(|a, b| a == b).map(<[isize]>::len))
    };
    let (rows, columns) = (lengths(|part| part.0), lengths(|part| part.1));
    // Two bars that cross have one long row and one long column, each in the middle or at an end.
    let is_in_middle = |lengths: &[usize], long: usize| {
        let place = lengths.iter().position(|&length| length == long)?;
        Some(place > 0 && place + 1 < lengths.len())
    };
    let crossing = is_in_middle(&rows, columns.len()).zip(is_in_middle(&columns, rows.len()));
    match (rows.len(), columns.len(), crossing) {
        (1, 1, _) => words!("block", "方块"),
        (1, _, _) | (_, 1, _) => words!("bar", "长条"),
        (height, width, _) if height == width && height * width == shape.len() => {
            words!("square", "大方块")
        }
        (height, width, Some(crossing)) if height + width == shape.len() + 1 => match crossing {
            (false, false) => words!("L", "L 形块"),
            (true, true) => words!("cross", "十字块"),
            _ => words!("T", "T 形块"),
        },
        _ => words!("block", "方块"),
    }
}

impl Board {
    /// The move that ends a step, if it leaves the board.
    pub fn exit_of(&self, step: &Step) -> Option<&Action> {
        let last = step.moves.last().map(|&id| &self.actions[id]);
        last.filter(|action| action.is_exit())
    }

    /// The piece that goes along `route` and then leaves by `exit`.
    pub fn departure(
        &self,
        before: &State,
        route: Vec<CellId>,
        exit: &Action,
    ) -> Option<Departure> {
        Some(Departure {
            piece: self.pieces(before)[route[0]]?,
            cells: self.covered(before, route[0]),
            route,
            side: exit.direction?.side(),
        })
    }

    /// `None` unless the step leaves the board, or moves a block on a board with exits.
    pub fn drag_words(&self, before: &State, step: &Step) -> Option<Words> {
        let exit = self.exit_of(step);
        if exit.is_none() && (self.exits.is_empty() || !self.layout.blocks) {
            return None;
        }
        let first = &self.actions[step.moves[0]];
        let piece = self.mover_words(before, first.from)?;
        let (verb, way) = (
            self.drag_verb(first),
            match exit {
                Some(exit) => self.gate_words(before.values[first.from], exit)?,
                None => self.path_words(step),
            },
        );
        Some(match exit {
            Some(_) => words!(
                "{verb} {piece} {way}",
                "把{piece}{way}{verb}出去",
                verb,
                piece,
                way
            ),
            None => words!("{verb} {piece} {way}", "把{piece}{way}", verb, piece, way),
        })
    }

    fn drag_verb(&self, action: &Action) -> Words {
        match (self.layout.blocks, self.rules[action.rule].along) {
            (true, true) => words!("drive", "开"),
            (true, false) => words!("drag", "拖"),
            (false, _) => words!("move", "移"),
        }
    }

    /// "2 right, then 1 down".
    fn path_words(&self, step: &Step) -> Words {
        let actions = Vec::from_iter(step.moves.iter().map(|&id| &self.actions[id]));
        let leg = |leg: &[&Action]| {
            let (down, right) = self
                .geometry
                .displacement(leg[0].from, leg[leg.len() - 1].to);
            let (far, way) = (
                down.abs().max(right.abs()),
                Direction::towards(down, right).words(),
            );
            let verb = self.drag_verb(leg[0]);
            Words::new(
                format!("{far} {}", way.get(crate::Lang::En)),
                format!(
                    "往{}{} {far} 格",
                    way.get(crate::Lang::Zh),
                    verb.get(crate::Lang::Zh)
                ),
            )
        };
        Words::join(
            actions.chunk_by(|a, b| a.direction == b.direction).map(leg),
            ", then ",
            "，再",
        )
    }

    /// "out through the top gate", with its first cell where that side has several for the piece.
    fn gate_words(&self, first: fewest_model::Value, action: &Action) -> Option<Words> {
        let (direction, class) = (action.direction?, self.classes.class_of_value(first));
        let cells = placed(&self.geometry, class, action.from)?;
        let ends = self.geometry.way_out(&cells, direction).ok()?.ends;
        let mut own = Vec::from_iter(&self.exits);
        own.retain(|exit| exit.direction == direction && exit.pieces.contains(first));
        let exit = own.iter().find(|exit| exit.spans(direction, &ends))?;
        let (edge, cell) = (direction.edge_words(), self.geometry.name(exit.cells[0]));
        Some(match (exit.is_gate, own.len()) {
            (false, _) => words!("out over the {edge} edge", "从{edge}", edge),
            (true, 1) => words!("out through the {edge} gate", "从{edge}的出口", edge),
            (true, _) => words!(
                "out through the {edge} gate at {cell}",
                "从{edge} {cell} 的出口",
                edge
            ),
        })
    }

    /// "A" or "the red L", with its cell where the board has another that would be called the same.
    fn mover_words(&self, before: &State, from: CellId) -> Option<Words> {
        let pieces = self.pieces(before);
        let called = self.called(pieces[from]?);
        let namesakes = match self.layout.blocks {
            true => anchors(before)
                .filter(|&(other, _)| self.called(other) == called)
                .count(),
            false => pieces
                .iter()
                .filter(|&&other| other == pieces[from])
                .count(),
        };
        let cell = self.geometry.name(from);
        Some(match namesakes {
            1 => called,
            _ => words!("{called} on {cell}", "{cell} 的{called}", called),
        })
    }

    /// A block that is named by a colour, with or without a number, goes by that and its shape.
    fn called(&self, piece: PieceId) -> Words {
        let name = &self.classes.names[piece];
        let colour = name.trim_end_matches(|c: char| c.is_ascii_digit());
        if !self.layout.blocks || named_colour(colour).is_none() {
            return verbatim(name);
        }
        let shape = shape_words(&self.classes.class_of_piece(piece).shape);
        words!(
            "the {colour} {shape}",
            "{colour}的{shape}",
            colour = verbatim(colour),
            shape
        )
    }
}
