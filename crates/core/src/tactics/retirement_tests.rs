//! Checks the rule itself, with no solver: whatever a virtual position is worth, the real one is worth its floor.

use rustc_hash::FxHashMap as HashMap;

use super::{Facts, LineNumbering, LinedNode, Node, Retirement};
use crate::rules::naive::{minimax, sizes_with_endings};
use crate::rules::{Bits, Geometry, Runtime};
use crate::score::quiet::quiet_position;

/// The mover's score in a virtual game, in which only a line through the latest disc counts.
fn virtual_minimax(
    geometry: Runtime<u128>,
    [mover, opponent, filled]: [u128; 3],
    known: &mut HashMap<[u128; 3], i32>,
) -> i32 {
    if let Some(&score) = known.get(&[mover, opponent, filled]) {
        return score;
    }
    let empty = (geometry.board() ^ filled).count() as i32;
    let score_of = |cell: u128| match geometry.lines(mover | cell) & cell {
        0 => -virtual_minimax(geometry, [opponent, mover | cell, filled | cell], known),
        _ => (empty + 1) / 2,
    };
    let score = geometry.playable(filled).cells().map(score_of).max().unwrap_or(0);
    known.insert([mover, opponent, filled], score);
    score
}

/// Every way to retire a column or two, with the number of its kind.
fn retirements(geometry: Runtime<u128>, node: &Node<u128>) -> Vec<(usize, Retirement<u128>)> {
    let columns = (0..geometry.size().width()).map(|column| geometry.column(column) & !node.filled);
    let columns: Vec<u128> = columns.filter(|&cells| cells != 0).collect();
    let is_odd = |cells: &&u128| cells.count() % 2 == 1;
    let mut all = Vec::new();
    for (index, cells) in columns.iter().enumerate() {
        all.extend(Retirement::up_to_threat(geometry, node, *cells).map(|retirement| (0, retirement)));
        // A prover who must win takes pairs. One who needs a draw may concede everything.
        for floor in [0, 1] {
            if is_odd(&cells) {
                let others = columns[..index].iter().filter(is_odd);
                all.extend(others.map(|other| (1, Retirement::whole(geometry, node, cells | other, floor))));
            } else {
                all.push((2, Retirement::whole(geometry, node, *cells, floor)));
            }
        }
    }
    all
}

#[test]
fn a_real_position_is_worth_the_floor_of_each_virtual_one() {
    let mut random = fastrand::Rng::with_seed(1);
    // For each kind, and for each of a loss, a draw and a win: how often the floor was the very score.
    let mut exact = [[0; 3]; 3];
    for size in sizes_with_endings() {
        let mut known = HashMap::default();
        minimax(&quiet_position(size, random.u32(11..13), &mut random), &mut known);
        let mut virtually_known = HashMap::default();
        let open =
            known.iter().filter(|(position, _)| position.empty_cells() >= 6 && position.obvious_score().is_none());
        for (position, &score) in open {
            let geometry = position.geometry();
            let node = Node::new(geometry, position);
            for (kind, retirement) in retirements(geometry, &node) {
                let Some(retired) = retirement.virtual_node(geometry, &node) else { continue };
                let discs = [retired.mover, retired.opponent, retired.filled];
                let virtual_score = -virtual_minimax(geometry, discs, &mut virtually_known);
                let floor = retirement.real_floor(virtual_score);
                assert!(floor <= -score, "{} without {:x}", position.fen(), retirement.cells);
                assert!(retirement.virtual_floor(floor) <= virtual_score);
                assert!(retirement.virtual_floor(floor + 1) > virtual_score);
                exact[kind][(floor.signum() + 1) as usize] += usize::from(floor == -score);
            }
        }
    }
    let [up_to_threat, two_odd, even] = exact;
    assert!(up_to_threat[2] > 100 && two_odd.iter().chain(&even).all(|&count| count > 20), "{exact:?}");
}

/// The one thing that a virtual proof takes for granted: that the opponent has not won already.
#[test]
fn wherever_the_premises_hold_the_conceded_cells_complete_no_line() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut saved_by_premises = 0;
    for size in ["4x6", "5x6", "6x5", "7x6", "5x5c3", "6x7c5"].repeat(5) {
        let mut known = HashMap::default();
        minimax(&quiet_position(size.parse().unwrap(), 11, &mut random), &mut known);
        let geometry = Runtime::<u128>::new(size.parse().unwrap());
        let lines = LineNumbering::shared(geometry);
        let mut by_heights: HashMap<u128, Vec<LinedNode<_>>> = HashMap::default();
        for position in known.keys().filter(|position| position.obvious_score().is_none()) {
            let node = Node::new(geometry, position);
            by_heights.entry(node.filled).or_default().push(LinedNode::new(geometry, &lines, node));
        }
        for alike in by_heights.values() {
            for at in alike {
                for (_, retirement) in retirements(geometry, &at.node) {
                    if retirement.virtual_node(geometry, &at.node).is_none()
                        || retirement.conceded() == retirement.cells
                    {
                        continue;
                    }
                    let premises = retirement.premises(&lines, at, Facts::none());
                    for other in
                        alike.iter().filter(|other| geometry.lines(other.node.mover | retirement.conceded()) != 0)
                    {
                        assert!((premises & !other.everything(false)).count() > 0, "{:?} {:?}", at.node, other.node);
                        saved_by_premises += 1;
                    }
                }
            }
        }
    }
    assert!(saved_by_premises > 100, "{saved_by_premises}");
}
