//! A level told to a reader who may not know PuzzleScript: the game's own rules, and how to read them.

use super::Script;
use crate::kinds::names::verbatim;
use crate::puzzle::prompt::{Prompt, names};
use crate::{Words, words};

impl Script {
    pub(super) fn tell(&self, prompt: &mut Prompt) {
        let (game, outline) = (self.level.game(), self.level.game().outline());
        let lower = outline.to_lowercase();
        let words = Vec::from_iter(lower.split(|c: char| c.is_whitespace() || "[]|".contains(c)));
        let is_used = |signs: &str| {
            signs
                .split(' ')
                .any(|it| words.iter().any(|word| word.starts_with(it)))
        };
        prompt.rules.push(words!(
            "This is a level of a game in the PuzzleScript language, in which capitals make no difference. A move is one key. The game:\n```\n{outline}\n```",
            "这是用 PuzzleScript 语言写的游戏中的一关，该语言不区分大小写。按一次键算一步。游戏如下：\n```\n{outline}\n```"
        ));
        let needed = primer().into_iter().filter(|(signs, _)| is_used(signs));
        prompt.rules.extend(needed.map(|(_, words)| words));
        prompt.start.push(words!(
            "One character for each cell, as in the legend. A cell that has no character lists its objects in parentheses.",
            "每个字符是一格，含义见 LEGEND。没有对应字符的格子，在括号里列出其中的对象。"
        ));
        prompt
            .start
            .push(verbatim(&prompt.position().replace(' ', "\n")));
        let conditions = game.goal_lines.iter().map(|line| format!("`{line}`"));
        prompt.goal.push(match game.goal_lines.is_empty() {
            true => words!("A rule with `win` matches.", "有一条带 `win` 的规则匹配成功。"),
            false => words!(
                "At the end of a turn, all of these hold: {conditions}. `A on B` means in one cell.",
                "某个回合结束时，下列条件全部成立：{conditions}。`A on B` 指两者在同一格。",
                conditions = names(conditions)
            ),
        });
        prompt.answer.push(words!(
            "Write a move as its key, one of: {keys}. A key that changes nothing still counts.",
            "每步写出所按的键，可用的有：{keys}。没有带来任何变化的按键也算一步。",
            keys = names(game.keys().iter().map(|key| key.name()))
        ));
    }
}

/// The language, each part with the words of a source that call for it.
#[rustfmt::skip]
fn primer() -> [(&'static str, Words); 17] {
    [
        ("legend", words!(
            "In LEGEND, `A = B or C` makes A stand for either, and `A = B and C` for both in one cell. A cell holds at most one object from each line of COLLISIONLAYERS.",
            "LEGEND 里，`A = B or C` 表示 A 是两者之一，`A = B and C` 表示两者同在一格。COLLISIONLAYERS 每一行的对象，在一格里最多只能有一个。"
        )),
        ("rules", words!(
            "A key plays a turn. First each Player is marked with the key. Then the rules run in order, each as often as it changes anything. Then every object that is marked with a direction moves one cell, unless the edge or an object of its own layer stays in the way, and all marks are cleared.",
            "按一次键进行一个回合：先给每个 Player 标上这个键；再依次执行各条规则，每条都重复到不再有变化为止；然后标有方向的对象各移动一格（被边缘或同层的对象挡住则不动），并清除所有标记。"
        )),
        ("->", words!(
            "A rule replaces what its left side names by its right side, wherever that matches. `[ A | B ]` is two adjoining cells, in any of the four directions unless directions stand before the rule. Several pairs of brackets match anywhere, each on its own. `no A` is a cell without A. A word or sign before a name is its mark: `>` is the rule's own direction, `<` the opposite, `^` and `v` its left and right; `stationary` is no mark, and `moving` any. Objects and marks that a rule does not name stay.",
            "规则在每个匹配之处，把左边提到的内容换成右边的。`[ A | B ]` 是相邻的两格；规则前没有写方向时，四个方向都适用。多对方括号各自在任意位置匹配。`no A` 是没有 A 的格子。名字前的词或符号是它的标记：`>` 是规则自身的方向，`<` 是反方向，`^` 和 `v` 是其左侧和右侧；`stationary` 是没有标记，`moving` 是任意标记。规则没有提到的对象和标记保持不变。"
        )),
        ("parallel perpendicular", words!("`parallel` and `perpendicular` are marks along and across the rule's direction.", "`parallel` 和 `perpendicular` 是与规则方向平行和垂直的标记。")),
        ("...", words!("`...` is any number of cells, the fewest first.", "`...` 是任意多格，从最少的开始尝试。")),
        ("+", words!("A rule that begins with `+` takes turns with the one above, until neither changes anything.", "以 `+` 开头的规则与上一条轮流执行，直到都不再带来变化。")),
        ("startloop", words!("The rules between `startloop` and `endloop` repeat until none changes anything.", "`startloop` 和 `endloop` 之间的规则反复执行，直到都不再带来变化。")),
        ("late", words!("`late` rules run after the objects have moved.", "`late` 规则在对象移动之后才执行。")),
        ("rigid", words!("If an object that a `rigid` rule marked cannot move, the turn begins anew without that rule and those joined to it by `+`.", "如果 `rigid` 规则标记的对象无法移动，就去掉这条规则及用 `+` 与它相连的规则，重新进行这个回合。")),
        ("again", words!("If a rule with `again` matches and the turn changes the board, another turn follows, with no key and at no cost.", "带 `again` 的规则匹配成功且本回合改变了棋盘时，自动再进行一个没有按键的回合，不算步数。")),
        ("cancel", words!("If a rule with `cancel` matches, the whole turn is undone.", "带 `cancel` 的规则匹配成功时，整个回合作废。")),
        ("restart", words!("If a rule with `restart` matches, the board goes back to the start, or to the end of the last turn in which one with `checkpoint` did.", "带 `restart` 的规则匹配成功时，棋盘回到起始局面，或回到上一次有 `checkpoint` 规则匹配成功的回合结束时。")),
        ("win", words!("If a rule with `win` matches, the level is won.", "带 `win` 的规则匹配成功即过关。")),
        ("sfx message checkpoint", words!("`message` and sounds such as `sfx0` change nothing on the board, and nor does `checkpoint`.", "`message`、`sfx0` 等音效和 `checkpoint` 都不改变棋盘。")),
        ("action", words!("The mark `action` moves nothing.", "`action` 标记不会让对象移动。")),
        ("require_player_movement", words!("`require_player_movement` undoes a turn after which every cell that had a Player still has one.", "`require_player_movement`：如果回合结束时，原来有 Player 的格子仍然都有 Player，这个回合就作废。")),
        ("run_rules_on_level_start", words!("The turn that `run_rules_on_level_start` asks for has been played already.", "`run_rules_on_level_start` 要求的开局回合已经进行过了。")),
    ]
}
