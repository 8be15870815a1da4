use super::*;
use crate::rules::{BoardSize, Game, Outcome, Player};
use crate::score::Bounds;
use crate::score::quiet::quiet_position;

fn choose(engine: &mut Engine, state: &State, limits: &Limits) -> (Option<usize>, Vec<Line>) {
    let report = engine.search(state, limits, &StopToken::default(), |_| {});
    (report.as_ref().map(SearchReport::best_move), report.map_or(Vec::new(), |report| report.lines))
}

fn play_game(engines: &mut [Engine; 2], limits: &Limits) -> (Vec<usize>, Outcome) {
    let mut state = Rules::STANDARD.start();
    let mut moves = Vec::new();
    while let (Some(choice), _) = choose(&mut engines[state.side_to_move().index()], &state, limits) {
        state = state.play(choice).unwrap();
        moves.push(choice);
    }
    (moves, state.outcome().unwrap())
}

fn at_level(level: u8, seed: u64) -> Engine {
    let mut engine = Engine::new(1).unwrap();
    engine.set_level(level);
    engine.set_seed(seed);
    engine
}

#[test]
fn tic_tac_toe_takes_the_fastest_win_and_the_slowest_loss_everywhere() {
    /// The result, and the plies to the end with the sign that the mover prefers.
    fn plain(state: &State) -> (i32, i32) {
        match state.outcome() {
            Some(Outcome::Draw) => (0, 0),
            Some(Outcome::Win(_)) => (-1, state.plies() as i32),
            None => {
                state.children().map(|(_, child)| plain(&child)).map(|(result, end)| (-result, -end)).max().unwrap()
            }
        }
    }
    let mut engine = Engine::new(1).unwrap();
    for state in crate::rules::tictactoe::tests::reachable().into_iter().map(State::of_grid) {
        let (choice, _) = choose(&mut engine, &state, &Limits::default());
        assert_eq!(choice.is_none(), state.outcome().is_some());
        if let Some(choice) = choice {
            let (result, end) = plain(&state.play(choice).unwrap());
            assert_eq!((-result, -end), plain(&state), "{}", state.fen());
        }
    }
}

#[test]
fn what_is_reported_as_proven_is_true_at_any_budget() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut solver = Solver::new(16).unwrap();
    let mut engine = Engine::new(4).unwrap();
    for round in 0..150 {
        let size = if round % 3 == 0 { "9x7".parse().unwrap() } else { BoardSize::STANDARD };
        let position = quiet_position(size, random.u32(8..27), &mut random);
        engine.settings.lines = 1 + round % 2 * 3;
        for nodes in [1, 300, 5000, u64::MAX] {
            let (choice, lines) = choose(&mut engine, &State::from(position), &Limits::default().nodes(nodes));
            assert_eq!(choice, Some(lines[0].moves[0]));
            for line in &lines {
                let score = -solver.solve(&position.play(line.moves[0]).unwrap());
                match line.value {
                    Value::Proven(bounds) => assert_eq!(bounds.intersect(Bounds::from(score)).exact(), Some(score)),
                    _ => assert_ne!(nodes, u64::MAX),
                }
            }
            let reached = -solver.solve(&position.play(choice.unwrap()).unwrap());
            let best = solver.solve(&position);
            if nodes == u64::MAX {
                assert!(reached == best || (reached.0 < 0 && best.0 < 0), "{}", position.fen());
            }
        }
    }
}

#[test]
fn the_first_player_beats_every_level_on_few_nodes() {
    for seed in 0..27 {
        let mut engines = [at_level(10, 0), at_level(1 + seed % 9, seed.into())];
        assert_eq!(play_game(&mut engines, &Limits::default().nodes(100_000)).1, Outcome::Win(Player::First));
    }
}

#[test]
fn a_seed_repeats_a_game_and_another_varies_it() {
    let game = |seed| play_game(&mut [at_level(5, seed), at_level(3, seed)], &Limits::default().nodes(10_000));
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));

    let mut engines = [at_level(8, 0), at_level(7, 0)];
    let mut timed_game = || {
        engines.iter_mut().for_each(|engine| engine.set_seed(1));
        play_game(&mut engines, &Limits::default().move_time(Duration::from_secs(600)))
    };
    assert_eq!(timed_game(), timed_game());
}

#[test]
fn setting_problems_wins_more_points_from_the_classic_player() {
    let mut random = fastrand::Rng::with_seed(10);
    let mut points = [0, 0];
    let mut engines = [at_level(10, 0), at_level(10, 0)];
    engines[1].settings.strategy = Strategy::Classic;
    let limits = [Limits::default().nodes(u64::MAX), Limits::default().depth(5)];
    for _ in 0..2400 {
        let start = quiet_position(BoardSize::STANDARD, 25, &mut random);
        if !(-3..=0).contains(&engines[0].analyzer.score(start).0) {
            continue;
        }
        for sets_problems in [false, true] {
            engines[0].settings.sets_problems = sets_problems;
            let mut position = start;
            let mut side = 0;
            while let Some(column) = engines[side].best_move(&position, &limits[side]) {
                position = position.play(column).unwrap();
                side = 1 - side;
            }
            points[usize::from(sets_problems)] += if position.outcome() == Some(Outcome::Draw) { 1 } else { 2 * side };
        }
    }
    assert!(points[1] > points[0], "{points:?}");
}

