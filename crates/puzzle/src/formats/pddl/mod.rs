//! A puzzle as a planning task in PDDL, whose cheapest plan costs what its shortest solution does.
//!
//! [`task`] turns the model into actions that only test and set variables, and this module writes
//! them down: a predicate for each variable, which holds of one number at a time.

mod task;

use crate::language::error::Result;
use crate::{Error, Lang, Puzzle, State, words};
use fewest_model::{
    Booking, Condition, Effect, Expr, Limit, Meter, Model, Move, MoveId, Op, Step, Survey, Value,
    ValueSet, VarId,
};
use task::{Action, Purpose, Task};

/// The most ground actions in an export.
const MAX_ACTIONS: usize = 100_000;
/// The most facts that the actions may mention, in all.
const MAX_FACTS: usize = 10_000_000;

/// The two files of a planning task.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pddl {
    /// The actions.
    pub domain: String,
    /// The start and the goal.
    pub problem: String,
}

/// Why a task cannot be written.
#[derive(Clone, Copy, Debug)]
enum Stop {
    TooLarge,
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        if let Stop::Limit(limit) = stop {
            return limit.into();
        }
        let cause = words!(
            "the puzzle is too large for PDDL: the limit is {MAX_ACTIONS} ground actions, over {MAX_FACTS} facts in all",
            "这道题太大，无法导出为 PDDL：上限是 {MAX_ACTIONS} 个具体动作，总共涉及 {MAX_FACTS} 个事实"
        );
        Self::new(cause).hint(words!(
            "export a smaller case, with `--set` or `--variant`",
            "请用 `--set` 或 `--variant` 导出规模小一些的情形"
        ))
    }
}

/// What a puzzle file calls a part of this model that actions cannot express.
fn uncovered_key(model: &Model) -> Option<&'static str> {
    fn survey(expr: &Expr) -> Option<&'static str> {
        match expr.op() {
            Op::Regions(_, asked, _) if matches!(**asked, Survey::Count(_)) => Some("regions"),
            Op::Regions(..) => Some("joined"),
            op => op.operands().iter().find_map(survey),
        }
    }
    if let Some(fill) = model.fills().next() {
        // An empty cell has the value 0.
        return Some(if fill.value == 0 { "clear" } else { "flood" });
    }
    if model.has_consequences() {
        let repeats = model.stages.iter().any(|stage| stage.repeats);
        return Some(if repeats { "then" } else { "together" });
    }
    let conditions = (model.moves.iter().map(|rule| &rule.condition)).chain(&model.goals);
    let effects = model.moves.iter().flat_map(|rule| &rule.effects);
    let expressions = (conditions.flat_map(Condition::when)).chain(effects.map(|it| &it.value));
    expressions.chain(&model.never).find_map(survey)
}

impl Puzzle {
    /// # Errors
    /// If it needs more than 100,000 ground actions, or has consequences, regions, or both turns and runs.
    /// Where `meter` stops it, the error has an [`Error::limit`].
    pub fn to_pddl(&self, meter: &Meter) -> Result<Pddl> {
        if self.model().operation.is_some() {
            return self.ground(meter)?.to_pddl(meter);
        }
        if self.model().turn.is_some() {
            let cause = words!(
                "with both `turns` and runs, a planner could pass its turn by going out and back",
                "同时有 `turns` 和连走时，规划器可以靠走出去再走回来而不走棋"
            );
            return Err(Error::new(cause).hint(words!(
                "export it with `--metric move`, and without `chain`",
                "请用 `--metric move` 导出，并去掉 `chain`"
            )));
        }
        if let Some(key) = uncovered_key(self.model()) {
            let cause = words!(
                "PDDL export does not cover `{key}`",
                "导出 PDDL 不支持 `{key}`"
            );
            return Err(Error::new(cause).hint(words!(
                "an action changes a fixed set of facts, once; `--without NAME` leaves out a named mechanic",
                "PDDL 的动作只能一次性改变固定的几个事实；用 `--without 名字` 可以去掉某个有名字的机制"
            )));
        }
        let task = Task::new(self.model(), meter)?;
        let mut writer = Writer {
            puzzle: self,
            task: &task,
            facts_left: MAX_FACTS,
            memory: meter.booking(),
        };
        Ok(Pddl {
            domain: writer.domain()?,
            problem: writer.problem()?,
        })
    }

    /// The text of one of the model's moves, as made from a position that passes its tests.
    fn move_text(&self, id: MoveId) -> String {
        let rule = &self.model().moves[id];
        let mut values = self.model().start.clone();
        for test in rule.condition.tests() {
            values[test.var] = test.values.iter().next().unwrap_or(0);
        }
        let mut to = values.clone();
        for Effect { var, value } in &rule.effects {
            to[*var] = value.eval(&values).map_or(0, |value| value as Value);
        }
        let (moves, cost) = (vec![id], 1);
        let step = Step { moves, to, cost };
        self.kind().write_step(&State::new(values), &step)
    }
}

struct Writer<'a> {
    puzzle: &'a Puzzle,
    task: &'a Task,
    facts_left: usize,
    memory: Booking,
}

/// The author's text as one line of comment, which nothing in it can end.
fn comment(text: &str) -> String {
    let is_break = |c: char| c.is_control() || c.is_whitespace();
    format!("; {}\n", text.replace(is_break, " "))
}

/// As much of the author's text as a PDDL name can hold.
fn identifier(text: &str) -> String {
    let parts = text.split(|c: char| !c.is_ascii_alphanumeric());
    let parts = parts.filter(|part| !part.is_empty()).take(12);
    parts
        .flat_map(|part| ["-", part])
        .collect::<String>()
        .to_ascii_lowercase()
}

