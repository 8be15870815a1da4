//! Assumptions: the refutations of the winner's wrong moves need not be sound.
//!
//! To prove that a player reaches a result, one good move in each position is enough. If the player skips a move that
//! would have worked, the proof only gets longer or fails. So a player may skip the moves that the adviser finds
//! hopeless, and the refutation records that as one more premise, [the assumption](Facts::assumption).
//!
//! A search is *trusting* where the assumption counts as true of the skipping player's opponent, and *strict* where it
//! counts as true of neither. The subset test does the rest: a lemma that rests on the assumption serves only a trusting
//! search, and the skipping player's own lemmas never rest on it.
//!
//! Every search starts strict, and a strict node returns only a sound answer. An assumed one stays out of the table of
//! positions, and so out of every checkpoint, book and certificate.

use super::far::FarNode;
use super::moves::Moves;
use super::search::Search;
use crate::guide::aim::Aim;
use crate::rules::Geometry;
use crate::sys::Cpu;
use crate::tactics::{Facts, LinedNode};

/// In hundredths of the log-odds. If a mover who is trusted fails, its opponent's proof must be made all over again.
const LIKELY: i32 = 60;

impl<G: Geometry, C: Cpu> Search<'_, G, C> {
    /// Tries the `moves` of a far node. If it is strict and its mover looks likely to succeed, a trusting search comes
    /// first. Should that fail by an assumption, each node below does the same in the strict search that follows, so only
    /// the path to a wrong guess is searched again.
    pub(super) fn trust_first(&mut self, far: &FarNode<G>, moves: &mut Moves<G::Bits>) -> Option<i32> {
        let is_strict = !(far.at.own | far.at.theirs).has_assumption();
        let may_trust = self.team.may_assume && Aim::of_result(far.target).is_some();
        if is_strict && may_trust && i32::from(far.opinion.value) >= LIKELY {
            let score = self.try_trusting(far, moves)?;
            if !self.premises.has_assumption() {
                return Some(score);
            }
        }
        self.try_moves(far, moves)
    }

    /// Apart from its caller, so that only the few nodes that come here have the copies in their frames.
    #[inline(never)]
    fn try_trusting(&mut self, far: &FarNode<G>, moves: &Moves<G::Bits>) -> Option<i32> {
        self.try_moves(&FarNode { at: &far.at.trusting_mover(), ..*far }, &mut moves.clone())
    }

    /// The premises of a refutation of the move on `cell`, if the mover may skip it and does. `effort` is the work on
    /// the node so far.
    #[inline(never)]
    pub(super) fn skip(&self, far: &FarNode<G>, cell: G::Bits, effort: u64) -> Option<Facts<G>> {
        let aim = Aim::of_result(far.target).filter(|_| far.at.theirs.has_assumption())?;
        // The adviser has seen the whole position. With fewer premises, the lemma would spread its guess to others.
        self.adviser(&far.at.node, aim).is_hopeless(cell, effort, &self.limit).then(|| far.at.everything(false))
    }

    /// An answer that the adviser's table remembers, if the search may assume it.
    #[inline(never)]
    pub(super) fn assume(&mut self, at: &LinedNode<G>, target: i32) -> Option<i32> {
        let aim = Aim::of_result(target).filter(|_| (at.own | at.theirs).has_assumption())?;
        let is_reached = self.adviser(&at.node, aim).solvers_answer()?;
        let premises = at.everything(is_reached);
        premises.has_assumption().then(|| self.proved(target - i32::from(!is_reached), premises))
    }
}
