//! What the records of one or more matches add up to.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use fourline_core::{Analyzer, Budget};
use fourline_formats::one_line;

use super::coverage::Coverage;
use super::lineup::NotStarted;
use super::names::Spellings;
use super::page::Status;
use super::record::Records;
use super::{BlunderLists, Page, Scoreboard, Sprt, Standings};

#[derive(Default)]
pub struct Report {
    pub standings: Standings,
    /// Empty unless the report is [`with_blunders`](Self::with_blunders).
    pub blunders: BlunderLists,
    /// By the id of the match.
    matches: BTreeMap<String, Coverage>,
    spellings: Spellings,
    judge: Option<(Analyzer, Budget)>,
    not_started: NotStarted,
    /// Gets every game, if it is set before the first file.
    pub page: Option<Page>,
}

impl Report {
    /// A report that also solves each game, within `budget`.
    pub fn with_blunders(analyzer: Analyzer, budget: Budget) -> Report {
        Report { judge: Some((analyzer, budget)), ..Report::default() }
    }

    /// Adds the games of a record that have not been seen yet, and calls `counted` after each.
    pub fn add_file(&mut self, path: &Path, mut counted: impl FnMut()) -> Result<()> {
        let mut records = Records::open(path)?;
        while let Some(mut record) = records.next_record()? {
            self.spellings.unify(&mut record);
            if let Some(placement) = &record.placement {
                let coverage = self.matches.entry(placement.id.clone()).or_default();
                coverage.has_sprt |= record.settings.as_ref().is_some_and(|settings| settings["sprt"].is_object());
                if !coverage.add(placement).with_context(|| records.place())? {
                    continue;
                }
            }
            self.standings.add(&record);
            self.page.iter_mut().for_each(|page| page.add(&record));
            if record.settings.is_some() {
                self.not_started.clone_from(&record.not_started);
            }
            if let Some((analyzer, budget)) = &mut self.judge {
                let game = record.placement.as_ref().map_or(self.standings.games, |placement| placement.game);
                self.blunders.add(&record, game, &mut analyzer.within(budget)).with_context(|| records.place())?;
            }
            counted();
        }
        Ok(())
    }

    /// Finds the reasons for the examples among the blunders. Call it after the last file.
    pub fn explain_blunders(&mut self) {
        if let Some((analyzer, budget)) = &mut self.judge {
            self.blunders.0.values_mut().for_each(|list| list.findings.explain(&mut analyzer.within(budget)));
        }
    }

    /// The standings, with `sprt` applied to the engine that was named first.
    pub fn scoreboard(&self, sprt: Option<Sprt>) -> Result<Scoreboard<'_>> {
        let apply = |sprt: Sprt| {
            let tested = self.standings.duel(None).context("--sprt needs exactly two engines")?;
            anyhow::Ok((sprt.after(&tested.tally), tested.name.as_str()))
        };
        let test = sprt.map(apply).transpose()?;
        Ok(Scoreboard {
            standings: &self.standings,
            test,
            not_started: &self.not_started,
            latest: None,
            is_open_ended: false,
        })
    }

    /// Writes the page, if there is one.
    pub fn write_page(&mut self, sprt: Option<Sprt>) -> Result<()> {
        let Some(mut page) = self.page.take() else { return Ok(()) };
        page.write(&self.scoreboard(sprt)?, Status::Finished)
    }

    /// How many matches with different settings the games are from.
    pub fn match_count(&self) -> usize {
        self.matches.len()
    }

    /// The games that are doubled, and the shards that are missing.
    pub fn faults(&self) -> Vec<String> {
        self.matches.iter().flat_map(|(id, coverage)| coverage.faults(&one_line(id))).collect()
    }
}
