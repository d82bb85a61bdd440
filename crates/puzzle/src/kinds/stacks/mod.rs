//! Stacks: pieces that move from the top of one stack to the top of another.
//!
//! Where the rules fix the order of the pieces within any stack, a position is just each piece's
//! stack ([`sorted`]). Otherwise it is the content of each place in each stack ([`slots`]), and the
//! moves are ground rules if those are small, and else one operation.

mod reading;
mod remarks;
mod setup;
mod slots;
mod sorted;
mod sorting;
mod text;

use crate::context::Context;
use crate::kinds::kind::{Compiled, Format};
use crate::kinds::names::strings_in;
use crate::language::error::Result;
use crate::language::expr::{Datum, List, Scope, Val};
use crate::language::file::keys;
use crate::{Error, words};
use fewest_model::{Condition, Expr, Meter, Model, Move, Operation, Position, Value, VarId};
use setup::{Contents, Setup};

pub(crate) const FORMAT: Format = Format {
    name: "stacks",
    keys: keys::STACKS,
    needs: &[&["start"], &["goal", "goal_when"]],
    unused_keys: |_| Vec::new(),
    compile,
};

/// From one stack to another.
type Route = (usize, usize);

/// One way to keep stacks in a model's variables.
trait Encoding: Send + Sync {
    /// A model with the variables and what is well formed, and nothing else.
    fn variables(&self, setup: &Setup) -> Model;

    /// `None` if the pieces lie in an order that it cannot express.
    fn encode(&self, contents: &Contents) -> Option<Position>;

    fn decode(&self, position: &[Value]) -> Contents;

    /// A stack from bottom to top, as expressions see it.
    fn list(&self, stack: usize, pieces: &[Val]) -> List;

    /// 1 where a stack holds exactly `pieces`.
    fn holds(&self, stack: usize, pieces: &[usize]) -> Expr;

    /// `scope` has `stacks`.
    fn moves(&self, context: &Context, setup: &Setup, scope: Scope) -> Result<Vec<(Route, Move)>>;

    /// The moves as an operation, where that is better than [`Self::moves`].
    fn operation(&self, _: &Context, _: &Setup, _: &Scope) -> Result<Option<fewest_model::Stacks>> {
        Ok(None)
    }

    /// Takes from the budget of work what the goal will need.
    fn charge(&self, _: &Context, _: &Setup, _is_ground: bool) -> Result<()> {
        Ok(())
    }

    /// What [`Self::variables`] leaves out: that each piece occurs as often as in the start.
    fn counts(&self, _: &Setup, _: &Meter) -> Result<Vec<Expr>> {
        Ok(Vec::new())
    }

    fn meaning(&self, var: VarId, value: Value) -> Fact;
}

/// What one variable says.
struct Fact {
    stack: usize,
    piece: Option<usize>,
    /// How many pieces lie above, where the variable is about one place of a stack.
    depth: Option<usize>,
}

struct Stacks {
    setup: Setup,
    encoding: Box<dyn Encoding>,
    /// One for each of the model's moves.
    routes: Vec<Route>,
}

