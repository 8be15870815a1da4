//! A folder of bots, each file of which is an entrant.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::EngineSpec;
use super::process_group::CAN_LIMIT_MEMORY;

/// The megabytes that an entrant gets unless `memory=` says otherwise.
const DEFAULT_MEMORY: u64 = 2048;
/// Each has its own processes, and every two of them meet.
const MAX_ENTRANTS: usize = 1000;

/// The entrants in the order of their files' names, with the words for `each`. Hidden files and folders are passed over,
/// and so are the match's own `outputs`.
pub fn entrants_in(folder: &Path, each: &[String], outputs: &[PathBuf]) -> Result<Vec<EngineSpec>> {
    let name = folder.display();
    let outputs: Vec<PathBuf> = outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut files = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot read the folder {name}"))? {
        let entry = entry?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_output = entry.path().canonicalize().is_ok_and(|path| outputs.contains(&path));
        files.extend(Some(entry.file_name()).filter(|_| !is_hidden && !is_output && !entry.path().is_dir()));
        ensure!(files.len() <= MAX_ENTRANTS, "{name} has more than {MAX_ENTRANTS} files");
    }
    ensure!(!files.is_empty(), "{name} has no files");
    files.sort();
    // However the folder is spelt, the words are the same, so that the match can be resumed.
    let folder: PathBuf = Path::new(".").join(folder).components().collect();
    let entrant = |file: &std::ffi::OsString| {
        let name = Path::new(file).file_stem().unwrap_or(file).to_string_lossy();
        let own = [format!("cmd={}", folder.join(file).display()), format!("name={name}")];
        let mut spec = EngineSpec::parse(each, &own).map_err(anyhow::Error::msg)?;
        spec.is_from_folder = true;
        spec.memory = spec.memory.or(CAN_LIMIT_MEMORY.then_some(DEFAULT_MEMORY));
        Ok(spec)
    };
    files.iter().map(entrant).collect()
}
