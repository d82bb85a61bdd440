//! Stacks' positions and moves as text, words and scenes.

use super::hidden::Hidden;
use super::setup::{Contents, Take};
use super::table::{self, TABLE};
use super::{Fact, Stacks, Transfer};
use crate::answers::grammar::{Cursor, Lexicon, Phrase};
use crate::kinds::kind::{Kind, Narrator, NewLevels, Pictures, Reader};
use crate::kinds::names::{forbidden, reason, split_at_sign, two_sides, with_bars};
use crate::language::error::Result;
use crate::language::file::Text;
use crate::{State, Words, words};
use fewest_model::{Expr, Meter, Model, Proof, Step, Value, VarId};
use fewest_scene::{Motion, Scene, Stack};

impl Stacks {
    /// `A>B`; or `A>3>B` where the player chooses to take several. The stack after the last is the table.
    pub(super) fn write_move(&self, ((from, to), count): Transfer) -> String {
        let names = &self.setup.names;
        let to = if to < names.len() {
            names.written(to)
        } else {
            TABLE
        };
        match (names.written(from), count) {
            (from, 2..) if self.setup.take == Take::Any => format!("{from}>{count}>{to}"),
            (from, _) => format!("{from}>{to}"),
        }
    }

    pub(super) fn read_move(&self, stacks: &Contents, written: &str) -> Result<Transfer, Words> {
        let (setup, parts) = (&self.setup, split_at_sign(written, '>'));
        if setup.goes_by_pieces() && setup.names.find(parts[0]).is_none() {
            return self.read_by_pieces(stacks, written);
        }
        let ([from, to], count) = match parts[..] {
            [from, count, to]
                if setup.take == Take::Any
                    && let Ok(count @ 1..) = count.parse() =>
            {
                ([from, to], count)
            }
            _ => (two_sides(written)?, 1),
        };
        let find = |name| (setup.names.require(name, || words!("stack", "堆"))).map_err(reason);
        let from = find(from)?;
        let to = match setup.has_table && to.eq_ignore_ascii_case(TABLE) {
            true => table::spare(stacks, from),
            false => find(to)?,
        };
        Ok(((from, to), count))
    }

    /// The pieces that a legal move carries, from the bottom.
    pub(super) fn carried<'a>(&self, stacks: &'a Contents, transfer: Transfer) -> &'a [usize] {
        let ((from, to), chosen) = transfer;
        let pieces = &stacks[from];
        let amount = match self.setup.take {
            Take::Run => {
                let run = pieces.chunk_by(usize::eq).next_back().map_or(0, <[_]>::len);
                run.min(self.setup.capacity(to) - stacks[to].len())
            }
            Take::One | Take::Any => chosen,
        };
        &pieces[pieces.len().saturating_sub(amount)..]
    }

    /// How many there are of each piece.
    pub(super) fn census(&self, position: &[Value]) -> Vec<usize> {
        let mut counts = vec![0; self.setup.counts.len()];
        (self.encoding.decode(position).iter().flatten()).for_each(|&piece| counts[piece] += 1);
        counts
    }

    fn scene_of(&self, stacks: impl Iterator<Item = Option<Vec<usize>>>) -> Scene {
        let setup = &self.setup;
        let name = |index, pieces: &Option<Vec<usize>>| match pieces.iter().flatten().last() {
            _ if !setup.goes_by_pieces() => setup.names.shown(index),
            Some(&top) => setup.piece_names.shown(top),
            None => TABLE,
        };
        let stack = |(index, pieces)| Stack {
            name: name(index, &pieces).to_owned(),
            capacity: setup.capacities.as_ref().map(|all| all[index]),
            pieces,
        };
        Scene::Stacks(fewest_scene::Stacks {
            pieces: setup.piece_names.all().into(),
            palette: setup.palette.clone(),
            is_liquid: setup.is_liquid,
            hidden: setup.hidden_piece(),
            has_table: setup.has_table,
            rows: Vec::new(),
            stacks: stacks.enumerate().map(stack).collect(),
        })
    }
}

