//! A board, its start and its goal, told to a reader. [`super::brief_moves`] has the moves.

use super::Board;
use super::geometry::{CellId, cell_name};
use super::picture::{ANY, EMPTY, OFF, UNNAMED};
use super::rules::{How, Rule};
use super::steering::Steering;
use crate::kinds::names::verbatim;
use crate::puzzle::prompt::{Prompt, names};
use crate::{Convention, Words, words};
use fewest_scene::Grid;

impl Board {
    pub(super) fn tell(&self, prompt: &mut Prompt) {
        self.tell_cells(prompt);
        self.tell_moves(prompt);
        prompt.forbid();
        self.tell_start(prompt);
        self.tell_goal(prompt);
        self.tell_writing(prompt);
        explain_names(prompt);
    }

    /// "a1-b1-c1".
    pub(super) fn chain_of(&self, cells: &[CellId]) -> String {
        Vec::from_iter(cells.iter().map(|&cell| self.geometry.name(cell))).join("-")
    }

    /// The names of the pieces that have one of these first values.
    pub(super) fn names_of(&self, values: &fewest_model::ValueSet) -> Words {
        let members = values.iter().filter(|&value| value > 0);
        let members = members.flat_map(|it| &self.classes.class_of_value(it).members);
        let mut members = Vec::from_iter(members.map(|&piece| &self.classes.names[piece]));
        members.sort();
        members.dedup();
        names(members)
    }

    fn tell_cells(&self, prompt: &mut Prompt) {
        let (layout, rules) = (&self.layout, &mut prompt.rules);
        rules.push(words!(
            "A cell is named by a letter for its column, from the left, and a number for its row, from 1 at the top. `.` is an empty cell, and any other name is a piece.",
            "格子用列的字母（从左数）和行的数字（最上面是第 1 行）命名。`.` 是空格，其他名字是棋子。"
        ));
        let has_holes = self.geometry.rows.iter().flatten().any(Option::is_none);
        rules.extend(has_holes.then(|| {
            words!(
                "`#` is no part of the board: nothing can stand there or slide through it.",
                "`#` 不属于棋盘：棋子不能停在那里，也不能滑过去。"
            )
        }));
        rules.extend(match layout.grid {
            Grid::Square => None,
            Grid::Ring => Some(words!(
                "The row is a ring: its last cell adjoins its first.",
                "这一行首尾相连：最后一格与第一格相邻。"
            )),
            Grid::Hex => Some(words!(
                "The grid is hexagonal, and letters count the cells of each row. A cell adjoins those to its left and right, and those half a cell to either side in the rows above and below.",
                "棋盘是六角形网格，字母按每行的格子依次编排。每格与左右两格，以及上下两行中左右各错开半格的格子相邻。"
            )),
            Grid::Graph => Some(words!(
                "Cells adjoin only along these lines, each of which counts as straight: {lines}.",
                "格子只沿下列各条线相邻，每条线都算直线：{lines}。",
                lines = names(layout.lines.iter().map(|line| self.chain_of(line)))
            )),
        });
        rules.extend(layout.blocks.then(|| {
            words!(
                "Touching cells with one name are one rigid piece, which moves as a whole and never turns.",
                "同名且相连的格子是一个整体的棋子，只能整体平移，不能旋转。"
            )
        }));
        let mut singles = Vec::from_iter(&self.classes.singles);
        singles.sort();
        rules.extend((!singles.is_empty()).then(|| {
            words!(
                "But each cell of {singles} is a piece of its own.",
                "但 {singles} 的每一格都是单独的棋子。",
                singles = names(singles)
            )
        }));
        let pairs =
            |pairs: &[(usize, usize)]| names(pairs.iter().map(|it| self.chain_of(&[it.0, it.1])));
        rules.extend((!layout.walls.is_empty()).then(|| {
            words!(
                "A thin wall stands between each of these pairs of cells, and stops any move straight across it but a leap: {walls}.",
                "下列每对格子之间有一道薄墙，除了跃过以外，任何走法都不能直接穿过：{walls}。",
                walls = pairs(&layout.walls)
            )
        }));
        for terrain in &layout.terrain {
            let cells = names(terrain.cells.iter().map(|&cell| self.geometry.name(cell)));
            let name = &terrain.name;
            rules.push(words!(
                "These cells have the floor `{name}`, which lies under the pieces and never changes: {cells}.",
                "下列格子的地面是 `{name}`（地面在棋子下面，永远不变）：{cells}。",
                cells
            ));
        }
        rules.extend((!layout.portals.is_empty()).then(|| {
            words!(
                "These pairs of cells are portals: {portals}. A piece that is put on one end goes at once to the other, if that is empty.",
                "下列每对格子是传送门：{portals}。棋子落到一端时，如果另一端是空的，就立刻传送过去。",
                portals = pairs(&layout.portals)
            )
        }));
    }

