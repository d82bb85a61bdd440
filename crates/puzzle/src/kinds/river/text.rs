//! A crossing's positions and trips as text, words and scenes.

use super::boat::Load;
use super::travellers::counted;
use super::{BOAT, River};
use crate::answers::grammar::{Cursor, Lexicon, Phrase};
use crate::kinds::kind::{Kind, Narrator, NewLevels, Pictures, Reader};
use crate::kinds::names::{
    check_count, listed, quoted, reason, split_at_sign, verbatim, with_bars,
};
use crate::language::error::Result;
use crate::language::file::{Text, plain_form};
use crate::{Error, State, Words, words};
use fewest_model::{Model, Step, Value, VarId};
use fewest_scene::{Bank, Motion, Scene};
use std::collections::BTreeMap;

pub(super) struct Trip {
    from: usize,
    to: usize,
    load: Vec<(usize, Value)>,
}

impl River {
    pub(super) fn on_bank(&self, bank: usize, position: &[Value]) -> Vec<(usize, Value)> {
        let groups = self.travellers.groups.iter();
        let found = groups.map(|group| (group.index, group.found_on(bank, position)));
        found.filter(|&(_, count)| count > 0).collect()
    }

    pub(super) fn trip(&self, before: &State, step: &Step) -> Trip {
        let (from, to) = (before.values[BOAT] as usize, step.to[BOAT] as usize);
        let mut load = self.on_bank(from, &before.values);
        for (group, count) in &mut load {
            *count -= self.travellers.groups[*group].found_on(from, &step.to);
        }
        load.retain(|&(_, count)| count > 0);
        Trip { from, to, load }
    }

    pub(super) fn write_party(&self, party: &Load) -> Vec<String> {
        let write = |&(group, count): &(usize, Value)| match self.travellers.names.written(group) {
            name if count == 1 => name.to_owned(),
            name => format!("{count}x{name}"),
        };
        party.iter().map(write).collect()
    }

    pub(super) fn write_trip(&self, trip: &Trip) -> String {
        let load = self.write_party(&trip.load).join("+");
        match self.banks.len() {
            2 => load,
            _ => format!("{load}>{}", self.banks.0.written(trip.to)),
        }
    }

