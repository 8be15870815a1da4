//! Puzzles without end, from games between the engine's levels.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use fourline_core::{Analysis, Budget, Game, Rules};

use crate::finder::{find, may_have_theme};
use crate::rating::Levels;
use crate::{CoachError, Puzzle, PuzzleTheme};

/// These play like people, and make enough mistakes for a puzzle to arise.
const PLAYERS: RangeInclusive<u8> = 4..=8;
/// After this many games with nothing new, the board has run out.
const MOST_BARREN_GAMES: u32 = 5000;
/// In a mix, no theme has more than one in this many, or the commonest would crowd out the rest.
const LARGEST_SHARE: usize = 7;
const NODES_WITHOUT_BOOK: u64 = 20_000;
/// One for each day of a week. None can be solved at a glance.
const DAILY_THEMES: [PuzzleTheme; 7] = [
    PuzzleTheme::ForcingSequence,
    PuzzleTheme::Defence,
    PuzzleTheme::QuietMove,
    PuzzleTheme::Zugzwang,
    PuzzleTheme::DoubleThreat,
    PuzzleTheme::StackedThreats,
    PuzzleTheme::OddThreat,
];

/// The puzzles that a seed gives, none of them twice or as a mirror image.
///
/// ```
/// use fourline::{Analyzer, Attempt, PuzzleTheme, Puzzles, Response, Rules};
///
/// let mut puzzles = Puzzles::new(Rules::STANDARD, 1, Some(PuzzleTheme::DoubleThreat))?;
/// let puzzle = puzzles.next(&mut Analyzer::new(16)?.within(&puzzles.budget()))?;
/// let mut attempt = Attempt::new(&puzzle.exercise);
/// assert_eq!(attempt.play(puzzle.exercise.solution[0])?, Response::Finished);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Puzzles {
    rules: Rules,
    theme: Option<PuzzleTheme>,
    random: fastrand::Rng,
    levels: Levels,
    seen: HashSet<u128>,
    counts: HashMap<PuzzleTheme, usize>,
}

impl Puzzles {
    /// Puzzles with one theme, or a mix of all.
    pub fn new(rules: Rules, seed: u64, theme: Option<PuzzleTheme>) -> Result<Puzzles, CoachError> {
        let random = fastrand::Rng::with_seed(seed);
        Ok(Puzzles { rules, theme, random, levels: Levels::new()?, seen: HashSet::new(), counts: HashMap::new() })
    }

    /// 7x6 puzzles, of which the first is everybody's puzzle of the `day`, counted from 1 January 1970.
    pub fn of_day(day: u32) -> Result<Puzzles, CoachError> {
        Puzzles::new(Rules::STANDARD, day.into(), Some(DAILY_THEMES[day as usize % DAILY_THEMES.len()]))
    }

    /// The theme that it keeps to, if it is not a mix.
    pub fn theme(&self) -> Option<PuzzleTheme> {
        self.theme
    }

    /// The game and its board.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The budget to give [`next`](Self::next). On a board that has no book, it passes over hard positions.
    pub fn budget(&self) -> Budget {
        let budget = Budget::default();
        if self.rules == Rules::STANDARD { budget } else { budget.nodes_per_position(NODES_WITHOUT_BOOK) }
    }

    /// The next puzzle.
    pub fn next(&mut self, analysis: &mut Analysis) -> Result<Puzzle, CoachError> {
        for barren_games in 0..MOST_BARREN_GAMES {
            // A small board may lack so many themes that the others must exceed their share.
            let keeps_shares = barren_games < MOST_BARREN_GAMES / 25;
            if let Some(puzzle) = self.look_in_new_game(keeps_shares, analysis) {
                return Ok(puzzle);
            }
            if analysis.is_spent() {
                return Err(CoachError::Stopped);
            }
        }
        Err(CoachError::Exhausted(self.rules))
    }

    /// A game gives one puzzle at most, so that no two are alike.
    fn look_in_new_game(&mut self, keeps_shares: bool, analysis: &mut Analysis) -> Option<Puzzle> {
        let total = self.seen.len();
        let has_room = |theme: &PuzzleTheme| self.counts.get(theme).is_none_or(|count| count * LARGEST_SHARE <= total);
        let wanted: Vec<PuzzleTheme> = match self.theme {
            Some(theme) => vec![theme],
            None => PuzzleTheme::SUPPLIED.into_iter().filter(|theme| !keeps_shares || has_room(theme)).collect(),
        };

        let game = self.play_game();
        let (exercise, theme) = self.candidates(&game).into_iter().find_map(|(ply, last_move)| {
            let state = game.states()[ply].play(last_move).ok()?;
            if self.seen.contains(&state.canonical_key())
                || !wanted.iter().any(|&it| may_have_theme(&state, it, analysis))
            {
                return None;
            }
            let moves = game.moves()[..ply].iter().copied().chain([last_move]);
            find(&Game::from_moves(game.start(), moves).ok()?, analysis).filter(|(_, theme)| wanted.contains(theme))
        })?;

        self.seen.insert(exercise.game.state().canonical_key());
        *self.counts.entry(theme).or_default() += 1;
        Some(Puzzle { rating: self.levels.rate(&exercise), exercise, theme })
    }

    /// Numbers of moves, each with the move to follow. The game's own come first, and then its other safe moves, any of
    /// which a person might have made.
    fn candidates(&mut self, game: &Game) -> Vec<(usize, usize)> {
        let mut candidates = Vec::new();
        for (ply, (before, played)) in game.played().enumerate() {
            let others = before.safe_moves().filter(|&choice| choice != played);
            candidates.extend(others.chain([played]).map(|choice| (ply, choice)));
        }
        candidates.sort_by_cached_key(|&(ply, choice)| (choice != game.moves()[ply], self.random.u32(..)));
        candidates
    }

    fn play_game(&mut self) -> Game {
        let players = [self.random.u8(PLAYERS), self.random.u8(PLAYERS)];
        self.levels.seed(self.random.u64(..));
        let mut game = Game::new(self.rules);
        while let Some(choice) = self.levels.choose(players[game.state().side_to_move().index()], game.state())
            && game.play(choice).is_ok()
        {}
        game
    }
}
