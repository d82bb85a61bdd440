//! The rules, start and goal of a crossing, told to a reader.

use super::{BOAT, River};
use crate::kinds::names::{verbatim, written};
use crate::language::file::Item;
use crate::puzzle::prompt::{Prompt, names};
use crate::{Convention, Words, words};

impl River {
    pub(super) fn tell(&self, prompt: &mut Prompt) {
        self.tell_boat(prompt);
        self.tell_bans(prompt);
        let start = &prompt.puzzle.start().values;
        for bank in 0..self.banks.len() {
            let party = self.write_party(&self.on_bank(bank, start));
            let boat = (start[BOAT] as usize == bank).then(|| words!("the boat", "船"));
            let all = Vec::from_iter(boat.into_iter().chain(party.iter().map(|it| verbatim(it))));
            let all = match all.is_empty() {
                true => words!("nobody", "没有人"),
                false => Words::list(all),
            };
            let name = self.banks.0.written(bank);
            (prompt.start).push(words!("  {name}: {all}", "  {name}：{all}", all));
            let due = self
                .travellers
                .groups
                .iter()
                .filter(|it| it.goal == Some(bank));
            let due = self.write_party(&Vec::from_iter(due.map(|it| (it.index, it.count))));
            prompt.goal.extend((!due.is_empty()).then(|| {
                words!(
                    "These are on the bank `{name}`: {due}.",
                    "下列各位都在 `{name}`：{due}。",
                    due = names(due)
                )
            }));
        }
        if let Some(item) = prompt.table.get("goal_when") {
            let (last, holds) = (
                self.banks.0.written(self.banks.len() - 1),
                prompt.value(item),
            );
            prompt.goal.push(words!(
                "{holds} is true of the group on the bank `{last}`.",
                "对于 `{last}` 上的那一群，{holds} 成立。"
            ));
        }
        prompt.answer.push(words!(
            "Write a trip as everyone in the boat, the rower too, joined by +, as in NAME+NAME; 2xNAME is two of one name. Names on one line cross together.",
            "每趟写出船上的全部成员（包括划船的），用 + 连接，如 名字+名字；2x名字 表示两个同名的。写在同一行的算同船过河。"
        ));
        prompt.conventions.push(Convention::Together);
        prompt.answer.extend((self.banks.len() > 2).then(|| {
            words!(
                "End each trip with > and the bank that it goes to.",
                "每趟最后写上 > 和要去的岸。"
            )
        }));
    }

    fn tell_boat(&self, prompt: &mut Prompt) {
        let (boat, banks, seats) = (&self.boat, &self.banks.0, self.boat.seats);
        prompt.rules.push(words!(
            "A move is one trip of the boat from its bank to another, with 1 to {seats} aboard, who all get out there. The banks: {all}.",
            "一步是船从所在的岸开到另一个岸，船上有 1 到 {seats} 位，到岸后全部下船。各岸是：{all}。",
            all = names((0..banks.len()).map(|bank| banks.written(bank)))
        ));
        let routes = boat.routes.iter().filter(|(from, to)| from < to);
        let routes =
            routes.map(|&(from, to)| format!("{} - {}", banks.written(from), banks.written(to)));
        prompt.rules.extend((banks.len() > 2).then(|| {
            words!(
                "The boat goes, either way, only between: {routes}.",
                "船只能往返于：{routes}。",
                routes = names(routes)
            )
        }));
        let rowers = (0..boat.rowers.len()).filter(|&group| boat.rowers[group]);
        prompt.rules.extend(boat.rowers.contains(&false).then(|| {
            words!(
                "Every trip needs at least one of these aboard to row: {rowers}.",
                "每趟船上至少要有下列之一来划船：{rowers}。",
                rowers = names(rowers.map(|group| self.travellers.names.written(group)))
            )
        }));
        let table = prompt.table.get("boat").and_then(|it| it.table().ok());
        if let Some(cost) = table.and_then(|boat| boat.get("cost")) {
            let cost = prompt.value(cost);
            prompt.rules.push(words!(
                "A trip costs {cost}, taken over the group in the boat.",
                "每趟的代价是 {cost}，按船上的那一群计算。"
            ));
        }
    }

    fn tell_bans(&self, prompt: &mut Prompt) {
        let places = [
            (
                "never",
                words!("on any bank or in the boat", "任何一个岸上或船上"),
            ),
            ("never_ashore", words!("on any bank", "任何一个岸上")),
            ("never_aboard", words!("in the boat", "船上")),
        ];
        for (key, place) in places {
            for item in prompt.table.get(key).map_or(&[][..], Item::one_or_more) {
                let ban = prompt.value(item);
                prompt.rules.push(words!(
                    "{ban} must never be true of the group {place}. A bank is judged after each trip, with those who have just landed.",
                    "{place}的那一群都不能使 {ban} 成立。岸上的情形在每趟到岸、全部下船后判断。",
                    place
                ));
            }
        }
        let travellers = &self.travellers;
        let name = |group| travellers.names.written(group);
        for group in 0..travellers.groups.len() {
            let name = name(group);
            let meaning = words!(
                "`{name}` is how many of that name are in the group.",
                "`{name}` 是这一群里叫这个名字的有几个。"
            );
            prompt.term(name, meaning);
        }
        for family in &travellers.families {
            let (family, members) = (
                written(&family.name),
                names(family.groups.clone().map(name)),
            );
            let meaning = words!(
                "`{family}` is how many of {members} are in the group; `{family}[i]` is 1 if the one whose name ends in i is, and else 0.",
                "`{family}` 是 {members} 中有几个在这一群里；名字以 i 结尾的那位在这一群里时 `{family}[i]` 为 1，否则为 0。",
                members
            );
            prompt.term(&family, meaning);
        }
        for (attribute, values) in &travellers.attributes {
            let values = values
                .iter()
                .map(|(&group, value)| format!("{}={value}", name(group)));
            let meaning = words!(
                "`{attribute}` is the list of these values for those in the group (0 for any other): {values}.",
                "`{attribute}` 是这一群里各位的下列数值组成的列表（未列出的为 0）：{values}。",
                values = names(values)
            );
            prompt.term(&written(attribute), meaning);
        }
    }
}
