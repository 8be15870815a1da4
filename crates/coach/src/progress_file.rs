//! The file in which `train` and `learn` keep a person's progress. `docs/formats.md` gives the format.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fourline_files::{Format, ReplacedFile};
use serde::{Deserialize, Serialize};

use crate::Training;

const FORMAT: Format =
    Format { name: "a file of training progress", is_start: |start| start.contains("\"fourline_training\"") };
const VERSION: u64 = 1;
/// Room for over a hundred thousand puzzles that are to come back.
const MOST_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<T> {
    version: u64,
    fourline_training: T,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// No other run can write the file while this is held.
pub struct ProgressFile {
    file: ReplacedFile,
    /// What the file had, and what [`save`](Self::save) writes.
    pub training: Training,
}

impl ProgressFile {
    /// A file that is missing or empty is a new start.
    pub fn open(path: &Path) -> Result<ProgressFile> {
        let file = ReplacedFile::open(path, FORMAT)?;
        let training = read(&file).with_context(|| format!("cannot use {}, which is left as it is", path.display()))?;
        Ok(ProgressFile { file, training })
    }

    /// Replaces the file with the present training.
    pub fn save(&mut self) -> Result<()> {
        let text = serde_json::to_string(&Stored { version: VERSION, fourline_training: &self.training })? + "\n";
        ensure!(text.len() as u64 <= MOST_BYTES, "the progress would take more than {} MB", MOST_BYTES >> 20);
        Ok(self.file.replace(text.as_bytes())?)
    }
}

fn read(file: &ReplacedFile) -> Result<Training> {
    let mut bytes = Vec::new();
    if let Some(mut contents) = file.contents()? {
        ensure!(contents.metadata()?.len() <= MOST_BYTES, "it is larger than {} MB", MOST_BYTES >> 20);
        contents.read_to_end(&mut bytes)?;
    }
    if bytes.is_empty() {
        return Ok(Training::default());
    }
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let Versioned { version } = serde_json::from_str(text).context("it is damaged")?;
    ensure!(version == VERSION, "it has format version {version}, and this program reads version {VERSION}");
    let training = serde_json::from_str::<Stored<Training>>(text).context("it is damaged")?.fourline_training;
    ensure!(training.is_sound(), "it is damaged: a number is out of range, or a solution cannot be played");
    Ok(training)
}
