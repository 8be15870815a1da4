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
    is_skipping: bool,
    after_carriage_return: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(reader: R) -> LineReader<R> {
        LineReader { reader, is_skipping: false, after_carriage_return: false }
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let bytes = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => return Ok((!line.is_empty()).then_some(line)),
                result => result?,
            };
            let start = usize::from(std::mem::take(&mut self.after_carriage_return) && bytes[0] == b'\n');
            let end = bytes[start..].iter().position(is_line_end).map(|length| start + length);
            if !self.is_skipping {
                line.extend(&bytes[start..end.unwrap_or(bytes.len())]);
            }
            self.after_carriage_return = end.is_some_and(|end| bytes[end] == b'\r');
            let used = end.map_or(bytes.len(), |end| end + 1);
            self.reader.consume(used);
            if self.is_skipping {
                self.is_skipping = end.is_none();
            } else if end.is_some() || line.len() > MAX_LINE_BYTES {
                self.is_skipping = end.is_none();
                return Ok(Some(line));
            }
        }
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = io::Result<(String, Option<LineFault>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let decode = |bytes: Vec<u8>| {
            let too_long = (bytes.len() > MAX_LINE_BYTES).then_some(LineFault::TooLong(MAX_LINE_BYTES));
            match String::from_utf8(bytes) {
                Ok(text) => (text, too_long),
                Err(error) => {
                    (String::from_utf8_lossy(error.as_bytes()).into_owned(), too_long.or(Some(LineFault::NotUtf8)))
                }
            }
        };
        self.read_line().transpose().map(|line| line.map(decode))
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
