//! Devices, pipes and sockets. They are written to, and never read.

use std::fs::File;
use std::io;
use std::path::Path;

use same_file::Handle;

/// Whoever names one of these means the stream that the program was given, even when it is redirected to a file.
const OUTPUT_NAMES: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
const ERROR_NAMES: [&str; 3] = ["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"];

fn is_among(names: [&str; 3], path: &Path) -> bool {
    names.iter().any(|name| path == Path::new(name))
}

pub(super) fn names_a_stream(absolute: &Path) -> bool {
    if cfg!(windows) {
        // `NUL`, `CON` and named pipes, once their paths are absolute.
        absolute.to_string_lossy().starts_with(r"\\.\")
    } else {
        is_among(OUTPUT_NAMES, absolute) || is_among(ERROR_NAMES, absolute)
    }
}

/// A standard stream is not opened again: a socket cannot be, and a file would get a second place to write at.
pub(super) fn open(path: &Path) -> io::Result<File> {
    if is_among(OUTPUT_NAMES, path) {
        Handle::stdout()?.as_file().try_clone()
    } else if is_among(ERROR_NAMES, path) {
        Handle::stderr()?.as_file().try_clone()
    } else {
        File::options().append(true).open(path)
    }
}

/// Standard input, if it is redirected from a regular file, which can be read twice.
pub fn standard_input_file() -> Option<File> {
    Handle::stdin().ok()?.as_file().try_clone().ok().filter(|file| file.metadata().is_ok_and(|it| it.is_file()))
}
