//! Finds the result that a text gives after its reasoning: in `\boxed{}`, as `moves = [...]`, or
//! after "Final answer:".

use std::borrow::Cow;

const BOX: &str = "\\boxed{";
const VARIABLES: [&str; 3] = ["moves", "solution", "answer"];
/// These make `moves = [...]` a list of choices.
const CHOICES: [&str; 4] = ["possible", "legal", "valid", "available"];
/// A label is one of `LABELS` after any of `LEADS`, and then one of `ENDS`.
const LEADS: [&str; 6] = ["so", "therefore", "the", "my", "final", "最终"];
const LABELS: [&str; 2] = ["answer", "答案"];
const ENDS: [&str; 8] = ["is:", "is ", "是：", "是", "为", ":", "：", "\n"];

/// Where a result is announced, the result, and the text after it.
type Announced<'a> = (usize, Cow<'a, str>, &'a str);

pub(super) struct Conclusion<'a> {
    /// Where it is announced, in bytes.
    at: usize,
    pub text: Cow<'a, str>,
    /// The lines after the one on which it ends.
    pub below: &'a str,
    /// Whether only a label sets it off, so that it may be a mere remark on the moves above it.
    pub is_labelled: bool,
}

impl<'a> Conclusion<'a> {
    /// The last in `text`.
    pub fn of(text: &'a str) -> Option<Self> {
        let found = [
            (boxed(text), false),
            (assigned(text), false),
            (labelled(text), true),
        ];
        let found = found.into_iter().filter_map(|(found, is_labelled)| {
            found.map(|(at, text, after)| Self {
                at,
                text,
                below: after.split_once('\n').map_or("", |(_, below)| below),
                is_labelled,
            })
        });
        found.max_by_key(|it| it.at)
    }

    /// Whether it may be the number of moves: "7", "7 moves", "2^3 - 1 = 7".
    pub fn is_count(&self) -> bool {
        let result = self.text.rsplit('=').next().unwrap_or_default();
        let text = result.trim_start_matches(|c: char| !c.is_alphanumeric());
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let unit = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let units = ["move", "step", "trip", "crossing", "步", "次"];
        rest.len() < text.len() && (unit.is_empty() || units.iter().any(|it| unit.starts_with(it)))
    }

    /// Whether it replies to a question right above it, which may be about something else.
    pub fn is_reply(&self, whole: &str) -> bool {
        (whole[..self.at].trim_end_matches(['*', ' ', '\n'])).ends_with(['?', '？'])
    }

    /// The text to find the moves in, if this turns out to be a remark.
    pub fn rest<'t>(&self, whole: &'t str) -> &'t str {
        let line = whole[..self.at].rfind('\n').unwrap_or(0);
        if self.is_labelled {
            whole
        } else {
            &whole[..line]
        }
    }
}

/// Where the brackets that `text` begins within are closed; its length if they never are.
fn closing(text: &str, [open, close]: [char; 2]) -> usize {
    let mut depth = 1usize;
    let closes = |c| {
        depth = depth + usize::from(c == open) - usize::from(c == close);
        depth == 0
    };
    text.find(closes).unwrap_or(text.len())
}

/// What the last box holds, unless each move has a box of its own.
fn boxed(text: &str) -> Option<Announced<'_>> {
    let (above, inside) = text.rsplit_once(BOX)?;
    let is_one_of_a_list = above.rsplit_once(BOX).is_some_and(|(_, earlier)| {
        let between = earlier[closing(earlier, ['{', '}'])..].to_lowercase();
        let mut words = between.split(|c: char| !c.is_alphabetic());
        words.all(|word| matches!(word, "" | "step" | "move" | "then" | "to" | "第" | "步"))
    });
    let (inside, after) = inside.split_at(closing(inside, ['{', '}']));
    (!is_one_of_a_list).then(|| (above.len(), without_latex(inside).into(), after))
}

