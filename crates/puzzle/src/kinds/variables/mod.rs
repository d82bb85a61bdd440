//! The variables under `state`, and their values as expressions and text see them.

mod assignments;
mod brief;

pub use assignments::Assignments;

use crate::context::Context;
use crate::kinds::names::{Names, ambiguous, check_count, split_at_sign, verbatim, written};
use crate::language::error::{Result, Span};
use crate::language::expr::{self, Datum, List, Scope, Val, equals, less};
use crate::language::file::{Item, Text, plain_form};
use crate::{Error, Words, words};
use fewest_model::{Arithmetic, Expr, Model, Position, Value, VarId};
use fewest_scene::Palette;
use std::ops::Range;

#[derive(Default)]
pub struct Variables {
    /// One for each of `all`.
    pub names: Names,
    pub all: Vec<Variable>,
}

pub struct Variable {
    /// The model's variable for each entry.
    pub vars: Range<VarId>,
    pub is_list: bool,
    /// In rising order.
    pub one_of: Vec<i64>,
    /// Rows and columns to draw it in.
    pub shape: Option<(usize, usize)>,
}

impl Variable {
    fn read(context: &Context, item: &Item, model: &mut Model) -> Result<Self> {
        let table = item.table().map_err(|error| {
            error.hint(words!(
                "write it as {{ start = 0, one_of = \"range(10)\" }}",
                "请写成 {{ start = 0, one_of = \"range(10)\" }}"
            ))
        })?;
        let start = table.require("start", "start = 0")?;
        let mut one_of = context.integers(table.require("one_of", "one_of = [0, 1]")?)?;
        one_of.sort_unstable();
        one_of.dedup();
        let (is_list, entries) = match context.constant(start, &Scope::default())? {
            Datum::List(entries) => (true, entries),
            single => (false, vec![single]),
        };
        let first = model.domains.len();
        let variable = Self {
            vars: first..first + entries.len(),
            is_list,
            one_of,
            shape: table
                .get("shape")
                .map(|item| read_shape(context, item, entries.len()))
                .transpose()?,
        };
        for entry in entries {
            let table_size = variable.offset().map_or(variable.one_of.len(), |_| 0);
            context.keep(60 + 24 * table_size, item.span)?;
            let index = variable.index_of(&entry, &item.key, start.span)?;
            model.add_var(variable.one_of.len() as u32, index);
        }
        Ok(variable)
    }

    fn index_of(&self, value: &Datum, name: &str, span: Span) -> Result<Value> {
        let Datum::Int(value) = value else {
            let cause = words!(
                "`{name}` must be an integer or a flat list of integers",
                "`{name}` 必须是整数，或由整数组成的一层列表"
            );
            return Err(Error::new(cause).at(span).hint(words!(
                "give each name a number, and write a grid row after row in one list",
                "请用数字代替名字；网格请逐行写进同一个列表"
            )));
        };
        let found = self.one_of.binary_search(value).map(|index| index as Value);
        found.map_err(|_| {
            let cause = words!(
                "`{name}` cannot hold {value}, which is not in its `one_of`",
                "`{name}` 不能是 {value}：它不在 `one_of` 里"
            );
            Error::new(cause).at(span).hint(words!(
                "change the value, or widen `one_of`; `range(n)` stops before n",
                "请修改这个值，或者扩大 `one_of`；注意 `range(n)` 不包含 n"
            ))
        })
    }

    /// What to add to an index to get its value, where `one_of` has no gaps.
    fn offset(&self) -> Option<i64> {
        let (&low, &high) = (self.one_of.first()?, self.one_of.last()?);
        let is_modest = low.unsigned_abs() < 1 << 39;
        (is_modest && high.abs_diff(low) == self.one_of.len() as u64 - 1).then_some(low)
    }

    /// The value that the model's variable `var` stands for.
    pub fn value(&self, var: VarId) -> Expr {
        let index = Expr::var(var, self.one_of.len() as u32);
        match self.offset() {
            Some(offset) => Expr::sum([index, Expr::constant(offset)]),
            None => Expr::select(
                index,
                self.one_of.iter().copied().map(Expr::constant).collect(),
            ),
        }
    }

