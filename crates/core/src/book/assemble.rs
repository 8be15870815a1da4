//! Makes a book from the scores of its deepest ply. The shallower ones follow by minimax.

use std::collections::{HashMap, HashSet};

use super::Book;
use super::format::Layout;
use crate::rules::{BoardSize, Position};
use crate::score::Score;

/// Calls `visit` with the moves to each position that a book needs solved: one of each mirror pair, and none that is
/// decided within two plies. Neighbours come together, so they share the solver's table.
pub(crate) fn for_each_leaf(
    size: BoardSize,
    plies: u32,
    mut visit: impl FnMut(&[usize], Position),
) -> Result<(), String> {
    fn walk(
        position: Position,
        plies: u32,
        moves: &mut Vec<usize>,
        seen: &mut HashSet<u128>,
        visit: &mut dyn FnMut(&[usize], Position),
    ) {
        if !seen.insert(position.canonical_key()) {
            return;
        }
        if position.plies() < plies {
            for (column, child) in position.children() {
                moves.push(column);
                walk(child, plies, moves, seen, visit);
                moves.pop();
            }
        } else if position.obvious_score().is_none() {
            visit(moves, position);
        }
    }
    Layout::new(size, plies)?;
    walk(Position::new(size), plies, &mut Vec::new(), &mut HashSet::new(), &mut visit);
    Ok(())
}

struct Assembly<'a> {
    layout: &'a Layout,
    ranked: Vec<u8>,
    done: HashMap<u128, Score>,
    leaf_score: &'a dyn Fn(&Position) -> Option<Score>,
    missing: Vec<Position>,
}

impl Assembly<'_> {
    fn fill(&mut self, position: &Position) -> Score {
        let key = position.canonical_key();
        if let Some(&score) = self.done.get(&key) {
            return score;
        }
        let obvious = position.obvious_score();
        let found = if position.plies() < self.layout.plies {
            position.children().map(|(_, child)| -self.fill(&child)).max().or(obvious)
        } else {
            obvious.or_else(|| (self.leaf_score)(position))
        };
        match found {
            Some(score) if obvious.is_none() => self.layout.set_ranked_score(&mut self.ranked, position, score),
            Some(_) => {}
            None => self.missing.push(*position),
        }
        *self.done.entry(key).or_insert(found.unwrap_or(Score(0)))
    }
}

/// Fails unless `leaf_score` knows every position that [`for_each_leaf`] lists.
pub(crate) fn assemble(
    size: BoardSize,
    plies: u32,
    leaf_score: &dyn Fn(&Position) -> Option<Score>,
) -> Result<Book, String> {
    let layout = Layout::new(size, plies)?;
    let ranked = vec![0; layout.ranked_bytes()];
    let mut assembly = Assembly { layout: &layout, ranked, done: HashMap::new(), leaf_score, missing: Vec::new() };
    assembly.fill(&Position::new(size));
    match assembly.missing.first() {
        Some(first) => Err(format!("{} positions have no score; the first is {}", assembly.missing.len(), first.fen())),
        None => Ok(Book::trusted(layout.write(&assembly.ranked, &[], &[], false).into())),
    }
}

/// Checks that no position is missing, and that each score is the best of its moves' scores.
pub(crate) fn check_consistency(book: &Book) -> Result<(), String> {
    // A strategy may stand alone.
    if book.has_scores() || book.strategy().is_none() {
        let rebuilt = assemble(book.size(), book.plies(), &|position| book.score(position))?;
        if rebuilt.layout.ranked_part(&rebuilt.bytes) != book.layout.ranked_part(&book.bytes) {
            return Err("some scores are not the best of their moves' scores".to_owned());
        }
    }
    for entry in book.deeper_positions() {
        let (position, score) = entry.map_err(|error| error.to_string())?;
        if book.score(&position) != Some(score) {
            return Err("the deeper positions are out of order".to_owned());
        }
    }
    for entry in book.deeper_results() {
        let (position, result) = entry.map_err(|error| error.to_string())?;
        if book.stored_bounds(&position) != result.into() {
            return Err("the deeper results are out of order, or repeat a score".to_owned());
        }
    }
    Ok(())
}
