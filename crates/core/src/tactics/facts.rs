//! Sets of the two kinds of fact that a proof can rest on.
//!
//! A player *holds* a cell by having a disc or a threat on it, and *blocks* a line by having a disc in it. A set has a
//! bit for each cell, in the board's own layout, and one for each line. The 69 lines of 7x6 just fit in two words:
//!
//! ```text
//!          63           49 48                                        0
//! word 0  [  15 vertical  |   cells, with each column's spare bit     ]
//!
//!          63     54 53        48 47                                 0
//! word 1  [  spare  | 6 vertical |  48 sideways: horizontal, diagonal ]
//! ```
//!
//! So "are these premises true here?" is one subset test.
//!
//! A column's spare bit stands for something that is always true: the player may *use* the column. Among premises, it
//! records that the proof begins a pair of cells there, or makes a threat there. That is a hint for the search alone.

use std::any::Any;
use std::cell::Cell;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::rc::Rc;

use crate::rules::{Bits, Geometry};

/// The top bits of the last word, which stand for no fact. A stored lemma keeps its side and its score there.
pub(crate) const SPARE_BITS: u32 = 9;
/// The bit below those, which stands for [the assumption](Facts::assumption).
const ASSUMPTION_BIT: u32 = 63 - SPARE_BITS;

/// A set of facts about one player.
#[derive(Clone, Copy)]
pub(crate) struct Facts<G: Geometry>(pub G::Words);

impl<G: Geometry> Facts<G> {
    pub const WORDS: usize = size_of::<G::Words>() / 8;
    /// The words after those with cells, which the sideways lines fill first.
    pub const SIDEWAYS_WORDS: usize = Self::WORDS - size_of::<G::Bits>() / 8;

    #[inline(always)]
    pub fn from_fn(mut word: impl FnMut(usize) -> u64) -> Self {
        let mut words = G::Words::default();
        for index in 0..Self::WORDS {
            words.as_mut()[index] = word(index);
        }
        Facts(words)
    }

    #[inline(always)]
    pub fn word(self, index: usize) -> u64 {
        self.0.as_ref()[index]
    }

