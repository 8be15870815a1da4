use std::collections::{HashMap, HashSet};

use super::*;
use crate::analysis::Analyzer;
use crate::budget::Budget;
use crate::rules::{BoardSize, Game, Outcome, Rules};
use crate::score::quiet::quiet_position;

/// The legal move that fills `cell`.
fn filling(state: &State, cell: Cell) -> Option<State> {
    state.children().find(|&(choice, _)| state.cell_of(choice) == cell).map(|(_, child)| child)
}

fn wins_on(state: &State, cell: Cell) -> bool {
    filling(state, cell).is_some_and(|after| after.outcome() == Some(Outcome::Win(state.side_to_move())))
}

fn can_win(state: &State) -> bool {
    state.legal_moves().any(|choice| wins_on(state, state.cell_of(choice)))
}

fn wins_within(state: &State, moves: u32, analyzer: &mut Analyzer) -> bool {
    let score = analyzer.score(state);
    score.0 > 0 && score.moves_to_end(state).unwrap() <= moves
}

/// Plays the reason's answers against every defence.
fn answer_everything(state: &State, reason: &Reason, seen: &mut HashSet<State>) {
    if let Some(outcome) = state.outcome() {
        let is_held = outcome == Outcome::Draw && reason.kind == ReasonKind::HeldDraw;
        return assert!(is_held || outcome == Outcome::Win(reason.player), "{state:#}");
    }
    for (choice, after) in state.children().filter(|(_, after)| seen.insert(*after)).collect::<Vec<_>>() {
        assert_eq!(after.outcome(), None, "{after:#}");
        let answer = reason.answers.iter().find(|(taken, _)| *taken == state.cell_of(choice)).unwrap().1;
        let next = filling(&after, answer).unwrap();
        assert!(reason.cells.iter().all(|cell| next.disc(cell.column, cell.row) != Some(reason.player.opponent())));
        answer_everything(&next, reason, seen);
    }
}

fn nobody_can_win(state: &State, seen: &mut HashSet<State>) -> bool {
    !seen.insert(*state) || (!can_win(state) && state.children().all(|(_, child)| nobody_can_win(&child, seen)))
}

/// Checks each statement by the rules alone, and the line by the solver.
fn check(explanation: &Explanation, analyzer: &mut Analyzer) {
    let start = explanation.state;
    let score = explanation.bounds.exact().unwrap();
    for reason in &explanation.reasons {
        let game = Game::from_moves(start, [&reason.line[..], &reason.moves].concat()).unwrap();
        let end = game.state();
        let cells = &reason.cells;
        let player = reason.player;
        for (index, state) in game.states()[..=reason.line.len()].iter().enumerate().skip(1) {
            assert_eq!(analyzer.score(state), if index % 2 == 0 { score } else { -score });
        }
        for (index, (before, choice)) in game.played().skip(reason.line.len()).enumerate() {
            assert_eq!(before.side_to_move() == player, index % 2 == 0);
            assert!(index % 2 == 0 || before.children().all(|(other, after)| other == choice || can_win(&after)));
            assert!(index % 2 == 0 || !can_win(&before));
        }
        let loses_on_cells = |after: &State| cells.iter().any(|&cell| wins_on(after, cell));
        let others = || start.children().filter(|&(choice, _)| Some(choice) != explanation.choice).map(|it| it.1);
        let is_true = match reason.kind {
            ReasonKind::Won => end.outcome() == Some(Outcome::Win(player)) && *cells == end.winning_cells(),
            ReasonKind::WinNow => end.side_to_move() == player && wins_on(end, cells[0]),
            ReasonKind::MissedWin => wins_on(&start, cells[0]) && end.outcome().is_none(),
            ReasonKind::ForcedBlock => {
                start.children().all(|(choice, after)| start.cell_of(choice) == cells[0] || wins_on(&after, cells[0]))
            }
            ReasonKind::MissedBlock => filling(&start, cells[0]).is_some() && wins_on(end, cells[0]),
            ReasonKind::WinAbove => filling(&start, cells[0]).is_none() && wins_on(end, cells[0]),
            ReasonKind::ThreatGivenUp => {
                start.threats(player).contains(&cells[0])
                    && filling(end, cells[0]).is_some()
                    && analyzer.score(start) > score
            }
            ReasonKind::ThreatAllowed => {
                let instead = start.play(explanation.better().unwrap().choice.unwrap()).unwrap();
                let has_it = |state: &State| state.threats(player.opponent()).contains(&cells[0]);
                has_it(end) && !has_it(&start) && instead.children().all(|(_, child)| !has_it(&child))
            }
            ReasonKind::CellGivenAway => {
                let instead = start.play(explanation.better().unwrap().choice.unwrap()).unwrap();
                end.disc(cells[0].column, cells[0].row) == Some(player.opponent())
                    && filling(&instead, cells[0]).is_none()
            }
            ReasonKind::ThreatMade => {
                let has_it = |state: &State| state.threats(player).contains(&cells[0]);
                has_it(end) && !has_it(&start) && filling(end, cells[0]).is_none()
            }
            ReasonKind::OnlySafeMove => !can_win(end) && others().all(|after| loses_on_cells(&after)),
            ReasonKind::StoppedDoubleThreat => {
                let has_both = |attacked: State| {
                    cells[1..].iter().all(|cell| attacked.threats(player.opponent()).contains(cell))
                        && attacked.children().all(|(_, after)| loses_on_cells(&after))
                };
                !wins_within(end, 2, analyzer) && others().any(|after| filling(&after, cells[0]).is_some_and(has_both))
            }
            ReasonKind::OnlyDefence => {
                !wins_within(end, 5, analyzer) && others().all(|after| wins_within(&after, 5, analyzer))
            }
            ReasonKind::DoubleThreat
            | ReasonKind::StackedThreats
            | ReasonKind::ForcingSequence
            | ReasonKind::NoSafeMove => {
                end.side_to_move() != player
                    && end.outcome().is_none()
                    && end.children().all(|(_, after)| loses_on_cells(&after))
            }
            ReasonKind::FollowUp | ReasonKind::OddThreat | ReasonKind::HeldDraw => {
                answer_everything(end, reason, &mut HashSet::new());
                end.side_to_move() != player && (reason.kind == ReasonKind::HeldDraw) == (score.0 == 0)
            }
            ReasonKind::NoLineLeft => nobody_can_win(end, &mut HashSet::new()),
            ReasonKind::OnlySearch | ReasonKind::Unproven => false,
        };
        assert!(is_true, "{start}: {explanation:#}\n{reason:?}");
    }
    wording_tests::check_words(explanation);
    wording_tests::check_nearest_reason(explanation, analyzer);
    wording_tests::check_plan(explanation, analyzer);
    if let Some(better) = explanation.better() {
        assert_eq!(better.bounds.exact(), Some(analyzer.score(start)));
        check(better, analyzer);
    }
}

