//! What has been learned about good moves and good positions. It steers the searches, and never decides a score.

pub(crate) mod aim;
pub(crate) mod evaluation;
pub(crate) mod features;
pub(crate) mod odds;
mod odds_weights;
pub(crate) mod ordering;
mod ordering_weights;
#[cfg(test)]
mod tests;
pub(crate) mod weights;
