//! A compiled puzzle.

use crate::questions::verify::Proven;
use crate::{Case, Error, Label, Lang, Pddl, Source};
use fewest_model::{Fault, Model};
use std::path::Path;
use std::sync::Arc;

/// One case of a puzzle file, ready for a [`Solver`](crate::Solver). Cheap to clone.
#[derive(Clone)]
pub struct Puzzle {
    inner: fewest_puzzle::Puzzle,
    label: Arc<Label>,
    proven: Arc<Proven>,
}

impl std::fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Puzzle");
        fields.field("label", &self.label).finish_non_exhaustive()
    }
}

impl Puzzle {
    /// The file or built-in puzzle of this name, as it stands. For a variant or other parameters,
    /// use [`Source::puzzle`].
    ///
    /// # Errors
    /// If there is no such puzzle, or its file has a slip.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        Source::open(name_or_path)?.puzzle(&Case::default())
    }

    pub(crate) fn new(name: &str, inner: fewest_puzzle::Puzzle) -> Self {
        let label = Arc::new(Label {
            puzzle: name.to_owned(),
            variant: inner.case().variant.clone(),
            params: inner.params().iter().cloned().collect(),
            metric: inner.metric().map(String::from),
            without: inner.case().without.clone(),
            level: None,
        });
        let proven = Arc::default();
        Self {
            inner,
            label,
            proven,
        }
    }

    /// Labels it with the level that a screenshot was read as.
    pub(super) fn read_as(mut self, level: Option<&str>) -> Self {
        Arc::make_mut(&mut self.label).level = level.map(String::from);
        self
    }

    /// Its name, variant, parameters and metric.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The file's `name` in that language, or else the name that it was loaded by.
    pub fn title_in(&self, lang: Lang) -> &str {
        self.inner.name_in(lang).unwrap_or(&self.label.puzzle)
    }

    /// The file's `about`, in that language if it gives both.
    pub fn about_in(&self, lang: Lang) -> Option<&str> {
        self.inner.about_in(lang)
    }

    /// `river`, `board`, `stacks`, `jugs` or `rules`.
    pub fn kind(&self) -> &'static str {
        self.inner.kind_name()
    }

    /// The text of the position that it starts from.
    pub fn start(&self) -> String {
        self.inner.position_text(self.inner.start())
    }

    /// The same puzzle from another position.
    ///
    /// # Errors
    /// If the text is not a legal position of this puzzle.
    pub fn starting_from(&self, position: &str) -> Result<Self, Error> {
        Ok(Self::new(
            &self.label.puzzle,
            self.inner.starting_from(position)?,
        ))
    }

    pub(crate) fn inner(&self) -> &fewest_puzzle::Puzzle {
        &self.inner
    }

    pub(crate) fn model(&self) -> &Model {
        self.inner.model()
    }

    /// Whether every move costs 1, so that a cost is a number of moves.
    pub(crate) fn has_unit_costs(&self) -> bool {
        self.inner.model_of_rules().has_unit_costs()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn scene_of(&self, position: &[fewest_model::Value]) -> fewest_scene::Scene {
        self.inner.scene(&self.inner.state(position))
    }

    /// The same puzzle, with what was proven of another copy of it.
    #[cfg(feature = "cli")]
    pub(crate) fn knowing(self, proven: &Arc<Proven>) -> Self {
        let proven = Arc::clone(proven);
        Self { proven, ..self }
    }

    pub(crate) fn proven(&self) -> &Proven {
        &self.proven
    }

    /// The input error behind a fault that a search met.
    pub(crate) fn fault(&self, fault: Fault) -> Error {
        self.inner.fault(fault)
    }
}

impl crate::Solver {
    /// The puzzle as a planning task, whose cheapest plan costs what its shortest solution does.
    ///
    /// # Errors
    /// If it needs more than 100,000 ground actions, or has consequences, or both turns and runs;
    /// or one with an [`Error::limit`] where a limit stopped it.
    pub fn pddl(&self, puzzle: &Puzzle) -> Result<Pddl, Error> {
        puzzle.inner.to_pddl(&self.budget().meter())
    }

    /// As [`Source::puzzle`], within this solver's time and memory, and until it is interrupted.
    ///
    /// # Errors
    /// Those of [`Source::puzzle`], or one with an [`Error::limit`] where a limit stopped it.
    pub fn compile(&self, source: &Source, case: &Case) -> Result<Puzzle, Error> {
        self.take_stock();
        let puzzle = source.puzzle_within(case, &self.budget().meter());
        self.take_stock();
        puzzle
    }
}