fn check_all_moves(state: State, analyzer: &mut Analyzer, kinds: &mut HashMap<ReasonKind, usize>) {
    let mut analysis = analyzer.within(&Budget::default());
    let mut all = vec![analysis.explain(state)];
    all.extend(state.legal_moves().map(|choice| analysis.explain_move(state, choice).unwrap()));
    drop(analysis);
    for explanation in &all {
        check(explanation, analyzer);
        explanation.reasons.iter().for_each(|reason| *kinds.entry(reason.kind).or_default() += 1);
    }
}

#[test]
fn every_stated_strategy_works_against_every_defence() {
    let mut random = fastrand::Rng::with_seed(16);
    let mut analyzer = Analyzer::new(4).unwrap();
    let mut kinds = HashMap::new();
    for board in ["7x6", "4x4", "5x4", "5x5", "6x5", "4x7", "9x4", "10x7", "5x4c3", "7x6c5"] {
        let size: BoardSize = board.parse().unwrap();
        for _ in 0..if board == "7x6" { 400 } else { 80 } {
            let fewest = if size.connect() == 3 { 12 } else { 5 };
            let position = quiet_position(size, random.u32(fewest..=size.cells().min(18)), &mut random);
            // One random move more gives positions that are not quiet.
            let child = random.choice(position.children().collect::<Vec<_>>()).unwrap().1;
            [position, child]
                .into_iter()
                .for_each(|position| check_all_moves(position.into(), &mut analyzer, &mut kinds));
        }
    }
    assert!(kinds.len() == 21 && kinds.values().all(|&count| count >= 20), "{kinds:?}");
}

#[test]
fn every_position_of_tic_tac_toe_is_explained() {
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut kinds = HashMap::new();
    for grid in crate::rules::tictactoe::tests::reachable() {
        check_all_moves(State::of_grid(grid), &mut analyzer, &mut kinds);
    }
    let state = State::parse(Rules::TIC_TAC_TOE, "a1 b2 c3 a3").unwrap();
    assert_eq!(
        analyzer.within(&Budget::default()).explain(state).to_string(),
        "X wins in 2 moves. X must block O on c1. After c1, X threatens b1 and c2, and O can block only one."
    );
}

#[test]
fn what_is_not_proved_is_not_explained() {
    let state = Rules::connect_four("9x8".parse().unwrap()).start();
    let mut analyzer = Analyzer::new(1).unwrap();
    let mut analysis = analyzer.within(&Budget::default().nodes(1_000));
    assert!(analysis.explain(state).to_string().starts_with("The result could not be proved in time. As a guess, "));
    assert_eq!(analysis.explain_move(state, 4).unwrap().reasons[0].kind, ReasonKind::Unproven);
    assert!(analysis.explain_move(state, 9).is_err());
    let from_book = analysis.explain(State::parse(Rules::STANDARD, "").unwrap()).to_string();
    assert!(from_book.starts_with("X wins in 21 moves, starting with d1. "), "{from_book}");
}

#[test]
fn the_diagram_marks_moves_and_threats() {
    let explanation = Analyzer::new(1).unwrap().within(&Budget::default()).explain("4455".parse::<State>().unwrap());
    let diagram = explanation.diagram(["X", "O"], ".");
    let expected = "\
 2  .   .   .   O   O   .   .
 1  .  *X   X1  X   X  *X   .
    a   b   c   d   e   f   g
    1   2   3   4   5   6   7
(X1 is the next move; *X: X would win here)";
    assert!(diagram.ends_with(expected), "{diagram}");
}
