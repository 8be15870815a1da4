//! What the searches know about a position without searching it.

mod facts;
mod follow_up;
mod holding_out;
mod node;
mod premises;
mod retirement;
#[cfg(test)]
mod retirement_tests;

pub(crate) use facts::{Facts, LineNumbering, SPARE_BITS};
pub(crate) use follow_up::FollowUp;
pub(crate) use holding_out::{HoldingOut, MOST_HOLDING_MOVES};
pub(crate) use node::Node;
pub(crate) use premises::LinedNode;
pub(crate) use retirement::Retirement;