    /// Adds up words such as `dog` and `3xcannibal`.
    fn read_party<'a>(&self, words: impl Iterator<Item = &'a str>) -> Result<Vec<(usize, Value)>> {
        let mut party = BTreeMap::new();
        for word in words {
            let (count, name) = counted(word).unwrap_or(("1", word));
            let total: &mut Value = party.entry(self.travellers.find(name)?).or_default();
            *total = total.saturating_add(count.parse().unwrap_or(Value::MAX));
        }
        party.retain(|_, count| *count > 0);
        Ok(party.into_iter().collect())
    }

    fn read_trip(&self, before: &State, written: &str) -> Result<Trip> {
        let from = before.values[BOAT] as usize;
        let (load, to) = match split_at_sign(written, '>')[..] {
            [load, bank] => (load, self.banks.find(bank)?),
            [load] if self.banks.len() == 2 => (load, 1 - from),
            _ => {
                let last = self.banks.0.written(self.banks.len() - 1);
                return Err(Error::new(words!(
                    "a trip ends with the one bank it goes to, as in `>{last}`",
                    "走法的末尾要写明去哪一个岸，例如 `>{last}`"
                )));
            }
        };
        if to == from {
            let cause = words!("the boat is there already", "船已经在那里了");
            return Err(Error::new(cause));
        }
        let load = self.read_party(split_at_sign(load, '+').into_iter())?;
        Ok(Trip { from, to, load })
    }

    fn party_words(&self, party: &Load) -> Vec<Words> {
        let say = |&(group, count): &(usize, Value)| match self.travellers.names.shown(group) {
            name if count == 1 => verbatim(name),
            name => words!(
                "{count} × {name}",
                "{count} 个{name}",
                name = verbatim(name)
            ),
        };
        party.iter().map(say).collect()
    }

    pub(super) fn bank_words(&self, bank: usize) -> Words {
        match self.banks.0.shown(bank) {
            "near" => words!("the near bank", "此岸"),
            "far" => words!("the far bank", "对岸"),
            "left" => words!("the left bank", "左岸"),
            "right" => words!("the right bank", "右岸"),
            "island" => words!("the island", "小岛"),
            name => verbatim(name),
        }
    }

    fn trip_refusal(&self, before: &State, Trip { from, to, load }: &Trip) -> Words {
        let (boat, groups) = (&self.boat, &self.travellers.groups);
        let here = |group: usize| groups[group].found_on(*from, &before.values);
        let aboard: u64 = load.iter().map(|&(_, count)| u64::from(count)).sum();
        let who = listed(&self.party_words(load));
        if let Some(&(group, _)) = load.iter().find(|&&(group, count)| count > here(group)) {
            let (name, found) = (verbatim(self.travellers.names.shown(group)), here(group));
            let bank = self.bank_words(*from);
            return match found {
                0 => words!(
                    "{name} is not on {bank}, where the boat is",
                    "船在{bank}，而{name}不在那里",
                    name,
                    bank
                ),
                _ => words!(
                    "the boat is at {bank}, which has only {found} × {name}",
                    "船在{bank}，那里只有 {found} 个{name}",
                    name,
                    bank
                ),
            };
        }
        if !boat.routes.contains(&(*from, *to)) {
            return words!(
                "the boat has no route from {from} to {to}",
                "从{from}到{to}没有航线",
                from = self.bank_words(*from),
                to = self.bank_words(*to)
            );
        }
        if aboard > boat.seats {
            let seats = boat.seats;
            return words!(
                "it puts {aboard} in the boat, which seats {seats}",
                "船上坐了 {aboard} 个，而座位只有 {seats} 个"
            );
        }
        if let (true, Ok(Some(ban))) = (boat.has_rower(load), boat.ban_on(load)) {
            let rule = quoted(ban.key, ban.formula.text());
            return words!(
                "the boat may not carry {who}: {rule}",
                "船上不能载着{who}：{rule}",
                who
            );
        }
        let rowers = (0..groups.len()).filter(|&group| boat.rowers[group]);
        let rowers: Vec<_> = rowers.map(|group| (group, 1)).collect();
        words!(
            "nobody aboard can row (rowers: {rowers})",
            "船上没有会划船的（会划船的是{rowers}）",
            rowers = listed(&self.party_words(&rowers))
        )
    }

    fn scene_of(&self, boat: Option<usize>, count: impl Fn(usize, usize) -> Value) -> Scene {
        let groups = 0..self.travellers.groups.len();
        let bank = |bank| Bank {
            name: self.banks.0.shown(bank).to_owned(),
            counts: groups.clone().map(|at| count(bank, at).into()).collect(),
        };
        Scene::River(fewest_scene::River {
            palette: self.palette.clone(),
            travellers: self.travellers.names.all().into(),
            banks: (0..self.banks.len()).map(bank).collect(),
            boat,
        })
    }

    fn parse_position(&self, text: &Text) -> Result<State> {
        let (groups, parts) = (&self.travellers.groups, split_at_sign(text, '|'));
        check_count("from", parts.len(), self.banks.len(), text.span())?;
        let is_boat = |c| plain_form(c) == '*';
        let boat = parts.iter().position(|part| part.contains(is_boat));
        let Some(boat) = boat.filter(|_| text.matches(is_boat).count() == 1) else {
            let cause = words!("a position has exactly one boat", "局面里必须正好有一条船");
            let hint = words!("mark its bank with `*`", "请用 `*` 标出船在哪个岸");
            return Err(Error::new(cause).hint(hint));
        };
        let mut facts = BTreeMap::from([(BOAT, boat as Value)]);
        let mut totals = vec![0u64; groups.len()];
        for (bank, part) in parts.iter().enumerate() {
            let words = part.split(is_boat).flat_map(str::split_whitespace);
            let party: BTreeMap<_, _> = self.read_party(words)?.into_iter().collect();
            for group in groups {
                let count = party.get(&group.index).copied().unwrap_or(0);
                totals[group.index] += u64::from(count);
                facts.extend(group.fact(bank, count));
            }
        }
        let miscounted = groups
            .iter()
            .find(|g| totals[g.index] != u64::from(g.count));
        if let Some(group) = miscounted {
            let name = self.travellers.names.written(group.index);
            let (found, count) = (totals[group.index], group.count);
            let cause = words!(
                "the position has {found} of `{name}`, and the puzzle has {count}",
                "这个局面里有 {found} 个 `{name}`，而谜题里是 {count} 个"
            );
            return Err(Error::new(cause).hint(words!(
                "put every traveller on exactly one bank",
                "每个过河者都要出现，而且只能在一个岸上"
            )));
        }
        Ok(State::new(facts.into_values().collect()))
    }
}

impl Kind for River {
    fn write_position(&self, state: &State) -> String {
        with_bars((0..self.banks.len()).map(|bank| {
            let boat = (state.values[BOAT] as usize == bank).then(|| "*".to_owned());
            let party = self.write_party(&self.on_bank(bank, &state.values));
            boat.into_iter().chain(party).collect()
        }))
    }

    fn read_position(&self, text: &Text) -> Result<State> {
        let state = self.parse_position(text);
        state.map_err(|error| error.at(text.span()))
    }

    fn write_step(&self, before: &State, step: &Step) -> String {
        self.write_trip(&self.trip(before, step))
    }

