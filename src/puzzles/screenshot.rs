//! Screenshots as puzzle files. A reading that is in doubt is refused.

use crate::{Error, Lang, Words, words};
use fewest_screenshot::{Game, Help, Rect};

/// How to read a level from a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Screenshot {
    /// `water-sort`, `ball-sort`, `rush-hour` or `flood-it`.
    pub game: String,
    /// A box round the level, in pixels: its left, top, width and height.
    pub frame: Option<[usize; 4]>,
    /// Rows and columns; or the layers in a full tube, and the number of tubes.
    pub size: Option<(usize, usize)>,
    /// The language of the colours' names.
    pub lang: Lang,
}

impl Screenshot {
    /// For a level that is found without help.
    pub fn of(game: impl Into<String>) -> Self {
        Self {
            game: game.into(),
            frame: None,
            size: None,
            lang: Lang::En,
        }
    }

    /// The level in some pixels, with its doubts, or else why there is none.
    pub(crate) fn read(
        &self,
        pixels: &fewest_screenshot::Pixels,
    ) -> Result<Result<fewest_screenshot::Reading, Words>, Error> {
        let name = &self.game;
        let game = *Game::ALL
            .iter()
            .find(|it| it.name() == name)
            .ok_or_else(|| {
                let cause = words!(
                    "screenshots of `{name}` cannot be read",
                    "无法读取 `{name}` 的截图"
                );
                Error::new(cause).suggest(name, Game::ALL.iter().map(|it| it.name()))
            })?;
        let frame = self.frame.map(|[x, y, width, height]| Rect {
            x,
            y,
            width,
            height,
        });
        let help = Help {
            frame,
            size: self.size,
        };
        let reading = fewest_screenshot::read(pixels, game, help, self.lang).map_err(Error::new)?;
        Ok(reading.ok_or_else(|| match game.has_tubes() {
            true => words!("no tubes were found in the picture", "图片里没有找到管"),
            false => words!("no board was found in the picture", "图片里没有找到棋盘"),
        }))
    }
}

/// The error for a picture that is given where text belongs.
pub(crate) fn needs_game(name: &str) -> Error {
    let games = Vec::from_iter(Game::ALL.iter().map(|it| it.name()));
    let (english, chinese) = (games.join(", "), games.join("、"));
    let cause = words!(
        "`{name}` is a picture, and its game is not named",
        "`{name}` 是一张图片，但没有指明是哪个游戏"
    );
    Error::new(cause).hint(words!(
        "to read a screenshot, add `--game water-sort` (in Python, `game=\"water-sort\"`); the games are {english}",
        "要读取截图，请加上 `--game water-sort`（Python 里写 `game=\"water-sort\"`）；可选的游戏有 {chinese}"
    ))
}

#[cfg(feature = "screenshots")]
mod files {
    use super::Screenshot;
    use crate::puzzles::source::{read_puzzle, unreadable};
    use crate::{Error, Source, Words, words};
    use fewest_screenshot::{Doubt, Reading, decode, is_picture};
    use std::fs::File;
    use std::path::Path;

    /// More would bury the first.
    const MOST_DOUBTS: usize = 4;
    const MOST_PLACES: usize = 6;

    impl Source {
        /// Reads the level in a PNG or JPEG file.
        ///
        /// # Errors
        /// If the file cannot be read, or as for [`Self::from_screenshot`].
        pub fn open_screenshot(path: impl AsRef<Path>, how: &Screenshot) -> Result<Self, Error> {
            let path = path.as_ref();
            let bytes = File::open(path)
                .and_then(read_puzzle)
                .map_err(|cause| unreadable(path, &cause))?;
            Self::from_screenshot(&path.to_string_lossy(), &bytes, how)
        }

        /// Reads the level in the bytes of a PNG or JPEG file. [`Self::text`] gives it as a puzzle
        /// file, and the [`Label`](crate::Label) of each answer has it as `level`.
        ///
        /// # Errors
        /// If it is no such picture, or no level is found, or any part of the level is in doubt.
        pub fn from_screenshot(name: &str, bytes: &[u8], how: &Screenshot) -> Result<Self, Error> {
            if !is_picture(bytes) {
                let cause = words!(
                    "`{name}` is not a PNG or JPEG picture",
                    "`{name}` 不是 PNG 或 JPEG 图片"
                );
                return Err(Error::new(cause).hint(words!(
                    "`--game` is for screenshots: save the picture as PNG, or leave `--game` out for a file of text",
                    "`--game` 只用于截图：请把图片另存为 PNG；如果是文本文件，请去掉 `--game`"
                )));
            }
            let reading = how.read(&decode(bytes).map_err(Error::new)?)?.map_err(|cause| {
                Error::new(cause).hint(words!(
                    "say where the level is with `--box LEFT,TOP,WIDTH,HEIGHT` in pixels, and give `--size ROWSxCOLUMNS` (for tubes, LAYERSxTUBES)",
                    "请用 `--box 左,上,宽,高`（像素）指明关卡的位置，并给出 `--size 行数x列数`（管则是 层数x管数）"
                ))
            })?;
            if !reading.doubts.is_empty() {
                return Err(refusal(&reading));
            }
            Ok(Self::from_text(name, &reading.file())?.read_as(reading.level()))
        }
    }

    fn refusal(reading: &Reading) -> Error {
        let said = |doubt: &Doubt| {
            let places = doubt.places.iter().map(|&place| reading.describe(place));
            let (message, places) = (
                doubt.message.clone(),
                list(places, MOST_PLACES, [", ", "、"]),
            );
            match doubt.places.is_empty() {
                true => message,
                false => words!(
                    "{message} ({places})",
                    "{message}（{places}）",
                    message,
                    places
                ),
            }
        };
        let doubts = list(reading.doubts.iter().map(said), MOST_DOUBTS, ["; ", "；"]);
        let cause = words!(
            "the reading of the picture is in doubt: {doubts}",
            "图片的识别结果有疑问：{doubts}",
            doubts
        );
        let file = reading.file();
        let keys = file.split("\n\n").next().unwrap_or_default();
        Error::new(cause).hint(words!(
            "compare this with the picture, mend it and save it as a puzzle file, or open the picture in the studio (`fewest serve`):\n{keys}",
            "请对照图片改正下面的内容，存为谜题文件；也可以在工作室（`fewest serve`）里打开这张图片：\n{keys}"
        ))
    }

    fn list(
        items: impl ExactSizeIterator<Item = Words>,
        most: usize,
        [english, chinese]: [&str; 2],
    ) -> Words {
        let more = (items.len() > most).then(|| Words::fixed("...", "……"));
        let items = Vec::from_iter(items.take(most).chain(more));
        let joined =
            |lang, between| Vec::from_iter(items.iter().map(|it| it.get(lang))).join(between);
        Words::new(
            joined(crate::Lang::En, english),
            joined(crate::Lang::Zh, chinese),
        )
    }
}
