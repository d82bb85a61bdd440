//! A game in progress. The terminal, the studio and Python all play through it.

use crate::pictures::{Artist, unmetered};
use crate::play::hint::Knowledge;
use crate::{Error, Lang, Puzzle, Solver};
use fewest_model::{Meter, Step};
use fewest_puzzle::{State, words};
use std::sync::Arc;

/// A puzzle being played, move by move.
///
/// Clones go their own ways but share what hints have found out, so a clone can look for a
/// hint on another thread while the game goes on.
///
/// ```
/// use fewest::{Puzzle, Session, Solver};
///
/// let mut game = Session::new(&Puzzle::load("ferry")?);
/// let solver = Solver::new();
/// assert_eq!(solver.legal_moves(&game)?, ["farmer+chicken"]);
/// while let Some(next) = solver.hint(&game)?.found().and_then(|hint| hint.next.clone()) {
///     game.play(&next)?;
/// }
/// assert!(game.is_solved());
/// assert_eq!(game.cost(), 7);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone)]
pub struct Session {
    puzzle: Puzzle,
    starts_solved: bool,
    /// The moves made, then those that can be made again.
    line: Vec<Arc<Turn>>,
    made: usize,
    knowledge: Arc<Knowledge>,
}

pub(crate) struct Turn {
    pub text: String,
    pub step: Step,
    pub after: State,
    solves: bool,
}

impl Session {
    /// A game at the puzzle's start. A level with hidden layers is only shown: moves and hints
    /// are errors, and a [`HiddenGame`](crate::HiddenGame) plays it.
    pub fn new(puzzle: &Puzzle) -> Self {
        let model = puzzle.model();
        Self {
            puzzle: puzzle.clone(),
            // If the goal cannot be tested here, `legal_moves` reports why.
            starts_solved: model.meets_goal(&model.start) == Ok(true),
            line: Vec::new(),
            made: 0,
            knowledge: Arc::new(Knowledge::new(puzzle)),
        }
    }

    /// The puzzle being played.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The text of the present position.
    pub fn position(&self) -> String {
        self.puzzle.inner().position_text(self.state())
    }

    /// The text of each move made so far.
    pub fn moves(&self) -> Vec<String> {
        self.turns().iter().map(|turn| turn.text.clone()).collect()
    }

    /// What those moves cost.
    pub fn cost(&self) -> u64 {
        self.turns().iter().map(|turn| turn.step.cost).sum()
    }

    /// Whether a goal is reached, which ends the game.
    pub fn is_solved(&self) -> bool {
        self.turns()
            .last()
            .map_or(self.starts_solved, |turn| turn.solves)
    }

