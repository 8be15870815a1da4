//! The first thing that is said: at most three sentences and 50 words, with no term that a beginner would not know.

use std::fmt;

use super::passage::{MarkKind, Passage, Writer, count_of_moves, listed, sentence};
use super::{Basis, Explanation, Plan, Reason, ReasonKind};
use crate::score::Wdl;

const MOST_SENTENCES: usize = 3;
const MOST_WORDS: usize = 50;
/// The most moves that are named in a row, with the one that is explained.
const LONGEST_LINE: usize = 6;

fn fits(sentences: &[String]) -> bool {
    sentences.len() <= MOST_SENTENCES && sentences.iter().flat_map(|one| one.split(' ')).count() <= MOST_WORDS
}

/// Adds a sentence, if there is room for it.
fn offer(sentences: &mut Vec<String>, extra: Option<String>) {
    sentences.extend(extra);
    if !fits(sentences) {
        sentences.pop();
    }
}

impl Explanation {
    /// The value and its cause, in one to three sentences. A mistake is set beside the [better](Self::better) move.
    /// `names` are the first and the second player's, such as "Red".
    pub fn summary(&self, names: [&str; 2]) -> Passage {
        if let Some(guess) = self.guess {
            return self.guess_summary(guess, names);
        }
        let Some(better) = self.better() else { return self.plain_summary(names) };
        let full = self.contrast(better, names, true);
        if fits(&full.sentences) { full } else { self.contrast(better, names, false) }
    }

    /// The sentences of the [summary](Self::summary).
    pub fn sentences(&self, names: [&str; 2]) -> Vec<String> {
        self.summary(names).sentences
    }

    fn plain_summary(&self, names: [&str; 2]) -> Passage {
        let mut writer = Writer::new(self.state, names);
        let mut sentences = Vec::from_iter(self.value(&mut writer));
        let cause = sentence(&self.cause(&mut writer));
        if let Some(block) = self.remark(ReasonKind::ForcedBlock) {
            sentences.push(sentence(&writer.statement(block)));
        }
        sentences.push(cause);
        if !fits(&sentences) {
            sentences.remove(1);
        }
        offer(&mut sentences, rows_sentence(&Vec::from_iter(self.plan()), &writer));
        writer.into_passage(sentences)
    }

    fn value(&self, writer: &mut Writer) -> Option<String> {
        let mover = writer.name(self.state.side_to_move());
        let value = self.bounds.describe(self.state);
        let played = self.choice.map(|choice| writer.play(choice));
        let result = self.bounds.wdl().filter(|_| self.state.outcome().is_none())?;
        if let Some(played) = played {
            return Some(format!("With {played}, {mover} {value}."));
        }
        let value =
            if result == Wdl::Draw { "With best play it is a draw".to_owned() } else { format!("{mover} {value}") };
        // A proof names its own moves.
        let start = self.way().first().copied().filter(|_| result != Wdl::Loss && self.basis() != Basis::Proof);
        Some(start.map_or(format!("{value}."), |start| format!("{value}, starting with {}.", writer.play(start))))
    }

    /// What the move allows, and what the `better` one does. That gets its own cause only if `is_full`.
    fn contrast(&self, better: &Explanation, names: [&str; 2], is_full: bool) -> Passage {
        let mut own = Writer::new(self.state, names);
        let mut other = Writer::new(self.state, names);
        let played = listed(self.choice.map(|choice| own.play(choice)));
        let right = listed(better.choice.map(|choice| other.play(choice)));

        let distance = better.bounds.exact().and_then(|score| score.moves_to_end(self.state));
        let best_result = better.bounds.wdl();
        let allowed = match best_result {
            Some(Wdl::Win) if self.bounds.wdl() == best_result => {
                format!("{played} still wins, but misses a win in {}", listed(distance.map(count_of_moves)))
            }
            Some(Wdl::Loss) => format!("{played} loses sooner than need be: {}", self.cause(&mut own)),
            _ => format!("{played} throws away the {}: {}", listed(best_result), self.cause(&mut own)),
        };

        let blocks = if better.remark(ReasonKind::ForcedBlock).is_some() { "blocks, and " } else { "" };
        let achieved = match best_result {
            Some(Wdl::Win) if distance == Some(1) => "wins at once",
            Some(Wdl::Win) => "wins",
            Some(Wdl::Draw) => "holds the draw",
            _ => "holds out longer",
        };
        let has_cause = is_full && best_result != Some(Wdl::Loss) && other.state.outcome().is_none();
        let plan = better.plan().filter(|_| has_cause);
        let own_plan = self.plan().filter(|_| self.bounds.wdl() == Some(Wdl::Loss));
        let cause = match plan {
            // What a plan is has just been said.
            Some(plan) if own_plan.is_some() => {
                let cell = mark_plan(plan, &mut other);
                format!(": {}'s plan runs through {cell} ({} of {})", other.name(plan.player), plan.decided, plan.games)
            }
            _ if has_cause && better.basis() != Basis::Search => format!(": {}", better.cause(&mut other)),
            _ => String::new(),
        };

        let mut sentences = vec![sentence(&allowed), sentence(&format!("{right} {blocks}{achieved}{cause}"))];
        if fits(&sentences) {
            offer(&mut sentences, rows_sentence(&Vec::from_iter(own_plan.into_iter().chain(plan)), &own));
        }
        Passage { sentences, pictures: vec![own.into_picture(), other.into_picture()] }
    }

