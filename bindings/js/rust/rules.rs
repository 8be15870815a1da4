//! Positions and games. JavaScript keeps a position as its FEN, so that it has nothing to free.

use fourline::{ArrayReader, Cell, First, Game, Notation, Outcome, RealBoard, State};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::common::{Player, RulesOptions};
use crate::failure::{ErrorCode, Failure, illegal_move};

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct PositionData {
    width: usize,
    height: usize,
    connect: usize,
    has_gravity: bool,
    plies: u32,
    player: Player,
    is_over: bool,
    winner: Option<Player>,
    #[tsify(type = "(Player | 0)[][]")]
    cells: Vec<Vec<u8>>,
    landing_cells: Vec<Option<Cell>>,
    winning_cells: Vec<Cell>,
    threats: (Vec<Cell>, Vec<Cell>),
    mirrored: String,
    diagram: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GameData {
    start: String,
    moves: Vec<usize>,
    cells: Vec<Cell>,
    end: String,
    text: String,
    link_query: String,
    move_names: Vec<String>,
}

impl From<&Game> for GameData {
    fn from(game: &Game) -> GameData {
        GameData {
            start: game.start().fen(),
            moves: game.moves().to_vec(),
            cells: game.played().map(|(before, choice)| before.cell_of(choice)).collect(),
            end: game.state().fen(),
            text: game.to_string(),
            link_query: game.link_query(),
            move_names: game.written(Notation::plain(game.state().rules())),
        }
    }
}

#[wasm_bindgen(js_name = parsePosition)]
pub fn parse_position(text: &str, options: Ts<RulesOptions>) -> Result<String, Failure> {
    Ok(State::parse(options.to_rust()?.rules()?, text)?.fen())
}

#[wasm_bindgen(js_name = readCells)]
pub fn read_cells(
    shape: &[usize],
    cells: &[f64],
    connect: Option<usize>,
    first: Option<String>,
    player: Option<f64>,
) -> Result<String, Failure> {
    Ok(ArrayReader::new(connect, first.as_deref().and_then(First::named)).read(shape, cells, player)?.fen())
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RealBoardData {
    fen: String,
    first_colour: Player,
}

/// The colours are 1 and 2, with 0 for an empty cell and for a turn that is not given.
#[wasm_bindgen(js_name = readRealBoard)]
pub fn read_real_board(
    empty: &str,
    cells: &[u8],
    to_move: u8,
    one: &str,
    two: &str,
) -> Result<Ts<RealBoardData>, Failure> {
    let size = empty
        .parse::<State>()?
        .rules()
        .size()
        .ok_or_else(|| ErrorCode::BadRules.because("tic-tac-toe has no colours"))?;
    let colour = |&number: &u8| usize::from(number).checked_sub(1);
    let board = RealBoard::read(size, &Vec::from_iter(cells.iter().map(colour)), colour(&to_move), [one, two])?;
    let first_colour = [fourline::Player::First, fourline::Player::Second][board.first_colour].into();
    Ok(RealBoardData { fen: board.state.fen(), first_colour }.into_ts()?)
}

#[wasm_bindgen(js_name = describePosition)]
pub fn describe_position(fen: &str) -> Result<Ts<PositionData>, Failure> {
    let state: State = fen.parse()?;
    let rules = state.rules();
    let (width, height) = rules.shape();
    let numbers =
        |row: &[Option<fourline::Player>]| row.iter().map(|owner| owner.map_or(0, |it| it.number())).collect();
    let data = PositionData {
        width,
        height,
        connect: rules.connect(),
        has_gravity: rules.size().is_some(),
        plies: state.plies(),
        player: state.side_to_move().into(),
        is_over: state.outcome().is_some(),
        winner: state.outcome().and_then(Outcome::winner).map(Player::from),
        cells: state.to_cells().chunks(width).map(numbers).collect(),
        landing_cells: (0..rules.move_count()).map(|choice| state.landing_cell(choice)).collect(),
        winning_cells: state.winning_cells(),
        threats: (state.threats(fourline::Player::First), state.threats(fourline::Player::Second)),
        mirrored: state.mirrored().fen(),
        diagram: format!("{state:#}"),
    };
    Ok(data.into_ts()?)
}

#[wasm_bindgen(js_name = parseGame)]
pub fn parse_game(text: &str, options: Ts<RulesOptions>) -> Result<Ts<GameData>, Failure> {
    Ok(GameData::from(&Game::parse(options.to_rust()?.rules()?, text)?).into_ts()?)
}

#[wasm_bindgen(js_name = playMoves)]
pub fn play_moves(start: &str, moves: &[usize]) -> Result<Ts<GameData>, Failure> {
    let mut game = Game::from_state(start.parse::<State>()?);
    for &choice in moves {
        game.play(choice).map_err(|cause| illegal_move(choice, cause))?;
    }
    Ok(GameData::from(&game).into_ts()?)
}
