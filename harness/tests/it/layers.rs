//! Imports run one way: no crate has a cycle among its top-level modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// For each top-level module, the others that it names.
type Imports = BTreeMap<String, BTreeSet<String>>;

fn source_files(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.to_owned()];
    }
    std::fs::read_dir(path).unwrap().flat_map(|entry| source_files(&entry.unwrap().path())).collect()
}

/// A file's code, without its comments and its tests.
fn code(path: &Path) -> String {
    let text = std::fs::read_to_string(path).unwrap();
    let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ")
}

fn first_word(text: &str) -> String {
    text.trim_start().chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect()
}

/// The first name of each path that follows `prefix`: `a` and `b` in `prefix{a::x, b}`.
fn names_after(code: &str, prefix: &str) -> Vec<String> {
    let mut names = Vec::new();
    for (at, _) in code.match_indices(prefix) {
        let rest = &code[at + prefix.len()..];
        let Some(group) = rest.strip_prefix('{') else {
            names.push(first_word(rest));
            continue;
        };
        names.push(first_word(group));
        let mut depth = 0;
        for (at, letter) in group.char_indices() {
            match letter {
                '{' => depth += 1,
                '}' if depth == 0 => break,
                '}' => depth -= 1,
                ',' if depth == 0 => names.push(first_word(&group[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

fn imports(source_folder: &str) -> Imports {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(source_folder);
    let lib = code(&root.join("lib.rs"));
    let files: Vec<PathBuf> = source_files(&root).into_iter().filter(|path| !path.ends_with("tests.rs")).collect();
    let module_of = |path: &Path| first_word(path.strip_prefix(&root).unwrap().to_str().unwrap());
    let modules: BTreeSet<String> = files.iter().map(|path| module_of(path)).collect();
    // A name that the root re-exports stands for the module that it comes from.
    let mut homes: BTreeMap<String, String> = modules.iter().map(|module| (module.clone(), module.clone())).collect();
    for module in &modules {
        homes.extend(names_after(&lib, &format!("use {module}::")).into_iter().map(|name| (name, module.clone())));
    }
    let mut imports = Imports::new();
    for path in files {
        let (module, code) = (module_of(&path), code(&path));
        let depth = path.strip_prefix(&root).unwrap().components().count() - usize::from(path.ends_with("mod.rs"));
        let names = [names_after(&code, "crate::"), names_after(&code, &"super::".repeat(depth))].concat();
        let named = names.iter().filter_map(|name| homes.get(name)).filter(|&other| *other != module);
        imports.entry(module.clone()).or_default().extend(named.cloned().collect::<Vec<_>>());
    }
    imports
}

/// The modules that lie on a cycle or between two, with their imports.
fn cycles(mut imports: Imports) -> Imports {
    loop {
        let left = imports.clone();
        for named in imports.values_mut() {
            named.retain(|module| left.contains_key(module));
        }
        imports.retain(|module, named| !named.is_empty() && left.values().any(|named| named.contains(module)));
        if imports == left {
            return imports;
        }
    }
}

#[test]
fn no_crate_has_a_cycle_among_its_top_level_modules() {
    for folder in ["../engine/src", "core/src", "src", "python/src"] {
        let imports = imports(folder);
        assert!(imports.values().any(|named| !named.is_empty()), "no import was found in {folder}");
        assert_eq!(cycles(imports), Imports::new(), "in {folder}");
    }
}

#[test]
fn each_layer_of_the_core_imports_only_those_declared_before_it() {
    let lib = code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("core/src/lib.rs"));
    let layers = names_after(&lib, "pub mod ");
    let imports = imports("core/src");
    for (index, layer) in layers.iter().enumerate() {
        let later: Vec<_> = imports[layer].iter().filter(|named| !layers[..index].contains(named)).collect();
        assert!(later.is_empty(), "{layer} imports {later:?}");
    }
}

#[test]
fn a_cycle_is_found_and_what_only_leads_to_it_is_not_blamed() {
    let edge = |from: &str, to: &str| (from.to_owned(), BTreeSet::from([to.to_owned()]));
    let found = cycles(Imports::from([edge("a", "b"), edge("b", "a"), edge("c", "a")]));
    assert_eq!(found.keys().collect::<Vec<_>>(), ["a", "b"]);
}
