//! What a kind compiles from, and reading the values that may be expressions over parameters.

pub(crate) mod colours;
pub(crate) mod mechanics;
pub(crate) mod own_names;

use crate::context::mechanics::Mechanics;
use crate::language::error::{Result, Span};
use crate::language::expr::{self, Compiler, Datum, Formula, Scope};
use crate::language::file::{Data, Item, Table, Text};
use crate::{Error, words};
use fewest_model::Expr;
use fewest_scene::Palette;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

/// Names that any level of a board's file has. They are gathered once, however many are compiled.
#[derive(Debug, Default)]
pub(crate) struct PackNames {
    pub starts: OnceLock<HashSet<String>>,
    pub pieces: OnceLock<HashSet<String>>,
    pub floors: OnceLock<HashSet<String>>,
}

/// One case of a file.
pub(crate) struct Context {
    /// The file without a variant, and each variant as written.
    pub base: Table,
    pub variants: Arc<[(Text, Table)]>,
    pub pack_names: Arc<PackNames>,
    /// The file with the variant laid over it.
    pub table: Table,
    pub params: Vec<Param>,
    /// Those of parameters, constants and definitions.
    pub own_names: Vec<Text>,
    pub mechanics: Mechanics,
    pub palette: Palette,
    /// Whether a file without a goal is an error. If not, no position of it is a goal.
    pub needs_goal: bool,
    /// Evaluates its expressions, and keeps the budget of work.
    pub compiler: Compiler,
    pub metric: Option<&'static str>,
    /// The position that will be given to the kind's `read_position` and started from. A kind needs
    /// it only if its choice of variables depends on the start.
    pub from: Option<Text>,
    /// Whether the moves must be ground rules, however many that takes.
    pub needs_rules: bool,
    /// The PuzzleScript game that the file is, and which of its boards is meant.
    pub script: Option<(Arc<fewest_script::Game>, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub name: Text,
    pub value: i64,
}

impl Param {
    pub fn to_pair(&self) -> (String, i64) {
        (self.name.to_string(), self.value)
    }
}

impl Context {
    /// The file without a variant, then each variant as written.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        let variants = self.variants.iter().map(|(_, table)| table);
        [&self.base].into_iter().chain(variants)
    }

    pub fn formula(&self, text: &Text) -> Result<Formula> {
        let held = self.compiler.hold_briefly(4 * text.len() as u64);
        held.map_err(|refusal| Error::from(refusal).at(text.span()))?;
        Ok(self.compiler.parse(text)?)
    }

    /// The expressions under `key`, which is one string or a list of them, or missing.
    pub fn formulas(&self, key: &str) -> Result<Vec<Formula>> {
        let texts = self.table.texts(key)?.into_iter();
        let kept = |text: &Text| {
            self.keep(4 * text.len(), text.span())?;
            Ok(self.compiler.parse(text)?)
        };
        texts.map(kept).collect()
    }

    /// The one expression under `key`, if there is such a key.
    pub fn optional_formula(&self, key: &str) -> Result<Option<Formula>> {
        let item = self.table.get(key);
        item.map(|item| self.formula(item.text()?)).transpose()
    }

    /// An integer or an expression, as an expression.
    pub fn expression(&self, item: &Item) -> Result<Formula> {
        match &item.data {
            Data::Text(text) => self.formula(text),
            _ => self.formula(&Text::derived(
                &item.plain_integer()?.to_string(),
                item.span,
            )),
        }
    }

    pub fn conditions(&self, formulas: &[Formula], scope: &Scope) -> Result<Vec<Expr>> {
        let condition = |formula| Ok(self.compiler.condition(formula, scope)?);
        formulas.iter().map(condition).collect()
    }

    /// A condition that is tested only where a move is otherwise possible, so even a fault that
    /// is certain counts only there.
    pub fn guard(&self, formula: &Formula, scope: &Scope) -> Result<Expr> {
        let holds = self.compiler.condition(formula, scope);
        Ok(holds.or_else(|diagnostic| self.compiler.at(formula).deferred(diagnostic))?)
    }