    /// The board with its columns and rows labelled; on a hex grid, with each cell labelled.
    fn drawn<'a>(&self, name: impl Fn(CellId) -> &'a str) -> Words {
        let cells = 0..self.geometry.len();
        let mut lines = Vec::new();
        if self.layout.grid == Grid::Hex {
            let labelled = |cell| format!("{}={}", self.geometry.name(cell), name(cell));
            let half =
                (cells.clone().map(|it| labelled(it).chars().count()).max()).unwrap_or(0) / 2 + 1;
            lines.resize(self.layout.rows(), String::new());
            for (cell, place) in cells.zip(&self.layout.cells) {
                let (line, indent) = (&mut lines[place.row], 2 + place.column * half);
                *line = format!("{line:indent$}{}", labelled(cell));
            }
            return verbatim(&lines.join("\n"));
        }
        let letter = |column| cell_name(0, column).replace('1', "");
        let letters = Vec::from_iter((0..self.geometry.rows[0].len()).map(letter));
        let widths = cells.map(|cell| name(cell).chars().count());
        let width = (widths.chain(letters.iter().map(String::len)).max()).unwrap_or(1);
        let line = |label: &str, cells: Vec<&str>| {
            let cells = String::from_iter(cells.iter().map(|cell| format!(" {cell:width$}")));
            format!("{label:>3} {}", cells.trim_end())
        };
        lines.push(line("", letters.iter().map(String::as_str).collect()));
        for (row, number) in self.geometry.rows.iter().zip(1..) {
            let cells = row.iter().map(|cell| cell.map_or(OFF, &name));
            lines.push(line(&format!("{number}"), cells.collect()));
        }
        verbatim(&lines.join("\n"))
    }

    fn tell_start(&self, prompt: &mut Prompt) {
        let start = prompt.puzzle.start();
        let pieces = self.pieces(start);
        (prompt.start).push(self.drawn(|cell| self.piece_name(pieces[cell])));
        if self.turns.len() > 1 {
            let group = start.values[self.geometry.len()] + 1;
            (prompt.start).push(words!("Group {group} is to move.", "轮到第 {group} 组走。"));
        }
        self.variables.tell(prompt);
    }

    fn tell_goal(&self, prompt: &mut Prompt) {
        let told = |goal: &super::goal::Goal| {
            let shown = Vec::from_iter((0..goal.names.len()).filter(|&it| goal.names[it] != ANY));
            let first = &*goal.names[*shown.first()?];
            let cells = names(shown.iter().map(|&cell| self.geometry.name(cell)));
            let is_uniform = shown.iter().all(|&cell| goal.names[cell] == first);
            Some(match first {
                EMPTY if is_uniform && shown.len() == goal.names.len() => {
                    words!("No piece is left on the board.", "棋盘上不剩任何棋子。")
                }
                _ if is_uniform && ![EMPTY, UNNAMED].contains(&first) => words!(
                    "`{first}` is on {cells}.",
                    "`{first}` 位于 {cells}。",
                    cells
                ),
                _ => {
                    let has = |sign| goal.names.iter().any(|name| name == sign);
                    let signs = [
                        has(ANY).then(|| words!(" (`?` is anything)", "（`?` 表示不限）")),
                        has(UNNAMED).then(|| {
                            words!(
                                " (`*` is any piece that the goal does not name)",
                                "（`*` 表示目标没有点名的任何棋子）"
                            )
                        }),
                    ];
                    words!(
                        "The board looks like this{signs}:\n{board}",
                        "棋盘摆成这样{signs}：\n{board}",
                        signs = Words::join(signs.into_iter().flatten(), "", ""),
                        board = self.drawn(|cell| &goal.names[cell])
                    )
                }
            })
        };
        // A picture of nothing but `?` is always met.
        let pictures: Option<Vec<Words>> = self.goals.iter().map(told).collect();
        let pictures = pictures.filter(|all| !all.is_empty());
        (prompt.goal).extend(pictures.map(|all| Words::join(all, "\n  Or: ", "\n  或者：")));
        let goal_when = prompt.expression("goal_when").unwrap_or_default();
        match Vec::from_iter(goal_when.split('\''))[..] {
            ["at(", cell, ") == ", name, ""] if ![EMPTY, UNNAMED].contains(&name) => {
                (prompt.goal).push(words!("`{name}` covers {cell}.", "`{name}` 占据 {cell}。"));
            }
            ["count(", name, ", ", floor, ") == count(", again, ")"] if name == again => {
                prompt.goal.push(words!(
                    "Every `{name}` stands on the floor `{floor}`.",
                    "每个 `{name}` 都在地面为 `{floor}` 的格子上。"
                ));
            }
            _ => prompt.require_goal_when(),
        }
    }

    fn tell_writing(&self, prompt: &mut Prompt) {
        let played = || self.rules.iter().filter(|rule| rule.is_played());
        let steering = self.steering(prompt.puzzle.model_of_rules());
        let is_steered = steering == Some(Steering::Walker)
            && self.layout.grid == Grid::Square
            && played().any(|rule| rule.pattern().is_some())
            && played().all(|rule| rule.pattern().is_some() || matches!(rule.how, How::Step));
        let mut forms = Vec::new();
        for form in played().map(|rule| self.written_as(rule)) {
            forms.extend((!forms.contains(&form)).then_some(form));
        }
        prompt.answer = forms;
        prompt.answer.extend(is_steered.then(|| {
            words!(
                "Where the direction alone tells which move is meant, you may write just that: up, down, left or right.",
                "如果只看方向就能确定是哪一步，也可以只写方向：上、下、左、右。"
            )
        }));
        // A straight run is told by its two ends.
        let is_straight = prompt.puzzle.metric() == Some("line") && !played().any(|it| it.chain);
        let runs_turn = prompt.puzzle.model_of_rules().has_runs() && !is_straight;
        prompt.answer.extend(runs_turn.then(|| {
            words!(
                "Write a run that counts as one move with every cell where it pauses, as in a1-a3-c3.",
                "算作一步的连续走法，请依次写出每次停留的格子，如 a1-a3-c3。"
            )
        }));
        prompt.answer.extend((!self.exits.is_empty()).then(|| {
            words!(
                "A move out through an exit ends in -out, as in b1-out.",
                "从出口离开的一步以 -out 结尾，如 b1-out。"
            )
        }));
        // The prompt has said that rows count from 1.
        prompt.conventions.push(Convention::FromOne);
        if steering == Some(Steering::Gap) {
            prompt.conventions.push(Convention::Tile);
            prompt.answer.push(words!(
                "If you write a direction, it is the one in which the piece goes, not the gap.",
                "如果写方向，指的是棋子移动的方向，而不是空位的。"
            ));
        }
        let could_read_alike = |rule: &Rule| rule.pattern().is_some() || rule.set.is_some();
        if !is_steered && played().any(could_read_alike) {
            prompt.number_alike_moves();
        }
    }

    fn written_as(&self, rule: &Rule) -> Words {
        match &rule.how {
            How::Toggle(_) => words!(
                "Write a tap as its cell, as in b2.",
                "点击写作所点的格子，如 b2。"
            ),
            How::Shift => words!(
                "Write a shift as its row or column and its direction, as in 2-left or b-up.",
                "整行或整列的移动写作行号或列字母加方向，如 2-left、b-up（方向为 up、down、left、right）。"
            ),
            How::Cycle(_) => words!("Write a turn by its name.", "转动写作它的名字。"),
            How::Flood { at: Some(_) } => {
                words!("Write a flood as the new name.", "染色写作新的名字。")
            }
            How::Flood { at: None } => words!(
                "Write a flood as any cell of the region, a colon and the new name, as in b2:NAME.",
                "染色写作区域中的任一格、冒号和新的名字，如 b2:名字。"
            ),
            How::Clear { .. } => words!(
                "Write the emptying of a region as any of its cells, as in b2.",
                "消除写作区域中的任一格，如 b2。"
            ),
            How::Pattern(pattern) if pattern.width == pattern.before.len() => words!(
                "Write a move by a pattern of one row as the first and the last cell of the board that it covers (a `#` is none), as in a1-c1.",
                "单行模式的一步写作它在棋盘上覆盖的第一格和最后一格（`#` 不算），如 a1-c1。"
            ),
            How::Pattern(_) => words!(
                "Write a move by a pattern of several rows as the cells that one of its pieces leaves and reaches, as in a1-b1. If another move could be meant, take the piece that is written first in the pattern.",
                "多行模式的一步写作其中任一个棋子离开和到达的格子，如 a1-b1。如果这样写可能指另一步，请用模式里写在最前面的那个棋子。"
            ),
            _ if rule.together => words!(
                "Write a move of all pieces together as its direction: up, down, left or right.",
                "所有棋子一起移动的一步写作方向：up、down、left 或 right。"
            ),
            _ if self.layout.blocks => words!(
                "Write a move as the cell where the piece's first cell (the leftmost of its top row) begins and the cell where that ends, as in a1-b1.",
                "每步写出棋子第一格（最上一行最左边的那格）的起点和终点，如 a1-b1。"
            ),
            _ => words!(
                "Write a piece's move as the cell that it leaves and the cell that it reaches, as in a1-b1.",
                "棋子的一步写作起点和终点，如 a1-b1。"
            ),
        }
    }
}

