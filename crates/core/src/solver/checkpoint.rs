//! The table of positions as bytes. `docs/formats.md` gives the format.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use bitvec::bitvec;

use super::positions::{Entry, Key, Positions};
use crate::clock::Instant;
use crate::rules::{BoardSize, Position};
use crate::score::Bounds;

pub(crate) const MAGIC: &[u8; 12] = b"FOURLINECKPT";
const VERSION: u16 = 2;
/// The magic, the version, the rules, the count of entries and the checksum.
const HEADER_BYTES: usize = 12 + 2 + 3 + 8 + 4;
const ENTRY_BYTES: usize = 16 + 3;

/// A checkpoint is written this often, or once in this share of the time so far if that is longer.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const INTERVALS: u32 = 40;
/// The wait is also this many times as long as the last writing took, since a file may be far larger than the table.
const WORK_PER_WRITING: u32 = 4;

/// Why a checkpoint cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The file cannot be read or written, or another writer has it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of another kind.
    #[error("it is not a Fourline checkpoint")]
    NotACheckpoint,
    /// A later release wrote the file.
    #[error("it has format version {0}, and this program reads versions 1 to {VERSION}")]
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
    /// The file is sound in itself, but it and the files that were merged earlier cannot all be right.
    #[error("it contradicts {}; solve their positions again into new files", listed(others))]
    Contradicts {
        /// The earlier files that take part in the contradiction.
        others: Vec<PathBuf>,
    },
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" and ")
}

pub(crate) trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub(crate) trait Sink: Write + Seek {}
impl<T: Write + Seek> Sink for T {}

/// Writes the new bytes, and may read the old ones.
pub(crate) type Rewrite<'a> = &'a mut dyn FnMut(Option<&mut dyn Source>, &mut dyn Sink) -> io::Result<()>;

/// Where a checkpoint is kept.
pub(crate) trait Storage: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe {
    /// `None` if it has never been written.
    fn contents(&self) -> io::Result<Option<Box<dyn Source + '_>>>;

    /// Puts all that is written in the place of the contents, or nothing.
    fn replace(&mut self, rewrite: Rewrite) -> io::Result<()>;
}

/// It is kept up to date: first the entries that it keeps for good, then the rest of the table as it is now.
pub(super) struct Checkpoint {
    storage: Box<dyn Storage>,
    pub size: BoardSize,
    /// Whether the table may hold what was read in a book.
    pub rests_on_books: bool,
    /// At first all that the file had when it was opened, which the table may have no room for.
    kept: Entries,
    start: Instant,
    due: Instant,
}

/// The first entries of a file, by their number and their checksum.
#[derive(Clone, Default)]
struct Entries {
    count: u64,
    checksum: crc32fast::Hasher,
}

impl Entries {
    fn add(&mut self, bytes: &[u8; ENTRY_BYTES]) {
        self.count += 1;
        self.checksum.update(bytes);
    }
}

/// What a file has just been given.
#[derive(Default)]
struct Written {
    kept: Entries,
    all: Entries,
}

impl Checkpoint {
    /// Puts what is stored into `table`. It is written at once, so that a fault shows before the work.
    pub fn open(storage: Box<dyn Storage>, size: BoardSize, table: Positions) -> Result<Checkpoint, CheckpointError> {
        let mut kept = Entries::default();
        if let Some(mut contents) = storage.contents()? {
            read(&mut *contents, size, |entry| {
                kept.add(&bytes_of(entry));
                table.store(entry);
            })?;
        }
        let start = Instant::now();
        let mut checkpoint = Checkpoint { storage, size, rests_on_books: false, kept, start, due: start };
        checkpoint.save(table)?;
        Ok(checkpoint)
    }

    /// A failure must not end a long solve, so it is logged, and the next time may go better.
    pub fn save_if_due(&mut self, table: Positions) {
        if Instant::now() >= self.due {
            self.write(table).map_or_else(|error| log::warn!("cannot write the checkpoint: {error}"), drop);
        }
    }

