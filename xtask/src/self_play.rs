//! Games of the heuristic search against itself, with the solver's word on their endings, as samples to learn from.

use std::ops::Range;
use std::sync::Arc;

use fourline_core::internals::{
    Aim, Network, Problem, SOLVER_WEIGHTS, TrialSearch, TrialSolver, is_decided, map_in_parallel, safe_columns,
};
use fourline_core::{BoardSize, MAX_WIDTH, MemoryError, Position, Question};

use crate::fit::Course;
use crate::from_solver;
use crate::gradient::sigmoid;
use crate::sample::{Sample, Source};

/// What one network learns from.
pub struct Material {
    /// Those that are played most are there more than once.
    pub boards: &'static [&'static str],
    /// The first player has one of these.
    aims: &'static [Aim],
    /// How far a position's points are those of the next one, and not its own search's.
    lambda: f32,
    /// After one game in so many, the solver is set to work on one of its positions.
    solved_one_in: u32,
}

/// Wide and tall boards of both parities.
pub const SHORT_LINES: Material = Material {
    boards: &[
        "9x7", "8x8", "7x6", "6x11", "9x7c5", "10x5", "8x7", "7x10", "9x6", "6x12", "10x7", "9x8", "7x6", "8x8c5",
        "6x13", "10x6", "8x9", "9x7", "7x12", "11x5", "8x8", "7x7", "9x7c5", "6x14", "12x4", "8x7", "9x6", "7x9",
        "6x5c3",
    ],
    aims: &[Aim::Points, Aim::Points, Aim::Win, Aim::Draw],
    lambda: 0.8,
    solved_one_in: 40,
};

/// A solve on these boards gives thousands of samples, which would crowd out those of the games.
pub const LONG_LINES: Material = Material {
    boards: &[
        "9x7c5", "8x8c5", "9x7c5", "10x7c5", "9x6c5", "9x7c5", "10x8c5", "9x7c5", "9x9c5", "8x7c5", "9x7c5", "12x8c6",
    ],
    aims: &[Aim::Win, Aim::Draw, Aim::Points, Aim::Points, Aim::Points, Aim::Points, Aim::Points, Aim::Points],
    lambda: 0.9,
    solved_one_in: 1000,
};

/// The solver is asked from this many empty cells on, with this many times the search's nodes.
const PROVABLE: u32 = 36;
const SOLVER_SHARE: u64 = 4;
/// One move in so many is random, so that there are bad positions too. So are the first moves.
const RANDOM_ONE_IN: u32 = 14;
const MOST_RANDOM_PLIES: u32 = 8;
/// One game in so many is played on after its result has been proved.
const PLAYED_OUT_ONE_IN: u32 = 4;