impl Kind for Stacks {
    fn write_position(&self, state: &State) -> String {
        let name = |piece| self.setup.piece_names.written(piece).to_owned();
        let mut stacks = self.encoding.decode(&state.values);
        if self.setup.has_table {
            stacks.retain(|pieces| !(pieces.is_empty() && self.setup.goes_by_pieces()));
            // A lone bar shows that nothing is left.
            let in_use = table::in_use(&stacks);
            stacks.resize(if in_use > 0 { in_use } else { 2 }, Vec::new());
        }
        with_bars((stacks.into_iter()).map(|pieces| pieces.into_iter().map(name).collect()))
    }

    fn read_position(&self, text: &Text) -> Result<State> {
        let position = self.encoding.encode(&self.setup.read_contents(text)?);
        let mut position = position.ok_or_else(|| {
            let cause = words!(
                "no moves from this start can stack the pieces in that order",
                "从当前的起始局面出发，不可能叠成这样的顺序"
            );
            text.error(cause).hint(words!(
                "write each stack from bottom to top, or give the position with `--from`",
                "每一堆请从下到上写，或者用 `--from` 给出这个局面"
            ))
        })?;
        if (self.leaving.as_ref()).is_some_and(|stacks| stacks.settle(&mut position).is_err()) {
            let cause = words!(
                "`leave` cannot be evaluated in this position",
                "在这个局面里无法计算 `leave`"
            );
            return Err(text.error(cause).hint(words!(
                "give the position with `--from` to see where it fails",
                "用 `--from` 给出这个局面，可以看到哪里出错"
            )));
        }
        Ok(State::new(position))
    }

    fn write_step(&self, before: &State, step: &Step) -> String {
        let transfer @ ((from, to), count) = self.transfers[step.moves[0]];
        if !self.setup.has_table {
            return self.write_move(transfer);
        }
        let stacks = self.encoding.decode(&before.values);
        let name = |&piece: &usize| self.setup.piece_names.written(piece);
        if self.setup.goes_by_pieces() {
            let moved = name(&self.carried(&stacks, transfer)[0]);
            return format!("{moved}>{}", stacks[to].last().map_or(TABLE, name));
        }
        let is_spare = stacks[to].is_empty() && to == table::spare(&stacks, from);
        self.write_move(((from, if is_spare { stacks.len() } else { to }), count))
    }

    fn fixed_text(&self, id: usize, _: &fewest_model::Move) -> Option<String> {
        let is_fixed = self.setup.take != Take::Any || self.setup.has_table;
        is_fixed.then(|| self.write_move(self.transfers[id]))
    }

    fn steps_can_share_text(&self) -> bool {
        false
    }
}

impl Reader for Stacks {
    fn read_step(&self, _: &Model, before: &State, written: &str) -> Result<Vec<String>, Words> {
        let stacks = self.encoding.decode(&before.values);
        Ok(vec![self.write_move(self.read_move(&stacks, written)?)])
    }

    fn lexicon(&self) -> Lexicon {
        self.own_lexicon()
    }

    fn read_phrase<'a>(&'a self, _: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        match self.setup.goes_by_pieces() {
            true => (cursor.attempt(|cursor| self.phrase_by_hand(cursor)))
                .or_else(|| self.phrase_by_pieces(cursor)),
            false => self.phrase(cursor),
        }
    }

    fn refusal(&self, _: &Model, before: &State, written: &str) -> Words {
        let stacks = self.encoding.decode(&before.values);
        let transfer = self.read_move(&stacks, written);
        transfer.map_or_else(|why| why, |it| self.why_refused(&stacks, it))
    }
}

impl Narrator for Stacks {
    fn broken_rule(&self, _: &State, rule: usize) -> Words {
        forbidden(&self.setup.never[rule])
    }

