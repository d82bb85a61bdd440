//! Written moves of a board: what they stand for, and why one cannot be made.

use super::Board;
use super::direction::Directions;
use super::exits::OUT;
use super::geometry::CellId;
use super::moves::{Action, Check, Guard};
use super::piece_classes::{Class, VACANT};
use super::rules::{How, Rule};
use super::steering::is_legal;
use crate::language::file::plain_form;
use crate::{State, Words, words};
use fewest_model::{Model, Test};

impl Board {
    pub fn route_text(&self, route: &[CellId]) -> String {
        let names: Vec<&str> = route.iter().map(|&cell| self.geometry.name(cell)).collect();
        names.join("-")
    }

    /// The same, for a piece that may then leave the board: `a2-a1-out`.
    pub fn written_route(&self, route: &[CellId], leaves: bool) -> String {
        match leaves {
            true => format!("{}-{OUT}", self.route_text(route)),
            false => self.route_text(route),
        }
    }

    /// The text of a move that is no one piece's: a tap `b2`, a shift `2-left` or `b-up`, a cycle
    /// `R'`, a flood `b2:red`, or `left` for all together.
    pub fn group_move_text(&self, action: &Action) -> Option<String> {
        if let Some((cycle, power)) = self.turn_of(action) {
            return Some(cycle.text(power));
        } else if let Some(text) = self.region_text(action) {
            return Some(text);
        }
        let (rule, cell) = (&self.rules[action.rule], &self.layout.cells[action.from]);
        let column = || cell.name.trim_end_matches(|c: char| c.is_ascii_digit());
        Some(match (&rule.how, action.direction) {
            (How::Toggle(_), _) => cell.name.clone(),
            (How::Shift, Some(way)) if way.down == 0 => format!("{}-{}", cell.row + 1, way.name()),
            (How::Shift, Some(way)) => format!("{}-{}", column(), way.name()),
            (_, Some(way)) if rule.together => way.name().to_owned(),
            _ => return None,
        })
    }

    /// The actions whose [`Self::group_move_text`] this is, in any width and, if none is spelled
    /// just so, in any letter case. Floods and clears are left out: their cell depends on the position.
    fn group_moves(&self, written: &str) -> Vec<(&Action, String)> {
        if self
            .rules
            .iter()
            .all(|rule| rule.moves_one_piece() || rule.pattern().is_some())
        {
            return Vec::new();
        }
        let plain = |text: &str| String::from_iter(text.chars().map(plain_form));
        let written = plain(written);
        let texts = self
            .actions
            .iter()
            .filter(|action| !self.rules[action.rule].acts_on_regions())
            .filter_map(|action| Some((action, self.group_move_text(action)?)));
        let alike = texts.filter(|(_, text)| plain(text).eq_ignore_ascii_case(&written));
        let (exact, others): (Vec<_>, _) = alike.partition(|(_, text)| plain(text) == written);
        if exact.is_empty() { others } else { exact }
    }

    /// Why a move between two cells may not be made, if its `when` or its `set` is why.
    pub fn unmet_guard(
        &self,
        before: &State,
        ends: (CellId, CellId),
        applies: impl Fn(&Guard) -> bool,
    ) -> Option<Words> {
        let mut guards = self.guards.get(&ends)?.iter();
        let guard =
            guards.find(|guard| applies(guard) && guard.holds.eval(&before.values) == Ok(0))?;
        if let Check::Fits(var) = guard.check {
            return Some(self.variables.out_of_domain(var));
        }
        let rule =
            crate::kinds::names::quoted("when", self.rules[guard.rule].when.as_ref()?.text());
        Some(words!(
            "its condition does not hold: {rule}",
            "它的条件不成立：{rule}"
        ))
    }

