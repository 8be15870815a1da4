//! The titles, the comments and the header above a file's first row.

use anyhow::{Result, ensure};
use fourline_core::text::grid::{GridLine, is_mostly_cells};
use fourline_core::text::items::{Item, Wrapping, is_comment, items, list_start, unquoted};
use fourline_core::text::pgn::begins_pgn;
use fourline_core::text::{Conventions, Reading, quoted};

use super::heading::Heading;
use super::lists::holds_nothing;
use super::table::split_line;
use crate::TextFile;
use crate::header::{Header, MAX_FIELDS, numbered_run};

/// More lines of prose than this are not a title.
const MAX_TITLE_LINES: usize = 10;
const DELIMITERS: [u8; 4] = *b"|\t;,";

pub(super) enum Kind {
    /// Lines, lists and JSON.
    Lists,
    /// With its delimiter.
    Table(u8),
    Pgn,
}

/// A line that may turn out to be the header.
struct Candidate {
    text: String,
    place: String,
    is_comment: bool,
}

/// Takes all that comes before the first row.
pub(super) fn read(file: &mut TextFile, conventions: &Conventions) -> Result<(Kind, Option<Heading>)> {
    let name = file.name().to_owned();
    // The signatures of archives and spreadsheets have these, and so has UTF-16 without its byte order mark.
    let is_binary = file.peek_line()?.is_some_and(|line| line.chars().take(16).any(|c| "\0\u{11}\u{1f}".contains(c)));
    ensure!(!is_binary, "{name} is not text; if it is a spreadsheet, an array or compressed, save it as CSV in UTF-8");

    let mut titles: Vec<Candidate> = Vec::new();
    let mut comment = None;
    let first_row = loop {
        let Some(line) = file.peek_line()?.map(str::to_owned) else {
            ensure!(titles.is_empty(), "{name} has no positions");
            return Ok((Kind::Lists, None));
        };
        let text = line.trim();
        let has_nothing = holds_nothing(text, &items(text));
        if is_sure_header(text, conventions)
            && let Some((delimiter, header)) = delimited(&line, conventions)
        {
            file.next_line()?;
            titles.iter().for_each(note_skipped);
            return Ok((Kind::Table(delimiter), Some(Heading::of_table(header))));
        }
        let is_title = !has_nothing && titles.len() < MAX_TITLE_LINES && is_title(text, conventions);
        if !has_nothing && !is_title {
            break line;
        }
        file.next_line()?;
        let candidate = |text: &str| Candidate { text: text.to_owned(), place: file.place(), is_comment: has_nothing };
        if is_title {
            titles.push(candidate(&line));
            comment = None;
        } else if let Some(words) = text.strip_prefix('#') {
            comment = Some(candidate(words.trim_start()));
        }
    };

    if begins_pgn(first_row.trim(), conventions.rules) && first_row.trim() != "{" || begins_comment(file)? {
        titles.iter().for_each(note_skipped);
        return Ok((Kind::Pgn, None));
    }
    // NumPy writes its header as a comment.
    let commented = comment.and_then(|comment| fit(&comment, &first_row, conventions));
    let found = commented.or_else(|| {
        titles
            .pop_if(|last| fit(last, &first_row, conventions).is_some())
            .and_then(|last| fit(&last, &first_row, conventions))
    });
    titles.iter().for_each(note_skipped);
    Ok(found.map_or((Kind::Lists, None), |(kind, heading)| (kind, Some(heading))))
}

fn note_skipped(title: &Candidate) {
    log::warn!("{}", skipped(title));
}

fn skipped(title: &Candidate) -> String {
    format!("{}: skipped {} as a title", title.place, quoted(title.text.trim()))
}

/// Whether a brace on a line of its own begins a comment of PGN, and no object.
fn begins_comment(file: &mut TextFile) -> Result<bool> {
    const REACH: usize = 4096;
    if file.peek_line()?.map(str::trim) != Some("{") {
        return Ok(false);
    }
    let after_brace =
        |file: &TextFile| file.ahead().split_once('{').and_then(|(_, rest)| rest.trim_start().chars().next());
    while after_brace(file).is_none() && file.ahead().len() < REACH && file.read_more()? {}
    Ok(after_brace(file).is_some_and(|next| !"\"}".contains(next)))
}

/// The names in a line that has a delimiter. That is the one which gives the most names.
fn delimited(line: &str, conventions: &Conventions) -> Option<(u8, Header)> {
    let with = |delimiter: u8| {
        let names = split_line(line, delimiter).into_iter().map(|name| unquoted(&name).to_owned());
        let names: Vec<String> = names.collect();
        (2..=MAX_FIELDS).contains(&names.len()).then(|| (delimiter, Header::new(names, conventions.rules)))
    };
    let headers = DELIMITERS.into_iter().filter(|&delimiter| line.contains(char::from(delimiter))).filter_map(with);
    headers.max_by_key(|(_, header)| (header.location.is_some(), header.names.len()))
}

/// Whether a delimited line names the position, so that it is the header whatever follows.
fn is_sure_header(line: &str, conventions: &Conventions) -> bool {
    let is_first_name_a_hash = line.strip_prefix('#').is_some_and(|rest| rest.starts_with(['|', '\t', ';', ',']));
    let is_data = list_start(line).is_some() || (is_comment(line) && !is_first_name_a_hash);
    let names_position = || delimited(line, conventions).is_some_and(|(_, header)| header.location.is_some());
    !is_data && names_position() && !is_command(line, conventions)
}

