//! How many fields a position takes in a row that has no name for it. The first of these forms that fits decides:
//! cells; `startpos` or a FEN, with its moves; moves that are fields of their own; one field.

use std::ops::Range;

use fourline_core::Rules;
use fourline_core::text::number::{is_digits, whole_number};
use fourline_core::text::pgn::begins_pgn;
use fourline_core::text::symbols::Symbol;
use fourline_core::text::{CellOrder, Reading, is_list_of_cells, is_one_move};

use crate::options::{ReadOptions, Scores};
use crate::row::{Field, Origin, Row};

pub struct Extent {
    pub range: Range<usize>,
    pub doubt: Option<Doubt>,
}

/// Why the fields after the position could also belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// `4 1`
    TwoMoves,
    /// `4 4 5 12`
    MoreMoves,
    /// `startpos 4`
    MovesAfterStart,
    /// `4,4,,3`
    MissingMove,
}

type Length = (usize, Option<Doubt>);

pub(super) fn is_word(field: &Field, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(&field.text))
}

pub fn could_be_score(text: &str, rules: Rules) -> bool {
    let (width, height) = rules.shape();
    whole_number(text).is_some_and(|score| score.unsigned_abs() as usize <= (width * height).div_ceil(2))
}

fn is_number(field: &Field) -> bool {
    field.text.starts_with(|c: char| c.is_ascii_digit())
}

/// The fields that a board takes.
pub(super) fn cell_count(options: &ReadOptions) -> usize {
    let (width, height) = options.rules().shape();
    width * height * if options.conventions.cell_order == Some(CellOrder::Planes) { 2 } else { 1 }
}

pub(super) fn leading_cells(fields: &[Field]) -> usize {
    fields.iter().take_while(|field| Symbol::read(&field.text).is_some()).count()
}

/// The field after a row's labels: a column such as `id`, a number such as `12.`, or the word `position`.
pub(super) fn start_of(row: &Row, options: &ReadOptions) -> Option<usize> {
    let is_row_number = |field: &Field| field.text.strip_suffix(['.', ')', ':']).is_some_and(is_digits);
    let is_numbered = match &row.fields[..] {
        [first, second, ..] => {
            is_row_number(first) && !is_row_number(second) && !begins_pgn(&row.joined(0..5), options.rules())
        }
        _ => false,
    };
    let is_label = |index: usize| {
        let field = &row.fields[index];
        let is_named = row.header.as_ref().is_some_and(|header| header.has_role(index));
        let is_filler = row.header.is_none() && field.text.is_empty() || is_word(field, &["position"]);
        is_named || is_filler && index + 1 < row.fields.len()
    };
    (usize::from(is_numbered)..row.fields.len()).find(|&index| !is_label(index))
}

/// The position that begins at the field `start`, which the row must have.
pub fn extent(row: &Row, start: usize, options: &ReadOptions) -> Extent {
    let is_named = |index: &usize| row.header.as_ref().is_some_and(|header| header.has_role(*index));
    let end = (start + 1..row.fields.len()).find(is_named).unwrap_or(row.fields.len());
    let (length, doubt) = length(&row.fields[start..end], matches!(row.origin, Origin::List), options);
    Extent { range: start..start + length, doubt }
}

