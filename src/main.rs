//! The `fourline` program. It lives in the library, so that the Python package can run it too.

fn main() -> std::process::ExitCode {
    fourline::run_program(std::env::args_os().collect(), Vec::new()).into()
}
