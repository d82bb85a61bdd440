//! The rules, start and goal of stacks, told to a reader.

use super::Stacks;
use super::setup::Take;
use crate::kinds::names::verbatim;
use crate::puzzle::prompt::{Prompt, names};
use crate::{Convention, Words, words};

impl Stacks {
    pub(super) fn tell(&self, prompt: &mut Prompt) {
        self.tell_moves(prompt);
        prompt.forbid();
        let stacks = self.encoding.decode(&prompt.puzzle.start().values);
        prompt.start = self.listing(stacks.iter().map(|it| Some(&it[..])), true);
        self.tell_goal(prompt);
        self.tell_writing(prompt);
        explain_names(prompt);
    }

    /// What a stack is called, and what lies in it.
    fn nouns(&self) -> (Words, Words) {
        match (self.setup.is_liquid, self.setup.has_table) {
            (true, _) => (words!("tube", "管"), words!("layer", "层")),
            (_, true) => (words!("tower", "摞"), words!("block", "积木")),
            _ => (words!("stack", "堆"), words!("piece", "物件")),
        }
    }

    fn tell_moves(&self, prompt: &mut Prompt) {
        let (setup, (stack, piece)) = (&self.setup, self.nouns());
        let all = names((0..setup.names.len()).map(|it| setup.names.written(it)));
        prompt.rules.push(match setup.has_table {
            true => words!(
                "Towers of blocks stand on a table, which always has room for another tower.",
                "桌上有几摞积木，桌面总有地方再放一摞。"
            ),
            false => words!(
                "There are {count} {stack}s: {all}.",
                "共有 {count} {stack}：{all}。",
                count = setup.names.len(),
                stack,
                all
            ),
        });
        if let Some(capacities) = &setup.capacities {
            let most = match capacities.iter().all(|&it| it == capacities[0]) {
                true => names([capacities[0].to_string()]),
                false => (names(capacities.iter().map(usize::to_string)))
                    .then(words!(" (in that order)", "（依次）")),
            };
            prompt.rules.push(words!(
                "The most {piece}s that a {stack} can hold: {most}.",
                "每{stack}的容量：{most}。",
                piece,
                stack,
                most
            ));
        }
        prompt.rules.push(match setup.take {
            Take::Run if setup.is_liquid => words!(
                "A move pours from one tube into another. All the top layers of one colour go across, or as many of them as fit; you cannot pour fewer.",
                "一步是把一根试管倒入另一根：最上面同色的几层全部倒过去，装不下时能倒多少倒多少，不能少倒。"
            ),
            Take::Run => words!(
                "A move takes all the equal {piece}s on top of one {stack} to the top of another, or as many of them as fit; you cannot take fewer.",
                "一步是把一{stack}顶上相同的{piece}全部移到另一{stack}顶上，放不下时能移多少移多少，不能少移。",
                piece,
                stack
            ),
            Take::Any => words!(
                "A move takes any number of {piece}s from the top of one {stack} to the top of another, keeping their order.",
                "一步是把一{stack}顶上任意多个{piece}按原来的顺序移到另一{stack}顶上。",
                piece,
                stack
            ),
            Take::One => words!(
                "A move takes the top {piece} of one {stack} to the top of another.",
                "一步是把一{stack}最上面的一个{piece}移到另一{stack}顶上。",
                piece,
                stack
            ),
        });
        prompt.rules.extend(setup.has_table.then(|| {
            words!(
                "What is moved may also be put on the table, where it begins a new tower.",
                "也可以放到桌面上，成为新的一摞。"
            )
        }));
        if let Some(allow) = prompt.expression("allow") {
            let rule = match &*allow {
                "height == 0 or piece == top" if setup.is_liquid => words!(
                    "You may pour only into an empty tube, or onto the same colour.",
                    "只能倒入空管，或倒在同色的上面。"
                ),
                "height == 0 or piece == top" => words!(
                    "A {piece} may go only to an empty {stack}, or onto a {piece} of the same name.",
                    "{piece}只能放到空的{stack}上，或放在同名的{piece}上。",
                    piece,
                    stack
                ),
                "height == 0 or piece < top" => words!(
                    "A {piece} may go only to an empty {stack}, or onto a larger {piece} (one with a higher number).",
                    "{piece}只能放到空的{stack}上，或放在更大（数字更大）的{piece}上。",
                    piece,
                    stack
                ),
                _ => words!(
                    "A move is allowed only if {allow} is true just before it.",
                    "只有在走之前 {allow} 成立，这一步才合法。",
                    allow = prompt.code(&allow)
                ),
            };
            prompt.rules.push(rule);
        }
        if let Some(cost) = prompt.table.get("cost") {
            let cost = prompt.value(cost);
            (prompt.rules).push(words!("A move costs {cost}.", "一步的代价是 {cost}。"));
        }
        if let Some(leave) = prompt.table.get("leave") {
            let leave = prompt.value(leave);
            prompt.rules.push(words!(
                "After each move, all top {piece}s for which {leave} is true leave play at once, again and again until none does. That is no move.",
                "每走一步后，各{stack}最上面的{piece}中使 {leave} 成立的同时离场，如此反复，直到没有可离场的为止。离场不算一步。",
                piece,
                stack
            ));
        }
    }

