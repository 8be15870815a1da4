//! A book's strategy: the costly top of the certificate of an empty board. `docs/formats.md` has the format.
//!
//! It keeps the certificate's steps as a graph, with the prover's replies and the columns that it retires, and stores no
//! position. So one step serves every position that its lemma served, for about three bytes a reply.
//!
//! - `goal` has the positions of the smaller games that a strategy plays.
//! - `replay` finds a position in the graph, by playing the strategy against that position's discs.
//! - This file has the bytes.

mod goal;
mod replay;

pub(crate) use goal::Goal;
pub(crate) use replay::Lead;

use crate::rules::{BoardSize, Player};
use crate::score::Wdl;
use crate::tactics::Retirement;

/// The result, and the place of each player's first step.
const TRAILER_BYTES: usize = 1 + 4 + 4;

/// The low bits of an entry's number. The rest is the distance back to its next step.
const KIND_BITS: u32 = 2;
const MIRRORED: u64 = 1 << KIND_BITS;
const DISTANCE_SHIFT: u32 = KIND_BITS + 1;
const LONGEST_NUMBER: usize = 5;

const REPLY: u64 = 0;
const LAST_REPLY: u64 = 1;
const PAIR: u64 = 2;
const CONCEDE: u64 = 3;

/// A step of a strategy, with the opponent to move, or its mirror image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    /// Where its first entry starts.
    pub place: usize,
    pub is_mirrored: bool,
}

impl Link {
    /// The step that leaves every reply to the solver. It has no bytes.
    pub const LEAF: Link = Link { place: 0, is_mirrored: false };

    pub fn mirrored_if(self, is_mirrored: bool) -> Link {
        Link { is_mirrored: self.is_mirrored != is_mirrored, ..self }
    }
}

/// What the prover does in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// It answers a move in the first column with one in the second.
    Reply([usize; 2]),
    /// It retires these columns, which are the same if there is only one. This is a step's only entry.
    Retire { columns: [usize; 2], is_all_conceded: bool },
}

/// An action, and the step that follows it.
pub(crate) type Entry = (Action, Link);

/// Where one player's strategy starts.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub prover: Player,
    /// 1 for a win, and 0 for a draw.
    pub floor: i32,
    /// For the first player, this has just one reply, which is its first move.
    pub step: Link,
}

/// Reads a strategy in place. Bytes that make no sense only end a step early.
#[derive(Clone, Copy)]
pub(crate) struct StoredStrategy<'a> {
    pub size: BoardSize,
    steps: &'a [u8],
    /// For the first player.
    pub result: Wdl,
    first_steps: [u32; 2],
}

impl<'a> StoredStrategy<'a> {
    pub fn read(size: BoardSize, bytes: &'a [u8]) -> Option<StoredStrategy<'a>> {
        let (steps, [result, places @ ..]) = bytes.split_last_chunk::<TRAILER_BYTES>()?;
        let result = Some(i32::from(*result as i8)).filter(|result| result.abs() <= 1).map(Wdl::of)?;
        let first_steps = [0, 1].map(|player| u32::from_le_bytes(places.as_chunks().0[player]));
        Some(StoredStrategy { size, steps, result, first_steps })
    }

    /// The winner's, or both players' on a drawn board.
    pub fn roots(self) -> impl Iterator<Item = Root> {
        let sides = [(Player::First, self.result), (Player::Second, -self.result)];
        sides.into_iter().zip(self.first_steps).filter(|((_, result), _)| *result != Wdl::Loss).map(
            |((prover, result), place)| Root {
                prover,
                floor: result.value(),
                step: Link { place: place as usize, is_mirrored: false },
            },
        )
    }

    pub fn step_bytes(self) -> usize {
        self.steps.len()
    }

    /// The first player's first move, and the step after it.
    pub fn first_move(self, first_step: Link) -> Option<(usize, Link)> {
        let (Action::Reply([_, column]), next) = self.entries(first_step).next()? else { return None };
        Some((column, next))
    }

    /// The reply to a move in `column`, and the step after it, unless that is left to the solver.
    pub fn reply(self, step: Link, column: usize) -> Option<(usize, Link)> {
        self.entries(step).find_map(|(action, next)| match action {
            Action::Reply([to, reply]) if to == column => Some((reply, next)),
            _ => None,
        })
    }

    /// If `step` retires columns, and that can be done in `goal`: how, the goal without them, and the step for that.
    pub fn retirement(self, step: Link, goal: &Goal) -> Option<(Retirement<u128>, Goal, Link)> {
        let (Action::Retire { columns, is_all_conceded }, next) = self.entries(step).next()? else { return None };
        let (retirement, smaller) = goal.retiring(columns, is_all_conceded)?;
        Some((retirement, smaller, next))
    }

    /// The entries of a step, as they are on the real board.
    fn entries(self, step: Link) -> impl Iterator<Item = Entry> + 'a {
        let mut next = (step.place != Link::LEAF.place).then_some(step.place);
        std::iter::from_fn(move || {
            let (entry, following) = self.entry(step, next?)?;
            next = following;
            Some(entry)
        })
    }