impl Writer<'_> {
    fn predicate(&self, var: VarId) -> String {
        match var {
            _ if var == self.task.phase => "phase".to_owned(),
            _ if var == self.task.run => "run".to_owned(),
            _ => format!("v{var}"),
        }
    }

    fn fact(&mut self, var: VarId, value: Value) -> Result<String, Stop> {
        self.facts_left = self.facts_left.checked_sub(1).ok_or(Stop::TooLarge)?;
        Ok(format!("({} n{value})", self.predicate(var)))
    }

    fn none_of(&mut self, var: VarId, values: &ValueSet) -> Result<String, Stop> {
        let denial = |value| Ok(format!(" (not {})", self.fact(var, value)?));
        values.iter().map(denial).collect()
    }

    fn condition(&mut self, condition: &Condition) -> Result<String, Stop> {
        let mut text = "(and".to_owned();
        for test in condition.tests() {
            let others = test.values.complement(self.task.domains[test.var]);
            text += &match test.values.single() {
                Some(value) => format!(" {}", self.fact(test.var, value)?),
                None => self.none_of(test.var, &others)?,
            };
        }
        Ok(text + ")")
    }

    /// Deletes what the variable may hold and adds its new value; in PDDL an addition wins.
    fn effect(&mut self, rule: &Move, effect: &Effect) -> Result<String, Stop> {
        let mut old = self.task.possible(rule, effect.var);
        let Some((source, _)) = effect.value.only_var() else {
            let new = effect.value.as_const().unwrap_or(0) as Value;
            old = old.intersection(&ValueSet::one(new).complement(Value::MAX));
            let deleted = self.none_of(effect.var, &old)?;
            return Ok(format!("{deleted} {}", self.fact(effect.var, new)?));
        };
        let mut text = self.none_of(effect.var, &old)?;
        for held in self.task.possible(rule, source).iter() {
            let new = effect.value.eval_with(&|_| held).unwrap_or(0) as Value;
            let (cause, result) = (self.fact(source, held)?, self.fact(effect.var, new)?);
            text += &format!(" (when {cause} {result})");
        }
        Ok(text)
    }

    fn action(&mut self, number: usize, Action { purpose, rule }: &Action) -> Result<String, Stop> {
        let (verb, text) = match *purpose {
            Purpose::Move(id) => ("move", self.puzzle.move_text(id)),
            Purpose::Continue(id) => ("go-on", self.puzzle.move_text(id)),
            Purpose::EndRun => ("end-run", String::new()),
            Purpose::CheckNever => ("check-never", String::new()),
            Purpose::CheckGoal => ("check-goal", String::new()),
        };
        let mut effects = String::new();
        for effect in &rule.effects {
            effects += &self.effect(rule, effect)?;
        }
        if let Some(cost @ 1..) = rule.cost.as_const() {
            effects += &format!(" (increase (total-cost) {cost})");
        }
        Ok(format!(
            "{}(:action {verb}{}-{number} :parameters ()\n :precondition {}\n :effect (and{effects}))\n",
            if text.is_empty() {
                text.clone()
            } else {
                comment(&text)
            },
            identifier(&text),
            self.condition(&rule.condition)?,
        ))
    }

    fn requirements(&self) -> String {
        let rules = || self.task.actions.iter().map(|action| &action.rule);
        let mut tests = rules().flat_map(|rule| rule.condition.tests());
        let mut effects = rules().flat_map(|rule| &rule.effects);
        let mut needed = ":strips :action-costs".to_owned();
        if tests.any(|test| test.values.single().is_none()) {
            needed += " :negative-preconditions";
        }
        if effects.any(|effect| effect.value.as_const().is_none()) {
            needed += " :conditional-effects";
        }
        needed
    }

    fn domain(&mut self) -> Result<String, Stop> {
        let task = self.task;
        let most_values = task.domains.iter().copied().max().unwrap_or(0);
        self.facts_left =
            (self.facts_left.checked_sub(most_values as usize)).ok_or(Stop::TooLarge)?;
        let mut text = comment(self.puzzle.name().unwrap_or("A move puzzle"));
        text += &format!(
            "(define (domain puzzle)\n(:requirements {})\n",
            self.requirements()
        );
        text += "(:constants";
        text.extend((0..most_values).map(|value| format!(" n{value}")));
        text += ")\n(:predicates\n";
        for var in 0..task.domains.len() {
            let meaning = match var {
                _ if var == task.phase => "n0 between moves, else how far a check has come".into(),
                _ if var == task.run => "n0 between runs, else where a run stands".into(),
                _ => (self.puzzle.kind().fact_words(var, None).get(Lang::En)).to_owned(),
            };
            text += &format!(" ({} ?n) {}", self.predicate(var), comment(&meaning));
        }
        text += ")\n(:functions (total-cost) - number)\n";
        for (number, action) in task.actions.iter().enumerate() {
            let action = self.action(number, action)?;
            // The text doubles as it grows, and naming a move reads a whole position.
            self.memory.grow(2 * action.len())?;
            self.task
                .meter
                .spend(4 * (action.len() + task.domains.len()) as u64)?;
            text += &action;
        }
        Ok(text + ")\n")
    }

    fn problem(&mut self) -> Result<String, Stop> {
        let mut text = comment(&self.puzzle.position_text(self.puzzle.start()));
        text += "(define (problem start) (:domain puzzle)\n(:init (= (total-cost) 0)";
        for (var, &value) in self.task.start.iter().enumerate() {
            text += &format!("\n {}", self.fact(var, value)?);
        }
        let goal = self.condition(&self.task.goal)?;
        Ok(text + &format!(")\n(:goal {goal})\n(:metric minimize (total-cost)))\n"))
    }
}
