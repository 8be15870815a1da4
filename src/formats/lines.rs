//! Lines with no header: each begins with its position, and scores may follow.

use anyhow::Result;

use super::TextFile;
use super::cells::{Symbol, is_frame, is_list_of_cells, read_grid, read_list, read_row};
use super::entry::{CellOrder, Claims, Entry, ReadOptions, Scores, read_move_scores, read_score};
use super::fields::{Field, MAX_COLUMNS, split_fields};
use super::position_text::{has_exponent, is_digits, is_word, read_position};
use crate::rules::pgn::begins_pgn;
use crate::rules::{Player, State, is_single_move, quoted};

const ADD_A_HEADER: &str = "put a header such as id,position above the rows";

pub(super) struct Lines {
    pub file: TextFile,
    /// What the next line would begin with, if the lines were numbered.
    next_number: Option<u64>,
    /// From a title that may be a header with spaces: how many words it has, and which of them names the position.
    pub worded_header: Option<(usize, usize)>,
}

impl Lines {
    pub fn new(file: TextFile, worded_header: Option<(usize, usize)>) -> Lines {
        Lines { file, next_number: None, worded_header }
    }

    /// `None` for a line that holds no position.
    pub fn read(&mut self, line: &str, options: ReadOptions) -> Result<Option<Entry>> {
        let fields = split_fields(line);
        if fields.is_empty() || (is_frame(line) && self.is_above_grid(line)?) {
            return Ok(None);
        }
        if fields.len() > MAX_COLUMNS {
            return Ok(Some(Entry::failed(format!("the line has more than {MAX_COLUMNS} fields"))));
        }
        let entry = self.read_fields(&fields, options);
        if entry.game.is_err()
            && let Some(top) = read_row(line)
            && let Some(state) = read_grid(top, &mut self.file, options)?
        {
            return Ok(Some(Entry::of_board(state, options).claiming(options, |_| Ok(Claims::default()))));
        }
        Ok(Some(entry))
    }

    /// The names of the columns are also a move list, so they count as a frame only where a grid follows.
    fn is_above_grid(&mut self, line: &str) -> Result<bool> {
        let mut is_grid = !line.contains(char::is_alphanumeric);
        if !is_grid && self.file.is_ready() {
            let starts_grid = |next: &str| {
                read_row(next).map_or_else(
                    || is_frame(next) && !next.contains(char::is_alphanumeric),
                    |row| row.contains(&Symbol::Empty) && (next.contains(' ') || !is_digits(next)),
                )
            };
            self.file.next_if(|next| {
                is_grid = starts_grid(next);
                None::<()>
            })?;
        }
        Ok(is_grid)
    }

    fn read_fields(&mut self, all: &[Field], options: ReadOptions) -> Entry {
        let number = all[0].text.parse::<u64>().ok();
        let is_in_turn = number.is_some_and(|number| self.next_number.map_or(number <= 1, |next| number == next));
        self.next_number = Some(number.map_or(u64::MAX, |number| number.saturating_add(1)));
        let is_position = |field: &Field| read_position(field.text, options).game.is_ok();
        let start = match self.worded_header {
            Some((count, column)) if all.len() == count && column > 0 && is_position(&all[column]) => {
                if !is_in_turn && is_position(&all[0]) {
                    return Entry::new(
                        all[0].text,
                        Err("two fields could be the position; separate the header's names with commas or tabs"
                            .to_owned()),
                    );
                }
                column
            }
            _ => leading_fields(all, options),
        };
        let fields = &all[start..];
        let (mut entry, length) = read_cells(fields, is_in_turn, options).unwrap_or_else(|| {
            let (length, doubt) = position_length(fields, options);
            let entry =
                read_position(&fields[..length].iter().map(|field| field.text).collect::<Vec<_>>().join(" "), options);
            let doubt = doubt.or_else(|| {
                (start == 0 && length == 1).then(|| misplaced(fields, is_in_turn, entry.game.is_ok(), options))?
            });
            (Entry { game: doubt.map_or(entry.game, Err), ..entry }, length)
        });
        if options.keeps_fields {
            let others = all.iter().enumerate().filter(|(index, _)| !(start..start + length).contains(index));
            entry.fields =
                others.zip(2..).map(|((_, field), number)| (format!("field{number}"), field.text.into())).collect();
        }
        let after: Vec<&str> = fields[length..].iter().map(|field| field.text).collect();
        entry.claiming(options, |state| match after.first().and_then(|word| read_result(word, state)) {
            Some(result) if length > 3 * options.rules.shape().1 => {
                Ok(Claims { result: Some(result), ..Claims::default() })
            }
            _ => unnamed_claims(&after, state, options),
        })
    }
}

