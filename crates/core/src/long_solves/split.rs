//! One hard position as many jobs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use fourline_files::DRAFT_EXTENSION;

use crate::analysis::Analyzer;
use crate::budget::Allowance;
use crate::heuristic::{Deepening, GuessTable};
use crate::rules::Position;
use crate::score::{Bounds, Question};
use crate::solver::checkpoint::{self, CheckpointError};
use crate::solver::{Entry, Key};
use crate::sys::{CpuTier, MemoryError};

const MAX_POSITIONS: usize = 20_000;
/// What the search may spend to guess a job's result.
const GUESS_NODES: u64 = 4000;
/// No guess makes a result less likely than this.
const LEAST_CHANCE: f64 = 0.1;

/// Why a position cannot be split.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SplitError {
    /// There are too many positions within so many plies.
    #[error("that is past the limit of {MAX_POSITIONS} positions: take fewer plies")]
    TooDeep,
    /// The system refused a little memory.
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

/// A position whose proof is shared out as jobs: the positions some plies further on, each solved anywhere with a
/// [checkpoint](crate::Analyzer::set_checkpoint) of its own.
///
/// It takes rounds. The [`jobs`](Self::jobs) of a round are one proof, with one move for the side that seems to be
/// right and every move for the other. Where a result disappoints, the next round tries another move.
///
/// ```
/// use fourline::{Analyzer, Position, Question, Split, Wdl};
///
/// let position = Position::new("6x4".parse()?);
/// let folder = tempfile::tempdir()?;
/// let mut split = Split::new(&position, 2)?;
/// while let Some(job) = split.jobs(Question::WDL).first() {
///     let mut analyzer = Analyzer::new(1)?;
///     let file = folder.path().join(format!("{job:?}"));
///     analyzer.set_checkpoint(&file, position.size())?;
///     analyzer.wdl(job.iter().try_fold(position, |position, &column| position.play(column))?);
///     analyzer.save_checkpoint()?;
///     split.merge(&file)?;
/// }
/// assert_eq!(split.bounds().wdl(), Some(Wdl::Loss));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Split {
    root: Position,
    plies: u32,
    /// Every position within reach, one of each mirror pair, parents before children.
    nodes: Vec<TreeNode>,
    by_key: HashMap<u128, usize>,
    /// What is proved about each node.
    bounds: Vec<Bounds>,
    /// What is stated about each node itself, without what follows from its children.
    statements: Vec<Statement>,
    /// The files that were merged.
    files: Vec<PathBuf>,
    guesses: GuessTable,
}

/// The best bounds that are stated, each with the number of the file that states it, unless the rules do.
#[derive(Clone, Copy)]
struct Statement {
    bounds: Bounds,
    lower_file: Option<usize>,
    upper_file: Option<usize>,
}

impl Statement {
    fn add(&mut self, bounds: Bounds, file: usize) {
        if bounds.lower > self.bounds.lower {
            self.lower_file = Some(file);
        }
        if bounds.upper < self.bounds.upper {
            self.upper_file = Some(file);
        }
        self.bounds = self.bounds.intersect(bounds);
    }
}

/// One side of what is proved about a node's score.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bound {
    AtLeast(i32),
    AtMost(i32),
}

/// One argument for the bounds of a node.
struct Basis {
    /// The bounds that it passes through, each with the index of its node.
    bounds: HashSet<(usize, Bound)>,
    /// The numbers of the files that it ends in.
    files: BTreeSet<usize>,
}

struct TreeNode {
    position: Position,
    /// Empty for a job, and where the score is obvious.
    children: Vec<usize>,
}

/// The work that a proof is expected to take, in jobs: that the mover reaches the target, and that the mover does not.
type Efforts = [f64; 2];

impl Split {
    /// The jobs are `plies` after `position`. There may be 20,000 positions up to there.
    pub fn new(position: &Position, plies: u32) -> Result<Split, SplitError> {
        let guesses = GuessTable::new(1 << 16)?;
        let mut split = Split {
            root: *position,
            plies,
            nodes: Vec::new(),
            by_key: HashMap::new(),
            bounds: Vec::new(),
            statements: Vec::new(),
            files: Vec::new(),
            guesses,
        };
        split.index_of(position);
        let mut next = 0;
        while let Some(&TreeNode { position: parent, .. }) = split.nodes.get(next) {
            if parent.plies() - position.plies() < plies && parent.obvious_score().is_none() {
                split.nodes[next].children = parent.children().map(|(_, child)| split.index_of(&child)).collect();
            }
            if split.nodes.len() > MAX_POSITIONS {
                return Err(SplitError::TooDeep);
            }
            next += 1;
        }
        let obvious = split.nodes.iter().map(|node| node.position.obvious_score().map_or(Bounds::ANY, Bounds::from));
        split.statements = obvious.map(|bounds| Statement { bounds, lower_file: None, upper_file: None }).collect();
        split.bounds = split.passed_up(&split.statements);
        Ok(split)
    }

