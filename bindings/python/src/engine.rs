//! A player, which many threads may ask at once.

use std::sync::mpsc::Sender;
use std::time::Duration;

use fourline::{EnginePool, Limits, MemoryError, MoveRequest, SearchReport, State, StopToken, Strategy, view};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::interrupt::{seconds, supervise};
use crate::position::Given;
use crate::records::{Record, of_view};
use crate::resources::{BookChoice, Resources};
use crate::{Whole, refused};

/// Ctrl-C can wait for the end of a search that is no longer than this.
const BRIEF: Duration = Duration::from_millis(250);
const MOST_LINES: i64 = 16;

fn level_of(level: Whole) -> PyResult<u8> {
    Ok(level.within("level", 1, fourline::Engine::MAX_LEVEL.into())? as u8)
}

fn strategy_named(name: &str) -> PyResult<Strategy> {
    Strategy::named(name).ok_or_else(|| refused("the strategies are best, classic and random"))
}

pub fn limits_of(movetime: Option<f64>, nodes: Option<Whole>, depth: Option<Whole>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    if let Some(time) = movetime {
        limits = limits.move_time(seconds("movetime", time)?);
    }
    if let Some(nodes) = nodes {
        limits = limits.nodes(nodes.within("nodes", 1, i64::MAX)? as u64);
    }
    if let Some(depth) = depth {
        limits = limits.depth(depth.within("depth", 1, 128)? as u32);
    }
    Ok(limits)
}

#[derive(Clone)]
pub struct Settings {
    level: u8,
    seed: Option<i64>,
    strategy: Strategy,
    resources: Resources,
}

impl Settings {
    /// An engine outside the pool, for a match.
    pub fn new_engine(&self) -> Result<fourline::Engine, MemoryError> {
        let mut engine = fourline::Engine::new(self.resources.megabytes)?;
        self.resources.give_to(engine.analyzer());
        engine.set_level(self.level);
        engine.set_strategy(self.strategy);
        self.seed.inspect(|&seed| engine.set_seed(seed as u64));
        Ok(engine)
    }
}

/// Chooses moves, from level 1 for a child to level 10, which is perfect wherever time allows a proof.
///
/// `seed` makes the chances that it takes repeatable; an unpickled engine starts from the seed again. Without one, they
/// differ in every process, a forked one too. `strategy` is "best", "classic" or "random", and only "best" has levels.
///
/// Any number of threads may ask at once. Levels 1 to 9 answer at once, in little memory. Other searches share `workers`,
/// of which there is one for each core by default. `threads`, `hash` and `book` are as for `Analyzer`, for each worker.
#[pyclass(module = "fourline", frozen)]
pub struct Engine {
    pool: EnginePool,
    pub settings: Settings,
    /// As it was given, so that the default suits the machine on which the engine is unpickled.
    workers: Option<usize>,
}

impl Engine {
    fn request(&self, level: Option<Whole>, strategy: Option<&str>, limits: Limits) -> PyResult<MoveRequest> {
        Ok(MoveRequest {
            level: level.map_or(Ok(self.settings.level), level_of)?,
            strategy: strategy.map_or(Ok(self.settings.strategy), strategy_named)?,
            limits,
            ..MoveRequest::default()
        })
    }

    fn choose(&self, py: Python, state: State, request: &MoveRequest) -> PyResult<SearchReport> {
        let stop = StopToken::default();
        let search = || self.pool.search(state, request, &stop);
        let report = if request.is_quick() || request.limits.time_for_move().is_some_and(|time| time <= BRIEF) {
            py.detach(search)
        } else {
            let (report, error) = supervise(py, &stop, |_: Sender<()>| search(), |_, ()| Ok(()))?;
            error.map_or(Ok(report), Err)?
        };
        report.map_err(refused)?.ok_or_else(|| refused("the game is already over"))
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (
        level = Whole(10), seed = None, strategy = "best", threads = Some(Whole(1)), hash = Whole(64),
        book = BookChoice::Embedded(true), workers = None
    ))]
    #[pyo3(text_signature = "(level=10, seed=None, strategy='best', threads=1, hash=64, book=True, workers=None)")]
    fn new(
        level: Whole,
        seed: Option<Whole>,
        strategy: &str,
        threads: Option<Whole>,
        hash: Whole,
        book: BookChoice,
        workers: Option<Whole>,
    ) -> PyResult<Engine> {
        let (level, strategy, seed) = (level_of(level)?, strategy_named(strategy)?, seed.map(|seed| seed.0));
        let workers = workers.map(|workers| workers.within("workers", 1, 1 << 16)).transpose()?;
        let resources = Resources::new(threads, hash, book)?;
        let settings = Settings { level, seed, strategy, resources: resources.clone() };
        let mut pool = EnginePool::new(resources.megabytes).with_set_up(move |analyzer| resources.give_to(analyzer));
        if let Some(workers) = workers {
            pool = pool.with_workers(workers);
        }
        if let Some(seed) = seed {
            pool = pool.with_seed(seed as u64);
        }
        Ok(Engine { pool, settings, workers })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let Settings { level, seed, strategy, resources } = this.get().settings.clone();
        let Resources { threads, megabytes, book, .. } = resources;
        let arguments = (level, seed, strategy.to_string(), threads, megabytes, book, this.get().workers);
        (this.get_type(), arguments).into_pyobject(this.py())
    }

    /// The level of a call that names none.
    #[getter]
    fn level(&self) -> u8 {
        self.settings.level
    }

    /// The most searches at full strength that run at a time.
    #[getter]
    fn workers(&self) -> usize {
        self.pool.workers()
    }

    /// The column to play, counted from 0. The limits combine; with none, it takes up to a second.
    ///
    /// `movetime` is in seconds, and includes any wait for a worker. `depth` asks for a plain search, with no book and no
    /// solver. `level` is for this call only.
    #[pyo3(signature = (position, *, level = None, movetime = None, nodes = None, depth = None))]
    fn best_move(
        &self,
        py: Python,
        position: Given,
        level: Option<Whole>,
        movetime: Option<f64>,
        nodes: Option<Whole>,
        depth: Option<Whole>,
    ) -> PyResult<usize> {
        let request = self.request(level, None, limits_of(movetime, nodes, depth)?)?;
        Ok(self.choose(py, position.0, &request)?.best_move())
    }

    /// Like `best_move`, but it also says whether the move is proven, what it is worth, and what play it expects.
    ///
    /// `lines` is how many of the best moves get a line, at level 10. `strategy` is for this call only.
    #[pyo3(signature = (
        position, *, level = None, movetime = None, nodes = None, depth = None, lines = Whole(1), strategy = None
    ))]
    #[pyo3(
        text_signature = "($self, position, *, level=None, movetime=None, nodes=None, depth=None, lines=1, strategy=None)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn search<'py>(
        &self,
        py: Python<'py>,
        position: Given,
        level: Option<Whole>,
        movetime: Option<f64>,
        nodes: Option<Whole>,
        depth: Option<Whole>,
        lines: Whole,
        strategy: Option<&str>,
    ) -> Record<'py> {
        let request = self.request(level, strategy, limits_of(movetime, nodes, depth)?)?;
        let request = MoveRequest { lines: lines.within("lines", 1, MOST_LINES)?, ..request };
        let report = self.choose(py, position.0, &request)?;
        of_view(py, "SearchReport", &view::SearchReport::new(&report), position.0.rules())
    }
}
