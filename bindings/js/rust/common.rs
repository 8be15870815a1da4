//! The types that more than one module has.

use fourline::Rules;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::failure::Failure;

/// 1 began the game, and 2 replied.
#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
pub struct Player(#[tsify(type = "1 | 2")] u8);

impl From<fourline::Player> for Player {
    fn from(player: fourline::Player) -> Player {
        Player(player.number())
    }
}

impl From<Player> for fourline::Player {
    fn from(player: Player) -> fourline::Player {
        if player.0 == 1 { fourline::Player::First } else { fourline::Player::Second }
    }
}

/// How a game ended, which its board may not show.
#[derive(Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Ending {
    /// Null for a draw.
    pub winner: Option<Player>,
    /// Such as "time forfeit". It may be empty.
    pub reason: String,
}

/// The rules for a text that names none. A FEN, a link or a drawn board brings its own.
#[derive(Deserialize, Tsify)]
pub struct RulesOptions {
    /// A size such as "9x7", or "tictactoe". The default is "7x6".
    #[tsify(optional)]
    pub board: Option<String>,
    /// The length of a line, from 3 to 8. The default is 4.
    #[tsify(optional)]
    pub connect: Option<usize>,
}

impl RulesOptions {
    pub fn rules(&self) -> Result<Rules, Failure> {
        let rules = self.board.as_deref().map_or(Ok(Rules::STANDARD), str::parse)?;
        Ok(self.connect.map_or(Ok(rules), |length| rules.with_connect(length))?)
    }
}
