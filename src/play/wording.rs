//! Pieces and moves as a player knows them: "Push the crate left", with no signs of a file.
//!
//! The board is in view, so a move is told only as far as the player makes it. What cannot be put
//! more simply keeps the words of an answer, which `verify` can read and these need not be.

use super::colour_names::translated;
use crate::{Lang, Puzzle, Words, catalog, words};
use fewest_model::Step;
use fewest_puzzle::State;
use fewest_scene::{Board, Content, Grid, GroupMove, Motion, Scene, Stacks};

const WALKER: &str = "@";
const CRATE: &str = "$";

#[derive(Clone)]
pub struct Wording {
    lang: Lang,
    /// The ready-made game, if it is one.
    pub game: Option<&'static str>,
    /// Whether the file has names of its own for moves, which may be all that tells two apart.
    names_moves: bool,
}

impl Wording {
    pub fn new(puzzle: &Puzzle, lang: Lang) -> Self {
        let rules = puzzle.inner();
        let written = rules.file().get("game").unwrap_or_default();
        let written = written.trim().replace([' ', '_'], "-");
        let is_written = |name: &&str| name.eq_ignore_ascii_case(&written);
        let game = (catalog::games().iter()).find(|game| game.names().iter().any(is_written));
        Self {
            lang,
            game: game.map(catalog::Game::name),
            names_moves: game.is_none() && !rules.mechanics().is_empty(),
        }
    }

    /// `scene` with the player's names and pictures on its pieces.
    pub fn scene(&self, mut scene: Scene) -> Scene {
        // A ready-made game's variables only keep its books.
        if let (Scene::Board(board), Some(_)) = (&mut scene, self.game) {
            board.variables.clear();
        }
        let colours = self.colours(&scene);
        let is_level = matches!(&scene, Scene::Board(board) if board.layout.has_walls);
        fewest_draw::renamed(scene, |name| {
            let picture = match (self.game, name) {
                (Some("paint-maze" | "ice-maze"), WALKER) | (Some("one-stroke"), "S") => "★",
                (Some("ice-maze"), "E") => "⚑",
                (Some("one-stroke"), "x") | (Some("lights-out"), "o") => "■",
                (_, WALKER) if is_level => "☺",
                (_, CRATE) if is_level => "■",
                _ => return Some(colours.iter().find(|it| it.0 == name)?.1.clone()),
            };
            Some(picture.to_owned())
        })
    }

    /// Each piece whose colour is named in the other language or in two words, and what a player calls it.
    /// Two pieces never come to share a name.
    fn colours(&self, scene: &Scene) -> Vec<(String, String)> {
        let names = match scene {
            Scene::Board(board) => &board.layout.pieces[..],
            Scene::Stacks(stacks) => &stacks.pieces[..],
            _ => &[],
        };
        let pair = |name: &String| {
            let is_two_words =
                name.contains(['_', ' ']) && fewest_scene::named_colour(name).is_some();
            let spaced = || is_two_words.then(|| name.replace('_', " "));
            Some((name.clone(), translated(name, self.lang).or_else(spaced)?))
        };
        let pairs = Vec::from_iter(names.iter().filter_map(pair));
        let is_clear = |(name, label): &&(String, String)| {
            (label == name || !names.contains(label))
                && pairs.iter().all(|it| it.1 != *label || it.0 == *name)
        };
        pairs.iter().filter(is_clear).cloned().collect()
    }

    /// Words about `scene`, with its colours named in the player's language.
    pub fn say(&self, words: &Words, scene: &Scene) -> String {
        let mut colours = self.colours(scene);
        // Words call `red2` "the red bar", and may spell `light blue` as a file does.
        let stem = |name: &str| name.trim_end_matches(char::is_numeric).to_owned();
        for (name, label) in colours.clone() {
            colours.push((stem(&name), stem(&label)));
            colours.push((name.replace(' ', "_"), label));
        }
        colours.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        replace_names(words.get(self.lang), &colours)
    }

    pub fn step(&self, puzzle: &Puzzle, before: &State, step: &Step) -> String {
        let rules = puzzle.inner();
        let (scene, motion) = (rules.scene(before), rules.motion(before, step));
        self.motion(&scene, &motion, || rules.spoken_words(before, step))
    }

    /// A move from `scene`. `answer` gives its words in an answer.
    pub fn motion(&self, scene: &Scene, motion: &Motion, answer: impl Fn() -> Words) -> String {
        let simple = match scene {
            Scene::Board(board) => self.on_board(board, motion),
            Scene::Stacks(stacks) => between_tubes(stacks, motion),
            _ => None,
        };
        let mut said = self.say(&simple.unwrap_or_else(answer), scene);
        // Elsewhere the first word may be a name, whose case matters.
        if let Some(first) = said.get_mut(..1).filter(|_| self.game.is_some()) {
            first.make_ascii_uppercase();
        }
        match motion {
            // Consequences follow by themselves.
            Motion::Board { phases, .. } if phases.len() > 1 => {
                said.split([';', '；']).next().unwrap_or(&said).to_owned()
            }
            _ => said,
        }
    }

