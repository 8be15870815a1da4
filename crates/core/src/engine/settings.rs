//! How the engine plays.

use std::fmt;
use std::time::Duration;

/// The way in which the engine chooses its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum Strategy {
    /// The book, proofs and search, as strong as the level allows.
    #[default]
    Best,
    /// The [classic](crate::classic) player.
    Classic,
    /// Any legal move.
    Random,
}

impl Strategy {
    /// The name of each strategy, as it is shown.
    pub const NAMES: [&str; 3] = ["best", "classic", "random"];

    /// The strategy that is shown as `name`, in any letter case.
    pub fn named(name: &str) -> Option<Strategy> {
        let all = [Strategy::Best, Strategy::Classic, Strategy::Random];
        all.into_iter().find(|&strategy| Strategy::NAMES[strategy as usize].eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Strategy::NAMES[*self as usize])
    }
}

/// The size of the tables in the commands and the protocol, unless the user gives one.
pub const DEFAULT_MEGABYTES: usize = 64;
/// The time that is kept back at first for a move to reach the other side.
pub const DEFAULT_OVERHEAD: Duration = Duration::from_millis(25);

#[derive(Debug)]
pub(super) struct Settings {
    pub strategy: Strategy,
    pub level: u8,
    /// Whether a drawn or lost position is played for the opponent's mistakes.
    pub sets_problems: bool,
    pub has_swap_rule: bool,
    pub lines: usize,
    pub overhead: Duration,
}

impl Settings {
    pub const DEFAULT: Settings = Settings {
        strategy: Strategy::Best,
        level: super::Engine::MAX_LEVEL,
        sets_problems: true,
        has_swap_rule: false,
        lines: 1,
        overhead: DEFAULT_OVERHEAD,
    };
}
