//! The arguments of `go`. Whatever they are, a move follows: a limit that cannot be read counts as zero, never as none.

use std::time::Duration;

use fourline_core::text::quoted;

use super::Dialect;
use crate::{Limits, Player};

/// Larger numbers are no real limit.
const LARGEST: f64 = 1e19;

#[derive(Debug, Default)]
pub(super) struct Go {
    limits: Limits,
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    pub search_moves: Option<Vec<String>>,
    pub is_infinite: bool,
    /// Whether the limits apply only from `ponderhit` on.
    pub ponders: bool,
    /// Whether `bestmove` waits for `stop`, even if the search is over.
    pub holds_answer: bool,
    /// The first thing that was wrong with the line.
    pub fault: Option<String>,
}

#[derive(Clone, Copy)]
enum Keyword {
    Depth,
    Nodes,
    MoveTime,
    MovesToGo,
    Time(Player),
    Increment(Player),
    SearchMoves,
    Infinite,
    Ponder,
    Mate,
}

fn keyword(word: &str) -> Option<Keyword> {
    Some(match word.to_ascii_lowercase().as_str() {
        "depth" => Keyword::Depth,
        "nodes" => Keyword::Nodes,
        "movetime" => Keyword::MoveTime,
        "movestogo" => Keyword::MovesToGo,
        "p1time" | "wtime" => Keyword::Time(Player::First),
        "p2time" | "btime" => Keyword::Time(Player::Second),
        "p1inc" | "winc" => Keyword::Increment(Player::First),
        "p2inc" | "binc" => Keyword::Increment(Player::Second),
        "searchmoves" => Keyword::SearchMoves,
        "infinite" => Keyword::Infinite,
        "ponder" => Keyword::Ponder,
        "mate" => Keyword::Mate,
        _ => return None,
    })
}

impl Go {
    pub fn faulty(fault: String) -> Go {
        Go { limits: Limits::default().move_time(Duration::ZERO), fault: Some(fault), ..Go::default() }
    }

    pub fn parse(arguments: &[&str], dialect: Dialect) -> Go {
        let mut go = Go::default();
        let mut words = arguments.iter().copied().peekable();
        while let Some(word) = words.next() {
            let mut value = || words.next_if(|next| keyword(next).is_none());
            let mut number = || {
                let text = value();
                let number = text.and_then(|text| text.parse::<f64>().ok()).filter(|number| *number < LARGEST);
                if number.is_none() {
                    go.fault.get_or_insert_with(|| match text {
                        Some(text) => format!("{word} needs a number below 10^19, not {}", quoted(text)),
                        None => format!("{word} needs a number"),
                    });
                }
                number.unwrap_or(0.0).max(0.0)
            };
            let millis = |millis: f64| Duration::from_micros((millis * 1e3) as u64);
            match keyword(word) {
                Some(Keyword::Depth) => go.limits = go.limits.depth(number() as u32),
                Some(Keyword::Nodes) => go.limits = go.limits.nodes(number() as u64),
                Some(Keyword::MoveTime) => {
                    go.limits = go.limits.move_time(millis(number() * if dialect == Dialect::Cfp { 1e3 } else { 1.0 }))
                }
                Some(Keyword::MovesToGo) => {
                    if let moves @ 1.. = number() as u32 {
                        go.limits = go.limits.moves_to_go(moves);
                    }
                }
                Some(Keyword::Time(player)) => go.times[player.index()] = Some(millis(number())),
                Some(Keyword::Increment(player)) => go.increments[player.index()] = millis(number()),
                Some(Keyword::SearchMoves) => {
                    go.search_moves = Some(std::iter::from_fn(value).map(str::to_owned).collect())
                }
                Some(Keyword::Infinite) => go.is_infinite = true,
                Some(Keyword::Ponder) => go.ponders = true,
                Some(Keyword::Mate) => go.limits = go.limits.mate(number() as u32),
                None if dialect.skips_unknown_words() && word.parse::<f64>().is_err() => {}
                None => _ = go.fault.get_or_insert_with(|| format!("go does not know {}", quoted(word))),
            }
        }
        if go.search_moves.take_if(|moves| moves.is_empty()).is_some() {
            go.fault.get_or_insert_with(|| "searchmoves needs a move".to_owned());
        }
        go.is_infinite |= dialect == Dialect::Cfp && arguments.is_empty();
        go.holds_answer = go.is_infinite || dialect == Dialect::Cfp;
        go
    }

    /// If only the opponent's clock was given, it stands in for the mover's.
    pub fn limits(&self, mover: Player) -> Limits {
        let time_left = self.times[mover.index()].or(self.times[mover.opponent().index()]);
        let limits = if self.is_infinite { self.limits.clone().infinite() } else { self.limits.clone() };
        time_left.into_iter().fold(limits, |limits, time_left| limits.clock(time_left, self.increments[mover.index()]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_limit_counts_as_zero_and_is_named() {
        let none = Limits::default;
        let zero = Duration::ZERO;
        for (words, limits, fault) in [
            ("p1time -78 p2time 1000", none().clock(zero, zero), None),
            ("p1time 1234567890123456789012345", none().clock(zero, zero), Some("p1time needs a number below")),
            ("btime winc 7", none().clock(zero, Duration::from_millis(7)), Some("btime needs a number")),
            ("movetime x depth 3", none().move_time(zero).depth(3), Some("not 'x'")),
            ("nodes nan", none().nodes(0), Some("not 'nan'")),
            ("depth", none().depth(0), Some("depth needs a number")),
        ] {
            let go = Go::parse(&words.split(' ').collect::<Vec<_>>(), Dialect::Ugi);
            assert_eq!(go.limits(Player::First), limits, "{words}");
            assert_eq!(go.fault.is_some(), fault.is_some(), "{words}");
            assert!(go.fault.unwrap_or_default().contains(fault.unwrap_or_default()), "{words}");
        }
    }
}
