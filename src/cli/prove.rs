//! `fourline prove`

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use fourline_core::text::Conventions;
use fourline_files::FileUses;
use fourline_formats::proved_number;

use super::checkpoints::CheckpointArguments;
use super::common::{SolverArguments, print, question_of, showing, spinner, with_draft};
use super::progress_log::{ProgressArguments, ProgressLog};
use super::solve_status::{SolveWatcher, note_stats};
use crate::{Analysis, Analyzer, Budget, CertificateWriter, Game, Position, Question, Rules};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Moves, a FEN or startpos
    #[arg(required = true)]
    position: Vec<String>,
    /// Where to write the certificate. After a kill, the same command goes on from FILE.part
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the proof of another position, or a checkpoint for other rules
    #[arg(long)]
    force: bool,
    /// Prove only the result: -1, 0 or 1
    #[arg(short, long)]
    weak: bool,
    /// As in solve. A proof never reads a book
    #[arg(long, hide = true)]
    no_book: bool,
    #[command(flatten)]
    checkpoints: CheckpointArguments,
    /// Print nodes and time on standard error
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    solver: SolverArguments,
    #[command(flatten)]
    progress: ProgressArguments,
}

impl Arguments {
    pub fn note_files(&self, uses: &mut FileUses) {
        uses.outputs.extend(with_draft(&self.out));
        self.checkpoints.note_files(uses);
    }
}

pub(super) fn open_certificate(path: &Path, position: &Position, force: bool) -> Result<CertificateWriter> {
    let open = || {
        if force { CertificateWriter::open_to_replace(path, position) } else { CertificateWriter::open(path, position) }
    };
    Ok(showing("reading what is proved so far", open)?)
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let start = Instant::now();
    let log = arguments.progress.start()?;
    let game = Game::parse(rules, &arguments.position.join(" "))?;
    let position = game.state().position().context("only Connect Four has certificates")?;
    let question = question_of(arguments.weak);
    let mut analyzer = arguments.solver.analyzer()?;
    let writer = open_certificate(&arguments.out, &position, arguments.force)?;
    arguments.checkpoints.open(&mut analyzer, position.size(), arguments.force)?;

    let proved = writer.prove(&mut watched(&mut analyzer, log, question), question);
    // The solve is kept even if its proof could not be written.
    let saved = arguments.checkpoints.save(&mut analyzer);
    let score = proved_number(proved?, arguments.weak).context("the position was not solved")?;
    print(format_args!("{} {score}", game.shown(&Conventions::plain(rules))))?;
    if arguments.stats {
        note_stats(1, analyzer.nodes(), start);
    }
    saved
}

/// An analysis of one position, with no limit, that shows or logs its progress.
pub(super) fn watched(analyzer: &mut Analyzer, log: ProgressLog, question: Question) -> Analysis<'_> {
    let mut watcher = SolveWatcher::new(log, question, Some(1));
    let mut has_bar = false;
    analyzer.within(&Budget::default()).watch(move |progress| {
        // Not before the search starts, since the check of other certificates has a bar of its own.
        if !std::mem::replace(&mut has_bar, true) {
            watcher.begin(spinner(), 0, 0);
        }
        watcher.watch(progress);
    })
}
