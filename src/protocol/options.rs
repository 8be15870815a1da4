//! The options. One table drives their listing, their validation and a test of `protocol.md`.

use std::time::Duration;

use fourline_core::text::quoted;
use fourline_core::{DEFAULT_MEGABYTES, DEFAULT_OVERHEAD, LINE_LENGTHS, MAX_MEGABYTES, MAX_WIDTH};

use super::setup::BookOption;
use super::{Dialect, Setup};
use crate::{Book, Engine, Notation, Rules, Strategy};

type Applied = Result<(), Box<dyn std::error::Error>>;

enum Kind {
    Spin {
        default: i64,
        min: i64,
        max: i64,
        apply: fn(&mut Setup, i64) -> Applied,
    },
    Button {
        press: fn(&mut Setup),
    },
    Check {
        default: bool,
        apply: fn(&mut Setup, bool),
    },
    /// `apply` gets the index of the choice.
    Combo {
        choices: &'static [&'static str],
        default: fn(&Setup) -> usize,
        apply: fn(&mut Setup, usize),
    },
    Text {
        default: fn(&Setup) -> String,
        apply: fn(&mut Setup, &str) -> Applied,
    },
}

pub(super) struct EngineOption {
    pub name: &'static str,
    kind: Kind,
}

/// Its default is the length in use, which the command line may have set.
const CONNECT: &str = "Connect";

/// How managers write a string that is empty.
const EMPTY: &str = "<empty>";

const fn spin(
    name: &'static str,
    [default, min, max]: [i64; 3],
    apply: fn(&mut Setup, i64) -> Applied,
) -> EngineOption {
    EngineOption { name, kind: Kind::Spin { default, min, max, apply } }
}

const fn variant(name: &'static str) -> EngineOption {
    let default = |setup: &Setup| usize::from(setup.rule_options.is_tic_tac_toe);
    let apply = |setup: &mut Setup, index: usize| {
        setup.rule_options.is_tic_tac_toe = Rules::GAME_NAMES[index] == Rules::TIC_TAC_TOE.game_name();
        setup.start_game();
    };
    EngineOption { name, kind: Kind::Combo { choices: &Rules::GAME_NAMES, default, apply } }
}

pub(super) const OPTIONS: [EngineOption; 18] = [
    spin("Hash", [DEFAULT_MEGABYTES as i64, 1, MAX_MEGABYTES as i64], |setup, megabytes| {
        Ok(setup.engine.set_hash(megabytes as usize)?)
    }),
    EngineOption { name: "Clear Hash", kind: Kind::Button { press: |setup| setup.engine.clear() } },
    spin("Threads", [1, 1, 1024], |setup, threads| {
        setup.engine.analyzer().set_threads(threads as usize);
        Ok(())
    }),
    EngineOption {
        name: "Strategy",
        kind: Kind::Combo {
            choices: &Strategy::NAMES,
            default: |_| 0,
            apply: |setup, index| {
                setup.engine.set_strategy(Strategy::named(Strategy::NAMES[index]).unwrap_or_default())
            },
        },
    },
    spin("Level", [Engine::MAX_LEVEL as i64, 1, Engine::MAX_LEVEL as i64], |setup, level| {
        setup.engine.set_level(level as u8);
        Ok(())
    }),
    spin("Seed", [-1, -1, i32::MAX as i64], |setup, seed| {
        match u64::try_from(seed) {
            Ok(seed) => setup.engine.set_seed(seed),
            Err(_) => setup.engine.clear_seed(),
        }
        Ok(())
    }),
    EngineOption {
        name: "OwnBook",
        kind: Kind::Check { default: true, apply: |setup, is_on| setup.engine.analyzer().set_uses_books(is_on) },
    },
    EngineOption { name: "BookFile", kind: Kind::Text { default: |_| EMPTY.to_owned(), apply: set_book_file } },
    EngineOption {
        name: "Problems",
        kind: Kind::Check { default: true, apply: |setup, is_on| setup.engine.set_problems(is_on) },
    },
    EngineOption { name: "Ponder", kind: Kind::Check { default: false, apply: |setup, is_on| setup.ponders = is_on } },
    spin("MoveOverhead", [DEFAULT_OVERHEAD.as_millis() as i64, 0, 60_000], |setup, millis| {
        setup.engine.set_move_overhead(Duration::from_millis(millis as u64));
        Ok(())
    }),
    spin("MultiPV", [1, 1, MAX_WIDTH as i64], |setup, lines| {
        setup.engine.set_lines(lines as usize);
        Ok(())
    }),
    EngineOption {
        name: "Board",
        kind: Kind::Text { default: |setup| setup.rule_options.board_name(), apply: set_board },
    },
    spin(CONNECT, [4, *LINE_LENGTHS.start() as i64, *LINE_LENGTHS.end() as i64], |setup, length| {
        setup.rule_options.connect = Some(length as usize);
        setup.start_game();
        Ok(())
    }),
    EngineOption {
        name: "Swap",
        kind: Kind::Check { default: false, apply: |setup, is_on| setup.engine.set_swap_rule(is_on) },
    },
    EngineOption {
        name: "Notation",
        kind: Kind::Combo {
            choices: &Notation::NAMES,
            default: |_| 0,
            apply: |setup, index| setup.notation = Notation::named(Notation::NAMES[index]),
        },
    },
    variant("UCI_Variant"),
    variant("UGI_Variant"),
];

