//! Solved positions on disk: the input of `book pack`, and the progress of a build.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Journal, PositionReader, ReadOptions, TextFile, replace_file};
use crate::{BoardSize, Book, BookBuilder, BuildError, Position, Score, StopToken};

pub(crate) fn read_scores(path: &Path, size: BoardSize, builder: &mut BookBuilder) -> Result<()> {
    let mut reader =
        PositionReader::new(TextFile::open(path)?, ReadOptions { has_scores: true, ..ReadOptions::plain(size.into()) });
    while let Some((game, value)) = reader.next_position()? {
        let value = value.unwrap_or_default();
        let mut insert = || {
            let score = Score::new(value).with_context(|| format!("the score {value} is impossible"))?;
            anyhow::Ok(builder.insert(&Position::try_from(*game.state())?, score)?)
        };
        insert().with_context(|| reader.file.place())?;
    }
    Ok(())
}

/// A book under way. Each score is on disk, beside the book's own file, as soon as it is known.
pub(crate) struct BookInProgress {
    builder: BookBuilder,
    journal: Journal,
    journal_path: PathBuf,
    book_path: PathBuf,
}

impl BookInProgress {
    pub fn open(book: &Path, size: BoardSize) -> Result<BookInProgress> {
        let journal_path = book.with_added_extension("part");
        let (mut journal, mut builder) = (Journal::open(&journal_path)?, BookBuilder::new(size));
        let torn = journal.tail(b"\n")?;
        journal.drop_end(torn.len())?;
        read_scores(&journal_path, size, &mut builder).context("cannot go on from an earlier build")?;
        if builder.known() > 0 {
            log::warn!("going on from the {} positions in {}", builder.known(), journal_path.display());
        }
        Ok(BookInProgress { builder, journal, journal_path, book_path: book.to_owned() })
    }

    /// Writes the book that `make` returns. Its work must end when the token is raised, as it is if the disk fails.
    pub fn finish(
        mut self,
        make: impl FnOnce(&mut BookBuilder, &StopToken, &mut dyn FnMut(&Position, Score)) -> Result<Book, BuildError>,
    ) -> Result<Book> {
        let (stop, mut written) = (StopToken::default(), Ok(()));
        let made = make(&mut self.builder, &stop, &mut |position, score| {
            if written.is_ok() {
                written = self.journal.append(&format!("{position} {score}\n")).inspect_err(|_| stop.stop());
            }
        });
        if made.is_err() && self.builder.known() == 0 {
            // There is nothing to go on from.
            let _ = std::fs::remove_file(&self.journal_path);
        }
        written?;
        let book = made?;
        replace_file(&self.book_path, book.as_bytes())?;
        drop(self.journal);
        std::fs::remove_file(&self.journal_path)?;
        Ok(book)
    }
}
