//! A level as it was read, and the doubts about it in words.

use crate::Game;
use crate::colours::Colour;
use crate::names::names;
use crate::picture::{Area, Picture};
use fewest_scene::Rgb;
use fewest_words::{Lang, Words, words};

/// A rectangle in a screenshot, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// A row and a column, or a tube and a layer from the bottom. Both count from 0.
pub type Place = (usize, usize);

/// Something that a player should compare with the picture.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// None if it concerns the whole level.
    pub places: Vec<Place>,
    pub message: Words,
}

/// The level in a screenshot. It is to be trusted only if it has no doubts.
#[derive(Clone, Debug)]
pub struct Reading {
    pub game: Game,
    /// Tubes from the bottom, with `?` for a hidden layer; or rows of cells.
    pub start: Vec<Vec<String>>,
    /// Where each entry of `start` is. A tube has a place for each layer that it can hold.
    pub places: Vec<Vec<Rect>>,
    /// How many tubes stand in each row.
    pub rows: Vec<usize>,
    /// The game's own colour for each name.
    pub colours: Vec<(String, Rgb)>,
    pub doubts: Vec<Doubt>,
}

impl Reading {
    /// The text of `start`. Names of two words have `_`, so that a program can split it at spaces.
    pub fn level(&self) -> String {
        let (between_names, between_lines) = match self.game {
            Game::WaterSort | Game::BallSort => (" ", " | "),
            Game::RushHour => ("", "/"),
            Game::FloodIt => (" ", " / "),
        };
        let line = |names: &Vec<String>| {
            Vec::from_iter(names.iter().map(|name| name.replace(' ', "_"))).join(between_names)
        };
        let lines = Vec::from_iter(self.start.iter().map(line));
        lines
            .join(between_lines)
            .replace("  ", " ")
            .trim()
            .to_owned()
    }

    /// What each tube holds; nothing for a board.
    pub fn capacities(&self) -> Vec<usize> {
        let tubes = self.places.iter().filter(|_| self.game.has_tubes());
        tubes.map(Vec::len).collect()
    }

    /// The game's own colours, as `#rrggbb`.
    pub fn css_colours(&self) -> impl Iterator<Item = (&str, String)> {
        (self.colours.iter())
            .map(|(name, [r, g, b])| (&name[..], format!("#{r:02x}{g:02x}{b:02x}")))
    }

    /// A puzzle file of the level. No name has a character that TOML would need escaped.
    pub fn file(&self) -> String {
        let mut file = format!(
            "game = \"{}\"\nstart = \"{}\"\n",
            self.game.name(),
            self.level()
        );
        let capacities = self.capacities();
        match capacities.first() {
            Some(all) if capacities.iter().all(|it| it == all) => {
                file += &format!("capacity = {all}\n")
            }
            Some(_) => file += &format!("capacity = {capacities:?}\n"),
            None if self.game == Game::RushHour => file += "car = \"X\"\n",
            None => {}
        }
        let colours = self
            .css_colours()
            .map(|(name, css)| format!("\"{name}\" = \"{css}\"\n"));
        file + "\n[colours]\n" + &String::from_iter(colours)
    }

    /// The rectangle round every place.
    pub fn frame(&self) -> Rect {
        let places = || self.places.iter().flatten();
        let x = places().map(|it| it.x).min().unwrap_or(0);
        let y = places().map(|it| it.y).min().unwrap_or(0);
        let width = places().map(|it| it.x + it.width - x).max().unwrap_or(0);
        let height = places().map(|it| it.y + it.height - y).max().unwrap_or(0);
        Rect {
            x,
            y,
            width,
            height,
        }
    }

    /// A place as a player would find it.
    pub fn describe(&self, (line, index): Place) -> Words {
        let (line, index) = (line + 1, index + 1);
        match self.game.has_tubes() {
            true => words!("tube {line} layer {index}", "{line} 号管第 {index} 层"),
            false => words!("row {line} column {index}", "第 {line} 行第 {index} 列"),
        }
    }
}

/// What is in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// An entry of the palette: a colour, or a car. The car to free is the first.
    Piece(usize),
    Sign(char),
}