fn length(fields: &[Field], is_in_list: bool, options: &ReadOptions) -> Length {
    let rules = options.rules();
    if fields.len() == 1 {
        return (1, None);
    }
    let has_move_scores = ends_with_move_scores(fields, options);
    let cells = leading_cells(fields);
    if is_list_of_cells(cells, rules) && !(has_move_scores && fields.len() == 1 + rules.move_count()) {
        // A score may look like a cell too. With more than that, it is a board of another size.
        let most_scores = if options.scores == Scores::OfMoves { rules.move_count() } else { 1 };
        let fits = (cell_count(options)..=cell_count(options) + most_scores).contains(&cells);
        return (if fits { cell_count(options) } else { cells }, None);
    }
    let fields = &fields[..fields.len() - if has_move_scores { rules.move_count() } else { 0 }];
    let wants_score = options.scores != Scores::None && !has_move_scores;
    let first = &fields[0];
    if !first.is_quoted
        && (first.text.contains('/') && !first.text.contains('?') || is_word(first, &["fen", "startpos", "moves"]))
    {
        return worded_length(fields, wants_score, options);
    }
    if first.text.starts_with("1.") && !first.is_quoted && !is_one_move(&first.text, rules) || first.text == "1." {
        return (numbered_moves_length(fields, wants_score), None);
    }
    let moves = run_of_moves(fields, rules);
    let next = fields.get(moves).filter(|_| moves > 0 && fields[moves - 1].separator == first.separator);
    let is_move = |field: &Field| is_one_move(&field.text, rules);
    let is_gap = match next {
        Some(next) if next.is_missing() => fields[moves..].iter().any(is_move),
        Some(next) if !could_be_score(&next.text, rules) => {
            fields[moves..].windows(2).any(|pair| pair.iter().all(is_move))
        }
        _ => false,
    };
    let could_be_move = |field: &Field| rules.start().read_move(&field.text, options.conventions.numbering).is_ok();
    match moves {
        0 => (1, None),
        _ if is_gap && moves > 1 => (moves, Some(Doubt::MissingMove)),
        1 => (1, None),
        2 if !is_number(first) || has_move_scores || next.is_none() && fields.len() > 2 => (2, None),
        2 if next.is_some_and(Field::is_missing) => (2, None),
        2 if is_in_list && next.is_none() && !wants_score => (2, None),
        2 if wants_score
            || whole_number(&fields[1].text) == Some(0) && !could_be_move(&fields[1]) && next.is_none() =>
        {
            (1, None)
        }
        2 => (1, Some(Doubt::TwoMoves)),
        _ if next.is_some_and(|next| is_digits(&next.text)) && !wants_score && is_number(first) => {
            (moves, Some(Doubt::MoreMoves))
        }
        _ => (moves, None),
    }
}

/// Whether the row ends with a score for each move. They are known by a sign or a dash, unless they are asked for.
fn ends_with_move_scores(fields: &[Field], options: &ReadOptions) -> bool {
    let rules = options.rules();
    let Some(start) = fields.len().checked_sub(rules.move_count()).filter(|&start| start > 0) else { return false };
    if let [.., first, second, _, _, _] = fields
        && [first, second].iter().all(|field| field.text == "-")
        && options.scores == Scores::Own
    {
        // These are a FEN's two dashes and two counters, and then its score.
        return false;
    }
    let scores = &fields[start..];
    let is_unplayable = |field: &Field| field.text == "-" || field.text == "-99" || field.is_missing();
    let is_no_move = |field: &Field| field.text.starts_with(['-', '−']);
    let is_known = options.scores == Scores::OfMoves
        || scores[..scores.len() - 1].iter().any(is_no_move)
        || start == 1 && scores[scores.len() - 1].text == "-";
    is_known && scores.iter().all(|field| is_unplayable(field) || could_be_score(&field.text, rules))
}

/// The single moves at the start that are written alike: with one separator, all numbers or none, all quoted or none.
fn run_of_moves(fields: &[Field], rules: Rules) -> usize {
    let is_alike = |index: usize| {
        let first = &fields[0];
        let field = &fields[index];
        let is_joined = index == 0 || fields[index - 1].separator == first.separator;
        // One number after letters is a score, and more of them are moves in another notation.
        let is_score = !is_number(first) && is_number(field) && index + 1 == fields.len();
        is_joined
            && field.is_quoted == first.is_quoted
            && !is_score
            && !field.text.is_empty()
            && is_one_move(&field.text, rules)
    };
    (0..fields.len()).take_while(|&index| is_alike(index)).count()
}

