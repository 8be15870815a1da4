//! What a caller allows for one move, and how the engine divides it.

use std::time::{Duration, Instant};

use crate::game::{Budget, StopToken};

/// The time for a move when no limit is given.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Longer times are cut to this, so that adding one to an `Instant` cannot overflow.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// The limits on the search for one move. They combine; with none, it takes up to a second.
///
/// ```
/// let limits = fourline::Limits::default().move_time(std::time::Duration::from_millis(20)).nodes(100_000);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    /// The mover's clock.
    pub(crate) time_left: Option<Duration>,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
    pub(crate) infinite: bool,
    /// The moves to choose from, if not all.
    pub(crate) moves: Option<Vec<usize>>,
}

/// The limits, counted from the moment at which the move was asked for.
pub(super) struct Plan {
    /// For everything but the proof of the result.
    pub normal: Budget,
    /// A proof makes every later move cheap, so it may take more of the clock.
    pub for_proof: Budget,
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

    pub(crate) fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.time_left.is_some() || !(self.infinite || self.is_counted())
    }

    pub(super) fn is_counted(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }

    /// `overhead` is what a move loses on its way to the manager.
    pub(super) fn plan(&self, start: Instant, overhead: Duration, empty_cells: u32, stop: &StopToken) -> Plan {
        let fixed = self.move_time.or((self.is_timed() && self.time_left.is_none()).then_some(DEFAULT_TIME));
        let fixed = fixed.map(|time| time - overhead.min(time / 8));
        // The last moves of a game are solved at once, and need no share.
        let moves = (empty_cells.saturating_sub(18) / 2).max(4).min(self.moves_to_go.unwrap_or(u32::MAX)).max(1);
        let budget = |parts: u32| {
            let from_clock = self.time_left.map(|left| {
                // The increment comes only after the move, so it cannot be spent before it is there.
                let usable = left.min(LONGEST).saturating_sub(overhead);
                (usable / parts + self.increment.min(LONGEST) * 3 / 4).min(usable / 2)
            });
            let time = [fixed, from_clock].into_iter().flatten().min();
            Budget { stop: stop.clone(), deadline: time.map(|time| start + time.min(LONGEST)), nodes: self.nodes }
        };
        Plan {
            normal: budget(moves + 1),
            for_proof: budget((moves / 3).clamp(2, 4)),
            is_on_clock: self.time_left.is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(limits: Limits) -> Option<u128> {
        let start = Instant::now();
        let plan = limits.plan(start, Duration::from_millis(20), 42, &StopToken::default());
        assert!(plan.normal.deadline <= plan.for_proof.deadline);
        plan.for_proof.deadline.map(|deadline| (deadline - start).as_millis())
    }

    #[test]
    fn no_plan_spends_time_that_is_not_there() {
        let (none, ms) = (Limits::default, Duration::from_millis);
        assert_eq!(allowed(none().clock(ms(50), ms(3000))), Some(15));
        assert_eq!(allowed(none().clock(ms(0), ms(3000))), Some(0));
        assert_eq!(allowed(none().clock(ms(1020), ms(0)).move_time(ms(80))), Some(70));
        assert_eq!(allowed(Limits { moves_to_go: Some(0), ..none().clock(ms(1020), ms(0)) }), Some(500));
        assert_eq!(allowed(none()), Some(980));
        assert_eq!(allowed(none().nodes(5)), None);
        assert!(allowed(none().clock(Duration::MAX, Duration::MAX).move_time(Duration::MAX)).is_some());
    }
}
