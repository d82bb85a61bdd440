//! Input errors: a cause, a hint and a place in the file, in every language.

use crate::{Lang, Words, words};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use fewest_model::Limit;
use std::sync::Arc;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A decoded file, which spans point into.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

/// Bytes of the decoded file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The place of text that came from outside the file.
    pub const NOWHERE: Self = Self {
        start: usize::MAX,
        end: usize::MAX,
    };
}

impl From<std::ops::Range<usize>> for Span {
    fn from(std::ops::Range { start, end }: std::ops::Range<usize>) -> Self {
        Self { start, end }
    }
}

/// Something wrong with a puzzle, or with what was asked of it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    cause: Words,
    hint: Option<Words>,
    span: Span,
    source: Option<Arc<Source>>,
    limit: Option<Limit>,
}

impl Error {
    pub fn new(cause: Words) -> Self {
        Self(Box::new(Details {
            cause,
            hint: None,
            span: Span::NOWHERE,
            source: None,
            limit: None,
        }))
    }

    /// A job that a limit stopped. Nothing need be wrong with the puzzle.
    pub fn stopped(limit: Limit) -> Self {
        let mut error = Self::new(match limit {
            Limit::Memory => words!("stopped at the memory limit", "内存达到上限，已停止"),
            Limit::Time => words!("stopped at the time limit", "时间已到，已停止"),
            Limit::Interrupt => words!("stopped on request", "已按要求中断"),
            _ => words!("stopped early", "已提前停止"),
        });
        error.0.limit = Some(limit);
        error
    }

    /// What stopped the job, if this is no mistake in the input.
    pub fn limit(&self) -> Option<Limit> {
        self.0.limit
    }

    /// Says how to mend it.
    #[must_use]
    pub fn hint(mut self, hint: Words) -> Self {
        self.0.hint = Some(hint);
        self
    }

