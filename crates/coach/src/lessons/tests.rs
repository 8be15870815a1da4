use std::collections::BTreeSet;

use fourline_core::{Analyzer, Budget, Reason, State, Wdl};

use super::*;
use crate::{Attempt, Drill, Response};

fn played(page: &Page, after: &str) -> State {
    let play = |state: State, square| state.play(state.parse_move(square).unwrap()).unwrap();
    after.split_whitespace().fold(page.board.parse().unwrap(), play)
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

fn holds(claim: &Claim, page: &Page, analyzer: &mut Analyzer) -> bool {
    match *claim {
        Claim::Nothing => true,
        Claim::Threats { after, player, cells: names } => {
            played(page, after).threats(player) == Vec::from_iter(cells(names))
        }
        Claim::SafeMoves { after, cells: names } => {
            let state = played(page, after);
            landing_cells(&state, state.safe_moves()) == cells(names).collect()
        }
        Claim::ColumnsLeft(count) => played(page, "").legal_moves().count() == count,
        Claim::Gets { player, cells: names } => {
            let state = played(page, "");
            let column = state.legal_moves().next().unwrap();
            let rows = (0..6).filter(|row| (row % 2 == 0) == (player == state.side_to_move()));
            state.empty_cells() == 6 && rows.map(|row| Cell { column, row }).eq(cells(names))
        }
        Claim::RightMoves { after, cells: names } => {
            let state = played(page, after);
            let result = analyzer.wdl(state);
            landing_cells(&state, moves_that_reach(&state, result, analyzer)) == cells(names).collect()
        }
        Claim::Reason { after, kind, cell } => {
            let state = played(page, after);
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
    let pages = Lesson::all().iter().flat_map(|it| it.exercises.iter().map(|task| &task.page).chain([&it.page]));
    for page in pages {
        let picture = &page.passage(["X", "O"]).pictures[0];
        for (sentence, claim) in page.text {
            assert!(holds(claim, page, &mut analyzer), "{sentence}");
            let words = sentence.split(|c: char| !c.is_alphanumeric());
            for name in words.filter(|word| matches!(word.as_bytes(), [b'a'..=b'g', b'1'..=b'6'])) {
                assert!(!matches!(claim, Claim::Nothing), "nothing checks: {sentence}");
                assert!(picture.marks.iter().any(|mark| mark.cell.to_string() == name), "{name} in: {sentence}");
            }
        }
        let start = picture.state;
        let moves = picture.marks.iter().filter(|mark| mark.kind == MarkKind::Move);
        let end = moves.fold(start, |state, mark| state.play(mark.cell.column).unwrap());
        for Mark { cell, player, kind } in picture.marks.iter().copied() {
            let owner = start.disc(cell.column, cell.row);
            let is_as_the_legend_says = match kind {
                MarkKind::Line => owner == Some(player),
                MarkKind::Key => end.threats(player).contains(&cell),
                MarkKind::Answer => start.empty_cells() == 6 && cell.row % 2 == player.index(),
                MarkKind::Avoid => {
                    let after = start.play(cell.column).unwrap();
                    start.cell_of(cell.column) == cell && -analyzer.score(after) < analyzer.score(start)
                }
                _ => owner.is_none(),
            };
            assert!(is_as_the_legend_says, "{cell} on {}", page.board);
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

/// The moves that a lesson's idea picks, by the rules alone.
fn moves_by_idea(theme: Option<PuzzleTheme>, game: &Game) -> Vec<usize> {
    fn is_trapped(state: &State) -> bool {
        state.outcome().is_none() && state.safe_moves().count() == 0
    }
    fn threats(state: &State) -> usize {
        state.winning_moves(state.side_to_move().opponent()).count()
    }
    fn is_forced_to_lose(state: &State) -> bool {
        let goes_on = |block| state.play(block).unwrap().children().any(|(_, next)| is_forced_to_lose(&next));
        let cannot_win = state.winning_moves(state.side_to_move()).count() == 0;
        threats(state) > 0 && cannot_win && state.safe_moves().all(goes_on)
    }
    let state = game.state();
    let last = game.moves().last().copied();
    let is_picked = |choice: usize, after: &State| match theme {
        Some(PuzzleTheme::WinInOne) => after.outcome().is_some(),
        Some(PuzzleTheme::Block) => state.winning_moves(after.side_to_move()).any(|threat| threat == choice),
        Some(PuzzleTheme::SafeMove) => threats(state) == 0 && after.winning_moves(after.side_to_move()).count() == 0,
        Some(PuzzleTheme::DoubleThreat) => threats(after) > 1,
        Some(PuzzleTheme::Defence) => {
            let attack = |state: &State| state.children().any(|(_, next)| is_forced_to_lose(&next));
            !attack(after) && after.winning_moves(after.side_to_move()).count() == 0 && threats(after) == 0
        }
        Some(PuzzleTheme::StackedThreats) => threats(after) == 1 && is_trapped(after),
        Some(PuzzleTheme::ForcingSequence) => is_forced_to_lose(after),
        Some(PuzzleTheme::Zugzwang) => threats(after) == 0 && is_trapped(after),
        Some(_) => state.legal_moves().count() == 1 || Some(choice) == last,
        None => match last {
            Some(2) => choice > 4,
            Some(4) => choice < 2,
            _ => choice == 3,
        },
    };
    state.children().filter(|(choice, after)| is_picked(*choice, after)).map(|(choice, _)| choice).collect()
}

/// Each point in each exercise at which a move is to be found, with that move.
fn turns(lesson: &Lesson) -> Vec<(Attempt, usize)> {
    let mut turns = Vec::new();
    for exercise in lesson.exercises() {
        let mut attempt = Attempt::new(&exercise);
        for &right in exercise.solution.iter().step_by(2) {
            turns.push((attempt.clone(), right));
            attempt.play(right).unwrap();
        }
    }
    turns
}

#[test]
fn the_idea_of_each_lesson_solves_its_exercises() {
    for lesson in Lesson::all() {
        for (attempt, _) in turns(lesson) {
            let picked = moves_by_idea(lesson.theme, attempt.game());
            let is_right = |&choice: &usize| attempt.clone().play(choice) != Ok(Response::Wrong);
            assert!(!picked.is_empty() && picked.iter().all(is_right), "{}: {picked:?}", attempt.game());
        }
    }
}

fn check_plain(text: &str) {
    let terms = ["plan", "trial", "solver", "proof", "proved", "answer", "quiet", "zugzwang", "forced)"];
    assert!(!terms.iter().any(|term| text.contains(term)) && text.split(' ').count() <= 50, "{text}");
}

#[test]
fn every_move_and_every_hint_is_put_in_the_words_of_its_lesson() {
    // For each lesson, some words of which one is in what is said of a wrong move, of a right one, and in the hint.
    let words: [[&[&str]; 3]; 11] = [
        [&["misses a win"], &["completes a line"], &["complete a line"]],
        [&["open, and"], &["blocks"], &["threatens to win"]],
        [&["just above it"], &["only safe move"], &["cell above"]],
        [&["two threats"], &["can block only one"], &["two places"]],
        [&["threatens", "just above it"], &["stops"], &["two threats"]],
        [&["above the other", "just above it"], &["just above"], &["just above"]],
        [&["must be blocked", "just above it"], &["threatens"], &["must block", "two places", "two cells"]],
        [&["below", "safe move", "just above it"], &["any move by"], &["runs out"]],
        [&["below", "on top", "just above it"], &["is odd", "on top", "above it"], &["an odd row"]],
        [&["below", "on top", "just above it"], &["is even", "on top", "above it"], &["an even row"]],
        [&["by playing", " play "], &["centre", "line"], &["centre", "line"]],
    ];
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    for (lesson, [of_wrong, of_right, of_hint]) in Lesson::all().iter().zip(words) {
        for (attempt, right) in turns(lesson) {
            let game = attempt.game();
            let hint = lesson.tutor().hint(game, right, &mut analysis).unwrap().idea;
            let mut said = vec![(hint, of_hint)];
            for choice in game.state().legal_moves() {
                let response = attempt.clone().play(choice).unwrap();
                let feedback = lesson.tutor().feedback(game, choice, response, ["X", "O"], &mut analysis).unwrap();
                said.push((feedback.summary.text(), if response == Response::Wrong { of_wrong } else { of_right }));
            }
            for (text, words) in said {
                check_plain(&text);
                assert!(words.iter().any(|word| text.contains(word)), "{game}: {text}");
            }
        }
    }
}

#[test]
fn the_drill_says_what_each_move_is_for_or_allows() {
    let mut analyzer = Analyzer::new(16).unwrap();
    let mut analysis = analyzer.within(&Budget::default());
    let mut drill = Drill::new(2, 1);
    assert_eq!(
        Tutor::default().hint(drill.game(), 3, &mut analysis).unwrap().idea,
        "Most lines pass through the centre."
    );
    for _ in 0..6 {
        let game = drill.game().clone();
        for choice in game.state().legal_moves() {
            let response = drill.clone().play(choice, &mut analysis).unwrap();
            let feedback = Tutor::default().feedback(&game, choice, response, ["X", "O"], &mut analysis).unwrap();
            let text = feedback.summary.text();
            let words: &[&str] = match response {
                Response::Wrong => &["by playing", " lets O", "wins there", "misses a win"],
                _ => &["centre", "line", "threaten", "only"],
            };
            assert!(words.iter().any(|word| text.contains(word)) && !text.contains("plan"), "{game}: {text}");
        }
        let right = drill.reveal(&mut analysis).unwrap();
        drill.play(right, &mut analysis).unwrap();
    }
}
