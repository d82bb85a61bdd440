//! A player's loop through a level with hidden layers: make these moves, say what appeared, go on.
//!
//! A hidden layer never moves before it is seen, so its stack and height are those that it had at the
//! start. That is how what is seen goes into the level, for the next attempt.

use crate::{Error, Puzzle, Solution, SolveOptions, Solver, Verdict, Words, words};
use fewest_model::{Take, Value};
use fewest_scene::{Scene, named_colour};
use serde::{Deserialize, Serialize};

/// A level with hidden layers, as someone plays it elsewhere. It remembers all that was seen.
///
/// Call [`Self::advise`], and do as its [`Next`] says, until the level is finished.
#[derive(Clone, Debug)]
pub struct HiddenGame {
    /// It starts at the present position.
    puzzle: Puzzle,
    record: Record,
    /// As it was before the last answer.
    earlier: Option<Record>,
}

/// The names in each stack, from the bottom.
type Layers = Vec<Vec<String>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Record {
    level: Layers,
    here: Layers,
    /// The source and the target of a pour that may yet turn out to have taken more along.
    pour: Option<(usize, usize)>,
    restarts: u32,
}

/// Some moves to make, and what to do after them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// What follows the moves.
    pub next: Next,
    /// The puzzle that starts where the moves do.
    #[serde(skip)]
    pub puzzle: Puzzle,
    /// There may be none.
    #[serde(flatten)]
    pub moves: Solution,
    /// `next` as a sentence for the player.
    pub text: String,
}

/// What a player is to do after the moves of an [`Advice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Next {
    /// Tell [`HiddenGame::reveal`] what appeared.
    Reveal,
    /// Start the level again. The game is back at its start already.
    Restart,
    /// Nothing: the level is solved.
    Finished,
    /// Nothing: it is proven that the level has no solution, even from its start.
    Unsolvable,
}

fn written(name: &str) -> String {
    name.replace(char::is_whitespace, "_")
}

fn layers_of(scene: Scene) -> Layers {
    let Scene::Stacks(scene) = scene else {
        return Layers::new();
    };
    let name = |&piece: &usize| written(&scene.pieces[piece]);
    let stack = |it: &fewest_scene::Stack| it.pieces.iter().flatten().map(name).collect();
    scene.stacks.iter().map(stack).collect()
}

fn text_of(layers: &Layers) -> String {
    Vec::from_iter(layers.iter().map(|stack| stack.join(" "))).join(" | ")
}

/// The names in an answer, where "light blue" is one.
fn names_in(answer: &str, known: &[String]) -> Vec<String> {
    let one = |name: &str| {
        let (name, stem) = (written(name), written(name.trim_end_matches('色')));
        let is_meant = |it: &&String| it.eq_ignore_ascii_case(&name) || **it == stem;
        known
            .iter()
            .find(|it| **it == name)
            .or(known.iter().find(is_meant))
            .cloned()
    };
    let parts = answer.split([',', '，', '、']).map(str::trim);
    let words = parts.flat_map(
        |part| match one(part).is_some() || named_colour(part).is_some() {
            true => vec![part],
            false => part.split_whitespace().collect(),
        },
    );
    words
        .map(|word| one(word).unwrap_or_else(|| written(word)))
        .collect()
}

impl HiddenGame {
    /// A game at the puzzle's start. With nothing hidden, its first advice is its last.
    pub fn new(puzzle: &Puzzle) -> Self {
        let here = layers_of(puzzle.inner().scene(puzzle.inner().start()));
        let record = Record {
            level: here.clone(),
            here,
            pour: None,
            restarts: 0,
        };
        Self {
            puzzle: puzzle.clone(),
            record,
            earlier: None,
        }
    }

    /// All that [`Self::resume`] needs, as JSON.
    pub fn save(&self) -> String {
        serde_json::json!({ "game": self.record, "earlier": self.earlier }).to_string()
    }

    /// A game of `puzzle`, as [`Self::save`] left it.
    ///
    /// # Errors
    /// If the text is not a saved game of this puzzle.
    pub fn resume(puzzle: &Puzzle, saved: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Saved {
            game: Record,
            earlier: Option<Record>,
        }
        let saved = serde_json::from_str::<Saved>(saved).ok();
        let is_sound = |record: &Record| {
            let (count, pour) = (record.here.len(), record.pour);
            record.level.len() == count && pour.is_none_or(|(from, to)| from.max(to) < count)
        };
        let saved = saved.filter(|it| is_sound(&it.game) && it.earlier.iter().all(is_sound));
        let Saved { game, earlier } = saved.ok_or_else(|| {
            Error::new(words!("this is not a saved game", "这不是保存下来的对局"))
                .hint(words!("begin a new game", "请重新开始一局"))
        })?;
        let mut resumed = Self {
            earlier,
            ..Self::new(puzzle)
        };
        resumed.go_to(game)?;
        Ok(resumed)
    }