    pub fn save(&mut self, table: Positions) -> Result<(), CheckpointError> {
        Ok(self.write(table).map(drop)?)
    }

    /// Saves a table that is about to be emptied, and keeps its entries for good.
    pub fn take_over(&mut self, table: Positions) {
        match self.write(table) {
            Ok(all) => self.kept = all,
            Err(error) => log::warn!("cannot write the checkpoint: {error}"),
        }
    }

    /// Returns all the entries that the file now has.
    fn write(&mut self, table: Positions) -> io::Result<Entries> {
        let began = Instant::now();
        let mut written = Written::default();
        let outcome = self
            .storage
            .replace(&mut |old, draft| write_merged(old, &self.kept, table, self.size, draft).map(|new| written = new));
        let wait = SHORTEST_INTERVAL.max(self.start.elapsed() / INTERVALS).max(began.elapsed() * WORK_PER_WRITING);
        self.due = Instant::now() + wait;
        outcome?;
        self.kept = written.kept;
        Ok(written.all)
    }
}

pub(crate) fn rules_bytes(size: BoardSize) -> [u8; 3] {
    [size.width(), size.height(), size.connect()].map(|number| number as u8)
}

pub(crate) fn check_rules(rules: [u8; 3], size: BoardSize) -> Result<(), CheckpointError> {
    if rules == rules_bytes(size) {
        return Ok(());
    }
    let [found, wanted] = [rules, rules_bytes(size)]
        .map(|[width, height, line]| format!("lines of {line} on the {width}x{height} board"));
    Err(CheckpointError::OtherRules { found, wanted })
}

/// Writes the `kept` entries of the `old` file, with what the table has added to them, and then the table's others.
fn write_merged(
    old: Option<&mut dyn Source>,
    kept: &Entries,
    table: Positions,
    size: BoardSize,
    draft: &mut dyn Sink,
) -> io::Result<Written> {
    let mut draft = BufWriter::new(draft);
    draft.write_all(&[0; HEADER_BYTES])?;
    let mut put = |entries: &mut Entries, entry: Entry| {
        let bytes = bytes_of(entry);
        entries.add(&bytes);
        draft.write_all(&bytes)
    };

    // If another thread gives a slot to a new key in the meantime, that key waits for the next writing.
    let mut is_slot_written = bitvec![0; table.slots()];
    let mut found = Entries::default();
    let mut merged = Entries::default();
    if let Some(old) = old {
        for_each_entry(&mut BufReader::new(old), kept.count, |bytes| {
            found.add(bytes);
            let entry = entry_of(bytes);
            let Some((slot, newer)) = table.find(entry.key) else { return put(&mut merged, entry) };
            is_slot_written.set(slot, true);
            put(&mut merged, combined(entry, newer))
        })?;
    }
    // Damage must not get a new checksum that vouches for it.
    if found.checksum.finalize() != kept.checksum.clone().finalize() {
        return Err(io::Error::other("another program has changed it"));
    }

    let mut all = merged.clone();
    for (_, entry) in table.entries().filter(|(slot, _)| !is_slot_written[*slot]) {
        put(&mut all, entry)?;
    }
    write_header(&mut draft, size, all.clone())?;
    Ok(Written { kept: merged, all })
}

/// All that two entries of one position prove. If they contradict each other, as a wrong book can cause, the old stands.
fn combined(old: Entry, new: Entry) -> Entry {
    let bounds = old.bounds.intersect(new.bounds);
    if bounds.lower <= bounds.upper { Entry { key: old.key, bounds, cost: old.cost.max(new.cost) } } else { old }
}

fn write_header(file: &mut impl Sink, size: BoardSize, entries: Entries) -> io::Result<()> {
    let Entries { count, mut checksum } = entries;
    let header = [&MAGIC[..], &VERSION.to_le_bytes(), &rules_bytes(size), &count.to_le_bytes()].concat();
    checksum.update(&header);
    file.rewind()?;
    file.write_all(&header)?;
    file.write_all(&checksum.finalize().to_le_bytes())?;
    file.flush()
}

