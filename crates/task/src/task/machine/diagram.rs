//! Expressions as reduced, ordered decision diagrams (Bryant 1986), with a branch for each code of
//! a variable. A diagram reads each variable at most once, however often its expression does.

use super::layout::Layout;
use fewest_model::{Expr, Op, VarId};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// One operation may make or visit this many branches before its expression counts as too large.
const MOST_STEPS: u64 = 4096;
/// A diagram may have this many branches for each node of its expression, and so about its memory.
const BRANCHES_PER_NODE: u64 = 32;

/// Leads to the field that is read next, whose branches begin at `place`. With no `mask`, it leads
/// to the result at `place`.
#[derive(Clone, Copy)]
struct Branch {
    place: u32,
    word: u16,
    shift: u8,
    mask: u8,
}

pub(super) struct Diagram {
    root: Branch,
    branches: Box<[Branch]>,
    results: Box<[Option<i64>]>,
}

impl Diagram {
    /// `None` where the expression fails.
    #[inline(always)]
    pub fn eval(&self, key: &[u64]) -> Option<i64> {
        let mut branch = self.root;
        while branch.mask != 0 {
            let code =
                key[usize::from(branch.word)].wrapping_shr(branch.shift.into()) as u8 & branch.mask;
            branch = self.branches[branch.place as usize + usize::from(code)];
        }
        self.results[branch.place as usize]
    }
}

type NodeId = u32;
type Operands = SmallVec<[NodeId; 4]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    /// `None` is a fault.
    Result(Option<i64>),
    Read(VarId, Arc<[NodeId]>),
}

/// How diagrams are put together.
#[derive(Clone, Copy)]
enum Join<'a> {
    /// The first is an index into the others.
    Choose,
    Compute(&'a dyn Fn(i64, i64) -> Option<i64>),
}

pub(super) struct Builder<'a> {
    layout: &'a Layout,
    nodes: Vec<Node>,
    ids: HashMap<Node, NodeId>,
    /// By the address of each expression that was tried.
    known: HashMap<*const Op, Option<NodeId>>,
    pub steps_left: u64,
}

impl<'a> Builder<'a> {
    /// The expressions that it is given must outlive it.
    pub fn new(layout: &'a Layout, steps: u64) -> Self {
        Self {
            layout,
            nodes: Vec::new(),
            ids: HashMap::default(),
            known: HashMap::default(),
            steps_left: steps,
        }
    }

    /// `None` if it would be too large, or the steps run out.
    pub fn diagram(&mut self, expr: &Expr) -> Option<Diagram> {
        let (mut pending, mut placed) = (vec![self.expr(expr)?], HashMap::default());
        let (mut branches, mut results) = (Vec::new(), Vec::new());
        // `pending` has the node that the root leads to, and then that of each branch.
        while let Some(&id) = pending.get(branches.len()) {
            let place =
                |pending: &mut Vec<NodeId>, results: &mut Vec<_>| match &self.nodes[id as usize] {
                    Node::Result(result) => {
                        results.push(*result);
                        Some(Branch {
                            place: results.len() as u32 - 1,
                            word: 0,
                            shift: 0,
                            mask: 0,
                        })
                    }
                    Node::Read(var, children) => {
                        let (field, place) = (self.layout.fields[*var], pending.len() as u32);
                        pending.extend_from_slice(children);
                        let (shift, mask) = (field.shift as u8, field.mask as u8);
                        Some(Branch {
                            place,
                            word: field.word.try_into().ok()?,
                            shift,
                            mask,
                        })
                    }
                };
            branches.push(
                (*placed
                    .entry(id)
                    .or_insert_with(|| place(&mut pending, &mut results)))?,
            );
            if pending.len() as u64 > BRANCHES_PER_NODE.saturating_mul(expr.size()) {
                return None;
            }
        }
        Some(Diagram {
            root: branches[0],
            branches: branches.into(),
            results: results.into(),
        })
    }

