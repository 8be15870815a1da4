//! What a draw is worth to the side to move.

/// What the mover plays for. The engine plays for points, but the solver asks questions that have a yes or a no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A draw is as good as a win.
    Draw,
    /// A draw is half a win.
    Points,
    /// A draw is as bad as a loss.
    Win,
}

impl Aim {
    pub const ALL: [Aim; 3] = [Aim::Draw, Aim::Points, Aim::Win];

    /// The aim that is most like a score of at least `target`.
    #[inline(always)]
    pub(crate) fn nearest_to(target: i32) -> Aim {
        if target > 0 { Aim::Win } else { Aim::Draw }
    }

    /// The aim that is just that, if `target` asks for a result and not for how soon it comes.
    #[inline(always)]
    pub(crate) fn of_result(target: i32) -> Option<Aim> {
        (0..=1).contains(&target).then(|| Aim::nearest_to(target))
    }

    /// The opponent's aim in the same game.
    #[inline(always)]
    #[must_use]
    pub fn reversed(self) -> Aim {
        Aim::ALL[2 - self as usize]
    }

    /// What a `score` counts as: a draw becomes the slowest win or the slowest loss, unless points are the aim.
    #[inline(always)]
    pub fn counted(self, score: i32) -> i32 {
        if score == 0 { 1 - self as i32 } else { score }
    }
}
