//! A count out of a total, with its margin of error.

use std::fmt;

/// So many out of so many, such as the moves that kept the result.
///
/// ```
/// let share = fourline::Share::new(81, 263);
/// assert_eq!(share.to_string(), "30.8% (95% interval 25.5% to 36.6%)");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    count: u64,
    total: u64,
}

impl Share {
    /// The normal distribution has 95% within this many standard deviations of its mean.
    #[doc(hidden)]
    pub const DEVIATIONS_95: f64 = 1.959_963_984_540_054;

    /// `count` out of `total`. A count above the total is taken as all of it.
    pub fn new(count: u64, total: u64) -> Share {
        Share { count: count.min(total), total }
    }

    /// How many.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Out of how many.
    pub fn total(self) -> u64 {
        self.total
    }

    /// From 0 to 1, or `None` if the total is 0.
    pub fn fraction(self) -> Option<f64> {
        (self.total > 0).then(|| self.count as f64 / self.total as f64)
    }

    /// Wilson's 95% interval for the fraction, which takes the cases to be independent.
    pub fn interval(self) -> Option<[f64; 2]> {
        let fraction = self.fraction()?;
        let pull = Share::DEVIATIONS_95 * Share::DEVIATIONS_95 / self.total as f64;
        let centre = (fraction + pull / 2.0) / (1.0 + pull);
        let margin = (pull * fraction * (1.0 - fraction) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        // Rounding must not leave the fraction outside.
        Some([(centre - margin).clamp(0.0, fraction), (centre + margin).clamp(fraction, 1.0)])
    }

    /// The interval in words, such as `25.5% to 36.6%`.
    pub fn interval_text(self) -> Option<String> {
        self.interval().map(|[low, high]| format!("{} to {}", percent(low), percent(high)))
    }

    /// Such as `30.8%`, or `-` if the total is 0. Only all of the total is `100.0%`.
    pub fn percent(self) -> String {
        self.fraction().map_or("-".to_owned(), percent)
    }
}

fn percent(fraction: f64) -> String {
    format!("{:.1}%", if fraction < 1.0 { (100.0 * fraction).min(99.9) } else { 100.0 })
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.percent())?;
        self.interval_text().map_or(Ok(()), |interval| write!(f, " (95% interval {interval})"))
    }
}
