//! `fourline match`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches};
use serde_json::json;

use super::common::{Verdict, count_from_one, interrupt_on_ctrl_c, note, print, progress_bar, sprt_of, usage_error};
use crate::formats::games::read_openings;
use crate::referee::{EngineSpec, Ledger, Schedule, Shard, Tournament};
use crate::rules::{Game, Rules};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    engines: Engines,
    /// Settings for every engine, in the words of --engine
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// Games in all, for each pairing; colours swap within each pair of games
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = count_from_one::<u64>(100_000_000))]
    games: u64,
    /// In a gauntlet, only the first engine meets the others
    #[arg(long, default_value = "round-robin", value_parser = ["round-robin", "gauntlet"])]
    tournament: String,
    /// Games at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_from_one::<usize>(1024))]
    concurrency: usize,
    /// Move lists, FENs or PGN, used in turn
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Shuffles the openings, and seeds the engines that have a Seed option
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop when a test ends: elo0=E elo1=E [alpha=0.05] [beta=0.05] [model=logistic|normalized]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Write each game to this JSON Lines file
    #[arg(long, value_name = "FILE.jsonl")]
    out: Option<PathBuf>,
    /// Append each game to this PGN file
    #[arg(long, value_name = "FILE")]
    pgnout: Option<PathBuf>,
    /// Play only the games that --out lacks
    #[arg(long, requires = "out")]
    resume: bool,
    /// Play only part I, from 1, of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
}

/// The words of each `--engine`. Derived arguments would run them together.
struct Engines(Vec<Vec<String>>);

impl clap::Args for Engines {
    fn augment_args(command: clap::Command) -> clap::Command {
        let help = "An engine; give two or more. Its words: cmd=PATH (default: Fourline) arg=A dir=FOLDER name=N \
                    proto=ugi|uci|cfp notation=N option.X=V tc=10+0.1 st=SECONDS depth=N nodes=N timemargin=MS timeout=SECONDS";
        command.arg(
            Arg::new("engine")
                .long("engine")
                .value_name("KEY=VALUE")
                .num_args(0..)
                .action(ArgAction::Append)
                .help(help),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Engines::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Engines, clap::Error> {
        Ok(Engines(
            matches.get_occurrences("engine").into_iter().flatten().map(|words| words.cloned().collect()).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Engines::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let specs: Result<Vec<_>, _> =
        arguments.engines.0.iter().map(|own| EngineSpec::parse(&arguments.each, own)).collect();
    let specs = specs.unwrap_or_else(|message| usage_error(message));
    let sprt = sprt_of(&arguments.sprt);
    if specs.len() < 2 || (sprt.is_some() && specs.len() > 2) {
        usage_error("a match needs --engine twice or more, and exactly twice with --sprt");
    }
    if sprt.is_some() && arguments.shard.count > 1 {
        usage_error("a shard sees too few games to stop a match: give --sprt to `fourline report` instead");
    }
    let openings =
        arguments.openings.as_deref().map_or(Ok(vec![Game::new(rules)]), |path| read_openings(path, rules))?;
    let interrupt = interrupt_on_ctrl_c()?;
    let tournament = Tournament::new(&specs, rules, interrupt.clone())?;

    let opening_text = openings.iter().map(Game::packed).collect::<Vec<_>>().join("\n");
    let mut settings = json!({
        "engines": specs,
        "names": tournament.names,
        "variant": rules.game_name(),
        "board": rules.board_name(),
        "games": arguments.games,
        "tournament": arguments.tournament,
        "openings": format!("{}, with checksum {:08x}", openings.len(), crc32fast::hash(opening_text.as_bytes())),
        "seed": arguments.seed,
        "sprt": sprt,
    });
    // Left out for lines of four, so that older records still resume.
    rules.board().unusual_connect().inspect(|&length| settings["connect"] = length.into());
    let mut ledger = Ledger::new(settings);
    let schedule = Schedule::new(
        specs.len(),
        arguments.tournament == "gauntlet",
        arguments.games,
        openings,
        arguments.seed,
        arguments.shard,
    );
    ledger.write_to(arguments.out.as_deref(), arguments.pgnout.as_deref(), arguments.resume, &schedule)?;

    let test = |ledger: &Ledger| sprt.zip(ledger.standings.duel(Some(&tournament.names[0])).copied());
    let is_decided = |ledger: &Ledger| test(ledger).is_some_and(|(sprt, tally)| sprt.verdict(&tally).is_some());
    let standings = |ledger: &Ledger| {
        ledger.standings.table()
            + &test(ledger).map_or(String::new(), |(sprt, tally)| format!("\n{}", sprt.summary(&tally)))
    };
    let mut outcome = Ok(());
    if !is_decided(&ledger) {
        let (progress, mut shown) =
            (progress_bar(Some(Tournament::games_left(&schedule, &ledger)), "games"), None::<Instant>);
        outcome = tournament.run(&schedule, arguments.concurrency, &mut ledger, |ledger| {
            progress.inc(1);
            if !progress.is_hidden() && shown.is_none_or(|shown| shown.elapsed() > Duration::from_millis(100)) {
                progress.set_message(format!("\n{}", standings(ledger)));
                shown = Some(Instant::now());
            }
            !is_decided(ledger)
        });
    }
    print(standings(&ledger))?;
    outcome?;
    let left = if is_decided(&ledger) { 0 } else { Tournament::games_left(&schedule, &ledger) };
    if left > 0 {
        note(format_args!(
            "interrupted with {left} games to play{}",
            if arguments.out.is_some() { "; add --resume to go on" } else { "" }
        ));
    }
    Ok(Verdict::failed_if(left > 0))
}
