//! `fourline match`

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Arg, ArgAction, ArgMatches};
use fourline_files::FileUses;
use fourline_formats::one_line;
use fourline_referee::{
    BlunderLists, EngineLogs, EngineSpec, LiveGame, MAX_GAMES_PER_PAIRING, Match, MatchFiles, MatchRules,
    MatchSettings, Shard, entrants_in, note_engine_files,
};

use super::common::{UsageError, Verdict, count_from_one, interrupt_on_ctrl_c, note, progress_bar, showing, sprt_of};
use super::match_openings::OpeningArguments;
use super::report::{print_json, print_scoreboard};
use super::screen::Screen;
use crate::{Player, Rules};

/// The standings under the progress bar are drawn again at most this often.
const REDRAW: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    engines: Engines,
    /// Enter each file of this folder, under its name without the extension. They run with all your rights
    #[arg(long, value_name = "FOLDER")]
    bots: Option<PathBuf>,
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
    /// The second player's first move may be to take the first disc as its own
    #[arg(long)]
    swap: bool,
    #[command(flatten)]
    openings: OpeningArguments,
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
    /// Keep the tournament's page in this file: standings, a crosstable, and every game to replay
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// JSON is what report prints
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
    /// Show the board of a game as it is played, in a terminal
    #[arg(long)]
    watch: bool,
    /// Play only the games that --out lacks. There may be more engines and more --games than before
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
                    proto=ugi|uci|cfp|kaggle|codingame notation=N option.X=V tc=10+0.1 st=SECONDS depth=N nodes=N timemargin=MS timeout=SECONDS memory=MB stderr=FILE";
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
    fn engines(&self) -> Result<Vec<EngineSpec>> {
        let parse = |own: &Vec<String>| EngineSpec::parse(&self.each, own).map_err(UsageError::new);
        let mut engines = self.engines.0.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        if let Some(folder) = &self.bots {
            engines.extend(entrants_in(folder, &self.each, &self.outputs())?);
        }
        Ok(engines)
    }

    fn outputs(&self) -> Vec<PathBuf> {
        self.out.iter().chain(&self.pgnout).chain(&self.html).cloned().collect()
    }

    pub fn note_files(&self, uses: &mut FileUses) {
        uses.inputs.extend(self.openings.file().cloned());
        uses.outputs.extend(self.outputs());
        note_engine_files(&self.engines().unwrap_or_default(), uses);
    }

    fn settings(&self, rules: Rules) -> Result<MatchSettings> {
        let settings = MatchSettings {
            engines: self.engines()?,
            rules: MatchRules { game: rules, has_swap: self.swap },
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
    let openings = arguments.openings.read(rules, arguments.seed)?;
    let Arguments { out, pgnout, html, resume, force, .. } = &arguments;
    let open = || MatchFiles::open(out.as_deref(), pgnout.as_deref(), html.as_deref(), *resume, *force);
    let files = showing("reading the record", open)?;
    if arguments.bots.is_some() {
        note("Each entrant runs with your rights: it can read, change and send whatever you can.");
    }
    EngineLogs::during(&settings.engines, || {
        let contest =
            showing("starting the engines", || Match::new(&settings, openings, files, interrupt_on_ctrl_c()?))?;
        play(contest, &settings, &arguments)
    })
}

fn play(mut contest: Match, settings: &MatchSettings, arguments: &Arguments) -> Result<Verdict> {
    let played = play_with_progress(&mut contest, arguments, settings.is_open_ended());

    // The standings are worth having even if the match broke off.
    let scoreboard = contest.scoreboard();
    if arguments.format == "json" {
        scoreboard.remarks().iter().for_each(note);
        print_json(&scoreboard, &BlunderLists::default())?;
    } else {
        print_scoreboard(&scoreboard)?;
    }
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

/// What stands under the progress bar.
#[derive(Default)]
struct Display {
    standings: String,
    board: String,
}

fn play_with_progress(contest: &mut Match, arguments: &Arguments, is_open_ended: bool) -> Result<()> {
    let progress = progress_bar((!is_open_ended).then(|| contest.games_left()), "games");
    let display = Mutex::new(Display::default());
    let redraw = |change: &dyn Fn(&mut Display)| {
        let mut display = display.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut display);
        progress.set_message(format!("\n{}{}", display.board, display.standings));
    };
    let screen = Screen::new(false);
    let watch = |live: &LiveGame| {
        if arguments.watch && live.table == 0 && !progress.is_hidden() {
            redraw(&|display| display.board = live_board(live, screen));
        }
    };
    let mut drawn = None::<Instant>;
    contest.play(arguments.concurrency, &watch, |scoreboard| {
        progress.inc(1);
        if !progress.is_hidden() && drawn.is_none_or(|drawn| drawn.elapsed() > REDRAW) {
            redraw(&|display| display.standings = scoreboard.table());
            drawn = Some(Instant::now());
        }
    })
}

fn live_board(&LiveGame { number, players, game, .. }: &LiveGame, screen: Screen) -> String {
    let symbols = screen.symbols(game.state().rules());
    let [first, second] = [Player::First, Player::Second]
        .map(|side| format!("{} ({})", one_line(players[game.player_of(side).index()]), symbols[side.index()]));
    format!("Game {number}: {first} against {second}\n{}\n", screen.board(game))
}
