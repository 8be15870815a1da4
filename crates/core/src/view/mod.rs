//! Answers as plain data, with all that a front end would otherwise work out for itself.
//!
//! The commands' JSON, the protocol's replies, Python's records and JavaScript's objects are all made from these, and so
//! agree. The comments here are also those of the TypeScript types, in which the names are in camel case.
//!
//! ```
//! use fourline::{Analyzer, Budget, Question, view};
//!
//! let review = Analyzer::new(16)?.within(&Budget::default()).review(&"4453".parse()?, Question::SCORE);
//! let review = view::Review::new(&review, view::NAMES);
//! assert_eq!(review.moves[2].played.text, "loses in 19 moves");
//! assert_eq!((review.first.accuracy, review.turning_point), (Some(0.5), Some(2)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod explanation;
mod proved;
mod review;
mod search;

pub use explanation::{Explanation, Mark, Passage, Picture};
pub use proved::Proved;
pub use review::{MoveReview, Review, Totals};
pub use search::{Line, SearchReport, Value};

/// What words call the first and the second player, unless the caller has other names.
pub const NAMES: [&str; 2] = ["X", "O"];
