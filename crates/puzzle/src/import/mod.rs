//! Files in other communities' formats, rewritten as puzzle files.
//!
//! One puzzle becomes a plain file, and several a level pack whose variants are `1`, `2` and so on.
//! Errors point into the file as its owner wrote it, and a bad puzzle spoils only its own variant.

mod detect;
mod lines;
mod run_length;
mod rush;
mod slc;
mod sokoban;
mod tile_fields;
mod tiles;
mod tray;
mod xsb;

pub(crate) use run_length::expand_runs;
pub(crate) use tiles::as_position;
pub(crate) use tray::TilePuzzle;

use crate::error::{Result, Span};
use crate::file::Source;
use crate::{Error, words};
use lines::Line;
use std::fmt::Write;
use std::sync::{Arc, OnceLock};

/// How to read a file that may not be one of Fewest's own. The default is to guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import {
    pub format: Option<FileFormat>,
    /// For tiles: rows, then columns.
    pub size: Option<(usize, usize)>,
    /// For tiles: where the goal has its gap. Last by default.
    pub blank: Option<Blank>,
    /// For Rush Hour: the car to free. By default `A`, or an `X`, `R` or `r` that lies in the exit
    /// row where `A` does not.
    pub car: Option<char>,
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
    /// Sokoban levels in XML.
    Slc,
}

impl FileFormat {
    pub const ALL: &[Self] = &[Self::Toml, Self::Rush, Self::Tiles, Self::Xsb, Self::Slc];

    /// As `--format` has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Toml => "toml",
            Self::Rush => "rush",
            Self::Tiles => "tiles",
            Self::Xsb => "xsb",
            Self::Slc => "slc",
        }
    }

    /// The lines of a puzzle file that all puzzles of this format share, and an example of one.
    fn rules_and_example(self) -> (&'static str, &'static str) {
        match self {
            Self::Toml => ("", ""),
            Self::Rush => (rush::RULES, "ooBoooooBoooAABooooooooooooooooooooo"),
            Self::Tiles => (tray::RULES, "8 6 7 2 5 4 3 0 1"),
            Self::Xsb => (sokoban::RULES, "5#|#@$.#|5#"),
            Self::Slc => (
                sokoban::RULES,
                "<Level><L>#####</L><L>#@$.#</L><L>#####</L></Level>",
            ),
        }
    }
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
    /// The level pack, written when it is first asked for.
    pack: OnceLock<String>,
}

/// One puzzle of an imported file.
#[derive(Debug)]
pub(crate) struct Level {
    pub span: Span,
    /// Its own lines of the puzzle file.
    pub keys: Result<String>,
    /// `None` if it is malformed.
    pub goal: Option<AssumedGoal>,
}

/// The goal that a format leaves unsaid.
#[derive(Debug)]
pub(crate) enum AssumedGoal {
    /// This car reaches the right edge.
    Car(char),
    Tiles(TilePuzzle),
    /// A box stands on each of these cells, as rows and columns.
    Boxes(Vec<(usize, usize)>),
}

/// A puzzle's own lines of the puzzle file, and the goal that they were given.
type Converted = (String, AssumedGoal);

impl Level {
    fn new(span: Span, converted: Result<Converted>) -> Self {
        let (keys, goal) = match converted {
            Ok((keys, goal)) => (Ok(keys), Some(goal)),
            Err(error) => (Err(error.at(span)), None),
        };
        Self { span, keys, goal }
    }
}

impl Original {
    /// The text of a level pack with every puzzle, if there are several.
    pub fn pack(&self) -> Option<&str> {
        let write = || {
            let mut text = self.rules.to_owned();
            for (level, number) in self.levels.iter().zip(1..) {
                let keys = level.keys.as_deref().unwrap_or_default();
                _ = write!(text, "\n[variants.{number}]\n{keys}");
            }
            text
        };
        (self.levels.len() > 1).then(|| &**self.pack.get_or_init(write))
    }

    pub fn level(&self, variant: Option<&str>) -> Option<&Level> {
        match (variant, &self.levels[..]) {
            (None, [only]) => Some(only),
            (name, levels) => levels.get(name?.parse::<usize>().ok()?.checked_sub(1)?),
        }
    }
}

/// The puzzle file that `bytes` stand for, and the original if they are not one already.
/// Of a collection it has only the rules: each level is parsed when it is used.
/// `goal` is for sliding tiles: `spiral`, or a position.
pub(crate) fn convert(
    name: &str,
    bytes: &[u8],
    import: &Import,
    goal: Option<&str>,
) -> Result<(Arc<Source>, Option<Original>)> {
    let (source, format) = detect::open(name, bytes, import)?;
    check_options(format, import, goal)?;
    let within = |error: Error| error.within(&source);
    let lines = || Line::all(&source.text);
    let levels = match format {
        FileFormat::Toml => return Ok((source, None)),
        FileFormat::Rush => rush::read(&lines(), import.car),
        FileFormat::Tiles => tiles::read(&lines(), import, goal)?,
        FileFormat::Xsb => xsb::read(&lines()),
        FileFormat::Slc => slc::read(&source.text).map_err(within)?,
    };
    let (rules, example) = format.rules_and_example();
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
        _ => {}
    }
    let name = source.name.clone();
    let original = Original {
        source,
        rules,
        levels,
        pack: OnceLock::new(),
    };
    Ok((Arc::new(Source { name, text }), Some(original)))
}

/// An option that would do nothing is a slip.
fn check_options(format: FileFormat, import: &Import, goal: Option<&str>) -> Result<()> {
    let is_for_tiles = import.size.is_some() || import.blank.is_some() || goal.is_some();
    let (cause, hint) = if is_for_tiles && format != FileFormat::Tiles {
        (
            words!(
                "`--size`, `--blank` and `--goal` are only for sliding tiles",
                "`--size`、`--blank` 和 `--goal` 只用于数字滑块"
            ),
            words!(
                "leave them out, or add `--format tiles`",
                "请去掉它们，或加上 `--format tiles`"
            ),
        )
    } else if import.car.is_some() && format != FileFormat::Rush {
        (
            words!(
                "`--car` is only for Rush Hour boards",
                "`--car` 只用于塞车时间的棋盘"
            ),
            words!(
                "leave it out, or add `--format rush`",
                "请去掉它，或加上 `--format rush`"
            ),
        )
    } else if import.blank.is_some() && goal.is_some() {
        (
            words!(
                "`--blank` and `--goal` both give the goal",
                "`--blank` 和 `--goal` 都是用来指定目标的"
            ),
            words!("keep one of them", "请只保留一个"),
        )
    } else {
        return Ok(());
    };
    Err(Error::new(cause).hint(hint))
}

/// A line or lines of a puzzle file that give `key` a picture.
fn picture(key: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.collect();
    let width = rows.iter().flatten().map(String::len).max().unwrap_or(0);
    let mut text = format!("{key} = \"\"\"\n");
    for row in rows {
        for (index, cell) in row.iter().enumerate() {
            text.extend(std::iter::repeat_n(
                ' ',
                width - cell.len() + usize::from(index > 0),
            ));
            text += cell;
        }
        text.push('\n');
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
