//! The bytes of a book: a header, the ranked scores, a strategy, the deeper entries and a checksum.

use bitvec::prelude::*;

use super::layer::bits_at;
use super::ranking::Ranking;
use crate::rules::{BoardSize, Position};
use crate::score::Score;

pub(crate) const MAGIC: &[u8; 12] = b"FOURLINEBOOK";
const VERSION: u16 = 4;
/// The last versions that cannot hold results, and a strategy. A book is written in the first that has room for it.
pub(super) const VERSION_WITHOUT_RESULTS: u16 = 2;
const VERSION_WITHOUT_STRATEGY: u16 = 3;
pub(super) const HEADER_BYTES: usize = 24;
/// The deeper part of a book with a strategy starts with that strategy's length.
const LENGTH_BYTES: usize = 4;
const CHECKSUM_BYTES: usize = 4;
/// The most ranks in the complete part of a book, and the most entries or bytes in the deeper part. Their bits can then be counted in a `usize`.
const MAX_ENTRIES: u64 = if usize::BITS >= 64 { 1 << 32 } else { 1 << 23 };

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
    #[error("it has format version {0}, and this program reads up to version {VERSION}")]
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
    pub version: u16,
    /// The deeper part's entries in version 1, and its bytes in later ones.
    deeper_length: usize,
    pub ranking: Ranking,
    /// The first rank of each ply, then the total.
    starts: Vec<usize>,
}

impl Layout {
    pub fn new(size: BoardSize, plies: u32) -> Result<Layout, String> {
        if plies > size.cells() {
            return Err(format!("the {size} board has only {} cells", size.cells()));
        }
        let ranking = Ranking::new(size);
        let mut starts = vec![0];
        for ply in 0..=plies {
            let end = starts[ply as usize] as u128 + ranking.count(ply);
            if end > MAX_ENTRIES.into() {
                return Err(format!("a {size} book of {plies} plies is past the limit of {MAX_ENTRIES} ranks"));
            }
            starts.push(end as usize);
        }
        Ok(Layout { size, plies, version: VERSION, deeper_length: 0, ranking, starts })
    }

    pub fn read(bytes: &[u8]) -> Result<Layout, BookError> {
        if bytes.is_empty() || !bytes.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
            return Err(BookError::NotABook);
        }
        let header: &[u8; HEADER_BYTES] = bytes.first_chunk().ok_or(BookError::Truncated)?;
        let field = |at: usize, length: usize| header[at..at + length].view_bits::<Lsb0>().load_le::<u32>();
        let version = field(12, 2) as u16;
        if !(1..=VERSION).contains(&version) {
            return Err(BookError::UnknownVersion(version));
        }
        let size = BoardSize::new(header[14].into(), header[15].into()).ok();
        let (plies, connect) = if version == 1 { (field(16, 4), 4) } else { (field(16, 2), field(18, 2)) };
        let layout = size.and_then(|size| Layout::new(size.with_connect(connect as usize).ok()?, plies).ok());
        match layout.filter(|_| u64::from(field(20, 4)) <= MAX_ENTRIES) {
            Some(layout) => Ok(Layout { version, deeper_length: field(20, 4) as usize, ..layout }),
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

    /// `ranked` comes from [`ranked_part`](Self::ranked_part) or [`set_ranked_score`](Self::set_ranked_score).
    pub fn write(&self, ranked: &[u8], strategy: &[u8], layers: &[u8], has_results: bool) -> Vec<u8> {
        let (version, deeper) = if strategy.is_empty() {
            (if has_results { VERSION_WITHOUT_STRATEGY } else { VERSION_WITHOUT_RESULTS }, layers.to_vec())
        } else {
            (VERSION, [&(strategy.len() as u32).to_le_bytes(), strategy, layers].concat())
        };
        let mut bytes = MAGIC.to_vec();
        bytes.extend(version.to_le_bytes());
        bytes.extend([self.size.width() as u8, self.size.height() as u8]);
        bytes.extend([self.plies as u16, self.size.connect() as u16].map(u16::to_le_bytes).as_flattened());
        bytes.extend((deeper.len() as u32).to_le_bytes());
        bytes.extend(ranked);
        bytes.extend(deeper);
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

    fn decode(&self, code: u8) -> Option<Score> {
        (code != 0).then(|| Score(i32::from(code) - self.bias()))
    }

    fn score_bits(&self) -> usize {
        (2 * self.bias() - 1).ilog2() as usize + 1
    }

    fn entry_bits(&self) -> usize {
        self.score_bits() + self.size.bits() as usize
    }

    pub fn ranked_bytes(&self) -> usize {
        (self.starts[self.plies as usize + 1] * self.score_bits()).div_ceil(8)
    }

    pub fn file_bytes(&self) -> usize {
        let deeper =
            if self.version == 1 { (self.deeper_length * self.entry_bits()).div_ceil(8) } else { self.deeper_length };
        HEADER_BYTES + self.ranked_bytes() + deeper + CHECKSUM_BYTES
    }

    pub fn ranked_part<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[HEADER_BYTES..][..self.ranked_bytes()]
    }

    fn ranked_bits(&self, position: &Position) -> std::ops::Range<usize> {
        let start = (self.starts[position.plies() as usize] + self.ranking.rank(position) as usize) * self.score_bits();
        start..start + self.score_bits()
    }

    pub fn ranked_score(&self, bytes: &[u8], position: &Position) -> Option<Score> {
        let bits = self.ranked_bits(position);
        self.decode(bits_at(self.ranked_part(bytes), bits.start, bits.len()) as u8)
    }

    pub fn set_ranked_score(&self, ranked: &mut [u8], position: &Position, score: Score) {
        ranked.view_bits_mut::<Lsb0>()[self.ranked_bits(position)].store_le(self.encode(score));
    }

    fn deeper_part<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[HEADER_BYTES + self.ranked_bytes()..bytes.len() - CHECKSUM_BYTES]
    }

    /// The bytes of the strategy and of the layers, unless the strategy's length is impossible.
    pub fn strategy_and_layers<'a>(&self, bytes: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let deeper = self.deeper_part(bytes);
        if self.version <= VERSION_WITHOUT_STRATEGY {
            return Some((&[], deeper));
        }
        let (length, rest) = deeper.split_first_chunk::<LENGTH_BYTES>()?;
        rest.split_at_checked(u32::from_le_bytes(*length) as usize)
    }

    /// The deeper entries of version 1, unless one is not a position with a score.
    pub fn keyed_entries(&self, bytes: &[u8]) -> Option<Vec<(Position, Score)>> {
        let entries = self.deeper_part(bytes).view_bits::<Lsb0>().chunks_exact(self.entry_bits());
        let parts = entries.take(self.deeper_length).map(|entry| entry.split_at(self.score_bits()));
        parts
            .map(|(score, key)| Position::from_key(self.size, key.load_le()).zip(self.decode(score.load_le())))
            .collect()
    }
}
