//! Reads the steps of a certificate one by one, and applies the rule that each names.

use std::io::{BufReader, Read, Seek};

use crate::board::{Board, Cells, Lines};
use crate::error::{Error, Fault, require};
use crate::frame::{Claim, HEADER_BYTES, Header, MOST_WINDOW_BITS, read_bytes};
use crate::rules::{Guarantee, Spot};

/// A step's first byte is one of these, plus [`KEPT`] if its lemma is to outlast the window.
const END: u8 = 0;
const EVERY_MOVE: u8 = 1;
const PAIR: u8 = 2;
const CONCEDE: u8 = 3;
const KEPT: u8 = 128;

/// The *grounds* for a guarantee with the opponent to move.
const NOTHING: u8 = 0;
const GLANCE: u8 = 1;
const FOLLOW_UP: u8 = 2;
const RECENT_LEMMA: u8 = 3;
const KEPT_LEMMA: u8 = 4;
const MIRRORED_RECENT: u8 = 5;
const MIRRORED_KEPT: u8 = 6;

/// What a step has shown, with the opponent to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lemma {
    /// What it relies on.
    pub spot: Spot,
    /// What the prover is then sure of.
    pub guarantee: Guarantee,
}

/// Goes through a certificate, which need not be finished. It holds only the lemmas that later steps may use.
pub struct Checker<R> {
    file: BufReader<R>,
    header: Header,
    offset: u64,
    steps: u64,
    /// The lemma of each step in the window, at the step's index modulo the window's size.
    recent: Vec<Lemma>,
    kept: Vec<Lemma>,
}

impl<R: Read + Seek> Checker<R> {
    /// Reads the header.
    pub fn new(mut file: R) -> Result<Checker<R>, Error> {
        let header = Header::read(&mut file)?;
        let file = BufReader::with_capacity(1 << 16, file);
        Ok(Checker { file, header, offset: HEADER_BYTES, steps: 0, recent: Vec::new(), kept: Vec::new() })
    }

    /// How many bytes of the file have been read.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The lemmas of the kept steps so far.
    pub fn kept(&self) -> &[Lemma] {
        &self.kept
    }

    /// Checks the next step. Returns false if the steps have ended.
    pub fn check_step(&mut self) -> Result<bool, Error> {
        let offset = self.offset;
        self.step().map_err(|fault| Error::Step { number: self.steps + 1, offset, fault })
    }

    fn step(&mut self) -> Result<bool, Fault> {
        let board = self.header.board;
        let rule = self.byte()?;
        if rule == END {
            return Ok(false);
        }
        let stated = self.spot()?;
        let claimed = i32::from(self.byte()? as i8);
        let spot = board.with_threats(stated);
        let mut guarantee = match rule & !KEPT {
            EVERY_MOVE => board.every_move(spot, |after| self.reply(&board, after))?,
            rule @ (PAIR | CONCEDE) => {
                let columns = self.columns()?;
                let pairing = if rule == PAIR { board.pair(spot, columns)? } else { board.concede(spot, columns)? };
                let smaller = Spot { filled: spot.filled | pairing.cells, threats: spot.threats & !columns, ..spot };
                let ground = self.byte()?;
                board.retire(spot, &pairing, self.ground(ground, smaller)?)
            }
            _ => return Err(Fault::Invalid("it names no rule")),
        };
        require_score(guarantee, claimed)?;
        guarantee.blocks = guarantee.blocks - board.lines_through(spot.discs);
        self.remember(Lemma { spot: stated, guarantee }, rule & KEPT != 0)?;
        Ok(true)
    }

    /// With the prover to move: reads a column, and the ground for the spot after a disc there.
    fn reply(&mut self, board: &Board, spot: Spot) -> Result<Guarantee, Fault> {
        let byte = self.byte()?;
        board.reply(spot, u32::from(byte % 16), |after| self.ground(byte / 16, after))
    }

    /// With the opponent to move: what a ground shows.
    fn ground(&mut self, ground: u8, spot: Spot) -> Result<Guarantee, Fault> {
        let board = &self.header.board;
        let lemma = match ground {
            NOTHING => return Ok(Guarantee::of(-board.empty_cells(spot))),
            GLANCE => return board.glance(spot),
            FOLLOW_UP => return board.follow_up(spot),
            RECENT_LEMMA | KEPT_LEMMA => self.lemma(ground == KEPT_LEMMA)?,
            MIRRORED_RECENT | MIRRORED_KEPT => self.lemma(ground == MIRRORED_KEPT)?.mirrored(&self.header.board),
            _ => return Err(Fault::Invalid("it names no ground")),
        };
        require(lemma.spot.filled == spot.filled, "it uses a lemma for other column heights")?;
        require(lemma.spot.discs & !spot.discs == 0, "it uses a lemma that needs a disc that the prover lacks")?;
        require(lemma.spot.threats & !spot.threats == 0, "it uses a lemma that needs a threat that the prover lacks")?;
        Ok(lemma.guarantee)
    }

    /// Lemmas are named by how far back they are, so no step can rest on itself or on a later one.
    fn lemma(&mut self, is_kept: bool) -> Result<Lemma, Fault> {
        let distance = self.distance(if is_kept { self.kept.len() } else { self.recent.len() })?;
        let recent = || self.recent[self.place_of(self.steps - distance as u64)];
        Ok(if is_kept { self.kept[self.kept.len() - distance] } else { recent() })
    }

