//! Stacks' positions and moves as text, words and scenes.

use super::setup::Take;
use super::{Fact, Route, Stacks};
use crate::answers::grammar::{Cursor, Lexicon, Phrase};
use crate::kinds::kind::Kind;
use crate::kinds::names::{forbidden, quoted, reason, split_at_sign, two_sides, with_bars};
use crate::language::error::Result;
use crate::language::expr::Datum;
use crate::language::file::Text;
use crate::{State, Words, words};
use fewest_model::{Expr, Meter, Model, Proof, Step, Value, VarId};
use fewest_scene::{Motion, Scene, Stack};

impl Stacks {
    /// `A>B`; or `A>3>B` where the player chooses to take several.
    pub(super) fn write_move(&self, (from, to): Route, count: usize) -> String {
        let (from, to) = (self.setup.names.written(from), self.setup.names.written(to));
        match count {
            2.. if self.setup.take == Take::Any => format!("{from}>{count}>{to}"),
            _ => format!("{from}>{to}"),
        }
    }

    fn read_move(&self, written: &str) -> Result<(Route, usize), Words> {
        let (sides, count) = match split_at_sign(written, '>')[..] {
            [from, count, to]
                if self.setup.take == Take::Any
                    && let Ok(count @ 1..) = count.parse() =>
            {
                ([from, to], count)
            }
            _ => (two_sides(written)?, 1),
        };
        let find = |name| self.setup.names.require(name, || words!("stack", "堆"));
        let [from, to] = sides.map(|name| find(name).map_err(reason));
        Ok(((from?, to?), count))
    }

    /// The pieces that a step carries.
    fn carried(&self, before: &State, step: &Step) -> Vec<usize> {
        let (from, _) = self.routes[step.moves[0]];
        let left = self.encoding.decode(&step.to)[from].len();
        self.encoding.decode(&before.values)[from].split_off(left)
    }

    fn scene_of(&self, stacks: impl Iterator<Item = Option<Vec<usize>>>) -> Scene {
        let setup = &self.setup;
        let stack = |(index, pieces)| Stack {
            name: setup.names.shown(index).to_owned(),
            capacity: setup.capacities.as_ref().map(|all| all[index]),
            pieces,
        };
        Scene::Stacks(fewest_scene::Stacks {
            pieces: setup.piece_names.all().into(),
            palette: setup.palette.clone(),
            is_liquid: setup.is_liquid,
            hidden: None,
            has_table: false,
            stacks: stacks.enumerate().map(stack).collect(),
        })
    }
}

impl Kind for Stacks {
    fn write_position(&self, state: &State) -> String {
        let name = |piece| self.setup.piece_names.written(piece).to_owned();
        let stacks = self.encoding.decode(&state.values).into_iter();
        with_bars(stacks.map(|pieces| pieces.into_iter().map(name).collect()))
    }

    fn read_position(&self, text: &Text) -> Result<State> {
        let position = self.encoding.encode(&self.setup.read_contents(text)?);
        position.map(State::new).ok_or_else(|| {
            let cause = words!(
                "no moves from this start can stack the pieces in that order",
                "从当前的起始局面出发，不可能叠成这样的顺序"
            );
            text.error(cause).hint(words!(
                "write each stack from bottom to top, or give the position with `--from`",
                "每一堆请从下到上写，或者用 `--from` 给出这个局面"
            ))
        })
    }

    fn write_step(&self, before: &State, step: &Step) -> String {
        let count = match self.setup.take {
            Take::Any => self.carried(before, step).len(),
            _ => 1,
        };
        self.write_move(self.routes[step.moves[0]], count)
    }

    fn fixed_text(&self, id: usize, _: &fewest_model::Move) -> Option<String> {
        (self.setup.take != Take::Any).then(|| self.write_move(self.routes[id], 1))
    }

    fn steps_can_share_text(&self) -> bool {
        false
    }

    fn read_step(&self, _: &State, written: &str) -> Result<Vec<String>, Words> {
        let (route, count) = self.read_move(written)?;
        Ok(vec![self.write_move(route, count)])
    }

    fn lexicon(&self) -> Lexicon {
        self.own_lexicon()
    }

