//! A position of either game, and the ways to write one down.
//!
//! A move is a number from 0: a Connect Four column from the left, or a tic-tac-toe cell in rows from the top left.

mod diagram;
mod fen;
mod history;
mod notation;
mod perft;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use history::History;
pub(crate) use notation::{Notation, Numbering, pack_moves};
pub(crate) use perft::perft_report;

use crate::board::{BoardSize, Geometry, MoveError, Position};
use crate::game::{Outcome, Player};
use crate::tictactoe::{self, Grid};

/// Text that is not a legal position. The message names the move or the fault.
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

/// Which game is played, and on what board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rules {
    ConnectFour(BoardSize),
    TicTacToe,
}

impl Rules {
    pub const STANDARD: Rules = Rules::ConnectFour(BoardSize::STANDARD);
    pub const GAME_NAMES: [&str; 2] = ["cfour", "tictactoe"];

    pub fn named(game: &str, size: BoardSize) -> Option<Rules> {
        [Rules::ConnectFour(size), Rules::TicTacToe]
            .into_iter()
            .find(|rules| rules.game_name().eq_ignore_ascii_case(game))
    }

    pub fn game_name(self) -> &'static str {
        Rules::GAME_NAMES[usize::from(self == Rules::TicTacToe)]
    }

    /// The Connect Four board; for tic-tac-toe, the default one.
    pub fn board(self) -> BoardSize {
        if let Rules::ConnectFour(size) = self { size } else { BoardSize::STANDARD }
    }

    /// Whether the game's name is enough to tell another program the board.
    pub fn is_usual_board(self) -> bool {
        self.board() == BoardSize::STANDARD
    }

    pub fn board_name(self) -> String {
        format!("{}x{}", self.shape().0, self.shape().1)
    }

    pub fn start(self) -> State {
        match self {
            Rules::ConnectFour(size) => State::ConnectFour(Position::new(size)),
            Rules::TicTacToe => State::TicTacToe(Grid::default()),
        }
    }

    /// Width and height.
    pub fn shape(self) -> (usize, usize) {
        match self {
            Rules::ConnectFour(size) => (size.width(), size.height()),
            Rules::TicTacToe => (3, 3),
        }
    }

    /// The number of columns, or of cells.
    pub fn move_count(self) -> usize {
        match self {
            Rules::ConnectFour(size) => size.width(),
            Rules::TicTacToe => tictactoe::CELLS,
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rules::ConnectFour(size) => write!(f, "{size} Connect Four"),
            Rules::TicTacToe => f.write_str("tic-tac-toe"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum State {
    ConnectFour(Position),
    TicTacToe(Grid),
}

/// The tic-tac-toe cell at a column and a row from the bottom left.
fn grid_cell(column: usize, row: usize) -> usize {
    3 * (2 - row) + column
}

impl State {
    pub fn rules(&self) -> Rules {
        match self {
            State::ConnectFour(position) => Rules::ConnectFour(position.size()),
            State::TicTacToe(_) => Rules::TicTacToe,
        }
    }

    pub fn plies(&self) -> u32 {
        match self {
            State::ConnectFour(position) => position.plies(),
            State::TicTacToe(grid) => grid.plies(),
        }
    }

    pub fn position(&self) -> Option<Position> {
        match self {
            State::ConnectFour(position) => Some(*position),
            State::TicTacToe(_) => None,
        }
    }

    pub fn empty_cells(&self) -> u32 {
        let (width, height) = self.rules().shape();
        (width * height) as u32 - self.plies()
    }

    pub fn side_to_move(&self) -> Player {
        Player::after_plies(self.plies())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            State::ConnectFour(position) => position.outcome(),
            State::TicTacToe(grid) => grid.outcome(),
        }
    }

    pub fn play(&self, choice: usize) -> Result<State, MoveError> {
        match self {
            State::ConnectFour(position) => position.play(choice).map(State::ConnectFour),
            State::TicTacToe(grid) => grid.play(choice).map(State::TicTacToe),
        }
    }

    /// Each legal move, in order, with the state that it leads to.
    pub fn children(&self) -> impl Iterator<Item = (usize, State)> + use<> {
        let parent = *self;
        (0..self.rules().move_count()).filter_map(move |choice| Some((choice, parent.play(choice).ok()?)))
    }

    /// The column and row, from the bottom left, that a move fills.
    pub fn square_of(&self, choice: usize) -> (usize, usize) {
        match self {
            State::ConnectFour(position) => (choice, position.column_height(choice)),
            State::TicTacToe(_) => (choice % 3, 2 - choice / 3),
        }
    }

    pub fn owner(&self, column: usize, row: usize) -> Option<Player> {
        match self {
            State::ConnectFour(position) => position.disc(column, row),
            State::TicTacToe(grid) => grid.mark(grid_cell(column, row)),
        }
    }

    pub fn is_in_winning_line(&self, column: usize, row: usize) -> bool {
        match self {
            State::ConnectFour(position) => {
                let (geometry, (mover, filled)) = (position.geometry(), position.bits::<u128>());
                geometry.fours(mover ^ filled) & geometry.cell(column, row) != 0
            }
            State::TicTacToe(grid) => grid.is_in_winning_line(grid_cell(column, row)),
        }
    }

    /// A number that this state shares with its mirror image, and with no other state of its game.
    pub fn canonical_key(&self) -> u128 {
        match self {
            State::ConnectFour(position) => position.canonical_key(),
            State::TicTacToe(grid) => {
                let digit = |cell| grid.mark(cell).map_or(0, |owner| 1 + owner.index() as u128);
                let key = |cells: [usize; 9]| cells.into_iter().fold(0, |key, cell| 3 * key + digit(cell));
                key([0, 1, 2, 3, 4, 5, 6, 7, 8]).min(key([2, 1, 0, 5, 4, 3, 8, 7, 6]))
            }
        }
    }
}
