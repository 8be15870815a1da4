//! How a writer knows its own kind of file.

use std::fs::File;
use std::io::{Read, Seek};

use super::Cause;

/// How much of a file is looked at.
const HEAD_BYTES: u64 = 64 << 10;

/// A kind of file. The code that writes one defines it.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// Such as "a Fourline book".
    pub name: &'static str,
    /// Whether a file with this start is of the kind. Whether it is whole and sound is for its own reader to say.
    pub is_start: fn(&str) -> bool,
}

impl Format {
    /// Whether `start` has this header, or was cut short within it.
    pub fn has_header(start: &str, header: impl AsRef<[u8]>) -> bool {
        start.bytes().zip(header.as_ref()).all(|(found, wanted)| found == *wanted)
    }

    /// Refuses a file that holds something else. An empty one holds nothing.
    pub(super) fn check(self, mut file: &File) -> Result<(), Cause> {
        let mut head = Vec::new();
        file.rewind()?;
        file.take(HEAD_BYTES).read_to_end(&mut head)?;
        let is_own = head.is_empty() || (self.is_start)(String::from_utf8_lossy(&head).trim_start_matches('\u{feff}'));
        if is_own { Ok(()) } else { Err(Cause::OtherKind(self.name)) }
    }
}
