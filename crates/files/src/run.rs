//! The files of one run of a command, so that none is both an input and an output, or two outputs.
//!
//! Whichever use comes second is refused. Outside a run nothing is remembered, so a program that uses the library may
//! write a file that it once read.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;

use super::lock::{Locked, Sharing};
use super::paths::{Target, are_one_file, is_redirected, target_of};
use super::shared::close_logs;
use super::{Cause, FileError, Kind};

static RUN: Mutex<Option<Run>> = Mutex::new(None);

thread_local! {
    static IS_READING_BACK: Cell<bool> = const { Cell::new(false) };
}

/// It keeps paths and no handles: a run may have thousands of inputs, and an output is a new file after each replacement.
#[derive(Default)]
struct Run {
    inputs: HashSet<PathBuf>,
    outputs: Vec<Output>,
    new_files: Vec<PathBuf>,
}

struct Output {
    path: PathBuf,
    target: PathBuf,
    kind: Kind,
}

/// `None` outside a run.
fn with_run<T>(work: impl FnOnce(&mut Run) -> T) -> Option<T> {
    RUN.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map(work)
}

pub fn begin_run() {
    *RUN.lock().unwrap_or_else(PoisonError::into_inner) = Some(Run::default());
}

/// Closes the logs, and fails if one of them could not be written.
pub fn end_run(has_failed: bool) -> Result<(), FileError> {
    let logged = close_logs();
    if has_failed || logged.is_err() {
        remove_new_empty_files();
    }
    *RUN.lock().unwrap_or_else(PoisonError::into_inner) = None;
    logged
}

/// For a run that fails: removes the files that it made and never wrote to, unless another program has them open.
pub fn remove_new_empty_files() {
    let _ = close_logs();
    for target in with_run(|run| std::mem::take(&mut run.new_files)).unwrap_or_default() {
        if let Ok(Some(locked)) = Locked::open(&target, Sharing::Alone)
            && locked.is_empty()
        {
            let _ = std::fs::remove_file(&target);
        }
    }
}

pub(super) fn note_new_file(target: &Path) {
    with_run(|run| run.new_files.push(target.to_owned()));
}

/// Opens a file for reading, unless this run writes it.
pub fn open_input(path: &Path) -> io::Result<File> {
    note_input(path).map_err(|refusal| refusal.cause)?;
    File::open(path)
}

/// Says that this run reads a file, now or later. `-` is standard input.
///
/// Call it ahead for an input that is opened only after an output was written to.
pub fn note_input(path: &Path) -> Result<(), FileError> {
    if IS_READING_BACK.get() {
        return Ok(());
    }
    with_run(|run| run.add_input(path)).unwrap_or(Ok(()))
}

/// Runs `read`, in which the writer of a file opens it by its name to see what it has. That does not make it an input.
pub fn reading_back<T>(read: impl FnOnce() -> T) -> T {
    let before = IS_READING_BACK.replace(true);
    let result = read();
    IS_READING_BACK.set(before);
    result
}

impl Run {
    fn add_input(&mut self, path: &Path) -> Result<(), FileError> {
        let also_output = || Cause::OtherUse("standard output".to_owned());
        if path == Path::new("-") {
            let input = Handle::stdin().ok().filter(|input| input.as_file().metadata().is_ok_and(|it| it.is_file()));
            let is_output = input.is_some() && input == Handle::stdout().ok();
            return if is_output { Err(also_output().at(Path::new("the file of standard input"))) } else { Ok(()) };
        }
        // What is wrong with anything else is for its reader to say.
        let Ok(Target::File(target)) = target_of(path) else { return Ok(()) };
        if let Some(output) = self.outputs.iter().find(|output| are_one_file(&output.target, &target)) {
            return Err(Cause::OtherUse(output.description()).at(path));
        }
        if is_redirected(Handle::stdout(), &target) {
            return Err(also_output().at(path));
        }
        self.inputs.insert(target);
        Ok(())
    }

    /// What else this run does with a file that it is about to write, in words.
    fn other_use(&self, target: &Path, kind: Kind) -> Option<String> {
        if let Some(output) = self.outputs.iter().find(|output| are_one_file(&output.target, target)) {
            return Some(output.description());
        }
        // To load a game, play on and save it again is what a saved game is for.
        let is_input = kind != Kind::SavedGame && self.inputs.iter().any(|input| are_one_file(input, target));
        let other_use = if is_input {
            "an input of this run"
        } else if is_redirected(Handle::stdin(), target) {
            "standard input"
        } else if is_redirected(Handle::stdout(), target) {
            "standard output"
        } else if !kind.is_shared() && is_redirected(Handle::stderr(), target) {
            "standard error"
        } else {
            return None;
        };
        Some(other_use.to_owned())
    }
}

impl Output {
    fn description(&self) -> String {
        format!("written by this run as {}, under the name {}", self.kind, self.path.display())
    }
}

/// Makes a file an output of this run, until it is dropped.
pub(super) struct Claim {
    target: PathBuf,
}

impl Claim {
    pub fn new(path: &Path, target: &Path, kind: Kind) -> Result<Claim, Cause> {
        let add = |run: &mut Run| {
            if let Some(other_use) = run.other_use(target, kind) {
                return Err(Cause::OtherUse(other_use));
            }
            run.outputs.push(Output { path: path.to_owned(), target: target.to_owned(), kind });
            Ok(())
        };
        with_run(add).transpose()?;
        Ok(Claim { target: target.to_owned() })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        with_run(|run| run.outputs.retain(|output| output.target != self.target));
    }
}
