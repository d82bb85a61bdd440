//! Moves of a board as people write them: "a1 → a3", "4-1", "slide B down 3", "5", "row 2 left".

use super::Board;
use super::direction::Direction;
use super::geometry::{cell_name, parse_cell_name};
use super::lurd::of_letter;
use super::notation::Notation;
use super::piece_classes::{PieceId, VACANT};
use super::reading_directions::{distance, is_at_letter};
use super::rules::How;
use super::steering::Steering;
use crate::answers::grammar::{
    Convention, Cursor, Lexicon, Misfit, Phrase, Sort, Term, Unit, Vocabulary,
};
use crate::words;
use fewest_model::Model;

#[rustfmt::skip]
const WORDS: &Vocabulary = &[
    (Term::Direction(-1, 0), "up|u|upward|upwards|north|↑|⬆|^|上|北"),
    (Term::Direction(1, 0), "down|d|downward|downwards|south|↓|⬇|v|下|南"),
    (Term::Direction(0, -1), "left|l|west|←|⬅|<|左|西"),
    (Term::Direction(0, 1), "right|r|east|右|东"),
    (Term::Verb, "step|steps|jump|jumps|slide|slides|slid|glide|glides|leap|leaps|hop|hops|push|pushes|walk|walks|\
        swap|drive|roll|rolls|tilt|swipe|shift|press|tap|click|toggle|跳|跳跃|跳动|滑|滑到底|滑动|推|跃|开|滚|点|点击|按"),
    (Term::PieceNoun, "tile|piece|car|truck|block|peg|robot|knight|number|player|车|棋子|滑块|数字|号"),
    (Term::Jump, "jump|jumps|hop|hops|leap|leaps|跳|跳跃|跳动|跃"),
    (Term::Gap, "blank|gap|space|empty|empty space|blank space|blank tile|empty tile|hole|0|空格|空位|空白"),
    (Term::Tile, "tile|tiles|piece|pieces|棋子|滑块|数字"),
    (Term::Bearing, "direction|directions|方向"),
    (Term::Unit, "cell|cells|square|squares|space|spaces|step|steps|格|步"),
    (Term::At, "at|on|in|位于|在"),
    (Term::And, "with|和|与"),
    (Term::Over, "over|跳过|越过"),
    (Term::Place(0), "row|行"),
    (Term::Place(1), "column|col|列"),
    (Term::Filler, "by|cell|position|位置|第"),
];

