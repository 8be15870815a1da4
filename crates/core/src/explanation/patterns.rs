//! The reasons that prove themselves, with no solver.

use super::{Reason, ReasonKind};
use crate::rules::{Bits, Board, Cell, Geometry, Player, State, grid_cell, tictactoe};
use crate::tactics::FollowUp;

/// The most positions that one look for forcing moves visits.
const FORCING_STEPS: u32 = 2_000;

/// The cells on which `player` could win now, if it were their turn.
pub(super) fn open_threats(state: &State, player: Player) -> Vec<Cell> {
    let mut threats = state.threats(player);
    threats.retain(|&cell| state.cell_of(move_on(state, cell)) == cell);
    threats
}

/// The move that fills `cell`, or a cell below it.
pub(super) fn move_on(state: &State, cell: Cell) -> usize {
    state.position().map_or_else(|| grid_cell(cell.column, cell.row), |_| cell.column)
}

/// The cell that becomes playable when `cell` is filled, if `player` would win there.
pub fn threat_above(state: &State, cell: Cell, player: Player) -> Option<Cell> {
    let above = Cell { row: cell.row + 1, ..cell };
    state.position()?.threats(player).contains(&above).then_some(above)
}

/// The game is over, or will be after the next move, or nobody can win it.
pub(super) fn ending(state: &State) -> Option<Reason> {
    let mover = state.side_to_move();
    let won = state.winning_cells();
    if !won.is_empty() {
        return Some(Reason::new(ReasonKind::Won, mover.opponent(), won));
    }
    if let Some(&cell) = open_threats(state, mover).first() {
        return Some(Reason::new(ReasonKind::WinNow, mover, [cell]));
    }
    let has_room = |player: Player| match state.board() {
        Board::ConnectFour(position) => {
            let geometry = position.geometry();
            let (movers, filled) = position.bits::<u128>();
            geometry.lines(geometry.board() ^ if player == mover { movers ^ filled } else { movers }) != 0
        }
        Board::TicTacToe(grid) => {
            let free = (0..tictactoe::CELLS).filter(|&cell| grid.mark(cell) != Some(player.opponent()));
            tictactoe::has_line(free.map(|cell| 1 << cell).sum())
        }
    };
    (!has_room(mover) && !has_room(mover.opponent())).then(|| Reason::new(ReasonKind::NoLineLeft, mover, []))
}

/// Why the side to move, which cannot win now, loses on the next move whatever it does.
pub(super) fn trap(state: &State) -> Option<Reason> {
    let winner = state.side_to_move().opponent();
    let (kind, cells) = match open_threats(state, winner)[..] {
        [] => {
            let above = state.legal_moves().map(|choice| threat_above(state, state.cell_of(choice), winner));
            (ReasonKind::NoSafeMove, above.collect::<Option<Vec<Cell>>>().filter(|cells| !cells.is_empty())?)
        }
        [cell] => (ReasonKind::StackedThreats, vec![cell, threat_above(state, cell, winner)?]),
        ref cells => (ReasonKind::DoubleThreat, cells.to_vec()),
    };
    Some(Reason::new(kind, winner, cells))
}

/// How the side that has just moved wins, or at least draws, by answering each move in a fixed way.
pub(super) fn following_up(state: &State) -> Option<Reason> {
    let position = state.position()?;
    let geometry = position.geometry();
    let (leader, filled) = position.bits::<u128>();
    let follower = leader ^ filled;
    let player = position.side_to_move().opponent();
    let empty = position.empty_cells() as i32;
    let proof = FollowUp::new(geometry, [follower, leader], filled, geometry.threats(follower, filled), empty);
    if proof.holds() == 0 {
        return None;
    }
    let cell_at = |bit: u128| {
        let column = geometry.column_of(bit);
        Cell { column, row: (bit.ilog2() - geometry.cell(column, 0).ilog2()) as usize }
    };
    let sure = proof.follower_gets & !filled;
    let mut answers: Vec<_> = sure.cells().map(|upper| (cell_at(upper >> 1), cell_at(upper))).collect();
    let left_over: Vec<Cell> = (geometry.playable(filled) & !(sure >> 1)).cells().map(cell_at).collect();
    answers.extend(left_over.chunks_exact(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]));

    let lines = geometry.sideways_steps().into_iter().flat_map(|step| {
        geometry.line_starts(proof.follower_gets, step).cells().map(move |start| geometry.line_cells(start, step))
    });
    // With an odd count of empty cells, one threat lies where the follower would not get it by the usual pairs.
    let pivot = if empty % 2 == 1 { (proof.sure_threats & !geometry.upper_rows()).cells().next() } else { None };
    let is_through_pivot = |line: &u128| pivot.is_none_or(|pivot| line & !filled == pivot);
    let (kind, line) = match lines.filter(is_through_pivot).min_by_key(|line| (line & !filled).count_ones()) {
        Some(line) => (if pivot.is_some() { ReasonKind::OddThreat } else { ReasonKind::FollowUp }, line),
        None => (ReasonKind::HeldDraw, 0),
    };
    let cells: Vec<Cell> = pivot.into_iter().chain((line & !pivot.unwrap_or(0)).cells()).map(cell_at).collect();
    Some(Reason { answers, ..Reason::new(kind, player, cells) })
}

/// The fewest moves, `most` at most, with which the side to move forces a position that `goal` has a reason for. Each
/// move but the last makes a threat that must be blocked.
pub(super) fn forced(state: &State, most: u32, goal: &dyn Fn(&State) -> Option<Reason>) -> Option<Reason> {
    fn look(state: &State, moves: u32, steps: &mut u32, goal: &dyn Fn(&State) -> Option<Reason>) -> Option<Reason> {
        *steps = steps.checked_sub(1)?;
        let attacker = state.side_to_move();
        state.likeliest_children().into_iter().find_map(|(choice, child)| {
            if child.outcome().is_some() || !open_threats(&child, attacker.opponent()).is_empty() {
                return None;
            }
            if moves == 1 {
                return goal(&child).map(|reason| Reason { moves: vec![choice], ..reason });
            }
            let [threat] = open_threats(&child, attacker)[..] else { return None };
            let block = move_on(&child, threat);
            let mut reason = look(&child.play(block).ok()?, moves - 1, steps, goal)?;
            reason.moves.splice(..0, [choice, block]);
            Some(reason)
        })
    }
    let mut steps = FORCING_STEPS;
    (1..=most).find_map(|moves| look(state, moves, &mut steps, goal))
}