    /// The cells, and whether the piece then leaves the board.
    fn read_route(&self, written: &str) -> Result<(Vec<CellId>, bool), Words> {
        let is_out =
            |word: &str| String::from_iter(word.chars().map(plain_form)).eq_ignore_ascii_case(OUT);
        let inside = written
            .rsplit_once(|c| plain_form(c) == '-')
            .filter(|(_, last)| is_out(last));
        if inside.is_some() && self.exits.is_empty() {
            return Err(words!("this board has no exits", "这个棋盘没有出口"));
        }
        let written = inside.map_or(written, |(cells, _)| cells);
        let names = written.split(|c| plain_form(c) == '-');
        let cell = |name: &str| {
            self.geometry.cell_named(name).ok_or_else(|| {
                match super::geometry::parse_cell_name(name) {
                    Some(_) => words!(
                        "{name} is not a cell of the board",
                        "棋盘上没有 {name} 这一格"
                    ),
                    None => words!(
                        "a move is written as the cells that the piece visits, like c4-c3",
                        "走法要写成棋子依次经过的格子，例如 c4-c3"
                    ),
                }
            })
        };
        Ok((names.map(cell).collect::<Result<_, _>>()?, inside.is_some()))
    }

    pub fn legs(&self, model: &Model, before: &State, written: &str) -> Result<Vec<String>, Words> {
        if let Some((_, text)) = self.group_moves(written).pop() {
            return Ok(vec![text]);
        } else if let Some(text) = self.region_leg(before, written) {
            return Ok(vec![text]);
        }
        if self
            .rules
            .iter()
            .all(|rule| rule.is_consequence || !rule.moves_one_piece() && rule.pattern().is_none())
            && let Some(example) = self
                .actions
                .first()
                .and_then(|action| self.group_move_text(action))
        {
            return Err(words!(
                "there is no such move; one is written like {example}",
                "没有这种走法；走法要写成 {example} 的样子"
            ));
        }
        let (mut route, leaves) = match self
            .notation
            .and_then(|notation| notation.route(self, before, written))
        {
            Some(route) => (route?, false),
            None => self.read_route(written)?,
        };
        if let ([only], false) = (&route[..], leaves) {
            route.push(*only);
        }
        if let (&[from, to], false) = (&route[..], leaves)
            && let Some(text) = self.pattern_that_carries(model, before, (from, to))
        {
            return Ok(vec![text]);
        }
        // A block may be taken by any of its cells.
        if self.layout.blocks && before.values[route[0]] != VACANT {
            let value = before.values[route[0]];
            let class = self.classes.class_of_value(value);
            let (down, right) = class.shape[(value - class.first) as usize];
            let shifted = route
                .iter()
                .map(|&cell| self.geometry.offset(cell, (-down, -right)));
            route = shifted
                .collect::<Option<_>>()
                .ok_or_else(|| words!("the block would leave the board", "滑块会移出棋盘"))?;
        }
        let legs = route.windows(2).flat_map(|leg| self.unfold(leg[0], leg[1]));
        let exit = leaves.then(|| self.written_route(&route[route.len() - 1..], true));
        Ok(legs.map(|leg| self.route_text(&leg)).chain(exit).collect())
    }

    pub fn has_pattern_of_rows(&self) -> bool {
        (self.played_rules().filter_map(Rule::pattern)).any(|pattern| pattern.has_rows())
    }

    /// A move by a pattern of several rows may be written by the way of any piece that it moves,
    /// where that is no other legal move's text or way.
    fn pattern_that_carries(
        &self,
        model: &Model,
        before: &State,
        way: (CellId, CellId),
    ) -> Option<String> {
        self.has_pattern_of_rows().then_some(())?;
        let mut texts = Vec::new();
        for (id, action) in self.actions.iter().enumerate() {
            if !is_legal(model, before, id) {
                continue;
            } else if (action.from, action.to) == way {
                return None;
            }
            let has_rows = self.rules[action.rule]
                .pattern()
                .is_some_and(|it| it.has_rows());
            if has_rows && self.hops(action, &before.values).contains(&way) {
                texts.push(self.text_of(id));
            }
        }
        texts.dedup();
        texts.pop().filter(|_| texts.is_empty())
    }

