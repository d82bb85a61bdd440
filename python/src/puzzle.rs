//! Puzzle files and compiled puzzles.

use crate::convert::{self, json, named, raise};
use fewest::{Blank, Case, FileFormat, Import, Lang};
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

#[pymethods]
impl Source {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, lang: &str, options: Options) -> PyResult<Self> {
        let (lang, import) = (convert::lang(lang)?, options.import()?);
        let source = py.detach(|| fewest::Source::open_with(path, &import, options.4.as_deref()));
        let source = source.map_err(raise(lang))?;
        Ok(Self { source, lang })
    }

    #[staticmethod]
    fn parse(
        py: Python<'_>,
        name: &str,
        content: &[u8],
        lang: &str,
        options: Options,
    ) -> PyResult<Self> {
        let (lang, import) = (convert::lang(lang)?, options.import()?);
        let goal = options.4.as_deref();
        let source = py.detach(|| fewest::Source::import_with(name, content, &import, goal));
        let source = source.map_err(raise(lang))?;
        Ok(Self { source, lang })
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
