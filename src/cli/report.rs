//! `fourline report`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fourline_formats::record::Records;
use fourline_formats::{csv_text, one_line};
use fourline_referee::{Accuracies, Accuracy, Blunder, Coverage, Spellings, Standing, Standings};
use serde_json::json;

use super::common::{Format, SolverArguments, Verdict, csv_row, note, print, progress_bar, seconds, sprt_of};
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
    let mut analyzer = arguments.blunders.then(|| arguments.solver.analyzer()).transpose()?;
    let mut standings = Standings::default();
    let mut matches = BTreeMap::<String, Coverage>::new();
    let mut accuracies = Accuracies::default();
    let progress = progress_bar(None, "games");
    let mut spellings = Spellings::default();
    for path in &arguments.files {
        let mut records = Records::open(path)?;
        while let Some(mut record) = records.next()? {
            spellings.unify(&mut record);
            let file = &records.file;
            if let Some(placement) = &record.placement {
                let coverage = matches.entry(placement.id.clone()).or_default();
                coverage.has_sprt |= record.settings.as_ref().is_some_and(|settings| settings["sprt"].is_object());
                if !coverage.add(placement).with_context(|| file.place())? {
                    continue;
                }
            }
            standings.add(&record);
            if let Some(analyzer) = &mut analyzer {
                let game = record.placement.as_ref().map_or(standings.games, |placement| placement.game);
                let mut analysis = analyzer.within(&Budget::default().time_per_position(arguments.time));
                accuracies.add(&record, game, &mut analysis).with_context(|| file.place())?;
            }
            progress.inc(1);
        }
    }
    progress.finish_and_clear();
    ensure!(standings.games > 0, "there are no games");
    if matches.len() > 1 {
        log::warn!("the games are from {} matches with different settings", matches.len());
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
            accuracies.0.iter().try_for_each(|(name, accuracy)| print_accuracy(name, accuracy))?;
        }
        Format::Json => {
            let engines: Vec<_> =
                rated_rows.map(|(row, rating)| engine_json(row, rating, accuracies.0.get(&row.name))).collect();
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
                anyhow::Ok(print(engine_csv(row, rating, accuracies.0.get(&row.name))?)?)
            })?;
        }
    }
    let faults: Vec<String> = matches.iter().flat_map(|(id, coverage)| coverage.faults(&one_line(id))).collect();
    faults.iter().for_each(|fault| note(format_args!("error: {fault}")));
    Ok(Verdict::failed_if(!faults.is_empty()))
}

fn print_accuracy(name: &str, accuracy: &Accuracy) -> std::io::Result<()> {
    let Accuracy { moves, unproven, blunders } = accuracy;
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
    accuracy: Option<&Accuracy>,
) -> serde_json::Value {
    let [losses, draws, wins] = tally.games;
    let estimate = tally.estimate();
    json!({
        "name": name, "games": tally.game_count(), "wins": wins, "draws": draws, "losses": losses, "score": tally.score(),
        "elo": estimate.elo, "elo_margin": estimate.margin, "los": estimate.superiority, "pairs": tally.pairs,
        "forfeits": forfeits, "accuracy": accuracy, "rating": rating,
    })
}

fn engine_csv(
    Standing { name, tally, forfeits, .. }: &Standing,
    rating: Option<f64>,
    accuracy: Option<&Accuracy>,
) -> Result<String> {
    let [losses, draws, wins] = tally.games;
    let estimate = tally.estimate();
    let mut cells = vec![csv_text(name)];
    cells.extend([tally.game_count(), wins, draws, losses].map(|count| count.to_string()));
    let decimal = |number: f64| if number.is_finite() { format!("{number:.4}") } else { String::new() };
    cells.extend([tally.score(), estimate.elo, estimate.margin, estimate.superiority].map(decimal));
    cells.extend(tally.pairs.into_iter().chain([forfeits.values().sum()]).map(|count| count.to_string()));
    cells.push(accuracy.map_or(String::new(), |accuracy| accuracy.blunders.len().to_string()));
    cells.extend([rating.map_or(String::new(), decimal), tally.repeats.to_string()]);
    csv_row(cells)
}
