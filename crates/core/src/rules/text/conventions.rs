//! What a position's text may leave unsaid.

use super::Numbering;
use super::error::{ParseError, ParseErrorKind};
use super::sides::{First, Side};
use crate::rules::{BoardSize, Rules};

/// The order in which a board's cells are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellOrder {
    /// Row by row from the top left.
    Rows,
    /// Row by row from the bottom left.
    RowsUp,
    /// Column by column from the bottom left.
    Columns,
    /// The rows of side 1's discs, and then those of side 2's.
    Planes,
}

impl CellOrder {
    pub const ALL: [CellOrder; 4] = [CellOrder::Rows, CellOrder::RowsUp, CellOrder::Columns, CellOrder::Planes];

    pub fn name(self) -> &'static str {
        ["rows", "rows-up", "columns", "planes"][self as usize]
    }

    pub fn named(name: &str) -> Option<CellOrder> {
        CellOrder::ALL.into_iter().find(|order| order.name() == name)
    }

    /// Where a cell is in a list of this order. Its row counts from the bottom.
    pub fn index(self, (width, height): (usize, usize), column: usize, row: usize) -> usize {
        match self {
            CellOrder::Rows | CellOrder::Planes => (height - 1 - row) * width + column,
            CellOrder::RowsUp => row * width + column,
            CellOrder::Columns => column * height + row,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    /// For a text that names none.
    pub rules: Rules,
    /// Whether the user chose the board, so that a text which names another is refused.
    pub is_board_given: bool,
    /// The same for the length of a line.
    pub is_connect_given: bool,
    pub numbering: Numbering,
    pub cell_order: Option<CellOrder>,
    pub first: Option<First>,
    /// Whose turn it is, where something beside the cells says so.
    pub turn: Option<Side>,
}

impl Conventions {
    pub const fn plain(rules: Rules) -> Conventions {
        Conventions {
            rules,
            is_board_given: false,
            is_connect_given: false,
            numbering: Numbering::FromOne,
            cell_order: None,
            first: None,
            turn: None,
        }
    }

    /// Fails if a text's own rules are not those that the user asked for.
    pub fn check(&self, rules: Rules) -> Result<(), ParseError> {
        self.rules_for(Some(rules), Some(rules.connect())).map(drop)
    }

    /// The rules of a text that names this board, this length of line, both or neither.
    pub fn rules_for(&self, board: Option<Rules>, connect: Option<usize>) -> Result<Rules, ParseError> {
        if let Some(named) = board.filter(|named| self.is_board_given && named.shape() != self.rules.shape()) {
            let [named, board_in_use] = [named, self.rules].map(Rules::board_name);
            return Err(
                ParseErrorKind::Rules.error(format!("its board is {named}, not the {board_in_use} that was asked for"))
            );
        }
        let connect = connect.or(board.and_then(|board| board.board().unusual_connect()));
        let connect_in_use = self.rules.connect();
        if let Some(named) = connect.filter(|&named| self.is_connect_given && named != connect_in_use) {
            return Err(ParseErrorKind::Rules
                .error(format!("its lines are {named} long, not the {connect_in_use} that was asked for")));
        }
        let Some(size) = board.unwrap_or(self.rules).size() else {
            let is_three = connect.is_none_or(|length| length == 3);
            return if is_three {
                Ok(Rules::TIC_TAC_TOE)
            } else {
                Err(ParseErrorKind::Rules.error("a line in tic-tac-toe is 3 long"))
            };
        };
        let size = size.with_connect(connect.unwrap_or(self.rules.board().connect()));
        size.map(Rules::from).map_err(ParseError::from)
    }
}

/// The game on a board of this shape: 3x3 is tic-tac-toe.
pub(super) fn rules_of_shape(width: usize, height: usize) -> Result<Rules, ParseError> {
    match (width, height) {
        (3, 3) => Ok(Rules::TIC_TAC_TOE),
        _ => BoardSize::new(width, height).map(Rules::from).map_err(ParseError::from),
    }
}
