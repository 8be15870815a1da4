//! Plays a schedule, several games at a time.

use std::sync::{Mutex, PoisonError, mpsc};

use anyhow::{Context, Result};
use fourline_core::{Game, Outcome, StopToken};
use fourline_formats::record::Moves;

use super::MatchRules;
use super::arbiter::{self, Ending, Start};
use super::lineup::Lineup;
use super::record::{GameRecord, Placement};
use super::schedule::{Fixture, Schedule};
use super::seat::Seat;

/// The engines that one table keeps between their games. A large class would run out of memory or of open files.
const MOST_WAITING: usize = 12;

/// A game under way, as a spectator sees it.
pub struct LiveGame<'a> {
    /// Games that are played at the same time have different tables, from 0.
    pub table: usize,
    pub number: u64,
    /// Whoever began comes first.
    pub players: [&'a str; 2],
    pub game: &'a Game,
}

pub(super) struct Tournament {
    pub lineup: Lineup,
    pub schedule: Schedule,
    pub rules: MatchRules,
    /// The match's, for its records.
    pub id: String,
    /// Games that are under way when this is raised are dropped.
    pub interrupt: StopToken,
}

/// Runs `work` on so many threads, each with its number, and gives `take` what they send, on this thread. When `take`
/// fails or returns false, `interrupt` is raised.
pub(super) fn in_parallel<T: Send>(
    threads: usize,
    interrupt: &StopToken,
    work: impl Fn(usize, &dyn Fn(Result<T>) -> bool) + Sync,
    mut take: impl FnMut(T) -> Result<bool>,
) -> Result<()> {
    std::thread::scope(|scope| {
        // No thread goes on until its result is in hand, so a kill loses only what is under way.
        let (sender, results) = mpsc::sync_channel(0);
        for thread in 0..threads {
            let (sender, work) = (sender.clone(), &work);
            std::thread::Builder::new()
                .spawn_scoped(scope, move || work(thread, &|result| sender.send(result).is_ok()))
                .inspect_err(|_| interrupt.stop())
                .context("cannot play that many games at once")?;
        }
        drop(sender);
        for result in results {
            if !result.and_then(&mut take).inspect_err(|_| interrupt.stop())? {
                interrupt.stop();
                break;
            }
        }
        Ok(())
    })
}

impl Tournament {
    /// Whether both its engines are there to play.
    pub fn can_play(&self, fixture: &Fixture) -> bool {
        fixture.engines.iter().all(|&engine| self.lineup.contestants[engine].is_some())
    }

    /// Plays the games that are not `is_played`. `take` gets each, and says whether to play more.
    pub fn run(
        &self,
        concurrency: usize,
        is_played: impl Fn(u64) -> bool + Send,
        watch: &(dyn Fn(&LiveGame) + Sync),
        take: impl FnMut(GameRecord) -> Result<bool>,
    ) -> Result<()> {
        let fixtures =
            self.schedule.fixtures().filter(move |fixture| self.can_play(fixture) && !is_played(fixture.game));
        let fixtures = Mutex::new(fixtures);
        let next = || fixtures.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |table: usize, send: &dyn Fn(Result<GameRecord>) -> bool| {
            let named = self.lineup.contestants.iter().zip(&self.lineup.names);
            let mut seats: Vec<_> = named.map(|(it, name)| Some(Seat::new(it.as_ref()?, name, self.rules))).collect();
            std::iter::from_fn(next).map_while(|fixture| self.play(&fixture, &mut seats, table, watch)).all(send);
        };
        in_parallel(concurrency, &self.interrupt, work, take)
    }

    fn play(
        &self,
        fixture: &Fixture,
        seats: &mut [Option<Seat>],
        table: usize,
        watch: &dyn Fn(&LiveGame),
    ) -> Option<Result<GameRecord>> {
        let waiting = seats.iter_mut().enumerate().filter(|(engine, _)| !fixture.engines.contains(engine));
        waiting
            .filter_map(|(_, seat)| seat.as_mut().filter(|seat| seat.is_running()))
            .skip(MOST_WAITING)
            .for_each(Seat::rest);
        let [Some(first), Some(second)] = seats.get_disjoint_mut(fixture.engines).ok()? else { return None };
        let players = fixture.engines.map(|engine| self.lineup.names[engine].as_str());
        let opening = self.schedule.openings.for_round(fixture.round);
        let start = Start { number: fixture.game, opening: &opening, seed: fixture.seed };
        let show = |game: &Game| watch(&LiveGame { table, number: fixture.game, players, game });
        let played = arbiter::play(&start, [first, second], &self.interrupt, &show)?;
        Some(played.map(|(sheet, Ending { outcome, forfeit })| {
            let moves = Moves::of(&sheet.history, self.rules.has_swap);
            let on_the_board = if outcome == Outcome::Draw { "board full" } else { "line" };
            let now = humantime::format_rfc3339(std::time::SystemTime::now()).to_string();
            GameRecord {
                version: moves.version(),
                placement: Some(Placement {
                    id: self.id.clone(),
                    game: fixture.game,
                    games: self.schedule.games(),
                    pair: fixture.pair,
                    shard: [self.schedule.shard.number, self.schedule.shard.count],
                }),
                p1: players[0].to_owned(),
                p2: players[1].to_owned(),
                moves,
                opening_plies: opening.moves().len(),
                move_info: sheet.move_info,
                result: outcome.into(),
                reason: forfeit.as_ref().map_or(on_the_board, |forfeit| forfeit.reason).to_owned(),
                detail: forfeit.map(|forfeit| forfeit.detail),
                date: Some(now[.."YYYY-MM-DD".len()].to_owned()),
                settings: None,
                checksums: Default::default(),
                not_started: Default::default(),
            }
        }))
    }
}
