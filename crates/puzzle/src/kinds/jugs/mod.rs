//! Jugs: pouring, filling and emptying. Each jug's level is a variable.

mod brief;
mod reading;

use crate::answers::grammar::{Cursor, Lexicon, Phrase};
use crate::context::Context;
use crate::context::check_within;
use crate::kinds::kind::{Compiled, Format, Kind, Narrator, NewLevels, Pictures, Reader};
use crate::kinds::names::{Names, check_count, forbidden, quoted, reason, two_sides};
use crate::language::error::{Result, Span};
use crate::language::expr::{Datum, Formula, List, Scope, Val};
use crate::language::file::{Item, Text, keys, keyword, plain_form};
use crate::{Error, State, Words, words};
use fewest_model::{Arithmetic, Condition, Expr, Model, Move, Step, Value, ValueSet, VarId};
use fewest_scene::{Jug, Motion, Scene};

pub(crate) const FORMAT: Format = Format {
    name: "jugs",
    keys: keys::JUGS,
    needs: &[&["capacity"], &["goal", "goal_when"]],
    unused_keys: |_| Vec::new(),
    compile,
};

const MAX_CAPACITY: i64 = 1_000_000_000;
/// Pours of up to this much get a move for each amount, which a search can tabulate and undo.
const MOST_AMOUNTS: Value = 64;

/// From and to. `None` is the tap as a source and the drain as a target.
type Pour = (Option<usize>, Option<usize>);

struct Jugs {
    names: Names,
    capacities: Vec<Value>,
    tap: bool,
    drain: bool,
    goal: Option<Vec<Option<Value>>>,
    allow: Option<Formula>,
    never: Vec<Formula>,
    /// One for each of the model's moves.
    pours: Vec<Pour>,
    palette: fewest_scene::Palette,
}

fn compile(context: &Context) -> Result<Compiled> {
    context.check_built_in_names(&["jugs", "source", "target", "amount"])?;
    let mut jugs = Jugs::read(context)?;
    let mut model = Model::default();
    for (capacity, level) in jugs.capacities.iter().zip(jugs.start(context)?) {
        model.add_var(capacity + 1, level);
    }
    let levels: Vec<Expr> = (0..jugs.names.len()).map(|jug| model.var(jug)).collect();
    let mut scope = Scope::default();
    scope.bind(
        "jugs",
        List::fixed(levels.iter().cloned().map(Val::from)).into(),
    );
    model.never = context.conditions(&jugs.never, &scope)?;
    let mut goal = Condition::default();
    for (jug, level) in jugs.goal.iter().flatten().enumerate() {
        level.inspect(|&level| goal.require_value(jug, level));
    }
    goal.require(context.goal_when(&scope)?);
    model.goals.push(goal);
    model.guide = context.guide(&scope)?;
    if !jugs.tap && !jugs.drain {
        let total = model.start.iter().copied().map(i64::from).sum();
        model
            .well_formed
            .push(crate::language::expr::equals(&Expr::sum(levels), total));
    }
    (jugs.pours, model.moves) = jugs.moves(context, &model, scope)?.into_iter().unzip();
    let kind = Box::new(jugs);
    Ok(Compiled { model, kind })
}

impl Jugs {
    fn read(context: &Context) -> Result<Self> {
        let table = &context.table;
        let item = table.require("capacity", "capacity = [8, 5, 3]")?;
        let in_range = |capacity| Ok(check_within(capacity, 0..=MAX_CAPACITY, item)? as Value);
        let capacities = context.integers(item)?.into_iter().map(in_range);
        let capacities: Vec<Value> = capacities.collect::<Result<_>>()?;
        check_count(
            "capacity",
            capacities.len(),
            capacities.len().max(1),
            item.span,
        )?;
        context.spend(
            capacities.len().saturating_pow(2).saturating_mul(4),
            item.span,
        )?;
        let mut jugs = Self {
            names: Names::of_places(table, capacities.len())?,
            capacities,
            tap: table.flag("tap")?,
            drain: table.flag("drain")?,
            goal: None,
            allow: context.optional_formula("allow")?,
            never: context.formulas("never")?,
            pours: Vec::new(),
            palette: context.palette.clone(),
        };
        for (word, is_used) in [("tap", jugs.tap), ("drain", jugs.drain)] {
            if let (true, Some(names)) = (is_used, table.get("names"))
                && let Some(name) = names.list()?.iter().find(|name| name.is_word(word))
            {
                let hint = words!(
                    "moves use that word for the {word} itself: rename the jug",
                    "走法里已经用这个词表示 {word}，请给这个壶改名"
                );
                return Err(crate::kinds::names::ambiguous(word, name.span, hint));
            }
        }
        let goal = table.get("goal");
        jugs.goal = goal.map(|item| jugs.levels(context, item)).transpose()?;
        let is_open = jugs.goal.iter().flatten().all(Option::is_none);
        if is_open && table.get("goal_when").is_none() {
            let span = goal.map_or(table.span, |goal| goal.span);
            context.allow_no_goal(span, "goal_when = \"4 in jugs\"")?;
        }
        Ok(jugs)
    }

