//! Some of one ply's positions, with their scores or results: a sorted set of ranks in the Elias-Fano code, read in place.
//!
//! A rank's low bits are stored with its score. Its high bits choose a group, and the groups' sizes are stored in unary.

use bitvec::prelude::*;

use super::ranking::Ranking;
use crate::score::Score;

/// The ply, the lowest score, the bits of a score, and the count.
const HEADER_BYTES: usize = 7;
/// The index has the number of entries before each run of this many groups.
const RUN: usize = 256;

/// Added to the bits of a score in the header of a layer of results.
const RESULTS_MARK: u8 = 128;

/// What a layer says of its positions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contents {
    Scores,
    /// Each "score" is -1, 0 or 1, for a loss, a draw or a win. That takes fewer bits, and far less work to find.
    Results,
}

/// Where a layer's parts are in the bytes of all layers.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub contents: Contents,
    pub ply: u32,
    pub count: usize,
    lowest_score: i32,
    score_bits: usize,
    low_bits: usize,
    groups: usize,
    index_at: usize,
}

impl Layer {
    /// The layer that has this `header`, at `start`.
    fn new(header: [u8; HEADER_BYTES], start: usize, ranking: &Ranking) -> Layer {
        let [ply, lowest_score, marked_bits, count @ ..] = header;
        let ply = u32::from(ply);
        let count = u32::from_le_bytes(count) as usize;
        let low_bits = (ranking.count(ply) / count as u128).max(2).ilog2() as usize;
        Layer {
            contents: if marked_bits < RESULTS_MARK { Contents::Scores } else { Contents::Results },
            ply,
            count,
            lowest_score: (lowest_score as i8).into(),
            score_bits: (marked_bits % RESULTS_MARK).into(),
            low_bits,
            groups: (ranking.count(ply) >> low_bits) as usize + 1,
            index_at: start + HEADER_BYTES,
        }
    }

    /// `None` unless the layer at `start` has a possible header for a board of `cells`, and ends within `bytes`.
    pub fn read(bytes: &[u8], start: usize, cells: u32, ranking: &Ranking) -> Option<Layer> {
        let header @ [ply, _, _, count @ ..] = *bytes.get(start..)?.first_chunk::<HEADER_BYTES>()?;
        let count = u32::from_le_bytes(count) as usize;
        let is_possible = u32::from(ply) <= cells && count > 0 && count / 2 < bytes.len();
        let layer = is_possible.then(|| Layer::new(header, start, ranking))?;
        ((1..=7).contains(&layer.score_bits) && layer.end() <= bytes.len()).then_some(layer)
    }

    /// Appends a layer. `entries` are sorted, distinct and not empty.
    pub fn write(bytes: &mut Vec<u8>, contents: Contents, ply: u32, entries: &[(u128, Score)], ranking: &Ranking) {
        let scores = entries.iter().map(|(_, score)| score.0);
        let lowest = scores.clone().min().unwrap_or(0);
        let highest = scores.max().unwrap_or(0);
        let score_bits = (highest - lowest).max(1).ilog2() as u8 + 1;
        let mark = if contents == Contents::Results { RESULTS_MARK } else { 0 };
        let mut header = [ply as u8, lowest as u8, score_bits + mark, 0, 0, 0, 0];
        header[3..].copy_from_slice(&(entries.len() as u32).to_le_bytes());
        let layer = Layer::new(header, bytes.len(), ranking);
        bytes.extend(header);
        let group = |rank: u128| (rank >> layer.low_bits) as usize;
        for first in (0..layer.groups).step_by(RUN) {
            bytes.extend((entries.partition_point(|&(rank, _)| group(rank) < first) as u32).to_le_bytes());
        }
        bytes.resize(layer.end(), 0);
        for (number, &(rank, score)) in entries.iter().enumerate() {
            bytes[layer.sizes_at()..].view_bits_mut::<Lsb0>().set(group(rank) + number, true);
            let entry = &mut bytes[layer.entries_at()..].view_bits_mut::<Lsb0>()[number * layer.entry_bits()..];
            entry[..layer.score_bits].store_le(score.0 - lowest);
            entry[layer.score_bits..layer.entry_bits()].store_le(rank);
        }
    }

