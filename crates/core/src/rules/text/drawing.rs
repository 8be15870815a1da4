//! A board that is drawn on several lines.

use super::discs::Discs;
use super::error::{ParseError, ParseErrorKind, syntax};
use super::list::words;
use super::number::whole_number;
use super::sides::Side;
use super::symbols::{Symbol, read_side};
use super::{Conventions, quoted};
use crate::rules::MAX_WIDTH;

/// What one line can be in a drawing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DrawnLine {
    Border,
    ColumnNames,
    /// Whose turn it is: `2`, or `O to move`.
    Turn(Side),
    /// With the row's number, if it begins with one.
    Row(Option<i64>, Vec<Symbol>),
}

/// Whether the words count up from 0, from 1 or from `a`. R writes `V1`.
fn are_column_names(words: &[&str]) -> bool {
    let number = |word: &str| whole_number(word.trim_start_matches(['V', 'X']));
    let counts_from = |first| words.iter().zip(first..).all(|(word, wanted)| number(word) == Some(wanted));
    let is_alphabet = words.iter().zip('a'..).all(|(word, letter)| word.to_lowercase() == letter.to_string());
    // 0 1 2 can be a row of tic-tac-toe.
    words != ["0", "1", "2"] && (counts_from(0) || counts_from(1) || is_alphabet)
}

/// A row is one word, or a word for each cell. So `111222 0` is a position and its score.
fn row_of(words: &[&str]) -> Option<Vec<Symbol>> {
    Symbol::read_all(words).filter(|cells| words.len() == 1 || words.len() == cells.len())
}

impl DrawnLine {
    pub fn read(line: &str, conventions: &Conventions) -> Option<DrawnLine> {
        let (width, height) = conventions.rules.shape();
        // Brackets mark a move or a winning line, or hold a row.
        let line = line.trim().replace(['[', ']', '(', ')', '│'], " ");
        // Between bars, an empty cell may be left blank.
        let between_bars = line.strip_prefix('|').and_then(|inside| inside.strip_suffix('|'));
        let words = match between_bars.filter(|inside| inside.matches('|').count() >= 2) {
            Some(inside) => {
                inside.split('|').map(|cell| if cell.trim().is_empty() { "." } else { cell.trim() }).collect()
            }
            None => words(&line),
        };
        let is_ruled = line.contains(['+', '=', '─']) || line.contains("--") || line.contains("__");
        let is_border = is_ruled && line.chars().all(|c| c.is_whitespace() || "|+-=_:─┌┐└┘├┤┬┴┼".contains(c));
        let cells = row_of(&words);
        match words[..] {
            [side] | [side, "to", "move" | "play" | "move." | "play."] if let Some(side) = read_side(side) => {
                Some(DrawnLine::Turn(side))
            }
            _ if words.len() == width && are_column_names(&words) => Some(DrawnLine::ColumnNames),
            _ if cells.as_ref().is_some_and(|cells| cells.len() == width) => Some(DrawnLine::Row(None, cells?)),
            _ if cells.as_ref().is_some_and(|cells| cells.len() == width * height) => None,
            _ if is_border => Some(DrawnLine::Border),
            [first, ref rest @ ..]
                if let Some(number) = first.parse().ok().filter(|number| (0..=height as i64).contains(number))
                    && let Some(cells) = row_of(rest).filter(|cells| cells.len() == width) =>
            {
                Some(DrawnLine::Row(Some(number), cells))
            }
            _ => {
                let is_row = |cells: &Vec<Symbol>| (3..=MAX_WIDTH).contains(&cells.len());
                cells.filter(is_row).filter(|cells| cells.len() < width * height).map(|it| DrawnLine::Row(None, it))
            }
        }
    }

    /// Whether it is a row that no list of moves from 1 looks like.
    pub fn has_other_than_ones_and_twos(&self) -> bool {
        matches!(self, DrawnLine::Row(_, cells) if cells.iter().any(|cell| cell.side().is_none() || !cell.is_digit()))
    }
}

/// The cells of a drawing in the order of its lines, and the turn if it gives one. `None` if the lines are no drawing.
pub(super) fn read(lines: &[&str], conventions: &Conventions) -> Option<Result<Discs, ParseError>> {
    let mut rows = Vec::new();
    let mut turns = Vec::new();
    let mut stray = None;
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        match DrawnLine::read(line, conventions) {
            Some(DrawnLine::Row(number, cells)) => rows.push((number, cells)),
            Some(DrawnLine::Turn(side)) => turns.push(side),
            Some(DrawnLine::Border | DrawnLine::ColumnNames) => {}
            None => stray = stray.or(Some(line)),
        }
    }
    // Dashes are a border where an empty cell is drawn in another way.
    if rows.iter().flat_map(|(_, cells)| cells).any(|&cell| cell.side().is_none() && cell != Symbol::DASH) {
        rows.retain(|(_, cells)| cells.iter().any(|&cell| cell != Symbol::DASH));
    }
    if rows.is_empty() || stray.is_some() && rows.len() < 3 {
        return None;
    }
    Some(match stray {
        Some(line) => Err(syntax(format!("{} is not a row of cells", quoted(line.trim())))),
        None if turns.len() > 1 => Err(syntax("more than one line says whose turn it is")),
        None => cells_of(rows, conventions).map(|symbols| Discs { symbols, turn: turns.pop(), ..Discs::default() }),
    })
}

fn cells_of(rows: Vec<(Option<i64>, Vec<Symbol>)>, conventions: &Conventions) -> Result<Vec<Symbol>, ParseError> {
    let numbers: Vec<i64> = rows.iter().filter_map(|(number, _)| *number).collect();
    let counts_by = |step| numbers.len() == rows.len() && numbers.windows(2).all(|pair| pair[1] - pair[0] == step);
    // Numbers that do not count the rows are cells.
    let has_numbers = counts_by(1) || counts_by(-1);
    let lengths: Vec<usize> =
        rows.iter().map(|(number, cells)| cells.len() + usize::from(number.is_some() && !has_numbers)).collect();
    if let Some(odd) = lengths.iter().position(|&length| length != lengths[0]) {
        let (length, wanted) = (lengths[odd], lengths[0]);
        return Err(syntax(format!("row {} from the top has {length} cells, but the first has {wanted}", odd + 1)));
    }
    if (lengths[0], rows.len()) != conventions.rules.shape() {
        let flag = if (lengths[0], rows.len()) == (3, 3) { "--game tictactoe" } else { "--board" };
        return Err(ParseErrorKind::Rules.error(format!(
            "the board is drawn {}x{}, and the rules in force are {}; draw all its rows, or for another size use {flag}",
            lengths[0],
            rows.len(),
            conventions.rules.board_name()
        )));
    }
    Ok(rows.into_iter().flat_map(|(_, cells)| cells).collect())
}
