//! A file as numbered lines, in UTF-8 or UTF-16, with any line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use fourline_files::{LineFault, LineReader};

use super::fields::{Nesting, is_comment};

/// The longest line, and the most that one row may take over several lines.
pub(super) const MAX_ROW_BYTES: usize = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;

pub struct Line {
    pub number: usize,
    pub text: String,
    /// False for a piece of a line that is too long. The next piece follows.
    pub is_whole: bool,
}

impl Line {
    /// Without the spaces at its ends, and without what editors and the joining of files leave there.
    pub fn content(&self) -> &str {
        self.text
            .trim_matches(|c: char| c.is_whitespace() && c != '\t' || matches!(c, '\u{feff}' | '\u{1a}' | '\u{200b}'))
    }

    /// Whether it is a comment, or has nothing but separators. Between bars, blanks are the empty cells of a drawing.
    pub fn holds_nothing(&self) -> bool {
        let rest = self.content().trim_start_matches([' ', '\t', ',', ';']);
        self.is_whole && (rest.is_empty() || is_comment(self.content().trim_start()))
    }
}

/// A list or an object, with the rest of the line on which it ends.
pub enum Bracketed {
    Whole(String),
    /// It breaks off at the end of a line, and something else begins on the next.
    Broken,
    /// The file ends within it.
    CutShort(String),
    /// None of it has been taken.
    TooLong,
}

pub struct Text<'a> {
    pub name: String,
    lines: LineReader<Box<dyn BufRead + 'a>>,
    /// The lines that have been looked at, and not yet taken.
    ahead: VecDeque<Line>,
    lines_ended: usize,
}

impl<'a> Text<'a> {
    pub fn new(name: &str, source: impl Read + 'a) -> Text<'a> {
        let mut source = BufReader::with_capacity(BUFFER_BYTES, source);
        // The decoder waits for three bytes, and someone who sends `4` may wait for its answer.
        let is_ascii = source.fill_buf().is_ok_and(|start| start.first().is_some_and(u8::is_ascii));
        let marked = if is_ascii { "\u{feff}" } else { "" }.as_bytes().chain(source);
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(marked);
        let lines = LineReader::new(Box::new(BufReader::with_capacity(BUFFER_BYTES, decoded)) as Box<dyn BufRead>);
        Text { name: name.to_owned(), lines, ahead: VecDeque::new(), lines_ended: 0 }
    }

    fn read_line(&mut self) -> Result<Option<Line>> {
        let piece = self.lines.next_piece(MAX_ROW_BYTES).with_context(|| format!("cannot read {}", self.name))?;
        Ok(piece.map(|(bytes, is_whole)| {
            let number = self.lines_ended + 1;
            self.lines_ended += usize::from(is_whole);
            // Bytes that are not UTF-8 do no harm in a title or a comment, and are no position.
            let text =
                String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
            Line { number, text, is_whole }
        }))
    }

    /// The line that follows `index` others. It is not taken.
    pub fn peek(&mut self, index: usize) -> Result<Option<&Line>> {
        while self.ahead.len() <= index
            && let Some(line) = self.read_line()?
        {
            self.ahead.push_back(line);
        }
        Ok(self.ahead.get(index))
    }

    pub fn take(&mut self) -> Result<Option<Line>> {
        if self.ahead.is_empty() { self.read_line() } else { Ok(self.ahead.pop_front()) }
    }

    /// Offers `take` the number and the bytes of each line that is at hand, until it returns false for one.
    pub(super) fn take_while(&mut self, mut take: impl FnMut(usize, &[u8]) -> Result<bool>) -> Result<()> {
        let mut outcome = Ok(true);
        if self.ahead.is_empty() {
            let name = &self.name;
            let read = self.lines.take_lines_while(|line| {
                outcome = take(self.lines_ended + 1, line);
                self.lines_ended += usize::from(matches!(outcome, Ok(true)));
                matches!(outcome, Ok(true))
            });
            read.with_context(|| format!("cannot read {name}"))?;
        }
        outcome.map(drop)
    }

    /// The next line's content, or what is wrong with it.
    pub fn next_line(&mut self) -> Result<Option<String>> {
        match self.take()? {
            Some(line) if !line.is_whole => Ok(Some(self.skip_rest_of_line()?.to_string())),
            line => Ok(line.map(|line| line.content().to_owned())),
        }
    }

    /// Takes lines that have been looked at, and joins them.
    pub(super) fn take_joined(&mut self, count: usize) -> String {
        self.ahead.drain(..count).map(|line| line.content().to_owned()).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn put_back(&mut self, line: Line) {
        self.ahead.push_front(line);
    }

    /// After a piece of a line has been taken. Gives the cause for which that line is no row.
    pub(super) fn skip_rest_of_line(&mut self) -> Result<LineFault> {
        while self.take()?.is_some_and(|piece| !piece.is_whole) {}
        Ok(LineFault::TooLong(MAX_ROW_BYTES))
    }

    /// Takes the list or the object with which the next line begins.
    pub fn take_bracketed(&mut self) -> Result<Bracketed> {
        let mut nesting = Nesting::default();
        let (mut count, mut bytes) = (0, 0);
        let (mut first, mut last) = (None, '[');
        while let Some(line) = self.peek(count)? {
            let content = line.content().trim();
            // A row that was cut short must not take the next with it.
            let is_next_object = first == Some('{') && line.text.starts_with('{');
            let goes_on = "[({,:".contains(last) && !is_next_object
                || line.text.chars().next().is_none_or(|c| c.is_whitespace() || "])},".contains(c))
                || first == Some('[') && last == ']' && content.starts_with('[');
            if !goes_on || nesting.is_in_string {
                self.take_joined(count);
                return Ok(Bracketed::Broken);
            }
            (count, bytes) = (count + 1, bytes + line.text.len() + 1);
            if bytes > MAX_ROW_BYTES {
                return Ok(Bracketed::TooLong);
            }
            if content.bytes().any(|byte| nesting.closes_at(byte)) {
                return Ok(Bracketed::Whole(self.take_joined(count)));
            }
            first = first.or(content.chars().next());
            last = content.chars().last().unwrap_or(last);
        }
        Ok(Bracketed::CutShort(self.take_joined(count)))
    }
}

/// Gives a library the lines of a [`Text`], and in one read never more than one, so that it cannot read ahead.
pub(super) struct Feed<'t, 'a, F> {
    pub text: &'t mut Text<'a>,
    /// It sees each line first, and may change or refuse it.
    pub on_line: F,
    line: Line,
    used: usize,
}

impl<'t, 'a, F: FnMut(Option<&mut Line>) -> io::Result<()>> Feed<'t, 'a, F> {
    pub fn new(text: &'t mut Text<'a>, on_line: F) -> Self {
        Feed { text, on_line, line: Line { number: 0, text: String::new(), is_whole: true }, used: 0 }
    }

    /// Whether anything but spaces is left of the present line.
    pub fn is_within_line(&self) -> bool {
        !self.line.is_whole || self.line.text.as_bytes()[self.used..].iter().any(|byte| !byte.is_ascii_whitespace())
    }
}

impl<F: FnMut(Option<&mut Line>) -> io::Result<()>> Read for Feed<'_, '_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.used == self.line.text.len() {
            let mut next = self.text.take().map_err(io::Error::other)?;
            (self.on_line)(next.as_mut())?;
            let Some(mut line) = next else { return Ok(0) };
            line.text.extend(line.is_whole.then_some('\n'));
            (self.line, self.used) = (line, 0);
        }
        let count = (&self.line.text.as_bytes()[self.used..]).read(buffer)?;
        self.used += count;
        Ok(count)
    }
}