    fn steps_can_share_text(&self) -> bool {
        false
    }

    fn fixed_text(&self, _: usize, rule: &fewest_model::Move) -> Option<String> {
        self.text_of(rule)
    }
}

impl Reader for River {
    fn read_step(&self, _: &Model, before: &State, written: &str) -> Result<Vec<String>, Words> {
        let trip = self.read_trip(before, written).map_err(reason)?;
        Ok(vec![self.write_trip(&trip)])
    }

    fn lexicon(&self) -> Lexicon {
        self.own_lexicon()
    }

    fn read_phrase<'a>(&'a self, _: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        self.phrase(cursor)
    }

    fn refusal(&self, _: &Model, before: &State, written: &str) -> Words {
        let trip = self.read_trip(before, written);
        trip.map_or_else(reason, |trip| self.trip_refusal(before, &trip))
    }
}

impl Narrator for River {
    fn broken_rule(&self, state: &State, rule: usize) -> Words {
        let (bank, ban) = self.never[rule];
        let (ban, travellers) = (&self.ashore[ban], &self.travellers);
        let mut party = self.on_bank(bank, &state.values);
        let named = ban
            .formula
            .names()
            .filter_map(|n| travellers.called(n).ok());
        let named: Vec<_> = named.collect();
        let is_named = |(group, _): &(usize, Value)| named.iter().any(|of| of.contains(group));
        let attributes = || travellers.attributes.keys();
        if party.iter().any(is_named) && !attributes().any(|name| ban.formula.uses(name)) {
            party.retain(is_named);
        }
        let (party, bank) = (self.party_words(&party), self.bank_words(bank));
        let rule = quoted(ban.key, ban.formula.text());
        let Some((first, rest)) = party.split_first() else {
            return words!(
                "leaves {bank} empty: {rule}",
                "使{bank}空无一人：{rule}",
                bank
            );
        };
        let with = if rest.is_empty() { "" } else { " with " };
        let (rest, all) = (listed(rest), listed(&party));
        words!(
            "leaves {first}{with}{rest} on {bank}: {rule}",
            "把{all}留在了{bank}：{rule}",
            first,
            rest,
            all,
            bank
        )
    }

    fn step_words(&self, before: &State, step: &Step) -> Words {
        let Trip { from, to, load } = self.trip(before, step);
        let who = listed(&self.party_words(&load));
        let alone = matches!(load[..], [(_, 1)]);
        let (s, es) = if alone { ("s", "es") } else { ("", "") };
        let (here, there) = (self.bank_words(from), self.bank_words(to));
        match (self.banks.len(), to) {
            (2, 1) => words!("{who} cross{es}", "去: {who}", who),
            (2, _) => words!("{who} return{s}", "回: {who}", who),
            _ => words!(
                "{who} go{es} from {here} to {there}",
                "从{here}到{there}: {who}",
                who,
                here,
                there
            ),
        }
    }

    fn brief(&self, prompt: &mut crate::puzzle::prompt::Prompt) {
        self.tell(prompt);
    }

    fn fact_words(&self, var: VarId, value: Option<Value>) -> Words {
        let held = value.unwrap_or(0);
        let mut groups = self.travellers.groups.iter();
        let (who, bank) = match groups.find_map(|g| Some((g.index, g.meaning(var, held)?))) {
            Some((group, (bank, count))) => {
                let count = if value.is_some() { count } else { 1 };
                (listed(&self.party_words(&[(group, count)])), bank)
            }
            None => (words!("the boat", "船"), held as usize),
        };
        let bank = self.bank_words(bank);
        match value {
            Some(_) => words!("{who} on {bank}", "{who}在{bank}", who, bank),
            None => words!("the place of {who}", "{who}的位置", who),
        }
    }
}

impl Pictures for River {
    fn scene(&self, state: &State) -> Scene {
        let count =
            |bank, group: usize| self.travellers.groups[group].found_on(bank, &state.values);
        self.scene_of(Some(state.values[BOAT] as usize), count)
    }

    fn motion(&self, before: &State, step: &Step) -> Motion {
        let Trip { from, to, load } = self.trip(before, step);
        let mut counts = vec![0; self.travellers.groups.len()];
        for (group, count) in load {
            counts[group] = count.into();
        }
        let load = counts;
        Motion::River { from, to, load }
    }

    fn goal_scenes(&self) -> Vec<Scene> {
        let groups = &self.travellers.groups;
        let count = |bank, at: usize| groups[at].count * Value::from(groups[at].goal == Some(bank));
        let has_picture = groups.iter().any(|group| group.goal.is_some());
        Vec::from_iter(has_picture.then(|| self.scene_of(None, count)))
    }
}

impl NewLevels for River {}
