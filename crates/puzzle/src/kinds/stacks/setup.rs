//! What a stacks file says, read and checked.

use super::hidden::Hidden;
use super::sorting::Sorting;
use super::table;
use crate::context::Context;
use crate::context::check_within;
use crate::kinds::names::{Names, check_count, split_at_sign};
use crate::language::error::{Result, Span};
use crate::language::expr::{Datum, Formula, Scope, Val};
use crate::language::file::{Data, Item, Text};
use crate::{Error, words};
pub use fewest_model::Take;
use std::collections::BTreeMap;

/// Each stack from bottom to top, as indexes into [`Setup::pieces`].
pub type Contents = Vec<Vec<usize>>;

pub struct Setup {
    pub names: Names,
    /// The different pieces, in rising order; then any that hidden layers could be, and their sign.
    pub pieces: Vec<Datum>,
    pub piece_names: Names,
    /// How many there are of each piece.
    pub counts: Vec<usize>,
    pub capacities: Option<Vec<usize>>,
    /// The position to start from, which may be `from`.
    pub start: Contents,
    /// `None` inside is a stack that does not matter.
    pub goal: Option<Vec<Option<Vec<usize>>>>,
    /// Where the goal is `"sorted"`.
    pub sorting: Option<Sorting>,
    pub take: Take,
    pub is_liquid: bool,
    pub palette: fewest_scene::Palette,
    pub any_order: bool,
    /// Whether there is always an empty stack to spare. There are then as many stacks as pieces.
    pub has_table: bool,
    pub allow: Option<Formula>,
    pub cost: Option<Formula>,
    pub leave: Option<Formula>,
    pub hidden: Option<Hidden>,
    pub never: Vec<Formula>,
    /// Of `start`, which is to blame for the puzzle's size.
    pub span: Span,
}

/// The stacks under `start` or `goal` with their places in the file; `None` for a "?".
pub type Written = Vec<(Option<Vec<Datum>>, Span)>;

pub fn written_stacks(context: &Context, item: &Item) -> Result<Written> {
    let stack = |entry: &Item| match entry.data {
        Data::List(_) => context.values(entry, &Scope::default()).map(Datum::List),
        _ => context.constant(entry, &Scope::default()),
    };
    let is_piece = |piece: &Datum| !matches!(piece, Datum::List(_));
    let pieces = |(stack, span)| match stack {
        Some(Datum::List(pieces)) if pieces.iter().all(is_piece) => Ok((Some(pieces), span)),
        None if item.key.as_str() == "goal" => Ok((None, span)),
        _ => {
            let cause = words!(
                "a stack is a list of integers or names",
                "每一堆都应当是由整数或名字组成的列表"
            );
            Err(Error::new(cause).at(span).hint(words!(
                "write the stacks from bottom to top, as in [[3, 2, 1], [], []]; only `goal` may have \"?\"",
                "请从下到上写出各堆，例如 [[3, 2, 1], [], []]；只有 `goal` 里可以写 \"?\""
            )))
        }
    };
    context
        .entries(item, stack)?
        .into_iter()
        .map(pieces)
        .collect()
}

pub fn capacities(context: &Context, item: &Item, stacks: usize) -> Result<Vec<usize>> {
    let given = match context.constant(item, &Scope::default())? {
        Datum::List(each) => each,
        all => vec![all; stacks],
    };
    check_count("capacity", given.len(), stacks, item.span)?;
    let capacity = |given| match given {
        Datum::Int(capacity) => Ok(check_within(capacity, 0..=i32::MAX.into(), item)? as usize),
        _ => Err(item.wrong_type(words!("whole numbers", "整数"))),
    };
    given.into_iter().map(capacity).collect()
}

/// The key `goal`, if it is this word and the file does not use the word for something else.
pub fn goal_called<'a>(word: &'static str, context: &'a Context) -> Option<&'a Item> {
    let goal = context.table.get("goal");
    goal.filter(|goal| goal.is_word(word) && !context.compiler.is_own_name(word))
}