/// Checks the whole file, and only then gives its entries to `take`.
pub(crate) fn read(file: &mut dyn Source, size: BoardSize, mut take: impl FnMut(Entry)) -> Result<(), CheckpointError> {
    use CheckpointError::Damaged;
    let length = file.seek(io::SeekFrom::End(0))?;
    file.rewind()?;
    let mut file = BufReader::new(file);
    let mut header = Vec::new();
    file.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    if !header.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err(CheckpointError::NotACheckpoint);
    }
    if header.len() < HEADER_BYTES {
        return Err(Damaged(if header.is_empty() { "it is empty" } else { "it is truncated" }));
    }
    let version = u16::from_le_bytes([header[12], header[13]]);
    let rules = [header[14], header[15], header[16]];
    if !(1..=VERSION).contains(&version) {
        return Err(CheckpointError::UnknownVersion(version));
    }
    let (fields, stored_checksum) = header.split_at(HEADER_BYTES - 4);
    let count = fields.last_chunk().copied().map_or(0, u64::from_le_bytes);
    match length.cmp(&count.saturating_mul(ENTRY_BYTES as u64).saturating_add(HEADER_BYTES as u64)) {
        std::cmp::Ordering::Less => return Err(Damaged("it is truncated")),
        std::cmp::Ordering::Greater => return Err(Damaged("it is longer than its header says")),
        std::cmp::Ordering::Equal => {}
    }

    let mut checksum = crc32fast::Hasher::new();
    let mut are_possible = true;
    for_each_entry(&mut file, count, |bytes| {
        checksum.update(bytes);
        are_possible &= is_possible(size, entry_of(bytes));
        Ok(())
    })?;
    checksum.update(fields);
    if stored_checksum != checksum.finalize().to_le_bytes() {
        return Err(Damaged("its checksum is wrong"));
    }
    // One with no entries has no work to lose, and serves any rules.
    if count > 0 {
        check_rules(rules, size)?;
    }
    if !are_possible {
        return Err(Damaged("an entry is impossible"));
    }
    for_each_entry(&mut file, count, |bytes| {
        take(entry_of(bytes));
        Ok(())
    })?;
    Ok(())
}

fn for_each_entry(
    file: &mut impl Source,
    count: u64,
    mut visit: impl FnMut(&[u8; ENTRY_BYTES]) -> io::Result<()>,
) -> io::Result<()> {
    let mut bytes = [0; ENTRY_BYTES];
    file.seek(io::SeekFrom::Start(HEADER_BYTES as u64))?;
    (0..count).try_for_each(|_| file.read_exact(&mut bytes).and_then(|()| visit(&bytes)))
}

fn bytes_of(Entry { key, bounds, cost }: Entry) -> [u8; ENTRY_BYTES] {
    let mut bytes = [0; ENTRY_BYTES];
    bytes[..16].copy_from_slice(&key.0.to_le_bytes());
    bytes[16..].copy_from_slice(&[bounds.lower as u8, bounds.upper as u8, cost as u8]);
    bytes
}

fn entry_of(&[ref key @ .., lower, upper, cost]: &[u8; ENTRY_BYTES]) -> Entry {
    let bounds = Bounds { lower: (lower as i8).into(), upper: (upper as i8).into() };
    Entry { key: Key(u128::from_le_bytes(*key)), bounds, cost: cost.into() }
}

fn is_possible(size: BoardSize, Entry { key, bounds, cost }: Entry) -> bool {
    let is_in_range = bounds.intersect(Bounds::ANY) == bounds && bounds.lower < 64 && bounds.upper > -64 && cost < 64;
    is_in_range && bounds.lower <= bounds.upper && (key.is_virtual(size) || Position::from_key(size, key.0).is_some())
}
