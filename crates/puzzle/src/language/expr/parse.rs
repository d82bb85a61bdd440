//! Tokens to a tree, with Python's precedence.

use super::Diagnostic;
use super::lex::{Token, tokens};
use super::syntax::{
    Clause, Comprehension, Connective, Form, Function, Node, Operator, Relation, Span,
};
use crate::{Words, words};

/// How deep an expression may nest. Every later pass recurses as deep.
const MAX_DEPTH: usize = 64;

type Parsed = Result<Node, Diagnostic>;

pub fn parse(text: &str) -> Parsed {
    let mut parser = Parser {
        text,
        tokens: tokens(text)?,
        next: 0,
        depth: 0,
    };
    let root = parser.expression()?;
    if parser.peek() != &Token::End {
        return Err(parser.unexpected(words!(
            "join conditions with `and` or `or`; a space in a name is written `_`",
            "条件之间用 `and` 或 `or` 连接；名字里的空格要写成 `_`"
        )));
    }
    Ok(root)
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Span)>,
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn here(&self) -> Span {
        self.tokens[self.next].1
    }

    fn sees(&self, sign: &'static str) -> bool {
        self.peek() == &Token::Sign(sign)
    }

    fn takes(&mut self, sign: &'static str) -> bool {
        let seen = self.sees(sign);
        self.next += usize::from(seen);
        seen
    }

    fn takes_one_of<T: Copy>(&mut self, signs: &[(&'static str, T)]) -> Option<T> {
        let found = signs.iter().find(|(sign, _)| self.takes(sign));
        found.map(|&(_, meaning)| meaning)
    }

    fn expect(&mut self, sign: &'static str) -> Result<(), Diagnostic> {
        if self.takes(sign) {
            return Ok(());
        }
        Err(self.unexpected(words!("`{sign}` is needed here", "这里需要 `{sign}`")))
    }

    fn unexpected(&self, hint: Words) -> Diagnostic {
        let found = &self.text[self.here().start..self.here().end];
        let cause = match self.peek() {
            Token::End if self.next == 0 => words!("the expression is empty", "表达式是空的"),
            Token::End => words!("the expression ends too soon", "表达式没有写完"),
            _ => words!("`{found}` cannot stand here", "`{found}` 不能出现在这里"),
        };
        Diagnostic::syntax(self.here(), cause, hint)
    }

    /// A node that reaches from `start` to the last token taken.
    fn node(&self, start: Span, form: Form) -> Node {
        let span = start.through(self.tokens[self.next - 1].1);
        Node { span, form }
    }

    fn descend(&mut self) -> Result<(), Diagnostic> {
        self.depth += 1;
        if self.depth <= MAX_DEPTH {
            return Ok(());
        }
        Err(Diagnostic::syntax(
            self.here(),
            words!(
                "the expression nests more than {MAX_DEPTH} deep, which is the limit",
                "表达式嵌套超过了 {MAX_DEPTH} 层的上限"
            ),
            words!(
                "look values up in a list, or use `any` and `all`",
                "可以改用列表查表，或者用 `any` 和 `all`"
            ),
        ))
    }

    /// Runs `part` one level down, and gives back whatever further levels it took.
    fn nested(&mut self, part: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let depth = self.depth;
        self.descend()?;
        let node = part(self);
        self.depth = depth;
        node
    }

    fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            let start = parser.here();
            let yes = parser.disjunction()?;
            if !parser.takes("if") {
                return Ok(yes);
            }
            let test = parser.disjunction()?;
            parser.expect("else")?;
            let no = parser.expression()?;
            Ok(parser.node(start, Form::Conditional(Box::new([test, yes, no]))))
        })
    }

    fn disjunction(&mut self) -> Parsed {
        self.logic("or", Connective::Or, |parser| {
            parser.logic("and", Connective::And, Self::negation)
        })
    }

    fn logic(
        &mut self,
        sign: &'static str,
        connective: Connective,
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let start = self.here();
        let first = operand(self)?;
        if !self.sees(sign) {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.takes(sign) {
            parts.push(operand(self)?);
        }
        Ok(self.node(start, Form::Logic(connective, parts)))
    }

    fn negation(&mut self) -> Parsed {
        let start = self.here();
        if !self.takes("not") {
            return self.chain(Self::relation, Self::sum, Form::Comparison);
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.node(start, Form::Not(Box::new(inner))))
    }

    fn relation(&mut self) -> Option<Relation> {
        if self.sees("not") && self.tokens[self.next + 1].0 == Token::Sign("in") {
            self.next += 2;
            return Some(Relation::NotIn);
        }
        self.takes_one_of(&[
            ("==", Relation::Eq),
            ("!=", Relation::Ne),
            ("<", Relation::Lt),
            ("<=", Relation::Le),
            (">", Relation::Gt),
            (">=", Relation::Ge),
            ("in", Relation::In),
        ])
    }

    fn sum(&mut self) -> Parsed {
        const SIGNS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Sub)];
        self.chain(|p| p.takes_one_of(&SIGNS), Self::product, Form::Arithmetic)
    }

    fn product(&mut self) -> Parsed {
        const SIGNS: [(&str, Operator); 3] = [
            ("*", Operator::Mul),
            ("//", Operator::Div),
            ("%", Operator::Mod),
        ];
        self.chain(|p| p.takes_one_of(&SIGNS), Self::signed, Form::Arithmetic)
    }

    fn chain<T>(
        &mut self,
        link: fn(&mut Self) -> Option<T>,
        operand: fn(&mut Self) -> Parsed,
        form: fn(Box<Node>, Vec<(T, Node)>) -> Form,
    ) -> Parsed {
        let start = self.here();
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(link) = link(self) {
            rest.push((link, operand(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.node(start, form(Box::new(first), rest)))
    }

    fn signed(&mut self) -> Parsed {
        let start = self.here();
        if self.takes("+") {
            return self.nested(Self::signed);
        }
        if self.takes("-") {
            let inner = self.nested(Self::signed)?;
            return Ok(self.node(start, Form::Negative(Box::new(inner))));
        }
        let depth = self.depth;
        let mut node = self.atom()?;
        while self.takes("[") {
            self.descend()?;
            let form = self.subscript(node)?;
            node = self.node(start, form);
        }
        self.depth = depth;
        Ok(node)
    }

    fn subscript(&mut self, list: Node) -> Result<Form, Diagnostic> {
        let mut bounds = [None, None, None];
        if !self.sees(":") {
            let index = self.expression()?;
            if self.takes("]") {
                return Ok(Form::Index(Box::new([list, index])));
            }
            bounds[0] = Some(index);
        }
        for bound in &mut bounds[1..] {
            if self.takes(":") && !self.sees(":") && !self.sees("]") {
                *bound = Some(self.expression()?);
            }
        }
        self.expect("]")?;
        Ok(Form::Slice(Box::new(list), Box::new(bounds)))
    }

    fn atom(&mut self) -> Parsed {
        let start = self.here();
        let form = match self.peek().clone() {
            Token::Int(value) => Form::Int(value),
            Token::Sign("True") => Form::Int(1),
            Token::Sign("False") => Form::Int(0),
            Token::Text(text) => Form::Text(text.into()),
            Token::Name(name) if self.tokens[self.next + 1].0 == Token::Sign("(") => {
                return self.call(&name);
            }
            Token::Name(name) => Form::Name(name),
            Token::Sign(opening @ ("(" | "[")) => return self.bracketed(opening),
            Token::Sign(_) | Token::End => {
                return Err(self.unexpected(words!(
                    "a number, a name or a list is needed here",
                    "这里需要一个数、名字或列表"
                )));
            }
        };
        self.next += 1;
        Ok(self.node(start, form))
    }

    /// A list, a comprehension, or an expression in parentheses. A tuple is read as a list.
    fn bracketed(&mut self, opening: &str) -> Parsed {
        let start = self.here();
        self.next += 1;
        let closing = if opening == "(" { ")" } else { "]" };
        let form = match self.contents(closing)? {
            Contents::Comprehension(form) => form,
            Contents::Single(node) if opening == "(" => node.form,
            Contents::Single(node) => Form::List(vec![node]),
            Contents::Items(items) => Form::List(items),
        };
        Ok(self.node(start, form))
    }

    fn contents(&mut self, closing: &'static str) -> Result<Contents, Diagnostic> {
        let mut items = Vec::new();
        while !self.takes(closing) {
            let item = self.expression()?;
            if items.is_empty() && self.sees("for") {
                let form = self.comprehension(item, closing == ")")?;
                self.expect(closing)?;
                return Ok(Contents::Comprehension(form));
            }
            if items.is_empty() && self.takes(closing) {
                return Ok(Contents::Single(item));
            }
            items.push(item);
            if !self.takes(",") {
                self.expect(closing)?;
                break;
            }
        }
        Ok(Contents::Items(items))
    }

    fn comprehension(&mut self, element: Node, lazy: bool) -> Result<Form, Diagnostic> {
        let depth = self.depth;
        let mut clauses = Vec::new();
        while self.sees("for") || self.sees("if") {
            self.descend()?;
            let clause = if self.takes("for") {
                let names = self.loop_names()?;
                self.expect("in")?;
                Clause::For(names, self.disjunction()?)
            } else {
                self.expect("if")?;
                Clause::If(self.disjunction()?)
            };
            clauses.push(clause);
        }
        self.depth = depth;
        Ok(Form::Comprehension(Box::new(Comprehension {
            element,
            clauses,
            lazy,
        })))
    }

    fn loop_names(&mut self) -> Result<Vec<String>, Diagnostic> {
        let in_parentheses = self.takes("(");
        let mut names = Vec::new();
        while names.is_empty() || self.takes(",") {
            let Token::Name(name) = self.peek() else {
                return Err(self.unexpected(words!(
                    "a name is needed here, as in `for i in range(n)`",
                    "这里需要一个名字，例如 `for i in range(n)`"
                )));
            };
            names.push(name.clone());
            self.next += 1;
        }
        if in_parentheses {
            self.expect(")")?;
        }
        Ok(names)
    }

    fn call(&mut self, name: &str) -> Parsed {
        let start = self.here();
        let is_called = |function: &Function| function.name().eq_ignore_ascii_case(name);

        self.next += 2;
        let arguments = match self.contents(")")? {
            Contents::Comprehension(form) => vec![self.node(start, form)],
            Contents::Single(node) => vec![node],
            Contents::Items(items) => items,
        };
        let Some(function) = Function::ALL.into_iter().find(is_called) else {
            return Ok(self.node(start, Form::Apply(name.to_owned(), arguments)));
        };
        let (name, least, most, example) = function.signature();
        let given = arguments.len();
        let call = self.node(start, Form::Call(function, arguments));
        if (least..=most).contains(&given) {
            return Ok(call);
        }
        Err(Diagnostic::syntax(
            call.span,
            words!(
                "`{name}` cannot take {given} arguments",
                "`{name}` 不能带 {given} 个参数"
            ),
            words!("write it like `{example}`", "请照 `{example}` 这样写"),
        ))
    }
}

/// What stands between two brackets.
enum Contents {
    /// One expression with no comma after it.
    Single(Node),
    Items(Vec<Node>),
    Comprehension(Form),
}
