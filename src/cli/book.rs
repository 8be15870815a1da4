//! `fourline book`

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fourline_core::{BookFile, BookInProgress, writing_as_it_goes};
use fourline_files::FileUses;
use fourline_formats::{Input, ReadOptions, Scores};

use super::common::{SolverArguments, print, show_steps, showing, with_draft};
use crate::{
    Analysis, Analyzer, BoardSize, Book, BookBuilder, Budget, Certificate, Position, Rules, Score, StopToken, Wdl,
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Solve every position of one ply and write a book. Run it again to go on after an interruption
    Build {
        /// The book holds every position with up to this many discs
        #[arg(long, value_name = "N")]
        plies: u32,
        /// The book to write, or to add to; progress is kept in FILE.part
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Replace a book for other rules
        #[arg(long)]
        force: bool,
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
        /// The book to write, or to add to
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Replace a book for other rules
        #[arg(long)]
        force: bool,
        /// Files of positions with exact scores, in any order
        #[arg(default_value = "-")]
        scores: Vec<PathBuf>,
    },
    /// Add a whole ply to a book, but for its quick wins. Run it again to go on after an interruption
    Fill {
        /// The book to change
        file: PathBuf,
        /// Add the positions with this many discs
        #[arg(long, value_name = "N")]
        ply: u32,
        /// Leave out those in which best play wins within this many plies
        #[arg(long, value_name = "N", default_value_t = 8)]
        quick: u32,
        #[command(flatten)]
        solver: SolverArguments,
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
    /// Keep the costly top of the certificate of an empty board, with which the engine gets that board's result
    Strategy {
        /// What `fourline prove startpos --weak` wrote
        certificate: PathBuf,
        /// The book to write, or to add to
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// Keep the replies whose proofs have more steps than this. Twice as many make a book of half the size
        #[arg(long, value_name = "N", default_value_t = 40)]
        steps: u32,
        /// Replace a book for other rules
        #[arg(long)]
        force: bool,
    },
    /// Describe a book
    Info {
        /// [default: the embedded book for --board]
        file: Option<PathBuf>,
        /// List the deeper positions with their scores instead
        #[arg(long)]
        deeper: bool,
    },
    /// Check a book's checksum, completeness and consistency, and solve a sample or all of it again
    Verify {
        /// [default: the embedded book for --board]
        file: Option<PathBuf>,
        /// How many positions to solve again
        #[arg(long, value_name = "N", default_value_t = 100)]
        sample: usize,
        /// Solve every position again
        #[arg(long, conflicts_with = "sample")]
        all: bool,
        #[command(flatten)]
        solver: SolverArguments,
    },
}

impl Command {
    pub fn note_files(&self, uses: &mut FileUses) {
        match self {
            Command::Build { out: file, .. } | Command::Extend { file, .. } => uses.outputs.extend(with_draft(file)),
            Command::Fill { file, .. } => uses.outputs.push(file.clone()),
            Command::Pack { out, scores, .. } => {
                uses.inputs.extend(scores.clone());
                uses.outputs.push(out.clone());
            }
            Command::Strategy { certificate, out, .. } => {
                uses.inputs.push(certificate.clone());
                uses.outputs.push(out.clone());
            }
            Command::Info { file, .. } | Command::Verify { file, .. } => uses.inputs.extend(file.clone()),
            Command::Positions { .. } => {}
        }
    }
}

pub(super) fn run(command: Command, rules: Rules) -> Result<()> {
    let size = rules.size().context("tic-tac-toe needs no book")?;
    match command {
        Command::Build { plies, out, force, solver } => {
            let mut analyzer = solver.analyzer()?;
            describe(
                &BookInProgress::open(BookFile::open_for(&out, size, force)?, size)?
                    .finish(|builder, stop, solved| builder.build(plies, &mut shown(&mut analyzer, stop), solved))?,
            )
        }
        // In a terminal the list shows itself, and in a pipe the next command has a bar of its own.
        Command::Positions { plies } if Path::new("/dev/stdout").is_file() => {
            showing("listing the positions", || list_positions(size, plies))
        }
        Command::Positions { plies } => list_positions(size, plies),
        Command::Pack { plies, out, force, scores } => {
            let mut book_file = BookFile::open_for(&out, size, force)?;
            let mut builder = BookBuilder::new(size);
            for path in &scores {
                let mut read = || read_scores(path, size, &mut builder);
                if path.is_file() { showing("reading the scores", read) } else { read() }?;
            }
            describe(&showing("packing", || anyhow::Ok(book_file.add(builder.pack(plies)?)?))?)
        }
        Command::Fill { file, ply, quick, solver } => {
            let (mut book_file, book) = BookFile::open_existing(&file)?;
            let mut analyzer = solver.analyzer()?;
            describe(&writing_as_it_goes(
                |stage: Book| book_file.replace(stage).map(drop),
                |stop, write| book.fill(ply, quick, &mut shown(&mut analyzer, stop), |stage| write(stage.clone())),
            )?)
        }
        Command::Extend { file, nodes, solver } => {
            let (book_file, book) = BookFile::open_existing(&file)?;
            let mut analyzer = solver.analyzer()?;
            describe(&BookInProgress::open(book_file, book.size())?.finish(|builder, stop, solved| {
                builder.extend(&book, nodes, &mut shown(&mut analyzer, stop), solved)
            })?)
        }
        Command::Strategy { certificate, out, steps, force } => {
            let cannot_use = || format!("cannot use {}", certificate.display());
            let size = Certificate::claimed_position(&certificate).with_context(cannot_use)?.size();
            let mut book_file = BookFile::open_for(&out, size, force)?;
            let mut analyzer = Analyzer::new(1)?;
            let mut analysis = analyzer.within(&Budget::default()).watch(show_steps("steps"));
            let book = Book::from_certificate(File::open(&certificate)?, steps, &mut analysis);
            drop(analysis);
            describe(&book_file.add(book.with_context(cannot_use)?)?)
        }
        Command::Info { file, deeper: false } => describe(&open(file.as_deref(), size)?),
        Command::Info { file, deeper: true } => {
            let book = open(file.as_deref(), size)?;
            let entries: Vec<_> = showing("reading the book", || book.deeper_positions().collect::<Result<_, _>>())?;
            Ok(entries.iter().try_for_each(|(position, score)| print(format_args!("{position} {score}")))?)
        }
        Command::Verify { file, sample, all, solver } => {
            let sample = if all { usize::MAX } else { sample };
            let solved = open(file.as_deref(), size)?
                .verify(sample, &mut shown(&mut solver.analyzer()?, &StopToken::default()))?;
            Ok(print(format_args!("ok: whole and consistent, and {solved} positions solved again agree"))?)
        }
    }
}

fn read_scores(path: &Path, size: BoardSize, builder: &mut BookBuilder) -> Result<()> {
    let input = Input::open(path)?;
    let name = input.name().to_owned();
    input.read_games(&ReadOptions { scores: Scores::Own, ..ReadOptions::plain(size.into()) }, |game, entry| {
        let mut add = || {
            let score = entry.claims.score.context("there is no exact score")?;
            let score = Score::new(score).with_context(|| format!("the score {score} is impossible"))?;
            anyhow::Ok(builder.insert(&Position::try_from(*game.state())?, score)?)
        };
        add().with_context(|| format!("{name}, line {}", entry.line))
    })
}

fn shown<'a>(analyzer: &'a mut Analyzer, stop: &StopToken) -> Analysis<'a> {
    analyzer.within(&Budget::default().stop_token(stop)).watch(show_steps("positions"))
}