    /// A heading, and a line for each stack. `None` is a stack that does not matter.
    fn listing<'a>(
        &self,
        stacks: impl Iterator<Item = Option<&'a [usize]>>,
        is_named: bool,
    ) -> Vec<Words> {
        let (setup, (stack, _)) = (&self.setup, self.nouns());
        let line = |(index, pieces): (usize, Option<&[usize]>)| {
            let content = match pieces {
                None | Some([]) if setup.has_table => return None,
                None => words!("(anything)", "（不限）"),
                Some([]) => words!("(empty)", "（空）"),
                Some(pieces) => {
                    let pieces = pieces.iter().map(|&it| setup.piece_names.written(it));
                    verbatim(&Vec::from_iter(pieces).join(" "))
                }
            };
            let label = match is_named && !setup.goes_by_pieces() {
                true => format!("  {}: ", setup.names.written(index)),
                false => "  ".to_owned(),
            };
            Some(verbatim(&label).then(content))
        };
        let heading = words!(
            "One {stack} on each line, from the bottom to the top:",
            "每行一{stack}，从下往上列出：",
            stack
        );
        let lines = stacks.enumerate().filter_map(line);
        [heading].into_iter().chain(lines).collect()
    }

    fn tell_goal(&self, prompt: &mut Prompt) {
        let (setup, (stack, piece)) = (&self.setup, self.nouns());
        let full_or_empty = match setup.is_liquid {
            true => words!(
                "Every tube is empty, or full of one colour.",
                "每根试管要么是空的，要么装满同一种颜色。"
            ),
            false => words!(
                "Every {stack} is empty, or full of {piece}s of one name.",
                "每{stack}要么是空的，要么装满同名的{piece}。",
                stack,
                piece
            ),
        };
        if setup.sorting.is_some() {
            prompt.goal.push(match setup.capacities {
                Some(_) => full_or_empty.clone(),
                None => words!(
                    "All {piece}s of each name lie together, in a {stack} that holds nothing else.",
                    "同名的{piece}全都在同一{stack}里，且这一{stack}里没有别的。",
                    piece,
                    stack
                ),
            });
        } else if let Some(goal) = &setup.goal {
            let is_empty = |it: &Option<Vec<usize>>| it.as_ref().is_some_and(Vec::is_empty);
            let mut lines = self.listing(goal.iter().map(Option::as_deref), !setup.any_order);
            lines.extend(setup.any_order.then(|| match goal.contains(&None) {
                true => words!(
                    "These may stand in any order, and the others do not matter.",
                    "这几{stack}不分先后，其余的不限。",
                    stack
                ),
                false => words!(
                    "These may stand in any order.",
                    "各{stack}不分先后。",
                    stack
                ),
            }));
            let is_uneven = (setup.capacities.iter()).any(|all| all.iter().any(|&it| it != all[0]));
            lines.extend((setup.any_order && is_uneven).then(|| {
                words!(
                    "Only those of equal capacity may change places.",
                    "只有容量相同的才能互换位置。"
                )
            }));
            prompt.goal.push(match goal.iter().all(is_empty) {
                true => words!("No {piece} is left.", "所有{piece}都已离场。", piece),
                false => Words::join(lines, "\n", "\n"),
            });
        }
        let is_spelt_out = |goal_when: String| {
            let mut capacities = setup.capacities.iter().flatten();
            let sorted = |it| {
                format!("all(len(s) in [0, {it}] and all(p == s[0] for p in s) for s in stacks)")
            };
            setup.capacities.is_some() && capacities.all(|it| sorted(it) == goal_when)
        };
        match prompt.expression("goal_when").is_some_and(is_spelt_out) {
            true => prompt.goal.push(full_or_empty),
            false => prompt.require_goal_when(),
        }
    }

    fn tell_writing(&self, prompt: &mut Prompt) {
        let (setup, (stack, _)) = (&self.setup, self.nouns());
        if setup.goes_by_pieces() {
            prompt.answer.push(words!(
                "Write a move as X>Y to put block X on block Y, or as X>table.",
                "把积木 X 放到积木 Y 上写作 X>Y，放到桌面上写作 X>table。"
            ));
            let above = words!(
                "The blocks above X go with it.",
                "X 上面的积木随它一起移动。"
            );
            (prompt.answer).extend((setup.take == Take::Any).then_some(above));
            return;
        }
        let [from, to] = [0, 1].map(|it| setup.names.written(it.min(setup.names.len() - 1)));
        prompt.answer.push(words!(
            "Write a move as its source and its target: {from}>{to} goes from {stack} {from} to {stack} {to}. If you number the {stack}s, count from 1.",
            "每步写出起点和终点：{from}>{to} 表示从 {from} 到 {to}。如果用序号表示{stack}，从 1 数起。",
            stack
        ));
        prompt.conventions.push(Convention::FromOne);
        prompt.answer.extend((setup.take == Take::Any).then(|| {
            words!(
                "To take several, put their number between: {from}>3>{to}.",
                "一次移动多个时，把个数写在中间：{from}>3>{to}。"
            )
        }));
        if setup.has_table {
            let all = names(setup.names.all());
            prompt.answer.push(words!(
                "{from}>table begins a new tower, which takes the first of these names that is not in use: {all}.",
                "{from}>table 表示另起一摞，它的名字是下列名字中第一个未被占用的：{all}。",
                all
            ));
        }
    }
}

