//! Plays a book's strategy from the empty board against three defences, with empty tables for each of its moves.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result};
use fourline_core::internals::{cost_of_following_strategy, is_decided, safe_columns};
use fourline_core::{Book, Engine, Game, Limits, Player, Position, StopToken, Value, Wdl};

const MEGABYTES: usize = 64;
/// The strong defence is the engine with so many nodes, but for one move in so many, which makes its games differ.
const STRONG_NODES: u64 = 10_000;
const RANDOM_ONE_IN: u32 = 6;
/// The costliest defence leaves the stored replies only for a move that takes so many nodes. Costlier ones lie deeper.
const WORTH_LEAVING: u64 = 5_000;

#[derive(Clone, Copy, Debug)]
pub enum Defence {
    /// Any move that does not lose at once.
    Random,
    Strong,
    /// The move after which the strategy's next move takes the most nodes.
    Costliest,
}

impl Defence {
    pub const ALL: [Defence; 3] = [Defence::Random, Defence::Strong, Defence::Costliest];
}

/// What the side with the strategy has done.
#[derive(Default)]
pub struct Tally {
    pub games: u64,
    /// The games in which it did not get the board's result.
    pub failures: Vec<Game>,
    pub moves: u64,
    /// The games so far, wherever the winner's next move was a guess.
    pub guesses: Vec<Game>,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { games, failures, moves, guesses } = self;
        write!(f, "{} of {games} results, {} guesses in {moves} moves", games - failures.len() as u64, guesses.len())?;
        failures.iter().try_for_each(|game| write!(f, "\n  thrown away: {}", game.packed()))?;
        guesses.iter().try_for_each(|game| write!(f, "\n  a guess after: {}", game.packed()))
    }
}

pub struct Trial {
    prover: Engine,
    defender: Engine,
    start: Position,
    /// The first player's.
    result: Wdl,
    limits: Limits,
    random: fastrand::Rng,
}

impl Trial {
    pub fn new(book: &Book, move_time: Duration, seed: u64) -> Result<Trial> {
        let result = book.strategy_result().context("the book has no strategy")?;
        let mut prover = Engine::new(MEGABYTES)?;
        let mut defender = Engine::new(MEGABYTES / 4)?;
        for engine in [&mut prover, &mut defender] {
            engine.set_book(Some(book.clone()));
            engine.prepare(book.size().into());
        }
        let limits = Limits::default().move_time(move_time);
        let random = fastrand::Rng::with_seed(seed);
        Ok(Trial { prover, defender, start: Position::new(book.size()), result, limits, random })
    }

    /// On a drawn board, the sides take turns to be the prover.
    pub fn play(&mut self, defence: Defence, tally: &mut Tally) -> Result<()> {
        let is_first = self.result == Wdl::Win || (self.result == Wdl::Draw && tally.games.is_multiple_of(2));
        let prover = if is_first { Player::First } else { Player::Second };
        let mut game = Game::new(self.start.size().into());
        let mut position = self.start;
        while position.outcome().is_none() {
            let column = if position.side_to_move() == prover {
                self.prover.clear();
                let report = self.prover.search(position, &self.limits, &StopToken::default(), |_| {});
                let report = report.context("the engine has no move")?;
                tally.moves += 1;
                // A move that holds a draw is called a guess until every win has been ruled out.
                if self.result != Wdl::Draw && !matches!(report.value(), Value::Proven(_)) {
                    tally.guesses.push(game.clone());
                }
                report.best_move()
            } else {
                self.defend(&position, defence).context("the defence has no move")?
            };
            position = position.play(column)?;
            game.play(column)?;
        }
        tally.games += 1;
        let is_enough = [self.result, if is_first { Wdl::Win } else { Wdl::Loss }];
        if !is_enough.iter().any(|result| position.outcome() == Some(result.outcome(Player::First))) {
            tally.failures.push(game);
        }
        Ok(())
    }

    fn defend(&mut self, position: &Position, defence: Defence) -> Option<usize> {
        let limits = Limits::default().nodes(STRONG_NODES);
        if is_decided(position) {
            return self.defender.best_move(position, &limits);
        }
        let mut columns: Vec<usize> = safe_columns(position).collect();
        self.random.shuffle(&mut columns);
        match defence {
            Defence::Strong if self.random.u32(..RANDOM_ONE_IN) > 0 => self.defender.best_move(position, &limits),
            Defence::Random | Defence::Strong => columns.pop(),
            Defence::Costliest => columns.into_iter().max_by_key(|&column| {
                let Some(child) = position.play(column).ok().filter(|child| !is_decided(child)) else { return 0 };
                match cost_of_following_strategy(&mut self.defender, &child) {
                    0 => WORTH_LEAVING,
                    nodes => nodes,
                }
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_won_board_and_a_drawn_one_are_held_against_each_defence() {
        for board in ["6x8", "6x5"] {
            let book = Book::embedded_for(board.parse().unwrap()).unwrap();
            let mut trial =
                Trial { limits: Limits::default().nodes(50_000), ..Trial::new(book, Duration::ZERO, 1).unwrap() };
            let mut tally = Tally::default();
            Defence::ALL.repeat(2).into_iter().for_each(|defence| trial.play(defence, &mut tally).unwrap());
            assert!(tally.games == 6 && tally.failures.is_empty() && tally.guesses.is_empty(), "{tally}");
        }
    }
}
