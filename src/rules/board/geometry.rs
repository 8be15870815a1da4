use super::bits::Words;
use super::{Bits, BoardSize, Lanes};

/// The lowest cell of each line of four in `cells`, along the direction whose neighbours are `step` bits apart.
#[inline(always)]
pub(crate) fn line_starts<L: Lanes>(cells: L, step: u32) -> L {
    let pairs = cells & (cells >> step);
    pairs & (pairs >> step >> step)
}

/// The cells of the lines along `step` that begin at `starts`.
#[inline(always)]
pub(crate) fn line_cells<L: Lanes>(starts: L, step: u32) -> L {
    let halves = starts | (starts << step);
    halves | (halves << step << step)
}

/// The lines along `step` that avoid `blockers`, by how many of `discs` they hold: one, two, three and four.
#[inline(always)]
pub(crate) fn open_lines<G: Geometry>(geometry: G, discs: G::Bits, blockers: G::Bits, step: u32) -> [G::Bits; 4] {
    let open = line_starts(geometry.board() ^ blockers, step);
    let (one_of_pair, both_of_pair) = (discs ^ (discs >> step), discs & (discs >> step));
    let (one_of_next, both_of_next) = (one_of_pair >> step >> step, both_of_pair >> step >> step);
    let odd = open & (one_of_pair ^ one_of_next);
    let two_or_three = open & ((both_of_pair ^ both_of_next) | (one_of_pair & one_of_next));
    [odd & !two_or_three, two_or_three & !odd, two_or_three & odd, both_of_pair & both_of_next]
}

/// The shape of a board, and the bit arithmetic that depends on it.
pub(crate) trait Geometry: Copy + Send + Sync + 'static {
    type Bits: Bits;
    /// Room for a bit for each cell and each line.
    type Words: Words;

    fn size(self) -> BoardSize;
    /// The bottom row.
    fn bottom(self) -> Self::Bits;
    /// Every cell.
    fn board(self) -> Self::Bits;
    /// The top row and every second row below it. On 7x6 these are the even rows, counted from 1.
    fn upper_rows(self) -> Self::Bits;

    /// The mask changes nothing, but tells the compiler that a step is under 64 bits, which makes a 128-bit shift cheap.
    /// For the same reason, longer shifts are written as several steps.
    #[inline(always)]
    fn height(self) -> u32 {
        self.size().height() as u32 & 31
    }

    /// The bit steps of the horizontal and the two diagonals. The vertical step is 1.
    #[inline(always)]
    fn sideways_steps(self) -> [u32; 3] {
        [self.height() + 1, self.height(), self.height() + 2]
    }

    /// The bit steps of all four directions.
    #[inline(always)]
    fn steps(self) -> [u32; 4] {
        let [across, down, up] = self.sideways_steps();
        [across, down, up, 1]
    }

    #[inline(always)]
    fn spare_row(self) -> Self::Bits {
        self.bottom() << self.height()
    }

    #[inline(always)]
    fn cell(self, column: usize, row: usize) -> Self::Bits {
        Self::Bits::ONE << (column as u32 * (self.height() + 1) + row as u32)
    }

    #[inline(always)]
    fn column(self, column: usize) -> Self::Bits {
        (Self::Bits::ONE << self.height()).minus(Self::Bits::ONE) << (column as u32 * (self.height() + 1))
    }

    #[inline(always)]
    fn column_of(self, cell: Self::Bits) -> usize {
        (cell.lowest_index() / (self.height() + 1)) as usize
    }

    /// The cells that a disc can land on.
    #[inline(always)]
    fn playable<L: Lanes<Bits = Self::Bits>>(self, filled: L) -> L {
        filled.plus(filled.splat(self.bottom())) & filled.splat(self.board())
    }

    /// In each column, the bits up to and including the lowest of `marks`; all of them, spare bit too, if it has none.
    #[inline(always)]
    fn up_to<L: Lanes<Bits = Self::Bits>>(self, marks: L) -> L {
        let stops = marks | marks.splat(self.spare_row());
        stops ^ stops.minus(marks.splat(self.bottom()))
    }

    /// The empty cells that would complete a four for the owner of `discs`.
    #[inline(always)]
    fn threats<L: Lanes<Bits = Self::Bits>>(self, discs: L, filled: L) -> L {
        let mut threats = (discs << 1) & (discs << 2) & (discs << 3);
        for step in self.sideways_steps() {
            let (before, after) = (discs << step, discs >> step);
            let (far_before, far_after) = (before << step, after >> step);
            threats = threats
                | (before & far_before & (after | (far_before << step)))
                | (after & far_after & (before | (far_after >> step)));
        }
        threats & (filled.splat(self.board()) ^ filled)
    }

    /// The moves after which the opponent, who has `threats`, cannot win at once.
    #[inline(always)]
    fn safe_moves<L: Lanes<Bits = Self::Bits>>(self, filled: L, threats: L) -> L {
        let playable = self.playable(filled);
        let blocks = playable & threats;
        (blocks | (playable & blocks.where_empty())) & blocks.without_lowest().where_empty() & !(threats >> 1)
    }

    /// The cells of every four in `discs`.
    fn fours(self, discs: Self::Bits) -> Self::Bits {
        self.steps()
            .into_iter()
            .fold(Self::Bits::ZERO, |cells, step| cells | line_cells(line_starts(discs, step), step))
    }

    /// A number that no other position on this board has: each column's `mover` discs under a marker bit.
    #[inline(always)]
    fn key<L: Lanes<Bits = Self::Bits>>(self, mover: L, filled: L) -> L {
        mover | filled.plus(filled.splat(self.bottom()))
    }

    /// The left-right mirror image of a set of cells or of a key.
    #[inline(always)]
    fn mirror(self, bits: Self::Bits) -> Self::Bits {
        let (width, stride) = (self.size().width() as u32, self.height() + 1);
        let column = (Self::Bits::ONE << stride).minus(Self::Bits::ONE);
        (0..width)
            .fold(Self::Bits::ZERO, |mirrored, index| (mirrored << stride) | ((bits >> (index * stride)) & column))
    }
}

