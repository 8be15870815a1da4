//! Bounds within a budget. Book, then solver, then "unknown" is decided here and nowhere else.
//!
//! Every call ends in [`Analysis::prove_all`], which takes a list of states, looks each up, gives the rest to the
//! solver, and reports all the answers in the order of the list.

use super::Analyzer;
use super::progress::{Progress, Watcher};
use crate::book::BooksInUse;
use crate::budget::Allowance;
use crate::clock::Instant;
use crate::rules::{Position, State};
use crate::score::{Bounds, Question, Score};
use crate::solver::Event;
use crate::solver::proving::{Draft, ProofError};
use crate::sys::CpuTier;

/// States are taken up in groups of this many, so that a long batch starts at once and needs little memory.
const GROUP: usize = 1 << 14;
/// The nodes that each move gets in the first round of [`Analysis::move_bounds`].
const FIRST_ROUND_NODES: u64 = 20_000;
/// Each later round gives it this many times as many.
const ROUND_GROWTH: u64 = 4;
/// As a limit on nodes: none but the budget's own.
const UNLIMITED: u64 = u64::MAX;

/// An [`Analyzer`] at work within one [`Budget`](crate::Budget). When that is spent, each call still returns what is
/// proved, and nothing that is not.
///
/// ```
/// use fourline::{Analyzer, Budget, Position, Question};
///
/// let mut analyzer = Analyzer::new(16)?;
/// let too_hard = Position::new("9x8".parse()?);
/// let mut reports = 0;
/// let budget = Budget::default().nodes(10_000);
/// let bounds = analyzer.within(&budget).watch(|_progress| reports += 1).bounds(&too_hard, Question::SCORE);
/// assert_eq!(bounds.describe(&too_hard), "unknown");
/// assert!(reports > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Analysis<'a> {
    pub(super) analyzer: &'a mut Analyzer,
    pub(super) allowance: Allowance,
    start: Instant,
    nodes_before: u64,
    uses_books: bool,
    /// Whether the first hurried search is to get the table's memory.
    prepares: bool,
    pub(super) watcher: Option<Watcher<'a>>,
}

