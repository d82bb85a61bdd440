//! The moves and consequences of a board, and how they are counted, told to a reader.

use super::Board;
use super::direction::Directions;
use super::rules::{How, Jump, Over, Rule};
use crate::kinds::names::verbatim;
use crate::puzzle::prompt::{Prompt, names};
use crate::{Words, words};
use fewest_scene::Grid;

impl Board {
    pub(super) fn tell_moves(&self, prompt: &mut Prompt) {
        let kept = || self.rules.iter().filter(|rule| !rule.is_dropped);
        for rule in kept().filter(|rule| !rule.is_consequence) {
            let told = self.rule_words(rule, prompt);
            (prompt.rules).push(words!("Move: {told}", "走法：{told}", told));
        }
        self.tell_exits(prompt);
        prompt.rules.extend(kept().any(|rule| rule.is_consequence).then(|| {
            words!(
                "After each move the consequences below happen by themselves, at no cost: the first that changes something is applied, again and again until none does. Within one, ties go by direction (up, down, left, right), then by the first cell in reading order. The goal is tested once all has settled.",
                "每走一步后，下列连锁反应自动发生，不算步数：执行第一条能带来变化的，如此反复，直到没有变化为止。同一条有多处可执行时，先按方向（上、下、左、右），再按第一格从上到下、从左到右的顺序。全部结束后才判断是否到达目标。"
            )
        }));
        for (rule, number) in kept().filter(|rule| rule.is_consequence).zip(1..) {
            let told = self.rule_words(rule, prompt);
            prompt.rules.push(words!(
                "Consequence {number}: {told}",
                "连锁反应 {number}：{told}",
                told
            ));
        }
        let patterns = Vec::from_iter(kept().filter_map(|it| Some(it.pattern()?.text.as_str())));
        prompt.rules.extend(pattern_words(&patterns));
        prompt.rules.extend(kept().any(Rule::acts_on_regions).then(|| {
            words!(
                "A region is a largest set of cells that hold one name and are joined through neighbours, not diagonally.",
                "区域是同名且通过相邻（不含斜向）连成一片的全部格子。"
            )
        }));
        if !self.turns.is_empty() {
            let group = |(pieces, number): (_, usize)| {
                let pieces = self.names_of(pieces);
                words!(
                    "group {number} ({pieces})",
                    "第 {number} 组（{pieces}）",
                    pieces
                )
            };
            prompt.rules.push(words!(
                "Only these pieces move, and their groups take turns without passing: {groups}.",
                "只有下列棋子能走，各组轮流走，不能不走：{groups}。",
                groups = Words::list(self.turns.iter().zip(1..).map(group))
            ));
        }
        prompt.rules.extend(match prompt.puzzle.metric() {
            Some("line") => Some(words!(
                "Consecutive moves by one piece in one direction count as one move.",
                "同一棋子沿同一方向连续走，只算一步。"
            )),
            Some("piece") => Some(words!(
                "Consecutive moves by one piece count as one move, even round corners.",
                "同一棋子连续走，即使拐弯，也只算一步。"
            )),
            _ => None,
        });
        if prompt.puzzle.model_of_rules().has_runs() && !patterns.is_empty() {
            prompt.rules.push(words!(
                "A move by a pattern always counts on its own.",
                "按模式走的一步总是单独计数。"
            ));
        }
    }

    fn tell_exits(&self, prompt: &mut Prompt) {
        for exit in &self.exits {
            let pieces = match exit.drawn(&self.classes).pieces {
                Some(_) => self.names_of(&exit.pieces),
                None => words!("any piece", "任何棋子"),
            };
            prompt.rules.push(words!(
                "The {edge} edge has an exit at {cells}, for {pieces}.",
                "{edge}边缘的 {cells} 处有一个出口，可通过的是：{pieces}。",
                edge = exit.direction.edge_words(),
                cells = names(exit.cells.iter().map(|&cell| self.geometry.name(cell))),
                pieces
            ));
        }
        prompt.rules.extend((!self.exits.is_empty()).then(|| {
            words!(
                "A piece leaves the board by one more move towards an exit, in a direction that it may take. It must touch that edge, lie wholly within the width of the exit, and have nothing between any of its cells and the edge.",
                "棋子朝出口再走一下（须是它能走的方向）就离开棋盘。它必须贴着那条边，整个落在出口的宽度之内，且它的每一格与那条边之间都没有阻挡。"
            )
        }));
    }

