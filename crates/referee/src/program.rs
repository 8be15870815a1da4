//! Finds the program that an engine's words name, or Fourline itself.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use super::EngineSpec;
use super::spec::Platform;

/// The first line keeps the files of the current folder from standing in for Python's own modules.
const KAGGLE_ADAPTER: &str =
    concat!("import sys; sys.path = [*filter(None, sys.path), '']\n", include_str!("kaggle.py"));
/// What CodinGame gives a bot in JavaScript, and Node lacks.
const CODINGAME_PRELUDE: &str = include_str!("codingame.js");

/// What starts Fourline, where that is not the running executable.
pub static OWN_COMMAND: OnceLock<Vec<OsString>> = OnceLock::new();

/// Starts the engine in its folder, with its arguments. No shell reads them.
pub(super) fn engine_command(spec: &EngineSpec) -> Result<Command> {
    let folder = Path::new(spec.dir.as_deref().unwrap_or("."));
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let mut command = match &spec.cmd {
        Some(name) => command_for(&locate(Path::new(name), folder)?, spec)?,
        None => own_command()?,
    };
    command.args(&spec.args).current_dir(folder);
    Ok(command)
}

/// A script that cannot run by itself is given to its language's interpreter. So is one from a folder of entrants, whose
/// first line may name a path on its author's machine.
fn command_for(program: &Path, spec: &EngineSpec) -> Result<Command> {
    let is_script = |extension: &str| {
        program.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
            && program.is_file()
            && (spec.is_from_folder || !can_run(program))
    };
    let mut command = match spec.platform() {
        Some(Platform::Kaggle) => {
            ensure!(program.is_file(), "there is no such file");
            python(spec, &["-c", KAGGLE_ADAPTER])?
        }
        Some(Platform::CodinGame) if is_script("js") => interpreter(&["node"], &["-e", CODINGAME_PRELUDE])?,
        _ if is_script("js") => interpreter(&["node"], &[])?,
        _ if is_script("py") => python(spec, &["-u"])?,
        _ => return Ok(Command::new(program)),
    };
    command.arg(program);
    Ok(command)
}

/// On Windows, `python3` is often a link to its store.
const PYTHONS: [&str; 2] = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };

fn python(spec: &EngineSpec, arguments: &[&str]) -> Result<Command> {
    let Some(path) = &spec.python else { return interpreter(&PYTHONS, arguments) };
    let mut command = Command::new(path);
    command.args(arguments);
    Ok(command)
}

/// The first of `names` that is on PATH.
fn interpreter(names: &[&str], arguments: &[&str]) -> Result<Command> {
    let name = names.iter().find(|name| is_on_path(Path::new(name)));
    let mut command =
        Command::new(name.with_context(|| format!("it needs {}, which is not on PATH", names.join(" or ")))?);
    command.args(arguments);
    Ok(command)
}

fn is_on_path(program: &Path) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| file_in(&folder, program).is_some())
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
    // A file that cannot be run is tried last, so that the error has the real cause.
    let found = at_hand().find(|file| can_run(file)).or_else(|| at_hand().next().filter(|_| !is_on_path(program)));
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