impl<'a> Analysis<'a> {
    /// Calls `watch` on this thread after each step, and about 20 times a second during a search.
    pub fn watch(self, watch: impl FnMut(&Progress) + 'a) -> Analysis<'a> {
        Analysis { watcher: Some(Watcher::new(self.start, watch)), ..self }
    }

    /// Proves bounds on the score until they answer `question`, or the budget is spent.
    pub fn bounds(&mut self, state: impl Into<State>, question: Question) -> Bounds {
        let state = state.into();
        let bounds = self.prove(&state, question, UNLIMITED);
        self.show(&state, &state, bounds, 1, 1);
        bounds
    }

    /// Does the same for each move, for the side that makes it; `None` where it cannot be played. The moves take
    /// turns, so that a hard one does not hold up the others.
    pub fn move_bounds(&mut self, state: impl Into<State>, question: Question) -> Vec<Option<Bounds>> {
        let state = state.into();
        let mut moves = vec![None::<Bounds>; state.rules().move_count()];
        let mut open = state.likeliest_children();
        let total = open.len();
        let mut done = 0;

        // A limit for each position is a limit for each move, however many turns that takes.
        let cap = self.allowance.per_position;
        let is_one_round = cap.time.is_some() || cap.nodes.is_some();
        let mut nodes = if is_one_round { UNLIMITED } else { FIRST_ROUND_NODES };
        loop {
            // One round: each open move gets `nodes`, and stays open if that does not answer the question.
            open.retain(|(choice, child)| {
                let for_opponent = self.prove_for(&state, child, question.reversed(), nodes);
                let bounds = moves[*choice].unwrap_or(Bounds::ANY).intersect(-for_opponent);
                moves[*choice] = Some(bounds);
                let is_answered = bounds.answers(question);
                done += usize::from(is_answered);
                self.show(&state, child, for_opponent, done, total);
                !is_answered
            });
            if open.is_empty() || is_one_round || self.is_spent() {
                return moves;
            }
            nodes = nodes.saturating_mul(ROUND_GROWTH);
        }
    }

    /// Proves bounds for each of `states`, on all threads. `report` gets each index with its bounds, in order, as they
    /// come, on this thread.
    pub fn batch<S: Copy + Into<State>>(
        &mut self,
        states: &[S],
        question: Question,
        mut report: impl FnMut(usize, Bounds),
    ) {
        for (first, group) in (0..).step_by(GROUP).zip(states.chunks(GROUP)) {
            let group: Vec<State> = group.iter().map(|&state| state.into()).collect();
            self.prove_all(&group, question, UNLIMITED, &|index| group[index], &mut |index, bounds| {
                report(first + index, bounds);
                Some(Steps { done: first + index + 1, total: states.len() })
            });
        }
    }

    /// Like [`batch`](Self::batch), but `report` also gets the bounds of each move, as from
    /// [`move_bounds`](Self::move_bounds).
    pub fn batch_moves<S: Copy + Into<State>>(
        &mut self,
        states: &[S],
        question: Question,
        mut report: impl FnMut(usize, Bounds, &[Option<Bounds>]),
    ) {
        for (first, group) in (0..).step_by(GROUP).zip(states.chunks(GROUP)) {
            // The children of the whole group make one list, so that the threads share them all.
            let (origins, children) = children_of_all(group, first);
            let parent = |child: usize| -> State { states[origins[child].parent].into() };

            // The answers come in order, so one state's moves are gathered at a time.
            let mut moves = Vec::new();
            self.prove_all(&children, question.reversed(), UNLIMITED, &parent, &mut |child, bounds| {
                let Origin { parent: index, choice } = origins[child];
                moves.resize(parent(child).rules().move_count(), None);
                if let Some(choice) = choice {
                    moves[choice] = Some(-bounds);
                }
                let has_more_moves = origins.get(child + 1).is_some_and(|next| next.parent == index);
                if has_more_moves {
                    return None;
                }
                let best_move = moves.iter().flatten().copied().reduce(Bounds::best);
                // A finished game has no best move, and `bounds` are its own.
                report(index, best_move.unwrap_or(bounds), &moves);
                moves.clear();
                Some(Steps { done: index + 1, total: states.len() })
            });
        }
    }

    /// Whether the budget is used up or its stop token raised, so that only what takes no search is still answered.
    pub fn is_spent(&self) -> bool {
        self.allowance.is_spent(self.nodes())
    }

    /// The positions searched since the analysis began.
    pub fn nodes(&self) -> u64 {
        self.analyzer.nodes() - self.nodes_before
    }

    /// Solves `position` with no book, and adds the steps and the conclusion that prove the answer to `question`, which
    /// asks for the score or the result.
    pub(crate) fn write_proof(
        &mut self,
        position: &Position,
        question: Question,
        draft: Draft,
    ) -> Result<Bounds, ProofError> {
        // The second pass needs the solver's choices, and a book has none to tell.
        let bounds = self.without_books(|analysis| analysis.bounds(position, question));
        if !bounds.answers(question) {
            return Err(ProofError::Stopped);
        }
        // A kill among the steps must not lose the end of the solve. As in a search, a failure does not end the work.
        self.analyzer
            .solver
            .save_checkpoint()
            .unwrap_or_else(|error| log::warn!("cannot write the checkpoint: {error}"));
        let allowance = self.allowance.less(self.nodes());
        let written =
            self.analyzer.solver.write_proof(position, bounds, question, draft, &allowance, &mut |nodes, steps| {
                if let Some(watcher) = self.watcher.as_mut().filter(|watcher| watcher.is_due()) {
                    watcher.count_proof_steps(Some(steps));
                    watcher.report(nodes - self.nodes_before);
                }
            });
        self.watcher.iter_mut().for_each(|watcher| watcher.count_proof_steps(None));
        written.map(|()| bounds)
    }

    pub(crate) fn new(analyzer: &'a mut Analyzer, allowance: Allowance) -> Analysis<'a> {
        let nodes_before = analyzer.nodes();
        let uses_books = analyzer.uses_books;
        Analysis {
            analyzer,
            allowance,
            start: Instant::now(),
            nodes_before,
            uses_books,
            prepares: false,
            watcher: None,
        }
    }

    /// The same analysis, whose first hurried search gets the table's memory before it starts.
    pub(super) fn preparing(self) -> Analysis<'a> {
        Analysis { prepares: true, ..self }
    }

    /// Runs `work` with the solver alone, as whatever makes or checks a book must.
    pub(crate) fn without_books<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let used_books = std::mem::replace(&mut self.uses_books, false);
        let result = work(self);
        self.uses_books = used_books;
        result
    }

