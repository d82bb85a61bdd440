//! A puzzle file: its keys checked, its variants laid over it, and its cases compiled.

mod claims;
mod completeness;
mod full_text;
mod layers;
mod level_files;
mod pack;
mod script;
mod unused_keys;
mod variations;

pub use claims::{Claim, Shortest};
pub use pack::PackLevel;
pub use variations::Variations;

use crate::context::mechanics::Mechanics;
use crate::context::{Context, PackNames, Param};
use crate::formats::import::{FileFormat, Import, Level, Original, convert, no_car_to_name};
use crate::language::error::{Result, Span};
use crate::language::expr::Compiler;
use crate::language::file::{Data, Item, Source, Table, Text, check_size, normalized, syntax};
use crate::{Error, Puzzle, context::colours, context::own_names, formats::games, words};
use fewest_model::Meter;
use layers::{format_of, layers, metric, overlay, params};
use level_files::LevelFiles;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// Which of a file's puzzles is meant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    pub variant: Option<String>,
    /// Values in place of the file's own. The last for a name wins.
    pub params: Vec<(String, i64)>,
    pub metric: Option<String>,
    /// The text of a position to start from.
    pub from: Option<String>,
    /// The names of the moves and consequences to leave out.
    pub without: Vec<String>,
    /// Whether the file may lack a goal, as for exploring.
    pub goal_optional: bool,
}

/// A file whose syntax and keys are sound, in every variant.
#[derive(Clone, Debug)]
pub struct PuzzleFile {
    source: Arc<Source>,
    base: Table,
    variants: Arc<[(Text, Table)]>,
    variant_index: Arc<HashMap<String, usize>>,
    original: Option<Arc<Original>>,
    /// Where its variants come from, if they are the levels of other files.
    level_files: Option<Arc<LevelFiles>>,
    pack_names: Arc<PackNames>,
    is_complete: Arc<OnceLock<bool>>,
    /// The car to free, given from outside a file of `game = "rush-hour"`.
    car: Option<char>,
    /// The game, if the source is PuzzleScript.
    script: Option<Arc<fewest_script::Game>>,
}

