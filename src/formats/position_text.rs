//! One position, from the text of a field that holds nothing else.

use super::cells::{Symbol, is_list_of_cells, read_list};
use super::entry::{Entry, ReadOptions, without_zero_decimals};
use crate::rules::{Game, Numbering, State};

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn has_exponent(text: &str) -> bool {
    text.split_once('+').is_some_and(|(number, exponent)| number.ends_with(['e', 'E']) && is_digits(exponent))
}

pub(super) fn is_word(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub(crate) fn read_position(text: &str, options: ReadOptions) -> Entry {
    let (rules, (width, height)) = (options.rules, options.rules.shape());
    if text.trim_matches([' ', ',', ';', '\t']).is_empty() {
        return Entry::failed("the position is missing; the empty board is startpos");
    }
    if text.len() == width * height + 1 && text.bytes().all(|byte| (b'0'..=b'2').contains(&byte)) {
        return Entry::of_board(State::from_cell_string(rules, text).map_err(|error| error.0), options);
    }
    if text.len() >= 3 * height
        && let Some(symbols) = Symbol::read_all(text).filter(|symbols| is_list_of_cells(symbols.len(), rules))
    {
        return Entry::of_board(read_list(&symbols, None, options), options);
    }
    if text.contains(['?', '[', '(', '{']) && !text.contains('/') || text.contains("pos=") || text.contains(". ") {
        let entry = Entry::of_game(read_moves(text, options), options);
        return if entry.game.is_ok() { entry } else { Entry { text: text.to_owned(), ..entry } };
    }
    let text = if is_digits(text) { text.to_owned() } else { tidied(text, options) };
    let game = read_moves(&text, options);
    Entry::new(text, game)
}

/// As it is shown in results: a list is packed into one word where that changes nothing.
fn tidied(text: &str, options: ReadOptions) -> String {
    let words: Vec<&str> = text.split([' ', ',', ';', '\t']).filter(|word| !word.is_empty()).collect();
    if text.contains('/') {
        return words.join(" ");
    }
    let is_packable = |word: &&str| word.len() == 1 && (options.rules.move_count() <= 9 || !is_digits(word));
    let separator = match words.iter().any(|word| is_word(word, &["startpos", "moves"])) {
        true => " ",
        false if words.iter().all(is_packable) => "",
        false => ",",
    };
    without_zero_decimals(&words.join(separator)).to_ascii_lowercase().replace("p@", "P@")
}

fn read_moves(text: &str, ReadOptions { rules, numbering, .. }: ReadOptions) -> Result<Game, String> {
    let counts_from_one = numbering == Numbering::FromOne;
    let is_rounded =
        is_digits(text) && text.len() > 16 && text[15..].bytes().all(|byte| byte == b'0') && counts_from_one;
    if is_rounded || has_exponent(text) {
        return Err("a spreadsheet has rounded the moves as if they were a number, and some are lost; format the column as text and enter them again".to_owned());
    }
    Game::read(rules, text, numbering).map_err(|error| {
        let would_do_from_zero = counts_from_one
            && (error.0.contains("'0'") || Game::read(rules, text, Numbering::FromZero).is_ok() && text.contains('0'));
        if would_do_from_zero { format!("{error} (if they count from 0, use --zero-based)") } else { error.0 }
    })
}
