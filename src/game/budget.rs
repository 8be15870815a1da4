use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Ends a search from another thread. Clones share one flag, which cannot be lowered again.
#[derive(Clone, Debug, Default)]
pub struct StopToken(Arc<AtomicBool>);

impl StopToken {
    /// Asks every search that holds this token to return as soon as it can.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What one call of a search may spend. The default has no limit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    pub stop: StopToken,
    pub deadline: Option<Instant>,
    pub nodes: Option<u64>,
}

impl Budget {
    pub fn of_nodes(nodes: u64) -> Budget {
        Budget { nodes: Some(nodes), ..Budget::default() }
    }

    pub fn of_time(time: Duration) -> Budget {
        Budget { deadline: Instant::now().checked_add(time), ..Budget::default() }
    }

    /// This budget, with at most `nodes` nodes.
    pub fn capped(&self, nodes: u64) -> Budget {
        Budget { nodes: Some(self.nodes.map_or(nodes, |own| own.min(nodes))), ..self.clone() }
    }

    /// What remains once `nodes` nodes are used.
    pub fn less(&self, nodes: u64) -> Budget {
        Budget { nodes: self.nodes.map(|own| own.saturating_sub(nodes)), ..self.clone() }
    }

    pub fn is_spent(&self, nodes_used: u64) -> bool {
        self.stop.is_stopped()
            || self.nodes.is_some_and(|limit| nodes_used >= limit)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
