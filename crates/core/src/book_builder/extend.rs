//! Deepens a book: follows the engine's move and every reply, as first and as second player, until proofs are cheap.

use std::collections::HashSet;

use super::{BookBuilder, BuildError};
use crate::analysis::Analysis;
use crate::book::Book;
use crate::budget::StopToken;
use crate::engine::{Engine, Limits, Value};
use crate::rules::Position;
use crate::score::Score;
use crate::sys::{MemoryError, map_in_parallel};

impl BookBuilder {
    /// `book` with new deeper positions: those on the engine's own lines whose result takes more than `nodes` to prove.
    /// `solved` is as for [`build`](Self::build).
    pub fn extend(
        &mut self,
        book: &Book,
        nodes: u64,
        analysis: &mut Analysis,
        mut solved: impl FnMut(&Position, Score),
    ) -> Result<Book, BuildError> {
        if book.size() != self.size {
            return Err(BuildError::Refused(format!("the book is not for the {} board", self.size)));
        }
        let mut scouts = (0..analysis.threads()).map(|_| Scout::new(book)).collect::<Result<Vec<_>, _>>()?;
        let start = Position::new(book.size());
        let mut entries = Vec::new();
        // Each round has the positions of one ply in which the engine is to move.
        for mut round in [vec![start], replies(&[start])] {
            while let Some(ply) = round.first().map(Position::plies) {
                let mut played = Vec::new();
                let mut costly = Vec::new();
                for (position, step) in round.iter().zip(scout_all(&mut scouts, &round, nodes, analysis)?) {
                    match step {
                        Step::Costly => costly.push(*position),
                        Step::ByBook(child) => played.push(child),
                        Step::Cheap => {}
                    }
                }
                log::info!("ply {ply}: {} of {} positions are costly", costly.len(), round.len());
                self.solve(&costly, analysis, &mut solved)?;
                for (done, position) in (1..).zip(&costly) {
                    let (child, score) = self.best_child(position, analysis, &mut solved)?;
                    entries.extend([(*position, score), (child, -score)]);
                    played.push(child);
                    analysis.count(done, costly.len());
                }
                round = replies(&played);
            }
        }
        Ok(book.with_more(entries))
    }

    /// The position after a best move, and the score of `position`, which is solved.
    fn best_child(
        &mut self,
        position: &Position,
        analysis: &mut Analysis,
        solved: &mut dyn FnMut(&Position, Score),
    ) -> Result<(Position, Score), BuildError> {
        let score = self.score(position).ok_or(BuildError::Interrupted)?;
        if let Some((_, child)) = position.children().find(|(_, child)| self.score(child) == Some(-score)) {
            return Ok((child, score));
        }
        let found = analysis.without_books(|analysis| analysis.move_that_scores(&position.into(), score));
        match found.and_then(|(_, child)| child.position()) {
            Some(child) => {
                self.add(&child, -score, solved);
                Ok((child, score))
            }
            None if analysis.is_spent() => Err(BuildError::Interrupted),
            None => Err(BuildError::Refused(format!("no move in {position} was proved to have its score, {score}"))),
        }
    }
}

/// The distinct positions, not yet decided, that one more move leads to.
fn replies(positions: &[Position]) -> Vec<Position> {
    let mut seen = HashSet::new();
    let children = positions.iter().flat_map(Position::children).map(|(_, child)| child);
    children.filter(|child| child.obvious_score().is_none() && seen.insert(child.canonical_key())).collect()
}

/// How the engine finds its move.
enum Step {
    /// The book has the position or the one that the move leads to, which this is, so the line goes on.
    ByBook(Position),
    Cheap,
    Costly,
}

fn scout_all(
    scouts: &mut [Scout],
    positions: &[Position],
    nodes: u64,
    analysis: &mut Analysis,
) -> Result<Vec<Step>, BuildError> {
    let step = |scout: &mut Scout, index: usize| scout.step(&positions[index], nodes);
    let steps = map_in_parallel(scouts, positions.len(), step, |started| {
        analysis.count(started, positions.len());
        !analysis.is_spent()
    });
    steps.ok_or(BuildError::Interrupted)
}

/// An engine that has only one book, and meets each position with empty tables.
struct Scout<'a> {
    engine: Engine,
    book: &'a Book,
}

impl Scout<'_> {
    fn new(book: &Book) -> Result<Scout<'_>, MemoryError> {
        let mut engine = Engine::new(1)?;
        engine.analyzer().use_only(book.clone());
        Ok(Scout { engine, book })
    }

    fn step(&mut self, position: &Position, nodes: u64) -> Step {
        // Where every move is in the book, the engine has time to set problems.
        let is_opening = position.plies() < self.book.plies();
        self.engine.new_game();
        self.engine.set_problems(is_opening);
        let limits = Limits::default().nodes(if is_opening { 0 } else { nodes });
        let report = self.engine.search(position, &limits, &StopToken::default(), |_| {});
        let proven = report.filter(|report| matches!(report.value(), Value::Proven(_)));
        match proven.and_then(|report| position.play(report.best_move()).ok()) {
            None => Step::Costly,
            Some(child) if [position, &child].iter().any(|known| self.book.stored_score(known).is_some()) => {
                Step::ByBook(child)
            }
            Some(_) => Step::Cheap,
        }
    }
}
