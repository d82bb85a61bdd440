//! Which move of a board a direction stands for: a named piece's, a walker's or the gap's.

use super::Board;
use super::direction::Direction;
use super::geometry::CellId;
use super::piece_classes::{PieceId, VACANT};
use super::position::anchors;
use super::rules::How;
use crate::answers::grammar::Misfit;
use crate::{State, Words, words};
use fewest_model::{Interpreter, Meter, Model, MoveId, Step};
use fewest_scene::Grid;

/// Whom a direction moves when it stands alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Steering {
    /// The one piece that can move at all.
    Walker,
    /// Every piece at once.
    Everything,
    /// The one gap, or the tile that fills it.
    Gap,
}

/// How a verb says that a piece goes.
#[derive(Clone, Copy)]
pub(super) enum Gait {
    Step,
    Jump,
}

const ARROWS: [char; 8] = ['↑', '↓', '←', '→', '↖', '↗', '↙', '↘'];

pub(super) fn in_the_way() -> Words {
    words!("a wall or the edge is in the way", "前面是墙或棋盘边缘")
}

fn by_its_cell() -> Misfit {
    Misfit::Ambiguous(words!(
        "say by its cell which piece goes",
        "请用格子写明是哪个棋子"
    ))
}

fn is_gone() -> Words {
    words!("that piece is not on the board", "这个棋子不在棋盘上")
}

pub(super) fn is_legal(model: &Model, state: &State, id: MoveId) -> bool {
    model.moves[id].condition.holds(&state.values) != Ok(false)
}

impl Board {
    /// The moves that begin on each cell.
    fn moves_from(&self) -> &[Vec<MoveId>] {
        self.moves_from.get_or_init(|| {
            let mut moves = vec![Vec::new(); self.geometry.len()];
            for (id, action) in self.actions.iter().enumerate() {
                moves[action.from].push(id);
            }
            moves
        })
    }

    pub fn steering(&self, model: &Model) -> Option<Steering> {
        let find = || {
            let rules = || self.rules.iter().filter(|rule| !rule.is_consequence);
            if rules().all(|rule| rule.together) {
                return Some(Steering::Everything);
            }
            let mut can_move = vec![false; self.classes.size() as usize];
            for (action, rule) in self.actions.iter().zip(&model.moves) {
                let movers = action
                    .direction
                    .and(rule.condition.values_of(action.from))?;
                movers
                    .iter()
                    .for_each(|value| can_move[value as usize] = true);
            }
            let cells = || model.start[..self.geometry.len()].iter();
            let only_steps = rules().all(|rule| matches!(rule.how, How::Step) && !rule.together);
            if cells().filter(|&&value| can_move[value as usize]).count() == 1 {
                (!can_move[VACANT as usize]).then_some(Steering::Walker)
            } else {
                let has_one_gap = cells().filter(|&&value| value == VACANT).count() == 1;
                (has_one_gap && only_steps && !self.layout.blocks && !self.removes_pieces())
                    .then_some(Steering::Gap)
            }
        };
        *self.steering.get_or_init(find)
    }

    /// The text of one of the model's moves.
    pub fn text_of(&self, id: MoveId) -> String {
        let action = &self.actions[id];
        let own = self.group_move_text(action);
        own.unwrap_or_else(|| match action.is_exit() {
            true => self.written_route(&[action.from], true),
            false => self.route_text(&[action.from, action.to]),
        })
    }

