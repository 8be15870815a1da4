//! Lines of bounded length from any bytes.

use std::fmt;
use std::io::{self, BufRead};

/// For commands and replies.
const MAX_LINE_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineFault {
    /// With the limit.
    TooLong(usize),
    NotUtf8,
}

impl fmt::Display for LineFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LineFault::TooLong(limit) => write!(f, "the line is longer than {} KiB", limit >> 10),
            LineFault::NotUtf8 => f.write_str("the line is not valid UTF-8"),
        }
    }
}

/// Gives each line without its end (LF, CRLF or CR), and its fault if it has one. A line that is too long comes as soon
/// as it passes the limit, and the rest of it is skipped.
pub struct LineReader<R> {
    reader: R,
    is_within_line: bool,
    after_carriage_return: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(reader: R) -> LineReader<R> {
        LineReader { reader, is_within_line: false, after_carriage_return: false }
    }

    pub fn get_mut(&mut self) -> &mut R {
        &mut self.reader
    }

    /// Offers `take` each whole line of the bytes that come next, without a copy, until it returns false for one.
    pub fn take_lines_while(&mut self, mut take: impl FnMut(&[u8]) -> bool) -> io::Result<()> {
        let bytes = self.reader.fill_buf()?;
        let mut used = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let is_rest_of_line_end = self.after_carriage_return && end == used && bytes[end] == b'\n';
            if !is_rest_of_line_end && !take(&bytes[used..end]) {
                break;
            }
            self.after_carriage_return = bytes[end] == b'\r';
            used = end + 1;
        }
        self.reader.consume(used);
        Ok(())
    }

    /// The next line, and whether its end has come. One of more than `limit` bytes comes in pieces, which end between
    /// characters, and in the same places however the bytes arrive.
    pub fn next_piece(&mut self, limit: usize) -> io::Result<Option<(Vec<u8>, bool)>> {
        let mut piece = Vec::new();
        loop {
            let bytes = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => return Ok((!piece.is_empty()).then_some((piece, true))),
                result => result?,
            };
            if std::mem::take(&mut self.after_carriage_return) && bytes[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let goes_on_with_character = bytes[0] & 0xC0 == 0x80 && piece.len() < limit + 4;
            if piece.len() > limit && !goes_on_with_character {
                return Ok(Some((piece, false)));
            }
            let bytes = &bytes[..bytes.len().min(limit.saturating_sub(piece.len()) + 1)];
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            piece.extend(&bytes[..end.unwrap_or(bytes.len())]);
            self.after_carriage_return = end.is_some_and(|end| bytes[end] == b'\r');
            let used = end.map_or(bytes.len(), |end| end + 1);
            self.reader.consume(used);
            if end.is_some() {
                return Ok(Some((piece, true)));
            }
        }
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<(String, Option<LineFault>)>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (bytes, has_ended) = match self.next_piece(MAX_LINE_BYTES).transpose()? {
                Ok(piece) => piece,
                Err(error) => return Some(Err(error)),
            };
            if !std::mem::replace(&mut self.is_within_line, !has_ended) {
                let too_long = (bytes.len() > MAX_LINE_BYTES).then_some(LineFault::TooLong(MAX_LINE_BYTES));
                let not_text = str::from_utf8(&bytes).is_err().then_some(LineFault::NotUtf8);
                return Some(Ok((String::from_utf8_lossy(&bytes).into_owned(), too_long.or(not_text))));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_and_faults_do_not_depend_on_the_buffer() {
        let bytes = [b"a\r\nb\rc\n\n\xff\n", &[b'x'; 3 * MAX_LINE_BYTES][..], b"\r\nend"].concat();
        for capacity in [1, 2, 7, 1 << 20] {
            let lines = LineReader::new(io::BufReader::with_capacity(capacity, &bytes[..]));
            let read: Vec<_> = lines.map(Result::unwrap).map(|(text, fault)| fault.map_or(Ok(text), Err)).collect();
            let text = |text: &str| Ok(text.to_owned());
            assert_eq!(
                read,
                [
                    text("a"),
                    text("b"),
                    text("c"),
                    text(""),
                    Err(LineFault::NotUtf8),
                    Err(LineFault::TooLong(MAX_LINE_BYTES)),
                    text("end")
                ]
            );
        }
    }
}
