//! The file that keeps a survey: a line that says what is surveyed, and then each stage's findings with their CRC-32.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use anyhow::{Result, ensure};
use fourline_core::BoardSize;
use fourline_files::{Format, GrowingFile};

const HEADER: &str = "Fourline survey 1";
const FORMAT: Format = Format { name: "a survey", is_start: |start| start.starts_with(HEADER) };
const CHECKSUM_BYTES: usize = 4;

pub struct SurveyFile {
    file: GrowingFile,
}

impl SurveyFile {
    /// Opens or creates the file, and locks it.
    pub fn open(path: &Path, size: BoardSize, ply: u32) -> Result<SurveyFile> {
        let mut file = GrowingFile::open(path, FORMAT)?;
        let heading = format!("{HEADER}: {size}, ply {ply}\n");
        file.file().rewind()?;
        let found = read_up_to(file.file(), heading.len())?;
        if found.is_empty() {
            file.append(&heading)?;
        } else {
            ensure!(found == heading.as_bytes(), "{} is not a survey of {size} at ply {ply}", path.display());
        }
        Ok(SurveyFile { file })
    }

    /// The next stage, which has `length` findings. If the file ends within it, that part is dropped.
    pub fn read_stage(&mut self, length: usize) -> Result<Option<Vec<u8>>> {
        let mut stage = read_up_to(self.file.file(), length + CHECKSUM_BYTES)?;
        if stage.len() < length + CHECKSUM_BYTES {
            self.file.drop_end(stage.len() as u64)?;
            return Ok(None);
        }
        let checksum = stage.split_off(length);
        ensure!(checksum == crc32fast::hash(&stage).to_le_bytes(), "{} is damaged", self.file.path().display());
        Ok(Some(stage))
    }

    /// Call it when [`read_stage`](Self::read_stage) has found no more.
    pub fn add_stage(&mut self, stage: &[u8]) -> Result<()> {
        Ok(self.file.append([stage, &crc32fast::hash(stage).to_le_bytes()].concat())?)
    }
}

fn read_up_to(file: &File, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