#[test]
fn a_watcher_sees_the_search_deepen_and_can_stop_it() {
    let position = Position::new("9x7".parse().unwrap());
    for strategy in [Strategy::Best, Strategy::Classic] {
        let mut engine = at_level(10, 0);
        let stop = StopToken::default();
        let mut depths = Vec::new();
        engine.set_strategy(strategy);
        let report = engine.search(position, &Limits::default().infinite().search_moves([1, 7, 99]), &stop, |report| {
            depths.push(report.depth());
            if report.depth() == 6 {
                stop.stop();
            }
        });
        let report = report.unwrap();
        assert!(depths.starts_with(&[1, 2, 3, 4, 5, 6]) && [1, 7].contains(&report.best_move()), "{depths:?}");
        assert!(
            matches!(report.value(), Value::Guess(_))
                && Game::from_moves(position, report.lines()[0].moves().to_vec()).is_ok()
        );
    }
    assert_eq!(at_level(10, 0).best_move(&position, &Limits::default().search_moves([99])), None);
}

#[test]
fn a_hint_is_at_full_strength_and_leaves_the_settings() {
    let mut engine = at_level(1, 0);
    engine.set_strategy(Strategy::Random);
    let hint = engine.hint(Position::default(), &Limits::default().nodes(1000), &StopToken::default()).unwrap();
    assert_eq!((hint.best_move(), hint.value()), (3, Value::Proven(Bounds { lower: 1, upper: 1 })));
    assert_eq!((engine.level(), engine.strategy()), (1, Strategy::Random));
}

#[test]
fn a_few_nodes_prove_a_move_between_the_books_two_last_plies() {
    let mut engine = Engine::new(1).unwrap();
    let mut random = fastrand::Rng::with_seed(12);
    for empty in [32, 31].repeat(25) {
        let position = quiet_position(BoardSize::STANDARD, empty, &mut random);
        engine.clear();
        let (_, lines) = choose(&mut engine, &position.into(), &Limits::default().nodes(10_000));
        assert!(matches!(lines[0].value, Value::Proven(_)), "{position}");
    }
}

#[test]
fn the_costliest_positions_past_the_book_are_proved_on_few_nodes() {
    let mut engine = Engine::new(4).unwrap();
    let mut solver = Solver::new(16).unwrap();
    for moves in ["7766255661751", "2356367211776"] {
        let position: Position = moves.parse().unwrap();
        engine.clear();
        let (choice, lines) = choose(&mut engine, &position.into(), &Limits::default().nodes(20_000));
        assert!(matches!(lines[0].value, Value::Proven(_)), "{moves}");
        let reached = -solver.solve(&position.play(choice.unwrap()).unwrap());
        assert_eq!(reached.wdl(), solver.solve(&position).wdl(), "{moves}");
    }
}

#[test]
fn a_win_that_the_book_promises_is_never_given_up_for_a_known_draw() {
    let size: BoardSize = "6x5".parse().unwrap();
    let mut random = fastrand::Rng::with_seed(13);
    let mut solver = Solver::new(4).unwrap();
    let empty_book = crate::book::assemble::assemble(size, 0, &|_| Some(crate::Score(0))).unwrap();
    let mut tried = 0;
    while tried < 10 {
        let position = quiet_position(size, 22, &mut random);
        let score = solver.solve(&position);
        let Some((drawing, drawn)) = position.children().find(|(_, child)| solver.solve(child).0 == 0) else {
            continue;
        };
        if score.0 > 0 {
            let mut engine = Engine::new(1).unwrap();
            engine.set_book(Some(empty_book.with_deeper([(position, score), (drawn, crate::Score(0))])));
            assert_ne!(engine.best_move(&position, &Limits::default().nodes(1)), Some(drawing), "{position}");
            tried += 1;
        }
    }
}

#[test]
fn an_easy_proof_survives_a_pause_that_takes_the_whole_move_time() {
    let game: Game = "5543675566361756677".parse().unwrap();
    let time = Duration::from_millis(10);
    let late = Limits::default().move_time(time).elapsed(time);
    let value = |limits: &Limits| choose(&mut at_level(10, 0), game.state(), limits).1[0].value;
    assert!(matches!(value(&late), Value::Proven(bounds) if bounds.exact() == Some(crate::Score(0))));
    assert!(!matches!(value(&late.clock(time, time)), Value::Proven(_)), "a clock allows no further delay");
}
