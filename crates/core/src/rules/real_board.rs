//! A board that stands on a table: it has two colours, either of which may have begun.

use std::collections::HashSet;

use super::cells::{discs_of, validate_discs};
use super::text::error::{ParseError, ParseErrorKind, syntax};
use super::{Bits, BoardSize, Position, State};

/// After so many positions, the search for an order of moves gives the board the benefit of the doubt.
const MOST_TAKEN_BACK: usize = 200_000;

/// A position, and which of its two colours began the game.
///
/// ```
/// use fourline::{BoardSize, RealBoard};
///
/// let mut cells = [None; 42];
/// cells[38] = Some(1);
/// let board = RealBoard::read(BoardSize::STANDARD, &cells, None, ["Red", "Yellow"])?;
/// assert_eq!((board.state, board.first_colour), ("4".parse()?, 1));
/// # Ok::<(), fourline::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RealBoard {
    /// As always, its first player is whoever began.
    pub state: State,
    /// That player's colour, 0 or 1.
    pub first_colour: usize,
}

impl RealBoard {
    /// `cells` have the colours 0 and 1, in rows from the top left. `to_move` is needed only where the discs do not show
    /// it. An error says what is wrong in a player's words, with these `names` for the colours.
    pub fn read(
        size: BoardSize,
        cells: &[Option<usize>],
        to_move: Option<usize>,
        names: [&str; 2],
    ) -> Result<RealBoard, ParseError> {
        if cells.len() != size.cells() as usize || cells.iter().chain([&to_move]).flatten().any(|&colour| colour > 1) {
            return Err(syntax(format!("expected {} cells, and the colours 0 and 1", size.cells())));
        }
        let discs = discs_of(size.into(), |index| cells[index]);
        let counts = discs.map(u128::count_ones);
        let winner = (0..2).find(|&colour| Position::has_line(size, discs[colour]));
        let shown_first = match counts[0] == counts[1] {
            true => winner.map(|winner| 1 - winner),
            false => Some(usize::from(counts[1] > counts[0])),
        };
        let first_colour = shown_first.or(to_move).unwrap_or(0);
        let [first, second] = [first_colour, 1 - first_colour];
        let last = if counts[0] == counts[1] { second } else { first };
        let (last_name, next_name) = (names[last], names[1 - last]);

        let validated = validate_discs(size.into(), [discs[first], discs[second]], None);
        let (kind, message) = match validated.as_ref().map_err(ParseError::kind) {
            Err(kind @ ParseErrorKind::Floating(cell)) => (kind, format!("the disc on {cell} has nothing under it")),
            Err(kind @ ParseErrorKind::WrongCounts) => {
                let tally = format!(
                    "{} has {} discs and {} has {}",
                    names[first], counts[first], names[second], counts[second]
                );
                (kind, format!("{tally}, but players who take turns are at most one disc apart"))
            }
            _ if shown_first.or(to_move).is_none() => {
                (ParseErrorKind::Ambiguous, "the discs do not show who began, so say whose turn it is".to_owned())
            }
            Err(kind) => (kind, why_unreachable(size, [discs[last], discs[1 - last]], [last_name, next_name])),
            Ok(state) if to_move == Some(last) && state.outcome().is_none() => {
                (ParseErrorKind::WrongTurn, format!("{last_name} has one disc more, so it must be {next_name}'s turn"))
            }
            Ok(_) if !can_be_taken_back(discs[last], discs[1 - last], &mut HashSet::new()) => {
                let message = format!("no order of moves leads to this board, with {last_name} moving last");
                (ParseErrorKind::Unreachable, message)
            }
            Ok(&state) => return Ok(RealBoard { state, first_colour }),
        };
        Err(kind.error(message))
    }
}

/// In both pairs, the colour that moved last comes first.
fn why_unreachable(size: BoardSize, discs: [u128; 2], [last, next]: [&str; 2]) -> String {
    match discs.map(|discs| Position::has_line(size, discs)) {
        [true, true] => "both colours have a line, but a game ends with the first".to_owned(),
        [false, true] => format!("{next} has a line, so {last} could not have played one disc more"),
        [true, false] => format!("{last} had a line before its last disc, and the game would have ended then"),
        [false, false] => format!("{last} moved last, so one of its discs must be at the top of a column"),
    }
}

/// Whether the discs can be lifted off in turn, beginning with one of `last`.
fn can_be_taken_back(last: u128, other: u128, seen: &mut HashSet<u128>) -> bool {
    let filled = last | other;
    if filled == 0 || seen.len() >= MOST_TAKEN_BACK {
        return true;
    }
    seen.insert(filled) && (last & !(filled >> 1)).cells().any(|top| can_be_taken_back(other, last ^ top, seen))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Game, Rules};

    /// Each column is written from the bottom, in `r` and `y`.
    fn read(columns: &str, to_move: Option<usize>) -> Result<RealBoard, String> {
        let mut cells = [None; 42];
        for (column, discs) in columns.split('/').enumerate() {
            for (row, disc) in discs.chars().enumerate() {
                cells[(5 - row) * 7 + column] = "ry".find(disc);
            }
        }
        RealBoard::read(BoardSize::STANDARD, &cells, to_move, ["Red", "Yellow"]).map_err(|error| error.to_string())
    }

    #[test]
    fn every_position_of_a_game_is_read_whichever_colour_began() {
        let mut random = fastrand::Rng::with_seed(40);
        for board in ["7x6", "4x4", "9x7", "5x4c3"].repeat(25) {
            let size: BoardSize = board.parse().unwrap();
            let mut game = Game::new(Rules::from(size));
            while let Some(choice) = random.choice(Vec::from_iter(game.state().legal_moves())) {
                game.play(choice).unwrap();
                let (state, first_colour) = (*game.state(), random.usize(..2));
                let cells: Vec<_> =
                    state.to_cells().iter().map(|owner| owner.map(|it| it.index() ^ first_colour)).collect();
                let to_move = Some(state.side_to_move().index() ^ first_colour);
                assert_eq!(RealBoard::read(size, &cells, to_move, ["", ""]), Ok(RealBoard { state, first_colour }));
            }
        }
    }

    #[test]
    fn an_impossible_board_says_what_is_wrong() {
        for (columns, to_move, cause) in [
            ("r/.y", None, "the disc on b2 has nothing under it"),
            ("y/y/y/r", None, "Yellow has 3 discs and Red has 1"),
            ("r/y", None, "say whose turn it is"),
            ("y", Some(1), "Yellow has one disc more, so it must be Red's turn"),
            ("yr", Some(0), "Yellow moved last, so one of its discs must be at the top"),
            ("yrry", Some(0), "no order of moves leads to this board, with Yellow moving last"),
            ("rrrr/yyyy", None, "both colours have a line"),
            ("rrrr/yy/y/yy", None, "Red has a line, so Yellow could not have played one disc more"),
            ("yyyyr/rr/r/y", None, "Yellow had a line before its last disc"),
        ] {
            assert!(read(columns, to_move).is_err_and(|error| error.contains(cause)), "{columns}");
        }
    }
}
