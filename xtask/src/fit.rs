//! Trains the network that guides both searches, on games that it plays against itself and on the solver's answers.

use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use fourline_core::internals::{FILE_BYTES, LAYER_SCALE, Network};
use fourline_files::{Format, ReplacedFile};

use crate::learner::Learner;
use crate::sample::Sample;
use crate::self_play::{self, Material};

/// The file has no header, so only its length tells what it is.
const FORMAT: Format = Format { name: "a network", is_start: |_| true };

/// The games between two changes of the network that plays them.
const ROUND: u64 = 500;
/// The later half of the samples is kept, up to this many.
const WINDOW: usize = 20_000_000;
/// How often a sample is used, on average.
const REUSE: usize = 10;

/// How to train the network.
#[derive(Clone, Copy)]
pub struct Course {
    pub games: u64,
    pub nodes: u64,
    pub seed: u32,
    pub threads: usize,
    /// Adam's first rate, which falls evenly to nothing.
    pub rate: f32,
    /// Whether to start from random weights.
    pub is_afresh: bool,
    pub material: &'static Material,
}

/// Trains the weights at `path`, or the engine's if there are none yet, and replaces the file after each round. `watch` is
/// told how many games have been started.
pub fn fit_evaluation(path: &Path, course: Course, watch: impl FnMut(usize)) -> Result<()> {
    let name = path.display();
    let mut file = ReplacedFile::open(path, FORMAT)?;
    let start = match file.contents()? {
        None => Network::for_board(course.material.boards[0].parse()?).clone(),
        Some(_) if course.is_afresh => {
            bail!("{name} exists; leave out --afresh to go on from it, or give another name")
        }
        Some(mut contents) => {
            let mut bytes = Vec::new();
            contents.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
            let wrong_length = |_| anyhow!("{name} is not a network, which has {FILE_BYTES} bytes");
            Network::from_bytes(&bytes.try_into().map_err(wrong_length)?)
        }
    };
    trained(&start, course, |network| Ok(file.replace(&weights_file(network))?), watch).map(drop)
}

fn trained(
    start: &Network,
    course: Course,
    mut save: impl FnMut(&Network) -> Result<()>,
    mut watch: impl FnMut(usize),
) -> Result<Box<Network>> {
    let mut random = fastrand::Rng::with_seed(course.seed.into());
    let mut learner = if course.is_afresh { Learner::at_random(&mut random) } else { Learner::new(start) };
    let mut window = VecDeque::<Sample>::new();
    let mut fresh = Vec::new();
    // The last round has no games, and only learns from the one before.
    for round in 0..=course.games.div_ceil(ROUND) {
        let games = course.games.min(round * ROUND)..course.games.min((round + 1) * ROUND);
        let network = Arc::from(learner.network.clone());
        let first = games.start as usize;
        let mut lessons = REUSE * fresh.len();
        let rate = course.rate * (1.0 - round.saturating_sub(1) as f32 * ROUND as f32 / course.games as f32);
        // This thread learns while the others start on the games.
        fresh = self_play::samples(&network, games, course, |started| {
            if lessons > 0 {
                let draws = (0..std::mem::take(&mut lessons)).map(|_| window[random.usize(..window.len())]);
                let [value, choice] = learner.learn(draws, rate);
                log::info!("{} positions; loss {value:.5} on values and {choice:.4} on moves", window.len());
            }
            watch(first + started);
        })?;
        let stale = (fresh.len() / 2).max((window.len() + fresh.len()).saturating_sub(WINDOW));
        window.drain(..stale.min(window.len()));
        window.extend(&fresh);
        save(&learner.network)?;
    }
    Ok(learner.network)
}

