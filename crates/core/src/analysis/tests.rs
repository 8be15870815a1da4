use rustc_hash::FxHashMap as HashMap;
use std::time::Duration;

use super::*;
use crate::budget::{Budget, StopToken};
use crate::rules::naive::minimax;
use crate::rules::{Game, Outcome, Player, Position, Rules, State};
use crate::score::quiet::quiet_position;
use crate::score::{Bounds, Question, Score};

fn analyzer(threads: usize) -> Analyzer {
    let mut analyzer = Analyzer::new(4).unwrap();
    analyzer.set_threads(threads);
    analyzer
}

fn holds(bounds: Bounds, score: Score) -> bool {
    (bounds.lower()..=bounds.upper()).contains(&score)
}

#[test]
fn scores_moves_lines_and_reviews_match_minimax() {
    let mut random = fastrand::Rng::with_seed(15);
    let mut analyzer = analyzer(2);
    for size in ["7x6", "5x5", "9x7", "12x4"].repeat(12) {
        let position = quiet_position(size.parse().unwrap(), 12, &mut random);
        let mut known = HashMap::default();
        let score = Score(minimax(&position, &mut known));
        let exact = |state: &State| Score(known[&state.position().unwrap()]);
        let of_moves = |state: &State| -> Vec<_> {
            (0..state.rules().move_count()).map(|choice| Some(-exact(&state.play(choice).ok()?))).collect()
        };
        assert_eq!((analyzer.score(position), analyzer.wdl(position)), (score, score.wdl()));
        assert_eq!(analyzer.move_scores(position), of_moves(&position.into()));

        let best = Game::from_moves(position, analyzer.best_line(position)).unwrap();
        assert_eq!(best.state().outcome(), Some(score.wdl().outcome(position.side_to_move())));
        assert_eq!(best.moves().len() as u32, score.plies_to_end(position).unwrap_or(12));

        let mut game = Game::from_state(position);
        while let Some(choice) = random.choice(game.state().legal_moves().collect::<Vec<_>>()) {
            game.play(choice).unwrap();
        }
        let mut analysis = analyzer.within(&Budget::default());
        let reviews = analysis.review(&game, Question::SCORE);
        assert!(reviews.iter().map(MoveReview::choice).eq(game.moves().iter().copied()));
        for review in reviews {
            let before = review.before();
            let moves = of_moves(review.before());
            let best_moves: Vec<_> =
                before.legal_moves().filter(|&choice| moves[choice] == Some(exact(before))).collect();
            assert_eq!((review.best().exact(), review.played().exact()), (Some(exact(before)), moves[review.choice()]));
            assert_eq!((review.best_moves(), &analysis.best_moves(before)), (&best_moves[..], &best_moves));
        }
    }
}

#[test]
fn a_batch_keeps_its_order_across_books_games_and_boards() {
    let texts = ["226744515337", "4453", "1212121", "3/1X1/3", "5/5/5/2r2", "2267445153371", "XXX/OO1/3", "startpos"];
    let states = texts.map(|text| text.parse::<State>().unwrap()).repeat(2100);
    let mut analyzer = analyzer(2);
    let mut seen = Vec::new();
    let expected: Vec<_> =
        states[..8].iter().map(|state| (analyzer.score(state), analyzer.move_scores(state))).collect();
    let mut steps = (0, 0);
    let mut analysis =
        analyzer.within(&Budget::default()).watch(|progress| steps = (progress.done(), progress.total()));
    analysis
        .batch(&states[..16], Question::SCORE, |index, bounds| assert_eq!(bounds.exact(), Some(expected[index % 8].0)));
    // One board, since each change of board empties the table.
    let states: Vec<State> = states
        .into_iter()
        .map(|state| if state.rules().shape() == (5, 4) { Rules::STANDARD.start() } else { state })
        .collect();
    analysis.batch_moves(&states, Question::SCORE, |index, bounds, moves| {
        let (score, scores) = &expected[if index % 8 == 4 { 7 } else { index % 8 }];
        assert_eq!(bounds.exact(), Some(*score));
        assert!(moves.iter().map(|bounds| bounds.and_then(Bounds::exact)).eq(scores.iter().copied()));
        seen.push(index);
    });
    drop(analysis);
    assert!(seen.into_iter().eq(0..states.len()) && steps == (states.len(), states.len()));
}

