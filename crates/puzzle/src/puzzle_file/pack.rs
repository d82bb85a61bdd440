//! Writes a level pack: one case's rules as a file of their own, with a variant for each new start.

use super::unused_keys::unused_keys;
use super::{Case, PuzzleFile};
use crate::language::error::{Result, Span};
use crate::language::file::write::{string, top_level};
use crate::language::file::{Data, Item, Table, Text};
use crate::puzzle::wall_plan::have_same_pieces;
use crate::{Error, Puzzle, WallPlan, formats::games, words};
use fewest_model::Meter;

/// One variant of a level pack.
#[derive(Clone, Debug)]
pub struct PackLevel {
    /// The text of its start or, in a PuzzleScript game, its board.
    pub from: String,
    pub shortest: u64,
    /// Whether it has only one shortest solution.
    pub unique: bool,
    /// The sites of [`Puzzle::wall_plan`] on which it has walls, if it was made with that.
    pub walls: Option<Vec<usize>>,
}

impl Puzzle {
    /// The text of a file with this case's variant, parameters and metric, and these levels.
    pub fn level_pack(&self, levels: &[PackLevel]) -> Result<String> {
        let without = match self.dropped() {
            [] => String::new(),
            names => format!(
                "without = [{}], ",
                Vec::from_iter(names.iter().map(|name| string(name))).join(", ")
            ),
        };
        let claim = |level: &PackLevel| {
            let solutions = if level.unique { ", solutions = 1" } else { "" };
            format!("{without}shortest = {}{solutions}", level.shortest)
        };
        let board = |level| format!("(fewest: {})\n{}", claim(level), level.from);
        if let Some(game) = self.script_with(&Vec::from_iter(levels.iter().map(board)).join("\n")) {
            return Ok(game);
        }
        let plan = levels
            .iter()
            .any(|level| level.walls.is_some())
            .then(|| self.wall_plan())
            .transpose()?;
        let rules = self.own_rules(plan.is_some(), &[])?;
        let mut text: String = rules.items.iter().map(top_level).collect();
        for (level, number) in levels.iter().zip(1..) {
            text += &format!("\n[variants.level-{number}]\n");
            let mut from = Some(&level.from);
            if let Some((plan, walls)) = plan.as_ref().zip(level.walls.as_ref()) {
                // A `start` must suit every goal and leave something to solve, and cannot say whose
                // turn it is. Other levels keep the one with which their walls were compiled.
                let (start, goals) = plan.pictures(walls);
                let is_a_start = level.shortest > 0 && have_same_pieces(&level.from, &start);
                text += &pictures(if is_a_start { &level.from } else { &start }, &goals);
                from = from.filter(|_| !is_a_start);
            }
            text.extend(from.map(|from| format!("from = {}\n", string(from))));
            text += &format!("expect = [{{ {} }}]\n", claim(level));
        }
        Ok(text)
    }

    /// A pack of this puzzle with a remark, which moves none of the lines that claims may name.
    pub fn remarked(&self, pack: &str, remark: &str) -> String {
        match self.script_board() {
            Some(_) => format!("{pack}\n({remark})\n"),
            None => format!("# {remark}\n{pack}"),
        }
    }

    /// # Errors
    /// Unless it is a board on a square grid.
    pub fn wall_plan(&self) -> Result<WallPlan> {
        self.kind().wall_plan(self.start()).ok_or_else(|| {
            Error::new(words!(
                "walls can be placed only in a puzzle of the kind `board`, with a square grid",
                "只有 `board` 类谜题的方格棋盘上才能放墙"
            ))
            .hint(words!("leave out `--walls`", "请去掉 `--walls`"))
        })
    }

    /// The same case with walls on some sites of its plan.
    pub fn with_walls(&self, plan: &WallPlan, sites: &[usize], meter: &Meter) -> Result<Self> {
        let (start, goals) = plan.pictures(sites);
        let rules: String = self
            .own_rules(true, &[])?
            .items
            .iter()
            .map(top_level)
            .collect();
        let text = format!("{rules}[variants.walled]\n{}", pictures(&start, &goals));
        self.sibling(&text, Some("walled"), meter)
    }

    /// A file that was written from this one, compiled without the same mechanics.
    pub(super) fn sibling(&self, text: &str, variant: Option<&str>, meter: &Meter) -> Result<Self> {
        let case = Case {
            variant: variant.map(str::to_owned),
            without: self.dropped().to_vec(),
            ..Case::default()
        };
        PuzzleFile::parse(&self.file().source.name, text.as_bytes())?.compile_within(&case, meter)
    }

    /// The keys in force, less those about the file's own start and those that only other variants
    /// use, and with the names that only other variants draw. With `spells_out_game`, a ready-made game gives way to its keys.
    /// The keys in `left_out` are for the caller to supply.
    pub(super) fn own_rules(&self, spells_out_game: bool, left_out: &[&str]) -> Result<Table> {
        let mut table = self.file().layer(self.case().variant.as_deref())?;
        if spells_out_game {
            table = games::expand(table)?;
            table.items = table
                .items
                .iter()
                .filter(|item| &*item.key != "game")
                .cloned()
                .collect();
        }
        let mut items = table.items.to_vec();
        items.retain(|item| !matches!(&*item.key, "about" | "source" | "from" | "expect"));
        items.retain(|item| !left_out.contains(&item.key.as_str()));
        let item = |key: &str, data| Item {
            key: Text::outside(key),
            span: Span::NOWHERE,
            data,
        };
        if let Some(metric) = self.metric().filter(|_| self.case().metric.is_some()) {
            items.retain(|item| &*item.key != "metric");
            items.push(item("metric", Data::Text(Text::outside(metric))));
        }
        for item in items.iter_mut().filter(|item| &*item.key == "params") {
            if let Data::Table(params) = &mut item.data {
                let set = |(param, (_, value)): (&Item, &(String, i64))| Item {
                    data: Data::Integer(*value),
                    ..param.clone()
                };
                params.items = params.items.iter().zip(self.params()).map(set).collect();
            }
        }
        table.items = items.into();
        // Dropping one key can leave another unused.
        while let Some(unused) = unused_keys(&table)?.first()
            && table.any(&mut |item| item.key.span() == unused.span())
        {
            table.items = without(&table.items, unused.span());
        }
        let mut items = table.items.to_vec();
        for (key, names) in self.kind().absent_names() {
            let list = (names.iter()).map(|name| item(key, Data::Text(Text::outside(name))));
            items.retain(|item| &*item.key != key);
            items.extend((!names.is_empty()).then(|| item(key, Data::List(list.collect()))));
        }
        table.items = items.into();
        Ok(table)
    }
}

/// `items` without the key at `span`, however deep it lies.
fn without(items: &[Item], span: Span) -> std::sync::Arc<[Item]> {
    let pruned = |item: &Item| {
        let mut item = item.clone();
        if let Data::List(items) | Data::Table(Table { items, .. }) = &mut item.data {
            *items = without(items, span);
        }
        item
    };
    let kept = items.iter().filter(|item| item.key.span() != span);
    kept.map(pruned).collect()
}

/// The lines for a level's own start and goals.
fn pictures(start: &str, goals: &[String]) -> String {
    let goals = Vec::from_iter(goals.iter().map(|goal| string(goal))).join(", ");
    let goal = (!goals.is_empty()).then(|| format!("goal = [{goals}]\n"));
    format!("start = {}\n{}", string(start), goal.unwrap_or_default())
}