    /// The levels under `start` or `goal`; `None` for a "?".
    fn levels(&self, context: &Context, item: &Item) -> Result<Vec<Option<Value>>> {
        let entries = context.entries(item, |entry| context.constant(entry, &Scope::default()))?;
        check_count(&item.key, entries.len(), self.names.len(), item.span)?;
        let level = |(jug, (entry, span)): (usize, (Option<Datum>, Span))| match entry {
            None if item.key.as_str() == "goal" => Ok(None),
            Some(Datum::Int(level)) => self.level(jug, level, span).map(Some),
            _ => Err(not_a_level(span)),
        };
        entries.into_iter().enumerate().map(level).collect()
    }

    fn level(&self, jug: usize, level: i64, span: Span) -> Result<Value> {
        let (name, capacity) = (self.names.shown(jug), self.capacities[jug]);
        let fits = Value::try_from(level)
            .ok()
            .filter(|&level| level <= capacity);
        fits.ok_or_else(|| {
            let cause = words!("jug {name} cannot hold {level}", "{name} 壶装不了 {level}");
            Error::new(cause).at(span).hint(words!(
                "it holds from 0 to {capacity}; the jugs are in the order of `capacity`",
                "它只能装 0 到 {capacity}；各壶的顺序与 `capacity` 相同"
            ))
        })
    }

    /// The levels to start from, which must have enough water for the goal, and not too much.
    fn start(&self, context: &Context) -> Result<Vec<Value>> {
        let mut start = match context.table.get("start") {
            Some(item) => self.levels(context, item)?.into_iter().flatten().collect(),
            None => vec![0; self.names.len()],
        };
        if let Some(from) = &context.from {
            start = self.read_position(from)?.values;
        }
        let (Some(goal), Some(item)) = (&self.goal, context.table.get("goal")) else {
            return Ok(start);
        };
        let total: u64 = start.iter().copied().map(u64::from).sum();
        let least: u64 = goal.iter().flatten().copied().map(u64::from).sum();
        let room = goal.iter().zip(&self.capacities);
        let most: u64 = room
            .map(|(level, &full)| u64::from(level.unwrap_or(full)))
            .sum();
        // Play can lead to a position with the wrong total, and then it is just lost.
        let is_reached = context.from.is_some() && (self.tap || self.drain);
        let (needed, key) = match total {
            _ if is_reached => return Ok(start),
            _ if total < least && !self.tap => (least, "tap"),
            _ if total > most && !self.drain => (most, "drain"),
            _ => return Ok(start),
        };
        let cause = words!(
            "no move can turn the {total} in the jugs at the start into the goal's {needed}",
            "起始时各壶共有 {total}，任何走法都无法把它变成目标要求的 {needed}"
        );
        Err(item.error(cause).hint(words!(
            "check `start`, write \"?\" for a jug that does not matter, or add {key} = true",
            "请检查 `start`；不关心的壶请写 \"?\"；或者加上 {key} = true"
        )))
    }

