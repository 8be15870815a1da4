//! A file's kind and its header. They are decided once, from its first lines.

use anyhow::{Result, ensure};
use fourline_core::text::pgn::{begins_pgn, begins_tag};
use fourline_core::text::{Numbering, quoted};

use super::fields::split_line;
use super::header_line::{HeaderLine, are_numbered_names};
use super::heading::Heading;
use super::lines;
use super::output::Output;
use super::row::Row;
use super::text::{Line, Text};
use crate::ReadOptions;

/// With the header. More lines than this are not a title.
const MAX_TITLE_LINES: usize = 11;
/// With the blank lines and comments among them.
const MAX_LINES: usize = 256;

pub(super) enum Kind {
    /// Each line, drawing, list or object is a row. A header has one name, or spaces between them.
    Lines(Option<Heading>),
    /// CSV, with its delimiter.
    Table(u8, Heading),
    Pgn,
}

/// A line above the first row, which may be a title or the header.
struct Candidate {
    /// How many lines it is ahead.
    index: usize,
    number: usize,
    text: String,
    is_comment: bool,
    is_indented: bool,
    /// Such as `Top 123`, which is a title above a header that names the position, and otherwise a row.
    has_position: bool,
    is_legal_row: bool,
}

/// Takes the header, and all that comes before it.
pub(super) fn read(text: &mut Text, options: &ReadOptions, output: &Output) -> Result<Kind> {
    // The signatures of archives and spreadsheets have these, and so has UTF-16 without its byte order mark.
    let is_binary = text.peek(0)?.is_some_and(|line| line.text.chars().take(16).any(|c| "\0\u{11}\u{1f}".contains(c)));
    let advice = "if it is a spreadsheet, an array or compressed, save it as CSV in UTF-8";
    ensure!(!is_binary, "{} is not text; {advice}", text.name);

    let (candidates, row_index) = look_ahead(text, options)?;
    let note_titles = |titles: &[Candidate]| {
        for Candidate { number, text, .. } in titles.iter().filter(|candidate| !candidate.is_comment) {
            output.note(format_args!("{}: skipped {} as a title", output.place(*number), quoted(text.trim())));
        }
    };
    let has_titles = candidates.iter().any(|candidate| !candidate.is_comment);
    if is_pgn(text, row_index, has_titles, options)? {
        note_titles(&candidates);
        text.take_joined(row_index);
        return Ok(Kind::Pgn);
    }
    let first_row = text.peek(row_index)?.map(Line::content);
    let Some((at, HeaderLine { header, delimiter, .. })) = find_header(&candidates, first_row, options) else {
        return Ok(Kind::Lines(None));
    };
    let Candidate { index, number, is_indented, is_legal_row, .. } = candidates[at];
    if is_legal_row && header.names[0] == "0" && options.conventions.numbering == Numbering::FromZero {
        output.stop(number, "this could be a header, or moves from 0; delete it, or write the moves as one word")?;
    }
    note_titles(&candidates[..at]);
    if header.location.is_none() && options.field.is_none() {
        output.note(format_args!("{}: the header names no position, so that comes first", output.place(number)));
    }
    text.take_joined(index + 1);
    let heading = Heading::new(header, is_indented, options);
    Ok(if let Some(mark) = delimiter { Kind::Table(mark, heading) } else { Kind::Lines(Some(heading)) })
}

/// Whether PGN begins `index` lines ahead. Only tags can have titles above them.
fn is_pgn(text: &mut Text, index: usize, has_titles: bool, options: &ReadOptions) -> Result<bool> {
    let Some(row) = text.peek(index)?.map(|line| line.content().to_owned()) else { return Ok(false) };
    // A brace on a line of its own begins an object, unless words follow it.
    let has_words = |line: &Line| line.content().trim().starts_with(|c| c != '"' && c != '}');
    let is_object = row == "{" && !text.peek(index + 1)?.is_some_and(has_words);
    Ok(begins_tag(&row) || !has_titles && !is_object && begins_pgn(row.trim(), options.rules()))
}

