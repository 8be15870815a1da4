//! `info` lines.

use std::fmt::Write;
use std::time::Duration;

use super::Dialect;
use crate::view::{Line, SearchReport, Value};
use crate::{Notation, Score, State, Wdl};

pub(super) struct InfoStyle<'a> {
    pub state: &'a State,
    pub dialect: Dialect,
    pub notation: Notation,
    pub numbers_lines: bool,
}

impl InfoStyle<'_> {
    pub fn lines(&self, report: &SearchReport, elapsed: Duration) -> String {
        let speed = (report.nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64;
        let write_line = |(index, line): (usize, &Line)| {
            let mut text = format!("info depth {}", report.depth);
            if self.numbers_lines {
                let _ = write!(text, " multipv {}", index + 1);
            }
            if let Some(score) = self.value(&line.value) {
                let _ = write!(text, " score {score}");
            }
            let moves = self.state.write_moves(&line.moves, self.notation).join(" ");
            let line = format!("{text} nodes {} time {} nps {speed} pv {moves}", report.nodes, elapsed.as_millis());
            // Cute Chess drops a score that is a bound, and would keep an earlier guess in place of a proven result.
            let unbounded = line.replace(" lowerbound", "").replace(" upperbound", "");
            if self.dialect == Dialect::Uci && unbounded != line { format!("{line}\n{unbounded}") } else { line }
        };
        report.lines.iter().enumerate().map(write_line).collect::<Vec<_>>().join("\n")
    }

    /// Only a proven value has `wdl`.
    fn value(&self, value: &Value) -> Option<String> {
        Some(match value {
            Value::Guess { points } => format!("cp {points}"),
            Value::Ending { score } => self.score(*score),
            Value::Proven(proved) => {
                let (nearest_draw, kind, chances) = match proved.result? {
                    Wdl::Win => (proved.lower, " lowerbound", "1000 0 0"),
                    Wdl::Draw => (proved.lower, "", "0 1000 0"),
                    Wdl::Loss => (proved.upper, " upperbound", "0 0 1000"),
                };
                let kind = if proved.score.is_some() { "" } else { kind };
                format!("{}{kind} wdl {chances}", self.score(nearest_draw))
            }
            _ => return None,
        })
    }

    fn score(&self, score: Score) -> String {
        let distance =
            if self.dialect == Dialect::Uci { score.moves_to_end(self.state) } else { score.plies_to_end(self.state) };
        distance.map_or("cp 0".to_owned(), |distance| format!("mate {}", score.wdl().value() * distance as i32))
    }
}
