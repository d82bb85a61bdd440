//! A session under a pointer: what the terminal and the studio share of playing by clicks.

mod offer;
mod slide;
mod spelling;
mod steering;

use crate::{Error, Session, Words, words};
use fewest_model::Step;
use fewest_scene::{Hand, Intent, Scene, Side, Spot};
use serde::{Deserialize, Deserializer};
use steering::Steering;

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
    /// An arrow key, where [`Player::steers`].
    Steer {
        #[serde(deserialize_with = "side")]
        arrow: Side,
    },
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

fn side<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Side, D::Error> {
    let arrow = char::deserialize(deserializer)?;
    let side = Side::ALL.into_iter().find(|side| side.arrow() == arrow);
    side.ok_or_else(|| serde::de::Error::custom("no such arrow"))
}

pub struct Player {
    session: Session,
    steps: Vec<(String, Step)>,
    hand: Hand,
    steering: Steering,
    /// The steps that the last click could mean, when there were several.
    pub choices: Vec<usize>,
    /// Why the last action made no move.
    pub refusal: Option<Words>,
}

impl Player {
    pub fn new(session: Session) -> Result<Self, Error> {
        let (rules, state) = (session.puzzle().inner(), session.state());
        let steps = offer::steps(&session)?;
        let scene = rules.scene(state);
        let mut gestures = Vec::new();
        let motions = Vec::from_iter(steps.iter().map(|(_, step)| rules.motion(state, step)));
        for (index, motion) in motions.iter().enumerate() {
            let ways = scene.gestures(motion);
            gestures.extend(ways.into_iter().map(|gesture| (index, gesture)));
        }
        Ok(Self {
            steering: Steering::new(&scene, &motions),
            hand: Hand::new(scene, gestures),
            session,
            steps,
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

    /// The first goal that is a picture, and the condition that the file gives as one.
    #[cfg(feature = "play")]
    pub fn goal(&self) -> (Option<Scene>, Option<&str>) {
        let rules = self.session.puzzle().inner();
        (rules.goal_scenes().into_iter().next(), rules.goal_when())
    }

    /// How many moves are on offer.
    pub fn legal(&self) -> usize {
        self.steps.len()
    }

    pub fn text(&self, step: usize) -> &str {
        &self.steps[step].0
    }

    pub fn step(&self, step: usize) -> &Step {
        &self.steps[step].1
    }

    #[cfg(feature = "play")]
    pub fn words(&self, step: usize, lang: crate::Lang) -> String {
        let rules = self.session.puzzle().inner();
        let words = rules.step_words(self.session.state(), &self.steps[step].1);
        words.get(lang).to_owned()
    }

    /// The words for a move of the session's line, from 0.
    #[cfg(feature = "play")]
    pub fn turn_words(&self, index: usize, lang: crate::Lang) -> String {
        let (rules, turn) = (self.session.puzzle().inner(), &self.session.line()[index]);
        let words = rules.step_words(self.session.state_after(index), &turn.step);
        words.get(lang).to_owned()
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        (0..self.legal()).find(|&step| self.text(step) == text)
    }

    /// The step on offer that redoing would make.
    pub fn upcoming(&self) -> Option<usize> {
        let next = self.session.line().get(self.session.turns().len())?;
        self.steps
            .iter()
            .position(|(_, step)| step.to == next.step.to)
    }

    /// Whether one piece makes every move, so that the arrow keys can move it.
    pub fn steers(&self) -> bool {
        self.steering.is_possible()
    }

    /// The move that X makes, in a game with an action key.
    pub fn action(&self) -> Option<&'static str> {
        self.steering.action()
    }

    pub fn held(&self) -> Vec<Spot> {
        self.hand.held()
    }

    pub fn movable(&self) -> Vec<Spot> {
        self.hand.movable()
    }

    pub fn targets(&self) -> Vec<Spot> {
        self.hand.targets()
    }

    pub fn spots_of(&self, step: usize) -> Vec<Spot> {
        self.hand.spots_of(step)
    }

    pub fn target_of(&self, step: usize) -> Option<Spot> {
        self.hand.target_of(step)
    }

    /// Says whether the game has moved on. After an error it is as it was.
    pub fn act(&mut self, action: Action) -> Result<bool, Error> {
        self.choices.clear();
        self.refusal = None;
        let mut session = self.session.clone();
        let moved = match action {
            Action::Click { spot } => match (self.hand.click(spot), spot) {
                (Intent::Unmatched { take, .. }, Spot::Gate { .. })
                    if slide::follow(&mut session, take[0], spot)? =>
                {
                    true
                }
                (intent, _) => self.attempt(intent, &mut session)?,
            },
            Action::Drop { from, to } => {
                let to = self.gate_entered(from, to).unwrap_or(to);
                match self.hand.drop_on(from, to) {
                    Intent::Unmatched { .. } if slide::follow(&mut session, from, to)? => true,
                    intent => self.attempt(intent, &mut session)?,
                }
            }
            Action::Steer { arrow } => match self.steering.steps(arrow) {
                // The rules say what is in the way.
                steps if steps.is_empty() => self.play(&arrow.arrow().to_string(), &mut session)?,
                steps => self.attempt(Intent::Steps(steps), &mut session)?,
            },
            Action::Grab { spot } => {
                self.hand.grab(spot);
                false
            }
            Action::Release => {
                self.hand.release();
                false
            }
            Action::Play { text } => self.play(&text, &mut session)?,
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

    /// A block whose nose is dragged into a gate goes through, whichever cell it is held by.
    fn gate_entered(&self, from: Spot, to: Spot) -> Option<Spot> {
        match (self.scene(), from, to) {
            (Scene::Board(board), Spot::Place(from), Spot::Place(to)) => {
                board.gate_entered(from, to)
            }
            _ => None,
        }
    }

    /// Whether there is nothing to choose between these steps.
    fn are_alike(&self, steps: &[usize]) -> bool {
        let outcome = |step: usize| (&self.steps[step].1.to, self.steps[step].1.cost);
        steps.iter().all(|&step| outcome(step) == outcome(steps[0]))
    }

    /// Makes the step that a gesture means, unless it means several or none.
    fn attempt(&mut self, intent: Intent, session: &mut Session) -> Result<bool, Error> {
        match intent {
            Intent::Nothing => {}
            Intent::Steps(steps) if self.are_alike(&steps) => {
                return session
                    .advance(self.steps[steps[0]].1.clone())
                    .map(|()| true);
            }
            Intent::Steps(steps) => self.choices = steps,
            Intent::Unmatched { .. } if session.is_solved() => {
                self.refusal = Some(words!("the puzzle is solved", "谜题已经完成"));
            }
            Intent::Unmatched { take, put } => match spelling::spell(&self.scene(), &take, put) {
                // The text does not say by which gate, and another may be open.
                Ok(text) if matches!(put, Some(Spot::Gate { .. })) => {
                    if self.play(&text, &mut session.clone())? {
                        self.refusal = Some(words!("it cannot leave that way", "它不能从那里出去"));
                    }
                }
                Ok(text) => return self.play(&text, session),
                Err(why) => self.refusal = Some(why),
            },
        }
        Ok(false)
    }

    fn play(&mut self, text: &str, session: &mut Session) -> Result<bool, Error> {
        let steps = match self.find(text) {
            Some(step) => vec![self.steps[step].1.clone()],
            None => {
                let rules = session.puzzle().inner();
                let read = rules.follow_from(session.state(), session.turns().len(), &[text])?;
                if let Some(failure) = read.failure {
                    self.refusal = Some(failure.plain);
                    return Ok(false);
                }
                // An answer may have a key that does nothing, but a player is spared its cost.
                if read.end.values() == session.state().values() && read.steps.len() == 1 {
                    self.refusal = Some(words!("nothing changes", "局面没有变化"));
                    return Ok(false);
                }
                read.steps
            }
        };
        steps
            .into_iter()
            .try_for_each(|step| session.advance(step))?;
        Ok(true)
    }
}
