//! When and where the search tries to [retire a column](crate::tactics::Retirement).
//!
//! A try can only prove that the node fails, so it comes after the node's best move has been refuted, which makes that
//! likely. It takes the column with the best [odds](crate::guide::odds), and searches the virtual position like any other.

use super::far::Work;
use super::lemmas::HeightsHash;
use super::moves::{Moves, Screened};
use super::search::Search;
use crate::guide::odds::{Candidate, Evidence, Shape, Situation, UNIT, surprise};
use crate::rules::{Bits, Geometry, Lanes};
use crate::sys::{Cpu, compiled_for};
use crate::tactics::{LinedNode, Node, Retirement};

/// A target further than this from that of a win or of a draw asks for a quick win, or for holding out a few moves.
const SLOW_WIN: i32 = 1;
/// The log-odds, in tenths, that make a try worth its cost if one move is open, and how much less each other move asks.
const LEAST_ODDS: i64 = -8;
const LESS_FOR_EACH_MOVE: i64 = 4;
/// One hopeless try in so many is made anyway, or the odds would never learn that they are wrong.
const EXPLORES_ONE_IN: u32 = 50;

/// What a move's rank gains if it has just worked in a virtual position.
const VIRTUAL_SUCCESS_RANK: i32 = 500;

/// One column, or two odd ones, with their part of the log-odds.
#[derive(Clone, Copy)]
struct Choice<G: Geometry> {
    log_odds: i64,
    columns: [Option<Candidate<G>>; 2],
}

impl<G: Geometry> Choice<G> {
    const NONE: Self = Choice { log_odds: i64::MIN / 2, columns: [None; 2] };
}

