//! Puzzles, training, lessons and hints, as a learner meets them.

#![cfg(feature = "cli")]

mod common;

use std::collections::HashSet;

use common::{Folder, run};
use fourline::{
    Analyzer, Attempt, Budget, Drill, Exercise, Game, Grade, Lesson, MoveReview, Oversight, PuzzleTheme, Puzzles,
    Question, Reason, Response, Rules, Training, Tutor, Wdl,
};
use serde_json::Value;

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn typed(moves: impl IntoIterator<Item = usize>) -> String {
    moves.into_iter().map(|choice| format!("{}\n", choice + 1)).collect()
}

#[test]
fn one_move_alone_does_the_job_at_each_turn() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut themes = HashSet::new();
    for (board, count) in [("7x6", 200), ("5x4", 20), ("8x7", 3), ("7x6c5", 5)] {
        let mut seen = HashSet::new();
        for puzzle in objects(&run(&format!("puzzles --board {board} --count {count} --format json"), "").ok()) {
            let game = Game::parse(board.parse().unwrap(), puzzle["position"].as_str().unwrap()).unwrap();
            let solution = puzzle["solution"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap() as usize - 1);
            let line = Game::from_moves(game.state(), solution).unwrap();
            let wanted = if puzzle["goal"] == "win" { Wdl::Win } else { Wdl::Draw };
            for (before, choice) in line.played().step_by(2) {
                let right = before.children().filter(|(_, child)| -analyzer.wdl(child) >= wanted);
                assert_eq!(Vec::from_iter(right.map(|(choice, _)| choice)), [choice], "{puzzle}");
            }
            assert!(wanted == Wdl::Draw || Reason::at(line.state()).is_some(), "{puzzle}");
            assert!(line.moves().len() % 2 == 1 && seen.insert(game.state().canonical_key()), "{puzzle}");
            themes.insert(puzzle["theme"].as_str().unwrap().to_owned());
        }
        assert_eq!(seen.len(), count);
    }
    assert_eq!(themes.len(), PuzzleTheme::SUPPLIED.len(), "{themes:?}");
}

#[test]
fn a_seed_repeats_its_puzzles_and_a_theme_is_kept_to() {
    let puzzles = |more: &str| run(&format!("puzzles --count 12 --format json {more}"), "").ok();
    assert_eq!(puzzles("--seed 4"), puzzles("--seed 4"));
    assert_ne!(puzzles("--seed 4"), puzzles("--seed 5"));
    let mean_rating = |theme: &str| {
        let all = objects(&puzzles(&format!("--theme {theme}")));
        assert!(all.iter().all(|puzzle| puzzle["theme"] == theme));
        all.iter().map(|puzzle| puzzle["rating"].as_u64().unwrap()).sum::<u64>() / 12
    };
    assert!(mean_rating("win_in_one") + 200 < mean_rating("defence"));
    run("puzzles --game tictactoe --theme zugzwang", "").fails(1, "no more such puzzles could be found on tic-tac-toe");
}

#[test]
fn a_failed_puzzle_comes_back_until_it_is_known() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let mut supply = Puzzles::new(Rules::STANDARD, 1, Some(PuzzleTheme::Block)).unwrap();
    let mut training = Training::default();
    let failed = training.next_puzzle(&mut supply, &mut analysis).unwrap();
    training.record(&failed, false);
    let after_failure = training.rating();
    assert!(after_failure < Training::default().rating());

    let mut returns = Vec::new();
    for _ in 0..60 {
        let puzzle = training.next_puzzle(&mut supply, &mut analysis).unwrap();
        returns.extend((puzzle == failed).then_some(training.tried()));
        training.record(&puzzle, true);
    }
    assert_eq!((returns, training.repeats()), (vec![4, 15, 46], 0));
    assert!(training.rating() > after_failure + 200 && training.is_sound());
}

#[test]
fn train_sets_your_own_blunder_explains_a_wrong_try_and_remembers() {
    let folder = Folder::new();
    let train = |more: &str, input: &str| folder.run(&format!("train --ascii --progress mine {more}"), input);
    let out = train("--games 4453 --count 1", "9\n5\nmore\nhint\nhint\nhint\n4\n").ok().replace('\n', " ");
    for part in [
        "New blunders to learn from: 1.",
        "after 44 X to move and win.",
        "Sorry, you cannot play '9'",
        "e1 throws away the win. O can force a win by playing",
        "There is no detail to show.",
        "Look at columns",
        "Try 4, which fills d3.",
        "This one will come back later.",
        "So far: 0 of 1 solved, 1 to come back",
    ] {
        assert!(out.contains(part), "{part}: {out}");
    }
    assert!(train("--games 4453", "").ok().contains("New blunders to learn from: 0."));
    assert!(train("--games 44531 --player second", "quit\n").ok().contains("So far: 0 of 1 solved, 1 to come back"));
    train("--games 4453 --player Nobody", "").fails(1, "nobody in those games is called 'Nobody'");
    train("--games missing.pgn", "").fails(1, "neither a file nor a game");
}

