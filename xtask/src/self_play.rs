//! Games of the heuristic search against itself, with the solver's word on their endings, as samples to learn from.

use std::ops::Range;

use fourline_core::internals::{
    Network, SOLVER_WEIGHTS, TrialSearch, TrialSolver, available_cores, is_decided, map_in_parallel, safe_columns,
};
use fourline_core::{BoardSize, MemoryError, Position, Question};

use crate::fit::{Course, Sample};
use crate::gradient::sigmoid;

/// Both parities of width and height, with more weight on the boards that are played most.
const BOARDS: [&str; 16] = [
    "9x7", "8x8", "9x7c5", "7x6", "9x7", "8x8", "8x7", "9x6", "9x7", "8x8", "9x7c5", "7x6", "9x7", "8x8c5", "6x5c3",
    "9x7c5",
];
/// The solver is asked from this many empty cells on, with this many times the search's nodes.
const PROVABLE: u32 = 32;
const SOLVER_SHARE: u64 = 6;
/// One move in so many is random, so that there are bad positions too. So are the first moves.
const RANDOM_ONE_IN: u32 = 14;
const MOST_RANDOM_PLIES: u32 = 8;
/// How far a position's points are those of the next one, and not its own search's.
const LAMBDA: f32 = 0.8;

/// The same for any number of cores.
pub fn samples(
    network: &Network,
    games: Range<u64>,
    course: Course,
    mut watch: impl FnMut(usize),
) -> Result<Vec<Sample>, MemoryError> {
    let player = |_| Ok(Player { network, nodes: course.nodes, solver: TrialSolver::new(1)? });
    let mut players = (0..available_cores()).map(player).collect::<Result<Vec<_>, MemoryError>>()?;
    let play = |player: &mut Player, index: usize| {
        let game = games.start + index as u64;
        let size = BOARDS[game as usize % BOARDS.len()].parse().unwrap_or_default();
        Ok(labelled(player.play_game(size, fastrand::Rng::with_seed(u64::from(course.seed) << 32 | game))?))
    };
    let played = map_in_parallel(&mut players, (games.end - games.start) as usize, play, |started| {
        watch(started);
        true
    });
    Ok(played.into_iter().flatten().collect::<Result<Vec<_>, MemoryError>>()?.concat())
}

struct Player<'a> {
    network: &'a Network,
    nodes: u64,
    solver: TrialSolver,
}

/// A sample whose points are still those of its own search or proof.
struct Turn {
    sample: Sample,
    /// Whether the rest of the game can tell no more: the points are proven, or a random move came next.
    is_settled: bool,
}

impl Player<'_> {
    fn play_game(&mut self, size: BoardSize, mut random: fastrand::Rng) -> Result<Vec<Turn>, MemoryError> {
        let mut position = Position::new(size);
        let mut turns = Vec::new();
        let search = TrialSearch::new(self.network)?;
        self.solver.restart(&SOLVER_WEIGHTS);
        let random_plies = random.u32(1..=MOST_RANDOM_PLIES);
        while !is_decided(&position) {
            let columns: Vec<usize> = safe_columns(&position).collect();
            let mut column = columns[random.usize(..columns.len())];
            if columns.len() > 1 && position.plies() + 1 >= random_plies {
                let mut turn = self.think(&position, &columns, &search);
                if position.plies() >= random_plies && random.u32(..RANDOM_ONE_IN) > 0 {
                    column = turn.sample.column.into();
                }
                turn.is_settled |= column != usize::from(turn.sample.column);
                turns.push(turn);
            }
            let Ok(next) = position.play(column) else { break };
            position = next;
        }
        Ok(turns)
    }

    fn think(&mut self, position: &Position, columns: &[usize], search: &TrialSearch) -> Turn {
        let choice = search.choose(position, columns, self.nodes);
        let mut result = choice.ending.map(|score| score.value().signum());
        if result.is_none() && position.empty_cells() <= PROVABLE {
            let (bounds, _) = self.solver.narrow(position, Question::WDL, SOLVER_SHARE.saturating_mul(self.nodes));
            result = bounds.wdl().map(|wdl| wdl.value());
        }
        let points = result.map_or(sigmoid(choice.guess as f32 / 100.0), |result| (result + 1) as f32 / 2.0);
        Turn {
            sample: Sample { position: *position, points, guess: choice.guess as i16, column: choice.column as u8 },
            is_settled: result.is_some(),
        }
    }
}

/// TD(lambda): the result is true but noisy, and the searches on the way to it are steadier.
fn labelled(turns: Vec<Turn>) -> Vec<Sample> {
    let mut samples: Vec<Sample> = Vec::with_capacity(turns.len());
    for Turn { mut sample, is_settled } in turns.into_iter().rev() {
        if let Some(next) = samples.last().filter(|_| !is_settled) {
            let is_same_mover = next.position.side_to_move() == sample.position.side_to_move();
            sample.points += LAMBDA * (if is_same_mover { next.points } else { 1.0 - next.points } - sample.points);
        }
        samples.push(sample);
    }
    samples
}
