use std::fmt;

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Player {
    /// The side that opens the game.
    First,
    /// The side that replies.
    Second,
}

impl Player {
    /// The other side.
    pub fn opponent(self) -> Player {
        match self {
            Player::First => Player::Second,
            Player::Second => Player::First,
        }
    }

    /// 1 or 2, as in an array of cells where 0 is empty.
    pub fn number(self) -> u8 {
        self as u8 + 1
    }

    pub(crate) fn after_plies(plies: u32) -> Player {
        if plies.is_multiple_of(2) { Player::First } else { Player::Second }
    }

    /// 0 or 1, to index a pair that has the first player's item first.
    pub fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["the first player", "the second player"][self.index()])
    }
}

/// How a finished game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Outcome {
    /// This player completed a line.
    Win(Player),
    /// The board is full and nobody has a line.
    Draw,
}

impl Outcome {
    /// The player who won, or `None` for a draw.
    pub fn winner(self) -> Option<Player> {
        match self {
            Outcome::Win(player) => Some(player),
            Outcome::Draw => None,
        }
    }

    /// `p1win`, `p2win` or `draw`, as in the protocol and in match records.
    pub fn word(self) -> &'static str {
        match self {
            Outcome::Win(Player::First) => "p1win",
            Outcome::Win(Player::Second) => "p2win",
            Outcome::Draw => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Win(player) => write!(f, "{player} wins"),
            Outcome::Draw => f.write_str("a draw"),
        }
    }
}
