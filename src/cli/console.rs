//! The keyboard, or the pipe that stands in for it.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::Result;
use fourline_formats::{Input, Text};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::cli::common::print;

pub(super) struct Console {
    /// `None` unless both ends are a terminal.
    editor: Option<DefaultEditor>,
    /// Opened at the first read, since opening waits for input.
    pipe: Option<Text<'static>>,
}

impl Console {
    pub fn new() -> Result<Console> {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        Ok(Console { editor: is_terminal.then(DefaultEditor::new).transpose()?, pipe: None })
    }

    /// Whether a person is there to answer a question.
    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// `None` at the end of the input, or on Ctrl-C.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        let Some(editor) = &mut self.editor else {
            print(prompt.trim_end())?;
            let pipe = self.pipe.take().map_or_else(|| Input::open(Path::new("-")).map(Input::into_text), Ok)?;
            return self.pipe.insert(pipe).next_line();
        };
        match editor.readline(prompt) {
            Ok(line) => Ok(Some(editor.add_history_entry(&line).map(|_| line)?)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Ok(Some("?".to_owned())),
            Err(error) => Err(error.into()),
        }
    }
}
