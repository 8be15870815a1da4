//! Lines of progress for a long run that nobody watches on a terminal, such as a cluster's job.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, HumanBytes, HumanDuration, ProgressBar};

use super::common::{note, progress_bar, seconds};

/// Unless an interval is given, it is this share of the time so far, within these limits.
const INTERVAL_SHARE: u32 = 10;
const SHORTEST_INTERVAL: Duration = Duration::from_secs(10);
const LONGEST_INTERVAL: Duration = Duration::from_secs(600);

/// A checker's progress is looked at after so many bytes.
const BYTES_PER_LOOK: u64 = 1 << 16;

#[derive(clap::Args)]
pub(super) struct ProgressArguments {
    /// Log the progress this often, or with 0 only on SIGUSR1 [default: with no terminal, from 10 to 600]
    #[arg(long = "progress", id = "progress", value_name = "SECONDS", value_parser = seconds)]
    interval: Option<Duration>,
}

impl ProgressArguments {
    /// Call it before any slow work, since until then the signal ends the program.
    pub fn start(&self) -> io::Result<ProgressLog> {
        let is_asked = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGUSR1, is_asked.clone())?;
        let interval = self.interval.or(io::stderr().is_terminal().then_some(Duration::ZERO));
        Ok(ProgressLog { start: Instant::now(), interval, logged_at: Duration::ZERO, is_asked })
    }
}

#[derive(Clone)]
pub(super) struct ProgressLog {
    start: Instant,
    /// Zero is never.
    interval: Option<Duration>,
    logged_at: Duration,
    /// Raised by the signal.
    is_asked: Arc<AtomicBool>,
}

impl ProgressLog {
    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// Writes the `line`, above `bar`, if one is due.
    pub fn write_if_due<T: Display>(&mut self, bar: &ProgressBar, line: impl FnOnce() -> T) {
        let elapsed = self.elapsed();
        let growing = (self.logged_at / INTERVAL_SHARE).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        let interval = self.interval.unwrap_or(growing);
        let is_time = !interval.is_zero() && elapsed >= self.logged_at + interval;
        if self.is_asked.swap(false, Ordering::Relaxed) || is_time {
            self.logged_at = elapsed;
            let line = format!("progress after {}: {}", FormattedDuration(elapsed), line());
            log::debug!("{line}");
            bar.suspend(|| note(line));
        }
    }

    /// A watcher for the check of certificates that have `total` bytes. It has a bar until it is done or dropped.
    pub fn watch_check(mut self, total: u64) -> impl FnMut(u64) {
        let mut bar = None;
        let start = Instant::now();
        let mut next_look = BYTES_PER_LOOK;
        move |done| {
            if done >= next_look {
                next_look = done + BYTES_PER_LOOK;
                let bar = bar.get_or_insert_with(|| progress_bar(Some(total), "bytes checked"));
                bar.set_position(done);
                let left = || time_left(start.elapsed(), done, total);
                self.write_if_due(bar, || format!("{} of {} checked, {}", HumanBytes(done), HumanBytes(total), left()));
                if next_look > total {
                    bar.finish_and_clear();
                }
            }
        }
    }
}

/// An estimate for work that goes on as it began. `done` is not zero.
pub(super) fn time_left(elapsed: Duration, done: u64, total: u64) -> String {
    let left = elapsed.as_secs_f64() * total.saturating_sub(done) as f64 / done as f64;
    format!("about {} left at this pace", HumanDuration(Duration::try_from_secs_f64(left).unwrap_or_default()))
}
