//! The odds that [retiring a column](crate::tactics::Retirement) gives a proof. A try that fails is pure cost.
//!
//! The model is logistic: the log-odds are a weighted sum of traits of the node and of each retired column. It goes on
//! learning from every try, because what has just worked nearby says more than any trait does. It is all in integers, so
//! every machine learns the same.

use crate::rules::{Bits, Geometry, Lanes};
use crate::tactics::{Facts, LineNumbering, LinedNode};

/// Log-odds of 1.
pub(crate) const UNIT: i64 = 1 << 20;
/// A chance of 1.
const CERTAIN: i64 = 1 << 10;
/// How many times as fast as a weight a cell's own record learns, and the share of it that each try wipes out.
const RECORD_RATE: i32 = 400;
const RECORD_MEMORY: i32 = 30;

/// A column has this many, and a node has fewer.
const TRAITS: usize = 24;
const NODE_TRAITS: usize = 13;

/// What the prover needs, in three kinds: a win, a draw, or to hold out. Each is with or without the last move.
const ROLES: usize = 3 * 2;

/// The ways to retire a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Even,
    /// It goes with another odd one.
    Odd,
    UpToThreat,
}

/// For each role, the weights of a column's traits for each [`Shape`], and then those of the node's.
pub type OddsWeights = [[[i32; TRAITS]; 4]; ROLES];
const NODE_ROW: usize = 3;

pub use super::odds_weights::ODDS_WEIGHTS;

#[derive(Clone)]
pub(crate) struct Odds {
    pub weights: OddsWeights,
    /// How tries have lately gone for the column whose lowest empty cell has this index. The first index is 1 for a
    /// prover who must win, and the second is the shape.
    records: [[[i32; 128]; 3]; 2],
}

/// A node, as the model sees it.
pub(crate) struct Situation {
    role: usize,
    traits: [i32; NODE_TRAITS],
    /// The open lines of the opponent and then of the prover, in four sets each: all, those that lack at most two discs,
    /// those that lack no cell of the upper rows, and those that lack none of the lower rows. They are stored by
    /// sideways word, so that a column's counts in all eight take one vector.
    lines: [[u64; 8]; 2],
}

/// A column, as the model sees it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<G: Geometry> {
    pub shape: Shape,
    /// Its empty cells.
    pub cells: G::Bits,
    /// The threat that it is retired up to, or none.
    pub threat: G::Bits,
    /// Whether the prover would need just a draw of the virtual game.
    pub needs_draw: bool,
}

/// What the search knows of a node when it thinks of retiring a column.
pub(crate) struct Evidence<'a, G: Geometry> {
    pub at: &'a LinedNode<G>,
    /// The score that the prover needs.
    pub floor: i32,
    /// The opponent's moves that are not yet refuted.
    pub open_moves: G::Bits,
    /// What the refutation of its first move rests on.
    pub premises: Facts<G>,
}

impl Situation {
    #[inline(always)]
    pub fn new<G: Geometry>(geometry: G, lines: &LineNumbering<G>, evidence: &Evidence<G>) -> Self {
        let Evidence { at, floor, open_moves, .. } = *evidence;
        let node = &at.node;
        let upper = geometry.upper_rows();
        let empty = geometry.board() ^ node.filled;
        let avoid_upper = !lines.of_discs(empty & upper & !geometry.playable(node.filled));
        let avoid_lower = !lines.of_discs(empty & !upper);
        let opponents = lines.sideways & !at.theirs;
        let provers = lines.sideways & !at.own;
        let sets = [
            opponents,
            opponents & at.two_short(),
            opponents & avoid_upper,
            opponents & avoid_lower,
            provers,
            provers & at.two_short(),
            provers & avoid_upper,
            provers & avoid_lower,
        ];
        let few_lines = |lines: Facts<G>| lines.count_sideways().min(4);
        let few_threats = |threats: G::Bits| 2 * threats.count().min(2) as i32;
        let traits = [
            2,
            few_lines(sets[2]),
            few_lines(sets[3]),
            few_lines(sets[6]),
            few_lines(sets[7]),
            few_threats(node.own_threats & upper),
            few_threats(node.own_threats & !upper),
            few_threats(node.their_threats & upper),
            few_threats(node.their_threats & !upper),
            node.empty / 8,
            floor.abs().min(5),
            open_moves.count() as i32 / 2,
            2 * i32::from(at.is_real),
        ];
        let mut lines = [[0; 8]; 2];
        for (word, lines) in lines.iter_mut().enumerate().take(Facts::<G>::SIDEWAYS_WORDS) {
            for index in 0..8 {
                lines[index] = sets[index].sideways_word(word);
            }
        }
        Situation { role: 2 * (floor.signum() + 1) as usize + (node.empty & 1) as usize, traits, lines }
    }
}

