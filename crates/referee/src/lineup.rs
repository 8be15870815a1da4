//! Who plays in a match. One that is resumed keeps the order and the names that its record has, and newcomers go last.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use fourline_core::StopToken;
use fourline_formats::one_line;
use serde::Deserialize;

use super::contestant::Contestant;
use super::ledger::Stage;
use super::names::{self, Entrants};
use super::{EngineSpec, MatchSettings, Standings};

/// The entrants from a folder that could not start, by name, with their errors.
pub type NotStarted = BTreeMap<String, String>;

#[derive(Default)]
pub(super) struct Lineup {
    pub specs: Vec<EngineSpec>,
    /// `None` for one that has games in the record, and has since left the folder or stopped working.
    pub contestants: Vec<Option<Contestant>>,
    /// The spelling that goes into the settings.
    pub numbered_names: Vec<String>,
    /// The spelling that goes into the games. All are different.
    pub names: Vec<String>,
}

/// Tries each engine, to fail before any game if one does not work. An entrant from a folder is only left out.
pub(super) fn try_all(settings: &MatchSettings, interrupt: &StopToken) -> Result<(Vec<Contestant>, NotStarted)> {
    let mut contestants = Vec::new();
    let mut not_started = NotStarted::new();
    for spec in &settings.engines {
        match Contestant::try_unnamed(spec, settings.rules, interrupt) {
            Ok(contestant) => contestants.push(contestant),
            Err(error) if spec.is_from_folder && !interrupt.is_stopped() => {
                let name = names::numbered(spec.label(), |name| not_started.contains_key(name));
                not_started.insert(name, format!("{error:#}"));
            }
            Err(error) => return Err(error.context(one_line(spec.label()))),
        }
    }
    if contestants.len() < 2 {
        bail!("a match needs two engines that start\n{}", super::standings::not_started_lines(&not_started).join("\n"));
    }
    Ok((contestants, not_started))
}

impl Lineup {
    /// `stages` and `standings` are those of the record, if the match is resumed.
    pub fn new(
        contestants: Vec<Contestant>,
        settings: &MatchSettings,
        stages: &[Stage],
        standings: &Standings,
    ) -> Result<Lineup> {
        let mut waiting: Vec<Option<Contestant>> = contestants.into_iter().map(Some).collect();
        let mut lineup = Lineup::default();
        if let Some(stage) = stages.last() {
            lineup.seat_recorded(&mut waiting, settings, stage)?;
        }
        waiting.into_iter().flatten().for_each(|contestant| lineup.seat(contestant));

        // What tells two engines apart depends on the others, so each keeps the name that it had in its first stage.
        for count in stages.iter().map(Stage::engines).chain([usize::MAX]).map(|count| count.min(lineup.specs.len())) {
            for name in
                names::telling(&lineup.specs[..count], &lineup.numbered_names[..count]).iter().skip(lineup.names.len())
            {
                lineup.names.push(names::numbered(name, |spelling| lineup.names.contains(spelling)));
            }
        }
        // A record whose games have the numbered names goes on with those.
        if standings.rows().iter().any(|row| !lineup.names.contains(&row.name)) {
            lineup.names.clone_from(&lineup.numbered_names);
        }
        Ok(lineup)
    }

    fn seat(&mut self, contestant: Contestant) {
        self.numbered_names.push(names::numbered(&contestant.name, |name| self.numbered_names.contains(name)));
        self.specs.push(contestant.spec.clone());
        self.contestants.push(Some(contestant));
    }

    /// Takes those of the `waiting` that `stage` has. One whose words have changed is taken too, so that the comparison
    /// of the settings shows how.
    fn seat_recorded(
        &mut self,
        waiting: &mut [Option<Contestant>],
        settings: &MatchSettings,
        stage: &Stage,
    ) -> Result<()> {
        let recorded = Entrants::deserialize(&stage.settings)?;
        let has_folder = settings.engines.iter().any(|spec| spec.is_from_folder);
        for (spec, name) in recorded.engines.into_iter().zip(recorded.names) {
            let find =
                |is_it: &dyn Fn(&Contestant) -> bool| waiting.iter().position(|it| it.as_ref().is_some_and(is_it));
            let index = find(&|it| it.spec.has_words_of(&spec)).or(find(&|it| it.name == name || !has_folder));
            let is_first_special = settings.is_gauntlet || settings.sprt.is_some();
            ensure!(
                !(is_first_special && self.specs.is_empty() && index != Some(0)),
                "{} must stay the first engine",
                one_line(&name)
            );
            match index.and_then(|index| waiting[index].take()) {
                Some(contestant) => {
                    let is_changed =
                        stage.checksums.get(&name).is_some_and(|old| Some(old) != contestant.checksum.as_ref());
                    ensure!(
                        !is_changed || !contestant.spec.has_words_of(&spec),
                        "the file of {} has changed since it played; put the old one back, or enter the new one under another name",
                        one_line(&name)
                    );
                    self.seat(contestant);
                }
                None if has_folder => {
                    log::warn!("{} is no longer there to play; its games stay", one_line(&name));
                    self.specs.push(spec);
                    self.numbered_names.push(name);
                    self.contestants.push(None);
                }
                None => bail!("{} is missing; a match may gain engines, and not lose them", one_line(&name)),
            }
        }
        Ok(())
    }

    /// By the numbered names.
    pub fn checksums(&self) -> impl Iterator<Item = (String, String)> {
        let named = self.numbered_names.iter().zip(&self.contestants);
        named.filter_map(|(name, contestant)| Some((name.clone(), contestant.as_ref()?.checksum.clone()?)))
    }
}
