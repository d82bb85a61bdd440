//! The one tokeniser: for answers, and for the names and words that are looked for in them.
//!
//! A token is a run of letters, a run of digits, an arrow or any other single character. So a name
//! is found whether it is written `child1`, `Child 1` or `child_1`, and Chinese needs no spaces.

use crate::language::file::plain_form;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Word,
    Number,
    Sign,
    /// Any arrow that points right.
    Arrow,
    Open,
    Close,
    /// Also the bar between the cells of a table.
    Comma,
    Semicolon,
    Newline,
    /// Quotes round something, and signs or tags that only set it off.
    Markup,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub sort: Sort,
    /// How many spaces stand before it.
    pub gap: u8,
    start: u32,
    end: u32,
}

const ARROWS: [&str; 9] = ["-&gt;", "&gt;", "-->", "==>", "--->", "->", "=>", ">>", ">"];
const ARROW_SIGNS: &str = "→⟶⇒⟹➔➜➡➝➞➙⇨⇾↦⮕⭢";
const LATEX_ARROWS: [&str; 5] = ["to", "rightarrow", "Rightarrow", "longrightarrow", "mapsto"];
const LATEX_STYLES: [&str; 6] = ["boxed", "text", "textbf", "texttt", "mathrm", "quad"];
const STYLE_TAGS: [&str; 7] = ["b", "i", "u", "em", "strong", "code", "span"];

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Appends the form in which tokens are compared: small letters, half width, and `>` for any arrow.
    pub fn fold(self, text: &str, into: &mut String) {
        let text = &text[self.range()];
        match self.sort {
            Sort::Arrow => into.push('>'),
            _ if text.is_ascii() => {
                let start = into.len();
                *into += text;
                into[start..].make_ascii_lowercase();
            }
            _ => into.extend(text.chars().map(plain_form).flat_map(char::to_lowercase)),
        }
    }
}

/// Scripts that are written without spaces give a token for each character.
fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    let c = plain_form(c);
    c.is_alphabetic() && c < '\u{2460}'
}

fn is_space(c: char) -> bool {
    if c.is_ascii_alphanumeric() {
        return false;
    }
    let is_invisible = matches!(
        c,
        '\0' | '\u{200b}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}'
    );
    is_invisible || matches!(plain_form(c), ' ' | '_')
}

/// The length of the start of `text` whose characters all pass.
fn run(text: &str, passes: impl Fn(char) -> bool) -> usize {
    text.find(|c| !passes(c)).unwrap_or(text.len())
}

fn arrow(text: &str) -> Option<usize> {
    ARROWS.iter().find_map(|arrow| {
        let mut chars = text.chars();
        let is_here = (arrow.chars()).all(|wanted| chars.next().map(plain_form) == Some(wanted));
        is_here.then(|| text.len() - chars.as_str().len())
    })
}

/// A tag such as `<li>` or `</b>`, or a command such as `\rightarrow`.
fn command(text: &str) -> Option<(Sort, usize)> {
    if let Some(rest) = text.strip_prefix('\\') {
        let name = &rest[..run(rest, |c| c.is_ascii_alphabetic())];
        let sort = LATEX_ARROWS.contains(&name).then_some(Sort::Arrow);
        let sort =
            sort.or((name.is_empty() || LATEX_STYLES.contains(&name)).then_some(Sort::Markup));
        return Some((sort?, 1 + name.len()));
    }
    let inside = text.strip_prefix('<')?;
    let inside = &inside[..run(inside, |c| c.is_ascii_alphanumeric() || "/_ ".contains(c))];
    let name = inside.trim_matches(['/', ' ']).to_ascii_lowercase();
    // `<v>` is three arrows.
    let is_tag =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.chars().all(|c| c == 'v');
    let sort = if STYLE_TAGS.contains(&&*name) {
        Sort::Markup
    } else {
        Sort::Newline
    };
    (is_tag && text[1 + inside.len()..].starts_with('>')).then_some((sort, inside.len() + 2))
}

/// The sort and length of the token that `text` begins with.
fn first_token(text: &str, first: char) -> (Sort, usize) {
    let sort = match plain_form(first) {
        '0'..='9' => return (Sort::Number, run(text, |c| plain_form(c).is_ascii_digit())),
        _ if is_letter(first) => return (Sort::Word, run(text, is_letter)),
        '&' if text.starts_with("&nbsp;") => return (Sort::Markup, "&nbsp;".len()),
        '-' | '=' | '>' | '&' => {
            return arrow(text).map_or((Sort::Sign, first.len_utf8()), |n| (Sort::Arrow, n));
        }
        '<' | '\\' => return command(text).unwrap_or((Sort::Sign, first.len_utf8())),
        '(' | '[' | '{' => Sort::Open,
        ')' | ']' | '}' => Sort::Close,
        ',' | '|' => Sort::Comma,
        ';' => Sort::Semicolon,
        '\n' => Sort::Newline,
        '*' | '`' | '"' => Sort::Markup,
        _ if ARROW_SIGNS.contains(first) => Sort::Arrow,
        _ if first.is_alphabetic() => Sort::Word,
        _ => Sort::Sign,
    };
    (sort, first.len_utf8())
}

/// The tokens of a text of less than 4 GB.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let (mut at, mut is_quoted, mut last) = (0, false, Sort::Newline);
    std::iter::from_fn(move || {
        let spaces = &text[at..at + run(&text[at..], is_space)];
        let width = |c| {
            if c == '\t' {
                4
            } else {
                usize::from(plain_form(c) == ' ')
            }
        };
        let gap = u8::try_from(spaces.chars().map(width).sum::<usize>()).unwrap_or(u8::MAX);
        let start = at + spaces.len();
        let first = text[start..].chars().next()?;
        let (mut sort, length) = first_token(&text[start..], first);
        // An apostrophe is a quote only where it opens or closes one: `R'` is a move.
        let may_open = gap > 0 || matches!(last, Sort::Open | Sort::Comma | Sort::Newline);
        if plain_form(first) == '\'' && (is_quoted || may_open) {
            (sort, is_quoted) = (Sort::Markup, !is_quoted);
        }
        (at, last) = (start + length, sort);
        is_quoted &= sort != Sort::Newline;
        let (start, end) = (start as u32, at as u32);
        Some(Token {
            sort,
            gap,
            start,
            end,
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn widths_cases_and_arrows_fold_alike() {
        let folded = |text: &str| {
            let fold = |token: super::Token| {
                let mut folded = String::new();
                token.fold(text, &mut folded);
                folded
            };
            Vec::from_iter(super::tokens(text).map(fold))
        };
        for text in [
            "Peg_1-->把",
            "ｐｅｇ １ ＝＞ 把",
            "peg1 ➡\u{fe0f} 把",
            "PEG 1 \\to 把",
        ] {
            assert_eq!(folded(text), ["peg", "1", ">", "把"], "{text}");
        }
    }
}
