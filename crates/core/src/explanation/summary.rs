//! The first thing that is said: at most three sentences and 50 words, with no term that a beginner would not know.

use std::fmt;

use super::passage::{MarkKind, Passage, Writer, listed, sentence};
use super::{Basis, Explanation, Plan, ReasonKind};
use crate::rules::State;
use crate::score::Wdl;
use crate::view::NAMES;

const MOST_SENTENCES: usize = 3;
const MOST_WORDS: usize = 50;
/// The most moves that are named in a row, with the one that is explained. A short win never takes more.
const LONGEST_LINE: usize = 8;
/// Up to so many moves get a clause each. More are listed.
const MOST_SPELLED_OUT: usize = 3;

pub(super) fn fits(sentences: &[String]) -> bool {
    sentences.len() <= MOST_SENTENCES && sentences.iter().flat_map(|one| one.split(' ')).count() <= MOST_WORDS
}

impl Explanation {
    /// One to three sentences. For a move they begin with its nearest reason, and set a mistake beside the
    /// [better](Self::better) move. `names` are the first and the second player's, such as "Red".
    pub fn summary(&self, names: [&str; 2]) -> Passage {
        match (self.guess, self.choice) {
            (Some(guess), _) => self.guess_summary(guess, names),
            (_, Some(choice)) => self.move_summary(choice, names),
            _ => self.position_summary(names),
        }
    }

    /// The sentences of the [summary](Self::summary).
    pub fn sentences(&self, names: [&str; 2]) -> Vec<String> {
        self.summary(names).sentences
    }

    fn position_summary(&self, names: [&str; 2]) -> Passage {
        let mut writer = Writer::new(self.state, names);
        let mut sentences = Vec::from_iter(self.value(&mut writer));
        let cause = self.cause(&mut writer);
        // A line that begins with the loser's block says so itself.
        let is_told = self.shows_its_moves() && self.bounds.upper < 0 && !self.way().is_empty();
        let block = self.remark(ReasonKind::ForcedBlock).filter(|_| !is_told).map(|block| writer.statement(block));
        let lack = (block.is_none() && cause.is_none()).then(|| self.lack_of_cause().to_owned());
        sentences.extend([block, cause, lack].iter().flatten().map(|clause| sentence(clause)));
        if !fits(&sentences) {
            sentences.remove(1);
        }
        writer.into_passage(sentences)
    }

    fn value(&self, writer: &mut Writer) -> Option<String> {
        let result = self.bounds.wdl().filter(|_| self.state.outcome().is_none())?;
        let value = match result {
            Wdl::Draw => "With best play it is a draw".to_owned(),
            _ => format!("{} {}", writer.name(self.state.side_to_move()), self.bounds.describe(self.state)),
        };
        // A line that is shown names its own first move.
        let start = self.way().first().copied().filter(|_| result != Wdl::Loss && !self.shows_its_moves());
        Some(start.map_or(format!("{value}."), |start| format!("{value}, starting with {}.", writer.play(start))))
    }

    fn lack_of_cause(&self) -> &'static str {
        match self.bounds.wdl() {
            None => "the result could not be proved in time",
            Some(Wdl::Draw) => "each side can stop every line that the other starts",
            _ if self.bounds.exact().is_none() => "the result is proved, but not how long the game lasts",
            _ => "there is no short way to show it",
        }
    }

    pub(super) fn shows_its_moves(&self) -> bool {
        let is_brief = self.way().len() + usize::from(self.choice.is_some()) <= LONGEST_LINE;
        self.short_win().is_some() || (is_brief && self.basis() == Basis::Proof)
    }

    /// What decides the game, if that can be put briefly. `writer` has named the move that is explained.
    pub(super) fn cause(&self, writer: &mut Writer) -> Option<String> {
        if let Some(plan) = self.plan() {
            return Some(format!("one plan for {} is a line {}", writer.name(plan.player), mark_plan(plan, writer)));
        }
        if !self.shows_its_moves() {
            return None;
        }
        let example = if self.basis() == Basis::Proof { "" } else { "for example, " };
        let moves = self.way_in_words(writer);
        Some(format!("{example}{moves}{}", writer.statement(self.deciding())))
    }

    fn way_in_words(&self, writer: &mut Writer) -> String {
        let way = self.way();
        let winner = self.deciding().player;
        let is_forced = |state: &State| state.side_to_move() != winner && state.safe_moves().count() == 1;
        match way.len() {
            0 => String::new(),
            1 if writer.state.side_to_move() == winner => {
                // After a move that is explained, it would not be plain whose this one is.
                let player = listed(self.choice.map(|_| format!("{} plays ", writer.name(winner))));
                format!("after {player}{}, ", writer.play(way[0]))
            }
            1..=MOST_SPELLED_OUT => {
                let spelled = |&choice: &usize| {
                    let verb = if is_forced(&writer.state) { "must play" } else { "plays" };
                    format!("{} {verb} {}, ", writer.name(writer.state.side_to_move()), writer.play(choice))
                };
                way.iter().map(spelled).collect::<String>() + "and then "
            }
            _ => {
                let name =
                    |&choice: &usize| format!("{} {}", writer.name(writer.state.side_to_move()), writer.play(choice));
                format!("after {}, ", listed(way.iter().map(name)))
            }
        }
    }
}

/// Gives the plan's line, such as "from a3 to d3".
pub(super) fn mark_plan(plan: &Plan, writer: &mut Writer) -> String {
    writer.line(&plan.line, plan.player, MarkKind::Line)
}

/// The summary, with the players called X and O; or with `{:#}`, under its diagram.
impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = self.summary(NAMES);
        if f.alternate() {
            writeln!(f, "{}\n", summary.diagram(NAMES, "."))?;
        }
        f.write_str(&summary.text())
    }
}