    fn intern(&mut self, node: Node) -> NodeId {
        *self.ids.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() as NodeId - 1
        })
    }

    fn result(&mut self, result: Option<i64>) -> NodeId {
        self.intern(Node::Result(result))
    }

    fn read(&mut self, var: VarId, children: Vec<NodeId>) -> NodeId {
        match children.iter().all(|&child| child == children[0]) {
            true => children[0],
            false => self.intern(Node::Read(var, children.into())),
        }
    }

    fn expr(&mut self, expr: &Expr) -> Option<NodeId> {
        let address = std::ptr::from_ref(expr.op());
        if let Some(&known) = self.known.get(&address) {
            return known;
        }
        let built = self.fresh(expr);
        self.known.insert(address, built);
        built
    }

    fn fresh(&mut self, expr: &Expr) -> Option<NodeId> {
        let layout = self.layout;
        if let Some((var, size)) = expr.only_var() {
            let steps = layout
                .is_small(var)
                .then(|| u64::from(layout.size(var)).saturating_mul(expr.size()))?;
            self.steps_left = self.steps_left.saturating_sub(steps);
            let values = layout.coded(var).iter().filter(|_| self.steps_left > 0);
            // A variable may have codes that only others which share them can hold.
            let results =
                Vec::from_iter(values.map(|value| expr.eval_with(&|_| value.min(size - 1)).ok()));
            let children = Vec::from_iter(results.into_iter().map(|result| self.result(result)));
            return (!children.is_empty()).then(|| self.read(var, children));
        }
        let parts = expr.op().operands();
        let [no, yes] = [0, 1].map(|truth| self.result(Some(truth)));
        match expr.op() {
            Op::Const(value) => Some(self.result(Some(*value))),
            Op::Fail(_) => Some(self.result(None)),
            Op::Var(_) | Op::In(..) | Op::Regions(..) => None,
            Op::At(_, inner) => self.expr(inner),
            Op::Sum(_) => self.fold(parts, &i64::checked_add),
            Op::Arithmetic(op, _) => self.fold(parts, &|a, b| op.apply(a, b).ok()),
            Op::Min(_) => self.fold(parts, &|a, b| Some(a.min(b))),
            Op::Max(_) => self.fold(parts, &|a, b| Some(a.max(b))),
            Op::Compare(op, _) => self.fold(parts, &|a, b| Some(op.apply(a, b).into())),
            // The tests among the operands of these are all 0 or 1.
            Op::Not(inner) => self.choose(inner, &[yes, no]),
            Op::All(_) => {
                (parts.iter().rev()).try_fold(yes, |rest, part| self.choose(part, &[no, rest]))
            }
            Op::Any(_) => {
                (parts.iter().rev()).try_fold(no, |rest, part| self.choose(part, &[rest, yes]))
            }
            Op::If([test, then, otherwise]) => {
                let choices = [self.expr(otherwise)?, self.expr(then)?];
                self.choose(test, &choices)
            }
            Op::Select(_) => {
                let choices: Option<Vec<_>> =
                    parts[1..].iter().map(|part| self.expr(part)).collect();
                self.choose(&parts[0], &choices?)
            }
        }
    }

    fn choose(&mut self, index: &Expr, choices: &[NodeId]) -> Option<NodeId> {
        let operands = [self.expr(index)?]
            .into_iter()
            .chain(choices.iter().copied());
        self.join(Join::Choose, operands.collect())
    }

    fn fold(
        &mut self,
        parts: &[Expr],
        compute: &dyn Fn(i64, i64) -> Option<i64>,
    ) -> Option<NodeId> {
        let first = self.expr(parts.first()?)?;
        parts[1..].iter().try_fold(first, |all, part| {
            let operands = Operands::from_slice(&[all, self.expr(part)?]);
            self.join(Join::Compute(compute), operands)
        })
    }

    fn join(&mut self, join: Join, operands: Operands) -> Option<NodeId> {
        let floor = self.steps_left.saturating_sub(MOST_STEPS);
        self.merge(join, operands, floor, &mut HashMap::default())
    }

    /// Splits on the first variable that any operand reads, until the result is plain.
    fn merge(
        &mut self,
        join: Join,
        operands: Operands,
        floor: u64,
        done: &mut HashMap<Operands, NodeId>,
    ) -> Option<NodeId> {
        self.steps_left = self
            .steps_left
            .saturating_sub(1 + operands.len() as u64 / 4);
        if self.steps_left <= floor {
            return None;
        }
        let node = |place: usize| &self.nodes[operands[place] as usize];
        match (join, node(0), node(operands.len() - 1)) {
            (Join::Choose, &Node::Result(index), _) => {
                let chosen = index.and_then(|it| operands[1..].get(usize::try_from(it).ok()?));
                return Some(chosen.copied().unwrap_or_else(|| self.result(None)));
            }
            (Join::Compute(compute), &Node::Result(a), &Node::Result(b)) => {
                return Some(self.result(a.zip(b).and_then(|(a, b)| compute(a, b))));
            }
            _ => {}
        }
        if let Some(&known) = done.get(&operands) {
            return Some(known);
        }
        let read = |&id: &NodeId| match self.nodes[id as usize] {
            Node::Read(var, _) => Some(var),
            Node::Result(_) => None,
        };
        let var = operands.iter().filter_map(read).min()?;
        let mut children = Vec::new();
        for code in 0..self.layout.size(var) as usize {
            let given = |&id: &NodeId| match &self.nodes[id as usize] {
                Node::Read(own, children) if *own == var => children[code],
                _ => id,
            };
            let operands = operands.iter().map(given).collect();
            children.push(self.merge(join, operands, floor, done)?);
        }
        let merged = self.read(var, children);
        done.insert(operands, merged);
        Some(merged)
    }
}
