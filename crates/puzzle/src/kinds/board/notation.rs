//! The ways that two communities write moves: `A+3` for sliding cars, and LURD for Sokoban.

use super::Board;
use super::blocks::placed;
use super::direction::Direction;
use super::geometry::CellId;
use super::position::anchors;
use super::steering::in_the_way;
use crate::language::error::Result;
use crate::language::file::{Table, keys, plain_form};
use crate::{State, Words, words};
use fewest_model::Step;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    /// A block's name, and how far it goes right or down.
    Rush,
    /// A letter for each direction that `@` takes, in capitals for a push.
    Lurd,
}

const PLAYER: &str = "@";
const LETTERS: [(char, isize, isize); 4] = [('l', 0, -1), ('u', -1, 0), ('r', 0, 1), ('d', 1, 0)];

impl Notation {
    pub fn read(table: &Table, board: &Board) -> Result<Option<Self>> {
        let Some(item) = table.get("notation") else {
            return Ok(None);
        };
        let is_square = board.layout.grid == fewest_scene::Grid::Square;
        let is_orthogonal = board
            .actions
            .iter()
            .all(|action| action.direction.is_some_and(Direction::is_orthogonal));
        let (notation, fits, needs) = if item.word(keys::NOTATIONS)? == "rush" {
            let is_along = board
                .rules
                .iter()
                .all(|rule| rule.along && rule.directions.is_empty());
            let needs = words!(
                "it needs blocks that move only `along`",
                "它要求滑块只沿 `along` 方向移动"
            );
            (Self::Rush, is_along, needs)
        } else {
            let player = board
                .classes
                .id(PLAYER)
                .map(|piece| board.classes.class_of_piece(piece).first);
            let is_players = board.rules.iter().all(|rule| match rule.pattern() {
                Some(pattern) => pattern.before[0].0 == super::pattern::Token::Piece(PLAYER.into()),
                None => {
                    matches!(rule.how, super::rules::How::Step)
                        && player.is_some()
                        && rule.pieces.single() == player
                }
            });
            let needs = words!(
                "it needs a square grid where `@` makes every move, by orthogonal steps and patterns",
                "它要求方格棋盘，且每一步都由 `@` 横竖走一格或按模式走"
            );
            (
                Self::Lurd,
                is_square && is_orthogonal && is_players && !board.layout.blocks,
                needs,
            )
        };
        if !board.exits.is_empty() {
            return Err(super::grid_keys::cannot_mix("notation", "exits", item.span));
        } else if fits {
            return Ok(Some(notation));
        }
        Err(item
            .error(words!(
                "this notation cannot write these moves",
                "这种记法写不出这些走法"
            ))
            .hint(needs))
    }

    pub fn write(self, board: &Board, before: &State, step: &Step) -> String {
        let actions = step.moves.iter().map(|&id| &board.actions[id]);
        if self == Self::Lurd {
            let letter = |action: &super::moves::Action| {
                let way = action.direction.map(|way| (way.down, way.right));
                let letter = LETTERS
                    .iter()
                    .find(|entry| Some((entry.1, entry.2)) == way)?
                    .0;
                let is_push = board.rules[action.rule].pattern().is_some();
                Some(if is_push {
                    letter.to_ascii_uppercase()
                } else {
                    letter
                })
            };
            return actions.filter_map(letter).collect();
        }
        let route = board.route(step);
        let (down, right) = board
            .geometry
            .displacement(route[0], route[route.len() - 1]);
        format!(
            "{}{:+}",
            board.piece_name(board.pieces(before)[route[0]]),
            down + right
        )
    }

    /// The cells of a move; `None` unless it is written in this notation.
    pub fn route(
        self,
        board: &Board,
        before: &State,
        written: &str,
    ) -> Option<Result<Vec<CellId>, Words>> {
        let (from, (down, right)) = match self {
            Self::Rush => match car_move(board, before, written)? {
                Ok(found) => found,
                Err(why) => return Some(Err(why)),
            },
            Self::Lurd => player_move(board, before, written)?,
        };
        let to = board.geometry.offset(from, (down, right));
        Some(to.map(|to| vec![from, to]).ok_or_else(in_the_way))
    }
}

/// A cell, and how far down and right its piece goes.
type Shift = (CellId, (isize, isize));

fn car_move(board: &Board, before: &State, written: &str) -> Option<Result<Shift, Words>> {
    let (name, distance) = written.split_at(written.rfind(|c| matches!(plain_form(c), '+' | '-'))?);
    let distance: i16 = distance
        .chars()
        .map(plain_form)
        .collect::<String>()
        .parse()
        .ok()?;
    let piece = board.classes.id(name);
    let Some(piece) = piece.or_else(|| board.classes.id(&name.to_uppercase())) else {
        return Some(Err(words!("there is no car {name}", "没有 {name} 这辆车")));
    };
    let (_, from) = anchors(before).find(|&(other, _)| other == piece)?;
    let class = board.classes.class_of_piece(piece);
    let is_upright = (board.rules[0].directions_for(class)).contains(Direction::towards(1, 0));
    let way = match is_upright {
        true => (distance.into(), 0),
        false => (0, distance.into()),
    };
    let to = board.geometry.offset(from, way);
    let fits = to.is_some_and(|to| placed(&board.geometry, class, to).is_some());
    Some(fits.then_some((from, way)).ok_or_else(in_the_way))
}

/// Whether it is a push follows from the position, since many programs write no capitals.
fn player_move(board: &Board, before: &State, written: &str) -> Option<Shift> {
    let letter = written.parse::<char>().ok()?.to_ascii_lowercase();
    let &(_, down, right) = LETTERS.iter().find(|entry| entry.0 == letter)?;
    let pieces = board.pieces(before);
    let from = pieces
        .iter()
        .position(|&piece| board.piece_name(piece) == PLAYER)?;
    let is_push = board
        .geometry
        .offset(from, (down, right))
        .is_some_and(|next| pieces[next].is_some());
    let pattern = board
        .rules
        .iter()
        .find_map(|rule| rule.pattern())
        .filter(|_| is_push);
    let reach = pattern.map_or(1, |pattern| pattern.before.len() as isize - 1);
    Some((from, (down * reach, right * reach)))
}