    /// For a file that gives no goal; `example` is one.
    pub fn allow_no_goal(&self, span: Span, example: &str) -> Result<()> {
        match self.needs_goal {
            true => Err(crate::kinds::names::no_goal(span, example)),
            false => Ok(()),
        }
    }

    /// `goal_when` as a condition; true where it is missing.
    pub fn goal_when(&self, scope: &Scope) -> Result<Expr> {
        match self.optional_formula("goal_when")? {
            Some(formula) => Ok(self.compiler.condition(&formula, scope)?),
            None => Ok(Expr::constant(1)),
        }
    }

    pub fn guide(&self, scope: &Scope) -> Result<Option<Expr>> {
        let formula = self.optional_formula("guide")?;
        let compile = |formula| Ok(self.compiler.number(&formula, scope)?);
        formula.map(compile).transpose()
    }

    /// Takes `units` from the budget of work, or blames what stands at `span`.
    pub fn spend(&self, units: usize, span: Span) -> Result<()> {
        let spent = self.compiler.spend(units as u64);
        spent.map_err(|refusal| Error::from(refusal).at(span))
    }

    /// As [`Self::spend`], for something that goes into the model.
    pub fn keep(&self, units: usize, span: Span) -> Result<()> {
        let kept = self.compiler.keep(units as u64);
        kept.map_err(|refusal| Error::from(refusal).at(span))
    }

    pub fn integer(&self, item: &Item) -> Result<i64> {
        self.integer_in_scope(item, &Scope::default())
    }

    pub fn integer_in_scope(&self, item: &Item, scope: &Scope) -> Result<i64> {
        match &item.data {
            Data::Text(text) => Ok(self.compiler.integer(&self.formula(text)?, scope)?),
            _ => item.plain_integer(),
        }
    }

    pub fn integer_within(&self, item: &Item, allowed: RangeInclusive<i64>) -> Result<i64> {
        check_within(self.integer(item)?, allowed, item)
    }

    /// A list of integers or expressions, or one expression that gives a list.
    pub fn integers(&self, item: &Item) -> Result<Vec<i64>> {
        match &item.data {
            Data::Text(text) => {
                let formula = self.formula(text)?;
                Ok(self.compiler.integers(&formula, &Scope::default())?)
            }
            _ => item.list()?.iter().map(|item| self.integer(item)).collect(),
        }
    }

    /// As [`Self::integers`], where one integer stands for a list of itself.
    pub fn integer_or_integers(&self, item: &Item) -> Result<Vec<i64>> {
        match self.constant(item, &Scope::default())? {
            Datum::List(_) => self.integers(item),
            _ => Ok(vec![self.integer(item)?]),
        }
    }

    /// An integer, an expression of any type, or a list of these.
    pub fn constant(&self, item: &Item, scope: &Scope) -> Result<Datum> {
        match &item.data {
            Data::Text(text) => Ok(self.compiler.constant(&self.formula(text)?, scope)?),
            Data::List(items) => {
                let items = items.iter().map(|item| self.constant(item, scope));
                items.collect::<Result<_>>().map(Datum::List)
            }
            _ => item.plain_integer().map(Datum::Int),
        }
    }

    /// A list of integers and names, or one expression that gives a list.
    ///
    /// The strings of a written list are names, unless all of them are expressions over known
    /// names and some can be nothing else: `["red", "1"]`, but `["n", "n - 1"]`.
    pub fn values(&self, item: &Item, scope: &Scope) -> Result<Vec<Datum>> {
        if let Data::Text(_) = item.data {
            return match self.constant(item, scope)? {
                Datum::List(values) => Ok(values),
                _ => Err(item.wrong_type(words!("a list", "列表")).hint(words!(
                    "write a list, or an expression that gives one, such as \"range(n)\"",
                    "请写一个列表，或者结果是列表的表达式，例如 \"range(n)\""
                ))),
            };
        }
        let entries = item.list()?;
        let is_known = |name: &str| scope.has(name) || self.compiler.is_own_name(name);
        let mut computes = false;
        for text in entries.iter().filter_map(|entry| entry.text().ok()) {
            self.spend(4 * text.len(), text.span())?;
            let formula = self.compiler.parse(text).ok();
            if !formula.is_some_and(|formula| formula.names().all(is_known)) {
                computes = false;
                break;
            }
            computes |= is_known(text) || !text.chars().all(char::is_alphanumeric);
        }
        let value = |entry: &Item| match &entry.data {
            Data::Text(name) if !computes => Ok(Datum::Text(name.to_string())),
            Data::List(_) => self.values(entry, scope).map(Datum::List),
            _ => self.constant(entry, scope),
        };
        entries.iter().map(value).collect()
    }