    /// Roughly how many operations [`Self::index`] builds.
    pub fn index_size(&self) -> usize {
        self.offset().map_or(4 * self.one_of.len(), |_| 1)
    }

    /// The index for `value`, or a number outside the domain if it is not in `one_of`.
    pub fn index(&self, value: Expr) -> Expr {
        let (low, high) = value.bounds();
        match (self.offset(), value.only_var()) {
            (Some(offset), _) => {
                // What is far out of range is illegal, and must not overflow instead.
                let far = 1 << 62;
                let value = match low < -far || high > far {
                    true => Expr::max([
                        Expr::min([value, Expr::constant(far)]),
                        Expr::constant(-far),
                    ]),
                    false => value,
                };
                Expr::arithmetic(Arithmetic::Sub, value, Expr::constant(offset))
            }
            (_, Some((var, size)))
                if size as usize == self.one_of.len() && value == self.value(var) =>
            {
                Expr::var(var, size)
            }
            _ => self.search(&value, 0..self.one_of.len()),
        }
    }

    fn search(&self, value: &Expr, indexes: Range<usize>) -> Expr {
        let middle = indexes.start + indexes.len() / 2;
        let pivot = self.one_of[middle];
        if indexes.len() == 1 {
            let (found, outside) = (Expr::constant(middle as i64), Expr::constant(-1));
            return Expr::if_else(equals(value, pivot), found, outside);
        }
        let below = less(value, &Expr::constant(pivot));
        let (lower, upper) = (indexes.start..middle, middle..indexes.end);
        match below.as_const() {
            Some(holds) => self.search(value, if holds != 0 { lower } else { upper }),
            None => Expr::if_else(below, self.search(value, lower), self.search(value, upper)),
        }
    }

    pub fn values_in(&self, position: &[Value]) -> Vec<i64> {
        let indexes = position[self.vars.clone()].iter();
        indexes.map(|&index| self.one_of[index as usize]).collect()
    }
}

fn read_shape(context: &Context, item: &Item, entries: usize) -> Result<(usize, usize)> {
    match context.integers(item)?[..] {
        [rows, columns] if rows > 0 && rows.checked_mul(columns) == Some(entries as i64) => {
            Ok((rows as usize, columns as usize))
        }
        _ => Err(item
            .error(words!(
                "this shape does not hold the {entries} entries of the list",
                "这个形状与列表的 {entries} 项对不上"
            ))
            .hint(words!(
                "give rows and columns whose product is {entries}; [{entries}, 1] is a pile",
                "请给出乘积为 {entries} 的行数和列数；[{entries}, 1] 表示一摞"
            ))),
    }
}

impl Variables {
    pub fn read(context: &Context, model: &mut Model) -> Result<Self> {
        let example = "state = { x = { start = 0, one_of = \"range(10)\" } }";
        let state = context.table.require("state", example)?;
        let (mut names, mut all, first) = (Names::default(), Vec::new(), model.domains.len());
        for item in state.table()?.items.iter() {
            let (name, span) = (written(&item.key), item.key.span());
            if !expr::is_name(&name) {
                let hint = words!(
                    "use letters, digits and `_`, and begin with a letter",
                    "请只用文字、数字和 `_`，并以文字开头"
                );
                return Err(ambiguous(&item.key, span, hint));
            }
            context.check_free(&name, span)?;
            names.add(&item.key, "", span)?;
            all.push(Variable::read(context, item, model)?);
        }
        if model.domains.len() == first {
            let error = state.error(words!("`state` holds nothing", "`state` 里没有任何内容"));
            return Err(error.hint(words!("add a variable: {example}", "请加上变量：{example}")));
        }
        Ok(Self { names, all })
    }

