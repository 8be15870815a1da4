//! `fourline match`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, ArgMatches};
use fourline_formats::games::read_openings;
use fourline_referee::{EngineSpec, Ledger, MAX_GAMES, MatchFiles, Schedule, Shard, Tournament};
use serde_json::json;

use super::common::{
    ReadArguments, Verdict, count_from_one, interrupt_on_ctrl_c, note, print, progress_bar, sprt_of, usage_error,
};
use crate::{Game, Rules};

/// For each pairing.
const MOST_GAMES: u64 = 100_000_000;
/// A test with no limit on its games gives up after this many repeats in a row.
const MOST_REPEATS: u64 = 200;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    engines: Engines,
    /// Settings for every engine, in the words of --engine
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// Games in all, for each pairing; colours swap within each pair of games [default: 2, or with --sprt until a verdict]
    #[arg(long, value_name = "N", value_parser = count_from_one::<u64>(MOST_GAMES))]
    games: Option<u64>,
    /// In a gauntlet, only the first engine meets the others
    #[arg(long, default_value = "round-robin", value_parser = ["round-robin", "gauntlet"])]
    tournament: String,
    /// Games at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count_from_one::<usize>(1024))]
    concurrency: usize,
    /// Positions or games in any format that solve reads, used in turn
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Use at most this many moves of each opening
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    #[command(flatten)]
    reading: ReadArguments,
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
                    proto=ugi|uci|cfp notation=N option.X=V tc=10+0.1 st=SECONDS depth=N nodes=N timemargin=MS timeout=SECONDS stderr=FILE";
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
    let openings = arguments.openings.as_deref().map_or(Ok(vec![Game::new(rules)]), |path| {
        read_openings(path, arguments.reading.options(rules), arguments.opening_plies)
    })?;
    let is_open_ended = sprt.is_some() && arguments.games.is_none();
    let games = arguments.games.unwrap_or(if is_open_ended { MOST_GAMES } else { 2 });
    // Before any engine starts, since that writes to the logs.
    let files = MatchFiles::open(&specs, arguments.out.as_deref(), arguments.pgnout.as_deref(), arguments.resume)?;
    let interrupt = interrupt_on_ctrl_c()?;
    let mut tournament = Tournament::new(&specs, rules, interrupt.clone())?;

    let opening_text = openings.iter().map(Game::packed).collect::<Vec<_>>().join("\n");
    let mut settings = json!({
        "engines": specs,
        "names": tournament.numbered_names,
        "variant": rules.game_name(),
        "board": rules.board_name(),
        "games": games,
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
        games,
        openings,
        arguments.seed,
        arguments.shard,
    );
    if schedule.games() > MAX_GAMES {
        // A usage error ends the program on the spot.
        drop(files);
        usage_error(format_args!("a match has at most {MAX_GAMES} games"));
    }
    ledger.write_to(files, &schedule)?;

    tournament.follow_names_in(&ledger);
    let test = |ledger: &Ledger| sprt.zip(ledger.standings.duel(Some(&tournament.names[0])).copied());
    let is_decided = |ledger: &Ledger| test(ledger).is_some_and(|(sprt, tally)| sprt.verdict(&tally).is_some());
    let standings = |ledger: &Ledger| {
        ledger.standings.table()
            + &test(ledger).map_or(String::new(), |(sprt, tally)| format!("\n{}", sprt.summary(&tally)))
    };
    let only_repeats = |ledger: &Ledger| is_open_ended && ledger.standings.repeats_in_a_row >= MOST_REPEATS;
    let mut outcome = Ok(());
    if !is_decided(&ledger) {
        let progress = progress_bar((!is_open_ended).then(|| Tournament::games_left(&schedule, &ledger)), "games");
        let mut shown = None::<Instant>;
        outcome = tournament.run(&schedule, arguments.concurrency, &mut ledger, |ledger| {
            progress.inc(1);
            if !progress.is_hidden() && shown.is_none_or(|shown| shown.elapsed() > Duration::from_millis(100)) {
                progress.set_message(format!("\n{}", standings(ledger)));
                shown = Some(Instant::now());
            }
            !is_decided(ledger) && !only_repeats(ledger)
        });
    }
    print(standings(&ledger))?;
    ledger.standings.remarks().iter().try_for_each(print)?;
    outcome?;
    ensure!(!only_repeats(&ledger), "the games only repeat, so no verdict can come; give more --openings");
    let left = if is_decided(&ledger) { 0 } else { Tournament::games_left(&schedule, &ledger) };
    if left > 0 {
        note(format_args!(
            "interrupted {}{}",
            if is_open_ended { "before a verdict".to_owned() } else { format!("with {left} games to play") },
            if arguments.out.is_some() { "; add --resume to go on" } else { "" }
        ));
    }
    Ok(Verdict::failed_if(left > 0))
}
