//! All that passes between a worker and the script that uses it.

use fourline::view::{Explanation, Proved, Review, SearchReport};
use fourline::{Exercise, Hint, Puzzle};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tsify::Tsify;

use super::analysis::{LineQuery, Progress, Query};
use super::coach::{DrillQuery, Feedback, PuzzleQuery, TryQuery};
use super::engine::SearchQuery;
use super::explanation::ExplainQuery;
use super::labels::{CheckQuery, LabelQuery, Labels};
use super::review::ReviewQuery;
use super::session::Command;
use crate::failure::Failure;
use crate::standing::Standing;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Open(Opening),
    /// Without bytes, the book that was asked for cannot be had.
    Book(#[tsify(type = "Uint8Array | null")] Option<ByteBuf>),
    Value(Query),
    MoveValues(Query),
    Check(CheckQuery),
    Label(LabelQuery),
    BestMoves(Query),
    BestLine(LineQuery),
    Explain(ExplainQuery),
    Review(ReviewQuery),
    Faults(ReviewQuery),
    PlainFaults(ReviewQuery),
    Feedback(TryQuery),
    Hint(TryQuery),
    Puzzle(PuzzleQuery),
    PuzzleOfDay(u32),
    Drill(DrillQuery),
    Search(SearchQuery),
    Obey(Command),
}

/// Each has the name of its request.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub enum Answer {
    Open(()),
    Book(()),
    Value(Proved),
    MoveValues(Vec<Option<Proved>>),
    Check(()),
    Label(Labels),
    BestMoves(Vec<usize>),
    BestLine(Vec<usize>),
    Explain(Explanation),
    Review(Review),
    Faults(Vec<Exercise>),
    PlainFaults(Vec<Exercise>),
    Feedback(Feedback),
    Hint(Hint),
    Puzzle(Puzzle),
    PuzzleOfDay(Puzzle),
    Drill(Standing),
    Search(SearchReport),
    Obey(()),
}

/// The first three may come any number of times. Any other ends the request.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", content = "data", rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub enum Reply {
    Progress(Progress),
    SearchProgress(SearchReport),
    Output(String),
    Answer(Box<Answer>),
    Failure(Failure),
    /// Nothing was done. Send the book of this board, and ask again.
    NeedsBook(String),
    Stopped,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    pub role: Role,
    pub hash: usize,
    pub seed: u64,
    pub is_book_to_come: bool,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Analyzer,
    Engine,
    Session,
}
