//! The one way to write a user's file. `docs/writing-files.md` gives the promises, and this module keeps them.
//!
//! | The file | Open it as |
//! |---|---|
//! | Is written whole: a book, a checkpoint, a saved game | [`ReplacedFile`] |
//! | Grows, and has one writer: a match's record, PGN, a book's journal | [`GrowingFile`] |
//! | Grows, and may have many writers: a log | [`SharedFile`] |
//! | Is only read | [`open_input`], so that the same [run](begin_run) cannot also write it |
//!
//! Opening makes every check and takes the lock, but writes nothing. So open all of a command's files before its work.
//! What the new contents must keep of the old is for the file's own format to say.

mod error;
mod growing;
mod kind;
mod line_reader;
mod lock;
mod paths;
mod replaced;
mod run;
mod shared;

pub use error::{Cause, FileError};
pub use growing::GrowingFile;
pub use kind::{BOOK_MAGIC, CERTIFICATE_MAGIC, CHECKPOINT_MAGIC, FAILURES_HEADER, JOURNAL_MARK, Kind};
pub use line_reader::{LineFault, LineReader};
pub use replaced::{DRAFT_EXTENSION, ReplacedFile};
pub use run::{begin_run, end_run, note_input, open_input, reading_back, remove_new_empty_files};
pub use shared::SharedFile;
