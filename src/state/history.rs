//! A starting position and the moves played from it.

use std::str::FromStr;

use super::notation::{pack_moves, split_moves};
use super::{Notation, Numbering, ParseError, Rules, State, quoted};
use crate::board::{BoardSize, MoveError, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct History {
    /// Each move with the state before it.
    played: Vec<(State, usize)>,
    current: State,
}

impl History {
    pub fn new(start: State) -> History {
        History { played: Vec::new(), current: start }
    }

    /// Reads `startpos`, a FEN or a move list; the first two may be followed by `moves` and a list.
    pub fn parse(rules: Rules, text: &str, numbering: Numbering) -> Result<History, ParseError> {
        let mut words = text.split_whitespace().peekable();
        let is_fen = words.next_if(|word| word.eq_ignore_ascii_case("fen")).is_some();
        let is_start = words.next_if(|word| word.eq_ignore_ascii_case("startpos")).is_some();
        let is_moves = |word: &&str| word.eq_ignore_ascii_case("moves");
        let mut history = if !is_start && (is_fen || words.peek().is_some_and(|word| word.contains('/'))) {
            let fields: Vec<&str> = words.by_ref().take_while(|word| !is_moves(word)).collect();
            History::new(State::from_fen(&fields)?)
        } else {
            History::new(rules.start())
        };
        for word in words.filter(|word| !is_moves(word)) {
            history.play_text(word, numbering)?;
        }
        Ok(history)
    }

    pub fn from_moves(start: State, moves: impl IntoIterator<Item = usize>) -> Result<History, MoveError> {
        let mut history = History::new(start);
        moves.into_iter().try_for_each(|choice| history.play(choice))?;
        Ok(history)
    }

    pub fn start(&self) -> &State {
        self.played.first().map_or(&self.current, |(state, _)| state)
    }

    pub fn state(&self) -> &State {
        &self.current
    }

    /// Each move with the state before it.
    pub fn played(&self) -> &[(State, usize)] {
        &self.played
    }

    pub fn moves(&self) -> impl Iterator<Item = usize> {
        self.played.iter().map(|&(_, choice)| choice)
    }

    pub fn play(&mut self, choice: usize) -> Result<(), MoveError> {
        let next = self.current.play(choice)?;
        self.push(choice, next);
        Ok(())
    }

    fn push(&mut self, choice: usize, next: State) {
        self.played.push((std::mem::replace(&mut self.current, next), choice));
    }

    /// Plays a whole move list, or none of it.
    pub fn play_text(&mut self, text: &str, numbering: Numbering) -> Result<(), ParseError> {
        let before = self.played.len();
        for word in split_moves(text, self.current.rules()) {
            match self.current.read_move(word, numbering) {
                Ok((choice, next)) => self.push(choice, next),
                Err(cause) => {
                    let number = self.played.len() + 1;
                    self.undo(self.played.len() - before);
                    return Err(ParseError(format!("move {number}, {}: {cause}", quoted(word))));
                }
            }
        }
        Ok(())
    }

    /// Takes back `plies` moves. If fewer were played, it changes nothing and returns false.
    pub fn undo(&mut self, plies: usize) -> bool {
        let Some(kept) = self.played.len().checked_sub(plies) else { return false };
        if let Some((state, _)) = self.played.drain(kept..).next() {
            self.current = state;
        }
        true
    }

    pub fn written(&self, notation: Notation) -> Vec<String> {
        self.played.iter().map(|(state, choice)| state.write_move(*choice, notation)).collect()
    }

    /// The shortest text that [`parse`](Self::parse) reads back: one word, unless the start needs a FEN.
    pub fn packed(&self) -> String {
        let start = self.start();
        let moves = pack_moves(start.rules(), self.moves());
        match (start.plies(), self.played.is_empty()) {
            (0, _) => moves,
            (_, true) => start.fen(),
            (_, false) => format!("{} moves {moves}", start.fen()),
        }
    }
}

impl Position {
    /// Reads `startpos`, a move list such as `4453`, `4 4 5 3` or `ddec`, or a FEN, which brings its own size.
    ///
    /// ```
    /// use fourline::{BoardSize, Position};
    ///
    /// let position = Position::parse(BoardSize::STANDARD, "4453")?;
    /// assert_eq!(position, "7/7/7/7/3y3/2yrr2 r".parse()?);
    /// assert_eq!(position.fen(), "7/7/7/7/3y3/2yrr2 r");
    /// # Ok::<(), fourline::ParseError>(())
    /// ```
    pub fn parse(size: BoardSize, text: &str) -> Result<Position, ParseError> {
        let state = History::parse(Rules::ConnectFour(size), text, Numbering::FromOne)?.current;
        state.position().ok_or_else(|| ParseError("a 3x3 board is tic-tac-toe, not Connect Four".to_owned()))
    }

    /// The position as a FEN: rows from the top, `r` for the first player and `y` for the second.
    pub fn fen(&self) -> String {
        State::ConnectFour(*self).fen()
    }
}

/// Reads as [`Position::parse`] does, on the standard board.
impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Position, ParseError> {
        Position::parse(BoardSize::STANDARD, text)
    }
}
