//! Distinct openings, chosen by their result.

use std::collections::HashSet;

use super::Analysis;
use crate::budget::Allowance;
use crate::heuristic::{Deepening, GuessTable};
use crate::rules::{Game, Outcome, Rules, State};
use crate::score::{Question, Wdl};
use crate::sys::MemoryError;

/// A value by search that is no further from 0 than this counts as even.
pub(super) const EVEN: i32 = 40;
/// Once the solver has failed this often, and more often than not, the board is taken to be too large for it.
const PATIENCE: usize = 2;

/// Which openings are wanted. At first that is all of them, one of each mirror pair.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct OpeningChoice {
    rules: Rules,
    plies: u32,
    outcome: Option<Outcome>,
    count: Option<usize>,
    seed: u64,
}

impl OpeningChoice {
    /// The most openings that are listed in full, or tried for a sample.
    pub const MAX_COUNT: usize = 1_000_000;
    /// The plies of the search that judges an opening which cannot be solved.
    pub const SEARCH_DEPTH: u32 = 10;

    /// The unfinished games of `plies` moves.
    pub fn new(rules: Rules, plies: u32) -> OpeningChoice {
        OpeningChoice { rules, plies, outcome: None, count: None, seed: 1 }
    }

    /// Only those that end this way with best play.
    pub fn outcome(self, outcome: Outcome) -> OpeningChoice {
        OpeningChoice { outcome: Some(outcome), ..self }
    }

    /// Only `count` of them, drawn at random. The same `seed` draws the same ones.
    pub fn sample(self, count: usize, seed: u64) -> OpeningChoice {
        OpeningChoice { count: Some(count), seed, ..self }
    }

    fn candidates(&self) -> Result<Box<dyn Iterator<Item = Vec<usize>>>, OpeningsError> {
        let start = self.rules.start();
        let mut random = fastrand::Rng::with_seed(self.seed);
        if self.plies >= start.empty_cells() {
            return Err(OpeningsError::TooLong(self.rules));
        }
        let are_many = (self.rules.move_count() as f64).powi(self.plies as i32) > OpeningChoice::MAX_COUNT as f64;
        if self.count.is_some() && are_many && self.rules != Rules::TIC_TAC_TOE {
            return Ok(Box::new(sample(start, self.plies, random)));
        }
        let mut all = Vec::new();
        list(&start, self.plies, &mut Vec::new(), &mut HashSet::new(), &mut all)?;
        self.count.inspect(|_| random.shuffle(&mut all));
        Ok(Box::new(all.into_iter()))
    }
}

/// Why there can be no such openings.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningsError {
    /// They would fill the board.
    #[error("an opening must leave a move, and {} has {} cells", .0, .0.start().empty_cells())]
    TooLong(Rules),
    /// There are more than about a million. Ask for a sample.
    #[error("there are too many openings to list")]
    TooMany,
    /// The system refused the memory for the search that judges them.
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

/// Every unfinished game of `plies` moves, one of each mirror pair.
fn list(
    state: &State,
    plies: u32,
    moves: &mut Vec<usize>,
    seen: &mut HashSet<u128>,
    found: &mut Vec<Vec<usize>>,
) -> Result<(), OpeningsError> {
    if state.outcome().is_none() && seen.insert(state.canonical_key()) {
        if seen.len() > 2 * OpeningChoice::MAX_COUNT {
            return Err(OpeningsError::TooMany);
        }
        if state.plies() == plies {
            found.push(moves.clone());
        }
        for (choice, child) in state.children().filter(|_| state.plies() < plies) {
            moves.push(choice);
            list(&child, plies, moves, seen, found)?;
            moves.pop();
        }
    }
    Ok(())
}

/// An unfinished game of so many random moves, unless they lead to where every move ends it.
pub(super) fn random_opening(start: State, plies: u32, random: &mut fastrand::Rng) -> Option<Game> {
    let mut game = Game::from_state(start);
    for _ in 0..plies {
        let unfinished: Vec<_> = game.state().children().filter(|(_, next)| next.outcome().is_none()).collect();
        game.play(random.choice(unfinished)?.0).ok()?;
    }
    Some(game)
}

