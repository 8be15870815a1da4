//! Reading and writing one move.

use super::error::{ParseError, ParseErrorKind, syntax};
use super::number::is_digits;
use super::quoted;
use crate::rules::cells::grid_cell;
use crate::rules::{Cell, Game, MoveError, Rules, State};

/// How a move is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// `4`, or the tic-tac-toe cell `5`.
    Digit,
    /// `3`: the same, counted from 0.
    ZeroBased,
    /// `d`, or `b2` in tic-tac-toe.
    Letter,
    /// `d1`.
    Square,
    /// `P@d1`.
    Drop,
}

impl Notation {
    /// The names that users choose from, after `auto`, which follows the dialect.
    #[doc(hidden)]
    pub const NAMES: [&str; 5] = ["auto", "digit", "letter", "square", "drop"];

    /// The notation that the protocol's option calls `digit`, `letter`, `square` or `drop`.
    pub fn named(name: &str) -> Option<Notation> {
        let mut all =
            Notation::NAMES[1..].iter().zip([Notation::Digit, Notation::Letter, Notation::Square, Notation::Drop]);
        all.find(|(known, _)| **known == name).map(|(_, notation)| notation)
    }

    /// What people read most easily: digits, or squares in tic-tac-toe.
    pub fn plain(rules: Rules) -> Notation {
        if rules == Rules::TIC_TAC_TOE { Notation::Square } else { Notation::Digit }
    }
}

/// The number of the first column or cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    FromZero = 0,
    #[default]
    FromOne = 1,
}

pub(super) fn illegal(error: MoveError) -> ParseError {
    ParseErrorKind::IllegalMove(error).error(error.to_string())
}

pub(super) fn letter(column: usize) -> char {
    char::from(b'a' + column as u8)
}

impl State {
    /// A legal move as text.
    ///
    /// ```
    /// use fourline::{Notation, State};
    ///
    /// let state: State = "44".parse()?;
    /// assert_eq!(state.move_text(3, Notation::Square)?, "d3");
    /// assert_eq!(state.parse_move("P@d3")?, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn move_text(&self, choice: usize, notation: Notation) -> Result<String, MoveError> {
        self.play(choice).map(|_| self.write_move(choice, notation))
    }

    /// Reads one legal move in any notation. Digits count from 1.
    pub fn parse_move(&self, text: &str) -> Result<usize, ParseError> {
        let read = self.read_move(text.trim(), Numbering::FromOne);
        read.map(|(choice, _)| choice).map_err(|error| error.within(quoted(text)))
    }

    /// [`move_text`](Self::move_text) for a move that is known to be legal.
    #[doc(hidden)]
    pub fn write_move(&self, choice: usize, notation: Notation) -> String {
        let Cell { column, row } = self.cell_of(choice);
        match notation {
            Notation::Digit => (choice + 1).to_string(),
            Notation::ZeroBased => choice.to_string(),
            Notation::Letter if self.rules() != Rules::TIC_TAC_TOE => letter(column).to_string(),
            Notation::Letter | Notation::Square => format!("{}{}", letter(column), row + 1),
            Notation::Drop => format!("P@{}{}", letter(column), row + 1),
        }
    }

    /// Writes as much of a line of play as is legal.
    pub fn write_moves(&self, line: &[usize], notation: Notation) -> Vec<String> {
        let step = |state: &mut State, &choice: &usize| {
            let before = std::mem::replace(state, state.play(choice).ok()?);
            Some(before.write_move(choice, notation))
        };
        line.iter().scan(*self, step).collect()
    }

    /// Reads one legal move in any notation, and gives the state after it.
    #[doc(hidden)]
    pub fn read_move(&self, word: &str, numbering: Numbering) -> Result<(usize, State), ParseError> {
        if self.outcome().is_some() {
            return Err(illegal(MoveError::GameOver));
        }
        let first = numbering as usize;
        let square = word.strip_prefix("P@").or_else(|| word.strip_prefix("p@")).unwrap_or(word);
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let choice = match square.as_bytes().first() {
            Some(_) if is_number(word) => word.parse::<usize>().ok().and_then(|number| number.checked_sub(first)),
            Some(file) if file.is_ascii_alphabetic() && is_number(&square[1..]) => {
                self.move_on_square(usize::from(file.to_ascii_lowercase() - b'a'), &square[1..])?
            }
            _ => return Err(syntax(format!("it is not a move; {}", self.move_range(first)))),
        };
        match choice.ok_or(MoveError::OffBoard).and_then(|choice| Ok((choice, self.play(choice)?))) {
            Err(off_board @ MoveError::OffBoard) => {
                Err(ParseErrorKind::IllegalMove(off_board).error(format!("{off_board}; {}", self.move_range(first))))
            }
            result => result.map_err(illegal),
        }
    }

    /// The move in `column`, with `row` as written, or `None` if that is off the board.
    fn move_on_square(&self, column: usize, row: &str) -> Result<Option<usize>, ParseError> {
        let (width, height) = self.rules().shape();
        if column >= width {
            return Ok(None);
        }
        let named_row = row.parse::<usize>().ok().filter(|row| (1..=height).contains(row));
        match self.position() {
            None if row.is_empty() => Err(syntax("a cell needs its row, as in b2")),
            None => Ok(named_row.map(|row| grid_cell(column, row - 1))),
            Some(position) => {
                let landing = position.column_height(column) + 1;
                if row.is_empty() || landing > height || named_row == Some(landing) {
                    Ok(Some(column))
                } else {
                    Err(syntax(format!("the disc would land on {}{landing}", letter(column))))
                }
            }
        }
    }

    fn move_range(&self, first: usize) -> String {
        let count = self.rules().move_count();
        let last = count - 1 + first;
        match self.position() {
            Some(_) => format!("the columns are {first} to {last}, or a to {}", letter(count - 1)),
            None => format!("the cells are {first} to {last}, or a1 to c3"),
        }
    }
}

