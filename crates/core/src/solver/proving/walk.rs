//! Goes through the prover's strategy, and writes a step for each position in which the opponent is to move.
//!
//! [`Walk::reply`] and [`Walk::step`] call each other, as the two kinds of node in a search do. But they try nothing that
//! fails, and so write no step that the proof does not use. Premises are worked out by the search's own
//! [rules](crate::tactics::LinedNode).

use std::collections::VecDeque;

use super::super::bucket::Lemma;
use super::super::lemmas::HeightsHash;
use super::super::moves::{Move, Moves, lowest_lane};
use super::super::search::Search;
use super::format::{Conclusion, Ground, Reply, Rule, Step};
use super::library::{Library, Need, Proved};
use super::log::Log;
use super::{Floors, ProofError};
use crate::rules::{Bits, Geometry, Lanes, MAX_WIDTH, Position};
use crate::sys::{Cpu, compiled_for};
use crate::tactics::{Facts, LinedNode, Node, Retirement};

/// A position, with the hash of its heights and the least that the prover must be shown to score.
#[derive(Clone, Copy)]
pub(super) struct Goal<G: Geometry> {
    pub at: LinedNode<G>,
    pub heights: HeightsHash,
    pub floor: i32,
}

/// A move of the prover's. The floor and the premises are those of the position before it, and the ground is for the
/// position after it.
#[derive(Clone, Copy)]
struct Chosen<G: Geometry> {
    column: usize,
    proved: Proved<G>,
}

impl<G: Geometry> Chosen<G> {
    fn reply(self) -> Reply {
        Reply { column: self.column, ground: self.proved.ground }
    }
}

/// One thread's work on a proof.
pub(super) struct Walk<'a, G: Geometry, C> {
    pub search: Search<'a, G, C>,
    pub library: Library<'a, G>,
    pub log: &'a Log<'a>,
    pub root: &'a Position,
    /// A real position with at least so many empty cells is [high](Self::is_high), whatever its horizon.
    pub known_down_to: i32,
}

