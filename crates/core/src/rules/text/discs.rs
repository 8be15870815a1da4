//! A board that is written cell by cell: as a flat list, as rows, or as a plane for each side.

use super::conventions::{CellOrder, Conventions, rules_of_shape};
use super::error::{ParseError, ParseErrorKind, syntax};
use super::grid::Grid;
use super::items::Array;
use super::sides::{Opener, Side, settle};
use super::symbols::{Symbol, push_cells, words};
use crate::rules::{MAX_WIDTH, Rules, State};

/// The cells as they were written, before it is known which side began.
pub(super) struct Discs {
    symbols: Vec<Symbol>,
    /// The length and the number of its rows. A flat list has those of the board in use.
    shape: Option<(usize, usize)>,
    /// Whether the symbols are all of side 1's plane, and then all of side 2's.
    is_in_planes: bool,
    turn: Option<Side>,
}

/// Whether so many cells are a board, right or wrong. No game in the columns that they could name is as long.
pub fn is_list_of_cells(length: usize, rules: Rules) -> bool {
    let (width, height) = rules.shape();
    length > 3 * height || length == width * height
}

impl Discs {
    fn flat(symbols: Vec<Symbol>, rules: Rules) -> Option<Discs> {
        is_list_of_cells(symbols.len(), rules).then_some(Discs {
            symbols,
            shape: None,
            is_in_planes: false,
            turn: None,
        })
    }

    fn of_grid(Grid { rows, turn }: Grid) -> Discs {
        Discs { shape: Some((rows[0].len(), rows.len())), symbols: rows.concat(), is_in_planes: false, turn }
    }

    /// Reads a drawing, or cells with no brackets round them. `None` if the text is neither.
    pub fn of_text(text: &str, rules: Rules) -> Option<Result<Discs, ParseError>> {
        if text.contains('\n')
            && let Some(grid) = Grid::read(text.lines())
        {
            return Some(grid.map(Discs::of_grid));
        }
        let mut symbols = Vec::with_capacity(text.len().min(128));
        words(text).into_iter().try_for_each(|word| push_cells(word, &mut symbols))?;
        // As in CFP, one more symbol is the side to move.
        let (width, height) = rules.shape();
        let has_turn = symbols.len() == width * height + 1;
        let turn = symbols.pop_if(|last| has_turn && last.side().is_some()).and_then(Symbol::side);
        Discs::flat(symbols, rules).map(|discs| Ok(Discs { turn, ..discs }))
    }

    /// Reads nested lists. `None` if they are not one board.
    pub fn of_list(Array { shape, words }: &Array, rules: Rules) -> Option<Discs> {
        // In a list, an empty cell may also be an empty string or no value.
        let is_blank = |word: &str| matches!(word, "" | "null" | "None");
        let symbol = |word: &&str| if is_blank(word) { Some(Symbol::EMPTY) } else { Symbol::read(word) };
        let Some(symbols) = words.iter().map(symbol).collect::<Option<Vec<_>>>() else {
            let has_empty_cell = words.iter().any(|row| row.contains(['0', '.']));
            let grid = (shape.len() == 1 && has_empty_cell).then(|| Grid::read(words.iter().copied()))??;
            return grid.ok().map(Discs::of_grid).filter(Discs::has_possible_shape);
        };
        let (width, height) = rules.shape();
        match shape[..] {
            [_] => Discs::flat(symbols, rules),
            // These are flat boards, of a game that is small enough for them to look like rows.
            [_, length] if length == width * height => None,
            _ => Discs::of_array(shape, symbols).filter(Discs::has_possible_shape),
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

    fn has_possible_shape(&self) -> bool {
        self.shape.is_none_or(|(width, height)| {
            (width, height) == (3, 3) || (4..=2 * MAX_WIDTH).contains(&width) && height >= 4 && width * height <= 128
        })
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
        let sides = self.sides(rules)?;
        let mut cells = Vec::with_capacity(width * height);
        for row in (0..height).rev() {
            cells.extend((0..width).map(|column| sides[order.index((width, height), column, row)]));
        }

        let is_signed = self.is_in_planes || self.symbols.iter().any(|symbol| symbol.is_signed());
        let (state, opener) = settle(rules, &cells, is_signed, conventions.first, self.turn.or(conventions.turn))?;
        // The best-known list in columns has 2 for the first player, and lists in rows have 1.
        if opener == Opener::Assumed && order == CellOrder::Columns && self.symbols[0].is_digit() {
            return Err(ParseErrorKind::Ambiguous
                .error("the cells do not show which digit is the first player's; give --first 1 or --first 2"));
        }
        Ok((state, opener))
    }

    /// The owner of each cell, in the order in which they were written.
    fn sides(&self, rules: Rules) -> Result<Vec<Option<Side>>, ParseError> {
        let (width, height) = rules.shape();
        let planes = if self.is_in_planes { 2 } else { 1 };
        if self.symbols.len() != planes * width * height {
            let found = self.symbols.len();
            let wanted = planes * width * height;
            let in_planes = if self.is_in_planes { " in two planes" } else { "" };
            return Err(syntax(format!(
                "there are {found} cells, and {rules} has {wanted}{in_planes}; --board sets another size"
            )));
        }
        for side in [None, Some(Side::One), Some(Side::Two)] {
            let mut spellings = self.symbols.iter().filter(|symbol| symbol.side() == side);
            if spellings.next().is_some_and(|first| spellings.any(|other| other != first)) {
                return Err(syntax(
                    "the board mixes symbols; write its cells as 0, 1 and 2, as 0, 1 and -1, or as ., x and o",
                ));
            }
        }
        if !self.is_in_planes {
            return Ok(self.symbols.iter().map(|symbol| symbol.side()).collect());
        }
        let (ones, twos) = self.symbols.split_at(width * height);
        let owner = |(one, two): (&Symbol, &Symbol)| match (one.side(), two.side()) {
            (None, None) => Ok(None),
            (Some(Side::One), None) => Ok(Some(Side::One)),
            (None, Some(Side::One)) => Ok(Some(Side::Two)),
            _ => Err(syntax("each cell must be 0 in both planes, or 1 in one of them")),
        };
        ones.iter().zip(twos).map(owner).collect()
    }
}
