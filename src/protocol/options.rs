//! The options. One table drives their listing, their validation and a test of `protocol.md`.

use std::time::Duration;

use super::Dialect;
use super::session::Session;
use crate::board::MAX_WIDTH;
use crate::book::Book;
use crate::engine::{DEFAULT_MEGABYTES, MAX_LEVEL, Settings, Strategy};
use crate::solver::MAX_MEGABYTES;
use crate::state::{Notation, Rules, quoted};

type Applied = Result<(), Box<dyn std::error::Error>>;

enum Kind {
    Spin {
        default: i64,
        min: i64,
        max: i64,
        apply: fn(&mut Session, i64) -> Applied,
    },
    Check {
        apply: fn(&mut Session, bool),
    },
    /// `apply` gets the index of the choice.
    Combo {
        choices: &'static [&'static str],
        default: fn(&Session) -> usize,
        apply: fn(&mut Session, usize),
    },
    Text {
        default: fn(&Session) -> String,
        apply: fn(&mut Session, &str) -> Applied,
    },
}

pub(super) struct EngineOption {
    pub name: &'static str,
    kind: Kind,
}

/// How managers write a string that is empty.
const EMPTY: &str = "<empty>";

const fn spin(
    name: &'static str,
    [default, min, max]: [i64; 3],
    apply: fn(&mut Session, i64) -> Applied,
) -> EngineOption {
    EngineOption { name, kind: Kind::Spin { default, min, max, apply } }
}

const fn variant(name: &'static str) -> EngineOption {
    let default = |session: &Session| usize::from(session.rules == Rules::TicTacToe);
    let apply = |session: &mut Session, index: usize| {
        session.set_rules([Rules::ConnectFour(session.board), Rules::TicTacToe][index])
    };
    EngineOption { name, kind: Kind::Combo { choices: &Rules::GAME_NAMES, default, apply } }
}

pub(super) const OPTIONS: [EngineOption; 14] = [
    spin("Hash", [DEFAULT_MEGABYTES as i64, 1, MAX_MEGABYTES as i64], |session, megabytes| {
        Ok(session.engine.resize(megabytes as usize)?)
    }),
    spin("Threads", [1, 1, 1024], |session, threads| Ok(session.engine.oracle.solver.set_threads(threads as usize)?)),
    EngineOption {
        name: "Strategy",
        kind: Kind::Combo {
            choices: &Strategy::NAMES,
            default: |_| 0,
            apply: |session, index| session.engine.settings.strategy = Strategy::ALL[index],
        },
    },
    spin("Level", [MAX_LEVEL as i64, 1, MAX_LEVEL as i64], |session, level| {
        session.engine.set_level(level as u8);
        Ok(())
    }),
    spin("Seed", [-1, -1, i32::MAX as i64], |session, seed| {
        session.engine.set_seed(u64::try_from(seed).unwrap_or_else(|_| fastrand::u64(..)));
        Ok(())
    }),
    EngineOption {
        name: "OwnBook",
        kind: Kind::Check { apply: |session, is_on| session.engine.oracle.uses_books = is_on },
    },
    EngineOption { name: "BookFile", kind: Kind::Text { default: |_| EMPTY.to_owned(), apply: set_book_file } },
    EngineOption {
        name: "Problems",
        kind: Kind::Check { apply: |session, is_on| session.engine.settings.sets_problems = is_on },
    },
    spin("MoveOverhead", [Settings::DEFAULT.overhead.as_millis() as i64, 0, 60_000], |session, millis| {
        session.engine.settings.overhead = Duration::from_millis(millis as u64);
        Ok(())
    }),
    spin("MultiPV", [1, 1, MAX_WIDTH as i64], |session, lines| {
        session.engine.settings.lines = lines as usize;
        Ok(())
    }),
    EngineOption { name: "Board", kind: Kind::Text { default: |session| session.board.to_string(), apply: set_board } },
    EngineOption {
        name: "Notation",
        kind: Kind::Combo {
            choices: &Notation::NAMES,
            default: |_| 0,
            apply: |session, index| session.notation = Notation::named(Notation::NAMES[index]),
        },
    },
    variant("UCI_Variant"),
    variant("UGI_Variant"),
];

fn set_book_file(session: &mut Session, path: &str) -> Applied {
    session.engine.oracle.book_file = if path.is_empty() || path == EMPTY {
        None
    } else {
        let book = Book::open_for(path, session.board);
        Some(book.map_err(|error| format!("cannot use {}: {error}", quoted(path)))?)
    };
    Ok(())
}

fn set_board(session: &mut Session, size: &str) -> Applied {
    session.board = size.parse()?;
    if session.rules != Rules::TicTacToe {
        session.set_rules(Rules::ConnectFour(session.board));
    }
    Ok(())
}

/// The `option` lines of a handshake.
pub(super) fn listing(session: &Session, dialect: Dialect) -> Vec<String> {
    let other_variant = if dialect == Dialect::Uci { "UGI_Variant" } else { "UCI_Variant" };
    let describe = |option: &EngineOption| {
        let kind = match option.kind {
            Kind::Spin { default, min, max, .. } => format!("spin default {default} min {min} max {max}"),
            Kind::Check { .. } => "check default true".to_owned(),
            Kind::Combo { choices, default, .. } => {
                format!("combo default {} var {}", choices[default(session)], choices.join(" var "))
            }
            Kind::Text { default, .. } => format!("string default {}", default(session)),
        };
        format!("option name {} type {kind}", option.name)
    };
    OPTIONS.iter().filter(|option| option.name != other_variant).map(describe).collect()
}

/// On failure nothing has changed.
pub(super) fn set(session: &mut Session, name: &str, value: &str) -> Result<(), String> {
    let joined = name.replace(' ', "");
    let option = OPTIONS.iter().find(|option| option.name.eq_ignore_ascii_case(&joined));
    let option = option.ok_or_else(|| format!("unknown option {}", quoted(name)))?;
    let refusal = |wanted: String| format!("{} must be {wanted}, not {}", option.name, quoted(value));
    let choose = |choices: &[&str]| {
        let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
        index.ok_or_else(|| refusal(format!("one of {}", choices.join(", "))))
    };
    let applied = match option.kind {
        Kind::Spin { min, max, apply, .. } => {
            let number = value.parse().ok().filter(|number| (min..=max).contains(number));
            apply(session, number.ok_or_else(|| refusal(format!("a whole number from {min} to {max}")))?)
        }
        Kind::Text { apply, .. } => apply(session, value),
        Kind::Check { apply } => return choose(&["true", "false"]).map(|index| apply(session, index == 0)),
        Kind::Combo { choices, apply, .. } => return choose(choices).map(|index| apply(session, index)),
    };
    applied.map_err(|error| format!("{}: {error}", option.name))
}
