//! A machine's floods and clears, which its rules do not show.

use super::layout::Layout;
use super::planes::{Rewrite, planes};
use super::{Machine, Origin};
use fewest_model::{Expr, Fault, Model, Op};

/// Each compiled to planes, by the model's own numbers.
pub(super) struct RegionRules {
    fills: Vec<Option<Rewrite>>,
    pub clears: Vec<Vec<Option<Rewrite>>>,
}

impl RegionRules {
    /// `None` if the model has none, or they are left to the interpreter.
    pub fn new(model: &Model, layout: &Layout) -> Option<Self> {
        let grid = model.grid.as_ref().filter(|_| model.changes_regions())?;
        let planes = planes(layout, grid)?;
        let fills = model
            .moves
            .iter()
            .map(|rule| Some(planes.clone().fill(rule.fill.as_ref()?)));
        let clears = model.stages.iter().map(|stage| {
            let rules = stage.rules.iter();
            Vec::from_iter(rules.map(|rule| Some(planes.clone().clear(rule.clear.as_ref()?))))
        });
        Some(Self {
            fills: fills.collect(),
            clears: clears.collect(),
        })
    }
}

/// Whether it changes regions, or its goals or conditions ask about them.
pub(super) fn has_regions(model: &Model) -> bool {
    fn asks(expr: &Expr, cells: u64) -> bool {
        let mut parts = expr.op().operands().iter();
        matches!(expr.op(), Op::Regions(..))
            || expr.size() > cells && parts.any(|it| asks(it, cells))
    }
    let Some(cells) = model.grid.as_ref().map(|grid| grid.cells() as u64) else {
        return false;
    };
    let conditions = model
        .moves
        .iter()
        .map(|rule| &rule.condition)
        .chain(&model.goals);
    let mut exprs = conditions.flat_map(|it| it.when()).chain(&model.never);
    model.changes_regions() || exprs.any(|expr| asks(expr, cells))
}

impl Machine {
    /// Makes the fill of a rule, if it has one, on `next`, which is a copy of `key`. `Some` has the
    /// outcome of the whole move, where nothing is left to do.
    #[inline(never)]
    pub(super) fn fill(
        &self,
        rule: usize,
        key: &[u64],
        next: &mut [u64],
    ) -> Result<Option<bool>, Fault> {
        let Origin::Move(id) = self.rules[rule].origin else {
            return Ok(None);
        };
        match &self.region_rules {
            Some(rules) => Ok(rules.fills[id]
                .as_ref()
                .is_some_and(|fill| !fill(next))
                .then_some(false)),
            None => self.interpret(id, key, next).map(Some),
        }
    }
}
