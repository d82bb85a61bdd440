//! The text of a pattern to its tokens.
//!
//! `|`, `:` and `+` are signs, unless the word that holds them is the name of a piece.

use super::pattern::{Pattern, Token};
use super::picture::{ANY, EMPTY, OFF, check_name, plain_name};
use crate::language::error::{Result, Span};
use crate::language::file::{Text, plain_form};
use crate::{Error, Words, words};
use std::collections::HashSet;

/// The most cells in a pattern.
const LONGEST: usize = 256;

/// The words that are names, whatever signs they hold.
#[derive(Default)]
pub(super) struct Lexicon {
    pub pieces: HashSet<String>,
    pub floors: HashSet<String>,
}

/// One word of a pattern.
struct Word {
    token: Token,
    span: Span,
    floor: Option<(String, Span)>,
    is_run: bool,
}

fn is_arrow(word: &&str) -> bool {
    *word == "→" || word.chars().map(plain_form).eq("->".chars())
}

fn variable(word: &str) -> Option<&str> {
    let name = word.strip_prefix(['{', '｛'])?.strip_suffix(['}', '｝'])?;
    (!name.contains(['{', '}'])).then_some(name)
}

fn is_sign(sign: char) -> impl Fn(char) -> bool {
    move |c| plain_form(c) == sign
}

impl Lexicon {
    /// Adds the pieces that `patterns` make when every word is read as one name. A pattern that
    /// would then look for a piece that nothing makes is not meant to be read so.
    pub fn add_made_pieces(&mut self, patterns: &[&Text]) {
        let mut readings: Vec<_> = patterns
            .iter()
            .filter_map(|text| self.as_names(text))
            .collect();
        loop {
            let made = readings
                .iter()
                .flat_map(|(left, right)| right.difference(left));
            let made: HashSet<&str> = made.copied().collect();
            let count = readings.len();
            let is_piece = |name: &&str| made.contains(name) || self.pieces.contains(*name);
            readings.retain(|(left, _)| left.iter().all(is_piece));
            if readings.len() == count {
                return self.pieces.extend(made.into_iter().map(str::to_owned));
            }
        }
    }

    /// The names on each side, if the pattern can be one row of plain words.
    fn as_names<'t>(&self, text: &'t Text) -> Option<(HashSet<&'t str>, HashSet<&'t str>)> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let [left, right] = words.split(is_arrow).collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_name =
            |word: &&str| variable(word).is_none() && !matches!(&*plain_name(word), EMPTY | ANY);
        let is_no_name = |word: &str| {
            let has_floor = self
                .floor_of(word)
                .is_some_and(|(_, floor)| self.floors.contains(floor));
            plain_name(word) == OFF
                || word.contains(is_sign('/'))
                || has_floor && !self.pieces.contains(word)
        };
        let names = |side: &[&'t str]| side.iter().copied().filter(is_name).collect();
        let is_plain = !words.iter().copied().filter(is_name).any(is_no_name);
        is_plain.then(|| (names(left), names(right)))
    }

    /// `word` before and after the `:` that begins its floor.
    fn floor_of<'w>(&self, word: &'w str) -> Option<(&'w str, &'w str)> {
        let colons = word.match_indices(is_sign(':'));
        let splits = colons.map(|(at, colon)| (&word[..at], &word[at + colon.len()..]));
        let splits = splits.filter(|(cell, floor)| !cell.is_empty() && !floor.is_empty());
        splits.max_by_key(|(_, floor)| self.floors.contains(*floor))
    }

    fn word(&self, text: &Text, whole: &str) -> Result<Word> {
        let is_name = |word: &str| self.pieces.contains(word) || variable(word).is_some();
        let span = text.span_of_part(whole);
        let (cell, floor) = match self.floor_of(whole).filter(|_| !is_name(whole)) {
            Some((cell, floor)) => (
                cell,
                Some((plain_name(floor).into_owned(), text.span_of_part(floor))),
            ),
            None => (whole, None),
        };
        let stem = cell
            .strip_suffix(is_sign('+'))
            .filter(|stem| !stem.is_empty() && !is_name(cell));
        let cell = stem.unwrap_or(cell);
        let token = if is_name(cell) || !cell.contains(is_sign('|')) || cell.chars().count() == 1 {
            token(cell, span)?
        } else {
            let option = |option: &str| match token(option, span) {
                Ok(token @ (Token::Piece(_) | Token::Empty | Token::Off)) => Ok(token),
                _ => Err(Error::new(words!(
                    "`|` stands only between names, `.` and `#`",
                    "`|` 两边只能是名字、`.` 或 `#`"
                ))
                .at(span)
                .hint(words!(
                    "write it without spaces, as in `$|.|#`",
                    "请照 `$|.|#` 这样写，中间不加空格"
                ))),
            };
            Token::OneOf(
                cell.split(is_sign('|'))
                    .map(option)
                    .collect::<Result<_>>()?,
            )
        };
        if stem.is_some() && !matches!(token, Token::Piece(_) | Token::Empty) {
            let cause = words!(
                "`+` follows only a plain name",
                "`+` 只能跟在普通的名字后面"
            );
            let hint = words!(
                "write a pattern for each name, as in \"@ $+ . -> . @ $+\"",
                "请给每个名字各写一个模式，例如 \"@ $+ . -> . @ $+\""
            );
            return Err(Error::new(cause).at(span).hint(hint));
        }
        let is_run = stem.is_some();
        Ok(Word {
            token,
            span,
            floor,
            is_run,
        })
    }
}

