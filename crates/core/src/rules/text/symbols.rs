//! The symbols in which cells are written.

use super::items::{Wrapping, items};
use super::number::whole_number;
use super::sides::Side;

/// One spelling of a cell. Letters are in lower case, and `-` followed by 1 is `m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(char);

const MINUS_ONE: Symbol = Symbol('m');

impl Symbol {
    pub const EMPTY: Symbol = Symbol('0');

    #[inline]
    fn of_char(c: char) -> Option<Symbol> {
        let symbol = Symbol(c.to_ascii_lowercase());
        let is_empty = matches!(symbol.0, '0' | '.' | 'b' | '_' | '-' | '·' | '⚪');
        (is_empty || symbol.side().is_some() && symbol != MINUS_ONE).then_some(symbol)
    }

    pub fn of_number(number: i64) -> Option<Symbol> {
        [MINUS_ONE, Symbol::EMPTY, Symbol('1'), Symbol('2')].get(usize::try_from(number.checked_add(1)?).ok()?).copied()
    }

    /// Reads a word that is one cell.
    #[inline]
    pub fn read(word: &str) -> Option<Symbol> {
        let mut chars = word.chars();
        match (chars.next(), chars.next()) {
            (Some(only), None) => Symbol::of_char(only),
            _ => match word {
                "False" | "false" | "FALSE" => Some(Symbol::EMPTY),
                "True" | "true" | "TRUE" => Some(Symbol('1')),
                _ => Symbol::of_number(whole_number(word).filter(|_| !word.bytes().all(|byte| byte.is_ascii_digit()))?),
            },
        }
    }

    #[inline]
    pub fn side(self) -> Option<Side> {
        match self.0 {
            '1' | 'x' | 'r' | '●' | '🔴' => Some(Side::One),
            '2' | 'm' | 'o' | 'y' | '◇' | '🟡' => Some(Side::Two),
            _ => None,
        }
    }

    pub fn is_digit(self) -> bool {
        self.0.is_ascii_digit() || self == MINUS_ONE
    }

    pub fn is_signed(self) -> bool {
        self == MINUS_ONE
    }
}

/// Adds the cells of one word: a single one, or several with nothing between them, as in `..xo...`.
pub(super) fn push_cells(word: &str, cells: &mut Vec<Symbol>) -> Option<()> {
    if let Some(symbol) = Symbol::read(word) {
        cells.push(symbol);
        return Some(());
    }
    let is_fraction = word.contains('.') && word.contains('0');
    let is_negative = word.contains('-') && word.contains(|c: char| c.is_ascii_digit());
    if is_fraction || is_negative {
        return None;
    }
    word.chars().try_for_each(|c| Symbol::of_char(c).map(|symbol| cells.push(symbol)))
}

/// The words of a line or a list. Brackets round a disc, which mark a move or a winning line, are left out.
pub(super) fn words(text: &str) -> Vec<&str> {
    let items = items(text);
    let mut words = Vec::with_capacity(items.len());
    for item in items {
        match item.wrapping {
            Wrapping::Brackets => words.extend(item.text.split(|c: char| c.is_whitespace() || ",[]()'\"".contains(c))),
            Wrapping::Bare | Wrapping::Quotes => words.push(item.text),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Reads a side to move: its symbol, or a word such as `red`.
pub fn read_side(word: &str) -> Option<Side> {
    let is_any = |names: [&str; 3]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    match Symbol::read(word) {
        Some(symbol) => symbol.side(),
        None if is_any(["red", "first", "p1"]) => Some(Side::One),
        None if is_any(["yellow", "second", "p2"]) => Some(Side::Two),
        None => None,
    }
}
