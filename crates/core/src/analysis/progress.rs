//! What a long call says while it runs.

use std::time::Duration;

use crate::clock::Instant;
use crate::rules::State;
use crate::score::{Bounds, Question};

/// The longest silence of a search that is watched.
const INTERVAL: Duration = Duration::from_millis(50);

/// How far a call has got. See [`Analysis::watch`](crate::Analysis::watch).
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Progress {
    nodes: u64,
    elapsed: Duration,
    done: usize,
    total: usize,
    state: Option<State>,
    bounds: Option<Bounds>,
    moves: Vec<Option<Bounds>>,
    #[cfg_attr(feature = "serde", serde(skip))]
    proof_steps: Option<u64>,
}

impl Progress {
    /// The positions searched since the analysis began.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time since the analysis began.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// How many steps of the present stage are finished: positions of a batch, or moves of a game.
    pub fn done(&self) -> usize {
        self.done
    }

    /// How many steps that stage has, at most.
    pub fn total(&self) -> usize {
        self.total
    }

    /// The position that is being worked on. A batch has none while its answers come quickly.
    pub fn state(&self) -> Option<&State> {
        self.state.as_ref()
    }

    /// What is proved so far about that position's score.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// What is proved so far about each of its moves, for the side that makes it; `None` where it cannot be played.
    pub fn move_bounds(&self) -> &[Option<Bounds>] {
        &self.moves
    }

    /// How many steps a certificate has, once the position is solved and they are being written.
    pub fn proof_steps(&self) -> Option<u64> {
        self.proof_steps
    }

    /// How many of those moves need no more work for the next step towards answering `question`.
    pub fn settled_moves(&self, question: Question) -> usize {
        let Some((state, bounds)) = self.state.zip(self.bounds) else { return 0 };
        let target = bounds.next_target(question, state.empty_cells() as i32);
        self.moves.iter().flatten().filter(|bounds| bounds.answer(target).is_some()).count()
    }
}

pub(super) struct Watcher<'a> {
    tell: Box<dyn FnMut(&Progress) + 'a>,
    progress: Progress,
    start: Instant,
    /// The steps done before the present count began, and their total.
    pub part_of: Option<(usize, usize)>,
}

impl<'a> Watcher<'a> {
    pub fn new(start: Instant, tell: impl FnMut(&Progress) + 'a) -> Watcher<'a> {
        Watcher { tell: Box::new(tell), progress: Progress::default(), start, part_of: None }
    }

    pub fn is_due(&self) -> bool {
        self.start.elapsed() >= self.progress.elapsed + INTERVAL
    }

    /// The next report is about no position, unless one is noted.
    pub fn count(&mut self, done: usize, total: usize) {
        self.count_within(done, total);
        self.progress.state = None;
        self.progress.bounds = None;
        self.progress.moves.clear();
    }

    /// The next report is still about the position that was noted.
    pub fn count_within(&mut self, done: usize, total: usize) {
        let (before, total) = self.part_of.unwrap_or((0, total));
        self.progress.done = before + done;
        self.progress.total = total;
    }

    /// Adds what is `known` about `state` and its children to what was noted before, which a table may have lost since.
    pub fn note(&mut self, state: &State, known: impl Fn(&State) -> Bounds) {
        let progress = &mut self.progress;
        if progress.state.replace(*state) != Some(*state) {
            progress.bounds = None;
            progress.moves = vec![None; state.rules().move_count()];
        }
        let sharpened = |old: Option<Bounds>, new: Bounds| Some(old.map_or(new, |old| old.intersect(new)));
        for (choice, child) in state.children() {
            progress.moves[choice] = sharpened(progress.moves[choice], -known(&child));
        }
        let by_moves = progress.moves.iter().flatten().copied().reduce(Bounds::best);
        progress.bounds = sharpened(sharpened(progress.bounds, known(state)), by_moves.unwrap_or(Bounds::ANY));
    }

    /// The next reports are about a certificate with so many steps, or about none.
    pub fn count_proof_steps(&mut self, steps: Option<u64>) {
        self.progress.proof_steps = steps;
    }

    pub fn report(&mut self, nodes: u64) {
        self.progress.nodes = nodes.max(self.progress.nodes);
        self.progress.elapsed = self.start.elapsed();
        (self.tell)(&self.progress);
    }
}
