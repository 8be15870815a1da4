//! What is promised about the words, on positions of every kind.

use super::*;
use crate::analysis::Analyzer;
use crate::budget::Budget;
use crate::rules::{Game, Rules};
use crate::score::quiet::quiet_position;

const NAMES: [&str; 2] = ["X", "O"];

fn explained(moves: &str, choice: Option<usize>) -> Explanation {
    let state: State = moves.parse().unwrap();
    let mut analyzer = Analyzer::new(4).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    choice.map_or(analysis.explain(state), |choice| analysis.explain_move(state, choice).unwrap())
}

fn check_marks(passage: &Passage) {
    let text = passage.text();
    let marks: Vec<&Mark> = passage.pictures.iter().flat_map(|picture| &picture.marks).collect();
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        let is_cell = matches!(word.as_bytes(), [b'a'..=b'p', b'1'..=b'9', ..]);
        assert!(!is_cell || marks.iter().any(|mark| mark.cell.to_string() == word), "{word} in: {text}");
    }
    for Picture { state, marks } in &passage.pictures {
        let mut state = *state;
        for mark in marks.iter().filter(|mark| mark.kind == MarkKind::Move) {
            assert_eq!(mark.player, state.side_to_move(), "{text}");
            state = state.children().find(|&(choice, _)| state.cell_of(choice) == mark.cell).expect(&text).1;
        }
        for mark in marks.iter().filter(|mark| mark.kind != MarkKind::Move) {
            assert!(state.disc(mark.cell.column, mark.cell.row).is_none_or(|owner| owner == mark.player), "{text}");
        }
    }
}

pub(super) fn check_words(explanation: &Explanation) {
    let moves_in = |picture: &Picture| picture.marks.iter().filter(|mark| mark.kind == MarkKind::Move).count();
    let summary = explanation.summary(NAMES);
    let text = summary.text();
    assert!((1..=3).contains(&text.matches('.').count()) && text.split(' ').count() <= 50, "{text}");
    assert!(!["zugzwang", "odd", "even", "fork", "stacked", " ply", "column "].iter().any(|term| text.contains(term)));
    assert!(summary.pictures.iter().all(|picture| moves_in(picture) <= 6), "{text}");
    assert_eq!(text.contains("plan"), text.contains("not a proof"), "{text}");
    check_marks(&summary);
    for step in explanation.steps(NAMES) {
        assert!(step.pictures.len() == 1 && moves_in(&step.pictures[0]) <= 4);
        check_marks(&step);
    }
    if let Some(hint) = explanation.hint() {
        assert!(hint.area.contains(&hint.choice) && *hint.area.end() < explanation.state.rules().move_count());
    }
}

/// The example must be a game that the plan's cell decides, in which the winner is as fast as can be.
pub(super) fn check_plan(explanation: &Explanation, analyzer: &mut Analyzer) {
    let Some(plan) = explanation.plan() else { return };
    let start = explanation.choice.map_or(explanation.state, |choice| explanation.state.play(choice).unwrap());
    let game = Game::from_moves(start, plan.example.iter().copied()).unwrap();
    for (before, choice) in game.played().filter(|(before, _)| before.side_to_move() == plan.player) {
        let score = analyzer.score(before);
        assert!(score.0 > 0 && score == -analyzer.score(before.play(choice).unwrap()));
    }
    let end = game.state();
    assert!(end.safe_moves().count() == 0 && end.threats(plan.player).contains(&plan.cell));
    assert!(plan.line.iter().all(|&cell| cell == plan.cell || end.disc(cell.column, cell.row) == Some(plan.player)));
    assert!(plan.line.len() == end.rules().connect() && (1..=plan.games).contains(&plan.decided));
}

#[test]
fn early_positions_and_their_moves_are_put_plainly() {
    let mut random = fastrand::Rng::with_seed(30);
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut plans = 0;
    for plies in 4..20 {
        let state = State::from(quiet_position(Rules::STANDARD.board(), 42 - plies, &mut random));
        let choice = random.choice(Vec::from_iter(state.legal_moves())).unwrap();
        let mut analysis = analyzer.within(&Budget::default());
        let both = [analysis.explain(state), analysis.explain_move(state, choice).unwrap()];
        drop(analysis);
        for explanation in both {
            check_words(&explanation);
            check_plan(&explanation, &mut analyzer);
            plans += usize::from(explanation.basis() == Basis::Plan);
        }
    }
    assert!(plans >= 8, "{plans}");
}

#[test]
fn a_plan_does_not_depend_on_what_was_asked_before() {
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let state: State = "4453".parse().unwrap();
    analysis.explain(state.play(2).unwrap());
    let plan = analysis.explain(state).plan.unwrap();
    assert_eq!(Some(&plan), explained("4453", None).plan());
    // On 7x6, the second player gets the even rows of the last column.
    assert_eq!((plan.player, plan.row_favours), (Player::Second, plan.cell.row % 2 == 1));
}

#[test]
fn a_mistake_is_set_beside_the_better_move() {
    let words = |moves, choice| explained(moves, Some(choice)).to_string();
    let unblocked = words("43745", 0);
    assert!(unblocked.starts_with("a1 throws away the win: it leaves f1 open, and X wins there. f1 blocks, and wins"));
    assert_eq!(
        words("4455", 3),
        "d3 still wins, but misses a win in 2 moves. c1 wins: X threatens b1 and f1, and O can block only one."
    );
    let alone = explained("43745", Some(0)).without_better();
    assert_eq!(alone.to_string(), "With a1, O loses in 1 move. It leaves f1 open, and X wins there.");
    assert_eq!(alone.summary(NAMES).pictures[0].marks[1].player, Player::First);
}
