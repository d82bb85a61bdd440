//! The RULES section: rules as they are written, and their groups and loops.

use super::expand::expand;
use super::lines::{Line, Word};
use super::names::{Meaning, Names};
use crate::error::Result;
use crate::rule::{Block, Commands, Group, Phase};
use crate::{Error, Key};
use fewest_words::words;
use std::iter::Peekable;

/// The most cells that all rules may have together, once they are expanded.
const MOST_RULE_CELLS: usize = 300_000;

/// The word before a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Modifier {
    Plain,
    No,
    Stationary,
    Marked(Key),
    /// So many quarter turns clockwise from the rule's direction.
    Relative(usize),
    Several(Directions),
}

/// A word for several directions. The right side may repeat it to mean the one that matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Directions {
    Moving,
    Orthogonal,
    Horizontal,
    Vertical,
    Parallel,
    Perpendicular,
}

impl Directions {
    pub fn keys(self, rule: Key) -> &'static [Key] {
        match (self, rule.is_horizontal()) {
            (Self::Moving, _) => &Key::ALL,
            (Self::Orthogonal, _) => &Key::ALL[..4],
            (Self::Horizontal, _) | (Self::Parallel, true) | (Self::Perpendicular, false) => {
                &Key::ALL[2..4]
            }
            _ => &Key::ALL[..2],
        }
    }
}

fn modifier(word: &str) -> Option<Modifier> {
    Some(match word {
        "no" => Modifier::No,
        "stationary" => Modifier::Stationary,
        ">" => Modifier::Relative(0),
        "v" => Modifier::Relative(1),
        "<" => Modifier::Relative(2),
        "^" => Modifier::Relative(3),
        "moving" => Modifier::Several(Directions::Moving),
        "orthogonal" => Modifier::Several(Directions::Orthogonal),
        "horizontal" => Modifier::Several(Directions::Horizontal),
        "vertical" => Modifier::Several(Directions::Vertical),
        "parallel" => Modifier::Several(Directions::Parallel),
        "perpendicular" => Modifier::Several(Directions::Perpendicular),
        _ => Modifier::Marked(Key::ALL.into_iter().find(|key| key.name() == word)?),
    })
}

/// Names made with `and`, and properties after `no`, are spelled out as objects.
pub(super) type Term = (Modifier, Meaning);

/// A cell of the left side, with the same cell of the right side.
#[derive(Clone, Default)]
pub(super) struct Pair {
    pub is_ellipsis: bool,
    pub left: Vec<Term>,
    pub right: Vec<Term>,
}

#[derive(Default)]
pub(super) struct Written {
    pub directions: Vec<Key>,
    pub rows: Vec<Vec<Pair>>,
    /// False where no pattern follows the arrow.
    pub replaces: bool,
    pub commands: Commands,
    pub is_late: bool,
    pub is_rigid: bool,
    joins_group: bool,
}

type Tokens<'a> = Peekable<std::slice::Iter<'a, Word>>;

/// `None` for an ellipsis.
type WrittenCell = Option<Vec<Term>>;

fn unexpected(word: &Word) -> Error {
    let text = &word.text;
    if matches!(text.as_str(), "random" | "randomdir") {
        return word.error(words!(
            "`{text}` needs chance, and Fewest solves only games without it",
            "`{text}` 需要随机数，而 Fewest 只能求解没有随机因素的游戏"
        ));
    }
    let hint = words!(
        "a rule looks like `[ > Player | Crate ] -> [ > Player | > Crate ]`",
        "规则的写法如 `[ > Player | Crate ] -> [ > Player | > Crate ]`"
    );
    (word.error(words!(
        "`{text}` does not belong here",
        "这里不应出现 `{text}`"
    )))
    .hint(hint)
}

