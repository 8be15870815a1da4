//! Simultaneous perturbation stochastic approximation, with the schedule of fishtest and OpenBench.
//!
//! For each pair of games, every parameter is nudged up or down at random for one copy of the engine, and the other way
//! for its opponent. All then move towards the copy that won. Nudges and steps shrink as the run goes on.

use std::str::FromStr;

use fourline_core::text::quoted;
use serde::Serialize;

use crate::schedule::mix;

/// How quickly the steps and the nudges shrink, and the share of the run that is added to the steps' count to calm their start.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const STABILITY: f64 = 0.1;
/// By default the last nudge is this share of the range, and the last rate is this number over the pairs of the run. A
/// steady lead of a quarter of a game in each pair then takes a parameter across its range.
const LAST_NUDGE: f64 = 0.1;
const RATE_TIMES_PAIRS: f64 = 25.0;
/// A short run must not jump about.
const MOST_RATE: f64 = 0.1;

/// An option to tune: `NAME=START:MIN:MAX`, and optionally fishtest's `:C_END:R_END`.
#[derive(Clone, Debug, Serialize)]
pub struct Parameter {
    pub name: String,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// Whether the first three were written as whole numbers, so that the engine gets only such.
    pub is_whole: bool,
    last_nudge: Option<f64>,
    last_rate: Option<f64>,
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> Result<Parameter, String> {
        let form = || format!("a parameter is NAME=START:MIN:MAX, or that and :C_END:R_END, and not {}", quoted(text));
        let (name, fields) = text
            .split_once('=')
            .filter(|(name, _)| !name.is_empty() && !name.contains(['\n', '\r']))
            .ok_or_else(form)?;
        let number = |field: &str| field.parse::<f64>().ok().filter(|number| number.abs() < 1e15);
        let numbers: Vec<f64> = fields.split(':').map(number).collect::<Option<_>>().ok_or_else(form)?;
        let ([start, min, max], rest @ ([] | [_] | [_, _])) =
            numbers.split_first_chunk().map(|(first, rest)| (*first, rest)).ok_or_else(form)?
        else {
            return Err(form());
        };
        if !(min < max && (min..=max).contains(&start)) {
            return Err(format!("{} needs MIN below MAX, and START between them", quoted(name)));
        }
        if rest.iter().any(|&number| number <= 0.0) {
            return Err(format!("{} needs C_END and R_END above 0", quoted(name)));
        }
        let is_whole = fields.split(':').take(3).all(|field| field.parse::<i64>().is_ok());
        let (last_nudge, last_rate) = (rest.first().copied(), rest.get(1).copied());
        Ok(Parameter { name: name.to_owned(), start, min, max, is_whole, last_nudge, last_rate })
    }
}

/// One pair of games of a run.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// From 1, up to `pairs`.
    pub number: u64,
    pub pairs: u64,
    pub seed: u64,
}

impl Step {
    /// From 0 to 1, and the same whenever it is asked for. There are two for each parameter.
    fn chance(self, index: usize) -> f64 {
        (mix(mix(self.seed, self.number), index as u64) >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn last_nudge(parameter: &Parameter) -> f64 {
        let least = if parameter.is_whole { 0.5 } else { 0.0 };
        parameter.last_nudge.unwrap_or((LAST_NUDGE * (parameter.max - parameter.min)).max(least))
    }

    /// What the first copy adds to the parameter with this index.
    fn nudge(self, index: usize, parameter: &Parameter) -> f64 {
        let size = Step::last_nudge(parameter) * (self.pairs as f64 / self.number as f64).powf(GAMMA);
        if self.chance(2 * index) < 0.5 { size } else { -size }
    }

    /// The parameter for each copy. A whole number is rounded up or down at random, so that its average is right.
    pub fn trial_values(self, index: usize, parameter: &Parameter, value: f64) -> [f64; 2] {
        [1.0, -1.0].map(|sign| {
            let nudged = (value + sign * self.nudge(index, parameter)).clamp(parameter.min, parameter.max);
            if parameter.is_whole { (nudged + self.chance(2 * index + 1)).floor().min(parameter.max) } else { nudged }
        })
    }

    /// The parameter after the first copy has won `lead` games more than it lost.
    pub fn next_value(self, index: usize, parameter: &Parameter, value: f64, lead: i32) -> f64 {
        let pairs = self.pairs as f64;
        let last_rate = parameter.last_rate.unwrap_or((RATE_TIMES_PAIRS / pairs).min(MOST_RATE));
        let shrinking = ((STABILITY * pairs + pairs) / (STABILITY * pairs + self.number as f64)).powf(ALPHA);
        let gain = last_rate * Step::last_nudge(parameter).powi(2) * shrinking;
        (value + gain * f64::from(lead) / self.nudge(index, parameter)).clamp(parameter.min, parameter.max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::score_of;

    #[test]
    fn it_finds_the_peak_of_a_known_strength() {
        let parameters: [Parameter; 2] = ["A=10:0:100", "B=0.9:-1.0:1.0"].map(|text| text.parse().unwrap());
        let elo = |[a, b]: [f64; 2]| -400.0 * (((a - 65.0) / 50.0).powi(2) + (b + 0.2).powi(2));
        for seed in 0..10 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut values = [10.0, 0.9];
            for step in (1..=2000).map(|number| Step { number, pairs: 2000, seed }) {
                let [a, b] = [0, 1].map(|index| step.trial_values(index, &parameters[index], values[index]));
                assert!(a.iter().all(|a| a.fract() == 0.0 && (0.0..=100.0).contains(a)));
                let chance = score_of(elo([a[0], b[0]]) - elo([a[1], b[1]]));
                let lead = (0..2).map(|_| if random.f64() < chance { 1 } else { -1 }).sum();
                values = [0, 1].map(|index| step.next_value(index, &parameters[index], values[index], lead));
            }
            assert!(elo(values) > -25.0, "{values:?}");
        }
    }

    #[test]
    fn a_bad_parameter_is_named() {
        for text in ["A", "=1:0:2", "A=1:0", "A=1:0:2:1:1:1", "A=x:0:2", "A=nan:0:2", "A=3:0:2", "A=1:1:1", "A=1:0:2:0"]
        {
            assert!(text.parse::<Parameter>().is_err(), "{text}");
        }
    }
}
