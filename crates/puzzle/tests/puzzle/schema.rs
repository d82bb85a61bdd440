//! The JSON Schema agrees with the reader: on the catalogue, and on which keys exist.

use crate::support::{catalogue, packs};
use fewest_puzzle::{Lang, PuzzleFile, schema};
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

fn to_json(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => json!(text),
        DeValue::Integer(digits) => digits.as_str().parse::<i64>().unwrap().into(),
        DeValue::Boolean(flag) => json!(flag),
        DeValue::Array(items) => items.iter().map(|item| to_json(item.get_ref())).collect(),
        DeValue::Table(table) => {
            let entries = table
                .iter()
                .map(|(key, value)| (key.get_ref().to_string(), to_json(value.get_ref())));
            Value::Object(entries.collect())
        }
        _ => unreachable!("no puzzle has a fraction or a date"),
    }
}

/// Validates by the keywords that the schema uses, and panics at any other.
fn holds(root: &Value, schema: &Value, value: &Value) -> bool {
    let Some(keywords) = schema.as_object() else {
        return schema == true;
    };
    let entries = || value.as_object().into_iter().flatten();
    keywords.iter().all(|(keyword, rule)| {
        let mut rules = rule.as_array().into_iter().flatten();
        match keyword.as_str() {
            "type" => {
                let found = match value {
                    Value::String(_) => "string",
                    Value::Number(_) => "integer",
                    Value::Bool(_) => "boolean",
                    Value::Array(_) => "array",
                    _ => "object",
                };
                rule == found || rules.any(|choice| choice == found)
            }
            "const" => rule == value,
            "enum" => rules.any(|choice| choice == value),
            "anyOf" => rules.any(|rule| holds(root, rule, value)),

            "required" => rules.all(|key| value.get(key.as_str().unwrap()).is_some()),
            "if" => holds(
                root,
                &schema[if holds(root, rule, value) {
                    "then"
                } else {
                    "else"
                }],
                value,
            ),
            "$ref" => holds(
                root,
                root.pointer(&rule.as_str().unwrap()[1..]).unwrap(),
                value,
            ),
            "items" => value
                .as_array()
                .into_iter()
                .flatten()
                .all(|item| holds(root, rule, item)),
            "properties" => entries()
                .all(|(key, value)| rule.get(key).is_none_or(|rule| holds(root, rule, value))),
            "additionalProperties" => entries().all(|(key, value)| {
                schema["properties"].get(key).is_some() || holds(root, rule, value)
            }),
            "$schema" | "title" | "description" | "definitions" | "then" | "else" => true,
            other => panic!("unknown keyword {other}"),
        }
    })
}

fn is_valid(schema: &Value, text: &str) -> bool {
    let table = DeTable::parse(text).unwrap().into_inner();
    holds(schema, schema, &to_json(&DeValue::Table(table)))
}

#[test]
fn it_accepts_every_sound_file() {
    let schema = schema();
    for text in catalogue()
        .into_iter()
        .chain(packs().iter().map(|pack| pack.text().to_owned()))
    {
        assert!(is_valid(&schema, &text), "{text}");
    }
}

#[test]
fn it_accepts_a_ready_made_level_written_as_lists() {
    let schema = schema();
    for level in [
        "game = 'tiles'\nstart = [[1, 2, 3], [4, 0, 6], [7, 5, 8]]\ngoal = [[1, 2, 3], [4, 5, 6], [7, 8, 0]]",
        "game = 'tiles'\nstart = 123406758",
        "game = 'cube'\nsize = 2\nstart = 'R U'",
        "game = 'ricochet'\nturn = false\nstart = 'R.r'",
        "game = 'blocks-world'\nstart = 'a b'\ngoal = 'b a'",
        "game = 'block-jam'\nstart = 'r.'\nexits = { r = 'up a1' }",
        "game = 'block-jam'\nstart = 'r.'\nexits = [{ side = 'top', colour = 'r' }]",
        "game = 'rush-hour'\ncar = 'B'\nvariants.a.start = ['BB.', '...', '...']",
        "game = 'water-sort'\nstart = ['a b', 'b a', '']",
    ] {
        assert!(is_valid(&schema, level), "{level}");
    }
    assert!(!is_valid(
        &schema,
        "kind = 'board'\nstart = [[1, 2], [3, 0]]"
    ));
}

#[test]
fn it_rejects_wrong_keys_words_and_types_at_any_depth() {
    let schema = schema();
    for text in [
        "name = 'no kind'",
        "kind = 'bored'",
        "kind = 'board'\nmoves = [{ how = 'hop' }]",
        "kind = 'board'\nblocks = 1",
        "kind = 'river'\nvariants.a.boat.seat = 2",
        "kind = 'rules'\nstate.x.oneof = [1]",
    ] {
        assert!(!is_valid(&schema, text), "{text}");
    }
}

#[test]
fn each_kind_has_the_keys_that_the_reader_knows() {
    let schema = schema();
    let kinds = schema["definitions"].as_object().unwrap();
    let keys = kinds
        .values()
        .flat_map(|kind| kind["properties"].as_object().unwrap().keys());
    for key in keys.filter(|&key| key != "kind") {
        for (kind, definition) in kinds {
            let read = PuzzleFile::parse(
                "keys.toml",
                format!("kind = '{kind}'\n{key} = []").as_bytes(),
            );
            let is_foreign = read.is_err_and(|error| {
                error
                    .advice()
                    .unwrap()
                    .get(Lang::En)
                    .contains("a key of kind")
            });
            assert_eq!(
                definition["properties"].get(key).is_none(),
                is_foreign,
                "{key} in {kind}"
            );
        }
    }
}

/// Taplo completes from `properties` and `anyOf`, and from nothing beside an `allOf`.
#[test]
fn every_key_is_offered_where_taplo_looks() {
    let schema = schema();
    assert!(!schema.to_string().contains("allOf"));
    let offers = Vec::from_iter(schema["anyOf"].as_array().unwrap().iter().chain([&schema]));
    for kind in schema["definitions"].as_object().unwrap().values() {
        for key in kind["properties"].as_object().unwrap().keys() {
            let is_described = |offer: &&Value| offer["properties"][key]["description"].is_string();
            assert!(offers.iter().any(is_described), "{key}");
        }
    }
}
