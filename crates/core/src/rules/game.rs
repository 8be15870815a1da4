//! A starting position and the moves played from it.

use super::{MoveError, Player, Rules, State};

/// A game with its history: where it began, and each move since.
///
/// ```
/// use fourline::{Game, Rules};
///
/// let mut game = Game::new(Rules::STANDARD);
/// for column in [3, 3, 4, 2] {
///     game.play(column)?;
/// }
/// assert_eq!(game.to_string(), "4453");
/// assert_eq!(game.undo(), Some(2));
/// assert_eq!(game, "445".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    moves: Vec<usize>,
    /// The start, and the state after each move.
    states: Vec<State>,
    is_swapped: bool,
}

impl Game {
    /// How a [swap](Self::swap) is written among the moves.
    pub const SWAP: &str = "swap";

    /// A game on the empty board.
    pub fn new(rules: Rules) -> Game {
        Game::from_state(rules.start())
    }

    /// A game that begins at `start`.
    pub fn from_state(start: impl Into<State>) -> Game {
        Game { moves: Vec::new(), states: vec![start.into()], is_swapped: false }
    }

    /// A game that begins at `start`, with `moves` played.
    pub fn from_moves(start: impl Into<State>, moves: impl IntoIterator<Item = usize>) -> Result<Game, MoveError> {
        let mut game = Game::from_state(start);
        moves.into_iter().try_for_each(|choice| game.play(choice))?;
        Ok(game)
    }

    /// Where the game began.
    pub fn start(&self) -> &State {
        &self.states[0]
    }

    /// Where the game stands now.
    pub fn state(&self) -> &State {
        &self.states[self.moves.len()]
    }

    /// The moves so far.
    pub fn moves(&self) -> &[usize] {
        &self.moves
    }

    /// The start, and the state after each move.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// Plays a move. One that is refused changes nothing.
    pub fn play(&mut self, choice: usize) -> Result<(), MoveError> {
        let next = self.state().play(choice)?;
        self.push(choice, next);
        Ok(())
    }

    /// Whether the one disc on the board is the game's first move, and nobody has swapped yet.
    pub fn can_swap(&self) -> bool {
        self.moves.len() == 1 && self.start().plies() == 0 && !self.is_swapped
    }

    /// The second player takes the first disc as its own, and its opponent moves next. So the two change sides, while
    /// the board and the list of [`moves`](Self::moves) stay as they are.
    ///
    /// ```
    /// use fourline::{Game, Player};
    ///
    /// let mut game: Game = "4".parse()?;
    /// game.swap()?;
    /// game.play(2)?;
    /// assert_eq!(game.player_of(Player::First), Player::Second);
    /// assert_eq!((game.to_string(), game.packed()), ("4 swap 3".into(), "43".into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn swap(&mut self) -> Result<(), MoveError> {
        self.can_swap().then(|| self.is_swapped = true).ok_or(MoveError::Swap)
    }

    /// Whether the game has a [swap](Self::swap).
    pub fn is_swapped(&self) -> bool {
        self.is_swapped
    }

    /// Who has the discs of `side`: the player who began the game, or the other. It also gives a player's side.
    pub fn player_of(&self, side: Player) -> Player {
        if self.is_swapped { side.opponent() } else { side }
    }

    /// Takes back the last move and returns it, or `None` at the start. A swap goes with the first move.
    pub fn undo(&mut self) -> Option<usize> {
        self.is_swapped &= self.moves.len() > 1;
        self.moves.pop().inspect(|_| _ = self.states.pop())
    }

    /// Takes back all but the first `moves` moves.
    pub fn truncate(&mut self, moves: usize) {
        while self.moves.len() > moves {
            self.undo();
        }
    }

    /// Each move with the state before it.
    pub fn played(&self) -> impl DoubleEndedIterator<Item = (State, usize)> + ExactSizeIterator {
        self.states.iter().copied().zip(self.moves.iter().copied())
    }

    pub(super) fn set_swapped(&mut self, is_swapped: bool) {
        self.is_swapped = is_swapped;
    }

    /// A game that begins at `start`, with room for so many `moves`.
    pub(super) fn with_room(start: impl Into<State>, moves: usize) -> Game {
        let mut states = Vec::with_capacity(moves + 1);
        states.push(start.into());
        Game { moves: Vec::with_capacity(moves), states, is_swapped: false }
    }

    /// Plays columns of Connect Four, and returns false at one that cannot be played.
    pub(super) fn play_all(&mut self, columns: impl Iterator<Item = usize>) -> bool {
        self.state()
            .position()
            .and_then(|start| start.play_all(columns, |column, next| self.push(column, next.into())))
            .is_some()
    }

    #[inline]
    pub(super) fn push(&mut self, choice: usize, next: State) {
        self.moves.push(choice);
        self.states.push(next);
    }
}

impl Default for Game {
    fn default() -> Game {
        Game::new(Rules::STANDARD)
    }
}

impl From<&Game> for State {
    fn from(game: &Game) -> State {
        *game.state()
    }
}
