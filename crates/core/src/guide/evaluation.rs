//! The network of both searches. For a mover with some [aim](super::aim), it gives a position's value, how far that may
//! be off, and a rank for each move, all in hundredths of the log-odds. It also foretells the solver's work.
//!
//! Each column adds up the rows of its [features](super::features) in bytes that saturate, from the top down, so that a
//! low cell can overrule what lies above it. The columns' sum goes through one hidden layer. Every tier does the same
//! operations in the same order, so they all give the same numbers.

use super::aim::Aim;
use super::features::{FEATURES, Features};
use crate::rules::{Bits, Geometry, MAX_WIDTH};
use crate::sys::{Cpu, compiled_for};
use crate::tactics::Node;

pub const UNITS: usize = 64;
pub const HIDDEN: usize = 32;
/// A column's unit of 1 is stored as this.
pub const UNIT_SCALE: f32 = 128.0;
/// A layer's weight of 1 is stored as this.
pub const LAYER_SCALE: f32 = 1024.0;

/// The game has a stage for each so many empty cells, up to the last.
const STAGE_CELLS: usize = 12;
const STAGES: usize = 6;
/// By the stage, and the mover's aim and role.
const PHASES: usize = STAGES * 3 * 2;

/// Where each group of the layers' rows begins.
pub mod layer {
    use super::{HIDDEN, PHASES, UNITS};

    /// A row for each unit of the columns' sum.
    pub const MIX: usize = 0;
    /// A row for each hidden unit: what it looks for in a column to play in.
    pub const QUERY: usize = MIX + UNITS;
    /// These have a row for each phase.
    pub const MIX_BIAS: usize = QUERY + HIDDEN;
    pub const QUERY_BIAS: usize = MIX_BIAS + PHASES;
    pub const VALUE: usize = QUERY_BIAS + PHASES;
    pub const DOUBT: usize = VALUE + PHASES;
    pub const COST: usize = DOUBT + PHASES;
    pub const ROWS: usize = COST + PHASES;
}

pub type Row = [f32; HIDDEN];

#[derive(Clone)]
#[repr(C, align(64))]
pub struct Network {
    pub features: [[i8; UNITS]; FEATURES],
    pub layers: [Row; layer::ROWS],
}

/// What the search takes from the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Opinion {
    pub value: i16,
    pub doubt: i16,
    /// In hundredths. The table of guesses does not keep it.
    pub cost: i16,
    /// How far each column's move ranks behind the best, in units of [`LAG_UNIT`].
    pub lags: [u8; MAX_WIDTH],
}

impl Opinion {
    /// The solver's work, to within a factor of two.
    pub fn expected_nodes(&self) -> u64 {
        const DOUBLING: i16 = 69;
        1 << (self.cost / DOUBLING).clamp(0, 40)
    }
}

pub(crate) const LAG_UNIT: i32 = 4;

/// What the network has made of one position.
pub struct Evaluation<'a> {
    network: &'a Network,
    pub phase: usize,
    /// The units of each column that rank its move.
    pub columns: [[i8; HIDDEN]; MAX_WIDTH],
    #[cfg_attr(not(feature = "training"), expect(dead_code, reason = "only training reads it"))]
    pub sum: [f32; UNITS],
    pub hidden: Row,
}

impl Network {
    /// `moves` are the cells to rank. Both searches call this one copy of the network's code.
    #[inline(never)]
    pub(crate) fn opinion<G: Geometry>(
        &self,
        geometry: G,
        cpu: impl Cpu,
        node: &Node<G::Bits>,
        aim: Aim,
        moves: G::Bits,
    ) -> Opinion {
        compiled_for!(cpu, self.form_opinion(geometry, node, aim, moves))
    }

    #[inline(always)]
    fn form_opinion<G: Geometry>(&self, geometry: G, node: &Node<G::Bits>, aim: Aim, moves: G::Bits) -> Opinion {
        let evaluation = self.evaluate(&Features::new(geometry, node, aim));
        let query = evaluation.query();
        let mut ranks = [0; MAX_WIDTH];
        let mut best = i32::MIN;
        for cell in moves.cells() {
            let column = geometry.column_of(cell) % MAX_WIDTH;
            ranks[column] = evaluation.rank(&query, column) as i32;
            best = best.max(ranks[column]);
        }
        let mut lags = [0; MAX_WIDTH];
        for (lag, rank) in lags.iter_mut().zip(ranks) {
            *lag = (best.wrapping_sub(rank) as u32 / LAG_UNIT as u32).min(u8::MAX.into()) as u8;
        }
        Opinion {
            value: evaluation.value() as i16,
            doubt: evaluation.doubt() as i16,
            cost: (100.0 * evaluation.cost()) as i16,
            lags,
        }
    }

