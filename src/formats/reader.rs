//! Any file of positions or games. Its first lines decide how the rest is read.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::cells::{Symbol, is_frame, read_row};
use super::entry::{Entry, ReadOptions};
use super::fields::{is_comment, split_fields};
use super::json::{self, Broken};
use super::lines::Lines;
use super::position_text::{is_digits, is_word, read_position};
use super::record::begins_record;
use super::table::{Header, Table};
use super::{TextFile, header, pgn};
use crate::rules::pgn::{PgnReader, begins_pgn};
use crate::rules::{Game, quoted};

/// More lines of prose than this are not a title.
const MAX_TITLE_LINES: usize = 10;

enum Kind {
    Lines(Lines),
    Table(Box<Table>),
    /// With what is left of an array.
    Json(TextFile, VecDeque<json::Object>),
    Pgn(TextFile, PgnReader),
}

pub(crate) struct Reader {
    kind: Kind,
    options: ReadOptions,
}

impl Reader {
    /// `-` is standard input.
    pub fn open(path: &Path, options: ReadOptions) -> Result<Reader> {
        Reader::new(TextFile::open(path)?, options)
    }

    pub fn new(mut file: TextFile, options: ReadOptions) -> Result<Reader> {
        let (mut titles, mut worded_header) = (0, None);
        let kind = loop {
            let Some(line) = file.next_line()? else {
                ensure!(titles == 0, "{} has no positions", file.name());
                break Kind::Lines(Lines::new(file, None));
            };
            let text = line.as_deref().unwrap_or("...").trim();
            let header = Header::read(line.as_deref().unwrap_or_default(), options);
            let is_header = header.is_some() && !text.starts_with('{') && !is_command(text, options);
            match header.filter(|header| is_header && header.is_needed() && (!is_comment(text) || header.is_numbered()))
            {
                Some(header) => break Kind::Table(Box::new(Table::new(file, header, options))),
                None if split_fields(text).is_empty() => continue,
                None => {}
            }
            let (is_json, is_pgn) = (begins_json(text, &mut file)?, begins_pgn(text, options.rules));
            if !is_json && !is_pgn && titles < MAX_TITLE_LINES && (is_header || is_title(text, options)) {
                log::warn!("{}: skipped {} as a title or header", file.place(), quoted(text));
                let words: Vec<&str> = text.split_whitespace().collect();
                worded_header = header::find(&words, &header::POSITION_NAMES[..5]).map(|column| (words.len(), column));
                titles += 1;
                continue;
            }
            file.put_back(line);
            break match (is_json, is_pgn) {
                (true, _) => Kind::Json(file, VecDeque::new()),
                (_, true) => Kind::Pgn(file, PgnReader::new(options.rules, options.numbering)),
                _ => Kind::Lines(Lines::new(file, worded_header)),
            };
        };
        Ok(Reader { kind, options })
    }

    pub fn file(&mut self) -> &mut TextFile {
        match &mut self.kind {
            Kind::Lines(Lines { file, .. }) | Kind::Json(file, _) | Kind::Pgn(file, _) => file,
            Kind::Table(table) => table.file(),
        }
    }

    /// Reads on by a line or by an entry, so that it never waits with an entry in hand. `None` at the end of the file.
    pub fn step(&mut self) -> Result<Option<Option<Entry>>> {
        let options = self.options;
        if let Kind::Pgn(_, reader) = &mut self.kind
            && let Some(game) = reader.games.pop_front()
        {
            return Ok(Some(Some(pgn::read_entry(game, options))));
        }
        if let Kind::Json(_, waiting) = &mut self.kind
            && let Some(object) = waiting.pop_front()
        {
            return Ok(Some(Some(json::read_entry(object, options))));
        }
        let line = self.file().next_line()?;
        Ok(Some(match (&mut self.kind, line) {
            (Kind::Pgn(_, reader), line @ (None | Some(Ok(_)))) => {
                line.iter().flatten().for_each(|line| reader.read_line(line));
                if line.is_none() {
                    reader.finish();
                }
                let entry = reader.games.pop_front().map(|game| pgn::read_entry(game, options));
                return Ok(line.map(drop).or(entry.as_ref().map(drop)).map(|()| entry));
            }
            (_, None) => return Ok(None),
            (_, Some(Err(fault))) => Some(Entry::new("...", Err(fault.to_string()))),
            (Kind::Lines(lines), Some(Ok(line))) => lines.read(&line, options)?,
            (Kind::Table(table), Some(Ok(line))) => table.read(line, options)?,
            (Kind::Json(..), Some(Ok(line))) if line.trim().is_empty() || is_comment(line.trim()) => None,
            (Kind::Json(file, waiting), Some(Ok(line))) => {
                match (begins_record(&line), json::read_objects(line, file)?) {
                    (_, Ok(objects)) => {
                        waiting.extend(objects);
                        waiting.pop_front().map(|object| json::read_entry(object, options))
                    }
                    // That is what a killed match leaves.
                    (true, Err(Broken::CutShort)) => {
                        log::warn!("{}: the last game is cut short, and is left out", file.place());
                        None
                    }
                    (_, Err(broken)) => Some(Entry::failed(broken)),
                }
            }
        }))
    }

