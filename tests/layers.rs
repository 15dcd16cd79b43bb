//! Imports run one way: down the layers of `docs/architecture.md`, and never in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the top. A module may use those of its own line and of the lines below.
const LAYERS: [&str; 9] = [
    "cli",
    "harness",
    "api",
    "tasks",
    "engine",
    "traffic mari maze",
    "puzzle",
    "parallel",
    "input reply text picture plan sys error",
];

type Module = Vec<String>;

/// The code of each file, without comments and without its tests.
fn read_modules(folder: &Path, parent: &Module, modules: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = parent.iter().cloned().chain((name != "mod").then(|| name.into())).collect();
        if path.is_dir() {
            read_modules(&path, &module, modules);
        } else if !["lib", "main", "tests"].contains(&name) {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text
                .split("mod tests {")
                .next()
                .unwrap()
                .lines()
                .filter(|line| !line.trim().starts_with("//"));
            modules.insert(module, code.collect());
        }
    }
}

/// The files that a file names by `crate::`, by `super::` or `self::`, or as its own submodule in a
/// `use`.
fn imports(module: &Module, modules: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    let code = modules[module]
        .replace("pub(in crate::", "")
        .replace(",}", "}")
        .replace(", ", ",")
        .replace("    ", "");
    let mut found = BTreeSet::new();
    for word in code
        .split(|character: char| !character.is_alphanumeric() && !"_:{},".contains(character))
        .filter(|word| word.contains("::"))
    {
        let word = word.trim_start_matches(['{', ',']);
        let (prefix, list) = word.split_once("::{").unwrap_or((word, ""));
        for item in list.split(',').filter(|item| list.is_empty() || !item.is_empty()) {
            let mut path = module.clone();
            for (index, part) in prefix
                .split("::")
                .chain(item.split("::"))
                .map(|part| part.trim_matches(['{', '}', ',']))
                .enumerate()
            {
                match part {
                    "crate" => path.clear(),
                    "self" => {}
                    "super" => _ = path.pop(),
                    _ if modules.contains_key(&[&path[..], &[part.into()]].concat()) => {
                        path.push(part.into());
                    }
                    _ if index == 0 || !part.is_empty() => break,
                    _ => {}
                }
            }
            // A macro's text is resolved where the macro is used.
            if path.is_empty()
                && word == "crate::PuzzleKind"
                && module.ends_with(&["registry".into()])
            {
                continue;
            }
            assert!(!path.is_empty(), "{module:?} imports {word} through lib.rs");
            if path != *module {
                found.insert(path);
            }
        }
    }
    found
}

type Graph = BTreeMap<Module, BTreeSet<Module>>;

fn graph_of(folder: &str) -> Graph {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &Vec::new(), &mut modules);
    modules.keys().map(|module| (module.clone(), imports(module, &modules))).collect()
}

/// The files that import each other in a circle.
fn circles(mut graph: Graph) -> Vec<Module> {
    // Removing files that import nothing, or that nothing imports, leaves only the circles.
    while let Some(end) = graph
        .keys()
        .find(|&module| {
            !graph[module].iter().any(|used| graph.contains_key(used))
                || !graph.values().any(|used| used.contains(module))
        })
        .cloned()
    {
        graph.remove(&end);
    }
    graph.into_keys().collect()
}

#[test]
fn the_python_binding_has_no_circle() {
    let mut graph = graph_of("python/src");
    assert_eq!(circles(graph.clone()), [[""; 0]; 0]);
    graph.get_mut(&vec!["convert".to_owned()]).unwrap().insert(vec!["board".into()]);
    assert!(!circles(graph).is_empty(), "imports were missed");
}

#[test]
fn front_ends_reach_the_engine_only_through_the_api() {
    for (module, used) in graph_of("src") {
        if ["cli", "harness"].contains(&&*module[0]) {
            let is_hidden = |used: &&Module| {
                ["engine", "tasks"].contains(&&*used[0]) || used[0] == "api" && used.len() > 1
            };
            assert_eq!(used.iter().find(is_hidden), None, "in {module:?}");
        }
    }
}

#[test]
fn front_ends_judge_and_solve_only_through_the_api() {
    let mut graph = graph_of("src");
    graph.retain(|module, _| ["cli", "harness"].contains(&&*module[0]));
    assert!(graph.len() > 40, "files were missed");
    for (module, used) in graph {
        for path in used.iter().map(|used| used.join("::")) {
            let judges =
                ["::play", "::solve::", "::move_list"].iter().any(|part| path.contains(part));
            assert!(!judges || path.starts_with("cli"), "{module:?} imports {path}");
        }
    }
}

#[test]
fn imports_go_down_the_layers_and_never_in_a_circle() {
    let graph = graph_of("src");
    assert!(graph.values().map(BTreeSet::len).sum::<usize>() > 300, "imports were missed");

    let layer = |module: &Module| {
        LAYERS.iter().position(|line| line.split(' ').any(|name| name == module[0])).unwrap()
    };
    for (module, used) in &graph {
        used.iter()
            .for_each(|used| assert!(layer(used) >= layer(module), "{module:?} imports {used:?}"));
    }
    assert_eq!(circles(graph), [[""; 0]; 0], "these import each other");
}
