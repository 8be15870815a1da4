//! Labelled positions for training, balanced over plies and results.

use std::ops::RangeInclusive;

use fourline_core::{Analysis, Game, Question, Rules, State};

use crate::sampler::{Purpose, Sampler, plies_for};
use crate::{DataRow, LabelledPosition, StudyError};

/// The most positions that a batch has for each ply and result.
const MOST_PER_GROUP: u64 = 32;
/// How often a batch draws more games for the groups that are not full. Draws are the rarest.
const WAVES: usize = 12;
/// A wave draws this many games for each place that is empty.
const GAMES_PER_PLACE: usize = 3;
/// Of a hundred games, so many end where the mover can win at once, or must block. A learner needs a few of each.
const WINS_IN_ONE: usize = 6;
const BLOCKS: usize = 8;

/// One of the three parts of a [`Dataset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataSplit {
    /// Eight tenths of the rows.
    Train,
    /// A tenth.
    Validation,
    /// A tenth.
    Test,
}

impl DataSplit {
    /// All three.
    pub const ALL: [DataSplit; 3] = [DataSplit::Train, DataSplit::Validation, DataSplit::Test];

    /// `train`, `validation` or `test`.
    pub fn name(self) -> &'static str {
        ["train", "validation", "test"][self as usize]
    }
}

/// Distinct labelled positions, each from a game of its own, balanced over plies and results.
///
/// The same rules, count, plies and seed give the same rows on any machine. Whatever the seeds, no position or its
/// mirror image is in two splits, or in a [`Paper`](crate::Paper) that Fourline has made.
///
/// ```
/// use fourline::{Analyzer, Budget, DataSplit, Dataset, Rules};
///
/// let mut analyzer = Analyzer::new(16)?;
/// let mut rows = Dataset::new(Rules::STANDARD, 100, 1)?.rows(DataSplit::Test);
/// let batch = rows.next_batch(&mut analyzer.within(&Budget::default()))?.unwrap();
/// assert_eq!((batch.len(), batch[0].score()), (10, analyzer.score(batch[0].state())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dataset {
    rules: Rules,
    count: u64,
    seed: u64,
    plies: RangeInclusive<u32>,
    is_weak: bool,
}

impl Dataset {
    /// The most rows.
    pub const MAX_COUNT: u64 = 100_000_000;

    /// `count` rows in all. On a large board other than 7x6, they begin as early in the game as the solver allows.
    pub fn new(rules: Rules, count: u64, seed: u64) -> Result<Dataset, StudyError> {
        if !(1..=Dataset::MAX_COUNT).contains(&count) {
            return Err(StudyError::Count(Dataset::MAX_COUNT));
        }
        Ok(Dataset { rules, count, seed, plies: plies_for(rules, Purpose::Train, None)?, is_weak: false })
    }

    /// Only positions with so many discs.
    pub fn with_plies(self, plies: RangeInclusive<u32>) -> Result<Dataset, StudyError> {
        Ok(Dataset { plies: plies_for(self.rules, Purpose::Train, Some(plies))?, ..self })
    }

    /// Whether [the rows](DataRows::next_rows) have results in place of scores, which is quicker.
    #[must_use]
    pub fn with_results_only(self, is_weak: bool) -> Dataset {
        Dataset { is_weak, ..self }
    }

    /// The game and its board.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of rows in a split.
    pub fn count(&self, split: DataSplit) -> u64 {
        let tenth = self.count / 10;
        if split == DataSplit::Train { self.count - 2 * tenth } else { tenth }
    }

    /// The rows of a split, which are made as they are asked for.
    pub fn rows(&self, split: DataSplit) -> DataRows {
        let purpose = [Purpose::Train, Purpose::Validation, Purpose::Test][split as usize];
        let sampler = Sampler::new(self.rules, purpose, self.seed);
        DataRows {
            sampler,
            split,
            plies: self.plies.clone(),
            is_weak: self.is_weak,
            wanted: self.count(split),
            found: 0,
        }
    }
}

/// The rows of one split of a [`Dataset`]. Its memory does not grow with their number.
pub struct DataRows {
    sampler: Sampler,
    split: DataSplit,
    plies: RangeInclusive<u32>,
    is_weak: bool,
    wanted: u64,
    found: u64,
}

impl DataRows {
    /// Up to a few thousand rows, balanced and shuffled, or `None` after the last. They always have exact scores.
    pub fn next_batch(&mut self, analysis: &mut Analysis) -> Result<Option<Vec<LabelledPosition>>, StudyError> {
        self.next_games(analysis)?.map(|games| all_solved(LabelledPosition::all(games, analysis))).transpose()
    }

    /// The same as plain numbers, which are [results](Dataset::with_results_only) if the dataset says so.
    pub fn next_rows(&mut self, analysis: &mut Analysis) -> Result<Option<Vec<DataRow>>, StudyError> {
        self.next_games(analysis)?.map(|games| all_solved(DataRow::all(games, self.is_weak, analysis))).transpose()
    }

    fn next_games(&mut self, analysis: &mut Analysis) -> Result<Option<Vec<Game>>, StudyError> {
        let left = self.wanted - self.found;
        if left == 0 {
            return Ok(None);
        }
        let groups = 3 * self.plies.clone().count() as u64;
        let mut games = self.balanced_games(left.div_ceil(groups).min(MOST_PER_GROUP) as usize, analysis)?;
        if games.is_empty() {
            return Err(StudyError::TooFew { found: self.found, wanted: self.wanted, purpose: self.split.name() });
        }
        self.sampler.random.shuffle(&mut games);
        games.truncate(left as usize);
        self.found += games.len() as u64;
        Ok(Some(games))
    }

    /// `per_group` games for each ply and result, as far as they can be found. Only the result is solved here, which is
    /// far less work than the scores of all moves.
    fn balanced_games(&mut self, per_group: usize, analysis: &mut Analysis) -> Result<Vec<Game>, StudyError> {
        let mut places = vec![[per_group; 3]; *self.plies.end() as usize + 1];
        let mut games = Vec::new();
        for wave in 0..WAVES {
            let mut candidates = Vec::new();
            for plies in self.plies.clone() {
                let empty: usize = places[plies as usize].iter().sum();
                // At first nearly any game has a place.
                let (count, wins) = if wave == 0 { (empty, WINS_IN_ONE) } else { (GAMES_PER_PLACE * empty, 0) };
                candidates.extend(self.sampler.games(plies, count, wins, BLOCKS));
            }
            let states: Vec<State> = candidates.iter().map(State::from).collect();
            let mut results = Vec::with_capacity(states.len());
            analysis.batch(&states, Question::WDL, |_, bounds| results.push(bounds.wdl()));
            for (game, result) in candidates.into_iter().zip(results) {
                let result = result.filter(|_| !analysis.is_spent()).ok_or(StudyError::Stopped)?;
                let free = &mut places[game.moves().len()][(result.value() + 1) as usize];
                if *free > 0 && self.sampler.take(game.state()) {
                    *free -= 1;
                    games.push(game);
                }
            }
        }
        Ok(games)
    }
}

fn all_solved<T>(rows: Vec<Option<T>>) -> Result<Vec<T>, StudyError> {
    rows.into_iter().collect::<Option<_>>().ok_or(StudyError::Stopped)
}

impl std::fmt::Debug for DataRows {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DataRows").field("split", &self.split).field("found", &self.found).finish_non_exhaustive()
    }
}
