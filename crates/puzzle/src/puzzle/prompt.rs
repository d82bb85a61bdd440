//! A puzzle told in words, for a reader who has nothing else: its rules, start and goal, and how
//! to write the answer.
//!
//! All of it comes from the compiled case. The file's `about` is left out, since a variant, a
//! parameter or `without` can make it untrue.

use crate::formats::games;
use crate::kinds::names::{verbatim, written};
use crate::language::error::Result;
use crate::language::file::{Item, Table, write};
use crate::{Convention, Puzzle, Words, words};
use std::collections::BTreeSet;

/// The text of a task.
#[derive(Clone, Debug)]
pub struct Statement {
    pub text: Words,
    /// Those that the text states.
    pub conventions: Vec<Convention>,
}

/// A statement as a kind fills it in. Each entry of a list is a sentence or a few.
pub(crate) struct Prompt<'a> {
    pub puzzle: &'a Puzzle,
    /// The keys in force.
    pub table: &'a Table,
    pub rules: Vec<Words>,
    pub start: Vec<Words>,
    pub goal: Vec<Words>,
    pub answer: Vec<Words>,
    pub conventions: Vec<Convention>,
    /// Every name in the expressions quoted so far; `None` until one is.
    quoted: Option<BTreeSet<String>>,
    terms: Vec<(String, Words)>,
}

impl<'a> Prompt<'a> {
    /// An expression as it is shown. The names in it will be explained.
    pub fn code(&mut self, expression: &str) -> String {
        let names = expression.split(|c: char| c.is_whitespace() || is_operator(c));
        (self.quoted.get_or_insert_default()).extend(names.map(str::to_owned));
        format!("`{}`", tidied(expression))
    }

    /// A value of the file, which may be an expression or a list of them.
    pub fn value(&mut self, item: &Item) -> String {
        match item.text() {
            Ok(text) => self.code(text),
            Err(_) => self.code(&write::value(item).replace('"', "")),
        }
    }

    /// Says what a name means, if some quoted expression uses it.
    pub fn term(&mut self, name: &str, meaning: Words) {
        self.terms.push((name.to_owned(), meaning));
    }

    /// The expression under a key, without needless spaces.
    pub fn expression(&self, key: &str) -> Option<String> {
        Some(tidied(self.table.get(key)?.text().ok()?))
    }

    /// Adds a rule for each `never` that is tested on whole positions.
    pub fn forbid(&mut self) {
        for item in self.table.get("never").map_or(&[][..], Item::one_or_more) {
            let never = self.value(item);
            self.rules.push(words!(
                "No move may leave a position in which {never} is true.",
                "任何一步走完后，都不能出现使 {never} 成立的局面。"
            ));
        }
    }

    /// Adds the file's `goal_when`, if it has one, to the goal.
    pub fn require_goal_when(&mut self) {
        if let Some(item) = self.table.get("goal_when") {
            let condition = self.value(item);
            (self.goal).push(words!("{condition} is true.", "{condition} 成立。"));
        }
    }

    /// The sentence for a move's `when`.
    pub fn only_if(&mut self, condition: &str) -> Words {
        let condition = self.code(condition);
        words!(
            "Only if {condition} is true just before.",
            "前提是此前 {condition} 成立。"
        )
    }

    /// The sentence for a move's `set`.
    pub fn sets(assignments: Words) -> Words {
        words!(
            "It sets {assignments}, computed from the position before the move.",
            "它使 {assignments}（都按走之前的局面计算）。",
            assignments
        )
    }

    pub fn is_free() -> Words {
        words!(
            "This is free: it does not count as a move, but must be written.",
            "这样走不计步数，但也要写出来。"
        )
    }

    /// For a puzzle in which different moves can have one text.
    pub fn number_alike_moves(&mut self) {
        self.answer.push(words!(
            "If several legal moves would be written alike, add ~1, ~2 and so on, in the alphabetical order of the positions that they lead to.",
            "如果几步合法的走法写法相同，请按走后局面的字典顺序，在后面加上 ~1、~2 等。"
        ));
    }

    /// The text of the start.
    pub fn position(&self) -> String {
        self.puzzle.position_text(self.puzzle.start())
    }

