//! A match's PGN file. It is only ever added to, since it may hold other games too.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use fourline_core::Rules;
use fourline_core::text::Conventions;
use fourline_core::text::pgn::{PgnReader, begins_pgn};
use fourline_files::{Format, GrowingFile};
use fourline_formats::Input;
use fourline_formats::pgn::{Annotations, OPENING_COMMENT, write_comment};
use fourline_formats::record::MoveInfo;

use super::record::{GameRecord, Records};
use super::seat::{EXTRA_MOVE, ILLEGAL_MOVE, TIME_FORFEIT};

pub(super) const FORMAT: Format = Format { name: "a PGN file", is_start };

/// Other files have sections that look like tags, so the first must be one that games begin with.
fn is_start(start: &str) -> bool {
    const TAGS: [&str; 10] = ["Event", "Site", "Date", "Round", "White", "Black", "Result", "Variant", "SetUp", "FEN"];
    let mut lines = start.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '%', ';']));
    let Some(line) = lines.next() else { return start.trim().is_empty() };
    let has_moves = line.starts_with("1. ") && begins_pgn(line, Rules::STANDARD);
    has_moves
        || TAGS.iter().any(|tag| Format::has_header(line, format!("[{tag} \"")))
            && (line.contains('"') || !start.contains('\n'))
}

/// The value of the `Event` tag.
fn event_name(match_id: &str) -> String {
    format!("Fourline match {match_id}")
}

pub(super) fn write_game(record: &GameRecord) -> Result<String> {
    let placement = record.placement.as_ref();
    let comment = |info: &Option<MoveInfo>| info.as_ref().map_or(OPENING_COMMENT.to_owned(), write_comment);
    let annotations = Annotations {
        event: placement.map(|placement| event_name(&placement.id)),
        date: record.date.clone(),
        round: placement.map(|placement| placement.game.to_string()),
        players: Some([record.p1.clone(), record.p2.clone()]),
        outcome: Some(record.result.into()),
        termination: record.detail.as_ref().map(|_| termination(&record.reason).to_owned()),
        has_swap_rule: record.moves.swap,
        comments: record.move_info.iter().map(comment).collect(),
        variations: Vec::new(),
    };
    Ok(annotations.write(&record.moves.history()?))
}

/// The standard's word for the reason of a forfeit.
fn termination(reason: &str) -> &'static str {
    match reason {
        TIME_FORFEIT => "time forfeit",
        ILLEGAL_MOVE | EXTRA_MOVE => "rules infraction",
        _ => "abandoned",
    }
}

/// Finishes the last game if it is the start of a recorded one, and adds the recorded games that the PGN lacks.
pub(super) fn complete_pgn(id: &str, record_path: &Path, journal: &mut GrowingFile) -> Result<()> {
    // A pipe cannot be read back: reading it would wait for ever.
    let mut written = if journal.length()? > 0 { written_games(id, journal.path())? } else { HashSet::new() };
    let last_line = journal.tail(b"\n")?;
    // Any tag begins as a game does, but only a game's first comes after a blank line.
    let begins_game =
        !last_line.is_empty() && b"[Event ".starts_with(&last_line) && journal.tail(b"\n\n")? == last_line;
    let last_game = if begins_game { last_line } else { [&b"[Event "[..], &journal.tail(b"[Event ")?].concat() };
    let names_its_round = String::from_utf8_lossy(&last_game).contains("\n[White ");
    let mut records = Records::open(record_path)?;
    while journal.length()? > 0
        && let Some(record) = records.next_record()?
    {
        let text = write_game(&record)?;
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
            journal.append(write_game(&record)?)?;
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
    let mut file = Input::open(path)?.into_text();
    let mut reader = PgnReader::default();
    let mut written = HashSet::new();
    let event = event_name(id);
    let mut is_end = false;
    while !is_end {
        match file.take()? {
            Some(line) => reader.read_line(line.content()),
            None => {
                reader.finish();
                is_end = true;
            }
        }
        let ours = reader
            .games
            .drain(..)
            .flat_map(|text| text.play(&Conventions::plain(Rules::STANDARD)))
            .filter(|read| read.tags.get("event") == Some(&event) && read.tags.contains_key("variant"));
        written.extend(ours.filter_map(|read| Some((read.tags.get("round")?.parse().ok()?, read.game.moves().len()))));
    }
    Ok(written)
}
