//! Sokoban collections: levels drawn in `# @ + $ * .`, among titles and comments.

use super::{Level, Line, check_cells, expand_runs, picture};
use crate::error::Result;
use crate::file::MAX_CELLS;
use crate::file::{plain_form, toml_string};
use crate::{Error, Words, words};

pub(super) const RULES: &str = r#"kind = "board"
moves = [{ how = "step", pieces = ["@"] }, { pattern = "@ $ . -> . @ $" }]
notation = "lurd"
"#;

const WALL: u8 = b'#';
const FLOOR: u8 = b' ';

/// The usual sign for a cell, for any of its signs.
fn sign(c: char) -> Option<u8> {
    match plain_form(c) {
        '-' | '_' => Some(FLOOR),
        'p' => Some(b'@'),
        'P' => Some(b'+'),
        'b' => Some(b'$'),
        'B' => Some(b'*'),
        c @ ('#' | '@' | '+' | '$' | '*' | '.' | ' ') => Some(c as u8),
        _ => None,
    }
}

fn is_board_sign(c: char) -> bool {
    sign(c).is_some() || c.is_ascii_digit() || "|()".contains(c)
}

/// Whether a line begins and ends with a wall, as every row of a level does.
fn is_walled(line: &str) -> bool {
    let cells = line.trim_matches(|c: char| sign(c) == Some(FLOOR) || "|()".contains(c));
    let cells = cells
        .trim_start_matches(|c: char| sign(c) == Some(FLOOR) || c.is_ascii_digit() || c == '(');
    let cells = match cells.trim_end_matches(|c: char| c.is_ascii_digit()) {
        // A count at the very end belonged to floor that is trimmed away.
        shorter if line.trim_end().ends_with(['-', '_', '|']) => shorter,
        _ => cells,
    };
    let is_wall = |c: char| matches!(sign(c), Some(WALL | b'*'));
    cells.starts_with(is_wall) && cells.ends_with(is_wall)
}

fn is_row(line: &Line) -> bool {
    line.text.contains(['#', '＃']) && line.text.chars().all(is_board_sign) && is_walled(line.text)
}

pub(super) fn resembles(lines: &[Line]) -> bool {
    let has_piece = |c| matches!(sign(c), Some(b'@' | b'+' | b'$'));
    lines
        .iter()
        .any(|line| is_row(line) && line.text.contains(has_piece))
}

/// For each line, whether it belongs to a level. A spoilt row does, so that it can be pointed at.
fn mark_rows(lines: &[Line]) -> Vec<bool> {
    let mut in_comment = false;
    let mut marks = Vec::with_capacity(lines.len());
    for line in lines {
        let word = line.text.trim().trim_end_matches(':').to_ascii_lowercase();
        in_comment =
            word == "comment" || in_comment && !matches!(&*word, "comment-end" | "comment_end");
        marks.push(!in_comment && is_row(line));
    }
    for index in 1..lines.len().saturating_sub(1) {
        let text = lines[index].text.trim();
        let is_spoilt =
            text.starts_with('#') && (is_walled(text) || text.chars().all(is_board_sign));
        marks[index] |= is_spoilt
            && marks[index - 1]
            && (is_row(&lines[index + 1]) || lines[index + 1].text.trim().starts_with('#'));
    }
    marks
}

pub(super) fn read(lines: &[Line]) -> Vec<Level> {
    let marks = mark_rows(lines);
    let mut runs = Vec::new();
    let mut start = 0;
    for run in marks.chunk_by(|a, b| a == b) {
        let rows = start..start + run.len();
        start = rows.end;
        // Lines of nothing but `#` are a banner.
        let has_contents = |line: &Line| {
            line.text
                .contains(|c| !matches!(sign(c), Some(WALL | FLOOR) | None))
        };
        runs.extend((run[0] && lines[rows.clone()].iter().any(has_contents)).then_some(rows));
    }
    let level = |(index, rows): (usize, &std::ops::Range<usize>)| {
        let previous = index.checked_sub(1).map(|index| runs[index].end);
        let next = runs.get(index + 1).map_or(lines.len(), |run| run.start);
        let title = title(
            &lines[previous.unwrap_or(0)..rows.start],
            previous.is_some(),
            &lines[rows.end..next],
        );
        let keys = grid(&lines[rows.clone()]).and_then(|grid| pictures(&grid));
        let name = title
            .map(|title| format!("name = {}\n", toml_string(title)))
            .unwrap_or_default();
        Level::new(
            Line::span(&lines[rows.clone()]),
            keys.map(|keys| name + &keys),
        )
    };
    runs.iter().enumerate().map(level).collect()
}

