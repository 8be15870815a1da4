//! `fourline report`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bitvec::vec::BitVec;
use serde::Serialize;
use serde_json::json;

use super::common::{
    Format, SolverArguments, Verdict, csv_row, note, print, progress_bar, result_word, seconds, sprt_of,
};
use crate::engine::Oracle;
use crate::files::record::{GameRecord, Placement, next_object};
use crate::files::{TextFile, csv_text, one_line};
use crate::game::Bounds;
use crate::referee::{Row, Standings};
use crate::state::Notation;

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

/// Which games and shards of one match have been seen.
#[derive(Default)]
struct Coverage {
    games: u64,
    seen: BitVec,
    shards: BTreeSet<[u64; 2]>,
    doubled: u64,
    has_sprt: bool,
}

impl Coverage {
    /// Returns false for a game that was seen before.
    fn add(&mut self, placement: &Placement) -> Result<bool> {
        ensure!((1..=placement.games.min(1 << 32)).contains(&placement.game), "there is no game {}", placement.game);
        self.games = placement.games;
        self.shards.insert(placement.shard);
        self.seen.resize(self.seen.len().max(placement.game as usize + 1), false);
        let is_new = !self.seen.replace(placement.game as usize, true);
        self.doubled += u64::from(!is_new);
        Ok(is_new)
    }

    /// Says what is wrong. An unfinished match is only worth a note, unless it was played in shards.
    fn check(&self, id: &str) -> Verdict {
        let missing = self.games.saturating_sub(self.seen.count_ones() as u64);
        let count = self.shards.iter().map(|[_, count]| *count).max().unwrap_or(1);
        if self.doubled > 0 {
            note(format_args!("error: match {id}: {} games are doubled, and were counted once", self.doubled));
        }
        if missing > 0 && count > 1 {
            let absent: Vec<_> = (1..=count)
                .filter(|&number| !self.shards.contains(&[number, count]))
                .take(20)
                .map(|number| format!("{number}/{count}"))
                .collect();
            let cause = if absent.is_empty() {
                "a shard is unfinished".to_owned()
            } else {
                format!("there is no shard {}", absent.join(", "))
            };
            note(format_args!("error: match {id}: {missing} of {} games are missing: {cause}", self.games));
        } else if missing > 0 && !self.has_sprt {
            log::warn!("match {id}: {missing} of {} games are missing", self.games);
        }
        Verdict::failed_if(self.doubled > 0 || (missing > 0 && count > 1))
    }
}

#[derive(Serialize)]
struct Blunder {
    game: u64,
    position: String,
    played: String,
    from: &'static str,
    to: &'static str,
}

/// One engine's moves, as the solver sees them.
#[derive(Default, Serialize)]
struct Accuracy {
    moves: u64,
    /// Moves whose effect could not be proved in time.
    unproven: u64,
    blunders: Vec<Blunder>,
}

fn grade(
    record: &GameRecord,
    game: u64,
    oracle: &mut Oracle,
    time: Duration,
    accuracies: &mut BTreeMap<String, Accuracy>,
) -> Result<()> {
    let mut history = record.moves.history()?;
    for grade in oracle.grade(&history, record.opening_plies, Bounds::RESULT, time).iter().rev() {
        history.undo(1);
        let accuracy =
            accuracies.entry([&record.p1, &record.p2][grade.before.side_to_move().index()].clone()).or_default();
        accuracy.moves += 1;
        accuracy.unproven += u64::from(grade.best.result().and(grade.played.result()).is_none());
        if let Some((from, to)) = grade.thrown_away() {
            let played = grade.before.write_move(grade.choice, Notation::plain(grade.before.rules()));
            accuracy.blunders.push(Blunder {
                game,
                position: history.packed(),
                played,
                from: result_word(from),
                to: result_word(to),
            });
        }
    }
    Ok(())
}

