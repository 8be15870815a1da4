//! A board that is drawn on several lines.

use super::error::{ParseError, syntax};
use super::number::{is_digits, whole_number};
use super::sides::Side;
use super::symbols::{Symbol, push_cells, read_side, words};
use crate::rules::MAX_WIDTH;

/// What one line can be in a drawing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GridLine {
    /// A border, or the names of the columns.
    Frame,
    /// Whose turn it is: `2`, or `O to move`.
    Turn(Side),
    Row(GridRow),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridRow {
    /// The first word, if it could be the row's number.
    number: Option<i64>,
    /// The first word, if it could be a cell.
    first_cell: Option<Symbol>,
    others: Vec<Symbol>,
}

impl GridRow {
    fn read(words: &[&str]) -> Option<GridRow> {
        let (&first, rest) = words.split_first()?;
        let is_label = first.len() <= 2 && is_digits(first) && !rest.is_empty();
        let mut cells = Vec::new();
        let number = first.parse().ok().filter(|_| is_label);
        let first_cell = match number {
            Some(_) => Symbol::read(first),
            None => push_cells(first, &mut cells).and_then(|()| (!cells.is_empty()).then(|| cells.remove(0))),
        };
        if number.is_none() && first_cell.is_none() {
            return None;
        }
        rest.iter().try_for_each(|word| push_cells(word, &mut cells))?;
        (2..=MAX_WIDTH).contains(&cells.len()).then_some(GridRow { number, first_cell, others: cells })
    }

    /// With its number, if it has one.
    #[expect(clippy::len_without_is_empty, reason = "a row has at least one cell")]
    pub fn len(&self) -> usize {
        1 + self.others.len()
    }
}

/// Whether the words count up from 0, from 1 or from `a`.
fn are_column_names(words: &[&str]) -> bool {
    let counts_from = |first| words.iter().zip(first..).all(|(word, number)| whole_number(word) == Some(number));
    let is_alphabet = words.iter().zip('a'..).all(|(word, letter)| word.to_lowercase() == letter.to_string());
    words.len() >= 3 && (counts_from(0) || counts_from(1) || is_alphabet)
}

impl GridLine {
    pub fn read(line: &str) -> Option<GridLine> {
        let line = line.trim();
        // Between bars, an empty cell may be left blank.
        let between_bars = line.strip_prefix('|').and_then(|inside| inside.strip_suffix('|'));
        let words = match between_bars.filter(|inside| inside.matches('|').count() >= 2) {
            Some(inside) => {
                inside.split('|').map(|cell| if cell.trim().is_empty() { "." } else { cell.trim() }).collect()
            }
            None => words(line),
        };
        let is_border = line.contains(['-', '=', '_', '─'])
            && line.chars().all(|c| c.is_whitespace() || "|+-=_:─│┌┐└┘├┤┬┴┼".contains(c));
        let is_solid = line.contains(['+', '=', '─']) || line.contains("--") || line.contains("__");
        match words[..] {
            [side] | [side, "to", "move" | "play" | "move." | "play."] if let Some(side) = read_side(side) => {
                Some(GridLine::Turn(side))
            }
            _ if is_border && is_solid => Some(GridLine::Frame),
            // 0 1 2 can be a row of tic-tac-toe.
            _ if words[..] != ["0", "1", "2"] && are_column_names(&words) => Some(GridLine::Frame),
            _ => GridRow::read(&words).map(GridLine::Row),
        }
    }
}

/// Whether a line that is not a row of cells was probably meant as one.
pub fn is_mostly_cells(line: &str) -> bool {
    let words = words(line);
    let symbols: Vec<Option<Symbol>> = match words[..] {
        [packed] => packed.chars().map(|c| Symbol::read(c.encode_utf8(&mut [0; 4]))).collect(),
        _ => words.iter().map(|word| Symbol::read(word)).collect(),
    };
    let cells = symbols.iter().flatten();
    let has_empty_cell = cells.clone().any(|symbol| symbol.side().is_none());
    has_empty_cell && cells.clone().count() >= 3 && 3 * cells.count() >= 2 * symbols.len()
}

/// Whether each row begins with its number, counting up or down.
pub fn are_numbered(rows: &[&GridRow]) -> bool {
    let numbers: Option<Vec<i64>> = rows.iter().map(|row| row.number).collect();
    let counts_by = |numbers: &[i64], step| numbers.windows(2).all(|pair| pair[1] - pair[0] == step);
    let fits_without = rows.iter().all(|row| row.others.len() >= 3);
    fits_without && numbers.is_some_and(|numbers| counts_by(&numbers, 1) || counts_by(&numbers, -1))
}

pub(super) struct Grid {
    pub rows: Vec<Vec<Symbol>>,
    pub turn: Option<Side>,
}

impl Grid {
    /// `None` if these lines are no drawing, and an error if they are a faulty one.
    pub fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Result<Grid, ParseError>> {
        let lines: Vec<(&str, Option<GridLine>)> =
            lines.filter(|line| !line.trim().is_empty()).map(|line| (line, GridLine::read(line))).collect();
        let mut rows = Vec::new();
        let mut turns = Vec::new();
        for (_, line) in &lines {
            match line {
                Some(GridLine::Row(row)) => rows.push(row),
                Some(GridLine::Turn(side)) => turns.push(*side),
                Some(GridLine::Frame) | None => {}
            }
        }
        if rows.len() < 3 {
            return None;
        }
        if let Some((line, _)) = lines.iter().find(|(_, read)| read.is_none()) {
            return Some(Err(syntax(format!("{} is not a row of cells", super::quoted(line.trim())))));
        }
        if turns.len() > 1 {
            return Some(Err(syntax("more than one line says whose turn it is")));
        }
        Some(Grid::cells_of(&rows).map(|rows| Grid { rows, turn: turns.pop() }))
    }

    fn cells_of(rows: &[&GridRow]) -> Result<Vec<Vec<Symbol>>, ParseError> {
        if let Some(odd) = rows.iter().position(|row| row.len() != rows[0].len()) {
            let length = rows[odd].len();
            let wanted = rows[0].len();
            return Err(syntax(format!("row {} from the top has {length} cells, but the first has {wanted}", odd + 1)));
        }
        if are_numbered(rows) {
            return Ok(rows.iter().map(|row| row.others.clone()).collect());
        }
        let cells = |row: &&GridRow| Some([&[row.first_cell?], &row.others[..]].concat());
        rows.iter()
            .map(cells)
            .collect::<Option<_>>()
            .ok_or_else(|| syntax("the numbers of the rows do not count up or down"))
    }
}
