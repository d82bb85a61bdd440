//! A session under a pointer: what the terminal and the studio share of playing by clicks.

use crate::{Error, Lang, Session, Words};
use fewest_model::{Attempt, Step};
use fewest_scene::{Hand, Scene, Spot};
use serde::{Deserialize, Deserializer};

#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Action {
    Click {
        #[serde(deserialize_with = "spot")]
        spot: Spot,
    },
    /// The start of a drag.
    Grab {
        #[serde(deserialize_with = "spot")]
        spot: Spot,
    },
    Drop {
        #[serde(deserialize_with = "spot")]
        from: Spot,
        #[serde(deserialize_with = "spot")]
        to: Spot,
    },
    Release,
    Play {
        text: String,
    },
    Undo,
    Redo,
    Restart,
    Seek {
        at: usize,
    },
}

fn spot<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Spot, D::Error> {
    let name = String::deserialize(deserializer)?;
    Spot::parse(&name).ok_or_else(|| serde::de::Error::custom("no such spot"))
}

pub struct Player {
    session: Session,
    /// The legal steps, then the moves that only a `never` forbids, so that trying one says why.
    steps: Vec<(String, Step)>,
    legal: usize,
    hand: Hand,
    /// The steps that the last click could mean, when there were several.
    pub choices: Vec<usize>,
    /// Why the last action made no move.
    pub refusal: Option<Words>,
}

impl Player {
    pub fn new(session: Session) -> Result<Self, Error> {
        let (rules, state) = (session.puzzle().inner(), session.state());
        let mut steps = session.steps()?;
        let legal = steps.len();
        steps.extend(forbidden(&session));
        let scene = rules.scene(state);
        let gesture = |(index, (_, step)): (usize, &(String, Step))| {
            Some((index, scene.gesture(&rules.motion(state, step))?))
        };
        let gestures = steps.iter().enumerate().filter_map(gesture).collect();
        Ok(Self {
            hand: Hand::new(scene, gestures),
            session,
            steps,
            legal,
            choices: Vec::new(),
            refusal: None,
        })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn scene(&self) -> Scene {
        self.session.puzzle().inner().scene(self.session.state())
    }

    /// How many moves are legal. Their indices come first.
    pub fn legal(&self) -> usize {
        self.legal
    }

    pub fn text(&self, step: usize) -> &str {
        &self.steps[step].0
    }

    pub fn words(&self, step: usize, lang: Lang) -> String {
        let rules = self.session.puzzle().inner();
        let words = rules.step_words(self.session.state(), &self.steps[step].1);
        words.get(lang).to_owned()
    }

    /// The words for a move of the session's line, from 0.
    pub fn turn_words(&self, index: usize, lang: Lang) -> String {
        let (rules, turn) = (self.session.puzzle().inner(), &self.session.line()[index]);
        let words = rules.step_words(self.session.state_after(index), &turn.step);
        words.get(lang).to_owned()
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        (0..self.legal).find(|&step| self.text(step) == text)
    }

    pub fn held(&self) -> Vec<Spot> {
        self.hand.held()
    }

    pub fn movable(&self) -> Vec<Spot> {
        self.hand.movable(|step| step < self.legal)
    }

    pub fn targets(&self) -> Vec<Spot> {
        self.hand.targets(|step| step < self.legal)
    }

    pub fn spots_of(&self, step: usize) -> Vec<Spot> {
        self.hand.spots_of(step)
    }

    /// Says whether the game has moved on. After an error it is as it was.
    pub fn act(&mut self, action: Action) -> Result<bool, Error> {
        self.choices.clear();
        self.refusal = None;
        let mut session = self.session.clone();
        let moved = match action {
            Action::Click { spot } => {
                let steps = self.hand.click(spot);
                self.attempt(&steps, &mut session)
            }
            Action::Drop { from, to } => {
                let steps = self.hand.drop_on(from, to);
                self.attempt(&steps, &mut session)
            }
            Action::Grab { spot } => {
                self.hand.grab(spot);
                false
            }
            Action::Release => {
                self.hand.release();
                false
            }
            Action::Play { text } => self.play(&text, &mut session),
            Action::Undo => session.undo(),
            Action::Redo => session.redo(),
            Action::Seek { at } => session.seek(at),
            Action::Restart => {
                session.restart();
                true
            }
        };
        if moved {
            *self = Self::new(session)?;
        }
        Ok(moved)
    }

    /// Makes the step that a gesture means, unless it means several.
    fn attempt(&mut self, steps: &[usize], session: &mut Session) -> bool {
        let legal: Vec<_> = steps
            .iter()
            .copied()
            .filter(|&step| step < self.legal)
            .collect();
        if legal.len() > 1 {
            self.choices = legal;
            return false;
        }
        let Some(&step) = legal.first().or(steps.first()) else {
            return false;
        };
        self.hand.release();
        let text = self.text(step).to_owned();
        self.play(&text, session)
    }

    fn play(&mut self, text: &str, session: &mut Session) -> bool {
        self.refusal = session.play(text).err().map(|error| error.cause().clone());
        self.refusal.is_none()
    }
}

fn forbidden(session: &Session) -> Vec<(String, Step)> {
    let (rules, state) = (session.puzzle().inner(), session.state());
    let model = rules.model();
    if model.never.is_empty() || session.is_solved() {
        return Vec::new();
    }
    let try_move = |id| match model.attempt(state.values(), id) {
        Ok(Attempt::Forbidden { position, .. }) if model.moves[id].run.opens => {
            let step = Step {
                moves: vec![id],
                to: position,
                cost: 0,
            };
            Some((rules.step_text(state, &step), step))
        }
        _ => None,
    };
    (0..model.moves.len()).filter_map(try_move).collect()
}
