//! The words for what is only guessed. Each sentence with a guess says that it is one.

use super::passage::{MarkKind, Passage, Writer};
use super::summary::fits;
use super::{Explanation, ReasonKind};
use crate::analysis::{Estimate, MoveReview};
use crate::rules::State;
use crate::score::Wdl;

/// What an unproved move is set beside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rival {
    /// Another move, which is proved to reach the position's result.
    Proved(usize, Wdl),
    /// The move that looks best. It may be the same one.
    Guessed(Estimate),
}

/// What is guessed of a move, and of the `best` one.
fn guess_sentence(state: &State, guess: Estimate, best: Option<Estimate>, writer: &mut Writer) -> String {
    let mover = state.side_to_move();
    let rest = match best {
        Some(best) if best.chance > guess.chance => {
            let better = writer.cell(state.cell_of(best.choice), mover, MarkKind::Choice);
            format!(", and {better} looks better, at {}%", best.chance)
        }
        _ => String::new(),
    };
    let praise = if best.is_some() && rest.is_empty() { " looks best, and" } else { "" };
    let cell = state.cell_of(guess.choice);
    format!("As a guess, {cell}{praise} gives {} a chance of {}%{rest}.", writer.name(mover), guess.chance)
}

impl Explanation {
    pub(super) fn guess_summary(&self, guess: Estimate, names: [&str; 2]) -> Passage {
        let mut writer = Writer::new(self.state, names);
        let mover = self.state.side_to_move();
        let played = writer.play(guess.choice);
        let missed = self.remark(ReasonKind::MissedWin);
        let near = match missed {
            Some(_) => Some(self.missed_win(1, &mut writer)),
            None => self.choice.and(self.nearest_remark()).map(|remark| writer.deed(remark)),
        };
        let (subject, best) = match self.rival.filter(|_| missed.is_none()) {
            Some(Rival::Proved(choice, result)) => {
                let verb = if result == Wdl::Win { "wins" } else { "holds a draw" };
                let right = writer.cell(self.state.cell_of(choice), mover, MarkKind::Choice);
                (format!("{} {verb} with {right}, but the result of {played}", writer.name(mover)), None)
            }
            Some(Rival::Guessed(best)) => ("The result".to_owned(), Some(best)),
            None => ("The result".to_owned(), None),
        };
        let guessed = guess_sentence(&self.state, guess, best, &mut writer);
        let mut sentences = Vec::from_iter(near.map(|deed| format!("{played} {deed}.")));
        sentences.extend([format!("{subject} could not be proved in time."), guessed]);
        if !fits(&sentences) {
            sentences.remove(0);
        }
        writer.into_passage(sentences)
    }
}

impl MoveReview {
    /// The [guesses](Self::guess) in words, if there are any, after whichever result is proved. `names` are the first and
    /// the second player's.
    pub fn guess_in_words(&self, names: [&str; 2]) -> Option<String> {
        let state = self.before();
        let mut writer = Writer::new(*state, names);
        let guessed = guess_sentence(state, self.guess().or(self.best_guess())?, self.best_guess(), &mut writer);
        let (way, bounds) = match (self.guess(), self.best_guess()) {
            (None, _) => (state.cell_of(self.choice()).to_string(), self.played()),
            (_, None) => ("best play".to_owned(), self.best()),
            _ => return Some(guessed),
        };
        Some(format!("With {way}, {} {}. {guessed}", writer.name(self.player()), bounds.describe(state)))
    }
}
