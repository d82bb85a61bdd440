//! Puzzle files and compiled puzzles.

use crate::convert::{self, Size, json, named, raise};
use crate::waiting;
use fewest::{Blank, Case, FileFormat, Import, Lang, Screenshot};
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[pyclass(frozen, module = "fewest._native")]
pub struct Source {
    pub source: fewest::Source,
    pub lang: Lang,
}

/// `(format, size, blank, car, goal)`
#[derive(FromPyObject)]
struct Options(
    Option<String>,
    Option<(usize, usize)>,
    Option<String>,
    Option<char>,
    Option<String>,
);

impl Options {
    fn import(&self) -> PyResult<Import> {
        let format = |given| named("format", given, FileFormat::ALL, FileFormat::name);
        let place = |blank| {
            if blank == Blank::First {
                "first"
            } else {
                "last"
            }
        };
        let blank = |given| named("blank", given, &[Blank::First, Blank::Last], place);
        let mut import = Import::default();
        import.format = self.0.as_deref().map(format).transpose()?;
        import.blank = self.2.as_deref().map(blank).transpose()?;
        (import.size, import.car) = (self.1, self.3);
        Ok(import)
    }
}

#[derive(FromPyObject)]
enum Picture {
    Bytes(pyo3::pybacked::PyBackedBytes),
    Path(PathBuf),
}

/// `(memory, timeout)` for reading.
#[derive(Default, FromPyObject)]
struct Limits(Option<Size>, Option<f64>);

impl Source {
    fn read(
        py: Python<'_>,
        (lang, options, Limits(memory, timeout)): (&str, Options, Limits),
        read: impl FnOnce(&Import, Option<&str>) -> Result<fewest::Source, fewest::Error>
        + Send
        + 'static,
    ) -> PyResult<Self> {
        let (lang, mut import) = (convert::lang(lang)?, options.import()?);
        import.memory = memory.map(Size::bytes).transpose()?;
        let timeout = timeout.map(convert::timeout).transpose()?;
        let source = waiting::read(py, timeout, move || read(&import, options.4.as_deref()))?;
        let source = source.map_err(raise(lang))?;
        Ok(Self { source, lang })
    }
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        lang: &str,
        options: Options,
        limits: Limits,
    ) -> PyResult<Self> {
        Self::read(py, (lang, options, limits), move |import, goal| {
            fewest::Source::open_with(path, import, goal)
        })
    }

    /// `picture` is a path, or the bytes of a file.
    #[staticmethod]
    fn screenshot(
        py: Python<'_>,
        picture: Picture,
        sought: (String, Option<[usize; 4]>),
        lang: &str,
        options: Options,
        limits: Limits,
    ) -> PyResult<Self> {
        let (game, frame) = sought;
        let mut how = Screenshot::of(game);
        (how.frame, how.size, how.lang) = (frame, options.1, convert::lang(lang)?);
        Self::read(py, (lang, options, limits), move |_, _| match picture {
            Picture::Path(path) => fewest::Source::open_screenshot(path, &how),
            Picture::Bytes(bytes) => fewest::Source::from_screenshot("<picture>", &bytes, &how),
        })
    }

    #[staticmethod]
    #[pyo3(signature = (name, content, lang, options, limits=Limits::default()))]
    fn parse(
        py: Python<'_>,
        name: String,
        content: &[u8],
        lang: &str,
        options: Options,
        limits: Limits,
    ) -> PyResult<Self> {
        let content = content.to_vec();
        Self::read(py, (lang, options, limits), move |import, goal| {
            fewest::Source::import_with(&name, &content, import, goal)
        })
    }

    fn text(&self) -> &str {
        self.source.text()
    }

    fn original_text(&self) -> &str {
        self.source.original_text()
    }

    fn variants(&self) -> Vec<&str> {
        self.source.variants().collect()
    }
}

/// `(variant, params, metric, start, without)`
#[derive(FromPyObject)]
pub struct Choice(
    Option<String>,
    BTreeMap<String, i64>,
    Option<String>,
    Option<String>,
    Vec<String>,
);

impl Choice {
    pub fn case(self) -> Case {
        let mut case = Case::default();
        Self(
            case.variant,
            case.params,
            case.metric,
            case.from,
            case.without,
        ) = self;
        case
    }
}

#[pyclass(frozen, module = "fewest._native")]
pub struct Puzzle {
    pub puzzle: fewest::Puzzle,
    pub lang: Lang,
}

#[pymethods]
impl Puzzle {
    fn label(&self) -> String {
        json(self.puzzle.label())
    }

    fn title(&self) -> &str {
        self.puzzle.title_in(self.lang)
    }

    fn about(&self) -> Option<&str> {
        self.puzzle.about_in(self.lang)
    }

    fn kind(&self) -> &str {
        self.puzzle.kind()
    }

    fn start(&self) -> String {
        self.puzzle.start()
    }

    fn svg(&self) -> String {
        self.puzzle.svg(self.lang)
    }
}