    /// A straight run may be written by its ends alone, where no single move has those ends.
    fn unfold(&self, from: CellId, to: CellId) -> Vec<[CellId; 2]> {
        if self.has_straight_runs
            && !self
                .actions
                .iter()
                .any(|action| (action.from, action.to) == (from, to))
        {
            for ray in self
                .geometry
                .rays(from, Directions::of(self.layout.grid), usize::MAX)
            {
                if let Some(last) = ray.cells.iter().position(|&cell| cell == to) {
                    let cells = [&[from], &ray.cells[..=last]].concat();
                    return cells.windows(2).map(|leg| [leg[0], leg[1]]).collect();
                }
            }
        }
        vec![[from, to]]
    }

    pub fn why_not(&self, model: &Model, before: &State, leg: &str) -> Words {
        if let Some((action, _)) = self.group_moves(leg).pop() {
            let guard = self.unmet_guard(before, (action.from, action.to), |guard| {
                guard.rule == action.rule
            });
            return guard.unwrap_or_else(|| words!("it changes nothing", "它没有改变局面"));
        } else if let Some(why) = self.why_no_fill(before, leg) {
            return why;
        }
        let (route, leaves) = self.read_route(leg).unwrap_or_default();
        let (from, to) = match (&route[..], leaves) {
            (&[from, to], false) => (from, to),
            (&[from], true) => (from, from),
            _ => return words!("there is no such move", "没有这种走法"),
        };
        let is_movers = |guard: &Guard| {
            let rule = &self.rules[guard.rule];
            guard.is_exit == leaves
                && (!rule.moves_one_piece() || rule.pieces.contains(before.values[from]))
        };
        if let Some(why) = self.unmet_guard(before, (from, to), is_movers) {
            return why;
        }
        let fails = |test: &&Test| !test.values.contains(before.values[test.var]);
        let candidates = self
            .actions
            .iter()
            .zip(&model.moves)
            .filter(|(action, rule)| {
                let is_movers = rule
                    .condition
                    .values_of(from)
                    .is_none_or(|set| set.contains(before.values[from]));
                (action.from, action.to) == (from, to)
                    && action.is_exit() == leaves
                    && rule.run.opens
                    && is_movers
            });
        let failures = candidates.map(|(action, rule)| {
            (
                action,
                rule.condition
                    .tests()
                    .iter()
                    .filter(fails)
                    .collect::<Vec<_>>(),
            )
        });
        let nearest = failures.min_by_key(|(_, failed)| failed.len());
        // The turn is the first thing to be wrong, and a variable the last.
        let turn_first = |test: &&Test| {
            (
                self.state_vars().contains(&test.var),
                test.var < self.geometry.len(),
                test.var != to,
            )
        };
        match nearest
            .and_then(|(action, failed)| Some((action, failed.into_iter().min_by_key(turn_first)?)))
        {
            Some((action, test)) => self.unmet(before, action, test),
            None if leaves && before.values[from] != VACANT => self.why_no_exit(before, from),
            None => self.no_such_move(before, from, to),
        }
    }

