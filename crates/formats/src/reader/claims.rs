//! What a row claims besides its position: scores to check, and for a review its players or the move that was chosen.

use fourline_core::text::{Numbering, quoted, whole_number};
use fourline_core::{Game, Outcome, Player, State};

use super::fields::{Field, items, split, unquoted};
use super::header::Role;
use super::row::Row;
use crate::entry::check_result;
use crate::{Claims, Details, Entry, ReadOptions, Scores};

/// For the first player.
pub(super) const RESULTS: [&str; 3] = ["loss", "draw", "win"];
const NO_SCORE: &str = "there is no score after the position";

fn read_score(text: &str) -> Result<i32, String> {
    let score = whole_number(unquoted(text.split('#').next().unwrap_or(text).trim()));
    score
        .and_then(|score| score.try_into().ok())
        .ok_or_else(|| format!("the score {} is not a whole number", quoted(text)))
}

/// For a full column, Kaggle's data sets write -99, our arrays -128 and Pons's solver -1000.
fn read_move_scores(fields: &[Field], state: &State) -> Result<Option<Vec<Option<i32>>>, String> {
    let read = |field: &Field| match field.text == "-" || field.is_missing() {
        true => Ok(None),
        false => read_score(&field.text).map(|score| Some(score).filter(|score| ![-99, -128, -1000].contains(score))),
    };
    let scores: Vec<Option<i32>> = fields.iter().map(read).collect::<Result<_, _>>()?;
    let (count, wanted) = (scores.len(), state.rules().move_count());
    if count == wanted { Ok(Some(scores)) } else { Err(format!("there are {count} scores for {wanted} moves")) }
}

fn read_listed_scores(list: &str, state: &State) -> Result<Option<Vec<Option<i32>>>, String> {
    read_move_scores(&items(list).unwrap_or_else(|| split(list)), state)
}

/// Adds the scores under their names, or else those that follow the position, which ends before the field `end`.
pub(super) fn of_row(mut entry: Entry, row: Row, end: usize, options: &ReadOptions) -> Entry {
    let Ok(game) = &entry.game else { return entry };
    let has_names = row.header.is_some_and(|header| row.is_json || header.fields_of(Role::Score).next().is_some());
    let claims = named(row, game.state(), options).and_then(|claims| match claims == Claims::default() {
        true if has_names => Err(NO_SCORE.to_owned()),
        true => following(&row.fields[end..], end, game.state(), options),
        false => Ok(claims),
    });
    match claims {
        Ok(claims) => entry.claims = claims,
        Err(cause) => entry.game = Err(cause),
    }
    entry
}

/// A game in PGN has no score to check.
pub(super) fn of_game(entry: Entry, options: &ReadOptions) -> Entry {
    if options.scores == Scores::None { entry } else { of_row(entry, Row::unnamed(&[]), 0, options) }
}

fn named(row: Row, state: &State, options: &ReadOptions) -> Result<Claims, String> {
    let score = row.value(Role::Score).map(read_score).transpose()?;
    let moves = match (row.value(Role::MoveScores), row.header.and_then(|header| header.move_scores.clone())) {
        _ if options.scores != Scores::OfMoves && score.is_some() => None,
        (Some(list), _) => read_listed_scores(list, state)?,
        (None, Some(range)) => read_move_scores(row.fields.get(range).unwrap_or_default(), state)?,
        (None, None) => None,
    };
    Ok(Claims { score, result: None, moves })
}

fn following(fields: &[Field], end: usize, state: &State, options: &ReadOptions) -> Result<Claims, String> {
    let first = fields.iter().find(|field| !field.text.is_empty()).ok_or(NO_SCORE)?;
    let is_number = |field: &&Field| field.text == "-" || field.is_missing() || read_score(&field.text).is_ok();
    let mut numbers: Vec<Field> = fields.iter().take_while(is_number).cloned().collect();
    let has_several = numbers.iter().filter(|field| !field.text.is_empty()).nth(1).is_some();
    let wanted = state.rules().move_count();
    let mut claims = Claims::default();
    if let Some(index) = RESULTS.iter().position(|word| first.is_any(&[word])).filter(|_| end >= options.cell_count()) {
        claims.result = Some((index as i32 - 1) * if state.side_to_move() == Player::First { 1 } else { -1 });
    } else if first.text.starts_with('[') {
        claims.moves = read_listed_scores(&first.text, state)?;
    } else if has_several && (options.scores == Scores::OfMoves || numbers.len() == wanted) {
        // A line that ends with a separator has no field after it.
        let ends_with_separator = fields.last().is_some_and(|last| !['\n', ' '].contains(&last.separator));
        numbers.extend((numbers.len() + 1 == wanted && ends_with_separator).then(|| Field::bare("")));
        claims.moves = read_move_scores(&numbers, state)?;
    } else {
        claims.score = Some(read_score(&first.text)?);
    }
    Ok(claims)
}

/// Adds what a review wants to know: the players and the result, or the move that an agent chose.
pub(super) fn with_details(mut entry: Entry, row: Row, numbering: Numbering) -> Entry {
    let Ok(game) = &entry.game else { return entry };
    let choice = row.value(Role::Choice).map(|word| (word, numbering));
    let has_choices =
        row.header.is_some_and(|it| it.fields_of(Role::Choice).chain(it.fields_of(Role::Action)).next().is_some());
    let completed = match choice.or(row.value(Role::Action).map(|word| (word, Numbering::FromZero))) {
        Some((word, numbering)) => with_choice(game, row, word, numbering),
        None if has_choices => Err("the chosen move is missing".to_owned()),
        None => whole_game(game, row).map(|details| (game.clone(), details)),
    };
    match completed {
        Ok((game, details)) => (entry.game, entry.details) = (Ok(game), Some(details.into())),
        Err(cause) => entry.game = Err(cause),
    }
    entry
}

fn with_choice(game: &Game, row: Row, word: &str, numbering: Numbering) -> Result<(Game, Details), String> {
    let number = whole_number(word).map(|number| number.to_string());
    let (choice, _) = game.state().read_move(number.as_deref().unwrap_or(word), numbering).map_err(|cause| {
        let is_zero = number.as_deref() == Some("0") && numbering == Numbering::FromOne;
        let advice = if is_zero { "; if only the chosen moves count from 0, name their column action" } else { "" };
        format!("the chosen move {}: {cause}{advice}", quoted(word))
    })?;
    let name = row.value(Role::Agent).unwrap_or("agent").to_owned();
    let game = Game::from_moves(game.state(), [choice]).map_err(|error| error.to_string())?;
    Ok((game, Details { players: Some([name.clone(), name]), ..Details::default() }))
}

fn whole_game(game: &Game, row: Row) -> Result<Details, String> {
    let outcomes = [Outcome::Win(Player::First), Outcome::Win(Player::Second), Outcome::Draw];
    let outcome = row.value(Role::Result).and_then(|word| outcomes.into_iter().find(|outcome| outcome.word() == word));
    check_result(game, outcome)?;
    let opening_plies = row.value(Role::OpeningPlies).and_then(whole_number).and_then(|plies| plies.try_into().ok());
    Ok(Details {
        players: row
            .value(Role::FirstPlayer)
            .zip(row.value(Role::SecondPlayer))
            .map(|(one, two)| [one.into(), two.into()]),
        ending: outcome.map(|outcome| (outcome, row.value(Role::Reason).unwrap_or_default().to_owned())),
        opening_plies: opening_plies.unwrap_or(0),
        ..Details::default()
    })
}
