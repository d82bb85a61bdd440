//! What each kind of puzzle provides.

use crate::answers::grammar::{Cursor, Lexicon, Phrase};
use crate::context::Context;
use crate::language::error::Result;
use crate::language::file::shape::Key;
use crate::language::file::{Table, Text};
use crate::{Error, State, Words};
use fewest_model::{Condition, Model, Move, MoveId, Proof, Step, Value, VarId, Weights};
use fewest_scene::{Motion, Scene};

/// How one kind is read.
pub(crate) struct Format {
    pub name: &'static str,
    /// Its keys beyond the common ones. No other key reaches `compile`, at any depth.
    pub keys: &'static [Key],
    /// A complete puzzle has at least one key from each of these lists.
    pub needs: &'static [&'static [&'static str]],
    /// An `Item::no_effect` for each key that does nothing in this table. It runs for every
    /// variant of every file read, so it compiles nothing and passes over values of a wrong type.
    pub unused_keys: fn(&Table) -> Vec<Error>,
    pub compile: fn(&Context) -> Result<Compiled>,
}

pub(crate) struct Compiled {
    /// Its start is the file's usual one; `from` is applied afterwards.
    pub model: Model,
    pub kind: Box<dyn Kind>,
}

/// One compiled puzzle's positions and steps as text. The four traits below are its other sides.
///
/// The `model` that methods are given may have any start.
pub(crate) trait Kind: Reader + Narrator + Pictures + NewLevels + Send + Sync {
    fn write_position(&self, state: &State) -> String;

    /// Checks everything but `never`. A position that the model cannot express is an error.
    fn read_position(&self, text: &Text) -> Result<State>;

    /// The step's text, without a `~` suffix.
    fn write_step(&self, before: &State, step: &Step) -> String;

    /// The text of one of the model's moves, for a kind where that never depends on the position.
    /// A written move is then looked up, and not compared with every legal one.
    fn fixed_text(&self, _id: MoveId, _rule: &Move) -> Option<String> {
        None
    }

    /// Whether two steps from one position can have the same text. If not, writing one step need not
    /// list the others.
    fn steps_can_share_text(&self) -> bool {
        true
    }

    /// The goals by which stored work knows the puzzle, where the model's are rewritten for the search.
    fn stored_goals(&self) -> Option<&[Condition]> {
        None
    }

    /// Some [`State::names`] for these values; at the file's usual start, the right ones.
    fn names_for(&self, _values: &[Value]) -> Vec<u32> {
        Vec::new()
    }

    /// [`State::names`] after a step.
    fn names_after(&self, _before: &State, _step: &Step) -> Vec<u32> {
        Vec::new()
    }
}

/// Reads moves as people write them, and says why one cannot be made.
pub(crate) trait Reader {
    /// Whether a [`Self::fixed_text`] always stands for the moves that have it, and so need not be read.
    fn takes_texts_as_they_are(&self) -> bool {
        true
    }

    /// Whether a written move that changes nothing is legal, and costs as much as any other.
    fn counts_idle_moves(&self) -> bool {
        false
    }

    /// The single moves that one written step stands for, each spelled as `write_step` would
    /// spell it; or why it is not a move at all.
    fn read_step(&self, model: &Model, before: &State, written: &str)
    -> Result<Vec<String>, Words>;

    /// Why no move with this text, from `read_step`, can be made, where `Model::never` is not why.
    fn refusal(&self, model: &Model, before: &State, written: &str) -> Words;

    /// The names and words that [`Self::read_phrase`] knows.
    fn lexicon(&self) -> Lexicon;

    /// The move or moves that begin at `cursor`, as people write them.
    fn read_phrase<'a>(&'a self, model: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>>;
}

/// Tells steps, proofs and rules in words.
pub(crate) trait Narrator {
    /// What is wrong where `Model::never[rule]` holds, to follow "move 3" or "the start":
    /// "leaves chicken with rice on the far bank: never = ...".
    fn broken_rule(&self, state: &State, rule: usize) -> Words;

    fn step_words(&self, before: &State, step: &Step) -> Words;

    /// As `step_words`, for a player. These are never read back, so they may translate a name.
    fn spoken_words(&self, before: &State, step: &Step) -> Words {
        self.step_words(before, step)
    }

    /// A noun phrase for `var` holding `value` ("3 in jug A"), or for `var` alone ("jug A").
    fn fact_words(&self, var: VarId, value: Option<Value>) -> Words;

    /// Better words for a proof than the general ones made from `fact_words`.
    fn proof_words(&self, _start: &State, _proof: &Proof) -> Option<Words> {
        None
    }

    /// A likely mistake behind a start that has no move, to follow "no move can be made".
    fn why_stuck(&self, _start: &State) -> Option<Words> {
        None
    }

    /// Sentences on what it took for granted, or worked out, in reading the level.
    fn assumptions(&self) -> Vec<Words> {
        Vec::new()
    }

    /// A sentence on what is odd about an unsolvable puzzle, and may be a mistake in copying it.
    fn oddity(&self) -> Option<Words> {
        None
    }

    /// A sentence on what one move is, where people could count in another way.
    fn counting(&self, model: &Model, _metric: Option<&str>) -> Option<Words> {
        model
            .has_free_moves()
            .then(crate::kinds::names::free_moves_words)
    }

    /// A better way to say what scores what than a list of `fact_words`.
    fn scoring_words(&self, _weights: &Weights) -> Option<Words> {
        None
    }

    /// These steps, each with the position before it, in a notation that the file asks for.
    fn notation_text(&self, _steps: &mut dyn Iterator<Item = (State, Step)>) -> Option<String> {
        None
    }

    /// The same as arrows, where directions are all that tells moves apart.
    fn arrows(
        &self,
        _model: &Model,
        _steps: &mut dyn Iterator<Item = (State, Step)>,
    ) -> Option<String> {
        None
    }

    /// For Sokoban: how many of these moves push.
    fn pushes(&self, _moves: &[MoveId]) -> Option<u64> {
        None
    }

    /// Tells the rules, the start, the goal and how to write a move.
    fn brief(&self, prompt: &mut crate::puzzle::prompt::Prompt);
}

/// Gives positions and steps as plain data, to be drawn.
pub(crate) trait Pictures {
    fn scene(&self, state: &State) -> Scene;

    fn motion(&self, before: &State, step: &Step) -> Motion;

    /// Empty where only a condition gives the goal.
    fn goal_scenes(&self) -> Vec<Scene>;
}

/// What `generate` needs beyond the model.
pub(crate) trait NewLevels {
    /// `None` unless walls can be placed on it.
    fn wall_plan(&self, _start: &State) -> Option<crate::puzzle::wall_plan::WallPlan> {
        None
    }

    /// The keys, with their lists of names, that stand in for the file's other levels.
    fn absent_names(&self) -> Vec<(&'static str, Vec<String>)> {
        Vec::new()
    }

    /// What [`Model::well_formed`] leaves out because it is large, and only new levels need it.
    fn well_formed(
        &self,
        _model: &Model,
        _meter: &fewest_model::Meter,
    ) -> Result<Vec<fewest_model::Expr>> {
        Ok(Vec::new())
    }

    /// Where tasks differ in more than their start: the lines of a file that give the level at
    /// `state`, after a small change if `random` is given.
    fn level_keys(&self, _state: &State, _random: Option<&mut fastrand::Rng>) -> Option<String> {
        None
    }
}
