//! The one way to write a user's file. `docs/writing-files.md` gives the promises, and this module keeps them.
//!
//! | The file | Open it as |
//! |---|---|
//! | Is written whole: a book, a checkpoint, a saved game | [`ReplacedFile`] |
//! | Grows, and has one writer: a match's record, PGN, a book's journal | [`GrowingFile`] |
//! | Grows, and may have many writers: a log | [`LogFile`] |
//!
//! Opening takes the lock and checks the file's [`Format`], but writes nothing. So open all of a command's files before
//! its work. What the new contents must keep of the old is for the code of each format to say.

mod error;
mod format;
mod growing;
mod line_reader;
mod lock;
mod log;
mod overlap;
mod paths;
mod replaced;
mod stream;

pub use error::{Cause, FileError};
pub use format::Format;
pub use growing::GrowingFile;
pub use line_reader::{LineFault, LineReader};
pub use log::LogFile;
pub use overlap::FileUses;
pub use replaced::{DRAFT_EXTENSION, ReplacedFile};
pub use stream::standard_input_file;
