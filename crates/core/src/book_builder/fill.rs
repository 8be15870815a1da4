//! Adds a whole ply to a book, but for the positions that a short search decides.

use super::{BuildError, leaves};
use crate::analysis::Analysis;
use crate::book::Book;
use crate::rules::Position;
use crate::score::{Question, Score};

/// The positions solved between two versions of the book.
const STAGE: usize = 1 << 16;

impl Book {
    /// This book with every position of `ply` discs, except those in which best play wins within `quick_plies`.
    ///
    /// `staged` gets the book so far from time to time: store it, and fill it again to go on after an interruption.
    pub fn fill(
        &self,
        ply: u32,
        quick_plies: u32,
        analysis: &mut Analysis,
        mut staged: impl FnMut(&Book),
    ) -> Result<Book, BuildError> {
        if ply <= self.plies() {
            return Err(BuildError::Refused(format!(
                "the book already has every position through ply {}",
                self.plies()
            )));
        }
        let mut open = leaves(self.size(), ply)?;
        open.retain(|position| self.score(position).is_none());
        // Positions of one shape share their proofs.
        open.sort_by_cached_key(|position| self.rank(position));
        let mut book = self.clone();
        for (done, stage) in (0..).step_by(STAGE).zip(open.chunks(STAGE)) {
            let mut entries = Vec::new();
            let mut is_whole = true;
            analysis.as_part(done, open.len(), |analysis| {
                analysis.without_books(|analysis| {
                    analysis.batch(stage, Question::SCORE, |index, bounds| match bounds.exact() {
                        Some(score) if is_quick(&stage[index], score, quick_plies) => {}
                        Some(score) => entries.push((stage[index], score)),
                        None => is_whole = false,
                    });
                })
            });
            if !entries.is_empty() {
                book = book.with_more(entries);
                staged(&book);
            }
            if !is_whole {
                return Err(BuildError::Interrupted);
            }
        }
        Ok(book)
    }
}

fn is_quick(position: &Position, score: Score, quick_plies: u32) -> bool {
    score.0 != 0 && score.plies_to_end(position).is_some_and(|plies| plies <= quick_plies)
}
