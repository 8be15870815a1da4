//! A list of what a manager relies on, tried against one engine. Each item gets a fresh process.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use fourline_core::Dialect;
use fourline_core::text::quoted;
use fourline_core::{Game, Player, Rules, StopToken};
use fourline_formats::one_line;
use fourline_formats::record::MoveInfo;

use super::client::{Client, Clocks, find_dialect};
use super::listing::after_words;
use super::pause::repeat_if_paused;
use super::process::Silence;
use super::{EngineSpec, platform_check};

/// The wait for what should come at once.
const PROMPTLY: Duration = Duration::from_secs(1);
const ALL: &[Dialect] = &Dialect::WITH_HANDSHAKE;
const WITH_LIMITS: &[Dialect] = &[Dialect::Ugi, Dialect::Uci];

struct Item {
    name: &'static str,
    expected: &'static str,
    dialects: &'static [Dialect],
    run: fn(&mut Trial) -> Result<()>,
}

const fn item(
    name: &'static str,
    expected: &'static str,
    dialects: &'static [Dialect],
    run: fn(&mut Trial) -> Result<()>,
) -> Item {
    Item { name, expected, dialects, run }
}

impl Item {
    /// Whether a match on a clock or with a move time fails without it. The others serve other limits, and GUIs.
    fn is_needed(&self) -> bool {
        ["new game", "move time", "clock", "one answer", "only move", "whole game"].contains(&self.name)
    }

    fn try_on(
        &self,
        spec: &EngineSpec,
        dialect: Dialect,
        rules: Rules,
        interrupt: &StopToken,
    ) -> Result<(), CheckError> {
        let client = Client::start(spec, dialect, rules.into(), interrupt).map_err(CheckError::Start)?;
        let mut trial = Trial { client, rules };
        (self.run)(&mut trial).map_err(|error| {
            let last_words = trial.client.process.last_words(error.downcast_ref());
            CheckError::Item(anyhow!("{error:#}; expected {}{last_words}", self.expected))
        })
    }
}

enum CheckError {
    /// The engine did not get ready, so no item can be tried.
    Start(anyhow::Error),
    Item(anyhow::Error),
}

const ITEMS: [Item; 16] = [
    item("identity", "an `id name` line in the handshake", ALL, |trial| {
        trial.client.listing.name.as_ref().map(drop).context("there was none")
    }),
    item("variant", "a UCI_Variant option that lists the game", &[Dialect::Uci], |trial| trial.lists_variant()),
    item("new game", "`readyok` after a new game", ALL, |trial| Ok(trial.client.new_game(None, &[])?)),
    item("unknown command", "it is ignored, and `readyok` follows", ALL, |trial| trial.ignores("xyzzy")),
    item("idle stop", "it is ignored, with no `bestmove`", ALL, |trial| trial.ignores("stop")),
    item("move time", "a legal move within 0.1 s and a margin of 0.25 s", ALL, |trial| trial.opens("st=0.1")),
    item("clock", "a legal move before a clock of 0.5 s runs out", WITH_LIMITS, |trial| trial.opens("tc=0.5+2")),
    item("depth", "a legal move for `go depth 2`", WITH_LIMITS, |trial| trial.opens("depth=2")),
    item("nodes", "a legal move for `go nodes 100`", WITH_LIMITS, |trial| trial.opens("nodes=100")),
    item("one answer", "exactly one `bestmove` for a `go`", ALL, |trial| {
        trial.opens("st=0.02").and_then(|()| trial.ignores("stop"))
    }),
    item("only move", "the one legal move of a nearly full board", ALL, |trial| trial.plays_last_cell()),
    item("whole game", "legal moves to the end of a game against itself", ALL, |trial| trial.plays_whole_game()),
    item("open search", "`readyok` during it, and `bestmove` only after `stop`, within 1 s", ALL, |trial| {
        trial.searches_until_stopped()
    }),
    item("queries", "right answers to `query` throughout a game", &[Dialect::Ugi], |trial| trial.answers_queries()),
    item("quit", "an exit within 1 s", ALL, |trial| {
        trial.client.process.send("quit").map_err(Into::into).and_then(|()| trial.exits())
    }),
    item("end of input", "an exit within 1 s", ALL, |trial| {
        trial.client.process.close_input();
        trial.exits()
    }),
];

/// One item of the list, and how it went.
pub struct Finding {
    pub name: &'static str,
    /// Whether a match fails without it.
    pub is_needed: bool,
    pub result: Result<()>,
}

/// Reports each item's result, and returns the word for the engine's protocol. Fails if it does not start at all.
pub fn run(
    spec: &EngineSpec,
    rules: Rules,
    needed_only: bool,
    interrupt: &StopToken,
    mut report: impl FnMut(Finding) -> Result<()>,
) -> Result<&'static str> {
    if let Some(platform) = spec.platform() {
        return platform_check::run(spec, rules, needed_only, interrupt, report).map(|()| platform.word());
    }
    let named = |error: anyhow::Error| error.context(one_line(spec.label()));
    let dialect = repeat_if_paused(|| find_dialect(spec, interrupt)).map_err(named)?;
    let mut items: Vec<&Item> =
        ITEMS.iter().filter(|item| item.dialects.contains(&dialect) && (item.is_needed() || !needed_only)).collect();
    items.sort_by_key(|item| !item.is_needed());
    for item in items {
        let result = match repeat_if_paused(|| item.try_on(spec, dialect, rules, interrupt)) {
            Ok(()) => Ok(()),
            Err(CheckError::Item(error)) => Err(error),
            Err(CheckError::Start(error)) => return Err(named(error)),
        };
        ensure!(!interrupt.is_stopped(), Silence::Interrupted);
        report(Finding { name: item.name, is_needed: item.is_needed(), result })?;
    }
    Ok(dialect.word())
}