    fn rule_words(&self, rule: &Rule, prompt: &mut Prompt) -> Words {
        let mut sentences = vec![self.how_words(rule)];
        sentences.extend(self.direction_words(rule));
        sentences.extend(rule.together.then(|| {
            words!(
                "One move sends all such pieces the same way, the foremost first; those that cannot go stay.",
                "一步让所有这样的棋子朝同一方向走，最前面的先走，走不了的留在原地。"
            )
        }));
        sentences.extend(rule.mirror.then(|| {
            words!(
                "It also applies with its rows in the other order.",
                "把各行的顺序倒过来也适用。"
            )
        }));
        sentences.extend(rule.leaves.map(|value| {
            words!(
                "The cell where it began then holds `{name}`.",
                "它的起点随后变成 `{name}`。",
                name = self.classes.seen_as(value)
            )
        }));
        sentences.extend(rule.when.as_ref().map(|when| prompt.only_if(when.text())));
        if let Some(set) = &rule.set {
            let each = set.texts().map(|text| verbatim(&prompt.code(&text)));
            sentences.push(Prompt::sets(Words::list(each)));
        }
        sentences.extend(rule.chain.then(|| {
            words!(
                "Consecutive such moves by one piece count as one.",
                "同一棋子连续这样走，只算一步。"
            )
        }));
        let is_walk = prompt.puzzle.metric() == Some("push") && matches!(rule.how, How::Step);
        sentences.extend(match rule.cost {
            _ if rule.is_consequence => None,
            _ if rule.free || is_walk => Some(Prompt::is_free()),
            1 => None,
            cost => Some(words!("It costs {cost}.", "代价是 {cost}。")),
        });
        Words::join(sentences, " ", "")
    }

    fn how_words(&self, rule: &Rule) -> Words {
        let pieces = self.names_of(&rule.pieces);
        let piece = match rule.names_pieces {
            true => words!(
                "a piece named {pieces}",
                "名为 {pieces} 的棋子",
                pieces = pieces.clone()
            ),
            false => words!("a piece", "一个棋子"),
        };
        let only = match rule.names_pieces {
            true => words!(
                " (only of {pieces})",
                "（仅限 {pieces}）",
                pieces = pieces.clone()
            ),
            false => Words::default(),
        };
        match &rule.how {
            How::Step => words!(
                "{piece} goes one cell, into empty space.",
                "{piece}移动一格，去处必须是空的。",
                piece
            ),
            How::Slide => words!(
                "{piece} slides any distance in a straight line, through empty cells.",
                "{piece}沿直线经过空格滑动任意距离。",
                piece
            ),
            How::Glide { needs_piece: false } => words!(
                "{piece} glides in a straight line until a piece, a wall or the edge stops it; it cannot stop earlier.",
                "{piece}沿直线滑动，直到被棋子、墙或边缘挡住，不能中途停下。",
                piece
            ),
            How::Glide { needs_piece: true } => words!(
                "{piece} glides in a straight line until another piece stops it; if no piece would, it cannot go that way.",
                "{piece}沿直线滑动，直到被另一个棋子挡住；没有棋子挡住的方向不能走。",
                piece
            ),
            How::Leap(along, across) => words!(
                "{piece} leaps over anything to an empty cell that is {along} away along one axis and {across} along the other.",
                "{piece}跃到一个空格，两个方向上分别相距 {along} 格和 {across} 格，中间有什么都不影响。",
                piece
            ),
            How::Jump(jump) => self.jump_words(jump, piece),
            How::Pattern(pattern) => words!(
                "the pattern `{text}`{only}.",
                "模式 `{text}`{only}。",
                text = pattern.text.trim(),
                only
            ),
            How::Toggle(toggle) => {
                let offsets = toggle
                    .shape
                    .iter()
                    .map(|(down, right)| format!("({down}, {right})"));
                let cycle = toggle.cycle.iter().chain(toggle.cycle.first());
                let cycle =
                    Vec::from_iter(cycle.map(|&it| format!("`{}`", self.classes.seen_as(it))));
                words!(
                    "tap a cell{only}. Each cell at these offsets from it (rows down, columns right) takes the next name of {cycle}: {offsets}.",
                    "点击一格{only}。与它相距下列（向下行数，向右列数）的每一格，按 {cycle} 的顺序变成下一个：{offsets}。",
                    only,
                    cycle = cycle.join(" → "),
                    offsets = names(offsets)
                )
            }
            How::Shift => words!(
                "a whole row or column shifts by one cell, and what falls off one end comes back at the other.",
                "一整行或一整列移动一格，从一端移出的回到另一端。"
            ),
            How::Cycle(cycle) => {
                let turn = |&power: &i64| {
                    let name = cycle.text(power);
                    words!("`{name}` by {power}", "`{name}` 转 {power} 格")
                };
                words!(
                    "what each cell holds goes on round these rings, all at once, from the last cell to the first again: {rings}. The turns, with their number of places (negative is backward): {turns}.",
                    "下列各环上每格的内容同时沿环前进，最后一格接回第一格：{rings}。各种转法（负数表示反向）：{turns}。",
                    rings = names(cycle.rings.iter().map(|ring| self.chain_of(ring))),
                    turns = Words::list(cycle.times.iter().map(turn))
                )
            }
            How::Flood { at } => words!(
                "all cells of {region} take another of these names: {pieces}.",
                "{region}的所有格子改成下列名字中的另一个：{pieces}。",
                region = at.map_or(words!("any one region", "任意一个区域"), |cell| {
                    let cell = self.geometry.name(cell);
                    words!("the region of {cell}", "{cell} 所在区域")
                }),
                pieces
            ),
            How::Clear {
                least,
                straight: true,
            } => words!(
                "every unbroken straight line of at least {least} cells of one name{only} is emptied, all at once.",
                "所有连成直线且不少于 {least} 格的同名棋子{only}同时消除。",
                only
            ),
            How::Clear { least, .. } if rule.is_consequence => words!(
                "every region{only} of at least {least} cells is emptied, all at once.",
                "所有不少于 {least} 格的区域{only}同时消除。",
                only
            ),
            How::Clear { least, .. } => words!(
                "one region{only} of at least {least} cells is emptied.",
                "消除一个不少于 {least} 格的区域{only}。",
                only
            ),
        }
    }

