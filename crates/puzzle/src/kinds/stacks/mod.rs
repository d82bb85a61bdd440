//! Stacks: pieces that move from the top of one stack to the top of another.
//!
//! Where the rules fix the order of the pieces within any stack, a position is just each piece's
//! stack ([`sorted`]). Otherwise it is the content of each place in each stack ([`slots`]), and the
//! moves are ground rules if those are small, and else one operation.

mod brief;
mod deal;
mod hand;
mod hidden;
mod narrate;
mod new_levels;
mod reading;
mod remarks;
mod setup;
mod slots;
mod sorted;
mod sorting;
mod table;
mod text;

use crate::context::Context;
use crate::kinds::kind::{Compiled, Format};
use crate::kinds::names::strings_in;
use crate::language::error::Result;
use crate::language::expr::{Datum, Item, List, Packing, Scope, Val, at_most};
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

/// A route, and how many pieces the player chooses to take; 1 where there is no choice.
type Transfer = (Route, usize);

/// One way to keep stacks in a model's variables.
trait Encoding: Send + Sync {
    /// A model with the variables and what is well formed, and nothing else.
    fn variables(&self, setup: &Setup) -> Model;

    /// `None` if the pieces lie in an order that it cannot express.
    fn encode(&self, contents: &Contents) -> Option<Position>;

    fn decode(&self, position: &[Value]) -> Contents;

    /// A stack from bottom to top, as expressions see it.
    fn list(&self, stack: usize, pieces: &[Val]) -> List;

    /// 1 where a stack holds anything.
    fn is_used(&self, stack: usize) -> Expr;

    /// 1 where a stack holds `height` pieces or more.
    fn holds_at_least(&self, stack: usize, height: usize) -> Expr;

    /// 1 where a stack holds exactly `pieces`.
    fn holds(&self, stack: usize, pieces: &[usize]) -> Expr;

    /// `scope` has `stacks`.
    fn moves(
        &self,
        context: &Context,
        setup: &Setup,
        scope: Scope,
    ) -> Result<Vec<(Transfer, Move)>>;

    /// The moves as an operation, where that is better than [`Self::moves`].
    fn operation(&self, _: &Context, _: &Setup, _: &Scope) -> Result<Option<fewest_model::Stacks>> {
        Ok(None)
    }

    /// Takes from the budget of work what the goal will need.
    fn charge(&self, _: &Context, _: &Setup, _is_ground: bool) -> Result<()> {
        Ok(())
    }

    /// What [`Self::variables`] leaves out: that each piece occurs so many times.
    fn counts(&self, _: &[usize], _: &Meter) -> Result<Vec<Expr>> {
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
    transfers: Vec<Transfer>,
    /// The model's operation, if pieces leave by it.
    leaving: Option<fewest_model::Stacks>,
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

    let mut scope = Scope::default();
    let stacks = all_stacks(&setup, &*encoding).unordered(setup.any_order);
    scope.bind("stacks", stacks.into());
    let needed_for = setup.key_without_rules();
    let operation = match (context.needs_rules, needed_for) {
        (true, Some(key)) => return Err(not_ground(context, key)),
        (true, None) => Ok(None),
        (false, _) => encoding.operation(context, &setup, &scope),
    };
    // An `allow` that needs `source` or `target` to be a constant may still be ground. If it cannot,
    // the first error says more than that the rules are too many.
    let (operation, first_error) = match (operation, needed_for) {
        (Ok(None), Some(key)) => return Err(too_many_pieces(key).at(setup.span)),
        (Err(error), None) if error.limit().is_none() => (None, Some(error)),
        (operation, _) => (operation?, None),
    };
    let leaving = operation.clone().filter(|stacks| stacks.leave.is_some());
    if let Some(stacks) = &leaving {
        (stacks.settle(&mut model.start)).map_err(|fault| context.compiler.explain(fault))?;
    }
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
            let (transfers, rule) = (
                (0..stacks.moves()).map(|id| stacks.transfer(id)),
                stacks.rule(),
            );
            Vec::from_iter(transfers.map(|(from, to, amount)| (((from, to), amount), rule.clone())))
        }
        None => encoding.moves(context, &setup, scope).map_err(blame)?,
    };
    let transfers;
    (transfers, model.moves) = moves.into_iter().unzip();
    model.operation = operation.map(Operation::Stacks);
    let kind = Box::new(Stacks {
        setup,
        encoding,
        transfers,
        leaving,
    });
    Ok(Compiled { model, kind })
}

