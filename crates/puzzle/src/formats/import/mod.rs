//! Files in other communities' formats, rewritten as puzzle files.
//!
//! One puzzle becomes a plain file, and several a level pack whose variants are `1`, `2` and so on.
//! Errors point into the file as its owner wrote it, and a bad puzzle spoils only its own variant.

mod detect;
mod lines;
mod pictures;
mod run_length;
mod rush;
mod slc;
mod sokoban;
mod tile_fields;
mod tile_labels;
mod tile_maps;
mod tiles;
mod tray;
mod xsb;

pub(crate) use pictures::{Drawing, drawings};
pub(crate) use run_length::expand_runs;
pub(crate) use rush::board_of_record;
pub(crate) use tiles::as_position;
pub(crate) use tray::TilePuzzle;

use crate::formats::games::{Assumption, ReadLevel};
use crate::language::error::{Result, Span};
use crate::language::file::Source;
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
    /// For Rush Hour: the car to free. By default the `X`, `A` or `R` in the exit row that is
    /// nearest the exit, or else that row's only car.
    pub car: Option<char>,
    /// The bytes that parsing a puzzle file may take. For one that needs more, the error has an
    /// [`Error::limit`]. By default there is no limit.
    pub memory: Option<usize>,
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
    /// A game in PuzzleScript, which is not converted but read as it is.
    PuzzleScript,
}

impl FileFormat {
    pub const ALL: &[Self] = &[
        Self::Toml,
        Self::Rush,
        Self::Tiles,
        Self::Xsb,
        Self::Slc,
        Self::PuzzleScript,
    ];

    /// As `--format` has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Toml => "toml",
            Self::Rush => "rush",
            Self::Tiles => "tiles",
            Self::Xsb => "xsb",
            Self::Slc => "slc",
            Self::PuzzleScript => "puzzlescript",
        }
    }

    /// The lines of a puzzle file that all puzzles of this format share, and an example of one.
    fn rules_and_example(self) -> (&'static str, &'static str) {
        match self {
            Self::Toml | Self::PuzzleScript => ("", ""),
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
    pub assumed: Vec<Assumption>,
}

impl Level {
    fn new(span: Span, read: Result<ReadLevel>) -> Self {
        let (keys, assumed) = match read {
            Ok(ReadLevel { keys, assumed, .. }) => (Ok(keys), assumed),
            Err(error) => (Err(error.at(span)), Vec::new()),
        };
        Self {
            span,
            keys,
            assumed,
        }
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

/// The puzzle file that `bytes` stand for, their format, and the original if it was converted.
/// Of a collection it has only the rules: each level is parsed when it is used.
/// `goal` is for sliding tiles: `spiral`, or a position.
pub(crate) fn convert(
    name: &str,
    bytes: &[u8],
    import: &Import,
    goal: Option<&str>,
) -> Result<(Arc<Source>, FileFormat, Option<Original>)> {
    let (source, format) = detect::open(name, bytes, import)?;
    check_options(format, import, goal)?;
    let within = |error: Error| error.within(&source);
    if matches!(format, FileFormat::Toml | FileFormat::PuzzleScript) {
        return Ok((source, format, None));
    }
    let levels = levels_in(&source.text, format, import, goal).map_err(within)?;
    let rules = format.rules_and_example().0;
    let mut text = rules.to_owned();
    if let [only] = &levels[..] {
        text += only.keys.as_ref().map_err(|error| within(error.clone()))?;
    }
    let name = source.name.clone();
    let original = Original {
        source,
        rules,
        levels,
        pack: OnceLock::new(),
    };
    Ok((Arc::new(Source { name, text }), format, Some(original)))
}

/// One or more.
fn levels_in(
    text: &str,
    format: FileFormat,
    import: &Import,
    goal: Option<&str>,
) -> Result<Vec<Level>> {
    let levels = match format {
        FileFormat::Toml | FileFormat::PuzzleScript => Vec::new(),
        FileFormat::Rush => rush::read(&Line::all(text), import.car),
        FileFormat::Tiles => tiles::read(&Line::all(text), import, goal)?,
        FileFormat::Xsb => xsb::read(&Line::all(text)),
        FileFormat::Slc => slc::read(text)?,
    };
    if !levels.is_empty() {
        return Ok(levels);
    }
    let cause = words!(
        "the text holds no puzzle in this format",
        "文本里没有这种格式的谜题"
    );
    let example = format.rules_and_example().1;
    Err(Error::new(cause).hint(words!(
        "one looks like this: {example}",
        "这种格式的谜题形如：{example}"
    )))
}

/// The level of a ready-made game that is written as a file in `format` would be.
pub(crate) fn only_level(
    text: &str,
    format: FileFormat,
    size: Option<(usize, usize)>,
    goal: Option<&str>,
) -> Result<ReadLevel> {
    let import = Import {
        size,
        ..Import::default()
    };
    // Its spans lie in `text`, which is not the file.
    let unplaced = |error: Error| error.relocated(Span::NOWHERE);
    let levels = levels_in(text, format, &import, goal).map_err(unplaced)?;
    let count = levels.len();
    let read = |Level { keys, assumed, .. }| Ok(ReadLevel::new(keys?, assumed));
    let levels: Result<Vec<ReadLevel>> = levels.into_iter().map(read).collect();
    let only = levels.map_err(unplaced)?.pop().filter(|_| count == 1);
    only.ok_or_else(|| {
        let cause = words!(
            "this is {count} levels, not one",
            "这里有 {count} 个关卡，而不是一个"
        );
        Error::new(cause).hint(words!(
            "give one at a time; in a puzzle file, each may have a variant, as in [variants.first]",
            "请一次只给一关；在谜题文件里可以给每一关各写一个变体，例如 [variants.first]"
        ))
    })
}

pub(crate) fn no_car_to_name() -> Error {
    let cause = words!(
        "`--car` is only for Rush Hour boards",
        "`--car` 只用于塞车时间的棋盘"
    );
    Error::new(cause).hint(words!(
        "leave it out, or add `--format rush`",
        "请去掉它，或加上 `--format rush`"
    ))
}

/// An option that would do nothing is a slip.
fn check_options(format: FileFormat, import: &Import, goal: Option<&str>) -> Result<()> {
    let is_for_tiles = import.size.is_some() || import.blank.is_some() || goal.is_some();
    let (cause, hint) = if is_for_tiles && format != FileFormat::Tiles {
        (
            words!(
                "`--size`, `--blank` and `--goal` are only for sliding tiles",
                "`--size`、`--blank` 和 `--goal` 只用于数字华容道"
            ),
            words!(
                "leave them out, or add `--format tiles`",
                "请去掉它们，或加上 `--format tiles`"
            ),
        )
    } else if import.car.is_some() && !matches!(format, FileFormat::Rush | FileFormat::Toml) {
        return Err(no_car_to_name());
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

pub(crate) fn check_cells(cells: usize) -> Result<()> {
    use crate::language::file::MAX_CELLS;
    if cells <= MAX_CELLS {
        return Ok(());
    }
    let cause = words!(
        "this board has more than {MAX_CELLS} cells",
        "这个棋盘超过了 {MAX_CELLS} 格"
    );
    Err(Error::new(cause).hint(words!("use a smaller board", "请缩小棋盘")))
}
