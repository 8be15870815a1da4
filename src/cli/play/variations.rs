//! The game on the board, with the moves that were taken back and the lines that were left.

use crate::Game;

/// How many lines that were left are kept.
const KEPT: usize = 20;

pub(super) struct Variations {
    game: Game,
    /// `game`, and then the moves that `redo` plays.
    longest: Game,
    /// The oldest first.
    pub left: Vec<Game>,
}

pub(super) fn leads_to(short: &Game, long: &Game) -> bool {
    let is_before_swap = short.moves().is_empty() || short.can_swap();
    let swaps_alike = short.is_swapped() == long.is_swapped() || is_before_swap;
    short.start() == long.start() && long.moves().starts_with(short.moves()) && swaps_alike
}

impl Variations {
    pub fn new(game: Game) -> Variations {
        Variations { longest: game.clone(), game, left: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn longest(&self) -> &Game {
        &self.longest
    }

    pub fn go_to(&mut self, game: Game) {
        if !leads_to(&game, &self.longest) {
            let old = std::mem::replace(&mut self.longest, game.clone());
            self.left.retain(|line| !leads_to(line, &old) && !leads_to(line, &game));
            self.left.extend((!leads_to(&old, &game) && !old.moves().is_empty()).then_some(old));
            self.left.drain(..self.left.len().saturating_sub(KEPT));
        }
        self.game = game;
    }

    /// Adds a game from elsewhere to the lines that were left.
    pub fn keep(&mut self, game: Game) {
        self.left.retain(|line| !leads_to(line, &game));
        self.left.push(game);
        self.left.drain(..self.left.len().saturating_sub(KEPT));
    }

    /// Goes back or forward to where so many moves have been played.
    pub fn seek(&mut self, moves: usize) {
        self.game = self.longest.clone();
        self.game.truncate(moves);
    }
}
