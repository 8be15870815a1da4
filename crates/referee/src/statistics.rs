//! Elo with its interval, the likelihood of superiority, and the sequential probability ratio test.

use std::f64::consts::{LN_10, SQRT_2};

use fourline_core::Share;
use serde::Serialize;

/// One side's results. Both lists run from the worst result to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    /// Colour-swapped pairs, by their points: 0, 0.5, 1, 1.5 and 2.
    pub pairs: [u64; 5],
    /// The games that had the players and the moves of an earlier one. They add no evidence.
    pub repeats: u64,
}

pub struct Estimate {
    pub elo: f64,
    /// Half the 95% interval.
    pub margin: f64,
    pub superiority: f64,
}

/// Results with the scores `0, 1/(n-1), ..., 1`, and how likely each is.
struct Distribution(Vec<f64>);

impl Distribution {
    fn observed(counts: &[u64], at_least: f64) -> Distribution {
        let counts: Vec<f64> = counts.iter().map(|&count| (count as f64).max(at_least)).collect();
        Distribution(counts.iter().map(|count| count / counts.iter().sum::<f64>()).collect())
    }

    fn outcomes(&self) -> impl Iterator<Item = (f64, f64)> {
        self.0.iter().enumerate().map(|(index, &chance)| (index as f64 / (self.0.len() - 1) as f64, chance))
    }

    fn mean_and_deviation(&self) -> (f64, f64) {
        let mean: f64 = self.outcomes().map(|(score, chance)| score * chance).sum();
        (mean, self.outcomes().map(|(score, chance)| (score - mean).powi(2) * chance).sum::<f64>().sqrt())
    }

    /// The distribution that explains this one best, among those in which `excess` of the score averages zero.
    fn likeliest(&self, excess: impl Fn(f64) -> f64) -> Distribution {
        let terms: Vec<(f64, f64)> = self.outcomes().map(|(score, chance)| (excess(score), chance)).collect();
        let (least, most) = terms.iter().fold((-1e-9, 1e-9), |(least, most), &(x, _)| (x.min(least), x.max(most)));
        // Bisection for the Lagrange multiplier, between the poles.
        let mut low = -1.0 / most;
        let mut high = -1.0 / least;
        for _ in 0..60 {
            let middle = f64::midpoint(low, high);
            let slope: f64 = terms.iter().map(|(x, chance)| chance * x / (1.0 + middle * x)).sum();
            *(if slope > 0.0 { &mut low } else { &mut high }) = middle;
        }
        Distribution(terms.iter().map(|(x, chance)| chance / (1.0 + f64::midpoint(low, high) * x)).collect())
    }
}

fn elo_of(score: f64) -> f64 {
    // Adding zero turns -0 into 0.
    -400.0 * (1.0 / score.clamp(0.0, 1.0) - 1.0).log10() + 0.0
}

impl Tally {
    pub fn game_count(&self) -> u64 {
        self.games.iter().sum()
    }

    /// The share of the points.
    pub fn score(&self) -> f64 {
        (self.games[2] as f64 + self.games[1] as f64 / 2.0) / self.game_count() as f64
    }

    /// The two games of a pair are not independent, so pairs are counted where most games are in one.
    fn counts(&self) -> &[u64] {
        if 4 * self.pairs.iter().sum::<u64>() > self.game_count() { &self.pairs } else { &self.games }
    }

    fn share_of_evidence(&self) -> f64 {
        1.0 - self.repeats as f64 / self.game_count().max(1) as f64
    }

    /// Parts of it are infinite or NaN where the games cannot tell: when they are few, or all ended alike.
    pub fn estimate(&self) -> Estimate {
        let (mean, deviation) = Distribution::observed(self.counts(), 0.0).mean_and_deviation();
        let samples = self.counts().iter().sum::<u64>() as f64 * self.share_of_evidence();
        let is_too_few = samples < if deviation > 0.0 { 1.99 } else { 4.99 };
        let error = if is_too_few { f64::NAN } else { deviation / samples.sqrt() };
        Estimate {
            elo: elo_of(mean),
            margin: if error > 0.0 {
                (elo_of(mean + Share::DEVIATIONS_95 * error) - elo_of(mean - Share::DEVIATIONS_95 * error)) / 2.0
            } else {
                f64::NAN
            },
            superiority: if mean == 0.5 && !is_too_few {
                0.5
            } else {
                (1.0 + libm::erf((mean - 0.5) / error / SQRT_2)) / 2.0
            },
        }
    }
}

