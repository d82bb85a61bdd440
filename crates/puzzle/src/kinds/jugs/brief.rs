//! The rules, start and goal of jugs, told to a reader.

use super::Jugs;
use crate::puzzle::prompt::{Prompt, names};
use crate::{Convention, words};
use fewest_model::Value;

impl Jugs {
    pub(super) fn tell(&self, prompt: &mut Prompt) {
        let amounts = |amounts: &mut dyn Iterator<Item = Option<Value>>| {
            let each = amounts.enumerate();
            names(each.filter_map(|(jug, it)| Some(format!("{}={}", self.names.written(jug), it?))))
        };
        prompt.rules.push(words!(
            "The jugs have no marks, and hold at most: {most}.",
            "各壶没有刻度，容量是：{most}。",
            most = amounts(&mut self.capacities.iter().copied().map(Some))
        ));
        prompt.rules.push(words!(
            "A move pours from one jug into another, until the first is empty or the second is full.",
            "一步是把一个壶倒入另一个壶，直到前者倒空或后者装满。"
        ));
        if let Some(allow) = &self.allow {
            let allow = prompt.code(allow.text());
            prompt.rules.push(words!(
                "Such a pour is allowed only if {allow} is true just before it.",
                "只有在倒之前 {allow} 成立，才能这样倒。"
            ));
        }
        let [first, second] = [0, 1].map(|it| self.names.written(it.min(self.names.len() - 1)));
        prompt.answer.push(words!(
            "Write {first}>{second} to pour jug {first} into jug {second}. If you number the jugs, count from 1.",
            "把 {first} 倒入 {second} 写作 {first}>{second}。如果用序号表示壶，从 1 数起。"
        ));
        prompt.conventions.push(Convention::FromOne);
        if self.tap {
            (prompt.rules).push(words!(
                "A move may also fill a jug from the tap.",
                "一步也可以用水龙头把一个壶装满。"
            ));
            (prompt.answer).push(words!(
                "Write tap>{first} to fill it.",
                "装满写作 tap>{first}。"
            ));
        }
        if self.drain {
            (prompt.rules).push(words!(
                "A move may also empty a jug into the drain.",
                "一步也可以把一个壶里的水全部倒掉。"
            ));
            (prompt.answer).push(words!(
                "Write {first}>drain to empty it.",
                "倒掉写作 {first}>drain。"
            ));
        }
        prompt.forbid();
        let holding = |levels: crate::Words| {
            words!("The jugs hold: {levels}.", "各壶的水量：{levels}。", levels)
        };
        let start = &prompt.puzzle.start().values;
        (prompt.start).push(holding(amounts(&mut start.iter().copied().map(Some))));
        let goal = self
            .goal
            .iter()
            .filter(|goal| goal.iter().any(Option::is_some));
        (prompt.goal).extend(goal.map(|goal| holding(amounts(&mut goal.iter().copied()))));
        prompt.require_goal_when();
        explain_names(prompt);
    }
}

#[rustfmt::skip]
fn explain_names(prompt: &mut Prompt) {
    prompt.term("jugs", words!("`jugs` is the list of what the jugs hold, in order.", "`jugs` 是各壶水量依次组成的列表。"));
    prompt.term("source", words!("`source` is the index of the jug that is poured from.", "`source` 是倒出的壶的下标。"));
    prompt.term("target", words!("`target` is the index of the jug that is poured into.", "`target` 是倒入的壶的下标。"));
    prompt.term("amount", words!("`amount` is how much is poured.", "`amount` 是倒过去的水量。"));
}
