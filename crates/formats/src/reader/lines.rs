//! The rows of a file that is no table: lines, drawn boards, lists and objects.

use anyhow::{Result, bail};
use fourline_core::text::{CellOrder, DrawnLine, Reading, begins_list};

use super::fields::{Field, split, split_line};
use super::heading::Heading;
use super::json;
use super::output::Output;
use super::row::Row;
use super::shortcut::Shortcut;
use super::text::{Bracketed, Line, Text};
use crate::ReadOptions;
use crate::record::begins_record;

/// Two of the tallest board, with a border between any two rows, take fewer.
const MAX_LINES: usize = 140;

pub(super) fn read(text: &mut Text, heading: Option<&Heading>, options: &ReadOptions, output: &Output) -> Result<()> {
    let give = |number, line: &str| {
        let mut fields = split_line(line);
        match heading {
            Some(heading) if heading.is_repeated_by(fields.iter().map(|field| &*field.text)) => Ok(()),
            Some(heading) => output.row(number, heading.row_of_words(&mut fields, options), options),
            None => output.row(number, Row::unnamed(&fields), options),
        }
    };
    let shortcut = Shortcut::new(heading.map(|heading| (heading.header(), b' ')), options);
    loop {
        shortcut.iter().try_for_each(|shortcut| shortcut.take_rows(text, output))?;
        let Some(line) = text.peek(0)? else { return Ok(()) };
        let (number, content) = (line.number, line.content().trim_start());
        if line.is_whole && json::read_object(content, number, options, output).transpose()?.is_some() {
            text.take()?;
            continue;
        }
        let is_value = content.starts_with('{') || begins_list(content) && heading.is_none_or(|it| it.length() == 1);
        let has_open_quote = content.contains("\"[") && content.matches('"').count() % 2 == 1;
        if line.holds_nothing() {
            text.take()?;
        } else if let Some(top) = top_of_drawing(text, 0, options)?
            && let Some(length) = drawing_length(text, top, options)?
        {
            let drawing = text.take_joined(length);
            let top_row = drawing.lines().nth(top).unwrap_or_default();
            output.give(number, options, |options| {
                let is_drawing = begins_drawing(top_row, options);
                Row::unnamed(&[Field::quoted(if is_drawing { &drawing } else { top_row })]).entry(options)
            })?;
        } else if is_value {
            match text.take_bracketed()? {
                Bracketed::Whole(row) => match &split(&row)[..] {
                    [only] => json::read(&only.text, number, options, output)?,
                    all if all.iter().all(|it| it.text.starts_with('{')) => {
                        all.iter().try_for_each(|object| json::read(&object.text, number, options, output))?;
                    }
                    _ => give(number, &row)?,
                },
                Bracketed::TooLong => json::read_long(text, options, output)?,
                Bracketed::Broken => output.bad_row(number, "the list or the object is never closed")?,
                // That is what a killed match leaves.
                Bracketed::CutShort(rest) if begins_record(&rest) && !rest.trim_end().contains('\n') => {
                    output.note(format_args!("{}: the last game is cut short, and is left out", output.place(number)));
                }
                Bracketed::CutShort(_) => output.bad_row(number, "the list or the object is cut short")?,
            }
        } else if has_open_quote {
            let Some(length) = quoted_length(text)? else { bail!("{}: a quote is never closed", output.place(number)) };
            give(number, &text.take_joined(length))?;
        } else {
            match text.take()? {
                Some(line) if line.is_whole => give(number, line.content())?,
                _ => output.bad_row(number, text.skip_rest_of_line()?)?,
            }
        }
    }
}

/// How many lines a row takes that has a printed array in quotes.
fn quoted_length(text: &mut Text) -> Result<Option<usize>> {
    for index in 1..MAX_LINES {
        match text.peek(index)? {
            Some(line) if line.text.matches('"').count() % 2 == 1 => return Ok(Some(index + 1)),
            Some(_) => {}
            None => break,
        }
    }
    Ok(None)
}

fn drawn(line: Option<&Line>, options: &ReadOptions) -> Option<DrawnLine> {
    let content = line?.content();
    // This settles most lines, and quickly: several moves in one word, a FEN, or a whole board.
    let start = content.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'/');
    let is_moves = start.clone().nth(2).is_some() && start.clone().any(|byte| !(b'0'..=b'2').contains(&byte));
    let is_long = content.bytes().filter(|byte| b",;\t".contains(byte)).nth(20).is_some();
    let is_nested = content.matches('[').count() != content.matches(']').count() || content.starts_with("[[");
    if is_moves || is_long || is_nested || content.starts_with('{') {
        None
    } else {
        DrawnLine::read(content, &options.conventions)
    }
}

/// A drawing begins with a row of cells that is no list of moves. Upside down, it may begin with any.
fn begins_drawing(line: &str, options: &ReadOptions) -> bool {
    let row = DrawnLine::read(line, &options.conventions);
    let is_upside_down = options.conventions.cell_order == Some(CellOrder::RowsUp);
    row.is_some_and(|row| {
        matches!(row, DrawnLine::Row(..)) && is_upside_down
            || row.has_other_than_ones_and_twos() && Reading::of(line, &options.conventions).is_err()
    })
}

/// How many lines ahead the top row is, if a drawing begins at `start`.
pub(super) fn top_of_drawing(text: &mut Text, start: usize, options: &ReadOptions) -> Result<Option<usize>> {
    for index in start..start + 4 {
        let line = text.peek(index)?;
        let content = line.map_or("", Line::content);
        match drawn(line, options) {
            Some(DrawnLine::Row(..)) => return Ok(begins_drawing(content, options).then_some(index)),
            Some(DrawnLine::Border | DrawnLine::ColumnNames) => {}
            // A digit alone is a move.
            Some(DrawnLine::Turn(_)) if content.contains(char::is_alphabetic) => {}
            _ => break,
        }
    }
    Ok(None)
}

/// How many lines the drawing takes, with its frame and its turn. `None` if it has only one row.
fn drawing_length(text: &mut Text, top: usize, options: &ReadOptions) -> Result<Option<usize>> {
    let (width, height) = options.rules().shape();
    let has_turn_above = matches!(drawn(text.peek(0)?, options), Some(DrawnLine::Turn(_)));
    let mut rows = vec![top];
    let mut end = top + 1;
    while end < MAX_LINES {
        let line = text.peek(end)?;
        match drawn(line, options) {
            Some(DrawnLine::Row(_, cells)) if cells.len() == width || rows.len() < height => rows.push(end),
            Some(DrawnLine::Border | DrawnLine::ColumnNames) => {}
            Some(DrawnLine::Turn(_)) if !has_turn_above => return Ok((rows.len() > 1).then_some(end + 1)),
            _ => break,
        }
        // Boards may follow each other with nothing between them. A few more rows are a taller board.
        if rows.len() == 2 * height {
            return Ok(Some(rows[height]));
        }
        end += 1;
    }
    Ok((rows.len() > 1).then_some(end))
}
