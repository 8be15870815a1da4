//! The lines that a game in PGN has in parentheses. Most readers want none, so they are played only on request.

use super::Numbering;
use super::error::{ParseError, syntax};
use super::number::is_digits;
use super::pgn_tokens::{RESULTS, Token};
use crate::rules::Game;

const MAX_KILOBYTES: usize = 64;

/// The words in one game's parentheses.
#[derive(Clone, Default)]
pub struct Variations {
    /// The parentheses that follow a move of the game, with the count of moves so far.
    pub(super) placed: Vec<(usize, String)>,
    pub(super) numbering: Numbering,
    /// Whether the game's own moves have letters. Those of a remark in parentheses do not count.
    pub(super) has_letters: bool,
    bytes: usize,
}

/// A line that is being read.
struct Line {
    game: Game,
    /// Whether a move has been read, which a variation of this line would replace.
    has_move: bool,
}

impl Variations {
    /// Adds a parenthesis, or what is between two, to `text`. Past the limit it is only counted.
    pub(super) fn note(&mut self, token: &Token, text: &mut String) {
        let (word, stop) = match *token {
            Token::OpenVariation => ("(", ""),
            Token::CloseVariation => (")", ""),
            Token::MoveNumber(number) => (number, "."),
            Token::Symbol(word) if !RESULTS.contains(&word) => (word, ""),
            _ => return,
        };
        self.bytes = self.bytes.saturating_add(word.len() + stop.len() + 1);
        if !self.is_too_long() {
            text.extend([word, stop, " "]);
        }
    }

    fn is_too_long(&self) -> bool {
        self.bytes > MAX_KILOBYTES << 10
    }

    /// Each variation of `game`, from its start. Parentheses that hold no legal line are a remark, and give none.
    pub fn games(&self, game: &Game) -> Result<Vec<Game>, ParseError> {
        if self.is_too_long() {
            return Err(syntax(format!("a game has more than {MAX_KILOBYTES} KB of variations")));
        }
        let mut found = Vec::new();
        for (moves, text) in &self.placed {
            let mut main = Line { game: game.clone(), has_move: true };
            main.game.truncate(*moves);
            // The innermost is last. `None` has turned out to be a remark.
            let mut open = vec![Some(main)];
            for word in text.split_whitespace() {
                let innermost = open.pop().flatten();
                match word {
                    "(" => {
                        let branch = innermost.as_ref().and_then(Line::branch);
                        open.extend([innermost, branch]);
                    }
                    ")" => found.extend(innermost.filter(|line| line.has_move).map(|line| line.game)),
                    _ => open.push(innermost.and_then(|line| line.after(word, self.numbering, self.has_letters))),
                }
            }
        }
        Ok(found)
    }
}

impl Line {
    /// A variation replaces the move that comes before it.
    fn branch(&self) -> Option<Line> {
        let mut game = self.has_move.then(|| self.game.clone())?;
        game.undo()?;
        Some(Line { game, has_move: false })
    }

    /// `None` if `word` cannot come next. Where moves have letters, digits alone are a move's number.
    fn after(mut self, word: &str, numbering: Numbering, has_letters: bool) -> Option<Line> {
        let bare_number = (has_letters && is_digits(word)).then_some(word);
        if let Some(number) = word.strip_suffix('.').or(bare_number) {
            // After a FEN, programs count in different ways.
            let is_due = self.game.start().plies() > 0 || number.parse() == Ok(self.game.state().plies() / 2 + 1);
            return is_due.then_some(self);
        }
        // One move to a word, or the remark "(bad)" would be three.
        let (choice, next) = self.game.state().read_move(word.strip_prefix('@').unwrap_or(word), numbering).ok()?;
        self.game.push(choice, next);
        Some(Line { has_move: true, ..self })
    }
}
