//! One position or game, in any form. The commands, the protocol and the bindings all read it here.

use super::conventions::Conventions;
use super::discs::{Discs, is_list_of_cells};
use super::error::{ParseError, ParseErrorKind, syntax};
use super::list::{Array, begins_list, words};
use super::move_list::{is_one_move, move_words};
use super::number::is_digits;
use super::pgn::{begins_pgn, read_one_game};
use super::sides::{Opener, Side, as_if_one_began};
use super::symbols::Symbol;
use super::{DrawnLine, drawing, link, quoted};
use crate::rules::{Game, Rules, State};

const LEFT_OUT: &str = "part of it was left out when it was printed";

/// The form in which a position was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Moves, `startpos` or a FEN, as one would type them.
    Words,
    /// A list in brackets, a link or PGN.
    Wrapped,
    /// Cells, with the way in which it is known who began.
    Cells(Opener),
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub game: Game,
    pub form: Form,
}

impl Reading {
    pub fn of(text: &str, conventions: &Conventions) -> Result<Reading, ParseError> {
        let text = text.trim();
        let wrapped = |game| Reading { game, form: Form::Wrapped };
        // Most files have nothing but packed moves.
        if is_digits(text) && text.bytes().any(|digit| digit > b'2') {
            let mut game = Game::with_room(conventions.rules.start(), text.len().min(128));
            game.play_text(text, conventions.numbering)?;
            return Ok(Reading { game, form: Form::Words });
        }
        if let Some((address, query)) = text.split_once('?').filter(|(_, query)| query.contains("pos=")) {
            return link::read(link::without_punctuation(address, query), conventions).map(wrapped);
        }
        if begins_pgn(text.lines().next().unwrap_or_default(), conventions.rules) {
            return read_one_game(text, conventions).map(wrapped);
        }
        if begins_list(text)
            && let Some(array) = Array::read(text)
        {
            return Reading::of_list(&array, conventions);
        }
        if text.contains('\n')
            && let Some(drawn) = Reading::of_drawing(&Vec::from_iter(text.lines()), conventions)
        {
            return drawn;
        }
        if begins_list(text) {
            return Err(match text.matches(['[', '(']).count() == text.matches([']', ')']).count() {
                _ if text.contains("...,") || text.contains(" ...") => syntax(LEFT_OUT),
                true => syntax("it is not one list, or its lists differ in length, so it is not one board"),
                false => ParseErrorKind::OpenList.error("a list must be closed, and have nothing after it"),
            });
        }
        match Symbol::read_all(&words(text)).filter(|symbols| is_list_of_cells(symbols.len(), conventions.rules)) {
            Some(symbols) => Reading::of_cells(symbols, conventions),
            None if text == "..." => Err(syntax(LEFT_OUT)),
            None => Reading::of_words(text, conventions),
        }
    }

    /// Reads a flat list of cells. As in CFP, one more is the side to move, unless the user has said who began.
    pub fn of_cells(mut symbols: Vec<Symbol>, conventions: &Conventions) -> Result<Reading, ParseError> {
        let (width, height) = conventions.rules.shape();
        let last =
            (symbols.len() == width * height + 1).then(|| symbols.pop_if(|last| last.side().is_some())).flatten();
        let Some(last) = last.filter(|_| conventions.first.is_none()) else {
            return Reading::of_discs(Discs { symbols, ..Discs::default() }, conventions);
        };
        if last.is_digit() != symbols[0].is_digit() {
            return Err(ParseErrorKind::Ambiguous.error("the value after the cells could be a label, or the turn"));
        }
        let reading = Reading::of_discs(Discs { symbols, turn: last.side(), ..Discs::default() }, conventions)?;
        let did_two_begin = (last.side() == Some(Side::Two)) == (reading.game.state().plies() % 2 == 0);
        Ok(Reading { form: Form::Cells(if did_two_begin { Opener::Trailing } else { Opener::Settled }), ..reading })
    }

    /// Reads the lines of a drawn board. `None` if they are not that.
    fn of_drawing(lines: &[&str], conventions: &Conventions) -> Option<Result<Reading, ParseError>> {
        drawing::read(lines, conventions).map(|discs| Reading::of_discs(discs?, conventions))
    }

    fn of_discs(discs: Discs, conventions: &Conventions) -> Result<Reading, ParseError> {
        let (state, opener) = discs.state(conventions, None)?;
        Ok(Reading { game: Game::from_state(state), form: Form::Cells(opener) })
    }