    fn moves(
        &self,
        context: &Context,
        model: &Model,
        mut scope: Scope,
    ) -> Result<Vec<(Pour, Move)>> {
        let mut moves = Vec::new();
        for (jug, &capacity) in self.capacities.iter().enumerate() {
            let set = |to: Value| {
                let mut rule = Move::default();
                rule.condition
                    .require_in(jug, ValueSet::one(to).complement(capacity + 1));
                rule.assign(jug, Expr::constant(to.into()));
                rule
            };
            moves.extend(self.tap.then(|| ((None, Some(jug)), set(capacity))));
            moves.extend(self.drain.then(|| ((Some(jug), None), set(0))));
            for target in (0..self.names.len()).filter(|&target| target != jug) {
                for (amount, mut rule) in self.ways_to_pour(model, jug, target) {
                    context.keep(60, context.table.span)?;
                    if let Some(allow) = &self.allow {
                        scope.bind("source", Val::Int(jug as i64));
                        scope.bind("target", Val::Int(target as i64));
                        scope.bind("amount", amount.into());
                        rule.condition.require(context.guard(allow, &scope)?);
                    }
                    moves.push(((Some(jug), Some(target)), rule));
                }
            }
        }
        moves.retain(|(_, rule)| !rule.condition.is_impossible());
        Ok(moves)
    }

    /// Moves that pour from one jug into another, each with how much.
    fn ways_to_pour(&self, model: &Model, source: usize, target: usize) -> Vec<(Expr, Move)> {
        let (held, room) = (self.capacities[source], self.capacities[target]);
        let minus = |a: Expr, b: &Expr| Expr::arithmetic(Arithmetic::Sub, a, b.clone());
        let pour = |amount: Expr, source_levels, target_levels| {
            let mut rule = Move::default();
            rule.condition
                .require_in(source, ValueSet::range(source_levels));
            rule.condition
                .require_in(target, ValueSet::range(target_levels));
            rule.assign(source, minus(model.var(source), &amount));
            rule.assign(target, Expr::sum([model.var(target), amount.clone()]));
            (amount, crate::kinds::ground::simplified(&rule))
        };
        if held.min(room) > MOST_AMOUNTS {
            let free = minus(Expr::constant(room.into()), &model.var(target));
            let amount = Expr::min([model.var(source), free]);
            return vec![pour(amount, 1..held + 1, 0..room)];
        }
        let both_ends = |amount: Value| {
            let (poured, just_fits) = (Expr::constant(amount.into()), room - amount);
            [
                pour(poured.clone(), amount..amount + 1, 0..just_fits + 1),
                pour(poured, amount + 1..held + 1, just_fits..just_fits + 1),
            ]
        };
        let ways = (1..=held.min(room)).flat_map(both_ends);
        ways.filter(|(_, rule)| !rule.condition.is_impossible())
            .collect()
    }

    fn write_pour(&self, (from, to): Pour) -> String {
        let from = from.map_or("tap", |jug| self.names.written(jug));
        let to = to.map_or("drain", |jug| self.names.written(jug));
        format!("{from}>{to}")
    }

    fn read_pour(&self, written: &str) -> Result<Pour, Words> {
        let [from, to] = two_sides(written)?;
        let jug = |name, outside| match self.names.require(name, || words!("jug", "壶")) {
            Err(_) if keyword(name, [outside]).is_some() => Ok(None),
            found => found.map(Some).map_err(reason),
        };
        Ok((jug(from, "tap")?, jug(to, "drain")?))
    }

    fn scene_of(&self, levels: impl Iterator<Item = Option<Value>>) -> Scene {
        let jug = |(jug, level): (usize, Option<Value>)| Jug {
            name: self.names.shown(jug).to_owned(),
            capacity: self.capacities[jug].into(),
            level: level.map(u64::from),
        };
        Scene::Jugs(fewest_scene::Jugs {
            palette: self.palette.clone(),
            jugs: levels.enumerate().map(jug).collect(),
            tap: self.tap,
            drain: self.drain,
        })
    }
}

fn not_a_level(span: Span) -> Error {
    let cause = words!("a jug's level is a whole number", "壶里的水量必须是整数");
    Error::new(cause).at(span).hint(words!(
        "give one number for each jug; only `goal` may have \"?\"",
        "请给每个壶写一个数；只有 `goal` 里可以写 \"?\""
    ))
}

impl Kind for Jugs {
    fn write_position(&self, state: &State) -> String {
        let levels: Vec<String> = state.values.iter().map(Value::to_string).collect();
        levels.join(" ")
    }

