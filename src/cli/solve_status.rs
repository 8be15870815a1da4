//! The line under the progress bar of a long solve.

use std::time::Duration;

use indicatif::{HumanCount, ProgressBar};

use crate::{Progress, Question};

const INTERVAL: Duration = Duration::from_millis(250);

/// A watcher that keeps the line up to date.
pub(super) fn show_status(bar: ProgressBar, question: Question, nodes_before: u64) -> impl FnMut(&Progress) {
    let mut due = INTERVAL;
    move |progress| {
        if progress.elapsed() >= due {
            due = progress.elapsed() + INTERVAL;
            bar.set_message(format!("\n{}", status(progress, question, nodes_before)));
        }
    }
}

fn status(progress: &Progress, question: Question, nodes_before: u64) -> String {
    let proved = progress.bounds().map_or_else(String::new, |bounds| {
        let settled = progress.settled_moves(question);
        let moves = progress.move_bounds().iter().flatten().count();
        format!("score {} to {}, {settled} of {moves} moves settled, ", bounds.lower().value(), bounds.upper().value())
    });
    let speed = progress.nodes() as f64 / progress.elapsed().as_secs_f64() / 1e6;
    format!("{proved}{} nodes, {speed:.1}M a second", HumanCount(nodes_before + progress.nodes()))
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
