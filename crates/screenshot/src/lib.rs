//! Reads a level of water sort, ball sort, Rush Hour or Flood-It from a screenshot.
//!
//! Nothing here knows an app. Each reader looks for like shapes that repeat, tries the ways in which
//! they could be a level, and keeps the one that fits the game's rules best. Whatever does not fit is
//! reported as a [`Doubt`], because a wrong level that looks right is worse than no level.

mod cars;
mod colours;
#[cfg(feature = "decode")]
mod decode;
mod flood;
mod names;
mod picture;
mod reading;
mod regions;
mod tubes;

#[cfg(feature = "decode")]
pub use decode::decode;
pub use reading::{Doubt, Place, Reading, Rect};

use fewest_words::{Lang, Words, words};
use picture::Picture;

/// The most pixels in a picture.
pub const MAX_PIXELS: usize = 40_000_000;
/// The most bytes in a picture's file.
pub const MAX_FILE_BYTES: usize = 32 << 20;
/// The most rows, columns, tubes or layers.
pub const MAX_SIDE: usize = 64;

/// A game whose levels can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    WaterSort,
    BallSort,
    RushHour,
    FloodIt,
}

impl Game {
    pub const ALL: &[Self] = &[
        Self::WaterSort,
        Self::BallSort,
        Self::RushHour,
        Self::FloodIt,
    ];

    /// As `game` in a puzzle file.
    pub fn name(self) -> &'static str {
        match self {
            Self::WaterSort => "water-sort",
            Self::BallSort => "ball-sort",
            Self::RushHour => "rush-hour",
            Self::FloodIt => "flood-it",
        }
    }

    pub fn has_tubes(self) -> bool {
        matches!(self, Self::WaterSort | Self::BallSort)
    }
}

/// Red, green, blue and opacity for each pixel, row by row.
#[derive(Clone, Debug)]
pub struct Pixels {
    pub width: usize,
    pub height: usize,
    pub rgba: Vec<u8>,
}

/// What a player can tell where the level is not found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Help {
    /// Round the level.
    pub frame: Option<Rect>,
    /// Rows and columns; or the layers in a full tube, and the number of tubes.
    pub size: Option<(usize, usize)>,
}

/// Whether a file begins as a PNG or a JPEG does.
pub fn is_picture(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n\x1a\n") || bytes.starts_with(b"\xff\xd8\xff")
}

/// The level in a picture, with its colours named in `lang`, or `None` if none is found.
/// With both a frame and a size there is always a level, though all of it may be in doubt.
///
/// # Errors
/// If the pixels, the frame or the size make no sense.
pub fn read(pixels: &Pixels, game: Game, help: Help, lang: Lang) -> Result<Option<Reading>, Words> {
    check(pixels, help)?;
    let picture = Picture::new(pixels, help.frame);
    let size = help.size;
    let found = match game {
        Game::WaterSort | Game::BallSort => tubes::find(&picture, game, size),
        Game::RushHour => cars::find(&picture, size),
        Game::FloodIt => flood::find(&picture, size),
    };
    let told = || {
        let (frame, size) = (picture.area_of(help.frame?), size?);
        Some(match game {
            Game::WaterSort | Game::BallSort => tubes::in_frame(&picture, game, frame, size),
            Game::RushHour => cars::in_frame(&picture, frame, size),
            Game::FloodIt => flood::in_frame(&picture, frame, size),
        })
    };
    let sighting = found.or_else(told);
    Ok(sighting.map(|sighting| sighting.into_reading(&picture, game, lang)))
}

fn check(pixels: &Pixels, help: Help) -> Result<(), Words> {
    let &Pixels { width, height, .. } = pixels;
    check_area(width, height)?;
    if pixels.rgba.is_empty() || pixels.rgba.len() != 4 * width * height {
        return Err(words!(
            "the pixels do not make a picture of {width} by {height}",
            "这些像素组不成 {width}×{height} 的图片"
        ));
    }
    let fits = |from: usize, length: usize, all| length > 0 && from.saturating_add(length) <= all;
    let is_inside = |it: Rect| fits(it.x, it.width, width) && fits(it.y, it.height, height);
    if !help.frame.is_none_or(is_inside) {
        return Err(words!(
            "the box does not lie within the picture, which is {width} by {height}",
            "方框不在图片之内，图片是 {width}×{height}"
        ));
    }
    let is_sound = |(rows, columns)| [rows, columns].iter().all(|it| (1..=MAX_SIDE).contains(it));
    if !help.size.is_none_or(is_sound) {
        return Err(words!(
            "each number of the size must be from 1 to {MAX_SIDE}",
            "尺寸的两个数都必须在 1 到 {MAX_SIDE} 之间"
        ));
    }
    Ok(())
}

fn check_area(width: usize, height: usize) -> Result<(), Words> {
    if width.saturating_mul(height) <= MAX_PIXELS {
        return Ok(());
    }
    let most = MAX_PIXELS / 1_000_000;
    Err(words!(
        "the picture is {width} by {height}, which is more than {most} million pixels",
        "图片是 {width}×{height}，超过了 {most}00 万像素"
    ))
}
