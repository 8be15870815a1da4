//! `fourline dataset`, and the library under it.

#![cfg(feature = "cli")]

mod common;

use std::collections::{BTreeMap, HashSet};

use common::{Folder, Running};
use fourline::{Analyzer, Budget, DataSplit, Dataset, Game, LabelledPosition, Paper, Rules, State};

const FILES: [&str; 3] = ["train.csv", "validation.csv", "test.csv"];

fn rows(dataset: &Dataset, split: DataSplit) -> Vec<LabelledPosition> {
    let mut analyzer = Analyzer::new(16).unwrap();
    analyzer.set_threads(2);
    let mut rows = dataset.rows(split);
    std::iter::from_fn(|| rows.next_batch(&mut analyzer.within(&Budget::default())).unwrap()).flatten().collect()
}

#[test]
fn rows_are_balanced_and_few_are_trivial() {
    let rows = rows(&Dataset::new(Rules::STANDARD, 2500, 3).unwrap(), DataSplit::Train);
    assert_eq!(rows.len(), 2000);
    let count = |is_counted: &dyn Fn(&LabelledPosition) -> bool| rows.iter().filter(|row| is_counted(row)).count();
    for result in -1..=1 {
        assert!((600..730).contains(&count(&|row| row.score().wdl().value() == result)), "{result}");
    }
    for plies in 4..=37 {
        assert!((40..70).contains(&count(&|row| row.state().plies() == plies)), "{plies}");
    }
    assert!((30..120).contains(&count(&|row| row.score().plies_to_end(row.state()) == Some(1))));
    assert!(count(&|row| row.state().safe_moves().count() == 1) < 400);
}

#[test]
fn no_position_or_mirror_image_is_in_two_splits_or_in_the_paper_whatever_the_seeds() {
    let mut owners: BTreeMap<String, &str> = BTreeMap::new();
    let mut claim = |state: &State, owner| {
        for image in [*state, state.mirrored()] {
            assert_eq!(*owners.entry(image.fen()).or_insert(owner), owner, "{image}");
        }
    };
    Paper::standard().positions().iter().for_each(|position| claim(position.state(), "paper"));
    for seed in 1..=3 {
        // So few positions have these plies that the seeds draw the same ones.
        let dataset = Dataset::new(Rules::STANDARD, 2000, seed).unwrap().with_plies(0..=5).unwrap();
        for split in DataSplit::ALL {
            let rows = rows(&dataset, split);
            let distinct: HashSet<_> =
                rows.iter().map(|row| row.state().fen().min(row.state().mirrored().fen())).collect();
            assert_eq!(distinct.len() as u64, dataset.count(split));
            rows.iter().for_each(|row| claim(row.state(), split.name()));
        }
    }
}

