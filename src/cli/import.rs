//! The flags for files in other formats.

use super::args::one_of;
use super::input;
use super::usage::{language, say};
use crate::{Blank, Error, FileFormat, Import, Lang, Screenshot, Source, words};
use clap::builder::TypedValueParser;
use fewest_screenshot::Game;
use std::path::{Path, PathBuf};

/// So many bytes take less time to parse than it takes to ask how much memory is free.
const SMALL_FILE: usize = 16 << 10;

const BLANKS: &[(&str, Blank)] = &[("first", Blank::First), ("last", Blank::Last)];

#[derive(Clone, clap::Args)]
#[command(next_help_heading = say(words!("Other formats", "其他格式")))]
pub struct ImportArgs {
    #[arg(long, ignore_case = true, value_parser = one_of(FileFormat::ALL, FileFormat::name))]
    #[arg(help = say(words!(
        "Read a puzzle file, Rush Hour boards, sliding tiles, Sokoban levels or PuzzleScript; guessed by default",
        "按谜题文件、塞车时间、数字华容道、推箱子或 PuzzleScript 的格式读取；默认自动识别",
    )))]
    format: Option<FileFormat>,
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = parse_size)]
    #[arg(help = say(words!("The shape of sliding tiles that are not square, or of the level in a screenshot (for tubes, LAYERSxTUBES)", "数字华容道不是正方形时的行数和列数，或截图里关卡的尺寸（管则是 层数x管数）")))]
    size: Option<(usize, usize)>,
    #[arg(long, ignore_case = true, value_parser = one_of(BLANKS, |named| named.0).map(|named| named.1))]
    #[arg(help = say(words!(
        "Where the goal of sliding tiles has its gap; last by default",
        "数字华容道的目标里空位在最前还是最后；默认在最后",
    )))]
    blank: Option<Blank>,
    #[arg(long, value_name = "spiral|POSITION", allow_hyphen_values = true)]
    #[arg(help = say(words!(
        "Another goal for sliding tiles, such as 123/804/765",
        "数字华容道的其他目标：spiral（螺旋），或 123/804/765 这样的局面",
    )))]
    goal: Option<String>,
    #[arg(long, value_name = "LETTER", value_parser = parse_car)]
    #[arg(help = say(words!(
        "The Rush Hour car to free; by default the X, A or R in the exit row",
        "塞车时间里要开出去的车；默认是出口那一行的 X、A 或 R",
    )))]
    car: Option<char>,
    #[arg(long = "levels", value_name = "FILE", num_args = 1..)]
    #[arg(help = say(words!(
        "Run the rules on the levels in these files: pictures between blank lines, or CSV from Tiled or LDtk",
        "用这些文件里的关卡运行同一套规则：用空行隔开的图案，或 Tiled、LDtk 导出的 CSV",
    )))]
    level_files: Vec<PathBuf>,
    #[arg(long, ignore_case = true, value_parser = one_of(Game::ALL, Game::name))]
    #[arg(conflicts_with_all = ["format", "blank", "goal", "car", "level_files"])]
    #[arg(help = say(words!(
        "Read a screenshot of this game, in PNG or JPEG",
        "读取这个游戏的截图（PNG 或 JPEG）",
    )))]
    game: Option<Game>,
    #[arg(long = "box", value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = parse_box, requires = "game")]
    #[arg(help = say(words!(
        "Where the level is in the screenshot, in pixels, if it is not found",
        "找不到关卡时，用像素指明它在截图里的位置：左,上,宽,高",
    )))]
    frame: Option<[usize; 4]>,
    #[arg(skip = language())]
    lang: Lang,
}

impl ImportArgs {
    /// Reads a PUZZLE argument.
    pub fn read(&self, path: &Path) -> Result<Source, Error> {
        self.convert(path, &input::puzzle(path)?, &mut None)
    }

    /// With `--levels`, `variant` may choose the rules too, and is left with only the level.
    pub fn convert(
        &self,
        path: &Path,
        bytes: &[u8],
        variant: &mut Option<String>,
    ) -> Result<Source, Error> {
        let name = path.to_string_lossy();
        if let Some(game) = self.game {
            let mut how = Screenshot::of(game.name());
            (how.frame, how.size, how.lang) = (self.frame, self.size, self.lang);
            return Source::from_screenshot(&name, bytes, &how);
        }
        let mut import = Import::default();
        (import.format, import.size) = (self.format, self.size);
        (import.blank, import.car) = (self.blank, self.car);
        import.memory = (bytes.len() > SMALL_FILE).then(super::watchdog::room);
        let source = Source::import_with(&name, bytes, &import, self.goal.as_deref())?;
        if self.level_files.is_empty() {
            return Ok(source);
        }
        let read = |file: &PathBuf| {
            input::not_both_stdin(path, file)?;
            Ok((file.to_string_lossy().into_owned(), input::file(file)?))
        };
        let files: Result<Vec<_>, Error> = self.level_files.iter().map(read).collect();
        let asked = variant.take();
        let (rules, level) = asked
            .as_deref()
            .map_or((None, None), |it| source.rules_and_level(it));
        let pack = source.with_level_texts(files?, rules)?;
        let number = |level| pack.file().number_of_level(Some(level)).unwrap_or(level);
        *variant = level.map(|level| number(level).to_owned());
        Ok(pack)
    }

    pub fn has_levels(&self) -> bool {
        !self.level_files.is_empty()
    }
}

fn parse_size(given: &str) -> Result<(usize, usize), String> {
    let side = |digits: &str| digits.trim().parse().ok().filter(|&side| side > 0);
    let sides = given.split_once(['x', 'X', '×', '*']);
    let size = sides.and_then(|(rows, columns)| side(rows).zip(side(columns)));
    size.ok_or(say(words!(
        "write rows, then columns, such as 3x4",
        "请先写行数，再写列数，如 3x4",
    )))
}

fn parse_box(given: &str) -> Result<[usize; 4], String> {
    let numbers: Option<Vec<usize>> = given
        .split([',', '，'])
        .map(|it| it.trim().parse().ok())
        .collect();
    numbers.and_then(|it| it.try_into().ok()).ok_or(say(words!(
        "write four whole numbers of pixels, such as 20,400,680,700",
        "请写四个整数（像素），如 20,400,680,700",
    )))
}

fn parse_car(given: &str) -> Result<char, String> {
    let letter = given
        .parse()
        .ok()
        .filter(|sign: &char| sign.is_alphanumeric());
    letter.ok_or(say(words!(
        "write the car's letter, such as X",
        "请写那辆车的字母，如 X",
    )))
}
