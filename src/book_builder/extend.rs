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
        let (start, mut entries) = (Position::new(book.size()), Vec::new());
        // Each round has the positions of one ply in which the engine is to move.
        for mut round in [vec![start], replies(&[start])] {
            while let Some(ply) = round.first().map(Position::plies) {
                let mut played = Vec::new();
                if ply < book.plies() {
                    played.extend(
                        round
                            .iter()
                            .filter_map(|position| position.play(scouts[0].proven_move(position, 0, true)?).ok()),
                    );
                } else {
                    let costly = select_costly(&mut scouts, &round, nodes, analysis)?;
                    log::info!("ply {ply}: {} of {} positions are costly", costly.len(), round.len());
                    self.solve(&costly, analysis, &mut solved)?;
                    for position in &costly {
                        let (child, score) = self.best_child(position, analysis, &mut solved)?;
                        entries.extend([(*position, score), (child, -score)]);
                        played.push(child);
                        analysis.count(played.len(), costly.len());
                    }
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

fn select_costly(
    scouts: &mut [Scout],
    positions: &[Position],
    nodes: u64,
    analysis: &mut Analysis,
) -> Result<Vec<Position>, BuildError> {
    let if_costly = |scout: &mut Scout, index: usize| {
        Some(positions[index]).filter(|position| scout.proven_move(position, nodes, false).is_none())
    };
    let tried = map_in_parallel(scouts, positions.len(), if_costly, |started| {
        analysis.count(started, positions.len());
        !analysis.is_spent()
    });
    Ok(tried.ok_or(BuildError::Interrupted)?.into_iter().flatten().collect())
}

/// An engine that has only one book, and meets each position with empty tables.
struct Scout(Engine);

impl Scout {
    fn new(book: &Book) -> Result<Scout, MemoryError> {
        let mut engine = Engine::new(1)?;
        engine.analyzer().use_only(book.clone());
        Ok(Scout(engine))
    }

    /// The engine's move within `nodes`, if it could prove the result.
    fn proven_move(&mut self, position: &Position, nodes: u64, sets_problems: bool) -> Option<usize> {
        self.0.new_game();
        self.0.set_problems(sets_problems);
        let report = self.0.search(position, &Limits::default().nodes(nodes), &StopToken::default(), |_| {})?;
        matches!(report.value(), Value::Proven(_)).then(|| report.best_move())
    }
}