    #[inline(always)]
    pub fn evaluate(&self, features: &Features<impl Geometry>) -> Evaluation<'_> {
        let geometry = features.geometry;
        let node = features.node;
        let mut columns = [[0; HIDDEN]; MAX_WIDTH];
        let mut total = [0_i16; UNITS];
        for (column, for_rank) in columns.iter_mut().enumerate().take(geometry.size().width()) {
            let mut units = [0_i8; UNITS];
            features.of_column(
                column,
                #[inline(always)]
                |feature| add_row(&mut units, &self.features[feature]),
            );
            for unit in 0..UNITS {
                units[unit] = units[unit].max(0);
                total[unit] = total[unit].wrapping_add(units[unit].into());
            }
            for_rank.copy_from_slice(&units[..HIDDEN]);
        }
        let mut sum = [0.0; UNITS];
        for unit in 0..UNITS {
            sum[unit] = f32::from(total[unit]) / UNIT_SCALE;
        }
        let stage = (node.empty as usize / STAGE_CELLS).min(STAGES - 1);
        let phase = (stage * 3 + features.aim as usize) * 2 + node.empty as usize % 2;
        let mut hidden = weighed(self.layers[layer::MIX_BIAS + phase], &sum, &self.layers[layer::MIX..]);
        for unit in &mut hidden {
            *unit = if *unit > 0.0 { *unit } else { 0.0 };
        }
        Evaluation { network: self, phase, columns, sum, hidden }
    }
}

impl Evaluation<'_> {
    /// For the mover.
    #[inline(always)]
    pub fn value(&self) -> f32 {
        100.0 * dot(&self.hidden, &self.network.layers[layer::VALUE + self.phase])
    }

    /// How far a short search is expected to end from the value.
    #[inline(always)]
    pub fn doubt(&self) -> f32 {
        100.0 * dot(&self.hidden, &self.network.layers[layer::DOUBT + self.phase])
    }

    /// The natural logarithm of the nodes that the solver is expected to take.
    #[inline(always)]
    pub fn cost(&self) -> f32 {
        dot(&self.hidden, &self.network.layers[layer::COST + self.phase])
    }

    #[inline(always)]
    pub fn query(&self) -> Row {
        let layers = &self.network.layers;
        weighed(layers[layer::QUERY_BIAS + self.phase], &self.hidden, &layers[layer::QUERY..])
    }

    /// The higher, the likelier that the move is best.
    #[inline(always)]
    pub fn rank(&self, query: &Row, column: usize) -> f32 {
        let mut units = [0.0; HIDDEN];
        for (unit, &byte) in units.iter_mut().zip(&self.columns[column]) {
            *unit = f32::from(byte);
        }
        100.0 / UNIT_SCALE * dot(query, &units)
    }
}

#[inline(always)]
pub fn add_row(units: &mut [i8; UNITS], row: &[i8; UNITS]) {
    for unit in 0..UNITS {
        units[unit] = units[unit].saturating_add(row[unit]);
    }
}

/// `bias`, plus each of `rows` times its input. Two sums halve the chain of additions.
#[inline(always)]
fn weighed<const N: usize>(bias: Row, inputs: &[f32; N], rows: &[Row]) -> Row {
    let mut even = bias;
    let mut odd = [0.0; HIDDEN];
    for (inputs, rows) in inputs.as_chunks::<2>().0.iter().zip(rows[..N].as_chunks::<2>().0) {
        add_times(&mut even, inputs[0], &rows[0]);
        add_times(&mut odd, inputs[1], &rows[1]);
    }
    add_times(&mut even, 1.0, &odd);
    in_order(even)
}

#[inline(always)]
pub fn add_times(sum: &mut Row, factor: f32, row: &Row) {
    for unit in 0..HIDDEN {
        sum[unit] += factor * row[unit];
    }
}

/// Adds in halves, as vectors do.
#[inline(always)]
pub fn dot(left: &Row, right: &Row) -> f32 {
    let mut sums = [0.0; HIDDEN / 2];
    for unit in 0..HIDDEN / 2 {
        sums[unit] = left[unit] * right[unit] + left[unit + HIDDEN / 2] * right[unit + HIDDEN / 2];
    }
    let sums = in_order(sums);
    let mut quarter = [0.0; 4];
    for unit in 0..4 {
        quarter[unit] = (sums[unit] + sums[unit + 4]) + (sums[unit + 8] + sums[unit + 12]);
    }
    let [a, b, c, d] = in_order(quarter);
    (a + b) + (c + d)
}

/// Makes the compiler keep the numbers as they lie in memory. It otherwise shuffles them into short vectors.
#[inline(always)]
fn in_order<const N: usize>(numbers: [f32; N]) -> [f32; N] {
    std::hint::black_box(numbers)
}
