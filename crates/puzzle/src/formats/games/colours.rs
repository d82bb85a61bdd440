//! A board whose cells are colours, in words, letters or characters, with or without spaces.

use super::Assumption;
use super::grid::{Grid, is_gap};
use super::level::{board_text, split_rows};
use super::tube_text::{characters, colour_names, spelling, words_of};
use crate::formats::import::check_cells;
use crate::language::error::Result;
use crate::language::file::{Item, plain_form};
use crate::{Error, nearest, words};
use fewest_scene::named_colour;
use std::collections::{BTreeMap, BTreeSet};

/// The bytes in the longest English name of a colour.
const LONGEST_NAME: usize = 24;
/// A shorter word that is no colour is taken for an abbreviation.
const SHORTEST_ROW: usize = 3;

/// Whether a digit after a colour belongs to it, as in `red2`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Digits {
    NumberBlocks,
    AreColours,
}

/// The rows, which may yet differ in length, with one spelling for each colour.
pub(super) fn read(item: &Item, digits: Digits) -> Result<(Grid, Vec<Assumption>)> {
    let text = board_text(item, " ")?;
    check_cells(text.split_whitespace().map(str::len).sum::<usize>() / LONGEST_NAME)?;
    let mut grid = parse(&without_row_numbers(&text), digits)?;
    let is_row = |cells: &[String]| {
        let length = |cell: &String| cell.chars().count();
        (cells.iter()).all(|cell| length(cell) == length(&cells[0]) && !is_known(cell))
            && length(&cells[0]) >= SHORTEST_ROW
    };
    // In `rgb gbr brg`, the spaces are all that is left of the line breaks.
    if let Some(rows) = grid.unbroken().filter(|cells| is_row(cells)) {
        grid = parse(&rows.join("/"), digits)?;
    }
    let (grid, capitals) = without_stray_capitals(grid.map(plain_spelling))?;
    let (grid, synonyms) = with_one_name_a_colour(&grid);
    check_spelling(&grid)?;
    check_words_are_cells(&grid)?;
    Ok((grid, capitals.into_iter().chain(synonyms).collect()))
}

/// `red` for `red2`. A number is a colour of its own.
pub(super) fn colour_of(name: &str) -> &str {
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit()))
        .filter(|colour| !colour.is_empty())
        .unwrap_or(name)
}

/// One spelling for `Light Blue2` and `lightblue2`, or `红色` and `红`.
pub(super) fn plain_spelling(name: &str) -> String {
    let (colour, number) = name.split_at(colour_of(name).len());
    let mut colour = spelling(colour.to_owned()).trim().replace(' ', "_");
    for shade in ["light", "dark"] {
        if (colour.strip_prefix(shade)).is_some_and(|it| !it.starts_with('_') && is_known(it)) {
            colour.insert(shade.len(), '_');
        }
    }
    colour + number
}

/// Whether two names in their plain spelling are one colour.
pub(super) fn are_alike(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other)
        || named_colour(one).is_some_and(|colour| named_colour(other) == Some(colour))
}

/// Without `1.`, `2)` or `3:` before the rows, if each has its own number.
fn without_row_numbers(text: &str) -> String {
    let plain = String::from_iter(text.chars().map(plain_form));
    let rows = split_rows(&plain).filter(|row| !row.trim().is_empty());
    let bare = rows.zip(1usize..).map(|(row, number)| {
        let rest = row.trim_start().strip_prefix(&number.to_string())?;
        (rest.strip_prefix([')', ':'])).or(rest.strip_prefix(". "))
    });
    let bare: Option<Vec<&str>> = bare.collect();
    (bare.filter(|rows| rows.len() > 1)).map_or_else(|| text.to_owned(), |rows| rows.join("\n"))
}

/// Letters in groups, as in `rgb gbr`, would be taken for as many colours as there are groups.
fn check_words_are_cells(grid: &Grid) -> Result<()> {
    let pieces = grid.pieces();
    let cells: usize = pieces.values().map(Vec::len).sum();
    let is_group =
        |name: &&&str| colour_of(name).chars().count() >= SHORTEST_ROW && !is_known(name);
    let Some(name) = pieces
        .keys()
        .find(is_group)
        .filter(|_| 2 * colours_of(grid).len() > cells + 2)
    else {
        return Ok(());
    };
    let cause = words!(
        "`{name}` could be one cell or several",
        "`{name}` 既可能是一格，也可能是几格"
    );
    Err(Error::new(cause).hint(words!(
        "put a space between all the cells of a row, or between none",
        "同一行的各格之间要么都加空格，要么都不加"
    )))
}

fn is_known(name: &str) -> bool {
    name == "#" || is_gap(name) || named_colour(colour_of(name)).is_some()
}

/// `黄绿` may be two colours or one, and `red` one colour or three letters. The reading is meant in
/// which every cell is a colour, or else the one whose rows are of one length.
fn parse(text: &str, digits: Digits) -> Result<Grid> {
    let read = |split: fn(&[String]) -> Vec<String>| {
        Grid::parse_with(text, |row| {
            let names = split(&words_of(&row.replace(['|', ';'], " ")));
            match digits == Digits::NumberBlocks && !row.contains([' ', ',', '|', ';']) {
                true => with_numbers_joined(names),
                false => names,
            }
        })
    };
    let by_signs = read(|words| match words {
        [word] => characters(word),
        _ => words.to_vec(),
    });
    let by_names = read(|words| match words {
        [word] => spelled_colours(word).unwrap_or_else(|| characters(word)),
        _ => (words.iter())
            .flat_map(|word| {
                let parts = (!is_known(word)).then(|| spelled_colours(word));
                parts
                    .flatten()
                    .map_or_else(|| vec![word.clone()], with_numbers_joined)
            })
            .collect(),
    });
    let doubts = |grid: &Grid| {
        let names = BTreeSet::from_iter(grid.cells().map(|(name, _)| name));
        let is_ragged = grid.rows.iter().any(|row| row.len() != grid.width());
        (!names.into_iter().all(is_known), is_ragged)
    };
    match (by_signs, by_names) {
        (Ok(signs), Ok(names)) if doubts(&signs) <= doubts(&names) => Ok(signs),
        (Ok(signs), Err(_)) => Ok(signs),
        (_, names) => names,
    }
}