    /// `scope` with these variables in it.
    pub fn added_to<'a>(&self, mut scope: Scope<'a>) -> Scope<'a> {
        for (index, variable) in self.all.iter().enumerate() {
            let entries = variable.vars.clone().map(|var| variable.value(var).into());
            let value: Val = match variable.is_list {
                true => List::fixed(entries).into(),
                false => variable.value(variable.vars.start).into(),
            };
            scope.bind(self.names.written(index), value);
        }
        scope
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        self.names.require(name, || words!("variable", "变量"))
    }

    /// The variable and the entry that a variable of the model stands for.
    pub fn entry(&self, var: VarId) -> (usize, usize) {
        let index = self
            .all
            .partition_point(|variable| variable.vars.end <= var);
        (index, var - self.all[index].vars.start)
    }

    /// `x` or `p[2]`.
    pub fn entry_name(&self, var: VarId) -> String {
        let (index, entry) = self.entry(var);
        match self.names.written(index) {
            name if self.all[index].is_list => format!("{name}[{entry}]"),
            name => name.to_owned(),
        }
    }

    /// `x = 3`, or `x` alone.
    pub fn fact_words(&self, var: VarId, index: Option<Value>) -> Words {
        let (name, (variable, _)) = (self.entry_name(var), self.entry(var));
        let one_of = &self.all[variable].one_of;
        verbatim(&match index {
            Some(index) => format!("{name} = {}", one_of[index as usize]),
            None => name,
        })
    }

    /// Why a move that would take `var` outside its domain cannot be made.
    pub fn out_of_domain(&self, var: VarId) -> Words {
        let entry = self.entry_name(var);
        words!(
            "it would give {entry} a value that is not in its `one_of`",
            "它会使 {entry} 的值超出 `one_of`"
        )
    }

    pub fn drawn(&self, position: &[Value], palette: &Palette) -> Vec<fewest_scene::Variable> {
        let drawn = |(variable, name): (&Variable, &String)| {
            let end = |end: Option<&i64>| end.copied().unwrap_or(0);
            fewest_scene::Variable {
                name: name.clone(),
                shape: variable.shape,
                palette: palette.clone(),
                values: variable.values_in(position),
                range: (end(variable.one_of.first()), end(variable.one_of.last())),
            }
        };
        self.all.iter().zip(self.names.all()).map(drawn).collect()
    }

    /// `x=3 p=1,2`.
    pub fn write_position(&self, position: &[Value]) -> String {
        let write = |(index, variable): (usize, &Variable)| {
            let values = variable.values_in(position);
            let values: Vec<String> = values.iter().map(i64::to_string).collect();
            format!("{}={}", self.names.written(index), values.join(","))
        };
        Vec::from_iter(self.all.iter().enumerate().map(write)).join(" ")
    }

    /// The values of these variables alone.
    pub fn read_position(&self, text: &Text) -> Result<Position> {
        let malformed = |span| {
            let cause = words!(
                "a position gives each variable once, as name=value",
                "局面里每个变量都要写一次，形式为 名字=值"
            );
            let names =
                (0..self.all.len()).map(|index| format!("{}=...", self.names.written(index)));
            let form = names.collect::<Vec<_>>().join(" ");
            Error::new(cause).at(span).hint(words!(
                "write {form}, with commas and no spaces inside a list",
                "请写成 {form}；列表的各项用逗号隔开，不加空格"
            ))
        };
        let mut given = vec![None; self.all.len()];
        for word in text.split_whitespace() {
            let span = text.span_of_part(word);
            let [name, values] = split_at_sign(word, '=')[..] else {
                return Err(malformed(span));
            };
            let index = self.find(name).map_err(|error| error.at(span))?;
            let values: String = values.chars().map(plain_form).collect();
            let read = |value: &str| {
                let value = Datum::Int(value.parse().map_err(|_| malformed(span))?);
                self.all[index].index_of(&value, name, span)
            };
            let values: Vec<Value> = values
                .split_terminator(',')
                .map(read)
                .collect::<Result<_>>()?;
            check_count(name, values.len(), self.all[index].vars.len(), span)?;
            if given[index].replace(values).is_some() {
                return Err(malformed(span));
            }
        }
        let given: Option<Vec<_>> = given.into_iter().collect();
        Ok(given.ok_or_else(|| malformed(text.span()))?.concat())
    }
}