    /// The cells whose piece has a move of its own from there, legal or not.
    fn walkers<'a>(&'a self, model: &'a Model, state: &'a State) -> impl Iterator<Item = CellId> {
        let moves_from = self.moves_from();
        let occupied = (0..self.geometry.len()).filter(|&cell| state.values[cell] != VACANT);
        occupied.filter(move |&cell| {
            let movers = moves_from[cell]
                .iter()
                .filter_map(|&id| model.moves[id].condition.values_of(cell));
            movers
                .into_iter()
                .any(|movers| movers.contains(state.values[cell]))
        })
    }

    /// Where a move takes its piece. A pattern of several rows need not take it the way that it faces.
    fn way_of(&self, id: MoveId) -> Option<Direction> {
        let action = &self.actions[id];
        let is_free_form =
            self.rules[action.rule].pattern().is_some() && self.layout.grid == Grid::Square;
        match self.geometry.displacement(action.from, action.to) {
            (down, right) if is_free_form && (down == 0) != (right == 0) => {
                Some(Direction::towards(down, right))
            }
            _ => action.direction,
        }
    }

    /// The text of the one of `moves` that can be made. If none can, it is that of the nearest to
    /// being legal, so that the rule it breaks can be named.
    fn only_move(
        &self,
        model: &Model,
        state: &State,
        moves: impl Iterator<Item = MoveId> + Clone,
    ) -> Option<Result<String, Misfit>> {
        let mut legal = moves.clone().filter(|&id| is_legal(model, state, id));
        if let Some(first) = legal.next() {
            let (text, result) = (self.text_of(first), |id| model.attempt(&state.values, id));
            let differs = |&id: &MoveId| self.text_of(id) != text && result(id) != result(first);
            let Some(other) = legal.find(differs).map(|id| self.text_of(id)) else {
                return Some(Ok(text));
            };
            return Some(Err(Misfit::Ambiguous(words!(
                "it could be {text} or {other}: say which piece goes, and how far",
                "可能是 {text}，也可能是 {other}，请写明哪个棋子走多远"
            ))));
        }
        // A blocked push says more than the step that it would have been.
        let unmet = |&id: &MoveId| {
            let tests = model.moves[id].condition.tests();
            let failed = tests
                .iter()
                .filter(|test| !test.values.contains(state.values[test.var]));
            (failed.count(), std::cmp::Reverse(tests.len()))
        };
        moves.min_by_key(unmet).map(|id| Ok(self.text_of(id)))
    }

    /// The move that goes this way into the one gap, from a cell that `is_source` accepts.
    pub fn fill_gap(
        &self,
        model: &Model,
        state: &State,
        is_source: impl Fn(CellId) -> bool,
        way: Direction,
        gait: Option<Gait>,
    ) -> Result<String, Misfit> {
        let gap = self.gap(state);
        let arrives = |&id: &MoveId| {
            let action = &self.actions[id];
            action.to == gap && action.direction == Some(way) && is_source(action.from)
        };
        let is_step = |&id: &MoveId| matches!(self.rules[self.actions[id].rule].how, How::Step);
        let (steps, jumps): (Vec<_>, Vec<_>) =
            (0..self.actions.len()).filter(arrives).partition(is_step);
        let can_make = |moves: &[MoveId]| moves.iter().any(|&id| is_legal(model, state, id));
        let moves = match gait {
            // "Move" may have been meant for the jump.
            Some(Gait::Step) if !can_make(&steps) && can_make(&jumps) => {
                return Err(Misfit::Ambiguous(words!(
                    "no piece can step that way: say \"jump\" for a jump",
                    "没有棋子能往这个方向走一格；如果是跳，请写明“跳”"
                )));
            }
            Some(Gait::Step) => steps,
            Some(Gait::Jump) => jumps,
            None => [steps, jumps].concat(),
        };
        let none = || {
            words!(
                "no piece can go that way into the gap",
                "没有棋子能往这个方向进入空位"
            )
        };
        (self.only_move(model, state, moves.into_iter())).unwrap_or_else(|| Err(none().into()))
    }

    /// The text of the one move that goes this way from one of `cells`.
    pub fn heading(
        &self,
        model: &Model,
        state: &State,
        cells: &[CellId],
        direction: Direction,
    ) -> Result<String, Misfit> {
        let moves_from = self.moves_from();
        let moves = cells.iter().flat_map(|&cell| &moves_from[cell]).copied();
        let moves = moves.filter(|&id| self.way_of(id) == Some(direction));
        if let Some(found) = self.only_move(model, state, moves) {
            return found;
        }
        let ahead = cells
            .first()
            .and_then(|&cell| Some([cell, self.geometry.neighbour(cell, direction)?]));
        Ok(self.route_text(&ahead.ok_or_else(in_the_way)?))
    }

    /// The move for a direction that stands alone. With a gap, it is the gap's direction.
    pub fn steer(
        &self,
        model: &Model,
        state: &State,
        direction: Direction,
    ) -> Result<String, Misfit> {
        match self.steering(model) {
            Some(Steering::Gap) => {
                let gap = self.gap(state);
                let tile = self
                    .geometry
                    .neighbour(gap, direction)
                    .ok_or_else(in_the_way)?;
                Ok(self.route_text(&[tile, gap]))
            }
            Some(Steering::Everything) => {
                let id = self
                    .actions
                    .iter()
                    .position(|action| action.direction == Some(direction));
                let none = || words!("no move goes that way", "没有往这个方向的走法");
                Ok(self.text_of(id.ok_or_else(none)?))
            }
            _ => self.heading(
                model,
                state,
                &Vec::from_iter(self.walkers(model, state)),
                direction,
            ),
        }
    }

    pub fn gap(&self, state: &State) -> CellId {
        state
            .values
            .iter()
            .position(|&value| value == VACANT)
            .unwrap_or(0)
    }

    /// An arrow for each move, if each reads back as that move.
    pub fn arrow_line(
        &self,
        model: &Model,
        steps: &mut dyn Iterator<Item = (State, Step)>,
    ) -> Option<String> {
        let steering = self.steering(model).filter(|_| self.notation.is_none())?;
        let is_leap = self
            .rules
            .iter()
            .any(|rule| matches!(rule.how, How::Leap(..)));
        if steering == Steering::Gap || is_leap {
            return None;
        }
        let mut line = String::new();
        for (mut here, step) in steps {
            for (place, &id) in step.moves.iter().enumerate() {
                if place > 0 {
                    here.values = model.after(&here.values, step.moves[place - 1]);
                }
                let direction = self.actions[id].direction?;
                self.steer(model, &here, direction).ok()?;
                let (down, right) = self
                    .geometry
                    .displacement(self.actions[id].from, self.actions[id].to);
                // A pattern of several rows need not take its piece the way that it faces.
                let is_astray =
                    (down != 0 || right != 0) && Direction::towards(down, right) != direction;
                if steering == Steering::Walker && is_astray && self.layout.grid == Grid::Square {
                    return None;
                }
                line.push(ARROWS[direction.index()]);
            }
        }
        Some(line).filter(|line| !line.is_empty())
    }

    pub fn has_slides(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| matches!(rule.how, How::Slide | How::Glide { .. } | How::Jump(_)))
    }

    /// The first cell of each piece of this name.
    pub fn cells_of(&self, state: &State, piece: PieceId) -> Vec<CellId> {
        let block = Vec::from_iter(
            anchors(state)
                .filter(|&(other, _)| self.classes.names[other] == self.classes.names[piece])
                .map(|(_, cell)| cell),
        );
        let value = self.classes.class_of_piece(piece).first;
        match self.layout.blocks {
            true => block,
            false => (0..self.geometry.len())
                .filter(|&cell| state.values[cell] == value)
                .collect(),
        }
    }

    /// The first cell of the piece that covers `cell`.
    pub fn anchor_on(&self, state: &State, cell: CellId) -> CellId {
        let value = state.values[cell];
        let class = (value != VACANT).then(|| self.classes.class_of_value(value));
        let part = class.map(|class| class.shape[(value - class.first) as usize]);
        part.and_then(|(down, right)| self.geometry.offset(cell, (-down, -right)))
            .unwrap_or(cell)
    }

    /// The move of one of the pieces on `cells` in a direction; if `far` is given, by so many cells.
    pub fn go(
        &self,
        model: &Model,
        state: &State,
        cells: &[CellId],
        way: Direction,
        far: Option<usize>,
    ) -> Result<String, Misfit> {
        if cells.is_empty() && self.removes_pieces() {
            return Err(is_gone().into());
        }
        let (Some(far), &[from]) = (far, cells) else {
            return match far {
                None => self.heading(model, state, cells, way),
                Some(_) => Err(by_its_cell()),
            };
        };
        let cells = std::iter::successors(Some(from), |&cell| self.geometry.neighbour(cell, way));
        let route = Vec::from_iter(cells.take(far.min(self.geometry.len()) + 1));
        let to = *route.get(far).ok_or_else(in_the_way)?;
        let moves = &self.moves_from()[from];
        let is_one_move = self.has_slides()
            && moves
                .iter()
                .any(|&id| self.actions[id].to == to && is_legal(model, state, id));
        let only_steps =
            !is_one_move && self.rules.iter().any(|rule| matches!(rule.how, How::Step));
        Ok(self.route_text(&if only_steps { route } else { vec![from, to] }))
    }

    /// The step by which one of the pieces on `cells` leaves the board, by `side` if that is given.
    pub fn leave(
        &self,
        model: &Model,
        state: &State,
        cells: &[CellId],
        side: Option<Direction>,
    ) -> Result<String, Misfit> {
        let &first = cells.first().ok_or_else(is_gone)?;
        let (mut texts, interpreter) = (Vec::new(), Interpreter::new(model, Meter::default()));
        // A fault is reported when the move is made.
        _ = interpreter.find_step(&state.values, |step| {
            let from = self.actions[step.moves[0]].from;
            let is_new = cells.contains(&from) && texts.iter().all(|&(other, _)| other != from);
            let exit = self
                .exit_of(step)
                .filter(|exit| side.is_none() || exit.direction == side);
            texts.extend(
                exit.filter(|_| is_new)
                    .map(|_| (from, self.written_route(&self.route(step), true))),
            );
            texts.len() == cells.len().min(2)
        });
        match (texts.pop(), texts.pop(), side) {
            (Some((_, text)), None, _) => Ok(text),
            (Some(_), Some(_), _) => Err(by_its_cell()),
            (None, _, None) => Ok(self.written_route(&[first], true)),
            (None, _, Some(side)) => Err(words!(
                "that piece cannot leave by the {edge} edge",
                "这个棋子不能从{edge}出去",
                edge = side.edge_words()
            )
            .into()),
        }
    }

    /// The move that takes one of the pieces on `cells` to a cell.
    pub fn arrive(
        &self,
        model: &Model,
        state: &State,
        cells: &[CellId],
        to: CellId,
    ) -> Result<String, Misfit> {
        let can_arrive = |&&from: &&CellId| {
            let mut moves = self.moves_from()[from].iter();
            moves.any(|&id| self.actions[id].to == to && is_legal(model, state, id))
        };
        let cell = self.geometry.name(to);
        match (cells, &Vec::from_iter(cells.iter().filter(can_arrive))[..]) {
            (&[from], _) | (_, &[&from]) => Ok(self.route_text(&[from, to])),
            (_, []) => Err(words!(
                "no such piece can go to {cell}",
                "没有这样的棋子能走到 {cell}"
            )
            .into()),
            _ => Err(Misfit::Ambiguous(words!(
                "several such pieces can go to {cell}: say from which cell",
                "有好几个这样的棋子都能走到 {cell}，请写明从哪一格出发"
            ))),
        }
    }
}
