//! Any file of positions or games. `docs/files.md` states all that it accepts.
//!
//! The file is cut into rows, and the rows get their meaning a batch at a time, so that no row is given while others show
//! that it may mean something else.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use fourline_core::Game;
use fourline_core::text::sides::{Opener, OpenerDoubt, Openers, as_if_one_began};
use fourline_core::text::symbols::Symbol;

use super::TextFile;
use super::entry::Entry;
use super::failure::Fault;
use super::meaning::Interpreter;
use super::options::ReadOptions;
use super::readings::advise;
use super::row::{Field, Origin, Row};
use super::rows::Rows;

const MOVER_OR_SECOND: &str = "if 1 is the side to move in every row, use --first mover; if 1 never begins, use --first 2; \
                               if either side may begin, add a column named player";

/// Errors which show that the rows without them may be misread too: the fault, whether most rows must have it,
/// and what follows.
const TELLING_FAULTS: [(Fault, bool, &str); 4] = [
    (Fault::WrongTurn, false, "The field for the turn may mean something else; rename it, or correct it"),
    (Fault::BrokenMoves, false, "The rows may not be games; perhaps each column is one"),
    (Fault::Misfit, true, "Most rows do not fit the header"),
    (Fault::Floating, true, "Most boards have such a disc, so the cells may be in another order"),
];

/// Why the rows cannot be trusted, with the line that shows it.
struct Refusal {
    line: usize,
    cause: String,
}

/// Reads batches of rows, and refuses them where they can be read in two ways.
struct Judge {
    interpreter: Interpreter,
    openers: Openers,
    /// Whether a position has been given.
    has_given: bool,
}

impl Judge {
    fn new(options: ReadOptions) -> Judge {
        Judge { interpreter: Interpreter::new(options), openers: Openers::default(), has_given: false }
    }

    fn read(&mut self, rows: &[Row]) -> Result<Vec<Entry>, Refusal> {
        let mut entries = self.interpreter.read(rows);
        self.check_cells_by_line(rows)?;
        self.check_other_readings(rows, &mut entries)?;
        self.check_openers(&mut entries)?;
        let has_position = entries.iter().any(|entry| entry.game.is_ok());
        if let Some(doubtful) =
            entries.iter().find(|entry| entry.fails_with(Fault::Doubt)).filter(|_| !has_position && rows.len() > 1)
        {
            return Err(refusal(doubtful, ""));
        }
        self.has_given |= has_position;
        Ok(entries)
    }

    /// NumPy saves a flat board with a cell on each line, and most of those are moves too.
    fn check_cells_by_line(&self, rows: &[Row]) -> Result<(), Refusal> {
        let (width, height) = self.interpreter.options.rules().shape();
        let cell =
            |row: &Row| row.fields.last().filter(|_| row.fields.len() <= 2).and_then(|field| Symbol::read(&field.text));
        let is_lone =
            |row: &Row| row.fields.len() == 1 || row.header.as_ref().is_some_and(|header| header.names[0].is_empty());
        let are_cells = rows.len() >= width * height && rows.iter().all(|row| cell(row).is_some() && is_lone(row));
        if are_cells && rows.iter().any(|row| cell(row) == Some(Symbol::EMPTY)) {
            return Err(Refusal {
                line: rows[0].line,
                cause: "each line has one cell; put a board's cells on one line".to_owned(),
            });
        }
        Ok(())
    }

    /// One bad row among several is a mistake in that row. More of them put the whole file in doubt.
    fn check_other_readings(&self, rows: &[Row], entries: &mut [Entry]) -> Result<(), Refusal> {
        let is_telling = |count: usize| rows.len() > 1 && (2 * count >= rows.len() || count > 1 && !self.has_given);
        if let Some(advice) = advise(rows, entries, &self.interpreter.options) {
            if is_telling(advice.rescued.len()) {
                return Err(refusal(
                    &entries[advice.rescued[0]],
                    &format!(". The whole file may mean something else: {}", advice.text),
                ));
            }
            for index in advice.rescued {
                if let Err(failure) = &mut entries[index].game {
                    failure.cause += &format!(" ({})", advice.text);
                }
            }
        }
        for (fault, needs_most, conclusion) in TELLING_FAULTS {
            let failed: Vec<&Entry> = entries.iter().filter(|entry| entry.fails_with(fault)).collect();
            let is_most = failed.len() > 1 && 2 * failed.len() > rows.len();
            if is_most || !needs_most && is_telling(failed.len()) {
                return Err(refusal(failed[0], &format!(". {conclusion}")));
            }
        }
        Ok(())
    }

