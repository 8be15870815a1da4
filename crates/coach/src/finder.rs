//! Whether a position is a puzzle: one move alone does the job at each turn, until the point is plain.

use fourline_core::{Analysis, Game, Question, Reason, ReasonKind, Score, State, Wdl};

use crate::{Exercise, Goal, PuzzleTheme};

/// With fewer moves to choose from, a guess does too well.
const FEWEST_CHOICES: usize = 3;
const MOST_MOVES_TO_FIND: u32 = 4;
/// A defence is plain if every other move loses within this many of the opponent's moves.
const QUICK_LOSS: u32 = 4;
const SHORT_WIN: u32 = 3;

/// `None` also if the budget does not prove enough.
pub(crate) fn find(game: &Game, analysis: &mut Analysis) -> Option<(Exercise, PuzzleTheme)> {
    let state = game.state();
    state.legal_moves().nth(FEWEST_CHOICES - 1)?;
    let (choice, result) = only_move(state, analysis)?;
    let after = state.play(choice).ok()?;
    let puzzle =
        |goal, solution, theme| Some((Exercise { game: game.clone(), goal, solution, also_right: Vec::new() }, theme));

    if after.outcome().is_some() {
        return puzzle(Goal::Win, vec![choice], PuzzleTheme::WinInOne);
    }
    if state.safe_moves().count() == 1 {
        let is_block = state.winning_moves(after.side_to_move()).next().is_some();
        return puzzle(Goal::Save, vec![choice], if is_block { PuzzleTheme::Block } else { PuzzleTheme::SafeMove });
    }
    if result == Wdl::Win
        && let Some((solution, reason)) = winning_line(state, choice, MOST_MOVES_TO_FIND, analysis)
    {
        let theme = theme_of_win(state, &solution, &reason);
        return puzzle(Goal::Win, solution, theme);
    }
    if state.children().all(|(other, child)| other == choice || wins_within(&child, QUICK_LOSS, analysis)) {
        return puzzle(Goal::Save, vec![choice], PuzzleTheme::Defence);
    }
    Reason::at(&after).filter(|reason| result == Wdl::Draw && reason.kind() == ReasonKind::HeldDraw)?;
    puzzle(Goal::Save, vec![choice], PuzzleTheme::HoldTheDraw)
}

/// Whether the move to `child` is proved to reach `result`, or proved not to.
pub(crate) fn reaches(child: &State, result: Wdl, analysis: &mut Analysis) -> Option<bool> {
    let too_much = Score::new(1 - result.value())?;
    let question = Question::at_least(too_much);
    let for_opponent = analysis.bounds(child, question);
    for_opponent.answers(question).then(|| for_opponent.upper() < too_much)
}

/// The move that keeps a win or a draw, if no other does.
fn only_move(state: &State, analysis: &mut Analysis) -> Option<(usize, Wdl)> {
    let result = analysis.bounds(state, Question::WDL).wdl().filter(|&result| result != Wdl::Loss)?;
    let mut found = None;
    for choice in state.safe_moves() {
        if reaches(&state.play(choice).ok()?, result, analysis)? && found.replace(choice).is_some() {
            return None;
        }
    }
    found.map(|choice| (choice, result))
}

/// The moves from `choice` until a reason for the win holds, against a longest defence.
fn winning_line(state: &State, choice: usize, most: u32, analysis: &mut Analysis) -> Option<(Vec<usize>, Reason)> {
    let after = state.play(choice).ok()?;
    if let Some(reason) = Reason::at(&after) {
        let is_point = match reason.kind() {
            ReasonKind::HeldDraw => false,
            // A short win is plainer than a way of answering.
            ReasonKind::FollowUp | ReasonKind::OddThreat => !wins_within(state, SHORT_WIN, analysis),
            _ => true,
        };
        if is_point {
            return Some((vec![choice], reason));
        }
    }
    let replies = if most > 1 { analysis.best_moves(after) } else { Vec::new() };
    replies.into_iter().find_map(|reply| {
        let next = after.play(reply).ok()?;
        let (next_choice, _) = only_move(&next, analysis)?;
        let (rest, reason) = winning_line(&next, next_choice, most - 1, analysis)?;
        Some(([vec![choice, reply], rest].concat(), reason))
    })
}

fn theme_of_win(state: &State, solution: &[usize], reason: &Reason) -> PuzzleTheme {
    let line = Game::from_moves(state, solution.iter().copied()).unwrap_or_default();
    let mut after_own_moves = line.states().iter().skip(1).step_by(2);
    match reason.kind() {
        ReasonKind::NoSafeMove => PuzzleTheme::Zugzwang,
        ReasonKind::FollowUp | ReasonKind::OddThreat => {
            let open = reason.cells().iter().find(|cell| line.state().disc(cell.column, cell.row).is_none());
            // Rows count from 0 here, and from 1 for players.
            if open.is_some_and(|cell| cell.row % 2 == 0) { PuzzleTheme::OddThreat } else { PuzzleTheme::EvenThreat }
        }
        ReasonKind::StackedThreats if solution.len() == 1 => PuzzleTheme::StackedThreats,
        _ if solution.len() == 1 => PuzzleTheme::DoubleThreat,
        _ if after_own_moves.all(|after| after.winning_moves(reason.player()).next().is_some()) => {
            PuzzleTheme::ForcingSequence
        }
        _ => PuzzleTheme::QuietMove,
    }
}

fn wins_within(state: &State, moves: u32, analysis: &mut Analysis) -> bool {
    analysis.wins_within(state, moves) == Some(true)
}

/// Whether a position may be a puzzle with this theme. It is quick, and spares the solver most of the others.
pub(crate) fn may_have_theme(state: &State, theme: PuzzleTheme, analysis: &mut Analysis) -> bool {
    /// Safe moves seldom run out while more cells are empty.
    const LATE: u32 = 24;
    let mover = state.side_to_move();
    let can_win = state.winning_moves(mover).next().is_some();
    let must_block = state.winning_moves(mover.opponent()).next().is_some();
    let safe_moves = state.safe_moves().count();
    let leads_to = |kind| state.children().any(|(_, child)| Reason::at(&child).is_some_and(|it| it.kind() == kind));
    match theme {
        PuzzleTheme::WinInOne => can_win,
        _ if can_win => false,
        PuzzleTheme::Block => must_block,
        PuzzleTheme::SafeMove => safe_moves == 1 && !must_block,
        _ if safe_moves < 2 => false,
        PuzzleTheme::DoubleThreat => leads_to(ReasonKind::DoubleThreat),
        PuzzleTheme::StackedThreats => leads_to(ReasonKind::StackedThreats),
        PuzzleTheme::HoldTheDraw => leads_to(ReasonKind::HeldDraw),
        PuzzleTheme::Zugzwang | PuzzleTheme::OddThreat | PuzzleTheme::EvenThreat => state.empty_cells() <= LATE,
        PuzzleTheme::ForcingSequence | PuzzleTheme::QuietMove => {
            wins_within(state, MOST_MOVES_TO_FIND + 1, analysis) && !wins_within(state, 2, analysis)
        }
        PuzzleTheme::Defence => {
            state.children().filter(|(_, child)| !wins_within(child, QUICK_LOSS, analysis)).take(2).count() == 1
        }
        PuzzleTheme::OwnMistake => false,
    }
}
