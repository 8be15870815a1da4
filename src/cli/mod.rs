//! The command line: one module for each subcommand. Only this part touches the real standard streams.

mod bench;
mod book;
mod check;
mod checkpoints;
mod common;
mod console;
mod dataset;
mod exam;
mod logging;
mod manual;
mod match_openings;
mod matches;
mod openings;
mod play;
mod practice;
mod progress_log;
mod prove;
mod puzzles;
mod report;
mod review;
mod screen;
mod serve;
mod solve;
mod solve_output;
mod solve_status;
mod split;
mod spsa;
mod stepwise;
mod verify;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use fourline_files::FileUses;
use fourline_referee::OWN_COMMAND;

use crate::protocol::perft::perft_report;
use crate::{BoardSize, Notation, Rules, State, StopToken};
use common::{UsageError, Verdict, note, print, showing};

/// A Connect Four engine, exact solver and referee.
///
/// With no command, it speaks its line protocol (UGI, UCI or CFP) on standard input and output.
#[derive(Parser)]
#[command(name = "fourline", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The game
    #[arg(long, global = true, default_value = "cfour", value_parser = Rules::GAME_NAMES, ignore_case = true, display_order = 100)]
    game: String,
    /// The Connect Four board: at least 4x4, at most 16 columns, and width x (height + 1) <= 128 [default: 7x6]
    #[arg(long, global = true, value_name = "WxH", display_order = 100)]
    board: Option<BoardSize>,
    /// The length of a line, from 3 to 8 [default: 4]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    connect: Option<usize>,
    /// Log more; twice shows every protocol line. RUST_LOG works too
    #[arg(short, long, global = true, action = ArgAction::Count, display_order = 100)]
    verbose: u8,
    /// Append the log, with every protocol line, to a file
    #[arg(long, global = true, value_name = "FILE", display_order = 100)]
    log_file: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in the terminal
    Play(play::Arguments),
    /// Take short lessons, from the rules to the winning opening
    Learn(practice::learn::Arguments),
    /// Solve puzzles at your strength, or the mistakes in your own games
    Train(practice::train::Arguments),
    /// Print puzzles, with their solutions, themes and ratings
    Puzzles(puzzles::Arguments),
    /// Print the exact score of each position in a file
    Solve(solve::Arguments),
    /// Solve a position, and write a certificate that anyone can check
    Prove(prove::Arguments),
    /// Check a certificate, and print what it proves
    Verify(verify::Arguments),
    /// List the jobs that the proof of one hard position needs next
    Split(split::Arguments),
    /// Print the score that those jobs have proved, and what it rests on
    Merge(split::MergeArguments),
    /// Grade each move of a game
    Review(review::Arguments),
    /// Test an engine, and say how good it is and what to fix
    Exam(exam::Arguments),
    /// Make labelled positions for training
    Dataset(dataset::Arguments),
    /// Play engines against each other
    Match(matches::Arguments),
    /// Show standings and statistics from saved games
    Report(report::Arguments),
    /// Tune an engine's options by playing it against itself
    Spsa(spsa::Arguments),
    /// List distinct openings, chosen by their solved value
    Openings(openings::Arguments),
    /// Test another engine's protocol handling
    Check(check::Arguments),
    /// Build, inspect and verify opening books
    #[command(subcommand)]
    Book(book::Command),
    /// Run the solver's fixed benchmark
    Bench(bench::Arguments),
    /// Count the move sequences of a given length
    Perft {
        /// The length, in plies
        depth: u32,
        /// Moves or a FEN to start from
        position: Vec<String>,
    },
    #[command(hide = true, name = fourline_referee::KEEPER_COMMAND)]
    Keep,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man {
        /// Write a page for each command into this folder instead
        #[arg(long, value_name = "FOLDER")]
        out: Option<PathBuf>,
    },
}

/// Runs the `fourline` program, and returns its exit status. It is not part of the library's interface.
///
/// Within another program, such as Python, `own_command` is what runs it again. Otherwise that is empty.
pub fn run_program(arguments: Vec<OsString>, own_command: Vec<OsString>) -> u8 {
    OWN_COMMAND.get_or_init(|| own_command);
    let status = status_of(run_with_log(Arguments::parse_from(arguments)));
    let _ = io::stdout().flush();
    status
}

fn run_with_log(arguments: Arguments) -> Result<Verdict> {
    survive_file_size_limit()?;
    let mut uses = FileUses { logs: Vec::from_iter(arguments.log_file.clone()), ..FileUses::default() };
    arguments.command.iter().for_each(|command| command.note_files(&mut uses));
    uses.check()?;
    let log = arguments.log_file.as_deref().map(logging::open).transpose()?;
    let outcome = logging::start(arguments.verbose, log.clone()).and_then(|()| run(arguments));
    let has_failed = !matches!(outcome, Ok(Verdict::Passed));
    let logged = log.map_or(Ok(()), |log| log.close(has_failed));
    outcome.and_then(|verdict| Ok(logged.map(|()| verdict)?))
}

