//! The dialogue in which a person looks for moves: in a puzzle, an exercise or the drill.

use std::time::Duration;

use anyhow::{Context, Result};
use fourline_core::DEFAULT_MEGABYTES;

use crate::cli::common::showing;
use crate::cli::console::Console;
use crate::cli::screen::Screen;
use crate::cli::stepwise::StepwiseAdvice;
use crate::{Analysis, Analyzer, Attempt, Budget, Drill, Feedback, Game, Response, Tutor};

/// For one explanation. It matters only on large boards.
const TIME: Duration = Duration::from_secs(2);
const HELP: &str = "Type a move. Or hint, for help in three steps; more, for the detail of an answer; skip; or quit. \
    The last move is in brackets.";

/// What moves are looked for in.
pub(super) trait Task {
    fn game(&self) -> &Game;
    fn play(&mut self, choice: usize, analysis: &mut Analysis) -> Result<Response>;
    fn reveal(&mut self, analysis: &mut Analysis) -> Option<usize>;
}

impl Task for Attempt {
    fn game(&self) -> &Game {
        self.game()
    }

    fn play(&mut self, choice: usize, _: &mut Analysis) -> Result<Response> {
        Ok(self.play(choice)?)
    }

    fn reveal(&mut self, _: &mut Analysis) -> Option<usize> {
        self.reveal()
    }
}

impl Task for Drill {
    fn game(&self) -> &Game {
        self.game()
    }

    fn play(&mut self, choice: usize, analysis: &mut Analysis) -> Result<Response> {
        Ok(self.play(choice, analysis)?)
    }

    fn reveal(&mut self, analysis: &mut Analysis) -> Option<usize> {
        self.reveal(analysis)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Finished,
    Skipped,
    Quit,
}

pub(super) struct Dialogue {
    pub screen: Screen,
    pub analyzer: Analyzer,
    console: Console,
    advice: StepwiseAdvice,
    /// That of the task in hand.
    tutor: Tutor,
}

impl Dialogue {
    pub fn new(is_ascii: bool) -> Result<Dialogue> {
        Ok(Dialogue {
            screen: Screen::new(is_ascii),
            analyzer: Analyzer::new(DEFAULT_MEGABYTES)?,
            console: Console::new()?,
            advice: StepwiseAdvice::default(),
            tutor: Tutor::default(),
        })
    }

    pub fn say(&self, text: &str) -> Result<()> {
        Ok(self.screen.say(self.screen.wrap(text))?)
    }

    /// Asks for moves until the task ends.
    pub fn set(&mut self, task: &mut dyn Task, tutor: Tutor) -> Result<Ending> {
        self.tutor = tutor;
        self.advice.forget_hint();
        self.screen.say(self.screen.labelled_board(task.game()))?;
        loop {
            let state = *task.game().state();
            let symbol = self.screen.symbols(state.rules())[state.side_to_move().index()];
            let Some(line) = self.console.ask(&format!("{symbol} to move> "))? else { return Ok(Ending::Quit) };
            match line.trim().to_lowercase().as_str() {
                "quit" | "exit" | "q" => return Ok(Ending::Quit),
                "" | "help" | "?" => self.say(HELP)?,
                "board" => self.screen.say(self.screen.labelled_board(task.game()))?,
                "more" | "why" => self.screen.say(self.advice.next_step(self.screen))?,
                "hint" => self.hint(task)?,
                "skip" => {
                    let right = task.reveal(&mut self.analyzer.within(&Budget::default()));
                    right.map_or(Ok(()), |right| self.explain(task.game(), right, Response::Finished))?;
                    return Ok(Ending::Skipped);
                }
                word => match state.parse_move(word) {
                    Ok(choice) if self.try_move(task, choice)? == Response::Finished => return Ok(Ending::Finished),
                    Ok(_) => {}
                    Err(cause) => self.say(&format!("Sorry, you cannot play {cause}. {HELP}"))?,
                },
            }
        }
    }

    /// Lets a person read an answer, and its detail, before the next task scrolls it away. Returns false to quit.
    pub fn pause(&mut self) -> Result<bool> {
        while self.console.is_terminal() {
            match self
                .console
                .ask("Enter for the next, more or quit> ")?
                .map(|line| line.trim().to_lowercase())
                .as_deref()
            {
                None | Some("quit" | "exit" | "q") => return Ok(false),
                Some("more" | "why") => self.screen.say(self.advice.next_step(self.screen))?,
                Some(_) => break,
            }
        }
        Ok(true)
    }

    fn try_move(&mut self, task: &mut dyn Task, choice: usize) -> Result<Response> {
        let before = task.game().clone();
        let response = task.play(choice, &mut self.analyzer.within(&Budget::default()))?;
        match response {
            Response::Wrong => {
                self.explain(&before, choice, response)?;
                self.say("Not that one. Try again, or type hint.")?;
            }
            Response::Reply(reply) => {
                let after = before.state().play(choice)?;
                let symbol = self.screen.symbols(after.rules())[after.side_to_move().index()];
                let purpose = self.feedback(&before, choice, response)?.summary.text();
                self.say(&format!("Right. {purpose} {symbol} replies {}.", after.cell_of(reply)))?;
                self.screen.say(self.screen.labelled_board(task.game()))?;
                self.advice = StepwiseAdvice::default();
            }
            Response::Finished => self.explain(&before, choice, response)?,
        }
        Ok(response)
    }

    fn hint(&mut self, task: &mut dyn Task) -> Result<()> {
        let Some(right) = task.reveal(&mut self.analyzer.within(&Budget::default())) else { return Ok(()) };
        let mut analysis = self.analyzer.within(&Budget::default().time(TIME));
        let find = || {
            showing("thinking", || self.tutor.hint(task.game(), right, &mut analysis))
                .context("there is no move to hint at")
        };
        Ok(self.screen.say(self.advice.next_hint(task.game().state(), find)?)?)
    }

    fn explain(&mut self, game: &Game, choice: usize, response: Response) -> Result<()> {
        let Feedback { summary, steps, .. } = self.feedback(game, choice, response)?;
        Ok(self.screen.say(self.advice.begin_with(&summary, steps, self.screen))?)
    }

    fn feedback(&mut self, game: &Game, choice: usize, response: Response) -> Result<Feedback> {
        let names = self.screen.symbols(game.state().rules());
        let mut analysis = self.analyzer.within(&Budget::default().time(TIME));
        Ok(showing("thinking", || self.tutor.feedback(game, choice, response, names, &mut analysis))?)
    }
}
