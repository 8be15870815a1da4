use std::fmt;
use std::str::FromStr;

use crate::rules::quoted;

/// The most columns that a board can have.
pub const MAX_WIDTH: usize = 16;
/// How long a winning line can be.
pub const LINE_LENGTHS: std::ops::RangeInclusive<usize> = 3..=8;

/// The width and height of a Connect Four board, and the length of a line on it.
///
/// ```
/// let size: fourline::BoardSize = "9x7".parse()?;
/// assert_eq!((size.width(), size.height()), (9, 7));
/// assert_eq!((size.connect(), size.with_connect(5)?.to_string()), (4, "9x7c5".to_owned()));
/// assert!("17x4".parse::<fourline::BoardSize>().is_err());
/// # Ok::<(), fourline::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoardSize {
    width: u8,
    height: u8,
    connect: u8,
}

/// A board size or a length of line that is misspelt or beyond the limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SizeError(String);

impl SizeError {
    fn of_board(text: &str) -> SizeError {
        let limits = "a size is WxH, at least 4x4, with at most 16 columns and width x (height + 1) <= 128";
        SizeError(format!("board {} is not allowed: {limits}", quoted(text)))
    }

    pub(crate) fn of_tic_tac_toe_line() -> SizeError {
        SizeError("a line in tic-tac-toe is 3 long".to_owned())
    }
}

impl BoardSize {
    /// Seven columns, six rows and lines of four.
    pub const STANDARD: BoardSize = BoardSize { width: 7, height: 6, connect: 4 };

    /// A size of at least 4x4, with at most 16 columns and `width * (height + 1) <= 128`. Lines are four long.
    pub fn new(width: usize, height: usize) -> Result<BoardSize, SizeError> {
        if (4..=MAX_WIDTH).contains(&width) && (4..128 / width).contains(&height) {
            Ok(BoardSize { width: width as u8, height: height as u8, connect: 4 })
        } else {
            Err(SizeError::of_board(&format!("{width}x{height}")))
        }
    }

    /// The same board with lines of `length`: from 3 to 8, and at most its width or its height.
    pub fn with_connect(self, length: usize) -> Result<BoardSize, SizeError> {
        if !LINE_LENGTHS.contains(&length) {
            Err(SizeError(format!("a line must be from 3 to 8 long, not {length}")))
        } else if length > self.width().max(self.height()) {
            Err(SizeError(format!("a line of {length} does not fit on the {}x{} board", self.width, self.height)))
        } else {
            Ok(BoardSize { connect: length as u8, ..self })
        }
    }

    /// The same board with the line of `other`, which may not fit.
    #[inline(always)]
    pub(super) fn with_connect_of(self, other: BoardSize) -> BoardSize {
        BoardSize { connect: other.connect, ..self }
    }

    /// The length of a line.
    pub fn connect(self) -> usize {
        self.connect.into()
    }

    /// The same, unless it is four, which files and other programs take for granted.
    #[doc(hidden)]
    pub fn unusual_connect(self) -> Option<usize> {
        Some(self.connect()).filter(|&length| length != 4)
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height.into()
    }

    /// The number of cells.
    pub fn cells(self) -> u32 {
        u32::from(self.width) * u32::from(self.height)
    }

    /// The bits that a set of cells takes.
    pub(crate) fn bits(self) -> u32 {
        self.cells() + u32::from(self.width)
    }

    /// How far a column is from the middle of the board, in half columns.
    pub(crate) fn off_centre(self, column: usize) -> i32 {
        (2 * column + 1).abs_diff(self.width()) as i32
    }

    /// The columns from the centre outwards, which is from the most to the least promising.
    pub(crate) fn centre_first(self) -> impl Iterator<Item = usize> {
        let centre = (self.width() - 1) / 2;
        (0..self.width()).map(move |rank| if rank % 2 == 1 { centre + rank.div_ceil(2) } else { centre - rank / 2 })
    }
}

impl Default for BoardSize {
    fn default() -> BoardSize {
        BoardSize::STANDARD
    }
}

/// Reads `9x7`, or `9x7c5` for lines of five.
impl FromStr for BoardSize {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<BoardSize, SizeError> {
        let (shape, length) = text.split_once(['c', 'C']).unwrap_or((text, "4"));
        let read = |(width, height): (&str, &str)| {
            let [width, height, length] = [width, height, length].map(|number| number.trim().parse().ok());
            BoardSize::new(width?, height?).ok().zip(length)
        };
        let (size, length) =
            shape.split_once(['x', 'X', '×']).and_then(read).ok_or_else(|| SizeError::of_board(text))?;
        size.with_connect(length)
    }
}

impl fmt::Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)?;
        self.unusual_connect().map_or(Ok(()), |length| write!(f, "c{length}"))
    }
}
