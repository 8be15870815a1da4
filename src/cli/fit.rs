//! `fourline fit`: logistic regression of self-play results on the evaluation's features.

use anyhow::Result;

use super::common::{note, print, progress_bar};
use crate::board::{BoardSize, Geometry, Position};
use crate::game::{Budget, Outcome};
use crate::search::evaluation::{ROLE_FEATURES, features};
use crate::search::{Deepening, Memo};
use crate::solver::Node;

const FEATURES: usize = 2 * ROLE_FEATURES.len();
/// Both parities of width and height, with more weight on the usual board.
const BOARDS: [&str; 6] = ["7x6", "7x6", "8x8", "9x7", "8x7", "9x6"];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Games to play
    #[arg(long, default_value_t = 3000)]
    games: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 3000)]
    nodes: u64,
    /// Seeds the random moves
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// A quiet position's features, and the points that the opener went on to score.
type Sample = ([f64; FEATURES], f64);

pub(super) fn run(arguments: Arguments) -> Result<()> {
    let (mut random, mut memo, mut samples) =
        (fastrand::Rng::with_seed(arguments.seed), Memo::new(1 << 19)?, Vec::new());
    memo.prepare(&Budget::default());
    for game in progress_bar(Some(arguments.games), "games").wrap_iter(0..arguments.games) {
        let size = BOARDS[game as usize % BOARDS.len()].parse()?;
        memo.begin(size, true);
        samples.extend(play_game(size, arguments.nodes, &memo, &mut random));
    }
    note(format_args!("{} positions", samples.len()));
    let weights = regress(&samples).map(|weight| (100.0 * weight).round() as i32);
    let Arguments { games, nodes, seed } = arguments;
    print(format_args!("//! Written by `fourline fit --games {games} --nodes {nodes} --seed {seed}`.\n"))?;
    print(
        "/// What each feature adds to the opener's prospects: the opener's features, then the closer's.\n#[rustfmt::skip]",
    )?;
    let (opener, closer) = weights.split_at(ROLE_FEATURES.len());
    Ok(print(format_args!(
        "pub(super) const WEIGHTS: super::evaluation::Features = [\n    {opener:?},\n    {closer:?},\n];"
    ))?)
}

/// Random moves vary the first part of a game. Only later positions are kept, so that the result is theirs.
fn play_game(size: BoardSize, nodes: u64, memo: &Memo, random: &mut fastrand::Rng) -> Vec<Sample> {
    let (mut position, mut kept) = (Position::new(size), Vec::new());
    let varied_plies = random.u32(2..size.cells() * 2 / 5);
    while position.outcome().is_none() {
        let mut search = Deepening::new(&position, &position.legal_moves().collect::<Vec<_>>());
        let is_varied = position.plies() < varied_plies;
        let budget = Budget::of_nodes(if is_varied { nodes / 10 } else { nodes });
        while !search.is_finished() && search.deepen(memo, &budget.less(search.nodes)) {}
        let mut column = search.moves[0].column;
        if is_varied && random.u8(..3) == 0 {
            column = random
                .choice(position.children().filter(|(_, child)| child.obvious_score().is_none()).collect::<Vec<_>>())
                .map_or(column, |(column, _)| column);
        }
        if !is_varied && position.obvious_score().is_none() {
            let (geometry, empty) = (position.geometry(), position.empty_cells());
            let node = Node::new(geometry, &position);
            if geometry.playable(node.filled) & node.their_threats == 0 {
                kept.push(features(geometry, node.mover, node.filled, [node.own_threats, node.their_threats], empty));
            }
        }
        position = position.play(column).unwrap_or(position);
    }
    // The opener's winning move leaves an odd number of cells.
    let points = if position.outcome() == Some(Outcome::Draw) { 0.5 } else { f64::from(position.empty_cells() % 2) };
    kept.iter().map(|features| (std::array::from_fn(|index| features.as_flattened()[index].into()), points)).collect()
}

/// Newton's method, with a ridge penalty that keeps rare and redundant features small.
fn regress(samples: &[Sample]) -> [f64; FEATURES] {
    const RIDGE: f64 = 30.0;
    let mut weights = [0.0; FEATURES];
    for _ in 0..10 {
        let mut gradient = weights.map(|weight| -RIDGE * weight);
        let mut curvature: [[f64; FEATURES]; FEATURES] =
            std::array::from_fn(|i| std::array::from_fn(|j| if i == j { RIDGE } else { 0.0 }));
        for (features, points) in samples {
            let expected = 1.0 / (1.0 + (-dot(features, &weights)).exp());
            for (i, feature) in features.iter().enumerate() {
                gradient[i] += (points - expected) * feature;
                curvature[i]
                    .iter_mut()
                    .zip(features)
                    .for_each(|(cell, other)| *cell += expected * (1.0 - expected) * feature * other);
            }
        }
        // Gauss-Seidel: the matrix is positive definite, so the sweeps converge.
        let mut step = [0.0; FEATURES];
        for i in (0..FEATURES).cycle().take(5000 * FEATURES) {
            step[i] += (gradient[i] - dot(&curvature[i], &step)) / curvature[i][i];
        }
        weights = std::array::from_fn(|i| weights[i] + step[i]);
    }
    weights
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
