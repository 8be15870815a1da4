//! `info` lines.

use std::fmt::Write;
use std::time::Duration;

use super::Dialect;
use crate::engine::{Report, Value};
use crate::game::Score;
use crate::state::{Notation, State};

pub(super) struct InfoStyle<'a> {
    pub state: &'a State,
    pub dialect: Dialect,
    pub notation: Notation,
    pub numbers_lines: bool,
}

impl InfoStyle<'_> {
    pub fn lines(&self, report: &Report, elapsed: Duration) -> String {
        let speed = (report.nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64;
        let write_line = |(index, line): (usize, &crate::engine::Line)| {
            let mut text = format!("info depth {}", report.depth);
            if self.numbers_lines {
                let _ = write!(text, " multipv {}", index + 1);
            }
            let (score, moves) = (self.value(line.value), self.state.write_moves(&line.moves, self.notation).join(" "));
            format!("{text} score {score} nodes {} time {} nps {speed} pv {moves}", report.nodes, elapsed.as_millis())
        };
        report.lines.iter().enumerate().map(write_line).collect::<Vec<_>>().join("\n")
    }

    /// Only a proven value has `wdl`.
    fn value(&self, value: Value) -> String {
        match value {
            Value::Guess(guess) => guess.ending().map_or_else(|| format!("cp {}", guess.0), |score| self.score(score)),
            Value::Proven(bounds) => {
                let (nearest_draw, kind, chances) = match bounds.lower {
                    1.. => (bounds.lower, " lowerbound", "1000 0 0"),
                    0 => (0, "", "0 1000 0"),
                    _ => (bounds.upper, " upperbound", "0 0 1000"),
                };
                let kind = if bounds.exact().is_some() { "" } else { kind };
                format!("{}{kind} wdl {chances}", self.score(Score(nearest_draw)))
            }
        }
    }

    fn score(&self, score: Score) -> String {
        let distance = if self.dialect == Dialect::Uci { Score::moves_to_win } else { Score::plies_to_win };
        distance(score, self.state.empty_cells())
            .map_or("cp 0".to_owned(), |distance| format!("mate {}", score.0.signum() * distance))
    }
}
