//! The lines that pass through a cell, and whose discs are in them.

use crate::rules::{Cell, Player, State};

/// The lines through `cell` in which the opponent of `player` has no disc. Upright ones come last.
pub(super) fn open_lines(state: &State, cell: Cell, player: Player) -> Vec<Vec<Cell>> {
    let length = state.rules().connect() as isize;
    let (width, height) = state.rules().shape();
    let line = |(across, up): (isize, isize), first: isize| -> Option<Vec<Cell>> {
        let at = |step: isize| {
            let column = cell.column.checked_add_signed(step * across).filter(|&column| column < width)?;
            let row = cell.row.checked_add_signed(step * up).filter(|&row| row < height)?;
            (state.disc(column, row) != Some(player.opponent())).then_some(Cell { column, row })
        };
        (first..first + length).map(at).collect()
    };
    let directions = [(1, 0), (1, 1), (1, -1), (0, 1)];
    directions
        .into_iter()
        .flat_map(|direction| (1 - length..=0).filter_map(move |first| line(direction, first)))
        .collect()
}

pub(super) fn discs_in(state: &State, line: &[Cell]) -> usize {
    line.iter().filter(|cell| state.disc(cell.column, cell.row).is_some()).count()
}

/// The lines that `player` would complete on the empty `cell`.
pub(super) fn lines_completed_by(state: &State, cell: Cell, player: Player) -> Vec<Vec<Cell>> {
    let mut lines = open_lines(state, cell, player);
    lines.retain(|line| discs_in(state, line) + 1 == line.len());
    lines
}
