//! The source keeps to the house that `docs/modules.md` shows.

use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => {
            [path.to_owned()].into_iter().filter(|path| path.extension().is_some_and(|kind| kind == "rs")).collect()
        }
    }
}

/// Each file of a module, without its tests and comments.
fn code(module: &str) -> Vec<(PathBuf, String)> {
    let files = sources(&Path::new("src").join(module)).into_iter();
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| !line.ends_with("mod tests {"));
        (path, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    };
    files.filter(|path| !path.to_string_lossy().ends_with("tests.rs")).map(read).collect()
}

fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

#[test]
fn a_module_uses_only_those_above_it() {
    let rows =
        include_str!("../docs/modules.md").lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let modules: Vec<&str> = rows.collect();
    let listed: usize = modules.iter().map(|module| sources(&Path::new("src").join(module)).len()).sum();
    assert_eq!(listed + ["lib.rs", "main.rs"].len(), sources(Path::new("src")).len(), "a module is not in the table");
    for (index, module) in modules.iter().enumerate() {
        let below: Vec<&str> =
            modules[index + 1..].iter().map(|name| name.trim_end_matches(".rs").trim_end_matches('/')).collect();
        for (path, code) in code(module) {
            assert_eq!(names_after(&code, "crate::").find(|name| below.contains(name)), None, "{}", path.display());
            assert!(*module == "sys/" || !code.contains("unsafe"), "{}", path.display());
        }
    }
}

#[test]
fn the_commands_and_the_protocol_use_no_private_way_into_the_engine() {
    let inner =
        ["analysis", "book", "book_builder", "engine", "explanation", "guide", "heuristic", "solver", "tactics"];
    let inner_code: Vec<_> = inner.into_iter().flat_map(code).collect();
    let functions = |prefix| inner_code.iter().flat_map(move |(_, code)| names_after(code, prefix)).collect::<Vec<_>>();
    let (public, private) = (functions("pub fn "), functions("pub(crate) fn "));
    for (path, code) in ["cli", "protocol", "referee"].into_iter().flat_map(code) {
        for module in inner {
            // Constants for the help and the option list are no way in.
            let is_item = |name: &&str| name.contains(char::is_lowercase);
            assert_eq!(names_after(&code, &format!("crate::{module}::")).find(is_item), None, "{}", path.display());
        }
        let calls = |name: &&&str| {
            ["engine", "analyzer", "analyzer()", "analysis", "book"]
                .iter()
                .any(|owner| code.contains(&format!("{owner}.{name}(")))
        };
        assert_eq!(private.iter().filter(|name| !public.contains(name)).find(calls), None, "{}", path.display());
    }
}
