//! The journal of a book under way: each score is on disk as soon as it is known.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fourline_files::{DRAFT_EXTENSION, Format, GrowingFile};

use super::{BookBuilder, BookFile, BuildError};
use crate::book::Book;
use crate::budget::StopToken;
use crate::rules::{BoardSize, Position};
use crate::score::Score;

/// Each later line has a checksum. The first release wrote neither this nor those, but only FENs and their scores.
const JOURNAL_MARK: &str = "# fourline book journal 2";
const FORMAT: Format = Format {
    name: "a book's journal",
    is_start: |start| {
        Format::has_header(start, JOURNAL_MARK) || start.split(' ').next().is_some_and(|it| it.contains('/'))
    },
};

fn insert(builder: &mut BookBuilder, position: &Position, value: i32) -> Result<()> {
    Ok(builder.insert(position, Score::new(value).with_context(|| format!("the score {value} is impossible"))?)?)
}

fn checksum(entry: &str) -> String {
    format!("{:08x}", crc32fast::hash(entry.as_bytes()))
}

/// Gives `take` the position and score of every whole line. Returns whether the mark was among the lines, and the length
/// of a last line that was cut short.
fn read_journal(
    path: &Path,
    size: BoardSize,
    mut take: impl FnMut(&Position, i32) -> Result<()>,
) -> Result<(bool, usize)> {
    /// Longer than any line of a journal.
    const LINE_BYTES: u64 = 256;
    let mut file = BufReader::new(File::open(path)?);
    let mut is_marked = false;
    let mut number = 0_u64;
    loop {
        number += 1;
        let mut bytes = Vec::new();
        file.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes)?;
        let line = String::from_utf8_lossy(&bytes);
        if !line.ends_with('\n') && file.fill_buf()?.is_empty() && (number > 1 || JOURNAL_MARK.starts_with(&*line)) {
            return Ok((is_marked, bytes.len()));
        }
        if line.trim_end() == JOURNAL_MARK {
            is_marked = true;
            continue;
        }
        read_entry(line.trim_end(), is_marked, size)
            .and_then(|(position, value)| take(&position, value))
            .with_context(|| format!("{}, line {number}", path.display()))?;
    }
}

fn read_entry(line: &str, needs_checksum: bool, size: BoardSize) -> Result<(Position, i32)> {
    let entry = match line.split_once(" #") {
        Some((entry, stored)) if stored == checksum(entry) => entry,
        None if !needs_checksum => line,
        _ => bail!("it is damaged: its checksum is wrong. Delete the line, and its position is solved again"),
    };
    let (fen, value) = entry
        .rsplit_once(' ')
        .and_then(|(fen, value)| Some((fen, value.parse().ok()?)))
        .context("it is not a position with a score")?;
    let position = Position::parse(size, fen)?;
    ensure!(position.fen().starts_with(fen), "it is not a position as a journal has them");
    Ok((position, value))
}

/// Runs `make`, and gives each result that it reports to `write`. If that fails, the token is raised to end the work.
pub fn writing_as_it_goes<T>(
    mut write: impl FnMut(T) -> Result<()>,
    make: impl FnOnce(&StopToken, &mut dyn FnMut(T)) -> Result<Book, BuildError>,
) -> Result<Book> {
    let stop = StopToken::default();
    let mut written = Ok(());
    let made = make(&stop, &mut |result| {
        if written.is_ok() {
            written = write(result).inspect_err(|_| stop.stop());
        }
    });
    written?;
    Ok(made?)
}

/// A book under way, with its journal beside its own file.
pub struct BookInProgress {
    builder: BookBuilder,
    journal: GrowingFile,
    book_file: BookFile,
}

impl BookInProgress {
    /// Goes on from the scores that the journal has.
    pub fn open(book_file: BookFile, size: BoardSize) -> Result<BookInProgress> {
        let journal_path = book_file.path().with_added_extension(DRAFT_EXTENSION);
        let mut journal = GrowingFile::open(&journal_path, FORMAT)?;
        let mut builder = BookBuilder::new(size);
        let (is_marked, torn) =
            read_journal(&journal_path, size, |position, value| insert(&mut builder, position, value))
                .context("cannot go on from an earlier build")?;
        journal.drop_end(torn as u64)?;
        if !is_marked {
            if builder.known() > 0 {
                log::warn!("{} has no checksums, so damage to it would not show", journal_path.display());
            }
            journal.append(format!("{JOURNAL_MARK}\n"))?;
        }
        if builder.known() > 0 {
            log::warn!("going on from the {} positions in {}", builder.known(), journal_path.display());
        }
        Ok(BookInProgress { builder, journal, book_file })
    }

    /// Adds the book that `make` returns to the file. Its work must end when the token is raised, as it is if the disk
    /// fails.
    pub fn finish(
        mut self,
        make: impl FnOnce(&mut BookBuilder, &StopToken, &mut dyn FnMut(&Position, Score)) -> Result<Book, BuildError>,
    ) -> Result<Book> {
        let has_earlier_scores = self.builder.known() > 0;
        let made = writing_as_it_goes(
            |entry: String| Ok(self.journal.append(format!("{entry} #{}\n", checksum(&entry)))?),
            |stop, write| make(&mut self.builder, stop, &mut |position, score| write(format!("{position} {score}"))),
        );
        if made.is_err() && self.builder.known() == 0 {
            // There is nothing to go on from.
            let _ = self.journal.remove();
            return made;
        }
        let book = self.book_file.add(made?)?;
        // A build of another depth may have left scores that this one had no use for.
        let unused = if has_earlier_scores { count_missing(&book, self.journal.path())? } else { 0 };
        if unused > 0 {
            log::warn!("{} is kept, since the book lacks {unused} of its scores", self.journal.path().display());
        } else {
            self.journal.remove()?;
        }
        Ok(book)
    }
}

/// How many scores of a journal are not in `book`.
fn count_missing(book: &Book, journal_path: &Path) -> Result<u64> {
    let mut missing = 0;
    read_journal(journal_path, book.size(), |position, _| {
        missing += u64::from(book.score(position).is_none());
        Ok(())
    })?;
    Ok(missing)
}