/// How many fields come before the position: empty ones, the word `position`, and a row's number such as `3.` or `3)`.
fn leading_fields(fields: &[Field], options: ReadOptions) -> usize {
    let is_row_number = |field: &Field| field.text.strip_suffix(['.', ')', ':']).is_some_and(is_digits);
    let is_numbered = fields.len() > 1 && is_row_number(&fields[0]) && !is_move_text(fields, options);
    let skipped = fields
        .iter()
        .skip(is_numbered.into())
        .take_while(|field| field.text.is_empty() || is_word(field.text, &["position"]));
    (usize::from(is_numbered) + skipped.count()).min(fields.len() - 1)
}

/// Whether the moves are numbered, as in `1. d1 d2 2. e1`.
fn is_move_text(fields: &[Field], options: ReadOptions) -> bool {
    fields[0].text.starts_with("1.")
        && begins_pgn(&fields.iter().take(5).map(|field| field.text).collect::<Vec<_>>().join(" "), options.rules)
}

/// A board whose cells are fields of their own, and how many fields that takes.
fn read_cells(fields: &[Field], is_in_turn: bool, options: ReadOptions) -> Option<(Entry, usize)> {
    let symbols: Vec<Symbol> = fields.iter().map_while(|field| Symbol::read(field.text)).collect();
    let cells = options.rules.shape().0 * options.rules.shape().1;
    if !is_list_of_cells(symbols.len(), options.rules) {
        return None;
    }
    // John Tromp's data set, in the UCI repository, is known by its blanks and its last field.
    let is_tromps = fields.get(cells).is_some_and(|last| is_word(last.text, &RESULTS))
        && fields.iter().any(|field| field.text == "b");
    let order = is_tromps.then_some(CellOrder::Columns);
    let most_scores = if options.scores == Scores::OfMoves { options.rules.move_count() } else { 1 };
    let length = if (cells..=cells + most_scores).contains(&symbols.len()) { cells } else { symbols.len() };
    let mut state = read_list(&symbols[..length], order, options);
    if is_in_turn && options.scores == Scores::None && symbols.len() == cells + 1 {
        let after_number = read_list(&symbols[1..], order, options);
        if after_number.is_ok() && after_number != state {
            state = Err(format!(
                "the first of these {} fields could be a row's number, or the last a score; put a header such as a1,a2,... above the rows",
                cells + 1
            ));
        }
    }
    Some((Entry::of_board(state, options), length))
}

/// Why the first field may not be the position, if a later one looks more like it.
fn misplaced(fields: &[Field], is_in_turn: bool, is_legal: bool, options: ReadOptions) -> Option<String> {
    let first = fields[0].text;
    let has_score = fields.get(1).is_some_and(|second| read_score(second.text).is_ok_and(|score| score.abs() < 22));
    let is_rival = |&(index, field): &(usize, &Field)| {
        let (text, is_score) = (field.text, index == 1 && has_score);
        let is_long = text.len() > first.len()
            && (text.len() >= 3 && is_digits(text)
                || text.len() == 2 && is_digits(text) && !is_score
                || text.contains('/')
                || field.is_quoted && text.len() >= 3);
        let is_trusted =
            has_score && (fields[0].separator == ' ' && !is_score || is_score && options.scores != Scores::None);
        let is_likely = if is_legal {
            is_in_turn && text.len() >= 2 || is_long && (index == 1 || first.len() <= 2)
        } else {
            text.len() >= 3
        };
        is_likely && !(is_legal && is_trusted) && read_position(text, options).game.is_ok()
    };
    let (_, rival) = fields.iter().enumerate().skip(1).take(32).find(is_rival)?;
    Some(format!(
        "{} could be a row's number or name, and {} the position; {ADD_A_HEADER}",
        quoted(first),
        quoted(rival.text)
    ))
}

/// How many fields the position takes, and why that is in doubt, if it is.
fn position_length(fields: &[Field], options: ReadOptions) -> (usize, Option<String>) {
    let (rules, has_scores, separator) = (options.rules, options.scores != Scores::None, fields[0].separator);
    let run = 1 + fields.iter().take_while(|field| field.separator == separator && separator != '\n').count();
    let run = &fields[..if fields[0].is_quoted { 1 } else { run }];
    let scores_at_end = match options.scores {
        _ if run.len() < fields.len() => 0,
        Scores::OfMoves
            if run.len() > rules.move_count()
                && run
                    .iter()
                    .rev()
                    .take(rules.move_count())
                    .all(|field| field.text == "-" || read_score(field.text).is_ok()) =>
        {
            rules.move_count()
        }
        scores => usize::from(scores != Scores::None && run.len() > 1),
    };
    if is_move_text(run, options) {
        return (run.len() - scores_at_end, None);
    }
    if run[0].text.contains('/') || is_word(run[0].text, &["fen", "startpos", "moves"]) {
        return if separator == ' ' && !run[0].text.contains("pos=") {
            worded_length(run, scores_at_end, options)
        } else {
            (1, None)
        };
    }
    let singles = run[..run.len() - if scores_at_end > 1 { scores_at_end } else { 0 }]
        .iter()
        .take_while(|field| is_single_move(field.text, rules))
        .count();
    let next = run.get(singles.max(1)).filter(|_| scores_at_end <= 1).map_or("", |field| field.text);
    let could_be_move = |text: &str| rules.start().read_move(text, options.numbering).is_ok();
    match singles {
        0 | 1 if run[0].text.len() <= 3 && is_digits(run[0].text) && next.len() == 3 && is_digits(next) => (
            2,
            Some(format!(
                "the digits look grouped in thousands, or the first field is a row's number; format the column as text, or {ADD_A_HEADER}"
            )),
        ),
        0 | 1 if separator == ',' && has_exponent(next) => (2, None),
        0 | 1 => (1, None),
        2 if !is_digits(run[1].text) || (run.len() == 2 && fields.len() > 2) || scores_at_end > 1 => (2, None),
        2 if has_scores || !could_be_move(run[1].text) => (1, None),
        2 => (
            2,
            Some(
                "this could be two moves, or a position and its score; write the moves together, or use --check"
                    .to_owned(),
            ),
        ),
        _ if is_digits(next) => {
            (singles, Some(format!("{} could be more moves, or a score; write the moves together", quoted(next))))
        }
        _ => (singles, None),
    }
}

