use super::{Bits, BoardSize, Geometry, Lanes, Runtime, with_geometry};
use crate::rules::{Outcome, Player};

/// A legal Connect Four position. Columns and rows count from 0, from the bottom left.
///
/// ```
/// use fourline::{Outcome, Player, Position};
///
/// let position: Position = "121212".parse()?;
/// assert_eq!(position.play(0)?.outcome(), Some(Outcome::Win(Player::First)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The discs of the side to move.
    mover: u128,
    filled: u128,
    size: BoardSize,
    /// Whether the last move made a line.
    won: bool,
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The game has ended.
    #[error("the game is already over")]
    GameOver,
    /// The board has no such column.
    #[error("it is off the board")]
    OffBoard,
    /// The column has no room.
    #[error("the column is full")]
    ColumnFull,
    /// The tic-tac-toe cell has a mark.
    #[error("the cell is taken")]
    CellTaken,
    /// It is too early or too late for [`Game::swap`](crate::Game::swap).
    #[error("only the second move of a game can be a swap")]
    Swap,
}

impl Position {
    /// The empty board of this size.
    pub fn new(size: BoardSize) -> Position {
        Position { size, ..Position::default() }
    }

    /// The size of the board.
    pub fn size(&self) -> BoardSize {
        self.size
    }

    /// The number of discs on the board.
    pub fn plies(&self) -> u32 {
        self.filled.count_ones()
    }

    /// Whose turn it is, or would be in a finished game.
    pub fn side_to_move(&self) -> Player {
        Player::after_plies(self.plies())
    }

    /// The owner of the disc in a cell, if the cell exists and has one.
    pub fn disc(&self, column: usize, row: usize) -> Option<Player> {
        if column >= self.size.width() || row >= self.size.height() {
            return None;
        }
        let cell = self.geometry().cell(column, row);
        let side = self.side_to_move();
        (self.filled & cell != 0).then(|| if self.mover & cell != 0 { side } else { side.opponent() })
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        if self.won {
            Some(Outcome::Win(self.side_to_move().opponent()))
        } else {
            (self.empty_cells() == 0).then_some(Outcome::Draw)
        }
    }

    /// The columns that can be played, from the left. A finished game has none.
    pub fn legal_moves(&self) -> impl Iterator<Item = usize> + use<> {
        let geometry = self.geometry();
        let playable = if self.won { 0 } else { geometry.playable(self.filled) };
        playable.cells().map(move |cell| geometry.column_of(cell))
    }

    /// The position after the side to move drops a disc in `column`.
    pub fn play(&self, column: usize) -> Result<Position, MoveError> {
        if self.outcome().is_some() {
            return Err(MoveError::GameOver);
        }
        if column >= self.size.width() {
            return Err(MoveError::OffBoard);
        }
        with_geometry!(self.size, |geometry| self.drop_disc(geometry, column))
    }

