//! `fourline report`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use fourline_formats::{csv_row, csv_text, one_line};
use fourline_referee::{Blunder, BlunderList, BlunderLists, Page, Rating, Report, Scoreboard, Standing};
use fourline_study::exam_files::add_findings;
use serde_json::json;

use super::common::{Format, SolverArguments, Verdict, note, print, progress_bar, seconds, showing, sprt_of};
use crate::Budget;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Records from `fourline match --out`; shards are merged
    #[arg(required = true, value_name = "FILE.jsonl")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Write the tournament's page: standings, a crosstable, and every game to replay
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Solve the games, and show how often each engine keeps the result, and what it should fix
    #[arg(long)]
    blunders: bool,
    /// With --blunders, give an example of every kind, and list them all
    #[arg(long, requires = "blunders")]
    details: bool,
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
    let sprt = sprt_of(&arguments.sprt)?;
    let mut report = if arguments.blunders {
        Report::with_blunders(arguments.solver.analyzer()?, Budget::default().time_per_position(arguments.time))
    } else {
        Report::default()
    };
    report.page = arguments.html.as_deref().map(Page::open).transpose()?;
    let progress = progress_bar(None, "games");
    arguments.files.iter().try_for_each(|path| report.add_file(path, || progress.inc(1)))?;
    report.explain_blunders();
    progress.finish_and_clear();
    ensure!(report.standings.games > 0, "there are no games");
    showing("writing the page", || report.write_page(sprt))?;
    let Report { standings, blunders, .. } = &report;
    if report.match_count() > 1 {
        log::warn!("the games are from {} matches with different settings", report.match_count());
    }
    let scoreboard = showing("working out the ratings", || report.scoreboard(sprt))?;
    match arguments.format {
        Format::Text => {
            print_scoreboard(&scoreboard)?;
            blunders.0.iter().try_for_each(|(name, list)| print_blunders(name, list, arguments.details))?;
        }
        Format::Json => print_json(&scoreboard, blunders)?,
        Format::Csv => {
            print(
                "name,games,wins,draws,losses,score,elo,elo_margin,los,pairs_0,pairs_0.5,pairs_1,pairs_1.5,pairs_2,forfeits,blunders,rating,repeats,kept,kept_low,kept_high,elo_low,elo_high",
            )?;
            standings.rows().into_iter().zip(standings.ratings()).try_for_each(|(row, rating)| {
                anyhow::Ok(print(engine_csv(row, rating, blunders.0.get(&row.name))?)?)
            })?;
        }
    }
    let faults = report.faults();
    faults.iter().for_each(|fault| note(format_args!("error: {fault}")));
    Ok(Verdict::failed_if(!faults.is_empty()))
}

pub(super) fn print_scoreboard(scoreboard: &Scoreboard) -> std::io::Result<()> {
    print(scoreboard.table())?;
    scoreboard.remarks().iter().try_for_each(print)
}

pub(super) fn print_json(
    Scoreboard { standings, test, .. }: &Scoreboard,
    blunders: &BlunderLists,
) -> std::io::Result<()> {
    let rated_rows = standings.rows().into_iter().zip(standings.ratings());
    let engines: Vec<_> = rated_rows.map(|(row, rating)| engine_json(row, rating, blunders.0.get(&row.name))).collect();
    let sprt =
        test.map(|(test, _)| json!({"llr": test.ratio, "bounds": test.sprt.bounds(), "verdict": test.verdict()}));
    print(format_args!(
        "{:#}",
        json!({"games": standings.games, "distinct_games": standings.distinct_games, "engines": engines, "sprt": sprt})
    ))
}

fn print_blunders(name: &str, list: &BlunderList, is_detailed: bool) -> std::io::Result<()> {
    let BlunderList { moves, unproven, blunders, findings } = list;
    print(format_args!("\n{} keeps the result in {} of its moves.", one_line(name), list.kept()))?;
    print(format_args!("It threw away a result with {} of {moves} moves ({unproven} unproven).", blunders.len()))?;
    if blunders.is_empty() {
        return Ok(());
    }
    if !is_detailed {
        return print(format_args!("\n{findings}"));
    }
    print(format_args!("\n{findings:#}"))?;
    let mut sorted: Vec<&Blunder> = blunders.iter().collect();
    sorted.sort_by_key(|blunder| (blunder.mistake.theme, blunder.mistake.depth, blunder.game));
    for group in sorted.chunk_by(|one, next| one.mistake.theme == next.mistake.theme) {
        print(format_args!("\nEvery case of {}:", group[0].mistake.theme))?;
        group.iter().try_for_each(|Blunder { game, mistake }| print(format_args!("  game {game}: {mistake}")))?;
    }
    Ok(())
}

fn blunders_json(list: &BlunderList) -> serde_json::Value {
    let blunder = |Blunder { game, mistake }: &Blunder| {
        json!({
            "game": game, "position": mistake.game.packed(), "played": mistake.write(mistake.played),
            "right": mistake.right.map(|right| mistake.write(right)), "from": mistake.from, "to": mistake.to,
            "theme": mistake.theme.name(), "depth": mistake.depth,
        })
    };
    let mut object = json!({
        "kept": list.kept().fraction(), "kept_interval": list.kept().interval(), "moves": list.moves,
        "unproven": list.unproven, "blunders": Vec::from_iter(list.blunders.iter().map(blunder)),
    });
    add_findings(&mut object, &list.findings);
    object
}

fn engine_json(
    Standing { name, tally, forfeits, .. }: &Standing,
    rating: Option<Rating>,
    list: Option<&BlunderList>,
) -> serde_json::Value {
    let [losses, draws, wins] = tally.games;
    let estimate = tally.estimate();
    json!({
        "name": name, "games": tally.game_count(), "wins": wins, "draws": draws, "losses": losses, "score": tally.score(),
        "elo": estimate.elo, "elo_margin": estimate.margin, "los": estimate.superiority, "pairs": tally.pairs,
        "forfeits": forfeits, "accuracy": list.map(blunders_json), "rating": rating.map(|rating| rating.elo),
        "elo_interval": estimate.interval, "rating_interval": rating.map(|rating| rating.interval),
    })
}

fn engine_csv(
    Standing { name, tally, forfeits, .. }: &Standing,
    rating: Option<Rating>,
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
    cells.extend([rating.map_or(String::new(), |rating| decimal(rating.elo)), tally.repeats.to_string()]);
    let kept = list.map(BlunderList::kept).and_then(|kept| kept.fraction().zip(kept.interval()));
    cells.extend(kept.map_or([f64::NAN; 3], |(kept, [low, high])| [kept, low, high]).map(decimal));
    cells.extend(estimate.interval.map(decimal));
    csv_row(cells)
}