/// A `Title:` just under the level; or else the last line above it that is not the previous level's.
fn title<'a>(above: &[Line<'a>], follows_level: bool, below: &[Line<'a>]) -> Option<&'a str> {
    let is_blank = |line: &&Line| line.text.trim().is_empty();
    let titled = |line: &Line<'a>| {
        let (key, title) = line.text.split_once(':')?;
        key.trim()
            .eq_ignore_ascii_case("title")
            .then(|| title.trim())
    };
    let plain = |line: &Line<'a>| {
        let text = line
            .text
            .trim_matches(|c: char| c.is_whitespace() || ";'".contains(c));
        titled(line).or((!text.contains(':')).then_some(text))
    };
    // Text that touches a level is its own; between two levels that it both touches, the later's.
    let is_parted = above.iter().any(|line| is_blank(&line));
    let theirs = above
        .iter()
        .take_while(|line| follows_level && is_parted && !is_blank(line))
        .count();
    let mut own = below.iter().take_while(|line| !is_blank(line));
    let before = above[theirs..].iter().rfind(|line| !is_blank(line));
    let title = own
        .clone()
        .find_map(titled)
        .or_else(|| plain(before?))
        .or_else(|| plain(own.next()?));
    title.filter(|title| !title.is_empty())
}

/// The level's signs, in rows of one length.
fn grid(lines: &[Line]) -> Result<Vec<Vec<u8>>> {
    let mut rows: Vec<Vec<u8>> = Vec::new();
    let mut width = 0;
    for &line in lines {
        let text = line.text.trim_end();
        if let Some(other) = text.matches(|c| !is_board_sign(c) || c == '\t').next() {
            let cause = match other {
                "\t" => words!(
                    "a tab could stand for any number of cells",
                    "制表符代表几格是不确定的"
                ),
                _ => words!(
                    "`{other}` cannot stand in a Sokoban level",
                    "推箱子的关卡里不能有 `{other}`"
                ),
            };
            return Err(Error::new(cause).at(line.span_of(other)).hint(words!(
                "use # @ + $ * . and, for floor, a space, - or _",
                "请使用 # @ + $ * .，地板用空格、- 或 _"
            )));
        }
        let text = expand_runs(text, 4 * MAX_CELLS).ok_or_else(|| {
            let cause = words!(
                "these repeat counts are malformed or too large",
                "这里的重复次数有误，或者太大"
            );
            let hint = words!(
                "a count stands before what it repeats, as in 3#",
                "次数要写在被重复的符号前面，例如 3#"
            );
            Error::new(cause).at(Line::span(&[line])).hint(hint)
        })?;
        for row in text.trim_end_matches('|').split('|') {
            rows.push(row.chars().filter_map(sign).collect());
            width = width.max(rows[rows.len() - 1].len());
        }
        check_cells(rows.len() * width)?;
    }
    rows.iter_mut().for_each(|row| row.resize(width, FLOOR));
    Ok(rows)
}

fn pictures(grid: &[Vec<u8>]) -> Result<String> {
    let fail = |cause: Words, hint: Words| Err(Error::new(cause).hint(hint));
    let (width, cells) = (grid[0].len(), grid.concat());
    let places = |signs: &[u8]| {
        Vec::from_iter((0..cells.len()).filter(|&cell| signs.contains(&cells[cell])))
    };
    let (players, boxes, goals) = (places(b"@+"), places(b"$*").len(), places(b".*+").len());
    let [player] = players[..] else {
        let count = players.len();
        return fail(
            words!(
                "this level has {count} players",
                "这一关有 {count} 个搬运工"
            ),
            words!(
                "it needs one `@`, or `+` on a goal",
                "应当恰好有一个 `@`（站在目标点上时写 `+`）"
            ),
        );
    };
    if boxes != goals || boxes == 0 {
        return fail(
            words!(
                "this level's boxes ({boxes}) and goals ({goals}) differ in number",
                "这一关有 {boxes} 个箱子、{goals} 个目标点"
            ),
            words!(
                "it needs as many `.` as `$`, and at least one",
                "`.` 和 `$` 必须一样多，且至少有一个"
            ),
        );
    }
    let mut is_inside = vec![false; cells.len()];
    let mut pending = vec![player];
    while let Some(cell) = pending.pop() {
        if cells[cell] == WALL || std::mem::replace(&mut is_inside[cell], true) {
            continue;
        }
        let (row, column) = (cell / width, cell % width);
        if row == 0 || column == 0 || row + 1 == grid.len() || column + 1 == width {
            return fail(
                words!("the walls do not enclose this level", "这一关的墙没有围拢"),
                words!("close the gap with `#`", "请用 `#` 把缺口补上"),
            );
        }
        pending.extend([cell - 1, cell + 1, cell - width, cell + width]);
    }
    // A box or a goal out of reach stays, since it is why there is no solution.
    let draw = |key, name: fn(u8) -> &'static str| {
        let cell = |cell: usize| match cells[cell] {
            WALL | FLOOR | b'*' if !is_inside[cell] => "#".to_owned(),
            sign => name(sign).to_owned(),
        };
        picture(
            key,
            (0..grid.len()).map(|row| (row * width..(row + 1) * width).map(cell).collect()),
        )
    };
    let start = draw("start", |sign| match sign {
        b'@' | b'+' => "@",
        b'$' | b'*' => "$",
        _ => ".",
    });
    Ok(start
        + &draw(
            "goal",
            |sign| if b".*+".contains(&sign) { "$" } else { "?" },
        ))
}