impl PuzzleFile {
    /// Reads a puzzle file, or a file in another format that can be told from its text.
    /// `name` is what errors call the file.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::import(name, bytes, &Import::default())
    }

    /// Reads a file in any format. Several puzzles become the variants `1`, `2` and so on.
    pub fn import(name: &str, bytes: &[u8], import: &Import) -> Result<Self> {
        Self::import_with(name, bytes, import, None)
    }

    /// As [`Self::import`], with another `goal` for sliding tiles: `spiral`, or a position.
    pub fn import_with(
        name: &str,
        bytes: &[u8],
        import: &Import,
        goal: Option<&str>,
    ) -> Result<Self> {
        let (source, format, original) = convert(name, bytes, import, goal)?;
        let read = || {
            if format == FileFormat::PuzzleScript {
                return Self::of_script(&source);
            }
            syntax::check_room(&source.text, import.memory)?;
            let root = syntax::parse(&source.text)?;
            let (base, mut variants) = layers(&root)?;
            let count = original
                .as_ref()
                .map(|it| it.levels.len())
                .filter(|&count| count > 1);
            let unread = Table {
                items: [].into(),
                span: base.span,
            };
            let level = |number: usize| (Text::outside(&number.to_string()), unread.clone());
            variants.extend((1..=count.unwrap_or(0)).map(level));
            let file = Self {
                original: original.map(Arc::new),
                car: import.car,
                ..Self::new(&source, base, variants)
            };
            if !file.is_imported() {
                let mut tables = file
                    .variants
                    .iter()
                    .map(|(_, table)| table)
                    .chain([&file.base]);
                if import.car.is_some() && !tables.any(games::has_cars) {
                    return Err(no_car_to_name());
                }
                file.check_for_unused_keys()?;
            }
            Ok(file)
        };
        read().map_err(|error: Error| error.within(&source))
    }

    fn new(source: &Arc<Source>, base: Table, variants: Vec<(Text, Table)>) -> Self {
        let names = variants.iter().map(|(name, _)| name.to_string());
        Self {
            source: source.clone(),
            base,
            variant_index: Arc::new(names.zip(0..).collect()),
            variants: variants.into(),
            original: None,
            level_files: None,
            pack_names: Arc::default(),
            is_complete: Arc::default(),
            car: None,
            script: None,
        }
    }

    /// Whether it is in another format, or has its levels from other files.
    pub fn is_imported(&self) -> bool {
        self.original.is_some() || self.script.is_some() || self.level_files.is_some()
    }

    /// [`Self::text`], provided that it holds every puzzle of the original and can be read back;
    /// or one puzzle of an imported collection as a file of its own. A ready-made game is written out.
    pub fn export(&self, variant: Option<&str>) -> Result<String> {
        if self.script.is_some() {
            return Err(crate::kinds::script::no_other_form());
        }
        self.layer(variant)?;
        if let (Some(original), Some((level, source))) = (&self.original, self.level(variant)) {
            let keys = level
                .keys
                .as_ref()
                .map_err(|error| error.clone().within(source))?;
            return Ok([original.rules, keys].concat());
        }
        if variant.is_some() && self.level_files.is_some() {
            let lines = self
                .expanded_lines(variant)
                .map_err(|it| self.located(it))?;
            return Ok(lines.into_iter().map(|(_, line)| line).collect());
        }
        self.check_levels()?;
        let text = match self
            .variants
            .iter()
            .map(|(_, table)| table)
            .chain([&self.base])
            .any(|table| table.get("game").is_some())
        {
            true => self.without_games().map_err(|error| self.located(error))?,
            false => self.text().to_owned(),
        };
        check_size(text.len())?;
        Ok(text)
    }

    /// The first puzzle of an imported file that could not be converted.
    fn check_levels(&self) -> Result<()> {
        if let Some(original) = &self.original
            && let Some(error) = original
                .levels
                .iter()
                .find_map(|level| level.keys.as_ref().err())
        {
            return Err(error.clone().within(&original.source));
        }
        let files = self.level_files.iter();
        files
            .flat_map(|files| (0..self.variants.len()).map(|it| files.check_is_read(it)))
            .collect()
    }

    /// The puzzle of an imported file that a variant stands for, and that file.
    pub(crate) fn level(&self, variant: Option<&str>) -> Option<(&Level, &Arc<Source>)> {
        let original = self.original.as_ref()?;
        Some((original.level(variant)?, &original.source))
    }

    /// The file as decoded, or as converted from another format.
    pub fn text(&self) -> &str {
        let pack = self.original.as_ref().and_then(|it| it.pack());
        pack.or(self.text_with_levels())
            .unwrap_or(&self.source.text)
    }

    /// The file as decoded, before any conversion.
    pub fn original_text(&self) -> &str {
        let original = self.original.as_ref();
        original.map_or_else(|| self.text(), |original| &original.source.text)
    }

    /// The text of a top-level key such as `name`, `about`, `source` or `kind`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let item = self.base.get(key)?;
        let languages = item.table().ok();
        let english = languages.and_then(|table| table.get("en").or(table.get("zh")));
        Some(english.unwrap_or(item).text().ok()?)
    }

    /// In the order of the file.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.variants.iter().map(|(name, _)| name.as_str())
    }

    /// The parameters that a variant, or the file without one, has, with their usual values.
    pub fn params(&self, variant: Option<&str>) -> Result<Vec<(String, i64)>> {
        let params = self.layer(variant).and_then(|table| params(&table, &[]));
        let params = params.map_err(|error| error.within(&self.source))?;
        Ok(params.iter().map(Param::to_pair).collect())
    }

    pub fn compile(&self, case: &Case) -> Result<Puzzle> {
        self.compile_within(case, &Meter::default())
    }

    /// As [`Self::compile`]. Where `meter` stops it, the error has an [`Error::limit`].
    pub fn compile_within(&self, case: &Case, meter: &Meter) -> Result<Puzzle> {
        self.compile_to(false, case, meter)
    }

    pub(crate) fn compile_to(
        &self,
        needs_rules: bool,
        case: &Case,
        meter: &Meter,
    ) -> Result<Puzzle> {
        if let Some(number) = self.number_of_level(case.variant.as_deref()) {
            let variant = Some(number.to_owned());
            return self.compile_to(
                needs_rules,
                &Case {
                    variant,
                    ..case.clone()
                },
                meter,
            );
        }
        let level = self.level(case.variant.as_deref());
        let compile = || {
            if let Some((
                Level {
                    keys: Err(error), ..
                },
                source,
            )) = level
            {
                return Err(error.clone().within(source));
            }
            let is_explorable = case.goal_optional && self.base.get("start").is_some();
            if case.variant.is_none() && !self.has_needed_keys() && !is_explorable {
                return Err(self.needs_a_variant());
            }
            let (table, mut assumed) =
                games::read(self.layer(case.variant.as_deref())?, case.metric.as_deref())?;
            assumed.extend(level.iter().flat_map(|(level, _)| level.assumed.clone()));
            let format = format_of(&table)?;
            let from = match (&case.from, table.get("from")) {
                (Some(text), _) => Some(Text::outside(text)),
                (None, from) => from.map(Item::text).transpose()?.cloned(),
            };
            let params = params(&table, &case.params)?;
            let (own_names, own) = own_names::read(&table, &params, format.name == "board", meter)?;
            let context = Context {
                own_names,
                mechanics: Mechanics::new(&case.without),
                palette: colours::read(&table)?,
                needs_goal: !case.goal_optional,
                base: self.base.clone(),
                variants: self.variants.clone(),
                pack_names: self.pack_names.clone(),
                compiler: Compiler::new(own, meter),
                params,
                metric: metric(&table, case.metric.as_deref())?,
                from,
                needs_rules,
                script: self.script_level(case),
                table,
            };
            Puzzle::compile(self, case, format, context, assumed)
        };
        compile().map_err(|error| {
            let lacks_names = case.variant.is_none()
                && error.limit().is_none()
                && self.lacks_a_name_at(error.span());
            self.placed(
                if lacks_names {
                    self.needs_a_variant()
                } else {
                    error
                },
                case,
            )
        })
    }

    /// An error of one case, pointing into the file as its owner wrote it.
    pub(crate) fn placed(&self, error: Error, case: &Case) -> Error {
        match self.level(case.variant.as_deref()) {
            Some((level, source)) => error.moved_to(level.span).within(source),
            None => self.located(error),
        }
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn needs_a_variant(&self) -> Error {
        let first = self.variants().next().unwrap_or_default();
        Error::new(words!(
            "this file is a puzzle only with one of its variants",
            "这个文件要选定一个变体才是完整的谜题"
        ))
        .hint(words!(
            "add `--variant {first}`, or `--all-variants` for each in turn",
            "请加上 `--variant {first}`，或用 `--all-variants` 逐个运行"
        ))
    }

    /// The keys of one variant. Those of an imported level are parsed only now.
    fn own_keys(&self, index: usize) -> Result<Table> {
        if let Some(files) = &self.level_files {
            files.check_is_read(index)?;
        }
        match &self.original {
            Some(original) => {
                syntax::parse(original.levels[index].keys.as_deref().unwrap_or_default())
            }
            None => Ok(self.variants[index].1.clone()),
        }
    }

    /// The file with a variant laid over it.
    pub(crate) fn layer(&self, variant: Option<&str>) -> Result<Table> {
        let table = self.layer_as_written(variant)?;
        let Some(car) = self.car.filter(|_| games::has_cars(&table)) else {
            return Ok(table);
        };
        let item = Item {
            key: Text::outside("car"),
            span: Span::NOWHERE,
            data: Data::Text(Text::outside(&car.to_string())),
        };
        let (items, span) = ([item].into(), table.span);
        Ok(overlay(&table, &Table { items, span }, true))
    }

    fn layer_as_written(&self, variant: Option<&str>) -> Result<Table> {
        let Some(wanted) = variant.map(normalized) else {
            return Ok(self.base.clone());
        };
        match self.variant_index.get(&wanted) {
            Some(&index) => Ok(overlay(&self.base, &self.own_keys(index)?, true)),
            None => Err(Error::new(words!(
                "the file has no variant `{wanted}`",
                "文件里没有变体 `{wanted}`"
            ))
            .hint(words!("it has no variants at all", "这个文件没有任何变体"))
            .suggest(&wanted, self.variants())),
        }
    }
}
