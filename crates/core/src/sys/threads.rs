//! Sharing work between threads. A panic on one of them stops the others, and is passed on to the caller.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::budget::StopToken;

pub fn available_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

struct RaiseOnPanic<'a>(&'a StopToken);

impl Drop for RaiseOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}

/// Runs `lead` on this thread, and `help` on a new one for each of `helpers`. `halt` is raised when `lead` returns or
/// any of them panics. If the system refuses a thread, its part is left out.
pub(crate) fn with_helpers<H: Send, T: Send, R>(
    helpers: impl IntoIterator<Item = H>,
    halt: &StopToken,
    help: impl Fn(H) -> T + Sync,
    lead: impl FnOnce() -> R,
) -> (R, Vec<T>) {
    let mut results: Vec<(Option<H>, Option<T>)> = helpers.into_iter().map(|helper| (Some(helper), None)).collect();
    let help = &help;
    let mut parts: Vec<Part> = Vec::new();
    for (helper, result) in &mut results {
        parts.push(Box::new(move || *result = helper.take().map(help)));
    }
    let mut lead = Some(lead);
    let mut led = None;
    run_together(parts, halt, &mut || led = lead.take().map(|lead| lead()));
    (led.expect("the leader has run"), results.into_iter().filter_map(|(_, result)| result).collect())
}

type Part<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Not generic, or every copy of every search would bring its own copy of the code that starts a thread.
fn run_together(parts: Vec<Part>, halt: &StopToken, lead: &mut dyn FnMut()) {
    std::thread::scope(|scope| {
        let _guard = RaiseOnPanic(halt);
        let mut threads = Vec::new();
        for part in parts {
            let work = || {
                let _guard = RaiseOnPanic(halt);
                part();
            };
            threads.extend(std::thread::Builder::new().spawn_scoped(scope, work));
        }
        lead();
        halt.stop();
        for thread in threads {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}

/// `work` on each number below `count`, in order, with a thread for each of `workers`. Between its own items, this
/// thread tells `goes_on` how many have been started. `None` if that returns false.
pub fn map_in_parallel<W: Send, T: Send>(
    workers: &mut [W],
    count: usize,
    work: impl Fn(&mut W, usize) -> T + Sync,
    mut goes_on: impl FnMut(usize) -> bool,
) -> Option<Vec<T>> {
    let next = AtomicUsize::new(0);
    let halt = StopToken::default();
    let run = |worker: &mut W, goes_on: &mut dyn FnMut(usize) -> bool| {
        let mut results = Vec::new();
        while !halt.is_stopped()
            && goes_on(next.load(Ordering::Relaxed).min(count))
            && let index = next.fetch_add(1, Ordering::Relaxed)
            && index < count
        {
            results.push((index, work(worker, index)));
        }
        results
    };
    let (first, others) = workers.split_first_mut()?;
    let (mut results, parts) =
        with_helpers(others, &halt, |worker| run(worker, &mut |_| true), || run(first, &mut goes_on));
    results.extend(parts.into_iter().flatten());
    results.sort_unstable_by_key(|(index, _)| *index);
    (results.len() == count).then(|| results.into_iter().map(|(_, result)| result).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "a helper's fault")]
    fn a_helpers_panic_stops_the_leader_and_reaches_the_caller() {
        let halt = StopToken::default();
        let lead = || {
            while !halt.is_stopped() {
                std::thread::yield_now();
            }
        };
        with_helpers([()], &halt, |()| panic!("a helper's fault"), lead);
    }

    #[test]
    fn results_keep_their_order_or_are_withheld() {
        assert_eq!(map_in_parallel(&mut [(); 5], 1000, |(), index| index, |_| true), Some((0..1000).collect()));
        assert_eq!(map_in_parallel(&mut [()], 1000, |(), index| index, |started| started < 9), None);
    }
}
