use std::fmt;
use std::str::FromStr;

pub(crate) const MAX_WIDTH: usize = 16;

/// The width and height of a Connect Four board.
///
/// ```
/// let size: fourline::BoardSize = "9x7".parse()?;
/// assert_eq!((size.width(), size.height()), (9, 7));
/// assert!("17x4".parse::<fourline::BoardSize>().is_err());
/// # Ok::<(), fourline::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoardSize {
    width: u8,
    height: u8,
}

/// A board size that is misspelt or beyond the limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "board '{0}' is not allowed: a size is WxH, at least 4x4, with at most 16 columns and width x (height + 1) <= 128"
)]
pub struct SizeError(String);

impl BoardSize {
    /// Seven columns and six rows.
    pub const STANDARD: BoardSize = BoardSize { width: 7, height: 6 };

    /// A size of at least 4x4, with at most 16 columns and `width * (height + 1) <= 128`.
    pub fn new(width: usize, height: usize) -> Result<BoardSize, SizeError> {
        if (4..=MAX_WIDTH).contains(&width) && (4..128 / width).contains(&height) {
            Ok(BoardSize { width: width as u8, height: height as u8 })
        } else {
            Err(SizeError(format!("{width}x{height}")))
        }
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height.into()
    }

    pub(crate) fn cells(self) -> u32 {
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

impl FromStr for BoardSize {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<BoardSize, SizeError> {
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| BoardSize::new(width.trim().parse().ok()?, height.trim().parse().ok()?).ok())
            .ok_or_else(|| SizeError(text.to_owned()))
    }
}

impl fmt::Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
