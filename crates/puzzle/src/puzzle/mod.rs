//! A compiled puzzle: its model, and the way back from the model to what people read.

pub(crate) mod assumptions;
pub(crate) mod prompt;
pub(crate) mod proof;
pub(crate) mod state;
pub(crate) mod steps;
pub(crate) mod wall_plan;

use crate::answers::grammar::Lexicon;
use crate::context::{Context, Param};
use crate::formats::games::Assumption;
use crate::kinds::kind::{Compiled, Format, Kind};
use crate::language::error::{Result, Span};
use crate::language::expr::Sites;
use crate::language::file::{Item, Text};
use crate::{Case, Error, Lang, PuzzleFile, State, Words, words};
use fewest_model::{
    Clear, Comparison, Expr, Fault, FaultKind, Limit, Meter, Model, Position, Step, Value, VarId,
};
use fewest_scene::{Motion, Scene};
use std::sync::{Arc, OnceLock};

/// One case of a file, ready to be searched. Cheap to clone.
#[derive(Clone)]
pub struct Puzzle {
    rules: Arc<Rules>,
    /// It may have another start.
    model: Arc<Model>,
    /// A copy with this start, which only a search needs.
    own_model: Arc<OnceLock<Model>>,
    start: Arc<State>,
}

/// What does not depend on the start.
struct Rules {
    /// Where the file starts without `from`.
    usual_start: Position,
    /// Where the file writes that start, unless it is only a pattern for others: `from` replaces
    /// it, here or in every variant.
    level: Option<Span>,
    assumed: Vec<Assumption>,
    file: PuzzleFile,
    case: Case,
    kind_name: &'static str,
    name: Option<Words>,
    about: Option<Words>,
    dropped: Vec<String>,
    mechanics: Vec<Words>,
    goal_when: Option<Text>,
    params: Vec<(String, i64)>,
    metric: Option<&'static str>,
    sites: Sites,
    kind: Box<dyn Kind>,
    derived: Derived,
}

/// The model's moves by their text, for a kind whose texts do not depend on the position.
pub(crate) type MovesByText = std::collections::HashMap<String, Vec<fewest_model::MoveId>>;

/// What only the reading of moves needs, made when it is first asked for.
#[derive(Default)]
pub(crate) struct Derived {
    pub moves_by_text: OnceLock<Option<MovesByText>>,
    pub lexicon: OnceLock<Lexicon>,
}

impl Puzzle {
    pub(crate) fn compile(
        file: &PuzzleFile,
        case: &Case,
        format: &Format,
        context: Context,
        assumed: Vec<Assumption>,
    ) -> Result<Self> {
        let Compiled { mut model, kind } = (format.compile)(&context)?;
        let table = &context.table;
        let text = |key| table.get(key).map(|item| item.text().cloned()).transpose();
        text("source")?;
        let has_goal = ["goal", "goal_when"]
            .iter()
            .any(|key| table.get(key).is_some());
        if !has_goal && format.name != "river" {
            model.goals.clear();
        }
        let (start, blame) = match &context.from {
            Some(from) => (kind.read_position(from)?, from.span()),
            None => {
                let (values, names) = (model.start.clone(), kind.names_for(&model.start));
                let item = table.get("never").or(table.get("never_ashore"));
                (State { values, names }, item.map_or(table.span, |i| i.span))
            }
        };
        if table.get("colours").is_some()
            && table.get("game").is_none()
            && context.variants.is_empty()
        {
            crate::context::colours::check_is_used(table, &kind.scene(&start))?;
        }
        let usual_start = std::mem::replace(&mut model.start, start.values.clone());
        let mut variants = context.variants.iter();
        let is_pattern = context.from.is_some()
            || variants.len() > 0 && variants.all(|(_, table)| table.get("from").is_some());
        let written = ["start", "travellers", "state"]
            .iter()
            .find_map(|key| table.get(key));
        let rules = Rules {
            usual_start,
            level: (!is_pattern).then(|| written.map_or(table.span, |item| item.span)),
            assumed,
            file: file.clone(),
            case: case.clone(),
            kind_name: format.name,
            name: table.get("name").map(Item::words).transpose()?,
            about: table.get("about").map(Item::words).transpose()?,
            dropped: context.mechanics.dropped(),
            mechanics: context.mechanics.finish(context.tables())?,
            goal_when: text("goal_when")?,
            params: context.params.iter().map(Param::to_pair).collect(),
            metric: context.metric,
            sites: context.compiler.into_sites(),
            kind,
            derived: Derived::default(),
        };
        let puzzle = Self {
            rules: Arc::new(rules),
            model: Arc::new(model),
            own_model: Arc::default(),
            start: Arc::new(start),
        };
        puzzle.check_legal(&puzzle.start, blame)?;
        Ok(puzzle)
    }

