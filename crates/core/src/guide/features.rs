//! What the network sees of a position: for each column, a list of features from the top cell down.
//!
//! Features are named for roles, not for the first and the second player. The *closer* gets the last cell of the board,
//! and with it the zugzwang: by following up, the closer takes the top row and every second row below it. The *opener*
//! gets the other rows. No feature depends on the size of the board, so one network plays on all of them.
//!
//! A set of cells is spread out to a byte for each bit, in loops that the compiler turns into vector instructions.

use super::aim::Aim;
use crate::rules::{Bits, Geometry};
use crate::tactics::Node;

/// What an empty cell adds to a line's *cost*, and what more if it is on the other role's rows, and if it is not just
/// above or below a threat of the same side. Its depth adds up to 3.
const EMPTY: u8 = 64;
const OFF_ROW: u8 = 16;
const UNSTACKED: u8 = 4;
/// The cost of a line that has an opposing disc, or leaves the board.
const BLOCKED: u8 = u8::MAX;

const PROSPECTS: usize = 37;
const CROWDS: usize = 16;
/// By the mover's role, the cell's depth and parity, and the side.
const CELL_FEATURES: usize = 2 * 4 * 2 * 2 * (PROSPECTS + CROWDS);
/// By the mover's aim and role, the length of a line and the distance from the edge.
const HEAD_FEATURES: usize = 3 * 2 * 4 * 4;
/// By the mover's role, the parity of the room, the owner of the top disc and what its vertical line lacks.
const FOOT_FEATURES: usize = 2 * 2 * 2 * 4;
pub const FEATURES: usize = CELL_FEATURES + HEAD_FEATURES + FOOT_FEATURES;

/// What the sideways lines through each cell offer one side.
#[derive(Clone, Copy)]
struct Offers {
    /// The [kind](prospect) of the cheapest line.
    prospects: [u8; 128],
    /// [How many](crowd) lines there are that zugzwang may complete.
    crowds: [u8; 128],
}

pub struct Features<G: Geometry> {
    pub geometry: G,
    pub(crate) node: Node<G::Bits>,
    pub(crate) aim: Aim,
    /// The mover's, then the opponent's.
    offers: [Offers; 2],
}

impl<G: Geometry> Features<G> {
    #[inline(always)]
    pub(crate) fn new(geometry: G, node: &Node<G::Bits>, aim: Aim) -> Self {
        let mut offers = [Offers { prospects: [0; 128], crowds: [0; 128] }; 2];
        for (offers, is_mover) in offers.iter_mut().zip([true, false]) {
            let side = Side::new(geometry, node, is_mover);
            if G::Bits::IS_WIDE { side.fill::<128>(offers) } else { side.fill::<64>(offers) }
        }
        Features { geometry, node: *node, aim, offers }
    }

    /// Calls `visit` with the column's features in order. A full column has none.
    #[inline(always)]
    pub fn of_column(&self, column: usize, mut visit: impl FnMut(usize)) {
        let geometry = self.geometry;
        let height = self.geometry.height() as usize;
        let first_bit = column * (height + 1);
        let role = (self.node.empty & 1) as usize;
        let in_column = |cells: G::Bits| (cells >> first_bit as u32).into() as u64;
        let discs = in_column(self.node.filled).trailing_ones() as usize;
        let room = height - discs;
        if room == 0 {
            return;
        }
        let from_edge = column.min(geometry.size().width() - 1 - column).min(3);
        let length = geometry.connect().wrapping_sub(3).min(3);
        visit(CELL_FEATURES + ((self.aim as usize * 2 + role) * 4 + length) * 4 + from_edge);
        for from_top in 0..room {
            let bit = (first_bit + height - 1 - from_top) % 128;
            let depth = (room - 1 - from_top).min(3);
            for (side, offers) in self.offers.iter().enumerate() {
                let first = (((role * 4 + depth) * 2 + from_top % 2) * 2 + side) * (PROSPECTS + CROWDS);
                visit(first + PROSPECTS + usize::from(offers.crowds[bit]) % CROWDS);
                visit(first + usize::from(offers.prospects[bit]).min(PROSPECTS - 1));
            }
        }
        let from_top_disc = in_column(self.node.mover) << 1 << (63 - discs);
        let is_movers = from_top_disc >> 63;
        let run = ((from_top_disc ^ is_movers.wrapping_neg()).leading_zeros() as usize).min(discs);
        let lacks = geometry.connect().wrapping_sub(run);
        let vertical = if run > 0 && lacks <= room { lacks.min(3) } else { 0 };
        visit(CELL_FEATURES + HEAD_FEATURES + ((role * 2 + room % 2) * 2 + is_movers as usize) * 4 + vertical);
    }
}

