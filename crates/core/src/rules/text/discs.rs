//! A board that is written cell by cell: as a flat list, as rows, or as a plane for each side.

use super::conventions::{CellOrder, Conventions, rules_of_shape};
use super::error::{ParseError, ParseErrorKind, syntax};
use super::list::Array;
use super::sides::{Opener, Side, settle};
use super::symbols::Symbol;
use crate::rules::cells::discs_of;
use crate::rules::{MAX_WIDTH, Rules, State};

/// The cells as they were written, before it is known which side began.
#[derive(Default)]
pub(super) struct Discs {
    pub symbols: Vec<Symbol>,
    /// The length and the number of its rows, if it brings its own. Otherwise they are those of the rules in force.
    pub shape: Option<(usize, usize)>,
    /// Whether the symbols are all of side 1's plane, and then all of side 2's.
    pub is_in_planes: bool,
    pub turn: Option<Side>,
}

/// Whether so many cells are a board, right or wrong. No game in the columns that they could name is as long.
pub fn is_list_of_cells(length: usize, rules: Rules) -> bool {
    let (width, height) = rules.shape();
    length > 3 * height || length == width * height
}

impl Discs {
    /// Reads nested lists. `None` if they are not one board.
    pub fn of_list(Array { shape, words }: &Array, rules: Rules) -> Option<Discs> {
        // In a list, an empty cell may also be an empty string or no value.
        let symbol = |word: &&str| Symbol::read(word).or(matches!(*word, "" | "null" | "None").then_some(Symbol::ZERO));
        let symbols = words.iter().map(symbol).collect::<Option<Vec<_>>>()?;
        let is_possible = |(width, height)| {
            (width, height) == (3, 3) || (4..=2 * MAX_WIDTH).contains(&width) && height >= 4 && width * height <= 128
        };
        match shape[..] {
            [length] => is_list_of_cells(length, rules).then(|| Discs { symbols, ..Discs::default() }),
            // These are flat boards, of a game that is small enough for them to look like rows.
            [_, length] if length == rules.shape().0 * rules.shape().1 => None,
            _ => Discs::of_array(shape, symbols).filter(|discs| discs.shape.is_some_and(is_possible)),
        }
    }

    /// The shape is (height, width), (2, height, width) or (height, width, 2).
    pub fn of_array(shape: &[usize], symbols: Vec<Symbol>) -> Option<Discs> {
        let are_bits = || symbols.iter().all(|symbol| symbol.is_digit() && symbol.side() != Some(Side::Two));
        let (height, width, symbols) = match *shape {
            [height, width] => (height, width, symbols),
            [2, height, width] if are_bits() => (height, width, symbols),
            [height, width, 2] if are_bits() => {
                let plane = |first: usize| symbols.iter().copied().skip(first).step_by(2);
                (height, width, plane(0).chain(plane(1)).collect())
            }
            _ => return None,
        };
        Some(Discs { symbols, shape: Some((width, height)), is_in_planes: shape.len() == 3, turn: None })
    }

    /// `connect` is the length of a line, if that is named beside the cells.
    pub fn state(mut self, conventions: &Conventions, connect: Option<usize>) -> Result<(State, Opener), ParseError> {
        let order = conventions.cell_order.unwrap_or(CellOrder::Rows);
        let board = self.shape.map(|(length, count)| match order {
            CellOrder::Columns => rules_of_shape(count, length),
            _ => rules_of_shape(length, count),
        });
        let rules = conventions.rules_for(board.transpose()?, connect)?;
        self.is_in_planes |= order == CellOrder::Planes;
        let (width, height) = rules.shape();
        self.check_symbols(rules)?;
        // Only one plane can have a disc in a cell.
        let owner = |place: usize| match self.symbols[place].side() {
            None if self.is_in_planes => self.symbols[place + width * height].side().map(|_| Side::Two as usize),
            side => side.map(|side| side as usize),
        };
        let discs = match order {
            CellOrder::Rows | CellOrder::Planes => discs_of(rules, owner),
            _ => {
                discs_of(rules, |index| owner(order.index((width, height), index % width, height - 1 - index / width)))
            }
        };

        let (state, opener) = settle(rules, discs, conventions.first, self.turn.or(conventions.turn))?;
        match opener {
            // The best-known list in columns has 2 for the first player, and lists in rows have 1.
            Opener::Assumed if order == CellOrder::Columns && self.symbols[0].is_digit() => {
                Err(ParseErrorKind::Ambiguous.error("the cells do not show which digit is the first player's"))
            }
            Opener::Second if self.is_in_planes => Ok((state, Opener::SecondPlane)),
            Opener::Second if self.symbols.contains(&Symbol::MINUS_ONE) => Ok((state, Opener::Signed)),
            _ => Ok((state, opener)),
        }
    }

    fn check_symbols(&self, rules: Rules) -> Result<(), ParseError> {
        let (width, height) = rules.shape();
        let (found, wanted) = (self.symbols.len(), width * height * if self.is_in_planes { 2 } else { 1 });
        if found != wanted {
            let in_planes = if self.is_in_planes { " in two planes" } else { "" };
            return Err(syntax(format!(
                "there are {found} cells, and {rules} has {wanted}{in_planes}; --board sets another size"
            )));
        }
        let mut spellings = [None; 3];
        for &symbol in &self.symbols {
            if *spellings[symbol.side().map_or(2, |side| side as usize)].get_or_insert(symbol) != symbol {
                return Err(syntax(
                    "the board mixes symbols; write its cells as 0, 1 and 2, as 0, 1 and -1, or as ., x and o",
                ));
            }
        }
        let (ones, twos) = self.symbols.split_at(width * height);
        let is_one_disc = |(one, two): (&Symbol, &Symbol)| {
            matches!((one.side(), two.side()), (None, None | Some(Side::One)) | (Some(Side::One), None))
        };
        if ones.iter().zip(twos).all(is_one_disc) {
            Ok(())
        } else {
            Err(syntax("each cell must be 0 in both planes, or 1 in one of them"))
        }
    }
}
