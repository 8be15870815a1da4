//! A whole match: it goes on from its record, and ends with its schedule or with the verdict of its test.

use anyhow::{Result, ensure};
use fourline_core::StopToken;

use super::ledger::{Ledger, Stage};
use super::lineup::{Lineup, NotStarted, try_all};
use super::page::{Page, Status};
use super::schedule::{Extent, Schedule};
use super::tournament::Tournament;
use super::{GameRecord, LiveGame, MatchFiles, MatchSettings, Openings, Standings, TestState};

/// An open-ended match gives up after this many repeated games in a row.
const MOST_REPEATS: u64 = 200;

pub struct Match<'a> {
    settings: &'a MatchSettings,
    tournament: Tournament,
    ledger: Ledger,
    page: Option<Page>,
    not_started: NotStarted,
    /// The games of the schedule that can be played, and that the record lacks.
    unplayed: u64,
}

impl<'a> Match<'a> {
    /// Tries each engine, and reads the games that the record has. The settings must have passed their
    /// [`check`](MatchSettings::check). With no `openings`, a test gets fair ones, and any other match the empty board.
    pub fn new(
        settings: &'a MatchSettings,
        openings: Option<Openings>,
        mut files: MatchFiles,
        interrupt: StopToken,
    ) -> Result<Match<'a>> {
        let (contestants, not_started) = try_all(settings, &interrupt)?;
        let mut page = files.page.take();
        let mut ledger = Ledger::open(files, settings.shard)?;
        let openings = openings.map_or_else(|| settings.default_openings(ledger.stages.first()), Ok)?;
        let lineup = ledger.resuming(Lineup::new(contestants, settings, &ledger.stages, &ledger.standings))?;
        let stage = Stage {
            settings: settings.for_record(&lineup.specs, &lineup.numbered_names, &openings),
            checksums: ledger
                .stages
                .last()
                .into_iter()
                .flat_map(|old| old.checksums.clone())
                .chain(lineup.checksums())
                .collect(),
            not_started: not_started.clone(),
        };
        let went_on = ledger.go_on_with(stage);
        ledger.resuming(went_on)?;
        let extents: Vec<Extent> = ledger.stages.iter().map(Stage::extent).collect();
        let schedule = Schedule::new(&extents, settings, openings);
        let is_whole = extents.len() == 1 || settings.shard.count == 1;
        ensure!(is_whole, "a match in shards cannot take more engines or games; play those as another match");
        ledger.mend_files(&schedule, settings.rules)?;
        if let Some(page) = &mut page {
            ledger.for_each_game(|record| page.add(record))?;
        }

        let tournament = Tournament { lineup, schedule, rules: settings.rules, id: ledger.id.clone(), interrupt };
        let unplayed = if tournament.lineup.contestants.iter().all(Option::is_some) {
            tournament.schedule.games_in_shard().saturating_sub(ledger.standings.games)
        } else {
            let fixtures = tournament.schedule.fixtures();
            fixtures.filter(|fixture| tournament.can_play(fixture) && !ledger.played.has(fixture.game)).count() as u64
        };
        Ok(Match { settings, tournament, ledger, page, not_started, unplayed })
    }

    pub fn scoreboard(&self) -> Scoreboard<'_> {
        Scoreboard::new(self.settings, &self.tournament, &self.ledger.standings, &self.not_started)
    }

    /// The games still to play, which are none once a test has its verdict.
    pub fn games_left(&self) -> u64 {
        if self.scoreboard().has_verdict() { 0 } else { self.unplayed }
    }

    /// Plays `concurrency` games at a time, until the match ends or is interrupted. `watch` sees each position of each.
    pub fn play(
        &mut self,
        concurrency: usize,
        watch: &(dyn Fn(&LiveGame) + Sync),
        after_game: impl FnMut(&Scoreboard),
    ) -> Result<()> {
        let played = if self.games_left() > 0 { self.play_rest(concurrency, watch, after_game) } else { Ok(()) };
        let status = if self.games_left() > 0 { Status::Stopped } else { Status::Finished };
        let Match { settings, tournament, ledger, page, not_started, .. } = self;
        let scoreboard = Scoreboard::new(settings, tournament, &ledger.standings, not_started);
        played.and(page.as_mut().map_or(Ok(()), |page| page.write(&scoreboard, status)))
    }

    fn play_rest(
        &mut self,
        concurrency: usize,
        watch: &(dyn Fn(&LiveGame) + Sync),
        mut after_game: impl FnMut(&Scoreboard),
    ) -> Result<()> {
        let Match { settings, tournament, ledger, page, not_started, unplayed } = self;
        let running = |unplayed: u64| Status::Running((!settings.is_open_ended()).then_some(unplayed));
        if let Some(page) = page {
            page.write(&Scoreboard::new(settings, tournament, &ledger.standings, not_started), running(*unplayed))?;
        }
        let played = ledger.played.clone();
        let take = |record| {
            let record = ledger.add(record)?;
            *unplayed -= 1;
            let scoreboard = Scoreboard::new(settings, tournament, &ledger.standings, not_started);
            if let Some(page) = page {
                page.add(&record);
                page.write_if_due(&scoreboard, running(*unplayed));
            }
            after_game(&Scoreboard { latest: Some(&record), ..scoreboard });
            Ok(!scoreboard.has_verdict() && !scoreboard.only_repeats())
        };
        tournament.run(concurrency, |game| played.has(game), watch, take)
    }
}

/// Where a match stands.
pub struct Scoreboard<'a> {
    pub standings: &'a Standings,
    /// With the name of the engine that is tested.
    pub test: Option<(TestState, &'a str)>,
    pub not_started: &'a NotStarted,
    /// The game that has just ended, if this is shown after one.
    pub latest: Option<&'a GameRecord>,
    pub(super) is_open_ended: bool,
}

impl<'a> Scoreboard<'a> {
    fn new(
        settings: &MatchSettings,
        tournament: &Tournament,
        standings: &'a Standings,
        not_started: &'a NotStarted,
    ) -> Self {
        // One game of a pair may show nothing but the advantage of a side.
        let tested = standings.duel(Some(&tournament.lineup.names[0])).filter(|row| row.tally.is_paired());
        let test = settings.sprt.zip(tested).map(|(sprt, row)| (sprt.after(&row.tally), row.name.as_str()));
        Scoreboard { standings, test, not_started, latest: None, is_open_ended: settings.is_open_ended() }
    }

    fn has_verdict(&self) -> bool {
        self.test.is_some_and(|(test, _)| test.verdict().is_some())
    }

    /// Whether the match waits for a verdict that cannot come, because its games repeat.
    pub fn only_repeats(&self) -> bool {
        self.is_open_ended && self.standings.repeats_in_a_row >= MOST_REPEATS
    }

    /// The standings, and then the state of the test.
    pub fn table(&self) -> String {
        self.standings.table() + &self.test.map_or(String::new(), |(test, _)| format!("\n{}", test.summary()))
    }

    /// What a reader of the table should know.
    pub fn remarks(&self) -> Vec<String> {
        [self.standings.remarks(), super::standings::not_started_lines(self.not_started)].concat()
    }
}
