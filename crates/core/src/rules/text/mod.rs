//! Positions, moves and games as text.

mod arrays;
mod conventions;
mod diagram;
mod discs;
mod drawing;
pub(super) mod error;
mod fen;
mod link;
mod list;
mod move_list;
mod notation;
mod number;
mod parse;
pub mod pgn;
mod pgn_tokens;
mod pgn_variations;
mod sides;
mod symbols;

use std::fmt;
use std::str::FromStr;

pub use arrays::ArrayReader;
pub use conventions::{CellOrder, Conventions};
pub use discs::is_list_of_cells;
pub use drawing::DrawnLine;
pub use error::{ParseError, ParseErrorKind};
pub use list::{begins_list, is_quote};
pub use move_list::{are_thousands, is_one_move, move_words};
pub use notation::{Notation, Numbering};
pub use number::{Float, is_digits, read_float, whole_number};
pub use parse::{Form, Reading, is_one_position};
pub use sides::{First, Opener, Side, as_if_one_began};
pub use symbols::{Symbol, read_side};

use super::{BoardSize, Game, Position, Rules, State};

/// Users' text with `blank` for each control character but the `kept` ones. One that would turn the rest of a line round
/// is spelt out.
pub fn harmless(text: &str, blank: char, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match character {
            '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => shown.extend(character.escape_unicode()),
            _ if character.is_control() && !kept.contains(&character) => shown.push(blank),
            _ => shown.push(character),
        }
    }
    shown
}

/// Users' text for a terminal or a tag, on one line.
pub fn one_line(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic());
    if is_plain { text.to_owned() } else { harmless(text, ' ', &[]) }
}

/// Users' text as it is shown in a message: quoted, on one line and of bounded length.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let mut shown = harmless(&String::from_iter(text.chars().take(SHOWN)), '?', &[]);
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

    /// The position as [a FEN](State::fen).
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

/// The FEN; or with `{:#}`, a diagram.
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

/// The FEN; or with `{:#}`, a diagram.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() { f.write_str(self.plain_diagram(Numbering::FromOne).trim_end()) } else { f.pad(&self.fen()) }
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
        let mut text = self.packed_as(Rules::STANDARD, Numbering::FromOne);
        if self.is_swapped() {
            // The text ends with a character for each move.
            let after_first = text.len() + 1 - self.moves().len();
            text.insert_str(after_first, &format!(" {} ", Game::SWAP));
        }
        f.pad(text.trim_end())
    }
}