impl Written {
    fn read(line: &Line, names: &Names) -> Result<Self> {
        let mut words = line.words(&["[", "]", "|", "->"]);
        let mut rule = Self::default();
        if let Some(rest) = words[0].text.strip_prefix('+') {
            words[0].text = rest.to_owned();
            rule.joins_group = true;
        }
        // Games in the wild have commands within the right side's cells, and they count.
        let arrow = words.iter().take_while(|word| word.text != "->").count();
        let end = words.iter().rposition(|word| word.text == "]").unwrap_or(0);
        let is_command =
            |it: &mut Word| command(&it.text).is_some() && names.get(&it.text).is_none();
        let inner = Vec::from_iter(words.extract_if(arrow..end.max(arrow), is_command));
        drop_strays(&mut words);
        let tokens = &mut words.iter().peekable();
        while let Some(word) = tokens.next_if(|word| word.text != "[") {
            rule.read_prefix(word)?;
        }
        let left = read_side(tokens, line, names)?;
        match tokens.next() {
            Some(arrow) if arrow.text == "->" => {}
            Some(other) => return Err(unexpected(other)),
            None => return Err(line.error(words!("this rule has no `->`", "这条规则缺少 `->`"))),
        }
        let right = read_side(tokens, line, names)?;
        for word in inner.iter().chain(tokens) {
            rule.commands
                .add(command(&word.text).ok_or_else(|| unexpected(word))?);
        }
        rule.replaces = !right.is_empty();
        let shape = |side: &[Vec<WrittenCell>]| {
            Vec::from_iter(
                side.iter()
                    .map(|row| Vec::from_iter(row.iter().map(Option::is_some))),
            )
        };
        if rule.replaces && shape(&left) != shape(&right) {
            return Err(line.error(words!(
                "the two sides of a rule need the same brackets, cells and ellipses",
                "规则两边的方括号、格子和省略号必须一一对应"
            )));
        }
        for (index, row) in left.into_iter().enumerate() {
            let pair = |(column, cell): (usize, WrittenCell)| Pair {
                is_ellipsis: cell.is_none(),
                left: cell.unwrap_or_default(),
                right: (right.get(index).and_then(|row| row[column].clone())).unwrap_or_default(),
            };
            rule.rows
                .push(row.into_iter().enumerate().map(pair).collect());
        }
        Ok(rule)
    }

    fn read_prefix(&mut self, word: &Word) -> Result<()> {
        use Directions::{Horizontal, Orthogonal, Vertical};
        match (word.text.as_str(), modifier(&word.text)) {
            ("+", _) => self.joins_group = true,
            ("late", _) => self.is_late = true,
            ("rigid", _) => self.is_rigid = true,
            (_, Some(Modifier::Marked(key))) if key != Key::Action => self.directions.push(key),
            (_, Some(Modifier::Several(several @ (Horizontal | Vertical | Orthogonal)))) => {
                self.directions.extend(several.keys(Key::Up));
            }
            _ => return Err(unexpected(word)),
        }
        Ok(())
    }
}

fn command(word: &str) -> Option<Commands> {
    let is_sound = |text: &str| {
        text.strip_prefix("sfx")
            .is_some_and(|it| it.parse::<u8>().is_ok())
    };
    Some(match word {
        "again" => Commands::AGAIN,
        "cancel" => Commands::CANCEL,
        "checkpoint" => Commands::CHECKPOINT,
        "restart" => Commands::RESTART,
        "win" => Commands::WIN,
        text if text == "message" || is_sound(text) => Commands::default(),
        _ => return None,
    })
}

/// Takes out the slips that the language passes over: a direction between two patterns, and a `[`
/// before the arrow.
fn drop_strays(words: &mut Vec<Word>) {
    words.retain(|word| !word.text.is_empty());
    let is_stray = |three: &[Word]| match [0, 1, 2].map(|i| three[i].text.as_str()) {
        ["]" | "->", word, "["] => modifier(word).is_some(),
        texts => texts == ["]", "[", "->"],
    };
    let strays = Vec::from_iter(words.windows(3).map(is_stray));
    let mut strays = [false].into_iter().chain(strays);
    words.retain(|_| strays.next() != Some(true));
}

fn read_side(tokens: &mut Tokens, line: &Line, names: &Names) -> Result<Vec<Vec<WrittenCell>>> {
    let mut rows = Vec::new();
    while tokens.next_if(|word| word.text == "[").is_some() {
        let mut row = Vec::new();
        loop {
            row.push(read_cell(tokens, names)?);
            match tokens.next() {
                Some(word) if word.text == "|" => {}
                Some(word) if word.text == "]" => break,
                Some(word) => return Err(unexpected(word)),
                None => return Err(line.error(words!("a `]` is missing", "缺少 `]`"))),
            }
        }
        let runs = Vec::from_iter(row.split(Option::is_none));
        if runs.len() > 3 || runs.iter().any(|run| run.is_empty()) {
            return Err(line.error(words!(
                "an ellipsis needs a cell on each side, and a pair of brackets may have two at most",
                "省略号的两边都要有格子，而且一对方括号里最多只能有两个省略号"
            )));
        }
        rows.push(row);
    }
    Ok(rows)
}