/// A book for another board is kept, since that board may be set next.
fn set_book_file(setup: &mut Setup, path: &str) -> Applied {
    let book = if path.is_empty() || path == EMPTY {
        None
    } else {
        Some(Book::open(path).map_err(|error| format!("cannot use {}: {error}", quoted(path)))?)
    };
    setup.book_file = book.as_ref().map(|book| BookOption::new(path, book.size()));
    setup.engine.set_book(book);
    Ok(())
}

fn set_board(setup: &mut Setup, text: &str) -> Applied {
    setup.rule_options.set_board(text)?;
    setup.start_game();
    Ok(())
}

/// The `option` lines of a handshake.
pub(super) fn listing(setup: &Setup, dialect: Dialect) -> Vec<String> {
    let other_variant = if dialect == Dialect::Uci { "UGI_Variant" } else { "UCI_Variant" };
    let describe = |option: &EngineOption| {
        let kind = match option.kind {
            Kind::Spin { default, min, max, .. } => {
                let default = if option.name == CONNECT { setup.rule_options.line_length() as i64 } else { default };
                format!("spin default {default} min {min} max {max}")
            }
            Kind::Button { .. } => "button".to_owned(),
            Kind::Check { default, .. } => format!("check default {default}"),
            Kind::Combo { choices, default, .. } => {
                format!("combo default {} var {}", choices[default(setup)], choices.join(" var "))
            }
            Kind::Text { default, .. } => format!("string default {}", default(setup)),
        };
        format!("option name {} type {kind}", option.name)
    };
    OPTIONS.iter().filter(|option| option.name != other_variant).map(describe).collect()
}

/// On failure nothing has changed.
pub(super) fn set(setup: &mut Setup, name: &str, value: &str) -> Result<(), String> {
    let joined = name.replace(' ', "");
    let option = OPTIONS.iter().find(|option| option.name.replace(' ', "").eq_ignore_ascii_case(&joined));
    let option = option.ok_or_else(|| format!("unknown option {}", quoted(name)))?;
    let refusal = |wanted: String| format!("{} must be {wanted}, not {}", option.name, quoted(value));
    let choose = |choices: &[&str]| {
        let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(value));
        index.ok_or_else(|| refusal(format!("one of {}", choices.join(", "))))
    };
    let applied = match option.kind {
        Kind::Spin { min, max, apply, .. } => {
            let number = value.parse().ok().filter(|number| (min..=max).contains(number));
            apply(setup, number.ok_or_else(|| refusal(format!("a whole number from {min} to {max}")))?)
        }
        Kind::Text { apply, .. } => apply(setup, value),
        Kind::Button { press } => {
            press(setup);
            Ok(())
        }
        Kind::Check { apply, .. } => return choose(&["true", "false"]).map(|index| apply(setup, index == 0)),
        Kind::Combo { choices, apply, .. } => return choose(choices).map(|index| apply(setup, index)),
    };
    applied.map_err(|error| format!("{}: {error}", option.name))
}
