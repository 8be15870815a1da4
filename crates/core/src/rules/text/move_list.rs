//! Reading and writing a game's moves.

use std::borrow::Cow;

use super::error::{ParseError, ParseErrorKind, syntax};
use super::list::words;
use super::notation::{illegal, is_single_move, pack_moves, split_moves};
use super::number::{Float, is_digits, read_float};
use super::{Conventions, Notation, Numbering, quoted};
use crate::rules::{Game, Rules};

const ROUNDED: &str =
    "the moves were rounded as a number by a spreadsheet or a float, and some are lost; keep them as text";

/// Whether a word has the form of one move, legal or not, also if it is written as a float.
pub fn is_one_move(word: &str, rules: Rules) -> bool {
    match read_float(word) {
        Some(Float::Whole(number)) => is_single_move(&number.to_string(), rules),
        _ => is_single_move(word, rules),
    }
}

/// The words of a move list, with floats turned into their digits.
pub fn move_words(text: &str) -> Result<Vec<Cow<'_, str>>, ParseError> {
    let digits = |word| match read_float(word) {
        Some(Float::Whole(number)) => Ok(number.to_string().into()),
        Some(Float::Rounded) => Err(syntax(ROUNDED)),
        Some(Float::Fraction) | None => Ok(word.into()),
    };
    words(text).into_iter().map(digits).collect()
}

/// Whether these words are one number, as a spreadsheet shows it: `11,224,455`.
pub fn are_thousands(words: &[impl AsRef<str>]) -> bool {
    let length = |word: &dyn AsRef<str>| Some(word.as_ref()).filter(|word| is_digits(word)).map_or(0, str::len);
    matches!(words, [first, rest @ ..] if (1..=3).contains(&length(first)) && first.as_ref() != "0" && rest.iter().all(|word| length(word) == 3))
}

impl Game {
    /// Plays a whole move list, or none of it.
    #[doc(hidden)]
    pub fn play_text(&mut self, text: &str, numbering: Numbering) -> Result<(), ParseError> {
        let (before, was_swapped) = (self.moves().len(), self.is_swapped());
        self.play_words(text, numbering).inspect_err(|_| {
            self.truncate(before);
            self.set_swapped(was_swapped);
        })
    }

    fn play_words(&mut self, text: &str, numbering: Numbering) -> Result<(), ParseError> {
        let rules = self.state().rules();
        // Most of a large file is this. What is wrong with it is found below.
        if is_digits(text) && rules.move_count() <= 9 {
            let before = self.moves().len();
            if self.play_all(text.bytes().map(|digit| usize::from(digit - b'0').wrapping_sub(numbering as usize))) {
                return Ok(());
            }
            self.truncate(before);
        }
        let words = move_words(text)?;
        // A spreadsheet keeps 15 digits of a number, and shows zeros for the rest.
        let is_padded =
            |word: &str| is_digits(word) && word.len() > 16 && word[15..].bytes().all(|digit| digit == b'0');
        if numbering == Numbering::FromOne && words.iter().any(|word| is_padded(word)) {
            return Err(syntax(ROUNDED));
        }
        for word in words.iter().flat_map(|word| split_moves(word, rules, numbering)) {
            let number = self.moves().len() + 1;
            self.play_word(word, numbering)
                .map_err(|error| error.within(format_args!("move {number}, {}", quoted(word))))?;
        }
        let are_single = words.iter().all(|word| is_single_move(word, rules));
        if words.len() > 1 && text.contains([',', ';', '|', '"', '\'']) && !are_single && !are_thousands(&words) {
            return Err(ParseErrorKind::Ambiguous.error(format!("{} holds several positions, not one", quoted(text))));
        }
        Ok(())
    }

    /// Plays one move in any notation, or a swap.
    #[doc(hidden)]
    pub fn play_word(&mut self, word: &str, numbering: Numbering) -> Result<(), ParseError> {
        if word.eq_ignore_ascii_case(Game::SWAP) {
            return self.swap().map_err(illegal);
        }
        let (choice, next) = self.state().read_move(word, numbering)?;
        self.push(choice, next);
        Ok(())
    }

    /// Each move as text, and a swap in its place.
    ///
    /// ```
    /// let game: fourline::Game = "445".parse()?;
    /// assert_eq!(game.written(fourline::Notation::Square), ["d1", "d2", "e1"]);
    /// # Ok::<(), fourline::ParseError>(())
    /// ```
    pub fn written(&self, notation: Notation) -> Vec<String> {
        let mut words: Vec<_> = self.played().map(|(state, choice)| state.write_move(choice, notation)).collect();
        if self.is_swapped() {
            words.insert(1, Game::SWAP.to_owned());
        }
        words
    }

    /// The shortest text that reads back under the game's own rules. It leaves out a swap, which changes no position.
    pub fn packed(&self) -> String {
        self.packed_as(self.state().rules(), Numbering::FromOne)
    }

    /// The same as [`packed_as`](Self::packed_as), but it also reads back with a score after it.
    #[doc(hidden)]
    pub fn shown(&self, conventions: &Conventions) -> String {
        match *self.moves() {
            // As a digit, it would make two moves with the score.
            [only] if *self.start() != conventions.rules.start() => {
                let start = self.start();
                format!("{} moves {}", start.fen_for(conventions.rules), start.write_move(only, Notation::Letter))
            }
            _ => self.packed_as(conventions.rules, conventions.numbering),
        }
    }

    /// The shortest text that reads back under `rules`: one word, unless the start needs a FEN.
    #[doc(hidden)]
    pub fn packed_as(&self, rules: Rules, numbering: Numbering) -> String {
        let start = self.start();
        let moves = || pack_moves(start.rules(), numbering, self.moves().iter().copied());
        match (*start == rules.start(), self.moves().is_empty()) {
            (true, _) => moves(),
            (false, true) => start.fen_for(rules),
            (false, false) => format!("{} moves {}", start.fen_for(rules), moves()),
        }
    }
}
