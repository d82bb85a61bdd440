//! Which pieces a board has, and which of them are identical.

use super::direction::Directions;
use super::floor::Floor;
use super::geometry::{CellId, Geometry, parse_cell_name};
use super::legend::Legend;
use super::pattern::Pattern;
use super::pattern_syntax::Lexicon;
use super::picture::{ANY, EMPTY, Mark, OFF, UNNAMED, check_name, names_in_pictures};
use super::piece_classes::{PieceClasses, Shape, piece_name};
use super::rules::{move_tables, tables_under};
use crate::context::Context;
use crate::kinds::names::strings_in;
use crate::language::error::Result;
use crate::language::file::{Data, Item, Table, Text, plain_form};
use crate::words;
use std::collections::{HashMap, HashSet};

pub(super) fn classify(
    context: &Context,
    geometry: &Geometry,
    start: &[&Mark],
    goals: &[Vec<&Mark>],
    lexicon: &Lexicon,
) -> Result<PieceClasses> {
    let table = &context.table;
    if let Some(mark) = start.iter().find(|mark| mark.name == ANY) {
        let cause = words!("`?` can stand only in a goal", "`?` 只能用在目标里");
        let hint = words!(
            "write a piece, or `.` for an empty cell",
            "请写一个棋子，空格写 `.`"
        );
        return Err(mark.error(cause).hint(hint));
    }
    let mut named = listed_names(table, "pieces");
    let exits = tables_under(table, "exits").filter_map(|exit| exit.get("pieces"));
    named.extend(exits.flat_map(names_in));
    let pieces = start.iter().map(|mark| &*mark.name).collect();
    named.extend(quoted_names(table, &conditions(table)?, &pieces)?);
    let mut mentioned: Vec<String> = named
        .iter()
        .cloned()
        .chain(listed_names(table, "over"))
        .chain(guide_names(table, &pieces)?)
        .collect();
    let groups = table.get("turns").map_or(&[][..], Item::one_or_more);
    let groups: Vec<HashSet<String>> = groups
        .iter()
        .map(|group| names_in(group).collect())
        .collect();
    mentioned.extend(groups.iter().flatten().cloned());

    context.spend(groups.len() * start.len(), table.span)?;

    let mut classes = PieceClasses::default();
    if geometry.layout.blocks {
        named.extend(goals.iter().flatten().map(|mark| mark.name.to_string()));
        let singles = singles(context, start)?;
        let mut unnamed = HashMap::new();
        for (name, cells) in blocks_in(start) {
            let (shape, count) = match singles.contains(name) {
                true => (block_shape(geometry, start, &cells[..1])?, cells.len()),
                false => (block_shape(geometry, start, &cells)?, 1),
            };
            let class = if named.contains(name) {
                classes.add_class(shape, true)
            } else {
                let turns: Vec<bool> = groups.iter().map(|group| group.contains(name)).collect();
                let class = unnamed.entry((shape.clone(), turns));
                *class.or_insert_with(|| classes.add_class(shape, false))
            };
            (0..count).for_each(|_| classes.add_member(class, name));
        }
        classes.singles = singles;
    } else {
        let pieces = start.iter().filter(|mark| mark.name != EMPTY);
        pieces.for_each(|mark| classes.add_piece(&mark.name));
        for item in move_tables(table).filter_map(|rule| rule.get("pattern")) {
            let pattern = Pattern::parse(item.text()?, lexicon)?;
            context.spend(pattern.before.len().pow(2), item.span)?;
            pattern
                .made_names()
                .for_each(|name| classes.add_piece(name));
            mentioned.extend(pattern.needed_names().map(|(name, _)| name.to_owned()));
        }
        for item in placed_pieces(table) {
            let name = piece_name(item)?;
            check_name(&name, item.span)?;
            if !matches!(&*name, EMPTY | OFF | ANY) {
                classes.add_piece(&name);
            }
        }
    }
    mentioned.retain(|name| classes.id(name).is_none() && !matches!(&**name, "." | "#" | "*"));
    if !mentioned.is_empty() {
        let elsewhere = pieces_of_any_level(context);
        classes.absent = mentioned
            .into_iter()
            .filter(|name| elsewhere.contains(name))
            .collect();
    }
    Ok(classes)
}

pub(super) fn names_in(list: &Item) -> impl Iterator<Item = String> {
    list.one_or_more()
        .iter()
        .filter_map(|item| piece_name(item).ok())
}

/// The names under one key of all the tables of `moves` and `then`.
fn listed_names(table: &Table, key: &str) -> HashSet<String> {
    let lists = move_tables(table).filter_map(|rule| rule.get(key));
    let is_keyword = |list: &&Item| key == "over" && matches!(list.data, Data::Text(_));
    lists
        .filter(|list| !is_keyword(list))
        .flat_map(names_in)
        .collect()
}

