//! Whole boards as text: FEN, and the cell string of the CFP dialect.

use super::conventions::{Conventions, rules_of_shape};
use super::error::{ParseError, syntax};
use super::quoted;
use crate::rules::cells::validate;
use crate::rules::{BoardSize, Player, Rules, State};

fn read_row(text: &str) -> Result<Vec<Option<Player>>, ParseError> {
    let mut row = Vec::new();
    let mut gap = 0;
    for symbol in text.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            gap = 10 * gap + digit as usize;
        } else {
            row.resize(row.len() + std::mem::take(&mut gap), None);
            row.push(Some(match symbol {
                'r' | 'R' | 'x' | 'X' | 'P' => Player::First,
                'y' | 'Y' | 'o' | 'O' | 'p' => Player::Second,
                _ => return Err(syntax(format!("{} is not a disc", quoted(&symbol.to_string())))),
            }));
        }
        if row.len() + gap > 99 {
            return Err(syntax(format!("the row {} is too wide", quoted(text))));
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

/// Chess variants list the discs in hand after the rows, as in `[PPpp]`. That follows from the board.
fn without_reserve(board: &str) -> Result<&str, ParseError> {
    let Some(start) = board.find('[') else { return Ok(board) };
    let (rows, reserve) = board.split_at(start);
    let discs = reserve[1..].strip_suffix(']');
    if discs.is_some_and(|discs| discs.chars().all(|disc| disc.is_ascii_alphabetic() || "-.".contains(disc))) {
        Ok(rows)
    } else {
        Err(syntax(format!("{} is no reserve of discs", quoted(reserve))))
    }
}

/// A chess FEN ends with two counts of moves, which say nothing new. Any other number may be a move, and is not dropped.
fn check_counters(fields: &[&str], discs: usize) -> Result<(), ParseError> {
    let is_chess_like = fields.first() == Some(&"-");
    let is_count = |number: &str| is_chess_like || number.parse().is_ok_and(|count: usize| count <= discs + 1);
    let mut numbers = fields.iter().filter(|field| **field != "-").enumerate();
    match numbers.find(|(index, number)| *index >= 2 || !is_count(number)) {
        Some((_, number)) => Err(syntax(format!(
            "{} is no count of its moves; to play moves, write the word moves first",
            quoted(number)
        ))),
        None => Ok(()),
    }
}

fn read_fen(fields: &[&str], conventions: &Conventions) -> Result<State, ParseError> {
    let mut connect = conventions.rules.board().connect();
    let (board, mut rest) = fields.split_first().ok_or_else(|| syntax("it is missing"))?;
    let rows = without_reserve(board)?.split('/').map(read_row).collect::<Result<Vec<_>, _>>()?;
    let side = rest.first().and_then(|field| read_side(field));
    if side.is_some() {
        rest = &rest[1..];
    }
    if let [others @ .., last] = rest
        && let Some(length) = last.strip_prefix('c').and_then(|length| length.parse().ok())
    {
        rest = others;
        connect = length;
    }
    if let Some(field) = rest.iter().find(|field| **field != "-" && !field.bytes().all(|byte| byte.is_ascii_digit())) {
        return Err(syntax(format!("{} is neither a side to move nor a counter", quoted(field))));
    }
    check_counters(rest, rows.iter().flatten().flatten().count())?;
    let width = rows[0].len();
    let height = rows.len();
    if let Some(odd) = rows.iter().position(|row| row.len() != width) {
        return Err(syntax(format!(
            "row {} from the top has {} cells, but the first has {width}",
            odd + 1,
            rows[odd].len()
        )));
    }
    let rules = match rules_of_shape(width, height)?.size() {
        Some(size) => size.with_connect(connect).map_err(ParseError::from)?.into(),
        None => Rules::TIC_TAC_TOE,
    };
    let named_beside = conventions.turn.map(|turn| [Player::First, Player::Second][turn as usize]);
    validate(rules, &rows.concat(), side.or(named_beside))
}

impl State {
    /// Reads the fields of a FEN. Its shape decides the game and the board, and lines are as long as in the rules in
    /// use, unless a last field such as `c5` says otherwise.
    pub(super) fn from_fen(fields: &[&str], conventions: &Conventions) -> Result<State, ParseError> {
        read_fen(fields, conventions).map_err(|error| error.within("bad FEN"))
    }

    /// Reads one digit a cell from the top left (0 empty, 1 and 2 the players), then the side to move.
    pub fn from_cell_string(rules: Rules, text: &str) -> Result<State, ParseError> {
        let (width, height) = rules.shape();
        let owner = |digit: u8| {
            [None, Some(Player::First), Some(Player::Second)].get(usize::from(digit.wrapping_sub(b'0'))).copied()
        };
        let cells: Option<Vec<_>> = text.bytes().map(owner).collect();
        let state = match cells.as_deref() {
            Some([cells @ .., side @ Some(_)]) if cells.len() == width * height => validate(rules, cells, *side),
            _ => Err(syntax(format!("it takes {} cells of 0, 1 or 2, then the side to move, 1 or 2", width * height))),
        };
        state.map_err(|error| error.within("bad position"))
    }

    /// What [`from_cell_string`](Self::from_cell_string) reads: a position as CFP sends it.
    pub fn cell_string(&self) -> String {
        let cells = self.to_cells().into_iter().chain([Some(self.side_to_move())]);
        cells.map(|owner| owner.map_or('0', |owner| ['1', '2'][owner.index()])).collect()
    }

    /// The state as a FEN: rows from the top, with `r` and `y` for the players, or `X` and `O` in tic-tac-toe. If lines are
    /// not four long, it ends with a field such as `c5`.
    pub fn fen(&self) -> String {
        self.fen_for(Rules::STANDARD)
    }

    /// The FEN for a reader that plays by `rules`: it names the length of a line only if that differs.
    pub fn fen_for(&self, rules: Rules) -> String {
        let (discs, sides) =
            if self.position().is_some() { (['r', 'y'], ['r', 'y']) } else { (['X', 'O'], ['x', 'o']) };
        let other = self.rules().size().map(BoardSize::connect).filter(|&length| length != rules.board().connect());
        let mut fen = self.fen_rows(discs);
        fen.extend([' ', sides[self.side_to_move().index()]]);
        fen.extend(other.map(|length| format!(" c{length}")));
        fen
    }

    /// The FEN that chess-variant programs read: pawns, with the unplayed ones in reserve.
    pub fn reserve_fen(&self) -> String {
        let side = self.side_to_move().index();
        let empty = self.empty_cells() as usize;
        let first = (empty + 1 - side) / 2;
        let second = (empty + side) / 2;
        let rows = self.fen_rows(['P', 'p']);
        let number = self.plies() / 2 + 1;
        format!("{rows}[{}{}] {} - - 0 {number}", "P".repeat(first), "p".repeat(second), ['w', 'b'][side])
    }

    fn fen_rows(&self, discs: [char; 2]) -> String {
        let (width, height) = self.rules().shape();
        let mut text = String::with_capacity(width * height + height + 8);
        for row in self.to_cells().chunks(width) {
            for run in row.chunk_by(PartialEq::eq) {
                match run[0] {
                    Some(owner) => text.extend(std::iter::repeat_n(discs[owner.index()], run.len())),
                    None if run.len() < 10 => text.push(char::from(b'0' + run.len() as u8)),
                    None => text += &run.len().to_string(),
                }
            }
            text.push('/');
        }
        text.pop();
        text
    }
}
