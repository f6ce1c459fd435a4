//! The rules of docs/architecture.md that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each crate may use only those before it.
const LAYERS: [&str; 18] = [
    "base", "funge", "evolve", "games", "compiler", "luau", "search", "arena", "genomes", "export", "train",
    "forecast", "problems", "tuning", "cluster", "runs", "studies", "web",
];

fn crate_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("crates").join(name)
}

/// Each module of a crate by its path, such as `store::recipe`, with its code up to its tests. The root's path is empty.
fn modules(folder: &Path, path: &[&str], found: &mut BTreeMap<String, String>) {
    for entry in folder.read_dir().unwrap() {
        let file = entry.unwrap().path();
        let stem = file.file_stem().unwrap().to_str().unwrap();
        let own_path = if ["lib", "mod"].contains(&stem) { path.to_vec() } else { [path, &[stem]].concat() };
        if file.is_dir() {
            modules(&file, &own_path, found);
        } else if !stem.ends_with("tests") {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
            let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            found.insert(own_path.join("::"), code.join("\n"));
        }
    }
}

/// The whole paths that a piece of code names from `start` on, with one level of braces spelled out.
fn paths_from(code: &str, start: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for rest in code.split(start).skip(1) {
        let end = rest.find(|c: char| !(c.is_alphanumeric() || "_:".contains(c))).unwrap_or(rest.len());
        let (stem, tail) = rest.split_at(end);
        match tail.strip_prefix('{') {
            Some(list) => {
                paths.extend(
                    list.split('}').next().unwrap().split(',').map(|name| format!("{stem}{}", name.trim())),
                );
            }
            None => paths.push(stem.to_owned()),
        }
    }
    paths.retain(|path| !path.is_empty() && !path.ends_with("::"));
    paths
}

/// For each module, the modules that it names. A module also depends on those that it declares.
fn dependencies(name: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut found = BTreeMap::new();
    modules(&crate_folder(name).join("src"), &[], &mut found);
    let parent = |path: &str| path.rsplit_once("::").map_or("", |(parent, _)| parent).to_owned();
    let module_of = |mut path: String| {
        while !found.contains_key(&path) {
            path = parent(&path);
        }
        path
    };
    let mut graph = BTreeMap::new();
    for (module, code) in &found {
        let above = paths_from(code, "super::").into_iter();
        let above =
            above.map(|path| format!("{}::{path}", parent(module)).trim_start_matches("::").to_owned());
        let mut used: BTreeSet<String> =
            paths_from(code, "crate::").into_iter().chain(above).map(module_of).collect();
        used.extend(found.keys().filter(|other| !other.is_empty() && parent(other) == *module).cloned());
        used.remove(module);
        graph.insert(module.clone(), used);
    }
    graph
}

#[test]
fn a_crate_uses_only_those_below_it() {
    assert_eq!(crate_folder("").read_dir().unwrap().count(), LAYERS.len());
    for (level, name) in LAYERS.iter().enumerate() {
        let manifest = std::fs::read_to_string(crate_folder(name).join("Cargo.toml")).unwrap();
        for higher in &LAYERS[level..] {
            let names_it = |line: &str| line.split(['.', ' ']).next() == Some(higher);
            assert!(!manifest.lines().any(names_it), "{name} uses {higher}");
        }
    }
}

#[test]
fn modules_form_no_circle() {
    for name in ["search", "train", "runs", "studies"] {
        let mut graph = dependencies(name);
        assert!(graph.values().filter(|used| !used.is_empty()).count() > 3, "{name}: {graph:?}");
        // Only a circle, and what leads to one, survives taking away the modules that use no other.
        while let Some(leaf) = graph.iter().find(|(_, used)| used.is_empty()).map(|(leaf, _)| leaf.clone()) {
            graph.remove(&leaf);
            for used in graph.values_mut() {
                used.remove(&leaf);
            }
        }
        assert!(graph.is_empty(), "{name} has a circle among {graph:#?}");
    }
}