/// The expressions that say what the puzzle is, which a guide does not.
fn conditions(table: &Table) -> Result<Vec<&Text>> {
    let mut conditions = [table.texts("never")?, table.texts("goal_when")?].concat();
    let whens = move_tables(table).filter_map(|rule| rule.get("when"));
    let sets = move_tables(table).flat_map(|rule| rule.entries("set").unwrap_or_default());
    let sets = Vec::from_iter(sets);
    let values = sets.iter().flat_map(|item| item.one_or_more());
    let items = whens.chain(table.entries("define")?).chain(values);
    conditions.extend(items.filter_map(|item| item.text().ok()));
    conditions.extend(sets.iter().map(|item| &item.key));
    Ok(conditions)
}

/// The names in the strings of some expressions, and of the constants. One that names no piece or
/// cell, as in `at('a1') in 'AB'`, may be taken apart, so it names each of its words and characters.
fn quoted_names(
    table: &Table,
    conditions: &[&Text],
    pieces: &HashSet<&str>,
) -> Result<Vec<String>> {
    let mut strings: Vec<String> = conditions
        .iter()
        .flat_map(|text| strings_in(text))
        .collect();
    if let Some(constants) = table.get("const") {
        constants.table()?.any(&mut |item| {
            strings.extend(item.text().map(Text::to_string));
            false
        });
    }
    let mut names = Vec::new();
    for string in strings {
        if !pieces.contains(&*string) && parse_cell_name(&string).is_none() {
            names.extend(string.split_whitespace().map(str::to_owned));
            names.extend(string.chars().map(String::from));
        }
        names.push(string);
    }
    Ok(names)
}

/// The names in the strings of `guide`.
pub(super) fn guide_names(table: &Table, pieces: &HashSet<&str>) -> Result<Vec<String>> {
    match table.get("guide") {
        Some(guide) => quoted_names(table, &[guide.text()?], pieces),
        None => Ok(Vec::new()),
    }
}

/// Whether the word `empty` is a picture after all: of one row, with a piece for each letter.
pub(super) fn is_a_picture(
    context: &Context,
    geometry: &Geometry,
    start: &[&Mark],
    item: &Item,
) -> bool {
    let is_piece = |name: String| {
        start.iter().any(|mark| mark.name == name) || pieces_of_any_level(context).contains(&name)
    };
    let letters = item.text().map_or("", |text| text.trim());
    matches!(&geometry.rows[..], [row] if row.len() == letters.chars().count())
        && letters.chars().map(String::from).all(is_piece)
}

/// The entries of `leaves`, of `cycle` and of a flood's `pieces`.
fn placed_pieces(table: &Table) -> impl Iterator<Item = &Item> {
    let lists = move_tables(table).flat_map(|rule| {
        let mut hows = rule.get("how").into_iter().flat_map(Item::one_or_more);
        let paints = rule
            .get("pieces")
            .filter(|_| hows.any(|how| how.is_word("flood")));
        [rule.get("leaves"), rule.get("cycle"), paints]
    });
    lists.flatten().flat_map(Item::one_or_more)
}

/// The names that the file or one of its variants starts with or may make.
fn pieces_of_any_level(context: &Context) -> &HashSet<String> {
    context
        .pack_names
        .pieces
        .get_or_init(|| gather_pieces(context))
}

fn names_in_any_start(context: &Context) -> &HashSet<String> {
    context.pack_names.starts.get_or_init(|| {
        let mut names = names_in_pictures(context, "start", "absent_pieces");
        let legends = Vec::from_iter(
            context
                .tables()
                .filter_map(|table| Legend::read(table).ok()),
        );
        // A sign of the legend that all levels share is no piece, unless some sign stands for it.
        for sign in legends.iter().take(1).flat_map(Legend::signs) {
            names.remove(sign);
        }
        legends
            .iter()
            .for_each(|legend| names.extend(legend.pieces()));
        names
    })
}

fn gather_pieces(context: &Context) -> HashSet<String> {
    let mut names = names_in_any_start(context).clone();
    for table in context.tables() {
        names.extend(placed_pieces(table).filter_map(|item| piece_name(item).ok()));
        let texts = move_tables(table).filter_map(|rule| rule.get("pattern")?.text().ok());
        for pattern in texts.filter_map(|text| Pattern::parse(text, &Lexicon::default()).ok()) {
            names.extend(pattern.made_names().map(str::to_owned));
        }
    }
    names
}

