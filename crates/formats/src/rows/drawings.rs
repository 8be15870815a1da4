//! Gathers the lines of a drawn board into one row.

use std::collections::VecDeque;

use anyhow::Result;
use fourline_core::MAX_WIDTH;
use fourline_core::text::grid::{GridLine, GridRow, are_numbered, is_mostly_cells};
use fourline_core::text::number::is_digits;
use fourline_core::text::{Conventions, Form, Reading};

use super::Source;
use crate::row::{Field, Origin, Row};

/// More than the rows of the tallest board.
const MAX_ROWS: usize = 32;
/// With a border between any two rows.
const MAX_LINES: usize = 2 * MAX_ROWS + 8;

/// What a row could be in a drawing.
#[derive(Clone, PartialEq, Eq)]
enum Part {
    Line(GridLine),
    /// Most of it is cells, so it spoils the drawing and does not end it.
    Mistyped,
    Gap,
    Other,
}

pub(super) struct Drawings {
    is_on: bool,
    ahead: VecDeque<(Row, Part)>,
}

fn line_of(row: &Row) -> String {
    match &row.origin {
        Origin::Line(line) => line.clone(),
        _ => row.joined(0..row.fields.len()),
    }
}

fn part_of(row: &Row, conventions: &Conventions) -> Part {
    if row.is_gap() {
        return Part::Gap;
    }
    let (width, height) = conventions.rules.shape();
    // This settles most rows, and quickly.
    let first = row.fields.first().map_or("", |field| field.text.as_str());
    let late_columns = first.bytes().filter(|byte| (b'3'..=b'9').contains(byte)).count();
    let is_short_game =
        late_columns > 0 && is_digits(first) && (first.len() == 3 || first.len() < 3 && row.fields.len() == 1);
    let is_packed_moves = is_short_game || first.len() > 3 && late_columns > 1;
    let is_too_long = row.fields.len() > MAX_WIDTH + 3 || first.len() > 12 * MAX_WIDTH;
    if is_packed_moves || is_too_long || row.has_location() || matches!(row.origin, Origin::Settled(_) | Origin::Object)
    {
        return Part::Other;
    }
    let line = line_of(row);
    match GridLine::read(&line) {
        // It is a whole board of a small game.
        Some(GridLine::Row(cells)) if cells.len() >= width * height => Part::Other,
        Some(read) => Part::Line(read),
        None if is_mostly_cells(&line) => Part::Mistyped,
        None => Part::Other,
    }
}

impl Drawings {
    pub fn new(is_on: bool) -> Drawings {
        Drawings { is_on, ahead: VecDeque::new() }
    }

    pub fn has_rows(&self) -> bool {
        !self.ahead.is_empty()
    }

    /// What the row at `index` could be. `Other` if the file has ended, or if the row has not come and need not be waited for.
    fn peek(&mut self, index: usize, source: &mut Source, may_wait: bool) -> Result<Part> {
        while self.ahead.len() <= index && index < MAX_LINES && (may_wait || source.is_ready()?) {
            let Some(row) = source.next()? else { break };
            let part = part_of(&row, &source.options.conventions);
            self.ahead.push_back((row, part));
        }
        Ok(self.ahead.get(index).map_or(Part::Other, |(_, part)| part.clone()))
    }

    pub fn next(&mut self, source: &mut Source) -> Result<Option<Row>> {
        if !self.is_on {
            return source.next();
        }
        let first = self.peek(0, source, true)?;
        if matches!(first, Part::Line(_) | Part::Mistyped)
            && let Some(length) = self.drawing_length(source)?
        {
            let text = self.text(0..length);
            let line = self.ahead[0].0.line;
            self.ahead.drain(..length);
            return Ok(Some(Row { line, ..Row::new(Origin::Drawing, vec![Field::new(text, true)]) }));
        }
        let is_border =
            |row: &Row| first == Part::Line(GridLine::Frame) && !line_of(row).contains(char::is_alphanumeric);
        let is_blank = |row: &Row| matches!(row.origin, Origin::Line(_)) && row.filled_length() == 0;
        Ok(self
            .ahead
            .pop_front()
            .map(|(row, _)| if is_border(&row) || is_blank(&row) && first != Part::Other { Row::gap() } else { row }))
    }