/// A move list as one word: digits, or letters on a board too wide for them.
pub(super) fn pack_moves(rules: Rules, numbering: Numbering, moves: impl Iterator<Item = usize>) -> String {
    let symbol = |choice: usize| {
        if rules.move_count() + numbering as usize <= 10 {
            char::from(b'0' + numbering as u8 + choice as u8)
        } else {
            letter(choice)
        }
    };
    Some(moves.map(symbol).collect::<String>()).filter(|word| !word.is_empty()).unwrap_or_else(|| "startpos".to_owned())
}

/// Whether a word has the form of one move, legal or not.
pub(super) fn is_single_move(word: &str, rules: Rules) -> bool {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let square = word.strip_prefix(['P', 'p']).and_then(|rest| rest.strip_prefix('@')).unwrap_or(word);
    match square.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
        Some(row) => is_number(row) || word.eq_ignore_ascii_case(Game::SWAP),
        None => is_number(word) && (1..=if rules.move_count() > 9 { 2 } else { 1 }).contains(&word.len()),
    }
}

/// Cuts a word into single moves. A packed word holds several: `4453`, `ddec`, `d1d2`.
pub(super) fn split_moves(mut word: &str, rules: Rules, numbering: Numbering) -> impl Iterator<Item = &str> {
    let digit_is_a_move = rules.move_count() + numbering as usize <= 10;
    let is_column = |byte: u8| usize::from(byte.to_ascii_lowercase().wrapping_sub(b'a')) < rules.shape().0;
    // A word of anything else stays whole, so that the error quotes it as it was typed.
    let is_packed = is_digits(word)
        || word.replace("P@", "").replace("p@", "").bytes().all(|byte| byte.is_ascii_digit() || is_column(byte));
    std::iter::from_fn(move || {
        let bytes = word.as_bytes();
        let digits_from = |at: usize| at + bytes.iter().skip(at).take_while(|byte| byte.is_ascii_digit()).count();
        let length = match bytes {
            [] => return None,
            _ if !is_packed => bytes.len(),
            [b'0'..=b'9', ..] if digit_is_a_move => 1,
            [b'P' | b'p', b'@', ..] => digits_from(3).min(bytes.len()),
            _ => digits_from(1),
        };
        let (single, rest) = word.split_at(length);
        word = rest;
        Some(single)
    })
}