#[rustfmt::skip]
fn explain_names(prompt: &mut Prompt) {
    let terms = [
        ("at", words!("`at(cell)`, or `at(row, column)` counted from 0, is the name in a cell: '.' if it is empty, '#' off the board.", "`at(格子)` 或 `at(行, 列)`（从 0 数起）是格子里的名字：空格为 '.'，棋盘外为 '#'。")),
        ("floor", words!("`floor(cell)`, or `floor(row, column)` counted from 0, is a cell's floor: '.' if it is plain, '#' off the board.", "`floor(格子)` 或 `floor(行, 列)`（从 0 数起）是格子的地面：普通地面为 '.'，棋盘外为 '#'。")),
        ("count", words!("`count(name)` is how many cells hold that name, and `count(name, floor)` how many of them have that floor.", "`count(名字)` 是放着这个名字的格子数，`count(名字, 地面)` 只数其中是这种地面的。")),
        ("regions", words!("`regions()` is how many regions there are, and `regions(name)` how many of that name. A region is a largest set of adjoining cells with one name.", "`regions()` 是区域的个数，`regions(名字)` 是这个名字的区域个数。区域是同名且连成一片的全部格子。")),
        ("joined", words!("`joined(a, b)` says whether two cells are linked through adjoining cells of one name.", "`joined(a, b)` 表示两格是否由同名的相邻格子连在一起。")),
        ("direction", words!("`direction` is that of the move, such as 'up'.", "`direction` 是这一步的方向，如 'up'。")),
        ("source", words!("`source` is the cell of the piece that moves, or the first cell of a pattern or a line.", "`source` 是要走的棋子所在的格子，或模式、行列的第一格。")),
        ("ahead", words!("`ahead` is the next cell from where the move begins, in its direction.", "`ahead` 是从这一步的起点沿其方向的下一格。")),
    ];
    terms.into_iter().for_each(|(name, meaning)| prompt.term(name, meaning));
}