    /// What decides the game, once `writer` has named the move that is explained.
    fn cause(&self, writer: &mut Writer) -> String {
        let reason = self.deciding();
        if let Some(plan) = self.plan() {
            let cell = mark_plan(plan, writer);
            let Plan { decided, games, .. } = plan;
            let player = writer.name(plan.player);
            return format!(
                "{player}'s plan, not a proof, is a line through {cell}, which decided {decided} of {games} trial games"
            );
        }
        if self.basis() == Basis::Search {
            return self.cause_without_reason(writer);
        }
        let way = self.way();
        let opening = if way.len() + usize::from(self.choice.is_some()) > LONGEST_LINE {
            format!("from {} on every reply is forced, until ", writer.play(way[0]))
        } else if way.is_empty() {
            String::new()
        } else {
            let name = |&choice: &usize| {
                let is_forced = writer.state.side_to_move() != reason.player && writer.state.outcome().is_none();
                writer.play(choice) + if is_forced { " (forced)" } else { "" }
            };
            format!("after {}, ", listed(way.iter().map(name)))
        };
        opening + &writer.statement(reason)
    }

    fn cause_without_reason(&self, writer: &mut Writer) -> String {
        if let Some(given_up) = self.remark(ReasonKind::ThreatGivenUp) {
            return writer.statement(given_up);
        }
        let is_draw = self.bounds.wdl() == Some(Wdl::Draw);
        match self.way().first() {
            Some(&reply) if is_draw && self.better.is_some() => {
                format!(
                    "{} can hold a draw, starting with {}",
                    writer.name(writer.state.side_to_move()),
                    writer.play(reply)
                )
            }
            _ if is_draw => "the solver has checked every attack, and none works".to_owned(),
            _ if self.bounds.exact().is_none() => "the result is proved, but not how long the game lasts".to_owned(),
            _ => writer.statement(&Reason::new(ReasonKind::OnlySearch, self.deciding().player, [])),
        }
    }
}

/// Gives the name of the plan's cell.
pub(super) fn mark_plan(plan: &Plan, writer: &mut Writer) -> String {
    let cell = writer.key(plan.cell, plan.player);
    writer.line(&plan.line, plan.player, MarkKind::Line);
    cell
}

/// Why the rows of the `plans`, which are marked already, favour their players. It leaves out any that does not.
fn rows_sentence(plans: &[&Plan], writer: &Writer) -> Option<String> {
    let favoured: Vec<&Plan> = plans.iter().copied().filter(|plan| plan.row_favours).collect();
    let gets = |plan: &Plan| format!("{} gets {}", writer.name(plan.player), plan.cell);
    match favoured[..] {
        [plan] => Some(format!(
            "Row {} suits {}, who gets {} if the other columns fill first.",
            plan.cell.row + 1,
            writer.name(plan.player),
            plan.cell
        )),
        [first, second] => {
            Some(format!("Rows matter: if other columns fill first, {} and {}.", gets(first), gets(second)))
        }
        _ => None,
    }
}

/// The summary, with the players called X and O; or with `{:#}`, under its diagram.
impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 2] = ["X", "O"];
        let summary = self.summary(NAMES);
        if f.alternate() {
            writeln!(f, "{}\n", summary.diagram(NAMES, "."))?;
        }
        f.write_str(&summary.text())
    }
}
