//! The same model with its variables and moves in another order.

use fastrand::Rng;
use fewest_model::{Condition, Effect, Expr, Model, Op, VarId};

pub fn shuffled(model: &Model, random: &mut Rng) -> Model {
    // An operation or a grid says where its variables are.
    if model.operation.is_some() || model.grid.is_some() {
        return model.clone();
    }
    let mut places = Vec::from_iter(0..model.domains.len());
    random.shuffle(&mut places);
    let renamer = Renamer { model, places };
    let mut other = model.clone();
    for (var, &place) in renamer.places.iter().enumerate() {
        (other.domains[place], other.start[place]) = (model.domains[var], model.start[var]);
    }
    let var = |var: &mut VarId| *var = renamer.places[*var];
    let expr = |expr: &mut Expr| *expr = renamer.expr(expr);
    let action = |condition: &mut Condition, effects: &mut [Effect]| {
        *condition = renamer.condition(condition);
        for effect in effects {
            var(&mut effect.var);
            expr(&mut effect.value);
        }
    };
    for rule in &mut other.moves {
        action(&mut rule.condition, &mut rule.effects);
        expr(&mut rule.cost);
    }
    for rule in other.stages.iter_mut().flat_map(|stage| &mut stage.rules) {
        action(&mut rule.condition, &mut rule.effects);
        rule.needs_written.iter_mut().for_each(var);
    }
    other
        .goals
        .iter_mut()
        .for_each(|goal| action(goal, &mut []));
    other
        .never
        .iter_mut()
        .chain(&mut other.well_formed)
        .chain(&mut other.guide)
        .for_each(expr);
    let rows = other
        .interchangeable
        .iter_mut()
        .flat_map(|group| &mut group.rows);
    rows.flatten().chain(&mut other.turn).for_each(var);
    random.shuffle(&mut other.moves);
    other
}

struct Renamer<'a> {
    model: &'a Model,
    places: Vec<VarId>,
}

impl Renamer<'_> {
    fn condition(&self, condition: &Condition) -> Condition {
        let mut renamed = Condition::default();
        for test in condition.tests() {
            renamed.require_in(self.places[test.var], test.values.clone());
        }
        condition
            .when()
            .iter()
            .for_each(|when| renamed.require(self.expr(when)));
        renamed
    }

    fn expr(&self, expr: &Expr) -> Expr {
        let parts = || expr.op().operands().iter().map(|part| self.expr(part));
        let part = |index: usize| self.expr(&expr.op().operands()[index]);
        match expr.op() {
            Op::Const(_) | Op::Fail(_) | Op::Regions(..) => expr.clone(),
            Op::Var(var) => Expr::var(self.places[*var], self.model.domains[*var]),
            Op::In(var, values) => {
                Expr::is_in(self.places[*var], self.model.domains[*var], values.clone())
            }
            Op::Sum(_) => Expr::sum(parts()),
            Op::Arithmetic(op, _) => Expr::arithmetic(*op, part(0), part(1)),
            Op::Min(_) => Expr::min(parts()),
            Op::Max(_) => Expr::max(parts()),
            Op::Compare(op, _) => Expr::compare(*op, part(0), part(1)),
            Op::Not(_) => part(0).negated(),
            Op::All(_) => Expr::all(parts()),
            Op::Any(_) => Expr::any(parts()),
            Op::If(_) => Expr::if_else(part(0), part(1), part(2)),
            Op::Select(_) => Expr::select(part(0), parts().skip(1).collect()),
            Op::At(site, _) => part(0).at(*site),
        }
    }
}
