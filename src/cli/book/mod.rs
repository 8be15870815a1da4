//! `fourline book`

mod extend;
mod scores;

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::common::{SolverArguments, print, progress_bar};
use crate::board::{BoardSize, Position};
use crate::book::Book;
use crate::book::assemble::{assemble, check_consistency, for_each_leaf};
use crate::files::replace_file;
use crate::game::{Bounds, Budget, Score};
use crate::solver::Solver;
use crate::state::{Rules, pack_moves};
use scores::{Progress, read_scores};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Solve every position of one ply and write a book. Run it again to go on after an interruption
    Build {
        /// The book holds every position with up to this many discs
        #[arg(long, value_name = "N")]
        plies: u32,
        /// The book to write; progress is kept in FILE.part
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        solver: SolverArguments,
    },
    /// List the positions that a book needs solved
    Positions {
        /// The book's depth
        #[arg(long, value_name = "N")]
        plies: u32,
    },
    /// Write a book from the output of `fourline solve`
    Pack {
        /// The book's depth
        #[arg(long, value_name = "N")]
        plies: u32,
        /// The book to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Files of positions with exact scores, in any order
        #[arg(default_value = "-")]
        scores: Vec<PathBuf>,
    },
    /// Deepen a book along the engine's own lines. Run it again to go on after an interruption
    Extend {
        /// The book to change; progress is kept in FILE.part
        file: PathBuf,
        /// Add the positions whose result takes more nodes than this to prove
        #[arg(long, value_name = "N", default_value_t = 50_000)]
        nodes: u64,
        #[command(flatten)]
        solver: SolverArguments,
    },
    /// Describe a book
    Info {
        /// [default: the embedded book]
        file: Option<PathBuf>,
        /// List the deeper positions with their scores instead
        #[arg(long)]
        deeper: bool,
    },
    /// Check a book's checksum, completeness and consistency, and solve a sample of it again
    Verify {
        /// [default: the embedded book]
        file: Option<PathBuf>,
        /// How many positions to solve again
        #[arg(long, value_name = "N", default_value_t = 100)]
        sample: usize,
        #[command(flatten)]
        solver: SolverArguments,
    },
}

pub(super) fn run(command: Command, rules: Rules) -> Result<()> {
    let Rules::ConnectFour(size) = rules else { bail!("tic-tac-toe needs no book") };
    match command {
        Command::Build { plies, out, solver } => build(size, plies, &out, solver.solver()?),
        Command::Positions { plies } => list_positions(size, plies),
        Command::Pack { plies, out, scores } => pack(size, plies, &out, &scores),
        Command::Extend { file, nodes, solver } => extend::run(&open(Some(&file))?, &file, nodes, solver.solver()?),
        Command::Info { file, deeper: false } => describe(&open(file.as_deref())?),
        Command::Info { file, deeper: true } => {
            let entries = deeper_positions(&open(file.as_deref())?)?;
            Ok(entries.iter().try_for_each(|(position, score)| print(format_args!("{} {score}", position.fen())))?)
        }
        Command::Verify { file, sample, solver } => verify(&open(file.as_deref())?, sample, solver.solver()?),
    }
}

fn open(path: Option<&Path>) -> Result<Book> {
    match path {
        Some(path) => Book::open(path).with_context(|| format!("cannot use {}", path.display())),
        None => Ok(Book::from_bytes(Book::embedded().bytes().to_vec())?),
    }
}

fn leaves(size: BoardSize, plies: u32) -> Result<Vec<Position>> {
    let mut leaves = Vec::new();
    for_each_leaf(size, plies, |_, position| leaves.push(position)).map_err(anyhow::Error::msg)?;
    Ok(leaves)
}

fn write_book(size: BoardSize, plies: u32, out: &Path, scores: &HashMap<u128, Score>) -> Result<()> {
    let book = assemble(size, plies, &|position| scores.get(&position.canonical_key()).copied())
        .map_err(anyhow::Error::msg)?;
    replace_file(out, book.bytes())?;
    describe(&book)
}

fn build(size: BoardSize, plies: u32, out: &Path, mut solver: Solver) -> Result<()> {
    let leaves = leaves(size, plies)?;
    let mut progress = Progress::open(out, size)?;
    progress.solve(&mut solver, &leaves)?;
    write_book(size, plies, out, &progress.scores)?;
    progress.discard()
}

fn list_positions(size: BoardSize, plies: u32) -> Result<()> {
    let (mut out, mut written) = (BufWriter::new(io::stdout().lock()), Ok(()));
    let write = |moves: &[usize], _| {
        if written.is_ok() {
            written = writeln!(out, "{}", pack_moves(Rules::ConnectFour(size), moves.iter().copied()));
        }
    };
    for_each_leaf(size, plies, write).map_err(anyhow::Error::msg)?;
    Ok(written.and_then(|()| out.flush())?)
}

fn pack(size: BoardSize, plies: u32, out: &Path, files: &[PathBuf]) -> Result<()> {
    let mut scores = HashMap::new();
    files.iter().try_for_each(|path| read_scores(path, size, &mut scores))?;
    // Scores from `--weak`, or for another board, would make a book that is consistent and wrong.
    let leaves = leaves(size, plies)?.into_iter().filter_map(|leaf| Some((leaf, *scores.get(&leaf.canonical_key())?)));
    solve_again(leaves.collect(), 200, &mut Solver::new(16)?, 20_000)
        .context("the scores must be exact, and for this board")?;
    write_book(size, plies, out, &scores)
}

/// Fails if the solver, given `nodes` for each of a sample of `entries`, proves a score wrong. Returns the sample's size.
fn solve_again(mut entries: Vec<(Position, Score)>, sample: usize, solver: &mut Solver, nodes: u64) -> Result<usize> {
    fastrand::shuffle(&mut entries);
    entries.truncate(sample);
    let progress = progress_bar(Some(entries.len() as u64), "positions");
    for (position, score) in progress.wrap_iter(entries.iter()) {
        let proved = solver.narrow(position, Bounds::ANY, &Budget::of_nodes(nodes));
        ensure!((proved.lower..=proved.upper).contains(&score.0), "the score {score} of {} is wrong", position.fen());
    }
    Ok(entries.len())
}

fn deeper_positions(book: &Book) -> Result<Vec<(Position, Score)>> {
    let entries = book.deep_entries().map(|(key, score)| Position::from_key(book.size(), key).zip(score));
    entries.collect::<Option<_>>().context("a deeper entry is not a position with a score")
}

fn verify(book: &Book, sample: usize, mut solver: Solver) -> Result<()> {
    check_consistency(book).map_err(anyhow::Error::msg)?;
    let leaves = leaves(book.size(), book.plies())?.into_iter().filter_map(|leaf| Some((leaf, book.score(&leaf)?)));
    let solved = solve_again(leaves.chain(deeper_positions(book)?).collect(), sample, &mut solver, u64::MAX)?;
    Ok(print(format_args!("ok: whole and consistent, and {solved} positions solved again agree"))?)
}

fn describe(book: &Book) -> Result<()> {
    let start = book.score(&Position::new(book.size())).map_or("none".to_owned(), |score| score.to_string());
    let (version, size, plies, deeper, bytes) =
        (book.version(), book.size(), book.plies(), book.deep_entries().len(), book.bytes().len());
    Ok(print(format_args!(
        "version {version}\nboard {size}\nplies {plies}\ndeeper positions {deeper}\nbytes {bytes}\nempty board score {start}"
    ))?)
}
