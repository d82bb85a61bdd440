//! The keys of grid games: reading `toggle`, `leaves` and `same`, and which keys go together.

use super::direction::Directions;
use super::picture::{ANY, EMPTY, OFF, Picture};
use super::piece_classes::{VACANT, piece_name};
use super::rules::{How, Rule, RuleReader, Toggle};
use crate::kinds::variables::Assignments;
use crate::language::error::{Result, Span};
use crate::language::file::{Item, Table};
use crate::{Error, words};
use fewest_model::Value;
use fewest_scene::Grid;

/// Reads `directions = ["same"]`.
pub(super) fn follow_move(rule: &mut Rule, list: &Item, same: &Item) -> Result<()> {
    if !rule.is_consequence || list.one_or_more().len() > 1 {
        let cause = words!(
            "`same` stands alone, and only under `then`",
            "`same` 只能单独用，且只能用在 `then` 里"
        );
        return Err(same.error(cause).hint(words!(
            "it is the direction of the player's move; give other directions a table of their own",
            "它表示玩家这一步的方向；其他方向请另写一个表"
        )));
    }
    (rule.follows_move, rule.directions) = (true, Directions::ALL);
    Ok(())
}

pub(super) fn cannot_mix(key: &str, other: &str, span: Span) -> Error {
    let cause = words!(
        "`{key}` cannot be mixed with `{other}`",
        "`{key}` 不能和 `{other}` 一起用"
    );
    Error::new(cause)
        .at(span)
        .hint(words!("leave one of them out", "请去掉其中一个"))
}

