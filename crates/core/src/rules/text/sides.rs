//! Which of a board's two sides began the game.
//!
//! The side with more discs began, and a side with a line moved last. That leaves one case open: equal counts in a game
//! that goes on. There the side that began is to move, and the score depends on which one it is.

use super::error::{ParseError, ParseErrorKind};
use crate::rules::cells::validate;
use crate::rules::{Player, Rules, State};

/// A side as a board writes it: 1, `x` or the first plane; or 2, -1, `o` or the second plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    One,
    Two,
}

impl Side {
    fn other(self) -> Side {
        if self == Side::One { Side::Two } else { Side::One }
    }

    fn number(self) -> usize {
        self as usize + 1
    }
}

/// What the numbers in a board's cells mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum First {
    /// 1 is the player who began.
    One,
    /// 2, or -1, is the player who began.
    Two,
    /// 1 is the side to move.
    Mover,
}

impl First {
    /// Every meaning.
    pub const ALL: [First; 3] = [First::One, First::Two, First::Mover];

    /// `1`, `2` or `mover`.
    pub fn name(self) -> &'static str {
        ["1", "2", "mover"][self as usize]
    }

    /// The meaning that has this [`name`](Self::name).
    pub fn named(name: &str) -> Option<First> {
        First::ALL.into_iter().find(|first| first.name().eq_ignore_ascii_case(name))
    }
}

/// How it is known which side began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opener {
    /// The user or the text says, or it makes no difference.
    Settled,
    /// Nothing says, so it is taken to be side 1.
    Assumed,
    /// The discs show it.
    Shown(Side),
    /// The discs show that side 2 began, though its symbol is the second player's. Alone, such a board is more
    /// likely a mistake.
    Unexpected,
}

/// The position of `cells`, which are in rows from the top left. `is_signed` means that its symbols name no player.
pub(super) fn settle(
    rules: Rules,
    cells: &[Option<Side>],
    is_signed: bool,
    first: Option<First>,
    turn: Option<Side>,
) -> Result<(State, Opener), ParseError> {
    let begun_by = |opener: Side| {
        let owner = |side| if side == opener { Player::First } else { Player::Second };
        validate(rules, &cells.iter().map(|cell| cell.map(owner)).collect::<Vec<_>>(), None)
    };
    let count = |side| cells.iter().filter(|&&cell| cell == Some(side)).count();
    let ones = count(Side::One);
    let twos = count(Side::Two);

    let (began, opener) = match first {
        Some(First::One) => (Side::One, Opener::Settled),
        Some(First::Two) => (Side::Two, Opener::Settled),
        Some(First::Mover) if ones > twos => {
            return Err(ParseErrorKind::WrongCounts
                .error(format!("1 cannot be the side to move: it has {ones} discs, and the other side has {twos}")));
        }
        Some(First::Mover) => {
            let began = if twos > ones { Side::Two } else { Side::One };
            return Ok((begun_by(began)?, Opener::Settled));
        }
        None if twos == ones + 1 => (Side::Two, Opener::Shown(Side::Two)),
        None if twos != ones => (Side::One, Opener::Shown(Side::One)),
        None => (turn.unwrap_or(Side::One), if turn.is_some() { Opener::Settled } else { Opener::Assumed }),
    };
    let (state, opener) = match begun_by(began) {
        Ok(state) => (state, opener),
        Err(cause) => {
            // With equal counts, the winner is the side that did not begin.
            let is_open = first.is_none() && ones == twos;
            let ended = begun_by(began.other()).ok().filter(|state| is_open && state.outcome().is_some());
            (ended.ok_or(cause)?, Opener::Shown(began.other()))
        }
    };
    let is_turn_moot = state.outcome().is_some() || state.plies() == 0;
    let mover = if ones == twos { began } else { began.other() };
    match (turn, opener) {
        (Some(turn), _) if turn != mover && !is_turn_moot => Err(ParseErrorKind::WrongTurn.error(format!(
            "wrong side to move: by the discs it is the turn of {}, and not of {}",
            mover.number(),
            turn.number()
        ))),
        (Some(_), _) => Ok((state, Opener::Settled)),
        (None, Opener::Assumed) if is_turn_moot => Ok((state, Opener::Settled)),
        (None, Opener::Shown(Side::Two)) if !is_signed => Ok((state, Opener::Unexpected)),
        (None, _) => Ok((state, opener)),
    }
}

/// What is wrong with an [`Opener::Unexpected`] board, if side 1 is the first player.
pub fn as_if_one_began(state: &State) -> String {
    if state.side_to_move() == Player::First {
        return format!("play went on after {} had won", Player::First);
    }
    let fewer = state.plies() / 2;
    format!("wrong counts: the first player has {fewer} discs and the second has {}", fewer + 1)
}

/// Why the boards of one data set cannot be taken to have been begun by side 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenerDoubt {
    /// Side 1 never has more discs: it is always the side to move, or it never began.
    MoverOrSecond,
    /// Each side began some of the games.
    EitherSide,
}

/// What the boards of one data set show about who began.
#[derive(Clone, Copy, Debug, Default)]
pub struct Openers {
    /// The boards whose reading rests on side 1 having begun.
    pub assumed: u64,
    by_one: u64,
    by_two: u64,
}

impl Openers {
    pub fn add(&mut self, opener: Opener) {
        match opener {
            Opener::Settled => {}
            Opener::Assumed => self.assumed += 1,
            Opener::Shown(Side::One) => self.by_one += 1,
            Opener::Shown(Side::Two) | Opener::Unexpected => self.by_two += 1,
        }
    }

    pub fn doubt(&self) -> Option<OpenerDoubt> {
        /// A single board against so many is a damaged one, and says nothing about the others.
        const OUTVOTED_BY: u64 = 10;
        match (self.by_one, self.by_two) {
            (_, 0) | (OUTVOTED_BY.., 1) => None,
            (0, _) => Some(OpenerDoubt::MoverOrSecond),
            _ => Some(OpenerDoubt::EitherSide),
        }
    }
}