    /// The position that is split.
    pub fn position(&self) -> Position {
        self.root
    }

    /// How many plies further on the jobs are.
    pub fn plies(&self) -> u32 {
        self.plies
    }

    fn index_of(&mut self, position: &Position) -> usize {
        *self.by_key.entry(position.canonical_key()).or_insert_with(|| {
            self.nodes.push(TreeNode { position: *position, children: Vec::new() });
            self.nodes.len() - 1
        })
    }

    /// Takes in the results of a checkpoint. One that is still being written is passed over.
    pub fn merge(&mut self, path: impl AsRef<Path>) -> Result<(), CheckpointError> {
        let path = path.as_ref();
        if path.extension().is_some_and(|extension| extension == DRAFT_EXTENSION) {
            return Ok(());
        }
        let mut results = Vec::new();
        checkpoint::read(&mut File::open(path)?, self.root.size(), |entry| {
            results.extend(self.by_key.get(&entry.key.0).map(|&index| (index, entry.bounds)));
        })?;
        self.take_in(results, path)
    }

    /// Takes in the bounds of one position, as the file at `path` states them.
    pub(super) fn merge_bounds(
        &mut self,
        position: &Position,
        bounds: Bounds,
        path: &Path,
    ) -> Result<(), CheckpointError> {
        checkpoint::check_rules(checkpoint::rules_bytes(position.size()), self.root.size())?;
        let index = self.by_key.get(&position.canonical_key());
        self.take_in(Vec::from_iter(index.map(|&index| (index, bounds))), path)
    }

    /// `results` are the bounds of nodes.
    fn take_in(&mut self, results: Vec<(usize, Bounds)>, path: &Path) -> Result<(), CheckpointError> {
        let mut statements = self.statements.clone();
        for (index, bounds) in results {
            statements[index].add(bounds, self.files.len());
        }
        let bounds = self.passed_up(&statements);
        // The last is where a contradiction begins: its parents only inherit it.
        if let Some(index) = bounds.iter().rposition(|bounds| bounds.lower > bounds.upper) {
            let blamed = self.basis(index, bounds[index], &statements, &bounds).files;
            let others: Vec<PathBuf> = blamed.into_iter().filter_map(|file| self.files.get(file).cloned()).collect();
            if others.is_empty() {
                return Err(CheckpointError::Damaged("its results contradict each other, or the rules"));
            }
            return Err(CheckpointError::Contradicts { others });
        }
        self.files.push(path.to_owned());
        self.statements = statements;
        self.bounds = bounds;
        Ok(())
    }

    /// The files that the answer to `question` rests on, as far as there is one yet.
    pub fn rests_on(&self, question: Question) -> Vec<&Path> {
        let files = self.basis_of_answer(question).files;
        files.into_iter().map(|file| self.files[file].as_path()).collect()
    }

    /// Lets `analyzer` take on trust the bounds that the answer rests on. It is told of no other good move, so a proof
    /// that it writes leads to the files that [`rests_on`](Self::rests_on) lists.
    pub(super) fn lend_to(&self, analyzer: &mut Analyzer, question: Question) -> Result<(), MemoryError> {
        let table = analyzer.solver().borrowed(self.root.size())?;
        for (index, bound) in self.basis_of_answer(question).bounds {
            let bounds = match bound {
                Bound::AtLeast(lower) => Bounds { lower, ..Bounds::ANY },
                Bound::AtMost(upper) => Bounds { upper, ..Bounds::ANY },
            };
            // The highest cost, so that no checkpoint's entry takes its place.
            table.store(Entry { key: Key::of(&self.nodes[index].position), bounds, cost: 63 });
        }
        Ok(())
    }

    fn basis_of_answer(&self, question: Question) -> Basis {
        let needed = self.bounds().wdl().filter(|_| question != Question::SCORE).map_or(self.bounds(), Bounds::from);
        self.basis(0, needed, &self.statements, &self.bounds)
    }