/// The last of the candidates that names the position. Failing that, the one just above the rows, if it is a header.
fn find_header(
    candidates: &[Candidate],
    first_row: Option<&str>,
    options: &ReadOptions,
) -> Option<(usize, HeaderLine)> {
    let as_header = |at: usize| {
        let Candidate { ref text, is_comment, is_indented, .. } = candidates[at];
        let line = HeaderLine::read(text, options)?;
        let below = candidates[at + 1..].iter().find(|it| !it.is_comment).map(|it| &*it.text).or(first_row);
        let is_header = line.is_certain() && !is_comment || line.suits(below?, is_comment, is_indented, options);
        is_header.then_some((at, line))
    };
    let named = (0..candidates.len()).rev().filter_map(as_header).find(|(_, line)| line.header.location.is_some());
    let above_rows = candidates.iter().take_while(|candidate| !candidate.has_position).count();
    // Markdown has a rule under its header.
    let has_names = |candidate: &Candidate| !candidate.is_comment && candidate.text.contains(char::is_alphanumeric);
    named.or_else(|| as_header(candidates[..above_rows].iter().rposition(has_names)?))
}

/// The lines above the first row, and how many lines that row is ahead.
fn look_ahead(text: &mut Text, options: &ReadOptions) -> Result<(Vec<Candidate>, usize)> {
    let mut candidates: Vec<Candidate> = Vec::new();
    let (mut index, mut titles, mut has_header) = (0, 0, false);
    while index < MAX_LINES
        && let Some(line) = text.peek(index)?.filter(|line| line.is_whole)
    {
        let content = line.content().to_owned();
        // `#` may be the name of a header's first column.
        let is_comment = line.holds_nothing() && !["#|", "#\t", "#;", "#,"].iter().any(|it| content.starts_with(it));
        let (number, is_indented) = (line.number, line.text.starts_with(' '));
        let mut candidate = Candidate {
            index,
            number,
            text: content,
            is_comment,
            is_indented,
            has_position: false,
            is_legal_row: false,
        };
        if !is_comment {
            let is_header = HeaderLine::read(&candidate.text, options).is_some_and(|line| line.is_certain());
            let is_under_header = has_header && candidate.text.contains(|c: char| c.is_ascii_digit());
            let is_title = candidate.could_be_title(options) && !is_under_header;
            let is_above_rows = titles < MAX_TITLE_LINES && (is_header || is_title);
            if !is_above_rows || lines::top_of_drawing(text, index, options)?.is_some() {
                break;
            }
            (titles, has_header) = (titles + 1, has_header || is_header);
            candidates.push(candidate);
        } else if titles == 0 {
            // Of the comments at the top, only the last can matter. NumPy writes its header there.
            text.take_joined(index);
            index = 0;
            match candidate.text.strip_prefix('#') {
                Some(words) => candidates = vec![Candidate { index, text: words.trim_start().to_owned(), ..candidate }],
                None => candidates.iter_mut().for_each(|comment| comment.index = 0),
            }
        }
        index += 1;
    }
    Ok((candidates, index))
}

impl Candidate {
    /// Whether it has words or no digits, and is no legal row, list, object or game. It notes how it reads as a row.
    fn could_be_title(&mut self, options: &ReadOptions) -> bool {
        let line = &*self.text;
        let fields = split_line(line);
        let is_numbered = are_numbered_names(&fields);
        let as_row = Row::unnamed(&fields).entry(options);
        self.has_position = as_row.is_err() && !is_numbered;

        let is_data = line.starts_with(['{', '[']) || line.contains("([") || begins_pgn(line, options.rules());
        let has_words = !is_data && (line.contains(char::is_alphabetic) || !line.contains(char::is_numeric));
        self.is_legal_row = as_row.is_ok_and(|entry| entry.game.is_ok());
        is_numbered || has_words && !self.is_legal_row
    }
}