    /// Makes a move, and forgets any that could be redone.
    ///
    /// # Errors
    /// If it is illegal, with the rule that it breaks. The game then stays as it was.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        // One position can have too many runs to list.
        let is_listable = !self.puzzle.model().has_runs();
        let listed = is_listable
            .then(|| self.steps())
            .transpose()?
            .unwrap_or_default();
        let listed = listed.into_iter().find(|(listed, _)| listed == text);
        let steps = match listed {
            Some((_, step)) => vec![step],
            None => self.read(text)?,
        };
        steps.into_iter().try_for_each(|step| self.make(step))
    }

    /// Takes back a move, if one was made.
    pub fn undo(&mut self) -> bool {
        self.made > 0 && self.seek(self.made - 1)
    }

    /// Makes again the move last taken back, if there is one.
    pub fn redo(&mut self) -> bool {
        self.seek(self.made + 1)
    }

    /// Returns to the start, and forgets all moves.
    pub fn restart(&mut self) {
        self.line.clear();
        self.made = 0;
    }

    /// The present position, as the text of an SVG file.
    pub fn svg(&self) -> String {
        let rules = self.puzzle.inner();
        let panel = fewest_draw::Panel {
            scene: rules.scene(self.state()),
            arrival: self.arrival(),
            caption: String::new(),
        };
        let page = Artist::new(&self.puzzle, Lang::En).page(Vec::new());
        unmetered(|meter| page.sheet([panel], meter)).svg()
    }

    /// Undoes or redoes until `made` moves are made, if there are so many.
    pub(crate) fn seek(&mut self, made: usize) -> bool {
        let known = made <= self.line.len();
        if known {
            self.made = made;
        }
        known
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub(crate) fn turns(&self) -> &[Arc<Turn>] {
        &self.line[..self.made]
    }

    /// The moves made, then those that can be redone.
    pub(crate) fn line(&self) -> &[Arc<Turn>] {
        &self.line
    }

    pub(crate) fn state(&self) -> &State {
        self.state_after(self.made)
    }

    pub(crate) fn state_after(&self, moves: usize) -> &State {
        let last = self.line[..moves].last();
        last.map_or(self.puzzle.inner().start(), |turn| &turn.after)
    }

    /// What the last move did.
    pub(crate) fn arrival(&self) -> Option<fewest_scene::Motion> {
        let last = self.turns().last()?;
        Some(
            self.puzzle
                .inner()
                .motion(self.state_after(self.made - 1), &last.step),
        )
    }

    pub(crate) fn steps(&self) -> Result<Vec<(String, Step)>, Error> {
        self.steps_within(&Meter::default())
    }

    /// What a player can do next: free moves are made one by one.
    fn steps_within(&self, meter: &Meter) -> Result<Vec<(String, Step)>, Error> {
        self.puzzle.check_nothing_hidden()?;
        match self.is_goal(self.state())? {
            true => Ok(Vec::new()),
            false => self.puzzle.inner().moves_within(self.state(), meter),
        }
    }

    /// As [`Self::make`], but the move that could be redone is redone, and those after it stay.
    pub(crate) fn advance(&mut self, step: Step) -> Result<(), Error> {
        match self.line.get(self.made) {
            Some(next) if next.step.to == step.to => self.made += 1,
            _ => self.make(step)?,
        }
        Ok(())
    }

    /// Makes a step that is legal here, with a turn for each of its free moves.
    pub(crate) fn make(&mut self, step: Step) -> Result<(), Error> {
        let singles = Vec::from_iter(self.puzzle.inner().spell_out(self.state(), &step));
        singles.into_iter().try_for_each(|single| self.push(single))
    }

    fn push(&mut self, step: Step) -> Result<(), Error> {
        self.puzzle.check_nothing_hidden()?;
        let rules = self.puzzle.inner();
        let after = rules.after(self.state(), &step);
        let turn = Turn {
            text: rules.step_text(self.state(), &step),
            solves: self.is_goal(&after)?,
            step,
            after,
        };
        self.line.truncate(self.made);
        self.line.push(Arc::new(turn));
        self.made += 1;
        Ok(())
    }

    fn is_goal(&self, state: &State) -> Result<bool, Error> {
        let reached = self.puzzle.model().meets_goal(state.values());
        reached.map_err(|fault| self.puzzle.fault(fault))
    }

    /// The steps of a move that is spelt in a way of its own, or why it is illegal.
    pub(crate) fn read(&self, text: &str) -> Result<Vec<Step>, Error> {
        let rules = self.puzzle.inner();
        let here = rules.starting_at(self.state().clone()).follow(&[text])?;
        let hint = words!("choose one of the legal moves", "请从合法的走法中选一个");
        let failure = match here.failure {
            Some(failure) => failure,
            None if here.steps.is_empty() => {
                return Err(Error::new(words!("no move is given", "没有给出走法")).hint(hint));
            }
            None => return Ok(here.steps),
        };
        // Following the whole game gives the reason the move's right number.
        let whole = rules.follow(&[self.moves(), vec![text.to_owned()]].concat())?;
        Err(Error::new(whole.failure.unwrap_or(failure).reason).hint(hint))
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session")
            .field("puzzle", &self.puzzle)
            .field("moves", &self.moves())
            .finish_non_exhaustive()
    }
}

impl Solver {
    /// The text of each move that can be made now; none once the puzzle is solved.
    ///
    /// # Errors
    /// If an expression of the puzzle fails in this position. A position may have millions of runs,
    /// so the error may also have an [`Error::limit`].
    pub fn legal_moves(&self, session: &Session) -> Result<Vec<String>, Error> {
        let steps = session.steps_within(&self.budget().meter())?;
        Ok(steps.into_iter().map(|(text, _)| text).collect())
    }
}
