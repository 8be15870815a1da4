//! The words that every game and every search share.

mod budget;
mod player;
mod score;

pub(crate) use budget::Budget;
pub use budget::StopToken;
pub use player::{Outcome, Player};
pub(crate) use score::Bounds;
pub use score::Score;