    /// Runs `work`, whose steps the watcher hears of as those that follow `done` of `total`.
    pub(crate) fn as_part<T>(&mut self, done: usize, total: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        self.watcher.iter_mut().for_each(|watcher| watcher.part_of = Some((done, total)));
        let result = work(self);
        self.watcher.iter_mut().for_each(|watcher| watcher.part_of = None);
        result
    }

    pub(crate) fn cpu_tier(&self) -> CpuTier {
        self.analyzer.cpu_tier()
    }

    pub(crate) fn threads(&self) -> usize {
        self.analyzer.threads()
    }

    /// Tells the watcher how many steps are done.
    pub(crate) fn count(&mut self, done: usize, total: usize) {
        let nodes = self.nodes();
        if let Some(watcher) = &mut self.watcher {
            watcher.count(done, total);
            watcher.report(nodes);
        }
    }

    /// The same for steps that come too fast to report each.
    pub(crate) fn count_if_due(&mut self, done: usize, total: usize) {
        if self.watcher.as_ref().is_some_and(Watcher::is_due) {
            self.count(done, total);
        }
    }

    /// Tells the watcher that `proved`, which is `subject` or a child of it, has these bounds.
    fn show(&mut self, subject: &State, proved: &State, bounds: Bounds, done: usize, total: usize) {
        let nodes = self.nodes();
        if let Some(watcher) = &mut self.watcher {
            watcher.note(subject, |state| if state == proved { bounds } else { possible(state) });
            watcher.count_within(done, total);
            watcher.report(nodes);
        }
    }

    /// Like [`bounds`](Self::bounds), with at most `nodes`, and as a part of some larger step.
    pub(crate) fn prove(&mut self, state: &State, question: Question, nodes: u64) -> Bounds {
        self.prove_for(state, state, question, nodes)
    }

    /// Like [`prove`](Self::prove), while the watcher hears of `subject`, which is `state` or its parent.
    pub(super) fn prove_for(&mut self, subject: &State, state: &State, question: Question, nodes: u64) -> Bounds {
        let mut result = Bounds::ANY;
        self.prove_all(&[*state], question, nodes, &|_| *subject, &mut |_, bounds| {
            result = bounds;
            None
        });
        result
    }

    /// Proves bounds for each of `states`, with at most `nodes` in all.
    ///
    /// `report` gets each index with its bounds, once and in order. If that finishes a step of the caller's work, it
    /// returns the count for the watcher. `subject` gives the position that the watcher hears of while the state with
    /// that index is searched.
    fn prove_all(
        &mut self,
        states: &[State],
        question: Question,
        nodes: u64,
        subject: &dyn Fn(usize) -> State,
        report: &mut dyn FnMut(usize, Bounds) -> Option<Steps>,
    ) {
        // 1. Work out what this call may spend.
        let nodes_used = self.nodes();
        let left = self.allowance.less(nodes_used);
        let allowance = if nodes == UNLIMITED { left } else { left.capped(nodes) };

        // 2. Look every state up. A checkpoint must hold every answer that was given, so it gets these too.
        let (books, solver) = self.analyzer.books_and_solver(self.uses_books);
        let looked_up: Vec<Option<Score>> = states.iter().map(|state| books.look_up(state)).collect();
        let mut unknown: Vec<Position> = Vec::new();
        for (state, score) in states.iter().zip(&looked_up) {
            // Tic-tac-toe has no `Position`, and is always looked up.
            let Some(position) = state.position() else { continue };
            match *score {
                Some(score) => solver.record(&position, score),
                None => unknown.push(position),
            }
        }

        // 3. Get the tables' memory, so that a hurried search does not wait for it.
        if allowance.is_hurried && !unknown.is_empty() && std::mem::take(&mut self.prepares) {
            solver.prepare(&allowance.for_preparing(Instant::now()));
        }

        // 4. Solve the rest, and report both kinds of answer in order. The solver gives bounds for every position,
        // however wide they are when the allowance is spent.
        let watcher = self.watcher.as_mut();
        let mut answers = Answers { looked_up: &looked_up, next: 0, report, watcher, nodes_used };
        answers.report_looked_up();
        solver.narrow_all(&unknown, question, books, &allowance, &mut |event| match event {
            Event::Solved(bounds) => {
                answers.report_next(bounds);
                answers.report_looked_up();
            }
            Event::Working { nodes, known } => {
                answers.nodes_used = nodes - self.nodes_before;
                answers.show_search(subject, books, known);
            }
        });
    }
}

