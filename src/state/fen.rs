//! Whole boards as text: FEN, and the cell string of the CFP dialect.

use super::notation::letter;
use super::{ParseError, Rules, State, grid_cell, quoted};
use crate::board::{BoardSize, Geometry, Position, Runtime};
use crate::game::Player;
use crate::tictactoe::{self, Grid};

/// Rows from the top.
type Rows = Vec<Vec<Option<Player>>>;

fn read_row(text: &str) -> Result<Vec<Option<Player>>, String> {
    let (mut row, mut gap) = (Vec::new(), 0);
    for symbol in text.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            gap = 10 * gap + digit as usize;
        } else {
            row.resize(row.len() + std::mem::take(&mut gap), None);
            row.push(Some(match symbol {
                'r' | 'R' | 'x' | 'X' | 'P' => Player::First,
                'y' | 'Y' | 'o' | 'O' | 'p' => Player::Second,
                _ => return Err(format!("{} is not a disc", quoted(&symbol.to_string()))),
            }));
        }
        if row.len() + gap > 99 {
            return Err(format!("the row {} is too wide", quoted(text)));
        }
    }
    row.resize(row.len() + gap, None);
    Ok(row)
}

fn read_side(field: &str) -> Option<Player> {
    match field {
        "r" | "R" | "x" | "X" | "P" | "w" | "W" => Some(Player::First),
        "y" | "Y" | "o" | "O" | "p" | "b" | "B" => Some(Player::Second),
        _ => None,
    }
}

fn read_fen(fields: &[&str]) -> Result<State, String> {
    let (board, mut rest) = fields.split_first().ok_or("it is missing")?;
    let board = board.split_once('[').map_or(*board, |(board, _reserve)| board);
    let rows = board.split('/').map(read_row).collect::<Result<Rows, _>>()?;
    let side = rest.first().and_then(|field| read_side(field));
    if side.is_some() {
        rest = &rest[1..];
    }
    match rest.iter().find(|field| **field != "-" && !field.bytes().all(|byte| byte.is_ascii_digit())) {
        Some(field) => Err(format!("{} is neither a side to move nor a counter", quoted(field))),
        None => validate(&rows, side),
    }
}

fn validate(rows: &Rows, side: Option<Player>) -> Result<State, String> {
    let (width, height) = (rows[0].len(), rows.len());
    if let Some(odd) = rows.iter().position(|row| row.len() != width) {
        return Err(format!("row {} from the top has {} cells, but the first has {width}", odd + 1, rows[odd].len()));
    }
    let owner = |column: usize, row: usize| rows[height - 1 - row][column];
    let squares = || (0..width).flat_map(|column| (0..height).map(move |row| (column, row)));
    let discs = |bit: &dyn Fn(usize, usize) -> u128| {
        [Player::First, Player::Second]
            .map(|player| squares().filter(|&(x, y)| owner(x, y) == Some(player)).map(|(x, y)| bit(x, y)).sum::<u128>())
    };
    if (width, height) == (3, 3) {
        let marks = discs(&|column, row| 1 << grid_cell(column, row));
        check_turns(marks, marks.map(|marks| tictactoe::has_line(marks as u16)), side)?;
        return Ok(State::TicTacToe(Grid::from_marks(marks[0] as u16, marks[1] as u16)));
    }
    let size = BoardSize::new(width, height).map_err(|error| error.to_string())?;
    if let Some((column, row)) = squares().find(|&(x, y)| y > 0 && owner(x, y).is_some() && owner(x, y - 1).is_none()) {
        return Err(format!("the disc on {}{} is floating", letter(column), row + 1));
    }
    let geometry = Runtime::<u128>::new(size);
    let discs = discs(&|column, row| geometry.cell(column, row));
    check_turns(discs, discs.map(|discs| geometry.fours(discs) != 0), side)?;
    Ok(State::ConnectFour(Position::from_discs(size, discs[0], discs[1])?))
}

fn check_turns(discs: [u128; 2], has_line: [bool; 2], claimed: Option<Player>) -> Result<(), String> {
    let [first, second] = discs.map(u128::count_ones);
    let side = Player::after_plies(first + second);
    if first != second && first != second + 1 {
        Err(format!("wrong counts: the first player has {first} discs and the second has {second}"))
    } else if has_line == [true, true] {
        Err("there are two winners".to_owned())
    } else if claimed.is_some_and(|claimed| claimed != side) {
        Err(format!("wrong side to move: by the discs it is the turn of {side}"))
    } else if has_line[side.index()] {
        Err(format!("play went on after {side} had won"))
    } else {
        Ok(())
    }
}

impl State {
    /// Reads the fields of a FEN. Its shape decides the game and the board.
    pub fn from_fen(fields: &[&str]) -> Result<State, ParseError> {
        read_fen(fields).map_err(|cause| ParseError(format!("bad FEN: {cause}")))
    }

    /// Reads one digit a cell from the top left (0 empty, 1 and 2 the players), then the side to move.
    pub fn from_cell_string(rules: Rules, text: &str) -> Result<State, ParseError> {
        let (width, height) = rules.shape();
        let owner = |digit: u8| {
            [None, Some(Player::First), Some(Player::Second)].get(usize::from(digit.wrapping_sub(b'0'))).copied()
        };
        let cells: Option<Vec<_>> = text.bytes().map(owner).collect();
        let state = match cells.as_deref() {
            Some([cells @ .., side @ Some(_)]) if cells.len() == width * height => {
                validate(&cells.chunks(width).map(<[_]>::to_vec).collect(), *side)
            }
            _ => Err(format!("it takes {} cells of 0, 1 or 2, then the side to move, 1 or 2", width * height)),
        };
        state.map_err(|cause| ParseError(format!("bad position: {cause}")))
    }

    pub fn cell_string(&self) -> String {
        let (width, height) = self.rules().shape();
        let cells = (0..height).rev().flat_map(|row| (0..width).map(move |column| self.owner(column, row)));
        cells
            .chain([Some(self.side_to_move())])
            .map(|owner| owner.map_or('0', |owner| ['1', '2'][owner.index()]))
            .collect()
    }

    pub fn fen(&self) -> String {
        let (discs, sides) = match self {
            State::ConnectFour(_) => (['r', 'y'], ['r', 'y']),
            State::TicTacToe(_) => (['X', 'O'], ['x', 'o']),
        };
        format!("{} {}", self.fen_rows(discs), sides[self.side_to_move().index()])
    }

    /// The FEN that chess-variant programs read: pawns, with the unplayed ones in reserve.
    pub fn reserve_fen(&self) -> String {
        let (side, empty) = (self.side_to_move().index(), self.empty_cells() as usize);
        let (first, second) = ((empty + 1 - side) / 2, (empty + side) / 2);
        let (rows, number) = (self.fen_rows(['P', 'p']), self.plies() / 2 + 1);
        format!("{rows}[{}{}] {} - - 0 {number}", "P".repeat(first), "p".repeat(second), ['w', 'b'][side])
    }

    fn fen_rows(&self, discs: [char; 2]) -> String {
        let (width, height) = self.rules().shape();
        let write_row = |row| {
            let cells: Vec<_> = (0..width).map(|column| self.owner(column, row)).collect();
            let write_run = |run: &[Option<Player>]| match run[0] {
                Some(owner) => discs[owner.index()].to_string().repeat(run.len()),
                None => run.len().to_string(),
            };
            cells.chunk_by(PartialEq::eq).map(write_run).collect::<String>()
        };
        (0..height).rev().map(write_row).collect::<Vec<_>>().join("/")
    }
}
