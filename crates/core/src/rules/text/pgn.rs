//! Games from PGN.

use std::collections::BTreeMap;

use super::error::{ParseError, ParseErrorKind, syntax};
use super::notation::is_single_move;
use super::number::is_digits;
use super::pgn_tokens::{RESULTS, Token, Tokenizer};
pub use super::pgn_variations::Variations;
use super::{Conventions, Reading, quoted};
use crate::rules::{Game, Rules};

/// No game has more tags, or more words among its moves.
const MAX_ITEMS: usize = 512;
const MAX_COMMENT_BYTES: usize = 200;

pub struct PgnGame {
    /// By their names in lower case.
    pub tags: BTreeMap<String, String>,
    pub game: Game,
    /// The start of what is said after each move.
    pub comments: Vec<String>,
    pub variations: Variations,
}

enum Word {
    Number(String),
    /// A move, or a number that has no full stop.
    Bare(String, Asides),
}

/// What follows a move in braces, and in parentheses.
#[derive(Default)]
struct Asides {
    comment: String,
    variations: String,
}

/// The words of one game, which are not played yet.
#[derive(Default)]
pub struct PgnText {
    tags: BTreeMap<String, String>,
    /// The name and the value so far, between a tag's brackets.
    open_tag: Option<Vec<String>>,
    words: Vec<Word>,
    open_variations: usize,
    variations: Variations,
    fault: Option<String>,
}

/// Takes lines, and gives games.
#[derive(Default)]
pub struct PgnReader {
    tokenizer: Tokenizer,
    draft: PgnText,
    /// Each game that has ended.
    pub games: Vec<PgnText>,
}

/// Whether a line begins with `1.0` or `1.2e+01`, where `1.4` would be a move with its number.
fn begins_float(line: &str) -> bool {
    let decimals = line.strip_prefix("1.").unwrap_or_default();
    let exponent = decimals.trim_start_matches(|c: char| c.is_ascii_digit());
    decimals.starts_with('0') || exponent.starts_with("e+") || exponent.starts_with("E+")
}

