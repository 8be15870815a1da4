//! The file that a tuning goes on from. `docs/formats.md` describes it.

use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fourline_files::{Format, GrowingFile};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ledger::ensure_same_settings;

const VERSION: u32 = 1;
const FORMAT: Format =
    Format { name: "a record of a tuning", is_start: |start| Format::has_header(start, r#"{"tuning":"#) };

#[derive(Serialize, Deserialize)]
struct Header {
    tuning: u32,
    settings: Value,
}

/// Where a tuning stands.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Progress {
    /// How many have been played.
    pub pairs: u64,
    /// In the order of the parameters.
    pub values: Vec<f64>,
}

pub struct Journal {
    file: GrowingFile,
    is_replaced: bool,
}

impl Journal {
    /// One that has games is gone on from with `resume`, and is emptied with `force`.
    pub fn open(path: &Path, resume: bool, force: bool) -> Result<Journal> {
        let file = GrowingFile::open(path, FORMAT)?;
        ensure!(
            resume || force || file.length()? == 0,
            "{} already has a tuning: add --resume to go on with it, or --force to replace it",
            path.display()
        );
        Ok(Journal { file, is_replaced: force })
    }

    /// Readies the file for a tuning with these `settings`, and gives its last progress.
    pub(super) fn begin(&mut self, settings: Value, parameters: usize) -> Result<Option<Progress>> {
        let length = self.file.length()?;
        // A kill may have torn the last line.
        let whole = if self.is_replaced || length == 0 { 0 } else { length - self.file.tail(b"\n")?.len() as u64 };
        let read = (whole > 0).then(|| self.read(whole, &settings, parameters)).transpose();
        let progress = read.with_context(|| format!("cannot resume from {}", self.file.path().display()))?.flatten();
        if whole < length {
            self.file.drop_end(length - whole)?;
        }
        if whole == 0 {
            self.append(&Header { tuning: VERSION, settings })?;
        }
        Ok(progress)
    }

    fn read(&self, bytes: u64, settings: &Value, parameters: usize) -> Result<Option<Progress>> {
        use std::io::{Read, Seek};

        let mut file = self.file.file();
        file.rewind()?;
        let mut lines = BufReader::new(file.take(bytes)).lines();
        let header: Header =
            serde_json::from_str(&lines.next().context("it is empty")??).context("its first line is damaged")?;
        ensure!(header.tuning == VERSION, "it has format version {}, and this program reads {VERSION}", header.tuning);
        // Both go through text, so that their numbers are rounded alike.
        ensure_same_settings(&header.settings, &serde_json::from_str(&settings.to_string())?)?;
        let Some(last) = lines.last().transpose()? else { return Ok(None) };
        let progress = serde_json::from_str(&last).ok().filter(|it: &Progress| it.values.len() == parameters);
        progress.context("its last line is damaged; delete that line").map(Some)
    }

    pub(super) fn append(&mut self, line: &impl Serialize) -> Result<()> {
        Ok(self.file.append(serde_json::to_string(line)? + "\n")?)
    }
}
