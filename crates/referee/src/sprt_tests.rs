use std::collections::HashMap;

use super::*;

fn sprt(normalized: bool, elo0: f64, elo1: f64) -> Sprt {
    Sprt { elo0, elo1, alpha: 0.05, beta: 0.05, normalized }
}

fn of_pairs(pairs: [u64; 5]) -> Tally {
    Tally { pairs, ..Tally::default() }
}

/// The expected figures are from fastchess's tests.
#[test]
fn the_likelihood_ratio_matches_the_reference() {
    for (counts, sprt, expected) in [
        ([365, 16618, 36229, 16974, 390], sprt(true, 0.0, 2.0), "2.25"),
        ([127, 4883, 10712, 5150, 104], sprt(true, -1.75, 0.25), "3.01"),
        ([223, 9863, 21279, 10037, 246], sprt(false, 0.5, 2.5), "-3.07"),
        ([871, 26175, 55983, 26678, 821], sprt(false, 0.0, 2.0), "-4.98"),
    ] {
        assert_eq!(format!("{:.2}", sprt.after(&of_pairs(counts)).ratio), expected);
        assert_eq!(format!("{:.2?}", sprt.bounds()), "[-2.94, 2.94]");
    }
}

#[test]
fn lopsided_results_favour_their_winner_under_any_bounds() {
    let of_games = |games| Tally { games, ..Tally::default() };
    assert_eq!(sprt(true, 0.0, 240.0).after(&of_games([48, 3, 349])).verdict(), Some("H1"));
    for (normalized, elo1) in
        [false, true].into_iter().flat_map(|model| [2.0, 50.0, 400.0, 999.0].map(|it| (model, it)))
    {
        for count in [1, 2, 30, 100_000] {
            let ratio = |tally| sprt(normalized, 0.0, elo1).after(&tally).ratio;
            assert!(
                ratio(of_games([0, 0, count])) > 0.0 && ratio(of_pairs([0, 0, 0, 0, count])) > 0.0,
                "{elo1} {count}"
            );
            for tally in [of_games([count, 0, 0]), of_pairs([count, 0, 0, 0, 0]), of_pairs([0, 0, count, 0, 0])] {
                assert!(ratio(tally).is_finite() && ratio(tally) < 0.0, "{normalized} {elo1} {tally:?}");
            }
        }
    }
}

/// Pairs between equals: as independent games, with few draws and with many; where the opening decides nearly all; and
/// with rare whole losses against frequent small gains.
const SHAPES: [[f64; 5]; 5] = [
    [0.23, 0.04, 0.46, 0.04, 0.23],
    [0.02, 0.2, 0.56, 0.2, 0.02],
    [0.04, 0.001, 0.918, 0.001, 0.04],
    [0.2, 0.001, 0.398, 0.4, 0.001],
    [0.001, 0.4, 0.398, 0.001, 0.2],
];

/// The shape, tilted until it has just this Elo.
fn with_elo(shape: [f64; 5], normalized: bool, elo: f64) -> [f64; 5] {
    let tilted = |tilt: f64| {
        let weights: [f64; 5] = std::array::from_fn(|index| shape[index] * (tilt * index as f64).exp());
        weights.map(|weight| weight / weights.iter().sum::<f64>())
    };
    let (mut low, mut high) = (-20.0, 20.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        let moment =
            |power| (0..).zip(tilted(middle)).map(|(at, p)| p * (f64::from(at) / 4.0).powi(power)).sum::<f64>();
        let is_below = match normalized {
            true => (moment(1) - 0.5) / (2.0 * (moment(2) - moment(1).powi(2))).sqrt() * 800.0 / LN_10 < elo,
            false => moment(1) < score_of(elo),
        };
        *(if is_below { &mut low } else { &mut high }) = middle;
    }
    tilted(low)
}

/// For each shape, the shares of tests that accept H1 when H0 is true, and the reverse.
fn errors(sprt: Sprt, tests: u32) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut verdicts = HashMap::new();
    let mut share_of = |wrong: &str, chances: [f64; 5]| {
        let mut play = || {
            let mut pairs = [0; 5];
            loop {
                let mut draw = random.f64();
                let is_drawn = |chance: &f64| {
                    draw -= chance;
                    draw < 0.0
                };
                pairs[chances.iter().position(is_drawn).unwrap_or(4)] += 1;
                if let Some(verdict) = *verdicts.entry(pairs).or_insert_with(|| sprt.after(&of_pairs(pairs)).verdict())
                {
                    return verdict;
                }
            }
        };
        let share = (0..tests).filter(|_| play() == wrong).count() as f64 / f64::from(tests);
        verdicts.retain(|pairs, _| pairs.iter().sum::<u64>() < 50);
        share
    };
    let cases = SHAPES.into_iter().flat_map(|shape| [("H1", sprt.elo0, shape), ("H0", sprt.elo1, shape)]);
    cases.map(|(wrong, elo, shape)| share_of(wrong, with_elo(shape, sprt.normalized, elo))).collect()
}

/// Three standard errors are allowed for.
fn assert_errors_within_bounds(bounds: &[(f64, f64)], tests: u32) {
    let most = 0.05 + 3.0 * (0.05 * 0.95 / f64::from(tests)).sqrt();
    let mut worst: f64 = 0.0;
    for normalized in [false, true] {
        for &(elo0, elo1) in bounds {
            let errors = errors(sprt(normalized, elo0, elo1), tests);
            println!("normalized {normalized}, {elo0} against {elo1}: {errors:.3?}");
            worst = errors.into_iter().fold(worst, f64::max);
        }
    }
    assert!(worst <= most, "{worst}");
}

#[test]
fn errors_stay_within_alpha_and_beta_under_wide_bounds() {
    assert_errors_within_bounds(&[(0.0, 400.0), (-600.0, 600.0)], 300);
}

#[test]
fn a_short_test_does_not_err_too_often_where_nearly_all_pairs_are_drawn() {
    let errors = errors(sprt(false, 0.0, 100.0), 2000);
    assert!(errors.iter().all(|&error| error <= 0.05), "{errors:?}");
}

#[test]
#[ignore = "it takes minutes, even with --release"]
fn errors_stay_within_alpha_and_beta_under_all_bounds() {
    let bounds = [
        (0.0, 20.0),
        (-30.0, 10.0),
        (0.0, 60.0),
        (0.0, 100.0),
        (0.0, 240.0),
        (0.0, 400.0),
        (200.0, 400.0),
        (-900.0, 900.0),
    ];
    assert_errors_within_bounds(&bounds, 2000);
}
