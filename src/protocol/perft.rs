//! The reply to `perft`, which the command of that name also prints.

use crate::{Notation, State, StopToken};

/// A line for each legal move with the sequences that begin with it, then their total. `None` if `stop` was raised.
pub(crate) fn perft_report(state: &State, depth: u32, notation: Notation, stop: &StopToken) -> Option<String> {
    let mut report = String::new();
    let mut total = u64::from(depth == 0);
    for (choice, child) in state.children().filter(|_| depth > 0) {
        let count = child.perft(depth - 1, stop)?;
        report += &format!("{} {count}\n", state.write_move(choice, notation));
        total += count;
    }
    Some(format!("{report}nodes {total}"))
}
