//! Solved positions on disk: the input of `book pack`, and the progress of a build.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::board::{BoardSize, Position};
use crate::cli::common::progress_bar;
use crate::files::{Journal, PositionReader, ReadOptions, TextFile};
use crate::game::{Bounds, Budget, Score};
use crate::solver::Solver;
use crate::state::Rules;

/// Adds a file's scores under their positions' canonical keys.
pub(super) fn read_scores(path: &Path, size: BoardSize, scores: &mut HashMap<u128, Score>) -> Result<()> {
    let options = ReadOptions { has_scores: true, ..ReadOptions::plain(Rules::ConnectFour(size)) };
    let mut reader = PositionReader::new(TextFile::open(path)?, options);
    while let Some((history, score)) = reader.next_position()? {
        let (state, score) = (history.state(), Score(score.unwrap_or_default()));
        let fault = if state.rules() != options.rules {
            Some(format!("the position is not on the {size} board"))
        } else if score.0.unsigned_abs() > state.empty_cells() / 2 + 1 {
            Some(format!("the score {score} is impossible"))
        } else {
            let earlier = scores.insert(state.canonical_key(), score).filter(|&earlier| earlier != score);
            earlier.map(|earlier| format!("the score is {score}, but an earlier line says {earlier}"))
        };
        ensure!(fault.is_none(), "{}: {}", reader.file.place(), fault.unwrap_or_default());
    }
    Ok(())
}

/// What has been solved towards a book. Each score is on disk as soon as it is known.
pub(super) struct Progress {
    pub scores: HashMap<u128, Score>,
    journal: Journal,
    path: PathBuf,
}

impl Progress {
    pub fn open(book: &Path, size: BoardSize) -> Result<Progress> {
        let path = book.with_added_extension("part");
        let (mut journal, mut scores) = (Journal::open(&path)?, HashMap::new());
        let torn = journal.tail(b"\n")?;
        journal.drop_end(torn.len())?;
        read_scores(&path, size, &mut scores).context("cannot go on from an earlier build")?;
        if !scores.is_empty() {
            log::warn!("going on from the {} positions in {}", scores.len(), path.display());
        }
        Ok(Progress { scores, journal, path })
    }

    pub fn score(&self, position: &Position) -> Option<Score> {
        position.obvious_score().or_else(|| self.scores.get(&position.canonical_key()).copied())
    }

    pub fn add(&mut self, position: &Position, score: Score) -> Result<()> {
        self.scores.insert(position.canonical_key(), score);
        self.journal.append(&format!("{} {score}\n", position.fen()))
    }

    /// Solves those of `positions` that have no score yet.
    pub fn solve(&mut self, solver: &mut Solver, positions: &[Position]) -> Result<()> {
        let unsolved: Vec<Position> =
            positions.iter().copied().filter(|position| self.score(position).is_none()).collect();
        let bar = progress_bar(Some(unsolved.len() as u64), "positions");
        let (budget, mut written) = (Budget::default(), Ok(()));
        solver.narrow_all(&unsolved, Bounds::ANY, &budget, |index, bounds| {
            if let Some(score) = bounds.exact().filter(|_| written.is_ok()) {
                written = self.add(&unsolved[index], score).inspect_err(|_| budget.stop.stop());
                bar.inc(1);
            }
        });
        written
    }

    /// Once the book is written, this is no longer needed.
    pub fn discard(self) -> Result<()> {
        drop(self.journal);
        Ok(std::fs::remove_file(&self.path)?)
    }
}
