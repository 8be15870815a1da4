//! One game. Only the referee's own rules decide it.

use std::time::Duration;

use super::EngineSpec;
use super::client::{Client, Clocks};
use super::process::Silence;
use crate::budget::StopToken;
use crate::protocol::Dialect;
use crate::rules::{Game, Rules, quoted};
use crate::rules::{Outcome, Player};

/// A place for one engine. Its process lasts from game to game, until it misbehaves.
pub(super) struct Seat<'a> {
    pub spec: &'a EngineSpec,
    pub dialect: Dialect,
    pub client: Option<Client<'a>>,
}

pub(super) struct Forfeit {
    pub player: Player,
    pub reason: &'static str,
    pub detail: String,
}

impl Forfeit {
    fn of_silence(player: Player, silence: &Silence, was_timed: bool, task: &str) -> Forfeit {
        let reason = match silence {
            Silence::Exited => "crash",
            _ if was_timed => "time forfeit",
            _ => "hang",
        };
        Forfeit { player, reason, detail: format!("{silence} when asked {task}") }
    }
}

impl Seat<'_> {
    fn prepare(
        &mut self,
        player: Player,
        rules: Rules,
        seed: Option<u32>,
        interrupt: &StopToken,
    ) -> Result<(), Forfeit> {
        // An engine that failed after its last game had ended has not yet failed in this one.
        if self.client.as_mut().is_some_and(|client| client.new_game(seed).is_ok()) {
            return Ok(());
        }
        self.client = None;
        let started = Client::start(self.spec, self.dialect, rules, interrupt).map_err(|error| Forfeit {
            detail: format!("{error:#}"),
            ..Forfeit::of_silence(player, error.downcast_ref().unwrap_or(&Silence::Exited), false, "")
        });
        self.client
            .insert(started?)
            .new_game(seed)
            .map_err(|silence| Forfeit::of_silence(player, &silence, false, "for a new game"))
    }
}

/// Plays on from `history`. After an interruption the result means nothing.
pub(super) fn play(
    history: &mut Game,
    mut seats: [&mut Seat; 2],
    seed: Option<u32>,
    interrupt: &StopToken,
) -> Result<Outcome, Forfeit> {
    play_moves(history, &mut seats, seed, interrupt).inspect_err(|forfeit| seats[forfeit.player.index()].client = None)
}

fn play_moves(
    history: &mut Game,
    seats: &mut [&mut Seat; 2],
    seed: Option<u32>,
    interrupt: &StopToken,
) -> Result<Outcome, Forfeit> {
    for player in [Player::First, Player::Second] {
        let seed = seed.map(|seed| seed ^ player.index() as u32);
        seats[player.index()].prepare(player, history.state().rules(), seed, interrupt)?;
    }
    let controls = [seats[0].spec.tc, seats[1].spec.tc];
    // An engine with a clock is told the same time for an opponent that has none.
    let told = [controls[0].or(controls[1]), controls[1].or(controls[0])];
    let period = told.map(|clock| Duration::from_secs_f64(clock.map_or(0.0, |clock| clock.seconds)));
    let increments = told.map(|clock| Duration::from_secs_f64(clock.map_or(0.0, |clock| clock.increment)));
    let (mut clocks, mut moves_made) = (Clocks { left: period, increments, moves_to_go: None }, [0, 0]);
    loop {
        let state = *history.state();
        if let Some(outcome) = state.outcome() {
            return Ok(outcome);
        }
        let (player, side) = (state.side_to_move(), state.side_to_move().index());
        let Seat { spec, dialect, client } = &mut *seats[side];
        clocks.moves_to_go = controls[side].and_then(|clock| clock.moves).map(|moves| moves - moves_made[side] % moves);
        let was_timed = spec.tc.is_some() || spec.move_time().is_some();
        let answer = client.as_mut().ok_or(Silence::Exited).and_then(|client| client.ask(history, spec, &clocks));
        let (word, used) = answer.map_err(|silence| Forfeit::of_silence(player, &silence, was_timed, "for a move"))?;
        let played = state
            .read_move(&word, dialect.numbering())
            .and_then(|(choice, _)| history.play(choice).map_err(|error| error.to_string()));
        played.map_err(|cause| Forfeit {
            player,
            reason: "illegal move",
            detail: format!("{}: {cause}", quoted(&word)),
        })?;

        moves_made[side] += 1;
        if controls[side].is_some() {
            let new_period = if clocks.moves_to_go == Some(1) { period[side] } else { Duration::ZERO };
            clocks.left[side] = clocks.left[side].saturating_sub(used) + increments[side] + new_period;
        }
    }
}
