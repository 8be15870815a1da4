//! All that commands can change.

use fourline_core::text::quoted;

use super::rule_options::RuleOptions;
use super::{Closer, Dialect};
use crate::{BoardSize, BookError, Engine, Game, Notation, Rules};

#[derive(Debug)]
pub(super) struct Setup {
    pub engine: Engine,
    /// Call [`Setup::start_game`] after changing them.
    pub rule_options: RuleOptions,
    /// What `startpos` means. While the options name no rules, these are the last that they did name, and are not played.
    pub rules: Rules,
    /// `None` follows the dialect.
    pub notation: Option<Notation>,
    pub dialect: Dialect,
    /// Whether `bestmove` names the reply that it expects.
    pub ponders: bool,
    pub book_file: Option<BookOption>,
    /// `None` after a refused position, and while the options name no rules.
    pub game: Option<Game>,
    pub closer: Closer,
}

/// What is remembered of the option `BookFile`, whose board may be set after it.
#[derive(Debug)]
pub(super) struct BookOption {
    path: String,
    size: BoardSize,
    /// The board that the client has been told it does not fit.
    reported_for: Option<BoardSize>,
}

impl BookOption {
    pub fn new(path: &str, size: BoardSize) -> BookOption {
        BookOption { path: path.to_owned(), size, reported_for: None }
    }
}

impl Setup {
    pub fn new(engine: Engine, rules: Rules) -> Setup {
        Setup {
            engine,
            rule_options: RuleOptions::new(rules),
            rules,
            notation: None,
            dialect: Dialect::Plain,
            ponders: false,
            book_file: None,
            game: Some(Game::new(rules)),
            closer: Closer::default(),
        }
    }

    /// Sets up the empty board of the rules that the options name.
    pub fn start_game(&mut self) {
        let rules = self.rule_options.rules().ok();
        self.rules = rules.unwrap_or(self.rules);
        self.game = rules.map(Game::new);
    }

    pub fn why_no_game(&self) -> String {
        let refused = || "there is no position, because the last one was refused".to_owned();
        self.rule_options.rules().err().unwrap_or_else(refused)
    }

    /// Says, once, that the book serves neither the board of the options nor the position.
    pub fn take_book_complaint(&mut self) -> Option<String> {
        let book = self.book_file.as_mut()?;
        let wanted = self.rule_options.rules().ok()?.size()?;
        let in_play = self.game.as_ref().and_then(|game| game.state().rules().size());
        if book.size == wanted || Some(book.size) == in_play || book.reported_for.replace(wanted) == Some(wanted) {
            return None;
        }
        let cause = BookError::WrongBoard { book: book.size, wanted };
        Some(format!("BookFile: cannot use {}: {cause}", quoted(&book.path)))
    }
}