#[rustfmt::skip]
fn explain_names(prompt: &mut Prompt) {
    let terms = [
        ("stacks", words!("`stacks` is the list of all stacks in order, each a list from the bottom up.", "`stacks` 是依次排列的各堆，每堆是从下往上的列表。")),
        ("piece", words!("`piece` is the piece in question; of several that move together, the lowest.", "`piece` 是所说的那个物件；几个一起移动时指最下面的。")),
        ("source", words!("`source` is the index of the stack that the move takes from.", "`source` 是起点那一堆的下标。")),
        ("target", words!("`target` is the index of the stack that the move goes to.", "`target` 是终点那一堆的下标。")),
        ("height", words!("`height` is how many pieces the target holds before the move.", "`height` 是走之前终点那一堆的物件数。")),
        ("top", words!("`top` is the target's top piece before the move, or 0 if it is empty.", "`top` 是走之前终点那一堆最上面的物件，空堆为 0。")),
        ("below", words!("`below` is the list of pieces that the move leaves in its source, from the bottom up.", "`below` 是这一步留在起点那一堆的物件，从下往上排列。")),
        ("amount", words!("`amount` is how many pieces the move takes.", "`amount` 是这一步移动的个数。")),
    ];
    terms.into_iter().for_each(|(name, meaning)| prompt.term(name, meaning));
}
