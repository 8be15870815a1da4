//! The options that name the rules. Each is kept as it was given, and they are put together only when they are used, so
//! that their order never matters.

use crate::{BoardSize, Rules, SizeError};

#[derive(Debug)]
pub(super) struct RuleOptions {
    pub is_tic_tac_toe: bool,
    /// The Connect Four board, kept while tic-tac-toe is played.
    board: BoardSize,
    /// The length of a line, if `Board` named it as `9x7c5` does.
    length_in_board: Option<usize>,
    /// The value of `Connect`, if that was set.
    pub connect: Option<usize>,
    /// The length of a line if neither says.
    first_length: usize,
}

impl RuleOptions {
    pub fn new(rules: Rules) -> RuleOptions {
        RuleOptions {
            is_tic_tac_toe: rules == Rules::TIC_TAC_TOE,
            board: rules.board(),
            length_in_board: None,
            connect: None,
            first_length: rules.board().connect(),
        }
    }

    pub fn set_board(&mut self, text: &str) -> Result<(), SizeError> {
        self.board = text.parse()?;
        self.length_in_board = text.contains(['c', 'C']).then_some(self.board.connect());
        Ok(())
    }

    pub fn board_name(&self) -> String {
        format!("{}x{}", self.board.width(), self.board.height())
    }

    pub fn line_length(&self) -> usize {
        self.connect.or(self.length_in_board).unwrap_or(self.first_length)
    }

    /// The rules, or why the options name none.
    pub fn rules(&self) -> Result<Rules, String> {
        if self.is_tic_tac_toe {
            return Ok(Rules::TIC_TAC_TOE);
        }
        let length = self.line_length();
        let conflict = |cause: String| format!("Board and Connect do not agree: {cause}; set one of them again");
        if let Some(other) = self.length_in_board.filter(|&other| other != length) {
            return Err(conflict(format!("Board names lines of {other}, and Connect lines of {length}")));
        }
        self.board.with_connect(length).map(Rules::connect_four).map_err(|error| conflict(error.to_string()))
    }
}