#[test]
fn the_files_check_on_every_board_and_their_policy_is_on_the_best_moves() {
    for (flags, width) in [
        ("", 7),
        ("--board 5x4", 5),
        ("--board 10x5 --plies 30-40", 10),
        ("--connect 5 --plies 24-30", 7),
        ("--game tictactoe", 9),
    ] {
        let folder = Folder::new();
        assert_eq!(folder.run(&format!("dataset --count 100 --out new/data {flags}"), "").ok(), "");
        for (name, count) in FILES.into_iter().zip([80, 10, 10]) {
            // With no flag for the rules, since the file has them.
            assert_eq!(folder.run(&format!("solve --check new/data/{name}"), "").ok().lines().count(), count);
            let rules = flags.split(" --plies").next().unwrap();
            folder.run(&format!("solve --check -a {rules} new/data/{name}"), "").ok();
            for line in folder.read(&format!("new/data/{name}")).lines().skip(1) {
                let fields: Vec<&str> = line.split(',').collect();
                let policy = fields[2 + width..][..width].iter().map(|weight| weight.parse::<f64>().unwrap());
                assert!((policy.clone().sum::<f64>() - 1.0).abs() < 1e-6, "{line}");
                assert!(
                    policy.zip(&fields[2..]).all(|(weight, score)| (weight > 0.0) == (*score == fields[1])),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn a_seed_gives_the_same_files_whatever_the_solver_has() {
    let folder = Folder::new();
    let files = |flags: &str| {
        folder.run(&format!("dataset --count 300 --out data {flags}"), "").ok();
        FILES.map(|name| folder.read(&format!("data/{name}")))
    };
    let first = files("--seed 7 --threads 1 --hash 1");
    assert_eq!(files("--seed 7 --threads 2"), first);
    assert_ne!(files("--seed 8 --force"), first);
    // The sample shows that other machines and releases agree.
    assert_eq!(first[2], include_str!("samples/dataset-v1.csv"));
}

#[test]
fn weak_rows_have_the_results_of_the_same_positions() {
    let folder = Folder::new();
    folder.run("dataset --count 300 --seed 7 --weak --out data", "").ok();
    folder.run("solve --check --weak -a data/train.csv", "").ok();
    let weak = folder.read("data/test.csv");
    let exact = include_str!("samples/dataset-v1.csv");
    assert_eq!((weak.lines().next(), weak.lines().count()), (exact.lines().next(), exact.lines().count()));
    for (weak, exact) in weak.lines().zip(exact.lines()).skip(1) {
        let [weak, exact] = [weak, exact].map(|line| Vec::from_iter(line.split(',')));
        let result = |score: &&str| score.parse::<i32>().map_or(String::new(), |score| score.signum().to_string());
        assert_eq!((weak[0], &weak[16..]), (exact[0], &exact[16..]));
        assert_eq!(weak[1..9], Vec::from_iter(exact[1..9].iter().map(result)));
        assert!((2..9).all(|index| (weak[index + 7] != "0") == (weak[index] == weak[1])), "{weak:?}");
    }
}

#[test]
fn what_cannot_be_made_or_written_is_refused_and_nothing_is_lost() {
    let folder = Folder::new();
    folder.run("dataset --count 0 --out data", "").fails(2, "--count");
    folder.run("dataset --plies 9-41 --out data", "").fails(2, "within 0 to 40");
    folder.run("dataset --plies 9-3 --out data", "").fails(2, "within 0 to 40");
    folder.run("dataset --count 20 --out data", "").ok();
    let before = folder.read("data/train.csv");
    for other in ["--count 10", "--count 20 --seed 2"] {
        folder.run(&format!("dataset {other} --out data"), "").fails(1, "--force");
    }
    folder.run("dataset --plies 1-2 --out data --force", "").fails(1, "of the 8000 positions for train were found");
    folder.run("dataset --out data/train.csv", "").fails(1, "cannot make the folder");

    let has_draft = || folder.path("data").read_dir().unwrap().count() > 3;
    let first = Running::start(&folder, "dataset --count 1000000 --out data --force", has_draft);
    folder.run("dataset --count 20 --out data", "").fails(1, "another program is writing");
    drop(first);

    folder.write("data/test.csv", "position,score\n4453,-2\n");
    folder.run("dataset --count 30 --out data", "").fails(1, "test.csv");
    assert_eq!(folder.read("data/train.csv"), before);
}

#[test]
fn winning_and_safe_moves_are_those_that_playing_shows() {
    let mut random = fastrand::Rng::with_seed(1);
    for rules in ["7x6", "4x4", "9x7", "16x4", "6x5c3", "8x7c5", "tictactoe"].repeat(30) {
        let mut game = Game::new(rules.parse().unwrap());
        loop {
            let state = *game.state();
            let is_won = |state: &State| state.outcome().is_some_and(|outcome| outcome.winner().is_some());
            let moves = |is_wanted: &dyn Fn(&State) -> bool| -> Vec<usize> {
                state.children().filter(|(_, child)| is_wanted(child)).map(|(choice, _)| choice).collect()
            };
            assert_eq!(Vec::from_iter(state.winning_moves(state.side_to_move())), moves(&is_won), "{state}");
            let is_safe = |child: &State| !child.children().any(|(_, next)| is_won(&next));
            assert_eq!(Vec::from_iter(state.safe_moves()), moves(&is_safe), "{state}");
            let Some(choice) = random.choice(Vec::from_iter(state.legal_moves())) else { break };
            game.play(choice).unwrap();
        }
    }
}