#[test]
fn the_book_answers_without_a_search() {
    let mut analyzer = analyzer(1);
    let position = "4453".parse::<Position>().unwrap();
    let moves = analyzer.within(&Budget::default().nodes(0)).move_bounds(position, Question::SCORE);
    assert!(moves.iter().map(|bounds| bounds.and_then(Bounds::exact)).eq(analyzer.move_scores(position)));
    assert_eq!(analyzer.nodes(), 0);
    analyzer.set_uses_books(false);
    assert_eq!(analyzer.within(&Budget::default().nodes(0)).bounds(position, Question::SCORE).wdl(), None);
}

#[test]
fn what_a_limited_call_says_and_shows_is_true() {
    let mut random = fastrand::Rng::with_seed(16);
    let mut judge = analyzer(1);
    for round in 0..40 {
        let position = quiet_position(Rules::STANDARD.board(), 28, &mut random);
        let score = judge.score(position);
        let scores = judge.move_scores(position);
        let mut limited = analyzer(1 + round % 2);
        let nodes = random.u64(..30_000);
        let budget = if round % 3 == 0 {
            Budget::default().nodes_per_position(nodes / 8)
        } else {
            Budget::default().nodes(nodes)
        };
        let agree = |moves: &[Option<Bounds>]| {
            moves.iter().zip(&scores).all(|(bounds, score)| {
                bounds.zip(*score).map_or(bounds.is_none() == score.is_none(), |(bounds, score)| holds(bounds, score))
            })
        };
        let mut analysis = limited.within(&budget).watch(|progress| {
            assert!(
                progress.state() == Some(&position.into())
                    && holds(progress.bounds().unwrap(), score)
                    && agree(progress.move_bounds())
            );
        });
        assert!(agree(&analysis.move_bounds(position, Question::SCORE)));
        assert!(holds(analysis.bounds(position, Question::SCORE), score));
        assert!(analysis.nodes() <= nodes + 2_000, "{} of {nodes}", analysis.nodes());
    }
}

#[test]
fn a_hard_move_does_not_hide_an_easy_one() {
    // The open three wins at once; the other moves would take years.
    let position = Position::parse("9x7".parse().unwrap(), "2939").unwrap();
    let moves = analyzer(1).within(&Budget::default().nodes(400_000)).move_bounds(position, Question::SCORE);
    assert_eq!([3, 4].map(|column| moves[column].unwrap().describe(position)), ["wins in 2 moves", "unknown"]);
}

#[test]
fn a_watcher_can_cancel_what_would_take_years() {
    let position = Position::new("9x8".parse().unwrap());
    let stop = StopToken::default();
    let mut analyzer = analyzer(2);
    let mut nodes = Vec::new();
    let mut analysis = analyzer.within(&Budget::default().stop_token(&stop)).watch(|progress| {
        nodes.push(progress.nodes());
        if nodes.len() == 3 {
            stop.stop();
        }
    });
    assert!(analysis.best_line(position).is_empty() && analysis.is_spent());
    drop(analysis);
    assert!(nodes.is_sorted() && nodes[2] > 0, "{nodes:?}");
    let timed = Budget::default().time(Duration::from_millis(20));
    assert_eq!(analyzer.within(&timed).bounds(position, Question::WDL).wdl(), None);
}

#[test]
fn openings_have_their_outcome_and_end_with_the_budget() {
    let mut analyzer = analyzer(1);
    let choice = OpeningChoice::new(Rules::STANDARD, 3).outcome(Outcome::Win(Player::Second)).sample(9, 5);
    let openings: Vec<Game> = analyzer.within(&Budget::default()).openings(&choice).unwrap().collect();
    assert!(openings.len() == 9 && openings.iter().all(|game| analyzer.score(game).value() > 0));
    let large = OpeningChoice::new(Rules::connect_four("9x7".parse().unwrap()), 2).outcome(Outcome::Draw);
    assert_eq!(analyzer.within(&Budget::default().nodes(5_000)).openings(&large).unwrap().count(), 0);
}
