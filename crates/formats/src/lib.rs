//! Files of positions and games: the one reader of them, and the forms in which games and scores are written.

mod answer;
mod answer_table;
mod entry;
mod options;
pub mod pgn;
mod played;
mod reader;
pub mod record;
mod saved_game;
#[cfg(test)]
mod tests;

pub use answer::{Answer, proved_number};
pub use answer_table::AnswerTable;
pub use entry::{Claims, Details, Entry, KeptField, across_swap, check_result};
pub use fourline_core::text::one_line;
pub use options::{FieldChoice, ReadFlags, ReadOptions, Scores};
pub use played::read_played_games;
pub use reader::{Bracketed, Input, OtherReading, Text, read_position};
pub use saved_game::SavedGameFile;

/// One row of a CSV, with no line end.
pub fn csv_row<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>) -> anyhow::Result<String> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells)?;
    Ok(String::from_utf8_lossy(&writer.into_inner()?).trim_end_matches('\n').to_owned())
}

/// Users' text for a CSV cell. A spreadsheet would run it if it began like a formula, and a terminal would obey an escape.
pub fn csv_text(text: &str) -> String {
    let text = fourline_core::text::harmless(text, ' ', &['\n', '\r', '\t']);
    let is_formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}") } else { text }
}