    /// The puzzle from the present position.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The present position.
    pub fn position(&self) -> String {
        self.puzzle.start()
    }

    /// The position that the game began at, with all that has been seen since.
    pub fn level(&self) -> String {
        text_of(&self.record.level)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// How often the level was started again.
    pub fn restarts(&self) -> u32 {
        self.record.restarts
    }

    /// The index of the stack whose top layer waits to be named.
    pub fn asked(&self) -> Option<usize> {
        self.puzzle.uncovered()
    }

    /// What to ask the player, while a layer waits to be named.
    pub fn question(&self) -> Option<Words> {
        let stack = self.puzzle.stack_words(self.asked()?);
        let poured = self
            .record
            .pour
            .and_then(|(_, to)| self.record.here[to].last());
        let along = poured.map(|name| {
            words!(
                " If more {name} was poured along, say {name} first, once for each layer.",
                "如果还有{name}跟着倒了过去，请先说{name}，有几格说几次。"
            )
        });
        Some(words!(
            "What has appeared in {stack}?{along}",
            "{stack}里露出了什么？{along}",
            stack,
            along = along.unwrap_or_default()
        ))
    }

    /// The names that the guesses put in hidden layers, each with whether it is only a stand-in for
    /// one that was never seen.
    fn candidates(&self) -> Vec<(String, bool)> {
        let (Some(scene), Some(stacks)) = (self.puzzle.stacks(), self.puzzle.hiding_stacks())
        else {
            return Vec::new();
        };
        let bags = || stacks.hidden.iter().flat_map(|it| &it.bags).flatten();
        let sign = scene.hidden.map_or("", |sign| &scene.pieces[sign]);
        let names = (1 as Value..).zip(scene.pieces.iter());
        let names = names.filter(|(value, _)| bags().any(|it| it == value));
        (names.map(|(_, name)| (written(name), name.starts_with(sign)))).collect()
    }

    /// The known names that a hidden layer is likely to have, going by how many of each were seen.
    pub fn colours(&self) -> Vec<String> {
        let names = self.candidates().into_iter();
        names.filter(|it| !it.1).map(|it| it.0).collect()
    }

    /// Whether a hidden layer may well have a name that has not been seen.
    pub fn may_be_new(&self) -> bool {
        self.candidates().iter().any(|it| it.1)
    }

    /// The next moves, which it takes as made. While a layer waits to be named, it only asks again.
    ///
    /// # Errors
    /// As for [`Solver::solve`], or one with an [`Error::limit`] where a limit stopped it.
    /// The game is then as it was.
    pub fn advise(&mut self, solver: &Solver) -> Result<Advice, Error> {
        let puzzle = self.puzzle.clone();
        let (next, moves) = match self.asked() {
            Some(_) => (Next::Reveal, None),
            None => self.play_on(solver)?,
        };
        Ok(Advice {
            next,
            moves: moves.map_or_else(|| Ok::<_, Error>(puzzle.partial_solution(&[])?.0), Ok)?,
            puzzle,
            text: self.prompt(next).get(solver.lang).to_owned(),
        })
    }

    /// What to tell the player, where this is what follows.
    pub(crate) fn prompt(&self, next: Next) -> Words {
        match next {
            Next::Reveal => self.question().unwrap_or_default(),
            Next::Finished => words!("That finishes the level.", "走完这几步就过关了。"),
            Next::Restart => words!(
                "This attempt is lost: start the level again. The colours that you have seen are remembered.",
                "这一次已经无解：请重新开始这一关。已经见过的颜色都记下了。"
            ),
            Next::Unsolvable => words!(
                "The level has no solution, even from its start. Check the colours, and that the empty tubes are written too.",
                "这一关即使从头开始也无解。请核对颜色，并检查空管是不是也写出来了。"
            ),
        }
    }

    fn play_on(&mut self, solver: &Solver) -> Result<(Next, Option<Solution>), Error> {
        let answer = solver.solve_with(&self.puzzle, &SolveOptions::new().any(true))?;
        let (next, moves) = match (answer.best().cloned(), answer.verdict) {
            (Some(solution), _) => (Next::Finished, solution),
            (_, Verdict::Uncover(uncover)) => (Next::Reveal, uncover.moves),
            (_, Verdict::Limit { limit, .. }) => return Err(Error::stopped(limit)),
            _ if self.record.here == self.record.level => return Ok((Next::Unsolvable, None)),
            _ => return self.restart().map(|()| (Next::Restart, None)),
        };
        if let Some((_, step, end)) = moves.trail.turns(&self.puzzle).last() {
            let stacks = self
                .puzzle
                .hiding_stacks()
                .filter(|it| it.take == Take::Run);
            let transfer = stacks.map(|stacks| stacks.transfer(step.moves[0]));
            let inner = self.puzzle.inner();
            self.record.here = layers_of(inner.scene(&end));
            self.record.pour = transfer.map(|(from, to, _)| (from, to));
            self.puzzle = Puzzle::new(&self.puzzle.label().puzzle, inner.starting_at(end));
            self.record.pour = self
                .record
                .pour
                .filter(|&(_, to)| self.has_room(&self.record, to));
        }
        Ok((next, Some(moves)))
    }

    fn has_room(&self, record: &Record, stack: usize) -> bool {
        let capacity = (self.puzzle.stacks()).and_then(|it| it.stacks.get(stack)?.capacity);
        capacity.is_none_or(|capacity| record.here[stack].len() < capacity)
    }

    /// Tells it what has appeared: one name, or several from the top down. A layer of the colour that
    /// was poured is taken to have gone along, and then the one below it is asked for.
    ///
    /// # Errors
    /// If nothing is asked, or counting rules the answer out. The game is then as it was.
    pub fn reveal(&mut self, answer: &str) -> Result<(), Error> {
        let (Some(stack), Some(scene)) = (self.asked(), self.puzzle.stacks()) else {
            let cause = words!("no layer waits to be named", "现在没有等着说出颜色的格子");
            return Err(Error::new(cause).hint(words!(
                "ask for the next moves first",
                "请先获取下一步的走法"
            )));
        };
        let known = Vec::from_iter(scene.pieces.iter().map(|name| written(name)));
        let (names, mut record) = (names_in(answer, &known), self.record.clone());
        let sign = scene.hidden.map_or("", |sign| &known[sign]);
        let here = &mut record.here[stack];
        let is_name = |name: &String| !name.starts_with(sign) && !name.contains(['|', '｜', '？']);
        let mut told = here.iter().rev().zip(&names);
        if !(1..=here.len()).contains(&names.len())
            || !told.all(|(old, new)| is_name(new) && (old == sign || old == new))
        {
            let stack = self.puzzle.stack_words(stack);
            return Err(Error::new(words!(
                "`{answer}` does not fit the hidden layers of {stack}",
                "`{answer}` 与{stack}里看不见的格子对不上",
                stack
            ))
            .hint(words!(
                "say the colour that has appeared, or several from the top down",
                "请说出露出来的颜色；有好几格时，从上往下说"
            )));
        }
        for (height, name) in (0..here.len()).rev().zip(names) {
            record.learn(stack, height, name);
        }
        // Counting may now settle the rest, and with it what else went along.
        let mut next = self.clone();
        next.go_to(record.clone())?;
        let settled = layers_of(next.puzzle.inner().scene(next.puzzle.inner().start()));
        for (stack, names) in settled.into_iter().enumerate() {
            for (height, name) in names.into_iter().enumerate() {
                record.learn(stack, height, name);
            }
        }
        while let Some((from, to)) = record.pour {
            let top = record.here[from].last();
            if !self.has_room(&record, to) || top != record.here[to].last() {
                let is_open = top.is_some_and(|top| top == sign) && self.has_room(&record, to);
                record.pour = record.pour.filter(|_| is_open);
                break;
            }
            let layer = record.here[from].pop();
            record.here[to].extend(layer);
        }
        let earlier = self.record.clone();
        match record.here == next.record.here {
            true => (self.puzzle, self.record) = (next.puzzle, record),
            false => self.go_to(record)?,
        }
        self.earlier = Some(earlier);
        Ok(())
    }

    /// Returns to the last question, and says whether there was one to return to.
    pub fn take_back(&mut self) -> bool {
        (self.earlier.take()).is_some_and(|earlier| self.go_to(earlier).is_ok())
    }

    /// Returns to the start, with all that has been seen.
    ///
    /// # Errors
    /// If the puzzle does not compile from there.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.go_to(Record {
            level: self.record.level.clone(),
            here: self.record.level.clone(),
            pour: None,
            restarts: self.record.restarts.saturating_add(1),
        })
    }

    fn go_to(&mut self, record: Record) -> Result<(), Error> {
        self.puzzle = self.puzzle.starting_from(&text_of(&record.here))?;
        self.record = record;
        Ok(())
    }
}

impl Record {
    /// Gives a layer its name, and also in the level if that is new.
    fn learn(&mut self, stack: usize, height: usize, name: String) {
        let old = self.here.get_mut(stack).and_then(|it| it.get_mut(height));
        if let Some(old) = old.filter(|old| **old != name) {
            old.clone_from(&name);
            let original = self.level[stack].get_mut(height);
            original.into_iter().for_each(|it| it.clone_from(&name));
        }
    }
}