#[test]
fn stored_progress_opens_whole_and_what_cannot_be_read_is_left_alone() {
    let folder = Folder::new();
    let sample = include_str!("samples/progress-v1.json");
    folder.write("mine", sample);
    assert!(folder.run("learn --list --progress mine", "").ok().contains("Four in a line (done)"));
    assert!(folder.run("train --progress mine", "").ok().contains("1 to come back"));
    assert_eq!(folder.read("mine"), sample);

    for (from, to, cause) in [
        ("\"version\":1", "\"version\":2", "format version 2"),
        ("\"tried\"", "\"note\":1,\"tried\"", "unknown field `note`"),
        ("\"solution\":[3]", "\"solution\":[9]", "cannot be played"),
        ("}}", "", "damaged"),
    ] {
        let changed = sample.replace(from, to);
        folder.write("mine", &changed);
        folder.run("train --progress mine", "").fails(1, cause);
        assert_eq!(folder.read("mine"), changed);
    }
}

#[test]
fn the_lessons_go_on_from_where_you_stopped() {
    let folder = Folder::new();
    let answers = |lessons: &[Lesson]| -> String {
        let exercises = lessons.iter().flat_map(Lesson::exercises);
        exercises.map(|exercise| typed(exercise.solution.iter().copied().step_by(2))).collect()
    };
    let (first, rest) = Lesson::all().split_at(2);
    assert!(folder.run("learn --progress mine", answers(first)).ok().contains("Lesson 3 of"));
    let out = folder.run("learn --progress mine", answers(rest)).ok();
    assert!(!out.contains("Lesson 2 of") && !out.contains("Not that one") && out.contains("the last lesson"), "{out}");
    assert!(folder.run("learn --progress mine", "").ok().contains("Keep the win for 10 moves. Defences to go: 7."));
    folder.run("learn 12", "").fails(2, "from 1 to 11, or drill");
}

#[test]
fn a_defence_is_done_only_when_the_win_is_held_without_a_slip() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let mut training = Training::default();
    for (defence, slips) in [(2, false), (3, true)] {
        let mut drill = Drill::new(defence, 1);
        assert!(!slips || drill.play(0, &mut analysis).unwrap() == Response::Wrong);
        while drill.play(analysis.best_moves(drill.game())[0], &mut analysis).unwrap() != Response::Finished {}
        assert_eq!((drill.game().moves()[1], drill.game().moves().len()), (defence, 19));
        training.record_drill(drill.defence(), drill.is_clean());
    }
    assert_eq!(training.open_defences(), [3, 4, 1, 5, 0, 6]);
}

#[test]
fn an_attempt_takes_any_right_move_and_nothing_after_the_end() {
    let exercise = &Lesson::all()[4].exercises()[0];
    let mut attempt = Attempt::new(exercise);
    assert!(attempt.play(7).is_err() && attempt.is_clean());
    assert_eq!(attempt.play(exercise.also_right[0]), Ok(Response::Finished));
    assert!(attempt.play(0).is_err() && attempt.is_clean());
}

#[test]
fn review_marks_forced_moves_and_short_wins_that_were_missed() {
    let moves = |game: &str| objects(&run(&format!("review {game} --format json"), "").ok())[0]["moves"].clone();
    let forced = moves("121211");
    assert_eq!(Vec::from_iter((0..6).filter(|&index| forced[index]["forced"] == true)), [5]);
    assert_eq!(moves("44554")[4]["grade"], "mistake");
    assert!(run("review 44554", "").ok().contains("misses a win in 2 moves"));
}

#[test]
fn an_oversight_is_found_where_nothing_else_can_be_judged() {
    let out = run("review 2325262 --board 8x7 --time 0.05", "").ok();
    assert!(out.contains("At ply 6, O overlooked a win") && !out.contains("accuracy 100%"), "{out}");

    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&Budget::default().nodes(1));
    for (moves, last) in [
        ("232526", Some(Oversight::MissedBlock)),
        ("232522", None),
        ("2323234", Some(Oversight::MissedWin)),
        ("2323232", None),
        ("224373741", Some(Oversight::WinAbove)),
        // Nothing would have stopped both threats.
        ("445538", None),
    ] {
        let review = analysis.review(&Game::parse("8x7".parse().unwrap(), moves).unwrap(), Question::SCORE);
        assert_eq!(review.last().unwrap().oversight(), last, "{moves}");
    }
}