/// Whether a line begins with a bracket, a name and a quote. A list has no name, or a comma after it.
pub fn begins_tag(line: &str) -> bool {
    let name = line.strip_prefix('[').and_then(|inside| inside.split_once('"')).map(|(name, _)| name.trim());
    name.is_some_and(|name| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// Whether a line in braces is an object of JSON's or Python's, and no comment.
fn is_object(line: &str) -> bool {
    line.strip_prefix('{').is_some_and(|inside| inside.trim_start().starts_with(['"', '\'', '}']))
}

/// Whether a text that begins with this line is PGN: a tag, a comment, or moves that are numbered in pairs.
pub fn begins_pgn(line: &str, rules: Rules) -> bool {
    if !line.starts_with(['[', '{', '%', ';', '1']) || is_digits(line) || begins_float(line) {
        return false;
    }
    let is_letter_move = |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@');
    match Tokenizer::default().split(line).as_deref() {
        Ok([Token::OpenTag, Token::Symbol(_), Token::Text(_), ..]) | Err(_) => begins_tag(line),
        Ok([] | [Token::Comment(_), ..]) => !line.starts_with(";;") && line != ";" && !is_object(line),
        Ok([Token::MoveNumber("1"), rest @ ..]) => {
            let moves = rest.iter().map_while(|token| if let Token::Symbol(word) = token { Some(*word) } else { None });
            let moves: Vec<&str> = moves.take_while(|word| !RESULTS.contains(word)).collect();
            moves.len() <= 2 && moves.iter().all(|word| is_single_move(word.trim_start_matches('@'), rules))
        }
        Ok([Token::Symbol("1"), Token::Symbol(first), Token::Symbol(second), Token::Symbol("2"), ..]) => {
            is_letter_move(first) && is_letter_move(second)
        }
        Ok([Token::Symbol("1"), Token::Symbol(first), ..]) => first.contains('@'),
        _ => false,
    }
}

/// Reads a text that holds one game.
pub(super) fn read_one_game(text: &str, conventions: &Conventions) -> Result<Game, ParseError> {
    let mut reader = PgnReader::default();
    text.lines().for_each(|line| reader.read_line(line));
    reader.finish();
    match &reader.games[..] {
        [only] => Ok(only.play(conventions)?.game),
        games => Err(ParseErrorKind::Ambiguous.error(format!("the PGN has {} games, not one", games.len()))),
    }
}

impl PgnReader {
    pub fn read_line(&mut self, line: &str) {
        // Otherwise a later game's comment would close this one, and the games between would vanish.
        if self.tokenizer.is_in_comment && line.starts_with("[Event \"") {
            self.finish();
        }
        match self.tokenizer.split(line) {
            Ok(tokens) => tokens.into_iter().for_each(|token| self.take(token)),
            Err(cause) => self.fail(cause),
        }
    }

    /// At the end of the text.
    pub fn finish(&mut self) {
        if std::mem::take(&mut self.tokenizer.is_in_comment) {
            self.fail("a comment is never closed");
        }
        if !self.draft.tags.is_empty()
            || !self.draft.words.is_empty()
            || self.draft.fault.is_some()
            || self.draft.open_tag.is_some()
        {
            self.end_game();
        }
    }

    fn fail(&mut self, cause: impl Into<String>) {
        self.draft.fault.get_or_insert(cause.into());
    }

    fn take(&mut self, token: Token) {
        let draft = &mut self.draft;
        if draft.tags.len().max(draft.words.len()) > MAX_ITEMS {
            (draft.tags, draft.words) = Default::default();
            return self.fail(format!("a game has more than {MAX_ITEMS} tags, or words among its moves"));
        }
        match (token, &mut draft.open_tag) {
            (Token::Symbol(name), Some(parts)) if parts.is_empty() => parts.push(name.to_ascii_lowercase()),
            (Token::Text(value), Some(parts)) if parts.len() == 1 => parts.push(value),
            (Token::CloseTag, Some(parts)) if parts.len() == 2 => {
                let value = parts.remove(1);
                let name = parts.remove(0);
                // A game with no moves and no result has ended when its tags come round again.
                if name == "event" && draft.tags.contains_key(&name) {
                    draft.open_tag = None;
                    self.end_game();
                }
                self.draft.open_tag = None;
                self.draft.tags.insert(name, value);
            }
            (Token::Comment(text), _) => {
                if let Some(Word::Bare(_, Asides { comment, .. })) =
                    draft.words.last_mut().filter(|_| draft.open_variations == 0)
                {
                    comment.extend(text.chars().take(MAX_COMMENT_BYTES.saturating_sub(comment.len())));
                }
            }
            (Token::OpenTag, None) => {
                if !draft.words.is_empty() {
                    self.end_game();
                }
                self.draft.open_tag = Some(Vec::new());
            }
            (_, Some(_)) | (Token::CloseTag | Token::Text(_), None) => {
                draft.open_tag = None;
                self.fail("a tag must be [Name \"value\"]");
            }
            (Token::CloseVariation, None) if draft.open_variations == 0 => self.fail("a ')' closes no variation"),
            (token, None) if draft.open_variations > 0 => draft.take_in_variation(&token),
            (token @ (Token::OpenVariation | Token::CloseVariation), None) => draft.take_in_variation(&token),
            (Token::Symbol(word), None) if RESULTS.contains(&word) => {
                draft.tags.entry("result".to_owned()).or_insert_with(|| word.to_owned());
                self.end_game();
            }
            (Token::Symbol(word), None) => draft.words.push(Word::Bare(word.to_owned(), Asides::default())),
            (Token::MoveNumber(number), None) => {
                let moves = draft.words.iter().filter(|word| matches!(word, Word::Bare(..))).count();
                if number == "1" && draft.tags.is_empty() && moves >= 2 {
                    self.end_game();
                }
                self.draft.words.push(Word::Number(number.to_owned()));
            }
        }
    }

    fn end_game(&mut self) {
        self.games.push(std::mem::take(&mut self.draft));
    }
}

impl PgnText {
    fn take_in_variation(&mut self, token: &Token) {
        match token {
            Token::OpenVariation => self.open_variations += 1,
            Token::CloseVariation => self.open_variations -= 1,
            _ => {}
        }
        if let Some(Word::Bare(_, asides)) = self.words.last_mut() {
            self.variations.note(token, &mut asides.variations);
        }
    }

    pub fn play(&self, conventions: &Conventions) -> Result<PgnGame, ParseError> {
        self.fault.clone().map(syntax).map_or(Ok(()), Err)?;
        if self.open_variations > 0 || self.open_tag.is_some() {
            let part = if self.open_variations > 0 { "variation" } else { "tag" };
            return Err(syntax(format!("a {part} is never closed")));
        }
        let mut game = self.start(conventions)?;
        let mut comments = Vec::new();
        let mut all_variations = self.variations.clone();
        let bare =
            || self.words.iter().filter_map(|word| if let Word::Bare(text, _) = word { Some(text) } else { None });
        let has_letters = bare().any(|text| text.contains(char::is_alphabetic));
        let counts_up = bare().step_by(3).zip(1..).all(|(text, number)| text.parse() == Ok(number));
        if !has_letters && counts_up && self.words.len() == bare().count() && self.words.len() > 4 {
            return Err(ParseErrorKind::Ambiguous
                .error("the move numbers cannot be told from the moves; give each a full stop"));
        }
        for word in &self.words {
            let number = ((game.state().plies() + u32::from(game.is_swapped())) / 2 + 1).to_string();
            match word {
                // With tags it is surely PGN, and after a FEN programs count in different ways.
                Word::Number(text) if *text != number && !self.tags.keys().any(|name| name != "result") => {
                    return Err(syntax(format!(
                        "move number {text} comes where {number} is due; if the lines are numbered games, take the numbers away"
                    )));
                }
                Word::Number(_) => {}
                Word::Bare(text, _)
                    if has_letters
                        && (*text == number || self.tags.contains_key("fen"))
                        && text.parse::<u8>().is_ok() => {}
                Word::Bare(text, Asides { comment, variations }) => {
                    game.play_text(text.strip_prefix('@').unwrap_or(text), conventions.numbering)?;
                    comments.resize(game.moves().len(), comment.trim().to_owned());
                    if !variations.is_empty() {
                        all_variations.placed.push((game.moves().len(), variations.clone()));
                    }
                }
            }
        }
        all_variations.numbering = conventions.numbering;
        all_variations.has_letters = has_letters;
        Ok(PgnGame { tags: self.tags.clone(), game, comments, variations: all_variations })
    }

    fn start(&self, conventions: &Conventions) -> Result<Game, ParseError> {
        let variant = |name: &String| {
            let found = Rules::named(name, conventions.rules.board());
            found.ok_or_else(|| syntax(format!("the variant {} is not cfour or tictactoe", quoted(name))))
        };
        let length =
            |text: &String| text.parse().map_err(|_| syntax(format!("Connect must be a number, not {}", quoted(text))));
        let connect = self.tags.get("connect").map(length).transpose()?;
        let Some(fen) = self.tags.get("fen") else {
            let board = self.tags.get("variant").map(variant).transpose()?;
            return Ok(Game::new(conventions.rules_for(board, connect)?));
        };
        self.tags.get("variant").map(variant).transpose()?;
        let suffix = connect.map_or(String::new(), |length| format!(" c{length}"));
        let game = Reading::of_words(&format!("fen {fen}{suffix}"), conventions)?.game;
        conventions.rules_for(Some(game.state().rules()), connect)?;
        Ok(game)
    }
}
