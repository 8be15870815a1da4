//! Boards from arrays of numbers, as machine-learning data keeps them.

use super::conventions::Conventions;
use super::discs::Discs;
use super::error::{ParseError, ParseErrorKind, syntax};
use super::sides::{First, Opener, Side, as_if_one_began};
use super::symbols::Symbol;
use crate::rules::{Rules, State};

/// Reads the boards of one data set, and notices when their numbers can be read in two ways.
///
/// A board has the shape (height, width), top row first, with 0 for empty and 1 and 2, or 1 and -1, for the sides. Or it is
/// a plane of 0 and 1 for each side, in the shape (2, height, width) or (height, width, 2).
///
/// ```
/// use fourline::{ArrayReader, First};
///
/// let mut cells = [0.0; 42];
/// cells[38] = -1.0;
/// let mut reader = ArrayReader::new(None, Some(First::Mover));
/// assert_eq!(reader.read(&[6, 7], &cells, None)?, "4".parse()?);
/// # Ok::<(), fourline::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ArrayReader {
    connect: Option<usize>,
    first: Option<First>,
    /// Each way in which a board so far has shown who began.
    openers: Vec<Opener>,
}

impl ArrayReader {
    /// Lines are four long unless `connect` says otherwise. With no `first`, the discs must show which side began, or
    /// else it is 1; of two planes, the first is then the side to move.
    pub fn new(connect: Option<usize>, first: Option<First>) -> ArrayReader {
        ArrayReader { connect, first, openers: Vec::new() }
    }

    /// Reads one board. `turn` is the number of the side to move, if the data has it. An error may be due to the boards
    /// before this one, so use none of them until all are read.
    pub fn read(&mut self, shape: &[usize], numbers: &[f64], turn: Option<f64>) -> Result<State, ParseError> {
        let cell = |&number: &f64| {
            symbol_of(number)
                .ok_or_else(|| syntax(format!("a cell holds {number}; it must be 0 for empty, or 1, 2 or -1")))
        };
        let symbols: Vec<Symbol> = numbers.iter().map(cell).collect::<Result<_, _>>()?;
        let is_whole =
            shape.iter().try_fold(1_usize, |count, &length| count.checked_mul(length)) == Some(symbols.len());
        let discs = Discs::of_array(shape, symbols).filter(|_| is_whole).ok_or_else(|| {
            syntax(format!("expected the shape (height, width), or two planes of 0 and 1, not the shape {shape:?}"))
        })?;
        let side = |number| -> Result<Side, ParseError> {
            symbol_of(number)
                .and_then(Symbol::side)
                .ok_or_else(|| syntax(format!("the player is {number}, not 1, 2 or -1")))
        };
        let conventions =
            Conventions { first: self.first, turn: turn.map(side).transpose()?, ..Conventions::plain(Rules::STANDARD) };
        let (state, opener) = discs.state(&conventions, self.connect)?;

        const TWO_READINGS: &str = "give first=\"mover\" if 1 is always the side to move, or first=2 if 1 never began";
        self.openers.extend((!self.openers.contains(&opener)).then_some(opener));
        let has = |opener| self.openers.contains(&opener);
        let by_second = has(Opener::Second) || has(Opener::Signed);
        if has(Opener::Assumed) && has(Opener::First) && (by_second || has(Opener::SecondPlane)) {
            Err(ParseErrorKind::Ambiguous
                .error("each side began some of the games, so equal counts do not show whose turn it is; give player"))
        } else if opener == Opener::Second && !has(Opener::First) {
            Err(ParseErrorKind::WrongCounts.error(format!("{}; {TWO_READINGS}", as_if_one_began(&state))))
        } else if has(Opener::Assumed) && by_second {
            Err(ParseErrorKind::Ambiguous.error(format!("the boards can be read in two ways: {TWO_READINGS}")))
        } else {
            Ok(state)
        }
    }
}

fn symbol_of(number: f64) -> Option<Symbol> {
    Symbol::of_number(number as i64).filter(|_| number.fract() == 0.0)
}
