//! How well a hypothesis about the mean score explains some results, whatever the share of draws is.
//!
//! Everything here is a *deficit*: the log-likelihood of the results under their own frequencies, less that under the
//! likeliest distribution which obeys the hypothesis. The difference of two is the generalized log-likelihood ratio of
//! Michel Van den Bergh's notes. No distribution is ever built, since a deficit is the maximum of a concave function of
//! one Lagrange multiplier.

/// The counts of the scores `0, 1/(n-1), ..., 1`, for games or for pairs.
#[derive(Clone, Copy)]
pub(super) struct Results<'a>(pub &'a [u64]);

/// The deviations that are tried first, each this many times the last, down from the largest that a score can have.
const DEVIATIONS: i32 = 16;
const DEVIATION_STEP: f64 = 0.7;
/// The steps of the golden-section search around the best of those.
const REFINEMENTS: usize = 18;

impl Results<'_> {
    fn outcomes(self) -> impl Iterator<Item = (f64, f64)> {
        let last = (self.0.len() - 1) as f64;
        self.0.iter().enumerate().map(move |(index, &count)| (index as f64 / last, count as f64))
    }

    pub fn count(self) -> f64 {
        self.0.iter().sum::<u64>() as f64
    }

    pub fn mean_and_deviation(self) -> (f64, f64) {
        let average = |term: &dyn Fn(f64) -> f64| {
            self.outcomes().map(|(score, count)| term(score) * count).sum::<f64>() / self.count()
        };
        let mean = average(&|score| score);
        (mean, average(&|score| (score - mean).powi(2)).sqrt())
    }

    /// For the hypothesis that `excess` of the score averages zero or less.
    fn deficit(self, excess: impl Fn(f64) -> f64) -> f64 {
        let mut terms = [(0.0, 0.0); 5];
        let mut lowest: f64 = 0.0;
        for (term, (score, count)) in terms.iter_mut().zip(self.outcomes()) {
            *term = (excess(score), count);
            lowest = lowest.min(term.0);
        }
        // The slope, and how fast it falls.
        let slopes = |multiplier: f64| {
            let (mut slope, mut fall) = (0.0, 0.0);
            for (excess, count) in terms {
                let ratio = excess / (1.0 + multiplier * excess);
                (slope, fall) = (slope + count * ratio, fall + count * ratio * ratio);
            }
            (slope, fall)
        };
        if slopes(0.0).0 <= 0.0 {
            return 0.0;
        }
        if lowest == 0.0 {
            return f64::INFINITY;
        }
        // Past this, some score would need a negative chance. The maximum is here if that score has never occurred.
        let (mut low, mut high) = (0.0, -(1.0 - 1e-12) / lowest);
        let mut multiplier = if slopes(high).0 >= 0.0 { high } else { low };
        // Newton's method, and bisection where that would leave the bracket.
        for _ in 0..100 {
            let (slope, fall) = slopes(multiplier);
            *(if slope > 0.0 { &mut low } else { &mut high }) = multiplier;
            if slope * slope < 1e-12 * fall || low == high {
                break;
            }
            let next = multiplier + slope / fall;
            multiplier = if low < next && next < high { next } else { f64::midpoint(low, high) };
        }
        terms.iter().map(|(excess, count)| count * (multiplier * excess).ln_1p()).sum()
    }

    /// For the hypothesis that the mean score is `mean`.
    pub fn deficit_of_mean(self, mean: f64) -> f64 {
        self.deficit(|score| score - mean).max(self.deficit(|score| mean - score))
    }

    /// For the hypothesis that the mean score is `lead` deviations above a half.
    ///
    /// That is not linear in the distribution. But for each deviation that it may have, there is a tangent that is.
    /// Distributions with less of a lead form a convex set, the intersection of the tangents' sides, so the worst tangent
    /// counts. Those with more form the union of the other sides, so the best one does.
    pub fn deficit_of_lead(self, lead: f64) -> f64 {
        if lead < 0.0 {
            return Results(&Vec::from_iter(self.0.iter().rev().copied())).deficit_of_lead(-lead);
        }
        let (mean, deviation) = self.mean_and_deviation();
        let sign = if mean - 0.5 > lead * deviation { 1.0 } else { -1.0 };
        let merit = |exponent: f64| {
            let deviation = 0.5 * DEVIATION_STEP.powf(exponent);
            let mean = 0.5 + lead * deviation;
            let bound = |score: f64| deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0;
            sign * self.deficit(|score| sign * (score - 0.5 - lead * bound(score)))
        };
        sign * maximum(merit)
    }
}