/// Distinct random games, until it becomes hard to find another.
fn sample(start: State, plies: u32, mut random: fastrand::Rng) -> impl Iterator<Item = Vec<usize>> {
    let mut seen = HashSet::new();
    let mut attempt = move || {
        let game = random_opening(start, plies, &mut random)?;
        seen.insert(game.state().canonical_key()).then(|| game.moves().to_vec())
    };
    std::iter::from_fn(move || (0..10_000).find_map(|_| attempt())).take(OpeningChoice::MAX_COUNT)
}

/// The openings of an [`OpeningChoice`], found one at a time. They end early if the budget is spent.
pub struct Openings<'a> {
    analysis: Analysis<'a>,
    choice: OpeningChoice,
    candidates: Box<dyn Iterator<Item = Vec<usize>>>,
    guesses: GuessTable,
    found: usize,
    solved: usize,
    guessed: usize,
}

impl<'a> Analysis<'a> {
    /// Finds openings. One that the budget for each position does not solve is judged by a search of ten plies.
    ///
    /// ```
    /// use fourline::{Analyzer, Budget, OpeningChoice, Outcome, Rules};
    ///
    /// let drawn = OpeningChoice::new(Rules::STANDARD, 1).outcome(Outcome::Draw);
    /// let mut analyzer = Analyzer::new(16)?;
    /// let openings = analyzer.within(&Budget::default()).openings(&drawn)?;
    /// assert_eq!(openings.map(|game| game.to_string()).collect::<Vec<_>>(), ["3"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn openings(self, choice: &OpeningChoice) -> Result<Openings<'a>, OpeningsError> {
        let candidates = choice.candidates()?;
        let mut guesses = GuessTable::new(1 << 20)?;
        guesses.prepare(&Allowance::default());
        Ok(Openings { analysis: self, choice: choice.clone(), candidates, guesses, found: 0, solved: 0, guessed: 0 })
    }
}

impl Openings<'_> {
    /// How many openings so far, wanted or not, were judged by the search. Their results are not proven.
    pub fn guessed(&self) -> usize {
        self.guessed
    }

    fn judge(&mut self, state: &State) -> Option<Outcome> {
        let is_hopeless = self.guessed >= PATIENCE && self.guessed > self.solved;
        let proved = self.analysis.prove(state, Question::WDL, if is_hopeless { 0 } else { u64::MAX }).wdl();
        if proved.is_none() && self.analysis.is_spent() {
            return None;
        }
        *(if proved.is_some() { &mut self.solved } else { &mut self.guessed }) += 1;
        Some(proved.or_else(|| self.guess(state))?.outcome(state.side_to_move()))
    }

    fn guess(&mut self, state: &State) -> Option<Wdl> {
        let position = state.position()?;
        self.guesses.begin(position.size(), true);
        let mut search = Deepening::of_all_moves(self.analysis.analyzer.cpu_tier(), &position);
        search.deepen_to(OpeningChoice::SEARCH_DEPTH, &self.guesses, &Allowance::default());
        search.moves.first().map(|root| Wdl::of(root.guess.0 / (EVEN + 1)))
    }
}

impl Iterator for Openings<'_> {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        while self.choice.count != Some(self.found) && !self.analysis.is_spent() {
            let game = Game::from_moves(self.choice.rules.start(), self.candidates.next()?).ok()?;
            let is_wanted = self.choice.outcome.is_none() || self.judge(game.state()) == self.choice.outcome;
            self.found += usize::from(is_wanted);
            let left = self.candidates.size_hint().1.unwrap_or(0);
            self.analysis.count(self.found, self.choice.count.unwrap_or(self.found + left));
            if is_wanted {
                return Some(game);
            }
        }
        None
    }
}

impl std::fmt::Debug for Openings<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Openings").field("choice", &self.choice).field("found", &self.found).finish_non_exhaustive()
    }
}