/// The bytes that `guide/weights.rs` reads. Nothing is lost, since the learner rounds to these units at each step.
fn weights_file(network: &Network) -> Vec<u8> {
    let features = network.features.as_flattened().iter().flat_map(|weight| weight.to_le_bytes());
    let layers = network.layers.as_flattened().iter().flat_map(|weight| ((weight * LAYER_SCALE) as i16).to_le_bytes());
    features.chain(layers).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use fourline_core::internals::{HIDDEN, NETWORK, UNIT_SCALE, layer};

    use super::*;
    use crate::gradient::{self, PerWeight, add_gradient};
    use crate::sample::Source;

    const COURSE: Course = Course {
        games: 8000,
        nodes: 30,
        seed: 1,
        threads: 2,
        rate: 0.005,
        is_afresh: true,
        material: &self_play::SHORT_LINES,
    };

    static UNSEEN: LazyLock<Vec<Sample>> = LazyLock::new(|| samples(0..200, Course { seed: 2, ..COURSE }));

    fn samples(games: std::ops::Range<u64>, course: Course) -> Vec<Sample> {
        self_play::samples(&Arc::new(NETWORK.clone()), games, course, drop).unwrap()
    }

    fn fitted(course: Course) -> Box<Network> {
        trained(&NETWORK, course, |_| Ok(()), drop).unwrap()
    }

    /// On values, and on moves.
    fn losses(network: &Network) -> [f32; 2] {
        let mut slopes = PerWeight::zeros();
        let each: Vec<_> = UNSEEN.iter().map(|sample| add_gradient(network, sample, &mut slopes)).collect();
        [0, 1].map(|kind| each.iter().map(|losses| losses[kind]).sum())
    }

    #[test]
    fn training_from_nothing_predicts_the_values_of_other_games() {
        let [blind, fitted] = [0, COURSE.games].map(|games| fitted(Course { games, ..COURSE }));
        let [shipped, fitted, blind] = [&NETWORK, &fitted, &blind].map(|network| losses(network)[0]);
        assert!(shipped < fitted && fitted < 0.7 * blind, "{shipped} {fitted} {blind}");
    }

    #[test]
    fn a_forgotten_ranking_of_moves_is_learned_again() {
        let lessons = samples(0..2000, COURSE);
        let mut random = fastrand::Rng::with_seed(1);
        let mut network = Box::new(NETWORK.clone());
        network.layers[layer::QUERY..layer::MIX_BIAS].fill([0.0; HIDDEN]);
        network.layers[layer::QUERY_BIAS..layer::VALUE].fill([0.0; HIDDEN]);
        let mut learner = Learner::new(&network);
        let blind = losses(&learner.network)[1];
        learner.learn((0..300_000).map(|_| lessons[random.usize(..lessons.len())]), COURSE.rate);
        let fitted = losses(&learner.network)[1];
        assert!(fitted < 0.95 * blind, "{fitted} {blind}");
    }

    /// The loss whose slopes [`add_gradient`] finds. What the doubt should be is fixed by the shipped network.
    fn whole_loss(network: &Network, sample: &Sample) -> f32 {
        let features = sample.problem.features();
        let evaluation = network.evaluate(&features);
        let value = evaluation.value() / 100.0;
        let on_value = value.max(0.0) + (-value.abs()).exp().ln_1p() - sample.points * value;
        let on_move = add_gradient(network, sample, &mut PerWeight::zeros())[1];
        let on_the_rest = match sample.source {
            Source::Search { guess } => {
                let miss = gradient::miss(guess, NETWORK.evaluate(&features).value() / 100.0);
                gradient::DOUBT_SHARE * (evaluation.doubt() / 100.0 - miss).powi(2)
            }
            Source::Solver { cost } => gradient::COST_SHARE * (evaluation.cost() - cost).powi(2),
        };
        on_value + gradient::MOVE_SHARE * on_move + on_the_rest / 2.0
    }

    /// How far the slopes of some weights are from what small changes show, as a share of their size. `pick` lists the
    /// slopes, and `change` moves the weight with that index a step up or down and returns the length of the step.
    fn error_of_slopes(pick: impl Fn(&PerWeight) -> &[f32], change: impl Fn(&mut Network, usize, i8) -> f32) -> f32 {
        let mut random = fastrand::Rng::with_seed(1);
        let mut error = 0.0;
        let mut size = 0.0;
        for sample in UNSEEN.iter().step_by(UNSEEN.len() / 150) {
            let mut slopes = PerWeight::zeros();
            add_gradient(&NETWORK, sample, &mut slopes);
            let slopes = pick(&slopes);
            let felt: Vec<usize> = (0..slopes.len()).filter(|&index| slopes[index] != 0.0).collect();
            // A weight at random would show a slope that is wrongly zero.
            for index in random.choice(felt).into_iter().chain([random.usize(..slopes.len())]) {
                let [(less, step), (more, _)] = [-1, 1].map(|sign| {
                    let mut network = NETWORK.clone();
                    let step = change(&mut network, index, sign);
                    (whole_loss(&network, sample), step)
                });
                error += ((more - less) / (2.0 * step) - slopes[index]).abs();
                size += slopes[index].abs();
            }
        }
        error / size
    }

    #[test]
    fn slopes_match_small_changes_in_every_layer() {
        use layer::*;
        for rows in [MIX, QUERY, MIX_BIAS, QUERY_BIAS, VALUE, DOUBT, COST, ROWS].windows(2).map(|pair| pair[0]..pair[1])
        {
            let error = error_of_slopes(
                |slopes| slopes.layers[rows.clone()].as_flattened(),
                |network, index, sign| {
                    network.layers[rows.clone()].as_flattened_mut()[index] += 0.01 * f32::from(sign);
                    0.01
                },
            );
            assert!(error < 0.05, "rows {rows:?}: {error}");
        }
    }

    /// These are bytes, so the steps are coarse, and some cross the point where a unit turns off.
    #[test]
    fn slopes_match_small_changes_of_the_features() {
        let error = error_of_slopes(
            |slopes| slopes.features.as_flattened(),
            |network, index, sign| {
                let weight = &mut network.features.as_flattened_mut()[index];
                *weight = weight.saturating_add(sign);
                1.0 / UNIT_SCALE
            },
        );
        assert!(error < 0.1, "{error}");
    }

    #[test]
    fn a_seed_fixes_the_weights_on_any_number_of_threads() {
        let fit =
            |seed, threads| weights_file(&fitted(Course { games: 100, seed, threads, is_afresh: false, ..COURSE }));
        assert!(fit(1, 1) == fit(1, 3) && fit(1, 1) != fit(2, 1));
    }

    #[test]
    fn a_run_goes_on_from_its_file_or_from_the_shipped_weights() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("weights");
        let run = |games| {
            fit_evaluation(&file, Course { games, is_afresh: false, ..COURSE }, drop)
                .map(|()| std::fs::read(&file).unwrap())
        };
        let shipped = run(0).unwrap();
        assert!(shipped == include_bytes!("../../crates/core/src/guide/weights.bin"));
        let learned = run(100).unwrap();
        assert!(learned != shipped && run(0).unwrap() == learned);

        assert!(fit_evaluation(&file, COURSE, drop).unwrap_err().to_string().contains("leave out --afresh"));
        let other_run = ReplacedFile::open(&file, FORMAT).unwrap();
        assert!(run(100).is_err());
        drop(other_run);
        assert!(std::fs::read(&file).unwrap() == learned);

        std::fs::write(&file, "notes").unwrap();
        assert!(run(100).unwrap_err().to_string().contains("is not a network"));
        assert_eq!(std::fs::read(&file).unwrap(), b"notes");
    }

    #[test]
    fn the_solvers_samples_have_both_answers_and_favour_safe_moves() {
        let solved: Vec<_> = UNSEEN.iter().filter(|sample| matches!(sample.source, Source::Solver { .. })).collect();
        assert!([0.0, 1.0].iter().all(|&points| solved.iter().filter(|sample| sample.points == points).count() > 20));
        for sample in solved {
            let on_safe: u32 = sample.problem.safe_columns().map(|column| u32::from(sample.shares[column])).sum();
            assert_eq!(on_safe, sample.shares.iter().map(|&share| u32::from(share)).sum());
            assert_eq!(on_safe > 0, sample.points == 1.0);
        }
    }
}
