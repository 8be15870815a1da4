//! The text files that the program reads and writes.

pub(crate) mod book_scores;
mod fields;
pub(crate) mod games;
mod journal;
mod open;
pub(crate) mod pgn;
mod positions;
pub(crate) mod record;
#[cfg(test)]
mod tests;

pub(crate) use journal::Journal;
pub(crate) use open::{TextFile, replace_file};
pub(crate) use positions::{PositionLine, PositionReader, ReadOptions};

/// Users' text for a CSV cell. A spreadsheet would run it if it began like a formula.
pub(crate) fn csv_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}

/// Users' text for a terminal or a tag, on one line.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
