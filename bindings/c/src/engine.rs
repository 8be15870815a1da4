//! Scores and moves, and the stop that cancels them.

use std::sync::{Mutex, MutexGuard, TryLockError};

use fourline::{Bounds, Budget, Engine, Game, Limits, Question, StopToken, Value, Wdl};

use crate::arguments::{Out, array, boxed, given, hand_over, time_limit, within};
use crate::status::{Failure, Result, Status, guarded};

const NO_MOVE: i32 = -128;

type SharedEngine = Mutex<Engine>;

#[repr(C)]
struct Choice {
    choice: i32,
    is_proven: i32,
    result: i32,
}

/// It never waits, since no stop could end the wait.
fn lock(engine: Option<&SharedEngine>) -> Result<MutexGuard<'_, Engine>> {
    given("engine", engine)?.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Status::Busy.because("another thread is using the engine"),
        TryLockError::Poisoned(_) => Status::InternalError.because("the engine met a bug earlier; free it"),
    })
}

fn cancelled() -> Failure {
    Status::Cancelled.because("the search was cancelled")
}

fn budget(milliseconds: i32, stop: &StopToken) -> Result<Budget> {
    Ok(time_limit(milliseconds)?.into_iter().fold(Budget::default().stop_token(stop), Budget::time))
}

fn exact(bounds: Bounds, stop: &StopToken) -> Result<i32> {
    match bounds.exact() {
        Some(score) => Ok(score.value()),
        None if stop.is_stopped() => Err(cancelled()),
        None => Err(Status::TimedOut.because("the score was not proved in time")),
    }
}

#[unsafe(no_mangle)]
extern "C" fn fourline_stop_new(stop: Out<*mut StopToken>) -> Status {
    hand_over("stop", stop, || Ok(boxed(StopToken::default())))
}

#[unsafe(no_mangle)]
extern "C" fn fourline_stop_raise(stop: Option<&StopToken>) {
    stop.inspect(|stop| stop.stop());
}

#[unsafe(no_mangle)]
extern "C" fn fourline_stop_free(_stop: Option<Box<StopToken>>) {}

#[unsafe(no_mangle)]
extern "C" fn fourline_engine_new(megabytes: i32, threads: i32, engine: Out<*mut SharedEngine>) -> Status {
    hand_over("engine", engine, || {
        let threads = within("threads", threads, 0..=1 << 16)?;
        let made = Engine::new(within("megabytes", megabytes, 1..=1 << 20)?);
        let mut engine = made.map_err(|cause| Status::NoResources.because(cause))?;
        engine.analyzer().set_threads(if threads == 0 { usize::MAX } else { threads });
        Ok(boxed(Mutex::new(engine)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn fourline_engine_seed(engine: Option<&SharedEngine>, seed: u64) -> Status {
    guarded(|| lock(engine).map(|mut engine| engine.set_seed(seed)))
}

#[unsafe(no_mangle)]
extern "C" fn fourline_engine_free(engine: Option<Box<SharedEngine>>) {
    guarded(|| {
        drop(engine);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn fourline_score(
    engine: Option<&SharedEngine>,
    position: Option<&Game>,
    milliseconds: i32,
    stop: Option<&StopToken>,
    score: Out<i32>,
) -> Status {
    guarded(|| {
        let game = given("position", position)?;
        let score = given("score", score)?;
        let stop = stop.cloned().unwrap_or_default();
        let bounds = lock(engine)?.analyzer().within(&budget(milliseconds, &stop)?).bounds(game, Question::SCORE);
        score.write(exact(bounds, &stop)?);
        Ok(())
    })
}

/// # Safety
///
/// `scores` is null, or has room for `capacity` items.
#[unsafe(no_mangle)]
unsafe extern "C" fn fourline_move_scores(
    engine: Option<&SharedEngine>,
    position: Option<&Game>,
    milliseconds: i32,
    stop: Option<&StopToken>,
    scores: *mut i32,
    capacity: usize,
) -> Status {
    guarded(|| {
        let game = given("position", position)?;
        // SAFETY: the caller promises it.
        let scores = unsafe { array("scores", scores, capacity, game.state().rules().move_count()) }?;
        let stop = stop.cloned().unwrap_or_default();
        let mut moves = Vec::new();
        let keep = |_, _, bounds: &[Option<Bounds>]| moves = bounds.to_vec();
        lock(engine)?.analyzer().within(&budget(milliseconds, &stop)?).batch_moves(&[game], Question::SCORE, keep);
        let score = |bounds: Option<Bounds>| bounds.map_or(Ok(NO_MOVE), |bounds| exact(bounds, &stop));
        scores.write_copy_of_slice(&moves.into_iter().map(score).collect::<Result<Vec<i32>>>()?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn fourline_best_move(
    engine: Option<&SharedEngine>,
    position: Option<&Game>,
    level: i32,
    milliseconds: i32,
    stop: Option<&StopToken>,
    choice: Out<Choice>,
) -> Status {
    guarded(|| {
        let game = given("position", position)?;
        let choice = given("choice", choice)?;
        let level = within("level", level, 1..=Engine::MAX_LEVEL.into())? as u8;
        let limits = time_limit(milliseconds)?.into_iter().fold(Limits::default().infinite(), Limits::move_time);
        let stop = stop.cloned().unwrap_or_default();

        let mut engine = lock(engine)?;
        engine.set_level(level);
        let report = engine.search(game, &limits, &stop, |_| {});
        let report = report.ok_or_else(|| Status::GameOver.because(fourline::MoveError::GameOver))?;
        if stop.is_stopped() {
            return Err(cancelled());
        }
        let result = if let Value::Proven(bounds) = report.value() { bounds.wdl() } else { None };
        choice.write(Choice {
            choice: report.best_move() as i32,
            is_proven: result.is_some().into(),
            result: result.map_or(0, Wdl::value),
        });
        Ok(())
    })
}