    fn on_board(&self, board: &Board, motion: &Motion) -> Option<Words> {
        let (layout, (routes, _)) = (&board.layout, motion.own_part());
        let (changed, phases) = match motion {
            &Motion::Board {
                group: Some(GroupMove::Cycle(turn)),
                ..
            } if self.game == Some("cube") => return face_turn(&layout.turns[turn]),
            Motion::Board {
                group: Some(group), ..
            } => return flood(board, group).filter(|_| !self.names_moves),
            Motion::Board {
                changed, phases, ..
            } => (changed, phases),
            _ => return None,
        };
        // Answers already tell these as their players do.
        if !layout.exits.is_empty() || self.game == Some("loopover") {
            return None;
        }
        let changed = phases.first().map_or(changed, |own| &own.changed);
        let route = routes.first().filter(|route| route.len() > 1)?;
        let (piece, way) = (
            name_on(board, route[0])?,
            heading(board, route[0], route[1]),
        );
        let is_walker = piece == WALKER || (self.game, piece) == (Some("one-stroke"), "S");
        let cell = |cell: usize| &layout.cells[cell].name;
        match (routes, way) {
            ([_], Some((way, _))) if is_walker && self.game == Some("paint-maze") => {
                Some(words!("Roll {way}", "往{way}滚", way))
            }
            ([_], Some((way, _))) if is_walker && (route.len() == 2 || self.game.is_some()) => {
                Some(words!("Go {way}", "往{way}走", way))
            }
            ([_, other], Some((way, _))) if is_walker && other[0] == route[1] => {
                let other = match name_on(board, other[0])? {
                    CRATE => words!("the crate", "箱子"),
                    name => words!("{name}", "{name}"),
                };
                Some(words!(
                    "Push {other} {way}",
                    "把{other}往{way}推",
                    other,
                    way
                ))
            }
            _ if self.names_moves => None,
            ([_, other], _) if other.iter().rev().eq(route) => {
                let (one, other) = (cell(route[0]), cell(other[0]));
                Some(words!("Swap {one} and {other}", "交换 {one} 和 {other}"))
            }
            ([_], _) if self.game == Some("peg-solitaire") => {
                let cells = Vec::from_iter(route[1..].iter().map(|&to| cell(to).as_str()));
                let (from, to) = (cell(route[0]), cells.join(" → "));
                Some(words!("Jump from {from} to {to}", "从 {from} 跳到 {to}"))
            }
            ([_], _) if changed.is_empty() => Some(carry(board, piece, route)),
            _ => None,
        }
    }
}

fn name_on(board: &Board, cell: usize) -> Option<&str> {
    match board.contents[cell] {
        Content::Piece(piece) => Some(&board.layout.pieces[piece]),
        _ => None,
    }
}

/// The way from one cell to another in its row or column of a square grid, and how far it is.
fn heading(board: &Board, from: usize, to: usize) -> Option<(Words, usize)> {
    let [from, to] = [from, to].map(|cell| board.layout.place(cell));
    let (way, far) = match (to.0 - from.0, to.1 - from.1) {
        _ if board.layout.grid != Grid::Square => return None,
        (far @ ..=-1, 0) => (words!("up", "上"), far),
        (far @ 1.., 0) => (words!("down", "下"), far),
        (0, far @ ..=-1) => (words!("left", "左"), far),
        (0, far @ 1..) => (words!("right", "右"), far),
        _ => return None,
    };
    Some((way, far.unsigned_abs()))
}

/// "Slide 8 left", "Slide A 2 cells up, then 1 cell left", or else by the cells on its way.
fn carry(board: &Board, name: &str, route: &[usize]) -> Words {
    let cell = |cell: usize| board.layout.cells[cell].name.as_str();
    let (from, own) = (cell(route[0]), board.extent(route[0]));
    let is_namesake = |other: usize| name_on(board, other) == Some(name) && !own.contains(&other);
    let mut legs: Vec<(Words, usize)> = Vec::new();
    for hop in route.windows(2) {
        let is_free =
            |other: &usize| board.contents[*other] == Content::Empty || own.contains(other);
        let leg = heading(board, hop[0], hop[1])
            .filter(|_| cells_between(board, hop[0], hop[1]).iter().all(is_free));
        match (leg, legs.last_mut()) {
            (Some((way, far)), Some(last)) if last.0 == way => last.1 += far,
            (Some(leg), _) => legs.push(leg),
            (None, _) => {
                let to = Vec::from_iter(route[1..].iter().map(|&to| cell(to))).join(" → ");
                return words!(
                    "Move {name} from {from} to {to}",
                    "把 {name} 从 {from} 移到 {to}"
                );
            }
        }
    }
    let piece = match (0..board.contents.len()).any(is_namesake) {
        true => words!("{name} on {from}", "{from} 的 {name}"),
        false => words!("{name}", "{name}"),
    };
    let leg = |(way, far): &(Words, usize)| match (far, legs.len()) {
        (1, 1) => words!("{way}", "往{way}滑", way),
        (1, _) => words!("1 cell {way}", "往{way}滑 1 格", way),
        _ => words!("{far} cells {way}", "往{way}滑 {far} 格", way),
    };
    let path = Words::join(legs.iter().map(leg), ", then ", "，再");
    match legs.first() {
        // Two numbers side by side would read as one.
        Some(first) if name.parse::<u64>().is_ok() && (first.1, legs.len()) != (1, 1) => {
            words!("Slide {piece}: {path}", "把{piece}{path}", piece, path)
        }
        _ => words!("Slide {piece} {path}", "把{piece}{path}", piece, path),
    }
}

