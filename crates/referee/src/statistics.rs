//! Elo with its interval, and the likelihood of superiority.

use std::f64::consts::SQRT_2;

use fourline_core::Share;

use super::likelihood::Results;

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
    /// The 95% interval: every Elo that a test by the likelihood ratio would not reject.
    pub interval: [f64; 2],
    /// What other managers print after "+/-". It takes the score to be normally distributed, and so suits only close results.
    pub margin: f64,
    pub superiority: f64,
}

fn elo_of(score: f64) -> f64 {
    // Adding zero turns -0 into 0.
    -400.0 * (1.0 / score.clamp(0.0, 1.0) - 1.0).log10() + 0.0
}

/// The share of the points that goes with a logistic Elo difference.
pub(super) fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

impl Tally {
    pub fn game_count(&self) -> u64 {
        self.games.iter().sum()
    }

    /// The share of the points.
    pub fn score(&self) -> f64 {
        (self.games[2] as f64 + self.games[1] as f64 / 2.0) / self.game_count() as f64
    }

    /// Whether most games are in a pair.
    pub(super) fn is_paired(&self) -> bool {
        4 * self.pairs.iter().sum::<u64>() > self.game_count()
    }

    /// The two games of a pair are not independent, so pairs are counted where most games are in one.
    pub(super) fn results(&self) -> Results<'_> {
        Results(if self.is_paired() { &self.pairs } else { &self.games })
    }

    pub(super) fn share_of_evidence(&self) -> f64 {
        1.0 - self.repeats as f64 / self.game_count().max(1) as f64
    }

    /// The end of the interval that lies between the `mean` score and `limit`.
    fn end_of_interval(&self, mean: f64, limit: f64) -> f64 {
        let most_deficit = Share::DEVIATIONS_95.powi(2) / 2.0 / self.share_of_evidence();
        let (mut inside, mut outside) = (mean, limit);
        for _ in 0..24 {
            let middle = f64::midpoint(inside, outside);
            *(if self.results().deficit_of_mean(middle) < most_deficit { &mut inside } else { &mut outside }) = middle;
        }
        elo_of(inside)
    }

    /// Parts of it are infinite or NaN where the games cannot tell: when they are few, or all ended alike.
    pub fn estimate(&self) -> Estimate {
        let (mean, deviation) = self.results().mean_and_deviation();
        let samples = self.results().count() * self.share_of_evidence();
        let is_too_few = samples < if deviation > 0.0 { 1.99 } else { 4.99 };
        let error = if is_too_few { f64::NAN } else { deviation / samples.sqrt() };
        Estimate {
            elo: elo_of(mean),
            interval: [0.0, 1.0].map(|limit| if is_too_few { f64::NAN } else { self.end_of_interval(mean, limit) }),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(pairs: [u64; 5]) -> Tally {
        Tally { pairs, ..Tally::default() }
    }

    fn games(games: [u64; 3]) -> Tally {
        Tally { games, ..Tally::default() }
    }

    /// The expected figures are from fastchess's tests.
    #[test]
    fn elo_matches_the_reference() {
        let show = |tally: Tally| {
            let Estimate { elo, margin, superiority, .. } = tally.estimate();
            format!("{elo:.2} {margin:.2} {:.2}", 100.0 * superiority)
        };
        assert_eq!(show(games([96, 111, 136])), "40.70 30.43 99.60");
        assert!(show(pairs([34, 54, 63, 64, 75])).starts_with("55.58 27.65"));
        assert_eq!(show(pairs([332, 433, 498, 333, 334])), "-8.64 10.33 5.05");
        assert_eq!(show(pairs([0, 0, 9, 0, 0])), "0.00 NaN 50.00");
        assert_eq!(show(pairs([0, 0, 0, 1, 0])), "190.85 NaN NaN");
        assert_eq!(show(Tally { games: [0, 500, 1500], pairs: [0, 0, 0, 500, 500], repeats: 1998 }), "338.04 NaN NaN");
    }

    #[test]
    fn the_interval_is_the_margin_for_close_results_and_stays_sensible_for_others() {
        let Estimate { elo, interval: [low, high], margin, .. } = games([96, 111, 136]).estimate();
        assert!((elo - margin - low).abs() < 0.5 && (elo + margin - high).abs() < 0.5, "{low} {high}");
        let [low, high] = games([2, 1, 17]).estimate().interval;
        assert!((120.0..180.0).contains(&low) && (500.0..700.0).contains(&high), "{low} {high}");
        // Twenty wins in a row are e^1.92 times less likely at this score than at a perfect one.
        let [low, high] = games([0, 0, 20]).estimate().interval;
        assert!((score_of(low) - (-1.9207_f64 / 20.0).exp()).abs() < 1e-4 && high.is_infinite(), "{low} {high}");
    }
}
