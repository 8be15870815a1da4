//! One game. Only the referee's own rules decide it.

use std::time::Duration;

use fourline_core::{Game, Outcome, Player, StopToken};
use fourline_formats::across_swap;
use fourline_formats::record::MoveInfo;

use super::client::Clocks;
use super::pause::repeat_if_paused;
use super::seat::{Forfeit, Halt, ILLEGAL_MOVE, Seat};
use super::spec::Clock;

/// A game under way.
pub(super) struct Scoresheet {
    pub history: Game,
    /// For each move, and for a swap.
    pub move_info: Vec<Option<MoveInfo>>,
}

/// How a game ended. The first player is whoever began it.
pub(super) struct Ending {
    pub outcome: Outcome,
    pub forfeit: Option<Forfeit>,
}

/// What a game starts from.
pub(super) struct Start<'a> {
    pub number: u64,
    pub opening: &'a Game,
    /// For engines that have a `Seed` option.
    pub seed: Option<u32>,
}

/// The time that each player is given, at the start and again after each period.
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

/// Plays a whole game, and shows `watch` each position. `None` if it was interrupted.
pub(super) fn play(
    start: &Start,
    [first, second]: [&mut Seat; 2],
    interrupt: &StopToken,
    watch: &dyn Fn(&Game),
) -> Option<anyhow::Result<(Scoresheet, Ending)>> {
    let opening = start.opening;
    let blank = || Scoresheet { history: opening.clone(), move_info: vec![None; opening.moves().len()] };
    let mut sheet = blank();
    // A pause costs nothing to a player that is never timed out.
    let is_timed = first.contestant.spec.local.is_none() || second.contestant.spec.local.is_none();
    let mut attempt = || {
        sheet = blank();
        play_moves(&mut sheet, start, [first, second], interrupt, watch)
    };
    let played = if is_timed { repeat_if_paused(attempt) } else { attempt() };
    first.leave_game();
    second.leave_game();
    let ending = match played {
        Ok(outcome) => Ending { outcome: across_swap(&sheet.history, outcome), forfeit: None },
        Err(_) if interrupt.is_stopped() => return None,
        Err(Halt::Referee(error)) => {
            return Some(Err(error.context(format!("the match stopped, and game {} has no result", start.number))));
        }
        Err(Halt::Forfeit(forfeit)) => {
            Ending { outcome: Outcome::Win(forfeit.player.opponent()), forfeit: Some(forfeit) }
        }
    };
    Some(Ok((sheet, ending)))
}

fn play_moves(
    Scoresheet { history, move_info }: &mut Scoresheet,
    start: &Start,
    seats: [&mut Seat; 2],
    interrupt: &StopToken,
    watch: &dyn Fn(&Game),
) -> Result<Outcome, Halt> {
    for player in [Player::First, Player::Second] {
        let seed = start.seed.map(|seed| seed ^ player.index() as u32);
        seats[player.index()].prepare(player, start.number, seed, interrupt)?;
    }
    let controls = [seats[0].contestant.spec.tc, seats[1].contestant.spec.tc];
    let mut clocks = clocks_at_start(controls);
    let mut moves_made = [0, 0];
    loop {
        watch(history);
        if let Some(outcome) = history.state().outcome() {
            return Ok(outcome);
        }
        let player = history.player_of(history.state().side_to_move());
        let mover = player.index();
        let seat = &mut *seats[mover];
        clocks.moves_to_go =
            controls[mover].and_then(|clock| clock.moves).map(|moves| moves - moves_made[mover] % moves);
        let (word, info) = seat.ask(history, &clocks)?;
        seat.play(history, &word).map_err(|cause| seat.forfeit(player, ILLEGAL_MOVE, &cause, None))?;

        let used = Duration::from_secs_f64(info.ms / 1e3);
        move_info.push(Some(info));
        moves_made[mover] += 1;
        if let Some(control) = controls[mover] {
            let (left, increment) = (clocks.left[mover], clocks.increments[mover]);
            let new_period = if clocks.moves_to_go == Some(1) { periods(controls)[mover] } else { Duration::ZERO };
            clocks.left[mover] = match control.is_delay {
                true => left.saturating_sub(used.saturating_sub(increment)),
                false => left.saturating_sub(used) + increment + new_period,
            };
        }
    }
}
