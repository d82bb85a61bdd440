//! Imports run one way through the crate's folders.

use std::path::Path;

const LAYERS: [&str; 6] = [
    "task",
    "store",
    "heuristics",
    "engines",
    "portfolio",
    "queries",
];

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
            !code.contains(&format!("use crate::{layer}")),
            "{path:?} imports from {layer}"
        );
    }
    1
}

#[test]
fn no_folder_imports_from_a_later_one() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("src")
            .join(layer);
        assert!(assert_imports_none_of(&folder, &LAYERS[index + 1..]) > 1);
    }
}
