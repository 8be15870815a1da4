//! The commands that say something about the game, and change nothing.

use anyhow::{Context, Result, ensure};
use fourline_core::text::Numbering;
use fourline_formats::Details;

use super::session::{Session, written};
use crate::cli::common::{show_steps, showing};
use crate::cli::review::Reviewed;
use crate::{Analysis, Bounds, Budget, Game, Notation, Question, StopToken};

fn reviewed(game: &Game, analysis: &mut Analysis) -> Reviewed {
    Reviewed::new(game.clone(), Details::default(), Numbering::FromOne, analysis)
}

impl Session {
    fn budget(&self) -> Budget {
        Budget::default().time(self.time)
    }

    pub fn hint(&mut self) -> Result<String> {
        let state = self.state();
        let limits = self.limits();
        let budget = self.budget();
        self.advice.next_hint(&state, || {
            let report = self.engine.hint(state, &limits, &StopToken::default()).context("the game is over")?;
            let explanation =
                self.engine.analyzer().within(&budget).explain_without_plans(state, report.best_move())?;
            explanation.hint().context("there is no move to hint at")
        })
    }

    pub fn values(&mut self) -> String {
        let state = self.state();
        let budget = self.budget();
        let moves = self.engine.analyzer().within(&budget).move_bounds(state, Question::SCORE);
        let describe = |(choice, bounds): (usize, Option<Bounds>)| {
            bounds.map(|bounds| format!("{:>4}  {}\n", written(&state, choice), bounds.describe(state)))
        };
        moves.into_iter().enumerate().filter_map(describe).collect()
    }

    /// `choice` is a move as it was typed, or empty.
    pub fn why(&mut self, choice: &str) -> Result<String> {
        let state = self.state();
        let budget = self.budget();
        let mut analysis = self.engine.analyzer().within(&budget);
        let explanation = match choice {
            "" => analysis.explain(state),
            _ => analysis.explain_move(state, state.parse_move(choice).context("you cannot ask about that move")?)?,
        };
        Ok(self.advice.begin(&explanation, self.screen))
    }

    pub fn line(&mut self) -> Result<String> {
        let state = self.state();
        let budget = self.budget();
        ensure!(state.outcome().is_none(), "the game is over");
        let line = self.engine.analyzer().within(&budget).best_line(state);
        ensure!(!line.is_empty(), "no line could be proved in time");
        let ending = match Game::from_moves(state, line.iter().copied())?.state().outcome() {
            Some(outcome) => self.verdict(outcome),
            None => "The rest could not be proved in time.".to_owned(),
        };
        let moves = state.write_moves(&line, Notation::plain(state.rules())).join(" ");
        Ok(self.screen.wrap(&format!("Best play: {moves}. {ending}")))
    }

    pub fn review(&mut self) -> Result<String> {
        ensure!(!self.variations.game().moves().is_empty(), "there is no move to review");
        let budget = Budget::default().time_per_position(self.time);
        let [first, second] = self.symbols();
        let key = if first == "X" { String::new() } else { format!("X is {first}, and O is {second}.\n") };
        let mut analysis = self.engine.analyzer().within(&budget).watch(show_steps("moves"));
        let reviewed = reviewed(self.variations.game(), &mut analysis).with_guesses(&mut analysis);
        Ok(key + &reviewed.text(&mut analysis, self.screen.in_ascii()))
    }

    /// The moves of a finished game, and the last one that changed its result.
    pub fn recap(&mut self) -> String {
        let budget = self.budget();
        let review = || reviewed(self.variations.game(), &mut self.engine.analyzer().within(&budget));
        let reviewed = showing("looking for the turning point", review);
        let turn = match reviewed.review.turning_point().map(|row| reviewed.fault(row, self.symbols())) {
            Some(Some(fault)) => format!("The turning point: at {fault}"),
            Some(None) => "The turning point could not be proved in time.".to_owned(),
            None => "No move changed the result.".to_owned(),
        };
        format!("Moves: {}\n{}", reviewed.game.packed(), self.screen.wrap(&turn))
    }

    pub fn history(&self) -> String {
        let game = self.variations.game();
        let longest = self.variations.longest();
        let mut text = format!("Moves: {}", game.packed());
        if longest != game {
            text += &format!("\nWith redo: {}", longest.packed());
        }
        if !self.variations.left.is_empty() {
            text += "\nEarlier lines, to go back to with position MOVES:";
            text.extend(self.variations.left.iter().map(|line| format!("\n  {}", line.packed())));
        }
        text
    }
}
