use std::collections::BTreeSet;

use fourline_core::{Analyzer, Outcome, Reason, State, Wdl};

use super::*;

fn played(lesson: &Lesson, after: &str) -> State {
    let play = |state: State, square| state.play(state.parse_move(square).unwrap()).unwrap();
    after.split_whitespace().fold(lesson.board.parse().unwrap(), play)
}

fn landing_cells(state: &State, moves: impl IntoIterator<Item = usize>) -> BTreeSet<Cell> {
    moves.into_iter().map(|choice| state.landing_cell(choice).unwrap()).collect()
}

/// The moves that reach at least `result`.
fn moves_that_reach(state: &State, result: Wdl, analyzer: &mut Analyzer) -> BTreeSet<usize> {
    state.children().filter(|(_, child)| -analyzer.wdl(child) >= result).map(|(choice, _)| choice).collect()
}

fn lines_through(cell: Cell) -> usize {
    let fits = |(across, up): (i32, i32), first: i32| {
        (first..first + 4).all(|step| {
            (0..7).contains(&(cell.column as i32 + step * across)) && (0..6).contains(&(cell.row as i32 + step * up))
        })
    };
    [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().map(|way| (-3..=0).filter(|&first| fits(way, first)).count()).sum()
}

fn holds(claim: &Claim, lesson: &Lesson, analyzer: &mut Analyzer) -> bool {
    match *claim {
        Claim::Nothing => true,
        Claim::Threats { after, player, cells: names } => {
            played(lesson, after).threats(player) == Vec::from_iter(cells(names))
        }
        Claim::SafeMoves { after, cells: names } => {
            let state = played(lesson, after);
            landing_cells(&state, state.safe_moves()) == cells(names).collect()
        }
        Claim::Wins { after, player } => {
            let state = played(lesson, after);
            analyzer.wdl(state).outcome(state.side_to_move()) == Outcome::Win(player)
        }
        Claim::RightMoves { after, cells: names } => {
            let state = played(lesson, after);
            let result = analyzer.wdl(state);
            landing_cells(&state, moves_that_reach(&state, result, analyzer)) == cells(names).collect()
        }
        Claim::Reason { after, kind, cell } => {
            let state = played(lesson, after);
            let reason = Reason::at(&state).unwrap();
            let empty = reason.cells().iter().find(|cell| state.disc(cell.column, cell.row).is_none());
            analyzer.wdl(state) == Wdl::Loss && reason.kind() == kind && empty.copied() == cells(cell).next()
        }
        Claim::LinesThrough(counts) => counts.iter().all(|&(name, count)| cells(name).map(lines_through).eq([count])),
    }
}

#[test]
fn every_claim_is_true_and_every_named_cell_is_marked() {
    let mut analyzer = Analyzer::new(16).unwrap();
    for lesson in Lesson::all() {
        let picture = &lesson.passage(["X", "O"]).pictures[0];
        for (sentence, claim) in lesson.text {
            assert!(holds(claim, lesson, &mut analyzer), "{sentence}");
            let words = sentence.split(|c: char| !c.is_alphanumeric());
            for name in words.filter(|word| matches!(word.as_bytes(), [b'a'..=b'g', b'1'..=b'6'])) {
                assert!(!matches!(claim, Claim::Nothing), "nothing checks: {sentence}");
                assert!(picture.marks.iter().any(|mark| mark.cell.to_string() == name), "{name} in: {sentence}");
            }
        }
        let sure = Reason::at(&picture.state).map_or(Vec::new(), |reason| reason.answers().to_vec());
        for Mark { cell, player, kind } in picture.marks.iter().copied() {
            assert!(picture.state.disc(cell.column, cell.row).is_none_or(|owner| owner == player), "{cell}");
            assert!(kind != MarkKind::Answer || sure.contains(&(Cell { row: cell.row - 1, ..cell }, cell)), "{cell}");
        }
    }
}

#[test]
fn every_exercise_takes_the_right_moves_and_no_others() {
    let mut analyzer = Analyzer::new(16).unwrap();
    for exercise in Lesson::all().iter().flat_map(Lesson::exercises) {
        assert!(exercise.is_playable());
        let line = Game::from_moves(exercise.game.state(), exercise.solution.iter().copied()).unwrap();
        for (before, choice) in line.played().step_by(2) {
            let result = if exercise.goal == Goal::Win { Wdl::Win } else { Wdl::Draw };
            let accepted = exercise.also_right.iter().copied().chain([choice]).collect();
            assert_eq!(moves_that_reach(&before, result, &mut analyzer), accepted, "{}", exercise.game);
        }
    }
}
