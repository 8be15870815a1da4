use super::*;
use crate::guide::tests::quiet_positions;
use crate::rules::{Player, Position, with_geometry};

/// An empty cell, as one player sees it.
#[derive(Clone, Copy)]
struct Empty {
    is_off_row: bool,
    is_stacked: bool,
    is_undercut: bool,
    is_needless: bool,
    depth: usize,
}

impl Empty {
    fn cost(self) -> usize {
        let kind = 16 * usize::from(self.is_off_row) + 4 * usize::from(!self.is_stacked);
        64 * (1 + usize::from(self.is_undercut)) + kind + self.depth.min(3)
    }

    fn risk(self) -> usize {
        usize::from(self.is_off_row && self.depth > 0)
    }
}

fn empty(position: &Position, player: Player, column: usize, row: usize) -> Empty {
    let size = position.size();
    let geometry = position.geometry();
    let node = Node::new(geometry, position);
    let closer = if size.cells().is_multiple_of(2) { Player::Second } else { Player::First };
    let is_own_row = |player, row: usize| ((size.height() - row) % 2 == 1) == (player == closer);
    let has_threat = |player, row: usize| {
        let threats = if player == position.side_to_move() { node.own_threats } else { node.their_threats };
        row < size.height() && threats & geometry.cell(column, row) != 0
    };
    let is_above_sure_threat = |player| (0..row).any(|below| has_threat(player, below) && is_own_row(player, below));
    Empty {
        is_off_row: !is_own_row(player, row),
        is_stacked: has_threat(player, row.wrapping_sub(1)) || has_threat(player, row + 1),
        is_undercut: has_threat(player.opponent(), row.wrapping_sub(1)) || is_above_sure_threat(player.opponent()),
        is_needless: is_above_sure_threat(player),
        depth: row - position.column_height(column),
    }
}

/// The other empty cells of each sideways line through a cell that `player` can still get.
fn open_lines(position: &Position, player: Player, column: usize, row: usize) -> Vec<Vec<Empty>> {
    let size = position.size();
    let connect = size.connect() as isize;
    let cell = |column: usize, row: usize| match position.disc(column, row) {
        _ if column >= size.width() || row >= size.height() => None,
        Some(owner) => (owner == player).then_some(None),
        None => Some(Some(empty(position, player, column, row))),
    };
    let line = |slope: isize, back: isize| {
        let others = (-back..connect - back).filter(|&along| along != 0);
        let cells = others.map(|along| cell(column.wrapping_add_signed(along), row.wrapping_add_signed(slope * along)));
        Some(cells.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    };
    (-1..=1).flat_map(|slope| (0..connect).filter_map(move |back| line(slope, back))).collect()
}

fn naive_prospect(own: Empty, lines: &[Vec<Empty>]) -> usize {
    let rests = lines.iter().map(|line| line.iter().map(|cell| cell.cost()).sum());
    let mut rests: Vec<usize> = rests.filter(|rest| rest + own.cost() < 255).collect();
    rests.sort_unstable();
    let is_second_near = rests.get(1).is_some_and(|&second| second < 128);
    match rests.first() {
        Some(0) => 0,
        Some(rest @ ..128) => 1 + rest % 8 + rest % 32 / 16 * 8 + 16 * usize::from(is_second_near),
        Some(rest @ ..192) => 33 + rest % 64 / 16,
        _ => 36,
    }
}

fn naive_crowd(own: Empty, lines: &[Vec<Empty>]) -> usize {
    let usable =
        lines.iter().filter(|line| line.iter().chain([&own]).all(|cell| !cell.is_undercut && !cell.is_needless));
    let risks = usable.map(|line| line.iter().chain([&own]).map(|cell| cell.risk()).sum::<usize>());
    // A count that is too large for its bits carries into the next.
    let total = risks.map(|risk| [64, 8, 1, 0][risk.min(3)]).sum::<usize>().min(255);
    let counts = [total / 64, total / 8 % 8, total % 8].map(|count| count.min(3));
    4 * counts[own.risk()] + counts[own.risk() + 1]
}

#[test]
fn offers_match_a_walk_along_each_line() {
    for position in quiet_positions().into_iter().step_by(5) {
        let size = position.size();
        let mover = position.side_to_move();
        let offers = with_geometry!(size, |geometry| {
            Features::new(geometry, &Node::new(geometry, &position), Aim::Points).offers
        });
        for (offers, player) in offers.iter().zip([mover, mover.opponent()]) {
            for column in 0..size.width() {
                for row in position.column_height(column)..size.height() {
                    let bit = column * (size.height() + 1) + row;
                    let own = empty(&position, player, column, row);
                    let lines = open_lines(&position, player, column, row);
                    assert_eq!(
                        [offers.prospects[bit], offers.crowds[bit]].map(usize::from),
                        [naive_prospect(own, &lines), naive_crowd(own, &lines)],
                        "{bit} {}",
                        position.fen()
                    );
                }
            }
        }
    }
}

#[test]
fn the_last_feature_of_a_column_tells_of_its_vertical_line() {
    let position: Position = "1122225344444".parse().unwrap();
    let node = Node::new(position.geometry(), &position);
    let last = |column| {
        let mut last = 0;
        Features::new(position.geometry(), &node, Aim::Points).of_column(column, |feature| last = feature);
        (last - CELL_FEATURES - HEAD_FEATURES) % 8
    };
    // The mover's discs count 4. Columns 2 and 4 have no room for a line, and column 6 has no disc.
    assert_eq!([0, 1, 2, 3, 4, 5].map(last), [4 + 3, 4, 4 + 3, 0, 3, 0]);
}