    /// Plays `columns`, far quicker than one call of [`play`](Self::play) each, and gives `visit` each with the position
    /// after it. `None` if one cannot be played.
    #[doc(hidden)]
    #[inline]
    pub fn play_all(
        &self,
        mut columns: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, Position),
    ) -> Option<Position> {
        let mut position = *self;
        with_geometry!(self.size, |geometry| columns.all(|column| {
            let next = (!position.won && column < self.size.width()).then(|| position.drop_disc(geometry, column));
            let Some(Ok(next)) = next else { return false };
            position = next;
            visit(column, next);
            true
        }))
        .then_some(position)
    }

    #[inline(always)]
    fn drop_disc<G: Geometry>(&self, geometry: G, column: usize) -> Result<Position, MoveError> {
        let (mover, filled) = self.bits::<G::Bits>();
        let cell = geometry.playable(filled) & geometry.column(column);
        if !cell.any() {
            return Err(MoveError::ColumnFull);
        }
        let won = geometry.has_line(mover | cell);
        Ok(Position { mover: (mover ^ filled).into(), filled: (filled | cell).into(), size: self.size, won })
    }

    pub(crate) fn has_line(size: BoardSize, discs: u128) -> bool {
        with_geometry!(size, |geometry| geometry.has_line(Bits::narrow(discs)))
    }

    /// Builds a position from each player's discs, which must rest on each other and be in turn. Fails if the last
    /// move cannot have led to it.
    pub(crate) fn from_discs(size: BoardSize, first: u128, second: u128) -> Result<Position, &'static str> {
        let filled = first | second;
        let (mover, last) = if filled.count_ones().is_multiple_of(2) { (first, second) } else { (second, first) };
        let mut last_moves = (last & !(filled >> 1)).cells().peekable();
        if filled != 0 && last_moves.peek().is_none() {
            return Err("the player who moved last has no disc on top of a column");
        }
        let won = Position::has_line(size, last);
        if won && last_moves.all(|cell| Position::has_line(size, last ^ cell)) {
            return Err("play went on after the game was won");
        }
        Ok(Position { mover, filled, size, won })
    }

    /// The reverse of [`bits`](Self::bits), for a game that is not won.
    pub(crate) fn from_bits(size: BoardSize, mover: impl Bits, filled: impl Bits) -> Position {
        Position { mover: mover.into(), filled: filled.into(), size, won: false }
    }

    pub(crate) fn geometry(&self) -> Runtime<u128> {
        Runtime::new(self.size)
    }

    /// The discs of the side to move, and all discs.
    pub(crate) fn bits<B: Bits>(&self) -> (B, B) {
        (B::narrow(self.mover), B::narrow(self.filled))
    }

    /// The number of cells that have no disc.
    pub fn empty_cells(&self) -> u32 {
        self.size.cells() - self.plies()
    }

    pub(crate) fn column_height(&self, column: usize) -> usize {
        (self.filled & self.geometry().column(column)).count_ones() as usize
    }

    /// Each legal move with the position that it leads to, centre first.
    pub(crate) fn children(&self) -> impl Iterator<Item = (usize, Position)> + use<> {
        let parent = *self;
        self.size.centre_first().filter_map(move |column| Some((column, parent.play(column).ok()?)))
    }

    /// The positions that lead to this one in a move. It must not be won.
    pub(crate) fn parents(&self) -> impl Iterator<Item = Position> + use<> {
        let last = self.mover ^ self.filled;
        let Position { filled, size, .. } = *self;
        (last & !(filled >> 1)).cells().map(move |cell| Position::from_bits(size, last ^ cell, filled ^ cell))
    }

    pub(crate) fn key(&self) -> u128 {
        self.geometry().key(self.mover, self.filled)
    }

    /// The position that has this key, if there is one.
    pub(crate) fn from_key(size: BoardSize, key: u128) -> Option<Position> {
        let geometry = Runtime::<u128>::new(size);
        let stride = size.height() + 1;
        let mut filled = 0;
        for column in 0..size.width() {
            let height = (key >> (column * stride) & ((1 << stride) - 1)).checked_ilog2()?;
            filled |= ((1 << height) - 1) << (column * stride);
        }
        let mover = key & filled;
        let is_legal = mover.count_ones() == filled.count_ones() / 2 && geometry.lines(mover) == 0;
        is_legal.then(|| Position { mover, filled, size, won: geometry.lines(mover ^ filled) != 0 })
    }

    /// The key that this position shares with its mirror image, and with no other position.
    pub(crate) fn canonical_key(&self) -> u128 {
        with_geometry!(self.size, |geometry| self.smaller_key(geometry))
    }

    fn smaller_key<G: Geometry>(&self, geometry: G) -> u128 {
        let (mover, filled) = self.bits::<G::Bits>();
        let key = geometry.key(mover, filled);
        u128::min(key.into(), geometry.mirror(key).into())
    }

    /// The position with left and right swapped, which has the same score.
    pub fn mirrored(&self) -> Position {
        let geometry = self.geometry();
        Position { mover: geometry.mirror(self.mover), filled: geometry.mirror(self.filled), ..*self }
    }
}