    /// The next game with its entry, for files in which a bad one is the end of the matter.
    pub fn next_game(&mut self) -> Result<Option<(Game, Entry)>> {
        while let Some(entry) = self.step()? {
            if let Some(entry) = entry {
                let game = entry.game.clone().map_err(|cause| anyhow!("{}: {cause}", self.file().place()))?;
                return Ok(Some((game, entry)));
            }
        }
        Ok(None)
    }
}

/// A PGN may begin with a brace too, for a comment.
fn begins_json(line: &str, file: &mut TextFile) -> Result<bool> {
    let inside = line.strip_prefix('[').map_or(line, str::trim_start).strip_prefix('{').map(str::trim_start);
    let mut is_json = inside.is_some_and(|inside| inside.starts_with(['"', '}']));
    if inside == Some("") || line == "[" {
        file.next_if(|next| {
            is_json = next.trim_start().starts_with(['"', '}', '{']);
            None::<()>
        })?;
    }
    Ok(is_json)
}

/// Whether a line such as `moves,4453` or `position startpos` holds a position, though it begins like a header.
fn is_command(line: &str, options: ReadOptions) -> bool {
    let fields = split_fields(line);
    let is_position = |text: &str| {
        (text.contains(|c: char| c.is_ascii_digit()) && text.len() > 2 || is_word(text, &["startpos"]))
            && read_position(text, options).game.is_ok()
    };
    fields.first().is_some_and(|first| is_word(first.text, &["position", "fen", "moves"]))
        && fields.get(1).is_some_and(|second| is_position(second.text))
}

/// A title is prose. A word that is mostly moves is a position, perhaps mistyped, and so is a row with one further on.
fn is_title(line: &str, options: ReadOptions) -> bool {
    let (fields, width) = (split_fields(line), options.rules.shape().0);
    let (first, second) = (fields[0].text, fields.get(1).map_or("", |field| field.text));
    let is_moves = |word: &str| {
        let is_move =
            |c: &char| c.is_ascii_digit() || ('a'..).take(width).any(|column| c.eq_ignore_ascii_case(&column));
        4 * word.chars().filter(is_move).count() >= 3 * word.chars().count()
    };
    let is_prose =
        |word: &str| word.split(|c: char| !c.is_alphabetic()).any(|letters| letters.len() >= 2) && !is_moves(word);
    let is_capitalised =
        first.starts_with(char::is_uppercase) && !first.chars().skip(1).any(|c| c.is_uppercase() || c.is_ascii_digit());
    let opens_prose = (is_capitalised || first == "a")
        && (is_prose(second) || second.is_empty() && first.len() > 1 && read_position(first, options).game.is_err());
    let is_keyword = is_word(first, &["fen", "moves", "position"])
        && !second.is_empty()
        && (!is_prose(second) || second.contains('/') || is_word(second, &["startpos", "fen", "moves"]));
    let is_position = first.contains('/') && !first.contains(' ')
        || first.starts_with(['#', '[', '('])
        || first.starts_with(|c: char| c.is_ascii_digit())
        || strsim::damerau_levenshtein(&first.to_ascii_lowercase(), "startpos") <= 2;
    let is_row = fields.windows(2).any(|pair| {
        pair[0].separator != ' '
            && (is_digits(pair[1].text) || pair[1].text.contains('/'))
            && pair[1].text.len() >= 3
            && read_position(pair[1].text, options).game.is_ok()
    });
    let symbols = fields.iter().filter(|field| Symbol::read(field.text).is_some()).count();
    let is_board = read_row(line).is_some()
        || (symbols + 1 >= width && 2 * symbols > fields.len())
        || is_frame(line)
        || read_position(first, options).game.is_ok() && first.len() > 3 * options.rules.shape().1;
    (is_prose(first) || opens_prose) && !is_keyword && !is_position && !is_row && !is_board
}
