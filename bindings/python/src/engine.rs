//! A player.

use std::sync::Mutex;

use fourline::{Limits, Strategy};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::analyzer::{BookChoice, Resources};
use crate::interrupt::{seconds, supervise};
use crate::position::Given;
use crate::{Whole, refused};

/// Chooses moves, from level 1 for a child to level 10, which is perfect wherever time allows a proof.
///
/// `seed` makes the chances that it takes repeatable; an unpickled engine starts from the seed again. Without one, they
/// differ in every process, a forked one too. `strategy` is "best", "classic" or "random", and only "best" has levels.
/// `threads`, `hash` and `book` are as for `Analyzer`.
#[pyclass(module = "fourline", frozen)]
pub struct Engine {
    engine: Mutex<fourline::Engine>,
    /// The level.
    #[pyo3(get)]
    level: u8,
    seed: Option<i64>,
    strategy: Strategy,
    resources: Resources,
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (
        level = Whole(10), seed = None, strategy = "best", threads = Some(Whole(1)), hash = Whole(64),
        book = BookChoice::Embedded(true)
    ))]
    #[pyo3(text_signature = "(level=10, seed=None, strategy='best', threads=1, hash=64, book=True)")]
    fn new(
        level: Whole,
        seed: Option<Whole>,
        strategy: &str,
        threads: Option<Whole>,
        hash: Whole,
        book: BookChoice,
    ) -> PyResult<Engine> {
        let level = level.within("level", 1, fourline::Engine::MAX_LEVEL.into())? as u8;
        let strategy =
            Strategy::named(strategy).ok_or_else(|| refused("the strategies are best, classic and random"))?;
        let resources = Resources::new(threads, hash, book)?;
        let seed = seed.map(|seed| seed.0);
        let mut engine = fourline::Engine::new(resources.megabytes).map_err(refused)?;
        resources.give_to(engine.analyzer())?;
        engine.set_level(level);
        engine.set_strategy(strategy);
        seed.inspect(|&seed| engine.set_seed(seed as u64));
        Ok(Engine { engine: engine.into(), level, seed, strategy, resources })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let Engine { level, seed, strategy, resources, .. } = this.get();
        let Resources { threads, megabytes, book } = resources.clone();
        (this.get_type(), (level, seed, strategy.to_string(), threads, megabytes, book)).into_pyobject(this.py())
    }

    /// The column to play, counted from 0. The limits combine; with none, it takes up to a second.
    ///
    /// `movetime` is in seconds. `depth` asks for a plain search, with no book and no solver.
    #[pyo3(signature = (position, *, movetime = None, nodes = None, depth = None))]
    fn best_move(
        &self,
        py: Python,
        position: Given,
        movetime: Option<f64>,
        nodes: Option<Whole>,
        depth: Option<Whole>,
    ) -> PyResult<usize> {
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
        let report = supervise(py, &self.engine, |engine, stop| engine.search(position.0, &limits, stop, |_| {}))?;
        report.map(|report| report.best_move()).ok_or_else(|| refused("the game is already over"))
    }
}
