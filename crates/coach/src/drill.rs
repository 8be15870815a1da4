//! Holding the first player's win on 7x6, against each first reply.

use fourline_core::{Analysis, Game, Wdl};

use crate::finder::reaches;
use crate::{CoachError, Response};

/// One game of the opening drill. The player begins, and must keep the win for [`MOVES`](Self::MOVES) moves.
#[derive(Clone, Debug)]
pub struct Drill {
    defence: usize,
    game: Game,
    random: fastrand::Rng,
    is_clean: bool,
}

impl Drill {
    /// How many moves the player makes, unless the game is won sooner.
    pub const MOVES: usize = 10;
    /// The replies to the centre column, from the centre outwards.
    pub const DEFENCES: [usize; 7] = [3, 2, 4, 1, 5, 0, 6];

    /// The other side begins with `defence`, and then holds out longest. `seed` picks among equal moves.
    pub fn new(defence: usize, seed: u64) -> Drill {
        Drill { defence, game: Game::default(), random: fastrand::Rng::with_seed(seed), is_clean: true }
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The other side's first move.
    pub fn defence(&self) -> usize {
        self.defence
    }

    /// Whether there has been no wrong move and no help.
    pub fn is_clean(&self) -> bool {
        self.is_clean
    }

    /// A fastest win from here. Asking for it counts as help.
    pub fn reveal(&mut self, analysis: &mut Analysis) -> Option<usize> {
        self.is_clean = false;
        analysis.best_moves(&self.game).first().copied()
    }

    /// Tries a move. Any that keeps the win is right.
    pub fn play(&mut self, choice: usize, analysis: &mut Analysis) -> Result<Response, CoachError> {
        let after = self.game.state().play(choice)?;
        if !reaches(&after, Wdl::Win, analysis).ok_or(CoachError::Stopped)? {
            self.is_clean = false;
            return Ok(Response::Wrong);
        }
        let own_moves = self.game.moves().len() / 2 + 1;
        if own_moves >= Drill::MOVES || after.outcome().is_some() {
            self.game.play(choice)?;
            return Ok(Response::Finished);
        }
        let replies = if own_moves == 1 { vec![self.defence] } else { analysis.best_moves(after) };
        let reply = replies.into_iter().max_by_key(|_| self.random.u32(..)).ok_or(CoachError::Stopped)?;
        after.play(reply)?;
        self.game.play(choice)?;
        self.game.play(reply)?;
        Ok(Response::Reply(reply))
    }
}
