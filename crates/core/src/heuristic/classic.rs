//! The classic player: win, block, keep out of forbidden columns, and search the rest with the pattern scores.
//!
//! [`Strategy::Classic`](crate::Strategy::Classic) plays this way. Here is what it sees in a position.
//!
//! ```
//! use fourline::classic::{ForbiddenTable, Mark, pattern_score};
//!
//! let position = "7/7/7/7/1rrr3/1yry1yy".parse()?;
//! assert_eq!(pattern_score(&position), 103);
//! assert_eq!(ForbiddenTable::new(&position).mark(0), Some(Mark::Spoils));
//! # Ok::<(), fourline::ParseError>(())
//! ```

use super::Guess;
pub use super::forbidden::{ForbiddenTable, Mark};
pub use super::patterns::pattern_score;
use super::patterns::patterns;
use crate::budget::Allowance;
use crate::rules::{Geometry, Lanes, Position, with_geometry};
use crate::score::Score;
use crate::sys::{Cpu, CpuTier, compiled_for, with_cpu};

/// Of the `allowed` moves, those that the classic rules leave to the search.
pub(crate) fn shortlist(position: &Position, allowed: &[usize]) -> Vec<usize> {
    let geometry = position.geometry();
    let (mover, filled) = position.bits::<u128>();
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
    tier: CpuTier,
    position: &Position,
    columns: &[usize],
    depth: u32,
    allowance: &Allowance,
    nodes: &mut u64,
) -> Option<(usize, Guess)> {
    with_geometry!(position.size(), |geometry| {
        let order = position.size().centre_first().map(|column| geometry.column(column)).collect();
        with_cpu!(tier, |cpu| Classic { geometry, cpu, order, allowance, nodes }.root(position, columns, depth))
    })
}

struct Classic<'a, G: Geometry, C> {
    geometry: G,
    cpu: C,
    /// The columns, centre first.
    order: Vec<G::Bits>,
    allowance: &'a Allowance,
    nodes: &'a mut u64,
}

impl<G: Geometry, C: Cpu> Classic<'_, G, C> {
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
        compiled_for!(self.cpu, self.search_node(discs, empty, depth, alpha, beta))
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
        if self.nodes.is_multiple_of(256) && self.allowance.is_spent(*self.nodes) {
            return None;
        }
        if empty == 0 || depth == 0 {
            return Some(compiled_for!(self.cpu, patterns(self.geometry, mover, filled)));
        }
        let playable = self.geometry.playable(filled);
        if (playable & compiled_for!(self.cpu, self.geometry.threats(mover, filled))).any() {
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
