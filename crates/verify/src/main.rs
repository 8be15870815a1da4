//! `fourline-verify FILE`: the checker on its own, for those who would rather not build the solver.

use std::fs::File;
use std::io::{Write, stdout};
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [path] = &arguments[..] else {
        eprintln!("usage: fourline-verify FILE");
        return ExitCode::from(2);
    };
    let claim = File::open(path).map_err(Into::into).and_then(|file| fourline_verify::verify(file, |_| {}));
    match claim.and_then(|claim| Ok(writeln!(stdout(), "verified: {claim}")?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: cannot verify {}: {error}", path.display());
            ExitCode::FAILURE
        }
    }
}
