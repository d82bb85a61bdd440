//! Imports run one way through each crate's folders.

use std::path::Path;

/// The folders of two crates, each after those that it may import from.
const LAYERS: [(&str, &[&str]); 2] = [
    ("task", &["reports", "resources", "task", "store"]),
    ("search", &["engines", "portfolio", "queries"]),
];

/// The modules at the top of the crate that `code` names: the first word of each path that begins
/// with `crate::`, and of each item in the braces of a `crate::{...}`.
fn modules_named(code: &str) -> Vec<&str> {
    let mut paths = Vec::new();
    for path in code.split("crate::").skip(1) {
        paths.push(path);
        let mut depth = 0;
        for (at, letter) in path.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (..=0, _) => break,
                (1, '{' | ',') => paths.push(path[at + 1..].trim_start()),
                _ => {}
            }
        }
    }
    let is_mark = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let words = paths.iter().filter_map(|path| path.split(is_mark).next());
    words.filter(|word| !word.is_empty()).collect()
}

#[test]
fn every_way_of_naming_a_module_is_seen() {
    let code = "use crate::task::{store, Task};
        use crate::{Halt, engines::{queries, Space}, portfolio};
        fn of(rules: crate::store::Rules, queries: u8) {}";
    let named = ["task", "Halt", "engines", "portfolio", "store"];
    assert_eq!(modules_named(code), named);
}

fn assert_imports_none_of(path: &Path, later: &[&str]) -> usize {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries
            .map(|entry| assert_imports_none_of(&entry.unwrap().path(), later))
            .sum();
    }
    let source = std::fs::read_to_string(path).unwrap();
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    for layer in later.iter().filter(|_| !path.ends_with("tests.rs")) {
        assert!(
            !modules_named(code).contains(layer),
            "{path:?} imports from {layer}"
        );
    }
    1
}

#[test]
fn no_folder_imports_from_a_later_one() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    for (name, layers) in LAYERS {
        for (index, layer) in layers.iter().enumerate() {
            let folder = crates.join(name).join("src").join(layer);
            assert!(assert_imports_none_of(&folder, &layers[index + 1..]) > 1);
        }
    }
}
