//! The log: notes on standard error, and the file of `--log-file`.

use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use fourline_files::{Format, LogFile};
use log::{Level, LevelFilter};

use super::common::note;

/// Such as `2026-01-31T12:00:00.000Z DEBUG ...`.
fn is_log_line(line: &str) -> bool {
    let mut words = line.split(' ');
    let is_time = words.next().is_some_and(|time| humantime::parse_rfc3339(time).is_ok());
    is_time && words.next().is_some_and(|level| level.parse::<Level>().is_ok())
}

/// Opens the file. One that a script or another program began has only its name to show that it is a log.
pub(super) fn open(path: &Path) -> Result<LogFile> {
    let is_start = match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("log")) {
        true => |start: &str| !start.contains('\0'),
        false => |start: &str| start.lines().any(is_log_line),
    };
    Ok(LogFile::open(path, Format { name: "a log of Fourline's, and its name does not end in .log", is_start })?)
}

pub(super) fn start(verbosity: u8, file: Option<LogFile>) -> Result<()> {
    let is_to_file = file.is_some();
    let detail = if is_to_file { 2 } else { usize::from(verbosity).min(2) };
    let mut builder = env_logger::Builder::new();
    builder
        .filter_module("fourline", [LevelFilter::Warn, LevelFilter::Info, LevelFilter::Debug][detail])
        .parse_default_env();
    if let Some(file) = file {
        builder.target(env_logger::Target::Pipe(Box::new(file)));
    }
    // Warnings are meant for the user, wherever the log goes.
    builder.format(move |out, record| match record.level() {
        Level::Warn if !is_to_file => writeln!(out, "note: {}", record.args()),
        level => {
            if level == Level::Warn {
                note(format_args!("note: {}", record.args()));
            }
            writeln!(out, "{} {level} {}", humantime::format_rfc3339_millis(SystemTime::now()), record.args())
        }
    });
    Ok(builder.try_init()?)
}
