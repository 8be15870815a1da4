//! `fourline dataset`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use fourline_formats::one_line;
use fourline_study::write_dataset;

use super::common::{SolverArguments, UsageError, count_from_one, interrupt_on_ctrl_c, note, ply_range, progress_bar};
use crate::{Budget, DataSplit, Dataset, Rules};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Positions in all: 80% to train on, 10% to validate and 10% to test
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = count_from_one::<u64>(Dataset::MAX_COUNT))]
    count: u64,
    /// The same seed gives the same files
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Where to write train.csv, validation.csv and test.csv
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// Only positions with so many discs, such as 8-20 [default: all, or on a large board from as early as the solver allows]
    #[arg(long, value_name = "FIRST-LAST", value_parser = ply_range)]
    plies: Option<RangeInclusive<u32>>,
    /// Give only results, -1, 0 or 1, in place of scores, which is quicker
    #[arg(short, long)]
    weak: bool,
    /// Replace another dataset in that folder
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    solver: SolverArguments,
}

impl Arguments {
    pub fn files(&self) -> [PathBuf; 3] {
        DataSplit::ALL.map(|split| self.out.join(split.name()).with_extension("csv"))
    }
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let mut dataset = Dataset::new(rules, arguments.count, arguments.seed)?.with_results_only(arguments.weak);
    if let Some(plies) = arguments.plies {
        dataset = dataset.with_plies(plies).map_err(UsageError::new)?;
    }
    let mut analyzer = arguments.solver.analyzer()?;
    let budget = Budget::default().stop_token(&interrupt_on_ctrl_c()?);
    let bar = progress_bar(Some(arguments.count), "positions");
    // On a large board, one batch of rows takes many seconds.
    let mut analysis = analyzer.within(&budget).watch(|progress| {
        if progress.state().is_some() && !bar.is_hidden() {
            bar.set_message(format!("\n{} of {} solved for the next rows", progress.done(), progress.total()));
        }
    });
    write_dataset(&dataset, &arguments.out, arguments.force, &mut analysis, |rows| bar.inc(rows as u64))?;
    bar.finish_and_clear();
    let files = DataSplit::ALL.map(|split| format!("{}.csv {}", split.name(), dataset.count(split)));
    note(format_args!("rows in {}: {}", one_line(&arguments.out.display().to_string()), files.join(", ")));
    Ok(())
}
