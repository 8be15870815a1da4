//! Samples from inside the solver's tree. They are the very positions that the solver asks the network about, virtual
//! ones too, and their labels are proved.

use fourline_core::internals::{
    ALWAYS_KEPT, Aim, Answer, Network, Problem, SOLVER_WEIGHTS, Sequel, TrialSolver, with_best_features,
};
use fourline_core::{MAX_WIDTH, Position};

use crate::gradient::sigmoid;
use crate::sample::{Sample, Source};

/// A solve gets this many times the nodes of a move's search, and then up to so many doublings of that.
const LEAST_SHARE: u64 = 50;
const MOST_DOUBLINGS: u32 = 5;
/// A node that is expected to take fewer nodes is sampled in proportion to them, which gives each size its share.
const ALWAYS_SAMPLED: f32 = 160.0;
/// A move's merit is its chance to this power, over its cost. A move that fails costs more than its own proof would.
const CHANCE_POWER: f32 = 2.0;
/// Its share is its merit to this power.
const SHARPNESS: f32 = 1.5;

/// Solves `position` as far as some multiple of `nodes` allows.
pub fn samples(
    solver: &mut TrialSolver,
    network: &Network,
    position: &Position,
    nodes: u64,
    random: &mut fastrand::Rng,
) -> Vec<Sample> {
    let aim = if random.bool() { Aim::Win } else { Aim::Draw };
    let nodes = nodes.saturating_mul(LEAST_SHARE << random.u32(..=MOST_DOUBLINGS));
    solver.restart(&SOLVER_WEIGHTS);
    let answers = solver.answers(position, aim, nodes, random.u64(..));
    let mut samples = Vec::new();
    for answer in answers {
        // The true cost would give away the answer, since a failure costs more. So the choice goes by the expected one.
        let chance_so_far = answer.nodes.min(ALWAYS_KEPT) as f32 / ALWAYS_KEPT as f32;
        let wanted_chance = judge(network, &answer.problem).1.exp() / ALWAYS_SAMPLED;
        if random.f32() * chance_so_far < wanted_chance {
            samples.push(sample(network, &answer));
        }
    }
    samples
}

/// The mover's chance, and the logarithm of the cost.
fn judge(network: &Network, problem: &Problem) -> (f32, f32) {
    with_best_features(
        #[inline(always)]
        || {
            let evaluation = network.evaluate(&problem.features());
            (sigmoid(evaluation.value() / 100.0), evaluation.cost().max(0.0))
        },
    )
}

fn sample(network: &Network, &Answer { problem, column, nodes }: &Answer) -> Sample {
    Sample {
        problem,
        points: f32::from(column.is_some()),
        shares: column.map_or([0; MAX_WIDTH], |proven| shares(network, &problem, proven)),
        source: Source::Solver { cost: (nodes as f32).ln() },
    }
}

/// The solver has shown only that one move works. Another may work too and have a cheaper proof, so each is weighed by
/// what the network makes of the position after it.
fn shares(network: &Network, problem: &Problem, proven: usize) -> [u8; MAX_WIDTH] {
    let mut merits = [f32::NEG_INFINITY; MAX_WIDTH];
    for column in problem.safe_columns() {
        let (chance, cost) = match problem.after(column) {
            Sequel::Decided { is_reached } => (f32::from(is_reached), 0.0),
            Sequel::Open { problem, is_same_mover, plies } => {
                let (chance, cost) = judge(network, &problem);
                (if is_same_mover { chance } else { 1.0 - chance }, (cost.exp() + plies as f32).ln())
            }
        };
        merits[column] = if column == proven { 0.0 } else { CHANCE_POWER * chance.ln() } - cost;
    }
    let best = merits.into_iter().fold(f32::MIN, f32::max);
    merits.map(|merit| (255.0 * (SHARPNESS * (merit - best)).exp()) as u8)
}
