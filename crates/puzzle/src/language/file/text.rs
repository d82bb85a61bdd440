//! A string of the file that knows where each of its characters stands.

use crate::language::error::Span;
use crate::{Error, Words};
use std::ops::Range;
use std::sync::Arc;

/// TOML's quotes, the longer first.
pub(super) const QUOTES: [&str; 4] = ["\"\"\"", "'''", "\"", "'"];

#[derive(Clone, Debug)]
pub(crate) struct Text {
    content: Arc<str>,
    span: Span,
    /// Where stretches without escapes begin: an offset in the content, then one in the file.
    stretches: Arc<[(usize, usize)]>,
}

impl Text {
    /// `content` as it is written at `span` of `file`, in any of TOML's quotes or none.
    pub fn in_file(content: &str, span: Span, file: &str) -> Self {
        let written = &file[span.start..span.end];
        let quote = QUOTES.iter().find(|quote| written.starts_with(**quote));
        let mut at = quote.map_or(0, |quote| quote.len());
        if at == 3 && written[at..].starts_with('\n') {
            at += 1;
        }
        let mut stretches = vec![(0, span.start + at)];
        let mut offset = 0;
        while written.starts_with('"')
            && let Some(plain) = written.get(at..).and_then(|rest| rest.find('\\'))
        {
            at += plain + 1;
            offset += plain;
            let rest = &written[at..];
            if rest.starts_with(char::is_whitespace) {
                at += rest.len() - rest.trim_start_matches([' ', '\t', '\n']).len();
            } else {
                at += match rest.bytes().next() {
                    Some(b'x') => 3,
                    Some(b'u') => 5,
                    Some(b'U') => 9,
                    _ => 1,
                };
                let escaped = content.get(offset..).and_then(|rest| rest.chars().next());
                offset += escaped.map_or(0, char::len_utf8);
            }
            stretches.push((offset, span.start + at));
        }
        Self {
            content: content.into(),
            span,
            stretches: stretches.into(),
        }
    }

    /// Text that is not written in the file as it stands; every part of it points at `span`.
    pub fn derived(content: &str, span: Span) -> Self {
        Self {
            content: content.into(),
            span,
            stretches: Arc::new([]),
        }
    }

    /// Text from the command line or a caller.
    pub fn outside(content: &str) -> Self {
        Self::derived(&super::normalized(content), Span::NOWHERE)
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// The whole of it, with its quotes.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Where these bytes of the content stand in the file.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let locate = |offset: usize| {
            let after = self.stretches.partition_point(|&(from, _)| from <= offset);
            let &(from, at) = self.stretches.get(after.checked_sub(1)?)?;
            Some(at + offset - from)
        };
        match (locate(range.start), locate(range.end)) {
            (Some(start), Some(end)) => Span { start, end },
            _ => self.span,
        }
    }

    /// Where `part`, a slice of the content, stands in the file.
    pub fn span_of_part(&self, part: &str) -> Span {
        let start = part.as_ptr().addr().checked_sub(self.as_ptr().addr());
        match start.filter(|start| start + part.len() <= self.len()) {
            Some(start) => self.span_of(start..start + part.len()),
            None => self.span,
        }
    }

    pub fn error(&self, cause: Words) -> Error {
        Error::new(cause).at(self.span)
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.content
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.content
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.content)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_found_behind_quotes_and_escapes() {
        for (file, content) in [
            (r#""a \"鸡\" \u9e21 \x41 here""#, "a \"鸡\" 鸡 A here"),
            ("\"\"\"\none \\\n   two here\"\"\"", "one two here"),
            (r"'back\slash here'", r"back\slash here"),
            ("here", "here"),
        ] {
            let text = Text::in_file(content, (0..file.len()).into(), file);
            let span = text.span_of_part(&text[text.len() - 4..]);
            assert_eq!(&file[span.start..span.end], "here");
        }
    }
}
