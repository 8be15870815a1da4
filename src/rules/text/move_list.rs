//! Reading and writing a game's moves.

use super::notation::{pack_moves, split_moves};
use super::{Numbering, ParseError, quoted};
use crate::rules::{Game, Rules, State};

impl Game {
    /// Reads `startpos`, a FEN, or a move list such as `4453`, `4 4 5 3` or `ddec`. The first two may be followed by
    /// `moves` and a list. A FEN brings its own game and board.
    pub fn parse(rules: Rules, text: &str) -> Result<Game, ParseError> {
        Game::read(rules, text, Numbering::FromOne)
    }

    pub(crate) fn read(rules: Rules, text: &str, numbering: Numbering) -> Result<Game, ParseError> {
        let mut words = text.split_whitespace().peekable();
        let is_fen = words.next_if(|word| word.eq_ignore_ascii_case("fen")).is_some();
        let is_start = words.next_if(|word| word.eq_ignore_ascii_case("startpos")).is_some();
        let is_moves = |word: &&str| word.eq_ignore_ascii_case("moves");
        let mut game = if !is_start && (is_fen || words.peek().is_some_and(|word| word.contains('/'))) {
            let fields: Vec<&str> = words.by_ref().take_while(|word| !is_moves(word)).collect();
            Game::from_state(State::from_fen(rules, &fields)?)
        } else {
            Game::new(rules)
        };
        for word in words.filter(|word| !is_moves(word)) {
            game.play_text(word, numbering)?;
        }
        Ok(game)
    }

    /// Plays a whole move list, or none of it.
    pub(crate) fn play_text(&mut self, text: &str, numbering: Numbering) -> Result<(), ParseError> {
        let before = self.moves().len();
        for word in split_moves(text, self.state().rules()) {
            match self.state().read_move(word, numbering) {
                Ok((choice, next)) => self.push(choice, next),
                Err(cause) => {
                    let number = self.moves().len() + 1;
                    self.truncate(before);
                    return Err(ParseError(format!("move {number}, {}: {cause}", quoted(word))));
                }
            }
        }
        Ok(())
    }

    #[cfg(any(feature = "cli", test))]
    pub(crate) fn written(&self, notation: super::Notation) -> Vec<String> {
        self.played().map(|(state, choice)| state.write_move(choice, notation)).collect()
    }

    /// The shortest text that reads back under the game's own rules.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn packed(&self) -> String {
        self.packed_for(self.state().rules())
    }

    /// The shortest text that reads back under `rules`: one word, unless the start needs a FEN.
    pub(super) fn packed_for(&self, rules: Rules) -> String {
        let start = self.start();
        let moves = pack_moves(start.rules(), self.moves().iter().copied());
        match (*start == rules.start(), self.moves().is_empty()) {
            (true, _) => moves,
            (false, true) => start.fen_for(rules),
            (false, false) => format!("{} moves {moves}", start.fen_for(rules)),
        }
    }
}
