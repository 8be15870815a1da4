//! The `fourline` program.

fn main() -> std::process::ExitCode {
    fourline::run_program()
}
