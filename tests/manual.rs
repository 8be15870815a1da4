//! The manual's links lead somewhere, and its `console` examples show what the program prints.

#![cfg(feature = "cli")]

mod common;

use std::fs::read_to_string;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A page without its fenced blocks.
fn prose(page: &Path) -> String {
    read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors of a page's headings, as GitHub makes them.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn leads_somewhere(link: &str, page: &Path) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor))
}

#[test]
fn every_relative_link_leads_somewhere() {
    let root = Path::new(ROOT);
    let files = root.read_dir().unwrap().chain(root.join("docs").read_dir().unwrap());
    let (mut count, mut broken) = (0, Vec::new());
    for page in files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("md".as_ref())) {
        for link in prose(&page).split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            count += 1;
            if !link.contains("://") && !leads_somewhere(link, &page) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(count > 100 && broken.is_empty(), "of {count} links: {broken:#?}");
}

#[cfg(unix)]
mod examples {
    use super::common::{Folder, blocks, output_matches, shell};
    use super::{Path, ROOT, read_to_string};

    /// Runs a command, and compares all that it prints with the lines below it. What follows a prompt there is typed.
    fn check(example: &str, folder: &Folder) {
        let example = example.replace("\\\n", "");
        let mut lines = example.lines();
        let command = lines.next().unwrap();
        let (mut typed, mut expected) = (String::new(), Vec::new());
        for line in lines {
            match line.split_once("> ").filter(|(prompt, _)| prompt.ends_with(" to move")) {
                Some((prompt, input)) => {
                    typed += &format!("{input}\n");
                    expected.push(&line[..=prompt.len()]);
                }
                None => expected.push(line),
            }
        }
        folder.write("typed", typed);
        let output = shell(folder, &format!("exec <typed 2>&1\n{command}")).out;
        // Progress is logged only on a slow machine.
        let printed: Vec<_> = output.trim_end().lines().filter(|line| !line.starts_with("progress after")).collect();
        assert!(output_matches(&expected, &printed), "$ {example}\nprints:\n{output}");
    }

    /// The examples of a page run in turn, in one folder, as a reader would try them.
    fn check_page(name: &str) {
        let page = read_to_string(Path::new(ROOT).join(name)).unwrap();
        let session: String = blocks("console", &page).collect();
        let folder = Folder::new();
        for example in session.strip_prefix("$ ").expect("the page has examples").split("\n$ ") {
            check(example, &folder);
        }
    }

    #[test]
    fn in_the_readme_are_true() {
        check_page("README.md");
    }

    #[test]
    fn in_the_docs_are_true() {
        for page in ["playing", "matches", "files", "proofs", "writing-files", "solver"] {
            check_page(&format!("docs/{page}.md"));
        }
    }
}
