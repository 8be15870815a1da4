//! One engine for many games at once, as a server needs.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Analyzer, Engine, Limits, MemoryError, SearchReport, State, StopToken, Strategy};

/// The tables of an engine for a low level, or for a quick look.
const SMALL_MEGABYTES: usize = 1;
const QUICK_LOOK: Duration = Duration::from_millis(5);
/// How often a call that waits looks at its stop token.
const STOP_INTERVAL: Duration = Duration::from_millis(20);

/// What one call asks of an [`EnginePool`]. The default is one line, at full strength, within a second.
#[derive(Clone, Debug)]
pub struct MoveRequest {
    /// As for [`Engine::set_level`].
    pub level: u8,
    /// As for [`Engine::set_strategy`].
    pub strategy: Strategy,
    /// As for [`Engine::set_lines`].
    pub lines: usize,
    /// A [move time](Limits::time_for_move) counts from the call, and so includes any wait for a worker. Time that has
    /// passed before the call must be taken off the move time, and not given as [`Limits::elapsed`].
    pub limits: Limits,
}

impl Default for MoveRequest {
    fn default() -> MoveRequest {
        MoveRequest { level: Engine::MAX_LEVEL, strategy: Strategy::Best, lines: 1, limits: Limits::default() }
    }
}

impl MoveRequest {
    /// Whether it is answered at once, with no worker: it is for a level from 1 to 9, or for a random move.
    pub fn is_quick(&self) -> bool {
        self.strategy == Strategy::Random || (self.strategy == Strategy::Best && self.level < Engine::MAX_LEVEL)
    }
}

/// Chooses moves for many threads at once, in bounded memory. Every search runs on the thread that asks for it.
///
/// - A [quick](MoveRequest::is_quick) request runs at once, on a small engine.
/// - Any other takes a free *worker*, which is an engine with the full tables. A worker is made when it is first needed.
/// - If none is free, a call with a move time looks at the position for 5 ms on a small engine. If that proves the move,
///   it is the answer. Otherwise the call waits its turn, and if its time runs out first, that look is the answer.
/// - A search that starts while others wait takes only a share of the time that it has left:
///   `workers / (workers + waiting)`.
/// - A call with no move time waits its turn, however long that takes.
///
/// ```
/// use std::time::Duration;
///
/// use fourline::{EnginePool, Limits, MoveRequest, Position, StopToken};
///
/// let pool = EnginePool::new(16).with_workers(2);
/// let position: Position = "112233".parse()?;
/// std::thread::scope(|scope| {
///     for level in 6..=10 {
///         let limits = Limits::default().move_time(Duration::from_millis(200));
///         let request = MoveRequest { level, limits, ..MoveRequest::default() };
///         let pool = &pool;
///         scope.spawn(move || {
///             let report = pool.search(position, &request, &StopToken::default()).unwrap().unwrap();
///             assert_eq!(report.best_move(), 3);
///         });
///     }
/// });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct EnginePool {
    megabytes: usize,
    workers: usize,
    set_up: Box<dyn Fn(&mut Analyzer) + Send + Sync>,
    seed: Option<u64>,
    /// The calls so far. Each has its own seed, so that it does not matter which engine serves it.
    calls: AtomicU64,
    engines: Mutex<Engines>,
    /// Signalled when a worker is freed.
    freed: Condvar,
}

#[derive(Default)]
struct Engines {
    /// The process that the counts below are true for.
    process: u32,
    /// Free ones, by their [`Kind`]. The last to be freed is used first, so calls that come one by one share a table.
    free: [Vec<Engine>; 3],
    busy_workers: usize,
    /// The numbers of the calls that wait for a worker, in the order in which they came.
    queue: VecDeque<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It reads no book, and so needs no copy of the user's.
    LowLevel,
    QuickLook,
    Worker,
}

/// The use of one engine, which goes back to the pool when this is dropped.
struct Loan<'a> {
    pool: &'a EnginePool,
    kind: Kind,
    /// `None` until a new one is made, which is done without the lock.
    engine: Option<Engine>,
}

impl EnginePool {
    /// A pool with a worker for each core. Each has one thread, and tables of `megabytes`. No memory is taken yet.
    pub fn new(megabytes: usize) -> EnginePool {
        EnginePool {
            megabytes,
            workers: std::thread::available_parallelism().map_or(1, usize::from),
            set_up: Box::new(|_| {}),
            seed: None,
            calls: AtomicU64::new(0),
            engines: Mutex::default(),
            freed: Condvar::new(),
        }
    }

    /// At most this many searches use full tables at a time, and at least one.
    #[must_use]
    pub fn with_workers(self, workers: usize) -> EnginePool {
        EnginePool { workers: workers.max(1), ..self }
    }

