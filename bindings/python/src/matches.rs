//! A match under the referee. It runs on other threads, and sends the calls of Python's functions back to the caller's,
//! where they find their thread's state, and where Ctrl-C can end them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};

use anyhow::Result;
use fourline::{Choice, Fault, Game, Outcome, Rules, State, StopToken};
use fourline_formats::ReadOptions;
use fourline_referee::{
    EngineLogs, EngineSpec, GameRecord, LocalEngine, LocalPlayer, MAX_GAMES_PER_PAIRING, Match, MatchFiles,
    MatchSettings, Openings, Rating, Shard, Standing,
};
use pyo3::prelude::*;
use pyo3::types::PyList;
use serde::Serialize;

use crate::engine::{Engine, limits_of};
use crate::exam::answers_of;
use crate::interrupt::{Lookout, supervise};
use crate::position::{Position, game_of};
use crate::records::{Record, of_view};
use crate::{Whole, refused, seed_of};

/// The seconds that an `Engine` has for a move, if the match sets no limit.
const ENGINE_MOVETIME: f64 = 0.1;

#[derive(FromPyObject)]
pub enum Entrant<'py> {
    Engine(Bound<'py, Engine>),
    /// A program, in the words of `fourline match --engine`.
    Words(Vec<String>),
    /// What `fourline/_policy.py` makes of a policy.
    Function(Py<PyAny>),
}

/// What each entrant is entered with.
struct Terms {
    movetime: Option<f64>,
    nodes: Option<Whole>,
    depth: Option<Whole>,
    python: Option<PathBuf>,
}

/// What the referee's threads ask of the caller's.
enum Errand {
    Move {
        function: usize,
        state: State,
        reply: Sender<Choice>,
    },
    /// The games that are played, and their total.
    Progress(u64, u64),
}

struct Function {
    index: usize,
    errands: Sender<Errand>,
}

impl LocalPlayer for Function {
    fn choose(&mut self, &state: &State, _: &StopToken) -> Result<Choice> {
        let (reply, answer) = channel();
        // If nobody takes the errand, the reply's channel closes.
        let _ = self.errands.send(Errand::Move { function: self.index, state, reply });
        Ok(match answer.recv()? {
            Choice::Move(choice) if let Err(cause) = state.play(choice) => {
                Choice::Fault(Fault::illegal(format_args!("the move {choice}: {cause}")))
            }
            choice => choice,
        })
    }
}

/// Makes an entrant's settings, once there is a way to send errands.
type Enter = Box<dyn FnOnce(Sender<Errand>) -> EngineSpec + Send>;

/// `given` is "auto", a list of games, or a file's path.
fn openings_of(given: &Bound<PyAny>, rules: Rules, seed: Option<u64>) -> PyResult<Openings> {
    let openings = if let Ok(listed) = given.cast::<PyList>() {
        let read = |(number, opening): (usize, Bound<PyAny>)| {
            let named = |cause: PyErr| refused(format_args!("opening {number}: {}", cause.value(given.py())));
            game_of(&opening, rules).map_err(named)
        };
        Openings::listed((1..).zip(listed).map(read).collect::<PyResult<_>>()?, rules)
    } else if given.eq(Openings::AUTO)? {
        Openings::fair(rules, seed)
    } else {
        let path: PathBuf = given.extract()?;
        given.py().detach(|| Openings::read(&path, ReadOptions::plain(rules), None))
    };
    openings.map_err(referees_error)
}