fn token(word: &str, span: Span) -> Result<Token> {
    Ok(match (&*plain_name(word), variable(word)) {
        (EMPTY, _) => Token::Empty,
        (ANY, _) => Token::Any,
        (OFF, _) => Token::Off,
        (_, Some(name)) => Token::Variable(name.to_owned()),
        (name, _) => {
            check_name(name, span)?;
            Token::Piece(name.to_owned())
        }
    })
}

fn rows<'t>(words: &[&'t str]) -> Vec<Vec<&'t str>> {
    let mut rows = vec![Vec::new()];
    for word in words {
        let parts = word.split(|c| plain_form(c) == '/' && variable(word).is_none());
        for (index, part) in parts.enumerate() {
            rows.extend((index > 0).then(Vec::new));
            let last = rows.len() - 1;
            rows[last].extend((!part.is_empty()).then_some(part));
        }
    }
    rows
}

/// The words of each side, and the length of a row.
fn sides(text: &Text) -> Result<([Vec<&str>; 2], usize)> {
    let fail = |cause: Words| {
        Err(text.error(cause).hint(words!(
            "write it like \"@ $ . -> . @ $\", with a space between cells",
            "请写成 \"@ $ . -> . @ $\" 的样子，各格之间用空格隔开"
        )))
    };
    let words: Vec<&str> = text.split_whitespace().collect();
    let sides = match words.split(is_arrow).collect::<Vec<_>>()[..] {
        [before, after] => [before, after].map(rows),
        [_] if text.contains("->") => {
            return fail(words!(
                "this pattern is written without spaces",
                "这个模式没有用空格隔开"
            ));
        }
        _ => {
            return fail(words!(
                "a pattern needs exactly one `->`",
                "模式里必须恰好有一个 `->`"
            ));
        }
    };
    let cells = sides.each_ref().map(|rows| rows.concat());
    let (left, right, width) = (cells[0].len(), cells[1].len(), sides[0][0].len());
    if left != right || left == 0 {
        return fail(words!(
            "the sides of a pattern must be equally long: the left has {left} and the right {right}",
            "模式两边的长度必须相同：左边有 {left} 格，右边有 {right} 格"
        ));
    }
    if left > LONGEST {
        let cause = words!(
            "this pattern has more than {LONGEST} cells",
            "这个模式超过了 {LONGEST} 格"
        );
        return Err(text
            .error(cause)
            .hint(words!("use shorter patterns", "请改用较短的模式")));
    }
    if sides.iter().flatten().any(|row| row.len() != width) {
        let cause = words!(
            "the rows of this pattern differ in length",
            "这个模式各行的长度不同"
        );
        return Err(text.error(cause).hint(words!(
            "make both sides the same rectangle, and fill it with `?`",
            "请把两边写成同样的矩形，不关心的格子写 `?`"
        )));
    }
    Ok((cells, width))
}

pub(super) fn read_sides(text: &Text, lexicon: &Lexicon) -> Result<Pattern> {
    let ([left, right], width) = sides(text)?;
    let read = |side: &[&str]| {
        side.iter()
            .map(|word| lexicon.word(text, word))
            .collect::<Result<Vec<_>>>()
    };
    let (left, right) = (read(&left)?, read(&right)?);
    for word in &right {
        let (cause, hint) = match word {
            Word { floor: Some(_), .. } => (
                words!(
                    "the floor never changes, so it has no place on the right",
                    "地面永远不变，不能写在右边"
                ),
                words!(
                    "leave out the `:` and what follows it",
                    "请去掉 `:` 和它后面的内容"
                ),
            ),
            Word {
                token: Token::OneOf(_),
                ..
            } => (
                words!("the right side cannot offer a choice", "右边不能有多个选项"),
                words!(
                    "write one name, or `?` to leave the cell as it is",
                    "请写一个名字；保持不变请写 `?`"
                ),
            ),
            _ => continue,
        };
        return Err(Error::new(cause).at(word.span).hint(hint));
    }
    if left[0].token == Token::Off {
        let cause = words!(
            "the first cell of a pattern is on the board",
            "模式的第一格必须在棋盘上"
        );
        return Err(Error::new(cause).at(left[0].span).hint(words!(
            "write it the other way round: it is turned to face each direction anyway",
            "请倒过来写：模式本来就会转向每个方向"
        )));
    }
    let runs = |side: &[Word]| Vec::from_iter((0..side.len()).filter(|&place| side[place].is_run));
    let run = match (&runs(&left)[..], &runs(&right)[..]) {
        ([], []) => None,
        (&[left_place], &[right_place]) if width == left.len() => Some((left_place, right_place)),
        _ => {
            let cause = words!(
                "`+` stands once on each side, in a pattern of one row",
                "`+` 只能用在单行的模式里，左右两边各一次"
            );
            let hint = words!(
                "write it like \"@ $+ . -> . @ $+\"",
                "请照 \"@ $+ . -> . @ $+\" 这样写"
            );
            return Err(text.error(cause).hint(hint));
        }
    };
    let tokens = |side: &[Word]| {
        side.iter()
            .map(|word| (word.token.clone(), word.span))
            .collect()
    };
    Ok(Pattern {
        before: tokens(&left),
        after: tokens(&right),
        floors: left.into_iter().map(|word| word.floor).collect(),
        width,
        run,
        text: text.clone(),
    })
}
