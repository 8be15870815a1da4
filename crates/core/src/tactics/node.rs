use crate::rules::{Bits, Geometry, Position};

/// A position in which the mover cannot win at once, and has a move that does not lose at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<B> {
    pub mover: B,
    pub filled: B,
    pub own_threats: B,
    pub their_threats: B,
    pub empty: i32,
}

impl<B: Bits> Node<B> {
    /// `position` must have no [obvious score](Position::obvious_score).
    pub fn new<G: Geometry<Bits = B>>(geometry: G, position: &Position) -> Node<B> {
        let (mover, filled) = position.bits();
        let [own_threats, their_threats] = [mover, mover ^ filled].map(|discs| geometry.threats(discs, filled));
        Node { mover, filled, own_threats, their_threats, empty: position.empty_cells() as i32 }
    }

    /// `threats` are the mover's after the move.
    #[inline(always)]
    pub fn child(&self, cell: B, threats: B) -> Node<B> {
        Node {
            mover: self.mover ^ self.filled,
            filled: self.filled | cell,
            own_threats: self.their_threats & !cell,
            their_threats: threats,
            empty: self.empty - 1,
        }
    }

    /// Whether this is a position of the kind that the type promises, with the right threats and count.
    pub fn is_sound<G: Geometry<Bits = B>>(&self, geometry: G) -> bool {
        let Node { mover, filled, own_threats, their_threats, empty } = *self;
        let playable = geometry.playable(filled);
        let theirs = mover ^ filled;
        let is_stacked = filled & geometry.board() == filled && !(filled.plus(geometry.bottom()) & filled).any();
        let is_in_turn = mover & filled == mover && mover.count() == filled.count() / 2;
        is_stacked
            && is_in_turn
            && empty == (geometry.size().cells() - filled.count()) as i32
            && !(geometry.lines(mover) | geometry.lines(theirs)).any()
            && (own_threats, their_threats) == (geometry.threats(mover, filled), geometry.threats(theirs, filled))
            && !(own_threats & playable).any()
            && geometry.safe_moves(filled, their_threats).any()
    }

    /// The score of a loss on the fourth ply from here: the worst that can happen.
    #[inline(always)]
    pub fn worst(&self) -> i32 {
        -((self.empty - 2) / 2)
    }

    /// The score of a win on the third ply from here: the best that can happen.
    #[inline(always)]
    pub fn best(&self) -> i32 {
        (self.empty - 1) / 2
    }

    /// The plies until the last move that can decide whether the score is at least `target`.
    #[inline(always)]
    pub fn horizon(&self, target: i32) -> i32 {
        if target > 0 { 2 * (self.best() - target) + 3 } else { 2 * (target - self.worst()) + 2 }
    }
}
