//! The bytes of a book: a header, the ranked scores, the deeper entries and a checksum.

use bitvec::prelude::*;

use super::ranking::Ranking;
use crate::rules::{BoardSize, Position};
use crate::score::Score;

const MAGIC: &[u8; 12] = b"FOURLINEBOOK";
pub(super) const VERSION: u16 = 1;
pub(super) const HEADER_BYTES: usize = 24;
const CHECKSUM_BYTES: usize = 4;
/// The most ranks, or deeper entries, in a book. Their bits can then be counted in a `usize`.
const MAX_ENTRIES: u64 = if usize::BITS >= 64 { 1 << 32 } else { 1 << 22 };

/// Why a book cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is of another kind.
    #[error("it is not a Fourline book")]
    NotABook,
    /// A later release wrote the file.
    #[error("it has format version {0}, and this program reads version {VERSION}")]
    UnknownVersion(u16),
    /// The file ends early.
    #[error("it is truncated")]
    Truncated,
    /// The file has changed since it was written.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// The book is for another board.
    #[error("it is for the {book} board, not {wanted}")]
    WrongBoard {
        /// The book's board.
        book: BoardSize,
        /// The board in use.
        wanted: BoardSize,
    },
}

#[derive(Clone)]
pub(super) struct Layout {
    pub size: BoardSize,
    pub plies: u32,
    pub deep_count: usize,
    pub ranking: Ranking,
}

impl Layout {
    pub fn new(size: BoardSize, plies: u32) -> Result<Layout, String> {
        if plies > size.cells() {
            return Err(format!("the {size} board has only {} cells", size.cells()));
        }
        let ranking = Ranking::new(size, plies);
        if ranking.total() > MAX_ENTRIES {
            return Err(format!("a {size} book of {plies} plies is past the limit of {MAX_ENTRIES} ranks"));
        }
        Ok(Layout { size, plies, deep_count: 0, ranking })
    }

    pub fn read(bytes: &[u8]) -> Result<Layout, BookError> {
        if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
            return Err(BookError::NotABook);
        }
        let header: &[u8; HEADER_BYTES] = bytes.first_chunk().ok_or(BookError::Truncated)?;
        let field = |at: usize, length: usize| header[at..at + length].view_bits::<Lsb0>().load_le::<u32>();
        if field(12, 2) != u32::from(VERSION) {
            return Err(BookError::UnknownVersion(field(12, 2) as u16));
        }
        let size = BoardSize::new(header[14].into(), header[15].into()).ok();
        let layout = size.and_then(|size| Layout::new(size, field(16, 4)).ok());
        match layout.filter(|_| u64::from(field(20, 4)) <= MAX_ENTRIES) {
            Some(layout) => Ok(Layout { deep_count: field(20, 4) as usize, ..layout }),
            None => Err(BookError::Damaged("its header is impossible")),
        }
    }

    pub fn check(&self, bytes: &[u8]) -> Result<(), BookError> {
        if bytes.len() < self.file_bytes() {
            return Err(BookError::Truncated);
        }
        let (contents, checksum) = bytes.split_at(self.file_bytes() - CHECKSUM_BYTES);
        if checksum.len() > CHECKSUM_BYTES {
            Err(BookError::Damaged("it is longer than its header says"))
        } else if checksum != crc32fast::hash(contents).to_le_bytes() {
            Err(BookError::Damaged("its checksum is wrong"))
        } else {
            Ok(())
        }
    }

    /// `ranked` comes from [`ranked_part`](Self::ranked_part) or [`set_ranked_score`](Self::set_ranked_score), and
    /// `deep` is sorted.
    pub fn write(&self, ranked: &[u8], deep: &[(u128, Score)]) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend([self.size.width() as u8, self.size.height() as u8]);
        bytes.extend([self.plies, deep.len() as u32].map(u32::to_le_bytes).as_flattened());
        bytes.extend(ranked);
        let mut entries = bitvec![u8, Lsb0; 0; deep.len() * self.entry_bits()];
        for (entry, &(key, score)) in entries.chunks_exact_mut(self.entry_bits()).zip(deep) {
            entry[..self.score_bits()].store_le(self.encode(score));
            entry[self.score_bits()..].store_le(key);
        }
        bytes.extend(entries.as_raw_slice());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Code 0 means that the score is not there; the others count up from the lowest score.
    fn bias(&self) -> i32 {
        Score::winning_now(self.size.cells()).0 + 1
    }

    fn encode(&self, score: Score) -> u8 {
        (score.0 + self.bias()) as u8
    }

    fn decode(&self, bits: &BitSlice<u8>) -> Option<Score> {
        Some(bits.load_le::<u8>()).filter(|&code| code != 0).map(|code| Score(i32::from(code) - self.bias()))
    }

    fn score_bits(&self) -> usize {
        (2 * self.bias() - 1).ilog2() as usize + 1
    }

    fn entry_bits(&self) -> usize {
        self.score_bits() + self.size.bits() as usize
    }

    pub fn ranked_bytes(&self) -> usize {
        (self.ranking.total() as usize * self.score_bits()).div_ceil(8)
    }

    pub fn file_bytes(&self) -> usize {
        HEADER_BYTES + self.ranked_bytes() + (self.deep_count * self.entry_bits()).div_ceil(8) + CHECKSUM_BYTES
    }

    pub fn ranked_part<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[HEADER_BYTES..][..self.ranked_bytes()]
    }

    fn ranked_bits(&self, position: &Position) -> std::ops::Range<usize> {
        let start = self.ranking.rank(position) * self.score_bits();
        start..start + self.score_bits()
    }

    pub fn ranked_score(&self, bytes: &[u8], position: &Position) -> Option<Score> {
        self.decode(&self.ranked_part(bytes).view_bits()[self.ranked_bits(position)])
    }

    pub fn set_ranked_score(&self, ranked: &mut [u8], position: &Position, score: Score) {
        ranked.view_bits_mut::<Lsb0>()[self.ranked_bits(position)].store_le(self.encode(score));
    }

    pub fn deep_entry(&self, bytes: &[u8], index: usize) -> (u128, Option<Score>) {
        let entries = bytes[HEADER_BYTES + self.ranked_bytes()..].view_bits::<Lsb0>();
        let (score, key) = entries[index * self.entry_bits()..][..self.entry_bits()].split_at(self.score_bits());
        (key.load_le(), self.decode(score))
    }

    pub fn deep_score(&self, bytes: &[u8], key: u128) -> Option<Score> {
        let (mut low, mut high) = (0, self.deep_count);
        while low < high {
            let middle = low.midpoint(high);
            match self.deep_entry(bytes, middle) {
                (found, score) if found == key => return score,
                (found, _) if found < key => low = middle + 1,
                _ => high = middle,
            }
        }
        None
    }
}