/// How much of a caller's work is finished.
struct Steps {
    done: usize,
    total: usize,
}

/// Merges the scores that were looked up with the solver's results, which fill the gaps between them in order.
struct Answers<'a, 'watcher> {
    /// For each state; `None` where the solver is asked.
    looked_up: &'a [Option<Score>],
    /// The first state that has not been reported.
    next: usize,
    report: &'a mut dyn FnMut(usize, Bounds) -> Option<Steps>,
    watcher: Option<&'a mut Watcher<'watcher>>,
    /// The nodes since the analysis began, as last heard from the solver.
    nodes_used: u64,
}

impl Answers<'_, '_> {
    fn report_next(&mut self, bounds: Bounds) {
        let finished = (self.report)(self.next, bounds);
        self.next += 1;
        if let Some(Steps { done, total }) = finished
            && let Some(watcher) = &mut self.watcher
        {
            watcher.count(done, total);
            watcher.report(self.nodes_used);
        }
    }

    /// Reports the scores up to the next gap.
    fn report_looked_up(&mut self) {
        while let Some(&Some(score)) = self.looked_up.get(self.next) {
            self.report_next(score.into());
        }
    }

    /// Tells the watcher, if a report is due, what the books and the solver's table know so far about the subject of
    /// the state that is being waited for.
    fn show_search(
        &mut self,
        subject: &dyn Fn(usize) -> State,
        books: BooksInUse,
        in_table: &dyn Fn(&Position) -> Bounds,
    ) {
        let Some(watcher) = &mut self.watcher else { return };
        if self.next >= self.looked_up.len() || !watcher.is_due() {
            return;
        }
        watcher.note(&subject(self.next), |state| match books.look_up(state) {
            Some(score) => score.into(),
            None => {
                let proved = state.position().map_or(Bounds::ANY, |position| in_table(&position));
                proved.intersect(possible(state))
            }
        });
        watcher.report(self.nodes_used);
    }
}

/// Where a state that [`Analysis::batch_moves`] proves comes from.
#[derive(Clone, Copy)]
struct Origin {
    /// An index into the caller's states.
    parent: usize,
    /// The move from there. A finished game has none, and stands for itself.
    choice: Option<usize>,
}

/// The children of each of `parents` in turn, and where each comes from. The first parent has the index `first`.
fn children_of_all<S: Copy + Into<State>>(parents: &[S], first: usize) -> (Vec<Origin>, Vec<State>) {
    let mut origins = Vec::new();
    let mut children = Vec::new();
    for (parent, &state) in (first..).zip(parents) {
        let state: State = state.into();
        for (choice, child) in state.children() {
            origins.push(Origin { parent, choice: Some(choice) });
            children.push(child);
        }
        if state.outcome().is_some() {
            origins.push(Origin { parent, choice: None });
            children.push(state);
        }
    }
    (origins, children)
}

/// From a loss now to a win now.
fn possible(state: &State) -> Bounds {
    let empty = state.empty_cells();
    Bounds { lower: Score::already_lost(empty).0, upper: Score::winning_now(empty).0 }
}

impl std::fmt::Debug for Analysis<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Analysis").field("nodes", &self.nodes()).finish_non_exhaustive()
    }
}