/// The length of `startpos` or a FEN, with the moves after it.
fn worded_length(run: &[Field], scores_at_end: usize, options: ReadOptions) -> (usize, Option<String>) {
    if run.iter().any(|field| is_word(field.text, &["moves"])) {
        return (run.len() - scores_at_end, None);
    }
    let mut length = (1 + usize::from(is_word(run[0].text, &["fen"]))).min(run.len());
    let mut take = |count: usize, accepts: fn(&str) -> bool| {
        let found = run[length..].iter().take(count).filter(|field| accepts(field.text)).count() == count;
        length += if found { count } else { 0 };
        found
    };
    let is_fen = !is_word(run[0].text, &["startpos"]);
    if is_fen {
        take(1, |text| text.len() == 1 && text != "-" && !is_digits(text));
        let has_counters = scores_at_end <= 1 && take(2, |text| text == "-");
        if has_counters {
            take(2, is_digits);
        }
        take(1, |text| text.len() == 2 && text.starts_with('c') && text.ends_with(['3', '5', '6', '7', '8']));
        if !has_counters && length + 1 + scores_at_end == run.len() && run[length].text.len() <= 2 {
            length += usize::from(is_digits(run[length].text));
        }
    }
    let rest = run.get(length..run.len() - scores_at_end).unwrap_or_default();
    let are_scores = rest
        .iter()
        .any(|field| field.text.starts_with(['-', '−']) || field.text == "0" && options.numbering as usize == 1);
    let is_moves = |field: &&Field| {
        is_digits(field.text)
            || is_single_move(field.text, options.rules)
            || read_position(field.text, options).game.is_ok()
    };
    match rest.iter().take_while(is_moves).count() {
        moves if moves == 0 || are_scores => (length, None),
        // What `solve` itself prints for the empty board.
        1 if !is_fen && rest[0].text == "1" => (length, None),
        1 if is_fen && is_digits(rest[0].text) && rest[0].text.len() <= 2 => (length, None),
        moves if !is_fen && (moves > 1 || rest[0].text.len() > 1 || !is_digits(rest[0].text)) => (length + moves, None),
        _ => (
            length,
            Some(format!(
                "{} could be moves, or a score; write the word moves before them, or use --check",
                quoted(rest[0].text)
            )),
        ),
    }
}

const RESULTS: [&str; 3] = ["loss", "draw", "win"];

/// A word that is for the first player, as a result for the side to move.
pub(super) fn read_result(word: &str, state: &State) -> Option<i32> {
    let for_first = RESULTS.iter().position(|result| result.eq_ignore_ascii_case(word))? as i32 - 1;
    Some(if state.side_to_move() == Player::First { for_first } else { -for_first })
}

/// The scores among the fields that follow a position.
pub(super) fn unnamed_claims(fields: &[&str], state: &State, options: ReadOptions) -> Result<Claims, String> {
    let numbers = fields.iter().take_while(|text| matches!(**text, "" | "-") || read_score(text).is_ok()).count();
    let filled: Vec<&str> = fields.iter().copied().filter(|text| !text.is_empty()).collect();
    match filled.first() {
        Some(list) if list.starts_with('[') => {
            let moves = read_move_scores(list.trim_matches(['[', ']']).split(',').map(str::trim), state)?;
            Ok(Claims { moves: Some(moves), ..Claims::default() })
        }
        Some(_) if options.scores == Scores::OfMoves && numbers > 1 && filled.len() > 1 => {
            Ok(Claims { moves: Some(read_move_scores(fields[..numbers].iter().copied(), state)?), ..Claims::default() })
        }
        first => Ok(Claims { score: first.map(|text| read_score(text)).transpose()?, ..Claims::default() }),
    }
}
