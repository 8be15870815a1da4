//! Games of the heuristic search against itself, as samples to learn from.

use anyhow::{Result, anyhow};

use super::Sample;
use super::network::sigmoid;
use crate::board::{BoardSize, Geometry, Position};
use crate::cli::common::progress_bar;
use crate::game::{Budget, Outcome};
use crate::search::evaluation::features;
use crate::search::{Deepening, Memo};
use crate::solver::{Node, available_cores};

/// Both parities of width and height, with more weight on the usual board.
const BOARDS: [&str; 6] = ["7x6", "7x6", "8x8", "9x7", "8x7", "9x6"];

/// The same for any number of cores.
pub(super) fn samples(games: u64, nodes: u64, seed: u32) -> Result<Vec<Sample>> {
    let (progress, share) = (progress_bar(Some(games), "games"), games.div_ceil(available_cores() as u64));
    let play_from = |first: u64| {
        let mut samples = Vec::new();
        for game in progress.wrap_iter(first..games.min(first + share)) {
            let (size, memo) = (BOARDS[game as usize % BOARDS.len()].parse()?, Memo::new(1 << 16)?);
            samples.extend(play_game(size, nodes, &memo, fastrand::Rng::with_seed(u64::from(seed) << 32 | game)));
        }
        anyhow::Ok(samples)
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..games).step_by(share as usize).map(|first| scope.spawn(move || play_from(first))).collect();
        let parts: Result<Vec<_>> =
            threads.into_iter().map(|thread| thread.join().map_err(|_| anyhow!("a thread failed"))?).collect();
        Ok(parts?.concat())
    })
}

/// Random moves vary the first part of a game. Only later positions are kept, so that the result is theirs.
fn play_game(size: BoardSize, nodes: u64, memo: &Memo, mut random: fastrand::Rng) -> Vec<Sample> {
    let (mut position, mut samples) = (Position::new(size), Vec::<Sample>::new());
    let varied_plies = random.u32(2..size.cells() * 2 / 5);
    while position.outcome().is_none() {
        let mut search = Deepening::of_all_moves(&position);
        let is_varied = position.plies() < varied_plies;
        let budget = Budget::of_nodes(if is_varied { nodes / 10 } else { nodes });
        search.deepen_to(u32::MAX, memo, &budget);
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