/// A formula as plain text. Arrows that point right are left to the tokeniser.
fn without_latex(formula: &str) -> String {
    // For each open brace, whether it only groups.
    let (mut plain, mut braces, mut rest) = (String::new(), Vec::new(), formula);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        if first != '\\' {
            braces.extend((first == '{').then_some(false));
            let is_layout = first == '}' && braces.pop() == Some(true)
                || first == '&' && formula.starts_with("\\begin");
            plain.extend((!is_layout).then_some(first));
            continue;
        }
        let letters = rest.find(|c: char| !c.is_ascii_alphabetic());
        let name;
        (name, rest) = rest.split_at(match letters.unwrap_or(rest.len()) {
            0 => rest.chars().next().map_or(0, char::len_utf8),
            letters => letters,
        });
        match name {
            "begin" | "end" => {
                while rest.starts_with('{') {
                    rest = rest.split_once('}').map_or("", |(_, after)| after);
                }
            }
            "\\" => plain.push('\n'),
            "," | ";" | "!" | " " | "left" | "right" | "quad" | "qquad" => plain.push(' '),
            "uparrow" => plain.push('↑'),
            "downarrow" => plain.push('↓'),
            "leftarrow" => plain.push('←'),
            "times" => plain.push('×'),
            "{" | "}" | "&" | "_" | "#" => plain += name,
            _ if rest.starts_with('{')
                && (name.starts_with("text") || name.starts_with("math")) =>
            {
                braces.push(true);
                rest = &rest[1..];
            }
            _ => plain.extend(["\\", name]),
        }
    }
    plain
}

/// The last list that is given a name such as `moves`, unless the only code fence comes later.
fn assigned(text: &str) -> Option<Announced<'_>> {
    let is_assigned = |&(at, _): &(usize, &str)| {
        let Some(before) = text[..at].trim_end().strip_suffix('=') else {
            return false;
        };
        let is_gap = |c: char| !c.is_ascii_alphanumeric();
        let mut words = before.trim_end().rsplit(is_gap);
        let mut is_next = |among: &[&str]| {
            (words.next()).is_some_and(|word| among.iter().any(|it| it.eq_ignore_ascii_case(word)))
        };
        is_next(&VARIABLES) && !is_next(&CHOICES)
    };
    let (at, _) = text.rmatch_indices('[').find(is_assigned)?;
    let end = at + 1 + closing(&text[at + 1..], ['[', ']']);
    let (list, after) = text[at..].split_at(text.len().min(end + 1) - at);
    // A program may go on to add to it.
    let is_extended = text[at + 1..end].trim().is_empty()
        || after.trim_start_matches(' ').starts_with("+ ")
        || ["+=", ".append(", ".extend("]
            .iter()
            .any(|it| after.contains(it));
    let is_superseded = !text[..at].contains("```") && after.matches("```").count() == 2;
    (!is_extended && !is_superseded).then(|| (at, without_comments(list).into(), after))
}

/// A program's list without the `# ...` after its items.
fn without_comments(list: &str) -> String {
    let code = |line: &str| {
        let is_comment = |&(at, _): &(usize, &str)| {
            let item = line[..at].trim_end_matches([' ', ',']);
            item.is_empty() || item.len() < at && item.ends_with(['[', ']', ')', '"', '\''])
        };
        let comment = line.match_indices('#').find(is_comment);
        format!("{}\n", &line[..comment.map_or(line.len(), |(at, _)| at)])
    };
    list.lines().map(code).collect()
}

/// What follows the last label that begins a line, unless that is the first line.
fn labelled(text: &str) -> Option<Announced<'_>> {
    fn after<'t>(text: &'t str, words: &[&str]) -> Option<&'t str> {
        let rest = words.iter().find_map(|word| {
            let (start, rest) = text.split_at_checked(word.len())?;
            start.eq_ignore_ascii_case(word).then_some(rest)
        });
        rest.map(|rest| rest.trim_start_matches(['*', '#', ',', ' ']))
    }
    text.rmatch_indices('\n').find_map(|(at, _)| {
        let line = after(&text[at..], &["\n"]);
        let label = std::iter::successors(line, |rest| after(rest, &LEADS)).last()?;
        let rest = after(after(label, &LABELS)?, &ENDS)?;
        let is_fenced = text[..at].matches("```").count() % 2 == 1;
        let end = rest.find("```").filter(|_| is_fenced);
        Some((at, rest[..end.unwrap_or(rest.len())].into(), ""))
    })
}