    #[inline(always)]
    pub fn sideways_word(self, index: usize) -> u64 {
        self.word(Self::WORDS - Self::SIDEWAYS_WORDS + index)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn none() -> Self {
        Facts(G::Words::default())
    }

    /// That the moves which the other player has skipped would have failed. Unlike the other facts, it may be false.
    #[inline(always)]
    pub fn assumption() -> Self {
        Facts::from_fn(|index| u64::from(index == Self::WORDS - 1) << ASSUMPTION_BIT)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn has_assumption(self) -> bool {
        self.word(Self::WORDS - 1) >> ASSUMPTION_BIT & 1 == 1
    }

    /// That the player holds each of `cells`.
    #[cfg_attr(optimised, inline(always))]
    pub fn holding(cells: G::Bits) -> Self {
        let cells: u128 = cells.into();
        Facts::from_fn(|index| if index < 2 { (cells >> (64 * index)) as u64 } else { 0 })
    }

    /// The cells of the set, without its lines.
    #[inline(always)]
    pub fn held_cells(self, geometry: G) -> G::Bits {
        G::Bits::narrow(u128::from(self.word(1)) << 64 | u128::from(self.word(0))) & geometry.board()
    }

    /// The spare bits of the columns that a proof with these premises uses.
    #[inline(always)]
    pub fn used_columns(self, geometry: G) -> G::Bits {
        G::Bits::narrow(u128::from(self.word(1)) << 64 | u128::from(self.word(0))) & geometry.spare_row()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.as_ref().iter().all(|&word| word == 0)
    }

    /// The size of a set of sideways lines.
    #[inline(always)]
    pub fn count_sideways(self) -> i32 {
        let mut count = 0;
        for index in 0..Self::SIDEWAYS_WORDS {
            count += self.sideways_word(index).count_ones() as i32;
        }
        count
    }

    #[inline(always)]
    pub fn count(self) -> i32 {
        let mut count = 0;
        for index in 0..Self::WORDS {
            count += self.word(index).count_ones() as i32;
        }
        count
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<G: Geometry> $operator for Facts<G> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: Self) -> Self {
                Facts::from_fn(
                    #[inline(always)]
                    |index| self.word(index).$method(other.word(index)),
                )
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<G: Geometry> Not for Facts<G> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Facts::from_fn(
            #[inline(always)]
            |index| !self.word(index),
        )
    }
}

/// Which bit of [`Facts`] stands for which line of one board, as tables from discs to the facts that they establish.
pub(crate) struct LineNumbering<G: Geometry> {
    geometry: G,
    /// What a disc establishes, by the index of its cell. The extra entry lets every index have one above it.
    of_cell: [Facts<G>; 129],
    /// The same for discs on that cell and on every second one above it.
    of_every_other: [Facts<G>; 129],
    /// The same for the discs in each byte of a set of cells.
    of_byte: Vec<[Facts<G>; 256]>,
    /// Every line that has a bit.
    pub all: Facts<G>,
    /// Those that are not vertical.
    pub sideways: Facts<G>,
    /// The cells of the lines that have no bit, on the few boards that have more lines than bits.
    pub unnumbered: G::Bits,
    /// Whether some of those are sideways, as happens only with short lines on large boards.
    pub lacks_sideways: bool,
}

thread_local!(static LATEST: Cell<Option<Rc<dyn Any>>> = const { Cell::new(None) });

impl<G: Geometry> LineNumbering<G> {
    /// Numbering the lines takes longer than solving an ending, so each thread keeps those of its latest board.
    pub fn shared(geometry: G) -> Rc<Self> {
        let latest = LATEST.take().and_then(|lines| lines.downcast::<Self>().ok());
        let lines = latest.filter(|lines| lines.geometry.size() == geometry.size());
        let lines = lines.unwrap_or_else(|| Rc::new(LineNumbering::new(geometry)));
        LATEST.set(Some(lines.clone()));
        lines
    }

    /// A bug on purpose: until this thread turns to another board, [`of_discs`](Self::of_discs) misses the lines that
    /// have a bit in `lost`, so that premises leave them out.
    #[cfg(test)]
    pub fn sabotage(geometry: G, lost: u64) {
        let mut lines = LineNumbering::new(geometry);
        let lost = lines.all & Facts::from_fn(|_| lost);
        lines.of_byte.as_flattened_mut().iter_mut().for_each(|facts| *facts = *facts & !lost);
        LATEST.set(Some(Rc::new(lines)));
    }

    fn new(geometry: G) -> Self {
        let mut of_cell: [Facts<G>; 129] = [Facts::none(); 129];
        for cell in geometry.board().cells() {
            of_cell[cell.lowest_index() as usize] = Facts::holding(cell);
        }

        let mut free_bits = Self::bits_for_lines(geometry);
        let mut all = Facts::none();
        let mut sideways = Facts::none();
        let mut unnumbered = G::Bits::ZERO;
        let mut lacks_sideways = false;
        for line in Self::lines_in_order(geometry) {
            let Some(bit) = free_bits.next() else {
                unnumbered = unnumbered | line;
                lacks_sideways |= !is_vertical(line);
                continue;
            };
            let blocked = Facts::from_fn(|index| u64::from(index == bit / 64) << (bit % 64));
            all = all | blocked;
            if !is_vertical(line) {
                sideways = sideways | blocked;
            }
            for index in line.cells().map(|cell| cell.lowest_index() as usize) {
                of_cell[index] = of_cell[index] | blocked;
            }
        }

        let mut of_every_other = of_cell;
        let two_below_a_cell = geometry.board() & (geometry.board() >> 1) & (geometry.board() >> 2);
        for index in (0..127).rev().filter(|&index| two_below_a_cell.into() >> index & 1 == 1) {
            of_every_other[index] = of_cell[index] | of_every_other[index + 2];
        }

        let of_byte = of_cell.chunks(8).take(Self::bytes(geometry)).map(Self::byte_table).collect();
        LineNumbering { geometry, of_cell, of_every_other, of_byte, all, sideways, unnumbered, lacks_sideways }
    }

    /// The cells of each line. Vertical lines come last, from the bottom up, so that those which go without a bit are
    /// the ones that have discs in them least often.
    fn lines_in_order(geometry: G) -> Vec<G::Bits> {
        let rows = geometry.height() + 1;
        let mut groups = vec![Vec::new(); 2 * rows as usize];
        for line in geometry.all_lines() {
            groups[(u32::from(is_vertical(line)) * rows + line.lowest_index() % rows) as usize].push(line);
        }
        groups.concat()
    }

    /// The bits that lines get, in order: the words after the cells, then what the board leaves of its own words.
    fn bits_for_lines(geometry: G) -> impl Iterator<Item = usize> {
        let after_cells = 8 * size_of::<G::Bits>();
        let in_later_words = after_cells..64 * (Facts::<G>::WORDS - 1) + ASSUMPTION_BIT as usize;
        let above_board = geometry.size().bits() as usize..after_cells;
        in_later_words.chain(above_board)
    }

    /// What each subset of eight cells establishes, from what each cell does.
    fn byte_table(of_cell: &[Facts<G>]) -> [Facts<G>; 256] {
        let mut table = [Facts::none(); 256];
        for byte in 1..256_usize {
            let without_lowest = byte & (byte - 1);
            table[byte] = table[without_lowest] | of_cell[byte.trailing_zeros() as usize];
        }
        table
    }

    /// How many bytes of a set of cells to look up. The highest bit of a board is never a cell.
    #[inline(always)]
    fn bytes(geometry: G) -> usize {
        let bytes = (geometry.size().bits() as usize - 1).div_ceil(8);
        if G::Bits::IS_WIDE {
            bytes.min(16)
        } else if Facts::<G>::WORDS == 2 {
            bytes
        } else {
            8
        }
    }

    /// Whether the sideways lines go on into a second word. On most boards they do not.
    #[inline(always)]
    pub fn has_two_sideways_words(&self) -> bool {
        Facts::<G>::SIDEWAYS_WORDS > 1 && self.sideways.word(Facts::<G>::WORDS - 1) != 0
    }

    /// What a disc on `cell` establishes: it holds the cell, and blocks every line through it.
    #[cfg_attr(optimised, inline(always))]
    pub fn of_disc(&self, cell: G::Bits) -> Facts<G> {
        self.of_cell[cell.lowest_index() as usize % 128]
    }

    /// The same for `cell`, and for the cell on top of it.
    #[inline(always)]
    pub fn of_disc_and_above(&self, cell: G::Bits) -> [Facts<G>; 2] {
        let index = cell.lowest_index() as usize % 128;
        [self.of_cell[index], self.of_cell[index + 1]]
    }

    /// What discs on every second cell of a column establish: from `cell` up, and from the one above it.
    #[inline(always)]
    pub fn of_every_other(&self, cell: G::Bits) -> [Facts<G>; 2] {
        let index = cell.lowest_index() as usize % 128;
        [self.of_every_other[index], self.of_every_other[index + 1]]
    }

    /// What discs on all of `cells` establish. Among lines, that is those which go through any of them.
    #[inline(always)]
    pub fn of_discs(&self, cells: G::Bits) -> Facts<G> {
        let cells: u128 = cells.into();
        let mut facts = Facts::none();
        for (table, byte) in self.of_byte[..Self::bytes(self.geometry)].iter().zip(cells.to_le_bytes()) {
            facts = facts | table[usize::from(byte)];
        }
        facts
    }

    /// The lines that have no cell outside `cells`.
    #[inline(always)]
    pub fn within(&self, cells: G::Bits) -> Facts<G> {
        self.all & !self.of_discs(self.geometry.board() & !cells)
    }
}

/// Only a vertical line has cells on neighbouring bits.
fn is_vertical<B: Bits>(line: B) -> bool {
    (line & (line >> 1)).any()
}
