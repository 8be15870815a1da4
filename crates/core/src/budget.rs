//! How a long call is limited and cancelled.
//!
//! | Type | Made by | Says |
//! |---|---|---|
//! | [`Budget`] | The caller of an analysis | How much it may spend. No clock runs yet, so one budget serves many calls |
//! | [`Limits`](crate::Limits) | The caller of the engine | The terms of one move, such as a game clock. The engine decides how much of that to spend |
//! | [`Allowance`] | The library, from either of those | When work that has begun must end. Searches see only this |
//! | `MoveAllowances` | The engine, from its limits | An allowance for each kind of work on one move |
//! | [`Cap`] | A part of a budget or an allowance | A length of time and a number of nodes, with no start |

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::clock::{Instant, give_way};

/// With this much time, a search need not have its tables' memory first, but may wait for each page as it needs it.
pub(crate) const AMPLE_TIME: Duration = Duration::from_millis(500);

/// On a virtual machine, one such wait can take tens of milliseconds, so none is begun this near the deadline.
const LAST_WAIT: Duration = Duration::from_millis(100);

/// Ends a search from another thread. Clones share one flag, which cannot be lowered again.
#[derive(Clone, Debug, Default)]
pub struct StopToken(Arc<AtomicBool>);

impl StopToken {
    /// Asks every search that holds this token to return as soon as it can.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// For a signal handler to raise.
    #[doc(hidden)]
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What an [`Analysis`](crate::Analysis) may spend. The limits combine, and the default has none.
///
/// ```
/// use std::time::Duration;
///
/// let stop = fourline::StopToken::default();
/// let budget = fourline::Budget::default().time(Duration::from_secs(5)).stop_token(&stop);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Budget {
    stop: StopToken,
    in_all: Cap,
    per_position: Cap,
}

/// An amount of time and of nodes, which counts from whenever it is [applied](Allowance::capped_by). A [`Budget`] has
/// one for the whole call, and one that starts again with each position. `None` is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cap {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
}

impl Cap {
    /// A fraction of its time and of its nodes.
    pub fn share(self, [parts, of]: [u32; 2]) -> Cap {
        let nodes = self.nodes.map(|nodes| nodes / u64::from(of) * u64::from(parts));
        Cap { time: self.time.map(|time| time / of * parts), nodes }
    }

    fn is_hurried(self) -> bool {
        self.time.is_some_and(|time| time < AMPLE_TIME)
    }
}

impl Budget {
    /// This long at most, in all.
    pub fn time(mut self, time: Duration) -> Budget {
        self.in_all.time = Some(time);
        self
    }

    /// About this many nodes at most, in all.
    pub fn nodes(mut self, nodes: u64) -> Budget {
        self.in_all.nodes = Some(nodes);
        self
    }

    /// This long at most for each position of a batch, a game or a list of moves.
    pub fn time_per_position(mut self, time: Duration) -> Budget {
        self.per_position.time = Some(time);
        self
    }

    /// About this many nodes at most for each such position.
    pub fn nodes_per_position(mut self, nodes: u64) -> Budget {
        self.per_position.nodes = Some(nodes);
        self
    }

    /// Until `stop` is raised.
    pub fn stop_token(self, stop: &StopToken) -> Budget {
        Budget { stop: stop.clone(), ..self }
    }

    /// Starts the clock.
    pub(crate) fn start(&self) -> Allowance {
        Allowance::until(&self.stop).for_each_position(self.per_position).capped_by(self.in_all, 0)
    }
}

/// What a search may still spend. Where a [`Budget`] has a length of time, this has a deadline, so it can be handed
/// down, and cut shorter, without the clock starting again. The default has no limit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allowance {
    pub stop: StopToken,
    pub deadline: Option<Instant>,
    /// The count of nodes at which the work ends.
    pub nodes: Option<u64>,
    /// Is applied anew as each position is taken up.
    pub per_position: Cap,
    /// Whether time is too short to wait for the system's pages. A search then uses only the memory that was prepared.
    pub is_hurried: bool,
}

impl Allowance {
    pub fn until(stop: &StopToken) -> Allowance {
        Allowance { stop: stop.clone(), deadline: None, nodes: None, per_position: Cap::default(), is_hurried: false }
    }

    /// This allowance, with at most `nodes` nodes.
    pub fn capped(&self, nodes: u64) -> Allowance {
        self.capped_by(Cap { time: None, nodes: Some(nodes) }, 0)
    }

    /// This allowance, ending sooner if `cap` does when it counts from now and from `nodes_used`.
    pub fn capped_by(&self, cap: Cap, nodes_used: u64) -> Allowance {
        let deadline = cap.time.and_then(|time| Instant::now().checked_add(time));
        let nodes = cap.nodes.map(|nodes| nodes.saturating_add(nodes_used));
        Allowance {
            deadline: self.deadline.into_iter().chain(deadline).min(),
            nodes: self.nodes.into_iter().chain(nodes).min(),
            is_hurried: self.is_hurried || cap.is_hurried(),
            ..self.clone()
        }
    }

    /// This allowance, with `cap` as its limit for each position.
    pub fn for_each_position(&self, cap: Cap) -> Allowance {
        Allowance { per_position: cap, is_hurried: self.is_hurried || cap.is_hurried(), ..self.clone() }
    }

    /// What remains once `nodes` nodes are used.
    pub fn less(&self, nodes: u64) -> Allowance {
        Allowance { nodes: self.nodes.map(|own| own.saturating_sub(nodes)), ..self.clone() }
    }

    /// A fraction of the nodes, and of the time that is left at `start`.
    pub fn share(&self, start: Instant, [parts, of]: [u32; 2]) -> Allowance {
        let deadline = self.deadline.map(|deadline| start + deadline.saturating_duration_since(start) / of * parts);
        let nodes = self.nodes.map(|nodes| nodes / u64::from(of) * u64::from(parts));
        Allowance { deadline, nodes, ..self.clone() }
    }

    /// The share of the time, counted from `start`, that getting the tables' memory may take.
    pub fn for_preparing(&self, start: Instant) -> Allowance {
        Allowance { deadline: self.share(start, [1, 4]).deadline, ..Allowance::until(&self.stop) }
    }

    /// Whether it ends by itself.
    pub fn is_limited(&self) -> bool {
        self.deadline.is_some() || self.nodes.is_some()
    }

    /// Whether a table may now grow into pages that are not there yet.
    pub fn may_wait_for_pages(&self) -> bool {
        !self.is_hurried && self.deadline.is_none_or(|deadline| Instant::now() + LAST_WAIT < deadline)
    }

    pub fn is_spent(&self, nodes_used: u64) -> bool {
        give_way();
        self.stop.is_stopped()
            || self.nodes.is_some_and(|limit| nodes_used >= limit)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
