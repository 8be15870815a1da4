//! How likely the engine is to run out of time in a position, given the work that the survey puts on it.

use anyhow::{Context, Result};
use fourline_core::internals::{available_cores, engine_with_only, is_decided, map_in_parallel};
use fourline_core::{Book, Engine, Limits, Position, StopToken, Value};

use super::survey::{Finding, Survey};

/// Of so many random slots, the engine is timed on at most so many for each finding.
const DRAWN: usize = 3_000_000;
const TIMED: usize = 40;
const ENGINE_MEGABYTES: usize = 4;
/// Findings whose work is this close, as a logarithm, have a say in each other's risk.
const SMOOTHING: f32 = 0.35;
/// How far machines and runs differ, as a logarithm of nodes. It lets near misses count a little.
const SPREAD: f32 = 0.2;

/// For each finding of one ply, the chance that the engine proves no move.
pub struct Risk(Vec<f32>);

impl Risk {
    /// Tries an engine that has only `book`, and time for `nodes`, on a sample of the `survey`.
    pub fn measure(survey: &Survey, book: &Book, nodes: u64) -> Result<Risk> {
        let sample = sample_of(survey);
        let engines = (0..available_cores()).map(|_| engine_with_only(book, ENGINE_MEGABYTES));
        let mut engines = engines.collect::<Result<Vec<_>, _>>()?;
        let risk_in = |engine: &mut Engine, index: usize| {
            let margin = (nodes as f32 / nodes_to_prove(engine, &sample[index].0, nodes / 8) as f32).ln();
            1.0 / (1.0 + (margin / SPREAD).exp())
        };
        let risks = map_in_parallel(&mut engines, sample.len(), risk_in, |_| true).context("a thread stopped")?;

        let smoothed = |finding: Finding| {
            let (mut sum, mut weights) = (0.0, f64::MIN_POSITIVE);
            for ((_, other), &risk) in sample.iter().zip(&risks) {
                if other.result() == finding.result() {
                    let distance = (other.nodes().ln_1p() - finding.nodes().ln_1p()) / SMOOTHING;
                    let weight = f64::from(-distance * distance / 2.0).exp();
                    sum += weight * f64::from(risk);
                    weights += weight;
                }
            }
            (sum / weights) as f32
        };
        Ok(Risk(Finding::all().map(smoothed).collect()))
    }

    pub fn of_guess(&self, finding: Finding) -> f32 {
        self.0[finding.index()]
    }
}

fn sample_of(survey: &Survey) -> Vec<(Position, Finding)> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut counts = vec![0; Finding::all().count()];
    let mut sample = Vec::new();
    for _ in 0..DRAWN {
        let slot = random.usize(..survey.slots.count());
        let finding = survey.findings[slot];
        if counts[finding.index()] < TIMED
            && let Some(position) = survey.slots.position(slot).filter(|position| !is_decided(position))
        {
            counts[finding.index()] += 1;
            sample.push((position, finding));
        }
    }
    sample
}

/// The least limit on nodes, from `first` up in steps of a half, with which `engine` proves a move from empty tables.
fn nodes_to_prove(engine: &mut Engine, position: &Position, first: u64) -> u64 {
    let mut nodes = first.max(2);
    loop {
        engine.clear();
        let report = engine.search(position, &Limits::default().nodes(nodes), &StopToken::default(), |_| {});
        if report.is_none_or(|report| matches!(report.value(), Value::Proven(_))) {
            return nodes;
        }
        nodes += nodes / 2;
    }
}
