//! `fourline split` and `fourline merge`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fourline_files::FileUses;
use fourline_formats::{one_line, proved_number};

use super::common::{SolverArguments, note, print, question_of, showing, with_draft};
use super::progress_log::ProgressArguments;
use super::prove::{open_certificate, watched};
use crate::{Game, JobFolder, Rules, Split};

const READING: &str = "reading the jobs";

#[derive(clap::Args)]
#[group(id = "split")]
pub(super) struct Arguments {
    /// Moves, a FEN or startpos
    position: String,
    /// The folder of the jobs' checkpoints or certificates
    folder: PathBuf,
    /// How many plies further on the jobs are
    #[arg(long, value_name = "N", default_value_t = 2)]
    plies: u32,
    /// Prove only the result: -1, 0 or 1
    #[arg(short, long)]
    weak: bool,
}

#[derive(clap::Args)]
pub(super) struct MergeArguments {
    #[command(flatten)]
    split: Arguments,
    /// Also write one certificate for the position: from those of the jobs, or with the help of their checkpoints
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the proof of another position
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    solver: SolverArguments,
    #[command(flatten)]
    progress: ProgressArguments,
}

impl MergeArguments {
    pub fn note_files(&self, uses: &mut FileUses) {
        uses.outputs.extend(self.out.iter().flat_map(|path| with_draft(path)));
    }
}

impl Arguments {
    fn merged(&self, rules: Rules) -> Result<(Game, JobFolder, Split)> {
        let game = Game::parse(rules, &self.position)?;
        let mut split = Split::new(&game.state().position().context("only Connect Four can be split")?, self.plies)?;
        let folder = JobFolder::open(&self.folder)?;
        folder.merge_into(&mut split, question_of(self.weak))?;
        Ok((game, folder, split))
    }
}

pub(super) fn split(arguments: Arguments, rules: Rules) -> Result<()> {
    let (game, _, split) = showing(READING, || arguments.merged(rules))?;
    for job in showing("choosing the jobs", || split.jobs(question_of(arguments.weak))) {
        print(Game::from_moves(game.start(), game.moves().iter().copied().chain(job))?.packed())?;
    }
    Ok(())
}

pub(super) fn merge(arguments: MergeArguments, rules: Rules) -> Result<()> {
    let log = arguments.progress.start()?;
    let (game, folder, split) = showing(READING, || arguments.split.merged(rules))?;
    let is_weak = arguments.split.weak;
    let question = question_of(is_weak);
    let score = proved_number(split.bounds(), is_weak).context("jobs are still open: fourline split lists them")?;

    let (certificates, checkpoints): (Vec<&Path>, Vec<&Path>) =
        split.rests_on(question).into_iter().partition(|path| folder.is_certificate(path));
    let bytes = certificates.iter().filter_map(|path| path.metadata().ok()).map(|metadata| metadata.len()).sum();
    let watch_check = log.clone().watch_check(bytes);
    if let Some(path) = &arguments.out {
        let writer = open_certificate(path, &split.position(), arguments.force)?;
        let mut analyzer = arguments.solver.analyzer()?;
        showing(READING, || folder.prepare(&split, question, &mut analyzer))?;
        folder.prove(&split, question, writer, &mut watched(&mut analyzer, log, question), watch_check)?;
    } else {
        folder.verify(&split, question, watch_check)?;
    }

    print(format_args!("{} {score}", game.packed()))?;
    note_basis(&certificates, "certificate", "which have been checked");
    let trust = if arguments.out.is_some() { "from which the proof was made" } else { "which are taken on trust" };
    note_basis(&checkpoints, "checkpoint", trust);
    if certificates.is_empty() && checkpoints.is_empty() {
        note("This follows from the rules, with no job.");
    }
    Ok(())
}

/// Lists some of the files that a result rests on.
fn note_basis(files: &[&Path], kind: &str, standing: &str) {
    if !files.is_empty() {
        note(format_args!("This rests on these {kind}s, {standing} ({}):", files.len()));
        files.iter().for_each(|path| note(format_args!("  {}", one_line(&path.display().to_string()))));
    }
}
