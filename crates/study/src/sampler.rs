//! Positions from random games in which nobody allows a win in one.
//!
//! Only whole numbers and the rules decide them, and no search, so they are the same everywhere.

use std::ops::RangeInclusive;

use fourline_core::{Game, Rules, State};

use crate::StudyError;
use crate::random::{Random, scrambled};
use crate::seen::Seen;

/// The moves that may be tried, and taken back, in the search for one position.
const PATIENCE: u32 = 3000;
/// With no book, the moves of a position with so many empty cells take about half a second to score. Each further cell
/// multiplies that by about 1.6.
const IN_REACH: u32 = 42;
/// A board that is wider than this has a cell less in reach for each further column.
const USUAL_WIDTH: u32 = 9;
/// Lines of more than four decide less by threats, which takes so many cells out of reach.
const COST_OF_LONG_LINES: u32 = 8;
/// A dataset has ten times a paper's positions, and so begins this many plies later.
const LATER_FOR_A_DATASET: u32 = 4;
/// On the largest boards, the plies go on for at least so many.
const FEWEST_PLIES: u32 = 20;
/// A board with at most so many cells is solved quickly from the start.
const SMALL_BOARD: u32 = 30;
/// With fewer empty cells than this, nearly every position is decided at a glance.
const FEWEST_EMPTY: u32 = 5;

/// What a position may be used for. That depends on the position alone, and its mirror image has the same use. So no
/// seed can leak a position from one use to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Exam,
    Train,
    Validation,
    Test,
}

impl Purpose {
    pub fn of(state: &State) -> Purpose {
        match fingerprint(state) % 11 {
            0 => Purpose::Exam,
            1 => Purpose::Validation,
            2 => Purpose::Test,
            _ => Purpose::Train,
        }
    }
}

fn fingerprint(state: &State) -> u64 {
    let key = state.canonical_key();
    scrambled(scrambled(key as u64) ^ (key >> 64) as u64)
}

/// What the side to move has to attend to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Urgency {
    CanWin,
    MustBlock,
    Quiet,
}

impl Urgency {
    /// `None` if the side to move has no choice, or loses at once whatever it does.
    pub fn of(state: &State) -> Option<Urgency> {
        let mover = state.side_to_move();
        state.safe_moves().next()?;
        let urgency = match [mover, mover.opponent()].map(|side| state.winning_moves(side).next().is_some()) {
            [true, _] => Urgency::CanWin,
            [_, true] => Urgency::MustBlock,
            _ => Urgency::Quiet,
        };
        state.legal_moves().nth(1).map(|_| urgency)
    }
}

/// Whether the early positions of a board are too slow to solve.
pub(crate) fn is_large(rules: Rules) -> bool {
    rules != Rules::STANDARD && rules.start().empty_cells() > SMALL_BOARD
}

/// Games on a large board are decided early, so these begin as early as the solver allows. They end when three quarters of
/// the board are full, which few games reach.
fn deciding_plies(rules: Rules, purpose: Purpose) -> RangeInclusive<u32> {
    let cells = rules.start().empty_cells();
    let long_lines = if rules.connect() > 4 { COST_OF_LONG_LINES } else { 0 };
    let reach = IN_REACH - long_lines - (rules.shape().0 as u32).saturating_sub(USUAL_WIDTH);
    // With few discs, less is decided, and so the same number of empty cells costs more.
    let first = cells.saturating_sub(reach).max((cells - SMALL_BOARD) / 2);
    let last = (3 * cells / 4).max(first + FEWEST_PLIES);
    first + if purpose == Purpose::Exam { 0 } else { LATER_FOR_A_DATASET }..=last
}

/// The `wanted` plies if they are possible, or else the usual ones for that purpose.
pub(crate) fn plies_for(
    rules: Rules,
    purpose: Purpose,
    wanted: Option<RangeInclusive<u32>>,
) -> Result<RangeInclusive<u32>, StudyError> {
    let cells = rules.start().empty_cells();
    let last = cells - 2;
    match wanted {
        Some(plies) if plies.is_empty() || *plies.end() > last => Err(StudyError::Plies { rules, last }),
        Some(plies) => Ok(plies),
        None if rules == Rules::TIC_TAC_TOE => Ok(0..=last),
        None if is_large(rules) => Ok(deciding_plies(rules, purpose)),
        None => Ok(0..=cells - FEWEST_EMPTY),
    }
}

