//! A report card in words, and for a terminal.

use std::fmt;

use fourline_core::text::one_line;

use super::{Fault, FaultKind, ReportCard};
use crate::LabelledPosition;
use crate::findings_text::wrapped;

/// The most characters of a fault that the summary shows.
const LONGEST_DETAIL: usize = 110;

impl ReportCard {
    /// What the paper was, and the counts beside the headline.
    pub(super) fn paper_sentence(&self) -> String {
        let [illegal, crashes, timeouts] =
            [FaultKind::Illegal, FaultKind::Crash, FaultKind::Timeout].map(|kind| self.fault_count(kind));
        let faults = match illegal + crashes + timeouts {
            0 => "no faults".to_owned(),
            _ => format!("illegal moves {illegal}, crashes {crashes}, timeouts {timeouts}"),
        };
        format!("On {}: positions {}, best moves {}, {faults}.", self.paper, self.kept.total(), self.best.percent())
    }

    pub(super) fn level_sentence(&self) -> Option<String> {
        let placing = self.placing?;
        let standing = match placing.estimate {
            ..0.5 => "below level 1".to_owned(),
            _ => format!("like level {}", placing.level()),
        };
        let forfeits = match placing.forfeits {
            0 => String::new(),
            count => format!(", of which it forfeited {count}"),
        };
        Some(format!("It plays {standing} of 10, in {} games against our levels{forfeits}.", placing.games))
    }

    /// What applies only to some papers and players.
    pub(super) fn remarks(&self) -> Vec<String> {
        let values = self.values.map(|values| {
            let right = values.right.percent();
            format!("Its values are off by {:.3} on average, and give the right result in {right}.", values.mean_error)
        });
        let sampled = self
            .kept_if_sampled
            .map(|kept| format!("If it drew its moves by their weights, it would keep {:.1}%.", 100.0 * kept));
        let harmless = (self.harmless > 0).then(|| format!("Positions in which no move fails: {}.", self.harmless));
        let left_out =
            (self.left_out > 0).then(|| format!("Left out, as finished or not solved in time: {}.", self.left_out));
        [values, sampled, harmless, left_out].into_iter().flatten().collect()
    }

    /// The first fault of each kind.
    pub fn first_faults(&self) -> impl Iterator<Item = (&LabelledPosition, &Fault)> {
        let kinds = [FaultKind::Crash, FaultKind::Illegal, FaultKind::Timeout].into_iter();
        kinds.filter_map(|kind| self.faults().find(|(_, fault)| fault.kind == kind))
    }

    pub(super) fn no_defeat_sentence(&self) -> Option<&'static str> {
        let has_none = self.defeats.as_ref()?.is_empty();
        has_none.then_some("We found no short game in which it throws a result away.")
    }
}

impl fmt::Display for ReportCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_full = f.alternate();
        let mut lines = vec![format!("{} keeps the result in {} of its moves.", one_line(&self.player), self.kept)];
        lines.push(self.paper_sentence());
        lines.extend(self.level_sentence());
        lines.extend(self.remarks());
        for (position, fault) in self.first_faults().take(if is_full { usize::MAX } else { 1 }) {
            let detail = if is_full { one_line(&fault.detail) } else { shortened(&fault.detail) };
            lines.push(format!(
                "The first fault ({}), after {}: {detail}",
                fault.kind.name(),
                position.game().packed()
            ));
        }
        lines.extend(self.no_defeat_sentence().map(str::to_owned));
        lines.extend(self.defeats.iter().flatten().take(if is_full { usize::MAX } else { 1 }).map(|it| it.words()));
        f.write_str(&wrapped(&lines.join("\n")))?;
        if self.findings.first_to_fix().is_none() {
            return Ok(());
        }
        f.write_str("\n\n")?;
        self.findings.fmt(f)
    }
}

/// The end of a long text, which is where a traceback has its cause.
fn shortened(detail: &str) -> String {
    let words = one_line(detail).split_whitespace().collect::<Vec<_>>().join(" ");
    match words.chars().count().checked_sub(LONGEST_DETAIL) {
        Some(excess @ 1..) => format!("...{}", words.chars().skip(excess).collect::<String>()),
        _ => words,
    }
}