    fn place_of(&self, step_index: u64) -> usize {
        (step_index % (1 << self.header.window_bits)) as usize
    }

    fn remember(&mut self, lemma: Lemma, is_kept: bool) -> Result<(), Fault> {
        let add = |lemmas: &mut Vec<Lemma>| {
            require(lemmas.len() < 1 << MOST_WINDOW_BITS, "it is past the limit of 2^26 kept lemmas")?;
            lemmas.try_reserve(1).map_err(std::io::Error::from)?;
            lemmas.push(lemma);
            Ok::<(), Fault>(())
        };
        let place = self.place_of(self.steps);
        match self.recent.get_mut(place) {
            Some(oldest) => *oldest = lemma,
            None => add(&mut self.recent)?,
        }
        if is_kept {
            add(&mut self.kept)?;
        }
        self.steps += 1;
        Ok(())
    }

    /// Checks what follows the steps, up to `end`: that both players are sure of as much as `claim` takes.
    pub(crate) fn conclude(&mut self, claim: &Claim, end: u64) -> Result<(), Error> {
        let concluded = self.conclusion(claim).and_then(|()| require(self.offset == end, "it has the wrong length"));
        concluded.map_err(|fault| Error::Conclusion { steps: self.steps, fault })
    }

    fn conclusion(&mut self, claim: &Claim) -> Result<(), Fault> {
        require(claim.header == self.header, "the file has changed while it was read")?;
        let Header { board, filled, mover, .. } = self.header;
        let [mover, other] =
            [mover, filled ^ mover].map(|discs| board.with_threats(Spot { filled, discs, threats: 0 }));
        let [for_mover, for_other] = if board.lines_within(other.discs) == Lines::default() {
            let for_mover = board.provers_turn(mover, |spot| self.reply(&board, spot))?;
            let ground = self.byte()?;
            [for_mover, self.ground(ground, other)?]
        } else {
            // The last move has won.
            let value = board.empty_cells(other) + 1;
            [Guarantee::of(-value), Guarantee::of(value)]
        };
        for (spot, guarantee, claimed) in [(mover, for_mover, claim.score), (other, for_other, -claim.score)] {
            // For a mere result, it does not matter how long the loser holds out.
            if claim.is_exact || claimed >= 0 {
                require_score(guarantee, claimed)?;
                if let Some(line) = board.each_line(guarantee.blocks - board.lines_through(spot.discs)).next() {
                    return Err(Fault::OpenLine(board.line_name(line)));
                }
            }
        }
        Ok(())
    }

    fn byte(&mut self) -> Result<u8, Fault> {
        let [byte] = read_bytes(&mut self.file)?;
        self.offset += 1;
        Ok(byte)
    }

    /// A number from 1 to `most`, in groups of seven bits from the lowest. Each byte but the last has its top bit set.
    fn distance(&mut self, most: usize) -> Result<usize, Fault> {
        let mut distance = 0;
        for shift in [0, 7, 14, 21] {
            let byte = self.byte()?;
            distance |= usize::from(byte % 128) << shift;
            if byte < 128 {
                require((1..=most).contains(&distance), "it uses a lemma that is not an earlier one within reach")?;
                return Ok(distance);
            }
        }
        Err(Fault::Invalid("a distance has more than four bytes"))
    }

    /// A key, then a number of threats, and the bit of each.
    fn spot(&mut self) -> Result<Spot, Fault> {
        let board = self.header.board;
        let mut key = [0; 16];
        let key_bytes = (board.width * (board.height + 1)).div_ceil(8);
        self.file.read_exact(&mut key[..key_bytes as usize])?;
        self.offset += u64::from(key_bytes);
        let (filled, discs) =
            board.read_key(u128::from_le_bytes(key)).ok_or(Fault::Invalid("its key is impossible"))?;
        let mut threats = 0;
        for _ in 0..self.byte()? {
            let cell = Cells::checked_shl(1, self.byte()?.into()).unwrap_or(0);
            require(cell & board.all & !filled != 0, "a threat is not on an empty cell")?;
            threats |= cell;
        }
        Ok(Spot { filled, discs, threats })
    }

    /// The cells of some columns, from two bytes with a bit for each.
    fn columns(&mut self) -> Result<Cells, Fault> {
        let bits = u32::from(u16::from_le_bytes([self.byte()?, self.byte()?]));
        let board = &self.header.board;
        require(bits >> board.width == 0, "it retires a column that is off the board")?;
        Ok((0..board.width).filter(|column| bits >> column & 1 == 1).map(|column| board.column(column)).sum())
    }
}

impl Lemma {
    fn mirrored(self, board: &Board) -> Lemma {
        let Spot { filled, discs, threats } = self.spot;
        let [filled, discs, threats] = [filled, discs, threats].map(|cells| board.mirror(cells));
        let guarantee = Guarantee { blocks: board.mirror_lines(self.guarantee.blocks), ..self.guarantee };
        Lemma { spot: Spot { filled, discs, threats }, guarantee }
    }
}

fn require_score(guarantee: Guarantee, claimed: i32) -> Result<(), Fault> {
    let shown = guarantee.score();
    if shown >= claimed { Ok(()) } else { Err(Fault::Overclaims { claimed, shown }) }
}
