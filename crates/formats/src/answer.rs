//! The solver's answer for one position, and whether a file agrees with it.

use anyhow::{Context, Result};
use fourline_core::text::Numbering;
use fourline_core::{Bounds, Score, Wdl};

use super::Claims;

/// The score as it is printed, or with `is_weak` the result, once it is certain.
pub fn proved_number(bounds: Bounds, is_weak: bool) -> Option<i32> {
    if is_weak { bounds.wdl().map(Wdl::value) } else { bounds.exact().map(Score::value) }
}

pub struct Answer {
    pub(super) score: i32,
    /// Empty unless they were asked for. `None` for a move that cannot be played.
    pub(super) moves: Vec<Option<i32>>,
    /// Whether the numbers are only results: -1, 0 or 1.
    is_weak: bool,
}

impl Answer {
    /// From the bounds of a position and of its moves, which must leave no doubt.
    pub fn new(own: Bounds, moves: &[Option<Bounds>], is_weak: bool) -> Result<Answer> {
        let number = |bounds| proved_number(bounds, is_weak).context("the search ended without an answer");
        let moves = moves.iter().map(|bounds| bounds.map(number).transpose()).collect::<Result<_>>()?;
        Ok(Answer { score: number(own)?, moves, is_weak })
    }

    /// The first thing that the file has wrong, if it has any.
    pub fn difference(&self, claims: &Claims, numbering: Numbering) -> Option<String> {
        self.other_score(claims).or_else(|| self.other_result(claims)).or_else(|| self.other_move(claims, numbering))
    }

    fn other_score(&self, claims: &Claims) -> Option<String> {
        // If no move was solved, the best of the file's moves can still be checked.
        let best_move = claims.moves.iter().flatten().flatten().copied().max().filter(|_| self.moves.is_empty());
        let claim = self.as_asked(claims.score.or(best_move)?);
        (claim != self.score).then(|| format!("the file says {claim}, but the score is {}", self.score))
    }

    fn other_result(&self, claims: &Claims) -> Option<String> {
        let word = |result: i32| ["a loss", "a draw", "a win"][(result + 1) as usize];
        let result = self.score.signum();
        let claim = claims.result.filter(|&claim| claim != result)?;
        Some(format!("the file says {} for the side to move, but it is {}", word(claim), word(result)))
    }

    fn other_move(&self, claims: &Claims, numbering: Numbering) -> Option<String> {
        let show = |score: Option<i32>| score.map_or("-".to_owned(), |score| score.to_string());
        let claimed = claims.moves.as_ref()?.iter().map(|claim| claim.map(|claim| self.as_asked(claim)));
        let (index, (claim, score)) =
            claimed.zip(&self.moves).enumerate().find(|(_, (claim, score))| claim != *score)?;
        let choice = index + numbering as usize;
        Some(format!("for move {choice} the file says {}, but the score is {}", show(claim), show(*score)))
    }

    fn as_asked(&self, claim: i32) -> i32 {
        if self.is_weak { claim.signum() } else { claim }
    }
}