/// The colours, gaps and digits that `word` is made of, if it has nothing else.
fn spelled_colours(word: &str) -> Option<Vec<String>> {
    let is_part = |part: &str| is_known(part) || matches!(part.as_bytes(), [b'0'..=b'9']);
    if !word.is_ascii() {
        return Some(colour_names(word)).filter(|parts| parts.iter().all(|part| is_part(part)));
    }
    let (mut parts, mut rest) = (Vec::new(), word);
    while !rest.is_empty() {
        // The shortest, since CSS has `orangered` and `greenyellow`.
        let length = (1..=LONGEST_NAME.min(rest.len())).find(|&length| is_part(&rest[..length]))?;
        parts.push(rest[..length].to_owned());
        rest = &rest[length..];
    }
    Some(parts)
}

fn with_numbers_joined(parts: Vec<String>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let is_digit = |c: char| c.is_ascii_digit();
    for part in parts {
        let is_colour = |name: &str| name != "#" && !is_gap(name) && !name.starts_with(is_digit);
        match names.last_mut() {
            Some(last) if is_colour(last) && part.chars().all(is_digit) => *last += &part,
            _ => names.push(part),
        }
    }
    names
}

/// A phone begins each line with a capital. Any other `B` beside `b` may be a second colour.
fn without_stray_capitals(grid: Grid) -> Result<(Grid, Option<Assumption>)> {
    let has_capital = |name: &String| name.contains(|c: char| c.is_ascii_uppercase());
    let is_word = |name: &&String| name.starts_with(char::is_alphabetic);
    let later_words = || (grid.rows.iter()).flat_map(|row| row.iter().filter(is_word).skip(1));
    let colours = colours_of(&grid);
    let twice = colours.iter().find_map(|colour| {
        let small = colour.to_ascii_lowercase();
        (small != *colour && colours.contains(&*small)).then_some((colour, small))
    });
    if later_words().next().is_some() && !later_words().any(has_capital) {
        let note = twice.map(|(capital, small)| {
            Assumption::from(words!(
                "A capital that begins a row was read as the small letter: `{capital}` as `{small}`.",
                "行首的大写字母被当作小写：`{capital}` 即 `{small}`。"
            ))
        });
        return Ok((grid.map(str::to_ascii_lowercase), note));
    }
    match twice {
        Some((capital, small)) => Err(one_colour_or_two(capital, &small)),
        None => Ok((grid, None)),
    }
}

fn one_colour_or_two(one: &str, other: &str) -> Error {
    let cause = words!(
        "`{one}` and `{other}` could be one colour or two",
        "`{one}` 和 `{other}` 既可能是同一种颜色，也可能是两种"
    );
    Error::new(cause).hint(words!(
        "write each colour in one way, and give different colours different letters",
        "同一种颜色请只用一种写法，不同的颜色请用不同的字母"
    ))
}

fn colours_of(grid: &Grid) -> BTreeSet<&str> {
    grid.cells().map(|(name, _)| colour_of(name)).collect()
}

/// Of `grey`, `gray` and `灰`, the first on the board stands for all.
fn with_one_name_a_colour(grid: &Grid) -> (Grid, Vec<Assumption>) {
    let (mut first_names, mut synonyms) = (BTreeMap::new(), BTreeMap::new());
    for colour in grid.cells().map(|(name, _)| colour_of(name)) {
        if let Some(shade) = named_colour(colour) {
            let first = *first_names.entry(shade).or_insert(colour);
            synonyms.extend((first != colour).then_some((colour, first)));
        }
    }
    let renamed = grid.map(|name| {
        let (colour, number) = name.split_at(colour_of(name).len());
        [*synonyms.get(colour).unwrap_or(&colour), number].concat()
    });
    let note = |(other, first)| {
        Assumption::from(words!(
            "`{other}` was read as `{first}`.",
            "`{other}` 被当作 `{first}`。"
        ))
    };
    (renamed, synonyms.into_iter().map(note).collect())
}

/// A name that is nearly that of a colour on the board would be taken for one more colour.
fn check_spelling(grid: &Grid) -> Result<()> {
    let (colours, others): (Vec<&str>, Vec<&str>) =
        (colours_of(grid).into_iter()).partition(|name| named_colour(name).is_some());
    let is_letters = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphabetic());
    for name in others.into_iter().filter(is_letters) {
        let begins_so = |colour: &&&str| colour.starts_with(&name.to_ascii_lowercase());
        if let Some(colour) = colours.iter().find(begins_so) {
            return Err(one_colour_or_two(name, colour));
        }
        if let Some(colour) = nearest(name, colours.iter().copied()) {
            let cause = words!("`{name}` is not a colour", "`{name}` 不是颜色");
            return Err(Error::new(cause).suggest(name, [colour]));
        }
    }
    Ok(())
}