/// The greatest value from 0 to [`DEVIATIONS`]. There may be a peak for each pair of scores, so each is climbed.
fn maximum(function: impl Fn(f64) -> f64) -> f64 {
    let grid: Vec<f64> = (-1..=DEVIATIONS + 1).map(|step| function(step.into())).collect();
    let mut best = grid.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    for (step, _) in (0..).zip(grid.windows(3)).filter(|(_, near)| near[1] > near[0] && near[1] >= near[2]) {
        let (mut low, mut high) = (f64::from(step) - 1.0, f64::from(step) + 1.0);
        let mut peak = (f64::from(step), function(step.into()));
        for _ in 0..REFINEMENTS {
            let far_end = if high - peak.0 > peak.0 - low { high } else { low };
            let probe = peak.0 + 0.382 * (far_end - peak.0);
            let mut other = (probe, function(probe));
            if other.1 > peak.1 {
                std::mem::swap(&mut peak, &mut other);
            }
            *(if other.0 > peak.0 { &mut high } else { &mut low }) = other.0;
        }
        best = best.max(peak.1);
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries every distribution of three scores on a fine grid, and keeps those that are near the hypothesis.
    fn slow_deficit(counts: [u64; 3], distance: impl Fn(f64, f64) -> f64) -> f64 {
        const STEPS: usize = 600;
        let likelihood = |chances: [f64; 3]| -> f64 {
            counts.iter().zip(chances).filter(|(count, _)| **count > 0).map(|(&n, p)| n as f64 * p.ln()).sum()
        };
        let mut best = f64::NEG_INFINITY;
        for draws in (0..STEPS).map(|step| step as f64 / STEPS as f64) {
            // The distance grows with the wins.
            let (mut low, mut high) = (0.0, 1.0 - draws);
            let at = |wins: f64| {
                let mean = wins + draws / 2.0;
                distance(mean, (wins + draws / 4.0 - mean * mean).max(0.0).sqrt())
            };
            if at(low) <= 0.0 && at(high) >= 0.0 {
                for _ in 0..50 {
                    let middle = f64::midpoint(low, high);
                    *(if at(middle) < 0.0 { &mut low } else { &mut high }) = middle;
                }
                best = best.max(likelihood([(1.0 - draws - low).max(0.0), draws, low]));
            }
        }
        likelihood(counts.map(|count| count as f64 / counts.iter().sum::<u64>() as f64)) - best
    }

    #[test]
    fn deficits_match_a_search_of_all_distributions() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..150 {
            let counts = [0; 3].map(|_| random.u64(..12) * random.u64(..3));
            if counts == [0; 3] {
                continue;
            }
            let (mean, lead) = (0.05 + 0.9 * random.f64(), 4.0 * (random.f64() - 0.5));
            let pairs = [
                (Results(&counts).deficit_of_mean(mean), slow_deficit(counts, |found, _| found - mean)),
                (
                    Results(&counts).deficit_of_lead(lead),
                    slow_deficit(counts, |mean, spread| mean - 0.5 - lead * spread),
                ),
            ];
            // The grid can only miss the likeliest distribution, and not by much.
            for (fast, slow) in pairs {
                assert!(fast < slow + 1e-6 && slow < 1.05 * fast + 0.1, "{counts:?} {mean} {lead}: {fast} {slow}");
            }
        }
    }
}
