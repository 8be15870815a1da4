//! The steps of a certificate that has been checked, as the choices that they make. `docs/certificates.md` has the format.

use std::io::{Cursor, Read};

use fourline_verify::HEADER_BYTES;

use super::{Certificate, VerifyError};
use crate::rules::{Bits, Geometry, Runtime};
use crate::solver::proving::{CONCEDE, EVERY_MOVE, KEPT};

/// An earlier step, or its mirror image.
#[derive(Clone, Copy)]
pub(crate) struct Cited {
    pub step: usize,
    pub is_mirrored: bool,
}

/// A move of the prover's, and the step that follows it unless a rule settles the game.
#[derive(Clone, Copy)]
pub(crate) struct Reply {
    pub column: usize,
    pub ground: Option<Cited>,
}

pub(crate) enum Choices {
    /// Each reply, after the cell of the move that it answers.
    EveryMove(Vec<(u128, Reply)>),
    /// `columns` has a bit for each.
    Retire { columns: u16, is_all_conceded: bool, ground: Option<Cited> },
}

/// The whole file, in memory, so that nothing is read that the checker has not seen.
pub(crate) struct CertificateSteps {
    pub certificate: Certificate,
    bytes: Vec<u8>,
    /// Where each step starts, and then where the conclusion does.
    starts: Vec<usize>,
    /// The steps that are kept.
    kept: Vec<usize>,
}

impl CertificateSteps {
    /// `watch` is told after each step how many bytes have been checked, and of how many.
    pub fn check(mut file: impl Read, mut watch: impl FnMut(usize, usize)) -> Result<CertificateSteps, VerifyError> {
        // A large file of another kind is refused at once.
        let mut bytes = Vec::new();
        file.by_ref().take(HEADER_BYTES).read_to_end(&mut bytes)?;
        fourline_verify::Header::read(&mut Cursor::new(&bytes))?;
        file.read_to_end(&mut bytes)?;

        let mut starts = vec![HEADER_BYTES as usize];
        let claim = fourline_verify::verify(Cursor::new(&bytes), |checker| {
            starts.push(checker.offset() as usize);
            watch(checker.offset() as usize, bytes.len());
        })?;
        let kept = (0..starts.len() - 1).filter(|&step| bytes[starts[step]] & KEPT != 0).collect();
        Ok(CertificateSteps { certificate: Certificate::of(claim)?, bytes, starts, kept })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The first move of the player to move, and the step of the other. The position must have no obvious score.
    pub fn conclusion(&self) -> (Reply, Option<Cited>) {
        let mut reader = Reader { steps: self, step: self.len(), bytes: &self.bytes[self.starts[self.len()] + 1..] };
        let reply = reader.reply();
        let code = reader.byte();
        (reply, reader.ground(code))
    }

    pub fn choices(&self, step: usize) -> Choices {
        let geometry = self.certificate.position.geometry();
        let (rule, spot, mut reader) = self.open(step);
        if rule != EVERY_MOVE {
            let (columns, ground) = reader.retirement();
            return Choices::Retire { columns, is_all_conceded: rule == CONCEDE, ground };
        }
        let (filled, threats) = spot.cells(geometry);
        let needs_reply = |&cell: &u128| {
            let playable = geometry.playable(filled | cell);
            playable != 0 && playable & threats == 0
        };
        let moves = geometry.playable(filled).cells().filter(needs_reply);
        Choices::EveryMove(moves.map(|cell| (cell, reader.reply())).collect())
    }

    /// The steps that this one cites. It is quicker than [`choices`](Self::choices).
    pub fn cited_by(&self, step: usize) -> impl Iterator<Item = usize> {
        let (rule, _, mut reader) = self.open(step);
        let grounds = std::iter::from_fn(move || {
            let has_more = !reader.bytes.is_empty();
            has_more.then(|| if rule == EVERY_MOVE { reader.reply().ground } else { reader.retirement().1 })
        });
        grounds.flatten().map(|cited| cited.step)
    }

    /// A step's rule and spot, and a reader of the rest.
    fn open(&self, step: usize) -> (u8, Spot<'_>, Reader<'_>) {
        let mut reader = Reader { steps: self, step, bytes: &self.bytes[self.starts[step]..self.starts[step + 1]] };
        let rule = reader.byte() & !KEPT;
        let key = reader.take(self.certificate.position.size().bits().div_ceil(8) as usize);
        let threat_count = reader.byte();
        let threats = reader.take(threat_count.into());
        let _score = reader.byte();
        (rule, Spot { key, threats }, reader)
    }
}

struct Spot<'a> {
    key: &'a [u8],
    threats: &'a [u8],
}

impl Spot<'_> {
    /// The filled cells, and all the prover's threats.
    fn cells(&self, geometry: Runtime<u128>) -> (u128, u128) {
        let key = self.key.iter().rfold(0, |high, &byte| high << 8 | u128::from(byte));
        let below_marker = |column| {
            let marker = (key & (geometry.column(column) << 1 | geometry.column(column))).ilog2();
            geometry.column(column) & ((1 << marker) - 1)
        };
        let filled = (0..geometry.size().width()).map(below_marker).sum();
        let made = geometry.threats(key & filled, filled);
        (filled, self.threats.iter().fold(made, |threats, bit| threats | 1 << bit))
    }
}

/// The rest of one step's bytes.
struct Reader<'a> {
    steps: &'a CertificateSteps,
    step: usize,
    bytes: &'a [u8],
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        let taken;
        (taken, self.bytes) = self.bytes.split_at(count);
        taken
    }

    fn byte(&mut self) -> u8 {
        self.take(1)[0]
    }

    fn reply(&mut self) -> Reply {
        let byte = self.byte();
        Reply { column: usize::from(byte % 16), ground: self.ground(byte / 16) }
    }

    fn retirement(&mut self) -> (u16, Option<Cited>) {
        let columns = u16::from_le_bytes([self.byte(), self.byte()]);
        let code = self.byte();
        (columns, self.ground(code))
    }

    /// Codes 3 to 6 cite a recent step, a kept one, and the mirror image of either.
    fn ground(&mut self, code: u8) -> Option<Cited> {
        let kind = code.checked_sub(3)?;
        let length = 1 + self.bytes.iter().position(|&byte| byte < 128)?;
        let distance = self.take(length).iter().rfold(0, |high, &byte| high << 7 | usize::from(byte % 128));
        let kept = &self.steps.kept;
        let step = match kind % 2 {
            0 => self.step - distance,
            _ => kept[kept.partition_point(|&step| step < self.step) - distance],
        };
        Some(Cited { step, is_mirrored: kind >= 2 })
    }
}
