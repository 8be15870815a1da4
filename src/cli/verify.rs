//! `fourline verify`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::common::print;
use super::progress_log::ProgressArguments;
use crate::{BoardSize, Certificate};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A certificate, as prove writes it
    pub file: PathBuf,
    #[command(flatten)]
    progress: ProgressArguments,
    #[arg(from_global)]
    board: Option<BoardSize>,
    #[arg(from_global)]
    connect: Option<usize>,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let path = &arguments.file;
    let watch = arguments.progress.start()?.watch_check(path.metadata().map_or(0, |metadata| metadata.len()));
    let certificate =
        Certificate::verify_watched(path, watch).with_context(|| format!("cannot verify {}", path.display()))?;

    // A certificate names its own rules. But whoever gives some expects to hear if it is for others.
    let size = certificate.position().size();
    let is_board = arguments.board.is_none_or(|board| (board.width(), board.height()) == (size.width(), size.height()));
    let connect = arguments.connect.or(arguments.board.and_then(BoardSize::unusual_connect));
    let is_connect = connect.is_none_or(|length| length == size.connect());
    ensure!(is_board && is_connect, "{} is sound, but it is for other rules: {size}", path.display());
    Ok(print(format_args!("verified: {certificate}"))?)
}
