//! The lemmas of the steps that have been written, by their heights.
//!
//! The latest are in a table like the [solver's](super::super::lemmas), in which each lemma has one more word for its
//! place in the certificate. The kept ones are also in a map that loses none, which is read high in the tree.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use super::super::bucket::{Lemma, Query};
use super::super::lemmas::{HeightsHash, LemmaTable, Lemmas};
use super::format::{Ground, Place};
use super::log::Log;
use crate::rules::{Bits, BoardSize, Geometry, Words};
use crate::sys::Cpu;
use crate::tactics::{Facts, LineNumbering};

/// A lemma is not used in this last share of the window, since the step that would use it has yet to be finished.
const WINDOW_MARGIN: u64 = 8;

/// The lemma of a kept step that was written earlier, as a checker has worked it out.
#[derive(Clone, Copy, Debug)]
pub struct KeptLemma {
    /// The cells that are not empty.
    pub filled: u128,
    /// The prover's discs and threats.
    pub held: u128,
    /// The lowest cell of each line that the prover must block: vertical, falling, horizontal and rising.
    pub blocks: [u128; 4],
    /// The least that the prover scores.
    pub floor: i32,
}

/// What the prover is sure of, and why.
#[derive(Clone, Copy)]
pub(super) struct Proved<G: Geometry> {
    pub ground: Ground,
    pub floor: i32,
    pub premises: Facts<G>,
}

/// A position with the opponent to move, as far as a lemma is concerned, and what the prover needs there.
#[derive(Clone, Copy)]
pub(super) struct Need<G: Geometry> {
    pub heights: HeightsHash,
    pub filled: G::Bits,
    /// All that is true of the prover.
    pub facts: Facts<G>,
    pub floor: i32,
}

/// The kept lemmas, by their filled cells.
pub(super) struct Kept<G: Geometry>(RwLock<HashMap<u128, Vec<Proved<G>>>>);

impl<G: Geometry> Kept<G> {
    pub fn of(geometry: G, lines: &LineNumbering<G>, earlier: &[KeptLemma]) -> Kept<G> {
        let kept = Kept(RwLock::default());
        for (index, lemma) in (0..).zip(earlier) {
            let [across, falling, rising] = geometry.sideways_steps();
            let blocks = [1, falling, across, rising].into_iter().zip(lemma.blocks).flat_map(|(step, starts)| {
                G::Bits::narrow(starts).cells().map(move |start| lines.within(geometry.line_cells(start, step)))
            });
            // A lemma cannot be used if one of its lines has no bit.
            let held = Facts::holding(G::Bits::narrow(lemma.held));
            let premises = { blocks }.try_fold(held, |all, line| (line.count() > 0).then(|| all | line));
            if let Some(premises) = premises {
                let ground = Ground::Lemma { place: Place::Kept(index), is_mirrored: false };
                kept.add(lemma.filled, Proved { ground, floor: lemma.floor, premises });
            }
        }
        kept
    }

    fn add(&self, filled: u128, proved: Proved<G>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).entry(filled).or_default().push(proved);
    }

    #[inline(never)]
    fn find(&self, need: &Need<G>) -> Option<Proved<G>> {
        let map = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let serves = |lemma: &&Proved<G>| lemma.floor >= need.floor && (lemma.premises & !need.facts).is_empty();
        map.get(&need.filled.into())?.iter().rfind(serves).copied()
    }
}

/// The same board, with a word more in a set of facts.
#[derive(Clone, Copy)]
struct Widened<G>(G);

impl<G: Geometry> Geometry for Widened<G> {
    type Bits = G::Bits;
    type Words = <G::Words as Words>::OneMore;

    const IS_FOUR: bool = G::IS_FOUR;

    fn size(self) -> BoardSize {
        self.0.size()
    }
    fn bottom(self) -> G::Bits {
        self.0.bottom()
    }
    fn board(self) -> G::Bits {
        self.0.board()
    }
    fn upper_rows(self) -> G::Bits {
        self.0.upper_rows()
    }
}

/// One thread's view of the lemmas.
pub(super) struct Library<'a, G: Geometry> {
    table: Lemmas<'a, Widened<G>>,
    kept: &'a Kept<G>,
    window: u64,
    /// The number of steps when this thread last looked.
    pub steps: u64,
}

impl<'a, G: Geometry> Library<'a, G> {
    /// The word for a lemma's place. It is the last but one, since a bucket uses the spare bits of the last.
    const PLACE_WORD: usize = Facts::<G>::WORDS - 1;
    /// A bucket is told whose lemma it has, but here the heights decide that: the prover has just moved.
    const PLAYER: i32 = 0;

    pub fn new(geometry: G, table: &'a LemmaTable, kept: &'a Kept<G>, is_shared: bool, log: &Log) -> Self {
        let table = Lemmas::new(Widened(geometry), table, is_shared);
        Library { table, kept, window: log.window, steps: log.steps() }
    }

    #[inline(always)]
    fn widened(facts: Facts<G>, place_word: u64) -> Facts<Widened<G>> {
        Facts::from_fn(
            |index| if index == Self::PLACE_WORD { place_word } else { facts.word(index.min(Self::PLACE_WORD)) },
        )
    }

    pub fn grow(&mut self) {
        self.table.grow(self.steps, true);
    }

    #[inline(always)]
    pub fn prefetch(&self, heights: HeightsHash) {
        self.table.prefetch(heights);
    }

    /// A lemma that meets a need. Looking among all the kept ones is worth its time only if the position `is_high`.
    #[cfg_attr(optimised, inline(always))]
    pub fn find<C: Cpu>(&self, cpu: C, need: &Need<G>, is_high: bool) -> Option<Proved<G>> {
        self.find_in_table(cpu, need).or_else(|| if is_high { self.kept.find(need) } else { None })
    }

    #[cfg_attr(optimised, inline(always))]
    fn find_in_table<C: Cpu>(&self, cpu: C, need: &Need<G>) -> Option<Proved<G>> {
        let query = Query::new(Self::widened(need.facts, !0), Self::PLAYER, need.floor);
        let Lemma { floor, premises } = self.table.at(need.heights, need.filled).find(cpu, query)?;
        let place_word = premises.word(Self::PLACE_WORD);
        let place = match (place_word / 2, place_word % 2) {
            (index, 1) => Place::Kept(index),
            (index, _) if index + self.window - self.window / WINDOW_MARGIN >= self.steps => Place::Recent(index),
            _ => return None,
        };
        let premises = Facts::from_fn(|index| premises.word(index + usize::from(index == Self::PLACE_WORD)));
        Some(Proved { ground: Ground::Lemma { place, is_mirrored: false }, floor, premises })
    }

    /// Adds the lemma of the step at `place`.
    #[cfg_attr(optimised, inline(always))]
    pub fn add(&self, heights: HeightsHash, filled: G::Bits, lemma: Lemma<G>, place: Place) -> Proved<G> {
        let Lemma { floor, premises } = lemma;
        let proved = Proved { ground: Ground::Lemma { place, is_mirrored: false }, floor, premises };
        let place_word = match place {
            Place::Recent(index) => 2 * index,
            Place::Kept(index) => {
                self.kept.add(filled.into(), proved);
                2 * index + 1
            }
        };
        self.table
            .at(heights, filled)
            .add(Lemma { floor, premises: Self::widened(premises, place_word) }, Self::PLAYER);
        proved
    }
}
