//! Knows the forms in which `solve` and `list` print their answers.

use crate::language::file::plain_form;

/// What follows the title, if the text begins with one.
pub(super) fn without_title<'a>(text: &'a str, titles: &[&str]) -> Option<&'a str> {
    let (first, rest) = text.split_once("\n\n")?;
    let is_title = |title: &&str| {
        let settings = first.strip_prefix(title);
        settings.is_some_and(|it| it.is_empty() || it.starts_with(" [") && it.ends_with(']'))
    };
    titles.iter().any(is_title).then_some(rest)
}

/// What follows the mark of a move: `number`, which is then counted up, or that it is free.
pub(super) fn after_mark<'a>(line: &'a str, number: &mut usize) -> Option<&'a str> {
    let numbered = line.strip_prefix(&format!("{number}. "));
    *number += usize::from(numbered.is_some());
    numbered
        .or(line.strip_prefix("(free) "))
        .or(line.strip_prefix("（不计）"))
}

/// The captions of moves that are printed with pictures, one a line.
pub(super) fn captions(text: &str) -> Option<String> {
    let columns = |line| {
        let cells = str::split(line, "   ").map(str::trim);
        cells.filter(|cell: &&str| !cell.is_empty())
    };
    let is_start = |line| matches!(columns(line).next(), Some("Start" | "起始"));
    let mut lines = text
        .lines()
        .skip_while(|line| line.trim().is_empty() || heading(line).is_some());
    let first = lines.next().filter(|&line| is_start(line))?;
    let (mut found, mut number) = (String::new(), 1);
    let mut take = |cell: &str| {
        let is_caption = after_mark(cell, &mut number).is_some();
        found.extend(is_caption.then_some([cell, "\n"]).into_iter().flatten());
        is_caption
    };
    if !columns(first).skip(1).all(&mut take) {
        return None;
    }
    // A row of captions follows a blank line. A person's "Start" above a list has no picture.
    let (mut is_after_blank, mut has_picture) = (false, false);
    for line in lines {
        let is_row = (is_after_blank || !has_picture)
            && columns(line).map(&mut take).filter(|&is| is).count() > 0;
        if is_row && !has_picture {
            return None;
        }
        is_after_blank = line.trim().is_empty();
        has_picture |= !is_after_blank;
    }
    let is_own = number > 1
        || !found.is_empty()
        || text
            .lines()
            .any(|line| is_closing(line) || heading(line).is_some());
    is_own.then_some(found)
}

pub(super) fn is_closing(line: &str) -> bool {
    let openings = ["Solved in ", "Found a solution of ", "共 ", "找到一个 "];
    openings.iter().any(|opening| line.starts_with(opening))
}

/// What follows "Solution 2, 7 moves" at the start of a line.
fn heading(line: &str) -> Option<&str> {
    let rest = line
        .strip_prefix("Solution ")
        .or(line.strip_prefix("解法 "))?;
    let (number, rest) = rest.split_once(|c| plain_form(c) == ',')?;
    number
        .parse::<u64>()
        .ok()
        .and(after_size(rest.trim_start()))
}

/// What follows "7 moves" or "5 moves at a cost of 15".
fn after_size(text: &str) -> Option<&str> {
    let digits = |text| {
        Some(str::trim_start_matches(text, |c: char| c.is_ascii_digit()))
            .filter(|rest| rest.len() < text.len())
    };
    let rest = digits(text)?;
    let rest = [" moves", " move", " 步"]
        .iter()
        .find_map(|unit| rest.strip_prefix(unit))?;
    let cost = [" at a cost of ", "，代价 "]
        .iter()
        .find_map(|words| rest.strip_prefix(words));
    cost.map_or(Some(rest), digits)
}

/// The moves of an answer in one line, as `list --brief` prints it, or `solve` among many cases.
pub(super) fn summary(text: &str) -> Option<&str> {
    let mut lines = text.trim_start().lines();
    let line = lines.next()?;
    if let Some(rest) = heading(line) {
        let is_only = lines.all(|line| heading(line).is_none());
        return rest.strip_prefix([':', '：']).filter(|_| is_only);
    }
    let (_, rest) = line
        .split_once([':', '：'])
        .filter(|_| lines.next().is_none())?;
    let rest =
        after_size(rest.trim_start()).filter(|rest| rest.is_empty() || rest.starts_with("  "))?;
    rest.split("  (").next()
}

/// The answers in a text that holds several of Fewest's own, each with the name of its case if
/// it has one; or else the whole text.
pub fn split_answers(text: &str) -> Vec<(Option<&str>, &str)> {
    let lines = || {
        text.split_inclusive('\n')
            .filter(|line| !line.trim().is_empty())
    };
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let starts = Vec::from_iter(lines().filter(|line| heading(line).is_some()).map(offset));
    if starts.len() > 1 {
        let ends = starts[1..].iter().copied().chain([text.len()]);
        return (starts
            .iter()
            .zip(ends)
            .map(|(&start, end)| (None, &text[start..end])))
        .collect();
    }
    let named = lines().map(|line| {
        let (name, rest) = line.split_once([':', '：'])?;
        let is_unsolvable = ["Unsolvable: ", "无解："]
            .iter()
            .any(|it| rest.trim_start().starts_with(it));
        (is_unsolvable || heading(line).is_none() && summary(line).is_some())
            .then_some((Some(name), if is_unsolvable { rest } else { line }))
    });
    let named = named
        .collect::<Option<Vec<_>>>()
        .filter(|named| !named.is_empty());
    named.unwrap_or_else(|| vec![(None, text)])
}
