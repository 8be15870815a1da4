//! What both searches know about a position without searching it.

mod follow_up;
mod node;

pub(crate) use follow_up::FollowUp;
pub(crate) use node::Node;
