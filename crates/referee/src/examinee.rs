//! An engine's processes as the player of an exam.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use fourline_core::{Game, Rules, StopToken};
use fourline_formats::one_line;
use fourline_study::{Answer, Choice, Examinee, Fault, FaultKind};

use super::EngineSpec;
use super::arbiter;
use super::contestant::Contestant;
use super::pause::repeat_if_paused;
use super::seat::{CRASH, Halt, Seat};

/// With several processes, each has about so many positions before all wait for the slowest.
const POSITIONS_PER_PROCESS: usize = 16;

/// An engine that has shown that it starts.
pub struct Entrant {
    contestant: Contestant,
    rules: Rules,
    interrupt: StopToken,
}

impl Entrant {
    pub fn new(spec: &EngineSpec, rules: Rules, interrupt: StopToken) -> Result<Entrant> {
        Ok(Entrant { contestant: Contestant::try_out(spec, rules.into(), &interrupt)?, rules, interrupt })
    }

    pub fn name(&self) -> &str {
        &self.contestant.name
    }

    /// `processes` copies of the engine, which share the positions. One that fails is started again.
    pub fn examinee(&self, processes: usize) -> EngineExaminee<'_> {
        let seats = (0..processes).map(|_| Seat::new(&self.contestant, self.name(), self.rules.into())).collect();
        EngineExaminee { entrant: self, seats, asked: 0, has_failed: false, error: None }
    }
}

pub struct EngineExaminee<'a> {
    entrant: &'a Entrant,
    seats: Vec<Seat<'a>>,
    asked: u32,
    /// Whether a crash or a timeout has been reported.
    has_failed: bool,
    /// What has ended the exam, if it was not the engine's fault.
    pub error: Option<anyhow::Error>,
}

impl Examinee for EngineExaminee<'_> {
    fn answer(&mut self, games: &[Game]) -> Option<Vec<Answer>> {
        // A position's number is its seed, so that it does not matter which process gets it.
        let questions = Mutex::new((self.asked..).zip(games));
        self.asked += games.len() as u32;
        let interrupt = &self.entrant.interrupt;
        let work = |seat: &mut Seat| {
            let next = || questions.lock().unwrap_or_else(PoisonError::into_inner).next();
            let answer = |(number, game)| (number, ask(seat, number, game, interrupt));
            std::iter::from_fn(next).take_while(|_| !interrupt.is_stopped()).map(answer).collect::<Vec<_>>()
        };
        let (own_seat, others) = self.seats.split_first_mut()?;
        let mut choices = std::thread::scope(|scope| {
            // If the system has no more threads, the others do all the work.
            let spawn = |seat| std::thread::Builder::new().spawn_scoped(scope, || work(seat)).ok();
            let helpers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
            let mut choices = work(own_seat);
            choices.extend(helpers.into_iter().flat_map(|helper| helper.join().unwrap_or_default()));
            choices
        });
        if interrupt.is_stopped() {
            return None;
        }
        choices.sort_by_key(|(number, _)| *number);
        let choices: Result<Vec<Choice>> = choices.into_iter().map(|(_, choice)| choice).collect();
        let choices = choices.map_err(|error| self.error = Some(error)).ok()?;
        choices.iter().for_each(|choice| self.warn_of_first_failure(choice));
        Some(choices.into_iter().map(Answer::from).collect())
    }

    fn batch_size(&self) -> usize {
        if self.seats.len() == 1 { 1 } else { POSITIONS_PER_PROCESS * self.seats.len() }
    }
}

impl EngineExaminee<'_> {
    /// An engine that fails every time makes the exam slow, and its author should not have to wait for the cause.
    fn warn_of_first_failure(&mut self, choice: &Choice) {
        if let Choice::Fault(Fault { kind: FaultKind::Crash | FaultKind::Timeout, detail }) = choice
            && !std::mem::replace(&mut self.has_failed, true)
        {
            log::warn!("{} has failed, and the exam goes on: {detail}", one_line(self.entrant.name()));
        }
    }
}

/// Each position is a new game, with a full clock.
fn ask(seat: &mut Seat, number: u32, game: &Game, interrupt: &StopToken) -> Result<Choice> {
    let state = game.state();
    let clocks = arbiter::clocks_at_start([seat.contestant.spec.tc; 2]);
    let answer = repeat_if_paused(|| {
        seat.prepare(state.side_to_move(), u64::from(number) + 1, Some(number + 1), interrupt)?;
        seat.ask(game, &clocks)
    });
    match answer {
        Ok((word, _)) => {
            let mut after = Game::from_state(state);
            let played = seat.play(&mut after, &word);
            Ok(played.map_or_else(|cause| Choice::Fault(Fault::illegal(cause)), |()| Choice::Move(after.moves()[0])))
        }
        Err(Halt::Referee(error)) => Err(error),
        Err(Halt::Forfeit(forfeit)) => {
            let kind = if forfeit.reason == CRASH { FaultKind::Crash } else { FaultKind::Timeout };
            Ok(Choice::Fault(Fault { kind, detail: forfeit.detail }))
        }
    }
}