    fn of_list(array @ Array { shape, words }: &Array, conventions: &Conventions) -> Result<Reading, ParseError> {
        if let Some(discs) = Discs::of_list(array, conventions.rules) {
            return Reading::of_discs(discs, conventions);
        }
        match are_drawn_rows(array, conventions).then(|| Reading::of_drawing(words, conventions)).flatten() {
            Some(drawn) => drawn,
            None if words.contains(&"...") => Err(syntax(LEFT_OUT)),
            None if words.len() == 1 || is_game(array, conventions.rules) => {
                Ok(Reading { form: Form::Wrapped, ..Reading::of_words(&words.join(" "), conventions)? })
            }
            None => Err(ParseErrorKind::Ambiguous
                .error(format!("it is not one board or one game, but a list of {} items", shape[0]))),
        }
    }

    /// Reads `startpos` or a FEN, either of which may have moves after it, or moves alone.
    pub(super) fn of_words(text: &str, conventions: &Conventions) -> Result<Reading, ParseError> {
        let mut words = text.split_whitespace().peekable();
        let is_fen = words.next_if(|word| word.eq_ignore_ascii_case("fen")).is_some();
        let is_start = words.next_if(|word| word.eq_ignore_ascii_case("startpos")).is_some();
        let is_moves = |word: &&str| word.eq_ignore_ascii_case("moves");
        let mut game = Game::new(conventions.rules);
        let has_fen = !is_start && (is_fen || words.peek().is_some_and(|word| word.contains('/')));
        if has_fen {
            let fields: Vec<&str> = words.by_ref().take_while(|word| !is_moves(word)).collect();
            game = Game::from_state(State::from_fen(&fields, conventions)?);
        }
        let moves = words.filter(|word| !is_moves(word)).collect::<Vec<_>>().join(" ");
        let is_on_one_line = !text.contains('\n') || is_fen || is_start;
        if !is_on_one_line && !move_words(&moves)?.iter().all(|word| is_one_move(word, game.state().rules())) {
            return Err(ParseErrorKind::Ambiguous.error("these lines hold several positions, not one"));
        }
        game.play_text(&moves, conventions.numbering)?;
        // Bare quotes, a comment or the word `moves` are no way to write the empty board.
        if !is_start && !has_fen && !text.is_empty() && game.moves().is_empty() {
            return Err(syntax(format!("the position is missing in {}; the empty board is startpos", quoted(text))));
        }
        Ok(Reading { game, form: Form::Words })
    }
}

fn is_game(Array { shape, words }: &Array, rules: Rules) -> bool {
    shape.len() <= 1 && words.iter().all(|word| is_one_move(word, rules))
}

/// Whether a list has a string for each row of a board. Its top row must be no list of moves.
fn are_drawn_rows(Array { shape, words }: &Array, conventions: &Conventions) -> bool {
    let is_row = |word: &&str| matches!(DrawnLine::read(word, conventions), Some(DrawnLine::Row(..)));
    matches!(shape[..], [rows] if rows > 2)
        && words.iter().all(is_row)
        && Reading::of_words(words[0], conventions).is_err()
}

/// Whether a list is one board or one game, legal or not, and so no list of positions.
pub fn is_one_position(list: &str, conventions: &Conventions) -> bool {
    let rules = conventions.rules;
    Array::read(list).is_some_and(|array| {
        is_game(&array, rules) || Discs::of_list(&array, rules).is_some() || are_drawn_rows(&array, conventions)
    })
}

impl Game {
    /// Reads a move list such as `4453`, `4 4 5 3`, `[4, 4, 5, 3]` or `ddec`; `startpos` or a FEN, either of which may be
    /// followed by `moves` and a list; a link with `?pos=4453`; one game in PGN; or a board's cells, as a list or a drawing.
    ///
    /// `rules` apply where the text names none. A FEN or nested lists bring their own board, and a drawing does not.
    pub fn parse(rules: Rules, text: &str) -> Result<Game, ParseError> {
        Game::read(text, &Conventions::plain(rules))
    }

    /// Reads a position that stands alone, with no others to show how its cells are meant.
    #[doc(hidden)]
    pub fn read(text: &str, conventions: &Conventions) -> Result<Game, ParseError> {
        match Reading::of(text, conventions)? {
            Reading { game, form: Form::Cells(Opener::Second) } => Err(as_if_one_began(game.state())),
            Reading { game, .. } => Ok(game),
        }
    }
}