/// Tests "the first engine is `elo1` stronger" against "it is `elo0` stronger".
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub normalized: bool,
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
        let is_sound = -1000.0 < sprt.elo0
            && sprt.elo0 < sprt.elo1
            && sprt.elo1 < 1000.0
            && sprt.alpha > 0.0
            && sprt.beta > 0.0
            && sprt.alpha + sprt.beta < 1.0;
        is_sound.then_some(sprt).ok_or_else(|| {
            "--sprt needs elo0 below elo1, both within 1000, and alpha and beta above 0 that add up to less than 1"
                .to_owned()
        })
    }

    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The generalized log-likelihood ratio, after Michel Van den Bergh's notes on it.
    pub fn ratio(&self, tally: &Tally) -> f64 {
        let counts = tally.counts();
        let observed = Distribution::observed(counts, 1e-3);
        let games_per_count = (counts.len() / 2) as f64;
        let under = |elo: f64| {
            if !self.normalized {
                return observed.likeliest(|score| score - 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
            }
            // The constraint (mean - 1/2) / deviation = target is not linear, so it is linearized and solved again.
            let target = elo * LN_10 / 800.0 * games_per_count.sqrt();
            (0..20).fold(Distribution::observed(&vec![1; counts.len()], 0.0), |guess, _| {
                let (mean, deviation) = guess.mean_and_deviation();
                observed.likeliest(|score| {
                    score - 0.5 - target * deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0
                })
            })
        };
        let null = under(self.elo0);
        let alternative = under(self.elo1);
        counts
            .iter()
            .zip(null.0.iter().zip(&alternative.0))
            .map(|(&count, (p0, p1))| count as f64 * tally.share_of_evidence() * (p1 / p0).ln())
            .sum()
    }

    /// `H0` or `H1`, once one is accepted.
    pub fn verdict(&self, tally: &Tally) -> Option<&'static str> {
        let ratio = self.ratio(tally);
        let [lower, upper] = self.bounds();
        if ratio >= upper { Some("H1") } else { (ratio <= lower).then_some("H0") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(pairs: [u64; 5]) -> Tally {
        Tally { pairs, ..Tally::default() }
    }

    /// The expected figures are from fastchess's tests.
    #[test]
    fn elo_matches_the_reference() {
        let show = |tally: Tally| {
            let Estimate { elo, margin, superiority } = tally.estimate();
            format!("{elo:.2} {margin:.2} {:.2}", 100.0 * superiority)
        };
        assert_eq!(show(Tally { games: [96, 111, 136], ..Tally::default() }), "40.70 30.43 99.60");
        assert!(show(pairs([34, 54, 63, 64, 75])).starts_with("55.58 27.65"));
        assert_eq!(show(pairs([332, 433, 498, 333, 334])), "-8.64 10.33 5.05");
        assert_eq!(show(pairs([0, 0, 9, 0, 0])), "0.00 NaN 50.00");
        assert_eq!(show(pairs([0, 0, 0, 1, 0])), "190.85 NaN NaN");
        assert_eq!(show(Tally { games: [0, 500, 1500], pairs: [0, 0, 0, 500, 500], repeats: 1998 }), "338.04 NaN NaN");
    }

    #[test]
    fn the_likelihood_ratio_matches_the_reference() {
        for (counts, normalized, elo0, elo1, expected) in [
            ([365, 16618, 36229, 16974, 390], true, 0.0, 2.0, "2.25"),
            ([127, 4883, 10712, 5150, 104], true, -1.75, 0.25, "3.01"),
            ([223, 9863, 21279, 10037, 246], false, 0.5, 2.5, "-3.07"),
            ([871, 26175, 55983, 26678, 821], false, 0.0, 2.0, "-4.98"),
        ] {
            let sprt = Sprt { elo0, elo1, alpha: 0.05, beta: 0.05, normalized };
            assert_eq!(format!("{:.2}", sprt.ratio(&pairs(counts))), expected);
            assert_eq!(format!("{:.2?}", sprt.bounds()), "[-2.94, 2.94]");
        }
    }
}