    fn text(&self, lines: std::ops::Range<usize>) -> String {
        self.ahead.range(lines).map(|(row, _)| line_of(row)).collect::<Vec<_>>().join("\n")
    }

    /// How many lines the drawing takes that begins here, if one does.
    fn drawing_length(&mut self, source: &mut Source) -> Result<Option<usize>> {
        let has_turn_above = matches!(self.peek(0, source, false)?, Part::Line(GridLine::Turn(_)));
        let top = self.skip_frames(has_turn_above.into(), source, false)?;
        let Some(rows) = self.rows_from(top, source)? else { return Ok(None) };
        let mut end = self.skip_frames(rows[rows.len() - 1] + 1, source, true)?;
        if !has_turn_above {
            end = self.turn_from(end, source)?.map_or(end, |line| line + 1);
        }
        Ok(Some(end))
    }

    fn skip_frames(&mut self, mut index: usize, source: &mut Source, may_wait: bool) -> Result<usize> {
        while self.peek(index, source, may_wait)? == Part::Line(GridLine::Frame) {
            index += 1;
        }
        Ok(index)
    }

    /// The line that says whose turn it is: the next one, or one that stands alone after a blank line.
    fn turn_from(&mut self, index: usize, source: &mut Source) -> Result<Option<usize>> {
        let is_turn = |part: Part| matches!(part, Part::Line(GridLine::Turn(_)));
        Ok(match self.peek(index, source, true)? {
            Part::Gap if is_turn(self.peek(index + 1, source, false)?) => {
                let is_alone = self.peek(index + 2, source, false)? == Part::Gap || self.ahead.len() == index + 2;
                is_alone.then_some(index + 1)
            }
            part => is_turn(part).then_some(index),
        })
    }

    /// The lines that are the rows of a board whose top row is at `top`.
    fn rows_from(&mut self, top: usize, source: &mut Source) -> Result<Option<Vec<usize>>> {
        let conventions = source.options.conventions;
        let (width, height) = conventions.rules.shape();
        let is_game =
            |drawings: &Drawings, line: usize| Reading::of(&drawings.text(line..line + 1), &conventions).is_ok();
        // A row with no empty cell is also a list of moves.
        let could_be_game = match self.peek(top, source, false)? {
            Part::Line(GridLine::Row(row)) if is_game(self, top) && !(width..=width + 1).contains(&row.len()) => {
                return Ok(None);
            }
            Part::Line(GridLine::Row(_)) | Part::Mistyped => is_game(self, top),
            _ => return Ok(None),
        };
        let may_wait = !could_be_game && self.ahead[top].1 != Part::Mistyped;
        let mut rows = vec![top];
        while rows.len() < MAX_ROWS {
            let next = self.skip_frames(rows[rows.len() - 1] + 1, source, may_wait)?;
            match self.peek(next, source, may_wait)? {
                Part::Line(GridLine::Row(_)) | Part::Mistyped => rows.push(next),
                _ => break,
            }
        }
        let row_at =
            |&line: &usize| if let Part::Line(GridLine::Row(row)) = &self.ahead[line].1 { Some(row) } else { None };
        let whole: Vec<&GridRow> = rows.iter().filter_map(row_at).collect();
        if whole.len() < 3 {
            return Ok(None);
        }
        let is_all_games = could_be_game && rows.iter().all(|&line| is_game(self, line));
        if is_all_games && rows.len() != height {
            return Ok(None);
        }
        // Boards with nothing between them are cut to the height in use.
        let is_usual_width = whole[0].len() == width + usize::from(are_numbered(&whole[..height.min(whole.len())]));
        if is_usual_width && (rows.len().is_multiple_of(height) || rows.len() == MAX_ROWS) {
            rows.truncate(height);
        }
        let is_board = || {
            let read = Reading::of(&self.text(top..rows[rows.len() - 1] + 1), &conventions);
            rows.len() == height && read.is_ok_and(|reading| matches!(reading.form, Form::Cells(_)))
        };
        Ok((!could_be_game || is_board()).then_some(rows.clone()))
    }
}