impl Terms {
    /// A function is added to `functions`, which stay with the caller.
    fn enter(&self, name: String, entrant: Entrant, functions: &mut Vec<Py<PyAny>>) -> PyResult<Enter> {
        let is_counted = self.nodes.is_some() || self.depth.is_some();
        let limits = limits_of(self.movetime.or((!is_counted).then_some(ENGINE_MOVETIME)), self.nodes, self.depth)?;
        Ok(match entrant {
            Entrant::Engine(engine) => {
                let settings = engine.get().settings.clone();
                Box::new(move |_| {
                    EngineSpec::local(&name, move || {
                        Ok(Box::new(LocalEngine { engine: settings.new_engine()?, limits: limits.clone() }))
                    })
                })
            }
            Entrant::Function(function) => {
                let index = functions.len();
                functions.push(function);
                Box::new(move |errands| {
                    EngineSpec::local(&name, move || Ok(Box::new(Function { index, errands: errands.clone() })))
                })
            }
            Entrant::Words(mut words) => {
                let movetime = self.movetime.map(|time| format!("st={time}"));
                let nodes = self.nodes.map(|nodes| format!("nodes={}", nodes.0));
                let depth = self.depth.map(|depth| format!("depth={}", depth.0));
                let each = Vec::from_iter([movetime, nodes, depth].into_iter().flatten());
                words.push(format!("name={name}"));
                let mut spec =
                    EngineSpec::parse(&each, &words).map_err(|cause| refused(format_args!("{name:?}: {cause}")))?;
                spec.python.clone_from(&self.python);
                Box::new(move |_| spec)
            }
        })
    }
}

fn referees_error(error: anyhow::Error) -> PyErr {
    refused(format_args!("{error:#}"))
}

/// `Standings` of `fourline/_standings.py`.
#[derive(Serialize)]
struct Results {
    rows: Vec<Row>,
    games: Vec<PlayedGame>,
    table: String,
    remarks: Vec<String>,
    record: String,
    is_finished: bool,
}

#[derive(Serialize)]
struct Row {
    name: String,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: f64,
    elo: f64,
    elo_interval: Option<[f64; 2]>,
    rating: Option<f64>,
    rating_interval: Option<[f64; 2]>,
    forfeits: BTreeMap<String, u64>,
}

#[derive(Serialize)]
struct PlayedGame {
    number: u64,
    first: String,
    second: String,
    winner: Option<String>,
    moves: Vec<usize>,
    opening_plies: usize,
    start: State,
    end: State,
    reason: String,
    detail: Option<String>,
}

impl Row {
    fn new((Standing { name, tally, forfeits, .. }, rating): (&Standing, Option<Rating>)) -> Row {
        let [losses, draws, wins] = tally.games;
        let estimate = tally.estimate();
        Row {
            name: name.clone(),
            games: tally.game_count(),
            wins,
            draws,
            losses,
            score: tally.score(),
            elo: estimate.elo,
            elo_interval: Some(estimate.interval).filter(|ends| !ends[0].is_nan()),
            rating: rating.map(|rating| rating.elo),
            rating_interval: rating.map(|rating| rating.interval),
            forfeits: forfeits.clone(),
        }
    }
}

impl PlayedGame {
    fn new(record: GameRecord) -> Result<PlayedGame> {
        let game: Game = record.moves.history()?;
        let winner = Outcome::from(record.result).winner().map(|side| [&record.p1, &record.p2][side.index()].clone());
        Ok(PlayedGame {
            number: record.placement.map_or(0, |placement| placement.game),
            first: record.p1,
            second: record.p2,
            winner,
            moves: game.moves().to_vec(),
            opening_plies: record.opening_plies,
            start: *game.start(),
            end: *game.state(),
            reason: record.reason,
            detail: record.detail,
        })
    }
}

/// Gives the results, and what ended the match early, if anything did.
fn referee(
    settings: &MatchSettings,
    openings: Option<Openings>,
    concurrency: usize,
    interrupt: &StopToken,
    errands: &Sender<Errand>,
) -> Result<(Results, Result<()>)> {
    settings.check().map_err(anyhow::Error::msg)?;
    let mut contest = Match::new(settings, openings, MatchFiles::default(), interrupt.clone())?;
    let total = contest.games_left();
    let mut records = Vec::new();
    let played = contest.play(concurrency, &|_| {}, |scoreboard| {
        records.extend(scoreboard.latest.cloned());
        let _ = errands.send(Errand::Progress(scoreboard.standings.games, total));
    });
    let scoreboard = contest.scoreboard();
    let record = records.iter().map(|record| Ok(serde_json::to_string(record)? + "\n")).collect::<Result<_>>()?;
    let mut games = records.into_iter().map(PlayedGame::new).collect::<Result<Vec<_>>>()?;
    games.sort_by_key(|game| game.number);
    let results = Results {
        rows: scoreboard.standings.rows().into_iter().zip(scoreboard.standings.ratings()).map(Row::new).collect(),
        games,
        table: scoreboard.table(),
        remarks: scoreboard.remarks(),
        record,
        is_finished: contest.games_left() == 0,
    };
    Ok((results, played))
}

