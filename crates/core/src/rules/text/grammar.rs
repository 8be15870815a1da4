//! One position or game, in any form. The commands, the protocol and the bindings all read it here.

use super::conventions::Conventions;
use super::discs::Discs;
use super::error::{ParseError, ParseErrorKind, syntax};
use super::items::{Array, list_items, list_start};
use super::link;
use super::move_list::{is_one_move, move_words};
use super::number::is_digits;
use super::pgn::{begins_pgn, read_one_game};
use super::quoted;
use super::sides::{Opener, as_if_one_began};
use crate::rules::{Game, Rules, State};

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
            let mut game = Game::new(conventions.rules);
            game.play_text(text, conventions.numbering)?;
            return Ok(Reading { game, form: Form::Words });
        }
        if text == "..."
            || text.starts_with('[') && (text.contains(" ... ") || text.contains(" ...,")) && !text.contains('"')
        {
            return Err(syntax("part of it was left out when it was printed"));
        }
        if let Some((address, query)) = text.split_once('?').filter(|(_, query)| query.contains("pos=")) {
            return link::read(link::without_punctuation(address, query), conventions).map(wrapped);
        }
        if begins_pgn(text.lines().next().unwrap_or_default(), conventions.rules) {
            return read_one_game(text, conventions).map(wrapped);
        }
        if let Some(array) = Array::read(text) {
            return match Discs::of_list(&array, conventions.rules) {
                Some(discs) => Reading::of_discs(discs, conventions),
                None => read_list_of_moves(&array, conventions).map(wrapped),
            };
        }
        match Discs::of_text(text, conventions.rules) {
            _ if list_items(text).is_some() => Err(syntax("its lists differ in length, so they are not one board")),
            Some(discs) => Reading::of_discs(discs?, conventions),
            None if list_start(text).is_some() => {
                Err(ParseErrorKind::OpenList.error("a list must be closed, and have nothing after it"))
            }
            None => Reading::of_words(text, conventions),
        }
    }

    fn of_discs(discs: Discs, conventions: &Conventions) -> Result<Reading, ParseError> {
        let (state, opener) = discs.state(conventions, None)?;
        Ok(Reading { game: Game::from_state(state), form: Form::Cells(opener) })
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
        // Bare quotes or a comment are no way to write the empty board.
        if !is_start && !has_fen && !moves.is_empty() && game.moves().is_empty() {
            return Err(syntax(format!("the position is missing in {}; the empty board is startpos", quoted(text))));
        }
        Ok(Reading { game, form: Form::Words })
    }
}

fn read_list_of_moves(Array { shape, words }: &Array, conventions: &Conventions) -> Result<Game, ParseError> {
    match words[..] {
        [only] => Ok(Reading::of_words(only, conventions)?.game),
        _ if shape.len() <= 1 && words.iter().all(|word| is_one_move(word, conventions.rules)) => {
            Ok(Reading::of_words(&words.join(" "), conventions)?.game)
        }
        _ => Err(ParseErrorKind::Ambiguous
            .error(format!("it is not one board or one game, but a list of {} items", shape[0]))),
    }
}

/// Whether a list is one board or one game, legal or not, and so no list of positions.
pub fn is_one_position(list: &str, rules: Rules) -> bool {
    Array::read(list).is_some_and(|array| {
        let is_game = array.shape.len() <= 1 && array.words.iter().all(|word| is_one_move(word, rules));
        is_game || Discs::of_list(&array, rules).is_some()
    })
}

impl Game {
    /// Reads a move list such as `4453`, `4 4 5 3`, `[4, 4, 5, 3]` or `ddec`; `startpos` or a FEN, either of which may be
    /// followed by `moves` and a list; a link with `?pos=4453`; one game in PGN; or a board's cells, as a list or a drawing.
    ///
    /// `rules` apply where the text names none. A FEN or a drawing brings its own board.
    pub fn parse(rules: Rules, text: &str) -> Result<Game, ParseError> {
        Game::read(text, &Conventions::plain(rules))
    }

    /// Reads a position that stands alone, with no others to show how its cells are meant.
    #[doc(hidden)]
    pub fn read(text: &str, conventions: &Conventions) -> Result<Game, ParseError> {
        match Reading::of(text, conventions)? {
            Reading { game, form: Form::Cells(Opener::Unexpected) } => {
                Err(ParseErrorKind::WrongCounts.error(as_if_one_began(game.state())))
            }
            Reading { game, .. } => Ok(game),
        }
    }
}
