//! A position of either game.

use super::tictactoe::Grid;
use super::{MoveError, Outcome, Player, Position, Rules};

/// A legal position of either game. Whatever takes one also takes a [`Position`] or a [`Game`](crate::Game).
///
/// ```
/// use fourline::{Outcome, Player, Rules};
///
/// let state = [0, 3, 1, 4].into_iter().try_fold(Rules::TIC_TAC_TOE.start(), |state, cell| state.play(cell))?;
/// assert_eq!(state.to_string(), "XX1/OO1/3 x");
/// assert_eq!(state.play(2)?.outcome(), Some(Outcome::Win(Player::First)));
/// # Ok::<(), fourline::MoveError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State(Board);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Board {
    ConnectFour(Position),
    TicTacToe(Grid),
}

impl State {
    /// The game and its board.
    pub fn rules(&self) -> Rules {
        self.position().map_or(Rules::TIC_TAC_TOE, |position| position.size().into())
    }

    /// The Connect Four position, or `None` in tic-tac-toe.
    pub fn position(&self) -> Option<Position> {
        match self.0 {
            Board::ConnectFour(position) => Some(position),
            Board::TicTacToe(_) => None,
        }
    }

    /// The number of discs or marks on the board.
    pub fn plies(&self) -> u32 {
        match self.0 {
            Board::ConnectFour(position) => position.plies(),
            Board::TicTacToe(grid) => grid.plies(),
        }
    }

    /// The number of cells that have none.
    pub fn empty_cells(&self) -> u32 {
        let (width, height) = self.rules().shape();
        (width * height) as u32 - self.plies()
    }

    /// Whose turn it is, or would be in a finished game.
    pub fn side_to_move(&self) -> Player {
        Player::after_plies(self.plies())
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.0 {
            Board::ConnectFour(position) => position.outcome(),
            Board::TicTacToe(grid) => grid.outcome(),
        }
    }

    /// The moves that can be played, in order. A finished game has none.
    pub fn legal_moves(&self) -> impl Iterator<Item = usize> + use<> {
        self.children().map(|(choice, _)| choice)
    }

    /// The state after the side to move plays `choice`: a column, or a cell of tic-tac-toe.
    pub fn play(&self, choice: usize) -> Result<State, MoveError> {
        match self.0 {
            Board::ConnectFour(position) => position.play(choice).map(State::from),
            Board::TicTacToe(grid) => grid.play(choice).map(State::of_grid),
        }
    }

    /// The state with left and right swapped, which has the same score.
    ///
    /// ```
    /// let state = fourline::Rules::TIC_TAC_TOE.start().play(0)?.play(4)?.play(8)?;
    /// assert_eq!(state.mirrored().to_string(), "2X/1O1/X2 o");
    /// # Ok::<(), fourline::MoveError>(())
    /// ```
    pub fn mirrored(&self) -> State {
        match self.0 {
            Board::ConnectFour(position) => position.mirrored().into(),
            Board::TicTacToe(grid) => State::of_grid(grid.mirrored()),
        }
    }

    pub(crate) fn of_grid(grid: Grid) -> State {
        State(Board::TicTacToe(grid))
    }

    pub(crate) fn board(&self) -> Board {
        self.0
    }

    /// Each legal move, in order, with the state that it leads to.
    pub fn children(&self) -> impl Iterator<Item = (usize, State)> + use<> {
        let parent = *self;
        (0..self.rules().move_count()).filter_map(move |choice| Some((choice, parent.play(choice).ok()?)))
    }

    /// The same, with the columns from the centre outwards.
    pub(crate) fn likeliest_children(&self) -> Vec<(usize, State)> {
        match self.position() {
            Some(position) => position.children().map(|(column, child)| (column, child.into())).collect(),
            None => self.children().collect(),
        }
    }

    /// A number that this state shares with its mirror image, and with no other state of its game.
    #[doc(hidden)]
    pub fn canonical_key(&self) -> u128 {
        match self.0 {
            Board::ConnectFour(position) => position.canonical_key(),
            Board::TicTacToe(grid) => {
                let digit = |grid: Grid, cell| grid.mark(cell).map_or(0, |owner| 1 + owner.index() as u128);
                let key = |grid| (0..9).fold(0, |key, cell| 3 * key + digit(grid, cell));
                key(grid).min(key(grid.mirrored()))
            }
        }
    }
}

impl From<Position> for State {
    fn from(position: Position) -> State {
        State(Board::ConnectFour(position))
    }
}

impl From<&Position> for State {
    fn from(position: &Position) -> State {
        State::from(*position)
    }
}

impl From<&State> for State {
    fn from(state: &State) -> State {
        *state
    }
}