impl Setup {
    pub fn read(context: &Context) -> Result<Self> {
        let table = &context.table;
        let item = table.require("start", "start = [[3, 2, 1], [], []]")?;
        let mut stacks = written_stacks(context, item)?;
        check_count("start", stacks.len(), stacks.len().max(1), item.span)?;
        let hidden = Hidden::read(context, &mut stacks, item.span)?;
        let has_table = table.flag("table")?;
        if has_table {
            table::check_keys(context)?;
            stacks = table::start(stacks, item.span);
        }
        let count = stacks.len();
        context.spend(count.saturating_pow(2).saturating_mul(8), item.span)?;
        let mut found = BTreeMap::new();
        for (pieces, span) in &stacks {
            for piece in pieces.iter().flatten() {
                context.spend(8, *span)?;
                found.entry(piece).or_insert((0, *span)).0 += 1;
            }
        }
        let mut found = Vec::from_iter(found.into_iter().map(|(piece, it)| (piece.clone(), it)));
        for name in hidden.iter().flat_map(Hidden::other_names) {
            let is_sign = hidden.iter().any(|it| it.is_sign(&name.to_string()));
            match found.iter().position(|(known, _)| *known == name) {
                None => found.push((name, (0, item.span))),
                Some(index) if is_sign => found[index..].rotate_left(1),
                Some(_) => {}
            }
        }
        let mut piece_names = Names::default();
        for &(ref piece, (_, span)) in &found {
            context.spend(30, span)?;
            piece_names.add(&piece.to_string(), "|", span)?;
        }
        let capacity = table.get("capacity");
        let mut setup = Self {
            names: Names::of_places(table, count)?,
            pieces: found.iter().map(|(piece, _)| piece.clone()).collect(),
            piece_names,
            counts: found.iter().map(|&(_, (count, _))| count).collect(),
            capacities: (capacity.map(|item| capacities(context, item, count))).transpose()?,
            start: Vec::new(),
            goal: None,
            sorting: None,
            take: match table.word("take", crate::language::file::keys::TAKES)? {
                "run" => Take::Run,
                "any" => Take::Any,
                _ => Take::One,
            },
            is_liquid: table.flag("liquid")?,
            palette: context.palette.clone(),
            any_order: table.flag("any_order")? || has_table,
            has_table,
            allow: context.optional_formula("allow")?,
            cost: (table.get("cost").map(|item| context.expression(item))).transpose()?,
            leave: context.optional_formula("leave")?,
            hidden,
            never: context.formulas("never")?,
            span: item.span,
        };
        setup.check_moves_are_plain(context)?;
        if setup.goes_by_pieces() {
            setup.names = table::stack_names(&setup)?;
        }
        setup.start = setup.indexed(stacks)?.into_iter().flatten().collect();
        if let Some(from) = &context.from {
            setup.start = setup.read_contents(from)?;
        }
        if goal_called("sorted", context).is_some() {
            setup.sorting = Some(Sorting::new(context, &setup)?);
        } else if let Some(item) = goal_called("empty", context) {
            setup.check_can_empty(item)?;
            setup.goal = Some(vec![Some(Vec::new()); count]);
        } else {
            setup.read_goal(context)?;
        }
        setup.check_order_is_unused()?;
        Ok(setup)
    }

    /// `usize::MAX` where the file sets no limit.
    pub fn capacity(&self, stack: usize) -> usize {
        (self.capacities.as_ref()).map_or(usize::MAX, |capacities| capacities[stack])
    }

    pub fn total(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The pieces as expressions see them. No move is made that would look at a hidden one, so the
    /// first piece stands in for that, and keeps the types alike.
    pub fn values(&self) -> Vec<Val> {
        let shown = |piece| {
            if Some(piece) == self.hidden_piece() {
                0
            } else {
                piece
            }
        };
        Vec::from_iter((0..self.pieces.len()).map(|piece| Val::from(&self.pieces[shown(piece)])))
    }

    /// Whether a move is written by its pieces, and not by its stacks.
    pub fn goes_by_pieces(&self) -> bool {
        self.has_table && self.counts.iter().all(|&count| count == 1)
    }

    /// A key in use that ground rules do not cover, so that the moves must be an operation.
    pub fn key_without_rules(&self) -> Option<&'static str> {
        let leave = self.leave.as_ref().map(|_| "leave");
        let hidden = self.hidden_piece().map(|_| "hidden");
        leave.or(hidden).or(self.has_table.then_some("table"))
    }

