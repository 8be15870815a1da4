//! A file as text, in UTF-8 or UTF-16, with any line ends.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fourline_core::clock::Instant;
use fourline_core::text::items::is_comment;
use fourline_files::LineFault;

use super::inflow::Inflow;

/// The longest line, and the most that one record may take over several lines.
pub(super) const MAX_RECORD_BYTES: usize = 1 << 20;

pub struct TextFile {
    name: String,
    inflow: Inflow,
    /// Whether reading may have to wait, as for a pipe or a keyboard.
    may_wait: bool,
    decoder: encoding_rs::Decoder,
    after_carriage_return: bool,
    has_ended: bool,
    /// What has been decoded, with `\n` for every line end. It is used up to `at`.
    text: String,
    at: usize,
    /// There is no line end from `at` to here.
    searched: usize,
    lines_ended: usize,
    /// The line on which the text that was taken last began.
    line_number: usize,
}

fn is_padding(c: char) -> bool {
    (c.is_whitespace() && c != '\t') || matches!(c, '\u{feff}' | '\u{1a}' | '\u{200b}')
}

impl TextFile {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<TextFile> {
        fourline_files::note_input(path)?;
        if path == Path::new("-") {
            return Ok(TextFile::of_pipe("standard input", io::stdin()));
        }
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(TextFile { may_wait: !path.is_file(), ..TextFile::new(&path.to_string_lossy(), file) })
    }

    pub(super) fn of_pipe(name: &str, source: impl Read + Send + 'static) -> TextFile {
        TextFile { may_wait: true, ..TextFile::new(name, source) }
    }

    /// For a source that never waits.
    pub fn new(name: &str, source: impl Read + Send + 'static) -> TextFile {
        TextFile {
            name: name.to_owned(),
            inflow: Inflow::Direct(Box::new(source)),
            may_wait: false,
            // A byte order mark turns it to UTF-16. Bytes that are not UTF-8 do no harm in a title or a comment.
            decoder: encoding_rs::UTF_8.new_decoder(),
            after_carriage_return: false,
            has_ended: false,
            text: String::new(),
            at: 0,
            searched: 0,
            lines_ended: 0,
            line_number: 0,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn line_number(&self) -> usize {
        self.line_number
    }

    /// The file and the line that was read last, for messages.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.name, self.line_number)
    }

    /// The text that is at hand and not yet taken.
    pub(super) fn ahead(&self) -> &str {
        &self.text[self.at..]
    }

    /// Adds to what is [`ahead`](Self::ahead). Returns false if the file had already ended.
    pub(super) fn read_more(&mut self) -> Result<bool> {
        if self.has_ended {
            return Ok(false);
        }
        let chunk = self.inflow.next_chunk().with_context(|| format!("cannot read {}", self.name))?;
        self.has_ended = chunk.is_empty();
        let mut decoded = String::with_capacity(self.decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default());
        let _ = self.decoder.decode_to_string(&chunk, &mut decoded, self.has_ended);

        self.text.drain(..self.at);
        self.searched -= std::mem::take(&mut self.at);
        let fresh = decoded.strip_prefix('\n').filter(|_| self.after_carriage_return).unwrap_or(&decoded);
        self.text += &fresh.replace("\r\n", "\n").replace('\r', "\n");
        self.after_carriage_return = decoded.chars().last().map_or(self.after_carriage_return, |last| last == '\r');
        Ok(true)
    }

    /// Takes the next `bytes` of what is ahead.
    pub(super) fn take(&mut self, bytes: usize) -> &str {
        let taken = &self.text[self.at..self.at + bytes];
        self.line_number = self.lines_ended + 1;
        self.lines_ended += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.at += bytes;
        self.searched = self.searched.max(self.at);
        taken
    }

    /// The length of the line that is ahead, if its end is at hand.
    fn line_length(&mut self) -> Option<usize> {
        let found = self.text[self.searched..].find('\n');
        self.searched = found.map_or(self.text.len(), |length| self.searched + length);
        found.map(|_| self.searched - self.at)
    }

    /// Makes [`is_ready`](Self::is_ready) tell the truth about a pipe. Until then, every line is worth waiting for.
    pub(super) fn watch(&mut self) -> Result<()> {
        if self.may_wait { self.inflow.watch().with_context(|| format!("cannot read {}", self.name)) } else { Ok(()) }
    }

    /// Whether [`read_more`](Self::read_more) is worth its wait.
    pub(super) fn has_more_at_hand(&mut self) -> bool {
        self.inflow.comes_within(Duration::ZERO)
    }

    /// Whether the next line is at hand, or comes by the `deadline`. Some bytes are not enough: they may be the start of a
    /// line whose writer is waiting, or only the rest of a line end.
    pub(super) fn is_ready(&mut self, deadline: Instant) -> Result<bool> {
        while !self.has_whole_line() {
            if !self.inflow.comes_within(deadline.saturating_duration_since(Instant::now())) {
                return Ok(false);
            }
            self.read_more()?;
        }
        Ok(true)
    }

    /// Whether there is no more to read of the line that is ahead.
    fn has_whole_line(&mut self) -> bool {
        self.line_length().is_some() || self.has_ended || self.ahead().len() > MAX_RECORD_BYTES
    }

    /// The next line, trimmed and not taken. Of one that is too long, only the start.
    pub(super) fn peek_line(&mut self) -> Result<Option<&str>> {
        while !self.has_whole_line() {
            self.read_more()?;
        }
        let line = &self.text[self.at..self.searched];
        Ok((self.at < self.text.len()).then(|| line.trim_matches(is_padding)))
    }

    /// Takes the spaces at the start of the line that was peeked at.
    pub(super) fn skip_indentation(&mut self) {
        let line = &self.text[self.at..self.searched];
        self.take(line.len() - line.trim_start_matches(|c| is_padding(c) || c == '\t').len());
    }

    /// The next line, trimmed.
    pub fn next_line(&mut self) -> Result<Option<Result<String, LineFault>>> {
        let Some(line) = self.peek_line()?.map(str::to_owned) else { return Ok(None) };
        let is_too_long = self.searched - self.at > MAX_RECORD_BYTES;
        while self.line_length().is_none() && !self.has_ended {
            self.take(self.ahead().len());
            self.read_more()?;
        }
        let length = self.line_length().map_or(self.ahead().len(), |length| length + 1);
        self.take(length);
        Ok(Some(if is_too_long { Err(LineFault::TooLong(MAX_RECORD_BYTES)) } else { Ok(line) }))
    }

    /// The next line that is not blank or a comment. One that is too long is an error.
    pub fn next_content(&mut self) -> Result<Option<String>> {
        while let Some(line) = self.next_line()? {
            match line.as_deref().map(str::trim) {
                Ok(text) if text.is_empty() || is_comment(text) => {}
                Ok(text) => return Ok(Some(text.to_owned())),
                Err(fault) => bail!("{}: {fault}", self.place()),
            }
        }
        Ok(None)
    }
}