    fn check_openers(&mut self, entries: &mut [Entry]) -> Result<(), Refusal> {
        let has_given_assumed = self.openers.assumed > 0 && self.openers.doubt().is_none();
        entries.iter().filter_map(|entry| entry.opener).for_each(|opener| self.openers.add(opener));
        let doubt = self.openers.doubt();
        if doubt == Some(OpenerDoubt::MoverOrSecond) && self.openers.assumed > 0 || doubt.is_some() && has_given_assumed
        {
            let is_telling = |entry: &&Entry| matches!(entry.opener, Some(Opener::Unexpected | Opener::Shown(_)));
            let line = entries.iter().find(is_telling).or(entries.first()).map_or(0, |entry| entry.line);
            let advice =
                if doubt == Some(OpenerDoubt::EitherSide) { "add a column named player" } else { MOVER_OR_SECOND };
            return Err(Refusal {
                line,
                cause: format!("1 did not begin every game, so the boards can be read in two ways: {advice}"),
            });
        }
        for entry in entries {
            let Ok(game) = &entry.game else { continue };
            let cause = match (entry.opener, doubt) {
                (Some(Opener::Assumed), Some(OpenerDoubt::EitherSide)) => {
                    "each side began some of the games, so equal counts do not show whose turn it is; add a column named player".to_owned()
                }
                (Some(Opener::Unexpected), Some(OpenerDoubt::MoverOrSecond)) => format!("{} ({MOVER_OR_SECOND})", as_if_one_began(game.state())),
                (Some(Opener::Unexpected), None) => as_if_one_began(game.state()),
                _ => continue,
            };
            entry.game = Err(cause.into());
            entry.text = "-".to_owned();
        }
        Ok(())
    }
}

fn refusal(entry: &Entry, more: &str) -> Refusal {
    Refusal {
        line: entry.line,
        cause: format!("{}{more}", entry.game.as_ref().err().map_or("", |failure| &failure.cause)),
    }
}

pub struct Reader {
    rows: Rows,
    judge: Judge,
    /// The rest of the batch, for those who take one game at a time.
    waiting: std::vec::IntoIter<Entry>,
    /// Of the game that was given last.
    line: usize,
}

impl Reader {
    /// `-` is standard input.
    pub fn open(path: &Path, options: ReadOptions) -> Result<Reader> {
        Reader::new(TextFile::open(path)?, options)
    }

    pub fn new(file: TextFile, options: ReadOptions) -> Result<Reader> {
        Ok(Reader {
            rows: Rows::new(file, &options)?,
            judge: Judge::new(options),
            waiting: Vec::new().into_iter(),
            line: 0,
        })
    }

    pub fn file_name(&self) -> &str {
        self.rows.file_name()
    }

    /// The file and the line of the game that was given last, for messages.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.file_name(), self.line)
    }

    /// The entries that are at hand, good and bad. There are none at the end of the file. An error is the end too.
    pub fn next_batch(&mut self) -> Result<Vec<Entry>> {
        let rows = self.rows.next_batch()?;
        let has_given = self.judge.has_given;
        self.judge.read(&rows).map_err(|Refusal { line, cause }| {
            let earlier = if has_given { ". What was read from the lines before may be wrong" } else { "" };
            anyhow!("{}, line {line}: {cause}{earlier}", self.file_name())
        })
    }

    /// The next game with its entry, for files in which a bad one is the end of the matter.
    pub fn next_game(&mut self) -> Result<Option<(Game, Entry)>> {
        if self.waiting.len() == 0 {
            self.waiting = self.next_batch()?.into_iter();
        }
        let Some(entry) = self.waiting.next() else { return Ok(None) };
        self.line = entry.line;
        match &entry.game {
            Ok(game) => Ok(Some((game.clone(), entry))),
            Err(cause) => bail!("{}: {cause}", self.place()),
        }
    }
}

/// Reads a position that is an argument of a command, with the advice that it would get in a file.
pub fn read_position(text: &str, options: ReadOptions) -> Result<Game> {
    let row = Row::new(Origin::Drawing, vec![Field::new(text, true)]);
    let entry = Judge::new(options)
        .read(&[row])
        .map_err(|refusal| refusal.cause)
        .and_then(|mut entries| entries.remove(0).game.map_err(|failure| failure.cause));
    entry.map_err(anyhow::Error::msg)
}
