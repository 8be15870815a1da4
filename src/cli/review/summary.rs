//! Totals of graded moves, by player and by phase of the game.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::Reviewed;
use crate::formats::one_line;
use crate::{Grade, MoveReview};

/// By the third of the board that is being filled.
const PHASES: [&str; 3] = ["early", "middle", "late"];

#[derive(Default, Serialize)]
pub(super) struct Totals {
    moves: u64,
    best: u64,
    slower: u64,
    mistakes: u64,
    threw_away: u64,
    unknown: u64,
}

impl Totals {
    fn add(&mut self, grade: Grade) {
        self.moves += 1;
        *match grade {
            Grade::Best => &mut self.best,
            Grade::Slower => &mut self.slower,
            Grade::Mistake => &mut self.mistakes,
            Grade::Blunder => &mut self.threw_away,
            Grade::Unknown => &mut self.unknown,
        } += 1;
    }

    /// The share of best moves among those that have a grade.
    fn accuracy(&self) -> Option<f64> {
        (self.moves > self.unknown).then(|| 100.0 * self.best as f64 / (self.moves - self.unknown) as f64)
    }

    pub fn sentence(&self) -> Option<String> {
        let Totals { moves, best, mistakes, threw_away, unknown, .. } = self;
        let accuracy = self.accuracy()?;
        Some(format!(
            "accuracy {accuracy:.0}% ({best} of {} moves best), mistakes {mistakes}, blunders {threw_away}",
            moves - unknown
        ))
    }

    fn row(&self, name: &str, phase: &str, width: usize) -> String {
        let Totals { moves, best, slower, mistakes, threw_away, unknown } = self;
        let accuracy = self.accuracy().map_or("-".to_owned(), |accuracy| format!("{accuracy:.1}%"));
        format!(
            "{name:width$}  {phase:6} {moves:7} {best:7} {slower:7} {mistakes:8} {threw_away:10} {unknown:7} {accuracy:>8}"
        )
    }
}

impl<'a> FromIterator<&'a MoveReview> for Totals {
    fn from_iter<I: IntoIterator<Item = &'a MoveReview>>(moves: I) -> Totals {
        let mut totals = Totals::default();
        moves.into_iter().for_each(|row| totals.add(row.grade()));
        totals
    }
}

/// For each player, the whole game and then its phases.
#[derive(Default)]
pub(super) struct Summary(BTreeMap<String, (Totals, [Totals; 3])>);

impl Summary {
    pub fn add(&mut self, reviewed: &Reviewed) {
        for row in reviewed.own_moves() {
            let (state, side) = (row.before(), row.before().side_to_move().index());
            let name = reviewed.details.players.as_ref().map_or(["first", "second"][side], |names| &names[side]);
            let (all, phases) = self.0.entry(name.to_owned()).or_default();
            all.add(row.grade());
            phases[(3 * state.plies() / (state.plies() + state.empty_cells())) as usize].add(row.grade());
        }
    }

    pub fn json(&self) -> Vec<String> {
        let write = |(name, (all, phases)): (&String, &(Totals, [Totals; 3]))| {
            let mut object = json!(all);
            (object["player"], object["phases"]) =
                (json!(name), json!(PHASES.iter().zip(phases).collect::<BTreeMap<_, _>>()));
            object.to_string()
        };
        self.0.iter().map(write).collect()
    }

    pub fn text(&self) -> Vec<String> {
        let width = self.0.keys().map(|name| name.chars().count()).fold("player".len(), usize::max).min(200);
        let mut lines =
            vec![format!("{:width$}  phase    moves    best  slower mistakes threw away unknown accuracy", "player")];
        for (name, (all, phases)) in &self.0 {
            lines.push(all.row(&one_line(name), "all", width));
            lines.extend(
                PHASES
                    .iter()
                    .zip(phases)
                    .filter(|(_, totals)| totals.moves > 0)
                    .map(|(phase, totals)| totals.row("", phase, width)),
            );
        }
        lines
    }
}
