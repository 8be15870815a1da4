//! Bounds within a budget. Book, then solver, then "unknown" is decided here and nowhere else.

use super::Analyzer;
use super::progress::{Progress, Watcher};
use crate::budget::Allowance;
use crate::clock::Instant;
use crate::rules::{Position, State};
use crate::score::{Bounds, Question, Score};
use crate::solver::Event;

/// States are taken up in groups of this many, so that a long batch starts at once and needs little memory.
const GROUP: usize = 1 << 14;
/// The nodes that each move gets in the first round of [`Analysis::move_bounds`].
const FIRST_ROUND_NODES: u64 = 20_000;

/// An [`Analyzer`] at work within one [`Budget`](crate::Budget). When that is spent, each call still returns what is
/// proved, and nothing that is not.
///
/// ```
/// use fourline::{Analyzer, Budget, Position, Question};
///
/// let mut analyzer = Analyzer::new(16)?;
/// let too_hard = Position::new("9x7".parse()?);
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
    allowance: Allowance,
    start: Instant,
    nodes_before: u64,
    uses_books: bool,
    /// Whether the first timed search is to get the table's memory.
    prepares: bool,
    watcher: Option<Watcher<'a>>,
}

impl<'a> Analysis<'a> {
    /// Calls `watch` on this thread after each step, and about 20 times a second during a search.
    pub fn watch(self, watch: impl FnMut(&Progress) + 'a) -> Analysis<'a> {
        Analysis { watcher: Some(Watcher::new(self.start, watch)), ..self }
    }

    /// Proves bounds on the score until they answer `question`, or the budget is spent.
    pub fn bounds(&mut self, state: impl Into<State>, question: Question) -> Bounds {
        let state = state.into();
        let bounds = self.prove(&state, question, u64::MAX);
        self.show(&state, &state, bounds, 1, 1);
        bounds
    }

    /// Does the same for each move, for the side that makes it; `None` where it cannot be played. The moves take
    /// turns, so that a hard one does not hold up the others.
    pub fn move_bounds(&mut self, state: impl Into<State>, question: Question) -> Vec<Option<Bounds>> {
        let state = state.into();
        let cap = self.allowance.per_position;
        let mut open = state.likeliest_children();
        let mut moves = vec![None::<Bounds>; state.rules().move_count()];
        // A limit for each position is a limit for each move, however many turns that takes.
        let is_one_round = cap.time.is_some() || cap.nodes.is_some();
        let mut nodes = if is_one_round { u64::MAX } else { FIRST_ROUND_NODES };
        let total = open.len();
        let mut done = 0;
        loop {
            open.retain(|(choice, child)| {
                let proved = self.prove_for(&state, child, question.reversed(), nodes);
                let bounds = moves[*choice].unwrap_or(Bounds::ANY).intersect(-proved);
                moves[*choice] = Some(bounds);
                done += usize::from(bounds.answers(question));
                self.show(&state, child, proved, done, total);
                !bounds.answers(question)
            });
            if open.is_empty() || is_one_round || self.is_spent() {
                return moves;
            }
            nodes = nodes.saturating_mul(4);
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
            self.prove_all(&group, question, u64::MAX, &|index| group[index], &mut |index, bounds| {
                report(first + index, bounds);
                Some((first + index + 1, states.len()))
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
            let mut owners = Vec::new();
            let mut needed = Vec::new();
            for (index, state) in group.iter().map(|&state| state.into()).enumerate() {
                // A finished game has no moves, and stands for itself.
                let itself = state.outcome().map(|_| (None, state));
                for (choice, child) in state.children().map(|(choice, child)| (Some(choice), child)).chain(itself) {
                    owners.push((first + index, choice));
                    needed.push(child);
                }
            }
            let subject = |at: usize| -> State { states[owners[at].0].into() };
            let mut moves = Vec::new();
            self.prove_all(&needed, question.reversed(), u64::MAX, &subject, &mut |at, bounds| {
                let (index, choice) = owners[at];
                moves.resize(subject(at).rules().move_count(), None);
                choice.inspect(|&choice| moves[choice] = Some(-bounds));
                if owners.get(at + 1).is_some_and(|(next, _)| *next == index) {
                    return None;
                }
                report(index, moves.iter().flatten().copied().reduce(Bounds::best).unwrap_or(bounds), &moves);
                moves.clear();
                Some((index + 1, states.len()))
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

    pub(super) fn prove_for(&mut self, subject: &State, state: &State, question: Question, nodes: u64) -> Bounds {
        let mut result = Bounds::ANY;
        self.prove_all(&[*state], question, nodes, &|_| *subject, &mut |_, bounds| {
            result = bounds;
            None
        });
        result
    }

    /// `subject` gives the position that the watcher hears of while a state is searched. `report` returns the steps
    /// done and their total, if it has finished one.
    fn prove_all(
        &mut self,
        states: &[State],
        question: Question,
        nodes: u64,
        subject: &dyn Fn(usize) -> State,
        report: &mut dyn FnMut(usize, Bounds) -> Option<(usize, usize)>,
    ) {
        let mut used = self.nodes();
        let nodes_before = self.nodes_before;
        let allowance = self.allowance.less(used);
        let allowance = if nodes == u64::MAX { allowance } else { allowance.capped(nodes) };
        let (shelf, solver) = self.analyzer.shelf_and_solver(self.uses_books);
        let looked_up: Vec<Option<Score>> = states.iter().map(|state| shelf.look_up(state)).collect();
        for (position, score) in states.iter().zip(&looked_up).filter_map(|(state, &score)| state.position().zip(score))
        {
            solver.record(&position, score);
        }
        let unknown = states.iter().zip(&looked_up).filter(|(_, score)| score.is_none());
        let unknown: Vec<Position> = unknown.filter_map(|(state, _)| state.position()).collect();
        if allowance.is_timed() && !unknown.is_empty() && std::mem::take(&mut self.prepares) {
            solver.prepare(&allowance.for_preparing(Instant::now()));
        }

        let mut next = 0;
        let mut observe = |event: Option<Event>| {
            let mut solved = match (event, &mut self.watcher) {
                (Some(Event::Working { nodes, known }), Some(watcher)) => {
                    used = nodes - nodes_before;
                    if next < states.len() && watcher.is_due() {
                        let in_table =
                            |state: &State| state.position().map_or(Bounds::ANY, |position| known(&position));
                        watcher.note(&subject(next), |state| {
                            shelf
                                .look_up(state)
                                .map_or_else(|| in_table(state).intersect(possible(state)), Bounds::from)
                        });
                        watcher.report(used);
                    }
                    return;
                }
                (Some(Event::Working { .. }), None) => return,
                (Some(Event::Solved(bounds)), _) => Some(bounds),
                (None, _) => None,
            };
            // Each run of known scores ends at a gap, which the solver's next result fills.
            while let Some(bounds) =
                looked_up.get(next).and_then(|score| score.map(Bounds::from).or_else(|| solved.take()))
            {
                if let Some(((done, total), watcher)) = report(next, bounds).zip(self.watcher.as_mut()) {
                    watcher.count(done, total);
                    watcher.report(used);
                }
                next += 1;
            }
        };
        observe(None);
        solver.narrow_all(&unknown, question, shelf, &allowance, &mut |event| observe(Some(event)));
    }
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
