//! Plays a schedule, several games at a time.

use std::sync::{Mutex, PoisonError, mpsc};

use anyhow::{Context, Result};
use fourline_core::Dialect;
use fourline_core::{Outcome, Rules, StopToken};
use fourline_formats::one_line;
use fourline_formats::record::{Moves, VERSION};

use super::record::{GameRecord, Placement};

use super::arbiter::{self, Halt, Scoresheet, Seat};
use super::client::{Client, find_dialect};
use super::ledger::Ledger;
use super::pause::repeat_if_paused;
use super::schedule::{Fixture, Schedule};
use super::{EngineSpec, names};

pub struct Tournament<'a> {
    specs: &'a [EngineSpec],
    dialects: Vec<Dialect>,
    /// All different.
    pub names: Vec<String>,
    /// The spelling that goes into the settings.
    pub numbered_names: Vec<String>,
    /// Games that are under way when this is raised are dropped.
    interrupt: StopToken,
}

impl<'a> Tournament<'a> {
    /// Starts each engine once, to learn its dialect and name, and to fail before any game if it does not work.
    pub fn new(specs: &'a [EngineSpec], rules: Rules, interrupt: StopToken) -> Result<Tournament<'a>> {
        let mut dialects = Vec::new();
        let mut numbered_names = Vec::new();
        for spec in specs {
            let client = repeat_if_paused(|| Client::start(spec, find_dialect(spec, &interrupt)?, rules, &interrupt))?;
            let name =
                spec.name.as_ref().or(client.listing.name.as_ref()).or(spec.cmd.as_ref()).cloned().unwrap_or_default();
            if client.listing.is_empty() && !spec.options.is_empty() {
                log::warn!("{} lists no options, and may ignore those that it is given", one_line(&name));
            }
            numbered_names.push(names::numbered(&name, |spelling| numbered_names.contains(spelling)));
            dialects.push(client.dialect);
        }
        let names = names::telling(specs, &numbered_names);
        Ok(Tournament { specs, dialects, names, numbered_names, interrupt })
    }

    /// A record whose games have the numbered names goes on with those.
    pub fn follow_names_in(&mut self, ledger: &Ledger) {
        if ledger.standings.rows().iter().any(|row| !self.names.contains(&row.name)) {
            self.names.clone_from(&self.numbered_names);
        }
    }

    /// The games of the schedule that the ledger lacks.
    pub fn games_left(schedule: &Schedule, ledger: &Ledger) -> u64 {
        schedule.games_in_shard().saturating_sub(ledger.standings.games)
    }

    /// Plays those games. After each, `goes_on` says whether to play more.
    pub fn run(
        &self,
        schedule: &Schedule,
        concurrency: usize,
        ledger: &mut Ledger,
        mut goes_on: impl FnMut(&Ledger) -> bool,
    ) -> Result<()> {
        let played = ledger.played.clone();
        let id = ledger.id.clone();
        let fixtures =
            Mutex::new(schedule.fixtures().filter(|fixture| played.get(fixture.game as usize).is_none_or(|bit| !*bit)));
        let next = || fixtures.lock().unwrap_or_else(PoisonError::into_inner).next();
        std::thread::scope(|scope| {
            let (sender, records) = mpsc::sync_channel(0);
            for _ in 0..concurrency {
                let sender = sender.clone();
                let id = &id;
                let next = &next;
                let work = move || {
                    let mut seats: Vec<_> = (0..self.specs.len()).map(|index| self.seat(index)).collect();
                    std::iter::from_fn(next)
                        .map_while(|fixture| self.play(&fixture, &mut seats, schedule, id))
                        .all(|record| sender.send(record).is_ok())
                };
                std::thread::Builder::new()
                    .spawn_scoped(scope, work)
                    .inspect_err(|_| self.interrupt.stop())
                    .context("cannot play that many games at once")?;
            }
            drop(sender);
            for record in records {
                record.and_then(|record| ledger.add(record)).inspect_err(|_| self.interrupt.stop())?;
                if !goes_on(ledger) {
                    self.interrupt.stop();
                    break;
                }
            }
            Ok(())
        })
    }

    /// A place for the engine with this index, which starts when it is first needed.
    pub(super) fn seat(&self, index: usize) -> Seat<'_> {
        Seat { spec: &self.specs[index], name: &self.names[index], dialect: self.dialects[index], client: None }
    }

    fn play(&self, fixture: &Fixture, seats: &mut [Seat], schedule: &Schedule, id: &str) -> Option<Result<GameRecord>> {
        let opening_plies = fixture.opening.moves().len();
        let [first, second] = seats.get_disjoint_mut(fixture.engines).ok()?;
        let mut sheet = Scoresheet::new(fixture.game, fixture.opening);
        let ending = repeat_if_paused(|| {
            sheet = Scoresheet::new(fixture.game, fixture.opening);
            arbiter::play(&mut sheet, [first, second], fixture.seed, &self.interrupt)
        });
        let (outcome, reason, detail) = match ending {
            Ok(Outcome::Draw) => (Outcome::Draw, "board full", None),
            Ok(win) => (win, "line", None),
            Err(_) if self.interrupt.is_stopped() => return None,
            Err(Halt::Referee(error)) => {
                return Some(Err(error.context(format!("the match stopped, and game {} has no result", fixture.game))));
            }
            Err(Halt::Forfeit(forfeit)) => {
                (Outcome::Win(forfeit.player.opponent()), forfeit.reason, Some(forfeit.detail))
            }
        };
        let [p1, p2] = fixture.engines.map(|engine| self.names[engine].clone());
        let shard = [schedule.shard.number, schedule.shard.count];
        Some(Ok(GameRecord {
            version: VERSION,
            placement: Some(Placement {
                id: id.to_owned(),
                game: fixture.game,
                games: schedule.games(),
                pair: fixture.pair,
                shard,
            }),
            p1,
            p2,
            moves: Moves::of(&sheet.history),
            opening_plies,
            move_info: sheet.move_info,
            result: outcome.into(),
            reason: reason.to_owned(),
            detail,
            date: Some(
                humantime::format_rfc3339(std::time::SystemTime::now()).to_string()[.."YYYY-MM-DD".len()].to_owned(),
            ),
            settings: None,
        }))
    }
}
