//! The `moves`, `then` and `turns` of a board, read and checked but not yet grounded on its cells.

use super::cycles::Cycle;
use super::direction::Directions;
use super::floor::Floor;
use super::geometry::{CellId, Geometry};
use super::grid_keys::follow_move;
use super::pattern::{Pattern, Token};
use super::pattern_syntax::Lexicon;
use super::piece_classes::{Class, PieceClasses, VACANT};
use crate::context::Context;
use crate::context::is_free;
use crate::kinds::variables::{Assignments, Variables};
use crate::language::error::{Result, Span};
use crate::language::expr::Formula;
use crate::language::file::MAX_CELLS;
use crate::language::file::{Data, Item, Table, keys};
use crate::{Error, Words, words};
use fewest_model::{MAX_STEP_COST, Value, ValueSet};
use fewest_scene::{Grid, Layout};
use unicode_segmentation::UnicodeSegmentation;

/// One way of moving. A table with several `how`s gives several.
pub(super) struct Rule {
    pub how: How,
    /// The first values of the pieces that move so, or of those that a flood paints with.
    pub pieces: ValueSet,
    /// Whether the file lists them.
    pub names_pieces: bool,
    pub directions: Directions,
    /// Whether a block also moves along its longer side.
    pub along: bool,
    pub cost: i64,
    pub chain: bool,
    pub free: bool,
    pub name: Option<Words>,
    /// Whether `without` leaves it out. It still says which pieces can exist.
    pub is_dropped: bool,
    /// Whether it stands under `then`.
    pub is_consequence: bool,
    /// Whether its direction is `same`, that of the player's move.
    pub follows_move: bool,
    pub when: Option<Formula>,
    pub set: Option<Assignments>,
    pub leaves: Option<Value>,
    pub together: bool,
    pub mirror: bool,
    pub span: Span,
}

pub(super) enum How {
    Step,
    Jump(Jump),
    Slide,
    Glide { needs_piece: bool },
    Leap(isize, isize),
    Pattern(Pattern),
    Toggle(Toggle),
    Shift,
    Cycle(Cycle),
    Flood { at: Option<CellId> },
    Clear { least: usize, straight: bool },
}

pub(super) struct Toggle {
    /// Rows down and columns right of the tapped cell.
    pub shape: Vec<(isize, isize)>,
    pub cycle: Vec<Value>,
}

pub(super) struct Jump {
    /// Rising.
    pub spans: Vec<usize>,
    pub over: Over,
    pub capture: bool,
}

pub(super) enum Over {
    Other,
    Own,
    These(ValueSet),
}

impl Rule {
    pub fn directions_for(&self, class: &Class) -> Directions {
        let extent = |pick: fn(&(isize, isize)) -> isize| {
            let along = || class.shape.iter().map(pick);
            along().max().unwrap_or(0) - along().min().unwrap_or(0)
        };
        match extent(|part| part.0).cmp(&extent(|part| part.1)) {
            std::cmp::Ordering::Greater if self.along => self.directions.or(Directions::VERTICAL),
            std::cmp::Ordering::Less if self.along => self.directions.or(Directions::HORIZONTAL),
            _ => self.directions,
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.how {
            How::Pattern(pattern) => Some(pattern),
            _ => None,
        }
    }

    /// Whether it takes one piece from one cell to another.
    pub fn moves_one_piece(&self) -> bool {
        !self.together
            && matches!(
                self.how,
                How::Step | How::Jump(_) | How::Slide | How::Glide { .. } | How::Leap(..)
            )
    }

    pub fn has_directions(&self) -> bool {
        !matches!(self.how, How::Cycle(_)) && !self.acts_on_regions()
    }

    pub fn acts_on_regions(&self) -> bool {
        matches!(self.how, How::Flood { .. } | How::Clear { .. })
    }

    /// Whether it is a move that this case has.
    pub fn is_played(&self) -> bool {
        !self.is_consequence && !self.is_dropped
    }

    /// Whether it may take a piece out through an exit.
    pub fn can_exit(&self) -> bool {
        !self.is_consequence && matches!(self.how, How::Step | How::Slide | How::Glide { .. })
    }

    /// Whether its `when` or its `set` reads a name.
    pub fn reads(&self, name: &str) -> bool {
        let mut formulas = self
            .when
            .iter()
            .chain(self.set.iter().flat_map(Assignments::formulas));
        formulas.any(|formula| formula.uses(name))
    }

    pub fn captures(&self) -> bool {
        matches!(self.how, How::Jump(Jump { capture: true, .. }))
    }
}

/// The entries of `moves` and `then` that are tables.
pub(super) fn move_tables(table: &Table) -> impl Iterator<Item = &Table> {
    tables_under(table, "moves").chain(tables_under(table, "then"))
}

pub(super) fn tables_under<'t>(
    table: &'t Table,
    key: &str,
) -> impl Iterator<Item = &'t Table> + use<'t> {
    let entries = table.get(key).map_or(&[][..], Item::one_or_more);
    entries.iter().filter_map(|entry| entry.table().ok())
}

