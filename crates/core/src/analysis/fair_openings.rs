//! An endless supply of even openings, each found in a few milliseconds on any board.

use std::collections::HashSet;

use super::openings::{EVEN, random_opening};
use super::{Analysis, Analyzer};
use crate::budget::Allowance;
use crate::heuristic::{Deepening, GuessTable};
use crate::rules::{Game, Rules, State};
use crate::score::{Question, Wdl};
use crate::sys::MemoryError;

const FIRST_PLIES: u32 = 4;
/// What the solver gets for an opening, and then the search, if the solver does not settle it.
const NODES: u64 = 1500;
/// After so many tries in a row that give nothing, the openings get a ply longer.
const PATIENCE: u32 = 100;
/// After so many that the search finds uneven, the least uneven is taken.
const MOST_GUESSES: usize = 24;

/// Random openings that the book or the solver finds drawn, or that a short search finds even or nearest to it. They are
/// distinct, also from each other's mirror images. The seed fixes them and their order.
///
/// They get longer as the short ones run out, up to half of the board. After that come the decided ones, and then the end.
///
/// ```
/// use fourline::{FairOpenings, Rules};
///
/// let openings: Vec<_> = FairOpenings::new(Rules::STANDARD, 1)?.take(3).collect();
/// assert!(openings.iter().all(|game| game.moves().len() == 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct FairOpenings {
    start: State,
    analyzer: Analyzer,
    guesses: GuessTable,
    random: fastrand::Rng,
    /// The lengths still to come, and for each whether an opening must be undecided. The last is the present one.
    stages: Vec<(u32, bool)>,
    given: HashSet<u128>,
}

impl FairOpenings {
    /// Openings under `rules`.
    pub fn new(rules: Rules, seed: u64) -> Result<FairOpenings, MemoryError> {
        let start = rules.start();
        let lengths = FIRST_PLIES.min(start.empty_cells() / 4)..=start.empty_cells() / 2;
        let stages = [true, false].into_iter().flat_map(|is_fair| lengths.clone().map(move |plies| (plies, is_fair)));
        Ok(FairOpenings {
            start,
            analyzer: Analyzer::new(1)?,
            guesses: GuessTable::new(1 << 16)?,
            random: fastrand::Rng::with_seed(seed),
            stages: stages.rev().collect(),
            given: HashSet::new(),
        })
    }

    /// How far from even a state seems, or `None` if one side is proved to win.
    fn unevenness(&mut self, state: &State) -> Option<i32> {
        let allowance = Allowance::default().capped(NODES);
        if let Some(result) = Analysis::new(&mut self.analyzer, allowance.clone()).bounds(state, Question::WDL).wdl() {
            return (result == Wdl::Draw).then_some(0);
        }
        let position = state.position()?;
        self.guesses.begin(position.size(), true);
        let mut search = Deepening::of_all_moves(self.analyzer.cpu_tier(), &position);
        search.deepen_to(u32::MAX, &self.guesses, &allowance);
        search.moves.first().map(|root| root.guess.0.abs())
    }

    /// A new opening of so many plies, unless those seem to have run out.
    fn find(&mut self, plies: u32, must_be_fair: bool) -> Option<Game> {
        let mut uneven = Vec::new();
        for _ in 0..PATIENCE {
            let game = random_opening(self.start, plies, &mut self.random);
            let Some(game) = game.filter(|game| !self.given.contains(&game.state().canonical_key())) else { continue };
            match if must_be_fair { self.unevenness(game.state()) } else { Some(0) } {
                Some(..=EVEN) => return Some(game),
                Some(unevenness) => uneven.push((unevenness, game)),
                None => {}
            }
            if uneven.len() == MOST_GUESSES {
                return uneven.into_iter().min_by_key(|&(unevenness, _)| unevenness).map(|(_, game)| game);
            }
        }
        None
    }
}

impl Iterator for FairOpenings {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        loop {
            let &(plies, must_be_fair) = self.stages.last()?;
            if let Some(game) = self.find(plies, must_be_fair) {
                self.given.insert(game.state().canonical_key());
                return Some(game);
            }
            self.stages.pop();
        }
    }
}

impl std::fmt::Debug for FairOpenings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FairOpenings").field("given", &self.given.len()).finish_non_exhaustive()
    }
}