#[test]
fn each_fault_of_a_game_is_an_exercise_that_its_own_move_fails() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default().nodes_per_position(100_000));
    let mut goals = HashSet::new();
    for text in ["44554", "4444417171", "?pos=2325262&board=8x7"] {
        let game: Game = text.parse().unwrap();
        let review = analysis.review(&game, Question::SCORE);
        let is_fault =
            |row: &&MoveReview| matches!(row.grade(), Grade::Mistake | Grade::Blunder) || row.oversight().is_some();
        let exercises = Exercise::of_faults(&game, &review, &mut analysis);
        assert_eq!(exercises.len(), review.iter().filter(is_fault).count(), "{text}");
        for (exercise, row) in exercises.iter().zip(review.iter().filter(is_fault)) {
            assert_eq!(Attempt::new(exercise).play(row.choice()), Ok(Response::Wrong));
            assert!(row.best_moves().iter().all(|&best| Attempt::new(exercise).play(best) == Ok(Response::Finished)));
            goals.insert(exercise.goal.name());
        }
    }
    assert!(["win", "win_quickly", "hold_out"].iter().all(|goal| goals.contains(goal)), "{goals:?}");
}

#[test]
fn the_plain_faults_come_plainest_first_and_take_any_move_that_avoids_them() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let game: Game = "11722265177423".parse().unwrap();
    let review = analysis.review(&game, Question::SCORE);
    let exercises = Exercise::of_plain_faults(&game, &review, &mut analysis);
    assert!(exercises.len() < Exercise::of_faults(&game, &review, &mut analysis).len());
    assert!(review[exercises[0].game.moves().len()].oversight().is_some());
    for exercise in &exercises {
        let state = exercise.game.state();
        assert_eq!(Attempt::new(exercise).play(game.moves()[exercise.game.moves().len()]), Ok(Response::Wrong));
        for choice in state.legal_moves().filter(|&choice| Attempt::new(exercise).play(choice) == Ok(Response::Wrong)) {
            let feedback =
                Tutor::default().feedback(&exercise.game, choice, Response::Wrong, ["X", "O"], &mut analysis);
            let text = feedback.unwrap().summary.text();
            assert!(
                ["misses a win", " win in ", "wins there", "just above it"].iter().any(|it| text.contains(it)),
                "{text}"
            );
        }
    }
}

#[test]
fn a_puzzle_that_is_due_waits_while_another_theme_is_chosen() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let supply = |theme| Puzzles::new(Rules::STANDARD, 1, theme).unwrap();
    let failed = supply(Some(PuzzleTheme::Block)).next(&mut analysis).unwrap();
    let mut training = Training::default();
    training.record(&failed, false);
    let mut wins = supply(Some(PuzzleTheme::WinInOne));
    for _ in 0..5 {
        let puzzle = training.next_puzzle(&mut wins, &mut analysis).unwrap();
        assert_eq!(puzzle.theme, PuzzleTheme::WinInOne);
        training.record(&puzzle, true);
    }
    assert_eq!(training.next_puzzle(&mut supply(None), &mut analysis).unwrap(), failed);
}

#[test]
fn progress_from_two_devices_merges_in_either_order_and_only_once() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut supply = Puzzles::new(Rules::STANDARD, 1, Some(PuzzleTheme::Block)).unwrap();
    let mut device = |puzzles: usize| {
        let mut training = Training::default();
        for index in 0..puzzles {
            training.record(&supply.next(&mut analyzer.within(&Budget::default())).unwrap(), index > 0);
        }
        training.finish(&Lesson::all()[puzzles]);
        training.record_drill(puzzles, true);
        training
    };
    let merged = |mut one: Training, other: &Training| {
        one.merge(other.clone());
        one
    };
    let (phone, laptop) = (device(2), device(5));
    let both = merged(phone.clone(), &laptop);
    assert_eq!((both.rating(), both.tried(), both.repeats(), both.open_defences().len()), (laptop.rating(), 5, 2, 5));
    assert!(both.has_finished(&Lesson::all()[2]) && both.has_finished(&Lesson::all()[5]) && both.is_sound());
    assert_eq!(
        [merged(laptop.clone(), &phone), merged(both.clone(), &phone), merged(both.clone(), &laptop)],
        [(); 3].map(|()| both.clone())
    );
    assert_eq!(merged(Training::default(), &phone), phone);
}

#[test]
fn the_last_move_of_a_puzzle_is_followed_by_how_it_wins() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let mut supply = Puzzles::new(Rules::STANDARD, 1, None).unwrap();
    let puzzles = std::iter::repeat_with(|| supply.next(&mut analysis).unwrap());
    for puzzle in Vec::from_iter(puzzles.filter(|puzzle| puzzle.exercise.goal.name() == "win").take(100)) {
        let Exercise { game, solution, .. } = &puzzle.exercise;
        let mut before = Game::from_moves(game.start(), [game.moves(), solution].concat()).unwrap();
        let last = before.undo().unwrap();
        let tutor = Tutor { theme: Some(puzzle.theme) };
        let text = tutor.feedback(&before, last, Response::Finished, ["X", "O"], &mut analysis).unwrap().summary.text();
        assert!([" wins", "on top of"].iter().any(|words| text.contains(words)), "{before}: {text}");
    }
}
