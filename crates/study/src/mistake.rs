//! A move that throws the result away, and the kind of thing that it overlooks.

use std::fmt;

use fourline_core::{Game, Notation, Oversight, Score, State, Wdl};

/// The most threats in a row that are looked through.
const LONGEST_FORCING: u32 = 8;

/// A mistake of at most this depth is a matter of tactics, however early it comes.
const WITHIN_REACH: u32 = 8;

/// What a [`Mistake`] overlooks. It has the first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// The mover could have won at once.
    MissedWin,
    /// The opponent threatened to win, and was not blocked.
    MissedBlock,
    /// The move lets the opponent win on the cell above it.
    UnderThreat,
    /// It misses or allows two threats at once, either directly or after threats that must be blocked.
    DoubleThreat,
    /// It is made in the first two sevenths of the board: on 7x6, before ply 12. Its depth is over 8.
    Opening,
    /// The win that it misses or allows comes only in the last quarter of the board, when safe moves run out.
    OddEvenThreats,
    /// It misses or allows any other win: one that quiet moves prepare, well before the board is full.
    Attack,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Theme; 7] = [
        Theme::MissedWin,
        Theme::MissedBlock,
        Theme::UnderThreat,
        Theme::DoubleThreat,
        Theme::Opening,
        Theme::OddEvenThreats,
        Theme::Attack,
    ];

    /// The name in JSON, CSV and Python, such as `missed_block`.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// What would cure it, in a sentence for a program's author.
    pub fn advice(self) -> &'static str {
        self.words()[2]
    }

    /// Its name, its title and its advice.
    fn words(self) -> [&'static str; 3] {
        match self {
            Theme::MissedWin => ["missed_win", "missed win", "Before anything else, play a move that wins."],
            Theme::MissedBlock => {
                ["missed_block", "missed block", "If the opponent could win on a playable cell, play there."]
            }
            Theme::UnderThreat => {
                ["under_threat", "playing under a threat", "Never play just below a cell where the opponent would win."]
            }
            Theme::DoubleThreat => {
                ["double_threat", "double threats", "Look four plies ahead, and further while each move is forced."]
            }
            Theme::Opening => ["opening", "the opening", "Use a book, or learn from solved openings."],
            Theme::OddEvenThreats => [
                "odd_even_threats",
                "odd and even threats",
                "Value threats by row: odd for the first player, even for the second.",
            ],
            Theme::Attack => ["attack", "quiet attacks", "Search deeper, or value open lines that cross each other."],
        }
    }
}

/// In words, such as "missed block".
impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words()[1])
    }
}

/// A move that throws away a win or a draw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// The game up to the position in which it was made.
    pub game: Game,
    /// The move.
    pub played: usize,
    /// A best move, if one is known.
    pub right: Option<usize>,
    /// The result before it, for the mover.
    pub from: Wdl,
    /// The result after it.
    pub to: Wdl,
    /// What it overlooks.
    pub theme: Theme,
    /// The plies that a plain search must look ahead to prefer a right move: to the end of the win that it misses or of
    /// the one that it allows, whichever is nearer.
    pub depth: u32,
}

impl Mistake {
    /// The move `played` at the end of `game` scores `score`, where the `right` one scores `best`. `None` if it keeps the
    /// result, or cannot be played.
    pub fn new(game: &Game, played: usize, score: Score, right: Option<usize>, best: Score) -> Option<Mistake> {
        let before = game.state();
        let after = before.play(played).ok().filter(|_| score.wdl() < best.wdl())?;
        let ends = [(best, true), (score, false)].into_iter();
        let (depth, misses_a_win) =
            ends.filter_map(|(score, is_own)| Some((score.plies_to_end(before)?, is_own))).min()?;

        let cells = before.plies() + before.empty_cells();
        let winners_turn = if misses_a_win { before } else { &after };
        let theme = match Oversight::of(before, played) {
            Some(Oversight::MissedWin) => Theme::MissedWin,
            Some(Oversight::MissedBlock) => Theme::MissedBlock,
            Some(Oversight::WinAbove) => Theme::UnderThreat,
            _ if wins_by_threats(winners_turn, (depth.saturating_sub(1) / 2).min(LONGEST_FORCING)) => {
                Theme::DoubleThreat
            }
            _ if 7 * before.plies() < 2 * cells && depth > WITHIN_REACH => Theme::Opening,
            _ if 4 * (before.plies() + depth) > 3 * cells => Theme::OddEvenThreats,
            _ => Theme::Attack,
        };
        Some(Mistake { game: game.clone(), played, right, from: best.wdl(), to: score.wdl(), theme, depth })
    }

    /// A move of its position, as it is written in a move list.
    pub fn write(&self, choice: usize) -> String {
        let state = self.game.state();
        state.write_move(choice, Notation::plain(state.rules()))
    }
}

/// Such as "after 445, 2 turned a win into a loss; 6 was right".
impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mistake { game, played, right, from, to, .. } = self;
        write!(f, "after {}, {} turned a {from} into a {to}", game.packed(), self.write(*played))?;
        right.map_or(Ok(()), |right| write!(f, "; {} was right", self.write(right)))
    }
}

/// Whether the mover can make at most `threats` threats in a row, the last of which cannot be stopped.
fn wins_by_threats(state: &State, threats: u32) -> bool {
    let attacker = state.side_to_move();
    let mut after_threat = state.safe_moves().filter_map(|choice| state.play(choice).ok());
    threats > 0
        && after_threat.any(|child| {
            child.winning_moves(attacker).next().is_some()
                && child.safe_moves().all(|block| child.play(block).is_ok_and(|it| wins_by_threats(&it, threats - 1)))
        })
}
