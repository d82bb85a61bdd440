//! Puzzle files: finding them, reading them, and choosing one of their cases.

use crate::{Error, Import, Puzzle, catalog};
use fewest_puzzle::{MAX_FILE_BYTES, PuzzleFile, Words, words};
use fewest_screenshot::is_picture;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

/// A puzzle file whose syntax and keys are sound. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Source {
    name: Arc<str>,
    file: PuzzleFile,
    /// The text of `start`, if it was read from a screenshot.
    level: Option<Arc<str>>,
}

/// Which of a file's puzzles is meant. The default is the file as it stands.
///
/// ```
/// use fewest::{Case, Source};
///
/// let case = Case::default().variant("four-pegs").set("n", 12);
/// let puzzle = Source::open("hanoi")?.puzzle(&case)?;
/// assert_eq!(puzzle.label().params["n"], 12);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Case {
    /// The variant to lay over the file.
    pub variant: Option<String>,
    /// Values in place of the file's own.
    pub params: BTreeMap<String, i64>,
    /// For a board: `move`, `line`, `piece` or `push`.
    pub metric: Option<String>,
    /// The text of a position to start from.
    pub from: Option<String>,
    /// The names of the moves and consequences to leave out.
    pub without: Vec<String>,
    /// Whether the file may lack a goal, which [`Solver::explore`](crate::Solver::explore) does not need.
    pub goal_optional: bool,
}

impl Case {
    /// Leaves out the moves and consequences of this name.
    #[must_use]
    pub fn without(mut self, mechanic: impl Into<String>) -> Self {
        self.without.push(mechanic.into());
        self
    }

    /// Chooses a variant.
    #[must_use]
    pub fn variant(mut self, name: impl Into<String>) -> Self {
        self.variant = Some(name.into());
        self
    }

    /// Sets a parameter.
    #[must_use]
    pub fn set(mut self, name: impl Into<String>, value: i64) -> Self {
        self.params.insert(name.into(), value);
        self
    }

    /// Chooses how a board's moves are counted.
    #[must_use]
    pub fn metric(mut self, metric: impl Into<String>) -> Self {
        self.metric = Some(metric.into());
        self
    }

    /// Starts from a position, written as in a solution's `path`.
    #[must_use]
    pub fn starting_from(mut self, position: impl Into<String>) -> Self {
        self.from = Some(position.into());
        self
    }
}