pub(super) struct RuleReader<'a> {
    pub context: &'a Context,
    pub geometry: &'a Geometry,
    pub layout: &'a Layout,
    pub variables: &'a Variables,
    /// What each cell holds at the file's start.
    pub start: &'a [Value],
    pub classes: &'a PieceClasses,
    pub floor: &'a Floor,
    pub lexicon: &'a Lexicon,
}

impl RuleReader<'_> {
    pub fn rules(&self) -> Result<Vec<Rule>> {
        let moves = self
            .context
            .table
            .require("moves", "moves = [\"step\", \"jump\"]")?;
        at_least_one(moves)?;
        let mut rules = self.rules_under(moves)?;
        self.check_free_moves(&rules, moves)?;
        if let Some(then) = self.context.table.get("then") {
            rules.extend(self.rules_under(then)?);
        }
        self.check_mixes(&rules)?;
        Ok(rules)
    }

    fn rules_under(&self, list: &Item) -> Result<Vec<Rule>> {
        let is_consequence = list.key.as_str() == "then";
        let mut rules = Vec::new();
        for entry in list.one_or_more() {
            let Data::Table(table) = &entry.data else {
                let bare = Table {
                    items: [].into(),
                    span: entry.span,
                };
                rules.push(self.rule(
                    self.how(entry, &bare, is_consequence)?,
                    &bare,
                    is_consequence,
                )?);
                continue;
            };
            if let (None, Some(pattern)) = (table.get("how"), table.get("pattern")) {
                rules.push(self.rule(self.pattern(pattern, table)?, table, is_consequence)?);
                continue;
            }
            let hows = table.require("how", "how = \"step\"")?;
            if let Some(pattern) = table.get("pattern") {
                let cause = words!(
                    "a move has `how` or `pattern`, not both",
                    "一种走法不能同时有 `how` 和 `pattern`"
                );
                return Err(pattern
                    .key
                    .error(cause)
                    .hint(words!("give each a table of its own", "请分成两个表来写")));
            }
            for how in at_least_one(hows)? {
                rules.push(self.rule(
                    self.how(how, table, is_consequence)?,
                    table,
                    is_consequence,
                )?);
            }
        }
        Ok(rules)
    }

    /// The first values of each group's pieces. Empty where there are no turns.
    pub fn turns(&self) -> Result<Vec<ValueSet>> {
        let Some(turns) = self.context.table.get("turns") else {
            return Ok(Vec::new());
        };
        turns.list()?;
        let groups = at_least_one(turns)?.iter();
        groups.map(|group| self.classes.listed(group)).collect()
    }

    /// The first values of a table's `pieces`; by default, of all.
    pub fn movers(&self, table: &Table) -> Result<ValueSet> {
        match table.get("pieces") {
            Some(list) => self.classes.listed(list),
            None => Ok(self.classes.all.iter().map(|class| class.first).collect()),
        }
    }

    fn rule(&self, how: How, table: &Table, is_consequence: bool) -> Result<Rule> {
        self.context
            .spend(30 + self.classes.names.len(), table.span)?;
        let pieces = match (&how, table.get("pieces")) {
            (How::Flood { .. }, None) => self
                .start
                .iter()
                .copied()
                .filter(|&value| value != VACANT)
                .collect(),
            _ => self.movers(table)?,
        };
        let cost = |item| self.context.integer_within(item, 1..=MAX_STEP_COST as i64);
        let cost = table.get("cost").map_or(Ok(1), cost)?;
        let directions = match how {
            How::Leap(..) => Directions::of(self.layout.grid),
            _ => Directions::usual(self.layout.grid),
        };
        let is_walk =
            self.context.metric == Some("push") && matches!(how, How::Step) && !is_consequence;
        let name = table.get("name").map(Item::words).transpose()?;
        let when = table
            .get("when")
            .map(|item| self.context.formula(item.text()?));
        let mut rule = Rule {
            how,
            pieces,
            names_pieces: table.get("pieces").is_some(),
            directions,
            along: false,
            cost,
            chain: table.flag("chain")?,
            free: is_free(table)? || is_walk,
            is_dropped: name
                .as_ref()
                .is_some_and(|name| !self.context.mechanics.keeps(name)),
            name,
            is_consequence,
            follows_move: false,
            when: when.transpose()?,
            set: table.get("set").map(|item| self.set(item)).transpose()?,
            leaves: table
                .get("leaves")
                .map(|item| self.placed_piece(item))
                .transpose()?,
            together: table.flag("together")?,
            mirror: table.flag("mirror")?,
            span: table.span,
        };
        if let Some(list) = table.get("directions") {
            self.direct(&mut rule, list)?;
        }
        if let (Some(pattern), Some(list)) = (rule.pattern(), table.get("pieces"))
            && let (Token::Piece(name), span) = pattern.mover()
            && self
                .classes
                .first_value(name, *span)?
                .is_some_and(|value| !rule.pieces.contains(value))
        {
            let cause = words!(
                "this pattern is a move of `{name}`, which `pieces` leaves out",
                "这个模式是 `{name}` 的走法，但 `pieces` 里没有它"
            );
            return Err(list.error(cause).hint(words!(
                "`pieces` limits the first piece of a pattern; name the others in the pattern itself",
                "`pieces` 只限制模式里的第一个棋子；其他棋子请直接写在模式里" )));
        }
        self.check_grid_keys(&rule, table)?;
        Ok(rule)
    }

    fn direct(&self, rule: &mut Rule, list: &Item) -> Result<()> {
        let possible = Directions::of(self.layout.grid);
        rule.directions = Directions::default();
        for item in at_least_one(list)? {
            if item.is_word("same") {
                return follow_move(rule, list, item);
            }
            let word = item.word(keys::DIRECTIONS)?;
            let directions = Directions::named(word).and(possible);
            rule.directions = rule.directions.or(directions);
            rule.along |= word == "along";
            if word == "along" && !self.layout.blocks {
                let cause = words!(
                    "only a block has a longer side to move along",
                    "只有滑块才能沿长边移动"
                );
                return Err(item
                    .error(cause)
                    .hint(words!("add `blocks = true`", "请加上 `blocks = true`")));
            }
            if word != "along" && directions.is_empty() {
                let cause = words!(
                    "this grid has no direction `{word}`",
                    "这种棋盘没有 `{word}` 方向"
                );
                return Err(item
                    .error(cause)
                    .suggest("", possible.iter().map(|way| way.name())));
            }
        }
        Ok(())
    }

    fn how(&self, word: &Item, table: &Table, is_consequence: bool) -> Result<How> {
        if word.text()?.contains("->") {
            let cause = words!("a pattern needs a table", "模式要写在表里");
            let text = word.text()?;
            return Err(word.error(cause).hint(words!(
                "write {{ pattern = \"{text}\" }}",
                "请写成 {{ pattern = \"{text}\" }}"
            )));
        }
        Ok(match word.word(keys::HOWS)? {
            "step" => How::Step,
            "clear" if !self.layout.blocks => self.clear(table)?,
            how if is_consequence && how != "clear" => {
                let cause = words!("a consequence cannot `{how}`", "连锁反应不能用 `{how}`");
                return Err(word.error(cause).hint(words!(
                    "use how = \"step\", how = \"clear\" or a pattern: each is repeated for as long as it matches",
                    "请用 how = \"step\"、how = \"clear\" 或模式：只要还能匹配，它就会一直重复"
                )));
            }
            "slide" => How::Slide,
            "glide" => How::Glide {
                needs_piece: table.word("stop", &["any", "piece"])? == "piece",
            },
            _ if self.layout.blocks => return Err(not_for_blocks(word)),
            "jump" => How::Jump(self.jump(table)?),
            "toggle" => How::Toggle(self.toggle(table)?),
            "shift" => How::Shift,
            "flood" => self.flood(table)?,
            "cycle" => How::Cycle(self.cycle(table)?),
            _ => self.leap(word, table)?,
        })
    }

    fn jump(&self, table: &Table) -> Result<Jump> {
        let mut spans = vec![1];
        if let Some(item) = table.get("span") {
            let given = self.context.integer_or_integers(item)?;
            if given.is_empty() || given.iter().any(|&span| span < 1) {
                let cause = words!(
                    "a jump passes over at least one piece",
                    "跳跃至少要越过一个棋子"
                );
                return Err(item
                    .error(cause)
                    .hint(words!("give numbers from 1", "请写不小于 1 的数")));
            }
            spans = given
                .iter()
                .map(|&span| span.min(MAX_CELLS as i64) as usize)
                .collect();
            spans.sort_unstable();
            spans.dedup();
        }
        let is_name = |text: &str| self.classes.id(text).is_some();
        let over = match table.get("over") {
            Some(item) if item.is_word("other") => Over::Other,
            Some(item) if item.is_word("own") => Over::Own,
            Some(item) if !item.is_word("any") => {
                if item.text().is_ok_and(|text| !is_name(text)) {
                    item.word(&["any", "other", "own"])?;
                }
                Over::These(self.classes.listed(item)?)
            }
            _ => Over::These(self.classes.occupied()),
        };
        let capture = table.flag("capture")?;
        Ok(Jump {
            spans,
            over,
            capture,
        })
    }

    fn leap(&self, word: &Item, table: &Table) -> Result<How> {
        if !matches!(self.layout.grid, Grid::Square | Grid::Ring) {
            let cause = words!(
                "a leap needs rows and columns",
                "`leap` 只能用在有行有列的棋盘上"
            );
            let hint = words!(
                "on this grid use `jump` or a `pattern`",
                "这种棋盘请改用 `jump` 或 `pattern`"
            );
            return Err(word.error(cause).hint(hint));
        }
        let item = table.require("by", "{ how = \"leap\", by = [1, 2] }")?;
        let side = |length: i64| length.unsigned_abs().min(1 << 30) as isize;
        match self.context.integers(item)?[..] {
            [a, b] if (a, b) != (0, 0) => Ok(How::Leap(side(a), side(b))),
            _ => Err(item
                .error(words!(
                    "`by` needs two numbers, not both 0",
                    "`by` 需要两个数，且不能都是 0"
                ))
                .hint(words!("a knight leaps by [1, 2]", "例如马走日是 [1, 2]"))),
        }
    }

    fn pattern(&self, item: &Item, table: &Table) -> Result<How> {
        if self.layout.blocks {
            return Err(not_for_blocks(item));
        }
        let pattern = Pattern::parse(item.text()?, self.lexicon)?;
        if table.get("set").is_none() {
            pattern.check_changes()?;
        }
        for (name, span) in pattern.floors.iter().flatten() {
            self.floor.check(name, *span)?;
        }
        for (name, span) in pattern.needed_names() {
            let is_cell = |part: &str| ".?{}".contains(part) || self.classes.id(part).is_some();
            self.classes.first_value(name, span).map_err(|error| {
                if !name.graphemes(true).all(is_cell) && !name.contains('{') {
                    return error;
                }
                Error::new(words!(
                    "this pattern is written without spaces",
                    "这个模式没有用空格隔开"
                ))
                .at(span)
                .hint(words!(
                    "put a space between its cells",
                    "请在各格之间加上空格"
                ))
            })?;
        }
        Ok(How::Pattern(pattern))
    }
}

fn at_least_one(list: &Item) -> Result<&[Item]> {
    let key = &list.key;
    match list.one_or_more() {
        [] => Err(list
            .error(words!("`{key}` is empty", "`{key}` 是空的"))
            .hint(words!("it needs at least one entry", "至少需要一项"))),
        entries => Ok(entries),
    }
}

fn not_for_blocks(item: &Item) -> Error {
    item.error(words!("blocks cannot move this way", "滑块不能这样移动"))
        .hint(words!(
            "with `blocks = true`, use `step`, `slide` or `glide`",
            "`blocks = true` 时只能用 `step`、`slide` 或 `glide`"
        ))
}
