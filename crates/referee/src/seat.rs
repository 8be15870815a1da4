//! A place for one engine in a game. Its process lasts from game to game, until it misbehaves.

use fourline_core::text::quoted;
use fourline_core::{Game, Player, StopToken};
use fourline_formats::one_line;
use fourline_formats::record::MoveInfo;

use super::MatchRules;
use super::client::{Client, Clocks, NotReady};
use super::codingame::ArenaBot;
use super::contestant::Contestant;
use super::process::{Process, Silence};
use super::spec::Platform;

/// The reasons for a forfeit, as a record has them.
pub(super) const CRASH: &str = "crash";
pub(super) const ILLEGAL_MOVE: &str = "illegal move";
pub(super) const EXTRA_MOVE: &str = "extra move";
pub(super) const TIME_FORFEIT: &str = "time forfeit";
const HANG: &str = "hang";

pub(super) struct Forfeit {
    /// The first is whoever began the game.
    pub player: Player,
    pub reason: &'static str,
    pub detail: String,
}

/// Why a game did not reach its end.
pub(super) enum Halt {
    Forfeit(Forfeit),
    /// Not the fault of either engine, so the game has no result.
    Referee(anyhow::Error),
}

enum Running<'a> {
    Engine(Client<'a>),
    ArenaBot(ArenaBot),
}

impl Running<'_> {
    fn process(&mut self) -> &mut Process {
        match self {
            Running::Engine(client) => &mut client.process,
            Running::ArenaBot(bot) => &mut bot.process,
        }
    }
}

pub(super) struct Seat<'a> {
    pub contestant: &'a Contestant,
    name: &'a str,
    rules: MatchRules,
    /// Sent before each game, after the engine's own.
    pub options: Vec<(String, String)>,
    running: Option<Running<'a>>,
}

fn reason_for(silence: &Silence, was_timed: bool) -> &'static str {
    match silence {
        Silence::Exited => CRASH,
        Silence::ExtraMove => EXTRA_MOVE,
        _ if was_timed => TIME_FORFEIT,
        _ => HANG,
    }
}

impl<'a> Seat<'a> {
    /// The engine starts when it is first needed.
    pub fn new(contestant: &'a Contestant, name: &'a str, rules: MatchRules) -> Seat<'a> {
        Seat { contestant, name, rules, options: Vec::new(), running: None }
    }

    /// Starts the engine if need be, and begins the game with this `number`.
    pub fn prepare(
        &mut self,
        player: Player,
        number: u64,
        seed: Option<u32>,
        interrupt: &StopToken,
    ) -> Result<(), Halt> {
        let label = format!("game {number}, {}", one_line(self.name));
        let options = self.options.clone();
        let begin = |running: &mut Running| {
            running.process().label.clone_from(&label);
            if let Running::Engine(client) = running { client.new_game(seed, &options) } else { Ok(()) }
        };
        // An engine that failed after its last game had ended has not yet failed in this one.
        if let Some(running @ Running::Engine(_)) = &mut self.running
            && begin(running).is_ok()
        {
            return Ok(());
        }
        self.running = None;
        let running = self.start(interrupt).map_err(|error| match error.downcast() {
            Ok(NotReady { silence, detail }) => {
                Halt::Forfeit(Forfeit { player, reason: reason_for(&silence, false), detail })
            }
            Err(error) => Halt::Referee(error.context(one_line(self.name))),
        });
        begin(self.running.insert(running?)).map_err(|silence| self.silent(player, &silence, false, "for a new game"))
    }

    fn start(&self, interrupt: &StopToken) -> anyhow::Result<Running<'a>> {
        let Contestant { spec, dialect, .. } = self.contestant;
        self.contestant.check_unchanged()?;
        Ok(match spec.platform() {
            Some(Platform::CodinGame) => Running::ArenaBot(ArenaBot::start(spec, self.rules, interrupt)?),
            _ => Running::Engine(Client::start(spec, *dialect, self.rules, interrupt)?),
        })
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Ends the engine until it is next needed.
    pub fn rest(&mut self) {
        self.running = None;
    }

    /// Ends a process that serves only one game.
    pub fn leave_game(&mut self) {
        self.running.take_if(|running| matches!(running, Running::ArenaBot(_)));
    }

    /// The word for the engine's move.
    pub fn ask(&mut self, history: &Game, clocks: &Clocks) -> Result<(String, MoveInfo), Halt> {
        let spec = &self.contestant.spec;
        let was_timed = spec.tc.is_some() || spec.move_time().is_some();
        let answer = match &mut self.running {
            Some(Running::Engine(client)) => client.ask(history, spec, clocks),
            Some(Running::ArenaBot(bot)) => bot.ask(history, spec, clocks),
            None => Err(Silence::Exited),
        };
        let player = history.player_of(history.state().side_to_move());
        answer.map_err(|silence| self.silent(player, &silence, was_timed, "for a move"))
    }

    /// Plays the move that such a word names, or says why it names none.
    pub fn play(&self, history: &mut Game, word: &str) -> Result<(), String> {
        if word.eq_ignore_ascii_case(Game::SWAP) && !self.rules.has_swap {
            return Err("it swapped, and only a match with --swap allows that".to_owned());
        }
        let played = history.play_word(word, self.contestant.spec.numbering(self.contestant.dialect));
        played.map_err(|cause| format!("{}: {cause}", quoted(word)))
    }

    fn silent(&mut self, player: Player, silence: &Silence, was_timed: bool, task: &str) -> Halt {
        let cause =
            if *silence == Silence::ExtraMove { silence.to_string() } else { format!("{silence} when asked {task}") };
        self.forfeit(player, reason_for(silence, was_timed), &cause, Some(silence))
    }

    /// Also ends the engine.
    pub fn forfeit(&mut self, player: Player, reason: &'static str, cause: &str, silence: Option<&Silence>) -> Halt {
        let last_words = self.running.take().map_or(String::new(), |mut running| running.process().last_words(silence));
        Halt::Forfeit(Forfeit { player, reason, detail: format!("{cause}{last_words}") })
    }
}
