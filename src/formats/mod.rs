//! The text files that the program reads and writes.

pub(crate) mod book_file;
pub(crate) mod book_scores;
mod cells;
mod entry;
mod fields;
pub(crate) mod games;
mod header;
mod json;
mod lines;
mod open;
pub(crate) mod pgn;
mod played;
mod position_text;
mod reader;
pub(crate) mod record;
#[cfg(test)]
mod restyling_tests;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use entry::{CellOrder, Claims, Details, Entry, ReadOptions, Scores};
pub(crate) use json::plain_text;
pub(crate) use open::TextFile;
pub(crate) use played::PlayedGames;
pub(crate) use position_text::read_position;
pub(crate) use reader::Reader;

/// Users' text for a CSV cell. A spreadsheet would run it if it began like a formula, and a terminal would obey an escape.
pub(crate) fn csv_text(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t'), " ");
    let is_formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}") } else { text }
}

/// Users' text for a terminal or a tag, on one line.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
