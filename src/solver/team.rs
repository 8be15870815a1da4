//! How threads share one search, after ABDADA. All start from the root. Each puts off a move that another is already
//! in, unless it is the node's first, and leaves a subtree as soon as another has answered a question above it.

use std::sync::atomic::{AtomicU64, Ordering};

use super::moves::{Child, Moves};
use super::search::Search;
use crate::budget::{Allowance, StopToken};
use crate::rules::Geometry;
use crate::sys::{Cpu, TableMemory};
use crate::tactics::Node;

/// Nodes between two looks at the clock and at what other threads have proved.
const POLL_NODES: u64 = 256;

/// The questions that threads are working on. A collision only changes the order of moves.
pub(super) struct BusyMarks(Box<[AtomicU64]>);

impl BusyMarks {
    const BITS: u32 = 12;

    pub fn new() -> BusyMarks {
        BusyMarks((0..1 << Self::BITS).map(|_| AtomicU64::new(0)).collect())
    }

    fn place(&self, hash: u64, target: i32) -> (&AtomicU64, u64) {
        (&self.0[(hash >> (64 - Self::BITS)) as usize], hash ^ target as u64)
    }
}

/// What the threads of one call have in common.
pub(super) struct Team<'a> {
    /// One for each thread.
    pub near_tables: &'a [TableMemory],
    pub shared_table: &'a [AtomicU64],
    /// The node count at which a thread starts to use the shared table.
    pub shared_from: u64,
    /// `None` for a thread that works alone.
    pub marks: Option<&'a BusyMarks>,
    /// What each thread may spend.
    pub share: Allowance,
    /// Raised when the work is done, or a thread has panicked.
    pub halt: StopToken,
    /// The solver's count, as of each thread's last poll.
    pub nodes: AtomicU64,
}

impl<'a, G: Geometry, C: Cpu> Search<'a, G, C> {
    /// Looks at the limits and at the other threads' work. Returns `None` if the search should unwind.
    #[cold]
    #[inline(never)]
    pub fn poll(&mut self) -> Option<()> {
        let team = self.team;
        team.nodes.fetch_add(self.nodes - std::mem::replace(&mut self.last_poll, self.nodes), Ordering::Relaxed);
        if self.nodes >= team.shared_from {
            self.far_table = team.shared_table;
        }
        (self.on_poll)(self.far_table);
        if self.limit.is_spent(self.nodes) || team.halt.is_stopped() {
            return None;
        }
        self.next_poll = (self.nodes + POLL_NODES).min(self.limit.nodes.unwrap_or(u64::MAX));
        if team.marks.is_some() {
            let mut questions = self.path.iter().enumerate();
            self.answered = questions.find_map(|(index, (slot, target))| Some((index, slot.load().answer(*target)?)));
        }
        self.answered.is_none().then_some(())
    }

    fn is_busy(&self, child: &Child<'a, G::Bits>, target: i32) -> bool {
        self.team.marks.zip(child.slot).is_some_and(|(marks, slot)| {
            let (place, mark) = marks.place(slot.hash(), target);
            place.load(Ordering::Relaxed) == mark
        })
    }

    /// Tries a node's remaining moves; `best` is the most that its other moves score.
    #[inline(never)]
    pub fn search_as_team(
        &mut self,
        node: &Node<G::Bits>,
        moves: &mut Moves<'a, G::Bits>,
        target: i32,
        mut best: i32,
    ) -> Option<i32> {
        let (mut put_off, mut is_first) = (Vec::new(), true);
        while best < target
            && let Some(child) = moves.take_best(self.geometry, node)
        {
            if !std::mem::take(&mut is_first) && self.is_busy(&child, 1 - target) {
                put_off.push(child);
            } else {
                best = best.max(-self.visit(&child, 1 - target)?);
            }
        }
        for child in put_off {
            if best < target {
                best = best.max(-self.visit(&child, 1 - target)?);
            }
        }
        Some(best)
    }

    /// Answers one question, unless another thread, or the mirror image, gets there first.
    pub fn visit(&mut self, child: &Child<'a, G::Bits>, target: i32) -> Option<i32> {
        let Some(slot) = child.slot else { return self.search(&child.node, target) };
        if let Some(score) = slot.load().answer(target) {
            return Some(score);
        }
        let busy = self.team.marks.map(|marks| marks.place(slot.hash(), target));
        busy.inspect(|(place, mark)| place.store(*mark, Ordering::Relaxed));
        self.path.push((slot, target));
        let before = self.nodes;
        let score = self.search(&child.node, target);
        self.path.pop();
        busy.inspect(|(place, _)| place.store(0, Ordering::Relaxed));

        let depth = self.path.len();
        score
            .inspect(|&score| self.record(child.slot, score, target, before))
            .or_else(|| self.answered.take_if(|(index, _)| *index == depth).map(|(_, score)| score))
    }
}