    /// The expressions that see a move.
    pub fn move_formulas(&self) -> impl Iterator<Item = &Formula> {
        self.allow.iter().chain(&self.cost)
    }

    /// Whether one of those reads a name that the file has not taken for itself.
    pub fn moves_see(&self, name: &str, context: &Context) -> bool {
        !context.compiler.is_own_name(name) && self.move_formulas().any(|it| it.uses(name))
    }

    /// Every source with every other stack as a target.
    pub fn routes(&self) -> impl Iterator<Item = super::Route> + use<> {
        let count = self.names.len();
        let pairs = (0..count).flat_map(move |from| (0..count).map(move |to| (from, to)));
        pairs.filter(|(from, to)| from != to)
    }

    fn indexed(&self, stacks: Written) -> Result<Vec<Option<Vec<usize>>>> {
        let mut indexed = Vec::new();
        for (stack, (pieces, span)) in stacks.into_iter().enumerate() {
            let names = pieces.map(|pieces| pieces.into_iter().map(|piece| piece.to_string()));
            let pieces = names.map(|names| self.stack_of(stack, names));
            indexed.push(pieces.transpose().map_err(|error| error.at(span))?);
        }
        Ok(indexed)
    }

    fn stack_of(
        &self,
        stack: usize,
        names: impl Iterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<usize>> {
        let piece = |name: &str| {
            let hidden = self.hidden.as_ref().filter(|hidden| hidden.is_sign(name));
            let meant = hidden.map(|it| {
                it.filling
                    .as_ref()
                    .map_or(it.sign.clone(), Datum::to_string)
            });
            let found = self.piece_names.find(meant.as_deref().unwrap_or(name));
            found.ok_or_else(|| {
                let error = Error::new(words!(
                    "the piece `{name}` cannot exist: the start has none",
                    "不可能有 `{name}`：起始局面里没有它"
                ));
                match name {
                    "?" => error.hint(words!(
                        "\"?\" stands for a whole stack, without [ ]; for part of one, use `goal_when`",
                        "\"?\" 代表整整一堆，外面不加 [ ]；只限定一部分请用 `goal_when`"
                    )),
                    _ => error.suggest(name, self.piece_names.all()),
                }
            })
        };
        let pieces: Vec<usize> = names
            .map(|name| piece(name.as_ref()))
            .collect::<Result<_>>()?;
        let (name, height, capacity) =
            (self.names.shown(stack), pieces.len(), self.capacity(stack));
        if height <= capacity {
            return Ok(pieces);
        }
        let cause = words!(
            "stack {name} cannot hold {height} pieces: its capacity is {capacity}",
            "{name} 放不下 {height} 个：它的容量是 {capacity}"
        );
        Err(Error::new(cause).hint(words!(
            "put fewer on it, or raise `capacity`",
            "请少放一些，或者增大 `capacity`"
        )))
    }

    /// The first piece that `stacks` has too many of or, if they are all there is, too few.
    fn miscount<'a>(
        &self,
        stacks: impl Iterator<Item = &'a Vec<usize>>,
        complete: bool,
    ) -> Option<(&str, usize, usize)> {
        let mut found = vec![0; self.counts.len()];
        stacks.flatten().for_each(|&piece| found[piece] += 1);
        let is_wrong = |&piece: &usize| match complete {
            true => found[piece] != self.counts[piece],
            false => found[piece] > self.counts[piece],
        };
        let piece = (0..found.len()).find(is_wrong)?;
        Some((
            self.piece_names.shown(piece),
            found[piece],
            self.counts[piece],
        ))
    }

