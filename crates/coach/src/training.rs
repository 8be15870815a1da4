//! One person's progress, and what to set them next. `docs/formats.md` gives its stored form.

use std::collections::BTreeSet;

use fourline_core::{Analysis, Game, Player, Question};

use crate::mistakes::sort_plainest_first;
use crate::rating::{EASIEST, HARDEST, Levels, chance_of_solving};
use crate::{CoachError, Drill, Exercise, Lesson, Puzzle, PuzzleTheme, Puzzles};

const FIRST_RATING: u32 = 800;
/// The most that one puzzle moves the rating: at first, and once so many have been tried.
const EARLY_STEP: f64 = 120.0;
const STEP: f64 = 40.0;
const EARLY_PUZZLES: u64 = 10;

/// A new puzzle is rated this much below the player, who should then solve about two in three.
const EASE: u32 = 120;
/// So many are looked at for one that is this near, or else the nearest is taken.
const CANDIDATES: usize = 30;
const NEAR_ENOUGH: u32 = 100;

/// A failed puzzle comes back after so many others, and again after each clean solution, until the last.
const GAPS: [u64; 3] = [3, 10, 30];

/// A rating, the puzzles that are to come back, and the lessons and defences that are done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Training {
    rating: u32,
    tried: u64,
    solved: u64,
    repeats: Vec<Repeat>,
    lessons: BTreeSet<String>,
    defences: BTreeSet<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Repeat {
    puzzle: Puzzle,
    /// The count of tried puzzles from which it is set again.
    due: u64,
    /// Clean solutions since the last failure.
    streak: usize,
}

impl Default for Training {
    fn default() -> Training {
        Training {
            rating: FIRST_RATING,
            tried: 0,
            solved: 0,
            repeats: Vec::new(),
            lessons: BTreeSet::new(),
            defences: BTreeSet::new(),
        }
    }
}

impl Training {
    /// An estimate, on the scale of the puzzles' ratings.
    pub fn rating(&self) -> u32 {
        self.rating
    }

    /// How many puzzles have been tried.
    pub fn tried(&self) -> u64 {
        self.tried
    }

    /// How many of those were solved with no wrong move and no help.
    pub fn solved(&self) -> u64 {
        self.solved
    }

    /// How many puzzles are to come back.
    pub fn repeats(&self) -> usize {
        self.repeats.len()
    }

    /// Whether it could have come from this library. Check one that was stored before you use it.
    pub fn is_sound(&self) -> bool {
        let is_sound = |repeat: &Repeat| repeat.puzzle.exercise.is_playable() && repeat.streak < GAPS.len();
        (EASIEST..=HARDEST).contains(&self.rating) && self.solved <= self.tried && self.repeats.iter().all(is_sound)
    }

    /// The puzzle of the supply's board and theme that has been due longest, or else a new one at the player's strength.
    pub fn next_puzzle(&self, supply: &mut Puzzles, analysis: &mut Analysis) -> Result<Puzzle, CoachError> {
        let fits = |puzzle: &Puzzle| {
            let has_theme = supply.theme().is_none_or(|theme| [theme, PuzzleTheme::OwnMistake].contains(&puzzle.theme));
            has_theme && puzzle.exercise.game.state().rules() == supply.rules()
        };
        let is_due = |it: &&Repeat| it.due <= self.tried && fits(&it.puzzle);
        if let Some(repeat) = self.repeats.iter().filter(is_due).min_by_key(|repeat| repeat.due) {
            return Ok(repeat.puzzle.clone());
        }
        let distance = |puzzle: &Puzzle| puzzle.rating.abs_diff(self.rating.saturating_sub(EASE).max(EASIEST));
        let mut nearest = supply.next(analysis)?;
        for _ in 1..CANDIDATES {
            if distance(&nearest) <= NEAR_ENOUGH {
                break;
            }
            let Ok(candidate) = supply.next(analysis) else { break };
            nearest = std::cmp::min_by_key(nearest, candidate, distance);
        }
        Ok(nearest)
    }

