//! A board that is written cell by cell: as a flat list, or as a grid over several lines.

use anyhow::Result;

use super::TextFile;
use super::entry::{CellOrder, ReadOptions, without_zero_decimals};
use crate::rules::{BoardSize, Player, Rules, State};

/// The tallest board has this many rows.
const MAX_ROWS: usize = 31;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Symbol {
    Empty,
    Disc(Player),
    /// Whose they are is a convention.
    One,
    Two,
}

impl Symbol {
    pub fn read(text: &str) -> Option<Symbol> {
        Some(match if text.len() > 2 { without_zero_decimals(text) } else { text } {
            "0" | "." | "b" | "B" | "_" | "-" | "·" | "⚪" => Symbol::Empty,
            "x" | "X" | "r" | "R" | "●" | "🔴" => Symbol::Disc(Player::First),
            "o" | "O" | "y" | "Y" | "◇" | "🟡" => Symbol::Disc(Player::Second),
            "1" => Symbol::One,
            "2" | "-1" => Symbol::Two,
            _ => return None,
        })
    }

    /// Every symbol of a list or a row, whatever separates them.
    pub fn read_all(text: &str) -> Option<Vec<Symbol>> {
        let mut symbols = Vec::new();
        for word in text.split(|c: char| c.is_whitespace() || ",;|[]()'\"".contains(c)).filter(|word| !word.is_empty())
        {
            // As NumPy prints a whole number of a floating type.
            let word = word
                .strip_suffix('.')
                .filter(|digits| digits.parse::<i8>().is_ok() && text.contains('['))
                .unwrap_or(word);
            match Symbol::read(word) {
                Some(symbol) => symbols.push(symbol),
                // Dashes in a row are a border.
                None if word.contains(['-', '_']) => return None,
                None => word
                    .chars()
                    .try_for_each(|c| Symbol::read(c.encode_utf8(&mut [0; 4])).map(|symbol| symbols.push(symbol)))?,
            }
        }
        Some(symbols)
    }
}

/// Whether a list is longer than any game that these symbols could be the moves of.
pub(super) fn is_list_of_cells(length: usize, rules: Rules) -> bool {
    length > 3 * rules.shape().1 || length == rules.shape().0 * rules.shape().1
}

/// `order` is the one that the file itself shows, if any.
pub(super) fn read_list(symbols: &[Symbol], order: Option<CellOrder>, options: ReadOptions) -> Result<State, String> {
    let (rules, (width, height)) = (options.rules, options.rules.shape());
    if symbols.len() != width * height {
        return Err(format!(
            "there are {} cells, and {rules} has {}; --board sets another size",
            symbols.len(),
            width * height
        ));
    }
    let count = |symbol| symbols.iter().filter(|&&own| own == symbol).count();
    let read = |order: CellOrder, one: Player| {
        let cell = |index: usize| match symbols
            [if order == CellOrder::Rows { index } else { index % width * height + height - 1 - index / width }]
        {
            Symbol::Empty => None,
            Symbol::Disc(player) => Some(player),
            Symbol::One => Some(one),
            Symbol::Two => Some(one.opponent()),
        };
        State::from_cells(rules, &(0..symbols.len()).map(cell).collect::<Vec<_>>())
    };
    let (order, one) = (order.or(options.cell_order).unwrap_or(CellOrder::Rows), options.one.unwrap_or(Player::First));
    // Lists in rows follow Kaggle, where 1 is the first player. The best-known list in columns has it the other way.
    if order == CellOrder::Columns && options.one.is_none() && count(Symbol::One) + count(Symbol::Two) > 0 {
        return Err("the cells do not show which digit is the first player's; give --first 1 or --first 2".to_owned());
    }
    read(order, one).map_err(|error| {
        let (other_order, name) =
            if order == CellOrder::Rows { (CellOrder::Columns, "columns") } else { (CellOrder::Rows, "rows") };
        if read(order, one.opponent()).is_ok() {
            format!("{error} (if the first player is {0}, use --first {0})", 2 - one.index())
        } else if read(other_order, one).or_else(|_| read(other_order, one.opponent())).is_ok() {
            format!("{error} (if the cells go by {name}, use --cells {name})")
        } else {
            error.to_string()
        }
    })
}

/// The cells of a line that is a row of a grid, which may begin with its number.
pub(super) fn read_row(line: &str) -> Option<Vec<Symbol>> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = unnumbered.starts_with([' ', '|']) && !unnumbered.contains(|c: char| c.is_ascii_digit());
    Symbol::read_all(if is_numbered { unnumbered } else { line }).filter(|row| (3..=16).contains(&row.len()))
}

/// Whether a line is a grid's border, or the names of its columns.
pub(super) fn is_frame(line: &str) -> bool {
    let names: Vec<&str> =
        line.split(|c: char| c.is_whitespace() || "|+-=_".contains(c)).filter(|name| !name.is_empty()).collect();
    let counts = |first: usize| names.iter().zip(first..).all(|(name, number)| name.parse() == Ok(number));
    let is_alphabet =
        || names.iter().zip('a'..).all(|(name, letter)| name.eq_ignore_ascii_case(letter.encode_utf8(&mut [0; 4])));
    line.len() >= 5
        && (names.is_empty() && read_row(line).is_none()
            || names.len() >= 3 && (counts(0) || counts(1) || is_alphabet()))
}

/// Reads the rest of a grid whose top row is `first`, and its frame. Like a FEN, it brings its own size. `None`, with
/// nothing taken from the file, if the rows are too few to be one.
pub(super) fn read_grid(
    first: Vec<Symbol>,
    file: &mut TextFile,
    options: ReadOptions,
) -> Result<Option<Result<State, String>>> {
    let (width, mut symbols, mut lines) = (first.len(), first, Vec::new());
    while lines.len() < MAX_ROWS
        && let Some((line, row)) =
            file.next_if(|line| read_row(line).filter(|row| row.len() == width && !is_frame(line)))?
    {
        symbols.extend(row);
        lines.push(line);
    }
    let rules = match (width, 1 + lines.len()) {
        (3, 3) => Ok(Rules::TIC_TAC_TOE),
        (_, 0..4) => {
            lines.into_iter().rev().for_each(|line| file.put_back(Ok(line)));
            return Ok(None);
        }
        (_, height) => BoardSize::new(width, height)
            .and_then(|size| size.with_connect(options.rules.board().connect()))
            .map(Rules::from),
    };
    while file.next_if(|line| is_frame(line).then_some(()))?.is_some() {}
    let read = |rules| read_list(&symbols, Some(CellOrder::Rows), ReadOptions { rules, ..options });
    let state = rules.map_err(|error| error.to_string()).and_then(read);
    Ok(Some(state.map_err(|cause| format!("in this grid of {} rows, {cause}", symbols.len() / width))))
}
