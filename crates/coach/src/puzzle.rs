//! An exercise with a theme and a rating.

use std::fmt;

use crate::Exercise;

/// The point of a [`Puzzle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum PuzzleTheme {
    /// Complete a line.
    WinInOne,
    /// Take the cell on which the opponent would win.
    Block,
    /// Every other move lets the opponent win just above it.
    SafeMove,
    /// One move makes two threats.
    DoubleThreat,
    /// One move makes a threat with another just above it.
    StackedThreats,
    /// Every other move loses within four moves, though not all at once.
    Defence,
    /// Threats that must be blocked lead to two at once.
    ForcingSequence,
    /// The same, with a move on the way that makes no threat.
    QuietMove,
    /// The opponent is left with no safe move.
    Zugzwang,
    /// By answering each move, the solver gets a cell on an odd row that completes a line.
    OddThreat,
    /// The same, on an even row.
    EvenThreat,
    /// By answering each move, the solver denies the opponent a line.
    HoldTheDraw,
    /// The player went wrong here in a game of their own.
    OwnMistake,
}

impl PuzzleTheme {
    /// Every theme that [`Puzzles`](crate::Puzzles) has.
    pub const SUPPLIED: [PuzzleTheme; 12] = [
        PuzzleTheme::WinInOne,
        PuzzleTheme::Block,
        PuzzleTheme::SafeMove,
        PuzzleTheme::DoubleThreat,
        PuzzleTheme::StackedThreats,
        PuzzleTheme::Defence,
        PuzzleTheme::ForcingSequence,
        PuzzleTheme::QuietMove,
        PuzzleTheme::Zugzwang,
        PuzzleTheme::OddThreat,
        PuzzleTheme::EvenThreat,
        PuzzleTheme::HoldTheDraw,
    ];

    /// The name in flags, JSON and Python, such as `double_threat`.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// The supplied theme with this name.
    pub fn named(name: &str) -> Option<PuzzleTheme> {
        PuzzleTheme::SUPPLIED.into_iter().find(|theme| theme.name() == name)
    }

    /// What to take away, in a sentence for a learner.
    pub fn moral(self) -> &'static str {
        self.words()[1]
    }

    fn words(self) -> [&'static str; 2] {
        match self {
            PuzzleTheme::WinInOne => ["win_in_one", "Before each move, look for a line that you can complete."],
            PuzzleTheme::Block => ["block", "Before each move, look for a line that your opponent can complete."],
            PuzzleTheme::SafeMove => ["safe_move", "Do not play just below a cell where your opponent would win."],
            PuzzleTheme::DoubleThreat => ["double_threat", "Nobody can block two cells with one move."],
            PuzzleTheme::StackedThreats => ["stacked_threats", "Blocking a cell opens the one above it."],
            PuzzleTheme::Defence => ["defence", "Stop an attack a move before it arrives."],
            PuzzleTheme::ForcingSequence => {
                ["forcing_sequence", "After a threat that must be blocked, you move again."]
            }
            PuzzleTheme::QuietMove => ["quiet_move", "The strongest move need not threaten anything yet."],
            PuzzleTheme::Zugzwang => ["zugzwang", "Nobody may pass, so count the safe moves that are left."],
            PuzzleTheme::OddThreat => ["odd_threat", "A winning cell on an odd row can wait until the board fills."],
            PuzzleTheme::EvenThreat => ["even_threat", "Playing on top of each new disc can give you the even rows."],
            PuzzleTheme::HoldTheDraw => ["hold_the_draw", "A reply to each move can deny your opponent every line."],
            PuzzleTheme::OwnMistake => ["own_mistake", "That position was from a game of yours."],
        }
    }
}

/// In words, such as "double threat".
impl fmt::Display for PuzzleTheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name().replace('_', " "))
    }
}

/// An exercise with a theme and a rating.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Puzzle {
    /// The position and its solution.
    pub exercise: Exercise,
    /// Its point.
    pub theme: PuzzleTheme,
    /// An estimate, from how often the engine's levels solve it. A player with this rating would solve it half the time.
    pub rating: u32,
}
