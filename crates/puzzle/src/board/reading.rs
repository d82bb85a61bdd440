//! Moves of a board as people write them: "a1 → a3", "slide B down 3", "5", "up", `2(rL)`.

use super::Board;
use super::direction::Direction;
use super::geometry::{cell_name, parse_cell_name};
use super::lurd::{MOST_LETTERS, of_letter};
use super::notation::Notation;
use super::piece_classes::{PieceId, VACANT};
use super::rules::How;
use super::steering::Steering;
use crate::grammar::{Convention, Cursor, Lexicon, Phrase, Sort, Term, Unit, Vocabulary};
use crate::words;
use fewest_model::Model;

#[rustfmt::skip]
const WORDS: &Vocabulary = &[
    (Term::Direction(-1, 0), "up|u|upward|upwards|north|↑|⬆|^|上|北"),
    (Term::Direction(1, 0), "down|d|downward|downwards|south|↓|⬇|v|下|南"),
    (Term::Direction(0, -1), "left|l|west|←|⬅|<|左|西"),
    (Term::Direction(0, 1), "right|r|east|右|东"),
    (Term::Verb, "step|steps|jump|jumps|slide|slides|slid|glide|glides|leap|leaps|hop|hops|push|pushes|walk|walks|\
        swap|drive|roll|rolls|tilt|swipe|shift|press|tap|click|toggle|跳|滑|滑到底|滑动|推|跃|开|滚|点|点击|按"),
    (Term::PieceNoun, "tile|piece|car|truck|block|peg|robot|knight|number|player|车|棋子|滑块|数字|号"),
    (Term::Gap, "blank|gap|space|empty|empty space|blank tile|hole|0|空格|空位|空白"),
    (Term::Unit, "cell|cells|square|squares|space|spaces|step|steps|格|步"),
    (Term::At, "at|on|in|位于|在"),
    (Term::And, "with|和|与"),
    (Term::Over, "over|跳过|越过"),
    (Term::Place(0), "row|行"),
    (Term::Place(1), "column|col|列"),
    (Term::Filler, "by|cell|第"),
];

#[rustfmt::skip]
const DIAGONALS: &Vocabulary = &[
    (Term::Direction(-1, -1), "up-left|northwest|↖|左上"),
    (Term::Direction(-1, 1), "up-right|northeast|↗|右上"),
    (Term::Direction(1, -1), "down-left|southwest|↙|左下"),
    (Term::Direction(1, 1), "down-right|southeast|↘|右下"),
];

/// Pieces that are named by the initial of a colour.
const ROBOTS: [(&str, &str); 4] = [
    ("R", "red|红"),
    ("G", "green|绿"),
    ("Y", "yellow|黄"),
    ("B", "blue|蓝"),
];

/// A row, and a place in it. It need not be on the board.
type Square = (usize, usize);

/// "up", "to the left", "向上", "→".
fn direction(cursor: &mut Cursor) -> Option<Direction> {
    cursor.attempt(|cursor| {
        cursor.has(Term::To);
        let way = cursor.find(|cursor| {
            if cursor.sort() == Some(Sort::Arrow) && cursor.is_arrow_a_direction() {
                cursor.advance();
                return Some(Direction::towards(0, 1));
            }
            cursor.term_here(|term| match term {
                Term::Direction(down, right) => Some(Direction { down, right }),
                _ => None,
            })
        })?;
        // In Chinese the verb comes after it.
        cursor.saw_verb |= !cursor.text().is_ascii() && cursor.has_here(Term::Verb);
        Some(way)
    })
}

/// "3", "× 3", "twice", "3 cells".
fn distance(cursor: &mut Cursor) -> Option<usize> {
    cursor.attempt(|cursor| {
        cursor.has_here(Term::Times);
        let count = cursor
            .count()
            .filter(|&count| (1..=MOST_LETTERS).contains(&count))?;
        _ = cursor.has_here(Term::Unit) || cursor.has_here(Term::Times);
        Some(count)
    })
}

impl Board {
    pub fn own_lexicon(&self) -> Lexicon {
        let mut lexicon = Lexicon::default();
        lexicon.add_words(WORDS);
        if self
            .actions
            .iter()
            .filter_map(|action| action.direction)
            .any(|way| !way.is_orthogonal())
        {
            lexicon.add_words(DIAGONALS);
        }
        // Blocks that share a name go by one of them.
        for name in &self.classes.names {
            self.classes
                .id(name)
                .inspect(|&piece| lexicon.add(name, Term::Piece(piece)));
        }
        for (initial, colour) in ROBOTS.into_iter().filter(|_| !self.layout.blocks) {
            self.classes
                .id(initial)
                .inspect(|&piece| lexicon.add_words(&[(Term::Piece(piece), colour)]));
        }
        lexicon
    }
}

