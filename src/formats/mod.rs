//! The text files that the program reads and writes.

pub(crate) mod book_file;
pub(crate) mod book_scores;
mod entry;
#[cfg(test)]
mod fuzz_tests;
pub(crate) mod games;
mod header;
mod inflow;
mod kaggle;
mod meaning;
mod options;
pub(crate) mod pgn;
mod played;
mod reader;
mod readings;
pub(crate) mod record;
#[cfg(test)]
mod restyling_tests;
mod row;
mod rows;
#[cfg(test)]
mod tests;
mod text_file;

pub(crate) use entry::{Claims, Details, Entry, KeptField};
pub(crate) use header::names_position;
pub(crate) use options::{FieldChoice, ReadOptions, Scores};
pub(crate) use played::PlayedGames;
pub(crate) use reader::{Reader, read_position};
pub(crate) use text_file::TextFile;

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