    /// Makes the chances that the lower levels take repeatable, for calls that come one after another.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> EnginePool {
        EnginePool { seed: Some(seed), ..self }
    }

    /// `set_up` gives each new engine its books and its threads. A quick look has only one thread all the same.
    #[must_use]
    pub fn with_set_up(self, set_up: impl Fn(&mut Analyzer) + Send + Sync + 'static) -> EnginePool {
        EnginePool { set_up: Box::new(set_up), ..self }
    }

    /// The most searches that use full tables at a time.
    pub fn workers(&self) -> usize {
        self.workers
    }

    /// Chooses a move as [`Engine::search`] does. It fails only if the system refuses a new engine its memory.
    pub fn search(
        &self,
        state: impl Into<State>,
        request: &MoveRequest,
        stop: &StopToken,
    ) -> Result<Option<SearchReport>, MemoryError> {
        let (state, start) = (state.into(), Instant::now());
        let call = self.calls.fetch_add(1, Ordering::Relaxed);
        let search = |mut loan: Loan, limits: &Limits| {
            let engine = loan.engine()?;
            engine.set_level(request.level);
            engine.set_strategy(request.strategy);
            engine.set_lines(request.lines);
            // The step is odd, and large, so that pools with neighbouring seeds share no chances.
            self.seed.inspect(|seed| engine.set_seed(seed.wrapping_add(call.wrapping_mul(0x9E37_79B9_7F4A_7C15))));
            Ok(engine.search(state, limits, stop, |_| {}))
        };
        let within = |time: Duration| request.limits.clone().move_time(time);

        if request.is_quick() || state.outcome().is_some() {
            return search(self.small(Kind::LowLevel), &request.limits);
        }
        if let Some((worker, _)) = self.worker(call, Some(start), stop) {
            return search(worker, &request.limits);
        }
        let Some(time) = request.limits.time_for_move() else {
            // A search that is stopped ends at once, with some legal move.
            let worker = self.worker(call, None, stop).map(|(worker, _)| worker);
            return search(worker.unwrap_or_else(|| self.small(Kind::QuickLook)), &request.limits);
        };

        let look = search(self.small(Kind::QuickLook), &within(QUICK_LOOK.min(time)))?;
        if look.as_ref().is_none_or(SearchReport::is_proven) {
            return Ok(look);
        }
        let left = || time.saturating_sub(start.elapsed());
        // With less time than the look had, a worker would do no better.
        match self.worker(call, start.checked_add(time.saturating_sub(2 * QUICK_LOOK)), stop) {
            Some((worker, waiting)) if left() > QUICK_LOOK => {
                search(worker, &within(share_of(left(), self.workers, waiting).max(QUICK_LOOK)))
            }
            _ => Ok(look),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Engines> {
        let mut engines = self.engines.lock().unwrap_or_else(PoisonError::into_inner);
        // A fork copies no other thread, so in the child, those that searched or waited will never be done.
        let process = std::process::id();
        if std::mem::replace(&mut engines.process, process) != process {
            engines.busy_workers = 0;
            engines.queue.clear();
        }
        engines
    }

    fn small(&self, kind: Kind) -> Loan<'_> {
        Loan { pool: self, kind, engine: self.lock().free[kind as usize].pop() }
    }

    /// Waits its turn for a worker, and gives it with the number of calls that still wait. `None` if the `deadline`
    /// passes first, or `stop` is raised.
    fn worker(&self, call: u64, deadline: Option<Instant>, stop: &StopToken) -> Option<(Loan<'_>, usize)> {
        let mut engines = self.lock();
        engines.queue.push_back(call);
        let is_served = loop {
            if engines.queue.iter().take(self.workers.saturating_sub(engines.busy_workers)).any(|&next| next == call) {
                break true;
            }
            let left = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            if left.is_zero() || stop.is_stopped() {
                break false;
            }
            engines =
                self.freed.wait_timeout(engines, left.min(STOP_INTERVAL)).unwrap_or_else(PoisonError::into_inner).0;
        };
        // This brings no other call nearer to a free worker, so none need be woken.
        engines.queue.retain(|&other| other != call);
        is_served.then(|| {
            engines.busy_workers += 1;
            let engine = engines.free[Kind::Worker as usize].pop();
            (Loan { pool: self, kind: Kind::Worker, engine }, engines.queue.len())
        })
    }

    fn new_engine(&self, kind: Kind) -> Result<Engine, MemoryError> {
        let mut engine = Engine::new(if kind == Kind::Worker { self.megabytes } else { SMALL_MEGABYTES })?;
        if kind != Kind::LowLevel {
            (self.set_up)(engine.analyzer());
        }
        if kind == Kind::QuickLook {
            engine.analyzer().set_threads(1);
        }
        Ok(engine)
    }
}

/// The part of the time `left` that a search may take, so that those who wait get some too.
fn share_of(left: Duration, workers: usize, waiting: usize) -> Duration {
    let count = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
    left / count(workers.saturating_add(waiting)) * count(workers)
}

impl Loan<'_> {
    fn engine(&mut self) -> Result<&mut Engine, MemoryError> {
        let engine = self.engine.take().map_or_else(|| self.pool.new_engine(self.kind), Ok)?;
        Ok(self.engine.insert(engine))
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut engines = self.pool.lock();
        engines.free[self.kind as usize].extend(self.engine.take());
        if self.kind == Kind::Worker {
            engines.busy_workers = engines.busy_workers.saturating_sub(1);
            self.pool.freed.notify_all();
        }
    }
}