impl<G: Geometry, C: Cpu> Walk<'_, G, C> {
    /// Proves what each side is sure of in the root.
    pub fn conclude(&mut self, floors: Floors) -> Result<Conclusion, ProofError> {
        let geometry = self.search.geometry;
        if self.root.obvious_score().is_some() {
            return Ok(self.conclude_at_a_glance());
        }
        self.poll()?;
        let node = Node::new(geometry, self.root);
        let at = LinedNode::new(geometry, self.search.lines, node);
        let heights = self.search.lemmas.after_all(geometry, HeightsHash::OF_EMPTY_BOARD, node.filled);
        let for_mover = match floors.mover {
            Some(floor) => self.reply(&Goal { at, heights, floor })?.reply(),
            None => Reply { column: geometry.column_of(geometry.playable(node.filled)), ground: Ground::Nothing },
        };
        let for_other = match floors.other {
            Some(floor) => self.step(&Goal { at, heights, floor })?.ground,
            None => Ground::Nothing,
        };
        Ok(Conclusion { for_mover: Some(for_mover), for_other: Some(for_other) })
    }

    /// For a game that is over, or ends within two plies by force.
    fn conclude_at_a_glance(&self) -> Conclusion {
        let geometry = self.search.geometry;
        let (mover, filled) = self.root.bits::<G::Bits>();
        let playable = geometry.playable(filled);
        let safe = geometry.safe_moves(filled, geometry.threats(mover ^ filled, filled));
        let reply = |cells: G::Bits, ground| Some(Reply { column: geometry.column_of(cells), ground });
        if geometry.lines(mover ^ filled).any() {
            Conclusion { for_mover: None, for_other: None }
        } else if !playable.any() || (geometry.threats(mover, filled) & playable).any() {
            Conclusion { for_mover: None, for_other: Some(Ground::Nothing) }
        } else if safe.any() {
            Conclusion { for_mover: reply(safe, Ground::Glance), for_other: Some(Ground::Glance) }
        } else {
            Conclusion { for_mover: reply(playable, Ground::Nothing), for_other: Some(Ground::Glance) }
        }
    }

    /// Whether a position is so high in the tree that slow look-ups pay, and that threads share out its moves.
    /// `target` is the mover's.
    #[inline(always)]
    pub fn is_high(&self, at: &LinedNode<G>, target: i32) -> bool {
        self.search.is_far(at, target) || self.is_known(at)
    }

    /// Whether other runs may have left their answers for this position's moves.
    #[inline(always)]
    pub fn is_known(&self, at: &LinedNode<G>) -> bool {
        at.is_real && at.node.empty >= self.known_down_to
    }

    /// The position after a move, with the same goal.
    #[inline(always)]
    pub fn after(&self, goal: &Goal<G>, Move { column, cell, threats, .. }: Move<G::Bits>) -> Goal<G> {
        let at = goal.at.child(self.search.lines, cell, threats);
        Goal { at, heights: self.search.lemmas.after(goal.heights, column), floor: goal.floor }
    }

    fn poll(&mut self) -> Result<(), ProofError> {
        self.library.grow();
        self.search.poll().ok_or(ProofError::Stopped)
    }

    /// With the prover to move: a move that meets the goal.
    #[inline(never)]
    fn reply(&mut self, goal: &Goal<G>) -> Result<Chosen<G>, ProofError> {
        let geometry = self.search.geometry;
        let node = &goal.at.node;
        let mut moves = Moves::new(geometry, geometry.safe_moves(node.filled, node.their_threats));
        let chosen = match compiled_for!(self.search.cpu, self.reply_without_a_step(goal, &mut moves)) {
            Some(chosen) => chosen,
            None => {
                let next = self.hinted_move(goal, &moves)?;
                let after = self.step(&self.after(goal, next))?;
                self.before_move(goal, next, after)
            }
        };
        if chosen.proved.floor >= goal.floor { Ok(chosen) } else { Err(ProofError::FalseResult) }
    }

    /// A move after which a glance, the follow-up rule or an earlier step is ground enough.
    #[inline(always)]
    fn reply_without_a_step(&mut self, goal: &Goal<G>, moves: &mut Moves<G::Bits>) -> Option<Chosen<G>> {
        let Goal { ref at, heights, floor } = *goal;
        let Search { geometry, lines, cpu, .. } = self.search;
        let node = &at.node;
        let at_a_glance = |cell: G::Bits, floor, premises| {
            let proved = Proved { ground: Ground::Glance, floor, premises };
            Some(Chosen { column: geometry.column_of(cell), proved })
        };
        if node.empty <= 2 {
            return at_a_glance(moves.untried, 0, at.draw_at_the_end(lines, true));
        }
        if node.worst() >= floor {
            return at_a_glance(moves.untried, node.worst(), at.survival(geometry, lines));
        }
        for cell in moves.untried.cells() {
            self.library.prefetch(self.search.lemmas.after(heights, geometry.column_of(cell)));
        }

        let winning = self.search.columns.find_threats(node, moves);
        if winning.any() {
            return at_a_glance(winning, node.best(), at.quick_win(geometry, lines, winning));
        }
        let mut hopeful = self.search.columns.find_follow_ups(node, moves, floor);
        while hopeful != 0 {
            let Move { column, cell, threats, .. } = moves.in_lane(geometry, lowest_lane(hopeful));
            if let Some(floor) = self.search.follow_up(at, cell, threats, floor) {
                let proved = Proved { ground: Ground::FollowUp, floor, premises: self.search.premises };
                return Some(Chosen { column, proved });
            }
            hopeful &= hopeful - 1;
        }

        let is_high = self.is_high(at, floor);
        for next in moves.all(geometry) {
            let facts = at.own | lines.of_disc(next.cell) | Facts::holding(next.threats);
            let heights = self.search.lemmas.after(heights, next.column);
            let need = Need { heights, filled: node.filled | next.cell, facts, floor };
            if let Some(after) = self.library.find(cpu, &need, is_high) {
                return Some(self.before_move(goal, next, after));
            }
        }
        if is_high { self.reply_by_mirror_image(goal, moves) } else { None }
    }

    /// A move after which the mirror image of an earlier step is ground enough.
    #[inline(never)]
    fn reply_by_mirror_image(&self, goal: &Goal<G>, moves: &Moves<G::Bits>) -> Option<Chosen<G>> {
        let Search { geometry, lines, cpu, ref lemmas, .. } = self.search;
        let node = &goal.at.node;
        let filled = geometry.mirror(node.filled);
        let heights = lemmas.after_all(geometry, HeightsHash::OF_EMPTY_BOARD, filled);
        let neutral_blocks = lines.all & lines.of_discs(geometry.mirror(node.neutral()));
        let facts = lines.of_discs(geometry.mirror(node.mover)) | neutral_blocks | Facts::holding(geometry.spare_row());
        moves.all(geometry).find_map(|next| {
            let cell = geometry.mirror(next.cell);
            let need = Need {
                heights: lemmas.after(heights, geometry.column_of(cell)),
                filled: filled | cell,
                facts: facts | lines.of_disc(cell) | Facts::holding(geometry.mirror(next.threats)),
                floor: goal.floor,
            };
            let image = compiled_for!(cpu, self.library.find(cpu, &need, true))?;
            let Ground::Lemma { place, .. } = image.ground else { return None };
            // Its premises are about the other side of the board, so all that is true must serve.
            let premises = self.after(goal, next).at.everything(false);
            let after = Proved { ground: Ground::Lemma { place, is_mirrored: true }, floor: image.floor, premises };
            Some(self.before_move(goal, next, after))
        })
    }

    #[inline(always)]
    fn before_move(&self, goal: &Goal<G>, next: Move<G::Bits>, after: Proved<G>) -> Chosen<G> {
        let premises = goal.at.before_move(self.search.geometry, self.search.lines, next.cell, after.premises);
        Chosen { column: next.column, proved: Proved { premises, ..after } }
    }

    /// With the opponent to move: a ground for the goal, which is a new step unless a glance will do.
    #[inline(never)]
    fn step(&mut self, goal: &Goal<G>) -> Result<Proved<G>, ProofError> {
        let Search { geometry, lines, .. } = self.search;
        let at = &goal.at;
        if at.node.empty <= 2 {
            return Ok(Proved { ground: Ground::Glance, floor: 0, premises: at.draw_at_the_end(lines, false) });
        }
        if -at.node.best() >= goal.floor {
            return Ok(Proved {
                ground: Ground::Glance,
                floor: -at.node.best(),
                premises: at.restraint(geometry, lines),
            });
        }
        self.search.nodes += 1;
        if self.search.nodes >= self.search.next_poll {
            self.poll()?;
        }
        match self.hinted_retirement(goal)? {
            Some((retirement, smaller)) => self.retire(goal, &retirement, &smaller),
            None => self.answer_every_move(goal),
        }
    }

    /// `smaller` is the goal in the virtual position.
    #[inline(never)]
    fn retire(
        &mut self,
        goal: &Goal<G>,
        retirement: &Retirement<G::Bits>,
        smaller: &Goal<G>,
    ) -> Result<Proved<G>, ProofError> {
        let Search { geometry, lines, cpu, .. } = self.search;
        let steps_before = self.library.steps;
        let need = Need {
            heights: smaller.heights,
            filled: smaller.at.node.filled,
            facts: smaller.at.everything(false),
            floor: smaller.floor,
        };
        let tops = retirement.cells & (geometry.spare_row() >> 1);
        let columns = tops.cells().map(|top| 1 << geometry.column_of(top)).sum();
        let is_all_conceded = retirement.conceded() == retirement.cells;
        loop {
            let is_high = self.is_high(&smaller.at, 1 - smaller.floor);
            let Proved { ground, floor, premises } = match compiled_for!(cpu, self.library.find(cpu, &need, is_high)) {
                Some(proved) => proved,
                None => self.step(smaller)?,
            };
            let lemma =
                Lemma { floor: retirement.real_floor(floor), premises: retirement.premises(lines, &goal.at, premises) };
            if let Some(proved) =
                self.write(goal, lemma, Rule::Retire { columns, is_all_conceded, ground }, steps_before)?
            {
                return Ok(proved);
            }
        }
    }

    #[inline(never)]
    fn answer_every_move(&mut self, goal: &Goal<G>) -> Result<Proved<G>, ProofError> {
        let Search { geometry, lines, cpu, .. } = self.search;
        let steps_before = self.library.steps;
        let mut moves = compiled_for!(cpu, self.ranked_moves(goal))?;
        let all_moves = moves;
        let mut chosen = [None; MAX_WIDTH];
        if self.is_high(&goal.at, 1 - goal.floor) {
            self.share_out(goal, &mut moves, &mut chosen)?;
        }
        while let Some(next) = self.search.columns.take_best(&mut moves) {
            chosen[next.column] = Some(self.reply(&self.after(goal, next))?);
        }

        loop {
            let mut lemma = Lemma { floor: -goal.at.node.worst(), premises: goal.at.restraint(geometry, lines) };
            let mut replies = [None; MAX_WIDTH];
            for next in all_moves.all(geometry) {
                let is_current = |chosen: &Chosen<G>| !self.log.has_lapsed(chosen.proved.ground, self.library.steps);
                let current = match chosen[next.column].filter(is_current) {
                    Some(current) => current,
                    None => *chosen[next.column].insert(self.reply(&self.after(goal, next))?),
                };
                lemma.floor = lemma.floor.min(current.proved.floor);
                lemma.premises = lemma.premises | current.proved.premises;
                replies[next.column] = Some(current.reply());
            }
            let rule = Rule::EveryMove(&replies[..geometry.size().width()]);
            if let Some(proved) = self.write(goal, lemma, rule, steps_before)? {
                return Ok(proved);
            }
        }
    }

    /// The opponent's safe moves. The best is answered first, since its lemmas tend to serve for the others.
    #[inline(always)]
    fn ranked_moves(&mut self, goal: &Goal<G>) -> Result<Moves<G::Bits>, ProofError> {
        let Search { geometry, ref mut columns, .. } = self.search;
        let node = &goal.at.node;
        let mut moves = Moves::new(geometry, geometry.safe_moves(node.filled, node.their_threats));
        if columns.find_threats(node, &mut moves).any() {
            return Err(ProofError::FalseResult);
        }
        columns.look_up(&moves, goal.heights, None);
        columns.rank(&goal.at, &mut moves, 1 - goal.floor);
        Ok(moves)
    }

    /// Replies to all `moves`, high in the tree. One that another thread is in waits until the rest are done. In a
    /// symmetric position the right half waits even longer, since the left half's steps will serve for it.
    #[inline(never)]
    fn share_out(
        &mut self,
        goal: &Goal<G>,
        moves: &mut Moves<G::Bits>,
        chosen: &mut [Option<Chosen<G>>; MAX_WIDTH],
    ) -> Result<(), ProofError> {
        let Search { geometry, team, .. } = self.search;
        let Node { mover, opponent, filled, .. } = goal.at.node;
        let is_symmetric = [mover, opponent, filled].into_iter().all(|cells| geometry.mirror(cells) == cells);
        let mut put_off = VecDeque::new();
        loop {
            let fresh = self.search.columns.take_best(moves);
            let Some(next) = fresh.or_else(|| put_off.pop_front()) else { return Ok(()) };
            let after = self.after(goal, next);
            // The search's own names differ in their low bits, so they are not taken for these.
            let name = !self.search.key_of(&after.at).hash();
            if fresh.is_some() && is_symmetric && 2 * next.column >= geometry.size().width() {
                put_off.push_back(next);
            } else if fresh.is_some() && team.marks.is_some_and(|marks| marks.is_marked(name)) {
                put_off.push_front(next);
            } else {
                let _mark = team.marks.map(|marks| marks.mark(name));
                chosen[next.column] = Some(self.reply(&after)?);
            }
        }
    }

    /// Writes a step, unless one of its grounds has left the window in the meantime.
    #[inline(always)]
    fn write(
        &mut self,
        goal: &Goal<G>,
        mut lemma: Lemma<G>,
        rule: Rule,
        steps_before: u64,
    ) -> Result<Option<Proved<G>>, ProofError> {
        let Search { geometry, lines, .. } = self.search;
        let node = &goal.at.node;
        // No premise can say that a line without a bit is blocked, so the step asks for all the prover's discs in it.
        lemma.premises = lemma.premises | Facts::holding(node.opponent & lines.unnumbered);
        let held = lemma.premises.held_cells(geometry);
        // The conclusion may come long after the steps that it rests on.
        let is_for_conclusion = goal.at.is_real && node.empty + 1 >= self.root.empty_cells() as i32;
        let step = Step {
            key: geometry.key(held & node.filled, node.filled).into(),
            threats: (held & !node.filled).into(),
            floor: lemma.floor,
            rule,
            is_kept: is_for_conclusion || self.log.is_costly(self.library.steps - steps_before),
        };
        let place;
        (place, self.library.steps) = self.log.add(&step).map_err(ProofError::Io)?;
        Ok(place.map(|place| self.library.add(goal.heights, node.filled, lemma, place)))
    }
}
