//! A file's rules on the levels of other files, as a pack whose variants are `1`, `2` and so on.
//!
//! Spans treat the files as one text, with the rules first, so an error can point into any of them.

use super::{PuzzleFile, format_of};
use crate::formats::games::Grid;
use crate::formats::import::{Drawing, drawings};
use crate::kinds::names::strings_in;
use crate::language::error::{Result, Span};
use crate::language::file::write::top_level;
use crate::language::file::{Data, Item, Source, Table, Text, check_size, decode, normalized};
use crate::{Error, words};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

#[derive(Debug, Default)]
pub(super) struct LevelFiles {
    /// Each with the offset at which its spans begin.
    files: Vec<(usize, Arc<Source>)>,
    /// Why a level, by its index, has no picture.
    unread: HashMap<usize, Error>,
    /// The pack as one puzzle file, written when it is first asked for.
    text: OnceLock<String>,
}

impl PuzzleFile {
    /// These rules, or those of one variant, on every level in `files`, which are names and contents.
    /// The file's own levels and claims are left out.
    pub fn with_levels(&self, variant: Option<&str>, files: &[(String, Vec<u8>)]) -> Result<Self> {
        let rules = self
            .rules_for_levels(variant)
            .map_err(|error| self.located(error))?;
        let has_sign = |sign: &str| {
            let legend = rules.entries("legend").unwrap_or_default();
            legend.iter().any(|entry| entry.key.as_str() == sign)
        };
        let (mut all_text, mut found) = (self.source.text.clone(), LevelFiles::default());
        let mut levels = Vec::new();
        for (name, bytes) in files {
            let in_file = |error: Error| error.continued(words!(" ({name})", "（{name}）"));
            let text = check_size(bytes.len())
                .and_then(|()| decode(bytes))
                .map_err(in_file)?;
            all_text.push('\n');
            let offset = all_text.len();
            all_text += &text;
            let source = Arc::new(Source {
                name: name.clone(),
                text,
            });
            for drawing in drawings(name, &source.text, has_sign)? {
                if let Some(Err(error)) = &drawing.redrawn {
                    let error = error.clone().at(drawing.span).within(&source);
                    found.unread.insert(levels.len(), error);
                }
                let name = Text::outside(&(levels.len() + 1).to_string());
                levels.push((name, level_keys(drawing, offset, &all_text)));
            }
            found.files.push((offset, source));
        }
        if levels.is_empty() {
            return Err(Error::new(words!(
                "no file of levels is given",
                "没有给出关卡文件"
            )));
        }
        Ok(Self {
            base: self.with_absent_names(rules, &levels),
            variant_index: Arc::new(index_of(&levels)),
            variants: levels.into(),
            pack_names: Arc::default(),
            is_complete: Arc::default(),
            level_files: Some(Arc::new(found)),
            ..self.clone()
        })
    }

    fn rules_for_levels(&self, variant: Option<&str>) -> Result<Table> {
        let mut rules = self.layer_as_written(variant)?;
        let is_board = format_of(&rules).is_ok_and(|format| format.name == "board");
        let has = |table: &Table, key| table.get(key).is_some();
        let says_moves = |table: &Table| has(table, "game") || has(table, "moves");
        let chosen = self.variants.iter().find(|(_, table)| says_moves(table));
        if let Some((name, _)) = chosen.filter(|_| !says_moves(&rules)) {
            let cause = words!(
                "this file has rules only with one of its variants",
                "这个文件要选定一个变体才有完整的规则"
            );
            return Err(Error::new(cause).hint(words!(
                "add `--variant {name}`",
                "请加上 `--variant {name}`"
            )));
        }
        if self.is_imported() || !is_board && !has(&rules, "game") {
            let cause = words!(
                "`--levels` needs a puzzle file with a board or a ready-made game",
                "`--levels` 需要一个棋盘类或现成游戏的谜题文件"
            );
            return Err(Error::new(cause).hint(words!(
                "give one, if only the line game = \"NAME\"; for other starts of this puzzle, use `--starts`",
                "请给出这样的文件，哪怕只有 game = \"名字\" 一行；要换这个谜题的起始局面，请用 `--starts`"
            )));
        }
        // Without its floor, a level may be solved at once: there is no goal square left to fill.
        let floor = self
            .variants
            .iter()
            .find_map(|(_, table)| table.get("floor"));
        let draws_floor = ["floor", "legend", "game"]
            .into_iter()
            .any(|key| has(&rules, key));
        if let Some(floor) = floor.filter(|_| !draws_floor && variant.is_none()) {
            let cause = words!(
                "these rules are for levels with a `floor`, and a file of levels has one picture for each",
                "这套规则的关卡要有 `floor`，而关卡文件里每一关只有一幅图案"
            );
            return Err(floor.key.error(cause).hint(words!(
                "give the rules a `legend`, so that one picture holds pieces and floor, as in legend = {{ o = \".:o\" }}",
                "请在规则里写上 `legend`，让一幅图案同时表示棋子和地面，例如 legend = {{ o = \".:o\" }}"
            )));
        }
        let is_rule = |item: &&Item| !matches!(&*item.key, "start" | "from" | "expect");
        rules.items = rules.items.iter().filter(is_rule).cloned().collect();
        Ok(rules)
    }

