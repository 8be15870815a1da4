//! The line protocols that engines speak.

use crate::rules::{Notation, Numbering, Rules};

/// The spellings that a handshake selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// No handshake: someone is typing.
    Plain,
    Ugi,
    Uci,
    Cfp,
}

impl Dialect {
    pub const WITH_HANDSHAKE: [Dialect; 3] = [Dialect::Ugi, Dialect::Uci, Dialect::Cfp];

    pub fn named(word: &str) -> Option<Dialect> {
        Dialect::WITH_HANDSHAKE.into_iter().find(|dialect| dialect.word().eq_ignore_ascii_case(word))
    }

    /// The handshake. With `ok` after it, it is the reply, and with `newgame`, that command.
    pub fn word(self) -> &'static str {
        ["", "ugi", "uci", "cfp"][self as usize]
    }

    pub fn notation(self, rules: Rules) -> Notation {
        match self {
            Dialect::Plain => Notation::plain(rules),
            Dialect::Ugi => Notation::Letter,
            Dialect::Uci => Notation::Drop,
            Dialect::Cfp => Notation::ZeroBased,
        }
    }

    /// As these two specifications ask.
    pub fn skips_unknown_words(self) -> bool {
        matches!(self, Dialect::Uci | Dialect::Cfp)
    }

    /// Whether `bestmove` may go on with `ponder M`. Cute Games waits for a line of exactly two words.
    pub fn names_expected_reply(self) -> bool {
        self != Dialect::Ugi
    }

    pub fn numbering(self) -> Numbering {
        if self == Dialect::Cfp { Numbering::FromZero } else { Numbering::FromOne }
    }
}
