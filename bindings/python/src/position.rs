//! Positions, and the rules that they are played under.

use fourline::{ArrayReader, Cell, First, Game, Outcome, Player, Rules, State};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::{Whole, refused};

pub fn rules_of(board: &str, connect: Option<Whole>) -> PyResult<Rules> {
    let connect = connect.map(|length| length.within("connect", 3, 8)).transpose()?;
    let rules: Rules = board.parse().map_err(refused)?;
    connect.map_or(Ok(rules), |length| rules.with_connect(length)).map_err(refused)
}

/// `1`, `2` or `"mover"`, as the argument `first` takes them.
pub struct FirstArgument(pub First);

impl FromPyObject<'_, '_> for FirstArgument {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<FirstArgument> {
        let name = value.str()?;
        let first = First::named(name.to_str()?);
        first.map(FirstArgument).ok_or_else(|| refused(format_args!("first must be 1, 2 or \"mover\", not {name}")))
    }
}

pub fn array_reader(connect: Option<Whole>, first: Option<FirstArgument>) -> PyResult<ArrayReader> {
    let connect = connect.map(|length| length.within("connect", 3, 8)).transpose()?;
    Ok(ArrayReader::new(connect, first.map(|first| first.0)))
}

fn play_all(start: State, moves: &[Whole]) -> PyResult<Game> {
    let mut game = Game::from_state(start);
    for (index, choice) in moves.iter().enumerate() {
        game.play(choice.index())
            .map_err(|cause| refused(format_args!("the move {} at index {index}: {cause}", choice.0)))?;
    }
    Ok(game)
}

/// A game that is given as text, as columns from 0, or as the `Position` that it starts from.
pub fn game_of(given: &Bound<PyAny>, rules: Rules) -> PyResult<Game> {
    if let Ok(text) = given.cast::<PyString>() {
        Game::parse(rules, text.to_str()?).map_err(refused)
    } else if let Ok(position) = given.cast::<Position>() {
        Ok(Game::from_state(position.get().0))
    } else {
        play_all(rules.start(), &given.extract::<Vec<Whole>>()?)
    }
}

/// The row from the top and the column, as an array is indexed.
fn array_index(state: &State, cell: Cell) -> (usize, usize) {
    (state.rules().shape().1 - 1 - cell.row, cell.column)
}

/// A position, or text for one on the standard board.
pub struct Given(pub State);

impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Given> {
        if let Ok(position) = value.cast::<Position>() {
            Ok(Given(position.get().0))
        } else if let Ok(text) = value.cast::<PyString>() {
            text.to_str()?.parse().map(Given).map_err(refused)
        } else {
            Err(PyTypeError::new_err(format!("expected a Position or text, not {}", value.get_type().name()?)))
        }
    }
}

/// A legal position. It is immutable and hashable.
///
/// `text` is a move list such as "4453" with columns from 1, a FEN, PGN, a link or a drawn board. `board` is a size such as
/// "9x7", or "tictactoe", and `connect` is the length of a line. Everywhere but in text, columns count from 0.
#[pyclass(module = "fourline", frozen, eq, hash)]
#[derive(Clone, PartialEq, Hash)]
pub struct Position(pub State);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = "", *, board = "7x6", connect = None))]
    fn new(text: &str, board: &str, connect: Option<Whole>) -> PyResult<Position> {
        State::parse(rules_of(board, connect)?, text).map(Position).map_err(refused)
    }

    /// The position after these columns, counted from 0.
    #[staticmethod]
    #[pyo3(signature = (moves, *, board = "7x6", connect = None))]
    fn from_moves(moves: &Bound<PyAny>, board: &str, connect: Option<Whole>) -> PyResult<Position> {
        let start = rules_of(board, connect)?.start();
        // One more than fits is enough to refuse, however long the list is.
        let moves = moves.try_iter()?.take(start.empty_cells() as usize + 1).map(|choice| choice?.extract());
        Ok(Position(*play_all(start, &moves.collect::<PyResult<Vec<_>>>()?)?.state()))
    }

    /// Reads a (height, width) array, top row first, of 0 for empty and 1 and 2, or 1 and -1, for the sides. Or a plane of 0
    /// and 1 for each side, in the shape (2, height, width) or (height, width, 2).
    ///
    /// `first` says which number is the player who began, or with "mover", that 1 is the side to move. `player` is the
    /// number of the side to move, for games that either side may begin.
    #[staticmethod]
    #[pyo3(signature = (array, *, connect = None, first = None, player = None))]
    fn from_array(
        array: &Bound<PyAny>,
        connect: Option<Whole>,
        first: Option<FirstArgument>,
        player: Option<f64>,
    ) -> PyResult<Position> {
        let board: PyReadonlyArrayDyn<f64> =
            array.py().import("fourline._arrays")?.call_method1("one_board", (array,))?.extract()?;
        array_reader(connect, first)?.read(board.shape(), board.as_slice()?, player).map(Position).map_err(refused)
    }

    /// The int8 array that `from_array` reads.
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        // If NumPy is missing, this raises an ImportError, where the `numpy` crate would panic.
        py.import("numpy")?;
        let cells: Vec<i8> = self.0.to_cells().into_iter().map(|owner| owner.map_or(0, Player::number) as i8).collect();
        PyArray1::from_vec(py, cells).reshape([self.height(), self.width()])
    }

    /// The position after a move in this column.
    fn play(&self, column: Whole) -> PyResult<Position> {
        self.0
            .play(column.index())
            .map(Position)
            .map_err(|cause| refused(format_args!("the move {}: {cause}", column.0)))
    }

    /// The columns that can be played. A finished game has none.
    fn legal_moves(&self) -> Vec<usize> {
        self.0.legal_moves().collect()
    }

    /// The position with left and right swapped.
    fn mirrored(&self) -> Position {
        Position(self.0.mirrored())
    }

    /// The empty cells on which player 1 or 2 would complete a line, as (row from the top, column).
    fn threats(&self, player: Whole) -> PyResult<Vec<(usize, usize)>> {
        let player = [Player::First, Player::Second][player.within("player", 1, 2)? - 1];
        Ok(self.0.threats(player).into_iter().map(|cell| array_index(&self.0, cell)).collect())
    }

    /// The cells of the winner's lines, as (row from the top, column).
    fn winning_cells(&self) -> Vec<(usize, usize)> {
        self.0.winning_cells().into_iter().map(|cell| array_index(&self.0, cell)).collect()
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> usize {
        self.0.rules().shape().0
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> usize {
        self.0.rules().shape().1
    }

    /// The length of a line.
    #[getter]
    fn connect(&self) -> usize {
        self.0.rules().connect()
    }

    /// The number of discs on the board.
    #[getter]
    fn plies(&self) -> u32 {
        self.0.plies()
    }

    /// Whose turn it is: 1 or 2.
    #[getter]
    fn player(&self) -> u8 {
        self.0.side_to_move().number()
    }

    /// Whether the game has ended.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// The player who has completed a line, 1 or 2, if one has.
    #[getter]
    fn winner(&self) -> Option<u8> {
        self.0.outcome().and_then(Outcome::winner).map(Player::number)
    }

    /// Text that `Position` reads back, with the board and the length of a line.
    #[getter]
    fn fen(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __str__(&self) -> String {
        format!("{:#}", self.0)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Bound<'py, PyType>, (String,)) {
        (this.get_type(), (this.get().fen(),))
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("fourline._drawing")?.call_method1("svg", (this,))
    }
}
