//! Files in other communities' formats, rewritten as puzzle files.
//!
//! One puzzle becomes a plain file, and several a level pack whose variants are `1`, `2` and so on.
//! Errors point into the file as its owner wrote it, and a bad puzzle spoils only its own variant.

mod run_length;
mod rush;
mod tiles;
mod xsb;

pub(crate) use run_length::expand_runs;
pub(crate) use tiles::as_position;

use crate::error::{Result, Span};
use crate::file::{Source, plain_form};
use crate::{Error, Words, words};
use std::fmt::Write;
use std::sync::Arc;

/// How to read a file that may not be one of Fewest's own. The default is to guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import {
    pub format: Option<FileFormat>,
    /// For tiles: rows, then columns.
    pub size: Option<(usize, usize)>,
    /// For tiles: where the goal has its gap. Last by default.
    pub blank: Option<Blank>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileFormat {
    /// A puzzle file.
    Toml,
    /// Rush Hour boards.
    Rush,
    /// Sliding tiles.
    Tiles,
    /// Sokoban levels.
    Xsb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blank {
    First,
    Last,
}

/// The file that a puzzle file was made from.
#[derive(Debug)]
pub(crate) struct Original {
    pub source: Arc<Source>,
    /// The lines of the puzzle file that all its puzzles share.
    pub rules: &'static str,
    pub levels: Vec<Level>,
}

/// One puzzle of an imported file.
#[derive(Debug)]
pub(crate) struct Level {
    pub span: Span,
    /// Its own lines of the puzzle file.
    pub keys: Result<String>,
    /// What to add to a verdict of "unsolvable".
    pub remark: Option<Words>,
}

impl Level {
    fn new(span: Span, keys: Result<String>) -> Self {
        let keys = keys.map_err(|error| error.at(span));
        let remark = None;
        Self { span, keys, remark }
    }
}

impl Original {
    pub fn level(&self, variant: Option<&str>) -> Option<&Level> {
        match (variant, &self.levels[..]) {
            (None, [only]) => Some(only),
            (name, levels) => levels.get(name?.parse::<usize>().ok()?.checked_sub(1)?),
        }
    }
}

/// A line of the original without its end, and the offset where it begins.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    start: usize,
}

impl<'a> Line<'a> {
    fn all(file: &'a str) -> Vec<Self> {
        let line = |text: &'a str| Self {
            text,
            start: text.as_ptr().addr() - file.as_ptr().addr(),
        };
        file.lines().map(line).collect()
    }

    /// The lines without their comments, in runs that blank lines and comments keep apart.
    fn paragraphs(lines: &[Self]) -> Vec<Vec<Self>> {
        let bare = lines.iter().map(|&line| {
            let opens_word =
                |&at: &usize| at == 0 || line.text[..at].ends_with(char::is_whitespace);
            let remark = line
                .text
                .match_indices('#')
                .map(|(at, _)| at)
                .find(opens_word);
            let text = &line.text[..remark.unwrap_or(line.text.len())];
            let is_comment = [";", "//", "%"]
                .iter()
                .any(|sign| text.trim_start().starts_with(sign));
            let text = if is_comment { "" } else { text.trim_end() };
            Self { text, ..line }
        });
        let bare: Vec<Self> = bare.collect();
        let runs = bare
            .split(|line| line.text.is_empty())
            .filter(|run| !run.is_empty());
        runs.map(<[Self]>::to_vec).collect()
    }

    /// From the first of `lines` to the last.
    fn span(lines: &[Self]) -> Span {
        let (first, last) = (lines[0], lines[lines.len() - 1]);
        (first.start..last.start + last.text.len()).into()
    }

    /// Where a slice of this line stands.
    fn span_of(self, part: &str) -> Span {
        let start = self.start + part.as_ptr().addr() - self.text.as_ptr().addr();
        (start..start + part.len()).into()
    }
}

