//! The functions that look at a board: `at`, `count`, `floor`, `regions` and `joined`.

use super::compiler::Here;
use super::value::{Choice, Selector};
use super::{Diagnostic, Val};
use crate::{Words, words};
use fewest_model::Expr;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A board, as expressions see it.
pub trait Cells {
    /// Every name that a cell may be compared with, including `.`, `#` and `*`.
    fn pieces(&self) -> Vocabulary;
    /// Every name that a cell's floor may be compared with, including `.` and `#`.
    fn floors(&self) -> Vocabulary;
    /// The row and column of a cell's name, such as `b4`.
    fn locate(&self, cell: &str) -> Option<(i64, i64)>;
    /// Each name that the cell can hold, with the test that it does. Exactly one test holds.
    fn at(&self, row: i64, col: i64) -> Vec<(String, Expr)>;
    fn floor(&self, row: i64, col: i64) -> &str;
    /// How many cells hold `name`, of all or of those with one floor.
    fn count(&self, name: &str, floor: Option<&str>) -> Expr;
    /// How many regions there are, in all or of one name; `None` on a board of blocks.
    fn regions(&self, name: Option<&str>) -> Option<Expr>;
    /// Whether two cells, each a row and a column, are in one region; `None` on a board of blocks.
    fn joined(&self, cells: [(i64, i64); 2]) -> Option<Expr>;
}

/// A built-in function whose name a file may use for something else.
pub(super) struct BoardFunction {
    pub name: &'static str,
    pub arguments: RangeInclusive<usize>,
    pub example: &'static str,
    pub apply: Apply,
}

type Apply = fn(Here, Option<&dyn Cells>, &[Val]) -> Result<Val, Diagnostic>;

pub(super) static BOARD_FUNCTIONS: [BoardFunction; 3] = [
    BoardFunction {
        name: "floor",
        arguments: 1..=2,
        example: "floor('b4')",
        apply: |here, cells, arguments| here.floor(cells, arguments),
    },
    BoardFunction {
        name: "regions",
        arguments: 0..=1,
        example: "regions('o')",
        apply: |here, cells, arguments| here.regions(cells, arguments),
    },
    BoardFunction {
        name: "joined",
        arguments: 2..=2,
        example: "joined('a1', 'b4')",
        apply: |here, cells, arguments| here.are_joined(cells, arguments),
    },
];

pub(super) fn board_function(name: &str) -> Option<&'static BoardFunction> {
    BOARD_FUNCTIONS
        .iter()
        .find(|function| function.name.eq_ignore_ascii_case(name))
}

/// The names that it makes sense to compare a value with. Any other is a typing mistake.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub subject: Subject,
    pub names: Arc<[String]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Piece,
    Floor,
    Direction,
}

impl Vocabulary {
    /// A constant that may be compared only with these names.
    pub fn word(self, name: &str) -> Val {
        self.choice(vec![(name.to_owned(), Expr::constant(1))])
    }

    fn choice(self, cases: Vec<(String, Expr)>) -> Val {
        let (names, tests): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
        let options = names.into_iter().map(|name| Val::Text(name.into()));
        let mut choice = Choice::new(Selector::Cases(tests), options.collect());
        choice.vocabulary = Some(self);
        choice.into()
    }
}

type Lookup<'a> = &'a dyn Fn(i64, i64) -> Result<Val, Diagnostic>;

