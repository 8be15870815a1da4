//! How threads share one search, after ABDADA. All start from the root. Each puts off a move that another is already
//! in, unless it is the node's first, and leaves a subtree as soon as another has answered a question above it.

use std::sync::atomic::{AtomicU64, Ordering};

use super::node::Node;
use super::search::{Child, Moves, Search, SlotOf};
use super::table::Slot;
use super::tier::Key;
use crate::board::Geometry;
use crate::game::Budget;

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

/// One thread's view of its team and its limits.
pub(super) struct Team<'a, G: Geometry<Bits: Key>> {
    pub next_poll: u64,
    budget: &'a Budget,
    /// `None` for a thread that works alone.
    marks: Option<&'a BusyMarks>,
    shared_table: &'a [AtomicU64],
    /// The node count at which the thread starts to use the shared table.
    shared_from: u64,
    /// The open questions above the current node, from the root down.
    path: Vec<(SlotOf<'a, G>, i32)>,
    /// An index into `path` that another thread has answered, and its answer.
    answered: Option<(usize, i32)>,
}

impl<'a, G: Geometry<Bits: Key>> Team<'a, G> {
    pub fn new(
        budget: &'a Budget,
        marks: Option<&'a BusyMarks>,
        shared_table: &'a [AtomicU64],
        shared_from: u64,
    ) -> Self {
        Team { next_poll: 0, budget, marks, shared_table, shared_from, path: Vec::new(), answered: None }
    }

    fn is_busy(&self, child: &Child<'a, G>, target: i32) -> bool {
        self.marks.zip(child.slot).is_some_and(|(marks, slot)| {
            let (place, mark) = marks.place(slot.hash(), target);
            place.load(Ordering::Relaxed) == mark
        })
    }
}

impl<'a, G: Geometry<Bits: Key>> Search<'a, G> {
    /// Returns `None` if the search should unwind.
    #[cold]
    #[inline(never)]
    pub fn poll(&mut self) -> Option<()> {
        let team = &mut self.team;
        if team.budget.is_spent(self.nodes) {
            return None;
        }
        team.next_poll = (self.nodes + POLL_NODES).min(team.budget.nodes.unwrap_or(u64::MAX));
        if self.nodes >= team.shared_from {
            self.far_table = team.shared_table;
        }
        if team.marks.is_some() {
            let mut questions = team.path.iter().enumerate();
            team.answered = questions.find_map(|(index, (slot, target))| Some((index, slot.load().answer(*target)?)));
        }
        team.answered.is_none().then_some(())
    }

    /// Tries a node's remaining moves; `best` is the most that its other moves score.
    #[inline(never)]
    pub fn search_as_team(
        &mut self,
        node: &Node<G::Bits>,
        moves: &mut Moves<'a, G>,
        target: i32,
        mut best: i32,
    ) -> Option<i32> {
        let (mut put_off, mut is_first) = (Vec::new(), true);
        while best < target
            && let Some(child) = self.next_child(node, moves)
        {
            if !std::mem::take(&mut is_first) && self.team.is_busy(&child, 1 - target) {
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
    pub fn visit(&mut self, child: &Child<'a, G>, target: i32) -> Option<i32> {
        let Some(slot) = child.slot else { return (self.entry)(self, &child.node, target) };
        if let Some(score) = slot.load().answer(target) {
            return Some(score);
        }
        let busy = self.team.marks.map(|marks| marks.place(slot.hash(), target));
        busy.inspect(|(place, mark)| place.store(*mark, Ordering::Relaxed));
        self.team.path.push((slot, target));
        let before = self.nodes;
        let score = (self.entry)(self, &child.node, target);
        self.team.path.pop();
        busy.inspect(|(place, _)| place.store(0, Ordering::Relaxed));

        let depth = self.team.path.len();
        score
            .inspect(|&score| self.record(child.slot, score, target, before))
            .or_else(|| self.team.answered.take_if(|(index, _)| *index == depth).map(|(_, score)| score))
    }
}