    fn step_words(&self, before: &State, step: &Step) -> Words {
        let stacks = self.encoding.decode(&before.values);
        let moved = self.move_words(&stacks, self.transfers[step.moves[0]]);
        match self.departure(&self.census(&before.values), &step.to) {
            Some(gone) => words!("{moved}; {gone}", "{moved}；{gone}", moved, gone),
            None => moved,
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

    fn brief(&self, prompt: &mut crate::puzzle::prompt::Prompt) {
        self.tell(prompt);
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

    fn assumptions(&self) -> Vec<Words> {
        Vec::from_iter(self.setup.hidden.as_ref().and_then(Hidden::note))
    }

    fn oddity(&self) -> Option<Words> {
        self.miscounted_names()
    }

    fn counting(&self, model: &Model, _: Option<&str>) -> Option<Words> {
        let sentences = [self.counting_words(), self.leaving_words(&model.start)];
        let sentences = Vec::from_iter(sentences.into_iter().flatten());
        (!sentences.is_empty()).then(|| Words::join(sentences, " ", ""))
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

impl Pictures for Stacks {
    fn scene(&self, state: &State) -> Scene {
        let stacks = self.encoding.decode(&state.values);
        if !self.setup.goes_by_pieces() {
            return self.scene_of(stacks.into_iter().map(Some));
        }
        // Each tower stands at the place of its bottom piece, and so stays put while others change.
        let mut shown = vec![Some(Vec::new()); stacks.len()];
        for pieces in stacks.into_iter().filter(|pieces| !pieces.is_empty()) {
            let place = pieces[0];
            shown[place] = Some(pieces);
        }
        self.scene_of(shown.into_iter())
    }

    fn motion(&self, before: &State, step: &Step) -> Motion {
        let transfer @ ((from, to), _) = self.transfers[step.moves[0]];
        let mut stacks = self.encoding.decode(&before.values);
        let count = self.carried(&stacks, transfer).len();
        let shown = |stacks: &Contents, stack: usize| match self.setup.goes_by_pieces() {
            true => stacks[stack][0],
            false => stack,
        };
        let (source, left) = (shown(&stacks, from), stacks[from].len() - count);
        let carried = stacks[from].split_off(left);
        stacks[to].extend(carried);
        let (target, mut leaving) = (shown(&stacks, to), Vec::new());
        while let Some(operation) = &self.leaving
            && let Some(position) = self.encoding.encode(&stacks)
            && let Ok(round) = operation.leaving(&position)
            && !round.is_empty()
        {
            for stack in round {
                let place = shown(&stacks, stack);
                leaving.extend(stacks[stack].pop().map(|piece| (place, piece)));
            }
        }
        Motion::Stacks {
            from: source,
            to: target,
            count,
            leaving,
        }
    }

    fn goal_scenes(&self) -> Vec<Scene> {
        let example = self.setup.sorting.iter().flat_map(|it| it.example.clone());
        let example = example.map(|stacks| stacks.into_iter().map(Some).collect());
        let scene = |mut stacks: Vec<Option<Vec<usize>>>| {
            if self.setup.has_table {
                stacks.dedup_by(|a, b| a == b && a.as_ref().is_none_or(Vec::is_empty));
            }
            self.scene_of(stacks.into_iter())
        };
        example.chain(self.setup.goal.clone()).map(scene).collect()
    }
}

impl NewLevels for Stacks {
    fn level_keys(&self, state: &State, random: Option<&mut fastrand::Rng>) -> Option<String> {
        self.towers_keys(&state.values, random)
    }

    fn well_formed(&self, model: &Model, meter: &Meter) -> Result<Vec<Expr>> {
        let mut conditions = self.encoding.counts(&self.census(&model.start), meter)?;
        conditions.extend(self.looks_like(model));
        Ok(conditions)
    }
}
