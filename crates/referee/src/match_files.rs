//! Opens every file that a match writes, so that a wrong one is refused before any of them is written to.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fourline_files::{GrowingFile, Kind, SharedFile, note_input};

use super::EngineSpec;

#[derive(Default)]
pub struct MatchFiles {
    pub(super) record: Option<GrowingFile>,
    pub(super) pgn: Option<GrowingFile>,
}

impl MatchFiles {
    pub fn open(specs: &[EngineSpec], record: Option<&Path>, pgn: Option<&Path>, resume: bool) -> Result<MatchFiles> {
        specs.iter().flat_map(files_read_by).try_for_each(|path| note_input(&path))?;
        let record = record.map(|path| GrowingFile::open(path, Kind::Record)).transpose()?;
        let pgn = pgn.map(|path| GrowingFile::open(path, Kind::Pgn)).transpose()?;
        if let Some(record) = &record {
            ensure!(
                resume || record.length()? == 0,
                "{} already has games: add --resume to go on with that match, or name another file",
                record.path().display()
            );
        }
        // A log stays open for the rest of the run.
        for path in specs.iter().filter_map(|spec| spec.stderr.as_deref()) {
            SharedFile::open(Path::new(path), Kind::EngineErrors)?;
        }
        Ok(MatchFiles { record, pgn })
    }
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