    fn check_legal(&self, state: &State, blame: Span) -> Result<()> {
        let broken = self.model.broken_rule(&state.values);
        let Some(rule) = broken.map_err(|fault| self.fault(fault))? else {
            return Ok(());
        };
        let broken = self.kind().broken_rule(state, rule);
        let cause = words!(
            "the start is illegal: it {broken}",
            "起始局面不合法：{broken}",
            broken
        );
        Err(Error::new(cause).at(blame).hint(words!(
            "change the start, or the rule that forbids it",
            "请修改起始局面，或修改禁止它的那条规则"
        )))
    }

    pub(crate) fn kind(&self) -> &dyn Kind {
        &*self.rules.kind
    }

    pub(crate) fn derived(&self) -> &Derived {
        &self.rules.derived
    }

    /// What the first line of a printed answer may call it.
    pub(crate) fn titles(&self) -> [&str; 2] {
        [Lang::En, Lang::Zh].map(|lang| self.name_in(lang).unwrap_or(&self.file().source().name))
    }

    pub fn model(&self) -> &Model {
        if self.model.start == self.start.values {
            return &self.model;
        }
        self.own_model.get_or_init(|| Model {
            start: self.start.values.clone(),
            ..Model::clone(&self.model)
        })
    }

    /// The model with any start, which is enough to play moves. It is never copied.
    pub fn model_of_rules(&self) -> &Model {
        &self.model
    }

    pub fn start(&self) -> &State {
        &self.start
    }

    /// Whether it starts where its file does without `from`.
    pub fn has_usual_start(&self) -> bool {
        self.start.values == self.rules.usual_start
    }

    /// Whether it starts where the file's own level does.
    pub(crate) fn is_files_own_level(&self) -> bool {
        self.rules.level.is_some() && self.has_usual_start()
    }

    pub(crate) fn assumed(&self) -> &[Assumption] {
        &self.rules.assumed
    }

    pub(crate) fn placed_at_start(&self, error: Error) -> Error {
        let error = error.at(self.rules.level.unwrap_or(Span::NOWHERE));
        self.file().placed(error, self.case())
    }

    pub fn file(&self) -> &PuzzleFile {
        &self.rules.file
    }

    /// The case as it was asked for.
    pub fn case(&self) -> &Case {
        &self.rules.case
    }