    /// The entry of `step` that starts at `place`, and the place of the one after it.
    fn entry(self, step: Link, place: usize) -> Option<(Entry, Option<usize>)> {
        let (&both_columns, rest) = self.steps.get(place..)?.split_first()?;
        let length = 1 + rest.iter().take(LONGEST_NUMBER).position(|&byte| byte < 128)?;
        let number = rest[..length].iter().rfold(0, |high, &byte| high << 7 | u64::from(byte % 128));

        let on_board = |column: u8| {
            let from_the_right = (self.size.width() - 1).checked_sub(column.into())?;
            Some(if step.is_mirrored { from_the_right } else { column.into() })
        };
        let columns = [on_board(both_columns / 16)?, on_board(both_columns % 16)?];
        let next = match usize::try_from(number >> DISTANCE_SHIFT).ok()? {
            0 => Link::LEAF,
            distance => Link { place: step.place.checked_sub(distance)?, is_mirrored: step.is_mirrored },
        };
        let kind = number % (1 << KIND_BITS);
        let action = match kind {
            REPLY | LAST_REPLY => Action::Reply(columns),
            _ => Action::Retire { columns, is_all_conceded: kind == CONCEDE },
        };
        Some(((action, next.mirrored_if(number & MIRRORED != 0)), (kind == REPLY).then_some(place + 1 + length)))
    }
}

/// Writes steps, each after those that it leads to.
pub(crate) struct StrategyWriter {
    bytes: Vec<u8>,
}

impl StrategyWriter {
    pub fn new() -> StrategyWriter {
        // No step may have the place of a leaf.
        StrategyWriter { bytes: vec![0] }
    }

    pub fn add(&mut self, entries: &[Entry]) -> Link {
        let place = self.bytes.len();
        for (index, &(action, next)) in entries.iter().enumerate() {
            let ([first, second], kind) = match action {
                Action::Reply(columns) => (columns, if index + 1 < entries.len() { REPLY } else { LAST_REPLY }),
                Action::Retire { columns, is_all_conceded } => (columns, if is_all_conceded { CONCEDE } else { PAIR }),
            };
            self.bytes.push((16 * first + second) as u8);
            let distance = if next.place == Link::LEAF.place { 0 } else { (place - next.place) as u64 };
            let mut number = distance << DISTANCE_SHIFT | (MIRRORED * u64::from(next.is_mirrored)) | kind;
            while number >= 128 {
                self.bytes.push(128 | number as u8);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
        if entries.is_empty() { Link::LEAF } else { Link { place, is_mirrored: false } }
    }

    /// `result` is the first player's. A loser's first step is a leaf.
    pub fn finish(mut self, result: Wdl, first_steps: [Link; 2]) -> Vec<u8> {
        self.bytes.push(result.value() as u8);
        self.bytes.extend(first_steps.map(|step| (step.place as u32).to_le_bytes()).as_flattened());
        self.bytes
    }
}
