//! `fourline bench`: the node count changes only when the search does.

use std::time::Instant;

use anyhow::{Context, Result};

use super::common::print;
use crate::{Analyzer, CpuTier, Position};

/// Positions from random play, from the opening to the ending, on each kind of geometry.
const POSITIONS: [(&str, &str); 12] = [
    ("7x6", "65265736"),
    ("7x6", "27727267"),
    ("7x6", "6567467714"),
    ("7x6", "54362545167137"),
    ("7x6", "43467354721"),
    ("7x6", "124341234"),
    ("7x6", "15441173713222472"),
    ("7x6", "45236131724234766"),
    ("6x5", "startpos"),
    ("5x7", "33"),
    ("9x5", "4695466458764128"),
    ("7x9", "5217231621223121123366666233"),
];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The instructions to use [default: the best that the processor has]
    #[arg(long, value_parser = ["portable", "avx2", "avx512", "neon"])]
    tier: Option<String>,
}

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let tier = match arguments.tier {
        Some(name) => {
            CpuTier::available().find(|tier| tier.to_string() == name).context("this processor lacks that tier")?
        }
        None => CpuTier::default(),
    };
    let mut analyzer = Analyzer::new(16)?;
    analyzer.set_uses_books(false);
    analyzer.set_cpu_tier(tier);
    let start = Instant::now();
    for (size, moves) in POSITIONS {
        print(format_args!("{size} {moves} {}", analyzer.score(Position::parse(size.parse()?, moves)?)))?;
    }
    let nodes = analyzer.nodes();
    let seconds = start.elapsed().as_secs_f64();
    Ok(print(format_args!("tier {tier}\nnodes {nodes}\nseconds {seconds:.3}\nnps {:.0}", nodes as f64 / seconds))?)
}
