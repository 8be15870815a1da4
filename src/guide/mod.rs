//! What has been learned about good moves and good positions. It steers the searches, and never decides a score.

pub(crate) mod evaluation;
mod ordering;
mod weights;

pub(crate) use ordering::{Ranker, column_rank};