impl Here<'_> {
    fn board<'c>(
        self,
        name: &str,
        cells: Option<&'c dyn Cells>,
    ) -> Result<&'c dyn Cells, Diagnostic> {
        cells.ok_or_else(|| {
            self.error(
                words!(
                    "`{name}` looks at a board, and there is none here",
                    "`{name}` 用来查看棋盘，而这里没有棋盘"
                ),
                words!(
                    "it works in a board's `when`, `never` and `goal_when`; elsewhere count with `sum(x == 1 for x in p)`",
                    "它只能用在棋盘的 `when`、`never` 和 `goal_when` 里；其他地方可以用 `sum(x == 1 for x in p)` 计数"
                ),
            )
        })
    }

    pub(super) fn at(
        self,
        cells: Option<&dyn Cells>,
        arguments: &[Val],
    ) -> Result<Val, Diagnostic> {
        let cells = self.board("at", cells)?;
        self.on_cell("at", cells, arguments, &|row, col| {
            let cases = cells.at(row, col);
            self.allocate(12 * cases.len())?;
            Ok(cells.pieces().choice(cases))
        })
    }

    fn floor(self, cells: Option<&dyn Cells>, arguments: &[Val]) -> Result<Val, Diagnostic> {
        let cells = self.board("floor", cells)?;
        self.on_cell("floor", cells, arguments, &|row, col| {
            self.allocate(12)?;
            Ok(cells.floors().word(cells.floor(row, col)))
        })
    }

    fn regions(self, cells: Option<&dyn Cells>, arguments: &[Val]) -> Result<Val, Diagnostic> {
        let cells = self.board("regions", cells)?;
        let Some(name) = arguments.first() else {
            return self.surveyed("regions", cells.regions(None));
        };
        self.each_way(name, &|name| {
            let name = self.known_name(name, &cells.pieces())?;
            self.surveyed("regions", cells.regions(Some(name)))
        })
    }

    fn are_joined(self, cells: Option<&dyn Cells>, arguments: &[Val]) -> Result<Val, Diagnostic> {
        let cells = self.board("joined", cells)?;
        let hint = || {
            words!(
                "write `joined('a1', 'b4')`, where a1 is top left",
                "请写成 `joined('a1', 'b4')`（a1 在左上角）"
            )
        };
        self.on_named_cell(cells, &arguments[0], &hint, &|row, col| {
            self.on_named_cell(cells, &arguments[1], &hint, &|other_row, other_col| {
                self.surveyed("joined", cells.joined([(row, col), (other_row, other_col)]))
            })
        })
    }

    fn surveyed(self, function: &str, answer: Option<Expr>) -> Result<Val, Diagnostic> {
        let answer = answer.ok_or_else(|| self.error(
            words!("`{function}` cannot be mixed with `blocks`", "`{function}` 不能和 `blocks` 一起用"),
            words!(
                "a region is made of cells that each hold a piece: leave out `blocks`, or ask `at` and `count`",
                "区域由各自放着棋子的格子组成：请去掉 `blocks`，或者改用 `at` 和 `count`"
            ),
        ))?;
        self.allocate(8 * answer.size() as usize)?;
        Ok(answer.into())
    }

    /// Looks up the cell that `arguments` give: its name, or a row and a column.
    fn on_cell(
        self,
        function: &str,
        cells: &dyn Cells,
        arguments: &[Val],
        lookup: Lookup,
    ) -> Result<Val, Diagnostic> {
        if let [row, col] = arguments {
            let col = self.number(col)?;
            return self.each_integer(&self.number(row)?, &|row| {
                self.each_integer(&col, &|col| lookup(row, col))
            });
        }
        let hint = || {
            words!(
                "write `{function}('b4')`, where a1 is top left, or `{function}(row, column)`, counting from 0",
                "请写成 `{function}('b4')`（a1 在左上角），或 `{function}(行, 列)`（从 0 数起）"
            )
        };
        self.on_named_cell(cells, &arguments[0], &hint, lookup)
    }

    fn on_named_cell(
        self,
        cells: &dyn Cells,
        name: &Val,
        hint: &dyn Fn() -> Words,
        lookup: Lookup,
    ) -> Result<Val, Diagnostic> {
        self.each_way(name, &|name| {
            let cause = match name {
                Val::Text(name) => match cells.locate(name) {
                    Some((row, col)) => return lookup(row, col),
                    None => words!("the board has no cell '{name}'", "棋盘上没有“{name}”这一格"),
                },
                _ => words!("this is not a cell", "这不是一个格子"),
            };
            Err(self.error(cause, hint()))
        })
    }

    pub(super) fn count(
        self,
        cells: Option<&dyn Cells>,
        arguments: &[Val],
    ) -> Result<Val, Diagnostic> {
        let cells = self.board("count", cells)?;
        let count = |name: &Val, floor: Option<&Val>| {
            let floor = floor
                .map(|floor| self.known_name(floor, &cells.floors()))
                .transpose()?;
            let count = cells.count(self.known_name(name, &cells.pieces())?, floor);
            self.allocate(8 * count.size() as usize)?;
            Ok(count.into())
        };
        self.each_way(&arguments[0], &|name| match arguments.get(1) {
            Some(floor) => self.each_way(floor, &|floor| count(name, Some(floor))),
            None => count(name, None),
        })
    }

    /// The name that `value` is, if it is one of `known`.
    pub(super) fn known_name<'v>(
        self,
        value: &'v Val,
        known: &Vocabulary,
    ) -> Result<&'v str, Diagnostic> {
        self.spend(known.names.len() / 8)?;
        let cause = match (value, known.subject) {
            (Val::Text(name), _) if known.names.iter().any(|known| **known == **name) => {
                return Ok(name);
            }
            (Val::Text(name), Subject::Piece) => {
                words!("no cell can hold '{name}'", "棋盘上不会有叫“{name}”的棋子")
            }
            (Val::Text(name), Subject::Floor) => words!(
                "no cell has the floor '{name}'",
                "没有哪一格的地面是“{name}”"
            ),
            (Val::Text(name), Subject::Direction) => {
                words!("there is no direction '{name}'", "没有“{name}”这个方向")
            }
            (_, Subject::Piece) => words!(
                "a cell holds a name, which is written in quotes even if it is a number",
                "格子里放的是名字；即使是数字也要加引号"
            ),
            _ => words!(
                "a name is needed here, in quotes even if it is a number",
                "这里需要名字；即使是数字也要加引号"
            ),
        };
        let names = known.names.iter().take(24).map(|name| format!("'{name}'"));
        let names = Vec::from_iter(names).join(" ");
        Err(self.error(
            cause,
            words!("the names are {names}", "可用的名字有 {names}"),
        ))
    }
}
