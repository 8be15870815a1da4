//! The scores that a row gives for its position.

use fourline_core::text::items::{items, list_items, unquoted};
use fourline_core::text::number::whole_number;
use fourline_core::text::quoted;
use fourline_core::{Player, State};

use super::Located;
use crate::entry::Claims;
use crate::header::Role;
use crate::options::{ReadOptions, Scores};
use crate::row::{Field, Origin, Row};

/// For the first player.
pub(super) const RESULTS: [&str; 3] = ["loss", "draw", "win"];

fn read_score(text: &str) -> Result<i32, String> {
    let number = unquoted(text.split('#').next().unwrap_or(text).trim());
    let score = whole_number(number).and_then(|score| i32::try_from(score).ok());
    score.ok_or_else(|| format!("the score {} is not a whole number", quoted(text)))
}

/// For a full column, Kaggle's data sets write -99, our arrays -128 and Pons's solver -1000.
fn read_move_scores<'a>(texts: impl Iterator<Item = &'a str>, state: &State) -> Result<Vec<Option<i32>>, String> {
    let read = |text: &str| match text {
        _ if text == "-" || Field::new(text, false).is_missing() => Ok(None),
        _ => read_score(text).map(|score| Some(score).filter(|score| ![-99, -128, -1000].contains(score))),
    };
    let scores: Vec<Option<i32>> = texts.map(read).collect::<Result<_, _>>()?;
    let wanted = state.rules().move_count();
    if scores.len() == wanted {
        Ok(scores)
    } else {
        Err(format!("there are {} scores for {wanted} moves", scores.len()))
    }
}

fn read_listed_scores(list: &str, state: &State) -> Result<Vec<Option<i32>>, String> {
    read_move_scores(list_items(list).unwrap_or_else(|| items(list)).iter().map(|item| item.text), state)
}

/// A word that is for the first player, as a result for the side to move.
fn read_result(word: &str, state: &State) -> Option<i32> {
    let for_first = RESULTS.iter().position(|result| result.eq_ignore_ascii_case(word))? as i32 - 1;
    Some(if state.side_to_move() == Player::First { for_first } else { -for_first })
}

/// The scores under their names, or else those that follow the position. It is an error if there are none.
pub(super) fn read(
    row: &Row,
    located: Option<&Located>,
    state: &State,
    options: &ReadOptions,
) -> Result<Claims, String> {
    let mut claims = read_named(row, state, options)?;
    let has_names = row.header.as_ref().is_some_and(|header| header.field(Role::Score).is_some());
    if let Some(located) =
        located.filter(|_| claims == Claims::default() && !has_names && !matches!(row.origin, Origin::Object))
    {
        claims = read_following(row.fields_in(located.end()..usize::MAX), located, state, options)?;
    }
    if claims == Claims::default() { Err("there is no score after the position".to_owned()) } else { Ok(claims) }
}

fn read_named(row: &Row, state: &State, options: &ReadOptions) -> Result<Claims, String> {
    let Some(header) = &row.header else { return Ok(Claims::default()) };
    let text = |role| {
        header
            .field(role)
            .and_then(|index| row.fields.get(index))
            .filter(|field| !field.is_missing())
            .map(|field| field.text.as_str())
    };
    let score = text(Role::Score).map(read_score).transpose()?;
    let moves = match (text(Role::MoveScores), &header.move_scores) {
        _ if options.scores != Scores::OfMoves && score.is_some() => None,
        (Some(list), _) => Some(read_listed_scores(list, state)?),
        (None, Some(range)) => {
            Some(read_move_scores(row.fields_in(range.clone()).iter().map(|field| field.text.as_str()), state)?)
        }
        (None, None) => None,
    };
    Ok(Claims { score, result: None, moves })
}

fn read_following(fields: &[Field], located: &Located, state: &State, options: &ReadOptions) -> Result<Claims, String> {
    let filled: Vec<&str> = fields.iter().map(|field| field.text.as_str()).filter(|text| !text.is_empty()).collect();
    let Some(&first) = filled.first() else { return Ok(Claims::default()) };
    let is_number = |field: &&Field| field.text == "-" || field.is_missing() || read_score(&field.text).is_ok();
    let mut numbers: Vec<&str> = fields.iter().take_while(is_number).map(|field| field.text.as_str()).collect();
    let wanted = state.rules().move_count();
    let is_board = located.fields.iter().map(|range| range.len()).sum::<usize>() > 3 * state.rules().shape().1;
    let mut claims = Claims::default();
    if let Some(result) = read_result(first, state).filter(|_| is_board) {
        claims.result = Some(result);
    } else if first.starts_with('[') {
        claims.moves = Some(read_listed_scores(first, state)?);
    } else if filled.len() > 1 && numbers.len() > 1 && (options.scores == Scores::OfMoves || numbers.len() == wanted) {
        // A line that ends with a separator has no field after it.
        if numbers.len() + 1 == wanted && fields.last().is_some_and(|last| last.separator != '\n') {
            numbers.push("");
        }
        claims.moves = Some(read_move_scores(numbers.into_iter(), state)?);
    } else {
        claims.score = Some(read_score(first)?);
    }
    Ok(claims)
}