struct Trial<'a> {
    client: Client<'a>,
    rules: Rules,
}

impl Trial<'_> {
    fn lists_variant(&self) -> Result<()> {
        // An engine whose list lacks the game is refused when it starts.
        ensure!(self.client.listing.has("UCI_Variant"), "{} was not listed", self.rules.game_name());
        Ok(())
    }

    fn ignores(&mut self, command: &str) -> Result<()> {
        let mut has_moved = false;
        self.client.expect_no_move()?;
        self.client.process.send(command)?;
        self.client.synchronize(|line| has_moved |= after_words(line, "bestmove").is_some())?;
        ensure!(!has_moved, "it sent a `bestmove` that was not asked for");
        Ok(())
    }

    fn play(&self, history: &mut Game, word: &str) -> Result<()> {
        let read = history.state().read_move(word, self.client.dialect.numbering());
        let (choice, _) =
            read.map_err(|cause| anyhow!("it played {} after {}: {cause}", quoted(word), history.packed()))?;
        Ok(history.play(choice)?)
    }

    fn moves(&mut self, history: &mut Game, limit: &str) -> Result<()> {
        let spec = EngineSpec::parse(&[], &[limit, "timemargin=250", "timeout=5"].map(str::to_owned))
            .map_err(anyhow::Error::msg)?;
        let clocks = Clocks {
            left: [Duration::from_millis(500); 2],
            increments: [Duration::from_secs(2); 2],
            moves_to_go: None,
        };
        let (word, _) = self.client.ask(history, &spec, &clocks)?;
        self.play(history, &word)
    }

    fn opens(&mut self, limit: &str) -> Result<()> {
        self.moves(&mut Game::new(self.rules), limit)
    }

    fn plays_whole_game(&mut self) -> Result<()> {
        let mut history = Game::new(self.rules);
        while history.state().outcome().is_none() {
            self.moves(&mut history, "st=0.01")?;
        }
        Ok(())
    }

    /// A game that goes on for as long as random play that avoids lines can make it, to one move from its end.
    fn long_game(&self) -> Game {
        let mut random = fastrand::Rng::with_seed(1);
        let play = |_| {
            let mut history = Game::new(self.rules);
            let quiet = |history: &Game| {
                history.state().children().filter(|(_, next)| next.outcome().is_none()).collect::<Vec<_>>()
            };
            while random.choice(quiet(&history)).is_some_and(|(choice, _)| history.play(choice).is_ok()) {}
            history
        };
        (0..200).map(play).min_by_key(|history| history.state().children().count()).unwrap_or(Game::new(self.rules))
    }

    fn plays_last_cell(&mut self) -> Result<()> {
        self.moves(&mut self.long_game(), "st=0.05")
    }

    fn searches_until_stopped(&mut self) -> Result<()> {
        let mut history = Game::new(self.rules);
        let go = if self.client.dialect == Dialect::Cfp { "go" } else { "go infinite" };
        self.client.process.send(&format!("{}\n{go}", self.client.position_command(&history)))?;
        let mut has_moved =
            self.client.best_move(Instant::now() + Duration::from_millis(200), &mut MoveInfo::default()).is_ok();
        self.client.process.send("isready")?;
        let is_ready = |line: &str| {
            has_moved |= after_words(line, "bestmove").is_some();
            (line == "readyok").then_some(())
        };
        self.client.process.wait_for(Instant::now() + PROMPTLY, is_ready).context("after `isready`")?;
        ensure!(!has_moved, "it moved before `stop`");
        self.client.process.send("stop")?;
        let (word, _) =
            self.client.best_move(Instant::now() + PROMPTLY, &mut MoveInfo::default()).context("after `stop`")?;
        self.play(&mut history, &word)
    }

    fn answers_queries(&mut self) -> Result<()> {
        let mut history = self.long_game();
        history.play(history.state().children().next().context("the game has no last move")?.0)?;
        loop {
            let state = history.state();
            let outcome = history.state().outcome();
            let turn = outcome.is_none().then(|| ("p1turn", (state.side_to_move() == Player::First).to_string()));
            let ending = [
                ("gameover", outcome.is_some().to_string()),
                ("result", outcome.map_or("none", |outcome| outcome.word()).to_owned()),
            ];
            for (query, right) in turn.into_iter().chain(ending) {
                self.client.process.send(&format!("{}\nquery {query}", self.client.position_command(&history)))?;
                let (answer, _) = self
                    .client
                    .process
                    .wait_for(Instant::now() + PROMPTLY, |line| after_words(line, "response").map(str::to_owned))?;
                ensure!(
                    answer == right,
                    "after {}, {query} is {right}, but it said {}",
                    history.packed(),
                    quoted(&answer)
                );
            }
            if history.undo().is_none() {
                return Ok(());
            }
        }
    }

    fn exits(&mut self) -> Result<()> {
        ensure!(self.client.process.exits_within(PROMPTLY), "it kept running");
        Ok(())
    }
}