fn read_cell(tokens: &mut Tokens, names: &Names) -> Result<WrittenCell> {
    if tokens.next_if(|word| word.text == "...").is_some() {
        return Ok(None);
    }
    let is_inside = |word: &&Word| !matches!(word.text.as_str(), "|" | "]" | "[" | "->" | "...");
    let mut terms = Vec::new();
    while let Some(word) = tokens.next_if(is_inside) {
        let (modifier, name) = match modifier(&word.text) {
            Some(modifier) => (
                modifier,
                tokens.next_if(is_inside).ok_or_else(|| unexpected(word))?,
            ),
            None => (Modifier::Plain, word),
        };
        if matches!(name.text.as_str(), "random" | "randomdir") {
            return Err(unexpected(name));
        }
        match (modifier, names.meaning(name)?) {
            (Modifier::No, Meaning::Aggregate(_)) => {
                return Err(name.error(words!(
                    "`no` cannot go before a name made with `and`",
                    "`no` 不能用在以 `and` 定义的名字前面"
                )));
            }
            (Modifier::No, meaning) | (_, meaning @ Meaning::Aggregate(_)) => {
                let members = names.members(meaning).into_iter();
                terms.extend(members.map(|object| (modifier, Meaning::Object(object))));
            }
            term => terms.push(term),
        }
    }
    Ok(Some(terms))
}

/// The rules before movement, and the late ones.
pub(super) fn read(lines: &[&Line], names: &Names) -> Result<[Phase; 2]> {
    let mut phases = [Phase(Vec::new()), Phase(Vec::new())];
    // The lines at which the present group and loop began, and those of each phase's last ones.
    let (mut group, mut open_loop) = (0, None::<&Line>);
    let (mut last_groups, mut last_loops) = ([None; 2], [None; 2]);
    let (mut rigid_groups, mut room) = (0, MOST_RULE_CELLS);
    let unpaired = |line: &Line| {
        line.error(words!(
            "`startloop` and `endloop` go in pairs, and one loop cannot be inside another",
            "`startloop` 和 `endloop` 必须成对出现，而且不能嵌套"
        ))
    };
    for &line in lines {
        match (line.text().to_lowercase().as_str(), open_loop) {
            ("startloop", None) => open_loop = Some(line),
            ("endloop", Some(_)) => open_loop = None,
            ("startloop" | "endloop", _) => return Err(unpaired(line)),
            _ => {
                let written = Written::read(line, names)?;
                let phase = usize::from(written.is_late);
                group = if written.joins_group {
                    group
                } else {
                    line.number
                };
                let blocks = &mut phases[phase].0;
                if last_groups[phase].replace(group) != Some(group) {
                    let this_loop = open_loop.map(|line| line.number);
                    if last_loops[phase].replace(this_loop) != Some(this_loop) {
                        let (groups, is_loop) = (Vec::new(), this_loop.is_some());
                        blocks.push(Block { groups, is_loop });
                    }
                    let (rules, rigid_bit, last) = (Vec::new(), 0, blocks.len() - 1);
                    blocks[last].groups.push(Group { rules, rigid_bit });
                }
                let group = blocks.last_mut().and_then(|block| block.groups.last_mut());
                let group = group.expect("the group has been opened");
                group
                    .rules
                    .extend(expand(&written, line, names, &mut room)?);
                if written.is_rigid && !written.is_late && group.rigid_bit == 0 {
                    group.rigid_bit = 1_u32.checked_shl(rigid_groups).ok_or_else(|| {
                        line.error(words!(
                            "a game may have at most 32 groups of rigid rules",
                            "一个游戏最多能有 32 组 rigid 规则"
                        ))
                    })?;
                    rigid_groups += 1;
                }
            }
        }
    }
    open_loop.map_or(Ok(phases), |line| Err(unpaired(line)))
}