pub(crate) struct Sampler {
    rules: Rules,
    purpose: Purpose,
    seen: Seen,
    pub random: Random,
}

impl Sampler {
    pub fn new(rules: Rules, purpose: Purpose, seed: u64) -> Sampler {
        Sampler { rules, purpose, seen: Seen::new(), random: Random::new(seed, purpose as u64) }
    }

    /// Keeps a position and its mirror image out of later games. Returns whether they were still unused.
    pub fn take(&mut self, state: &State) -> bool {
        self.seen.insert(fingerprint(state))
    }

    /// Up to `count` games of `plies` moves, each of which ends in an unused position. Of every hundred, `wins` end where
    /// the mover can win at once and `blocks` where it must block, if such positions are to be had.
    pub fn games(&mut self, plies: u32, count: usize, wins: usize, blocks: usize) -> Vec<Game> {
        let mut games = Vec::with_capacity(count);
        let mut exhausted = Vec::new();
        for _ in 0..count {
            let urgency = match self.random.below(100) {
                draw if draw < wins => Urgency::CanWin,
                draw if draw < wins + blocks => Urgency::MustBlock,
                _ => Urgency::Quiet,
            };
            if !exhausted.contains(&urgency) {
                match self.game(plies, urgency) {
                    Some(game) => games.push(game),
                    None => exhausted.push(urgency),
                }
            }
        }
        games
    }

    fn game(&mut self, plies: u32, urgency: Urgency) -> Option<Game> {
        // Some games are played all over the board, and others crowd the centre as people's do.
        let centre_pull = self.random.below(3) as u32;
        let mut game = Game::new(self.rules);
        for _ in 0..PATIENCE {
            let state = *game.state();
            let choice = match plies - state.plies() {
                0 if self.is_wanted(&state, urgency) => return Some(game),
                0 => None,
                1 if urgency == Urgency::CanWin => self.choose(state.legal_moves(), centre_pull),
                _ => self.choose(state.safe_moves(), centre_pull),
            };
            match choice {
                Some(choice) => game.play(choice).ok()?,
                None => {
                    let farthest = if self.random.below(8) == 0 { 16 } else { 4 };
                    game.truncate(game.moves().len().saturating_sub(1 + self.random.below(farthest)));
                }
            }
        }
        None
    }

    fn is_wanted(&self, state: &State, urgency: Urgency) -> bool {
        Purpose::of(state) == self.purpose
            && Urgency::of(state) == Some(urgency)
            && !self.seen.contains(fingerprint(state))
    }

    /// One of `moves`, with a weight that grows towards the centre by the power `centre_pull`.
    fn choose(&mut self, moves: impl Iterator<Item = usize>, centre_pull: u32) -> Option<usize> {
        let width = self.rules.shape().0;
        let mut total = 0;
        let mut chosen = None;
        for choice in moves {
            let column = choice % width;
            let weight = (2 + column.min(width - 1 - column)).pow(centre_pull);
            total += weight;
            if self.random.below(total) < weight {
                chosen = Some(choice);
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Paper 2, and the rows that a seed gives, depend on these.
    #[test]
    fn the_usual_plies_never_change() {
        for (rules, paper, dataset) in [
            ("7x6", 0..=37, 0..=37),
            ("6x5", 0..=25, 0..=25),
            ("8x4", 1..=24, 5..=24),
            ("8x6", 9..=36, 13..=36),
            ("8x7", 14..=42, 18..=42),
            ("9x7", 21..=47, 25..=47),
            ("9x7c5", 29..=49, 33..=49),
            ("16x7", 77..=97, 81..=97),
        ] {
            let plies = |purpose| plies_for(rules.parse().unwrap(), purpose, None).unwrap();
            assert_eq!((plies(Purpose::Exam), plies(Purpose::Train)), (paper, dataset), "{rules}");
        }
    }
}
