//! `fourline book extend`: follows the engine's move and every reply, as first and as second player, until proofs are cheap.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::scores::Progress;
use crate::board::Position;
use crate::book::Book;
use crate::cli::common::progress_bar;
use crate::engine::Scout;
use crate::files::replace_file;
use crate::game::{Bounds, Budget, Score};
use crate::solver::Solver;

pub(super) fn run(book: &Book, path: &Path, nodes: u64, mut solver: Solver) -> Result<()> {
    let mut progress = Progress::open(path, book.size())?;
    let mut scouts = (0..solver.threads()).map(|_| Scout::new(book)).collect::<Result<Vec<_>, _>>()?;
    let (start, mut entries) = (Position::new(book.size()), Vec::new());
    // Each round has the positions of one ply in which the engine is to move.
    for mut round in [vec![start], replies(&[start])] {
        while let Some(ply) = round.first().map(Position::plies) {
            let mut played = Vec::new();
            if ply < book.plies() {
                played.extend(round.iter().filter_map(|position| position.play(scouts[0].book_move(position)?).ok()));
            } else {
                let costly = select_costly(&mut scouts, &round, nodes)?;
                log::info!("ply {ply}: {} of {} positions are costly", costly.len(), round.len());
                progress.solve(&mut solver, &costly)?;
                for position in progress_bar(Some(costly.len() as u64), "best moves").wrap_iter(costly.iter()) {
                    let (child, score) = best_child(position, &mut progress, &mut solver)?;
                    entries.extend([(*position, score), (child, -score)]);
                    played.push(child);
                }
            }
            round = replies(&played);
        }
    }
    let deeper = entries
        .into_iter()
        .filter(|(position, _)| position.plies() > book.plies() && position.obvious_score().is_none());
    let book = book.with_deep_entries(deeper.map(|(position, score)| (position.canonical_key(), score)).collect());
    replace_file(path, book.bytes())?;
    progress.discard()?;
    super::describe(&book)
}

/// The distinct positions, not yet decided, that one more move leads to.
fn replies(positions: &[Position]) -> Vec<Position> {
    let mut seen = HashSet::new();
    let children = positions.iter().flat_map(Position::children).map(|(_, child)| child);
    children.filter(|child| child.obvious_score().is_none() && seen.insert(child.canonical_key())).collect()
}

fn select_costly(scouts: &mut [Scout], positions: &[Position], nodes: u64) -> Result<Vec<Position>> {
    let bar = &progress_bar(Some(positions.len() as u64), "positions tried");
    let parts = positions.chunks(positions.len().div_ceil(scouts.len()));
    std::thread::scope(|scope| {
        let select = |(scout, part): (&mut Scout, &[Position])| -> Vec<Position> {
            part.iter().copied().inspect(|_| bar.inc(1)).filter(|position| scout.is_costly(position, nodes)).collect()
        };
        let threads: Vec<_> = scouts.iter_mut().zip(parts).map(|work| scope.spawn(move || select(work))).collect();
        let selected: Result<Vec<_>> =
            threads.into_iter().map(|thread| thread.join().map_err(|_| anyhow!("a thread failed"))).collect();
        Ok(selected?.concat())
    })
}

/// The position after a best move, and the score of `position`, which is solved.
fn best_child(position: &Position, progress: &mut Progress, solver: &mut Solver) -> Result<(Position, Score)> {
    let score = progress.score(position).context("a position was not solved")?;
    let children = || position.children().map(|(_, child)| child);
    if let Some(child) = children().find(|child| progress.score(child) == Some(-score)) {
        return Ok((child, score));
    }
    let reaches_score =
        |child: &Position| solver.narrow(child, Bounds::threshold(1 - score.0), &Budget::default()).upper <= -score.0;
    let child = children()
        .find(reaches_score)
        .with_context(|| format!("no move in {} has its score, {score}", position.fen()))?;
    progress.add(&child, -score)?;
    Ok((child, score))
}
