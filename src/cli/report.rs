//! `fourline report`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fourline_formats::{csv_row, csv_text, one_line};
use fourline_referee::{Blunder, BlunderList, Report, Standing};
use serde_json::json;

use super::common::{Format, SolverArguments, Verdict, note, print, progress_bar, seconds, sprt_of};
use crate::Budget;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Records from `fourline match --out`; shards are merged
    #[arg(required = true, value_name = "FILE.jsonl")]
    files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Solve the games, and show where each engine threw a result away
    #[arg(long)]
    blunders: bool,
    /// With --blunders, the longest time to spend on one position
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    time: Duration,
    /// Test two engines: elo0=E elo1=E [alpha=0.05] [beta=0.05] [model=logistic|normalized]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    #[command(flatten)]
    solver: SolverArguments,
}

pub(super) fn run(arguments: Arguments) -> Result<Verdict> {
    let sprt = sprt_of(&arguments.sprt);
    let mut report = if arguments.blunders {
        Report::with_blunders(arguments.solver.analyzer()?, Budget::default().time_per_position(arguments.time))
    } else {
        Report::default()
    };
    let progress = progress_bar(None, "games");
    arguments.files.iter().try_for_each(|path| report.add_file(path, || progress.inc(1)))?;
    progress.finish_and_clear();
    let Report { standings, blunders, .. } = &report;
    ensure!(standings.games > 0, "there are no games");
    if report.match_count() > 1 {
        log::warn!("the games are from {} matches with different settings", report.match_count());
    }
    let test = sprt
        .map(|sprt| standings.duel(None).map(|tally| (sprt, tally)).context("--sprt needs exactly two engines"))
        .transpose()?;
    let mut rated_rows = standings.rows().into_iter().zip(standings.ratings());
    match arguments.format {
        Format::Text => {
            print(standings.table())?;
            test.map_or(Ok(()), |(sprt, tally)| print(sprt.summary(tally)))?;
            standings.remarks().iter().try_for_each(print)?;
            blunders.0.iter().try_for_each(|(name, list)| print_blunders(name, list))?;
        }
        Format::Json => {
            let engines: Vec<_> =
                rated_rows.map(|(row, rating)| engine_json(row, rating, blunders.0.get(&row.name))).collect();
            let sprt = test.map(|(sprt, tally)| json!({"llr": sprt.ratio(tally), "bounds": sprt.bounds(), "verdict": sprt.verdict(tally)}));
            print(format_args!(
                "{:#}",
                json!({"games": standings.games, "distinct_games": standings.distinct_games, "engines": engines, "sprt": sprt})
            ))?;
        }
        Format::Csv => {
            print(
                "name,games,wins,draws,losses,score,elo,elo_margin,los,pairs_0,pairs_0.5,pairs_1,pairs_1.5,pairs_2,forfeits,blunders,rating,repeats",
            )?;
            rated_rows.try_for_each(|(row, rating)| {
                anyhow::Ok(print(engine_csv(row, rating, blunders.0.get(&row.name))?)?)
            })?;
        }
    }
    let faults = report.faults();
    faults.iter().for_each(|fault| note(format_args!("error: {fault}")));
    Ok(Verdict::failed_if(!faults.is_empty()))
}

fn print_blunders(name: &str, list: &BlunderList) -> std::io::Result<()> {
    let BlunderList { moves, unproven, blunders } = list;
    print(format_args!(
        "\n{} threw away a result with {} of {moves} moves ({unproven} unproven)",
        one_line(name),
        blunders.len()
    ))?;
    blunders.iter().try_for_each(|Blunder { game, position, played, right, from, to }| {
        let right = right.as_ref().map_or(String::new(), |right| format!("; {right} was right"));
        print(format_args!("  game {game}: after {position}, {played} turned a {from} into a {to}{right}"))
    })
}

fn engine_json(
    Standing { name, tally, forfeits, .. }: &Standing,
    rating: Option<f64>,
    list: Option<&BlunderList>,
) -> serde_json::Value {
    let [losses, draws, wins] = tally.games;
    let estimate = tally.estimate();
    json!({
        "name": name, "games": tally.game_count(), "wins": wins, "draws": draws, "losses": losses, "score": tally.score(),
        "elo": estimate.elo, "elo_margin": estimate.margin, "los": estimate.superiority, "pairs": tally.pairs,
        "forfeits": forfeits, "accuracy": list, "rating": rating,
    })
}

fn engine_csv(
    Standing { name, tally, forfeits, .. }: &Standing,
    rating: Option<f64>,
    list: Option<&BlunderList>,
) -> Result<String> {
    let [losses, draws, wins] = tally.games;
    let estimate = tally.estimate();
    let mut cells = vec![csv_text(name)];
    cells.extend([tally.game_count(), wins, draws, losses].map(|count| count.to_string()));
    let decimal = |number: f64| if number.is_finite() { format!("{number:.4}") } else { String::new() };
    cells.extend([tally.score(), estimate.elo, estimate.margin, estimate.superiority].map(decimal));
    cells.extend(tally.pairs.into_iter().chain([forfeits.values().sum()]).map(|count| count.to_string()));
    cells.push(list.map_or(String::new(), |list| list.blunders.len().to_string()));
    cells.extend([rating.map_or(String::new(), decimal), tally.repeats.to_string()]);
    csv_row(cells)
}
