//! The positions that an exam sets.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fourline_core::{Analysis, Game, Rules, Score, Wdl};

use crate::findings::depth_group;
use crate::sampler::{Purpose, Sampler, is_large, plies_for};
use crate::{LabelledPosition, StudyError};

/// What `Paper::generate` makes on 7x6 from the seed 1, which a test confirms. It is kept because that takes a while.
/// Scores on it must compare between releases, so it never changes: another paper would get another number.
const STANDARD: &str = include_str!("paper-1.txt");
const STANDARD_NAME: &str = "7x6 paper 1";
const STANDARD_COUNT: usize = 3000;
/// On other boards, where the paper has to be made first.
const USUAL_COUNT: usize = 1000;

/// So many positions are labelled for each that is set, to find the rarer kinds among them.
const CANDIDATES_PER_PLACE: usize = 8;
/// Paper 2 of a large board labels fewer in its first plies, which take nearly all the time.
const COSTLY_PLIES: u32 = 8;
const COSTLY_CANDIDATES_PER_PLACE: usize = 2;
/// Of a hundred of those, so many have a win in one, and so many a threat to block.
const WINS_IN_ONE: usize = 6;
const BLOCKS: usize = 6;

/// Which [`Paper`] is wanted. The default is the standard one on 7x6, and 1,000 positions on any other board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PaperChoice {
    /// How many positions. On 7x6 with no seed and no plies, up to 3,000 are the first of the standard paper.
    pub count: Option<usize>,
    /// Makes another paper of the same kind.
    pub seed: Option<u64>,
    /// Only positions with so many discs.
    pub plies: Option<RangeInclusive<u32>>,
}

/// The positions of an [`Exam`](crate::Exam), with their answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paper {
    name: String,
    positions: Vec<LabelledPosition>,
    /// For the user's own positions, how many could not be set.
    left_out: Option<usize>,
}

impl Paper {
    /// The most positions.
    pub const MAX_COUNT: usize = 100_000;

    /// The fixed paper: 3,000 positions of 7x6, in each of which some move throws the result away.
    pub fn standard() -> Paper {
        let read = |line: &str| {
            let mut words = line.split(' ');
            let game = Game::parse(Rules::STANDARD, words.next()?).ok()?;
            LabelledPosition::new(game, words.map(|word| word.parse().ok().and_then(Score::new)).collect())
        };
        Paper { name: STANDARD_NAME.to_owned(), positions: STANDARD.lines().filter_map(read).collect(), left_out: None }
    }

    /// The standard paper or its first part if that is what is chosen, and otherwise a new one of the same kind. A board
    /// with few positions may give fewer than the default count.
    pub fn new(rules: Rules, choice: &PaperChoice, analysis: &mut Analysis) -> Result<Paper, StudyError> {
        let count = choice.count.unwrap_or(if rules == Rules::STANDARD { STANDARD_COUNT } else { USUAL_COUNT });
        if !(1..=Paper::MAX_COUNT).contains(&count) {
            return Err(StudyError::Count(Paper::MAX_COUNT as u64));
        }
        if rules == Rules::STANDARD && count <= STANDARD_COUNT && choice.seed.is_none() && choice.plies.is_none() {
            let mut paper = Paper::standard();
            if count < STANDARD_COUNT {
                paper.positions.truncate(count);
                paper.name = format!("the first part of {STANDARD_NAME}");
            }
            return Ok(paper);
        }
        let paper = Paper::generate(rules, count, choice, analysis)?;
        match paper.positions.len() {
            found if found < choice.count.unwrap_or(1) => {
                Err(StudyError::TooFew { found: found as u64, wanted: count as u64, purpose: "the paper" })
            }
            _ => Ok(paper),
        }
    }

