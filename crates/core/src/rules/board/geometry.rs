use super::bits::Words;
use super::{Bits, BoardSize, Lanes};

/// The shape of a board, and the bit arithmetic that depends on it.
pub trait Geometry: Copy + Send + Sync + 'static {
    type Bits: Bits;
    /// Room for a bit for each cell and each line.
    type Words: Words;

    /// Whether lines are known at compile time to be four long.
    const IS_FOUR: bool;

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

    #[inline(always)]
    fn connect(self) -> usize {
        if Self::IS_FOUR { 4 } else { self.size().connect() }
    }

    /// Joins each cell with the rest of a line along `step`. `shift` moves cells by fewer than 64 bits.
    #[inline(always)]
    fn along_line<L: Lanes>(self, cells: L, step: u32, shift: impl Fn(L, u32) -> L, join: impl Fn(L, L) -> L) -> L {
        let pairs = join(cells, shift(cells, step));
        if self.connect() == 3 {
            return join(pairs, shift(pairs, step));
        }
        let fours = join(pairs, shift(shift(pairs, step), step));
        // Two steps take 64 bits only on boards of four columns, where the fours are then shifted off either way.
        let two_steps = (2 * step).min(63);
        let rest = match self.connect() {
            4 => return fours,
            5 => shift(fours, step),
            6 => shift(fours, two_steps),
            7 => shift(shift(fours, two_steps), step),
            _ => shift(shift(fours, two_steps), two_steps),
        };
        join(fours, rest)
    }

    /// The lowest cell of each line in `cells`, along the direction whose neighbours are `step` bits apart.
    #[inline(always)]
    fn line_starts<L: Lanes>(self, cells: L, step: u32) -> L {
        self.along_line(
            cells,
            step,
            #[inline(always)]
            |cells, bits| cells >> bits,
            L::bitand,
        )
    }

    /// The cells of the lines along `step` that begin at `starts`.
    #[inline(always)]
    fn line_cells<L: Lanes>(self, starts: L, step: u32) -> L {
        self.along_line(
            starts,
            step,
            #[inline(always)]
            |cells, bits| cells << bits,
            L::bitor,
        )
    }

    /// The lines along `step` that avoid `blockers`, by how many of `discs` they lack: two, one and none.
    #[inline(always)]
    fn open_lines(self, discs: Self::Bits, blockers: Self::Bits, step: u32) -> [Self::Bits; 3] {
        let open = self.line_starts(self.board() ^ blockers, step);
        if Self::IS_FOUR {
            let one_of_pair = discs ^ (discs >> step);
            let both_of_pair = discs & (discs >> step);
            let one_of_next = one_of_pair >> step >> step;
            let both_of_next = both_of_pair >> step >> step;
            let odd = one_of_pair ^ one_of_next;
            let two_or_three = open & ((both_of_pair ^ both_of_next) | (one_of_pair & one_of_next));
            return [two_or_three & !odd, two_or_three & odd, both_of_pair & both_of_next];
        }
        let [mut two, mut one, mut none] = [open; 3];
        let mut next = discs;
        for _ in 0..self.connect() {
            [two, one, none] = [(two & next) | one, (one & next) | none, none & next];
            next = next >> step;
        }
        [two ^ one, one ^ none, none]
    }

    /// The bit steps of the horizontal and the two diagonals. The vertical step is 1.
    #[inline(always)]
    fn sideways_steps(self) -> [u32; 3] {
        [self.height() + 1, self.height(), self.height() + 2]
    }

    /// The same, without the diagonals if a line has no room there.
    #[inline(always)]
    fn fitting_sideways_steps(self) -> impl Iterator<Item = u32> {
        let has_diagonals = Self::IS_FOUR || self.size().width().min(self.size().height()) >= self.connect();
        self.sideways_steps().into_iter().take(if has_diagonals { 3 } else { 1 })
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

    /// 2^16 / (height + 1), rounded up. Multiplying by it is cheaper than dividing, and exact for 128 bits.
    #[inline(always)]
    fn reciprocal(self) -> u32 {
        (1_u32 << 16).div_ceil(self.height() + 1)
    }

    #[inline(always)]
    fn column_of(self, cell: Self::Bits) -> usize {
        ((cell.lowest_index() * self.reciprocal()) >> 16) as usize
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

    /// The spare bits of the columns that have any of `cells`. Adding the board carries a cell into that bit.
    #[inline(always)]
    fn columns_of<L: Lanes<Bits = Self::Bits>>(self, cells: L) -> L {
        cells.plus(cells.splat(self.board())) & cells.splat(self.spare_row())
    }

    /// The empty cells that would complete a line for the owner of `discs`.
    #[inline(always)]
    fn threats<L: Lanes<Bits = Self::Bits>>(self, discs: L, filled: L) -> L {
        let threats = if Self::IS_FOUR { self.gaps_in_fours(discs) } else { self.gaps_in_lines(discs) };
        threats & (filled.splat(self.board()) ^ filled)
    }

    /// The cells of the lines that lack at most one of `discs`. Where a line leaves the board, its gap is there.
    #[inline(always)]
    fn gaps_in_lines<L: Lanes<Bits = Self::Bits>>(self, discs: L) -> L {
        let mut gaps = discs << 1;
        for _ in 2..self.connect() {
            gaps = (gaps & discs) << 1;
        }
        for step in self.fitting_sideways_steps() {
            let mut whole = discs;
            let mut nearly = !discs.splat(Self::Bits::ZERO);
            let mut next = discs;
            for _ in 1..self.connect() {
                next = next >> step;
                (whole, nearly) = (whole & next, (nearly & next) | whole);
            }
            gaps = gaps | self.line_cells(nearly, step);
        }
        gaps
    }

    #[inline(always)]
    fn gaps_in_fours<L: Lanes<Bits = Self::Bits>>(self, discs: L) -> L {
        let mut threats = (discs << 1) & (discs << 2) & (discs << 3);
        for step in self.sideways_steps() {
            let before = discs << step;
            let after = discs >> step;
            let far_before = before << step;
            let far_after = after >> step;
            threats = threats
                | (before & far_before & (after | (far_before << step)))
                | (after & far_after & (before | (far_after >> step)));
        }
        threats
    }

    /// The moves after which the opponent, who has `threats`, cannot win at once.
    #[inline(always)]
    fn safe_moves<L: Lanes<Bits = Self::Bits>>(self, filled: L, threats: L) -> L {
        let playable = self.playable(filled);
        let blocks = playable & threats;
        (blocks | (playable & blocks.where_empty())) & blocks.without_lowest().where_empty() & !(threats >> 1)
    }

    /// The cells of each line of the board, in the order of the [steps](Self::steps).
    fn all_lines(self) -> Vec<Self::Bits> {
        let along = |step| self.line_starts(self.board(), step).cells().map(move |start| self.line_cells(start, step));
        self.steps().into_iter().flat_map(along).collect()
    }

    #[inline(always)]
    fn has_line(self, discs: Self::Bits) -> bool {
        self.steps().into_iter().fold(Self::Bits::ZERO, |starts, step| starts | self.line_starts(discs, step)).any()
    }

    /// The cells of every line in `discs`.
    fn lines(self, discs: Self::Bits) -> Self::Bits {
        self.steps()
            .into_iter()
            .fold(Self::Bits::ZERO, |cells, step| cells | self.line_cells(self.line_starts(discs, step), step))
    }

    /// A number that no other position on this board has: each column's `mover` discs under a marker bit.
    #[inline(always)]
    fn key<L: Lanes<Bits = Self::Bits>>(self, mover: L, filled: L) -> L {
        mover | filled.plus(filled.splat(self.bottom()))
    }

    /// The left-right mirror image of a set of cells or of a key.
    #[inline(always)]
    fn mirror(self, bits: Self::Bits) -> Self::Bits {
        let width = self.size().width() as u32;
        let stride = self.height() + 1;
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

    const IS_FOUR: bool = true;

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

/// The same board with a longer line; lines of three are too many for two words. Each geometry adds a copy of the
/// code that uses it, so only the solver uses this one.
#[derive(Clone, Copy)]
pub(crate) struct LongLines(BoardSize);

impl LongLines {
    pub fn new(size: BoardSize) -> Option<Self> {
        (size.connect() > 4 && size == BoardSize::STANDARD.with_connect_of(size)).then_some(LongLines(size))
    }
}

impl Geometry for LongLines {
    type Bits = u64;
    type Words = [u64; 2];

    const IS_FOUR: bool = false;

    #[inline(always)]
    fn size(self) -> BoardSize {
        BoardSize::STANDARD.with_connect_of(self.0)
    }
    #[inline(always)]
    fn bottom(self) -> u64 {
        Standard.bottom()
    }
    #[inline(always)]
    fn board(self) -> u64 {
        Standard.board()
    }
    #[inline(always)]
    fn upper_rows(self) -> u64 {
        Standard.upper_rows()
    }
}

/// The bottom row of the widest board of each height. Every move that is read makes a geometry, so it must be quick.
const BOTTOMS: [u128; 32] = {
    let mut rows = [0; 32];
    let mut index = 0;
    while index < 32 * 128 {
        let height = index / 128;
        let bit = index % 128;
        rows[height] |= ((bit % (height + 1) == 0) as u128) << bit;
        index += 1;
    }
    rows
};

/// A board whose size is known at run time and fits in `B`. Without `IS_FOUR`, lines may have any length.
#[derive(Clone, Copy)]
pub struct Runtime<B, const IS_FOUR: bool = false> {
    size: BoardSize,
    bottom: B,
    board: B,
    upper_rows: B,
    reciprocal: u32,
}

impl<B: Bits, const IS_FOUR: bool> Runtime<B, IS_FOUR> {
    #[inline]
    pub fn new(size: BoardSize) -> Self {
        let height = size.height();
        let bottom = BOTTOMS[height % 32] & (u128::MAX >> (128 - size.bits()));
        Runtime {
            size,
            bottom: B::narrow(bottom),
            board: B::narrow(bottom * ((1 << height) - 1)),
            upper_rows: B::narrow(bottom * (0xAAAA_AAAA >> (32 - height))),
            reciprocal: (1_u32 << 16).div_ceil(height as u32 + 1),
        }
    }
}

impl<B: Bits, const IS_FOUR: bool> Geometry for Runtime<B, IS_FOUR> {
    type Bits = B;
    type Words = B::Words;

    const IS_FOUR: bool = IS_FOUR;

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
    fn reciprocal(self) -> u32 {
        self.reciprocal
    }
}

/// Evaluates `$body` with `$geometry` bound to the fastest geometry for a size. A closure cannot be generic.
macro_rules! with_geometry {
    ($size:expr, |$geometry:ident| $body:expr) => {{
        let size: $crate::rules::BoardSize = $size;
        if size == $crate::rules::BoardSize::STANDARD {
            let $geometry = $crate::rules::Standard;
            $body
        } else if size.connect() == 4 && size.bits() <= 64 {
            let $geometry = $crate::rules::Runtime::<u64, true>::new(size);
            $body
        } else if size.connect() == 4 {
            let $geometry = $crate::rules::Runtime::<u128, true>::new(size);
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
