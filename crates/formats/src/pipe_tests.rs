//! A program that sends a row and waits gets its answer, however the bytes are cut on their way.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use fourline_core::Rules;

use super::{ReadOptions, Reader, TextFile};

/// Only a hang reaches this.
const PATIENCE: Duration = Duration::from_secs(60);

/// Gives each piece in a read of its own, and waits for the next until its sender is dropped.
struct Pipe(Receiver<Vec<u8>>);

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.recv().unwrap_or_default().as_slice().read(buffer)
    }
}

/// The first position that is read while the pipe is still open.
fn first_position<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Option<String> {
    let (writer, arriving) = channel();
    pieces.into_iter().for_each(|piece| writer.send(piece.to_vec()).unwrap());
    let (answer, answered) = channel();
    std::thread::spawn(move || {
        let options = ReadOptions { is_prompt: true, ..ReadOptions::plain(Rules::STANDARD) };
        let mut reader = Reader::new(TextFile::of_pipe("test", Pipe(arriving)), options).unwrap();
        answer.send(reader.next_game().unwrap().unwrap().0.to_string())
    });
    answered.recv_timeout(PATIENCE).ok()
}

#[test]
fn a_whole_row_is_given_without_waiting_for_more() {
    let rows =
        ["4453", "4 4 5 3", "[4, 4, 5, 3]", r#"{"moves": "4453"}"#, "id,position\n1,4453", "1. d1 d2 2. e1 c1 *"];
    std::thread::scope(|scope| {
        for row in rows {
            for ending in ["\n", "\r", "\r\n", "\r\n\r\n", "\n44", "\r\n# a note\r\n ", "\n#é"] {
                scope.spawn(move || {
                    let text = format!("{row}{ending}");
                    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
                    for bytes in [text.as_bytes().to_vec(), utf16] {
                        for size in [1, 2, row.len() + 1, bytes.len()] {
                            assert_eq!(first_position(bytes.chunks(size)).as_deref(), Some("4453"), "{text:?}, {size}");
                        }
                    }
                });
            }
        }
    });
}
