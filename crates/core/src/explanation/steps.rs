//! The detail of an explanation: steps of a few moves, each with its own board.

use super::passage::{MarkKind, Passage, Writer, count_of_moves, listed, sentence};
use super::patterns::{open_threats, trap};
use super::statement::is_in_one_column;
use super::summary::mark_plan;
use super::{Basis, Explanation, Plan, Reason, ReasonKind};
use crate::rules::State;

const MOVES_IN_A_STEP: usize = 4;

impl Explanation {
    /// The detail behind the [summary](Self::summary). For a mistake, the steps of the better move follow its own.
    pub fn steps(&self, names: [&str; 2]) -> Vec<Passage> {
        let mut steps = self.own_steps(names);
        if let Some(better) = self.better() {
            let mut more = better.own_steps(names);
            more.iter_mut().take(1).for_each(|first| first.sentences.insert(0, "Now the better move.".to_owned()));
            steps.extend(more);
        }
        steps
    }

    fn own_steps(&self, names: [&str; 2]) -> Vec<Passage> {
        if let Some(plan) = self.plan() {
            return self.plan_steps(plan, names);
        }
        let reason = self.deciding();
        let moves = [&reason.line[..], &reason.moves].concat();
        let (introduction, closing) = match self.basis() {
            Basis::Unproven => return Vec::new(),
            // With no score, no line of best play is known.
            Basis::Search if self.bounds.exact().is_none() => return Vec::new(),
            Basis::Proof => (None, Some("That is a proof: no defence is left out.")),
            _ if self.short_win().is_some() => (Some("No defence lasts longer than this one."), None),
            _ => (Some("This is one line of best play. The solver has checked all the others."), None),
        };
        let (mut steps, end) = move_steps(self.state, &moves, names);
        steps.push(conclusion(reason, end, names));
        steps[0].sentences.splice(..0, introduction.map(str::to_owned));
        if let Some(last) = steps.last_mut().filter(|_| end.outcome().is_none()) {
            last.sentences.extend(closing.map(str::to_owned));
        }
        steps
    }

    /// The moves that the winner still needs once the explained one is played.
    fn moves_left(&self) -> Option<u32> {
        let moves = self.bounds.exact()?.moves_to_end(self.state)?;
        Some(moves - u32::from(self.choice.is_some() && self.bounds.lower > 0))
    }

    fn plan_steps(&self, plan: &Plan, names: [&str; 2]) -> Vec<Passage> {
        let mut writer = Writer::new(self.state, names);
        let player = writer.name(plan.player);
        let opponent = writer.name(plan.player.opponent());
        let after = listed(self.choice.map(|choice| format!("after {}, ", writer.play(choice))));
        let line = mark_plan(plan, &mut writer);
        let Plan { cell, decided, games, .. } = plan;
        let distance = listed(self.moves_left().map(|moves| format!(" in {}", count_of_moves(moves))));
        let mut sentences = vec![
            sentence(&format!("{after}{player} is proved to win{distance}, but the plan is not a proof")),
            format!(
                "In {games} trial games, {player} played perfectly and {opponent} tried varied, sensible defences."
            ),
            format!("{decided} of them ended with {player} about to win on {cell}, most often by the line {line}."),
        ];
        if self.state.position().is_some() {
            let row = plan.cell.row + 1;
            let rule = "If all other columns fill up, nobody can wait, and the players take turns in the last one.";
            sentences.push(rule.to_owned());
            sentences.push(match plan.row_favours {
                true => format!("Then row {row} goes to {player}, so {opponent} has to play just below {cell}."),
                false => {
                    format!("Then row {row} goes to {opponent}, so waiting alone does not give {player} that cell.")
                }
            });
        }

        let moves = Vec::from_iter(self.choice.into_iter().chain(plan.example.iter().copied()));
        let (mut steps, end) = move_steps(self.state, &moves, names);
        steps.iter_mut().take(1).for_each(|first| first.sentences.insert(0, "Here is one of those games.".to_owned()));
        steps.insert(0, writer.into_passage(sentences));
        steps.extend(trap(&end).map(|reason| conclusion(&reason, end, names)));
        steps
    }
}

/// Also gives the position after the moves.
fn move_steps(start: State, moves: &[usize], names: [&str; 2]) -> (Vec<Passage>, State) {
    let mut state = start;
    let step = |moves: &[usize]| {
        let mut writer = Writer::new(state, names);
        let played: Vec<(State, String)> = moves.iter().map(|&choice| (writer.state, writer.play(choice))).collect();
        let describe = |(&choice, (before, cell)): (&usize, (State, String))| {
            let side = before.side_to_move();
            let name = writer.name(side);
            let threatens = before.play(choice).is_ok_and(|after| after.winning_moves(side).next().is_some());
            let more = if threatens { ", and threatens to win" } else { "" };
            if before.winning_moves(side).any(|win| win == choice) {
                format!("{name} wins on {cell}.")
            } else if open_threats(&before, side.opponent()).contains(&before.cell_of(choice)) {
                format!("{name} must block on {cell}{more}.")
            } else {
                format!("{name} plays {cell}{more}.")
            }
        };
        let sentences: Vec<String> = moves.iter().zip(played).map(describe).collect();
        state = writer.state;
        writer.into_passage(sentences)
    };
    (moves.chunks(MOVES_IN_A_STEP).map(step).collect(), state)
}

/// The reason on the board where it takes over, with the name that players have for it.
fn conclusion(reason: &Reason, state: State, names: [&str; 2]) -> Passage {
    let mut writer = Writer::new(state, names);
    let player = writer.name(reason.player);
    let opponent = writer.name(reason.player.opponent());
    let mut sentences = vec![sentence(&writer.statement(reason))];

    let across = reason.answers.iter().filter(|(taken, answer)| taken.column < answer.column);
    let mut name = |cell| writer.cell(cell, reason.player, MarkKind::Pair);
    let pairs: Vec<String> = across.map(|&(taken, answer)| format!("{} and {}", name(taken), name(answer))).collect();
    if !reason.answers.iter().all(is_in_one_column) {
        sentences.push(format!(
            "These cells go in pairs: {}. When {opponent} takes one of a pair, {player} takes the other.",
            pairs.join("; ")
        ));
    }
    if matches!(reason.kind, ReasonKind::NoSafeMove | ReasonKind::FollowUp | ReasonKind::OddThreat) {
        sentences.push(format!("{opponent} would like to pass, and cannot: players call that zugzwang."));
    }
    writer.into_passage(sentences)
}
