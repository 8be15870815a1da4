use crate::rules::{Bits, Geometry, Position};

/// A position in which the mover cannot win at once, and has a move that does not lose at once.
///
/// In a [virtual](super::Retirement) one, some filled cells belong to neither player.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<B> {
    pub mover: B,
    pub opponent: B,
    pub filled: B,
    pub own_threats: B,
    pub their_threats: B,
    pub empty: i32,
}

impl<B: Bits> Node<B> {
    /// `position` must have no [obvious score](Position::obvious_score).
    pub fn new<G: Geometry<Bits = B>>(geometry: G, position: &Position) -> Node<B> {
        let (mover, filled) = position.bits();
        Node::of_discs(geometry, [mover, mover ^ filled], filled)
    }

    /// From the discs of the mover and of the opponent. Any other `filled` cell is neutral.
    pub fn of_discs<G: Geometry<Bits = B>>(geometry: G, [mover, opponent]: [B; 2], filled: B) -> Node<B> {
        let [own_threats, their_threats] = [mover, opponent].map(|discs| geometry.threats(discs, filled));
        let empty = (geometry.size().cells() - filled.count()) as i32;
        Node { mover, opponent, filled, own_threats, their_threats, empty }
    }

    /// The same node in other bits, which must have room for its board.
    pub fn narrowed<N: Bits>(&self) -> Node<N> {
        let [mover, opponent, filled, own_threats, their_threats] =
            [self.mover, self.opponent, self.filled, self.own_threats, self.their_threats]
                .map(|cells| N::narrow(cells.into()));
        Node { mover, opponent, filled, own_threats, their_threats, empty: self.empty }
    }

    /// `threats` are the mover's after the move.
    #[inline(always)]
    pub fn child(&self, cell: B, threats: B) -> Node<B> {
        Node {
            mover: self.opponent,
            opponent: self.mover | cell,
            filled: self.filled | cell,
            own_threats: self.their_threats & !cell,
            their_threats: threats,
            empty: self.empty - 1,
        }
    }

    /// The filled cells that belong to neither player.
    #[inline(always)]
    pub fn neutral(&self) -> B {
        self.filled ^ self.mover ^ self.opponent
    }

    /// Whether this is a position of the kind that the type promises, with the right threats and count. One that
    /// `is_real` must also be one that a game can reach.
    pub fn is_sound<G: Geometry<Bits = B>>(&self, geometry: G, is_real: bool) -> bool {
        let Node { mover, opponent, filled, own_threats, their_threats, empty } = *self;
        let playable = geometry.playable(filled);
        let is_stacked = filled & geometry.board() == filled && !(filled.plus(geometry.bottom()) & filled).any();
        let is_in_turn = !self.neutral().any() && mover.count() == filled.count() / 2;
        let has_line = |discs: B| {
            let is_sideways = geometry.fitting_sideways_steps().any(|step| geometry.line_starts(discs, step).any());
            is_sideways || (is_real && geometry.lines(discs).any())
        };
        is_stacked
            && (mover | opponent) & filled == mover ^ opponent
            && (is_in_turn || !is_real)
            && empty == (geometry.size().cells() - filled.count()) as i32
            && !has_line(mover)
            && !has_line(opponent)
            && own_threats == geometry.threats(mover, filled)
            && their_threats == geometry.threats(opponent, filled)
            && !(own_threats & playable).any()
            && geometry.safe_moves(filled, their_threats).any()
    }

    /// The score of a loss on the fourth ply from here: the worst that can happen.
    #[cfg_attr(optimised, inline(always))]
    pub fn worst(&self) -> i32 {
        -((self.empty - 2) / 2)
    }

    /// The score of a win on the third ply from here: the best that can happen.
    #[cfg_attr(optimised, inline(always))]
    pub fn best(&self) -> i32 {
        (self.empty - 1) / 2
    }

    /// The plies until the last move that can decide whether the score is at least `target`.
    #[cfg_attr(optimised, inline(always))]
    pub fn horizon(&self, target: i32) -> i32 {
        if target > 0 { 2 * (self.best() - target) + 3 } else { 2 * (target - self.worst()) + 2 }
    }
}
