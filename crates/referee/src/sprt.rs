//! The sequential probability ratio test.

use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};

use super::Tally;
use super::statistics::score_of;

/// A logistic bound beyond this stands for a score within 0.3% of all or nothing.
const MOST_ELO: f64 = 1000.0;
/// Each hypothesis is fitted to the results, which flatters it while they are few. So this many count for half, and ten
/// times as many for 99%. Otherwise the test errs too often where nearly all pairs are drawn.
const FEW_RESULTS: f64 = 6.0;

/// Tests "the first engine is `elo1` stronger" against "it is `elo0` stronger".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub normalized: bool,
}

/// Where a test stands.
#[derive(Clone, Copy)]
pub struct TestState {
    pub sprt: Sprt,
    /// The log-likelihood ratio.
    pub ratio: f64,
}

impl Sprt {
    pub fn parse(words: &[String]) -> Result<Sprt, String> {
        let mut sprt = Sprt { elo0: f64::NAN, elo1: f64::NAN, alpha: 0.05, beta: 0.05, normalized: false };
        for word in words {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            match (key, value.parse::<f64>()) {
                ("elo0", Ok(elo)) => sprt.elo0 = elo,
                ("elo1", Ok(elo)) => sprt.elo1 = elo,
                ("alpha", Ok(chance)) => sprt.alpha = chance,
                ("beta", Ok(chance)) => sprt.beta = chance,
                ("model", _) if value == "logistic" || value == "normalized" => sprt.normalized = value == "normalized",
                _ => {
                    return Err(format!(
                        "--sprt takes elo0=, elo1=, alpha=, beta= and model=logistic|normalized, not {word:?}"
                    ));
                }
            }
        }
        if !(-MOST_ELO < sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 < MOST_ELO) {
            return Err(format!("--sprt needs elo0 below elo1, and both within {MOST_ELO} of 0"));
        }
        if !(sprt.alpha > 0.0 && sprt.beta > 0.0 && sprt.alpha + sprt.beta < 1.0) {
            return Err("--sprt needs alpha and beta above 0 that add up to less than 1".to_owned());
        }
        Ok(sprt)
    }

    /// The ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// `tally` is the first engine's.
    pub fn after(self, tally: &Tally) -> TestState {
        let results = tally.results();
        let games_per_result = (results.0.len() / 2) as f64;
        let deficit = |elo: f64| match self.normalized {
            true => results.deficit_of_lead(elo * LN_10 / 800.0 * games_per_result.sqrt()),
            false => results.deficit_of_mean(score_of(elo)),
        };
        let trust = 1.0 / (1.0 + (FEW_RESULTS / results.count()).powi(2));
        TestState { sprt: self, ratio: trust * tally.share_of_evidence() * (deficit(self.elo0) - deficit(self.elo1)) }
    }
}

impl TestState {
    /// `H0` or `H1`, once one is accepted.
    pub fn verdict(&self) -> Option<&'static str> {
        let [lower, upper] = self.sprt.bounds();
        if self.ratio >= upper { Some("H1") } else { (self.ratio <= lower).then_some("H0") }
    }

    pub fn summary(&self) -> String {
        let TestState { sprt: sprt @ Sprt { elo0, elo1, .. }, ratio } = self;
        let [lower, upper] = sprt.bounds();
        let model = if sprt.normalized { "normalized" } else { "logistic" };
        let verdict = self.verdict().map_or("no verdict yet".to_owned(), |name| format!("{name} accepted"));
        format!("SPRT ({model} Elo {elo0} against {elo1}): LLR {ratio:.2} in ({lower:.2}, {upper:.2}), {verdict}")
    }
}

#[cfg(test)]
#[path = "sprt_tests.rs"]
mod tests;