/// `1. d1 d2 2. e1` runs to the end of its words.
fn numbered_moves_length(fields: &[Field], wants_score: bool) -> usize {
    let words = 1 + fields.iter().take_while(|field| field.separator == ' ').count().min(fields.len() - 1);
    if whole_number(&fields[0].text).is_some() && fields[0].text != "1." {
        return 1;
    }
    words - usize::from(wants_score && words == fields.len())
}

/// The length of `startpos` or a FEN, with the moves after it.
fn worded_length(fields: &[Field], wants_score: bool, options: &ReadOptions) -> Length {
    let rules = options.rules();
    let mut length = usize::from(is_word(&fields[0], &["fen"]));
    let is_start = fields.get(length).is_some_and(|field| is_word(field, &["startpos"]));
    if !is_word(&fields[0], &["moves"]) {
        length = (length + 1).min(fields.len());
        length += if is_start { 0 } else { fen_words(&fields[length..]) };
    }
    let rest = &fields[length..fields.len().saturating_sub(wants_score.into()).max(length)];
    if let [counter] = rest
        && !is_start
        && wants_score
        && could_be_score(&counter.text, rules)
        && is_digits(&counter.text)
    {
        return (length + 1, None);
    }
    if rest.first().is_some_and(|field| is_word(field, &["moves"])) {
        return (length + 1 + moves_after_keyword(&rest[1..], rules), None);
    }
    let is_moves = |field: &&Field| !field.is_missing() && Reading::of(&field.text, &options.conventions).is_ok();
    let is_joined = fields[length.max(1) - 1].separator == ' ';
    let moves = rest.iter().take_while(is_moves).count();
    let is_score =
        |count: usize| moves == count && rest[..count].iter().all(|field| could_be_score(&field.text, rules));
    match moves {
        _ if moves == 0 || !is_joined => (length, None),
        _ if !is_start && (is_score(1) || is_score(2) || is_score(rules.move_count())) => (length, None),
        // What `solve` prints for the empty 7x6 board.
        1 if rest[0].text == "1" => (length, None),
        _ if is_start && !is_score(1) && !is_score(rules.move_count()) => {
            (length + moves_after_keyword(rest, rules), None)
        }
        _ => (length, Some(Doubt::MovesAfterStart)),
    }
}

/// How many of these fields, which follow a FEN's rows, are its side to move, its counters and its length of line.
fn fen_words(fields: &[Field]) -> usize {
    let is_length =
        |field: &Field| field.text.strip_prefix('c').is_some_and(|length| length.len() == 1 && is_digits(length));
    let is_counter = |field: &Field| field.text == "-" || is_digits(&field.text);
    let side = usize::from(fields.first().is_some_and(|field| is_word(field, &["r", "y", "x", "o", "w", "b", "p"])));
    let counters = fields[side..].iter().take(4).take_while(|field| is_counter(field)).count();
    match fields.get(side + counters) {
        Some(next) if is_length(next) => side + counters + 1,
        Some(next) if is_word(next, &["moves"]) => side + counters,
        // Otherwise a lone number may as well be a score, and changes nothing.
        _ if counters >= 2 && fields[side].text == "-" => side + if counters == 4 { 4 } else { 2 },
        _ => side,
    }
}

/// Single moves run on, and packed ones are followed by no more that could be a score.
fn moves_after_keyword(fields: &[Field], rules: Rules) -> usize {
    let Some(first) = fields.first() else { return 0 };
    let singles = run_of_moves(fields, rules);
    let is_more = |pair: &[Field]| {
        let is_score = whole_number(&pair[1].text).is_some()
            && (could_be_score(&pair[1].text, rules) || singles > 0 && !is_digits(&pair[1].text));
        pair[0].separator == ' ' && !is_score && pair[1].text != "-"
    };
    let taken = singles.max(usize::from(!first.text.starts_with('-')));
    taken + fields[taken.max(1) - 1..].windows(2).take_while(|pair| taken > 0 && is_more(pair)).count()
}
