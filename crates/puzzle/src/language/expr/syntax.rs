//! The tree that the parser builds. Chains of one operator are flat, so depth means nesting.

pub(super) use crate::language::error::Span;
use std::collections::HashSet;
use std::sync::Arc;

impl Span {
    pub(super) fn through(self, last: Self) -> Self {
        Self::from(self.start..last.end)
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    /// Bytes of the expression, not of the file.
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Int(i64),
    Text(Arc<str>),
    Name(String),
    List(Vec<Node>),
    Comprehension(Box<Comprehension>),
    Negative(Box<Node>),
    Not(Box<Node>),
    Arithmetic(Box<Node>, Vec<(Operator, Node)>),
    Comparison(Box<Node>, Vec<(Relation, Node)>),
    Logic(Connective, Vec<Node>),
    /// The test, then the value where it holds, then the other.
    Conditional(Box<[Node; 3]>),
    Index(Box<[Node; 2]>),
    /// Start, stop and step.
    Slice(Box<Node>, Box<[Option<Node>; 3]>),
    Call(Function, Vec<Node>),
    /// A call of one of the file's definitions, or of a board's function that no definition hides.
    Apply(String, Vec<Node>),
}

#[derive(Clone, Debug)]
pub struct Comprehension {
    pub element: Node,
    pub clauses: Vec<Clause>,
    /// A generator, which `any` and `all` read only as far as they need.
    pub lazy: bool,
}

#[derive(Clone, Debug)]
pub enum Clause {
    /// Several names unpack each item.
    For(Vec<String>, Node),
    If(Node),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    All,
    Any,
    Int,
    Len,
    List,
    Max,
    Min,
    Range,
    Sum,
    At,
    Count,
}

impl Function {
    pub const ALL: [Self; 12] = [
        Self::Abs,
        Self::All,
        Self::Any,
        Self::Int,
        Self::Len,
        Self::List,
        Self::Max,
        Self::Min,
        Self::Range,
        Self::Sum,
        Self::At,
        Self::Count,
    ];

    /// Its name, how many arguments it takes at least and at most, and a call to show as an example.
    pub fn signature(self) -> (&'static str, usize, usize, &'static str) {
        match self {
            Self::Abs => ("abs", 1, 1, "abs(a - b)"),
            Self::All => ("all", 1, 1, "all(x > 0 for x in p)"),
            Self::Any => ("any", 1, 1, "any(x > 0 for x in p)"),
            Self::Int => ("int", 1, 1, "int(a < b)"),
            Self::Len => ("len", 1, 1, "len(p)"),
            Self::List => ("list", 0, 1, "list(range(n))"),
            Self::Max => ("max", 1, usize::MAX, "max(a, b)"),
            Self::Min => ("min", 1, usize::MAX, "min(a, b)"),
            Self::Range => ("range", 1, 3, "range(1, n + 1)"),
            Self::Sum => ("sum", 1, 2, "sum([a, b, c])"),
            Self::At => ("at", 1, 2, "at('b4')"),
            Self::Count => ("count", 1, 2, "count('o')"),
        }
    }

    pub fn name(self) -> &'static str {
        self.signature().0
    }

    /// What `all` and `any` join their items with.
    pub fn connective(self) -> Option<Connective> {
        match self {
            Self::All => Some(Connective::And),
            Self::Any => Some(Connective::Or),
            _ => None,
        }
    }

    pub fn needs_board(self) -> bool {
        matches!(self, Self::At | Self::Count)
    }
}

impl Node {
    /// The first use of each name that no enclosing `for` binds.
    pub fn free_names(&self) -> Vec<(String, Span)> {
        let mut uses = Vec::new();
        self.walk(&mut Vec::new(), &mut |node, bound| {
            if let Form::Name(name) = &node.form
                && !bound.contains(&name.as_str())
            {
                uses.push((name.as_str(), node.span));
            }
        });
        let mut seen = HashSet::new();
        let first_uses = uses.into_iter().filter(|&(name, _)| seen.insert(name));
        first_uses
            .map(|(name, span)| (name.to_owned(), span))
            .collect()
    }

    /// Each [`Form::Apply`]: its name, how many arguments it has, and its place.
    pub fn applications(&self) -> Vec<(&str, usize, Span)> {
        let mut found = Vec::new();
        self.walk(&mut Vec::new(), &mut |node, _| {
            if let Form::Apply(name, arguments) = &node.form {
                found.push((name.as_str(), arguments.len(), node.span));
            }
        });
        found
    }

    /// Shows every node to `see`, with the names that are bound there.
    fn walk<'a>(&'a self, bound: &mut Vec<&'a str>, see: &mut impl FnMut(&'a Node, &[&'a str])) {
        see(self, bound);
        let mut visit = |node: &'a Node| node.walk(bound, see);
        match &self.form {
            Form::Int(_) | Form::Text(_) | Form::Name(_) => {}
            Form::Negative(inner) | Form::Not(inner) => visit(inner),
            Form::List(parts)
            | Form::Logic(_, parts)
            | Form::Call(_, parts)
            | Form::Apply(_, parts) => {
                parts.iter().for_each(visit);
            }
            Form::Conditional(parts) => parts.iter().for_each(visit),
            Form::Index(parts) => parts.iter().for_each(visit),
            Form::Slice(list, bounds) => {
                visit(list);
                bounds.iter().flatten().for_each(visit);
            }
            Form::Arithmetic(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, part)| visit(part));
            }
            Form::Comparison(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, part)| visit(part));
            }
            Form::Comprehension(comprehension) => {
                let outer = bound.len();
                for clause in &comprehension.clauses {
                    let (Clause::For(_, part) | Clause::If(part)) = clause;
                    part.walk(bound, see);
                    if let Clause::For(names, _) = clause {
                        bound.extend(names.iter().map(String::as_str));
                    }
                }
                comprehension.element.walk(bound, see);
                bound.truncate(outer);
            }
        }
    }
}
