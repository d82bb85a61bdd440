//! The JSON Schema of puzzle files, made from the same table of keys that the reader checks against.

use crate::GAMES;
use crate::file::keys;
use crate::file::shape::{Key, Shape};
use crate::kinds::FORMATS;
use serde_json::{Map, Value, json};

/// A JSON Schema (draft 7) with which editors complete and check puzzle files.
pub fn schema() -> Value {
    let mut definitions = Map::new();
    let mut by_kind = Vec::new();
    for format in FORMATS {
        let layer = properties(&[keys::COMMON, format.keys].concat());
        let mut whole = layer.clone();
        let variant = json!({ "$ref": format!("#/definitions/{}", format.name) });
        whole.insert(
            "variants".into(),
            json!({ "additionalProperties": variant }),
        );
        let games = GAMES.iter().filter(|game| game.kind == format.name);
        let games: Vec<&str> = games.flat_map(|game| game.names()).copied().collect();
        let mut is_kind = vec![
            json!({ "properties": { "kind": { "const": format.name } }, "required": ["kind"] }),
        ];
        is_kind.extend(
            (!games.is_empty()).then(
                || json!({ "properties": { "game": { "enum": games } }, "required": ["game"] }),
            ),
        );
        let is_kind = json!({ "anyOf": is_kind });
        by_kind.push(json!({ "if": is_kind, "then": closed(whole) }));
        definitions.insert(format.name.into(), closed(layer));
    }
    let mut common = properties(keys::COMMON);
    common["game"]["enum"] = GAMES
        .iter()
        .flat_map(|game| game.names())
        .copied()
        .collect();
    let about = "Tables to lay over the file, each chosen with --variant NAME.";
    common.insert(
        "variants".into(),
        json!({ "type": "object", "description": about }),
    );
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Fewest puzzle",
        "type": "object",
        "anyOf": [{ "required": ["kind"] }, { "required": ["game"] }],
    "properties": common,
        "allOf": by_kind,
        "definitions": definitions,
    })
}

fn closed(properties: Map<String, Value>) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn properties(keys: &[Key]) -> Map<String, Value> {
    let property = |key: &Key| {
        let mut schema = describe(key.shape);
        schema["description"] = key.about.into();
        (key.name.to_owned(), schema)
    };
    keys.iter().map(property).collect()
}

fn describe(shape: Shape) -> Value {
    match shape {
        Shape::Any => json!({ "type": ["string", "integer", "boolean", "array"] }),
        Shape::Text => json!({ "type": "string" }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Integer => json!({ "type": "integer" }),
        Shape::Word(words) => json!({ "enum": words }),
        Shape::List(entry) => json!({ "type": "array", "items": describe(*entry) }),
        Shape::Keys(keys) => closed(properties(keys)),
        Shape::Named(keys, other) => json!({
            "type": "object",
            "properties": properties(keys),
            "additionalProperties": describe(*other),
        }),
        Shape::Either(shapes) => {
            json!({ "anyOf": Vec::from_iter(shapes.iter().copied().map(describe)) })
        }
    }
}
