//! Positions of a board as text and as scenes.
//!
//! With blocks, [`State::names`] holds the first cell of each block.

use super::Board;
use super::blocks::placed;
use super::classify::{block_shape, blocks_in};
use super::geometry::{CellId, Geometry};
use super::picture::{EMPTY, Mark, OFF, Picture};
use super::piece_classes::{PieceClasses, PieceId, VACANT};
use super::rules::{How, Rule};
use crate::context::Context;
use crate::formats::import::as_position;
use crate::kinds::names::split_at_sign;
use crate::language::error::Result;
use crate::language::file::{Text, plain_form};
use crate::{State, words};
use fewest_model::{Test, Value};
use fewest_scene::{Content, Grid, Layout, Scene, Surface, Variable};

/// The first cell of a block that a position leaves out.
pub(super) const NOWHERE: u32 = u32::MAX;

/// The position that one mark for each cell shows, with the first group to move.
pub(super) fn state_of(
    geometry: &Geometry,
    classes: &PieceClasses,
    marks: &[&Mark],
    groups: usize,
) -> Result<State> {
    let mut state = State::new(vec![VACANT; marks.len() + usize::from(groups > 1)]);
    if geometry.layout.blocks {
        state.names = vec![NOWHERE; classes.names.len()];
    }
    for (name, cells) in blocks_in(marks) {
        let mark = marks[cells[0]];
        let piece = classes
            .id(name)
            .ok_or_else(|| classes.unknown(name, mark.span))?;
        let class = classes.class_of_piece(piece);
        if classes.singles.contains(name) {
            for (piece, &cell) in (piece..).zip(&cells) {
                if classes.names.get(piece).is_none_or(|other| other != name) {
                    let cause = words!(
                        "there are more of `{name}` than at the start",
                        "`{name}` 比起始图案里的多"
                    );
                    let hint = words!(
                        "count the pieces in both pictures",
                        "请核对两个图案里的棋子数"
                    );
                    return Err(marks[cell].error(cause).hint(hint));
                }
                state.names[piece] = cell as u32;
            }
        } else if geometry.layout.blocks {
            if block_shape(geometry, marks, &cells)? != class.shape {
                let cause = words!(
                    "block `{name}` has another shape at the start",
                    "滑块 `{name}` 的形状与起始图案不同"
                );
                return Err(mark.error(cause).hint(words!(
                    "blocks neither change nor turn",
                    "滑块不能变形，也不能旋转"
                )));
            }
            state.names[piece] = cells[0] as u32;
        }
        for (cell, value) in cells.into_iter().zip(class.values().cycle()) {
            state.values[cell] = value;
        }
    }
    Ok(state)
}

/// Each block that a position has, with its first cell.
pub(super) fn anchors(state: &State) -> impl Iterator<Item = (PieceId, CellId)> {
    let all = state.names.iter().enumerate();
    all.filter(|&(_, &anchor)| anchor != NOWHERE)
        .map(|(piece, &anchor)| (piece, anchor as CellId))
}

impl Board {
    /// Reads the text of a position, whether or not the model has moves for it. Numbered tiles may
    /// also be written as their own community does, in one line with 0 for the gap.
    pub fn read_any_state(&self, text: &Text) -> Result<State> {
        self.read_rows(text).or_else(|error| {
            let size = (self.geometry.rows.len(), self.geometry.rows[0].len());
            let tiles = as_position(text, size).filter(|_| self.classes.id("0").is_none());
            let state = tiles.map(|tiles| self.read_rows(&Text::outside(&tiles)));
            state.and_then(Result::ok).ok_or(error)
        })
    }