    /// Counts a try. Only a puzzle that is new to the player moves the rating.
    pub fn record(&mut self, puzzle: &Puzzle, is_clean: bool) {
        let earlier = self.index_of(&puzzle.exercise.game).map(|index| self.repeats.remove(index));
        if earlier.is_none() {
            let step = if self.tried < EARLY_PUZZLES { EARLY_STEP } else { STEP };
            let surprise = f64::from(u8::from(is_clean)) - chance_of_solving(self.rating.into(), puzzle.rating.into());
            self.rating = ((f64::from(self.rating) + step * surprise).round() as u32).clamp(EASIEST, HARDEST);
        }
        self.tried = self.tried.saturating_add(1);
        self.solved = self.solved.saturating_add(is_clean.into());

        let streak = if is_clean { earlier.map_or(GAPS.len(), |earlier| earlier.streak + 1) } else { 0 };
        if let Some(&gap) = GAPS.get(streak) {
            self.repeats.push(Repeat { puzzle: puzzle.clone(), due: self.tried.saturating_add(gap), streak });
        }
    }

    /// Sets each blunder of `sides` in a game as a puzzle that is due now, the plainest first. Gives the number that are new.
    pub fn add_mistakes(
        &mut self,
        game: &Game,
        opening_plies: usize,
        sides: &[Player],
        analysis: &mut Analysis,
    ) -> Result<usize, CoachError> {
        let review = analysis.review(game, Question::SCORE).with_opening(opening_plies);
        let mut levels = Levels::new()?;
        let before = self.repeats.len();
        let mut exercises = Exercise::of_blunders(game, &review, analysis);
        sort_plainest_first(&mut exercises, &review);
        for exercise in exercises {
            if sides.contains(&exercise.game.state().side_to_move()) && self.index_of(&exercise.game).is_none() {
                let puzzle = Puzzle { rating: levels.rate(&exercise), exercise, theme: PuzzleTheme::OwnMistake };
                self.repeats.push(Repeat { puzzle, due: self.tried, streak: 0 });
            }
        }
        Ok(self.repeats.len() - before)
    }

    /// Takes in the same person's progress from another device. The rating and the counts are those of whichever has
    /// tried more puzzles; all that either has done, or is to repeat, is kept. Doing it again changes nothing.
    pub fn merge(&mut self, mut other: Training) {
        if other.tried > self.tried {
            std::mem::swap(self, &mut other);
        }
        self.lessons.extend(other.lessons);
        self.defences.extend(other.defences);
        for repeat in other.repeats {
            if self.index_of(&repeat.puzzle.exercise.game).is_none() {
                self.repeats.push(Repeat { due: repeat.due.saturating_add(self.tried - other.tried), ..repeat });
            }
        }
    }

    fn index_of(&self, game: &Game) -> Option<usize> {
        self.repeats.iter().position(|repeat| repeat.puzzle.exercise.game.state() == game.state())
    }

    /// Whether the lesson's exercises have all been done.
    pub fn has_finished(&self, lesson: &Lesson) -> bool {
        self.lessons.contains(lesson.name)
    }

    /// Notes that they have.
    pub fn finish(&mut self, lesson: &Lesson) {
        self.lessons.insert(lesson.name.to_owned());
    }

    /// The [defences](Drill::DEFENCES) against which the player has not yet held the win.
    pub fn open_defences(&self) -> Vec<usize> {
        Drill::DEFENCES.into_iter().filter(|defence| !self.defences.contains(defence)).collect()
    }

    /// Counts a drill that is finished. One that was not clean leaves its defence open, or opens it again.
    pub fn record_drill(&mut self, defence: usize, is_clean: bool) {
        if is_clean {
            self.defences.insert(defence);
        } else {
            self.defences.remove(&defence);
        }
    }
}