/// The empty cells, as one side sees them.
struct Side<G: Geometry> {
    geometry: G,
    discs: G::Bits,
    open: G::Bits,
    /// Those on the other role's rows.
    off_row: G::Bits,
    /// Those just above or below one of its threats.
    stacked: G::Bits,
    /// Those that the other side is likely to win below: just above a threat, or anywhere above one on that side's rows.
    undercut: G::Bits,
    /// Those that it has no use for, since they are above a threat on its own rows.
    needless: G::Bits,
}

impl<G: Geometry> Side<G> {
    #[inline(always)]
    fn new(geometry: G, node: &Node<G::Bits>, is_mover: bool) -> Self {
        let is_opener = is_mover == (node.empty % 2 == 0);
        let off_row = if is_opener { geometry.upper_rows() } else { !geometry.upper_rows() };
        let (discs, threats, other_threats) = if is_mover {
            (node.mover, node.own_threats, node.their_threats)
        } else {
            (node.opponent, node.their_threats, node.own_threats)
        };
        Side {
            geometry,
            discs,
            open: geometry.board() ^ node.filled,
            off_row,
            stacked: (threats << 1) | (threats >> 1),
            undercut: (other_threats << 1) | !geometry.up_to(other_threats & off_row),
            needless: !geometry.up_to(threats & !off_row),
        }
    }

    /// `N` is the number of bits in a set of cells.
    #[inline(always)]
    fn fill<const N: usize>(&self, offers: &mut Offers) {
        let [discs, open] = [spread::<N>(self.discs), spread::<N>(self.open)];
        let [off_row, stacked, undercut] =
            [spread::<N>(self.off_row), spread::<N>(self.stacked), spread::<N>(self.undercut)];
        let unplayable = self.open & (self.open << 1);
        let two_deep = unplayable & (unplayable << 1);
        let three_deep = two_deep & (two_deep << 1);
        let [odd_depth, deep] = [spread::<N>(unplayable ^ two_deep ^ three_deep), spread::<N>(two_deep)];
        let unsure = spread::<N>(self.off_row & unplayable);
        let usable = spread::<N>(self.discs | (self.open & !self.undercut & !self.needless));

        // A shift is a read at an offset, so each map has as many bytes again on the side that is shifted in.
        let mut costs = [[BLOCKED; N]; 2];
        let mut risks = [[BLOCKED; N]; 2];
        let when = |mask: u8, value: u8| if mask != 0 { value } else { 0 };
        for bit in 0..N {
            let kind = when(off_row[bit], OFF_ROW) | (UNSTACKED ^ when(stacked[bit], UNSTACKED));
            let depth = when(deep[bit], 2) | when(odd_depth[bit], 1);
            let if_open = kind | depth | if undercut[bit] != 0 { 2 * EMPTY } else { EMPTY };
            costs[0][bit] = if open[bit] != 0 { if_open } else { !when(discs[bit], BLOCKED) };
            risks[0][bit] = when(unsure[bit], 1) | !when(usable[bit], BLOCKED);
        }

        // Add up each line at its first cell.
        let geometry = self.geometry;
        let mut lines = [[[BLOCKED; N]; 2]; 3];
        let mut weights = [[[0; N]; 2]; 3];
        for (direction, step) in geometry.fitting_sideways_steps().enumerate() {
            let (mut cost, mut risk) = (costs[0], risks[0]);
            for along in 1..geometry.connect() {
                let offset = (along * step as usize).min(N);
                join(&mut cost, &costs, offset, u8::saturating_add);
                join(&mut risk, &risks, offset, u8::saturating_add);
            }
            lines[direction][1] = cost;
            for bit in 0..N {
                weights[direction][1][bit] = weight(risk[bit]);
            }
        }

        // Bring each line back to all its cells.
        let mut cheapest = [BLOCKED; N];
        let mut second = [BLOCKED; N];
        let mut total = [0; N];
        for (direction, step) in geometry.fitting_sideways_steps().enumerate() {
            for along in 0..geometry.connect() {
                let offset = N - (along * step as usize).min(N);
                let mut dearer = cheapest;
                join(&mut dearer, &lines[direction], offset, u8::max);
                join(&mut cheapest, &lines[direction], offset, u8::min);
                for bit in 0..N {
                    second[bit] = second[bit].min(dearer[bit]);
                }
                join(&mut total, &weights[direction], offset, u8::saturating_add);
            }
        }
        for bit in 0..N {
            let rest = |line: u8| if line == BLOCKED { BLOCKED } else { line.wrapping_sub(costs[0][bit]) };
            offers.prospects[bit] = prospect(rest(cheapest[bit]), rest(second[bit]));
            offers.crowds[bit] = crowd(total[bit], unsure[bit] != 0);
        }
    }
}