    /// A position's text, which must have the pieces of the start, less any that can leave.
    pub fn read_contents(&self, text: &Text) -> Result<Contents> {
        let mut parts = split_at_sign(text, '|');
        if self.has_table {
            table::arrange(&mut parts, self, |part| part.trim().is_empty(), &text[..0]);
        }
        check_count("from", parts.len(), self.names.len(), text.span())?;
        let stack = |(stack, part): (usize, &str)| {
            let pieces = self.stack_of(stack, part.split_whitespace());
            pieces.map_err(|error| error.at(text.span_of_part(part)))
        };
        let contents: Contents = parts
            .into_iter()
            .enumerate()
            .map(stack)
            .collect::<Result<_>>()?;
        let Some((name, found, count)) = self.miscount(contents.iter(), self.leave.is_none())
        else {
            return Ok(contents);
        };
        let cause = words!(
            "the position has {found} of `{name}`, and the puzzle has {count}",
            "这个局面里有 {found} 个 `{name}`，而谜题里是 {count} 个"
        );
        Err(text.error(cause).hint(words!(
            "use the same pieces as `start`",
            "请使用与 `start` 相同的那些物件"
        )))
    }

    fn read_goal(&mut self, context: &Context) -> Result<()> {
        let item = context.table.get("goal");
        let stacks = item.map(|item| written_stacks(context, item)).transpose()?;
        let span = item.map_or(context.table.span, |item| item.span);
        let is_open = stacks.iter().flatten().all(|(pieces, _)| pieces.is_none());
        if is_open && context.table.get("goal_when").is_none() {
            context.allow_no_goal(span, "goal = [[], [], [3, 2, 1]]")?;
        }
        let Some(mut stacks) = stacks else {
            return Ok(());
        };
        // On a table, one "?" stands for all that the goal does not show.
        let shows_all = stacks.iter().all(|(pieces, _)| pieces.is_some());
        if self.has_table {
            stacks.retain(|(pieces, _)| pieces.as_ref().is_some_and(|it| !it.is_empty()));
            let rest = (shows_all.then(Vec::new), span);
            stacks.resize(stacks.len().max(self.names.len()), rest);
        }
        check_count("goal", stacks.len(), self.names.len(), span)?;
        let goal = self.indexed(stacks)?;
        let open = (0..goal.len()).filter(|&stack| goal[stack].is_none());
        let room = open
            .map(|stack| self.capacity(stack).min(self.total()))
            .sum::<usize>();
        let placed: usize = goal.iter().flatten().map(Vec::len).sum();
        let must_place_all = placed + room < self.total() && self.leave.is_none();
        // Hidden layers were counted against the goal or the start.
        let miscount = self.miscount(goal.iter().flatten(), must_place_all);
        if let Some((name, found, count)) = miscount.filter(|_| self.hidden_piece().is_none()) {
            let cause = words!(
                "the goal has {found} of `{name}` and the start has {count}, which no move can change",
                "目标里有 {found} 个 `{name}`，起始局面里有 {count} 个，而任何走法都改变不了数量"
            );
            return Err(Error::new(cause).at(span).hint(words!(
                "give every piece a place; write \"?\" for a stack that does not matter",
                "每个物件都要有去处；不关心的那一堆请写 \"?\""
            )));
        }
        self.goal = Some(goal);
        Ok(())
    }

    fn check_can_empty(&self, goal: &Item) -> Result<()> {
        if self.leave.is_some() {
            return Ok(());
        }
        let cause = words!(
            "no piece ever leaves, so the stacks cannot end empty",
            "没有任何物件会离场，各堆不可能全部清空"
        );
        Err(goal.error(cause).hint(words!(
            "say which top pieces leave, as in leave = \"piece == min(p for s in stacks for p in s)\"",
            "请写明最上面的哪些物件会离场，例如 leave = \"piece == min(p for s in stacks for p in s)\""
        )))
    }

    fn check_order_is_unused(&self) -> Result<()> {
        let used = |name| Some((name, self.move_formulas().find_map(|it| it.place_of(name))?));
        let used = used("source").or_else(|| used("target"));
        let Some((name, span)) = used.filter(|_| self.any_order) else {
            return Ok(());
        };
        let key = if self.has_table { "table" } else { "any_order" };
        let cause = words!(
            "under `{key}` the stacks have no numbers, so `{name}` means nothing",
            "设了 `{key}` 后各堆没有编号，`{name}` 也就没有意义"
        );
        Err(Error::new(cause).at(span).hint(words!(
            "use only `piece`, `top` and `height`, or remove `{key}`",
            "请只使用 `piece`、`top` 和 `height`，或者去掉 `{key}`"
        )))
    }
}
