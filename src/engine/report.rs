//! What the engine tells its caller while it thinks.

use crate::game::Bounds;
use crate::search::Guess;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Guess(Guess),
    /// Bounds that leave no doubt about the result.
    Proven(Bounds),
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub value: Value,
    pub moves: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub depth: u32,
    pub nodes: u64,
    /// Best first.
    pub lines: Vec<Line>,
}

pub(crate) type Reporter<'a> = &'a mut dyn FnMut(Report);
