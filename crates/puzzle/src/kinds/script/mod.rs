//! A level of a PuzzleScript game. The moves are its keys, and the model is one operation.
//!
//! The model leaves out objects that have no bearing on winning. [`State::names`] keeps the whole
//! board wherever that differs from what the values show, so that pictures have them too.

mod brief;
mod reading;
mod screen;

use crate::answers::grammar::{Cursor, Lexicon, Phrase};
use crate::context::Context;
use crate::kinds::kind::{Compiled, Format, Kind, Narrator, NewLevels, Pictures, Reader};
use crate::language::error::{Result, Span};
use crate::language::file::Text;
use crate::{Error, State, Words, words};
use fewest_model::{Fault, Model, Move, MoveId, Step, Value, VarId};
use fewest_scene::{Motion, Scene, Screen};
use fewest_script::{Game, Key, Level, Situation};
use std::sync::Arc;

/// No puzzle file can name this kind.
pub(crate) const FORMAT: Format = Format {
    name: "puzzlescript",
    keys: &[],
    needs: &[],
    unused_keys: |_| Vec::new(),
    compile,
};

/// In [`State::names`], this follows the objects of each cell.
const END_OF_CELL: u32 = u32::MAX;

struct Script {
    level: Arc<Level>,
    /// Which of the game's boards it is.
    index: usize,
}

pub(crate) fn error_of(fewest_script::Error { span, cause, hint }: fewest_script::Error) -> Error {
    let span = if span.is_empty() {
        Span::NOWHERE
    } else {
        span.into()
    };
    hint.into_iter()
        .fold(Error::new(cause).at(span), Error::hint)
}

pub(crate) fn no_other_form() -> Error {
    Error::new(words!(
        "a PuzzleScript game cannot be written as a puzzle file or PDDL: they have no rules that take turns within one move",
        "PuzzleScript 游戏不能写成谜题文件或 PDDL：这两种格式无法表达在一步之内轮流执行的规则"
    ))
    .hint(words!(
        "every other command takes the game as it is, and `--to dot` writes a level's graph",
        "其他命令都能直接读取这个游戏，`--to dot` 可以导出一关的状态图"
    ))
}

/// What `--without` and `analyze` call the rules on a line.
fn mechanic(line: usize) -> Words {
    words!("line {line}", "第 {line} 行")
}

fn compile(context: &Context) -> Result<Compiled> {
    let Some((whole, index)) = context.script.as_ref().filter(|_| !context.needs_rules) else {
        return Err(no_other_form());
    };
    if context.needs_goal && !whole.has_goal() {
        let cause = words!(
            "the game has no win condition, and no rule with `win`",
            "游戏没有胜利条件，也没有带 `win` 的规则"
        );
        return Err(Error::new(cause).hint(words!(
            "add a line such as `all Crate on Target` to WINCONDITIONS",
            "请在 WINCONDITIONS 里加一行，例如 `all Crate on Target`"
        )));
    }
    let mechanics = &context.mechanics;
    let mut dropped = whole.rule_lines();
    dropped.retain(|&line| {
        mechanics.drops_either(&mechanic(line)) | mechanics.drops(&line.to_string())
    });
    if let Some(name) = mechanics.unmatched() {
        let cause = words!("no rule is called `{name}`", "没有叫 `{name}` 的规则");
        return Err(Error::new(cause).hint(words!(
            "a rule goes by the number of its line, as in `--without 52`",
            "规则用它所在的行号来称呼，例如 `--without 52`"
        )));
    }
    let game = match dropped.is_empty() {
        true => Arc::clone(whole),
        false => Arc::new(whole.without(&dropped)),
    };
    let start = match &context.from {
        Some(from) => read_situation(&game, *index, from)?,
        None => open(context, &game, *index)?,
    };
    let level = Arc::new(Level::new(game, start));
    for line in level.relevant_lines() {
        mechanics.keeps(&mechanic(line));
    }
    Ok(Compiled {
        model: Model::of_script(Arc::clone(&level)),
        kind: Box::new(Script {
            level,
            index: *index,
        }),
    })
}

fn open(context: &Context, game: &Game, index: usize) -> Result<Situation> {
    let map = &game.maps[index];
    let error = match game.open(game.board(map)) {
        Ok(Some(start)) => return Ok(start),
        Ok(None) => Error::new(words!(
            "the `again` turns at the start of this level never end",
            "这一关开始时的 `again` 回合永远不会结束"
        )),
        Err(too_long) => context.compiler.explain(Fault::from(too_long)),
    };
    Err(error.at(map.span.clone().into()))
}

fn read_situation(game: &Game, index: usize, text: &Text) -> Result<Situation> {
    let read = game.read_situation(text, &game.board(&game.maps[index]));
    read.map_err(|error| error_of(error).at(text.span()))
}

