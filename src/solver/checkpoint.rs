//! The table of positions as a file. `docs/long-solves.md` gives the format.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::positions::{Entry, Key, Positions};
use crate::clock::Instant;
use crate::rules::{BoardSize, Position};
use crate::score::Bounds;

const MAGIC: &[u8; 12] = b"FOURLINECKPT";
const VERSION: u16 = 1;
/// The magic, the version, the rules, the count of entries and the checksum.
const HEADER_BYTES: usize = 12 + 2 + 3 + 8 + 4;
const ENTRY_BYTES: usize = 16 + 3;

/// A checkpoint is written this often, or once in this share of the time so far if that is longer.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const INTERVALS: u32 = 40;

/// Why a checkpoint cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The file cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of another kind.
    #[error("it is not a Fourline checkpoint")]
    NotACheckpoint,
    /// A later release wrote the file.
    #[error("it has format version {0}, and this program reads version {VERSION}")]
    UnknownVersion(u16),
    /// The file has changed since it was written.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// The file is for another board, or another length of line.
    #[error("it is for other rules: {found}, not {wanted}")]
    OtherRules {
        /// The file's rules, in words.
        found: String,
        /// The rules in use.
        wanted: String,
    },
}

/// A file that is kept up to date.
pub(super) struct Checkpoint {
    path: PathBuf,
    size: BoardSize,
    start: Instant,
    due: Instant,
}

impl Checkpoint {
    pub fn new(path: &Path, size: BoardSize) -> Checkpoint {
        let start = Instant::now();
        Checkpoint { path: path.to_owned(), size, start, due: start }
    }

    /// A failure must not end a long solve, so it is logged, and the next time may go better.
    pub fn save_if_due(&mut self, table: Positions) {
        if Instant::now() >= self.due
            && let Err(error) = self.save(table)
        {
            log::warn!("cannot write {}: {error}", self.path.display());
        }
    }

    /// Replaces the file in one step, so that a kill leaves the old one or the new.
    pub fn save(&mut self, table: Positions) -> io::Result<()> {
        let draft = self.path.with_added_extension(format!("{}.{DRAFT_EXTENSION}", std::process::id()));
        let saved = write(&draft, self.size, table).and_then(|()| std::fs::rename(&draft, &self.path));
        self.due = Instant::now() + SHORTEST_INTERVAL.max(self.start.elapsed() / INTERVALS);
        saved.inspect_err(|_| _ = std::fs::remove_file(&draft))
    }
}

/// Ends the name of a checkpoint that is being written.
pub(crate) const DRAFT_EXTENSION: &str = "part";

fn rules_bytes(size: BoardSize) -> [u8; 3] {
    [size.width(), size.height(), size.connect()].map(|number| number as u8)
}

fn write(path: &Path, size: BoardSize, table: Positions) -> io::Result<()> {
    let (mut file, mut checksum, mut count) = (BufWriter::new(File::create(path)?), crc32fast::Hasher::new(), 0_u64);
    file.write_all(&[0; HEADER_BYTES])?;
    for Entry { key, bounds, cost } in table.entries() {
        let mut bytes = [0; ENTRY_BYTES];
        bytes[..16].copy_from_slice(&key.0.to_le_bytes());
        bytes[16..].copy_from_slice(&[bounds.lower as u8, bounds.upper as u8, cost as u8]);
        checksum.update(&bytes);
        file.write_all(&bytes)?;
        count += 1;
    }
    let header = [&MAGIC[..], &VERSION.to_le_bytes(), &rules_bytes(size), &count.to_le_bytes()].concat();
    checksum.update(&header);
    file.rewind()?;
    file.write_all(&header)?;
    file.write_all(&checksum.finalize().to_le_bytes())?;
    file.into_inner()?.sync_all()
}

/// Checks the whole file, and only then gives its entries to `take`.
pub(crate) fn read(path: &Path, size: BoardSize, mut take: impl FnMut(Entry)) -> Result<(), CheckpointError> {
    use CheckpointError::Damaged;
    let (file, mut header) = (File::open(path)?, Vec::new());
    let (length, mut file) = (file.metadata()?.len(), BufReader::new(file));
    file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    if !header.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err(CheckpointError::NotACheckpoint);
    }
    if header.len() < HEADER_BYTES {
        return Err(Damaged(if header.is_empty() { "it is empty" } else { "it is truncated" }));
    }
    let (version, rules) = (u16::from_le_bytes([header[12], header[13]]), [header[14], header[15], header[16]]);
    if version != VERSION {
        return Err(CheckpointError::UnknownVersion(version));
    }
    let (fields, stored_checksum) = header.split_at(HEADER_BYTES - 4);
    let count = fields.last_chunk().copied().map_or(0, u64::from_le_bytes);
    match length.cmp(&count.saturating_mul(ENTRY_BYTES as u64).saturating_add(HEADER_BYTES as u64)) {
        std::cmp::Ordering::Less => return Err(Damaged("it is truncated")),
        std::cmp::Ordering::Greater => return Err(Damaged("it is longer than its header says")),
        std::cmp::Ordering::Equal => {}
    }

    let (mut checksum, mut are_possible) = (crc32fast::Hasher::new(), true);
    for_each_entry(&mut file, count, |bytes| {
        checksum.update(bytes);
        are_possible &= is_possible(size, entry_of(bytes));
    })?;
    checksum.update(fields);
    if stored_checksum != checksum.finalize().to_le_bytes() {
        return Err(Damaged("its checksum is wrong"));
    }
    if rules != rules_bytes(size) {
        let [found, wanted] = [rules, rules_bytes(size)]
            .map(|[width, height, line]| format!("lines of {line} on the {width}x{height} board"));
        return Err(CheckpointError::OtherRules { found, wanted });
    }
    if !are_possible {
        return Err(Damaged("an entry is impossible"));
    }
    Ok(for_each_entry(&mut file, count, |bytes| take(entry_of(bytes)))?)
}

fn for_each_entry(file: &mut BufReader<File>, count: u64, mut visit: impl FnMut(&[u8; ENTRY_BYTES])) -> io::Result<()> {
    let mut bytes = [0; ENTRY_BYTES];
    file.seek(io::SeekFrom::Start(HEADER_BYTES as u64))?;
    (0..count).try_for_each(|_| file.read_exact(&mut bytes).map(|()| visit(&bytes)))
}

fn entry_of(&[ref key @ .., lower, upper, cost]: &[u8; ENTRY_BYTES]) -> Entry {
    let bounds = Bounds { lower: (lower as i8).into(), upper: (upper as i8).into() };
    Entry { key: Key(u128::from_le_bytes(*key)), bounds, cost: cost.into() }
}

fn is_possible(size: BoardSize, Entry { key, bounds, cost }: Entry) -> bool {
    let is_in_range = bounds.intersect(Bounds::ANY) == bounds && bounds.lower < 64 && bounds.upper > -64 && cost < 64;
    is_in_range && bounds.lower <= bounds.upper && Position::from_key(size, key.0).is_some()
}
