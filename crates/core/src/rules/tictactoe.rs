//! Tic-tac-toe. Cells count from 0, in rows from the top left.

use super::{MoveError, Outcome, Player};

pub(crate) const CELLS: usize = 9;
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    marks: [u16; 2],
}

pub(crate) fn has_line(marks: u16) -> bool {
    LINES.iter().any(|line| line & !marks == 0)
}

impl Grid {
    /// The caller has checked the counts and that only the last mover has a line.
    pub fn from_marks(first: u16, second: u16) -> Grid {
        Grid { marks: [first, second] }
    }

    pub fn plies(self) -> u32 {
        (self.marks[0] | self.marks[1]).count_ones()
    }

    fn side_to_move(self) -> Player {
        Player::after_plies(self.plies())
    }

    pub fn mark(self, cell: usize) -> Option<Player> {
        [Player::First, Player::Second].into_iter().find(|player| self.marks[player.index()] >> cell & 1 == 1)
    }

    pub fn is_in_winning_line(self, cell: usize) -> bool {
        LINES.iter().any(|line| line >> cell & 1 == 1 && self.marks.iter().any(|marks| line & !marks == 0))
    }

    /// Whether `player` would complete a line on `cell`, which is empty.
    pub fn is_threat(self, player: Player, cell: usize) -> bool {
        LINES.iter().any(|line| line & !self.marks[player.index()] == 1 << cell)
    }

    pub fn mirrored(self) -> Grid {
        Grid { marks: self.marks.map(|marks| (marks & 0o111) << 2 | marks & 0o222 | (marks & 0o444) >> 2) }
    }

    pub fn outcome(self) -> Option<Outcome> {
        let last = self.side_to_move().opponent();
        if has_line(self.marks[last.index()]) {
            Some(Outcome::Win(last))
        } else {
            (self.plies() == CELLS as u32).then_some(Outcome::Draw)
        }
    }

    pub fn play(mut self, cell: usize) -> Result<Grid, MoveError> {
        if self.outcome().is_some() {
            Err(MoveError::GameOver)
        } else if cell >= CELLS {
            Err(MoveError::OffBoard)
        } else if self.mark(cell).is_some() {
            Err(MoveError::CellTaken)
        } else {
            self.marks[self.side_to_move().index()] |= 1 << cell;
            Ok(self)
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::score::Score;

    pub fn reachable() -> HashSet<Grid> {
        let mut seen = HashSet::new();
        let mut open = vec![Grid::default()];
        while let Some(grid) = open.pop() {
            if seen.insert(grid) {
                open.extend((0..CELLS).filter_map(|cell| grid.play(cell).ok()));
            }
        }
        seen
    }

    /// Games won by the first player, won by the second, and drawn.
    fn count_games(grid: Grid, counts: &mut [u32; 3]) {
        match grid.outcome() {
            Some(Outcome::Win(player)) => counts[player.index()] += 1,
            Some(Outcome::Draw) => counts[2] += 1,
            None => (0..CELLS).filter_map(|cell| grid.play(cell).ok()).for_each(|next| count_games(next, counts)),
        }
    }

    #[test]
    fn the_game_has_its_known_counts() {
        let mut games = [0; 3];
        count_games(Grid::default(), &mut games);
        assert_eq!(games, [131184, 77904, 46080]);

        let grids = reachable();
        assert_eq!(grids.len(), 5478);
        assert_eq!(grids.iter().filter(|grid| grid.outcome().is_some()).count(), 958);
        let for_first =
            |grid: &Grid| grid.score().0.signum() * if grid.side_to_move() == Player::First { 1 } else { -1 };
        let results = [1, -1, 0].map(|result| grids.iter().filter(|grid| for_first(grid) == result).count());
        assert_eq!(results, [2936, 1474, 1068]);
    }

    #[test]
    fn the_last_cell_can_win_and_a_full_board_is_a_draw() {
        let play = |cells: [usize; 9]| cells.iter().fold(Grid::default(), |grid, cell| grid.play(cell - 1).unwrap());
        let won = play([1, 2, 3, 4, 5, 7, 6, 8, 9]);
        assert_eq!((won.outcome(), won.score()), (Some(Outcome::Win(Player::First)), Score(-1)));
        let drawn = play([1, 2, 3, 5, 4, 6, 8, 7, 9]);
        assert_eq!((drawn.outcome(), drawn.score()), (Some(Outcome::Draw), Score(0)));
    }
}