pub(super) fn run(arguments: Arguments) -> Result<Verdict> {
    let sprt = sprt_of(&arguments.sprt);
    let mut oracle = arguments.blunders.then(|| arguments.solver.oracle()).transpose()?;
    let (mut standings, mut matches, mut accuracies) =
        (Standings::default(), BTreeMap::<String, Coverage>::new(), BTreeMap::new());
    let progress = progress_bar(None, "games");
    for path in &arguments.files {
        let mut file = TextFile::open(path)?;
        while let Some(record) = next_object::<GameRecord>(&mut file)? {
            if let Some(placement) = &record.placement {
                let coverage = matches.entry(placement.id.clone()).or_default();
                coverage.has_sprt |= record.settings.as_ref().is_some_and(|settings| settings["sprt"].is_object());
                if !coverage.add(placement).with_context(|| file.place())? {
                    continue;
                }
            }
            standings.add(&record);
            if let Some(oracle) = &mut oracle {
                let game = record.placement.as_ref().map_or(standings.games, |placement| placement.game);
                grade(&record, game, oracle, arguments.time, &mut accuracies).with_context(|| file.place())?;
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
    match arguments.format {
        Format::Text => {
            print(standings.table())?;
            test.map_or(Ok(()), |(sprt, tally)| print(sprt.summary(tally)))?;
            accuracies.iter().try_for_each(|(name, accuracy)| print_accuracy(name, accuracy))?;
        }
        Format::Json => {
            let engines: Vec<_> =
                standings.rows().into_iter().map(|row| engine_json(row, accuracies.get(&row.name))).collect();
            let sprt = test.map(|(sprt, tally)| json!({"llr": sprt.ratio(tally), "bounds": sprt.bounds(), "verdict": sprt.verdict(tally)}));
            print(format_args!("{:#}", json!({"games": standings.games, "engines": engines, "sprt": sprt})))?;
        }
        Format::Csv => {
            print(
                "name,games,wins,draws,losses,score,elo,elo_margin,los,pairs_0,pairs_0.5,pairs_1,pairs_1.5,pairs_2,forfeits,blunders",
            )?;
            standings
                .rows()
                .into_iter()
                .try_for_each(|row| anyhow::Ok(print(engine_csv(row, accuracies.get(&row.name))?)?))?;
        }
    }
    Ok(Verdict::failed_if(
        matches.iter().filter(|(id, coverage)| coverage.check(&one_line(id)) == Verdict::Failed).count() > 0,
    ))
}

fn print_accuracy(name: &str, accuracy: &Accuracy) -> std::io::Result<()> {
    let Accuracy { moves, unproven, blunders } = accuracy;
    print(format_args!(
        "\n{} threw away a result with {} of {moves} moves ({unproven} unproven)",
        one_line(name),
        blunders.len()
    ))?;
    blunders.iter().try_for_each(|Blunder { game, position, played, from, to }| {
        print(format_args!("  game {game}: after {position}, {played} turned a {from} into a {to}"))
    })
}

fn engine_json(Row { name, tally, forfeits, .. }: &Row, accuracy: Option<&Accuracy>) -> serde_json::Value {
    let ([losses, draws, wins], estimate) = (tally.games, tally.estimate());
    json!({
        "name": name, "games": tally.game_count(), "wins": wins, "draws": draws, "losses": losses, "score": tally.score(),
        "elo": estimate.elo, "elo_margin": estimate.margin, "los": estimate.superiority, "pairs": tally.pairs,
        "forfeits": forfeits, "accuracy": accuracy,
    })
}

fn engine_csv(Row { name, tally, forfeits, .. }: &Row, accuracy: Option<&Accuracy>) -> Result<String> {
    let ([losses, draws, wins], estimate) = (tally.games, tally.estimate());
    let mut cells = vec![csv_text(name)];
    cells.extend([tally.game_count(), wins, draws, losses].map(|count| count.to_string()));
    let decimal = |number: f64| if number.is_finite() { format!("{number:.4}") } else { String::new() };
    cells.extend([tally.score(), estimate.elo, estimate.margin, estimate.superiority].map(decimal));
    cells.extend(tally.pairs.into_iter().chain([forfeits.values().sum()]).map(|count| count.to_string()));
    cells.push(accuracy.map_or(String::new(), |accuracy| accuracy.blunders.len().to_string()));
    csv_row(cells)
}
