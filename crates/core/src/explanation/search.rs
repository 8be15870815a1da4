//! Follows best play until a reason takes over.

use std::collections::HashSet;

use super::guess::Rival;
use super::patterns::{ending, following_up, forced, open_threats, trap};
use super::remarks::Move;
use super::{Basis, Explanation, Reason, ReasonKind, SHORT_WIN, short_win};
use crate::analysis::Analysis;
use crate::rules::{MoveError, Outcome, Player, State};
use crate::score::{Bounds, Question, Score, Wdl};

/// Equally good lines are compared for this many plies, so many at a time, and within so many nodes. Then one is followed.
const COMPARED_PLIES: usize = 8;
const COMPARED_LINES: usize = 40;
const COMPARING_NODES: u64 = 60_000;
/// The most moves that may prepare a way of answering.
const PREPARING_MOVES: u32 = 3;
/// The last few moves of any win are simpler to show than a way of answering.
const NEAR_THE_END: u32 = 3;

/// Which reasons may decide an explanation.
#[derive(Clone, Copy)]
struct Wanted {
    /// In a draw, only this side may be shown not to lose.
    holder: Option<Player>,
    /// It is of a short win, which is shown move by move.
    is_short: bool,
}

impl Analysis<'_> {
    /// Why a position has its value. If the budget ends before a result is proved, a short search gives a guess.
    pub fn explain(&mut self, state: impl Into<State>) -> Explanation {
        let state = state.into();
        let bounds = self.result_then_score(&state);
        let mover = state.side_to_move();
        let deciding = self.deciding_reason(
            &state,
            bounds,
            Wanted { holder: None, is_short: short_win(bounds, &state).is_some() },
        );
        let mut reasons = Vec::new();
        if let [cell] = open_threats(&state, mover.opponent())[..]
            && ending(&state).or_else(|| trap(&state)).is_none()
        {
            reasons.push(Reason::new(ReasonKind::ForcedBlock, mover, [cell]));
        }
        reasons.push(deciding);
        let explanation = self.with_plan(Explanation::new(state, None, bounds, reasons));
        self.with_guess(explanation)
    }

    /// Why a move has its value. A mistake comes with the explanation of a best move.
    pub fn explain_move(&mut self, state: impl Into<State>, choice: usize) -> Result<Explanation, MoveError> {
        let mut own = self.explain_without_plans(state.into(), choice)?;
        if !own.has_near_reason() {
            // Of a move that only holds out longer, the winner's plan is not the point.
            own.better = own.better.map(|it| Box::new(if it.bounds.lower > 0 { self.with_plan(*it) } else { *it }));
            own = self.with_plan(own);
        }
        Ok(own)
    }

    /// The same with no trial games. Where a plan would be, the words say what the move, or the reply, does on the board.
    #[doc(hidden)]
    pub fn explain_without_plans(&mut self, state: State, choice: usize) -> Result<Explanation, MoveError> {
        let mut own = self.move_reasons(state, choice)?;
        own.best = self.result_then_score(&state);
        if own.has_fault()
            && let Some((right, instead)) = self.move_that_scores(&state, own.best.lower())
        {
            let played = Move { before: state, choice, after: state.play(choice)? };
            let allowed = own.deciding().line.get(1).and_then(|&reply| played.threat_allowed(reply, &instead));
            let allowed = allowed.or_else(|| self.cell_given_away(&played, right, own.bounds));
            let last = own.reasons.len() - 1;
            own.reasons.splice(last..last, allowed);
            own.better = Some(Box::new(Explanation { best: own.best, ..self.move_reasons(state, right)? }));
        }
        Ok(self.with_guess(own))
    }

    /// Whether the side to move is proved to win within so many of its moves, or proved not to. That is cheap to find out.
    #[doc(hidden)]
    pub fn wins_within(&mut self, state: &State, moves: u32) -> Option<bool> {
        let score = Score::new((state.empty_cells().div_ceil(2) + 1).saturating_sub(moves).max(1) as i32)?;
        let question = Question::at_least(score);
        let bounds = self.bounds(state, question);
        bounds.answers(question).then(|| bounds.lower() >= score)
    }

    /// Adds the engine's guess, unless the result is proved.
    fn with_guess(&mut self, explanation: Explanation) -> Explanation {
        let Explanation { state, choice, bounds, best, .. } = explanation;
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

    /// Adds the winner's plan, unless something nearer explains the result.
    fn with_plan(&mut self, explanation: Explanation) -> Explanation {
        let Explanation { state, choice, bounds, .. } = explanation;
        let start = choice.and_then(|choice| state.play(choice).ok()).unwrap_or(state);
        let outcome = bounds.wdl().map(|result| result.outcome(state.side_to_move()));
        let needs_plan = explanation.basis() == Basis::Search && !explanation.has_near_reason();
        let winner = outcome.and_then(Outcome::winner).filter(|_| needs_plan);
        Explanation { plan: winner.and_then(|winner| self.plan(&start, winner)), ..explanation }
    }

    /// `right` is the better move, and `bounds` are what the played one scores.
    fn cell_given_away(&mut self, played: &Move, right: usize, bounds: Bounds) -> Option<Reason> {
        let score = bounds.exact().filter(|score| score.0 <= 0 && short_win(bounds, &played.before).is_none())?;
        let is_best =
            |&reply: &usize| played.after.play(reply).is_ok_and(|child| self.reaches(&played.after, &child, -score));
        let reply = [right, played.choice].into_iter().find(is_best)?;
        let reason = played.reason(ReasonKind::CellGivenAway, [played.after.cell_of(reply)]);
        Some(Reason { line: vec![played.choice, reply], ..reason })
    }

    fn only_defence(&mut self, played: &Move) -> Option<Reason> {
        let is_only = played.others().next().is_some()
            && played.others().all(|(_, child)| self.wins_within(&child, SHORT_WIN) == Some(true))
            && self.wins_within(&played.after, SHORT_WIN) == Some(false);
        is_only.then(|| played.reason(ReasonKind::OnlyDefence, []))
    }

    fn move_reasons(&mut self, state: State, choice: usize) -> Result<Explanation, MoveError> {
        let after = state.play(choice)?;
        let mover = state.side_to_move();
        // No move does better than its position, which a book may know.
        let most = Bounds { upper: self.known(&state).upper, ..Bounds::ANY };
        let bounds = (-self.result_then_score(&after)).intersect(most);
        let played = Move { before: state, choice, after };
        let is_short = short_win(bounds, &state).is_some();
        let mut reasons = Vec::new();
        if after.outcome().is_none() {
            reasons.extend(played.missed_win());
            if let Some(loss) = played.immediate_loss() {
                reasons.push(loss);
                return Ok(Explanation::new(state, Some(choice), bounds, reasons));
            }
            if reasons.is_empty() {
                // A short win says more than these would.
                let farther = || self.only_defence(&played).or_else(|| played.threat_made());
                reasons.extend(played.defence().or_else(|| (!is_short).then(farther).flatten()));
            }
        }
        let better = Score(bounds.upper + 1);
        let is_worse = bounds.wdl().is_some() && self.bounds(state, Question::at_least(better)).lower() >= better;
        reasons.extend(played.threat_given_up().filter(|_| is_worse));
        // Of a move that throws away a win, the question is how the other side now holds.
        let wanted = Wanted { holder: is_worse.then_some(mover.opponent()), is_short };
        let mut deciding = self.deciding_reason(&after, -bounds, wanted);
        deciding.line.insert(0, choice);
        reasons.push(deciding);
        Ok(Explanation::new(state, Some(choice), bounds, reasons))
    }

    /// So that a budget that is too small for the score may still give the result.
    fn result_then_score(&mut self, state: &State) -> Bounds {
        self.bounds(state, Question::WDL).intersect(self.bounds(state, Question::SCORE))
    }

    fn deciding_reason(&mut self, start: &State, bounds: Bounds, wanted: Wanted) -> Reason {
        let mover = start.side_to_move();
        let Some(result) = bounds.wdl() else { return Reason::new(ReasonKind::Unproven, mover, []) };
        let favoured = if result == Wdl::Loss { mover.opponent() } else { mover };
        let only_search = Reason::new(ReasonKind::OnlySearch, favoured, []);
        let Some(mut score) = bounds.exact() else {
            // The slowest score that is possible allows every reason.
            return own_reason(start, Score(result.value()), wanted).unwrap_or_else(|| Reason {
                line: Vec::from_iter(self.move_that_keeps(start, result)),
                ..only_search
            });
        };
        let mut lines = vec![(*start, Vec::new())];
        let mut seen = HashSet::new();
        let nodes_before = self.nodes();
        loop {
            let reasons = lines.iter().filter_map(|(state, line)| Some((own_reason(state, score, wanted)?, line)));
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
fn own_reason(state: &State, score: Score, wanted: Wanted) -> Option<Reason> {
    if let Some(reason) = ending(state) {
        return Some(reason);
    }
    let Some(distance) = score.moves_to_end(state) else {
        let holds =
            |state: &State| following_up(state).filter(|reason| wanted.holder.is_none_or(|side| side == reason.player));
        return holds(state).or_else(|| forced(state, 1, &holds));
    };
    let wins = |state: &State| {
        following_up(state)
            .filter(|reason| !wanted.is_short && distance > NEAR_THE_END && reason.kind != ReasonKind::HeldDraw)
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
