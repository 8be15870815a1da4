//! What `why`, `hint` and `review` say where there is no proof.

#![cfg(feature = "cli")]

mod common;

use common::Folder;
use fourline::{Analyzer, Basis, Book, Budget, Game, Grade, Player, Question, State, Wdl};
use serde_json::Value;

/// On a board with no book. X builds up the centre, while O plays at the edges.
const GAME: &str = "?pos=51595&board=9x8";

fn game(link: &str) -> Game {
    link.parse().unwrap()
}

fn little() -> Budget {
    Budget::default().nodes_per_position(100)
}

#[test]
fn an_unproved_position_and_its_moves_get_guesses_that_say_what_they_are() {
    let state = *game("?pos=55&board=9x8").state();
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&little());
    let whole = analysis.explain(state);
    let best = whole.guess().unwrap();
    assert_eq!((whole.basis(), whole.bounds().wdl()), (Basis::Unproven, None));
    assert!((2..=6).contains(&best.choice), "{whole}");

    let edge = analysis.explain_move(state, 0).unwrap();
    let guess = edge.guess().unwrap();
    assert!(guess.choice == 0 && guess.chance < best.chance && edge.better().is_none());
    let own = format!("The result could not be proved in time. As a guess, a1 gives X a chance of {}%", guess.chance);
    let right = state.cell_of(best.choice);
    assert_eq!(edge.to_string(), format!("{own}, and {right} looks better, at {}%.", best.chance));
    assert_eq!(edge.without_better().to_string(), format!("{own}."));

    let hint = analysis.hint(state).unwrap();
    assert_eq!((hint.choice, hint.guess), (best.choice, Some(best)));
    assert!(hint.answer.ends_with(&format!("nothing is proved (as a guess, your chance is {}%).", best.chance)));
}

#[test]
fn what_is_proved_gets_no_guess() {
    let mut analyzer = Analyzer::new(4).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let game = game("4455");
    assert_eq!((analysis.explain(&game).guess(), analysis.hint(&game).unwrap().guess), (None, None));
    let review = analysis.review(&game, Question::SCORE);
    assert_eq!(review.clone().with_guesses(&mut analysis), review);
    assert_eq!(analysis.hint(&self::game("1212121")), None);
}

#[test]
fn a_guess_never_overrules_a_proof() {
    // X wins at once on a4. With no search, that is all that is known.
    let state = *game("?pos=131517&board=9x8").state();
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&Budget::default().nodes(0));
    let other = analysis.explain_move(state, 3).unwrap();
    assert_eq!(other.bounds().wdl(), None);
    assert!(
        other
            .to_string()
            .starts_with("d1 misses a win: X could complete a line on a4. The result could not be proved in time.")
    );

    // O must block, and every other move is proved to lose.
    let hint = analysis.hint(&game("?pos=13151&board=9x8")).unwrap();
    assert_eq!((hint.choice, hint.guess.map(|guess| guess.choice)), (0, Some(0)));
}

#[test]
fn a_result_with_no_score_is_given_as_proved() {
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&Budget::default().nodes(0));
    let book = Book::embedded();
    let results = book.deeper_results().step_by(5000).map(Result::unwrap);
    let lost = results.filter(|(_, result)| *result == Wdl::Loss).map(|(position, _)| State::from(position));
    let won = lost.flat_map(|state| Vec::from_iter(state.children().map(|(_, child)| child)));
    let explained = won.map(|state| analysis.explain(state));
    let by_search: Vec<_> =
        explained.filter(|it| it.basis() == Basis::Search && it.bounds().exact().is_none()).collect();
    drop(analysis);
    let mut starts = 0;
    for explanation in by_search {
        let text = explanation.to_string();
        assert!(text[1..].starts_with(" wins") && !text.contains(" wins in "), "{text}");
        assert!(text.ends_with("but not how long the game lasts.") || text.contains("must block"), "{text}");
        assert!(explanation.guess().is_none() && explanation.steps(["X", "O"]).is_empty());
        if let Some(&start) = explanation.reasons().last().unwrap().line().first() {
            assert!(text.contains("wins, starting with "), "{text}");
            assert_eq!(analyzer.wdl(explanation.state().play(start).unwrap()), Wdl::Loss);
            starts += 1;
        }
    }
    assert!(starts > 0);
}

#[test]
fn a_review_with_guesses_has_the_same_grades_and_totals() {
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&little());
    let plain = analysis.review(&game(GAME), Question::SCORE);
    let review = plain.clone().with_guesses(&mut analysis);
    for (row, without) in review.iter().zip(&plain) {
        assert_eq!((row.grade(), row.played(), row.best()), (Grade::Unknown, without.played(), without.best()));
        assert!(without.guess().is_none() && !without.looks_weak());
        let [guess, best] = [row.guess(), row.best_guess()].map(Option::unwrap);
        assert!(guess.choice == row.choice() && 1 <= guess.chance && guess.chance <= best.chance && best.chance <= 99);
    }
    assert!(review[1].looks_weak() && !review[0].looks_weak(), "{review:?}");
    assert_eq!(review.grades(Player::Second).accuracy(), None);
}

#[test]
fn the_commands_mark_their_guesses() {
    let folder = Folder::new();
    let text = folder.run(&format!("review --time 0.001 {GAME}"), "").ok();
    assert!(!text.contains("unknown") && text.contains("At ply 2, a1 looks weak. As a guess, a1 gives O"), "{text}");
    assert!(text.contains("O: no accuracy, since only 0 of 2 moves could be judged"), "{text}");

    let json = folder.run(&format!("review --time 0.001 --format json {GAME}"), "").ok();
    let row = &serde_json::from_str::<Value>(&json).unwrap()["moves"][1];
    assert!(row["grade"] == "unknown" && row["result"].is_null() && row["best_moves"] == Value::Array(Vec::new()));
    assert!(row["guess"]["move"] == 1 && row["looks_weak"] == true, "{row}");
    assert!(row["guess"]["chance"].as_u64() < row["best_guess"]["chance"].as_u64(), "{row}");

    let played = folder.run("play --board 9x8 --time 0.01 --side both", "5\nwhy\nhint\nreview\n").ok();
    for words in ["As a guess, ", "(as a guess, your chance is ", "counts in no accuracy"] {
        assert!(played.contains(words), "{played}");
    }

    let replies = folder.run("--board 9x8", "position startpos moves 5\nwhy 1\nreview\n").ok();
    for words in ["reason guess player 2 moves a1 chance ", "ply 1 move 5 grade unknown guess ", "accuracy - -"] {
        assert!(replies.contains(&format!("info string {words}")), "{replies}");
    }
}

#[test]
fn a_move_that_is_proved_to_lose_is_set_beside_a_guess() {
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&Budget::default().nodes_per_position(2000));
    // O lets X make three in a line with both ends open.
    let review = analysis.review(&game("?pos=5561&board=9x8"), Question::SCORE).with_guesses(&mut analysis);
    let row = &review[3];
    assert_eq!((row.played().wdl(), row.guess(), row.grade()), (Some(Wdl::Loss), None, Grade::Unknown));
    let words = row.guess_in_words(["X", "O"]).unwrap();
    assert!(row.looks_weak() && words.starts_with("With a1, O loses in 2 moves. As a guess, "), "{words}");
}
