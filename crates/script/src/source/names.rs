//! What names stand for: objects, the LEGEND, and the COLLISIONLAYERS.

use super::lines::{Line, Word};
use super::sprites::Definition;
use crate::error::Result;
use crate::game::Filter;
use crate::objects::MOST_OBJECTS;
use crate::{Object, ObjectId, Objects};
use fewest_words::words;
use std::collections::{BTreeMap, HashMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Object(ObjectId),
    /// Any of a list, made with `or`. A synonym has a copy, since a rule may match it to another object.
    Property(usize),
    /// All of a list, made with `and`.
    Aggregate(usize),
}

#[derive(Default)]
pub(super) struct Names {
    pub objects: Vec<Object>,
    pub layers: Vec<Objects>,
    meanings: HashMap<String, Meaning>,
    lists: Vec<Vec<ObjectId>>,
}

impl Names {
    pub fn read(
        source: &str,
        definitions: &[Definition],
        legend: &[&Line],
        layers: &[&Line],
    ) -> Result<Self> {
        let mut names = Self::default();
        for (id, definition) in definitions.iter().enumerate() {
            if id == MOST_OBJECTS {
                return Err(definition.names[0].error(words!(
                    "a game may have at most {MOST_OBJECTS} objects",
                    "一个游戏最多能有 {MOST_OBJECTS} 个对象"
                )));
            }
            for name in &definition.names {
                names.define(name, Meaning::Object(id))?;
            }
            let spelled = |name: &Word| source[name.span.clone()].to_owned();
            names.objects.push(Object {
                name: spelled(&definition.names[0]),
                synonyms: definition.names[1..].iter().map(spelled).collect(),
                layer: usize::MAX,
                sprite: definition.sprite,
            });
        }
        legend.iter().try_for_each(|line| names.read_entry(line))?;
        layers.iter().try_for_each(|line| names.read_layer(line))?;
        if let Some(id) = names.objects.iter().position(|it| it.layer == usize::MAX) {
            let name = &names.objects[id].name;
            return Err(definitions[id].names[0].error(words!(
                "`{name}` is in no line of COLLISIONLAYERS",
                "`{name}` 不在 COLLISIONLAYERS 的任何一行里"
            )));
        }
        Ok(names)
    }

    fn define(&mut self, name: &Word, meaning: Meaning) -> Result<()> {
        let text = &name.text;
        match self.meanings.insert(text.clone(), meaning) {
            Some(old) if old != meaning => Err(name.error(words!(
                "`{text}` is defined twice; capitals make no difference",
                "`{text}` 定义了两次；名字不区分大小写"
            ))),
            _ => Ok(()),
        }
    }

    fn read_entry(&mut self, line: &Line) -> Result<()> {
        let words = line.words(&["="]);
        let malformed = || {
            line.error(words!(
                "a line of the legend is `A = B`, `A = B or C` or `A = B and C`",
                "图例的每一行应写成 `A = B`、`A = B or C` 或 `A = B and C`"
            ))
        };
        let [name, equals, parts @ ..] = &words[..] else {
            return Err(malformed());
        };
        let joint = parts.get(1).map(|word| word.text.as_str());
        let mut joints = parts.iter().skip(1).step_by(2);
        if equals.text != "=" || parts.len() % 2 == 0 || joints.any(|it| Some(&*it.text) != joint) {
            return Err(malformed());
        }
        let meaning = match joint {
            None => match self.meaning(&parts[0])? {
                Meaning::Property(_) => Meaning::Property(self.lists.len()),
                same => return self.define(name, same),
            },
            Some("or") => Meaning::Property(self.lists.len()),
            Some("and") => Meaning::Aggregate(self.lists.len()),
            Some(_) => return Err(malformed()),
        };
        let mut inners = Vec::new();
        for part in parts.iter().step_by(2) {
            let inner = self.meaning(part)?;
            if let (Meaning::Property(_), Meaning::Aggregate(_))
            | (Meaning::Aggregate(_), Meaning::Property(_)) = (meaning, inner)
            {
                return Err(part.error(words!(
                    "names made with `and` and with `or` cannot be mixed",
                    "用 `and` 和用 `or` 定义的名字不能混用"
                )));
            }
            inners.push(inner);
        }
        // From the third name on, the language puts properties last. Rules expand in this order.
        if let Some(later) = inners.get_mut(2..) {
            later.sort_by_key(|inner| matches!(inner, Meaning::Property(_)));
        }
        let mut list = Vec::new();
        for object in inners.into_iter().flat_map(|inner| self.members(inner)) {
            list.extend((!list.contains(&object)).then_some(object));
        }
        self.lists.push(list);
        self.define(name, meaning)
    }

    fn read_layer(&mut self, line: &Line) -> Result<()> {
        let mut layer = Objects::default();
        for word in line.words(&[","]).iter().filter(|word| word.text != ",") {
            let meaning = self.meaning(word)?;
            if matches!(meaning, Meaning::Aggregate(_)) || self.layers.len() == MOST_OBJECTS {
                return Err(word.error(words!(
                    "a layer cannot have a name made with `and`, and there are at most {MOST_OBJECTS} layers",
                    "层里不能有用 `and` 定义的名字，而且最多只能有 {MOST_OBJECTS} 层"
                )));
            }
            layer |= self.set(meaning);
        }
        (layer.iter()).for_each(|object| self.objects[object].layer = self.layers.len());
        // An object that is listed in several layers belongs to the last.
        (self.layers.iter_mut()).for_each(|earlier| *earlier = *earlier - layer);
        self.layers.push(layer);
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name).copied()
    }

    pub fn meaning(&self, word: &Word) -> Result<Meaning> {
        let text = &word.text;
        self.get(text).ok_or_else(|| {
            word.error(words!(
                "`{text}` is not an object, nor defined in the legend before it is used",
                "`{text}` 不是对象，也没有在使用之前于图例中定义"
            ))
        })
    }

    /// In the order of the legend.
    pub fn members(&self, meaning: Meaning) -> Vec<ObjectId> {
        match meaning {
            Meaning::Object(object) => vec![object],
            Meaning::Property(list) | Meaning::Aggregate(list) => self.lists[list].clone(),
        }
    }

    pub fn set(&self, meaning: Meaning) -> Objects {
        self.members(meaning).into_iter().collect()
    }

    pub fn filter(&self, meaning: Meaning) -> Filter {
        Filter {
            objects: self.set(meaning),
            needs_all: matches!(meaning, Meaning::Aggregate(_)),
        }
    }

    /// The layer of all its members, if they share one.
    pub fn layer(&self, meaning: Meaning) -> Option<usize> {
        let mut layers = (self.members(meaning).into_iter()).map(|it| self.objects[it].layer);
        layers.next().filter(|&first| layers.all(|it| it == first))
    }

    /// The names of one character that say exactly what a cell holds.
    pub fn glyphs(&self) -> BTreeMap<char, Objects> {
        let glyph = |(name, &meaning): (&String, &Meaning)| {
            let (glyph, set) = (name.parse().ok()?, self.set(meaning));
            let layers = set.iter().map(|object| self.objects[object].layer);
            let is_apart =
                std::collections::HashSet::<_>::from_iter(layers).len() == set.iter().count();
            (is_apart && !matches!(meaning, Meaning::Property(_))).then_some((glyph, set))
        };
        self.meanings.iter().filter_map(glyph).collect()
    }
}
