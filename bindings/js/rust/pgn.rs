//! A game as PGN.

use fourline::{Game, Outcome};
use fourline_formats::pgn::{Annotations, OPENING_COMMENT};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::common::Ending;
use crate::failure::Failure;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PgnQuery {
    game: String,
    players: Option<(String, String)>,
    date: Option<String>,
    ending: Option<Ending>,
    opening_plies: usize,
    variations: Vec<String>,
}

#[wasm_bindgen(js_name = writePgn)]
pub fn write_pgn(query: Ts<PgnQuery>) -> Result<String, Failure> {
    let query = query.to_rust()?;
    let game: Game = query.game.parse()?;
    let stated = query.ending.as_ref().map(|it| it.winner.map_or(Outcome::Draw, |winner| Outcome::Win(winner.into())));
    let annotations = Annotations {
        date: query.date,
        players: query.players.map(Into::into),
        outcome: game.state().outcome().or(stated),
        termination: query.ending.map(|ending| ending.reason).filter(|reason| !reason.is_empty()),
        comments: vec![OPENING_COMMENT.to_owned(); query.opening_plies],
        variations: query.variations.iter().map(|text| text.parse()).collect::<Result<_, _>>()?,
        ..Annotations::default()
    };
    Ok(annotations.write(&game))
}
