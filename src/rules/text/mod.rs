//! Positions, moves and games as text.

mod arrays;
mod conventions;
mod diagram;
mod discs;
mod fen;
mod grammar;
pub(crate) mod grid;
pub(crate) mod items;
mod link;
mod move_list;
mod notation;
pub(crate) mod number;
pub(crate) mod pgn;
mod pgn_tokens;
pub(crate) mod sides;
pub(crate) mod symbols;

use std::fmt;
use std::str::FromStr;

pub use arrays::ArrayReader;
pub(crate) use conventions::{CellOrder, Conventions};
pub(crate) use discs::is_list_of_cells;
pub(crate) use grammar::{Form, OPEN_LIST, Reading, is_one_position};
pub(crate) use move_list::{are_thousands, is_one_move, move_words};
pub use notation::Notation;
pub(crate) use notation::Numbering;
pub use sides::First;

use super::{BoardSize, Game, Position, Rules, State};

/// Text, or a list of cells, that is not a legal position. The message names the move or the fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// Users' text as it is shown in a message: quoted, on one line and of bounded length.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let mut shown: String = text.chars().take(SHOWN).map(|c| if c.is_control() { '?' } else { c }).collect();
    if text.chars().nth(SHOWN).is_some() {
        shown.push_str("...");
    }
    format!("'{shown}'")
}

impl Position {
    /// Reads `startpos`, a move list such as `4453`, `4 4 5 3` or `ddec`, or a FEN, which brings its own size.
    ///
    /// ```
    /// use fourline::{BoardSize, Position};
    ///
    /// let position = Position::parse(BoardSize::STANDARD, "4453")?;
    /// assert_eq!(position, "7/7/7/7/3y3/2yrr2 r".parse()?);
    /// assert_eq!(position.fen(), "7/7/7/7/3y3/2yrr2 r");
    /// # Ok::<(), fourline::ParseError>(())
    /// ```
    pub fn parse(size: BoardSize, text: &str) -> Result<Position, ParseError> {
        State::parse(size.into(), text)?.try_into()
    }

    /// The position as a FEN: rows from the top, `r` for the first player and `y` for the second.
    pub fn fen(&self) -> String {
        State::from(self).fen()
    }
}

/// Reads as [`Position::parse`] does, on the standard board.
impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Position, ParseError> {
        Position::parse(BoardSize::STANDARD, text)
    }
}

/// The FEN, followed by a field such as `c5` if lines are not four long; or with `{:#}`, a diagram.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        State::from(self).fmt(f)
    }
}

impl State {
    /// The state at the end of what [`Game::parse`] reads.
    pub fn parse(rules: Rules, text: &str) -> Result<State, ParseError> {
        Game::parse(rules, text).map(|game| *game.state())
    }
}

/// Reads as [`State::parse`] does, under the standard rules.
impl FromStr for State {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<State, ParseError> {
        State::parse(Rules::STANDARD, text)
    }
}

/// The FEN, followed by a field such as `c5` if lines are not four long; or with `{:#}`, a diagram.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            f.write_str(self.plain_diagram(Numbering::FromOne).trim_end())
        } else {
            f.pad(&self.fen_for(Rules::STANDARD))
        }
    }
}

/// Reads as [`Game::parse`] does, under the standard rules.
impl FromStr for Game {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Game, ParseError> {
        Game::parse(Rules::STANDARD, text)
    }
}

/// The moves, such as `4453`, after the start's FEN unless that is the empty 7x6 board.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.packed_as(Rules::STANDARD, Numbering::FromOne))
    }
}
