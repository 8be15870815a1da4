//! Which of a board's two sides began the game.
//!
//! The side with more discs began, and a side with a line moved last. That leaves one case open: equal counts in a game
//! that goes on. There the side that began is to move, and the score depends on which one it is.

use super::error::{ParseError, ParseErrorKind};
use crate::rules::cells::validate_discs;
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
    /// The discs show that side 1 began.
    First,
    /// They show that side 2 did, though its symbol is the second player's. Alone, such a board is likely a mistake.
    Second,
    /// The same where side 2 is -1, which names no player.
    Signed,
    /// A value after the cells says that side 2 began, unless it is a label.
    Trailing,
    /// The second plane began, as it does whenever the first is the second player's own.
    SecondPlane,
}

/// The position in which each side has these `discs`.
pub(super) fn settle(
    rules: Rules,
    discs: [u128; 2],
    first: Option<First>,
    turn: Option<Side>,
) -> Result<(State, Opener), ParseError> {
    let begun_by =
        |opener: Side| validate_discs(rules, [opener, opener.other()].map(|side| discs[side as usize]), None);
    let [ones, twos] = discs.map(u128::count_ones);
    let mut began = match first {
        Some(First::One) => Side::One,
        Some(First::Two) => Side::Two,
        Some(First::Mover) if ones > twos => {
            return Err(ParseErrorKind::WrongCounts
                .error(format!("1 cannot be the side to move: it has {ones} discs, and the other side has {twos}")));
        }
        _ if twos == ones + 1 => Side::Two,
        None if twos == ones => turn.unwrap_or(Side::One),
        _ => Side::One,
    };
    let state = begun_by(began).or_else(|cause| {
        // With equal counts, the winner is the side that did not begin.
        began = began.other();
        let is_open = first.is_none() && ones == twos;
        begun_by(began).ok().filter(|state| is_open && state.outcome().is_some()).ok_or(cause)
    })?;
    let is_turn_moot = state.outcome().is_some() || state.plies() == 0;
    let mover = if ones == twos { began } else { began.other() };
    let opener = match turn {
        Some(turn) if turn != mover && !is_turn_moot && first != Some(First::Mover) => {
            return Err(ParseErrorKind::WrongTurn.error(format!(
                "wrong side to move: by the discs it is the turn of {}, and not of {}",
                mover.number(),
                turn.number()
            )));
        }
        _ if first.is_some() || turn.is_some() => Opener::Settled,
        _ if began == Side::Two => Opener::Second,
        _ if ones != twos => Opener::First,
        _ if is_turn_moot => Opener::Settled,
        _ => Opener::Assumed,
    };
    Ok((state, opener))
}

/// What is wrong with a board that side 2 began, if side 1 is the first player.
pub fn as_if_one_began(state: &State) -> ParseError {
    let fewer = state.plies() / 2;
    ParseErrorKind::WrongCounts.error(match state.side_to_move() {
        Player::First if state.outcome().is_some() => format!("play went on after {} had won", Player::First),
        Player::First => "the value after the cells could be a label, or say that side 2 began".to_owned(),
        Player::Second => format!("wrong counts: the first player has {fewer} discs and the second has {}", fewer + 1),
    })
}
