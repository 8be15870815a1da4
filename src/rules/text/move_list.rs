//! Reading and writing a game's moves.

use super::notation::{pack_moves, split_moves};
use super::pgn::{PgnReader, begins_pgn};
use super::{Numbering, ParseError, quoted};
use crate::rules::{Game, Rules, State};

impl Game {
    /// Reads `startpos`, a FEN, or a move list such as `4453`, `4 4 5 3` or `ddec`. The first two may be followed by
    /// `moves` and a list. A FEN brings its own game and board.
    ///
    /// It also reads a list in brackets, a link with `?pos=4453`, and one game in PGN.
    pub fn parse(rules: Rules, text: &str) -> Result<Game, ParseError> {
        Game::read(rules, text, Numbering::FromOne)
    }

    pub(crate) fn read(rules: Rules, text: &str, numbering: Numbering) -> Result<Game, ParseError> {
        let text = text.trim();
        if let Some((_, query)) = text.split_once('?').filter(|(_, query)| query.contains("pos=")) {
            return super::link::read(query);
        }
        if begins_pgn(text.lines().next().unwrap_or_default(), rules) {
            return Game::read_pgn(rules, text, numbering);
        }
        match text.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')'])) {
            Some(list) => Game::read_words(rules, &list.replace(['"', '\''], ""), numbering),
            None => Game::read_words(rules, text, numbering),
        }
    }

    fn read_pgn(rules: Rules, text: &str, numbering: Numbering) -> Result<Game, ParseError> {
        let mut reader = PgnReader::new(rules, numbering);
        text.lines().for_each(|line| reader.read_line(line));
        reader.finish();
        match (reader.games.pop_front(), reader.games.len()) {
            (Some(read), 0) => Ok(read.map_err(ParseError)?.game),
            (first, others) => {
                Err(ParseError(format!("the PGN has {} games, not one", first.map_or(0, |_| 1 + others))))
            }
        }
    }

    pub(super) fn read_words(rules: Rules, text: &str, numbering: Numbering) -> Result<Game, ParseError> {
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
        self.reserve(text.len().min(self.state().empty_cells() as usize));
        for word in split_moves(text, self.state().rules(), numbering) {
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
    pub(crate) fn packed(&self) -> String {
        self.packed_as(self.state().rules(), Numbering::FromOne)
    }

    /// The shortest text that reads back under `rules`: one word, unless the start needs a FEN.
    pub(crate) fn packed_as(&self, rules: Rules, numbering: Numbering) -> String {
        let start = self.start();
        let moves = pack_moves(start.rules(), numbering, self.moves().iter().copied());
        match (*start == rules.start(), self.moves().is_empty()) {
            (true, _) => moves,
            (false, true) => start.fen_for(rules),
            (false, false) => format!("{} moves {moves}", start.fen_for(rules)),
        }
    }
}
