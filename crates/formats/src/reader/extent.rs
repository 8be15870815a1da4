//! Where a position ends, when it takes several fields and scores may follow it.

use fourline_core::Rules;
use fourline_core::text::{Symbol, is_digits, is_list_of_cells, is_one_move, whole_number};

use super::fields::Field;
use crate::{ReadOptions, Scores};

pub(super) fn could_be_score(text: &str, rules: Rules) -> bool {
    let (width, height) = rules.shape();
    whole_number(text).is_some_and(|score| score.unsigned_abs() as usize <= (width * height).div_ceil(2))
}

pub(super) fn leading_cells(fields: &[Field]) -> usize {
    fields.iter().take_while(|field| Symbol::read(&field.text).is_some()).count()
}

/// How many of these fields the position at their start takes. The first of these forms that fits decides: cells;
/// `startpos` or a FEN, with its moves; moves that are fields of their own; one field.
pub(super) fn extent(fields: &[Field], options: &ReadOptions) -> usize {
    let rules = options.rules();
    let move_scores = if ends_with_move_scores(fields, options) { rules.move_count() } else { 0 };
    let cells = leading_cells(fields);
    if is_list_of_cells(cells, rules) && fields.len() != 1 + move_scores {
        // A score or a label may look like a cell too. With more than that, it is a board of another size.
        let wanted = options.cell_count();
        return if (wanted..=wanted + move_scores.max(2)).contains(&cells) { wanted } else { cells };
    }
    let fields = &fields[..fields.len() - move_scores];
    let first = &fields[0];
    let is_fen = first.text.contains('/') && !first.text.contains('?');
    if !first.is_quoted && (is_fen || first.is_any(&["fen", "startpos", "moves"])) {
        return worded_length(fields, options.scores != Scores::None && move_scores == 0, rules);
    }
    let is_set_apart = |third: &Field| third.is_missing() || fields[1].separator != first.separator;
    match run_of_moves(fields, rules) {
        // Two numbers are a position and its score, unless padding or a score is set apart after them.
        2 if first.begins_with_digit() && move_scores == 0 && !fields.get(2).is_some_and(is_set_apart) => 1,
        moves => moves.max(1),
    }
}

/// Whether the row ends with a score for each move, which cannot all be more moves.
pub(super) fn ends_with_move_scores(fields: &[Field], options: &ReadOptions) -> bool {
    let rules = options.rules();
    let Some(([.., before], scores)) = fields.split_at_checked(fields.len().wrapping_sub(rules.move_count())) else {
        return false;
    };
    let is_unplayable = |field: &Field| field.text == "-" || field.text == "-99" || field.is_missing();
    let follows_moves = before.is_any(&["moves"]) || could_be_score(&before.text, rules);
    let has_no_move = scores[..scores.len() - 1].iter().any(|field| field.text.starts_with(['-', '−']))
        || scores[scores.len() - 1].text == "-";
    // A FEN's two dashes and two counters, and then its score.
    let is_fen_with_score = options.scores == Scores::Own
        && matches!(fields, [.., side, dash, _, _, _, _] if side.is_any(&["w", "b"]) && dash.text == "-");
    (options.scores == Scores::OfMoves || has_no_move || !follows_moves && !before.is_missing())
        && !is_fen_with_score
        && scores.iter().all(|field| is_unplayable(field) || could_be_score(&field.text, rules))
}

/// The single moves at the start that are written alike: with one separator, and all quoted or none.
pub(super) fn run_of_moves(fields: &[Field], rules: Rules) -> usize {
    let is_alike = |&(index, field): &(usize, &Field)| {
        let first = &fields[0];
        // One number after letters is a score, and more of them are moves in another notation.
        let is_score = !first.begins_with_digit() && field.begins_with_digit() && index + 1 == fields.len();
        let is_joined = index == 0 || fields[index - 1].separator == first.separator;
        is_joined
            && field.is_quoted == first.is_quoted
            && !is_score
            && !field.text.is_empty()
            && is_one_move(field.text.strip_suffix(",0").unwrap_or(&field.text), rules)
    };
    fields.iter().enumerate().take_while(is_alike).count()
}

/// The length of `startpos` or a FEN, with the moves after it.
fn worded_length(fields: &[Field], wants_score: bool, rules: Rules) -> usize {
    let fields = &fields[..(fields.len() - usize::from(wants_score)).max(1)];
    let is_at = |index: usize, words: &[&str]| fields.get(index).is_some_and(|field| field.is_any(words));
    let mut length = usize::from(is_at(0, &["fen"]));
    let has_fen = !is_at(length, &["startpos", "moves"]);
    length = (length + usize::from(!is_at(length, &["moves"]))).min(fields.len());
    if has_fen {
        length += usize::from(is_at(length, &["r", "y", "x", "o", "w", "b", "p"]));
        let counters = fields[length..].iter().take(4).take_while(|it| it.text == "-" || is_digits(&it.text)).count();
        let has_line_length = is_at(length + counters, &["c3", "c4", "c5", "c6", "c7", "c8"]);
        // Otherwise a lone number may as well be a score, and changes nothing.
        length += match counters {
            _ if has_line_length || is_at(length + counters, &["moves"]) => counters + usize::from(has_line_length),
            1 if wants_score => 1,
            2.. if is_at(length, &["-"]) => counters & !1,
            _ => 0,
        };
    }
    let has_keyword = is_at(length, &["moves"]);
    if !has_keyword && (has_fen || fields[length - 1].separator != ' ') {
        return length;
    }
    length += usize::from(has_keyword);
    let rest = &fields[length..];
    let is_word = |&(index, field): &(usize, &Field)| {
        !field.text.starts_with(['-', '−']) && (index == 0 || rest[index - 1].separator == ' ')
    };
    let moves = &rest[..rest.iter().enumerate().take_while(is_word).count().max(run_of_moves(rest, rules))];
    // As in the protocol, these are all moves, but for what `solve` prints: a number after `startpos`, after letters,
    // or after a FEN's packed moves.
    let ends_with_score = !wants_score
        && match moves {
            [only] => !has_keyword && could_be_score(&only.text, rules),
            [.., before, last] => {
                let is_packed = has_fen && moves.len() == 2 && before.text.len() > 1;
                (is_packed || !before.begins_with_digit()) && could_be_score(&last.text, rules)
            }
            [] => false,
        };
    length + moves.len() - usize::from(ends_with_score)
}
