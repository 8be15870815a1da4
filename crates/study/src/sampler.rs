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
/// With no book, a position with more empty cells than this may be slow to solve.
const SOLVED_QUICKLY: u32 = 26;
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

/// The `wanted` plies if they are possible, or else those at which positions are quick to solve.
pub(crate) fn plies_for(rules: Rules, wanted: Option<RangeInclusive<u32>>) -> Result<RangeInclusive<u32>, StudyError> {
    let cells = rules.start().empty_cells();
    let last = cells - 2;
    match wanted {
        Some(plies) if plies.is_empty() || *plies.end() > last => Err(StudyError::Plies { rules, last }),
        Some(plies) => Ok(plies),
        None if rules == Rules::TIC_TAC_TOE => Ok(0..=last),
        None if rules == Rules::STANDARD || cells <= SMALL_BOARD => Ok(0..=cells - FEWEST_EMPTY),
        None => Ok(cells - SOLVED_QUICKLY..=cells - FEWEST_EMPTY),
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