/// The cells that a straight way passes over.
fn cells_between(board: &Board, from: usize, to: usize) -> Vec<usize> {
    let [start, end] = [from, to].map(|cell| board.layout.place(cell));
    let step = ((end.0 - start.0).signum(), (end.1 - start.1).signum());
    let onward = |&cell: &usize| board.layout.beside(cell, step);
    let cells = std::iter::successors(onward(&from), onward);
    cells.take_while(|&cell| cell != to).collect()
}

/// A turn of the cube such as `R'`, for a player who may not know that notation.
fn face_turn(turn: &str) -> Option<Words> {
    let (face, amount) = turn.split_at_checked(1)?;
    let face = match face {
        "U" => words!("top", "顶"),
        "D" => words!("bottom", "底"),
        "L" => words!("left", "左"),
        "R" => words!("right", "右"),
        "F" => words!("front", "前"),
        "B" => words!("back", "后"),
        _ => return None,
    };
    let amount = match amount {
        "" => words!("clockwise", "顺时针转"),
        "'" => words!("anticlockwise", "逆时针转"),
        "2" => words!("twice", "转半圈"),
        _ => return None,
    };
    Some(words!(
        "Turn the {face} face {amount} ({turn})",
        "{face}面{amount}（{turn}）",
        face,
        amount
    ))
}

/// A flood whose region the player chooses.
fn flood(board: &Board, group: &GroupMove) -> Option<Words> {
    let GroupMove::Flood {
        region,
        paint,
        is_anchored: false,
    } = group
    else {
        return None;
    };
    let (cell, paint) = (
        &board.layout.cells[*region.first()?].name,
        &board.layout.pieces[*paint],
    );
    Some(words!(
        "Fill the area at {cell} with {paint}",
        "把 {cell} 那一片涂成{paint}",
        paint = Words::new(paint, paint)
    ))
}

fn between_tubes(scene: &Stacks, motion: &Motion) -> Option<Words> {
    let &Motion::Stacks {
        from, to, count, ..
    } = motion
    else {
        return None;
    };
    let (source, to) = (&scene.stacks[from], &scene.stacks[to].name);
    let (from, name) = (
        &source.name,
        &scene.pieces[*source.pieces.as_ref()?.last()?],
    );
    let piece = words!("{name}", "{name}");
    if scene.is_liquid {
        return Some(words!(
            "Pour {piece} from {from} into {to}",
            "{piece}：从 {from} 号管倒入 {to} 号管",
            piece
        ))
        .filter(|_| name.parse::<i64>().is_err());
    }
    let is_ball =
        count == 1 && source.capacity.is_some() && fewest_scene::named_colour(name).is_some();
    is_ball.then(|| {
        words!(
            "Move {piece} from {from} to {to}",
            "{piece}：从 {from} 号管移到 {to} 号管",
            piece
        )
    })
}

/// `text` with each name that stands as a word replaced. Chinese has no spaces between words.
fn replace_names(text: &str, names: &[(String, String)]) -> String {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let is_chinese = |c: char| !c.is_ascii();
    let (mut said, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let found = names.iter().find_map(|(name, label)| {
            let after = rest.strip_prefix(name.as_str())?;
            let is_word = !said.ends_with(is_letter) && !after.starts_with(is_letter);
            is_word.then_some((label, after))
        });
        let Some((label, after)) = found else {
            said.push(next);
            rest = &rest[next.len_utf8()..];
            continue;
        };
        if label.starts_with(is_chinese) && said.trim_end().ends_with(is_chinese) {
            said.truncate(said.trim_end().len());
        }
        said += label;
        let joins = label.ends_with(is_chinese) && after.trim_start().starts_with(is_chinese);
        rest = if joins { after.trim_start() } else { after };
    }
    said
}
