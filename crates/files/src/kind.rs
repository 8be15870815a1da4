//! The kinds of file that are written, and how each is known by its first bytes.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use super::Cause;

pub const BOOK_MAGIC: &[u8; 12] = b"FOURLINEBOOK";
pub const CHECKPOINT_MAGIC: &[u8; 12] = b"FOURLINECKPT";
pub const CERTIFICATE_MAGIC: &[u8; 12] = b"FOURLINECERT";
/// Each later line of a book's journal has a checksum. Those before it were written by a release that had none.
pub const JOURNAL_MARK: &str = "# fourline book journal 2";

pub const FAILURES_HEADER: &str = "position,answered,right,theme,depth,score,rules";

/// How much of a file is looked at.
const HEAD_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Book,
    BookJournal,
    Checkpoint,
    Certificate,
    Record,
    Pgn,
    SavedGame,
    ManualPage,
    Dataset,
    /// The positions that a player failed in an exam.
    Failures,
    /// An exam's page.
    ReportCard,
    /// What `train` and `learn` remember.
    Progress,
    Log,
    /// An engine's standard error, which may be any text.
    EngineErrors,
}

impl Kind {
    pub(super) fn is_replaced(self) -> bool {
        !matches!(self, Kind::BookJournal | Kind::Record | Kind::Pgn | Kind::Log | Kind::EngineErrors)
    }

    pub(super) fn is_shared(self) -> bool {
        matches!(self, Kind::Log | Kind::EngineErrors)
    }

    /// Refuses a file that holds something else. Whether it is whole and sound is for its own reader to say.
    pub(super) fn check(self, mut file: &File, path: &Path) -> Result<(), Cause> {
        let mut head = Vec::new();
        file.rewind()?;
        file.take(HEAD_BYTES).read_to_end(&mut head)?;
        let text = String::from_utf8_lossy(&head);
        let text = text.trim_start_matches('\u{feff}');
        let found = recognise(&head, text);
        let is_accepted = match found {
            Some(found) => found == self || (found.is_shared() && self.is_shared()),
            None => head.is_empty() || self.may_be(&head, text, path),
        };
        if is_accepted { Ok(()) } else { Err(Cause::OtherKind { wanted: self, found }) }
    }

    /// Whether a file that has no kind's mark may still be of this kind: it was cut short, or its kind has no mark.
    fn may_be(self, head: &[u8], text: &str, path: &Path) -> bool {
        let is_plain_text = !head.contains(&0) && !text.starts_with("#!");
        match self {
            Kind::Book => BOOK_MAGIC.starts_with(head),
            Kind::Checkpoint => CHECKPOINT_MAGIC.starts_with(head),
            Kind::Certificate => CERTIFICATE_MAGIC.starts_with(head),
            Kind::Record | Kind::SavedGame => first_content(text).starts_with('{'),
            Kind::Pgn => text.trim().is_empty() || may_begin_pgn(first_content(text)),
            Kind::ManualPage | Kind::Dataset | Kind::Failures | Kind::ReportCard | Kind::Progress => false,
            Kind::BookJournal | Kind::EngineErrors => is_plain_text,
            // A log that a script or another program began has only its name to show what it is.
            Kind::Log => is_plain_text && is_named_like_a_log(path),
        }
    }
}

fn recognise(head: &[u8], text: &str) -> Option<Kind> {
    let first_line = first_content(text);
    let has_fields = |names: &[&str]| names.iter().all(|name| text.contains(&format!("\"{name}\"")));
    let is_json = first_line.starts_with('{');
    if head.starts_with(BOOK_MAGIC) {
        Some(Kind::Book)
    } else if head.starts_with(CHECKPOINT_MAGIC) {
        Some(Kind::Checkpoint)
    } else if head.starts_with(CERTIFICATE_MAGIC) {
        Some(Kind::Certificate)
    } else if text.lines().any(|line| line == JOURNAL_MARK) {
        Some(Kind::BookJournal)
    } else if is_json && has_fields(&["fourline_training"]) {
        Some(Kind::Progress)
    } else if is_json && (has_fields(&["p1", "p2", "moves"]) || has_fields(&["version", "match"])) {
        Some(Kind::Record)
    } else if is_json && has_fields(&["moves", "side", "strategy"]) {
        Some(Kind::SavedGame)
    } else if is_pgn_tag(first_line) {
        Some(Kind::Pgn)
    } else if first_line.starts_with('.') && text.lines().any(|line| line.starts_with(".TH fourline")) {
        Some(Kind::ManualPage)
    } else if first_line.starts_with("position,score,move1,") && first_line.ends_with(",result,ply,rules") {
        Some(Kind::Dataset)
    } else if first_line == FAILURES_HEADER {
        Some(Kind::Failures)
    } else if first_line.starts_with("<!DOCTYPE html>") && first_line.contains(r#"content="Fourline exam""#) {
        Some(Kind::ReportCard)
    } else if text.lines().any(is_log_line) {
        Some(Kind::Log)
    } else {
        None
    }
}

/// The first line that is not blank or a comment.
fn first_content(text: &str) -> &str {
    let mut lines = text.lines().map(str::trim);
    lines.find(|line| !line.is_empty() && !line.starts_with(['#', '%', ';'])).unwrap_or_default()
}

/// Such as `[Event "`.
fn is_pgn_tag(line: &str) -> bool {
    let name = line.strip_prefix('[').and_then(|rest| rest.split_once(" \"")).map_or("", |(name, _)| name);
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// A first tag that a kill has torn, or moves with no tags, such as `1. P@d1`.
fn may_begin_pgn(line: &str) -> bool {
    let is_torn_tag = !line.is_empty() && "[Event \"".starts_with(line);
    let first_move = line.strip_prefix("1. ").and_then(|rest| rest.split(' ').next());
    let is_move = |word: &str| word.len() == 1 || (word.len() <= 5 && word.ends_with(|c: char| c.is_ascii_digit()));
    is_torn_tag || first_move.is_some_and(is_move)
}

/// Such as `2026-01-31T12:00:00.000Z DEBUG ...`.
fn is_log_line(line: &str) -> bool {
    let mut words = line.split(' ');
    let is_time = |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with('Z');
    let is_level = |word: &str| ["ERROR", "WARN", "INFO", "DEBUG", "TRACE"].contains(&word);
    words.next().is_some_and(is_time) && words.next().is_some_and(is_level)
}

fn is_named_like_a_log(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("log"))
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Book => "a Fourline book",
            Kind::BookJournal => "a book's journal",
            Kind::Checkpoint => "a Fourline checkpoint",
            Kind::Certificate => "a Fourline certificate",
            Kind::Record => "a match record",
            Kind::Pgn => "a PGN file",
            Kind::SavedGame => "a saved game",
            Kind::ManualPage => "a manual page of Fourline's",
            Kind::Dataset => "a dataset of Fourline's",
            Kind::Failures => "a table of an exam's failures",
            Kind::ReportCard => "a page of an exam's report",
            Kind::Progress => "a file of training progress",
            Kind::Log => "a log",
            Kind::EngineErrors => "a log of standard error",
        })
    }
}