    /// Why a move of the right piece between the right cells fails this test.
    fn unmet(&self, before: &State, action: &Action, test: &Test) -> Words {
        if self.state_vars().contains(&test.var) {
            return words!("it changes nothing", "它没有改变局面");
        }
        let pieces = self.pieces(before);
        let mover = self.piece_name(pieces[action.from]);
        let Some(&found) = pieces.get(test.var) else {
            let group = self.turns[before.values[test.var] as usize].iter();
            let members = group.flat_map(|value| &self.classes.class_of_value(value).members);
            let names: Vec<&str> = members.map(|&piece| &*self.classes.names[piece]).collect();
            let names = Words::join(
                names.into_iter().map(crate::kinds::names::verbatim),
                " or ",
                " 或 ",
            );
            return words!("it is the turn of {names}", "现在轮到 {names} 走", names);
        };
        let (cell, name, to) = (
            self.geometry.name(test.var),
            self.piece_name(found),
            self.geometry.name(action.to),
        );
        match (&self.rules[action.rule].how, found) {
            (How::Pattern(pattern), _) => words!(
                "{cell} holds `{name}`, which does not fit pattern = \"{text}\"",
                "{cell} 上是 `{name}`，不符合 pattern = \"{text}\"",
                text = pattern.text,
            ),
            (_, Some(_)) if test.var == action.to => words!(
                "{cell} is not empty: {name} is there",
                "{cell} 不是空格，上面有 {name}"
            ),
            (How::Jump(_), None) => words!(
                "there is no piece on {cell} to jump over",
                "{cell} 上没有可以跳过的棋子"
            ),
            (How::Jump(_), Some(_)) => words!(
                "{mover} may not jump over {name} on {cell}, as `over` says",
                "按照 `over` 的规定，{mover} 不能跳过 {cell} 上的 {name}"
            ),
            (_, Some(_)) => words!(
                "{name} on {cell} is in the way",
                "{cell} 上的 {name} 挡住了去路"
            ),
            (_, None) => words!(
                "nothing stops {mover} on {to}",
                "没有东西能让 {mover} 停在 {to}"
            ),
        }
    }

    pub fn played_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| rule.is_played())
    }

    /// The rules by which a player may send the pieces of a class somewhere.
    pub fn own_rules(&self, class: &Class) -> impl Iterator<Item = &Rule> {
        let has_turn =
            self.turns.is_empty() || self.turns.iter().any(|group| group.contains(class.first));
        self.played_rules().filter(move |rule| {
            has_turn
                && rule.has_directions()
                && rule.pieces.contains(class.first)
                && !rule.directions_for(class).is_empty()
        })
    }

    fn no_such_move(&self, before: &State, from: CellId, to: CellId) -> Words {
        let (start, end) = (self.geometry.name(from), self.geometry.name(to));
        let Some(piece) = self.pieces(before)[from] else {
            return words!("there is no piece on {start}", "{start} 上没有棋子");
        };
        let (name, class) = (
            &self.classes.names[piece],
            self.classes.class_of_piece(piece),
        );
        if let Some((a, b)) = self.wall_between(from, to) {
            let (a, b) = (self.geometry.name(a), self.geometry.name(b));
            return words!("there is a wall between {a} and {b}", "{a} 和 {b} 之间有墙");
        }
        let is_started = |rule: &&Rule| {
            rule.pattern()
                .is_none_or(|pattern| pattern.may_be_moved_by(name))
        };
        let ways: Vec<Words> = self
            .own_rules(class)
            .filter(is_started)
            .map(|rule| {
                let verb = rule.how.verb();
                let ways = Words::list(rule.directions_for(class).iter().map(|way| way.words()));

                match &rule.how {
                    How::Pattern(pattern) => words!(
                        "move by \"{text}\"",
                        "按 \"{text}\" 走",
                        text = pattern.text
                    ),
                    How::Leap(a, b) => words!("leap by [{a}, {b}]", "按 [{a}, {b}] 跃"),
                    _ => words!("{verb} {ways}", "往{ways}{verb}", verb, ways),
                }
            })
            .collect();
        if ways.is_empty() {
            return words!("{name} has no move of its own", "{name} 自己不能移动");
        }
        words!(
            "no rule takes {name} from {start} to {end}; it can ",
            "没有规则能让 {name} 从 {start} 走到 {end}；它可以"
        )
        .then(Words::join(ways, ", or ", "，或者"))
    }

    /// The first wall on the straight way between two cells.
    fn wall_between(&self, from: CellId, to: CellId) -> Option<(CellId, CellId)> {
        let (down, right) = self.geometry.displacement(from, to);
        let way = (down.signum(), right.signum());
        let mut cell = from;
        while cell != to && (down == 0 || right == 0) && !self.layout.walls.is_empty() {
            let next = self.geometry.offset(cell, way)?;
            if self.geometry.has_wall(cell, next) {
                return Some((cell, next));
            }
            cell = next;
        }
        None
    }
}
