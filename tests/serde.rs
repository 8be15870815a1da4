//! The `serde` feature.

#![cfg(feature = "serde")]

use fourline::*;
use serde_json::json;

type Everything =
    (BoardSize, [Rules; 2], Position, State, [Game; 2], Player, [Outcome; 2], Cell, Score, Wdl, Bounds, Strategy);

#[test]
fn the_version_1_forms_are_read_and_written_unchanged() {
    let sample = include_str!("samples/serde-v1.json").trim_end();
    let read: Everything = serde_json::from_str(sample).unwrap();
    assert_eq!(serde_json::to_string(&read).unwrap(), sample);
    let (_, rules, position, state, games, .., bounds, _) = read;
    assert_eq!((rules, state.rules()), ([Rules::STANDARD, Rules::TIC_TAC_TOE], Rules::TIC_TAC_TOE));
    assert_eq!((*games[0].state(), games[1].moves().to_vec()), (position.into(), vec![2, 0]));
    assert_eq!((bounds.lower().value(), bounds.upper().value()), (-2, 5));
}

#[test]
fn what_cannot_be_is_refused_with_the_cause() {
    for (error, cause) in [
        (serde_json::from_value::<Position>(json!("7/7/7/7/3r3/7")).err(), "floating"),
        (serde_json::from_value::<Game>(json!("4444444")).err(), "the column is full"),
        (serde_json::from_value::<Rules>(json!("99x99")).err(), "at most 16 columns"),
        (serde_json::from_value::<Score>(json!(i32::MIN)).err(), "no board has the score"),
        (serde_json::from_value::<Bounds>(json!({"lower": 1, "upper": 0})).err(), "above the upper bound"),
    ] {
        assert!(error.unwrap().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn an_answer_is_written_as_its_view() {
    let game: Game = "121212".parse().unwrap();
    let mut engine = Engine::new(1).unwrap();
    let report = engine.search(&game, &Limits::default(), &StopToken::default(), |_| {}).unwrap();
    let value = json!({
        "kind": "proven", "score": 18, "result": "win", "moves_to_end": 1, "lower": 18, "upper": 18, "text": "wins in 1 move"
    });
    let lines = json!([{"moves": [0], "value": value}]);
    assert_eq!(
        json!(report),
        json!({"move": 0, "proven": true, "value": value, "lines": lines, "depth": 36, "nodes": 0})
    );

    let game = Game::parse(Rules::TIC_TAC_TOE, "b2 b1").unwrap();
    let mut analysis = engine.analyzer().within(&Budget::default());
    let review = analysis.review(&game, Question::SCORE);
    assert_eq!(json!(review), json!([review[0], review[1]]));
    assert_eq!(json!(review), json!(view::Review::new(&review, view::NAMES))["moves"]);
    let explanation = analysis.explain(&game);
    assert_eq!(json!(explanation), json!(view::Explanation::new(&explanation, view::NAMES)));
}