impl<G: Geometry> Candidate<G> {
    #[inline(always)]
    pub fn traits(
        &self,
        geometry: G,
        lines: &LineNumbering<G>,
        evidence: &Evidence<G>,
        situation: &Situation,
    ) -> [i32; TRAITS] {
        // A sideways line has one cell in the column, so each is in just one of these two sets.
        let lowest = self.cells.lowest();
        let [from_lowest, from_next] = lines.of_every_other(lowest);
        let conceded = match self.shape {
            Shape::Even => from_lowest,
            Shape::Odd => from_next | lines.of_disc(lowest),
            Shape::UpToThreat => from_lowest & !lines.of_every_other(self.threat)[1],
        };
        let neutral = (from_lowest | from_next) & !conceded;

        let mut traits = [0; TRAITS];
        for word in 0..1 + usize::from(lines.has_two_sideways_words()) {
            for (index, &set) in situation.lines[word].iter().enumerate() {
                traits[index] += (set & conceded.sideways_word(word)).count_ones() as i32;
                traits[8 + index] += (set & neutral.sideways_word(word)).count_ones() as i32;
            }
        }
        let Evidence { at, open_moves, premises, .. } = *evidence;
        let given_up = self.cells ^ self.threat;
        let flag = |is_true: bool| 2 * i32::from(is_true);
        traits[16..].copy_from_slice(&[
            2,
            self.cells.count() as i32 / 2,
            flag(self.needs_draw),
            flag((open_moves & self.cells).any()),
            flag((at.node.their_threats & given_up).any()),
            flag((premises.held_cells(geometry) & given_up).any()),
            flag((premises.used_columns(geometry) & (self.cells << 1)).any()),
            (premises & conceded & lines.sideways).count_sideways(),
        ]);
        traits
    }
}

#[inline(always)]
fn dot<const N: usize>(weights: &[i32; TRAITS], traits: &[i32; N]) -> i64 {
    let mut sum = 0_i32;
    for index in 0..N {
        sum = sum.wrapping_add(weights[index].wrapping_mul(traits[index]));
    }
    sum.into()
}

#[inline(always)]
fn nudge<const N: usize>(weights: &mut [i32; TRAITS], traits: &[i32; N], surprise: i32) {
    for index in 0..N {
        weights[index] = weights[index].wrapping_add(surprise * traits[index]);
    }
}

impl Odds {
    pub fn new(weights: &OddsWeights) -> Odds {
        Odds { weights: *weights, records: [[[0; 128]; 3]; 2] }
    }

    /// The node's part of the log-odds.
    #[inline(always)]
    pub fn of_node(&self, situation: &Situation) -> i64 {
        dot(&self.weights[situation.role][NODE_ROW], &situation.traits)
    }

    /// The part of a column that has these `traits`.
    #[inline(always)]
    pub fn of_column<G: Geometry>(&self, situation: &Situation, column: &Candidate<G>, traits: &[i32; TRAITS]) -> i64 {
        let [role, shape, cell] = record_index(situation, column);
        dot(&self.weights[situation.role][shape], traits) + i64::from(self.records[role][shape][cell])
    }

    /// Moves the node's weights towards the outcome of a try. `surprise` is from [`surprise`].
    #[inline(always)]
    pub fn learn_node(&mut self, situation: &Situation, surprise: i32) {
        nudge(&mut self.weights[situation.role][NODE_ROW], &situation.traits, surprise);
    }

    /// The same for a column of the try.
    #[inline(always)]
    pub fn learn_column<G: Geometry>(
        &mut self,
        situation: &Situation,
        column: &Candidate<G>,
        traits: &[i32; TRAITS],
        surprise: i32,
    ) {
        let [role, shape, cell] = record_index(situation, column);
        nudge(&mut self.weights[situation.role][shape], traits, surprise);
        let record = &mut self.records[role][shape][cell];
        *record += RECORD_RATE * surprise - *record / RECORD_MEMORY;
    }
}

#[inline(always)]
fn record_index<G: Geometry>(situation: &Situation, column: &Candidate<G>) -> [usize; 3] {
    [usize::from(situation.role >= 4), column.shape as usize, column.cells.lowest_index() as usize % 128]
}

/// How much better a try went than its `log_odds` foretold.
#[inline(always)]
pub(crate) fn surprise(log_odds: i64, has_succeeded: bool) -> i32 {
    // Close to the logistic curve, from operations that every machine rounds alike.
    let half = log_odds as f32 / (2 * UNIT) as f32;
    let chance = (0.5 + 0.5 * half / (1.0 + half * half).sqrt()) * CERTAIN as f32;
    (i64::from(has_succeeded) * CERTAIN - chance as i64) as i32
}
