//! Brings a PGN file up to date with a match's record. It only ever adds, since the file may hold other games too.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use fourline_core::Rules;
use fourline_core::text::Conventions;
use fourline_core::text::pgn::PgnReader;
use fourline_files::GrowingFile;
use fourline_formats::record::{GameRecord, Records};
use fourline_formats::{TextFile, pgn};

/// Finishes the last game if it is the start of a recorded one, and adds the recorded games that the PGN lacks.
pub(super) fn complete_pgn(id: &str, record_path: &Path, journal: &mut GrowingFile) -> Result<()> {
    // A pipe cannot be read back: reading it would wait for ever.
    let mut written = if journal.length()? > 0 { written_games(id, journal.path())? } else { HashSet::new() };
    let last_line = journal.tail(b"\n")?;
    let begins_game = !last_line.is_empty() && b"[Event ".starts_with(&last_line);
    let last_game = if begins_game { last_line } else { [&b"[Event "[..], &journal.tail(b"[Event ")?].concat() };
    let names_its_round = String::from_utf8_lossy(&last_game).contains("\n[White ");
    let mut records = Records::open(record_path)?;
    while journal.length()? > 0
        && let Some(record) = records.next_record()?
    {
        let text = pgn::write_game(&record)?;
        if let Some(rest) =
            text.as_bytes().strip_prefix(&last_game[..]).filter(|_| names_its_round || !written.contains(&key(&record)))
        {
            journal.append(rest)?;
            written.insert(key(&record));
            break;
        }
    }
    end_last_game(journal)?;
    let mut records = Records::open(record_path)?;
    while let Some(record) = records.next_record()? {
        if !written.contains(&key(&record)) {
            journal.append(pgn::write_game(&record)?)?;
        }
    }
    Ok(())
}

/// Makes sure that the next game begins after a blank line.
pub(super) fn end_last_game(journal: &mut GrowingFile) -> Result<()> {
    let is_ended = journal.length()? == 0 || journal.tail(b"\n\n")?.is_empty();
    let line_ends = if is_ended { 0 } else { 1 + usize::from(!journal.tail(b"\n")?.is_empty()) };
    Ok(journal.append("\n".repeat(line_ends))?)
}

/// A game's number and its length, by which one that was cut short differs from the whole.
fn key(record: &GameRecord) -> (u64, usize) {
    (record.placement.as_ref().map_or(0, |placement| placement.game), record.moves.count())
}

fn written_games(id: &str, path: &Path) -> Result<HashSet<(u64, usize)>> {
    let mut file = TextFile::open(path)?;
    let mut reader = PgnReader::new(Conventions::plain(Rules::STANDARD));
    let mut written = HashSet::new();
    let event = pgn::event_name(id);
    let mut is_end = false;
    while !is_end {
        match file.next_line()? {
            Some(line) => reader.read_line(&line.unwrap_or_default()),
            None => {
                reader.finish();
                is_end = true;
            }
        }
        let ours = reader
            .games
            .drain(..)
            .flatten()
            .filter(|read| read.tags.get("event") == Some(&event) && read.tags.contains_key("variant"));
        written.extend(ours.filter_map(|read| Some((read.tags.get("round")?.parse().ok()?, read.game.moves().len()))));
    }
    Ok(written)
}