/// The puzzle file that `source` stands for, and the original if it is not one already.
pub(crate) fn convert(
    source: Arc<Source>,
    import: &Import,
) -> Result<(Arc<Source>, Option<Original>)> {
    let within = |error: Error| error.within(&source);
    let lines = Line::all(&source.text);
    let format = import
        .format
        .map_or_else(|| guess(&source.name, &lines), Ok)
        .map_err(within)?;
    if format != FileFormat::Tiles && (import.size.is_some() || import.blank.is_some()) {
        return Err(Error::new(words!(
            "`--size` and `--blank` are only for sliding tiles",
            "`--size` 和 `--blank` 只用于数字滑块"
        ))
        .hint(words!(
            "leave them out, or add `--format tiles`",
            "请去掉它们，或加上 `--format tiles`"
        )));
    }
    let (rules, levels, example) = match format {
        FileFormat::Toml => return Ok((source, None)),
        FileFormat::Rush => (
            rush::RULES,
            rush::read(&lines),
            "ooBoooooBoooAABooooooooooooooooooooo",
        ),
        FileFormat::Tiles => (
            tiles::RULES,
            tiles::read(&lines, import),
            "8 6 7 2 5 4 3 0 1",
        ),
        FileFormat::Xsb => (xsb::RULES, xsb::read(&lines), "5#|#@$.#|5#"),
    };
    let mut text = rules.to_owned();
    match &levels[..] {
        [] => {
            let cause = words!(
                "the file holds no puzzle in this format",
                "文件里没有这种格式的谜题"
            );
            let hint = words!(
                "one looks like this: {example}",
                "这种格式的谜题形如：{example}"
            );
            return Err(Error::new(cause).hint(hint));
        }
        [only] => text += only.keys.as_ref().map_err(|error| within(error.clone()))?,
        _ => {
            for (level, number) in levels.iter().zip(1..) {
                let keys = level.keys.as_deref().unwrap_or_default();
                _ = write!(text, "\n[variants.{number}]\n{keys}");
            }
        }
    }
    let name = source.name.clone();
    Ok((
        Arc::new(Source { name, text }),
        Some(Original {
            source,
            rules,
            levels,
        }),
    ))
}

fn guess(name: &str, lines: &[Line]) -> Result<FileFormat> {
    let extension = name
        .rsplit_once('.')
        .map(|(_, end)| end.to_ascii_lowercase());
    match extension.as_deref() {
        Some("toml") => return Ok(FileFormat::Toml),
        Some("xsb" | "sok") => return Ok(FileFormat::Xsb),
        _ => {}
    }
    let keys = || {
        lines
            .iter()
            .filter_map(|line| line.text.split_once(|c| plain_form(c) == '='))
    };
    if keys().any(|(key, _)| key.trim().eq_ignore_ascii_case("kind")) {
        return Ok(FileFormat::Toml);
    }
    let has_keys = keys().any(|(key, _)| matches!(key.trim(), "start" | "goal" | "moves"));
    let resemblances = [
        (FileFormat::Rush, "rush", rush::resembles(lines)),
        (FileFormat::Tiles, "tiles", tiles::resembles(lines)),
        (FileFormat::Xsb, "xsb", xsb::resembles(lines)),
    ];
    let likely = resemblances
        .iter()
        .filter(|&&(_, _, resembles)| resembles && !has_keys);
    let cause = match likely.collect::<Vec<_>>()[..] {
        [&(format, ..)] => return Ok(format),
        [(_, one, _), (_, other, _), ..] => words!(
            "this file could be in format `{one}` or `{other}`",
            "这个文件既像 `{one}` 格式，又像 `{other}` 格式"
        ),
        [] => match Line::paragraphs(lines).first() {
            Some(first) if keys().next().is_none() => {
                let cause = words!(
                    "this is in no format that Fewest knows",
                    "无法识别这个文件的格式"
                );
                return Err(Error::new(cause).at(Line::span(&first[..1])).hint(words!(
                    "a puzzle file has a line such as kind = \"board\"; for another format add `--format rush`, `tiles` or `xsb`",
                    "谜题文件里应有 kind = \"board\" 这样的一行；其他格式请加上 `--format rush`、`tiles` 或 `xsb`"
                )));
            }
            _ => return Ok(FileFormat::Toml),
        },
    };
    Err(Error::new(cause).hint(words!("say which with `--format`", "请用 `--format` 指明")))
}

/// A line or lines of a puzzle file that give `key` a picture.
fn picture(key: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.collect();
    let width = rows.iter().flatten().map(String::len).max().unwrap_or(0);
    let mut text = format!("{key} = \"\"\"\n");
    for row in rows {
        let cells: Vec<String> = row.iter().map(|cell| format!("{cell:>width$}")).collect();
        text += &(cells.join(" ") + "\n");
    }
    text + "\"\"\"\n"
}

fn check_cells(cells: usize) -> Result<()> {
    use crate::file::MAX_CELLS;
    if cells <= MAX_CELLS {
        return Ok(());
    }
    let cause = words!(
        "this board has more than {MAX_CELLS} cells",
        "这个棋盘超过了 {MAX_CELLS} 格"
    );
    Err(Error::new(cause).hint(words!("use a smaller board", "请缩小棋盘")))
}
