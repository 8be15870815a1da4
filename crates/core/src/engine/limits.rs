//! What a caller allows for one move, and how the engine divides it.

use std::time::Duration;

use crate::budget::{AMPLE_TIME, Allowance, StopToken};
use crate::clock::Instant;

/// The time for a move when no limit is given.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Longer times are cut to this, so that adding one to an `Instant` cannot overflow.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// A `move_time` is worth at least this many nodes for each millisecond, which take about a tenth of it.
const ASSURED_NODES_PER_MS: u128 = 250;
/// Bounds the delay on a processor that is far slower than that.
const MOST_ASSURED_NODES: u128 = 2500;

/// The limits on the search for one move. They combine; with none, it takes up to a second.
///
/// ```
/// let limits = fourline::Limits::default().move_time(std::time::Duration::from_millis(20)).nodes(100_000);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    depth: Option<u32>,
    nodes: Option<u64>,
    move_time: Option<Duration>,
    /// The mover's clock.
    time_left: Option<Duration>,
    increment: Duration,
    moves_to_go: Option<u32>,
    infinite: bool,
    pub(super) mate: Option<u32>,
    /// The moves to choose from, if not all.
    moves: Option<Vec<usize>>,
    elapsed: Duration,
}

/// How the engine means to spend one move's [`Limits`]. Those state the caller's terms, such as the time left for the
/// whole game; this has an [`Allowance`] for each kind of work, counted from the moment at which the move was asked for.
pub(super) struct MoveAllowances {
    /// For everything but the proof of the result.
    pub normal: Allowance,
    /// A proof makes every later move cheap, so it may take more of the clock.
    pub for_proof: Allowance,
    /// For the proof, if the system paused the process until the deadline. The move is late then anyway.
    pub after_a_pause: Allowance,
    /// For getting the tables' memory from the system.
    pub for_preparing: Allowance,
    /// Whether time that this move saves is there for later ones.
    pub is_on_clock: bool,
}

impl Limits {
    /// A plain search of this many plies, with no book and no solver.
    pub fn depth(self, plies: u32) -> Limits {
        Limits { depth: Some(plies), ..self }
    }

    /// About this many nodes at most.
    pub fn nodes(self, nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..self }
    }

    /// This long at most.
    pub fn move_time(self, time: Duration) -> Limits {
        Limits { move_time: Some(time), ..self }
    }

    /// The mover's remaining time, and what is added to it after each move.
    pub fn clock(self, time_left: Duration, increment: Duration) -> Limits {
        Limits { time_left: Some(time_left), increment, ..self }
    }

    /// The clock gets more time after this many of the mover's moves.
    pub fn moves_to_go(self, moves: u32) -> Limits {
        Limits { moves_to_go: Some(moves), ..self }
    }

    /// This much of the move's time has already passed when the search is asked for.
    pub fn elapsed(self, elapsed: Duration) -> Limits {
        Limits { elapsed, ..self }
    }

    /// No default second: without another limit, the search goes on until it has nothing left to prove or is stopped.
    pub fn infinite(self) -> Limits {
        Limits { infinite: true, ..self }
    }

    /// Looks first for a win within this many of the mover's moves, for as long as that takes unless another limit ends
    /// it. If there is none, the move is chosen as usual.
    pub fn mate(self, moves: u32) -> Limits {
        Limits { mate: Some(moves), ..self }
    }

    /// Only these moves may be chosen.
    pub fn search_moves(self, moves: impl IntoIterator<Item = usize>) -> Limits {
        Limits { moves: Some(moves.into_iter().collect()), ..self }
    }

    /// The move time, or the default second where there is no other limit. `None` if the move has no fixed time.
    pub fn time_for_move(&self) -> Option<Duration> {
        self.move_time.or((self.is_timed() && self.time_left.is_none()).then_some(DEFAULT_TIME))
    }

    pub(super) fn allows(&self, choice: usize) -> bool {
        self.moves.as_ref().is_none_or(|moves| moves.contains(&choice))
    }

    pub(super) fn depth_limit(&self) -> Option<u32> {
        self.depth.map(|depth| depth.max(1))
    }

    pub(super) fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.time_left.is_some() || !(self.infinite || self.is_counted())
    }

    fn is_counted(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }

    /// `overhead` is what a move loses on its way to the manager.
    pub(super) fn allowances(
        &self,
        start: Instant,
        overhead: Duration,
        empty_cells: u32,
        stop: &StopToken,
    ) -> MoveAllowances {
        let fixed = self.time_for_move().map(|time| time - overhead.min(time / 8));
        // The last moves of a game are solved at once, and need no share. It is mostly decided well before them,
        // so only half of the mover's other moves are counted.
        let moves = (empty_cells.saturating_sub(18) / 4).max(4).min(self.moves_to_go.unwrap_or(u32::MAX)).max(1);
        let allowance = |parts: u32| {
            let from_clock = self.time_left.map(|left| {
                // The increment comes only after the move, so it cannot be spent before it is there.
                let usable = left.min(LONGEST).saturating_sub(overhead);
                (usable / parts + self.increment.min(LONGEST) * 3 / 4).min(usable / 2)
            });
            let time = [fixed, from_clock].into_iter().flatten().min();
            let deadline = time.map(|time| start + time.min(LONGEST).saturating_sub(self.elapsed));
            // On a clock, one long wait could lose the game.
            let is_hurried = from_clock.is_some() || fixed.is_some_and(|time| time < AMPLE_TIME);
            Allowance { deadline, nodes: self.nodes, is_hurried, ..Allowance::until(stop) }
        };
        // On a clock, every further delay risks the game.
        let assured_ms = self.move_time.filter(|_| self.time_left.is_none()).unwrap_or_default().as_millis();
        let assured_nodes = (ASSURED_NODES_PER_MS * assured_ms).min(MOST_ASSURED_NODES) as u64;
        MoveAllowances {
            normal: allowance(moves + 1),
            for_proof: allowance((moves / 3).clamp(2, 4)),
            after_a_pause: Allowance { nodes: self.nodes, ..Allowance::until(stop) }.capped(assured_nodes),
            for_preparing: allowance(moves + 1).for_preparing(start),
            is_on_clock: self.time_left.is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(limits: Limits) -> Option<u128> {
        let start = Instant::now();
        let allowances = limits.allowances(start, Duration::from_millis(20), 42, &StopToken::default());
        assert!(allowances.normal.deadline <= allowances.for_proof.deadline);
        allowances.for_proof.deadline.map(|deadline| (deadline - start).as_millis())
    }

    #[test]
    fn no_allowance_spends_time_that_is_not_there() {
        let none = Limits::default;
        let ms = Duration::from_millis;
        assert_eq!(allowed(none().clock(ms(50), ms(3000))), Some(15));
        assert_eq!(allowed(none().clock(ms(0), ms(3000))), Some(0));
        assert_eq!(allowed(none().clock(ms(1020), ms(0)).move_time(ms(80))), Some(70));
        assert_eq!(allowed(Limits { moves_to_go: Some(0), ..none().clock(ms(1020), ms(0)) }), Some(500));
        assert_eq!(allowed(none()), Some(980));
        assert_eq!([300, 5000].map(|passed| allowed(none().elapsed(ms(passed)))), [Some(680), Some(0)]);
        assert_eq!(allowed(none().nodes(5)), None);
        assert!(allowed(none().clock(Duration::MAX, Duration::MAX).move_time(Duration::MAX)).is_some());
    }
}
