//! `fourline puzzles`

use anyhow::{Context, Result};
use fourline_core::DEFAULT_MEGABYTES;
use fourline_formats::csv_row;
use serde_json::json;

use super::common::{Format, count_from_one, print, progress_bar};
use crate::{Analyzer, Puzzle, PuzzleTheme, Puzzles, Rules};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// How many to make
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = count_from_one::<u64>(10_000_000))]
    count: u64,
    /// The same seed gives the same puzzles
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Only puzzles with this theme [default: a mix]
    #[arg(long, value_parser = PuzzleTheme::SUPPLIED.map(PuzzleTheme::name))]
    theme: Option<String>,
    /// JSON is one object on a line for each puzzle
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let mut puzzles = Puzzles::new(rules, arguments.seed, arguments.theme.as_deref().and_then(PuzzleTheme::named))?;
    let mut analyzer = Analyzer::new(DEFAULT_MEGABYTES)?;
    let mut analysis = analyzer.within(&puzzles.budget());
    match arguments.format {
        Format::Text => print(format_args!("# rating (an estimate), theme, goal, position and solution"))?,
        Format::Csv => print("position,solution,theme,rating,goal")?,
        Format::Json => {}
    }
    let bar = progress_bar(Some(arguments.count), "puzzles");
    for made in 0..arguments.count {
        let puzzle = puzzles.next(&mut analysis).with_context(|| format!("stopped after {made} puzzles"))?;
        let line = written(&puzzle, arguments.format)?;
        bar.suspend(|| print(line))?;
        bar.inc(1);
    }
    Ok(())
}

fn written(Puzzle { exercise, theme, rating, .. }: &Puzzle, format: Format) -> Result<String> {
    let position = exercise.game.packed();
    let solution: Vec<usize> = exercise.solution.iter().map(|choice| choice + 1).collect();
    let spaced = solution.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    let theme = theme.name();
    let goal = exercise.goal.name();
    Ok(match format {
        Format::Text => format!("{rating:4}  {theme:16}  {goal:4}  {position:36}  {spaced}"),
        Format::Csv => csv_row([&position, &spaced, theme, &rating.to_string(), goal])?,
        Format::Json => {
            json!({"position": position, "solution": solution, "theme": theme, "rating": rating, "goal": goal})
                .to_string()
        }
    })
}