/// The 7x6 board, with every mask and shift known at compile time.
#[derive(Clone, Copy)]
pub(crate) struct Standard;

impl Geometry for Standard {
    type Bits = u64;
    type Words = [u64; 2];

    #[inline(always)]
    fn size(self) -> BoardSize {
        BoardSize::STANDARD
    }
    #[inline(always)]
    fn bottom(self) -> u64 {
        ((1 << 49) - 1) / 127
    }
    #[inline(always)]
    fn board(self) -> u64 {
        self.bottom() * 0b11_1111
    }
    #[inline(always)]
    fn upper_rows(self) -> u64 {
        self.bottom() * 0b10_1010
    }
}

/// A board whose size is known at run time and fits in `B`.
#[derive(Clone, Copy)]
pub(crate) struct Runtime<B> {
    size: BoardSize,
    bottom: B,
    board: B,
    upper_rows: B,
    /// 2^16 / (height + 1), rounded up. Multiplying by it is cheaper than dividing, and exact for 128 bits.
    reciprocal: u32,
}

impl<B: Bits> Runtime<B> {
    #[inline]
    pub fn new(size: BoardSize) -> Runtime<B> {
        let height = size.height();
        let bottom = (0..size.width()).fold(0_u128, |row, _| (row << (height + 1)) | 1);
        Runtime {
            size,
            bottom: B::narrow(bottom),
            board: B::narrow(bottom * ((1 << height) - 1)),
            upper_rows: B::narrow(bottom * (0xAAAA_AAAA >> (32 - height))),
            reciprocal: (1_u32 << 16).div_ceil(height as u32 + 1),
        }
    }
}

impl<B: Bits> Geometry for Runtime<B> {
    type Bits = B;
    type Words = B::Words;

    #[inline(always)]
    fn size(self) -> BoardSize {
        self.size
    }
    #[inline(always)]
    fn bottom(self) -> B {
        self.bottom
    }
    #[inline(always)]
    fn board(self) -> B {
        self.board
    }
    #[inline(always)]
    fn upper_rows(self) -> B {
        self.upper_rows
    }
    #[inline(always)]
    fn column_of(self, cell: B) -> usize {
        ((cell.lowest_index() * self.reciprocal) >> 16) as usize
    }
}

/// Evaluates `$body` with `$geometry` bound to the fastest geometry for a size. A closure cannot be generic.
macro_rules! with_geometry {
    ($size:expr, |$geometry:ident| $body:expr) => {{
        let size: $crate::rules::BoardSize = $size;
        if size == $crate::rules::BoardSize::STANDARD {
            let $geometry = $crate::rules::Standard;
            $body
        } else if size.bits() <= 64 {
            let $geometry = $crate::rules::Runtime::<u64>::new(size);
            $body
        } else {
            let $geometry = $crate::rules::Runtime::<u128>::new(size);
            $body
        }
    }};
}
pub(crate) use with_geometry;
