//! A place for one engine in a game. Its process lasts from game to game, until it misbehaves.

use std::time::Instant;

use fourline_core::text::quoted;
use fourline_core::{Game, Notation, Player, StopToken};
use fourline_formats::one_line;
use fourline_formats::record::MoveInfo;
use fourline_study::{Fault, FaultKind};

use super::MatchRules;
use super::client::{Client, Clocks, NotReady};
use super::codingame::ArenaBot;
use super::contestant::Contestant;
use super::local::LocalPlayer;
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
    /// With the match's interrupt.
    Local(Box<dyn LocalPlayer>, StopToken),
}

impl Running<'_> {
    fn process(&mut self) -> Option<&mut Process> {
        match self {
            Running::Engine(client) => Some(&mut client.process),
            Running::ArenaBot(bot) => Some(&mut bot.process),
            Running::Local(..) => None,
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
            running.process().into_iter().for_each(|process| process.label.clone_from(&label));
            match running {
                Running::Engine(client) => client.new_game(seed, &options)?,
                Running::Local(player, _) => player.new_game(seed),
                Running::ArenaBot(_) => {}
            }
            Ok(())
        };
        // An engine that failed after its last game had ended has not yet failed in this one.
        if let Some(running @ (Running::Engine(_) | Running::Local(..))) = &mut self.running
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
        if let Some(source) = &spec.local {
            return Ok(Running::Local(source.0()?, interrupt.clone()));
        }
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
        let player = history.player_of(history.state().side_to_move());
        let answer = match &mut self.running {
            Some(Running::Local(local, interrupt)) => return ask_local(&mut **local, history, player, interrupt),
            Some(Running::Engine(client)) => client.ask(history, spec, clocks),
            Some(Running::ArenaBot(bot)) => bot.ask(history, spec, clocks),
            None => Err(Silence::Exited),
        };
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
        let last_words = self.running.take().and_then(|mut running| Some(running.process()?.last_words(silence)));
        Halt::Forfeit(Forfeit { player, reason, detail: format!("{cause}{}", last_words.unwrap_or_default()) })
    }
}

/// Gives the move as a word, as a program would.
fn ask_local(
    local: &mut dyn LocalPlayer,
    history: &Game,
    player: Player,
    interrupt: &StopToken,
) -> Result<(String, MoveInfo), Halt> {
    let state = history.state();
    let start = Instant::now();
    let choice = local.choose(state, interrupt).map_err(Halt::Referee)?;
    // A search that was cut short has given a poor move, which must not decide a game.
    if interrupt.is_stopped() {
        return Err(Halt::Referee(Silence::Interrupted.into()));
    }
    let choice = choice.legal_move(state).map_err(|Fault { kind, detail }| {
        let reason = match kind {
            FaultKind::Illegal => ILLEGAL_MOVE,
            FaultKind::Crash => CRASH,
            FaultKind::Timeout => TIME_FORFEIT,
        };
        Halt::Forfeit(Forfeit { player, reason, detail })
    })?;
    Ok((state.write_move(choice, Notation::plain(state.rules())), MoveInfo::after(start.elapsed())))
}
