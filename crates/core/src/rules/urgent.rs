//! The moves that win at once, and those that do not lose at once.

use super::{Bits, Board, Geometry, Player, Position, State, grid_cell, with_geometry};

impl State {
    /// The moves with which `player` would complete a line now, if it were their turn. A finished game has none.
    ///
    /// ```
    /// use fourline::{Player, State};
    ///
    /// let state: State = "27374".parse()?;
    /// assert_eq!(Vec::from_iter(state.winning_moves(Player::First)), [0, 4]);
    /// assert_eq!(state.safe_moves().count(), 0);
    /// # Ok::<(), fourline::ParseError>(())
    /// ```
    pub fn winning_moves(&self, player: Player) -> impl Iterator<Item = usize> + use<> {
        moves_in(match self.board() {
            _ if self.outcome().is_some() => 0,
            Board::ConnectFour(position) => {
                with_geometry!(position.size(), |it| winning_columns(it, &position, player))
            }
            Board::TicTacToe(_) => self.threats(player).iter().map(|cell| 1 << grid_cell(cell.column, cell.row)).sum(),
        })
    }

    /// The moves after which the opponent cannot win at once. One that ends the game is among them.
    pub fn safe_moves(&self) -> impl Iterator<Item = usize> + use<> {
        let opponent = self.side_to_move().opponent();
        moves_in(match self.board() {
            _ if self.outcome().is_some() => 0,
            Board::ConnectFour(position) => with_geometry!(position.size(), |it| safe_columns(it, &position)),
            Board::TicTacToe(_) => {
                let safe = self.children().filter(|(_, child)| child.winning_moves(opponent).next().is_none());
                safe.map(|(cell, _)| 1 << cell).sum()
            }
        })
    }
}

fn winning_columns<G: Geometry>(geometry: G, position: &Position, player: Player) -> u64 {
    let (mover, filled) = position.bits::<G::Bits>();
    let discs = if player == position.side_to_move() { mover } else { mover ^ filled };
    columns_of(geometry, geometry.threats(discs, filled) & geometry.playable(filled))
}

fn safe_columns<G: Geometry>(geometry: G, position: &Position) -> u64 {
    let (mover, filled) = position.bits::<G::Bits>();
    let safe = geometry.safe_moves(filled, geometry.threats(mover ^ filled, filled));
    columns_of(geometry, safe) | winning_columns(geometry, position, position.side_to_move())
}

/// A bit for the column of each of `cells`.
fn columns_of<G: Geometry>(geometry: G, cells: G::Bits) -> u64 {
    cells.cells().map(|cell| 1 << geometry.column_of(cell)).sum()
}

fn moves_in(set: u64) -> impl Iterator<Item = usize> {
    set.cells().map(|bit| bit.trailing_zeros() as usize)
}
