//! Keeps a command from writing a file that it also reads, or writes as something else.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::paths::{Target, are_one_file, is_redirected, target_of};
use super::{Cause, FileError};

/// The files that one run of a command names. `-` among the inputs is standard input.
#[derive(Debug, Default)]
pub struct FileUses {
    pub inputs: Vec<PathBuf>,
    pub outputs: Vec<PathBuf>,
    /// Several of these may be one file, and standard error may go there too.
    pub logs: Vec<PathBuf>,
}

/// Each path with the file that it leads to. What is wrong with any other is for its reader or its writer to say.
fn files(paths: &[PathBuf]) -> Vec<(&Path, PathBuf)> {
    let named = paths.iter().filter(|path| *path != Path::new("-"));
    named
        .filter_map(|path| if let Ok(Target::File(file)) = target_of(path) { Some((&**path, file)) } else { None })
        .collect()
}

impl FileUses {
    /// Refuses a file that has two uses, under any names. Call it before anything is written.
    pub fn check(&self) -> Result<(), FileError> {
        let refuse = |path: &Path, other_use: &str| Err(Cause::OtherUse(other_use.to_owned()).at(path));
        let [inputs, outputs, logs] = [&self.inputs, &self.outputs, &self.logs].map(|paths| files(paths));
        for (index, (path, file)) in outputs.iter().chain(&logs).enumerate() {
            let is_log = index >= outputs.len();
            let is_this = |(_, other): &&(&Path, PathBuf)| are_one_file(file, other);
            if inputs.iter().any(|input| is_this(&input)) {
                return refuse(path, "an input of this run");
            } else if let Some((name, _)) = outputs.iter().take(index).find(is_this) {
                let kind = if is_log { "a log, and as another output" } else { "another output" };
                return refuse(path, &format!("written by this run as {kind}, under the name {}", name.display()));
            } else if is_redirected(Handle::stdin(), file) {
                return refuse(path, "standard input");
            } else if is_redirected(Handle::stdout(), file) {
                return refuse(path, "standard output");
            } else if !is_log && is_redirected(Handle::stderr(), file) {
                return refuse(path, "standard error");
            }
        }
        if let Some((path, _)) = inputs.iter().find(|(_, file)| is_redirected(Handle::stdout(), file)) {
            return refuse(path, "standard output");
        }
        let input = Handle::stdin().ok().filter(|input| input.as_file().metadata().is_ok_and(|it| it.is_file()));
        if self.inputs.iter().any(|path| path == Path::new("-")) && input.is_some() && input == Handle::stdout().ok() {
            return refuse(Path::new("the file of standard input"), "standard output");
        }
        Ok(())
    }
}