impl RuleReader<'_> {
    /// The value of a piece that a move puts down.
    pub fn placed_piece(&self, item: &Item) -> Result<Value> {
        let name = piece_name(item)?;
        match self.classes.id(&name) {
            _ if self.layout.blocks => Err(cannot_mix(&item.key, "blocks", item.span)),
            Some(piece) => Ok(self.classes.class_of_piece(piece).first),
            None => Err(self.classes.unknown(&name, item.span).hint(words!(
                "give any other name, such as \"x\": a piece that has no move is as good as a wall",
                "请换一个名字，例如 \"x\"：不会动的棋子就相当于墙"
            ))),
        }
    }

    pub fn set(&self, item: &Item) -> Result<Assignments> {
        if self.variables.all.is_empty() {
            let cause = words!("there is no variable to set", "没有可以赋值的变量");
            return Err(item.key.error(cause).hint(words!(
                "declare it at the top of the file, as in state.open = {{ start = 0, one_of = [0, 1] }}",
                "请在文件开头声明，例如 state.open = {{ start = 0, one_of = [0, 1] }}"
            )));
        }
        Assignments::read(self.context, self.variables, item.table()?)
    }

    pub fn toggle(&self, table: &Table) -> Result<Toggle> {
        let item = table.require("shape", "shape = \".x./xxx/.x.\"")?;
        let picture = Picture::drawn(item.text()?, false)?;
        let (height, width) = (picture.rows.len(), picture.rows[0].len());
        let mut shape = Vec::new();
        for (row, marks) in picture.rows.iter().enumerate() {
            let affected = (0..marks.len()).filter(|&column| marks[column].name != EMPTY);
            let centred = |at: usize, side: usize| at as isize - side as isize / 2;
            shape.extend(affected.map(|column| (centred(row, height), centred(column, width))));
        }
        if height * width % 2 == 0
            || shape.is_empty()
            || picture.rows.iter().any(|row| row.len() != width)
        {
            let cause = words!(
                "a shape is a rectangle with odd sides, and affects some cell",
                "`shape` 必须是边长为奇数的矩形，且至少影响一格"
            );
            return Err(item.error(cause).hint(words!(
                "its centre is the tapped cell: fill it out with `.`, as in \".../.xx/.xx\"",
                "它的中心就是被点的格子：请用 `.` 补齐，例如 \".../.xx/.xx\""
            )));
        }
        let list = table.require("cycle", "cycle = [\".\", \"o\"]")?;
        let malformed = || {
            let cause = words!(
                "a cycle is two or more different names",
                "`cycle` 应是两个或更多互不相同的名字"
            );
            list.error(cause).hint(words!(
                "write [\".\", \"o\"]; the last name turns into the first by itself",
                "请写成 [\".\", \"o\"]；最后一个会自动变回第一个"
            ))
        };
        let mut cycle = Vec::new();
        for entry in list.one_or_more() {
            self.context.spend(cycle.len() / 8, entry.span)?;
            let value = match &*piece_name(entry)? {
                EMPTY => VACANT,
                OFF | ANY => return Err(malformed()),
                _ => self.placed_piece(entry)?,
            };
            if cycle.contains(&value) {
                return Err(malformed());
            }
            cycle.push(value);
        }
        (cycle.len() > 1)
            .then_some(Toggle { shape, cycle })
            .ok_or_else(malformed)
    }

    /// Checks that one rule's keys suit its way of moving, and the board.
    pub fn check_grid_keys(&self, rule: &Rule, table: &Table) -> Result<()> {
        let key = |key: &str| table.get(key).map_or(rule.span, |item| item.key.span());
        let fail = |name, cause, hint| Err(Error::new(cause).at(key(name)).hint(hint));
        let own_table = || {
            words!(
                "leave it out, or give that move a table of its own",
                "请去掉它，或者给那种走法另写一个表"
            )
        };
        if rule.together && !matches!(rule.how, How::Step | How::Glide { .. }) {
            let cause = words!(
                "only a `step` or a `glide` can be made together",
                "只有 `step` 和 `glide` 能一起动"
            );
            return fail("together", cause, own_table());
        }
        if rule.leaves.is_some() && !rule.moves_one_piece() {
            let cause = words!(
                "`leaves` needs a `how` that moves one piece",
                "`leaves` 只能用于移动单个棋子的 `how`"
            );
            return fail(
                "leaves",
                cause,
                words!(
                    "a pattern says it on its right side: \"S . -> x S\"",
                    "模式可以直接写在右边：\"S . -> x S\""
                ),
            );
        }
        let has_turns = self.context.table.get("turns").is_some();
        match rule.how {
            How::Cycle(_) if has_turns => return Err(cannot_mix("cycle", "turns", rule.span)),
            How::Flood { .. } if has_turns => return Err(cannot_mix("flood", "turns", rule.span)),
            _ => {}
        }
        let has_rows = rule.pattern().is_some_and(|pattern| pattern.has_rows());
        let is_slanted =
            rule.directions.iter().any(|way| !way.is_orthogonal()) && !rule.follows_move;
        let sees_edge = rule
            .pattern()
            .is_some_and(|pattern| pattern.before.iter().any(|(token, _)| token.allows_off()));
        let needs_square = match rule.how {
            How::Toggle(_) => "toggle",
            How::Shift => "shift",
            _ if rule.together => "together",
            _ if has_rows => "/",
            _ if sees_edge => "#",
            _ => return Ok(()),
        };
        if self.layout.grid != Grid::Square {
            let cause = words!(
                "`{needs_square}` needs a square grid",
                "`{needs_square}` 只能用在方格棋盘上"
            );
            return fail(
                "pattern",
                cause,
                words!("leave out `grid`", "请去掉 `grid`"),
            );
        }
        if is_slanted && (has_rows || matches!(rule.how, How::Shift)) {
            let cause = words!("rows cannot face a diagonal", "整行不能朝斜向");
            return fail(
                "directions",
                cause,
                words!(
                    "use up, down, left and right",
                    "请只用 up、down、left、right"
                ),
            );
        }
        match rule.pattern() {
            None if self.layout.blocks => Err(cannot_mix(needs_square, "blocks", rule.span)),
            None if has_turns && !rule.together => {
                Err(cannot_mix(needs_square, "turns", rule.span))
            }
            _ => Ok(()),
        }
    }

    /// The key that joins moves into runs, if any does.
    fn cause_of_runs(&self, rules: &[Rule]) -> Option<String> {
        match self.context.metric {
            Some(metric @ ("line" | "piece")) => Some(format!("metric = \"{metric}\"")),
            _ => rules
                .iter()
                .any(|rule| rule.chain)
                .then(|| "chain".to_owned()),
        }
    }

    /// Consequences and portals take pieces away from where a block or a run expects them.
    pub fn check_mixes(&self, rules: &[Rule]) -> Result<()> {
        let runs = self.cause_of_runs(rules);
        if let Some((runs, rule)) = runs
            .as_ref()
            .zip(rules.iter().find(|rule| rule.set.is_some()))
        {
            return Err(cannot_mix("set", runs, rule.span));
        }
        let Some(other) = self.layout.blocks.then(|| "blocks".to_owned()).or(runs) else {
            return Ok(());
        };
        for key in ["then", "portals"] {
            if let Some(item) = self
                .context
                .table
                .get(key)
                .filter(|item| !item.one_or_more().is_empty())
            {
                return Err(cannot_mix(key, &other, item.key.span()));
            }
        }
        let together = rules.iter().find(|rule| rule.together);
        together.map_or(Ok(()), |rule| {
            Err(cannot_mix("together", &other, rule.span))
        })
    }

    pub fn check_free_moves(&self, rules: &[Rule], moves: &Item) -> Result<()> {
        let metric = self.context.metric;
        if metric == Some("push") && !rules.iter().any(|rule| matches!(rule.how, How::Step)) {
            let cause = words!(
                "the metric `push` makes steps free, and no move here is a `step`",
                "`push` 计步方式让 `step` 不计步，但这里没有 `step` 走法"
            );
            return Err(moves.key.error(cause).hint(words!(
                "leave the metric out, and give `free = true` to the moves that should not count",
                "请去掉这种计步方式，改给不计步的走法加上 `free = true`"
            )));
        }
        let Some(free) = rules.iter().find(|rule| rule.free) else {
            return Ok(());
        };
        let other = match self.cause_of_runs(rules) {
            Some(runs) => runs,
            _ if self.turns()?.len() > 1 => "turns".to_owned(),
            _ => return Ok(()),
        };
        let cause = words!(
            "free moves cannot be mixed with `{other}`",
            "不计步的走法不能和 `{other}` 一起用"
        );
        Err(Error::new(cause).at(free.span).hint(words!(
            "each says in its own way what one move is: keep one of them",
            "两者对“一步”各有各的算法，请只保留一个"
        )))
    }
}
