//! Totals of graded moves, by player and by phase of the game.

use std::collections::BTreeMap;

use fourline_formats::one_line;
use serde_json::{Value, json};

use super::{Reviewed, with_members};
use crate::Grades;
use crate::view::Totals;

/// By the third of the board that is being filled.
const PHASES: [&str; 3] = ["early", "middle", "late"];

fn too_few_judged(totals: &Totals) -> String {
    format!("only {} of {} moves could be judged", totals.moves - totals.unknown, totals.moves)
}

pub(super) fn sentence(grades: &Grades) -> Option<String> {
    let totals @ Totals { moves, best, mistakes, blunders, unknown, accuracy, .. } = Totals::new(grades);
    let Some(accuracy) = accuracy else {
        return (moves > 0).then(|| format!("no accuracy, since {}", too_few_judged(&totals)));
    };
    let (percent, judged) = (100.0 * accuracy, moves - unknown);
    Some(format!("accuracy {percent:.0}% ({best} of {judged} moves best), mistakes {mistakes}, blunders {blunders}"))
}

fn headline(name: &str, grades: &Grades) -> String {
    if grades.is_mostly_judged() {
        format!("{name} keeps the result in {} of its moves.", grades.kept())
    } else {
        format!("{name} gets no share, since {}.", too_few_judged(&Totals::new(grades)))
    }
}

fn row(grades: &Grades, name: &str, phase: &str, width: usize) -> String {
    let Totals { moves, best, slower, mistakes, blunders, unknown, accuracy, .. } = Totals::new(grades);
    let accuracy = accuracy.map_or("-".to_owned(), |accuracy| format!("{:.1}%", 100.0 * accuracy));
    let kept = grades.kept().percent();
    format!(
        "{name:width$}  {phase:6} {kept:>6} {moves:7} {best:7} {slower:7} {mistakes:8} {blunders:10} {unknown:7} {accuracy:>8}"
    )
}

fn counts(grades: &Grades) -> Value {
    let totals = Totals::new(grades);
    with_members(json!(totals), json!({"threw_away": totals.blunders}))
}

/// For each player, the whole game and then its phases.
#[derive(Default)]
pub(super) struct Summary(BTreeMap<String, (Grades, [Grades; 3])>);

impl Summary {
    pub fn add(&mut self, reviewed: &Reviewed) {
        for row in reviewed.review.chosen() {
            let state = row.before();
            let side = row.player().index();
            let name = reviewed.details.players.as_ref().map_or(["first", "second"][side], |names| &names[side]);
            let (all, phases) = self.0.entry(name.to_owned()).or_default();
            all.extend([row.grade()]);
            phases[(3 * state.plies() / (state.plies() + state.empty_cells())) as usize].extend([row.grade()]);
        }
    }

    pub fn json(&self) -> Vec<String> {
        let write = |(name, (all, phases)): (&String, &(Grades, [Grades; 3]))| {
            let mut object = counts(all);
            object["player"] = json!(name);
            object["phases"] = json!(PHASES.iter().zip(phases.iter().map(counts)).collect::<BTreeMap<_, _>>());
            object.to_string()
        };
        self.0.iter().map(write).collect()
    }

    pub fn text(&self) -> Vec<String> {
        let width = self.0.keys().map(|name| name.chars().count()).fold("player".len(), usize::max).min(200);
        let mut lines: Vec<String> = self.0.iter().map(|(name, (all, _))| headline(&one_line(name), all)).collect();
        let columns = "phase    kept   moves    best  slower mistakes threw away unknown accuracy";
        lines.push(format!("\n{:width$}  {columns}", "player"));
        for (name, (all, phases)) in &self.0 {
            lines.push(row(all, &one_line(name), "all", width));
            lines.extend(
                PHASES
                    .iter()
                    .zip(phases)
                    .filter(|(_, totals)| totals.moves() > 0)
                    .map(|(phase, totals)| row(totals, "", phase, width)),
            );
        }
        lines
    }
}
