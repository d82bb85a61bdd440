//! A mistake in an expression: where it is, what is wrong, and how to mend it.

use super::syntax::Span;
use crate::language::file::Text;
use crate::{Error, Lang, Words, words};
use fewest_model::{FaultKind, MAX_STEP_COST};
use fewest_script::MOST_TURNS;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Diagnostic(Arc<Details>);

#[derive(Clone, Debug)]
struct Details {
    /// In the expression at first; in the file after [`Diagnostic::within`].
    span: Span,
    error: Error,
    timing: Timing,
}

/// Whether a mistake is reported when compiling, or only if a search meets a position that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    Always,
    /// A value of the wrong type: always, unless the position decides the type too.
    WhereTypeIsWrong,
    WhereReached(FaultKind),
}

impl Diagnostic {
    pub(super) fn new(span: Span, timing: Timing, cause: Words, hint: Words) -> Self {
        Self::of(span, timing, Error::new(cause).hint(hint))
    }

    pub(super) fn of(span: Span, timing: Timing, error: Error) -> Self {
        Self(Arc::new(Details {
            span,
            error,
            timing,
        }))
    }

    pub(super) fn syntax(span: Span, cause: Words, hint: Words) -> Self {
        Self::new(span, Timing::Always, cause, hint)
    }

    pub(super) fn fault(span: Span, kind: FaultKind) -> Self {
        let (cause, hint) = match kind {
            FaultKind::Overflow => (
                words!("this number overflows", "这个数溢出了"),
                words!(
                    "integers must fit in 64 bits (about 9.2e18)",
                    "整数不能超过 64 位（约 9.2e18）"
                ),
            ),
            FaultKind::DivisionByZero => (
                words!("division by zero", "除数为零"),
                words!(
                    "test the divisor first, as in `d != 0 and n % d == 0`",
                    "请先判断除数，例如 `d != 0 and n % d == 0`"
                ),
            ),
            FaultKind::IndexOutOfRange => (
                words!("this index is out of range", "下标超出范围"),
                words!(
                    "indexes count from 0; test the length first, as in `len(s) > 0 and s[0] == 1`",
                    "下标从 0 开始；请先判断长度，例如 `len(s) > 0 and s[0] == 1`"
                ),
            ),
            FaultKind::BadCost => (
                words!(
                    "this cost is not between 1 and {MAX_STEP_COST}",
                    "代价不在 1 到 {MAX_STEP_COST} 之间"
                ),
                words!(
                    "every move must cost at least 1, as in `max(1, ...)`",
                    "每一步的代价至少是 1，可以写成 `max(1, ...)`"
                ),
            ),
            FaultKind::ConflictingEffects => (
                words!(
                    "this gives one entry two different values",
                    "同一个位置被赋了两个不同的值"
                ),
                words!(
                    "rule the case out in `when`, as in `i != j`",
                    "请在 `when` 里排除这种情况，例如 `i != j`"
                ),
            ),
            FaultKind::Endless => (
                words!(
                    "these consequences never settle",
                    "这些连锁反应永远停不下来"
                ),
                words!(
                    "see that they cannot undo one another: limit their `directions`, or give them a `when`",
                    "请确保它们不会互相抵消：限定 `directions`，或者加上 `when`"
                ),
            ),
            FaultKind::TooManyTurns => (
                words!(
                    "one key sets off more than {MOST_TURNS} turns, which neither end nor repeat",
                    "一次按键引起了超过 {MOST_TURNS} 个回合，既不结束也不重复"
                ),
                words!(
                    "check the rules that have `again`",
                    "请检查带有 `again` 的规则"
                ),
            ),
            _ => (
                words!("this cannot be evaluated", "这里无法求值"),
                words!("check the values it reads", "请检查它用到的值"),
            ),
        };
        Self::new(span, Timing::WhereReached(kind), cause, hint)
    }

    pub(super) fn within(mut self, text: &Text) -> Self {
        let span = &mut Arc::make_mut(&mut self.0).span;
        *span = text.span_of(span.start..span.end);
        self
    }

    /// Turns an error of type into one that counts only in the positions that reach it.
    pub(super) fn conditional(mut self) -> Self {
        if self.timing() == Timing::WhereTypeIsWrong {
            Arc::make_mut(&mut self.0).timing = Timing::WhereReached(FaultKind::Other);
        }
        self
    }

    pub(super) fn timing(&self) -> Timing {
        self.0.timing
    }

    /// What tells one mistake from another.
    pub(super) fn identity(&self) -> (Span, String) {
        (self.0.span, self.0.error.cause().get(Lang::En).to_owned())
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        let details = Arc::unwrap_or_clone(diagnostic.0);
        details.error.at(details.span)
    }
}
