//! Numbers every way to stack some number of discs, so that a book stores ranks or nothing in place of keys.
//!
//! The positions of a ply go by their column heights in lexicographic order, then by which discs are the mover's, in the
//! combinatorial number system, with the discs counted up each column from the left.

use crate::rules::{Bits, BoardSize, Geometry, Position};

/// No count overflows, because positions have keys of 128 bits.
#[derive(Clone)]
pub(super) struct Ranking {
    size: BoardSize,
    /// `stackings[c][n]`: the ways to put `n` discs in `c` columns.
    stackings: Vec<Vec<u128>>,
    /// The same for at most `n` discs.
    stackings_at_most: Vec<Vec<u128>>,
    binomials: Vec<Vec<u128>>,
}

impl Ranking {
    pub fn new(size: BoardSize) -> Ranking {
        let cells = size.cells() as usize;
        // Row `r` of the result holds the coefficients of (1 + x + ... + x^reach)^r.
        let powers = |rows: usize, reach: usize| -> Vec<Vec<u128>> {
            let first = (0..=cells).map(|n| u128::from(n == 0)).collect();
            let next =
                |row: &Vec<u128>| Some((0..=cells).map(|n| row[n.saturating_sub(reach)..=n].iter().sum()).collect());
            std::iter::successors(Some(first), next).take(rows + 1).collect()
        };
        let stackings = powers(size.width(), size.height());
        let running_sums = |row: &Vec<u128>| (0..=cells).map(|n| row[..=n].iter().sum()).collect();
        Ranking {
            size,
            stackings_at_most: stackings.iter().map(running_sums).collect(),
            stackings,
            binomials: powers(cells, 1),
        }
    }

    fn colourings(&self, ply: usize) -> u128 {
        self.binomials[ply][ply / 2]
    }

    /// How many ranks a ply has.
    pub fn count(&self, ply: u32) -> u128 {
        self.stackings[self.size.width()][ply as usize] * self.colourings(ply as usize)
    }

    /// The rank, within its ply, of whichever of `position` and its mirror image has the smaller key.
    pub fn rank(&self, position: &Position) -> u128 {
        let mut key = position.canonical_key();
        let ply = position.plies() as usize;
        let (width, stride) = (self.size.width(), self.size.height() + 1);

        let (mut shape, mut colouring) = (0, 0);
        let (mut left, mut movers_discs) = (ply, 0);
        for column in 0..width {
            // A column of the key is the mover's discs, under a marker bit.
            let marked = key as u64 & ((1 << stride) - 1);
            key >>= stride % 64;
            let height = marked.ilog2() as usize;
            // The ways with fewer discs in this column.
            let at_most = &self.stackings_at_most[width - 1 - column];
            shape += at_most[left] - at_most[left - height];
            for disc in (marked ^ (1 << height)).cells() {
                movers_discs += 1;
                colouring += self.binomials[ply - left + disc.trailing_zeros() as usize][movers_discs];
            }
            left -= height;
        }
        shape * self.colourings(ply) + colouring
    }

    /// The position that has this rank, if the discs make one.
    pub fn position(&self, ply: u32, rank: u128) -> Option<Position> {
        let geometry = Position::new(self.size).geometry();
        let ply = ply as usize;
        let width = self.size.width();
        let mut shape = rank / self.colourings(ply);
        let mut colouring = rank % self.colourings(ply);
        let mut discs = Vec::new();
        for column in 0..width {
            for row in 0..self.size.height() {
                let Some(rest) = shape.checked_sub(self.stackings[width - 1 - column][ply.checked_sub(discs.len())?])
                else {
                    break;
                };
                shape = rest;
                discs.push(geometry.cell(column, row));
            }
        }
        let mut mover = 0;
        let mut left = ply / 2;
        for (place, disc) in discs.iter().enumerate().rev() {
            if let Some(rest) = colouring.checked_sub(self.binomials[place][left]).filter(|_| left > 0) {
                colouring = rest;
                mover |= disc;
                left -= 1;
            }
        }
        Position::from_key(self.size, geometry.key(mover, discs.iter().sum())).filter(|_| discs.len() == ply)
    }
}