impl Source {
    /// Reads a file or, if there is none at that path, takes the built-in puzzle of that name.
    ///
    /// # Errors
    /// If there is neither, or as for [`Self::import_with`].
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(name_or_path, &Import::default(), None)
    }

    /// As [`Self::open`], with the options of [`Self::import_with`].
    ///
    /// # Errors
    /// As for those two.
    pub fn open_with(
        name_or_path: impl AsRef<Path>,
        import: &Import,
        goal: Option<&str>,
    ) -> Result<Self, Error> {
        let path = name_or_path.as_ref();
        Self::import_with(&path.to_string_lossy(), &find(path)?, import, goal)
    }

    /// Reads the text of a puzzle file. Answers and errors call it `name`.
    ///
    /// # Errors
    /// As for [`Self::import_with`].
    pub fn from_text(name: &str, text: &str) -> Result<Self, Error> {
        Self::import_with(name, text.as_bytes(), &Import::default(), None)
    }

    /// Reads a puzzle file, Rush Hour boards, sliding tiles or Sokoban levels. Several puzzles in one
    /// file become the variants `1`, `2` and so on, and [`Self::text`] gives them as a puzzle file.
    /// `goal` is for sliding tiles: `spiral`, or a position.
    ///
    /// ```
    /// use fewest::{Case, Import, Source};
    ///
    /// let mut import = Import::default();
    /// import.size = Some((2, 3));
    /// let puzzle = Source::import_with("tiles", b"1 2 3 4 0 5", &import, None)?.puzzle(&Case::default())?;
    /// assert_eq!(fewest::Solver::default().solve(&puzzle)?.found().unwrap().length, 1);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the format cannot be told, a puzzle file is not TOML or has a key that is unknown or has no
    /// effect, or an imported file's only puzzle is malformed. One malformed puzzle among several is
    /// an error of its own variant.
    pub fn import_with(
        name: &str,
        bytes: &[u8],
        import: &Import,
        goal: Option<&str>,
    ) -> Result<Self, Error> {
        if is_picture(bytes) {
            return Err(super::screenshot::needs_game(name));
        }
        let file = PuzzleFile::import_with(name, bytes, import, goal)?;
        Ok(Self::new(name, file))
    }

    /// This file's rules on the levels in other files, as a pack whose variants are `1`, `2` and so on.
    /// A text file holds pictures with blank lines between them and `;` before a title, and a `.csv`
    /// file is one picture, as Tiled and LDtk export it. `rules` is the variant of this file to take
    /// the rules from, if any.
    ///
    /// # Errors
    /// If a file cannot be read, or as for [`Self::with_level_texts`].
    pub fn with_levels(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        rules: Option<&str>,
    ) -> Result<Self, Error> {
        let read = |path: &Path| {
            let bytes = File::open(path).and_then(read_puzzle);
            Ok((
                path.to_string_lossy().into_owned(),
                bytes.map_err(|cause| unreadable(path, &cause))?,
            ))
        };
        let files: Result<Vec<_>, Error> =
            paths.into_iter().map(|path| read(path.as_ref())).collect();
        self.with_level_texts(files?, rules)
    }

    /// As [`Self::with_levels`], from the name and the content of each file.
    ///
    /// ```
    /// use fewest::{Case, Source};
    ///
    /// let rules = Source::from_text("rules", "game = 'ice-maze'")?;
    /// let pack = rules.with_level_texts([("levels.txt", "@.E\n\n; Round\n@..\n..E")], None)?;
    /// let second = pack.puzzle(&Case::default().variant("2"))?;
    /// assert_eq!(fewest::Solver::default().solve(&second)?.found().unwrap().length, 2);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless this is a board or a ready-made game, and every file holds a level. A malformed level
    /// is an error of its own variant.
    pub fn with_level_texts(
        &self,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
        rules: Option<&str>,
    ) -> Result<Self, Error> {
        let files = Vec::from_iter(files.into_iter().map(|(name, it)| (name.into(), it.into())));
        Ok(Self::new(&self.name, self.file.with_levels(rules, &files)?))
    }

    /// What a variant's name chooses where the levels come from other files: a variant of this file
    /// for the rules, a level by its number or title, or both, as in `anywhere/2`.
    pub fn rules_and_level<'a>(&self, variant: &'a str) -> (Option<&'a str>, Option<&'a str>) {
        let is_own = |name: &str| self.variants().any(|own| own == name);
        match variant.split_once('/') {
            _ if is_own(variant) && variant.parse::<usize>().is_err() => (Some(variant), None),
            Some((rules, level)) if is_own(rules) => (Some(rules), Some(level)),
            _ => (None, Some(variant)),
        }
    }

    pub(crate) fn new(name: &str, file: PuzzleFile) -> Self {
        let name = name.into();
        Self {
            name,
            file,
            level: None,
        }
    }

    #[cfg(feature = "screenshots")]
    pub(super) fn read_as(self, level: String) -> Self {
        let level = Some(level.into());
        Self { level, ..self }
    }

    /// The level as it was read from a screenshot, as the text of `start`.
    pub fn level(&self) -> Option<&str> {
        self.level.as_deref()
    }

    pub(crate) fn file(&self) -> &PuzzleFile {
        &self.file
    }

    /// The name or path that it was opened by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        self.file.text()
    }

    /// The file's text before it was converted from another format, if it was.
    pub fn original_text(&self) -> &str {
        self.file.original_text()
    }

    /// The names of its variants, in the file's order.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.file.variants()
    }

    /// Whether it is a puzzle without any variant. The shared rules of a level pack may not be.
    pub fn is_complete(&self) -> bool {
        self.file.is_complete()
    }

    /// Compiles one case.
    ///
    /// # Errors
    /// If the case names something that the file lacks, or the file has a slip.
    pub fn puzzle(&self, case: &Case) -> Result<Puzzle, Error> {
        self.puzzle_within(case, &fewest_model::Meter::default())
    }

    pub(crate) fn puzzle_within(
        &self,
        case: &Case,
        meter: &fewest_model::Meter,
    ) -> Result<Puzzle, Error> {
        let case = fewest_puzzle::Case {
            variant: case.variant.clone(),
            params: case.params.clone().into_iter().collect(),
            metric: case.metric.clone(),
            from: case.from.clone(),
            without: case.without.clone(),
            goal_optional: case.goal_optional,
        };
        let puzzle = Puzzle::new(&self.name, self.file.compile_within(&case, meter)?);
        Ok(puzzle.read_as(self.level()))
    }

    pub(crate) fn compile(&self, case: &fewest_puzzle::Case) -> Result<Puzzle, Error> {
        Ok(Puzzle::new(&self.name, self.file.compile(case)?))
    }

    /// The names of a variant's parameters; none if there is no such variant.
    #[cfg(feature = "cli")]
    pub(crate) fn parameters(&self, variant: Option<&str>) -> Vec<String> {
        let params = self.file.params(variant).unwrap_or_default();
        params.into_iter().map(|(name, _)| name).collect()
    }

    /// `None` for the file itself where it is complete, then each variant.
    #[cfg(feature = "cli")]
    pub(crate) fn every_variant(&self) -> impl Iterator<Item = Option<String>> {
        let bare = self.is_complete().then_some(None);
        bare.into_iter()
            .chain(self.variants().map(|name| Some(name.to_owned())))
    }
}

