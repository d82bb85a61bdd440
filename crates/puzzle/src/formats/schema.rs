//! The JSON Schema of puzzle files, made from the same table of keys that the reader checks against.

use crate::kinds::FORMATS;
use crate::language::file::keys;
use crate::language::file::shape::{Key, Shape};
use crate::{GAMES, Game};
use serde_json::{Map, Value, json};

/// A JSON Schema (draft 7) with which editors complete and check puzzle files.
///
/// Each kind stands in it twice. Taplo, the language server of Even Better TOML, finds completions
/// only under `anyOf`, but there it blames the whole file for any mistake. So `anyOf` offers the
/// kinds and accepts everything, and a chain of `if` holds a file to its own kind.
pub fn schema() -> Value {
    let (mut definitions, mut offered) = (Map::new(), Vec::new());
    let mut check = json!({ "required": ["kind"] });
    for format in FORMATS {
        let layer = properties(&[keys::COMMON, format.keys].concat());
        let mut whole = with_variants(
            layer.clone(),
            json!({ "$ref": format!("#/definitions/{}", format.name) }),
        );
        definitions.insert(format.name.into(), closed(layer.clone()));
        let games = GAMES.iter().filter(|game| game.kind == format.name);
        let game_keys = Vec::from_iter(games.clone().flat_map(Game::keys).copied());
        let games = Vec::from_iter(games.flat_map(|game| game.names()));
        let is_named = |key: &str, names: Value| json!({ "properties": { key: { "enum": names } }, "required": [key] });
        let is_kind = is_named("kind", json!([format.name]));
        check = json!({ "if": is_kind, "then": closed(whole.clone()), "else": check });
        if !games.is_empty() {
            let level = as_level(layer, &game_keys);
            let level = closed(with_variants(level.clone(), closed(level)));
            check = json!({ "if": is_named("game", json!(games)), "then": level, "else": check });
        }
        // The common keys are offered once, at the top.
        whole.retain(|name, _| keys::COMMON.iter().all(|key| key.name != name));
        offered.push(json!({ "properties": whole }));
    }
    offered.push(json!({ "type": "object" }));
    let mut common = properties(keys::COMMON);
    common["game"]["enum"] = json!(Vec::from_iter(GAMES.iter().flat_map(|game| game.names())));
    let about = "Tables to lay over the file, each chosen with --variant NAME.";
    common.insert(
        "variants".into(),
        json!({ "type": "object", "description": about }),
    );
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Fewest puzzle",
        "type": "object",
        "properties": common,
        "anyOf": offered,
        "if": check["if"],
        "then": check["then"],
        "else": check["else"],
        "definitions": definitions,
    })
}

fn with_variants(mut layer: Map<String, Value>, variant: Value) -> Map<String, Value> {
    layer.insert(
        "variants".into(),
        json!({ "additionalProperties": variant }),
    );
    layer
}

/// A ready-made game also takes its pictures and tubes as lists, or as one number, and some other keys in more forms.
fn as_level(mut layer: Map<String, Value>, own: &[Key]) -> Map<String, Value> {
    const NAME: Shape = Shape::Either(&[Shape::Text, Shape::Integer]);
    const LEVEL: Shape = Shape::Either(&[
        NAME,
        Shape::List(&Shape::Either(&[NAME, Shape::List(&NAME)])),
    ]);
    for key in ["start", "goal"] {
        layer[key] = json!({ "anyOf": [layer[key], describe(LEVEL)] });
    }
    for (name, schema) in properties(own) {
        layer[&name] = json!({ "anyOf": [layer[&name], schema] });
    }
    layer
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
