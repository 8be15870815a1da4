//! The arguments of `go`. Whatever they are, a move follows: a limit that cannot be read counts as zero, never as none.

use std::time::Duration;

use super::Dialect;
use crate::engine::Limits;
use crate::game::Player;
use crate::state::quoted;

/// Larger numbers are no real limit.
const LARGEST: f64 = 1e19;

#[derive(Debug, Default)]
pub(super) struct Go {
    limits: Limits,
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    pub search_moves: Option<Vec<String>>,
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
        _ => return None,
    })
}

impl Go {
    pub fn faulty(fault: String) -> Go {
        Go { limits: Limits::default().move_time(Duration::ZERO), fault: Some(fault), ..Go::default() }
    }

    pub fn parse(arguments: &[&str], dialect: Dialect) -> Go {
        let (mut go, mut words) = (Go::default(), arguments.iter().copied().peekable());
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
                Some(Keyword::Depth) => go.limits.depth = Some(number() as u32),
                Some(Keyword::Nodes) => go.limits.nodes = Some(number() as u64),
                Some(Keyword::MoveTime) if dialect == Dialect::Cfp => {
                    go.limits.move_time = Some(millis(number() * 1e3))
                }
                Some(Keyword::MoveTime) => go.limits.move_time = Some(millis(number())),
                Some(Keyword::MovesToGo) => go.limits.moves_to_go = Some(number() as u32).filter(|&moves| moves > 0),
                Some(Keyword::Time(player)) => go.times[player.index()] = Some(millis(number())),
                Some(Keyword::Increment(player)) => go.increments[player.index()] = millis(number()),
                Some(Keyword::SearchMoves) => {
                    go.search_moves = Some(std::iter::from_fn(value).map(str::to_owned).collect())
                }
                Some(Keyword::Infinite) => go.limits.infinite = true,
                None => _ = go.fault.get_or_insert_with(|| format!("go does not know {}", quoted(word))),
            }
        }
        if go.search_moves.take_if(|moves| moves.is_empty()).is_some() {
            go.fault.get_or_insert_with(|| "searchmoves needs a move".to_owned());
        }
        go.limits.infinite |= dialect == Dialect::Cfp && arguments.is_empty();
        go.holds_answer = go.limits.infinite || dialect == Dialect::Cfp;
        go
    }

    pub fn is_infinite(&self) -> bool {
        self.limits.infinite
    }

    /// If only the opponent's clock was given, it stands in for the mover's.
    pub fn limits(&self, mover: Player) -> Limits {
        let time_left = self.times[mover.index()].or(self.times[mover.opponent().index()]);
        Limits { time_left, increment: self.increments[mover.index()], ..self.limits.clone() }
    }
}