    /// The rows and then, each after a `;`, the turn and the variables. Either is as at the file's
    /// start if it is left out.
    fn read_rows(&self, text: &Text) -> Result<State> {
        let (geometry, parts) = (&self.geometry, split_at_sign(text, ';'));
        let in_words = geometry.rows.iter().all(|row| row.len() == 1);
        let mut picture = Picture::drawn_part(text, parts[0], in_words)?;
        if geometry.layout.grid == Grid::Hex {
            picture.rows.iter_mut().for_each(|row| row[0].indent = 0);
        }
        let marks = geometry.marks_of(&picture, &words!("the position", "这个局面"))?;
        self.legend.check_has_no_signs(&marks, &self.classes)?;
        let mut state = state_of(geometry, &self.classes, &marks, self.turns.len())?;
        let (mut turn, mut values) = (None, None);
        for part in parts[1..].iter().map(|part| part.trim()) {
            let part = Text::derived(part, text.span_of_part(part));
            let is_turn = !self.turns.is_empty() && !part.contains(['=', '＝']);
            let is_repeated = match is_turn || self.usual_values.is_empty() {
                true => turn.replace(self.read_turn(&part)?).is_some(),
                false => values
                    .replace(self.variables.read_position(&part)?)
                    .is_some(),
            };
            if is_repeated {
                let cause = words!("this position has a `;` too many", "这个局面多了一个 `;`");
                return Err(part.error(cause).hint(words!(
                    "put `/` between rows, and spaces between variables",
                    "各行之间请用 `/` 隔开，各变量之间请用空格隔开"
                )));
            }
        }
        if let Some((value, turn)) = state.values.get_mut(geometry.len()).zip(turn) {
            *value = turn;
        }
        state
            .values
            .extend(values.as_ref().unwrap_or(&self.usual_values));
        Ok(state)
    }

    fn read_turn(&self, turn: &Text) -> Result<Value> {
        let (groups, number) = (
            self.turns.len(),
            String::from_iter(turn.chars().map(plain_form)),
        );
        if let Some(number) = number
            .parse::<usize>()
            .ok()
            .filter(|number| (1..=groups).contains(number))
        {
            return Ok(number as Value - 1);
        }
        let hint = match groups {
            0 => words!(
                "this puzzle has no `turns`: leave out the `;`",
                "这个谜题没有 `turns`，请去掉 `;` 及其后的内容"
            ),
            _ => words!(
                "after `;` comes a number from 1 to {groups}",
                "`;` 后面应是 1 到 {groups} 之间的数"
            ),
        };
        let cause = words!(
            "there is no group `{turn}` to move",
            "没有第 `{turn}` 组可以走"
        );
        Err(turn.error(cause).hint(hint))
    }

    pub fn read_state(&self, text: &Text) -> Result<State> {
        let state = self.read_any_state(text)?;
        if let Some(ranges) = &self.ranges
            && let Some((piece, anchor)) = anchors(&state).find(|&(piece, anchor)| {
                let class = self.classes.class_of_piece(piece);
                !class
                    .members
                    .iter()
                    .any(|&member| ranges.reaches(member, anchor))
            })
        {
            let (name, cell) = (&self.classes.names[piece], self.geometry.name(anchor));
            let cause = words!(
                "block `{name}` can never get to {cell}",
                "滑块 `{name}` 永远到不了 {cell}"
            );
            return Err(text.error(cause).hint(words!(
                "to begin there all the same, give this position as `from`",
                "如果一定要从这里开始，请用 `from` 指定这个局面"
            )));
        }
        self.check_fixed_counts(&state.values)
            .map_err(|error| error.at(text.span()))?;
        let mut miscounts = self
            .goals
            .iter()
            .map(|goal| self.miscount(goal, &state.values, true));
        match miscounts.next().flatten() {
            Some(error) if miscounts.all(|other| other.is_some()) => Err(error),
            _ => Ok(state),
        }
    }

    /// The piece on each cell.
    pub fn pieces(&self, state: &State) -> Vec<Option<PieceId>> {
        let values = state.values[..self.geometry.len()].iter();
        let first_member = |&value: &Value| {
            (value != VACANT).then(|| self.classes.class_of_value(value).members[0])
        };
        let mut pieces: Vec<Option<PieceId>> = values.map(first_member).collect();
        for (piece, anchor) in anchors(state) {
            let cells = placed(&self.geometry, self.classes.class_of_piece(piece), anchor);
            cells
                .into_iter()
                .flatten()
                .for_each(|cell| pieces[cell] = Some(piece));
        }
        pieces
    }

    pub fn contents(&self, state: &State) -> Vec<Content> {
        let pieces = self.pieces(state).into_iter();
        pieces
            .map(|piece| piece.map_or(Content::Empty, Content::Piece))
            .collect()
    }

    /// The cells of the piece whose first cell is `anchor`.
    pub fn covered(&self, state: &State, anchor: CellId) -> Vec<CellId> {
        let class = self.classes.class_of_value(state.values[anchor]);
        placed(&self.geometry, class, anchor).unwrap_or_else(|| vec![anchor])
    }

    pub fn piece_name(&self, piece: Option<PieceId>) -> &str {
        piece.map_or(EMPTY, |piece| &self.classes.names[piece])
    }