/// Whether a line such as `moves,4453` or `position startpos` holds a position, though it begins like a header.
fn is_command(line: &str, conventions: &Conventions) -> bool {
    let is_word = |item: &Item, words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(item.text));
    match &items(line)[..] {
        [first, second, ..] if is_word(first, &["position", "fen", "moves"]) => {
            let follows_space = first.separator == ' ';
            let is_position = second.text.contains(|c: char| c.is_ascii_digit()) && second.text.len() > 2;
            second.text.contains('/') && follows_space
                || is_word(second, &["startpos"])
                || follows_space && (is_word(second, &["fen"]) || is_mostly_moves(second.text, conventions))
                || is_position && Reading::of(second.text, conventions).is_ok()
        }
        _ => false,
    }
}

fn is_mostly_moves(word: &str, conventions: &Conventions) -> bool {
    // A header often begins with one of these, and no game that is typed does.
    if ["game", "date", "age"].iter().any(|name| word.to_lowercase().starts_with(name)) {
        return false;
    }
    let columns = || ('a'..).take(conventions.rules.shape().0);
    let is_move = |c: &char| c.is_ascii_digit() || columns().any(|column| c.eq_ignore_ascii_case(&column));
    4 * word.chars().filter(is_move).count() >= 3 * word.chars().count()
}

/// A title is prose or names. Nothing in it may be a position, even a mistyped one.
fn is_title(line: &str, conventions: &Conventions) -> bool {
    let all = items(line);
    let words: Vec<&Item> = all.iter().filter(|item| !item.text.is_empty()).collect();
    let Some(first) = words.first() else { return false };
    if are_numbered_names(&all, line, conventions) {
        return true;
    }
    let is_prose = |word: &str| {
        word.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().nth(1).is_some())
            && !is_mostly_moves(word, conventions)
    };
    // Such as `A list` or `Bad openings`, whose first word alone would be moves.
    let is_sentence = first.separator == ' '
        && (first.text == "a" || first.text.starts_with(char::is_uppercase))
        && !first.text.chars().skip(1).any(|c| c.is_uppercase() || c.is_ascii_digit())
        && words.get(1).is_some_and(|second| is_prose(second.text));
    // R calls the one column of a vector `x`.
    let is_lone_name = words.len() == 1 && first.wrapping == Wrapping::Quotes && first.text == "x";
    let begins_row = first.wrapping == Wrapping::Brackets && list_start(line) == Some(0)
        || first.text.starts_with(|c: char| c.is_ascii_digit() || "#%".contains(c))
        || first.text.contains('/') && !first.text.contains(' ')
        || strsim::damerau_levenshtein(&first.text.chars().take(12).collect::<String>().to_lowercase(), "startpos")
            <= 2;
    let has_position = words.iter().zip(&words[1..]).any(|(before, word)| {
        let is_set_apart = before.separator != ' ' || before.text.ends_with([':', '=']);
        let digits = word.text.bytes().filter(u8::is_ascii_digit).count();
        digits >= if is_set_apart { 2 } else { 3 } && Reading::of(word.text, conventions).is_ok()
    });
    let opens_list = line.contains("[[") || line.contains("([") || line.ends_with('[');
    let is_board = opens_list || is_mostly_cells(line) || GridLine::read(line).is_some();
    let is_position = has_position || is_command(line, conventions) || Reading::of(line, conventions).is_ok();
    is_lone_name || (is_prose(first.text) || is_sentence) && !begins_row && !is_board && !is_position
}

/// Whether a line is names such as `V1 V2`, or the `0,1,2` that pandas gives to columns with none.
fn are_numbered_names(all: &[Item], line: &str, conventions: &Conventions) -> bool {
    let has_index = all[0].text.is_empty();
    let names: Vec<String> = all.iter().filter(|item| !item.text.is_empty()).map(|item| item.text.to_owned()).collect();
    let is_stem = |stem: &str| stem.chars().all(|c| c.is_alphabetic() || "_-. ".contains(c));
    let is_run = !names.is_empty() && numbered_run(&names, names.len(), is_stem).is_some();
    let is_game = || Reading::of(line, conventions).is_ok();
    match names.first().map(String::as_str) {
        Some("0") => is_run && (has_index || names.len() > 1 && !is_game()),
        Some(first) => is_run && !first.starts_with(|c: char| c.is_ascii_digit()) && !is_game(),
        None => false,
    }
}

/// The line as a header, if the first row can be under it.
fn fit(candidate: &Candidate, first_row: &str, conventions: &Conventions) -> Option<(Kind, Heading)> {
    let note = (!candidate.is_comment).then(|| skipped(candidate));
    if let Some((delimiter, header)) = delimited(&candidate.text, conventions) {
        let is_wanted = !candidate.is_comment || header.location.is_some();
        let mut fields = split_line(first_row, delimiter);
        while fields.len() > header.names.len() && fields.pop_if(|field| field.is_empty()).is_some() {}
        if is_wanted && (header.named_length()..=header.names.len() + 1).contains(&fields.len()) && fields.len() > 1 {
            return Some((Kind::Table(delimiter), Heading::tentative(header, note)));
        }
    }
    let names = items(&candidate.text).iter().map(|item| item.text.to_owned()).take(MAX_FIELDS).collect();
    let header = Header::new(names, conventions.rules);
    let is_wanted = !candidate.is_comment || header.location.is_some();
    is_wanted.then(|| (Kind::Lists, Heading::tentative(header, note)))
}