/// The words of this case's patterns that are names, whatever signs they hold.
pub(super) fn lexicon(context: &Context, start: &[&Mark], floor: &Floor) -> Result<Lexicon> {
    let terrain = floor
        .vocabulary
        .names
        .iter()
        .filter(|name| !matches!(name.as_str(), EMPTY | OFF));
    let mut lexicon = Lexicon {
        pieces: start.iter().map(|mark| mark.name.to_string()).collect(),
        floors: terrain.cloned().collect(),
    };
    let table = &context.table;
    let patterns =
        |key| tables_under(table, key).filter_map(|rule| rule.get("pattern")?.text().ok());
    let has_sign = |text: &Text| text.contains(|c| matches!(plain_form(c), '|' | ':' | '+'));
    if patterns("moves").chain(patterns("then")).any(has_sign) {
        let moves: Vec<&Text> = patterns("moves").collect();
        context.spend(
            moves.len() * moves.iter().map(|text| text.len()).sum::<usize>() / 4,
            table.span,
        )?;
        lexicon
            .pieces
            .extend(names_in_any_start(context).iter().cloned());
        lexicon
            .pieces
            .extend(placed_pieces(table).filter_map(|item| piece_name(item).ok()));
        lexicon.add_made_pieces(&moves);
    }
    Ok(lexicon)
}

/// The names under `singles`, each of which some level has.
fn singles(context: &Context, start: &[&Mark]) -> Result<HashSet<String>> {
    let listed = context
        .table
        .get("singles")
        .map_or(&[][..], Item::one_or_more);
    let single = |item: &Item| {
        let name = piece_name(item)?;
        if start.iter().any(|mark| mark.name == name)
            || pieces_of_any_level(context).contains(&name)
        {
            return Ok(name);
        }
        let known = blocks_in(start).into_iter().map(|(name, _)| name);
        let cause = words!(
            "there is no piece `{name}` on this board",
            "棋盘上没有 `{name}` 这个棋子"
        );
        Err(item.error(cause).suggest(&name, known))
    };
    listed.iter().map(single).collect()
}

/// Each name with its cells, in the order of their first cells.
pub(super) fn blocks_in<'m>(marks: &[&'m Mark]) -> Vec<(&'m str, Vec<CellId>)> {
    let mut blocks: Vec<(&str, Vec<CellId>)> = Vec::new();
    let mut index_of = HashMap::new();
    for (cell, mark) in marks
        .iter()
        .enumerate()
        .filter(|(_, mark)| mark.name != EMPTY)
    {
        let index = *index_of.entry(&*mark.name).or_insert(blocks.len());
        if index == blocks.len() {
            blocks.push((&mark.name, Vec::new()));
        }
        blocks[index].1.push(cell);
    }
    blocks
}

/// The shape of the block on `cells`, which must be in one piece with no wall through it.
pub(super) fn block_shape(geometry: &Geometry, marks: &[&Mark], cells: &[CellId]) -> Result<Shape> {
    let name = &marks[cells[0]].name;
    if name == UNNAMED {
        let cause = words!("a block cannot be called `*`", "滑块不能叫 `*`");
        return Err(marks[cells[0]].error(cause).hint(words!(
            "rename it: expressions use `*` for any block that they do not name",
            "请换个名字：表达式用 `*` 表示没有点名的滑块"
        )));
    }
    let mut joined = vec![false; cells.len()];
    joined[0] = true;
    let mut pending = vec![cells[0]];
    while let Some(cell) = pending.pop() {
        for direction in Directions::ORTHOGONAL.iter() {
            let next = geometry.offset(cell, (direction.down, direction.right));
            let Some(index) = next.and_then(|next| cells.binary_search(&next).ok()) else {
                continue;
            };
            if geometry.has_wall(cell, cells[index]) {
                let cause = words!(
                    "a wall runs through block `{name}`",
                    "有一堵墙穿过了滑块 `{name}`"
                );
                return Err(marks[cell]
                    .error(cause)
                    .hint(words!("move the block or the wall", "请挪开滑块或墙")));
            }
            if !std::mem::replace(&mut joined[index], true) {
                pending.push(cells[index]);
            }
        }
    }
    if let Some(apart) = joined.iter().position(|&joined| !joined) {
        let (first, other) = (geometry.name(cells[0]), geometry.name(cells[apart]));
        let cause = words!(
            "two blocks are called `{name}`: on {first} and on {other}",
            "有两个滑块都叫 `{name}`：分别在 {first} 和 {other}"
        );
        return Err(marks[cells[apart]].error(cause).hint(words!(
            "give each block its own name; those of one shape still count as identical. For blocks of one cell, add singles = [\"{name}\"]",
"请给每个滑块起不同的名字；形状相同的滑块仍然视为相同。如果每一格都是单独的滑块，请加上 singles = [\"{name}\"]"
        )));
    }
    Ok(cells
        .iter()
        .map(|&cell| geometry.displacement(cells[0], cell))
        .collect())
}
