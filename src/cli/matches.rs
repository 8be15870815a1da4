//! `fourline match`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, ArgMatches};
use fourline_files::FileUses;
use fourline_referee::{
    EngineLogs, EngineSpec, MAX_GAMES_PER_PAIRING, Match, MatchFiles, MatchSettings, Shard, note_engine_files,
    read_openings,
};

use super::common::{
    ReadArguments, UsageError, Verdict, count_from_one, interrupt_on_ctrl_c, note, print, progress_bar, sprt_of,
};
use crate::{Game, Rules};

/// The standings under the progress bar are drawn again at most this often.
const REDRAW: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    engines: Engines,
    /// Settings for every engine, in the words of --engine
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// Games in all, for each pairing; colours swap within each pair of games [default: 2, or with --sprt until a verdict]
    #[arg(long, value_name = "N", value_parser = count_from_one::<u64>(MAX_GAMES_PER_PAIRING))]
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
    /// Replace the games that --out has
    #[arg(long, requires = "out", conflicts_with = "resume")]
    force: bool,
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

impl Arguments {
    fn engines(&self) -> Result<Vec<EngineSpec>, String> {
        self.engines.0.iter().map(|own| EngineSpec::parse(&self.each, own)).collect()
    }

    pub fn note_files(&self, uses: &mut FileUses) {
        uses.inputs.extend(self.openings.clone());
        uses.outputs.extend(self.out.iter().chain(&self.pgnout).cloned());
        note_engine_files(&self.engines().unwrap_or_default(), uses);
    }

    fn settings(&self, rules: Rules) -> Result<MatchSettings, UsageError> {
        let settings = MatchSettings {
            engines: self.engines().map_err(UsageError::new)?,
            rules,
            games: self.games,
            is_gauntlet: self.tournament == "gauntlet",
            seed: self.seed,
            sprt: sprt_of(&self.sprt)?,
            shard: self.shard,
        };
        settings.check().map_err(UsageError::new)?;
        Ok(settings)
    }
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<Verdict> {
    let settings = arguments.settings(rules)?;
    let openings = match &arguments.openings {
        Some(path) => read_openings(path, arguments.reading.options(rules), arguments.opening_plies)?,
        None => vec![Game::new(rules)],
    };
    let files =
        MatchFiles::open(arguments.out.as_deref(), arguments.pgnout.as_deref(), arguments.resume, arguments.force)?;
    EngineLogs::during(&settings.engines, || {
        play(Match::new(&settings, openings, files, interrupt_on_ctrl_c()?)?, &settings, &arguments)
    })
}

fn play(mut contest: Match, settings: &MatchSettings, arguments: &Arguments) -> Result<Verdict> {
    let played = play_with_progress(&mut contest, arguments.concurrency, settings.is_open_ended());

    // The standings are worth having even if the match broke off.
    let scoreboard = contest.scoreboard();
    print(scoreboard.table())?;
    scoreboard.standings.remarks().iter().try_for_each(print)?;
    played?;
    ensure!(!scoreboard.only_repeats(), "the games only repeat, so no verdict can come; give more --openings");
    let left = contest.games_left();
    if left > 0 {
        let when =
            if settings.is_open_ended() { "before a verdict".to_owned() } else { format!("with {left} games to play") };
        let advice = if arguments.out.is_some() { "; add --resume to go on" } else { "" };
        note(format_args!("interrupted {when}{advice}"));
    }
    Ok(Verdict::failed_if(left > 0))
}

fn play_with_progress(contest: &mut Match, concurrency: usize, is_open_ended: bool) -> Result<()> {
    let progress = progress_bar((!is_open_ended).then(|| contest.games_left()), "games");
    let mut drawn = None::<Instant>;
    contest.play(concurrency, |scoreboard| {
        progress.inc(1);
        if !progress.is_hidden() && drawn.is_none_or(|drawn| drawn.elapsed() > REDRAW) {
            progress.set_message(format!("\n{}", scoreboard.table()));
            drawn = Some(Instant::now());
        }
    })
}
