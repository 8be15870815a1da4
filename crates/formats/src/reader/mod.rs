//! Any file of positions or games. `docs/files.md` states the contract, and these modules keep it in this order:
//!
//! | Module | Job |
//! |---|---|
//! | `text` | Bytes to numbered lines |
//! | `start`, `header_line` | The file's kind and its header, from its first lines |
//! | `lines`, `table`, `json` | Lines to rows of fields |
//! | `row`, `unnamed`, `extent` | One row to its position. It sees no other row, and no clock |
//! | `shortcut` | The same for the plainest rows, straight from their bytes |
//! | `output` | Gives each entry out, or stops the run at a row that another convention would read |

mod claims;
mod extent;
mod fields;
mod header;
mod header_line;
mod heading;
mod json;
mod kaggle;
mod lines;
mod output;
mod row;
mod shortcut;
mod start;
mod stated;
mod table;
mod text;
mod unnamed;

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use fourline_core::Game;
use fourline_core::text::pgn::PgnReader;

pub(crate) use header::names_position;
pub use output::OtherReading;
use output::Output;
use start::Kind;
pub use text::{Bracketed, Text};

use crate::{Entry, ReadOptions, pgn};

/// A file that is read at leisure still comes in batches of about this many rows.
const BATCH_ROWS: usize = 2048;

/// Where positions are read from.
pub struct Input {
    name: String,
    source: Source,
}

enum Source {
    Regular(File),
    /// It can be read only once.
    Stream(Box<dyn Read>),
}

/// Calls `before` ahead of each read, which may have to wait for a writer who in turn waits for an answer.
struct Prompt<R, F>(R, F);

impl<R: Read, F: Fn() -> Result<()>> Read for Prompt<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Input> {
        if path == Path::new("-") {
            let source =
                fourline_files::standard_input_file().map_or(Source::Stream(Box::new(io::stdin())), Source::Regular);
            return Ok(Input { name: "standard input".to_owned(), source });
        }
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let source = if path.is_file() { Source::Regular(file) } else { Source::Stream(Box::new(file)) };
        Ok(Input { name: path.to_string_lossy().into_owned(), source })
    }

    pub fn of_stream(name: &str, source: impl Read + 'static) -> Input {
        Input { name: name.to_owned(), source: Source::Stream(Box::new(source)) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn into_source(self) -> Box<dyn Read> {
        match self.source {
            Source::Regular(file) => Box::new(file),
            Source::Stream(stream) => stream,
        }
    }

    /// For a reader of lines or objects that are not positions.
    pub fn into_text(self) -> Text<'static> {
        Text::new(&self.name.clone(), self.into_source())
    }

    /// Reads a regular file ahead, and counts its rows. It fails only with an [`OtherReading`]: other faults are left
    /// for the real reading to find in their turn. A stream is not touched, and has no count.
    pub fn check(&mut self, options: &ReadOptions) -> Result<Option<u64>> {
        let Source::Regular(file) = &mut self.source else { return Ok(None) };
        let start = file.stream_position()?;
        let output = Output::new(&self.name, None);
        let outcome = read_rows(Text::new(&self.name, &*file), options, &output);
        file.seek(SeekFrom::Start(start))?;
        outcome.err().filter(|error| error.is::<OtherReading>()).map_or(Ok(Some(output.rows.get())), Err)
    }

    /// Gives `take` every row, good or bad, before any wait for more. The outer error is that of `take`. The inner one
    /// says why the file could not be read to its end.
    pub fn read_batches(self, options: &ReadOptions, take: impl FnMut(&[Entry]) -> Result<()>) -> Result<Result<()>> {
        let batch = RefCell::new(Vec::new());
        let take = RefCell::new(take);
        let refusal = RefCell::new(None);
        let give_batch = || {
            let mut batch = batch.borrow_mut();
            let given = if batch.is_empty() { Ok(()) } else { take.borrow_mut()(&batch) };
            batch.clear();
            given.map_err(|error| refusal.replace(Some(error))).map_err(|_| anyhow!("no more is wanted"))
        };
        let add = |entry| {
            batch.borrow_mut().push(entry);
            if batch.borrow().len() < BATCH_ROWS { Ok(()) } else { give_batch() }
        };
        let name = self.name.clone();
        let output = Output::new(&name, Some(&add));
        let outcome = read_rows(Text::new(&name, Prompt(self.into_source(), &give_batch)), options, &output);
        let _ = give_batch();
        refusal.take().map_or(Ok(outcome), Err)
    }

    /// Gives `take` each game with its entry, for files in which a bad one is the end of the matter.
    pub fn read_games(
        mut self,
        options: &ReadOptions,
        mut take: impl FnMut(&Game, &Entry) -> Result<()>,
    ) -> Result<()> {
        self.check(options)?;
        let name = self.name.clone();
        let take_one = &mut |entry: &Entry| match &entry.game {
            Ok(game) => take(game, entry),
            Err(cause) => Err(anyhow!("{name}, line {}: {cause}", entry.line)),
        };
        self.read_batches(options, |batch| batch.iter().try_for_each(&mut *take_one))?
    }
}

fn read_rows(mut text: Text, options: &ReadOptions, output: &Output) -> Result<()> {
    match start::read(&mut text, options, output)? {
        Kind::Lines(heading) => lines::read(&mut text, heading.as_ref(), options, output),
        Kind::Table(delimiter, heading) => table::read(&mut text, delimiter, &heading, options, output),
        Kind::Pgn => read_pgn(&mut text, options, output),
    }?;
    if output.rows.get() == 0 {
        output.note(format_args!("{} has no positions", output.name));
    }
    Ok(())
}

fn read_pgn(text: &mut Text, options: &ReadOptions, output: &Output) -> Result<()> {
    let mut reader = PgnReader::default();
    let mut number = 0;
    let mut has_ended = false;
    while !has_ended {
        match text.take()? {
            Some(line) if !line.is_whole => output.bad_row(line.number, text.skip_rest_of_line()?)?,
            Some(line) => {
                number = line.number;
                reader.read_line(line.content());
            }
            None => {
                has_ended = true;
                reader.finish();
            }
        }
        for game in reader.games.drain(..) {
            output.give(number, options, |options| Ok(claims::of_game(pgn::read_entry(&game, options), options)))?;
        }
    }
    Ok(())
}

/// Reads a position that is an argument of a command, with the advice that it would get in a file.
pub fn read_position(text: &str, options: &ReadOptions) -> Result<Game> {
    let fields = [fields::Field::quoted(text)];
    let entry = output::settle(options, |options| row::Row::unnamed(&fields).entry(options))?;
    entry.game.map_err(anyhow::Error::msg)
}
