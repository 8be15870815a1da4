//! What is promised about the words, on positions of every kind.

use super::*;
use crate::analysis::Analyzer;
use crate::budget::Budget;
use crate::rules::{Game, Rules};
use crate::score::Score;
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
    for Picture { state: start, marks } in &passage.pictures {
        let mut state = *start;
        for mark in marks.iter().filter(|mark| mark.kind == MarkKind::Move) {
            assert_eq!(mark.player, state.side_to_move(), "{text}");
            state = state.children().find(|&(choice, _)| state.cell_of(choice) == mark.cell).expect(&text).1;
        }
        let is_empty = |cell: &Cell| state.disc(cell.column, cell.row).is_none();
        for Mark { cell, player, kind } in marks.iter().filter(|mark| is_empty(&mark.cell)) {
            // These are what the legend says.
            assert!(*kind != MarkKind::Key || state.threats(*player).contains(cell), "{cell} in: {text}");
            let has_line = [start, &state].iter().any(|it| !lines::open_lines(it, *cell, *player).is_empty());
            assert!(*kind != MarkKind::Line || has_line, "{cell} in: {text}");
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
    let terms = ["zugzwang", "odd", "even", "fork", "stacked", " ply", "column ", "trial", "solver", "proof", "answer"];
    assert!(!terms.iter().any(|term| text.contains(term)), "{text}");
    assert!(summary.pictures.iter().all(|picture| moves_in(picture) <= 8), "{text}");
    assert_eq!(text.matches("plan").count(), text.to_lowercase().matches("one plan for").count(), "{text}");
    check_marks(&explanation.what_it_does(NAMES));
    check_marks(&summary);
    for step in explanation.steps(NAMES) {
        assert!(step.pictures.len() == 1 && moves_in(&step.pictures[0]) <= 4);
        check_marks(&step);
    }
    if let Some(hint) = explanation.hint() {
        assert!(hint.area.contains(&hint.choice) && *hint.area.end() < explanation.state.rules().move_count());
    }
}

/// What a person can see must come first, and a plan only where there is no such thing.
pub(super) fn check_nearest_reason(explanation: &Explanation, analyzer: &mut Analyzer) {
    let state = explanation.state;
    let summary = explanation.summary(NAMES);
    let (first, text) = (&summary.sentences[0], summary.text());
    let length = |score: Score| score.moves_to_end(state).filter(|&moves| (1..=5).contains(&moves));
    let own = explanation.bounds.exact().unwrap();
    let best = analyzer.score(state);
    let missed = length(best).filter(|_| best > own && best.0 > 0);
    if let Some(moves) = length(own).filter(|_| missed.is_none()) {
        // The last move is one of the threats that are named.
        let winner = if own.0 > 0 { state.side_to_move() } else { state.side_to_move().opponent() };
        let marks = &summary.pictures[0].marks;
        let shown = marks.iter().filter(|mark| mark.kind == MarkKind::Move && mark.player == winner).count();
        assert!(shown as u32 + 1 >= moves, "{state}: {text}");
    }
    assert!(length(own).or(missed).is_none() || !text.contains("plan"), "{state}: {text}");
    let Some(after) = explanation.choice.map(|choice| state.play(choice).unwrap()) else { return };
    let can_win = |state: &State, player| state.winning_moves(player).next().is_some();
    let [mover, opponent] = [state.side_to_move(), after.side_to_move()];
    let expected: &[&str] = match () {
        () if after.outcome().is_some() => return,
        () if can_win(&state, mover) => &["misses a win"],
        () if can_win(&after, opponent) => &["wins there", "win just above it"],
        () if missed.is_some() => &["misses a win in", "win in"],
        () if can_win(&state, opponent) => &["blocks"],
        () if explanation.remark(ReasonKind::ThreatGivenUp).is_some() && length(own).is_none() => &[" block "],
        () => return,
    };
    assert!(expected.iter().any(|words| first.contains(words)) && !text.contains("plan"), "{state}: {text}");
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
            check_nearest_reason(&explanation, &mut analyzer);
            check_plan(&explanation, &mut analyzer);
            plans += usize::from(explanation.basis() == Basis::Plan);
        }
    }
    assert!(plans >= 5, "{plans}");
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
    assert_eq!(words("43745", 0), "a1 leaves f1 open, and X wins there. f1 blocks, and keeps the win.");
    assert_eq!(
        words("4455", 3),
        "d3 still wins, but misses a win in 2 moves, which is faster. \
         c1 wins in 2 moves: X threatens b1 and f1, and O can block only one."
    );
    let alone = explained("43745", Some(0)).without_better();
    assert_eq!(alone.to_string(), "a1 leaves f1 open, and X wins there.");
    assert_eq!(alone.summary(NAMES).pictures[0].marks[1].player, Player::First);
}

#[test]
fn the_words_are_about_the_move_and_not_about_the_end_of_the_game() {
    for (moves, choice, start) in [
        ("442431", 0, "a2 misses a win: X could complete a line on e1."),
        ("43745", 5, "f1 blocks X, who would have completed a line there."),
        ("334", 1, "b1 stops a double threat (with e1, X would have threatened both b1 and f1)."),
        (
            "452333344534412437775575522",
            0,
            "a2 lets X win in 4 moves: for example, after X b5, O f1, X a3, O f2 and X a4, X",
        ),
        ("142744445", 3, "d6 lets X win in 5 moves: "),
        ("444441", 1, "b1 lets O play b2, and then need only c3 for a line."),
        ("", 0, "a1 lets O play d1, which takes a cell in the centre"),
        ("44", 4, "e1 throws away the win. One plan for O is a line from a3 to d3."),
    ] {
        let explanation = explained(moves, Some(choice));
        assert!(explanation.to_string().starts_with(start), "{explanation}");
    }
    assert!(explained("44", Some(4)).steps(NAMES)[0].text().contains("In 20 trial games"));
}
