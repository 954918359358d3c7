//! The engine's modules use only the layers below their own, so they form no cycle.

use std::fs;
use std::path::Path;

/// From the top. Modules that share a line do not use each other. A module's children belong to it unless listed.
const LAYERS: &[&str] = &[
    // How messages travel.
    "framing",
    // What they mean.
    "serve console",
    "engine",
    "session catalogue monitor",
    // Finding tools by words, and answering questions about their rows.
    "search query",
    // Who may call what, and within which limits.
    "policy",
    "policy::access policy::permission policy::confirm",
    "policy::hooks policy::body policy::arguments policy::repeat policy::running",
    "policy::limits policy::recorder",
    "policy::attempt",
    "policy::entry",
    "policy::gate policy::rate",
    "policy::settings policy::io policy::scopes policy::digest",
    // The record of it.
    "audit metrics",
    // One call, and what runs it.
    "endpoint",
    "files",
    "timetable aside",
    "services",
    "host",
    "context",
    "asking conversation",
    // State that callers and replicas share.
    "shared",
    "store caller",
    // The protocol's types, and what needs nothing else.
    "rpc settings item_kind",
    "client",
    "revision changes exchange secrets shares lifecycle clock tool_file",
];

/// The depth and the name of the listed module that a path lies in.
fn room_of(path: &str) -> Option<(usize, &'static str)> {
    let rooms =
        LAYERS.iter().enumerate().flat_map(|(depth, line)| line.split(' ').map(move |room| (depth, room)));
    rooms
        .filter(|(_, room)| format!("{path}::").starts_with(&format!("{room}::")))
        .max_by_key(|(_, room)| room.len())
}

/// Every path in the source that starts with `crate::` or `super::`, written from the crate's root.
fn paths_in(module: &str, source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let code = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
    let mut paths = Vec::new();
    for (start, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if code[..start].ends_with("::") || code[..start].ends_with("pub(in ") {
            continue;
        }
        let end = code[start..].find(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        let (stem, rest) = code[start..].split_at(end.unwrap_or(code.len() - start));
        let group = rest.strip_prefix('{').and_then(|rest| rest.split('}').next()).unwrap_or_default();
        for name in group.trim_end().trim_end_matches(',').split(',') {
            let written = format!("{stem}{}", name.trim());
            let mut path: Vec<_> = module.split("::").collect();
            for segment in written.split("::") {
                match segment {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    name => path.push(name),
                }
            }
            paths.push(path.join("::"));
        }
    }
    paths
}

fn violations(module: &str, source: &str) -> Vec<String> {
    let Some((depth, room)) = room_of(module) else { return vec![format!("{module} is in no layer")] };
    let is_allowed = |path: &String| room_of(path).is_some_and(|used| used.1 == room || used.0 > depth);
    let paths = paths_in(module, source).into_iter().filter(|path| !is_allowed(path));
    paths.map(|path| format!("{module} uses {path}, which is not below it")).collect()
}

/// The product's modules under a directory, with their sources.
fn modules(directory: &Path, parent: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        let module = match path.file_stem().unwrap().to_str().unwrap() {
            "lib" | "tests" | "testing" => continue,
            "mod" => parent.to_owned(),
            name => format!("{parent}::{name}").trim_start_matches(':').to_owned(),
        };
        if path.is_dir() {
            found.extend(modules(&path, &module));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push((module, fs::read_to_string(path).unwrap().replace('\r', "")));
        }
    }
    found
}

#[test]
fn modules_use_only_the_layers_below_their_own() {
    let modules = modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "");
    let found: Vec<_> = modules.iter().flat_map(|(module, source)| violations(module, source)).collect();
    assert!(found.is_empty(), "See LAYERS in {}:\n{}", file!(), found.join("\n"));
    for room in LAYERS.iter().flat_map(|line| line.split(' ')) {
        assert!(modules.iter().any(|(module, _)| module == room), "{room} is listed, but does not exist");
    }
}

#[test]
fn an_upward_use_is_found_however_it_is_written() {
    for (module, source, expected) in [
        ("context", "use crate::serve::Request;", 1),
        ("context::query", "fn f(engine: &crate::Engine) {}", 1),
        ("context::query", "use super::super::serve::Request;", 1),
        ("audit", "use crate::metrics::Ending;", 1),
        ("audit", "use crate::{\n    engine,\n    rpc,\n    policy::Policy,\n};", 2),
        ("policy::gate", "use super::Policy;", 1),
        ("newcomer", "", 1),
        ("policy::call", "use super::{Policy, gate::Gate};", 0),
        ("rpc::fault", "// crate::serve\n#[cfg(test)]\nmod tests { use crate::serve; }", 0),
    ] {
        assert_eq!(violations(module, source).len(), expected, "{source}");
    }
}
