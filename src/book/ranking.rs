//! Numbers every way to stack up to some number of discs, so that a book stores scores and no keys.
//!
//! Positions go by ply, then by their column heights in lexicographic order, then by which discs are the mover's, in
//! the combinatorial number system, with the discs counted up each column from the left.

use crate::rules::{Bits, BoardSize, Geometry, Position};

#[derive(Clone)]
pub(super) struct Ranking {
    /// `stackings[c][n]`: the ways to put `n` discs in `c` columns.
    stackings: Vec<Vec<u64>>,
    binomials: Vec<Vec<u64>>,
    /// The first rank of each ply, then the total.
    starts: Vec<u64>,
}

impl Ranking {
    /// Counts saturate, so check [`total`](Self::total) before asking for a rank.
    pub fn new(size: BoardSize, plies: u32) -> Ranking {
        let plies = plies as usize;
        // Row `r` of the result holds the coefficients of (1 + x + ... + x^reach)^r.
        let powers = |rows: usize, reach: usize| -> Vec<Vec<u64>> {
            let first = (0..=plies).map(|n| u64::from(n == 0)).collect();
            let next = |row: &Vec<u64>| {
                let sum =
                    |n: usize| row[n.saturating_sub(reach)..=n].iter().fold(0_u64, |sum, &x| sum.saturating_add(x));
                Some((0..=plies).map(sum).collect())
            };
            std::iter::successors(Some(first), next).take(rows + 1).collect()
        };
        let (stackings, binomials) = (powers(size.width(), size.height()), powers(plies, 1));
        let mut starts = vec![0_u64];
        for ply in 0..=plies {
            starts
                .push(starts[ply].saturating_add(stackings[size.width()][ply].saturating_mul(binomials[ply][ply / 2])));
        }
        Ranking { stackings, binomials, starts }
    }

    pub fn total(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// The rank of whichever of `position` and its mirror image has the smaller key.
    pub fn rank(&self, position: &Position) -> usize {
        let position = if position.key() == position.canonical_key() { *position } else { position.mirrored() };
        let (geometry, (mover, filled)) = (position.geometry(), position.bits::<u128>());
        let (ply, width) = (position.plies() as usize, position.size().width());

        let (mut shape, mut left) = (0, ply);
        for column in 0..width {
            let height = (filled & geometry.column(column)).count() as usize;
            shape += (0..height).map(|lower| self.stackings[width - 1 - column][left - lower]).sum::<u64>();
            left -= height;
        }
        let place = |disc: u128| (filled & (disc - 1)).count() as usize;
        let colouring: u64 =
            mover.cells().enumerate().map(|(index, disc)| self.binomials[place(disc)][index + 1]).sum();
        (self.starts[ply] + shape * self.binomials[ply][ply / 2] + colouring) as usize
    }
}
