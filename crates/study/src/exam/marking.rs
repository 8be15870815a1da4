//! Sets the paper, and marks the answers.

use std::time::Duration;

use fourline_core::{Game, Share, Wdl};

use super::examiner::Examiner;
use super::{Answer, Choice, ExamStage, Failure, Paper, ReportCard, ValueAccuracy};
use crate::{Findings, LabelledPosition, StudyError};

/// A card with all that the paper shows.
pub(super) fn sit(name: &str, paper: &Paper, examiner: &mut Examiner) -> Result<ReportCard, StudyError> {
    let positions = paper.positions();
    let games: Vec<Game> = positions.iter().map(|position| position.game().clone()).collect();
    let answers = examiner.answers(&games, Some(ExamStage::Paper))?;

    let mut findings = Findings::default();
    let mut failures = Vec::new();
    let mut best = 0;
    for (position, answer) in positions.iter().zip(&answers) {
        findings.add_position(position);
        let played = answer.choice.legal_move(position.state());
        best += u64::from(position.best_moves().any(|choice| played == Ok(choice)));
        if let Some(cause) = played.map(|choice| position.mistake(choice)).transpose() {
            match &cause {
                Ok(mistake) => findings.add(mistake),
                Err(_) => findings.add_fault(position),
            }
            failures.push(Failure { position: position.clone(), cause });
        }
    }

    let total = positions.len() as u64;
    let is_harmless = |position: &&LabelledPosition| position.state().legal_moves().all(|it| position.is_kept_by(it));
    let chances: Option<f64> = positions.iter().zip(&answers).map(|(it, answer)| chance_to_keep(it, answer)).sum();
    Ok(ReportCard {
        player: name.to_owned(),
        paper: paper.name().to_owned(),
        rules: paper.rules(),
        kept: Share::new(total - failures.len() as u64, total),
        best: Share::new(best, total),
        harmless: positions.iter().filter(is_harmless).count() as u64,
        left_out: paper.left_out() as u64,
        kept_if_sampled: chances.map(|sum| sum / total as f64),
        values: value_accuracy(paper, &answers, examiner)?,
        failures,
        findings,
        placing: None,
        defeats: None,
        moves_asked: 0,
        players_time: Duration::ZERO,
        own_time: Duration::ZERO,
    })
}

/// The weight on the moves that keep the result, as a share of that on all legal moves.
fn chance_to_keep(position: &LabelledPosition, answer: &Answer) -> Option<f64> {
    let Choice::Weights(weights) = &answer.choice else { return None };
    let mut kept = 0.0;
    let mut all = 0.0;
    for choice in position.state().legal_moves() {
        let weight = weights.get(choice).filter(|weight| **weight >= 0.0)?;
        all += weight;
        kept += if position.is_kept_by(choice) { *weight } else { 0.0 };
    }
    Some(kept / all).filter(|chance| chance.is_finite())
}

fn value_accuracy(
    paper: &Paper,
    answers: &[Answer],
    examiner: &mut Examiner,
) -> Result<Option<ValueAccuracy>, StudyError> {
    if answers.iter().all(|answer| answer.value.is_none()) {
        return Ok(None);
    }
    // A lost position has no result to throw away, so a paper that we make has none. A value must be tried on those too.
    let lost: Vec<Game> = paper.positions().iter().filter(|_| !paper.is_own()).filter_map(lost_child).collect();
    let answers_when_lost = examiner.answers(&lost, Some(ExamStage::Values))?;

    let results = paper.positions().iter().map(|position| position.score().wdl()).chain(std::iter::repeat(Wdl::Loss));
    let mut error = 0.0;
    let mut right = 0;
    let mut total = 0;
    for (answer, result) in answers.iter().chain(&answers_when_lost).zip(results) {
        let Some(value) = answer.value else { continue };
        let result = f64::from(result.value());
        // One that is no number is as wrong as can be.
        error += if value.is_finite() { (value - result).abs() } else { 1.0 + result.abs() };
        right += u64::from(value.clamp(-1.0, 1.0).round() == result);
        total += 1;
    }
    Ok(Some(ValueAccuracy { mean_error: error / total as f64, right: Share::new(right, total) }))
}

/// The position after a best move in a won one, unless that ends the game.
fn lost_child(position: &LabelledPosition) -> Option<Game> {
    let mut game = position.game().clone();
    game.play(position.best_moves().next()?).ok()?;
    (position.score().wdl() == Wdl::Win && game.state().outcome().is_none()).then_some(game)
}