fn too_many_pieces(key: &str) -> Error {
    let most = fewest_model::Stacks::MOST_PIECES;
    let cause = words!(
        "with `{key}` there may be at most {most} different pieces",
        "使用 `{key}` 时，不同的物件最多只能有 {most} 种"
    );
    Error::new(cause).hint(words!(
        "give one name to pieces that the rules need not tell apart",
        "规则不需要区分的物件，请用同一个名字"
    ))
}

/// What expressions see as `stacks`. On a table, those are the ones in use and one that is empty.
fn all_stacks(setup: &Setup, encoding: &dyn Encoding) -> List {
    let pieces = setup.values();
    let lists = (0..setup.names.len()).map(|stack| encoding.list(stack, &pieces).into());
    if !setup.has_table {
        return List::fixed(lists);
    }
    let used = lists.enumerate().map(|(stack, value)| Item {
        present: Some(encoding.is_used(stack)),
        value,
    });
    let spare = Item {
        present: None,
        value: List::new(Vec::new(), Packing::Back).into(),
    };
    List::new(used.chain([spare]).collect(), Packing::Scattered)
}

/// The cost of the move that `scope` shows.
fn price(context: &Context, setup: &Setup, scope: &Scope) -> Result<Expr> {
    let Some(formula) = &setup.cost else {
        return Ok(Expr::constant(1));
    };
    let cost = context.compiler.cost(formula, scope);
    // A cost that is wrong for some pieces or stacks counts only where such a move is made.
    let sees_move = formula.names().any(|name| scope.has(name));
    Ok(cost.or_else(|diagnostic| match sees_move {
        true => context.compiler.at(formula).deferred(diagnostic),
        false => Err(diagnostic),
    })?)
}

fn not_ground(context: &Context, key: &str) -> Error {
    let cause = words!(
        "PDDL export does not cover `{key}`",
        "导出 PDDL 不支持 `{key}`"
    );
    let span = (context.table.get(key)).map_or(context.table.span, |item| item.span);
    Error::new(cause).at(span).hint(words!(
        "to export it, write out every layer and every empty stack, with one more for any pieces that leave",
        "要导出，请把每一格和每个空的堆都写出来；会离场的物件请另设一堆来放"
    ))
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
        let (stacks, pieces) = (0..setup.names.len(), 0..setup.counts.len());
        let is_all = |piece, stack| {
            let heights = sorting.heights(setup, piece, stack);
            Expr::any(heights.map(|height| encoding.holds(stack, &vec![piece; height])))
        };
        let is_done = |stack| {
            let filled = pieces.clone().map(|piece| is_all(piece, stack));
            Expr::any([encoding.holds(stack, &[])].into_iter().chain(filled))
        };
        // Where nothing says how many are left of a name, they must still lie together.
        let lie_together = |piece| {
            let homes = Expr::sum(stacks.clone().map(|stack| is_all(piece, stack)));
            at_most(&homes, &Expr::constant(1))
        };
        let may_part = setup.leave.is_some() && setup.capacities.is_none();
        let together = pieces.clone().filter(|_| may_part).map(lie_together);
        return Expr::all(stacks.clone().map(is_done).chain(together));
    }
    let goal = setup.goal.iter().flatten().enumerate();
    let wanted = goal.filter_map(|(stack, pieces)| Some((stack, pieces.as_deref()?)));
    let is_all_empty = setup.leave.is_some()
        && setup
            .goal
            .iter()
            .flatten()
            .all(|it| it.as_ref().is_some_and(Vec::is_empty));
    if !setup.any_order || is_all_empty {
        return Expr::all(wanted.map(|(stack, pieces)| encoding.holds(stack, pieces)));
    }
    // If every piece has its place, the rest of a table is empty of itself.
    let is_implied =
        |pieces: &[usize]| setup.has_table && setup.leave.is_none() && pieces.is_empty();
    let mut copies = std::collections::BTreeMap::new();
    for (stack, pieces) in wanted.filter(|(_, pieces)| !is_implied(pieces)) {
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
                    _ => at_most(&Expr::constant(copies), &Expr::sum(matches)),
                }
            }),
    )
}