    /// The positions at the ends of `games`. Those that are over, or not solved within the budget for each position, are
    /// [left out](Self::left_out).
    pub fn of_games(games: Vec<Game>, analysis: &mut Analysis) -> Result<Paper, StudyError> {
        let rules = games.first().ok_or(StudyError::NoPositions)?.state().rules();
        if let Some(other) = games.iter().map(|game| game.state().rules()).find(|&other| other != rules) {
            return Err(StudyError::MixedRules(rules, other));
        }
        let given = games.len();
        if given > Paper::MAX_COUNT {
            return Err(StudyError::Count(Paper::MAX_COUNT as u64));
        }
        let positions: Vec<_> = LabelledPosition::all(games, analysis).into_iter().flatten().collect();
        match positions.len() {
            _ if analysis.is_spent() => Err(StudyError::Stopped),
            0 => Err(StudyError::NoPositions),
            found => {
                Ok(Paper { name: format!("your own paper for {rules}"), positions, left_out: Some(given - found) })
            }
        }
    }

    /// Takes positions from the plies in turn. Within a ply it takes wins and draws in turn, and within those each depth.
    fn generate(
        rules: Rules,
        count: usize,
        choice: &PaperChoice,
        analysis: &mut Analysis,
    ) -> Result<Paper, StudyError> {
        let seed = choice.seed.unwrap_or(1);
        let plies = plies_for(rules, Purpose::Exam, choice.plies.clone())?;
        let is_paper_2 = choice.plies.is_none() && is_large(rules);
        let kind = if is_paper_2 { "paper 2" } else { "a paper" };
        let name = format!("{kind} for {rules} (seed {seed}, plies {} to {})", plies.start(), plies.end());

        let places = count.div_ceil(plies.clone().count());
        let first_cheap = if is_paper_2 { plies.start() + COSTLY_PLIES } else { 0 };
        let candidates =
            |ply| places * if ply < first_cheap { COSTLY_CANDIDATES_PER_PLACE } else { CANDIDATES_PER_PLACE };
        let mut sampler = Sampler::new(rules, Purpose::Exam, seed);
        let mut games: Vec<Game> =
            plies.flat_map(|ply| sampler.games(ply, candidates(ply), WINS_IN_ONE, BLOCKS)).collect();
        games.retain(|game| sampler.take(game.state()));

        let mut by_ply: BTreeMap<u32, BTreeMap<Wdl, BTreeMap<usize, Vec<LabelledPosition>>>> = BTreeMap::new();
        for position in LabelledPosition::all(games, analysis) {
            let position = position.ok_or(StudyError::Stopped)?;
            if let Some(depth) = position.mistakes().map(|mistake| mistake.depth).max() {
                let by_result = by_ply.entry(position.state().plies()).or_default();
                by_result
                    .entry(position.score().wdl())
                    .or_default()
                    .entry(depth_group(depth))
                    .or_default()
                    .push(position);
            }
        }
        let mut depths_in_turn = |by_depth: BTreeMap<usize, Vec<LabelledPosition>>| {
            let mut lists: Vec<_> = by_depth.into_values().collect();
            // A short paper takes only a few from each ply, which must not all be the shallowest.
            sampler.random.shuffle(&mut lists);
            in_turn(lists)
        };
        let mut positions = in_turn(by_ply.into_values().map(|it| in_turn(it.into_values().map(&mut depths_in_turn))));
        positions.truncate(count);
        sampler.random.shuffle(&mut positions);
        Ok(Paper { name, positions, left_out: None })
    }

    /// What the paper is, such as `7x6 paper 1`. Scores compare only if the name and the count are the same.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The game and its board.
    pub fn rules(&self) -> Rules {
        self.positions[0].state().rules()
    }

    /// The positions, in the order in which they are set.
    pub fn positions(&self) -> &[LabelledPosition] {
        &self.positions
    }

    /// How many of the positions that were given cannot be set.
    pub fn left_out(&self) -> usize {
        self.left_out.unwrap_or(0)
    }

    pub(super) fn is_own(&self) -> bool {
        self.left_out.is_some()
    }
}

/// The first of each list, then the second of each, and so on.
fn in_turn<T>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let mut numbered: Vec<(usize, T)> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    numbered.sort_by_key(|(turn, _)| *turn);
    numbered.into_iter().map(|(_, item)| item).collect()
}
