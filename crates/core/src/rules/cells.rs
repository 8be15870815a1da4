//! A position cell by cell, as a screen or an array wants it.

use std::fmt;

use super::text::error::{ParseError, ParseErrorKind, syntax};
use super::tictactoe::{self, Grid};
use super::{Bits, Board, BoardSize, Geometry, Player, Position, Rules, Runtime, State};

/// A place on the board. It is shown as in chess: `a1` is the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Cell {
    /// From 0 at the left.
    pub column: usize,
    /// From 0 at the bottom.
    pub row: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ('a'..='z').nth(self.column).unwrap_or('?'), self.row.saturating_add(1))
    }
}

/// The tic-tac-toe move at a column and a row from the bottom left.
pub(crate) fn grid_cell(column: usize, row: usize) -> usize {
    3 * (2 - row) + column
}

impl State {
    /// The owner of a cell, if the cell exists and has one. Columns and rows count from 0, from the bottom left.
    pub fn disc(&self, column: usize, row: usize) -> Option<Player> {
        match self.board() {
            Board::ConnectFour(position) => position.disc(column, row),
            Board::TicTacToe(grid) => (column < 3 && row < 3).then(|| grid.mark(grid_cell(column, row)))?,
        }
    }

    /// The cell that a move fills, or `None` if it cannot be played.
    pub fn landing_cell(&self, choice: usize) -> Option<Cell> {
        self.play(choice).ok().map(|_| self.cell_of(choice))
    }

    /// The cells of every line that the winner has made, by column and then by row. There are none before a win.
    pub fn winning_cells(&self) -> Vec<Cell> {
        match self.board() {
            Board::ConnectFour(position) => {
                let geometry = position.geometry();
                let (mover, filled) = position.bits::<u128>();
                let lines = geometry.lines(mover ^ filled);
                self.cells_where(&|column, row| lines & geometry.cell(column, row) != 0)
            }
            Board::TicTacToe(grid) => self.cells_where(&|column, row| grid.is_in_winning_line(grid_cell(column, row))),
        }
    }

    /// The empty cells on which `player` would complete a line, whether or not they can be played yet.
    pub fn threats(&self, player: Player) -> Vec<Cell> {
        match self.board() {
            Board::ConnectFour(position) => {
                let geometry = position.geometry();
                let (mover, filled) = position.bits::<u128>();
                let threats =
                    geometry.threats(if player == self.side_to_move() { mover } else { mover ^ filled }, filled);
                self.cells_where(&|column, row| threats & geometry.cell(column, row) != 0)
            }
            Board::TicTacToe(grid) => self.cells_where(&|column, row| {
                self.disc(column, row).is_none() && grid.is_threat(player, grid_cell(column, row))
            }),
        }
    }

    /// The owner of every cell, in rows from the top left.
    pub fn to_cells(&self) -> Vec<Option<Player>> {
        let (width, height) = self.rules().shape();
        let Some(position) = self.position() else {
            return (0..9).map(|cell| self.disc(cell % 3, 2 - cell / 3)).collect();
        };
        // Disc by disc, since most boards are mostly empty.
        let mut cells = vec![None; width * height];
        let (geometry, (mover, filled), side) = (position.geometry(), position.bits::<u128>(), self.side_to_move());
        for disc in filled.cells() {
            let column = geometry.column_of(disc);
            let row = disc.trailing_zeros() as usize - column * (height + 1);
            cells[(height - 1 - row) * width + column] = Some(if mover & disc != 0 { side } else { side.opponent() });
        }
        cells
    }

    /// Reads what [`to_cells`](Self::to_cells) gives. A floating disc, wrong counts or play after a win is an error.
    pub fn from_cells(rules: Rules, cells: &[Option<Player>]) -> Result<State, ParseError> {
        validate(rules, cells, None)
    }

    /// [`landing_cell`](Self::landing_cell) for a move that is known to be legal.
    #[doc(hidden)]
    pub fn cell_of(&self, choice: usize) -> Cell {
        match self.position() {
            Some(position) => Cell { column: choice, row: position.column_height(choice) },
            None => Cell { column: choice % 3, row: 2 - choice / 3 },
        }
    }

    fn cells_where(&self, is_wanted: &dyn Fn(usize, usize) -> bool) -> Vec<Cell> {
        let (width, height) = self.rules().shape();
        let cells = (0..width).flat_map(|column| (0..height).map(move |row| Cell { column, row }));
        cells.filter(|cell| is_wanted(cell.column, cell.row)).collect()
    }
}