#[rustfmt::skip]
const DIAGONALS: &Vocabulary = &[
    (Term::Direction(-1, -1), "up-left|northwest|nw|↖|左上"),
    (Term::Direction(-1, 1), "up-right|northeast|ne|↗|右上"),
    (Term::Direction(1, -1), "down-left|southwest|sw|↙|左下"),
    (Term::Direction(1, 1), "down-right|southeast|se|↘|右下"),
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

/// The number of the first row, column or cell.
fn first_number(cursor: &mut Cursor, is_likely_one: bool) -> usize {
    let mut options = [Convention::FromZero, Convention::FromOne];
    options.rotate_left(is_likely_one.into());
    usize::from(cursor.convention(&options) == Convention::FromOne)
}

impl Board {
    pub fn has_diagonals(&self) -> bool {
        let mut ways = self.actions.iter().filter_map(|action| action.direction);
        ways.any(|way| !way.is_orthogonal())
    }

    pub fn own_lexicon(&self) -> Lexicon {
        let mut lexicon = Lexicon::default();
        lexicon.add_words(WORDS);
        if self.has_diagonals() {
            lexicon.add_words(DIAGONALS);
        }
        self.add_group_words(&mut lexicon);
        // Blocks that share a name go by one of them.
        for name in &self.classes.names {
            self.classes
                .id(name)
                .inspect(|&piece| lexicon.add_name(name, Term::Piece(piece)));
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
    pub model: &'a Model,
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
            &|it| grammar.by_paint(it),
            &|it| grammar.by_cells(it, None, None),
            &|it| grammar.by_piece(it),
            &|it| grammar.by_direction(it),
            &|it| grammar.by_gait(it),
            &|it| grammar.by_letters(it),
            &|it| grammar.by_line(it),
            &|it| grammar.by_name(it),
            &|it| grammar.by_glued_names(it),
        ])
    }

    /// "b4", "row 4, column 2", or the same two numbers in brackets.
    pub fn square(&self, cursor: &mut Cursor) -> Option<Square> {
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
            let first = first_number(cursor, is_told);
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

    /// Whether cells may go by their numbers in reading order, as on peg boards and in one row.
    fn numbers_cells(&self) -> bool {
        let board = self.board;
        let has_jumps = || {
            board
                .rules
                .iter()
                .any(|rule| matches!(rule.how, How::Jump(_)))
        };
        let is_number = |name: &String| name.parse::<usize>().is_ok();
        self.steering.is_none()
            && !board.layout.blocks
            && (board.geometry.rows.len() == 1 || has_jumps())
            && !board.classes.names.iter().any(is_number)
    }

    /// "4", "hole 4", "4 号".
    fn numbered_square(&self, cursor: &mut Cursor) -> Option<Square> {
        let number = cursor.find(|it| {
            _ = it.sort() == Some(Sort::Word) && it.has_here(Term::Gap);
            it.digits_here()
        })?;
        _ = !cursor.text().is_ascii() && cursor.has_here(Term::PieceNoun);
        let first = first_number(cursor, cursor.unit != Some(Unit::Tuple));
        let cell = self.board.layout.cells.get(number.checked_sub(first)?)?;
        parse_cell_name(&cell.name)
    }

    /// A route, a cell and a direction, or a cell alone. `piece` must stand on the first cell, and
    /// go the way that was `told`.
    fn by_cells(
        &self,
        cursor: &mut Cursor,
        piece: Option<PieceId>,
        told: Option<Direction>,
    ) -> Option<Phrase<'a>> {
        cursor.longest([&|it| self.by_squares(it, piece, told, false), &|it| {
            self.numbers_cells()
                .then(|| self.by_squares(it, piece, told, true))?
        }])
    }

    fn by_squares(
        &self,
        cursor: &mut Cursor,
        piece: Option<PieceId>,
        told: Option<Direction>,
        is_numbered: bool,
    ) -> Option<Phrase<'a>> {
        let (board, model) = (self.board, self.model);
        let square = |it: &mut Cursor| match is_numbered {
            true => self.numbered_square(it),
            false => self.square(it),
        };
        _ = cursor.has(Term::PieceNoun);
        _ = cursor.has(Term::From) || cursor.has(Term::At);
        let mut route = vec![square(cursor)?];
        let is_tap = board.rules.iter().any(|rule| {
            !rule.is_consequence && matches!(rule.how, How::Toggle(_) | How::Clear { .. })
        });
        let mut over = cursor.attempt(|it| it.has(Term::Over).then(|| square(it))?);
        let mut manner = None;
        let mut onward = |cursor: &mut Cursor| {
            let connector = cursor.connector();
            let is_linked =
                connector.is_some() || !is_tap && (cursor.unit.is_some() || cursor.is_glued());
            let square = square(cursor).filter(|_| is_linked)?;
            // In `a1-a2 -> b1-a1`, the arrow stands between two moves.
            (*manner.get_or_insert(connector) == connector
                && (connector.is_some()
                    || route.len() <= 1 + usize::from(is_numbered)
                    || self.steering == Some(Steering::Walker)))
            .then_some(())?;
            route.push(square);
            Some(())
        };
        while cursor.attempt(&mut onward).is_some() {}
        let exit = self.way_out(cursor);
        if is_numbered && route.len() == 1 {
            return None;
        } else if is_numbered && route.len() == 3 && !self.has_move(route[0], route[1]) {
            // A jump is also written as from, over and to.
            over = over.or_else(|| Some(route.remove(1)));
        }
        // In "a1 d2", the letter is no direction.
        let mut next = *cursor;
        let takes_way =
            route.len() == 1 && exit.is_none() && !is_tap && self.square(&mut next).is_none();
        let way = takes_way.then(|| self.direction(cursor)).flatten();
        let far = way.and_then(|_| distance(cursor));
        let steering = self.steering;
        if route.len() == 1
            && way.is_none()
            && exit.is_none()
            && !is_tap
            && steering != Some(Steering::Gap)
        {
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
            match (exit, &route[..]) {
                (Some(side), &[cell]) => {
                    return board.leave(model, state, &[board.anchor_on(state, cell)], side);
                }
                (Some(_), _) => return Ok(board.written_route(&route, true)),
                (None, _) => {}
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

    /// Whether any piece could ever go from one square to another.
    fn has_move(&self, from: Square, to: Square) -> bool {
        let ends = [from, to].map(|(row, index)| self.board.geometry.cell_in_row(row, index));
        (self.board.actions.iter()).any(|action| [Some(action.from), Some(action.to)] == ends)
    }

    /// A piece, then where it goes: cells, a direction with a distance, or for a tile nothing.
    fn by_piece(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let (board, model) = (self.board, self.model);
        let has_gap = self.steering == Some(Steering::Gap);
        (board.played_rules()).find(|rule| rule.moves_one_piece() || rule.pattern().is_some())?;
        let start = *cursor;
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
            let told = cursor.attempt(|it| self.direction(it).filter(|_| it.saw_verb));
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
            let walks = self.steering == Some(Steering::Walker) && !board.has_slides();
            // The only piece that moves needs no name, so `L U` is two directions whatever it is called.
            if walks && is_at_letter(start) && is_at_letter(*cursor) {
                return None;
            }
            let way = fused.or_else(|| self.direction(cursor))?;
            let far = early.or_else(|| distance(cursor));
            if walks {
                return Some(Phrase::many(far.unwrap_or(1), move |_, state| {
                    board.heading(model, state, &cells(state), way)
                }));
            }
            let gait = self
                .gait(start, cursor)
                .filter(|_| far.is_none() && self.fills_one_gap());
            Some(Phrase::one(move |state| {
                let cells = cells(state);
                match board.go(model, state, &cells, way, far) {
                    Err(Misfit::Ambiguous(_)) if gait.is_some() => {
                        board.fill_gap(model, state, |cell| cells.contains(&cell), way, gait)
                    }
                    found => found,
                }
            }))
        };
        let by_exit = |cursor: &mut Cursor| {
            let side = self.way_out(cursor)?;
            Some(Phrase::one(move |state| {
                board.leave(model, state, &cells(state), side)
            }))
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
            None => cursor.longest([&by_route, &by_target, &by_sign, &by_way, &by_exit, &alone]),
        }?;
        let into_gap = |it: &mut Cursor| {
            (it.has(Term::To) || it.has(Term::And))
                && it.has(Term::Gap)
                && self.direction(it).is_none()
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
            Some(number) => number.checked_sub(first_number(cursor, true))?,
            None => cursor.attempt(letter)?,
        };
        let axis = axis.or_else(|| noun(cursor));
        cursor.sign_here("-");
        let way = self.direction(cursor)?;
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
}