    fn read_phrase<'a>(&'a self, _: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        self.phrase(cursor)
    }

    fn refusal(&self, _: &Model, before: &State, written: &str) -> Words {
        let ((from, to), count) = match self.read_move(written) {
            Ok(read) => read,
            Err(why) => return why,
        };
        let (setup, stacks) = (&self.setup, self.encoding.decode(&before.values));
        let (source, target) = (setup.names.shown(from), setup.names.shown(to));
        let top = |stack: usize| Some(setup.piece_names.shown(*stacks[stack].last()?));
        let Some(piece) = top(from) else {
            return words!("{source} is empty", "{source} 是空的");
        };
        let (height, room) = (stacks[from].len(), setup.capacity(to) - stacks[to].len());
        if count > height {
            return words!("{source} has only {height}", "{source} 只有 {height} 个");
        } else if count > room && room > 0 {
            return words!(
                "{target} has room for only {room}",
                "{target} 只能再放 {room} 个"
            );
        }
        let rule = match &setup.allow {
            Some(allow) if from != to && stacks[to].len() < setup.capacity(to) => allow.text(),
            _ if from == to => return words!("it changes nothing", "它没有改变局面"),
            _ => return words!("{target} is full", "{target} 已经满了"),
        };
        let rule = quoted("allow", rule);
        match top(to) {
            Some(top) => words!(
                "{piece} may not go from {source} onto {top} on {target}: {rule}",
                "不能把 {piece} 从 {source} 放到 {target} 的 {top} 上面：{rule}"
            ),
            None => words!(
                "{piece} may not go from {source} to the empty {target}: {rule}",
                "不能把 {piece} 从 {source} 放到空着的 {target}：{rule}"
            ),
        }
    }

    fn broken_rule(&self, _: &State, rule: usize) -> Words {
        forbidden(&self.setup.never[rule])
    }

    fn step_words(&self, before: &State, step: &Step) -> Words {
        let (from, to) = self.routes[step.moves[0]];
        let (from, to) = (self.setup.names.shown(from), self.setup.names.shown(to));
        let carried = self.carried(before, step);
        let piece = self.setup.piece_names.shown(carried[0]);
        match carried.len() {
            count if self.setup.is_liquid => words!(
                "pour {count} × {piece} from tube {from} into tube {to}",
                "把 {count} 格{piece}从 {from} 号管倒入 {to} 号管",
                piece = crate::kinds::names::verbatim(piece)
            ),
            2.. if carried.iter().any(|&other| other != carried[0]) => {
                let names = carried
                    .iter()
                    .map(|&piece| self.setup.piece_names.shown(piece));
                let names = Vec::from_iter(names).join(" ");
                words!(
                    "move {names} from {from} to {to}",
                    "把 {names} 从 {from} 移到 {to}"
                )
            }
            // A bare number would read as a count.
            1 if matches!(self.setup.pieces[carried[0]], Datum::Int(_)) => words!(
                "move piece {piece} from {from} to {to}",
                "把 {piece} 号从 {from} 移到 {to}"
            ),
            1 => words!(
                "move {piece} from {from} to {to}",
                "把 {piece} 从 {from} 移到 {to}"
            ),
            count => words!(
                "move {count} × {piece} from {from} to {to}",
                "把 {count} 个 {piece} 从 {from} 移到 {to}"
            ),
        }
    }

    fn scene(&self, state: &State) -> Scene {
        self.scene_of(self.encoding.decode(&state.values).into_iter().map(Some))
    }

    fn motion(&self, before: &State, step: &Step) -> Motion {
        let (from, to) = self.routes[step.moves[0]];
        let count = self.carried(before, step).len();
        Motion::Stacks {
            from,
            to,
            count,
            leaving: Vec::new(),
        }
    }

    fn why_stuck(&self, start: &State) -> Option<Words> {
        let stacks = self.encoding.decode(&start.values);
        let is_full =
            |(stack, pieces): (usize, &Vec<usize>)| pieces.len() == self.setup.capacity(stack);
        stacks.iter().enumerate().all(is_full).then(|| {
            words!(
                ", where every stack is full (write the empty ones too)",
                "，因为每一堆都是满的（空的也要写出来）"
            )
        })
    }

    fn goal_scenes(&self) -> Vec<Scene> {
        if let Some(sorting) = &self.setup.sorting {
            return vec![self.scene_of(sorting.example.iter().cloned().map(Some))];
        }
        let scene = |stacks: &Vec<_>| self.scene_of(stacks.iter().cloned());
        self.setup.goal.iter().map(scene).collect()
    }

    fn fact_words(&self, var: VarId, value: Option<Value>) -> Words {
        let Fact {
            stack,
            piece,
            depth,
        } = self.encoding.meaning(var, value.unwrap_or(0));
        let stack = self.setup.names.shown(stack);
        let piece = piece.map(|piece| self.setup.piece_names.shown(piece));
        match (piece, depth.map(|depth| depth + 1), value) {
            (Some(piece), None, Some(_)) => words!("{piece} on {stack}", "{piece} 在 {stack} 上"),
            (Some(piece), None, None) => words!("the stack of {piece}", "{piece} 所在的堆"),
            (Some(piece), Some(place), _) => words!(
                "{piece} in place {place} from the top of {stack}",
                "{piece} 在 {stack} 从上数第 {place} 位"
            ),
            (None, place, _) => words!(
                "place {place} from the top of {stack}",
                "{stack} 从上数第 {place} 位",
                place = place.unwrap_or(1),
            ),
        }
    }

    fn well_formed(&self, _: &[Value], meter: &Meter) -> Result<Vec<Expr>> {
        self.encoding.counts(&self.setup, meter)
    }

    fn oddity(&self) -> Option<Words> {
        self.miscounted_names()
    }

    fn counting(&self, _: &Model, _: Option<&str>) -> Option<Words> {
        self.counting_words()
    }

    fn proof_words(&self, _: &State, _: &Proof) -> Option<Words> {
        let mut wanted = self.setup.goal.iter().flatten().enumerate();
        let (stack, _) = wanted.find(|(stack, pieces)| {
            let holds = pieces.as_ref().map(|all| self.encoding.holds(*stack, all));
            holds.is_some_and(|holds| holds.as_const() == Some(0))
        })?;
        let stack = self.setup.names.shown(stack);
        Some(words!(
            "`allow` never lets the pieces lie in the order that the goal shows on {stack}, from bottom to top",
            "按照 `allow`，永远叠不出目标里 {stack} 从下到上的那个顺序"
        ))
    }
}