    fn read_position(&self, text: &Text) -> Result<State> {
        let words: Vec<&str> = text.split_whitespace().collect();
        check_count("from", words.len(), self.names.len(), text.span())?;
        let level = |(jug, word): (usize, &str)| {
            let (digits, span) = (
                String::from_iter(word.chars().map(plain_form)),
                text.span_of_part(word),
            );
            self.level(jug, digits.parse().map_err(|_| not_a_level(span))?, span)
        };
        let levels: Result<_> = words.into_iter().enumerate().map(level).collect();
        levels.map(State::new)
    }

    fn write_step(&self, _: &State, step: &Step) -> String {
        self.write_pour(self.pours[step.moves[0]])
    }

    fn fixed_text(&self, id: usize, _: &Move) -> Option<String> {
        Some(self.write_pour(self.pours[id]))
    }

    fn steps_can_share_text(&self) -> bool {
        false
    }
}

impl Reader for Jugs {
    fn read_step(&self, _: &Model, _: &State, written: &str) -> Result<Vec<String>, Words> {
        Ok(vec![self.write_pour(self.read_pour(written)?)])
    }

    fn lexicon(&self) -> Lexicon {
        self.own_lexicon()
    }

    fn read_phrase<'a>(&'a self, _: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        self.phrase(cursor)
    }

    fn refusal(&self, _: &Model, before: &State, written: &str) -> Words {
        let (levels, name) = (&before.values, |jug| self.names.shown(jug));
        match (self.read_pour(written), &self.allow) {
            (Err(why), _) => why,
            (Ok((None, _)), _) if !self.tap => words!("there is no tap", "这道题不能接水"),
            (Ok((_, None)), _) if !self.drain => words!("there is no drain", "这道题不能把水倒掉"),
            (Ok((Some(from), _)), _) if levels[from] == 0 => {
                words!("{jug} is empty", "{jug} 是空的", jug = name(from))
            }
            (Ok((_, Some(to))), _) if levels[to] == self.capacities[to] => {
                words!("{jug} is full", "{jug} 已经满了", jug = name(to))
            }
            (Ok((from, to)), Some(allow)) if from != to => {
                let rule = quoted("allow", allow.text());
                words!("that pour is not allowed: {rule}", "不允许这样倒：{rule}")
            }
            _ => words!("it changes nothing", "它没有改变局面"),
        }
    }
}

impl Narrator for Jugs {
    fn broken_rule(&self, _: &State, rule: usize) -> Words {
        forbidden(&self.never[rule])
    }

    fn step_words(&self, before: &State, step: &Step) -> Words {
        let (from, to) = self.pours[step.moves[0]];
        let amount = from.map_or(0, |jug| before.values[jug] - step.to[jug]);
        let [from, to] = [from, to].map(|jug| jug.map(|jug| self.names.shown(jug)));
        match (from, to.unwrap_or_default()) {
            (None, to) => words!("fill {to}", "把 {to} 装满"),
            (Some(from), "") => words!("empty {from}", "把 {from} 倒空"),
            (Some(from), to) => words!(
                "pour {amount} from {from} into {to}",
                "从 {from} 往 {to} 倒 {amount}"
            ),
        }
    }

    fn brief(&self, prompt: &mut crate::puzzle::prompt::Prompt) {
        self.tell(prompt);
    }

    fn why_stuck(&self, start: &State) -> Option<Words> {
        let is_dry = !self.tap && start.values.iter().all(|&level| level == 0);
        is_dry.then(|| {
            words!(
                ", where every jug is empty (give a `start`, or add `tap = true`)",
                "，因为所有的壶都是空的（请给出 `start`，或加上 `tap = true`）"
            )
        })
    }

    fn fact_words(&self, jug: VarId, level: Option<Value>) -> Words {
        let name = self.names.shown(jug);
        match level {
            Some(level) => words!("{level} in jug {name}", "{name} 壶里有 {level}"),
            None => words!("jug {name}", "{name} 壶"),
        }
    }
}

impl Pictures for Jugs {
    fn scene(&self, state: &State) -> Scene {
        self.scene_of(state.values.iter().copied().map(Some))
    }

    fn motion(&self, _: &State, step: &Step) -> Motion {
        let (from, to) = self.pours[step.moves[0]];
        Motion::Jugs { from, to }
    }

    fn goal_scenes(&self) -> Vec<Scene> {
        let scene = |levels: &Vec<_>| self.scene_of(levels.iter().copied());
        self.goal.iter().map(scene).collect()
    }
}

impl NewLevels for Jugs {}
