//! Opens every file that a match writes, so that a wrong one is refused before any of them is written to.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fourline_files::{FileUses, GrowingFile};

use super::{EngineSpec, Page, pgn_file, record};

#[derive(Default)]
pub struct MatchFiles {
    pub(super) record: Option<GrowingFile>,
    pub(super) pgn: Option<GrowingFile>,
    pub(super) page: Option<Page>,
    pub(super) replaces_record: bool,
}

impl MatchFiles {
    /// A record that has games is gone on from with `resume`, and is emptied with `force`.
    pub fn open(
        record: Option<&Path>,
        pgn: Option<&Path>,
        page: Option<&Path>,
        resume: bool,
        force: bool,
    ) -> Result<MatchFiles> {
        let record = record.map(|path| GrowingFile::open(path, record::FORMAT)).transpose()?;
        let pgn = pgn.map(|path| GrowingFile::open(path, pgn_file::FORMAT)).transpose()?;
        if let Some(record) = &record {
            ensure!(
                resume || force || record.length()? == 0,
                "{} already has games: add --resume to go on with that match, or --force to replace it",
                record.path().display()
            );
        }
        Ok(MatchFiles { record, pgn, page: page.map(Page::open).transpose()?, replaces_record: force })
    }
}

/// Adds the files that these engines read, and their logs.
pub fn note_engine_files(specs: &[EngineSpec], uses: &mut FileUses) {
    uses.inputs.extend(specs.iter().flat_map(files_read_by));
    uses.logs.extend(specs.iter().filter_map(|spec| Some(spec.stderr.as_ref()?.path.clone())));
}

/// The files that make an engine what it is: its program, and any script among its arguments. It may write to others.
pub(super) fn program_files(spec: &EngineSpec) -> Vec<PathBuf> {
    const SCRIPTS: [&str; 9] = ["py", "js", "mjs", "ts", "jar", "rb", "lua", "pl", "sh"];
    let is_script =
        |word: &&String| Path::new(word).extension().is_some_and(|kind| SCRIPTS.iter().any(|it| kind == *it));
    let folder = Path::new(spec.dir.as_deref().unwrap_or("."));
    let words = spec.cmd.iter().chain(spec.args.iter().filter(is_script));
    words.map(|word| folder.join(word)).filter(|path| path.is_file()).collect()
}

/// The existing files that an engine's words name: its program, and any in its arguments and options but its own logs.
fn files_read_by(spec: &EngineSpec) -> Vec<PathBuf> {
    let mut words: Vec<&str> = spec.cmd.as_deref().into_iter().collect();
    let mut previous = "";
    for argument in &spec.args {
        // Either `--flag=FILE`, or `--flag FILE`.
        let (flag, value) = match argument.split_once('=') {
            Some((flag, value)) if flag.starts_with('-') => (flag, value),
            _ => (previous, argument.as_str()),
        };
        if !(flag.starts_with('-') && mentions(flag, "log")) {
            words.push(value);
        }
        previous = if argument.contains('=') { "" } else { argument };
    }
    for (name, value) in &spec.options {
        if ["file", "path", "book"].iter().any(|word| mentions(name, word)) && !mentions(name, "log") {
            words.push(value);
        }
    }
    let folder = Path::new(spec.dir.as_deref().unwrap_or("."));
    words.into_iter().map(|word| folder.join(word)).filter(|path| path.is_file()).collect()
}

fn mentions(name: &str, word: &str) -> bool {
    name.to_lowercase().contains(word)
}