    /// Hints at the one of `known` that `written` most resembles, or else lists them.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, written: &str, known: impl IntoIterator<Item = S>) -> Self {
        const MOST_LISTED: usize = 24;
        let known: Vec<S> = known.into_iter().collect();
        let names = || known.iter().map(S::as_ref);
        // One number is no misspelling of another.
        let last = known.len();
        if last > 2
            && names()
                .zip(1_usize..)
                .all(|(name, at)| name.parse() == Ok(at))
        {
            return self.hint(words!("choose from 1 to {last}", "可选 1 到 {last}"));
        }
        if let Some(name) = nearest(written, names()) {
            return self.hint(words!("did you mean `{name}`?", "是不是想写 `{name}`？"));
        }
        if known.is_empty() {
            return self;
        }
        let more = (known.len() > MOST_LISTED).then_some("...");
        let listed = names().take(MOST_LISTED).chain(more);
        let listed = Words::list(listed.map(|name| Words::new(name, name)));
        self.hint(words!(
            "choose from: {listed}",
            "可选的有：{listed}",
            listed
        ))
    }

    /// Adds to the cause.
    #[must_use]
    pub(crate) fn continued(mut self, more: Words) -> Self {
        self.0.cause = self.0.cause.then(more);
        self
    }

    /// Points at `span`, unless it already points somewhere.
    #[must_use]
    pub(crate) fn at(mut self, span: Span) -> Self {
        if self.0.span == Span::NOWHERE && self.0.limit.is_none() {
            self.0.span = span;
        }
        self
    }

    /// Points at `span` instead, if it points into a text that it has not yet named.
    #[must_use]
    pub(crate) fn moved_to(mut self, span: Span) -> Self {
        if self.0.span != Span::NOWHERE && self.0.source.is_none() {
            self.0.span = span;
        }
        self
    }

    /// Points at `span` of the puzzle file, wherever it pointed before.
    #[must_use]
    pub(crate) fn relocated(mut self, span: Span) -> Self {
        (self.0.span, self.0.source) = (span, None);
        self
    }

    pub(crate) fn span(&self) -> Span {
        self.0.span
    }

    /// Names the text that its span lies in, unless it already has one.
    #[must_use]
    pub(crate) fn within(mut self, source: &Arc<Source>) -> Self {
        self.0.source.get_or_insert_with(|| source.clone());
        self
    }

    /// Points at line `number`, from 1, of a text that is no puzzle file, unless it has a place.
    #[doc(hidden)]
    #[must_use]
    pub fn on_line(mut self, name: &str, number: usize, line: &str) -> Self {
        if self.before().is_none() {
            let (name, text) = (name.to_owned(), "\n".repeat(number - 1) + line);
            self.0.span = (number - 1..text.len()).into();
            self.0.source = Some(Arc::new(Source { name, text }));
        }
        self
    }

    pub fn cause(&self) -> &Words {
        &self.0.cause
    }

    pub fn advice(&self) -> Option<&Words> {
        self.0.hint.as_ref()
    }

    /// The text before the place, if it has a place.
    fn before(&self) -> Option<&str> {
        let text = &self.0.source.as_ref()?.text;
        let start = self.0.span.start;
        (start <= text.len()).then(|| &text[..text.floor_char_boundary(start)])
    }

    /// From 1.
    pub fn line(&self) -> Option<usize> {
        Some(self.before()?.matches('\n').count() + 1)
    }

    /// In characters, from 1.
    pub fn column(&self) -> Option<usize> {
        Some(self.before()?.rsplit('\n').next()?.chars().count() + 1)
    }

    /// The cause, the line it is on and the hint, safe to print on a terminal.
    pub fn render(&self, lang: Lang, colour: bool) -> String {
        let (error, hint) = (words!("error", "错误"), words!("hint", "提示"));
        let (error, hint) = (error.get(lang), hint.get(lang));
        let cause = defuse(&abridged(self.0.cause.get(lang)));
        let mut group = Group::with_title(Level::ERROR.with_name(error).primary_title(cause));
        if let (Some(source), Some(before)) = (&self.0.source, self.before()) {
            // Only the first lines of a long span are shown: the rest would bury the message.
            let first = before.rfind('\n').map_or(0, |newline| newline + 1);
            let lines = source.text[first..].split_inclusive('\n');
            let shown: usize = lines.take(8).map(str::len).sum();
            let end = self.0.span.end.clamp(before.len(), first + shown);
            let end = source.text.floor_char_boundary(end);
            let offset = |at: usize| defuse(&source.text[first..at]).len();
            let marked = offset(before.len())..offset(end);
            let snippet = Snippet::source(defuse(&source.text[first..first + shown]))
                .line_start(self.line().unwrap_or(1))
                .path(defuse(&source.name))
                .annotation(AnnotationKind::Primary.span(marked));
            group = group.element(snippet);
        }
        if let Some(advice) = &self.0.hint {
            let advice = defuse(&abridged(advice.get(lang)));
            group = group.element(Level::HELP.with_name(hint).message(advice));
        }
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::stopped(limit)
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.render(Lang::En, false))
    }
}

impl std::error::Error for Error {}

/// The two ends of a message that quotes something very long.
fn abridged(text: &str) -> String {
    const KEPT: usize = 500;
    if text.len() <= 3 * KEPT {
        return text.to_owned();
    }
    let (head, tail) = (
        text.floor_char_boundary(KEPT),
        text.floor_char_boundary(text.len() - KEPT),
    );
    format!("{}...{}", &text[..head], &text[tail..])
}

/// The text with a visible stand-in for each character that could steer a terminal.
fn defuse(text: &str) -> String {
    let visible = |c: char| match c {
        '\n' | '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// The one of `known` that `written` is most likely a mistake for, if any is close.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let fold = |text: &str| -> String {
        let start = text.chars().take(LONGEST_COMPARED);
        start.flat_map(char::to_lowercase).collect()
    };
    let written = fold(written);
    let length = written.chars().count();
    let closeness = |name: &'a str| {
        let folded = fold(name);
        let distance = strsim::osa_distance(&written, &folded);
        let shorter = length.min(folded.chars().count());
        let is_part = shorter >= 3 && (folded.contains(&written) || written.contains(&folded));
        let is_close = distance <= length.div_ceil(3) && distance < length;
        (is_close || is_part).then_some(((!is_close, distance), name))
    };
    let candidates = known.into_iter().filter_map(closeness);
    Some(candidates.min_by_key(|&(rank, _)| rank)?.1)
}