impl Position {
    /// The cells of every line that the winner has made, by column and then by row.
    ///
    /// ```
    /// let position: fourline::Position = "1212121".parse()?;
    /// let names: Vec<String> = position.winning_cells().iter().map(ToString::to_string).collect();
    /// assert_eq!(names, ["a1", "a2", "a3", "a4"]);
    /// # Ok::<(), fourline::ParseError>(())
    /// ```
    pub fn winning_cells(&self) -> Vec<Cell> {
        State::from(self).winning_cells()
    }

    /// The empty cells on which `player` would complete a line, whether or not they can be played yet.
    pub fn threats(&self, player: Player) -> Vec<Cell> {
        State::from(self).threats(player)
    }

    /// The owner of every cell, in rows from the top left.
    pub fn to_cells(&self) -> Vec<Option<Player>> {
        State::from(self).to_cells()
    }

    /// Reads what [`to_cells`](Self::to_cells) gives. A floating disc, wrong counts or play after a win is an error.
    pub fn from_cells(size: BoardSize, cells: &[Option<Player>]) -> Result<Position, ParseError> {
        State::from_cells(size.into(), cells)?.try_into()
    }
}

impl TryFrom<State> for Position {
    type Error = ParseError;

    fn try_from(state: State) -> Result<Position, ParseError> {
        state.position().ok_or_else(|| ParseErrorKind::Rules.error("a 3x3 board is tic-tac-toe, not Connect Four"))
    }
}

/// `cells` are in rows from the top left, and `side` is who the source says is to move.
pub(super) fn validate(rules: Rules, cells: &[Option<Player>], side: Option<Player>) -> Result<State, ParseError> {
    let (width, height) = rules.shape();
    if cells.len() != width * height {
        return Err(syntax(format!("there are {} cells, and {rules} has {}", cells.len(), width * height)));
    }
    validate_discs(rules, discs_of(rules, |index| cells[index].map(Player::index)), side)
}

/// Each side's cells as bits. `owner` takes a cell's place in rows from the top left, and gives the side's index.
pub(super) fn discs_of(rules: Rules, owner: impl Fn(usize) -> Option<usize>) -> [u128; 2] {
    let (width, height) = rules.shape();
    let mut discs = [0; 2];
    for row in 0..height {
        for column in 0..width {
            if let Some(side) = owner((height - 1 - row) * width + column) {
                discs[side] |=
                    1 << if rules.size().is_some() { column * (height + 1) + row } else { grid_cell(column, row) };
            }
        }
    }
    discs
}

/// `discs` are the first and the second player's, from [`discs_of`].
pub(super) fn validate_discs(rules: Rules, discs: [u128; 2], side: Option<Player>) -> Result<State, ParseError> {
    let Some(size) = rules.size() else {
        check_turns(discs, discs.map(|marks| tictactoe::has_line(marks as u16)), side)?;
        return Ok(State::of_grid(Grid::from_marks(discs[0] as u16, discs[1] as u16)));
    };
    let geometry = Runtime::<u128>::new(size);
    let filled = discs[0] | discs[1];
    let floating = filled & !(filled << 1) & !geometry.bottom();
    if floating != 0 {
        let column = geometry.column_of(floating);
        let cell = Cell { column, row: floating.trailing_zeros() as usize - column * (size.height() + 1) };
        return Err(ParseErrorKind::Floating(cell).error(format!("the disc on {cell} is floating")));
    }
    check_turns(discs, discs.map(|discs| Position::has_line(size, discs)), side)?;
    Ok(Position::from_discs(size, discs[0], discs[1]).map_err(|cause| ParseErrorKind::Unreachable.error(cause))?.into())
}

fn check_turns(discs: [u128; 2], has_line: [bool; 2], claimed: Option<Player>) -> Result<(), ParseError> {
    let [first, second] = discs.map(u128::count_ones);
    let side = Player::after_plies(first + second);
    if first != second && first != second + 1 {
        Err(ParseErrorKind::WrongCounts
            .error(format!("wrong counts: the first player has {first} discs and the second has {second}")))
    } else if has_line == [true, true] {
        Err(ParseErrorKind::Unreachable.error("there are two winners"))
    } else if claimed.is_some_and(|claimed| claimed != side) {
        Err(ParseErrorKind::WrongTurn.error(format!("wrong side to move: by the discs it is the turn of {side}")))
    } else if has_line[side.index()] {
        Err(ParseErrorKind::Unreachable.error(format!("play went on after {side} had won")))
    } else {
        Ok(())
    }
}
