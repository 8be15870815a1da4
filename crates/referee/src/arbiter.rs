//! One game. Only the referee's own rules decide it.

use std::time::Duration;

use fourline_core::Dialect;
use fourline_core::text::quoted;
use fourline_core::{Game, Outcome, Player, Rules, State, StopToken};
use fourline_formats::one_line;
use fourline_formats::record::MoveInfo;

use super::EngineSpec;
use super::client::{Client, Clocks, NotReady};
use super::process::Silence;
use super::spec::Clock;

/// The reason for a forfeit by an engine that has exited.
pub(super) const CRASH: &str = "crash";

/// A place for one engine. Its process lasts from game to game, until it misbehaves.
pub(super) struct Seat<'a> {
    pub spec: &'a EngineSpec,
    pub name: &'a str,
    pub dialect: Dialect,
    pub client: Option<Client<'a>>,
}

pub(super) struct Forfeit {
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

/// A game under way.
pub(super) struct Scoresheet {
    pub number: u64,
    pub history: Game,
    pub move_info: Vec<Option<MoveInfo>>,
}

impl Scoresheet {
    pub fn new(number: u64, opening: &Game) -> Scoresheet {
        Scoresheet { number, history: opening.clone(), move_info: vec![None; opening.moves().len()] }
    }
}

fn reason_for(silence: &Silence, was_timed: bool) -> &'static str {
    match silence {
        Silence::Exited => CRASH,
        _ if was_timed => "time forfeit",
        _ => "hang",
    }
}

impl Seat<'_> {
    /// Starts the engine if need be, and begins a new game.
    pub fn prepare(
        &mut self,
        player: Player,
        (number, rules): (u64, Rules),
        seed: Option<u32>,
        interrupt: &StopToken,
    ) -> Result<(), Halt> {
        let label = format!("game {number}, {}", one_line(self.name));
        let begin = |client: &mut Client| {
            client.process.label.clone_from(&label);
            client.new_game(seed)
        };
        // An engine that failed after its last game had ended has not yet failed in this one.
        if self.client.as_mut().is_some_and(|client| begin(client).is_ok()) {
            return Ok(());
        }
        self.client = None;
        let client = Client::start(self.spec, self.dialect, rules, interrupt).map_err(|error| match error.downcast() {
            Ok(NotReady { silence, detail }) => {
                Halt::Forfeit(Forfeit { player, reason: reason_for(&silence, false), detail })
            }
            Err(error) => Halt::Referee(error),
        });
        begin(self.client.insert(client?)).map_err(|silence| self.silent(player, &silence, false, "for a new game"))
    }

    /// The word after `bestmove`.
    pub fn ask(&mut self, history: &Game, clocks: &Clocks) -> Result<(String, MoveInfo), Halt> {
        let was_timed = self.spec.tc.is_some() || self.spec.move_time().is_some();
        let answer =
            self.client.as_mut().ok_or(Silence::Exited).and_then(|client| client.ask(history, self.spec, clocks));
        answer.map_err(|silence| self.silent(history.state().side_to_move(), &silence, was_timed, "for a move"))
    }

    /// The legal move that such a word names, or why it names none.
    pub fn read_move(&self, state: &State, word: &str) -> Result<usize, String> {
        let read = state.read_move(word, self.dialect.numbering());
        read.map(|(choice, _)| choice).map_err(|cause| format!("{}: {cause}", quoted(word)))
    }

    fn silent(&mut self, player: Player, silence: &Silence, was_timed: bool, task: &str) -> Halt {
        self.forfeit(player, reason_for(silence, was_timed), &format!("{silence} when asked {task}"), Some(silence))
    }

    /// Also ends the engine.
    fn forfeit(&mut self, player: Player, reason: &'static str, cause: &str, silence: Option<&Silence>) -> Halt {
        let last_words = self.client.take().map_or(String::new(), |mut client| client.process.last_words(silence));
        Halt::Forfeit(Forfeit { player, reason, detail: format!("{cause}{last_words}") })
    }
}

/// The time that each side is given, at the start and again after each period.
fn periods(controls: [Option<Clock>; 2]) -> [Duration; 2] {
    controls.map(|clock| Duration::from_secs_f64(clock.map_or(0.0, |clock| clock.seconds)))
}

pub(super) fn clocks_at_start(controls: [Option<Clock>; 2]) -> Clocks {
    // An engine with a clock is told the same time for an opponent that has none.
    let told = [controls[0].or(controls[1]), controls[1].or(controls[0])];
    let period = periods(told);
    let increments = told.map(|clock| Duration::from_secs_f64(clock.map_or(0.0, |clock| clock.increment)));
    // With no time at the start, the first move has its increment.
    let left = [0, 1].map(|side| if period[side].is_zero() { increments[side] } else { period[side] });
    Clocks { left, increments, moves_to_go: told[0].and_then(|clock| clock.moves) }
}

/// Plays on from the sheet's moves. After an interruption the result means nothing.
pub(super) fn play(
    sheet: &mut Scoresheet,
    seats: [&mut Seat; 2],
    seed: Option<u32>,
    interrupt: &StopToken,
) -> Result<Outcome, Halt> {
    let Scoresheet { number, history, move_info } = sheet;
    for player in [Player::First, Player::Second] {
        let seed = seed.map(|seed| seed ^ player.index() as u32);
        seats[player.index()].prepare(player, (*number, history.state().rules()), seed, interrupt)?;
    }
    let controls = [seats[0].spec.tc, seats[1].spec.tc];
    let mut clocks = clocks_at_start(controls);
    let mut moves_made = [0, 0];
    loop {
        let state = *history.state();
        if let Some(outcome) = state.outcome() {
            return Ok(outcome);
        }
        let player = state.side_to_move();
        let side = state.side_to_move().index();
        let seat = &mut *seats[side];
        clocks.moves_to_go = controls[side].and_then(|clock| clock.moves).map(|moves| moves - moves_made[side] % moves);
        let (word, info) = seat.ask(history, &clocks)?;
        let choice =
            seat.read_move(&state, &word).map_err(|cause| seat.forfeit(player, "illegal move", &cause, None))?;
        history.play(choice).map_err(|cause| Halt::Referee(cause.into()))?;

        let used = Duration::from_secs_f64(info.ms / 1e3);
        move_info.push(Some(info));
        moves_made[side] += 1;
        if controls[side].is_some() {
            let new_period = if clocks.moves_to_go == Some(1) { periods(controls)[side] } else { Duration::ZERO };
            clocks.left[side] = clocks.left[side].saturating_sub(used) + clocks.increments[side] + new_period;
        }
    }
}
