//! The moves of a `rules` puzzle, told to a reader much as the file has them.

use super::Rules;
use crate::kinds::names::{verbatim, written};
use crate::language::file::{Item, Table};
use crate::puzzle::prompt::{Prompt, names};
use crate::{Lang, Words, words};

impl Rules {
    pub(super) fn tell(&self, prompt: &mut Prompt) {
        self.variables.tell(prompt);
        let moves = prompt.table.get("moves").map_or(&[][..], Item::one_or_more);
        for table in moves.iter().filter_map(|item| item.table().ok()) {
            let told = move_words(table, prompt);
            prompt.rules.push(told);
        }
        let dropped = prompt.puzzle.dropped();
        prompt.rules.extend((!dropped.is_empty()).then(|| {
            words!(
                "But these moves may not be used: {dropped}.",
                "但下列走法不能使用：{dropped}。",
                dropped = names(dropped)
            )
        }));
        prompt.forbid();
        prompt.require_goal_when();
        prompt.answer.push(words!(
            "Write a move as its name, with the value of anything in braces filled in.",
            "每步写出走法的名字，花括号里的内容要换成它的值。"
        ));
        if self.shares_text {
            prompt.number_alike_moves();
        }
    }
}

fn move_words(table: &Table, prompt: &mut Prompt) -> Words {
    // Of a name in two languages, the English one is the text of the move.
    let name = table.get("name").and_then(|name| name.words().ok());
    let name = prompt.code(name.unwrap_or_default().get(Lang::En));
    let each = |item: &Item| {
        let (name, values) = (written(&item.key), prompt.value(item));
        words!(
            ", for each `{name}` in {values}",
            "，`{name}` 取 {values} 中的任一值"
        )
    };
    let ranges = table.entries("for").unwrap_or_default().iter().map(each);
    let ranges = Words::join(ranges, "", "");
    let mut sentences = vec![words!(
        "Move {name}{ranges}.",
        "走法 {name}{ranges}。",
        ranges
    )];
    let when = table.get("when").and_then(|when| when.text().ok());
    sentences.extend(when.map(|when| prompt.only_if(when)));
    let assignment = |item: &Item| {
        let (target, value) = (prompt.code(&item.key), prompt.value(item));
        verbatim(&format!("{target} = {value}").replace("` = `", " = "))
    };
    let set = table
        .entries("set")
        .unwrap_or_default()
        .iter()
        .map(assignment);
    sentences.push(Prompt::sets(Words::list(set)));
    if table.flag("free").unwrap_or_default() {
        sentences.push(Prompt::is_free());
    } else if let Some(cost) = table.get("cost").map(|cost| prompt.value(cost)) {
        sentences.push(words!("It costs {cost}.", "代价是 {cost}。"));
    }
    Words::join(sentences, " ", "")
}
