//! Stacks' positions and moves as text, words and scenes.

use super::{Fact, Route, Stacks};
use crate::error::Result;
use crate::expr::Datum;
use crate::file::Text;
use crate::kind::Kind;
use crate::names::{forbidden, quoted, reason, two_sides, with_bars};
use crate::{State, Words, words};
use fewest_model::{Model, Proof, Step, Value, VarId};
use fewest_scene::{Motion, Scene, Stack};

impl Stacks {
    fn write_route(&self, (from, to): Route) -> String {
        let names = &self.setup.names;
        format!("{}>{}", names.written(from), names.written(to))
    }

    fn read_route(&self, written: &str) -> Result<Route, Words> {
        let find = |name| self.setup.names.require(name, || words!("stack", "堆"));
        let [from, to] = two_sides(written)?.map(|name| find(name).map_err(reason));
        Ok((from?, to?))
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

    fn write_step(&self, _: &State, step: &Step) -> String {
        self.write_route(self.routes[step.moves[0]])
    }

    fn steps_can_share_text(&self) -> bool {
        false
    }

    fn read_step(&self, _: &State, written: &str) -> Result<Vec<String>, Words> {
        Ok(vec![self.write_route(self.read_route(written)?)])
    }

    fn refusal(&self, _: &Model, before: &State, written: &str) -> Words {
        let (from, to) = match self.read_route(written) {
            Ok(route) => route,
            Err(why) => return why,
        };
        let (setup, stacks) = (&self.setup, self.encoding.decode(&before.values));
        let (source, target) = (setup.names.shown(from), setup.names.shown(to));
        let top = |stack: usize| Some(setup.piece_names.shown(*stacks[stack].last()?));
        let Some(piece) = top(from) else {
            return words!("{source} is empty", "{source} 是空的");
        };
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
        Motion::Stacks { from, to, count }
    }

    fn goal_scenes(&self) -> Vec<Scene> {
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