impl<G: Geometry, C: Cpu> Search<'_, G, C> {
    #[cfg_attr(optimised, inline(always))]
    pub fn may_retire(&self, node: &Node<G::Bits>, target: i32) -> bool {
        // The sooner the game must end, the less a whole column matters, and the less its retiring saves.
        let points = (target - 1).max(-target);
        let steps = if points == 0 { 0 } else { 2 + (points - SLOW_WIN).max(0) };
        let least_horizon = self.horizons.retiring + steps * self.horizons.retiring_step;
        node.horizon(target) >= least_horizon && node.empty <= self.retiring_start
    }

    /// A score below `target`, if retiring a column refutes the untried `moves`. The latest premises must be those of a
    /// refuted move. `work` is given for a far node. The outer `None` is an interruption.
    #[inline(never)]
    pub fn refute_by_retiring(
        &mut self,
        at: &LinedNode<G>,
        heights: HeightsHash,
        moves: &mut Moves<G::Bits>,
        screened: Screened,
        target: i32,
        work: Option<Work>,
    ) -> Option<Option<i32>> {
        let evidence = Evidence { at, floor: 1 - target, open_moves: moves.open(screened), premises: self.premises };
        if !evidence.open_moves.any() {
            return Some(None);
        }
        self.best_move = G::Bits::ZERO;
        let score = compiled_for!(self.cpu, self.try_best_column(&evidence, heights, work))?;
        if score.is_none() && self.best_move.any() {
            moves.add_to_rank(self.best_move, VIRTUAL_SUCCESS_RANK);
        }
        Some(score)
    }

    #[inline(always)]
    fn try_best_column(
        &mut self,
        evidence: &Evidence<G>,
        heights: HeightsHash,
        work: Option<Work>,
    ) -> Option<Option<i32>> {
        let Evidence { at, floor, open_moves, .. } = *evidence;
        let geometry = self.geometry;
        let lines = self.lines;
        let situation = compiled_for!(self.cpu, Situation::new(geometry, lines, evidence));
        let choice = compiled_for!(self.cpu, self.choose(evidence, &situation));
        let [Some(first), second] = choice.columns else { return Some(None) };

        let log_odds = self.odds.of_node(&situation) + choice.log_odds;
        let least_odds = (LEAST_ODDS - LESS_FOR_EACH_MOVE * (i64::from(open_moves.count()) - 1)) * UNIT / 10;
        if log_odds < least_odds {
            self.tries_passed_up += 1;
            if !self.tries_passed_up.is_multiple_of(EXPLORES_ONE_IN) || work.is_some() {
                return Some(None);
            }
        }

        let cells = first.cells | second.map_or(G::Bits::ZERO, |column| column.cells);
        let at_threat = Retirement::up_to_threat(geometry, &at.node, first.cells);
        let retirement = at_threat.unwrap_or_else(|| Retirement::whole(geometry, &at.node, cells, floor));
        let outcome = self.search_virtual(at, heights, &retirement, floor, work)?;

        let surprise = surprise(log_odds, outcome.is_some());
        compiled_for!(self.cpu, {
            self.odds.learn_node(&situation, surprise);
            for column in choice.columns.iter().flatten() {
                let traits = column.traits(geometry, lines, evidence, &situation);
                self.odds.learn_column(&situation, column, &traits, surprise);
            }
        });
        Some(outcome)
    }

    /// The best single column, or the best two odd ones if they are better.
    #[inline(always)]
    fn choose(&self, evidence: &Evidence<G>, situation: &Situation) -> Choice<G> {
        let geometry = self.geometry;
        let node = &evidence.at.node;
        let mut single = Choice::NONE;
        let mut odd = [Choice::NONE; 2];
        let empty = geometry.board() ^ node.filled;
        for column in 0..geometry.size().width() {
            let Some(candidate) = self.candidate(evidence, self.columns.cells_in(empty, column)) else { continue };
            let traits = candidate.traits(geometry, self.lines, evidence, situation);
            let log_odds = self.odds.of_column(situation, &candidate, &traits);
            let choice = Choice { log_odds, columns: [Some(candidate), None] };
            if candidate.shape != Shape::Odd {
                if log_odds > single.log_odds {
                    single = choice;
                }
            } else if log_odds > odd[0].log_odds {
                odd = [choice, odd[0]];
            } else if log_odds > odd[1].log_odds {
                odd[1] = choice;
            }
        }
        let log_odds = odd[0].log_odds + odd[1].log_odds;
        if odd[1].columns[0].is_some() && log_odds > single.log_odds {
            Choice { log_odds, columns: [odd[0].columns[0], odd[1].columns[0]] }
        } else {
            single
        }
    }

    /// The column whose empty `cells` these are, unless retiring it is plainly useless.
    #[inline(always)]
    fn candidate(&self, evidence: &Evidence<G>, cells: G::Bits) -> Option<Candidate<G>> {
        if !cells.any() {
            return None;
        }
        let geometry = self.geometry;
        let node = &evidence.at.node;
        let floor = evidence.floor;
        let lost_cells = node.own_threats & cells;
        if let Some(retirement) = Retirement::up_to_threat(geometry, node, cells) {
            let is_draw_enough = retirement.real_floor(0) >= floor;
            let is_useless = (lost_cells & retirement.conceded()).any() || (floor <= 0 && !is_draw_enough);
            let threat = retirement.threat();
            return (!is_useless).then_some(Candidate {
                shape: Shape::UpToThreat,
                cells,
                threat,
                needs_draw: is_draw_enough,
            });
        }
        let shape = if cells.count().is_multiple_of(2) { Shape::Even } else { Shape::Odd };
        // A prover who needs a draw and lacks the last move concedes every cell.
        let kept = if floor == 0 && node.empty % 2 == 1 { G::Bits::ZERO } else { geometry.upper_rows() };
        let needs_draw = floor <= 0 && floor + cells.count() as i32 / 2 > 0;
        (!(lost_cells & !kept).any()).then_some(Candidate { shape, cells, threat: G::Bits::ZERO, needs_draw })
    }

    /// Asks whether the prover gets `floor` with the cells of `retirement` retired.
    #[inline(always)]
    fn search_virtual(
        &mut self,
        at: &LinedNode<G>,
        heights: HeightsHash,
        retirement: &Retirement<G::Bits>,
        floor: i32,
        work: Option<Work>,
    ) -> Option<Option<i32>> {
        let geometry = self.geometry;
        let lines = self.lines;
        let heights = self.lemmas.after_all(geometry, heights, retirement.cells);
        self.lemmas.prefetch(heights);
        let target = 1 - retirement.virtual_floor(floor);
        let node = compiled_for!(self.cpu, retirement.virtual_node(geometry, &at.node));
        let Some(node) = node.filter(|node| node.worst() < target) else { return Some(None) };
        let retired = compiled_for!(self.cpu, retirement.with_lines(lines, at, node));

        let recalled = compiled_for!(self.cpu, self.recall_for_either(&retired, heights, target));
        let score = match (recalled, work.filter(|_| self.is_far(&retired, target))) {
            (Some(score), _) => score,
            (None, Some(work)) => self.visit(&retired, heights, target, work)?,
            (None, None) => self.search(&retired, heights, target)?,
        };
        if score >= target {
            return Some(None);
        }
        self.premises = compiled_for!(self.cpu, retirement.premises(lines, at, self.premises));
        Some(Some(-retirement.real_floor(-score)))
    }
}