    fn jump_words(&self, jump: &Jump, piece: Words) -> Words {
        let over = match &jump.over {
            Over::Other => words!(" of another name than its own", "与它不同名的"),
            Over::Own => words!(" of its own name", "与它同名的"),
            Over::These(all) if *all == self.classes.occupied() => Words::default(),
            Over::These(some) => words!(
                " named {some}",
                "名为 {some} 的",
                some = self.names_of(some)
            ),
        };
        let fate = match jump.capture {
            true => words!("What it jumps over is removed.", "被跳过的棋子被拿走。"),
            false => words!("What it jumps over stays.", "被跳过的棋子留在原地。"),
        };
        let spans = jump.spans.iter().map(|span| verbatim(&span.to_string()));
        words!(
            "{piece} jumps in a straight line over exactly {spans} adjacent piece{s}{over}, to the empty cell just beyond. {fate}",
            "{piece}沿直线跳过紧挨着的 {spans} 个{over}棋子，落到紧接其后的空格。{fate}",
            piece,
            spans = Words::join(spans, " or ", " 或 "),
            s = if jump.spans == [1] { "" } else { "s" },
            over,
            fate
        )
    }

    fn direction_words(&self, rule: &Rule) -> Option<Words> {
        let (grid, directions) = (self.layout.grid, rule.directions);
        let is_leap = matches!(rule.how, How::Leap(..));
        let is_any = directions == Directions::ALL && (is_leap || grid == Grid::Graph);
        if !rule.has_directions() || matches!(rule.how, How::Toggle(_)) || is_any {
            return None;
        } else if rule.follows_move {
            return Some(words!(
                "It goes only in the direction of the player's move, and only where its first cell holds a piece that this move, or a consequence of it, put there.",
                "只沿玩家这一步的方向发生，且第一格必须是这一步或其连锁反应放上去的棋子。"
            ));
        }
        let along = rule.along.then(|| {
            words!(
                "forward or backward along the piece's longer side",
                "沿棋子的长边前进或后退"
            )
        });
        let all = Words::list(
            along
                .into_iter()
                .chain(directions.iter().map(|it| it.words())),
        );
        Some(words!("Directions: {all}.", "方向：{all}。", all))
    }
}

/// How to read these patterns, as far as they need it.
#[rustfmt::skip]
fn pattern_words(patterns: &[&str]) -> Option<Words> {
    let signs = [
        ("->", words!(
            "A pattern shows adjoining cells before and after the arrow. It is written facing right and is turned to face any of its directions; wherever the cells match its left side, they can become its right side.",
            "模式的箭头两边是一串相邻格子变化前后的样子。模式按朝右书写，可以转向它的任一方向；凡是与左边相符的格子，就可以变成右边的样子。"
        )),
        ("/", words!("`/` begins its next row.", "`/` 表示另起一行。")),
        ("{", words!("A name in braces is any piece, the same one wherever it recurs.", "花括号里的名字代表任意棋子，同一名字代表同一棋子。")),
        ("?", words!("`?` is any cell, left as it is.", "`?` 是任意格子，保持不变。")),
        ("#", words!("`#` is a place off the board.", "`#` 是棋盘以外的位置。")),
        ("|", words!("`A|B` is either of the two.", "`A|B` 表示两者之一。")),
        (":", words!("`X:F` is X on the floor F, where `.` is plain floor.", "`X:F` 表示地面 F 上的 X，普通地面写作 `.`。")),
        ("+", words!("`X+` is one or more X in a row, as many after as before.", "`X+` 表示连续的一个或多个 X，前后个数相同。")),
    ];
    let is_used = |sign: &str| patterns.iter().any(|text| sign == "->" || text.contains(sign));
    let told = signs.into_iter().filter(|(sign, _)| is_used(sign)).map(|(_, words)| words);
    (!patterns.is_empty()).then(|| Words::join(told, " ", ""))
}
