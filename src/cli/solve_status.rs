//! What a long solve says while it runs: the line under its progress bar, and the lines of its log.

use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar};

use super::common::note;
use super::progress_log::{ProgressLog, time_left};
use crate::{Progress, Question};

const BAR_INTERVAL: Duration = Duration::from_millis(250);
/// Fewer positions than this say little about how long the others will take.
const POSITIONS_FOR_ESTIMATE: u64 = 20;

/// Watches the analyses of one run.
pub(super) struct SolveWatcher {
    log: ProgressLog,
    question: Question,
    /// The positions of the run, if they can be counted.
    total: Option<u64>,
    bar: ProgressBar,
    bar_due: Duration,
    /// The work of earlier analyses.
    nodes_before: u64,
    positions_before: u64,
}

impl SolveWatcher {
    pub fn new(log: ProgressLog, question: Question, total: Option<u64>) -> SolveWatcher {
        SolveWatcher {
            log,
            question,
            total,
            bar: ProgressBar::hidden(),
            bar_due: BAR_INTERVAL,
            nodes_before: 0,
            positions_before: 0,
        }
    }

    /// Call it before each analysis, with the work so far.
    pub fn begin(&mut self, bar: ProgressBar, nodes: u64, positions: u64) {
        self.bar = bar;
        self.bar_due = BAR_INTERVAL;
        self.nodes_before = nodes;
        self.positions_before = positions;
    }

    pub fn watch(&mut self, progress: &Progress) {
        let status = || status(progress, self.question, self.nodes_before);
        if progress.elapsed() >= self.bar_due && !self.bar.is_hidden() {
            self.bar_due = progress.elapsed() + BAR_INTERVAL;
            self.bar.set_message(format!("\n{}", status()));
        }
        let done = self.positions_before + progress.done() as u64;
        let elapsed = self.log.elapsed();
        self.log.write_if_due(&self.bar, || match self.total {
            Some(total) if done >= POSITIONS_FOR_ESTIMATE => {
                format!("{done} of {total} positions, {}; {}", status(), time_left(elapsed, done, total))
            }
            Some(total @ 2..) => format!("{done} of {total} positions, {}; no estimate yet", status()),
            None if done > 0 => format!("{done} positions, {}; no estimate for input of unknown length", status()),
            _ => format!("{}; no estimate for a single position", status()),
        });
    }
}

fn status(progress: &Progress, question: Question, nodes_before: u64) -> String {
    let proved = match (progress.proof_steps(), progress.bounds()) {
        (Some(steps), _) => format!("solved, {} steps of the proof written, ", HumanCount(steps)),
        (None, Some(bounds)) => {
            let settled = progress.settled_moves(question);
            let moves = progress.move_bounds().iter().flatten().count();
            format!(
                "score {} to {}, {settled} of {moves} moves settled, ",
                bounds.lower().value(),
                bounds.upper().value()
            )
        }
        (None, None) => String::new(),
    };
    let speed = progress.nodes() as f64 / progress.elapsed().as_secs_f64() / 1e6;
    format!("{proved}{} nodes, {speed:.1}M a second", HumanCount(nodes_before + progress.nodes()))
}

/// The line of `--stats`.
pub(super) fn note_stats(positions: u64, nodes: u64, start: Instant) {
    let seconds = start.elapsed().as_secs_f64();
    note(format_args!("positions {positions} nodes {nodes} seconds {seconds:.3} nps {:.0}", nodes as f64 / seconds));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Analyzer, Budget, Position};

    #[test]
    fn the_status_ends_with_all_that_is_proved() {
        let mut analyzer = Analyzer::new(1).unwrap();
        let mut last = String::new();
        let position: Position = "11224455".parse().unwrap();
        let watch = |progress: &Progress| last = status(progress, Question::SCORE, 1000);
        analyzer.within(&Budget::default()).watch(watch).move_bounds(position, Question::SCORE);
        assert!(last.starts_with("score 17 to 17, 7 of 7 moves settled, 1,000 nodes, "), "{last}");
    }
}
