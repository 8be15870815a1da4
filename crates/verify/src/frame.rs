//! What surrounds the steps of a certificate: its header, and the trailer with its claim, length and checksum.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use crate::board::{Board, Cells, Lines};
use crate::error::Error;

const MAGIC: &[u8; 12] = b"FOURLINECERT";
/// The first step starts here.
pub const HEADER_BYTES: u64 = 34;
const TRAILER_BYTES: u64 = 14;
/// A checker holds at most two to this power of recent lemmas, and as many kept ones.
pub(crate) const MOST_WINDOW_BITS: u8 = 26;

/// The start of a certificate: the position that it is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The rules.
    pub board: Board,
    /// The cells that have discs.
    pub filled: Cells,
    /// Those of the player to move.
    pub mover: Cells,
    /// A step may use as many of the latest steps as two to this power.
    pub window_bits: u8,
}

/// What a certificate says that it proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The position.
    pub header: Header,
    /// Whether the score is exact. Otherwise it is -1, 0 or 1, for a loss, a draw or a win.
    pub is_exact: bool,
    /// For the player to move.
    pub score: i32,
}

pub(crate) fn read_bytes<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn undamaged(holds: bool, damage: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Damaged(damage)) }
}

impl Header {
    /// Reads the start of a file, which need not be finished.
    pub fn read(file: &mut (impl Read + Seek)) -> Result<Header, Error> {
        let length = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        if length < MAGIC.len() as u64 || read_bytes(file)? != *MAGIC {
            return Err(Error::NotACertificate);
        }
        undamaged(length >= HEADER_BYTES, "it is cut short")?;
        let version = u16::from_le_bytes(read_bytes(file)?);
        if version != 1 {
            return Err(Error::UnknownVersion(version));
        }
        let [width, height, connect, window_bits] = read_bytes(file)?;
        let board = Board::new(width, height, connect).ok_or(Error::Damaged("its board is beyond the limits"))?;
        undamaged(window_bits <= MOST_WINDOW_BITS, "its window is past the limit of 2^26 steps")?;
        let is_in_turn = |&(filled, mover): &(Cells, Cells)| mover.count_ones() == filled.count_ones() / 2;
        let position = board.read_key(u128::from_le_bytes(read_bytes(file)?)).filter(is_in_turn);
        let position = position.filter(|&(_, mover)| board.lines_within(mover) == Lines::default());
        let (filled, mover) = position.ok_or(Error::Damaged("its position is impossible"))?;
        Ok(Header { board, filled, mover, window_bits })
    }
}

/// The position as a FEN: the rows from the top, with `r` for the first player and `y` for the second.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Board { width, height, connect, .. } = self.board;
        let [mover, other] = if self.filled.count_ones().is_multiple_of(2) { ['r', 'y'] } else { ['y', 'r'] };
        let gap = |cells: u32| if cells == 0 { String::new() } else { cells.to_string() };
        for row in (0..height).rev() {
            let mut empty = 0;
            for cell in (0..width).map(|column| 1 << (column * (height + 1) + row)) {
                if self.filled & cell == 0 {
                    empty += 1;
                } else {
                    let disc = if self.mover & cell != 0 { mover } else { other };
                    write!(f, "{}{disc}", gap(std::mem::take(&mut empty)))?;
                }
            }
            write!(f, "{}{}", gap(empty), if row > 0 { '/' } else { ' ' })?;
        }
        if connect == 4 { write!(f, "{mover}") } else { write!(f, "{mover} c{connect}") }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Board { width, height, .. } = self.header.board;
        let verb = ["loses", "draws", "wins"][(self.score.signum() + 1) as usize];
        let noun = if self.is_exact { "score" } else { "result" };
        write!(f, "in the {width}x{height} position {} the player to move {verb}: {noun} {}", self.header, self.score)
    }
}

/// Reads what a finished certificate claims, and checks nothing but its length.
pub fn read_claim(file: &mut (impl Read + Seek)) -> Result<Claim, Error> {
    let header = Header::read(file)?;
    let length = file.seek(SeekFrom::End(-(TRAILER_BYTES as i64)))? + TRAILER_BYTES;
    let [is_exact, score] = read_bytes(file)?;
    let has_its_length = u64::from_le_bytes(read_bytes(file)?) == length && length >= HEADER_BYTES + TRAILER_BYTES;
    undamaged(has_its_length, "it is unfinished, cut short, or has more after its end")?;
    let score = i32::from(score as i8);
    undamaged(is_exact == 1 || (is_exact == 0 && score.abs() <= 1), "its claim is neither a score nor a result")?;
    Ok(Claim { header, is_exact: is_exact == 1, score })
}

/// Checks the sum of a file whose claim has been read. Returns where its trailer starts.
pub(crate) fn check_sum(file: &mut (impl Read + Seek)) -> Result<u64, Error> {
    let summed_bytes = file.seek(SeekFrom::End(-4))?;
    let stated = u32::from_le_bytes(read_bytes(file)?);
    file.rewind()?;
    let mut summed = BufReader::with_capacity(1 << 16, file.take(summed_bytes));
    let mut sum = crc32fast::Hasher::new();
    while let piece @ [_, ..] = summed.fill_buf()? {
        sum.update(piece);
        let length = piece.len();
        summed.consume(length);
    }
    undamaged(sum.finalize() == stated, "its checksum is wrong")?;
    Ok(summed_bytes + 4 - TRAILER_BYTES)
}
