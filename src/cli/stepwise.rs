//! Advice that is given a step at a time.

use anyhow::Result;

use super::screen::Screen;
use crate::{Explanation, Hint, Passage, State};

#[derive(Default)]
pub(super) struct StepwiseAdvice {
    /// The detail of the latest explanation, and how much of it has been shown.
    steps: Vec<Passage>,
    steps_shown: usize,
    /// The latest hint, the position that it is for, and how much of it has been given.
    hint: Option<(State, Hint, usize)>,
}

impl StepwiseAdvice {
    /// Gives the summary, and keeps the steps.
    pub fn begin(&mut self, explanation: &Explanation, screen: Screen) -> String {
        let names = screen.symbols(explanation.state().rules());
        self.begin_with(&explanation.summary(names), explanation.steps(names), screen)
    }

    pub fn begin_with(&mut self, summary: &Passage, steps: Vec<Passage>, screen: Screen) -> String {
        self.steps = steps;
        self.steps_shown = 0;
        let offer = if self.steps.is_empty() { "" } else { "(Type more for the detail.)\n" };
        format!("\n{}\n{offer}", screen.passage(summary))
    }

    pub fn next_step(&mut self, screen: Screen) -> String {
        let Some(step) = self.steps.get(self.steps_shown) else {
            return if self.steps.is_empty() { "There is no detail to show." } else { "That was all." }.to_owned();
        };
        self.steps_shown += 1;
        format!("\n{}\n(Step {} of {}.)\n", screen.passage(step), self.steps_shown, self.steps.len())
    }

    pub fn forget_hint(&mut self) {
        self.hint = None;
    }

    /// The idea, then the area, and then the move. `find` is called once for a position.
    pub fn next_hint(&mut self, state: &State, find: impl FnOnce() -> Result<Hint>) -> Result<String> {
        let (hint, step) = match self.hint.take() {
            Some((known, hint, given)) if known == *state => (hint, given),
            _ => (find()?, 0),
        };
        let sentences = hint.sentences();
        let is_last = step + 1 == sentences.len();
        let text = format!("{}{}", sentences[step], if is_last { "" } else { "\n(Type hint again for more.)" });
        self.hint = Some((*state, hint, if is_last { step } else { step + 1 }));
        Ok(text)
    }
}
