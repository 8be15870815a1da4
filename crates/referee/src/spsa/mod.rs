//! Tunes an engine's options by playing it against itself. Its processes last for the whole run.

mod journal;
mod method;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use fourline_core::text::quoted;
use fourline_core::{Player, StopToken};
use fourline_formats::one_line;
use serde_json::{Map, Value, json};

use super::arbiter::{self, Ending, Start};
use super::contestant::Contestant;
use super::schedule::mix;
use super::seat::Seat;
use super::spec::option_key;
use super::tournament::in_parallel;
use super::{EngineSpec, MatchRules, Openings};
pub use journal::Journal;
use journal::Progress;
pub use method::Parameter;
use method::Step;

pub struct TuningSettings {
    pub engine: EngineSpec,
    pub parameters: Vec<Parameter>,
    pub rules: MatchRules,
    pub games: u64,
    pub seed: u64,
}

impl TuningSettings {
    /// Says why no tuning can have these settings, in the words of the command line.
    pub fn check(&self) -> Result<(), String> {
        if self.engine.platform().is_some() {
            return Err("a bot for Kaggle or CodinGame has no options to tune".to_owned());
        }
        for (index, Parameter { name, .. }) in self.parameters.iter().enumerate() {
            let is_repeated = self.parameters[..index].iter().any(|other| option_key(&other.name) == option_key(name));
            if is_repeated || self.engine.sets_option(name) {
                return Err(format!("the option {} is given twice", quoted(name)));
            }
        }
        Ok(())
    }

    fn pairs(&self) -> u64 {
        self.games.div_ceil(2)
    }

    fn options(&self, values: impl Iterator<Item = f64>) -> Vec<(String, String)> {
        self.parameters
            .iter()
            .zip(values)
            .map(|(parameter, value)| (parameter.name.clone(), value.to_string()))
            .collect()
    }

    /// Fails unless the engine takes both ends of every range.
    fn try_engine(&self, interrupt: &StopToken) -> Result<Contestant> {
        let with = |end: fn(&Parameter) -> f64| {
            let mut spec = self.engine.clone();
            spec.options.extend(self.options(self.parameters.iter().map(end)));
            Contestant::try_out(&spec, self.rules, interrupt)
        };
        let contestant = with(|parameter| parameter.min).and_then(|_| with(|parameter| parameter.max))?;
        for parameter in self.parameters.iter().filter(|parameter| !parameter.is_whole) {
            let name = quoted(&parameter.name);
            ensure!(
                !contestant.listing.is_spin(&parameter.name),
                "the option {name} takes whole numbers, so write its START:MIN:MAX as such"
            );
        }
        Ok(Contestant { spec: self.engine.clone(), ..contestant })
    }
}

/// What one pair of games came to.
struct PairResult {
    step: Step,
    /// The first copy's wins, less its losses.
    lead: i32,
    /// The reason for each forfeit, and what happened.
    forfeits: Vec<(&'static str, String)>,
}

pub struct Tuning<'a> {
    settings: &'a TuningSettings,
    contestant: Contestant,
    openings: Openings,
    journal: Option<Journal>,
    progress: Mutex<Progress>,
    interrupt: StopToken,
}