fn open(path: Option<&Path>, size: BoardSize) -> Result<Book> {
    match path {
        Some(path) => Book::open(path).with_context(|| format!("cannot use {}", path.display())),
        None => {
            let book = Book::embedded_for(size).with_context(|| format!("no book for the {size} board is embedded"))?;
            Ok(Book::from_bytes(book.as_bytes())?)
        }
    }
}

fn list_positions(size: BoardSize, plies: u32) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut written = Ok(());
    BookBuilder::new(size).positions(plies, |game| {
        if written.is_ok() {
            written = writeln!(out, "{}", game.packed());
        }
    })?;
    Ok(written.and_then(|()| out.flush())?)
}

fn describe(book: &Book) -> Result<()> {
    let start = book.score(&Position::new(book.size())).map_or("none".to_owned(), |score| score.to_string());
    let version = book.version();
    let size = book.size();
    let plies = book.plies();
    let deeper = book.deeper_positions().len();
    let results = match book.deeper_results().len() {
        0 => String::new(),
        count => format!("deeper results {count}\n"),
    };
    let strategy = match book.strategy_result() {
        Some(Wdl::Win) => "strategy first player wins\n",
        Some(Wdl::Draw) => "strategy both players draw\n",
        Some(Wdl::Loss) => "strategy second player wins\n",
        None => "",
    };
    let bytes = book.as_bytes().len();
    Ok(print(format_args!(
        "version {version}\nboard {size}\nplies {plies}\ndeeper positions {deeper}\n{results}{strategy}bytes {bytes}\nempty board score {start}"
    ))?)
}