    /// `board`, `river` and so on.
    pub fn kind_name(&self) -> &'static str {
        self.rules.kind_name
    }

    /// In English, where the file gives both languages.
    pub fn name(&self) -> Option<&str> {
        self.name_in(Lang::En)
    }

    pub fn name_in(&self, lang: Lang) -> Option<&str> {
        Some(self.rules.name.as_ref()?.get(lang))
    }

    pub fn about_in(&self, lang: Lang) -> Option<&str> {
        Some(self.rules.about.as_ref()?.get(lang))
    }

    /// The names of the moves and consequences that this case has.
    pub fn mechanics(&self) -> &[Words] {
        &self.rules.mechanics
    }

    /// The names in [`Case::without`], less those that only other variants have.
    pub(crate) fn dropped(&self) -> &[String] {
        &self.rules.dropped
    }

    /// The model, with all that it takes to tell which positions may be offered as new starts.
    pub fn model_for_levels(&self, meter: &Meter) -> Result<Model> {
        let mut model = self.model().clone();
        (model.well_formed).extend(self.kind().well_formed(self.model(), meter)?);
        // A new level has settled: nothing in it hangs in the air until the first move.
        let repeating = self.model.stages.iter().filter(|stage| stage.repeats);
        for rule in repeating.take(1).flat_map(|stage| &stage.rules) {
            if rule.needs_written.is_none() {
                let tests = rule.condition.tests().iter();
                let tests = tests.map(|test| {
                    Expr::is_in(test.var, self.model.domains[test.var], test.values.clone())
                });
                let due = rule
                    .clear
                    .as_ref()
                    .map(|clear| has_full_line(clear, &self.model));
                let matches = Expr::all(
                    tests
                        .chain(due)
                        .chain(rule.condition.when().iter().cloned()),
                );
                model.well_formed.push(matches.negated());
            }
        }
        Ok(model)
    }

    pub fn goal_when(&self) -> Option<&str> {
        self.rules.goal_when.as_deref()
    }

    /// Every parameter with the value in force.
    pub fn params(&self) -> &[(String, i64)] {
        &self.rules.params
    }

    /// The metric in force, for a kind that has one.
    pub fn metric(&self) -> Option<&'static str> {
        self.rules.metric
    }

    /// The same rules from one of this puzzle's own positions. It compiles nothing.
    pub fn starting_at(&self, start: State) -> Self {
        Self {
            own_model: Arc::default(),
            start: Arc::new(start),
            ..self.clone()
        }
    }

    /// The same puzzle with ground rules in place of an operation. Its positions are the same.
    ///
    /// # Errors
    /// If the rules would be too many, or `meter` stops it.
    pub fn ground(&self, meter: &Meter) -> Result<Self> {
        if self.model.operation.is_none() {
            return Ok(self.clone());
        }
        let ground = self.file().compile_to(true, self.case(), meter)?;
        Ok(ground.starting_at(self.start().clone()))
    }

    /// The form by which work folders and saved games know it: ground, unless that is too large,
    /// and with the goals that it has always been stored with.
    ///
    /// # Errors
    /// If `meter` stops it.
    pub fn stored_form(&self, meter: &Meter) -> Result<Self, Limit> {
        let has_goal = self.goal_when().is_some() || !self.model.goals.is_empty();
        if let Some(goals) =
            (self.kind().stored_goals()).filter(|it| has_goal && *it != self.model.goals)
        {
            let mut stored = self.starting_at(self.start().clone());
            Arc::make_mut(&mut stored.model).goals = goals.to_vec();
            return Ok(stored);
        }
        (self.ground(meter)).or_else(|error| error.limit().map_or_else(|| Ok(self.clone()), Err))
    }

    /// The same case compiled anew from any position's text, even one that this model cannot express.
    pub fn starting_from(&self, position: &str) -> Result<Self> {
        let case = Case {
            from: Some(position.to_owned()),
            ..self.case().clone()
        };
        self.file().compile(&case)
    }

    pub fn position_text(&self, state: &State) -> String {
        self.kind().write_position(state)
    }

    /// A legal position of this model, from its text.
    pub fn read_position(&self, text: &str) -> Result<State> {
        let state = self.kind().read_position(&Text::outside(text))?;
        self.check_legal(&state, Span::NOWHERE)?;
        Ok(state)
    }

    /// A position that a search found. Identical pieces take the start's names in a fixed order;
    /// [`Self::after`] follows the real ones.
    pub fn state(&self, values: &[Value]) -> State {
        State {
            values: values.to_vec(),
            names: self.kind().names_for(values),
        }
    }

    pub fn after(&self, before: &State, step: &Step) -> State {
        if self.is_compound(step) {
            let (before, last) = self.last_move(before, step);
            return self.after(&before, &last);
        }
        State {
            values: step.to.clone(),
            names: self.kind().names_after(before, step),
        }
    }

    /// Of a step with free moves, the words of the move that is paid for.
    pub fn step_words(&self, before: &State, step: &Step) -> Words {
        if self.is_compound(step) {
            let (before, last) = self.last_move(before, step);
            return self.kind().step_words(&before, &last);
        }
        self.kind().step_words(before, step)
    }

    /// As [`Self::step_words`], for a player: they need not be readable as an answer.
    pub fn spoken_words(&self, before: &State, step: &Step) -> Words {
        match self.is_compound(step) {
            true => self.step_words(before, step),
            false => self.kind().spoken_words(before, step),
        }
    }

    pub fn scene(&self, state: &State) -> Scene {
        self.kind().scene(state)
    }

    /// Of a step with free moves, the motion of the move that is paid for.
    pub fn motion(&self, before: &State, step: &Step) -> Motion {
        if self.is_compound(step) {
            let (before, last) = self.last_move(before, step);
            return self.kind().motion(&before, &last);
        }
        self.kind().motion(before, step)
    }

    /// Any one of them will do. Empty where only [`Self::goal_when`] gives the goal.
    pub fn goal_scenes(&self) -> Vec<Scene> {
        self.kind().goal_scenes()
    }

    /// The input error behind a fault that a search met.
    pub fn fault(&self, fault: Fault) -> Error {
        let mut error = self.rules.sites.explain(fault);
        if let (FaultKind::Endless, Some((position, id))) = (fault.kind, self.model.endless.get()) {
            let before = self.state(&position);
            let step = Step {
                moves: vec![id],
                to: position,
                cost: 1,
            };
            let (text, position) = (
                self.kind().write_step(&before, &step),
                self.position_text(&before),
            );
            error = error.continued(words!(
                ", after the move {text} from the position \"{position}\"",
                "：在局面 \"{position}\" 走 {text} 之后"
            ));
        }
        self.file().placed(error, self.case())
    }
}

/// 1 where `clear` has enough cells of one name in a line. A region that bends is not seen.
fn has_full_line(clear: &Clear, model: &Model) -> Expr {
    let cells = Vec::from_iter(0..clear.grid.cells());
    let lines = match clear.least {
        1 => std::slice::from_ref(&cells),
        _ => &clear.grid.lines,
    };
    let is_full = |cells: &[VarId]| {
        let is_alike =
            |&cell: &VarId| Expr::compare(Comparison::Eq, model.var(cell), model.var(cells[0]));
        let vanishes = Expr::is_in(cells[0], model.domains[cells[0]], clear.values.clone());
        Expr::all(
            [vanishes]
                .into_iter()
                .chain(cells[1..].iter().map(is_alike)),
        )
    };
    Expr::any(
        lines
            .iter()
            .flat_map(|line| line.windows(clear.least))
            .map(is_full),
    )
}

impl std::fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Puzzle")
            .field("case", self.case())
            .field("start", &self.position_text(&self.start))
            .finish_non_exhaustive()
    }
}