impl<'a> Tuning<'a> {
    /// Tries the engine, and goes on from what the journal has.
    pub fn new(
        settings: &'a TuningSettings,
        openings: Openings,
        mut journal: Option<Journal>,
        interrupt: StopToken,
    ) -> Result<Tuning<'a>> {
        let contestant = settings.try_engine(&interrupt)?;
        let TuningSettings { engine, parameters, games, seed, .. } = settings;
        let mut for_record = json!({
            "engine": engine, "checksum": contestant.checksum, "parameters": parameters, "games": games, "seed": seed,
            "openings": openings.description(),
        });
        settings.rules.add_to(&mut for_record);
        let recorded =
            journal.as_mut().map(|journal| journal.begin(for_record, parameters.len())).transpose()?.flatten();
        let progress =
            recorded.unwrap_or(Progress { pairs: 0, values: parameters.iter().map(|it| it.start).collect() });
        Ok(Tuning { settings, contestant, openings, journal, progress: Mutex::new(progress), interrupt })
    }

    fn progress(&self) -> Progress {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn games_left(&self) -> u64 {
        2 * self.settings.pairs().saturating_sub(self.progress().pairs)
    }

    /// The parameters as they stand, by name.
    pub fn values(&self) -> Map<String, Value> {
        let named = |(parameter, value): (&Parameter, f64)| {
            (parameter.name.clone(), if parameter.is_whole { json!(value.round() as i64) } else { json!(value) })
        };
        self.settings.parameters.iter().zip(self.progress().values).map(named).collect()
    }

    /// Plays `concurrency` pairs at a time, until the run ends or is interrupted. Returns the forfeits by their reasons.
    pub fn run(
        &mut self,
        concurrency: usize,
        mut after_pair: impl FnMut(&Tuning),
    ) -> Result<BTreeMap<&'static str, u64>> {
        let mut journal = self.journal.take();
        let mut forfeits = BTreeMap::new();
        let pairs = self.settings.pairs();
        let steps =
            (self.progress().pairs..pairs).map(|done| Step { number: done + 1, pairs, seed: self.settings.seed });
        let steps = Mutex::new(steps);
        let next = || steps.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |_, send: &dyn Fn(Result<(PairResult, Progress)>) -> bool| {
            let mut seats = ["plus", "minus"].map(|name| Seat::new(&self.contestant, name, self.settings.rules));
            let with_progress = |result: PairResult| {
                let progress = self.learn(&result);
                (result, progress)
            };
            std::iter::from_fn(next)
                .map_while(|step| self.play_pair(step, &mut seats))
                .all(|result| send(result.map(with_progress)));
        };
        let mut written = 0;
        in_parallel(concurrency, &self.interrupt, work, |(result, progress)| {
            for (reason, detail) in result.forfeits {
                let count: &mut u64 = forfeits.entry(reason).or_default();
                if std::mem::replace(count, *count + 1) == 0 {
                    log::warn!("{} forfeited a game: {detail}", one_line(&self.contestant.name));
                }
            }
            // Two threads' results may pass each other on the way here.
            if let Some(journal) = journal.as_mut().filter(|_| progress.pairs > written) {
                written = progress.pairs;
                journal.append(&progress).context("cannot keep the tuning's progress")?;
            }
            after_pair(self);
            Ok(true)
        })?;
        Ok(forfeits)
    }

    /// Returns the new progress. The next pair on the same thread starts from it.
    fn learn(&self, &PairResult { step, lead, .. }: &PairResult) -> Progress {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        for (index, (parameter, value)) in self.settings.parameters.iter().zip(&mut progress.values).enumerate() {
            *value = step.next_value(index, parameter, *value, lead);
        }
        progress.pairs += 1;
        progress.clone()
    }

    /// `None` if it was interrupted.
    fn play_pair(&self, step: Step, [plus, minus]: &mut [Seat; 2]) -> Option<Result<PairResult>> {
        let present = self.settings.parameters.iter().zip(self.progress().values).enumerate();
        let values: Vec<[f64; 2]> =
            present.map(|(index, (parameter, value))| step.trial_values(index, parameter, value)).collect();
        [plus.options, minus.options] = [0, 1].map(|copy| self.settings.options(values.iter().map(|pair| pair[copy])));

        let opening = self.openings.for_round(step.number - 1);
        let mut result = PairResult { step, lead: 0, forfeits: Vec::new() };
        for plus_is in [Player::First, Player::Second] {
            let number = 2 * step.number - 1 + plus_is.index() as u64;
            let start = Start { number, opening: &opening, seed: Some((mix(!step.seed, number) >> 33) as u32) };
            let seats = if plus_is == Player::First { [&mut *plus, &mut *minus] } else { [&mut *minus, &mut *plus] };
            let Ending { outcome, forfeit } = match arbiter::play(&start, seats, &self.interrupt, &|_| {})? {
                Ok((_, ending)) => ending,
                Err(error) => return Some(Err(error)),
            };
            result.lead += outcome.winner().map_or(0, |winner| if winner == plus_is { 1 } else { -1 });
            result.forfeits.extend(forfeit.map(|forfeit| (forfeit.reason, forfeit.detail)));
        }
        Some(Ok(result))
    }
}
