//! The file's own names in expressions: parameters, `const` and `define`.

use super::cells::{BOARD_FUNCTIONS, board_function};
use super::syntax::{Form, Function, Span};
use super::{Diagnostic, Formula, Val};
use crate::language::file::Text;
use crate::{Words, words};
use std::collections::BTreeMap;

/// The longest chain of definitions that use one another.
const MAX_CHAIN: usize = 32;

#[derive(Default)]
pub struct Definitions {
    pub(super) constants: BTreeMap<String, Val>,
    pub(super) expressions: BTreeMap<String, Definition>,
}

/// One entry of `define`.
pub struct Definition {
    /// As written: `near(a, b)`.
    pub head: Text,
    pub name: String,
    pub(super) parameters: Vec<String>,
    pub(super) body: Formula,
}

impl Definition {
    pub fn parse(head: &Text, body: &Text) -> Result<Self, Diagnostic> {
        let malformed = || {
            Diagnostic::syntax(
                head.span(),
                words!("`{head}` cannot be defined", "不能定义 `{head}`"),
                words!(
                    "write a name that is no built-in function, alone or with different parameters: \"near(a, b)\"",
                    "请写一个不是内置函数的名字，后面可以带互不相同的参数，例如 \"near(a, b)\""
                ),
            )
        };
        let (name, arguments) = match Formula::parse(head).map_err(|_| malformed())?.root.form {
            Form::Name(name) => (name, Vec::new()),
            Form::Apply(name, arguments) => (name, arguments),
            _ => return Err(malformed()),
        };
        let mut parameters = Vec::new();
        for argument in arguments {
            match argument.form {
                Form::Name(name) if !parameters.contains(&name) => parameters.push(name),
                _ => return Err(malformed()),
            }
        }
        let mut body = Formula::parse(body)?;
        body.free_names
            .retain(|(name, _)| !parameters.contains(name));
        let head = head.clone();
        Ok(Self {
            head,
            name,
            parameters,
            body,
        })
    }
}

impl Definitions {
    pub fn add_constant(&mut self, name: &str, value: Val) {
        self.constants.insert(name.to_owned(), value);
    }

    /// Adds them in an order in which each comes after those that it uses.
    pub fn add_expressions(&mut self, all: Vec<Definition>) -> Result<(), Diagnostic> {
        let named = |definition: Definition| (definition.name.clone(), definition);
        let mut waiting: BTreeMap<_, _> = all.into_iter().map(named).collect();
        while let Some((_, first)) = waiting.pop_first() {
            self.add_expression(first, &mut waiting, &mut Vec::new())?;
        }
        Ok(())
    }

    /// `users` are the definitions that wait for this one.
    fn add_expression(
        &mut self,
        mut definition: Definition,
        waiting: &mut BTreeMap<String, Definition>,
        users: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        users.push(definition.name.clone());
        for (name, _, span) in definition.body.references() {
            let is_recursive = users.iter().any(|user| user == name);
            if is_recursive || users.len() > MAX_CHAIN {
                let cause = match is_recursive {
                    true => words!(
                        "`{name}` is defined in terms of itself",
                        "`{name}` 的定义用到了它自己"
                    ),
                    false => words!(
                        "definitions are nested more than {MAX_CHAIN} deep",
                        "定义的嵌套超过了 {MAX_CHAIN} 层"
                    ),
                };
                let hint = words!(
                    "there is no recursion: define each step in terms of the one before, or loop with `for`",
                    "不支持递归：请逐步分别定义，或者用 `for` 循环"
                );
                return Err(Diagnostic::syntax(span, cause, hint).within(&definition.body.text));
            }
            if let Some(used) = waiting.remove(name) {
                self.add_expression(used, waiting, users)?;
            }
        }
        users.pop();
        self.resolve(&mut definition.body)?;
        self.expressions.insert(definition.name.clone(), definition);
        Ok(())
    }

    pub fn has(&self, name: &str) -> bool {
        self.constants.contains_key(name) || self.expressions.contains_key(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.constants.keys().chain(self.expressions.keys())
    }

    /// Checks the calls in `formula`, and counts the names that its definitions read as its own.
    pub(super) fn resolve(&self, formula: &mut Formula) -> Result<(), Diagnostic> {
        let mut inherited = BTreeMap::new();
        for (name, arguments, span) in formula.references() {
            let fail =
                |cause, hint| Err(Diagnostic::syntax(span, cause, hint).within(&formula.text));
            let (allowed, example) = match (self.expressions.get(name), arguments) {
                (Some(definition), _) => {
                    for read in definition.body.names() {
                        inherited.entry(read.to_owned()).or_insert(span);
                    }
                    let count = definition.parameters.len();
                    (count..=count, definition.head.as_str())
                }
                (None, None) => continue,
                (None, _) => {
                    let function = board_function(name).ok_or_else(|| {
                        let span = Span::from(span.start..span.start + name.len());
                        let cause =
                            words!("there is no function `{name}`", "没有名为 `{name}` 的函数");
                        Diagnostic::syntax(span, cause, self.functions_hint()).within(&formula.text)
                    })?;
                    (function.arguments.clone(), function.example)
                }
            };
            let given = arguments.unwrap_or(0);
            if !allowed.contains(&given) {
                return fail(
                    words!(
                        "`{name}` cannot take {given} arguments",
                        "`{name}` 不能带 {given} 个参数"
                    ),
                    words!("write it like `{example}`", "请照 `{example}` 这样写"),
                );
            }
        }
        for (name, _) in &formula.free_names {
            inherited.remove(name);
        }
        formula.free_names.extend(inherited);
        Ok(())
    }

    fn functions_hint(&self) -> Words {
        let own = self.expressions.keys().map(String::as_str);
        let built_in = Function::ALL
            .map(Function::name)
            .into_iter()
            .chain(BOARD_FUNCTIONS.iter().map(|it| it.name));
        let all = Vec::from_iter(built_in.chain(own)).join(" ");
        words!("the functions are: {all}", "可用的函数有：{all}")
    }
}

impl Formula {
    /// Each name that it reads or calls, with the number of arguments of a call.
    fn references(&self) -> Vec<(&str, Option<usize>, Span)> {
        let read = self
            .free_names
            .iter()
            .map(|(name, span)| (name.as_str(), None, *span));
        let calls = self.root.applications().into_iter();
        read.chain(calls.map(|(name, count, span)| (name, Some(count), span)))
            .collect()
    }
}
