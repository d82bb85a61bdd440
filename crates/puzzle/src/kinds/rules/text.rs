//! Variables and their moves as text, words and scenes.

use super::Rules;
use super::moves::Label;
use crate::answers::grammar::{Cursor, Lexicon, Phrase};
use crate::kinds::kind::{Kind, Narrator, NewLevels, Pictures, Reader};
use crate::kinds::names::{forbidden, quoted, reason, verbatim};
use crate::language::error::Result;
use crate::language::file::{Text, plain_form};
use crate::{Error, State, Words, words};
use fewest_model::{Attempt, Model, Step, Value, VarId};
use fewest_scene::{Motion, Scene};

impl Rules {
    fn label(&self, step: &Step) -> &Label {
        &self.labels[self.label_of[step.moves[0]]]
    }
}

impl Kind for Rules {
    fn write_position(&self, state: &State) -> String {
        self.variables.write_position(&state.values)
    }

    fn read_position(&self, text: &Text) -> Result<State> {
        self.variables.read_position(text).map(State::new)
    }

    fn write_step(&self, _: &State, step: &Step) -> String {
        self.label(step).text.clone()
    }

    fn steps_can_share_text(&self) -> bool {
        self.shares_text
    }

    fn fixed_text(&self, id: usize, _: &fewest_model::Move) -> Option<String> {
        Some(self.labels[self.label_of[id]].text.clone())
    }
}

impl Reader for Rules {
    fn read_step(&self, _: &Model, _: &State, written: &str) -> Result<Vec<String>, Words> {
        let written = crate::kinds::names::written(written);
        let texts = || self.labels.iter().map(|label| &label.text);
        let fold = |c| plain_form(c).to_ascii_lowercase();
        let is_alike = |text: &&String| text.chars().map(fold).eq(written.chars().map(fold));
        let found = texts().find(|text| **text == written);
        match found.or_else(|| texts().find(is_alike)) {
            Some(text) => Ok(vec![text.clone()]),
            None => {
                let error = Error::new(words!("no move has that name", "没有叫这个名字的走法"));
                Err(reason(error.suggest(&written, texts())))
            }
        }
    }

    fn lexicon(&self) -> Lexicon {
        self.own_lexicon()
    }

    fn read_phrase<'a>(&'a self, _: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        self.phrase(cursor)
    }

    fn refusal(&self, model: &Model, before: &State, written: &str) -> Words {
        let is_named = |&id: &usize| self.labels[self.label_of[id]].text == written;
        for id in (0..model.moves.len()).filter(is_named) {
            if let Ok(Attempt::OutOfDomain(var)) = model.attempt(&before.values, id) {
                return self.variables.out_of_domain(var);
            }
        }
        let named = self.labels.iter().filter(|label| label.text == written);
        match named.filter_map(|label| label.when.as_ref()).next() {
            Some(when) => words!(
                "its condition does not hold: {rule}",
                "它的条件不成立：{rule}",
                rule = quoted("when", when),
            ),
            None => words!("it changes nothing", "它没有改变局面"),
        }
    }
}

impl Narrator for Rules {
    fn broken_rule(&self, _: &State, rule: usize) -> Words {
        forbidden(&self.never[rule])
    }

    fn step_words(&self, _: &State, step: &Step) -> Words {
        verbatim(&self.label(step).name)
    }

    fn spoken_words(&self, _: &State, step: &Step) -> Words {
        let Label { name, chinese, .. } = self.label(step);
        Words::new(name, chinese.as_ref().unwrap_or(name))
    }

    fn brief(&self, prompt: &mut crate::puzzle::prompt::Prompt) {
        self.tell(prompt);
    }

    fn fact_words(&self, var: VarId, index: Option<Value>) -> Words {
        self.variables.fact_words(var, index)
    }
}

impl Pictures for Rules {
    fn scene(&self, state: &State) -> Scene {
        Scene::Variables(self.variables.drawn(&state.values, &self.palette))
    }

    fn motion(&self, before: &State, step: &Step) -> Motion {
        let changed = (0..step.to.len()).filter(|&var| before.values[var] != step.to[var]);
        let changed = changed.map(|var| self.variables.entry(var)).collect();
        let tap = self.label(step).tap;
        Motion::Variables { changed, tap }
    }

    fn goal_scenes(&self) -> Vec<Scene> {
        Vec::new()
    }
}

impl NewLevels for Rules {}
