//! Which game is played, and on what board.

use std::fmt;
use std::str::FromStr;

use super::tictactoe::{self, Grid};
use super::{BoardSize, LINE_LENGTHS, Position, SizeError, State};

/// A game and its board: Connect Four of some size, or tic-tac-toe.
///
/// ```
/// use fourline::Rules;
///
/// let rules = Rules::connect_four("9x7".parse()?);
/// assert_eq!(rules.start().legal_moves().count(), 9);
/// assert_eq!(Rules::TIC_TAC_TOE.to_string(), "tic-tac-toe");
/// # Ok::<(), fourline::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    /// `None` for tic-tac-toe.
    size: Option<BoardSize>,
}

impl Rules {
    /// Connect Four on the 7x6 board.
    pub const STANDARD: Rules = Rules::connect_four(BoardSize::STANDARD);
    /// Tic-tac-toe. Its moves are the cells 0 to 8, in rows from the top left.
    pub const TIC_TAC_TOE: Rules = Rules { size: None };
    /// Every [`game_name`](Self::game_name).
    pub const GAME_NAMES: [&str; 2] = ["cfour", "tictactoe"];

    /// Connect Four on a board of this size.
    pub const fn connect_four(size: BoardSize) -> Rules {
        Rules { size: Some(size) }
    }

    /// The Connect Four board, or `None` for tic-tac-toe.
    pub fn size(self) -> Option<BoardSize> {
        self.size
    }

    /// The width and the height of either game's board.
    pub fn shape(self) -> (usize, usize) {
        self.size.map_or((3, 3), |size| (size.width(), size.height()))
    }

    /// The length of a line in either game.
    pub fn connect(self) -> usize {
        self.size.map_or(3, BoardSize::connect)
    }

    /// The same game and board with lines of `length`, as [`BoardSize::with_connect`] allows. In tic-tac-toe it must be 3.
    ///
    /// ```
    /// use fourline::Rules;
    ///
    /// assert_eq!(Rules::STANDARD.with_connect(5)?.to_string(), "7x6 Connect Five");
    /// assert!(Rules::TIC_TAC_TOE.with_connect(4).is_err());
    /// # Ok::<(), fourline::SizeError>(())
    /// ```
    pub fn with_connect(self, length: usize) -> Result<Rules, SizeError> {
        match self.size {
            Some(size) => size.with_connect(length).map(Rules::connect_four),
            None if length == self.connect() => Ok(self),
            None => Err(SizeError::of_tic_tac_toe_line()),
        }
    }

    /// Moves are numbers below this: columns, or the cells of tic-tac-toe.
    pub fn move_count(self) -> usize {
        self.size.map_or(tictactoe::CELLS, BoardSize::width)
    }

    /// The empty board.
    pub fn start(self) -> State {
        self.size.map_or(State::of_grid(Grid::default()), |size| Position::new(size).into())
    }

    /// The Connect Four board; for tic-tac-toe, the default one.
    #[doc(hidden)]
    pub fn board(self) -> BoardSize {
        self.size.unwrap_or_default()
    }
}

/// The names in flags, records and other programs' options.
impl Rules {
    /// The rules of the game with this [name](Self::game_name), in any letter case. Tic-tac-toe ignores `size`.
    pub fn named(game: &str, size: BoardSize) -> Option<Rules> {
        [Rules::connect_four(size), Rules::TIC_TAC_TOE]
            .into_iter()
            .find(|rules| rules.game_name().eq_ignore_ascii_case(game))
    }

    /// `cfour` or `tictactoe`.
    pub fn game_name(self) -> &'static str {
        Rules::GAME_NAMES[usize::from(self == Rules::TIC_TAC_TOE)]
    }

    /// Whether the game's name is enough to tell another program the board.
    #[doc(hidden)]
    pub fn is_usual_board(self) -> bool {
        self.board().with_connect(4) == Ok(BoardSize::STANDARD)
    }

    /// The width and the height, such as `7x6`, without the length of a line.
    pub fn board_name(self) -> String {
        format!("{}x{}", self.shape().0, self.shape().1)
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::STANDARD
    }
}

impl From<BoardSize> for Rules {
    fn from(size: BoardSize) -> Rules {
        Rules::connect_four(size)
    }
}

/// Reads a [`BoardSize`], or `tictactoe` or `3x3`.
impl FromStr for Rules {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Rules, SizeError> {
        if ["tictactoe", "3x3", "3x3c3"].contains(&text) {
            Ok(Rules::TIC_TAC_TOE)
        } else {
            text.parse().map(Rules::connect_four)
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.size {
            Some(size) => {
                let length = ["Three", "Four", "Five", "Six", "Seven", "Eight"][size.connect() - LINE_LENGTHS.start()];
                write!(f, "{}x{} Connect {length}", size.width(), size.height())
            }
            None => f.write_str("tic-tac-toe"),
        }
    }
}
