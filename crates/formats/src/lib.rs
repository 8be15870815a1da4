//! The text files that the program reads and writes.

mod answer;
mod answer_table;
pub mod book_file;
pub mod book_scores;
mod dataset_files;
mod entry;
pub mod exam_files;
mod failure;
#[cfg(test)]
mod fuzz_tests;
pub mod games;
mod header;
mod inflow;
mod kaggle;
mod meaning;
mod options;
pub mod pgn;
#[cfg(test)]
mod pipe_tests;
mod played;
mod progress_file;
mod reader;
mod readings;
pub mod record;
#[cfg(test)]
mod restyling_tests;
mod row;
mod rows;
#[cfg(test)]
mod tests;
mod text_file;

pub use answer::{Answer, proved_number};
pub use answer_table::AnswerTable;
pub use dataset_files::write_dataset;
pub use entry::{Claims, Details, Entry, KeptField};
pub use failure::Failure;
pub use fourline_core::text::one_line;
pub use options::{FieldChoice, ReadOptions, Scores};
pub use played::PlayedGames;
pub use progress_file::ProgressFile;
pub use reader::{Reader, read_position};
pub use text_file::TextFile;

/// One row of a CSV, with no line end.
pub fn csv_row<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>) -> anyhow::Result<String> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells)?;
    Ok(String::from_utf8_lossy(&writer.into_inner()?).trim_end_matches('\n').to_owned())
}

/// Users' text for a CSV cell. A spreadsheet would run it if it began like a formula, and a terminal would obey an escape.
pub fn csv_text(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t'), " ");
    let is_formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}") } else { text }
}

/// The rules as a table's column `rules` gives them to the reader: `7x6`, `9x7c5` or `tictactoe`.
fn rules_name(rules: fourline_core::Rules) -> String {
    rules.size().map_or(rules.game_name().to_owned(), |size| size.to_string())
}
