//! Files with one position a line, perhaps followed by its score.

use anyhow::Result;

use super::TextFile;
use super::fields::{Field, split_fields};
use crate::rules::{Game, Numbering, Rules, quoted};

/// More lines of prose than this are not a title.
const MAX_TITLE_LINES: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct ReadOptions {
    pub rules: Rules,
    pub numbering: Numbering,
    /// Whether a score follows each position.
    pub has_scores: bool,
}

impl ReadOptions {
    pub fn plain(rules: Rules) -> ReadOptions {
        ReadOptions { rules, numbering: Numbering::FromOne, has_scores: false }
    }
}

pub(crate) struct PositionLine {
    /// The position as written, without quotes, and packed if it was a list.
    pub text: String,
    /// The position with its score if scores were asked for, or the file, line and cause of an error.
    pub parsed: Result<(Game, Option<i32>), String>,
}

pub(crate) struct PositionReader {
    pub file: TextFile,
    options: ReadOptions,
    /// `None` once a position has been read.
    title_lines: Option<usize>,
    /// Where a header has put the position, and the score.
    columns: (usize, Option<usize>),
    /// Below a table's header, words are a bad position and not more of the title.
    is_in_table: bool,
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_exponent(text: &str) -> bool {
    text.split_once('+').is_some_and(|(number, exponent)| number.ends_with(['e', 'E']) && is_digits(exponent))
}

fn is_word(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// `text` without the decimals that a spreadsheet gives a whole number.
fn without_zero_decimals(text: &str) -> &str {
    text.split_once('.')
        .filter(|(_, decimals)| decimals.bytes().all(|byte| byte == b'0'))
        .map_or(text, |(whole, _)| whole)
}

impl PositionReader {
    pub fn new(file: TextFile, options: ReadOptions) -> PositionReader {
        PositionReader { file, options, title_lines: Some(0), columns: (0, None), is_in_table: false }
    }

    /// Reads one line, which may hold no position. `None` at the end of the file.
    pub fn read_line(&mut self) -> Result<Option<Option<PositionLine>>> {
        let Some(line) = self.file.next_line()? else {
            anyhow::ensure!(matches!(self.title_lines, None | Some(0)), "{} has no positions", self.file.name());
            return Ok(None);
        };
        let (text, parsed) = match line {
            Err(fault) => ("...".to_owned(), Err(fault.to_string())),
            Ok(line) => {
                let fields = split_fields(&line);
                if fields.is_empty() || self.skip_title(&line, &fields) {
                    return Ok(Some(None));
                }
                self.title_lines = None;
                self.parse(&fields)
            }
        };
        Ok(Some(Some(PositionLine { text, parsed: parsed.map_err(|cause| format!("{}: {cause}", self.file.place())) })))
    }

    /// The next position, for files in which a bad line is the end of the matter.
    pub fn next_position(&mut self) -> Result<Option<(Game, Option<i32>)>> {
        while let Some(line) = self.read_line()? {
            if let Some(line) = line {
                return line.parsed.map(Some).map_err(anyhow::Error::msg);
            }
        }
        Ok(None)
    }

    fn skip_title(&mut self, line: &str, fields: &[Field]) -> bool {
        let Some(count) = self.title_lines.filter(|&count| count < MAX_TITLE_LINES) else { return false };
        let is_prose = |field: &Field| {
            let longest_word = field.text.split(|c: char| !c.is_alphabetic()).map(str::len).max().unwrap_or(0);
            let is_position =
                field.text.contains('/') || Game::read(self.options.rules, field.text, self.options.numbering).is_ok();
            let is_move_letters = field
                .text
                .bytes()
                .all(|byte| usize::from(byte.to_ascii_lowercase().wrapping_sub(b'a')) < self.options.rules.shape().0);
            longest_word >= 2
                && !field.text.starts_with('#')
                && !is_position
                && !is_move_letters
                && !field.text.starts_with(|c: char| c.is_ascii_digit())
        };
        let column_named = |names: &[&str]| fields.iter().position(|field| is_word(field.text, names));
        let position_column = column_named(&["position", "positions", "pos", "moves", "fen", "sequence", "opening"]);
        let is_header = position_column.is_some()
            && fields
                .iter()
                .all(|field| !field.text.contains(|c: char| c.is_ascii_digit()) && !is_word(field.text, &["startpos"]));
        let starts_with_article = is_word(fields[0].text, &["a", "i"]) && fields.get(1).is_some_and(is_prose);
        let starts_with_keyword =
            is_word(fields[0].text, &["position", "fen", "moves"]) && self.parse(fields).1.is_ok();
        let is_title = starts_with_article || (is_prose(&fields[0]) && !starts_with_keyword);
        if !is_header && (self.is_in_table || !is_title) {
            return false;
        }
        if is_header && fields[0].separator != ' ' {
            self.columns = (position_column.unwrap_or(0), column_named(&["score", "value"]));
            self.is_in_table = fields.len() > 1;
        }
        log::warn!("{}: skipped {} as a title or header", self.file.place(), quoted(line));
        self.title_lines = Some(count + 1);
        true
    }

    fn parse(&self, all_fields: &[Field]) -> (String, Result<(Game, Option<i32>), String>) {
        let mut fields = all_fields.get(self.columns.0..).unwrap_or_default();
        while let [first, rest @ ..] = fields
            && ((first.text.is_empty() && self.columns.0 == 0) || is_word(first.text, &["position"]))
        {
            fields = rest;
        }
        if fields.first().is_none_or(|field| field.text.is_empty()) {
            return ("-".to_owned(), Err("the position is missing".to_owned()));
        }
        let (length, doubt) = self.position_length(fields);
        let text = self.join(&fields[..length]);
        let parsed = doubt.map_or(Ok(()), Err).and_then(|()| self.read_position(&text)).and_then(|history| {
            let score = match self.columns.1 {
                Some(column) => all_fields.get(column),
                None => fields[length..].iter().find(|field| !field.text.is_empty()),
            };
            Ok((history, self.options.has_scores.then(|| read_score(score)).transpose()?))
        });
        (text, parsed)
    }

    /// How many fields the position takes, and why that is in doubt, if it is.
    fn position_length(&self, fields: &[Field]) -> (usize, Option<String>) {
        let separator = fields[0].separator;
        let run = 1 + fields.iter().take_while(|field| field.separator == separator && separator != '\n').count();
        let run = &fields[..if fields[0].is_quoted { 1 } else { run }];
        if run[0].text.contains('/') || is_word(run[0].text, &["fen", "startpos", "moves"]) {
            return (if separator == ' ' { self.worded_length(run) } else { 1 }, None);
        }
        let singles = run.iter().take_while(|field| self.is_single_move(field.text)).count();
        let next = run.get(singles.max(1)).map_or("", |field| field.text);
        let could_be_move = |text: &str| self.options.rules.start().read_move(text, self.options.numbering).is_ok();
        match singles {
            0 | 1 if run[0].text.len() <= 3 && is_digits(run[0].text) && next.len() == 3 && is_digits(next) => {
                (2, Some("the digits look grouped in thousands; format the column as text".to_owned()))
            }
            0 | 1 if separator == ',' && has_exponent(next) => (2, None),
            0 | 1 => (1, None),
            2 if !is_digits(run[1].text) || (run.len() == 2 && fields.len() > 2) => (2, None),
            2 if self.options.has_scores || !could_be_move(run[1].text) => (1, None),
            2 => (
                2,
                Some(
                    "this could be two moves, or a position and its score; write the moves together, or use --check"
                        .to_owned(),
                ),
            ),
            _ if is_digits(next) => {
                (singles, Some(format!("{} could be more moves, or a score; write the moves together", quoted(next))))
            }
            _ => (singles, None),
        }
    }

    /// The length of `startpos` or a FEN, with the moves after it.
    fn worded_length(&self, run: &[Field]) -> usize {
        if run.iter().any(|field| is_word(field.text, &["moves"])) {
            return run.len() - usize::from(self.has_score_in(run));
        }
        let mut length = (1 + usize::from(is_word(run[0].text, &["fen"]))).min(run.len());
        let mut take = |count: usize, accepts: fn(&str) -> bool| {
            let found = run[length..].iter().take(count).filter(|field| accepts(field.text)).count() == count;
            length += if found { count } else { 0 };
            found
        };
        if !is_word(run[0].text, &["startpos"]) {
            take(1, |text| text.len() == 1 && text != "-" && !is_digits(text));
            if take(2, |text| text == "-") {
                take(2, is_digits);
            } else if length + 1 + usize::from(self.has_score_in(run)) == run.len() {
                length += usize::from(is_digits(run[length].text));
            }
        }
        length
    }

    /// Whether the last of these fields is the score.
    fn has_score_in(&self, run: &[Field]) -> bool {
        self.options.has_scores && run[run.len() - 1].separator == '\n'
    }

    fn is_single_move(&self, text: &str) -> bool {
        let square = text.strip_prefix(['P', 'p']).and_then(|rest| rest.strip_prefix('@')).unwrap_or(text);
        match square.strip_prefix(|c: char| c.is_ascii_alphabetic()) {
            Some(row) => row.is_empty() || is_digits(row),
            None => is_digits(text) && text.len() <= if self.options.rules.move_count() > 9 { 2 } else { 1 },
        }
    }

    fn join(&self, fields: &[Field]) -> String {
        let mut words: Vec<&str> = fields.iter().flat_map(|field| field.text.split([' ', ',', ';', '\t'])).collect();
        words.retain(|word| !word.is_empty());
        if words.iter().any(|word| word.contains('/')) {
            return words.join(" ");
        }
        let is_packable = |word: &&str| word.len() == 1 && (self.options.rules.move_count() <= 9 || !is_digits(word));
        let has_keyword = words.iter().any(|word| is_word(word, &["startpos", "moves"]));
        let text = words.join(if has_keyword {
            " "
        } else if words.iter().all(is_packable) {
            ""
        } else {
            ","
        });
        without_zero_decimals(&text).to_ascii_lowercase().replace("p@", "P@")
    }

    fn read_position(&self, text: &str) -> Result<Game, String> {
        let ReadOptions { rules, numbering, .. } = self.options;
        let is_rounded = is_digits(text)
            && text.len() > 16
            && text[15..].bytes().all(|byte| byte == b'0')
            && numbering == Numbering::FromOne;
        if is_rounded || has_exponent(text) {
            return Err("a spreadsheet has rounded the moves as if they were a number, and some are lost; format the column as text and enter them again".to_owned());
        }
        Game::read(rules, text, numbering).map_err(|error| {
            let counts_from_zero = numbering == Numbering::FromOne && error.0.contains("'0'");
            if counts_from_zero { format!("{error} (if they count from 0, use --zero-based)") } else { error.0 }
        })
    }
}

fn read_score(field: Option<&Field>) -> Result<i32, String> {
    let text = field.ok_or("there is no score after the position")?.text;
    let number = text.replace(['−', '–'], "-").replace(',', ".");
    without_zero_decimals(&number).parse().map_err(|_| format!("the score {} is not a whole number", quoted(text)))
}