/// The bytes of the file at `path`, or else of the built-in puzzle of that name.
pub(crate) fn find(path: &Path) -> Result<Vec<u8>, Error> {
    let name = path.to_string_lossy();
    if let Some(entry) = catalog::find(&name).filter(|_| !path.exists() || path.is_dir()) {
        return Ok(entry.text().into());
    }
    File::open(path).and_then(read_puzzle).map_err(|cause| {
        if cause.kind() != ErrorKind::NotFound {
            return unreadable(path, &cause);
        }
        let missing = Error::new(words!(
            "there is no file or built-in puzzle `{name}`",
            "找不到名为 `{name}` 的文件或内置谜题"
        ));
        missing.hint(match path.with_added_extension("toml").is_file() {
            true => words!("did you mean `{name}.toml`?", "是不是想写 `{name}.toml`？"),
            false => catalog::advice(&name),
        })
    })
}

/// Reads no more than shows a puzzle file, or a picture, to be too large.
pub(crate) fn read_puzzle(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut reader = reader.take(MAX_FILE_BYTES as u64 + 1);
    reader.read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES && is_picture(&bytes) {
        reader.set_limit((fewest_screenshot::MAX_FILE_BYTES - MAX_FILE_BYTES) as u64);
        reader.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// The error for a file that cannot be read.
pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> Error {
    let name = path.display();
    let reason = match cause.kind() {
        ErrorKind::NotFound => words!("there is no such file", "没有这个文件"),
        ErrorKind::IsADirectory => words!("it is a folder", "这是一个文件夹"),
        ErrorKind::PermissionDenied => words!("permission is denied", "没有权限"),
        _ => Words::new(cause.to_string(), cause.to_string()),
    };
    let cause = words!(
        "cannot read `{name}`: {reason}",
        "无法读取 `{name}`：{reason}",
        reason
    );
    Error::new(cause).hint(words!("check the path", "请检查路径"))
}
