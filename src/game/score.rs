use std::fmt;
use std::ops::Neg;

/// A proven value for the side to move.
///
/// Zero is a draw. A win on ply `p` of the game is `(cells + 2 - p) / 2`, so a sooner win scores more, and a loss is
/// the negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) i32);

impl Score {
    /// The score as a number.
    pub fn value(self) -> i32 {
        self.0
    }

    /// The score of a win made by a move played while `empty` cells are free.
    pub(crate) fn winning_now(empty: u32) -> Score {
        Score((empty as i32 + 1) / 2)
    }

    /// The score of the side to move when the other side has just won and left `empty` cells.
    pub(crate) fn already_lost(empty: u32) -> Score {
        -Score::winning_now(empty + 1)
    }

    /// Plies until the winning disc lands, from a position with `empty` free cells. A draw has none.
    pub(crate) fn plies_to_win(self, empty: u32) -> Option<i32> {
        let empty = empty as i32;
        match self.0 {
            0 => None,
            win @ 1.. => Some(2 * ((empty + 1) / 2 - win) + 1),
            loss => Some(2 * (empty / 2 + loss + 1)),
        }
    }

    /// The same distance in the winner's own moves.
    pub(crate) fn moves_to_win(self, empty: u32) -> Option<i32> {
        self.plies_to_win(empty).map(|plies| (plies + 1) / 2)
    }
}

impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A range of scores, ends included: what is proved about a score, or the part of the scale that a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    /// Every score of every board.
    pub const ANY: Bounds = Bounds { lower: -64, upper: 64 };
    /// The question "win, draw or loss?"
    pub const RESULT: Bounds = Bounds { lower: -1, upper: 1 };

    pub fn exactly(score: Score) -> Bounds {
        Bounds { lower: score.0, upper: score.0 }
    }

    /// The question "is the score at least `threshold`?"
    pub fn threshold(threshold: i32) -> Bounds {
        Bounds { lower: threshold - 1, upper: threshold }
    }

    /// What a null-window search for `target` has proved by returning `score`.
    #[inline(always)]
    pub fn from_answer(score: i32, target: i32) -> Bounds {
        if score >= target { Bounds { lower: score, ..Bounds::ANY } } else { Bounds { upper: score, ..Bounds::ANY } }
    }

    /// The bound that settles whether the score is at least `target`, if one does.
    pub fn answer(self, target: i32) -> Option<i32> {
        if self.lower >= target { Some(self.lower) } else { (self.upper < target).then_some(self.upper) }
    }

    pub fn exact(self) -> Option<Score> {
        (self.lower == self.upper).then_some(Score(self.lower))
    }

    /// -1, 0 or 1, once the result is certain.
    pub fn result(self) -> Option<i32> {
        (self.lower.signum() == self.upper.signum()).then_some(self.lower.signum())
    }

    /// "wins in 7 moves", "draws", "loses" or "unknown", for a move from a position with `empty` free cells.
    pub fn in_words(self, empty: u32) -> String {
        let verb = self.result().map_or("unknown", |result| ["loses", "draws", "wins"][(result + 1) as usize]);
        match self.exact().and_then(|score| score.moves_to_win(empty)) {
            None => verb.to_owned(),
            Some(1) => format!("{verb} in 1 move"),
            Some(moves) => format!("{verb} in {moves} moves"),
        }
    }

    pub fn intersect(self, other: Bounds) -> Bounds {
        Bounds { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// Whether these bounds fix the score, or put it at or beyond an end of `question`.
    pub fn answers(self, question: Bounds) -> bool {
        let open = self.intersect(question);
        open.lower >= open.upper
    }
}

impl Neg for Bounds {
    type Output = Bounds;

    fn neg(self) -> Bounds {
        Bounds { lower: -self.upper, upper: -self.lower }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distance_follows_from_the_score() {
        for cells in [9, 42, 45] {
            for played in 0..cells {
                for last in played + 1..=cells {
                    let (plies, win) = (last - played, (cells + 2 - last) / 2);
                    let score = Score(if plies % 2 == 1 { win } else { -win });
                    assert_eq!(score.plies_to_win((cells - played) as u32), Some(plies));
                }
            }
        }
    }

    #[test]
    fn words_count_the_winners_moves() {
        let words = |lower, upper, empty| Bounds { lower, upper }.in_words(empty);
        assert_eq!(words(1, 1, 42), "wins in 21 moves");
        assert_eq!(words(-18, -18, 37), "loses in 1 move");
        assert_eq!([words(0, 0, 4), words(1, 5, 20), words(0, 5, 20)], ["draws", "wins", "unknown"]);
    }
}