    /// What the quoted expressions mean, with the file's own names that they use, however indirectly.
    fn glossary(&mut self) -> Result<Vec<Words>> {
        let (table, mut lines) = (self.table, Vec::new());
        let mut unused = Vec::from_iter(table.entries("define")?);
        unused.extend(table.entries("const")?);
        let name = |item: &Item| written(item.key.split(['(', '（']).next().unwrap_or("").trim());
        while let Some(index) = unused.iter().position(|item| self.uses(&name(item))) {
            let item = unused.remove(index);
            let is_constant = (table.entries("const")?.iter()).any(|it| std::ptr::eq(it, item));
            let value = match is_constant {
                true => format!("`{}`", write::value(item)),
                false => self.value(item),
            };
            let key = &item.key;
            lines.push(words!("`{key}` is {value}.", "`{key}` 即 {value}。"));
        }
        let params = self.puzzle.params().iter();
        let params = params.filter(|(name, _)| self.uses(&written(name)));
        lines.extend(
            params.map(|(name, value)| words!("`{name}` is {value}.", "`{name}` 等于 {value}。")),
        );
        // A name that the file has taken for itself has no other meaning.
        let mut own = BTreeSet::from_iter(self.puzzle.params().iter().map(|it| written(&it.0)));
        own.extend(
            (table
                .entries("define")?
                .iter()
                .chain(table.entries("const")?))
            .map(name),
        );
        let terms = self.terms.iter();
        let terms = terms.filter(|(name, _)| self.uses(name) && !own.contains(name));
        let opening = self.quoted.is_some().then(|| {
            words!(
                "Conditions and values are Python expressions: lists are indexed from 0, any number but 0 is true, and `max` and `min` of nothing are 0.",
                "条件和数值都是 Python 表达式：列表下标从 0 开始，非 0 的数即为真，空列表的 `max` 和 `min` 为 0。"
            )
        });
        let terms = terms.map(|(_, meaning)| meaning.clone());
        Ok(opening.into_iter().chain(terms).chain(lines).collect())
    }

    fn uses(&self, name: &str) -> bool {
        self.quoted.as_ref().is_some_and(|it| it.contains(name))
    }
}

fn is_operator(c: char) -> bool {
    let c = crate::language::file::plain_form(c);
    c.is_ascii_punctuation() && c != '_'
}

fn tidied(expression: &str) -> String {
    Vec::from_iter(expression.split_whitespace()).join(" ")
}

/// "a, b, c".
pub(crate) fn names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Words {
    Words::list(names.into_iter().map(|name| verbatim(name.as_ref())))
}

impl Puzzle {
    /// The task of solving it from its start in as few moves as can be.
    pub fn statement(&self) -> Result<Statement> {
        let table = games::expand(self.file().layer(self.case().variant.as_deref())?)?;
        let mut prompt = Prompt {
            puzzle: self,
            table: &table,
            rules: Vec::new(),
            start: Vec::new(),
            goal: Vec::new(),
            answer: Vec::new(),
            conventions: Vec::new(),
            quoted: None,
            terms: Vec::new(),
        };
        self.kind().brief(&mut prompt);
        let glossary = prompt.glossary()?;
        let aim = match self.model_of_rules().has_unit_costs() {
            true => words!(
                "Solve this puzzle in as few moves as possible.",
                "请用最少的步数解开这道谜题。"
            ),
            false => words!(
                "Solve this puzzle at the least total cost. A move costs 1 unless the rules say otherwise.",
                "请用最小的总代价解开这道谜题。除非规则另有说明，每步的代价是 1。"
            ),
        };
        prompt.answer.push(words!(
            "Stop as soon as the goal is reached. Put all the moves in order between <answer> and </answer>, one on each line, with nothing else.",
            "一到达目标就停止。请把全部走法按顺序写在 <answer> 和 </answer> 之间，每行一步，不要写别的内容。"
        ));
        let section = |heading: Words, mark: &str, lines: Vec<Words>| {
            let marked = |line| verbatim(mark).then(line);
            let lines = [heading].into_iter().chain(lines.into_iter().map(marked));
            Words::join(lines, "\n", "\n")
        };
        let goal = match prompt.goal.len() {
            1 => words!("Goal:", "目标："),
            _ => words!("Goal (all of these at once):", "目标（须同时满足）："),
        };
        let sections = [
            Some(aim),
            Some(section(words!("Rules:", "规则："), "- ", prompt.rules)),
            Some(section(words!("Start:", "起始局面："), "", prompt.start)),
            Some(section(goal, "- ", prompt.goal)),
            (!glossary.is_empty()).then(|| section(words!("Notation:", "记号："), "- ", glossary)),
            Some(section(
                words!("How to answer:", "作答方式："),
                "- ",
                prompt.answer,
            )),
        ];
        Ok(Statement {
            text: Words::join(sections.into_iter().flatten(), "\n\n", "\n\n"),
            conventions: prompt.conventions,
        })
    }
}
