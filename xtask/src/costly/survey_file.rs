//! The file that keeps a survey: a line that says what is surveyed, and then each stage's findings with their CRC-32.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fourline_core::BoardSize;

const CHECKSUM_BYTES: usize = 4;

pub struct SurveyFile {
    path: PathBuf,
    file: File,
    /// The length of the first line and of the stages that have been read or added.
    sound_length: u64,
}

impl SurveyFile {
    /// Opens or creates the file, and locks it.
    pub fn open(path: &Path, size: BoardSize, ply: u32) -> Result<SurveyFile> {
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.try_lock().with_context(|| format!("{} is in use", path.display()))?;
        let heading = format!("Fourline survey 1: {size}, ply {ply}\n");
        let found = read_up_to(&file, heading.len())?;
        if found.is_empty() {
            file.write_all(heading.as_bytes())?;
        } else {
            ensure!(found == heading.as_bytes(), "{} is no survey of {size} at ply {ply}", path.display());
        }
        Ok(SurveyFile { path: path.to_owned(), file, sound_length: heading.len() as u64 })
    }

    /// The next stage, which has `length` findings. If the file ends within it, that part is dropped.
    pub fn read_stage(&mut self, length: usize) -> Result<Option<Vec<u8>>> {
        let mut stage = read_up_to(&self.file, length + CHECKSUM_BYTES)?;
        if stage.len() < length + CHECKSUM_BYTES {
            self.file.set_len(self.sound_length)?;
            self.file.seek(SeekFrom::End(0))?;
            return Ok(None);
        }
        self.sound_length += stage.len() as u64;
        let checksum = stage.split_off(length);
        ensure!(checksum == crc32fast::hash(&stage).to_le_bytes(), "{} is damaged", self.path.display());
        Ok(Some(stage))
    }

    /// Call it when [`read_stage`](Self::read_stage) has found no more.
    pub fn add_stage(&mut self, stage: &[u8]) -> Result<()> {
        self.file.write_all(&[stage, &crc32fast::hash(stage).to_le_bytes()].concat())?;
        self.sound_length += (stage.len() + CHECKSUM_BYTES) as u64;
        Ok(())
    }
}

fn read_up_to(file: &File, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