    /// One value for each stack or jug with its place in the file, from a list whose entries
    /// `read` understands or from one expression. `None` stands for a "?".
    pub fn entries(
        &self,
        item: &Item,
        read: impl Fn(&Item) -> Result<Datum>,
    ) -> Result<Vec<(Option<Datum>, Span)>> {
        if let Data::Text(_) = item.data {
            let open = Datum::Text("?".to_owned());
            let values = self.values(item, &Scope::default())?.into_iter();
            let entry = |value| ((value != open).then_some(value), item.span);
            return Ok(values.map(entry).collect());
        }
        let entry = |entry: &Item| {
            let value = (!entry.is_word("?")).then(|| read(entry));
            Ok((value.transpose()?, entry.span))
        };
        item.list()?.iter().map(entry).collect()
    }

    /// Checks a name that a kind is about to give to something in expressions.
    pub fn check_free(&self, name: &str, span: Span) -> Result<()> {
        check_not_reserved(name, span, false)?;
        match self.compiler.is_own_name(name) {
            true => Err(name_taken(name, span)),
            false => Ok(()),
        }
    }

    /// Checks that none of the file's own names hides behind one of the names that a kind gives to expressions.
    pub fn check_built_in_names(&self, names: &[&str]) -> Result<()> {
        match self
            .own_names
            .iter()
            .find(|name| names.contains(&name.as_str()))
        {
            Some(name) => Err(name_taken(name, name.span())),
            None => Ok(()),
        }
    }
}

/// `value`, which `item` gave, if it is in range.
pub(crate) fn check_within(value: i64, allowed: RangeInclusive<i64>, item: &Item) -> Result<i64> {
    if allowed.contains(&value) {
        return Ok(value);
    }
    let (key, low, high) = (&item.key, allowed.start(), allowed.end());
    let cause = words!("`{key}` cannot be {value}", "`{key}` 不能是 {value}");
    Err(item.error(cause).hint(words!(
        "use a whole number from {low} to {high}",
        "请使用 {low} 到 {high} 之间的整数"
    )))
}

/// Whether a table of `moves` says that its move costs nothing.
pub(crate) fn is_free(table: &Table) -> Result<bool> {
    match (table.flag("free")?, table.get("cost")) {
        (true, Some(cost)) => Err(cost.no_effect(words!(
            "a free move costs nothing: leave out `cost` or `free`",
            "不计步的走法没有代价：请去掉 `cost` 或 `free`"
        ))),
        (free, _) => Ok(free),
    }
}

pub(crate) fn name_taken(name: &str, span: Span) -> Error {
    let cause = words!(
        "the name `{name}` stands for two things",
        "名字 `{name}` 同时指两样东西"
    );
    Error::new(cause).at(span).hint(words!(
        "rename one of them, so that it is plain which is meant",
        "请给其中一个改名，以免混淆"
    ))
}

pub(crate) fn check_not_reserved(name: &str, span: Span, on_board: bool) -> Result<()> {
    if !expr::is_reserved(name, on_board) {
        return Ok(());
    }
    let cause = words!(
        "`{name}` is the name of a function or a keyword in expressions",
        "`{name}` 是表达式里的函数名或关键字"
    );
    Err(Error::new(cause).at(span).hint(words!(
        "choose another name, such as `{name}_1`",
        "请换一个名字，例如 `{name}_1`"
    )))
}
