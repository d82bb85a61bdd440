//! Files that hold only levels: pictures with blank lines between them, or one layer of a map as CSV.

use super::lines::Line;
use crate::language::error::{Result, Span};
use crate::language::file::plain_form;
use crate::{Error, words};

/// What Tiled writes where a layer has no tile.
const NO_TILE: &str = "-1";

/// One level of such a file.
pub(crate) struct Drawing {
    pub title: Option<String>,
    pub span: Span,
    /// Its picture, if that is not simply the text at `span`.
    pub redrawn: Option<Result<String>>,
}

/// One or more. `has_sign` tells the signs to which the rules give a meaning.
pub(crate) fn drawings(
    name: &str,
    text: &str,
    has_sign: impl Fn(&str) -> bool,
) -> Result<Vec<Drawing>> {
    let (lines, path) = (Line::all(text), std::path::Path::new(name));
    let mut drawings = pictures(&lines);
    if path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("csv"))
    {
        let stem = path
            .file_stem()
            .map(|stem| stem.to_string_lossy().into_owned());
        drawings = Vec::from_iter(map_layer(&lines, stem, &has_sign));
    } else {
        for drawing in &mut drawings {
            // A layer that is piped in, or pasted into a text file, is told by its commas.
            let rows = Line::all(&text[drawing.span.start..drawing.span.end]);
            let is_row =
                |line: &Line| line.text.contains(',') && numbers(*line).iter().all(Result::is_ok);
            if rows.len() > 1 && rows.iter().all(is_row) {
                drawing.redrawn = Some(picture_of(&rows, &has_sign));
            }
        }
    }
    if !drawings.is_empty() {
        return Ok(drawings);
    }
    let cause = words!("`{name}` holds no level", "`{name}` 里没有任何关卡");
    Err(Error::new(cause).hint(words!(
        "draw each level row by row, with a blank line between levels and `;` before a title",
        "请逐行画出每一关，各关之间空一行，标题前面写 `;`"
    )))
}

fn is_blank(line: &Line) -> bool {
    line.text
        .chars()
        .all(|c| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}

fn comment<'a>(line: &Line<'a>) -> Option<&'a str> {
    let is_sign = |c| plain_form(c) == ';';
    let text = line.text.trim().strip_prefix(is_sign)?;
    Some(text.trim_matches(is_sign).trim())
}

/// A level's title is the first line of the comment before it, or else of one that hangs on its last row.
fn pictures(lines: &[Line]) -> Vec<Drawing> {
    let sort = |line: &Line| (is_blank(line), comment(line).is_some());
    let mut parts = lines.chunk_by(|a, b| sort(a) == sort(b)).peekable();
    let (mut drawings, mut title, mut follows_picture) = (Vec::<Drawing>::new(), None, false);
    while let Some(part) = parts.next() {
        let is_picture = sort(&part[0]) == (false, false);
        let has_words = |text: &&str| text.contains(char::is_alphanumeric);
        let words = part
            .iter()
            .filter_map(comment)
            .find(has_words)
            .map(str::to_owned);
        let hangs = follows_picture && parts.peek().is_none_or(|next| is_blank(&next[0]));
        match drawings.last_mut() {
            _ if is_picture => drawings.push(Drawing {
                title: title.take(),
                span: Line::span(part),
                redrawn: None,
            }),
            Some(last) if hangs && last.title.is_none() => last.title = words,
            _ => title = words.or(title),
        }
        follows_picture = is_picture;
    }
    drawings
}

/// The cells of a row, without the empty ones at its end: LDtk ends rows with a comma.
fn fields<'a>(line: Line<'a>) -> Vec<&'a str> {
    let is_delimiter = |c| c == '\t' || matches!(plain_form(c), ',' | ';');
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\u{200b}' | '\u{feff}');
    let row = line
        .text
        .trim_end_matches(|c| is_delimiter(c) || is_padding(c));
    let fields = row.split(is_delimiter).filter(|_| !row.is_empty());
    fields.map(|field| field.trim_matches(is_padding)).collect()
}

fn numbers(line: Line) -> Vec<Result<i64>> {
    let number = |(field, column): (&str, usize)| {
        let plain = String::from_iter(field.chars().map(plain_form));
        let whole = match plain.split_once('.') {
            Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
            _ => &plain,
        };
        whole.parse().map_err(|_| {
            let cause = match field {
                "" => words!("cell {column} of this row is empty", "这一行的第 {column} 格是空的"),
                _ => words!("`{field}` is not the number of a tile", "`{field}` 不是图块的编号"),
            };
            Error::new(cause).at(line.span_of(field)).hint(words!(
                "a CSV level has a whole number in every cell and no headings, as Tiled and LDtk export it; draw other signs in a .txt file",
                "CSV 关卡的每一格都是整数，而且没有表头，与 Tiled 和 LDtk 导出的一样；要用别的符号请写在 .txt 文件里"
            ))
        })
    };
    fields(line).into_iter().zip(1..).map(number).collect()
}

/// A CSV file. Above its rows it may have Excel's `sep=;`, and words in a cell of their own.
fn map_layer(
    lines: &[Line],
    title: Option<String>,
    has_sign: &impl Fn(&str) -> bool,
) -> Option<Drawing> {
    let is_heading = |line: &Line| {
        let words = comment(line).map_or_else(|| fields(*line), |text| vec![text]);
        matches!(words[..], [words] if words.contains(char::is_alphabetic))
    };
    let rows = lines
        .iter()
        .copied()
        .filter(|line| !fields(*line).is_empty());
    let rows = Vec::from_iter(rows.skip_while(is_heading));
    (!rows.is_empty()).then(|| Drawing {
        title,
        span: Line::span(&rows),
        redrawn: Some(picture_of(&rows, has_sign)),
    })
}

fn picture_of(rows: &[Line], has_sign: &impl Fn(&str) -> bool) -> Result<String> {
    let sign = |number: Result<i64>| {
        let sign = number?.to_string();
        Ok(if sign == NO_TILE && !has_sign(NO_TILE) {
            ".".to_owned()
        } else {
            sign
        })
    };
    let mut picture = Vec::new();
    for &line in rows {
        super::check_cells((picture.len() + 1) * fields(line).len())?;
        let signs: Vec<String> = numbers(line).into_iter().map(sign).collect::<Result<_>>()?;
        // A picture without a space in it has a cell for each character.
        if matches!(&signs[..], [only] if only.len() > 1) {
            let cause = words!("this row has only one cell", "这一行只有一格");
            return Err(Error::new(cause).at(Line::span(&[line])).hint(words!(
                "put commas between the numbers of its tiles",
                "请在各图块的编号之间加上逗号"
            )));
        }
        picture.push(signs.join(" "));
    }
    Ok(picture.join("\n"))
}
