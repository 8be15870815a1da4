//! A position with a right answer, and a person's try at it.

use fourline_core::{Game, MoveError};

/// What the side to move is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Goal {
    /// Any other move gives the win away.
    Win,
    /// Any other move loses.
    Save,
    /// The win is within three moves, and any other move takes longer. Only a game's own faults ask for this.
    WinQuickly,
    /// Any other move loses at once, or much sooner. Only a game's own faults ask for this.
    HoldOut,
}

impl Goal {
    /// The name in JSON, such as `save`.
    pub fn name(self) -> &'static str {
        ["win", "save", "win_quickly", "hold_out"][self as usize]
    }
}

/// A position, and the moves to find in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Exercise {
    /// The game up to the position.
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub game: Game,
    /// What is asked.
    pub goal: Goal,
    /// The moves to find and the replies, in turn. It begins and ends with a move to find.
    pub solution: Vec<usize>,
    /// Other moves that do as well, where the solution is one move. A puzzle from [`Puzzles`](crate::Puzzles) has none.
    pub also_right: Vec<usize>,
}

impl Exercise {
    /// Such as "X to move and win." `names` are the first and the second player's.
    pub fn task(&self, names: [&str; 2]) -> String {
        let mover = names[self.game.state().side_to_move().index()];
        let aim = ["win", "save the game", "win as fast as can be", "avoid a quick loss"][self.goal as usize];
        format!("{mover} to move and {aim}.")
    }

    /// Whether the solution can be played, and ends with a move to find.
    pub(crate) fn is_playable(&self) -> bool {
        self.solution.len() % 2 == 1 && Game::from_moves(self.game.state(), self.solution.iter().copied()).is_ok()
    }
}

/// What a move in an [`Attempt`] or a [`Drill`](crate::Drill) leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    /// It is right, and the other side has replied with this move.
    Reply(usize),
    /// It is right, and the last one.
    Finished,
    /// It is wrong, and has not been played.
    Wrong,
}

/// An exercise that is being solved.
#[derive(Clone, Debug)]
pub struct Attempt {
    exercise: Exercise,
    game: Game,
    is_clean: bool,
}

impl Attempt {
    /// No move has been tried yet.
    pub fn new(exercise: &Exercise) -> Attempt {
        Attempt { exercise: exercise.clone(), game: exercise.game.clone(), is_clean: true }
    }

    /// The game as far as it has been solved.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether there has been no wrong move and no help.
    pub fn is_clean(&self) -> bool {
        self.is_clean
    }

    /// The move to find now, if one is left. Asking for it counts as help.
    pub fn reveal(&mut self) -> Option<usize> {
        self.is_clean = false;
        self.rest().first().copied()
    }

    /// Tries a move. One that cannot be played is an error, and does not count.
    pub fn play(&mut self, choice: usize) -> Result<Response, MoveError> {
        let &[right, ref later @ ..] = self.rest() else { return Err(MoveError::GameOver) };
        let reply = later.first().copied();
        self.game.state().play(choice)?;
        if choice != right && !self.exercise.also_right.contains(&choice) {
            self.is_clean = false;
            return Ok(Response::Wrong);
        }
        self.game.play(choice)?;
        reply.map_or(Ok(Response::Finished), |reply| self.game.play(reply).map(|()| Response::Reply(reply)))
    }

    fn rest(&self) -> &[usize] {
        &self.exercise.solution[self.game.moves().len() - self.exercise.game.moves().len()..]
    }
}
