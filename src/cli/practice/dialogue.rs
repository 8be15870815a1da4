//! The dialogue in which a person looks for moves: in a puzzle, an exercise or the drill.

use std::time::Duration;

use anyhow::{Context, Result};
use fourline_core::DEFAULT_MEGABYTES;
use fourline_core::text::quoted;

use crate::cli::common::showing;
use crate::cli::console::Console;
use crate::cli::screen::Screen;
use crate::cli::stepwise::StepwiseAdvice;
use crate::{Analysis, Analyzer, Attempt, Budget, Drill, Explanation, Game, Notation, Response, State};

/// For one explanation. It matters only on large boards.
const TIME: Duration = Duration::from_secs(2);
const HELP: &str = "Type a move. Or hint, for help in three steps; more, for the detail of an answer; skip; or quit.";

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
}

impl Dialogue {
    pub fn new(is_ascii: bool) -> Result<Dialogue> {
        Ok(Dialogue {
            screen: Screen::new(is_ascii),
            analyzer: Analyzer::new(DEFAULT_MEGABYTES)?,
            console: Console::new()?,
            advice: StepwiseAdvice::default(),
        })
    }

    pub fn say(&self, text: &str) -> Result<()> {
        Ok(self.screen.say(self.screen.wrap(text))?)
    }

    /// Asks for moves until the task ends.
    pub fn set(&mut self, task: &mut dyn Task) -> Result<Ending> {
        self.advice = StepwiseAdvice::default();
        self.screen.say(self.screen.board(task.game()))?;
        loop {
            let state = *task.game().state();
            let symbol = self.screen.symbols(state.rules())[state.side_to_move().index()];
            let Some(line) = self.console.ask(&format!("{symbol} to move> "))? else { return Ok(Ending::Quit) };
            match line.trim().to_lowercase().as_str() {
                "quit" | "exit" | "q" => return Ok(Ending::Quit),
                "" | "help" | "?" => self.say(HELP)?,
                "board" => self.screen.say(self.screen.board(task.game()))?,
                "more" | "why" => self.screen.say(self.advice.next_step(self.screen))?,
                "hint" => self.hint(task)?,
                "skip" => {
                    let right = task.reveal(&mut self.analyzer.within(&Budget::default()));
                    right.map_or(Ok(()), |right| self.explain(&state, right))?;
                    return Ok(Ending::Skipped);
                }
                word => match state.parse_move(word) {
                    Ok(choice) if self.try_move(task, choice)? == Response::Finished => return Ok(Ending::Finished),
                    Ok(_) => {}
                    Err(cause) => self.say(&format!("Sorry, you cannot play {}: {cause}. {HELP}", quoted(word)))?,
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
        let before = *task.game().state();
        let response = task.play(choice, &mut self.analyzer.within(&Budget::default()))?;
        match response {
            Response::Wrong => {
                self.explain(&before, choice)?;
                self.say("Not that one. Try again, or type hint.")?;
            }
            Response::Reply(reply) => {
                let after = before.play(choice)?;
                let symbol = self.screen.symbols(after.rules())[after.side_to_move().index()];
                self.say(&format!(
                    "Right. {symbol} replies {}.",
                    after.write_move(reply, Notation::plain(after.rules()))
                ))?;
                self.screen.say(self.screen.board(task.game()))?;
                self.advice = StepwiseAdvice::default();
            }
            Response::Finished => self.explain(&before, choice)?,
        }
        Ok(response)
    }

    fn hint(&mut self, task: &mut dyn Task) -> Result<()> {
        let state = *task.game().state();
        let Some(right) = task.reveal(&mut self.analyzer.within(&Budget::default())) else { return Ok(()) };
        let find = || explanation(&mut self.analyzer, &state, right)?.hint().context("there is no move to hint at");
        Ok(self.screen.say(self.advice.next_hint(&state, find)?)?)
    }

    fn explain(&mut self, state: &State, choice: usize) -> Result<()> {
        // After a wrong move, the better one would give the answer away. A right one is no mistake for being slow.
        let explanation = explanation(&mut self.analyzer, state, choice)?.without_better();
        Ok(self.screen.say(self.advice.begin(&explanation, self.screen))?)
    }
}

fn explanation(analyzer: &mut Analyzer, state: &State, choice: usize) -> Result<Explanation> {
    Ok(showing("thinking", || analyzer.within(&Budget::default().time(TIME)).explain_move(state, choice))?)
}