/// The forms that a board's moves take.
pub(super) struct Grammar<'a> {
    pub board: &'a Board,
    model: &'a Model,
    pub steering: Option<Steering>,
}

impl<'a> Grammar<'a> {
    pub fn phrase(board: &'a Board, model: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let steering = board.steering(model);
        let grammar = Self {
            board,
            model,
            steering,
        };
        cursor.longest([
            &|it| grammar.by_cells(it, None, None),
            &|it| grammar.by_piece(it),
            &|it| grammar.by_direction(it),
            &|it| grammar.by_letters(it),
            &|it| grammar.by_line(it),
        ])
    }

    /// "b4", "row 4, column 2", or the same two numbers in brackets.
    fn square(&self, cursor: &mut Cursor) -> Option<Square> {
        let named = cursor.find(|cursor| {
            let letters = cursor
                .token_here(Sort::Word)
                .filter(|letters| letters.chars().count() <= 3)?;
            let digits = cursor
                .is_glued()
                .then(|| cursor.token_here(Sort::Number))??;
            let (row, index) = parse_cell_name(&[letters, digits].concat())?;
            // Far outside the board it is some other word, such as `r3` for three steps right.
            let rows = &self.board.geometry.rows;
            let is_near = row <= rows.len() && rows.iter().any(|row| index <= row.len());
            is_near.then_some((row, index))
        });
        let pair = |cursor: &mut Cursor| {
            let is_told = cursor.has(Term::Place(0));
            let row = cursor.find(Cursor::digits_here)?;
            let is_sound = match is_told {
                true => cursor.has(Term::Place(1)),
                false => cursor.unit == Some(Unit::Tuple),
            };
            let index = cursor.find(Cursor::digits_here).filter(|_| is_sound)?;
            let mut options = [Convention::FromZero, Convention::FromOne];
            options.rotate_left(is_told.into());
            let first = usize::from(cursor.convention(&options) == Convention::FromOne);
            let square = (row.checked_sub(first)?, index.checked_sub(first)?);
            self.board
                .geometry
                .rows
                .get(square.0)?
                .get(square.1)
                .map(|_| square)
        };
        if named.is_some() || self.steering == Some(Steering::Gap) {
            return named;
        }
        cursor.bracketed(pair).or_else(|| cursor.attempt(pair))
    }