fn compile(context: &Context) -> Result<Compiled> {
    context.check_built_in_names(&["stacks", "piece", "source", "target", "height", "top"])?;
    let setup = Setup::read(context)?;
    let encoding: Box<dyn Encoding> = match sorted::Sorted::find(context, &setup)? {
        Some(sorted) => Box::new(sorted),
        None => Box::new(slots::Slots::new(context, &setup)?),
    };
    let mut model = encoding.variables(&setup);
    model.start = (encoding.encode(&setup.start)).expect("the encoding was chosen for this start");

    let pieces: Vec<Val> = setup.pieces.iter().map(Val::from).collect();
    let lists = (0..setup.names.len()).map(|stack| encoding.list(stack, &pieces).into());
    let mut scope = Scope::default();
    scope.bind(
        "stacks",
        List::fixed(lists).unordered(setup.any_order).into(),
    );
    let operation = match context.needs_rules {
        true => Ok(None),
        false => encoding.operation(context, &setup, &scope),
    };
    // An `allow` that needs `source` or `target` to be a constant may still be ground. If it cannot,
    // the first error says more than that the rules are too many.
    let (operation, first_error) = match operation {
        Err(error) if error.limit().is_none() => (None, Some(error)),
        operation => (operation?, None),
    };
    let blame =
        |error: Error| (first_error.clone().filter(|_| error.limit().is_none())).unwrap_or(error);
    (encoding.charge(context, &setup, operation.is_none())).map_err(blame)?;
    model.never = context.conditions(&setup.never, &scope)?;
    if setup.sorting.is_some() {
        context.keep(
            8 * model.domains.len() * (setup.pieces.len() + 1),
            setup.span,
        )?;
    }
    let mut goal = Condition::from(picture(&setup, &*encoding));
    let goal_when = context.goal_when(&scope)?;
    if goal_when.as_const() == Some(0) {
        check_pieces_exist(context, &setup)?;
    }
    goal.require(goal_when);
    model.goals.push(goal);
    model.guide = context.guide(&scope)?;
    let moves = match &operation {
        Some(stacks) => {
            context.keep(stacks.moves().saturating_mul(12), setup.span)?;
            let (transfers, plain) = (
                (0..stacks.moves()).map(|id| stacks.transfer(id)),
                Move::default(),
            );
            Vec::from_iter(transfers.map(|(from, to, _)| ((from, to), plain.clone())))
        }
        None => encoding.moves(context, &setup, scope).map_err(blame)?,
    };
    let routes;
    (routes, model.moves) = moves.into_iter().unzip();
    model.operation = operation.map(Operation::Stacks);
    let kind = Box::new(Stacks {
        setup,
        encoding,
        routes,
    });
    Ok(Compiled { model, kind })
}

/// A `goal_when` that can never hold is most likely about a mistyped piece.
fn check_pieces_exist(context: &Context, setup: &Setup) -> Result<()> {
    let Some(item) = context.table.get("goal_when") else {
        return Ok(());
    };
    let is_piece = |name: &String| setup.pieces.contains(&Datum::Text(name.clone()));
    let Some(name) = strings_in(item.text()?).find(|name| !is_piece(name)) else {
        return Ok(());
    };
    let error = item.error(words!(
        "no piece is called '{name}', so this can never hold",
        "没有叫“{name}”的棋子，这个条件永远不会成立"
    ));
    let names = Vec::from_iter(setup.pieces.iter().map(Datum::to_string));
    Err(match names.contains(&name) {
        true => error.hint(words!("a number goes without quotes", "数字不要加引号")),
        false => error.suggest(&name, &names),
    })
}

/// 1 where the stacks are as `goal` shows them; under `any_order`, in any order.
fn picture(setup: &Setup, encoding: &dyn Encoding) -> Expr {
    if let Some(sorting) = &setup.sorting {
        let is_done = |stack| {
            let filled = |piece| Some(vec![piece; sorting.height(setup, piece, stack)?]);
            let contents = (0..setup.counts.len()).filter_map(filled);
            let contents = [Vec::new()].into_iter().chain(contents);
            Expr::any(contents.map(|pieces| encoding.holds(stack, &pieces)))
        };
        return Expr::all((0..setup.names.len()).map(is_done));
    }
    let goal = setup.goal.iter().flatten().enumerate();
    let wanted = goal.filter_map(|(stack, pieces)| Some((stack, pieces.as_deref()?)));
    if !setup.any_order {
        return Expr::all(wanted.map(|(stack, pieces)| encoding.holds(stack, pieces)));
    }
    let mut copies = std::collections::BTreeMap::new();
    for (stack, pieces) in wanted {
        *copies.entry((pieces, setup.capacity(stack))).or_insert(0) += 1;
    }
    // In reverse, so that empty stacks, which rule out the fewest positions, are tested last.
    Expr::all(
        copies
            .into_iter()
            .rev()
            .map(|((pieces, capacity), copies)| {
                let alike =
                    (0..setup.names.len()).filter(|&stack| setup.capacity(stack) == capacity);
                let matches = alike.map(|stack| encoding.holds(stack, pieces));
                match copies {
                    1 => Expr::any(matches),
                    _ => {
                        crate::language::expr::at_most(&Expr::constant(copies), &Expr::sum(matches))
                    }
                }
            }),
    )
}
