//! A move in words, and why one cannot be made.

use super::setup::Contents;
use super::{Stacks, Transfer};
use crate::kinds::names::{listed, quoted, verbatim};
use crate::language::expr::Datum;
use crate::{Words, words};
use fewest_model::Value;

impl Stacks {
    pub(super) fn why_refused(&self, stacks: &Contents, ((from, to), count): Transfer) -> Words {
        let setup = &self.setup;
        let (source, target) = (setup.names.shown(from), setup.names.shown(to));
        let top = |stack: usize| Some(setup.piece_names.shown(*stacks[stack].last()?));
        let Some(piece) = top(from) else {
            return words!("{source} is empty", "{source} 是空的");
        };
        let (height, room) = (stacks[from].len(), setup.capacity(to) - stacks[to].len());
        if count > height {
            return words!("{source} has only {height}", "{source} 只有 {height} 个");
        } else if count > room && room > 0 {
            return words!(
                "{target} has room for only {room}",
                "{target} 只能再放 {room} 个"
            );
        }
        let rule = match &setup.allow {
            Some(allow) if from != to && stacks[to].len() < setup.capacity(to) => allow.text(),
            _ if from == to => return words!("it changes nothing", "它没有改变局面"),
            _ if setup.goes_by_pieces() => {
                let top = top(to).unwrap_or_default();
                return words!(
                    "the stack under {top} is full",
                    "{top} 所在的那一堆已经满了"
                );
            }
            _ => return words!("{target} is full", "{target} 已经满了"),
        };
        let rule = quoted("allow", rule);
        match top(to) {
            Some(top) if setup.goes_by_pieces() => words!(
                "{piece} may not go onto {top}: {rule}",
                "不能把 {piece} 放到 {top} 上面：{rule}"
            ),
            None if setup.has_table => words!(
                "{piece} may not go to the table: {rule}",
                "不能把 {piece} 放到桌上：{rule}"
            ),
            Some(top) => words!(
                "{piece} may not go from {source} onto {top} on {target}: {rule}",
                "不能把 {piece} 从 {source} 放到 {target} 的 {top} 上面：{rule}"
            ),
            None => words!(
                "{piece} may not go from {source} to the empty {target}: {rule}",
                "不能把 {piece} 从 {source} 放到空着的 {target}：{rule}"
            ),
        }
    }

    pub(super) fn move_words(&self, stacks: &Contents, transfer: Transfer) -> Words {
        let (((from, to), _), carried) = (transfer, self.carried(stacks, transfer));
        let name = |&piece: &usize| self.setup.piece_names.shown(piece);
        let names = Vec::from_iter(carried.iter().map(name)).join(" ");
        let (top, to) = (stacks[to].last().map(name), self.setup.names.shown(to));
        let from = self.setup.names.shown(from);
        match (top, self.setup.goes_by_pieces()) {
            (Some(top), true) => {
                return words!("move {names} onto {top}", "把 {names} 放到 {top} 上");
            }
            (None, true) => return words!("move {names} to the table", "把 {names} 放到桌上"),
            (None, false) if self.setup.has_table => {
                return words!(
                    "move {names} from {from} to the table",
                    "把 {names} 从 {from} 移到桌上"
                );
            }
            _ => {}
        }
        let piece = self.setup.piece_names.shown(carried[0]);
        match carried.len() {
            count if self.setup.is_liquid => words!(
                "pour {count} × {piece} from tube {from} into tube {to}",
                "把 {count} 格{piece}从 {from} 号管倒入 {to} 号管",
                piece = verbatim(piece)
            ),
            2.. if carried.iter().any(|&other| other != carried[0]) => {
                words!(
                    "move {names} from {from} to {to}",
                    "把 {names} 从 {from} 移到 {to}"
                )
            }
            // A bare number would read as a count.
            1 if matches!(self.setup.pieces[carried[0]], Datum::Int(_)) => words!(
                "move piece {piece} from {from} to {to}",
                "把 {piece} 号从 {from} 移到 {to}"
            ),
            1 => words!(
                "move {piece} from {from} to {to}",
                "把 {piece} 从 {from} 移到 {to}"
            ),
            count => words!(
                "move {count} × {piece} from {from} to {to}",
                "把 {count} 个 {piece} 从 {from} 移到 {to}"
            ),
        }
    }

    /// That pieces leave, if `position` has fewer of any than `counts`.
    pub(super) fn departure(&self, counts: &[usize], position: &[Value]) -> Option<Words> {
        self.leaving.as_ref()?;
        let gone = (counts.iter().zip(self.census(position))).map(|(were, are)| were - are);
        let gone = self.setup.piece_names.all().iter().zip(gone);
        let gone = Vec::from_iter(gone.filter(|&(_, count)| count > 0));
        let each = gone.iter().map(|&(name, count)| match count {
            1 => verbatim(name),
            _ => words!("{count} × {name}", "{count} 个 {name}"),
        });
        let each = listed(&Vec::from_iter(each));
        match gone[..] {
            [] => None,
            [(_, 1)] => Some(words!("{each} leaves", "{each} 离场", each)),
            _ => Some(words!("{each} leave", "{each} 离场", each)),
        }
    }
}
