//! The keyboard and the screen, or the pipes that stand in for them.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::formats::TextFile;
use crate::rules::Player;
use crate::rules::{Cell, Game, Numbering, Rules};

pub(super) struct Console {
    /// `None` unless both ends are a terminal.
    editor: Option<DefaultEditor>,
    /// Opened at the first read, since opening waits for input.
    pipe: Option<TextFile>,
    is_ascii: bool,
}

fn locale_is_utf8() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    locale.is_none_or(|locale| locale.to_ascii_lowercase().replace('-', "").contains("utf8"))
}

impl Console {
    pub fn new(is_ascii: bool) -> Result<Console> {
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        Ok(Console {
            editor: is_terminal.then(DefaultEditor::new).transpose()?,
            pipe: None,
            is_ascii: is_ascii || !locale_is_utf8(),
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// Colours are left out for a pipe, and under `NO_COLOR`.
    pub fn say(&self, text: impl std::fmt::Display) -> io::Result<()> {
        writeln!(anstream::stdout(), "{text}")
    }

    /// `None` at the end of the input, or on Ctrl-C.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        let Some(editor) = &mut self.editor else {
            self.say(prompt.trim_end())?;
            let pipe = self.pipe.take().map_or_else(|| TextFile::open(Path::new("-")), Ok)?;
            return Ok(self.pipe.insert(pipe).next_line()?.map(|line| line.unwrap_or_else(|fault| fault.to_string())));
        };
        match editor.readline(prompt) {
            Ok(line) => Ok(Some(editor.add_history_entry(&line).map(|_| line)?)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Ok(Some("?".to_owned())),
            Err(error) => Err(error.into()),
        }
    }

    /// The shapes differ, so that colour is never needed.
    pub fn symbol(&self, rules: Rules, player: Player) -> char {
        let symbols = if self.is_ascii || rules == Rules::TIC_TAC_TOE { ['X', 'O'] } else { ['●', '◇'] };
        symbols[player.index()]
    }

    /// The last move is in round brackets, and a winning line in square ones.
    pub fn show_board(&self, game: &Game) -> io::Result<()> {
        let state = game.state();
        let last = game.played().next_back().map(|(before, choice)| before.cell_of(choice));
        let winning = state.winning_cells();
        let draw = |column, row| {
            let Some(owner) = state.disc(column, row) else {
                return if self.is_ascii { " . " } else { " · " }.to_owned();
            };
            let style = Style::new().bold().fg_color(Some([AnsiColor::Red, AnsiColor::Yellow][owner.index()].into()));
            let (open, close) = match winning.contains(&Cell { column, row }) {
                true => ('[', ']'),
                false if last == Some(Cell { column, row }) => ('(', ')'),
                false => (' ', ' '),
            };
            format!("{open}{style}{}{style:#}{close}", self.symbol(state.rules(), owner))
        };
        self.say(format_args!("\n{}", state.diagram(Numbering::FromOne, draw)))
    }
}