/// Returns the standings. What ends the match early is raised, with the standings so far as its attribute.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "as arguments, they are named in an error")]
pub fn play_match<'py>(
    entrants: Vec<(String, Entrant<'py>)>,
    start: &Bound<'py, Position>,
    games: Whole,
    seed: Option<Whole>,
    openings: Option<Bound<'py, PyAny>>,
    movetime: Option<f64>,
    nodes: Option<Whole>,
    depth: Option<Whole>,
    gauntlet: bool,
    concurrency: Whole,
    python: Option<PathBuf>,
    progress: Py<PyAny>,
) -> Record<'py> {
    let py = start.py();
    // The referee warns of such things as a program that cannot be told the board. A second logger is refused.
    let _ = pyo3_log::Logger::new(py, pyo3_log::Caching::Loggers)?.filter(log::LevelFilter::Warn).install();

    let rules = start.get().0.rules();
    let seed = seed.map(seed_of).transpose()?;
    let games = games.within("games", 1, MAX_GAMES_PER_PAIRING as i64)? as u64;
    let concurrency = concurrency.within("concurrency", 1, 1024)?;
    let openings = openings.map(|given| openings_of(&given, rules, seed)).transpose()?;
    let terms = Terms { movetime, nodes, depth, python };
    let mut functions = Vec::new();
    let entered = entrants.into_iter().map(|(name, entrant)| terms.enter(name, entrant, &mut functions));
    let entered = entered.collect::<PyResult<Vec<Enter>>>()?;

    let interrupt = StopToken::default();
    let work = |errands: Sender<Errand>| {
        let settings = MatchSettings {
            engines: entered.into_iter().map(|enter| enter(errands.clone())).collect(),
            rules: rules.into(),
            games: Some(games),
            is_gauntlet: gauntlet,
            seed,
            sprt: None,
            shard: Shard { number: 1, count: 1 },
        };
        EngineLogs::during(&settings.engines, || referee(&settings, openings, concurrency, &interrupt, &errands))
    };
    let serve = |py: Python, errand: &Errand| match errand {
        Errand::Move { function, state, reply } => {
            let answers = answers_of(functions[*function].bind(py), vec![Position(*state)])?;
            answers.into_iter().for_each(|answer| _ = reply.send(answer.choice));
            Ok(())
        }
        Errand::Progress(done, total) => progress.call1(py, (done, total)).map(drop),
    };

    let (outcome, raised) = supervise(py, &interrupt, work, serve)?;
    let (results, played) = match outcome {
        Ok(outcome) => outcome,
        Err(error) => return Err(raised.unwrap_or_else(|| referees_error(error))),
    };
    let standings = of_view(py, "Standings", &results, rules)?;
    let Some(error) = raised.or(played.err().map(referees_error)) else { return Ok(standings) };
    error.value(py).setattr("standings", standings)?;
    Err(error)
}

/// The tournament's page for the games of a record.
#[pyfunction]
pub fn tournament_page(py: Python, record: &str, is_finished: bool) -> PyResult<String> {
    let write = |lookout: &Lookout| {
        let lines = record.lines().inspect(|_| lookout.look(|_| Ok(()))).take_while(|_| !lookout.has_stopped());
        fourline_referee::page_text(lines.map(|line| Ok(serde_json::from_str(line)?)), is_finished)
    };
    py.detach(|| Lookout::during(write))?.map_err(referees_error)
}
