//! A whole match: it goes on from its record, and ends with its schedule or with the verdict of its test.

use anyhow::Result;
use fourline_core::{Game, StopToken};

use super::ledger::Ledger;
use super::schedule::Schedule;
use super::tournament::Tournament;
use super::{MatchFiles, MatchSettings, Sprt, Standings, Tally};

/// An open-ended match gives up after this many repeated games in a row.
const MOST_REPEATS: u64 = 200;

pub struct Match<'a> {
    settings: &'a MatchSettings,
    tournament: Tournament<'a>,
    schedule: Schedule,
    ledger: Ledger,
}

impl<'a> Match<'a> {
    /// Tries each engine, and reads the games that the record has. The settings must have passed their
    /// [`check`](MatchSettings::check), and there must be an opening.
    pub fn new(
        settings: &'a MatchSettings,
        openings: Vec<Game>,
        files: MatchFiles,
        interrupt: StopToken,
    ) -> Result<Match<'a>> {
        let mut tournament = Tournament::new(&settings.engines, settings.rules, interrupt)?;
        let mut ledger = Ledger::new(settings.for_record(&tournament.numbered_names, &openings));
        let schedule = settings.schedule(openings);
        ledger.write_to(files, &schedule)?;
        tournament.follow_names_in(&ledger);
        Ok(Match { settings, tournament, schedule, ledger })
    }

    pub fn scoreboard(&self) -> Scoreboard<'_> {
        Scoreboard::new(self.settings, &self.tournament, &self.ledger)
    }

    /// The games still to play, which are none once a test has its verdict.
    pub fn games_left(&self) -> u64 {
        if self.scoreboard().has_verdict() { 0 } else { Tournament::games_left(&self.schedule, &self.ledger) }
    }

    /// Plays `concurrency` games at a time, until the match ends or is interrupted.
    pub fn play(&mut self, concurrency: usize, mut after_game: impl FnMut(&Scoreboard)) -> Result<()> {
        if self.scoreboard().has_verdict() {
            return Ok(());
        }
        self.tournament.run(&self.schedule, concurrency, &mut self.ledger, |ledger| {
            let scoreboard = Scoreboard::new(self.settings, &self.tournament, ledger);
            after_game(&scoreboard);
            !scoreboard.has_verdict() && !scoreboard.only_repeats()
        })
    }
}

/// Where a match stands.
pub struct Scoreboard<'a> {
    pub standings: &'a Standings,
    /// The test, with the results of the first engine.
    test: Option<(Sprt, &'a Tally)>,
    is_open_ended: bool,
}

impl<'a> Scoreboard<'a> {
    fn new(settings: &MatchSettings, tournament: &Tournament, ledger: &'a Ledger) -> Scoreboard<'a> {
        let standings = &ledger.standings;
        let test = settings.sprt.zip(standings.duel(Some(&tournament.names[0])));
        Scoreboard { standings, test, is_open_ended: settings.is_open_ended() }
    }

    fn has_verdict(&self) -> bool {
        self.test.is_some_and(|(sprt, tally)| sprt.verdict(tally).is_some())
    }

    /// Whether the match waits for a verdict that cannot come, because its games repeat.
    pub fn only_repeats(&self) -> bool {
        self.is_open_ended && self.standings.repeats_in_a_row >= MOST_REPEATS
    }

    /// The standings, and then the state of the test.
    pub fn table(&self) -> String {
        let test = self.test.map_or(String::new(), |(sprt, tally)| format!("\n{}", sprt.summary(tally)));
        self.standings.table() + &test
    }
}
