//! What the named fields of a row say about its position: the rules, and whose turn it is.

use anyhow::Context;
use fourline_core::text::{Conventions, Side, is_digits, quoted, read_side, whole_number};
use fourline_core::{BoardSize, Rules};

use super::header::Role;
use super::row::Row;

/// Such as `9x7` or `tictactoe`.
pub(super) fn rules_named(text: &str) -> Option<Rules> {
    (text.len() < 10 && !is_digits(text)).then(|| text.parse().ok())?
}

impl Row<'_> {
    /// The conventions with the rules that the row names.
    pub fn rules_stated(self, given: &Conventions) -> anyhow::Result<Conventions> {
        // A list under such a name is something else, such as the columns that can be played.
        let number = |role: Role| {
            let read = |(name, text): (&str, &str)| {
                let number = whole_number(text).and_then(|number| usize::try_from(number).ok());
                number.with_context(|| {
                    format!(
                        "{} under {} is not a whole number; correct it, or rename that field",
                        quoted(text),
                        quoted(name)
                    )
                })
            };
            self.values(role).find(|(_, text)| !text.starts_with(['[', '{'])).map(read).transpose()
        };
        let (width, height, connect) = (number(Role::Width)?, number(Role::Height)?, number(Role::Connect)?);
        let usual = given.rules.board();
        let variant = self.value(Role::Variant).and_then(|name| Rules::named(name, usual));
        let board = match self.values(Role::Board).find_map(|(_, text)| rules_named(text)) {
            Some(board) => Some(board),
            None if width.or(height).is_some() && variant != Some(Rules::TIC_TAC_TOE) => {
                Some(BoardSize::new(width.unwrap_or(usual.width()), height.unwrap_or(usual.height()))?.into())
            }
            None if variant.is_none() && connect.is_none() => return Ok(*given),
            None => variant,
        };
        let is_board_given = given.is_board_given || board.is_some() && board != variant;
        Ok(Conventions { rules: given.rules_for(board, connect)?, is_board_given, ..*given })
    }

    /// An error if a field should say whose turn it is, and does not. None is read if the user has said who began.
    pub fn side_to_move(self, conventions: &Conventions) -> Result<Option<Side>, String> {
        let mut fault = None;
        for (name, text) in self.values(Role::Turn).filter(|_| conventions.first.is_none()) {
            let counts_moves = whole_number(text).is_some_and(|number| number > 2);
            let is_agents_name = name.eq_ignore_ascii_case("player") && text.contains(char::is_alphabetic);
            match read_side(text) {
                Some(side) => return Ok(Some(side)),
                None if counts_moves || is_agents_name => {}
                None => fault = Some(format!("its {name} is {}, which is no side: 1, 2, -1, x or o", quoted(text))),
            }
        }
        fault.map_or(Ok(None), Err)
    }
}