    fn entry_bits(&self) -> usize {
        self.score_bits + self.low_bits
    }

    fn sizes_at(&self) -> usize {
        self.index_at + 4 * self.groups.div_ceil(RUN)
    }

    fn entries_at(&self) -> usize {
        self.sizes_at() + (self.groups + self.count).div_ceil(8)
    }

    pub fn end(&self) -> usize {
        self.entries_at() + (self.count * self.entry_bits()).div_ceil(8)
    }

    fn sizes<'a>(&self, bytes: &'a [u8]) -> &'a BitSlice<u8> {
        &bytes[self.sizes_at()..].view_bits()[..self.groups + self.count]
    }

    /// The low bits of an entry's rank, and its score.
    fn entry(&self, bytes: &[u8], number: usize) -> Option<(u128, Score)> {
        let start = 8 * self.entries_at() + Some(number).filter(|&number| number < self.count)? * self.entry_bits();
        let score = Score::new(self.lowest_score + bits_at(bytes, start, self.score_bits) as i32)?;
        Some((bits_at(bytes, start + self.score_bits, self.low_bits), score))
    }

    pub fn score(&self, bytes: &[u8], rank: u128) -> Option<Score> {
        let group = (rank >> self.low_bits) as usize;
        let low = rank & ((1 << self.low_bits) - 1);
        let before = u32::from_le_bytes(*bytes[self.index_at + 4 * (group / RUN)..].first_chunk()?) as usize;
        let sizes = &bytes[self.sizes_at()..self.entries_at()];
        let start = after_zeros(sizes, before.checked_add(group - group % RUN)?, group % RUN)?;
        let ones = (start..).take_while(|bit| sizes.get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 1));
        let mut entries = ones.map_while(|bit| self.entry(bytes, bit - group));
        entries.find(|&(found, _)| found == low).map(|(_, score)| score)
    }

    /// Ranks and scores, in order. Fewer than the count if the layer is damaged.
    pub fn entries(self, bytes: &[u8]) -> impl Iterator<Item = (u128, Score)> {
        self.sizes(bytes).iter_ones().enumerate().map_while(move |(number, bit)| {
            let (low, score) = self.entry(bytes, number)?;
            Some((((bit - number) as u128) << self.low_bits | low, score))
        })
    }
}

/// The number in `count` bits from bit `start`. Most fit in one load.
#[inline]
pub(super) fn bits_at(bytes: &[u8], start: usize, count: usize) -> u128 {
    match bytes[start / 8..].first_chunk() {
        Some(word) if count <= 56 => (u64::from_le_bytes(*word) >> (start % 8) & ((1 << count) - 1)).into(),
        _ => bytes.view_bits::<Lsb0>()[start..start + count].load_le(),
    }
}

/// The bit that follows the next `zeros` zeros from bit `start`. A look-up spends most of its time here.
fn after_zeros(bytes: &[u8], mut start: usize, mut zeros: usize) -> Option<usize> {
    const STEP: usize = 56;
    while zeros > 0 {
        let rest = bytes.get(start / 8..).filter(|rest| !rest.is_empty())?;
        let word =
            rest.first_chunk().map_or_else(|| rest.view_bits::<Lsb0>().load_le(), |word| u64::from_le_bytes(*word));
        let mut gaps = !(word >> (start % 8)) & ((1 << STEP) - 1);
        if zeros <= gaps.count_ones() as usize {
            (1..zeros).for_each(|_| gaps &= gaps - 1);
            return Some(start + gaps.trailing_zeros() as usize + 1);
        }
        start += STEP;
        zeros -= gaps.count_ones() as usize;
    }
    Some(start)
}