impl std::fmt::Debug for EnginePool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EnginePool").field("workers", &self.workers).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;

    fn hard() -> Position {
        Position::new("9x8".parse().unwrap())
    }

    fn ask(pool: &EnginePool, position: Position, level: u8, limits: Limits) -> SearchReport {
        let request = MoveRequest { level, limits, ..MoveRequest::default() };
        pool.search(position, &request, &StopToken::default()).unwrap().unwrap()
    }

    fn take_worker(pool: &EnginePool) -> Loan<'_> {
        pool.worker(u64::MAX, None, &StopToken::default()).unwrap().0
    }

    fn until_waiting(pool: &EnginePool, count: usize) {
        while pool.lock().queue.len() < count {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// How many engines of each kind have been made, once all are back.
    fn made(pool: &EnginePool) -> [usize; 3] {
        pool.lock().free.each_ref().map(Vec::len)
    }

    #[test]
    fn an_engine_is_made_only_when_it_is_needed() {
        let pool = EnginePool::new(2).with_workers(4);
        (1..10).for_each(|level| _ = ask(&pool, hard(), level, Limits::default()));
        assert_eq!(made(&pool), [1, 0, 0]);
        (0..3).for_each(|_| _ = ask(&pool, hard(), 10, Limits::default().nodes(100)));
        assert_eq!(made(&pool), [1, 0, 1]);
    }

    #[test]
    fn with_no_worker_free_low_levels_proofs_and_timed_calls_are_answered() {
        let pool = EnginePool::new(2).with_workers(1);
        let _held = take_worker(&pool);
        let for_ever = || Limits::default().move_time(Duration::MAX);
        assert!(!ask(&pool, hard(), 9, for_ever()).is_proven());
        assert_eq!(ask(&pool, "112233".parse().unwrap(), 10, for_ever()).best_move(), 3);
        assert!(!ask(&pool, hard(), 10, Limits::default().move_time(Duration::from_millis(30))).is_proven());
        assert_eq!((made(&pool), pool.lock().queue.len()), ([1, 1, 0], 0));
    }

    #[test]
    fn calls_are_served_in_the_order_in_which_they_came() {
        let pool = &EnginePool::new(2).with_workers(1);
        let served = &Mutex::new(Vec::new());
        std::thread::scope(|scope| {
            let _held = take_worker(pool);
            for call in 0..5 {
                scope.spawn(move || {
                    let (_worker, waiting) = pool.worker(call, None, &StopToken::default()).unwrap();
                    served.lock().unwrap().push((call, waiting));
                });
                until_waiting(pool, call as usize + 1);
            }
        });
        assert_eq!(*served.lock().unwrap(), [(0, 4), (1, 3), (2, 2), (3, 1), (4, 0)]);
    }

    #[test]
    fn a_counted_call_waits_for_a_worker_unless_it_is_stopped() {
        let pool = EnginePool::new(2).with_workers(1);
        let request = MoveRequest { limits: Limits::default().depth(4), ..MoveRequest::default() };
        let stop = StopToken::default();
        std::thread::scope(|scope| {
            let held = take_worker(&pool);
            let patient = scope.spawn(|| pool.search(hard(), &request, &StopToken::default()));
            let stopped = scope.spawn(|| pool.search(hard(), &request, &stop));
            until_waiting(&pool, 2);
            stop.stop();
            assert!(stopped.join().unwrap().unwrap().is_some());
            assert_eq!(made(&pool), [0, 1, 0]);
            drop(held);
            assert_eq!(patient.join().unwrap().unwrap().unwrap().depth(), 4);
        });
        assert_eq!(made(&pool), [0, 1, 1]);
    }

    #[test]
    fn a_search_leaves_time_for_those_who_wait() {
        let time = Duration::from_millis(200);
        assert_eq!([0, 2, 6].map(|waiting| share_of(time, 2, waiting).as_millis()), [200, 100, 50]);
        assert!(share_of(Duration::MAX, usize::MAX, 1) > time);
    }

    #[test]
    fn a_seed_repeats_the_moves() {
        let moves = |seed| {
            let pool = EnginePool::new(2).with_seed(seed);
            Vec::from_iter((0..30).map(|_| ask(&pool, hard(), 1, Limits::default()).best_move()))
        };
        assert_eq!(moves(1), moves(1));
        assert_ne!(moves(1), moves(2));
        assert!(moves(1).iter().any(|&choice| choice != moves(1)[0]));
    }

    #[test]
    fn a_worker_that_cannot_be_made_is_an_error_each_time() {
        let pool = EnginePool::new(usize::MAX).with_workers(1);
        let request = MoveRequest { limits: Limits::default().nodes(10), ..MoveRequest::default() };
        (0..2).for_each(|_| assert!(pool.search(hard(), &request, &StopToken::default()).is_err()));
    }
}
