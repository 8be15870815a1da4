//! Games of the heuristic search against itself, as samples to learn from.

use super::Sample;
use super::network::sigmoid;
use crate::budget::Allowance;
use crate::guide::evaluation::features;
use crate::heuristic::{Deepening, GuessTable};
use crate::rules::{BoardSize, Geometry, Outcome, Position};
use crate::sys::{CpuTier, MemoryError, available_cores, map_in_parallel};
use crate::tactics::Node;

/// Both parities of width and height, with more weight on the usual board.
const BOARDS: [(usize, usize); 6] = [(7, 6), (7, 6), (8, 8), (9, 7), (8, 7), (9, 6)];

/// The same for any number of cores.
pub(super) fn samples(
    games: usize,
    nodes: u64,
    seed: u32,
    mut watch: impl FnMut(usize),
) -> Result<Vec<Sample>, MemoryError> {
    let play = |(): &mut (), game: usize| {
        let ((width, height), random) =
            (BOARDS[game % BOARDS.len()], fastrand::Rng::with_seed(u64::from(seed) << 32 | game as u64));
        Ok(play_game(BoardSize::new(width, height).unwrap_or_default(), nodes, &GuessTable::new(1 << 16)?, random))
    };
    let played = map_in_parallel(&mut vec![(); available_cores()], games, play, |started| {
        watch(started);
        true
    });
    Ok(played.into_iter().flatten().collect::<Result<Vec<_>, _>>()?.concat())
}

/// Random moves vary the first part of a game. Only later positions are kept, so that the result is theirs.
fn play_game(size: BoardSize, nodes: u64, guesses: &GuessTable, mut random: fastrand::Rng) -> Vec<Sample> {
    let (mut position, mut samples) = (Position::new(size), Vec::<Sample>::new());
    let varied_plies = random.u32(2..size.cells() * 2 / 5);
    while position.outcome().is_none() {
        let mut search = Deepening::of_all_moves(CpuTier::default(), &position);
        let is_varied = position.plies() < varied_plies;
        let allowance = Allowance::default().capped(if is_varied { nodes / 10 } else { nodes });
        search.deepen_to(u32::MAX, guesses, &allowance);
        let mut next = position.play(search.moves[0].column).unwrap_or(position);
        if is_varied && random.u8(..3) == 0 {
            let quiet: Vec<_> =
                position.children().map(|(_, child)| child).filter(|child| child.obvious_score().is_none()).collect();
            next = random.choice(quiet).unwrap_or(next);
        }
        if !is_varied && position.obvious_score().is_none() {
            let (geometry, empty) = (position.geometry(), position.empty_cells());
            let node = Node::new(geometry, &position);
            if geometry.playable(node.filled) & node.their_threats == 0 {
                let features =
                    features(geometry, node.mover, node.filled, [node.own_threats, node.their_threats], empty);
                let for_opener = search.moves[0].guess.0 * if empty.is_multiple_of(2) { 1 } else { -1 };
                samples.push((features.map(|feature| feature as f32), sigmoid(for_opener as f32 / 100.0)));
            }
        }
        position = next;
    }
    // The opener's winning move leaves an odd number of cells.
    let mut points = if position.outcome() == Some(Outcome::Draw) { 0.5 } else { (position.empty_cells() % 2) as f32 };
    // TD(lambda): the result is true but noisy, and the searches on the way to it are steadier.
    const LAMBDA: f32 = 0.9;
    for (_, searched) in samples.iter_mut().rev() {
        points = LAMBDA * points + (1.0 - LAMBDA) * *searched;
        *searched = points;
    }
    samples
}