impl Command {
    /// Adds the files that the command reads and writes.
    fn note_files(&self, uses: &mut FileUses) {
        match self {
            Command::Play(arguments) => uses.inputs.extend(arguments.load.clone()),
            Command::Learn(arguments) => uses.outputs.extend(arguments.common.progress.clone()),
            Command::Train(arguments) => arguments.note_files(uses),
            Command::Solve(arguments) => arguments.note_files(uses),
            Command::Prove(arguments) => arguments.note_files(uses),
            Command::Verify(arguments) => uses.inputs.push(arguments.file.clone()),
            Command::Merge(arguments) => arguments.note_files(uses),
            Command::Review(arguments) => uses.inputs.push(arguments.source.join(" ").into()),
            Command::Exam(arguments) => arguments.note_files(uses),
            Command::Dataset(arguments) => uses.outputs.extend(arguments.files()),
            Command::Match(arguments) => arguments.note_files(uses),
            Command::Report(arguments) => {
                uses.inputs.extend(arguments.files.clone());
                uses.outputs.extend(arguments.html.clone());
            }
            Command::Spsa(arguments) => arguments.note_files(uses),
            Command::Book(command) => command.note_files(uses),
            _ => {}
        }
    }
}

/// Also prints the error, if there is one.
fn status_of(outcome: Result<Verdict>) -> u8 {
    match outcome {
        Ok(verdict) => u8::from(verdict == Verdict::Failed),
        // Whoever reads the output has had enough.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) => 0,
        Err(error) if error.is::<UsageError>() => {
            note(format_args!("error: {error}"));
            2
        }
        Err(error) => {
            note(format_args!("error: {error:#}"));
            1
        }
    }
}

fn run(arguments: Arguments) -> Result<Verdict> {
    let rules = Rules::named(&arguments.game, arguments.board.unwrap_or_default()).context("unknown game")?;
    let rules = arguments.connect.map_or(Ok(rules), |length| rules.with_connect(length));
    let rules = rules.map_err(UsageError::new)?;
    match arguments.command {
        None => serve::run(rules)?,
        Some(Command::Play(arguments)) => play::run(arguments, rules)?,
        Some(Command::Learn(arguments)) => practice::learn::run(arguments, rules)?,
        Some(Command::Train(arguments)) => practice::train::run(arguments, rules)?,
        Some(Command::Puzzles(arguments)) => puzzles::run(arguments, rules)?,
        Some(Command::Solve(arguments)) => return solve::run(arguments, rules),
        Some(Command::Prove(arguments)) => prove::run(arguments, rules)?,
        Some(Command::Verify(arguments)) => verify::run(arguments)?,
        Some(Command::Split(arguments)) => split::split(arguments, rules)?,
        Some(Command::Merge(arguments)) => split::merge(arguments, rules)?,
        Some(Command::Review(arguments)) => review::run(arguments, rules)?,
        Some(Command::Exam(arguments)) => return exam::run(arguments, rules),
        Some(Command::Dataset(arguments)) => dataset::run(arguments, rules)?,
        Some(Command::Match(arguments)) => return matches::run(arguments, rules),
        Some(Command::Report(arguments)) => return report::run(arguments),
        Some(Command::Spsa(arguments)) => return spsa::run(arguments, rules),
        Some(Command::Openings(arguments)) => openings::run(arguments, rules)?,
        Some(Command::Check(arguments)) => return check::run(arguments, rules),
        Some(Command::Book(command)) => book::run(command, rules)?,
        Some(Command::Bench(arguments)) => bench::run(arguments)?,
        Some(Command::Keep) => fourline_referee::keep()?,
        Some(Command::Perft { depth, position }) => {
            let state = State::parse(rules, &position.join(" "))?;
            let count = || perft_report(&state, depth, Notation::plain(state.rules()), &StopToken::default());
            print(showing("counting", count).unwrap_or_default())?;
        }
        Some(Command::Completions { shell }) => {
            // The generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "fourline", &mut script);
            io::stdout().write_all(&script)?;
        }
        Some(Command::Man { out: None }) => clap_mangen::Man::new(Arguments::command()).render(&mut io::stdout())?,
        Some(Command::Man { out: Some(folder) }) => manual::write_pages(Arguments::command(), &folder)?,
    }
    Ok(Verdict::Passed)
}

/// Past `ulimit -f`, a write then fails as on a full disk. Otherwise a signal would end the program in mid-entry.
fn survive_file_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, StopToken::default().flag())?;
    Ok(())
}
