//! The bytes of a certificate, as `docs/certificates.md` lays them out. The checker has a reader of its own.

use std::io::{self, BufRead};

use crate::rules::{Bits, BoardSize, Geometry, Position};

pub(crate) const MAGIC: &[u8; 12] = b"FOURLINECERT";
const VERSION: u16 = 1;
/// The trailer is whether the score is exact, the score, the file's length and the checksum.
const TRAILER_BYTES: u64 = 1 + 1 + 8 + 4;

const END_OF_STEPS: u8 = 0;
pub(crate) const EVERY_MOVE: u8 = 1;
const PAIR: u8 = 2;
pub(crate) const CONCEDE: u8 = 3;
pub(crate) const KEPT: u8 = 128;

/// Where a checker has a step's lemma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// An index among all steps. It serves while the step is in the window.
    Recent(u64),
    /// An index among the kept steps.
    Kept(u64),
}

/// Why the prover is sure of a score, with the opponent to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ground {
    /// Nothing is claimed.
    Nothing,
    /// The opponent's next move shows it.
    Glance,
    FollowUp,
    Lemma {
        place: Place,
        is_mirrored: bool,
    },
}

/// A move of the prover's, and the ground for the position after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reply {
    pub column: usize,
    pub ground: Ground,
}

pub(super) enum Rule<'a> {
    /// A reply for each of the opponent's safe moves, by its column.
    EveryMove(&'a [Option<Reply>]),
    /// `columns` has a bit for each that is retired.
    Retire { columns: u16, is_all_conceded: bool, ground: Ground },
}

pub(super) struct Step<'a> {
    /// The heights, and the discs that the prover holds.
    pub key: u128,
    pub threats: u128,
    pub floor: i32,
    pub rule: Rule<'a>,
    pub is_kept: bool,
}

/// The position's own two parts. A finished game has neither, and a mover who wins at once needs no reply.
pub(super) struct Conclusion {
    pub for_mover: Option<Reply>,
    pub for_other: Option<Ground>,
}

/// The steps so far, from which the distance to a lemma counts.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub steps: u64,
    pub kept: u64,
}

impl Step<'_> {
    pub fn grounds(&self) -> impl Iterator<Item = Ground> {
        let (replies, ground) = match self.rule {
            Rule::EveryMove(replies) => (replies, None),
            Rule::Retire { ground, .. } => (&[][..], Some(ground)),
        };
        replies.iter().flatten().map(|reply| reply.ground).chain(ground)
    }

    pub fn encode(&self, size: BoardSize, counts: Counts, out: &mut Vec<u8>) {
        let rule = match self.rule {
            Rule::EveryMove(_) => EVERY_MOVE,
            Rule::Retire { is_all_conceded: false, .. } => PAIR,
            Rule::Retire { is_all_conceded: true, .. } => CONCEDE,
        };
        out.push(if self.is_kept { rule + KEPT } else { rule });
        out.extend(&self.key.to_le_bytes()[..size.bits().div_ceil(8) as usize]);
        out.push(self.threats.count() as u8);
        out.extend(self.threats.cells().map(|cell| cell.lowest_index() as u8));
        out.push(self.floor as u8);
        match self.rule {
            Rule::EveryMove(replies) => replies.iter().flatten().for_each(|reply| reply.encode(counts, out)),
            Rule::Retire { columns, ground, .. } => {
                out.extend(columns.to_le_bytes());
                ground.encode(counts, out);
            }
        }
    }
}

impl Conclusion {
    pub fn encode(&self, counts: Counts, out: &mut Vec<u8>) {
        out.push(END_OF_STEPS);
        self.for_mover.iter().for_each(|reply| reply.encode(counts, out));
        self.for_other.iter().for_each(|ground| ground.encode(counts, out));
    }
}

impl Reply {
    fn encode(self, counts: Counts, out: &mut Vec<u8>) {
        out.push(16 * self.ground.code() + self.column as u8);
        self.ground.encode_distance(counts, out);
    }
}

impl Ground {
    fn code(self) -> u8 {
        match self {
            Ground::Nothing => 0,
            Ground::Glance => 1,
            Ground::FollowUp => 2,
            Ground::Lemma { place: Place::Recent(_), is_mirrored: false } => 3,
            Ground::Lemma { place: Place::Kept(_), is_mirrored: false } => 4,
            Ground::Lemma { place: Place::Recent(_), is_mirrored: true } => 5,
            Ground::Lemma { place: Place::Kept(_), is_mirrored: true } => 6,
        }
    }

    fn encode(self, counts: Counts, out: &mut Vec<u8>) {
        out.push(self.code());
        self.encode_distance(counts, out);
    }

    fn encode_distance(self, counts: Counts, out: &mut Vec<u8>) {
        let Ground::Lemma { place, .. } = self else { return };
        let mut distance = match place {
            Place::Recent(index) => counts.steps - index,
            Place::Kept(index) => counts.kept - index,
        };
        while distance >= 128 {
            out.push(128 | distance as u8);
            distance >>= 7;
        }
        out.push(distance as u8);
    }
}

/// The start of a certificate whose steps may use the latest `2^window_bits`.
pub fn header(position: &Position, window_bits: u8) -> Vec<u8> {
    let size = position.size();
    let numbers = [size.width() as u8, size.height() as u8, size.connect() as u8, window_bits];
    [&MAGIC[..], &VERSION.to_le_bytes(), &numbers, &position.key().to_le_bytes()].concat()
}

/// The position of a header, from its width, height and length of line, and its cells.
pub fn position_of([width, height, connect]: [usize; 3], mover: u128, filled: u128) -> Option<Position> {
    let size = BoardSize::new(width, height).and_then(|size| size.with_connect(connect)).ok()?;
    Position::from_key(size, Position::new(size).geometry().key(mover, filled))
}

/// What ends a certificate, given all that comes before it. Unless it `is_exact`, the score is -1, 0 or 1.
pub fn trailer(mut before: impl BufRead, is_exact: bool, score: i32) -> io::Result<Vec<u8>> {
    let mut checksum = crc32fast::Hasher::new();
    let mut length = TRAILER_BYTES;
    while let piece @ [_, ..] = before.fill_buf()? {
        let bytes = piece.len();
        checksum.update(piece);
        before.consume(bytes);
        length += bytes as u64;
    }
    let fields = [&[u8::from(is_exact), score as u8][..], &length.to_le_bytes()].concat();
    checksum.update(&fields);
    Ok([&fields[..], &checksum.finalize().to_le_bytes()].concat())
}