    pub fn write_state(&self, state: &State) -> String {
        let pieces = self.pieces(state);
        let mut text = String::new();
        for (number, row) in self.geometry.rows.iter().enumerate() {
            for (index, cell) in row.iter().enumerate() {
                text += if index > 0 {
                    " "
                } else if number > 0 {
                    "/"
                } else {
                    ""
                };
                text += cell.map_or(OFF, |cell| self.piece_name(pieces[cell]));
            }
        }
        if !self.turns.is_empty() {
            let turn = (self.turns.len() > 1).then(|| state.values[self.geometry.len()]);
            text += &format!("; {}", turn.map_or(1, |turn| turn + 1));
        }
        if !self.usual_values.is_empty() {
            text += &format!("; {}", self.variables.write_position(&state.values));
        }
        text
    }

    /// Gives each block in `values` the first free name that could have got there.
    pub fn name_blocks(&self, values: &[Value]) -> Vec<u32> {
        let Some(ranges) = &self.ranges else {
            return Vec::new();
        };
        let mut names = vec![NOWHERE; self.classes.names.len()];
        for is_strict in [true, false] {
            for (cell, &value) in values[..self.geometry.len()].iter().enumerate() {
                let class = (value != VACANT).then(|| self.classes.class_of_value(value));
                let Some(class) = class.filter(|class| class.first == value) else {
                    continue;
                };
                let members = || class.members.iter().copied();
                let is_free = |&piece: &PieceId| {
                    names[piece] == NOWHERE && (!is_strict || ranges.reaches(piece, cell))
                };
                if members().all(|piece| names[piece] != cell as u32)
                    && let Some(piece) = members().find(is_free)
                {
                    names[piece] = cell as u32;
                }
            }
        }
        names
    }

    /// The layout with all that pictures show of it. The goals must be known.
    pub fn drawn_layout(&self, context: &Context) -> Layout {
        let terrain = self.floor.terrain(&self.rules);
        let has_player = |rule: &Rule| {
            rule.pattern()
                .is_some_and(|pattern| pattern.mover().0.name() == Some("@"))
        };
        let is_level =
            !terrain.is_empty() || self.model.is_some() || self.rules.iter().any(has_player);
        let turns = Vec::from_iter(self.cycle_moves().map(|(cycle, power)| cycle.text(power)));
        let has = |test: fn(&How) -> bool| self.rules.iter().any(|rule| test(&rule.how));
        let surface = if has(|how| matches!(how, How::Flood { .. })) {
            Surface::Regions
        } else if has(|how| matches!(how, How::Clear { .. } | How::Cycle(_))) {
            Surface::Tiles
        } else {
            Surface::Pieces
        };
        let paints = self.paints(false);
        let paints = paints
            .iter()
            .map(|value| self.classes.class_of_value(value).members[0]);
        let is_plain = !self.layout.blocks && self.exits.is_empty() && surface == Surface::Pieces;
        let has_walls = is_level && self.layout.grid == Grid::Square && is_plain;
        let targets = match &self.shown_goals[..] {
            [goal]
                if has_walls && terrain.is_empty() && goal.tests().len() < self.geometry.len() =>
            {
                let wanted = |test: &&Test| {
                    test.var < self.geometry.len()
                        && test.values.single().is_some_and(|value| value != VACANT)
                };
                goal.tests()
                    .iter()
                    .filter(wanted)
                    .map(|test| test.var)
                    .collect()
            }
            _ => Vec::new(),
        };
        Layout {
            terrain,
            targets,
            has_walls,
            exits: self
                .exits
                .iter()
                .map(|exit| exit.drawn(&self.classes))
                .collect(),
            surface,
            paints: paints.collect(),
            turns,
            palette: context.palette.clone(),
            ..Layout::clone(&self.layout)
        }
    }

    pub fn scene_of(&self, contents: Vec<Content>, variables: Vec<Variable>) -> Scene {
        let layout = self.layout.clone();
        Scene::Board(fewest_scene::Board {
            layout,
            contents,
            variables,
        })
    }

    /// What a goal shows in a cell that may hold these values.
    pub fn goal_content(&self, values: Option<&fewest_model::ValueSet>) -> Content {
        let mut names = values
            .into_iter()
            .flat_map(|set| set.iter())
            .map(|value| self.classes.seen_as(value));
        match names
            .next()
            .filter(|&name| names.all(|other| other == name))
        {
            Some(EMPTY) => Content::Empty,
            name => name
                .and_then(|name| self.classes.id(name))
                .map_or(Content::Any, Content::Piece),
        }
    }
}
