//! What a row adds for a review: its players and its result, or the move that an agent chose.

use fourline_core::text::number::whole_number;
use fourline_core::text::{Numbering, quoted};
use fourline_core::{Game, Outcome, Player};

use crate::entry::{Details, Entry, check_result};
use crate::header::Role;
use crate::row::Row;

pub(super) fn complete(entry: &mut Entry, row: &Row, numbering: Numbering) {
    let Ok(game) = &entry.game else { return };
    let choice = row.value(Role::Choice).map(|word| (word, numbering));
    let has_choices =
        row.header.as_ref().is_some_and(|header| header.field(Role::Choice).or(header.field(Role::Action)).is_some());
    let completed = match choice.or(row.value(Role::Action).map(|word| (word, Numbering::FromZero))) {
        Some((word, numbering)) => with_choice(game, row, word, numbering),
        None if has_choices => Err("the chosen move is missing".to_owned()),
        None => whole_game(game, row),
    };
    match completed {
        Ok((game, details)) => (entry.game, entry.details) = (Ok(game), Some(details.into())),
        Err(cause) => entry.game = Err(cause.into()),
    }
}

fn with_choice(game: &Game, row: &Row, word: &str, numbering: Numbering) -> Result<(Game, Details), String> {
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

fn whole_game(game: &Game, row: &Row) -> Result<(Game, Details), String> {
    let outcomes = [Outcome::Win(Player::First), Outcome::Win(Player::Second), Outcome::Draw];
    let outcome = row.value(Role::Result).and_then(|word| outcomes.into_iter().find(|outcome| outcome.word() == word));
    check_result(game, outcome)?;
    let opening_plies = row.value(Role::OpeningPlies).and_then(whole_number).and_then(|plies| plies.try_into().ok());
    let details = Details {
        players: row
            .value(Role::FirstPlayer)
            .zip(row.value(Role::SecondPlayer))
            .map(|(first, second)| [first.into(), second.into()]),
        ending: outcome.map(|outcome| (outcome, row.value(Role::Reason).unwrap_or_default().to_owned())),
        opening_plies: opening_plies.unwrap_or(0),
        ..Details::default()
    };
    Ok((game.clone(), details))
}
