//! The way through a level with hidden layers, one leg at a time: what the terminal and the studio
//! share of a [`HiddenGame`].

use crate::{Error, HiddenGame, Next, Puzzle, Solver, Words, words};
use fewest_draw::{Colour, stack_colours};
use fewest_scene::{Motion, Scene};
use serde::{Deserialize, Serialize};

/// The moves up to the next thing that the player must say or do. It is plain data, so that a
/// page can keep it: advice that is asked for again might differ from what is being followed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Leg {
    /// The saved game, before the moves and after them.
    before: String,
    after: String,
    moves: Vec<String>,
    next: Next,
}

/// What a player says, which begins another leg.
#[derive(Clone, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Report {
    /// The level is at its start: for the first time, or after an attempt that was lost.
    Begin,
    Reveal {
        colour: String,
    },
    /// The last colour was a slip.
    Retract,
    /// The player has started the level again, unasked.
    Restart,
}

/// A leg as it is shown.
pub struct Telling {
    /// The scene before each move, and then the last one.
    pub scenes: Vec<Scene>,
    pub moves: Vec<(Motion, Words)>,
    pub next: Next,
    /// What to ask or to say after the moves.
    pub prompt: Words,
    /// The likely answers to a question.
    pub colours: Vec<(String, Colour)>,
    pub can_retract: bool,
    /// The level's start, with all that has been seen.
    pub level: String,
}

impl Leg {
    /// The leg that follows a report at the end of `last`, or at the start of `puzzle`.
    pub fn after(
        puzzle: &Puzzle,
        last: Option<&Self>,
        report: &Report,
        solver: &Solver,
    ) -> Result<Self, Error> {
        let mut game = match last {
            Some(last) => HiddenGame::resume(puzzle, &last.after)?,
            None => HiddenGame::new(puzzle),
        };
        match report {
            Report::Begin => {}
            Report::Reveal { colour } => game.reveal(colour)?,
            Report::Retract if game.take_back() => {}
            Report::Retract => {
                let cause = words!("there is no colour to take back", "没有可以撤回的颜色");
                return Err(Error::new(cause));
            }
            Report::Restart => game.restart()?,
        }
        let before = game.save();
        let advice = game.advise(solver)?;
        Ok(Self {
            before,
            after: game.save(),
            moves: advice.moves.moves,
            next: advice.next,
        })
    }

    pub fn tell(&self, puzzle: &Puzzle) -> Result<Telling, Error> {
        let before = HiddenGame::resume(puzzle, &self.before)?;
        let mut after = HiddenGame::resume(puzzle, &self.after)?;
        let rules = before.puzzle().inner();
        let followed = rules.follow(&self.moves)?;
        if let Some(failure) = followed.failure {
            return Err(Error::new(failure.reason));
        }
        let mut state = rules.start().clone();
        let (mut scenes, mut moves) = (vec![rules.scene(&state)], Vec::new());
        for step in &followed.steps {
            moves.push((rules.motion(&state, step), rules.step_words(&state, step)));
            state = rules.after(&state, step);
            scenes.push(rules.scene(&state));
        }
        Ok(Telling {
            colours: shaded(after.colours(), &scenes[0]),
            prompt: after.prompt(self.next),
            level: after.level(),
            can_retract: after.take_back(),
            next: self.next,
            scenes,
            moves,
        })
    }
}

/// Each name with the colour that `scene` is drawn with.
fn shaded(names: Vec<String>, scene: &Scene) -> Vec<(String, Colour)> {
    let Scene::Stacks(scene) = scene else {
        return Vec::new();
    };
    let written = scene.pieces.iter().map(|name| name.replace(' ', "_"));
    let all = written.zip(stack_colours(scene));
    all.filter(|(name, _)| names.contains(name)).collect()
}