/// Why a reading may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worry {
    Colour,
    Count { colour: usize, count: usize },
    HiddenCount,
    Height,
    Tube,
    MissedTube,
    Edge,
    Cell,
    CarToFree,
    Guessed,
}

/// A level in the terms of the picture, before its colours have names.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    pub contents: Vec<Vec<Content>>,
    pub areas: Vec<Vec<Area>>,
    pub rows: Vec<usize>,
    pub palette: Vec<Colour>,
    pub worries: Vec<(Worry, Vec<Place>)>,
}

impl Sighting {
    /// Records a worry about these places, if there are any.
    pub fn doubt(&mut self, worry: Worry, places: impl IntoIterator<Item = Place>) {
        let places = Vec::from_iter(places);
        match self.worries.iter_mut().find(|known| known.0 == worry) {
            Some((_, known)) => {
                known.extend(places);
                known.sort_unstable();
                known.dedup();
            }
            None if places.is_empty() => {}
            None => self.worries.push((worry, places)),
        }
    }

    pub fn doubt_all_if(&mut self, is_so: bool, worry: Worry) {
        if is_so && self.worries.iter().all(|known| known.0 != worry) {
            self.worries.push((worry, Vec::new()));
        }
    }

    pub fn into_reading(self, picture: &Picture, game: Game, lang: Lang) -> Reading {
        let names = match game {
            Game::RushHour => Vec::from_iter(car_letters().map(|it| Words::new(it, it))),
            _ => names(&self.palette),
        };
        let name = |content: &Content| match *content {
            Content::Piece(piece) => names[piece].get(lang).to_owned(),
            Content::Sign(sign) => sign.to_string(),
        };
        let rects = |areas: &Vec<Area>| areas.iter().map(|&it| picture.rect_of(it)).collect();
        let colours = names.iter().zip(&self.palette).map(|(name, colour)| {
            (
                name.get(lang).to_owned(),
                colour.map(|part| part.round() as u8),
            )
        });
        let doubts = self.worries.into_iter().map(|(worry, places)| Doubt {
            places,
            message: worry.words(&names),
        });
        Reading {
            game,
            start: self
                .contents
                .iter()
                .map(|line| line.iter().map(name).collect())
                .collect(),
            places: self.areas.iter().map(rects).collect(),
            rows: self.rows,
            colours: colours.collect(),
            doubts: doubts.collect(),
        }
    }
}

/// Without the small `o` and `x`, which stand for an empty cell and a wall.
pub fn car_letters() -> impl Iterator<Item = char> {
    let others = ('A'..='Z')
        .chain('a'..='z')
        .filter(|it| !"Xox".contains(*it));
    std::iter::once('X').chain(others)
}

impl Worry {
    fn words(self, names: &[Words]) -> Words {
        match self {
            Self::Colour => words!("a colour is unclear", "有的颜色看不清"),
            Self::Count { colour, count: 1 } => words!(
                "{name} was seen only once",
                "{name}色只有 1 个",
                name = names[colour].clone()
            ),
            Self::Count { colour, count } => words!(
                "{name} was seen {count} times, which does not fill whole tubes",
                "{name}色有 {count} 个，不能正好装满整管",
                name = names[colour].clone()
            ),
            Self::HiddenCount => words!(
                "the hidden layers cannot make every colour fill a tube",
                "算上未知的颜色，也不能让每种颜色正好装满一管"
            ),
            Self::Height => words!(
                "it is unclear how much a tube holds",
                "看不清一根管能装多少"
            ),
            Self::Tube => words!(
                "this may not be a tube that can be used",
                "这可能不是一根能用的管"
            ),
            Self::MissedTube => words!("a tube may have been missed", "可能漏掉了一根管"),
            Self::Edge => words!("it is unclear where the board ends", "看不清棋盘的边界"),
            Self::Cell => words!("it is unclear what is on a cell", "看不清有的格子上是什么"),
            Self::CarToFree => words!(
                "it is unclear which car is to be freed",
                "看不清要开出去的是哪辆车"
            ),
            Self::Guessed => words!(
                "no tubes were made out, so they were taken to stand evenly in the box",
                "没有认出管的轮廓，所以假定它们均匀地排在方框里"
            ),
        }
    }
}