    /// A route, a cell and a direction, or a cell alone. `piece` must stand on the first cell, and
    /// go the way that was `told`.
    fn by_cells(
        &self,
        cursor: &mut Cursor,
        piece: Option<PieceId>,
        told: Option<Direction>,
    ) -> Option<Phrase<'a>> {
        let (board, model) = (self.board, self.model);
        _ = cursor.has(Term::PieceNoun);
        _ = cursor.has(Term::From) || cursor.has(Term::At);
        let mut route = vec![self.square(cursor)?];
        let is_tap = board
            .rules
            .iter()
            .any(|rule| matches!(rule.how, How::Toggle(_)));
        let over = cursor.attempt(|it| it.has(Term::Over).then(|| self.square(it))?);
        let mut manner = None;
        let mut onward = |cursor: &mut Cursor| {
            let connector = cursor.connector();
            let is_linked =
                connector.is_some() || !is_tap && (cursor.unit.is_some() || cursor.is_glued());
            let square = self.square(cursor).filter(|_| is_linked)?;
            // In `a1-a2 -> b1-a1`, the arrow stands between two moves.
            (*manner.get_or_insert(connector) == connector
                && (connector.is_some()
                    || route.len() == 1
                    || self.steering == Some(Steering::Walker)))
            .then_some(())?;
            route.push(square);
            Some(())
        };
        while cursor.attempt(&mut onward).is_some() {}
        let way = (route.len() == 1).then(|| direction(cursor)).flatten();
        let far = way.and_then(|_| distance(cursor));
        let steering = self.steering;
        if route.len() == 1 && way.is_none() && !is_tap && steering != Some(Steering::Gap) {
            return None;
        }
        Some(Phrase::one(move |state| {
            let cell = |&(row, index): &Square| {
                board.geometry.cell_in_row(row, index).ok_or_else(|| {
                    let name = cell_name(row, index);
                    words!(
                        "{name} is not a cell of the board",
                        "棋盘上没有 {name} 这一格"
                    )
                })
            };
            let route = route.iter().map(cell).collect::<Result<Vec<_>, _>>()?;
            if let Some(piece) = piece.filter(|&piece| {
                board.piece_name(board.pieces(state)[route[0]]) != board.classes.names[piece]
            }) {
                let (name, cell) = (&board.classes.names[piece], board.geometry.name(route[0]));
                return Err(words!("{name} is not on {cell}", "{name} 不在 {cell}").into());
            }
            if let (Some(over), &[from, to, ..]) = (&over, &route[..]) {
                let (first, second) = (
                    board.geometry.displacement(from, cell(over)?),
                    board.geometry.displacement(cell(over)?, to),
                );
                if Direction::towards(first.0, first.1) != Direction::towards(second.0, second.1) {
                    let name = cell_name(over.0, over.1);
                    return Err(words!("it does not pass over {name}", "它没有越过 {name}").into());
                }
            }
            if let (Some(told), &[from, .., to]) = (told, &route[..]) {
                let (down, right) = board.geometry.displacement(from, to);
                if Direction::towards(down, right) != told
                    && board.layout.grid == fewest_scene::Grid::Square
                {
                    return Err(
                        words!("that is not {way}", "这不是往{way}", way = told.words()).into(),
                    );
                }
            }
            match (way, &route[..]) {
                (Some(way), _) => {
                    board.go(model, state, &[board.anchor_on(state, route[0])], way, far)
                }
                (None, &[cell]) if is_tap => Ok(board.geometry.name(cell).to_owned()),
                (None, &[tile]) => Ok(board.route_text(&[tile, board.gap(state)])),
                // A push is written by the ends of its pattern, but told by where the walker goes.
                (None, &[from, to])
                    if steering == Some(Steering::Walker) && state.values[to] != VACANT =>
                {
                    let (down, right) = board.geometry.displacement(from, to);
                    let way = Direction::towards(down, right);
                    match from != to && board.geometry.neighbour(from, way) == Some(to) {
                        true => board.heading(model, state, &[from], way),
                        false => Ok(board.route_text(&route)),
                    }
                }
                (None, route) => Ok(board.route_text(route)),
            }
        }))
    }

    /// A piece, then where it goes: cells, a direction with a distance, or for a tile nothing.
    fn by_piece(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let (board, model) = (self.board, self.model);
        let has_gap = self.steering == Some(Steering::Gap);
        board
            .rules
            .iter()
            .find(|rule| rule.moves_one_piece() || rule.pattern().is_some())?;
        cursor.attempt(|it| (has_gap && it.has(Term::Gap) && it.has(Term::And)).then_some(()));
        cursor.has(Term::PieceNoun);
        // `AR3` is car A, three cells right.
        let fused = |cursor: &mut Cursor| {
            let (name, letter) = cursor
                .token_here(Sort::Word)?
                .split_at_checked(1)
                .filter(|_| self.steering.is_none())?;
            Some((
                board.classes.id(name)?,
                Some(of_letter(letter.parse().ok()?)?),
            ))
        };
        let (piece, fused) = cursor
            .piece()
            .map(|piece| (piece, None))
            .or_else(|| cursor.find(fused))?;
        cursor.attempt(|it| (!it.text().is_ascii() && it.has_here(Term::PieceNoun)).then_some(()));
        let cells = move |state: &crate::State| board.cells_of(state, piece);
        let by_route = |cursor: &mut Cursor| {
            let told = cursor.attempt(|it| direction(it).filter(|_| it.saw_verb));
            let by_cells = |it: &mut Cursor| self.by_cells(it, Some(piece), told);
            cursor.bracketed(by_cells).or_else(|| by_cells(cursor))
        };
        let by_target = |cursor: &mut Cursor| {
            let (row, index) = cursor.connector().and_then(|_| self.square(cursor))?;
            let to = board.geometry.cell_in_row(row, index)?;
            Some(Phrase::one(move |state| {
                board.arrive(model, state, &cells(state), to)
            }))
        };
        let by_sign = |cursor: &mut Cursor| {
            let (sign, far) = (cursor.sign_here("+-")?, cursor.digits_here()?);
            let text = format!("{}{sign}{far}", board.classes.names[piece]);
            (board.notation == Some(Notation::Rush)).then(|| Phrase::text(text))
        };
        let by_way = |cursor: &mut Cursor| {
            // Among numbered tiles, a number after a direction is the next tile.
            let distance = |it: &mut Cursor| it.attempt(|it| distance(it).filter(|_| !has_gap));
            let early = distance(cursor);
            let way = fused.or_else(|| direction(cursor))?;
            let far = early.or_else(|| distance(cursor));
            Some(match self.steering {
                Some(Steering::Walker) if !board.has_slides() => {
                    Phrase::many(far.unwrap_or(1), move |_, state| {
                        board.heading(model, state, &cells(state), way)
                    })
                }
                _ => Phrase::one(move |state| board.go(model, state, &cells(state), way, far)),
            })
        };
        let alone = |_: &mut Cursor| {
            has_gap.then(|| {
                Phrase::one(move |state| {
                    board.arrive(model, state, &cells(state), board.gap(state))
                })
            })
        };
        let phrase = match fused {
            Some(_) => by_way(cursor),
            None => cursor.longest([&by_route, &by_target, &by_sign, &by_way, &alone]),
        }?;
        let into_gap = |it: &mut Cursor| {
            (it.has(Term::To) || it.has(Term::And)) && it.has(Term::Gap) && direction(it).is_none()
        };
        cursor.attempt(|it| (has_gap && into_gap(it)).then_some(()));
        Some(phrase)
    }

    /// A shift: "row 2 left", "column b up", "第 2 列向上".
    fn by_line(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let is_shift = |rule: &super::rules::Rule| matches!(rule.how, How::Shift);
        self.board.rules.iter().any(is_shift).then_some(())?;
        let noun = |it: &mut Cursor| {
            it.term(|term| match term {
                Term::Place(axis) => Some(axis),
                _ => None,
            })
        };
        let axis = noun(cursor);
        let number = cursor.find(Cursor::number_here);
        let letter =
            |it: &mut Cursor| Some(parse_cell_name(&format!("{}1", it.token_here(Sort::Word)?))?.1);
        let index = match number {
            Some(number) => {
                let first = cursor.convention(&[Convention::FromOne, Convention::FromZero])
                    == Convention::FromOne;
                number.checked_sub(first.into())?
            }
            None => cursor.attempt(letter)?,
        };
        let axis = axis.or_else(|| noun(cursor));
        cursor.sign_here("-");
        let way = direction(cursor)?;
        let is_column = way.down != 0;
        let line = match is_column {
            true => cell_name(0, index).replace('1', ""),
            false => (number.and(index.checked_add(1))?).to_string(),
        };
        let text = format!("{line}-{}", way.name());
        // A bare number after it may be the next row.
        let count = cursor
            .attempt(|it| distance(it).filter(|_| it.unit.is_some()))
            .unwrap_or(1);
        let is_known = (0..self.board.actions.len()).any(|id| self.board.text_of(id) == text);
        (is_known && axis.is_none_or(|axis| (axis == 1) == is_column))
            .then(|| Phrase::many(count, move |_, _| Ok(text.clone())))
    }

    /// Whether a direction is turned round to give the gap's.
    pub fn is_reversed(&self, cursor: &mut Cursor) -> bool {
        self.steering == Some(Steering::Gap)
            && cursor.convention(&[Convention::Gap, Convention::Tile]) == Convention::Tile
    }

    pub fn steered(
        &self,
        count: usize,
        way: impl Fn(usize) -> Direction + 'a,
        is_reversed: bool,
    ) -> Phrase<'a> {
        let (board, model) = (self.board, self.model);
        Phrase::many(count, move |index, state| {
            board.steer(
                model,
                state,
                if is_reversed {
                    way(index).reversed()
                } else {
                    way(index)
                },
            )
        })
    }

    /// "up", "move the blank left twice", "2 steps right".
    fn by_direction(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let has_gap = self.steering? == Steering::Gap;
        let names_gap = has_gap && cursor.has(Term::Gap);
        cursor.has(Term::PieceNoun);
        let early = cursor.attempt(|it| distance(it).filter(|_| !has_gap));
        let is_letter = |it: &mut Cursor| {
            it.text().len() == 1 && it.text().chars().all(|c| of_letter(c).is_some())
        };
        if !names_gap && is_letter(cursor) {
            return None;
        }
        let way = direction(cursor)?;
        let count = early.or_else(|| distance(cursor)).unwrap_or(1);
        let is_reversed = !names_gap && self.is_reversed(cursor);
        Some(self.steered(count, move |_| way, is_reversed))
    }
}