/// A byte for each bit, which is zero if the bit is.
#[inline(always)]
fn spread<const N: usize>(cells: impl Bits) -> [u8; N] {
    let mut bytes = [0; N];
    for (eight, byte) in bytes.as_chunks_mut::<8>().0.iter_mut().zip(cells.into().to_le_bytes()) {
        *eight = (u64::from(byte).wrapping_mul(0x0101_0101_0101_0101) & 0x8040_2010_0804_0201).to_le_bytes();
    }
    bytes
}

#[inline(always)]
fn join<const N: usize>(into: &mut [u8; N], from: &[[u8; N]; 2], offset: usize, join: impl Fn(u8, u8) -> u8) {
    let from = &from.as_flattened()[offset..][..N];
    for bit in 0..N {
        into[bit] = join(into[bit], from[bit]);
    }
}

/// A line's *risk* is the number of its cells that zugzwang gives to the other side. A sum of these weights counts the
/// lines with a risk of none in its top two bits, of one in the next three, and of two in the rest.
#[inline(always)]
fn weight(risk: u8) -> u8 {
    let if_risk = |cells: u8, weight: u8| if risk == cells { weight } else { 0 };
    if_risk(0, 64) | if_risk(1, 8) | if_risk(2, 1)
}

/// By the cost of the other cells of the cheapest line and of the second cheapest.
///
/// | Empty among them | Prospect | Tells |
/// |---|---|---|
/// | None | 0 | A threat |
/// | One | 1 to 32 | That cell's row, stacking and depth, and whether the second line also lacks just one |
/// | Two | 33 to 35 | How many of them are on the other role's rows |
/// | More | 36 | |
#[inline(always)]
fn prospect(rest: u8, second_rest: u8) -> u8 {
    let off_rows = (rest >> 4) & 3;
    let with_one = (rest & 7) | ((rest & OFF_ROW) >> 1) | if second_rest < 2 * EMPTY { 16 } else { 0 };
    let with_more = if rest < 3 * EMPTY { off_rows.wrapping_add(33) } else { 36 };
    let with_any = if rest < 2 * EMPTY { with_one.wrapping_add(1) } else { with_more };
    if rest == 0 { 0 } else { with_any }
}

/// Up to three lines with no risk beside the cell's own, by up to three with a risk of one.
#[inline(always)]
fn crowd(weights: u8, is_unsure: bool) -> u8 {
    let [none, one, two] = [weights >> 6, (weights >> 3) & 7, weights & 7];
    let (safe, risky) = if is_unsure { (one, two) } else { (none, one) };
    safe.min(3) << 2 | risky.min(3)
}

#[cfg(test)]
#[path = "features_tests.rs"]
mod tests;
