//! Finds the program that an engine's words name, or Fourline itself.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use super::EngineSpec;

/// What starts Fourline, where that is not the running executable.
pub static OWN_COMMAND: OnceLock<Vec<OsString>> = OnceLock::new();

/// Starts the engine in its folder, with its arguments. No shell reads them.
pub(super) fn engine_command(spec: &EngineSpec) -> Result<Command> {
    let folder = Path::new(spec.dir.as_deref().unwrap_or("."));
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let mut command = match &spec.cmd {
        Some(name) => Command::new(locate(Path::new(name), folder)?),
        None => own_command()?,
    };
    command.args(&spec.args).current_dir(folder);
    Ok(command)
}

pub(super) fn own_command() -> io::Result<Command> {
    if let Some((host, words)) = OWN_COMMAND.get().and_then(|words| words.split_first()) {
        let mut command = Command::new(host);
        command.args(words);
        return Ok(command);
    }
    // A bare container may have no /proc, where Linux tells a program its path.
    let as_started = |error| locate(Path::new(&std::env::args_os().next().ok_or(error)?), Path::new("."));
    Ok(Command::new(std::env::current_exe().or_else(as_started)?))
}

/// As in Cute Chess, a relative path starts from the engine's folder, and a program that is at hand comes before one on PATH.
fn locate(program: &Path, folder: &Path) -> io::Result<PathBuf> {
    if program.components().count() > 1 {
        return std::path::absolute(folder.join(program));
    }
    let at_hand = || [folder, Path::new(".")].into_iter().filter_map(|folder| file_in(folder, program));
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_on_path = std::env::split_paths(&path).any(|folder| file_in(&folder, program).is_some());
    // A file that cannot be run is tried last, so that the error has the real cause.
    let found = at_hand().find(|file| can_run(file)).or_else(|| at_hand().next().filter(|_| !is_on_path));
    found.map_or(Ok(program.to_owned()), std::path::absolute)
}

fn file_in(folder: &Path, name: &Path) -> Option<PathBuf> {
    let mut with_suffix = name.as_os_str().to_owned();
    with_suffix.push(EXE_SUFFIX);
    [folder.join(with_suffix), folder.join(name)].into_iter().find(|path| path.is_file())
}

#[cfg(unix)]
fn can_run(file: &Path) -> bool {
    rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(not(unix))]
fn can_run(file: &Path) -> bool {
    let kind = file.extension().unwrap_or_default();
    ["exe", "com", "bat", "cmd"].iter().any(|runnable| kind.eq_ignore_ascii_case(runnable))
}
