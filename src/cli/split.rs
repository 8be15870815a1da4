//! `fourline split` and `fourline merge`

use std::path::PathBuf;

use anyhow::{Context, Result};
use fourline_formats::proved_number;

use super::common::{print, question_of};
use crate::{Game, Rules, Split};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Moves, a FEN or startpos
    position: String,
    /// The folder of the jobs' checkpoints
    folder: PathBuf,
    /// How many plies further on the jobs are
    #[arg(long, value_name = "N", default_value_t = 2)]
    plies: u32,
    /// Prove only the result: -1, 0 or 1
    #[arg(short, long)]
    weak: bool,
}

impl Arguments {
    fn merged(&self, rules: Rules) -> Result<(Game, Split)> {
        let game = Game::parse(rules, &self.position)?;
        let mut split = Split::new(&game.state().position().context("only Connect Four can be split")?, self.plies)?;
        let files = self.folder.read_dir().with_context(|| format!("cannot read {}", self.folder.display()))?;
        let mut paths = files.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
        // So that a folder gives the same message on every system.
        paths.sort();
        for path in paths {
            split.merge(&path).with_context(|| format!("cannot use {}", path.display()))?;
        }
        Ok((game, split))
    }
}

pub(super) fn split(arguments: Arguments, rules: Rules) -> Result<()> {
    let (game, split) = arguments.merged(rules)?;
    for job in split.jobs(question_of(arguments.weak)) {
        print(Game::from_moves(game.start(), game.moves().iter().copied().chain(job))?.packed())?;
    }
    Ok(())
}

pub(super) fn merge(arguments: Arguments, rules: Rules) -> Result<()> {
    let (game, split) = arguments.merged(rules)?;
    let score =
        proved_number(split.bounds(), arguments.weak).context("jobs are still open: fourline split lists them")?;
    Ok(print(format_args!("{} {score}", game.packed()))?)
}
