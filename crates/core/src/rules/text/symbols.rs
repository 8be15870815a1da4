//! The symbols in which cells are written.

use super::number::{is_digits, whole_number};
use super::sides::Side;

/// One spelling of a cell. Letters are in lower case, and -1 is `m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    spelling: char,
    side: Option<Side>,
}

impl Symbol {
    pub(super) const ZERO: Symbol = Symbol { spelling: '0', side: None };
    pub(super) const DASH: Symbol = Symbol { spelling: '-', side: None };
    pub(super) const MINUS_ONE: Symbol = Symbol { spelling: 'm', side: Some(Side::Two) };

    #[inline]
    fn of_char(c: char) -> Option<Symbol> {
        let spelling = c.to_ascii_lowercase();
        let side = match spelling {
            '0' | '.' | 'b' | '_' | '-' | '·' | '⚪' => None,
            '1' | 'x' | 'r' | '●' | '🔴' => Some(Side::One),
            '2' | 'o' | 'y' | '◇' | '🟡' => Some(Side::Two),
            _ => return None,
        };
        Some(Symbol { spelling, side })
    }

    #[inline]
    pub fn of_number(number: i64) -> Option<Symbol> {
        const ONE: Symbol = Symbol { spelling: '1', side: Some(Side::One) };
        const TWO: Symbol = Symbol { spelling: '2', side: Some(Side::Two) };
        [Symbol::MINUS_ONE, Symbol::ZERO, ONE, TWO].get(usize::try_from(number.checked_add(1)?).ok()?).copied()
    }

    /// Reads a word that is one cell.
    #[inline]
    pub fn read(word: &str) -> Option<Symbol> {
        let mut chars = word.chars();
        match (chars.next(), chars.next()) {
            (Some(only), None) => Symbol::of_char(only),
            _ => match word {
                "0.0" | "0.000000000000000000e+00" | "False" | "false" | "FALSE" => Some(Symbol::ZERO),
                "True" | "true" | "TRUE" => Symbol::of_number(1),
                _ if is_digits(word) => None,
                _ => Symbol::of_number(whole_number(word)?),
            },
        }
    }

    /// Reads words that are each one cell, or several with nothing between them, as in `..xo...`.
    pub(super) fn read_all(words: &[&str]) -> Option<Vec<Symbol>> {
        let mut cells = Vec::with_capacity(64);
        for word in words {
            match Symbol::read(word) {
                Some(symbol) => cells.push(symbol),
                // A fraction or a negative number.
                None if word.contains('.') && word.contains('0') || word.parse().is_ok_and(i64::is_negative) => {
                    return None;
                }
                None => word.chars().try_for_each(|c| Symbol::of_char(c).map(|symbol| cells.push(symbol)))?,
            }
        }
        Some(cells)
    }

    #[inline]
    pub fn side(self) -> Option<Side> {
        self.side
    }

    pub(super) fn is_digit(self) -> bool {
        self.spelling.is_ascii_digit() || self == Symbol::MINUS_ONE
    }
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
