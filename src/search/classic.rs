//! The classic player: win, block, keep out of forbidden columns, and search the rest with the pattern scores.

use super::patterns::patterns;
use super::{ForbiddenTable, Guess, Mark};
use crate::board::{Geometry, Lanes, Position, with_geometry};
use crate::game::{Budget, Score};
use crate::sys::with_cpu_features;

/// Of the `allowed` moves, those that the classic rules leave to the search.
pub(crate) fn shortlist(position: &Position, allowed: &[usize]) -> Vec<usize> {
    let (geometry, (mover, filled)) = (position.geometry(), position.bits::<u128>());
    let select =
        |keep: &dyn Fn(usize) -> bool| allowed.iter().copied().filter(|&column| keep(column)).collect::<Vec<_>>();
    let wins_then_blocks = [mover, mover ^ filled].map(|discs| {
        let cells = geometry.threats(discs, filled) & geometry.playable(filled);
        select(&|column| cells & geometry.column(column) != 0)
    });
    let table = ForbiddenTable::new(position);
    let by_mark = Mark::SACRIFICE_ORDER.map(|mark| select(&|column| table.mark(column) == Some(mark)));
    wins_then_blocks.into_iter().chain(by_mark).find(|columns| !columns.is_empty()).unwrap_or_default()
}

/// The best of `columns` by a search of `depth` plies, or `None` if the budget runs out. A tie goes to the earlier one.
pub(crate) fn search(
    position: &Position,
    columns: &[usize],
    depth: u32,
    budget: &Budget,
    nodes: &mut u64,
) -> Option<(usize, Guess)> {
    with_geometry!(position.size(), |geometry| {
        let order = position.size().centre_first().map(|column| geometry.column(column)).collect();
        Classic { geometry, order, budget, nodes }.root(position, columns, depth)
    })
}

struct Classic<'a, G: Geometry> {
    geometry: G,
    /// The columns, centre first.
    order: Vec<G::Bits>,
    budget: &'a Budget,
    nodes: &'a mut u64,
}

impl<G: Geometry> Classic<'_, G> {
    fn root(&mut self, position: &Position, columns: &[usize], depth: u32) -> Option<(usize, Guess)> {
        let mut best = (*columns.first()?, -Guess::INFINITE);
        for &column in columns {
            let child = position.play(column).ok()?;
            let value = -match child.final_score() {
                Some(score) => Guess::of_ending(score).0,
                None => self.alpha_beta(child.bits(), child.empty_cells(), depth - 1, -Guess::INFINITE, -best.1)?,
            };
            if value > best.1 {
                best = (column, value);
            }
        }
        Some((best.0, Guess(best.1)))
    }

    fn alpha_beta(&mut self, discs: (G::Bits, G::Bits), empty: u32, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        with_cpu_features(
            #[inline(always)]
            || self.search_node(discs, empty, depth, alpha, beta),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        (mover, filled): (G::Bits, G::Bits),
        empty: u32,
        depth: u32,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        *self.nodes += 1;
        if self.nodes.is_multiple_of(256) && self.budget.is_spent(*self.nodes) {
            return None;
        }
        if empty == 0 || depth == 0 {
            return Some(patterns(self.geometry, mover, filled));
        }
        let playable = self.geometry.playable(filled);
        if (playable & self.geometry.threats(mover, filled)).any() {
            return Some(Guess::of_ending(Score::winning_now(empty)).0);
        }
        for index in 0..self.order.len() {
            let cell = playable & self.order[index];
            if cell.any() && alpha < beta {
                alpha = alpha.max(-self.alpha_beta(
                    (mover ^ filled, filled | cell),
                    empty - 1,
                    depth - 1,
                    -beta,
                    -alpha,
                )?);
            }
        }
        Some(alpha)
    }
}
