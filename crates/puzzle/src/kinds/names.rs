//! The author's names as they appear in the text of positions and moves, and in sentences.

use crate::language::error::{Result, Span};
use crate::language::expr::Formula;
use crate::language::file::{Table, Text, plain_form};
use crate::{Error, Words, words};
use std::collections::HashMap;

/// Names that read back from text without doubt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    shown: Vec<String>,
    written: Vec<String>,
    index: HashMap<String, usize>,
}

impl Names {
    /// `signs` are the characters that have a meaning in the text around the name.
    pub fn add(&mut self, name: &str, signs: &str, span: Span) -> Result<usize> {
        let written = written(name);
        check_signs(name, signs, span)?;
        if self.index.insert(written.clone(), self.len()).is_some() {
            return Err(ambiguous(
                name,
                span,
                words!(
                    "something else is also written `{written}`: rename one of them",
                    "另一样东西也写作 `{written}`，请给其中一个改名"
                ),
            ));
        }
        self.shown.push(name.to_owned());
        self.written.push(written);
        Ok(self.len() - 1)
    }

    /// The file's `names` for `count` stacks or jugs; by default A, B, C.
    pub fn of_places(table: &Table, count: usize) -> Result<Self> {
        let mut names = Self::default();
        let Some(item) = table.get("names") else {
            for index in 0..count {
                names.add(&letters(index), "", Span::NOWHERE)?;
            }
            return Ok(names);
        };
        for name in item.list()? {
            names.add(name.text()?, ">~", name.span)?;
        }
        check_count("names", names.len(), count, item.span)?;
        Ok(names)
    }

    pub fn len(&self) -> usize {
        self.shown.len()
    }

    /// As the author spelled them.
    pub fn all(&self) -> &[String] {
        &self.shown
    }

    pub fn shown(&self, index: usize) -> &str {
        &self.shown[index]
    }

    pub fn written(&self, index: usize) -> &str {
        &self.written[index]
    }

    pub fn has(&self, name: &str) -> bool {
        self.index.contains_key(&written(name))
    }

    /// Letter case is ignored where that leaves no doubt.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = written(name);
        self.index.get(&name).copied().or_else(|| {
            let mut alike =
                (0..self.len()).filter(|&i| self.written[i].eq_ignore_ascii_case(&name));
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    /// As [`Self::find`]; `what` is such as "traveller".
    pub fn require(&self, name: &str, what: impl Fn() -> Words) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            let cause = words!(
                "there is no {what} `{name}`",
                "没有叫 `{name}` 的{what}",
                what = what()
            );
            Error::new(cause).suggest(name, &self.written)
        })
    }
}

/// A name as positions, moves and expressions spell it.
pub(crate) fn written(name: &str) -> String {
    name.replace(char::is_whitespace, "_")
}

pub(crate) fn check_signs(name: &str, signs: &str, span: Span) -> Result<()> {
    let why = match name.chars().find(|&c| signs.contains(plain_form(c))) {
        Some(sign) => words!(
            "`{sign}` has a meaning of its own there: leave it out of the name",
            "`{sign}` 在那里另有含义，请把它从名字里去掉"
        ),
        None if name.is_empty() => words!("a name cannot be empty", "名字不能为空"),
        None => return Ok(()),
    };
    Err(ambiguous(name, span, why))
}

pub(crate) fn ambiguous(name: &str, span: Span, hint: Words) -> Error {
    let cause = words!(
        "the name `{name}` would make the text of a position or move ambiguous",
        "名字 `{name}` 会让局面或走法的文本产生歧义"
    );
    Error::new(cause).at(span).hint(hint)
}

/// Checks that `what` has an entry for each bank, stack or jug.
pub(crate) fn check_count(what: &str, found: usize, wanted: usize, span: Span) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    let cause = words!(
        "`{what}` has another shape than the puzzle: {found} entries in place of {wanted}",
        "`{what}` 的形状与谜题不符：应有 {wanted} 项，实际有 {found} 项"
    );
    Err(Error::new(cause).at(span).hint(words!(
        "give exactly {wanted}, including any that are empty",
        "请正好写 {wanted} 项，空的也要写"
    )))
}

pub(crate) fn no_goal(span: Span, example: &str) -> Error {
    Error::new(words!("the puzzle has no goal", "谜题没有目标"))
        .at(span)
        .hint(words!(
            "say what to reach, as in {example}",
            "请写明要达到的目标，例如 {example}"
        ))
}

/// The parts of `text` between signs, whether these are of full or half width.
pub(crate) fn split_at_sign(text: &str, sign: char) -> Vec<&str> {
    text.split(|c| plain_form(c) == sign).collect()
}

/// The two sides of a move such as `A>C`.
pub(crate) fn two_sides(written: &str) -> Result<[&str; 2], Words> {
    split_at_sign(written, '>').try_into().map_err(|_| {
        words!(
            "a move is written with `>` between where it starts and ends, as in A>B",
            "走法要用 `>` 连接起点和终点，例如 A>B"
        )
    })
}

/// Groups of words with `|` between them: `3 2 1 | | 4`.
pub(crate) fn with_bars(groups: impl IntoIterator<Item = Vec<String>>) -> String {
    let groups: Vec<Vec<String>> = groups.into_iter().collect();
    groups.join(&"|".to_owned()).join(" ")
}

/// An error as one clause, to say why a written move is no move.
pub(crate) fn reason(error: Error) -> Words {
    match (error.cause(), error.advice()) {
        (cause, Some(hint)) => words!("{cause}; {hint}", "{cause}；{hint}", cause, hint),
        (cause, None) => cause.clone(),
    }
}

/// What stands between quotes in an expression.
pub(crate) fn strings_in(expression: &str) -> impl Iterator<Item = String> {
    let mut chars = expression.chars();
    std::iter::from_fn(move || {
        let mut plain = chars.by_ref().map(plain_form);
        let quote = plain.find(|c| matches!(c, '\'' | '"'))?;
        let inside = chars.by_ref().take_while(|&c| plain_form(c) != quote);
        Some(inside.collect())
    })
}

/// Text that is the same in every language.
pub(crate) fn verbatim(text: &str) -> Words {
    Words::new(text, text)
}

/// "a, b and c".
pub(crate) fn listed(parts: &[Words]) -> Words {
    match parts.split_last() {
        Some((last, rest @ [_, ..])) => {
            let rest = Words::list(rest.to_vec());
            words!("{rest} and {last}", "{rest}和{last}", rest, last)
        }
        _ => parts.first().cloned().unwrap_or_default(),
    }
}

/// A rule as the file gives it: `never = "x > 3"`.
pub(crate) fn quoted(key: &str, text: &Text) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    format!("{key} = \"{}\"", words.join(" "))
}

/// For a kind that has nothing to say about a broken `never` but which one it is.
pub(crate) fn forbidden(rule: &Formula) -> Words {
    let rule = quoted("never", rule.text());
    words!(
        "leaves a forbidden position: {rule}",
        "造成了被禁止的局面：{rule}"
    )
}

pub(crate) fn free_moves_words() -> Words {
    words!(
        "Free moves are shown, but not counted.",
        "不计步数的走法也一并列出，但不算在步数里。"
    )
}

/// A to Z, then AA.
fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => last.to_string(),
        rounds => format!("{}{last}", letters(rounds - 1)),
    }
}