    /// What shows a node to be within `needed`, directly or through its children.
    fn basis(&self, index: usize, needed: Bounds, statements: &[Statement], bounds: &[Bounds]) -> Basis {
        let mut open = vec![(index, Bound::AtLeast(needed.lower)), (index, Bound::AtMost(needed.upper))];
        open.retain(|&(_, bound)| {
            bound != Bound::AtLeast(Bounds::ANY.lower) && bound != Bound::AtMost(Bounds::ANY.upper)
        });
        let mut seen = HashSet::new();
        let mut files = BTreeSet::new();
        while let Some((index, bound)) = open.pop() {
            if !seen.insert((index, bound)) {
                continue;
            }
            let stated = statements[index];
            let mut children = self.nodes[index].children.iter().copied();
            match bound {
                Bound::AtLeast(score) if stated.bounds.lower >= score => files.extend(stated.lower_file),
                Bound::AtMost(score) if stated.bounds.upper <= score => files.extend(stated.upper_file),
                // One good move proves a lower bound, and an upper bound takes every move.
                Bound::AtLeast(score) => {
                    let good_move = children.find(|&child| bounds[child].upper <= -score);
                    open.extend(good_move.map(|child| (child, Bound::AtMost(-score))));
                }
                Bound::AtMost(score) => open.extend(children.map(|child| (child, Bound::AtLeast(-score)))),
            }
        }
        Basis { bounds: seen, files }
    }

    fn passed_up(&self, statements: &[Statement]) -> Vec<Bounds> {
        let mut bounds: Vec<Bounds> = statements.iter().map(|statement| statement.bounds).collect();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let by_moves = node.children.iter().map(|&child| -bounds[child]).reduce(Bounds::best);
            bounds[index] = bounds[index].intersect(by_moves.unwrap_or(Bounds::ANY));
        }
        bounds
    }

    /// What the results so far prove about the position.
    pub fn bounds(&self) -> Bounds {
        self.bounds[0]
    }

    /// The moves to each position that should be asked `question` next, the most doubtful first. There are none once
    /// the [`bounds`](Self::bounds) answer it. Ask for the result or for the score.
    pub fn jobs(&self, question: Question) -> Vec<Vec<usize>> {
        if self.bounds().answers(question) {
            return Vec::new();
        }
        let efforts = self.efforts(self.bounds().next_target(question, self.root.empty_cells() as i32));
        let [to_reach, to_fail] = efforts[0];
        let mut open = vec![(self.root, Vec::new(), usize::from(to_fail < to_reach))];
        let mut seen = HashSet::new();
        let mut jobs = Vec::new();
        while let Some((position, moves, claim)) = open.pop() {
            let index_of = |position: &Position| self.by_key[&position.canonical_key()];
            let index = index_of(&position);
            if efforts[index][claim] == 0.0 || !seen.insert(index) {
                continue;
            }
            if self.nodes[index].children.is_empty() {
                jobs.push((efforts[index][claim], moves));
                continue;
            }
            let mut children: Vec<(usize, Position)> = position.children().collect();
            if claim == 0 {
                children.sort_by(|(_, a), (_, b)| efforts[index_of(a)][1].total_cmp(&efforts[index_of(b)][1]));
                children.truncate(1);
            }
            open.extend(
                children.into_iter().rev().map(|(column, child)| (child, [&moves[..], &[column]].concat(), 1 - claim)),
            );
        }
        jobs.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        jobs.into_iter().map(|(_, moves)| moves).collect()
    }

    /// Proof numbers, in which a job counts for more the less likely it is to go the way that the proof needs.
    fn efforts(&self, root_target: i32) -> Vec<Efforts> {
        let mut efforts = vec![[0.0; 2]; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let is_roots_turn = node.position.side_to_move() == self.root.side_to_move();
            let target = if is_roots_turn { root_target } else { 1 - root_target };
            efforts[index] = match self.bounds[index].answer(target) {
                Some(score) if score >= target => [0.0, f64::INFINITY],
                Some(_) => [f64::INFINITY, 0.0],
                None if node.children.is_empty() => {
                    let chance = self.winning_chance(&node.position);
                    [chance, 1.0 - chance].map(f64::recip)
                }
                None => node
                    .children
                    .iter()
                    .map(|&child| efforts[child])
                    .fold([f64::INFINITY, 0.0], |[reach, fail], [child_reaches, child_fails]| {
                        [reach.min(child_fails), fail + child_reaches]
                    }),
            };
        }
        efforts
    }

    fn winning_chance(&self, position: &Position) -> f64 {
        let mut search = Deepening::of_all_moves(CpuTier::default(), position);
        search.deepen_to(u32::MAX, &self.guesses, &Allowance::default().capped(GUESS_NODES));
        search
            .moves
            .first()
            .map_or(0.5, |best| 1.0 - best.guess.chance_of_losing())
            .clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE)
    }
}

impl std::fmt::Debug for Split {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Split").field("position", &self.root).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