impl Script {
    fn key(&self, step: &Step) -> Key {
        self.level.game().keys()[step.moves[0]]
    }

    fn situation(&self, state: &State) -> Situation {
        let mut situation = self.level.situation(&state.values);
        let cells = state.names.split_inclusive(|&name| name == END_OF_CELL);
        for (cell, names) in situation.board.cells.iter_mut().zip(cells) {
            *cell = names[..names.len() - 1]
                .iter()
                .map(|&it| it as usize)
                .collect();
        }
        situation
    }

    fn state(&self, situation: &Situation) -> State {
        let mut state = State::new(self.level.position(situation));
        if self.level.situation(&state.values).board != situation.board {
            for cell in &situation.board.cells {
                (state.names).extend(cell.iter().map(|it| it as u32).chain([END_OF_CELL]));
            }
        }
        state
    }
}

impl Kind for Script {
    fn write_position(&self, state: &State) -> String {
        let (game, situation) = (self.level.game(), self.situation(state));
        let has_checkpoint = situation.saved != game.board(&game.maps[self.index]);
        game.situation_text(&situation, has_checkpoint)
    }

    fn read_position(&self, text: &Text) -> Result<State> {
        let situation = read_situation(self.level.game(), self.index, text)?;
        match self.level.can_express(&situation) {
            true => Ok(self.state(&situation)),
            false => Err(text.error(words!(
                "no keys lead there: it differs from this level in objects that no rule changes",
                "任何按键都到不了这个局面：它和这一关的区别在于一些没有规则能改变的对象"
            ))),
        }
    }

    fn write_step(&self, _: &State, step: &Step) -> String {
        self.key(step).name().to_owned()
    }

    fn fixed_text(&self, id: MoveId, _: &Move) -> Option<String> {
        Some(self.level.game().keys()[id].name().to_owned())
    }

    fn steps_can_share_text(&self) -> bool {
        false
    }

    fn names_after(&self, before: &State, step: &Step) -> Vec<u32> {
        if self.level.tracks_all() {
            return Vec::new();
        }
        let after = self
            .level
            .game()
            .press(&self.situation(before), self.key(step));
        (after.ok().flatten()).map_or(Vec::new(), |after| self.state(&after).names)
    }
}

impl Reader for Script {
    fn counts_idle_moves(&self) -> bool {
        true
    }

    fn read_step(&self, _: &Model, _: &State, written: &str) -> Result<Vec<String>, Words> {
        let key = reading::key_named(written).ok_or(words!(
            "the keys are up, down, left, right and action, or U, D, L, R and X",
            "按键只有 up、down、left、right 和 action，也可写作 U、D、L、R 和 X"
        ))?;
        Ok(vec![key.name().to_owned()])
    }

    fn refusal(&self, _: &Model, _: &State, written: &str) -> Words {
        match self
            .level
            .game()
            .keys()
            .iter()
            .any(|key| key.name() == written)
        {
            true => words!(
                "its `again` turns never end",
                "它引起的 `again` 回合永远不会结束"
            ),
            false => words!("the game has `noaction`", "这个游戏设置了 `noaction`"),
        }
    }

    fn lexicon(&self) -> Lexicon {
        reading::lexicon()
    }

    fn read_phrase<'a>(&'a self, _: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        reading::phrase(cursor)
    }
}

impl Narrator for Script {
    fn broken_rule(&self, _: &State, _: usize) -> Words {
        unreachable!("a level has no `never`")
    }

    fn step_words(&self, _: &State, step: &Step) -> Words {
        match self.key(step) {
            Key::Up => words!("Press up", "按 ↑ 键"),
            Key::Down => words!("Press down", "按 ↓ 键"),
            Key::Left => words!("Press left", "按 ← 键"),
            Key::Right => words!("Press right", "按 → 键"),
            Key::Action => words!("Press action (X)", "按动作键（X）"),
        }
    }

    /// Only proofs from ground rules name variables.
    fn fact_words(&self, _: VarId, _: Option<Value>) -> Words {
        words!("the board", "棋盘")
    }

    fn brief(&self, prompt: &mut crate::puzzle::prompt::Prompt) {
        self.tell(prompt);
    }

    fn arrows(&self, _: &Model, steps: &mut dyn Iterator<Item = (State, Step)>) -> Option<String> {
        Some(
            steps
                .map(|(_, step)| Screen::key_sign(step.moves[0]))
                .collect(),
        )
    }
}

impl Pictures for Script {
    fn scene(&self, state: &State) -> Scene {
        Scene::Screen(screen::of(self.level.game(), &self.situation(state).board))
    }

    fn motion(&self, _: &State, step: &Step) -> Motion {
        Motion::Key(step.moves[0])
    }

    fn goal_scenes(&self) -> Vec<Scene> {
        Vec::new()
    }
}

impl NewLevels for Script {}
