//! Finds where a book must go deeper: the positions on the engine's own lines whose result is costly to prove.

use std::time::Instant;

use super::{Engine, Limits, Report, Value};
use crate::board::Position;
use crate::book::Book;
use crate::game::StopToken;
use crate::state::State;
use crate::sys::MemoryError;

/// An engine that has only `book`, and meets each position with empty tables.
pub(crate) struct Scout {
    engine: Engine,
}

impl Scout {
    pub fn new(book: &Book) -> Result<Scout, MemoryError> {
        let mut engine = Engine::new(1)?;
        engine.oracle.use_only(book.with_deep_entries(Vec::new()));
        Ok(Scout { engine })
    }

    /// The engine's move within `nodes`, if it could prove the result.
    fn proven_move(&mut self, position: &Position, nodes: u64, sets_problems: bool) -> Option<usize> {
        self.engine.new_game();
        self.engine.settings.sets_problems = sets_problems;
        let (stop, mut is_proven) = (StopToken::default(), false);
        let mut note =
            |report: Report| is_proven = report.lines.iter().any(|line| matches!(line.value, Value::Proven(_)));
        let choice = self.engine.choose(
            &State::ConnectFour(*position),
            &Limits::default().nodes(nodes),
            Instant::now(),
            &stop,
            &mut note,
        );
        choice.filter(|_| is_proven)
    }

    /// The move that the engine plays where the book has every move's score.
    pub fn book_move(&mut self, position: &Position) -> Option<usize> {
        self.proven_move(position, 0, true)
    }

    pub fn is_costly(&mut self, position: &Position, nodes: u64) -> bool {
        self.proven_move(position, nodes, false).is_none()
    }
}