    /// A piece or a floor that only the file's own levels have is still no typing mistake in its rules.
    fn with_absent_names(&self, mut rules: Table, levels: &[(Text, Table)]) -> Table {
        let own = || (self.variants.iter().map(|(_, table)| table)).chain([&self.base]);
        for (key, absent_key) in [("start", "absent_pieces"), ("floor", "absent_floors")] {
            let mut names = BTreeSet::from_iter(own().flat_map(|table| drawn_names(table, key)));
            for table in levels.iter().map(|(_, table)| table).chain([&rules]) {
                if !names.is_empty() {
                    drawn_names(table, key)
                        .iter()
                        .for_each(|name| _ = names.remove(name));
                }
            }
            if names.is_empty() || rules.get("game").is_some() {
                continue;
            }
            let item = |data| item(absent_key, Span::NOWHERE, data);
            let listed = rules.get(absent_key).map_or(&[][..], Item::one_or_more);
            let added = names
                .iter()
                .map(|name| item(Data::Text(Text::outside(name))));
            let list = item(Data::List(listed.iter().cloned().chain(added).collect()));
            let others = rules.items.iter().filter(|item| *item.key != *absent_key);
            rules.items = others.cloned().chain([list]).collect();
        }
        rules
    }

    /// The number of a level that is asked for by its title, or as the only one. Answers name it so,
    /// since the pack's own text knows no other name for it.
    pub fn number_of_level(&self, asked: Option<&str>) -> Option<&str> {
        self.level_files.as_ref()?;
        let index = match asked {
            Some(name) => *self.variant_index.get(&normalized(name))?,
            None => (self.variants.len() == 1).then_some(0)?,
        };
        Some(self.variants[index].0.as_str()).filter(|&number| Some(number) != asked)
    }

    /// An error that points into the file where its span lies.
    pub(super) fn located(&self, error: Error) -> Error {
        let Span { start, end } = error.span();
        let files = self.level_files.as_ref().map_or(&[][..], |it| &it.files);
        match files.iter().rfind(|(offset, _)| *offset <= start) {
            Some((offset, source)) if error.span() != Span::NOWHERE => error
                .moved_to((start - offset..end - offset).into())
                .within(source),
            _ => error.within(&self.source),
        }
    }

    /// The pack as one puzzle file, if its levels are from other files.
    pub(super) fn text_with_levels(&self) -> Option<&str> {
        let lines = |table: &Table| String::from_iter(table.items.iter().map(top_level));
        let level =
            |(name, table): &(Text, Table)| format!("\n[variants.{name}]\n{}", lines(table));
        let write = || lines(&self.base) + &String::from_iter(self.variants.iter().map(level));
        Some(self.level_files.as_ref()?.text.get_or_init(write))
    }
}

impl LevelFiles {
    pub fn check_is_read(&self, index: usize) -> Result<()> {
        self.unread.get(&index).cloned().map_or(Ok(()), Err)
    }
}

fn item(key: &str, span: Span, data: Data) -> Item {
    let key = Text::derived(key, span);
    Item { key, span, data }
}

/// The `start` and the `name` of a level whose file begins at `offset` of `all_text`.
fn level_keys(drawing: Drawing, offset: usize, all_text: &str) -> Table {
    let span = Span::from(drawing.span.start + offset..drawing.span.end + offset);
    let picture = match drawing.redrawn {
        Some(picture) => Text::derived(&picture.unwrap_or_default(), span),
        None => Text::in_file(&all_text[span.start..span.end], span, all_text),
    };
    let name =
        (drawing.title).map(|title| item("name", span, Data::Text(Text::derived(&title, span))));
    let items = name
        .into_iter()
        .chain([item("start", span, Data::Text(picture))]);
    let items = items.collect();
    Table { items, span }
}

/// A level goes by its number, and the first with a title by that too.
fn index_of(levels: &[(Text, Table)]) -> HashMap<String, usize> {
    let numbered = levels.iter().enumerate();
    let titles = numbered.clone().rev().filter_map(|(index, (_, table))| {
        Some((table.get("name")?.text().ok()?.to_string(), index))
    });
    let numbers = numbered.map(|(index, (name, _))| (name.to_string(), index));
    titles.chain(numbers).collect()
}

/// The names in a picture, or those that the expression of a computed one quotes.
fn drawn_names(table: &Table, key: &str) -> Vec<String> {
    let Some(picture) = table.get(key) else {
        return Vec::new();
    };
    let formula = || picture.table().ok()?.get("cell")?.text().ok();
    match Grid::read(picture) {
        Ok(grid) => grid.pieces().into_keys().map(str::to_owned).collect(),
        Err(_) => formula()
            .into_iter()
            .flat_map(|text| strings_in(text))
            .collect(),
    }
}
