//! The grades of moves, and their totals.

/// How good a move was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Grade {
    /// No move scores more.
    Best,
    /// It keeps the result, but wins later or loses a little sooner than it could.
    Slower,
    /// It keeps the result, but misses a win in one, or allows a loss at once or at least three moves sooner.
    Mistake,
    /// It throws the result away: a win becomes a draw or a loss, or a draw becomes a loss.
    Blunder,
    /// Too little is proved to say.
    Unknown,
}

impl Grade {
    /// The name in the protocol and in JSON, such as `blunder`.
    pub fn name(self) -> &'static str {
        ["best", "slower", "mistake", "blunder", "unknown"][self as usize]
    }
}

/// How many moves got each grade. Collect it from grades, or extend it with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grades([u64; 5]);

impl Grades {
    /// The number of moves with this grade.
    pub fn count(&self, grade: Grade) -> u64 {
        self.0[grade as usize]
    }

    /// The number of moves.
    pub fn moves(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The share of best moves among those that could be judged, from 0 to 1.
    pub fn accuracy(&self) -> Option<f64> {
        let judged = self.moves() - self.count(Grade::Unknown);
        (judged > 0).then(|| self.count(Grade::Best) as f64 / judged as f64)
    }
}

impl Extend<Grade> for Grades {
    fn extend<I: IntoIterator<Item = Grade>>(&mut self, grades: I) {
        grades.into_iter().for_each(|grade| self.0[grade as usize] += 1);
    }
}

impl FromIterator<Grade> for Grades {
    fn from_iter<I: IntoIterator<Item = Grade>>(grades: I) -> Grades {
        let mut counts = Grades::default();
        counts.extend(grades);
        counts
    }
}
