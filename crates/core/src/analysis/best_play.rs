//! The moves that keep a position's score.

use super::Analysis;
use crate::rules::State;
use crate::score::{Question, Score};

impl Analysis<'_> {
    /// The moves that are proved to keep the position's exact score, in order.
    pub fn best_moves(&mut self, state: impl Into<State>) -> Vec<usize> {
        let state = state.into();
        let score = self.bounds(state, Question::SCORE).exact();
        score.map_or(Vec::new(), |score| self.moves_that_score(&state, score))
    }

    /// Best play by both sides: to the end of the game, or as far as the budget proves it.
    pub fn best_line(&mut self, state: impl Into<State>) -> Vec<usize> {
        self.best_line_through(state, &[])
    }

    /// The same, beginning with as many of `moves` as are best play. With those of an explanation, the two agree.
    pub fn best_line_through(&mut self, state: impl Into<State>, moves: &[usize]) -> Vec<usize> {
        let mut state = state.into();
        let Some(mut score) = self.bounds(state, Question::SCORE).exact() else { return Vec::new() };
        let mut line = Vec::new();
        for &choice in moves {
            let Some(child) = state.play(choice).ok().filter(|child| self.reaches(&state, child, score)) else { break };
            line.push(choice);
            state = child;
            score = -score;
        }
        line.extend(self.line_that_scores(&state, score));
        line
    }

    pub(super) fn moves_that_score(&mut self, state: &State, score: Score) -> Vec<usize> {
        state.children().filter(|(_, child)| self.reaches(state, child, score)).map(|(choice, _)| choice).collect()
    }

    /// The first move found that keeps `score`, which is that of `state`.
    pub(crate) fn move_that_scores(&mut self, state: &State, score: Score) -> Option<(usize, State)> {
        state.likeliest_children().into_iter().find(|(_, child)| self.reaches(state, child, score))
    }

    pub(crate) fn line_that_scores(&mut self, state: &State, mut score: Score) -> Vec<usize> {
        let mut line = Vec::new();
        let mut state = *state;
        let length = score.plies_to_end(state).unwrap_or(state.empty_cells()) as usize;
        while let Some((choice, child)) = self.move_that_scores(&state, score) {
            line.push(choice);
            state = child;
            score = -score;
            self.count(line.len(), length);
        }
        line
    }

    /// Whether the move from `state` to `child` is proved to score at least `score`.
    pub(crate) fn reaches(&mut self, state: &State, child: &State, score: Score) -> bool {
        -self.prove_for(state, child, Question::at_least(score).reversed(), u64::MAX).upper() >= score
    }
}
