//! Follows best play until a reason takes over.

use std::collections::HashSet;

use super::guess::Rival;
use super::patterns::{ending, following_up, forced, open_threats, threat_above, trap};
use super::{Basis, Explanation, Reason, ReasonKind};
use crate::analysis::{Analysis, Grade};
use crate::rules::{MoveError, Outcome, Player, State};
use crate::score::{Bounds, Question, Score, Wdl};

/// Equally good lines are compared for this many plies, so many at a time, and within so many nodes. Then one is followed.
const COMPARED_PLIES: usize = 8;
const COMPARED_LINES: usize = 40;
const COMPARING_NODES: u64 = 60_000;
/// A win within this many moves is simpler to show than a way of answering.
const SHORT_WIN: u32 = 3;
/// The most moves that may prepare a way of answering.
const PREPARING_MOVES: u32 = 3;

impl Analysis<'_> {
    /// Why a position has its value. If the budget ends before a result is proved, a short search gives a guess.
    pub fn explain(&mut self, state: impl Into<State>) -> Explanation {
        let state = state.into();
        let bounds = self.result_then_score(&state);
        let mover = state.side_to_move();
        let deciding = self.deciding_reason(&state, bounds, None);
        let mut reasons = Vec::new();
        if let [cell] = open_threats(&state, mover.opponent())[..]
            && ending(&state).or_else(|| trap(&state)).is_none()
        {
            reasons.push(Reason::new(ReasonKind::ForcedBlock, mover, [cell]));
        }
        reasons.push(deciding);
        let explanation = self.with_plan(Explanation::new(state, None, bounds, reasons), &state);
        self.with_guess(explanation, bounds)
    }

    /// Why a move has its value. A mistake comes with the explanation of a best move.
    pub fn explain_move(&mut self, state: impl Into<State>, choice: usize) -> Result<Explanation, MoveError> {
        let state = state.into();
        let own = self.move_reasons(state, choice)?;
        let best = self.result_then_score(&state);
        let is_mistake = matches!(Grade::of(own.bounds, best, state.empty_cells()), Grade::Mistake | Grade::Blunder);
        let mut better = None;
        if is_mistake && let Some((right, after)) = self.move_that_scores(&state, best.lower()) {
            let reasons = self.move_reasons(state, right)?;
            // Of a move that only holds out longer, the winner's plan is not the point.
            better = Some(Box::new(if best.lower > 0 { self.with_plan(reasons, &after) } else { reasons }));
        }
        let is_just_slow = better.is_some() && own.bounds.lower > 0;
        let own = if is_just_slow { own } else { self.with_plan(own, &state.play(choice)?) };
        Ok(self.with_guess(Explanation { better, ..own }, best))
    }

    /// Adds the engine's guess, unless the result is proved. `best` is what the position scores.
    fn with_guess(&mut self, explanation: Explanation, best: Bounds) -> Explanation {
        let Explanation { state, choice, bounds, .. } = explanation;
        let estimates = bounds.wdl().is_none().then(|| self.estimates(&state, choice)).flatten();
        let Some(estimates) = estimates else { return explanation };
        let rival = match best.wdl() {
            Some(result) => self.move_that_keeps(&state, result).map(|right| Rival::Proved(right, result)),
            None => Some(Rival::Guessed(estimates.best)),
        };
        Explanation { guess: Some(estimates.asked), rival, ..explanation }
    }

    /// A move that is proved to keep a win or a draw, however slowly.
    fn move_that_keeps(&mut self, state: &State, result: Wdl) -> Option<usize> {
        let found = (result != Wdl::Loss).then(|| self.move_that_scores(state, Score(result.value())));
        found.flatten().map(|(choice, _)| choice)
    }

    /// Adds the plan of whoever wins from `start`, unless the reasons are a proof already.
    fn with_plan(&mut self, explanation: Explanation, start: &State) -> Explanation {
        let outcome = explanation.bounds.wdl().map(|result| result.outcome(explanation.state.side_to_move()));
        let winner = outcome.and_then(Outcome::winner).filter(|_| explanation.basis() == Basis::Search);
        Explanation { plan: winner.and_then(|winner| self.plan(start, winner)), ..explanation }
    }

    fn move_reasons(&mut self, state: State, choice: usize) -> Result<Explanation, MoveError> {
        let after = state.play(choice)?;
        let mover = state.side_to_move();
        let cell = state.cell_of(choice);
        // No move does better than its position, which a book may know.
        let most = Bounds { upper: self.known(&state).upper, ..Bounds::ANY };
        let bounds = (-self.result_then_score(&after)).intersect(most);
        let about_move = |kind, cell| Reason { line: vec![choice], ..Reason::new(kind, mover, [cell]) };
        let wins = open_threats(&state, mover);
        let threats = open_threats(&state, mover.opponent());
        let mut reasons = Vec::new();
        if after.outcome().is_none() {
            reasons.extend(wins.first().map(|&win| about_move(ReasonKind::MissedWin, win)));
            let missed =
                threats.iter().find(|&&threat| threat != cell).map(|&threat| (ReasonKind::MissedBlock, threat));
            let above = || Some((ReasonKind::WinAbove, threat_above(&state, cell, mover.opponent())?));
            if let Some((kind, cell)) = missed.or_else(above) {
                reasons.push(about_move(kind, cell));
                return Ok(Explanation::new(state, Some(choice), bounds, reasons));
            }
            if wins.is_empty() && !threats.is_empty() {
                reasons.push(about_move(ReasonKind::ForcedBlock, cell));
            }
        }
        let better = Score(bounds.upper + 1);
        let is_worse = bounds.wdl().is_some() && self.bounds(state, Question::at_least(better)).lower() >= better;
        if is_worse && let Some(threat) = threat_above(&state, cell, mover) {
            reasons.push(about_move(ReasonKind::ThreatGivenUp, threat));
        }
        // Of a move that throws away a win, the question is how the other side now holds.
        let mut deciding = self.deciding_reason(&after, -bounds, is_worse.then_some(mover.opponent()));
        deciding.line.insert(0, choice);
        reasons.push(deciding);
        Ok(Explanation::new(state, Some(choice), bounds, reasons))
    }

    /// So that a budget that is too small for the score may still give the result.
    fn result_then_score(&mut self, state: &State) -> Bounds {
        self.bounds(state, Question::WDL).intersect(self.bounds(state, Question::SCORE))
    }

    /// In a draw, only `holder` may be shown not to lose, if one is given.
    fn deciding_reason(&mut self, start: &State, bounds: Bounds, holder: Option<Player>) -> Reason {
        let mover = start.side_to_move();
        let Some(result) = bounds.wdl() else { return Reason::new(ReasonKind::Unproven, mover, []) };
        let favoured = if result == Wdl::Loss { mover.opponent() } else { mover };
        let only_search = Reason::new(ReasonKind::OnlySearch, favoured, []);
        let Some(mut score) = bounds.exact() else {
            // The slowest score that is possible allows every reason.
            return own_reason(start, Score(result.value()), holder).unwrap_or_else(|| Reason {
                line: Vec::from_iter(self.move_that_keeps(start, result)),
                ..only_search
            });
        };
        let mut lines = vec![(*start, Vec::new())];
        let mut seen = HashSet::new();
        let nodes_before = self.nodes();
        loop {
            let reasons = lines.iter().filter_map(|(state, line)| Some((own_reason(state, score, holder)?, line)));
            if let Some((reason, line)) = reasons.min_by_key(|(reason, _)| reason.moves.len()) {
                return Reason { line: line.clone(), ..reason };
            }
            let mut longer = Vec::new();
            for (state, line) in &lines {
                let compares = line.len() < COMPARED_PLIES && self.nodes() - nodes_before < COMPARING_NODES;
                if !longer.is_empty() && (!compares || longer.len() >= COMPARED_LINES) {
                    break;
                }
                for (choice, child) in state.likeliest_children() {
                    let compares = compares && self.nodes() - nodes_before < COMPARING_NODES;
                    if (compares || longer.is_empty()) && seen.insert(child) && self.reaches(state, &child, score) {
                        longer.push((child, [line, &[choice][..]].concat()));
                    }
                }
            }
            if longer.is_empty() {
                return Reason { line: lines.swap_remove(0).1, ..only_search };
            }
            lines = longer;
            score = -score;
        }
    }
}

/// The reason for `score` that takes over in `state` itself, if one does.
fn own_reason(state: &State, score: Score, holder: Option<Player>) -> Option<Reason> {
    if let Some(reason) = ending(state) {
        return Some(reason);
    }
    let Some(distance) = score.moves_to_end(state) else {
        let holds =
            |state: &State| following_up(state).filter(|reason| holder.is_none_or(|side| side == reason.player));
        return holds(state).or_else(|| forced(state, 1, &holds));
    };
    let wins = |state: &State| {
        following_up(state).filter(|reason| distance > SHORT_WIN && reason.kind != ReasonKind::HeldDraw)
    };
    if score.0 < 0 {
        return trap(state).or_else(|| wins(state));
    }
    let name = |reason: Reason| {
        let is_sequence = reason.moves.len() > 1 && reason.kind != ReasonKind::NoSafeMove;
        Reason { kind: if is_sequence { ReasonKind::ForcingSequence } else { reason.kind }, ..reason }
    };
    forced(state, distance - 1, &trap).map(name).or_else(|| forced(state, PREPARING_MOVES, &wins))
}