/// The same for any number of threads.
pub fn samples(
    network: &Arc<Network>,
    games: Range<u64>,
    course: Course,
    mut watch: impl FnMut(usize),
) -> Result<Vec<Sample>, MemoryError> {
    let player = |_| Player::new(network, course);
    let mut players = (0..course.threads).map(player).collect::<Result<Vec<_>, MemoryError>>()?;
    let play = |player: &mut Player, index: usize| {
        let game = games.start + index as u64;
        let boards = course.material.boards;
        let size = boards[game as usize % boards.len()].parse().unwrap_or_default();
        player.samples_of_game(size, fastrand::Rng::with_seed(u64::from(course.seed) << 32 | game))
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
    material: &'static Material,
    /// Its tables are small, so that they are quickly emptied for each game.
    judge: TrialSolver,
    solver: TrialSolver,
}

/// A sample whose points are still those of its own search or proof.
struct Turn {
    position: Position,
    sample: Sample,
    is_proven: bool,
    /// Whether a random move came next, so that the rest of the game tells nothing.
    is_left: bool,
}

impl<'a> Player<'a> {
    fn new(network: &'a Arc<Network>, Course { nodes, material, .. }: Course) -> Result<Self, MemoryError> {
        let mut judge = TrialSolver::new(1)?;
        let mut solver = TrialSolver::new(32)?;
        judge.set_network(network.clone());
        solver.set_network(network.clone());
        Ok(Player { network, nodes, material, judge, solver })
    }

    fn samples_of_game(&mut self, size: BoardSize, mut random: fastrand::Rng) -> Result<Vec<Sample>, MemoryError> {
        let Material { aims, lambda, solved_one_in, .. } = *self.material;
        let aim = aims[random.usize(..aims.len())];
        let turns = self.play_game(size, aim, &mut random)?;
        let mut samples = labelled(&turns, lambda);
        let unproven: Vec<_> = turns.iter().filter(|turn| !turn.is_proven).collect();
        if let Some(turn) = random.choice(unproven).filter(|_| random.u32(..solved_one_in) == 0) {
            samples.extend(from_solver::samples(
                &mut self.solver,
                self.network,
                &turn.position,
                self.nodes,
                &mut random,
            ));
        }
        Ok(samples)
    }

    /// `aim` is the first player's.
    fn play_game(
        &mut self,
        size: BoardSize,
        mut aim: Aim,
        random: &mut fastrand::Rng,
    ) -> Result<Vec<Turn>, MemoryError> {
        let mut position = Position::new(size);
        let mut turns = Vec::new();
        let search = TrialSearch::new(self.network)?;
        self.judge.restart(&SOLVER_WEIGHTS);
        let random_plies = random.u32(1..=MOST_RANDOM_PLIES);
        let is_played_out = random.u32(..PLAYED_OUT_ONE_IN) == 0;
        while !is_decided(&position) && (is_played_out || !turns.last().is_some_and(|turn: &Turn| turn.is_proven)) {
            let columns: Vec<usize> = safe_columns(&position).collect();
            let mut column = columns[random.usize(..columns.len())];
            if columns.len() > 1 && position.plies() + 1 >= random_plies {
                let mut turn = self.think(&position, aim, &columns, &search);
                if position.plies() >= random_plies && random.u32(..RANDOM_ONE_IN) > 0 {
                    column = turn.sample.shares.iter().position(|&share| share > 0).unwrap_or(column);
                }
                turn.is_left = turn.sample.shares[column] == 0;
                turns.push(turn);
            }
            let Ok(next) = position.play(column) else { break };
            position = next;
            aim = aim.reversed();
        }
        Ok(turns)
    }

    fn think(&mut self, position: &Position, aim: Aim, columns: &[usize], search: &TrialSearch) -> Turn {
        let choice = search.choose(position, aim, columns, self.nodes);
        let mut result = choice.ending.map(|score| score.value().signum());
        if result.is_none() && position.empty_cells() <= PROVABLE {
            let (bounds, _) = self.judge.narrow(position, Question::WDL, SOLVER_SHARE.saturating_mul(self.nodes));
            result = bounds.wdl().map(|wdl| aim.counted(wdl.value()));
        }
        let points = result.map_or(sigmoid(choice.guess as f32 / 100.0), |result| (result + 1) as f32 / 2.0);
        let mut shares = [0; MAX_WIDTH];
        shares[choice.column] = u8::MAX;
        let source = Source::Search { guess: choice.guess as i16 };
        let sample = Sample { problem: Problem::new(position, aim), points, shares, source };
        Turn { position: *position, sample, is_proven: result.is_some(), is_left: false }
    }
}

/// TD(lambda): the result is true but noisy, and the searches on the way to it are steadier.
fn labelled(turns: &[Turn], lambda: f32) -> Vec<Sample> {
    let mut samples = Vec::with_capacity(turns.len());
    let mut next = None;
    for turn in turns.iter().rev() {
        let mut sample = turn.sample;
        let mover = turn.position.side_to_move();
        if let Some((next_mover, points)) = next.filter(|_| !turn.is_proven && !turn.is_left) {
            sample.points += lambda * (if next_mover == mover { points } else { 1.0 - points } - sample.points);
        }
        next = Some((mover, sample.points));
        samples.push(sample);
    }
    samples
}
