//! Opening a text file in whatever encoding it was saved.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::fields::is_comment;
use crate::line_reader::{LineFault, LineReader};

const BUFFER_BYTES: usize = 64 << 10;
/// The longest line, and the most that one entry may take over several lines.
pub(super) const MAX_ENTRY_BYTES: usize = 1 << 20;

pub(crate) struct TextFile {
    name: String,
    lines: LineReader<Box<dyn BufRead>>,
    line_number: usize,
    bytes_read: usize,
    /// The next line is the last.
    put_back: Vec<Result<String, LineFault>>,
}

impl TextFile {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<TextFile> {
        crate::user_file::note_input(path)?;
        if path == Path::new("-") {
            return TextFile::new("standard input", io::stdin());
        }
        TextFile::new(
            &path.to_string_lossy(),
            File::open(path).with_context(|| format!("cannot open {}", path.display()))?,
        )
    }

    pub fn new(name: &str, source: impl Read + 'static) -> Result<TextFile> {
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, source);
        let wide = match reader.fill_buf().with_context(|| format!("cannot read {name}"))? {
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                bail!("{name} is a spreadsheet or an archive; save it as CSV or text")
            }
            [0x1F, 0x8B, ..] => bail!("{name} is compressed; unpack it first"),
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] => bail!("{name} is not text in UTF-8 or UTF-16"),
            [0xFF, 0xFE, ..] | [_, 0, ..] => Some(encoding_rs::UTF_16LE),
            [0xFE, 0xFF, ..] | [0, _, ..] => Some(encoding_rs::UTF_16BE),
            _ => None,
        };
        let reader: Box<dyn BufRead> = match wide {
            Some(_) => Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(wide).build(reader))),
            None => Box::new(reader),
        };
        Ok(TextFile {
            name: name.to_owned(),
            lines: LineReader::with_limit(reader, MAX_ENTRY_BYTES),
            line_number: 0,
            bytes_read: 0,
            put_back: Vec::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn bytes_read(&self) -> usize {
        self.bytes_read
    }

    /// Of the line that was read last.
    pub fn line_number(&self) -> usize {
        self.line_number
    }

    /// The file and the line that was read last, for messages.
    pub fn place(&self) -> String {
        format!("{}, line {}", self.name, self.line_number)
    }

    /// Whether another line can be read without waiting.
    pub fn is_ready(&mut self) -> bool {
        !self.put_back.is_empty() || self.lines.is_ready()
    }

    /// The next line, trimmed. Bytes that are not UTF-8 are replaced, since they do no harm in a title or a comment.
    pub fn next_line(&mut self) -> Result<Option<Result<String, LineFault>>> {
        if let Some(line) = self.put_back.pop() {
            self.line_number += 1;
            return Ok(Some(line));
        }
        let line = self.lines.next().transpose().with_context(|| format!("cannot read {}", self.name))?;
        self.line_number += usize::from(line.is_some());
        self.bytes_read = self.bytes_read.saturating_add(line.as_ref().map_or(0, |(text, _)| text.len()));
        let is_padding = |c: char| (c.is_whitespace() && c != '\t') || matches!(c, '\u{feff}' | '\u{1a}' | '\u{200b}');
        Ok(line.map(|(text, fault)| match fault {
            Some(fault @ LineFault::TooLong(_)) => Err(fault),
            _ => Ok(text.trim_matches(is_padding).to_owned()),
        }))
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

    /// Takes the next line if `read` makes something of it.
    pub fn next_if<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Result<Option<(String, T)>> {
        let Some(line) = self.next_line()? else { return Ok(None) };
        if let Some(found) = line.as_deref().ok().and_then(read) {
            return Ok(line.ok().zip(Some(found)));
        }
        self.put_back(line);
        Ok(None)
    }

    /// Makes `line` the next one to be read.
    pub fn put_back(&mut self, line: Result<String, LineFault>) {
        self.line_number -= 1;
        self.put_back.push(line);
    }
}
