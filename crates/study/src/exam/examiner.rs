//! Puts positions to the player in batches, and turns its answers into legal moves or faults.

use std::time::Duration;

use fourline_core::Game;
use fourline_core::clock::Instant;

use super::{Answer, Choice, Examinee, Fault};
use crate::StudyError;

/// The part of an exam that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExamStage {
    /// The positions of the paper.
    Paper,
    /// Lost positions, for a player that estimates values.
    Values,
    /// The games against our levels.
    Levels,
    /// The search for short games in which the player goes wrong, ply by ply.
    Hunt,
}

impl ExamStage {
    /// What its steps are, such as `positions`.
    pub fn unit(self) -> &'static str {
        ["positions", "lost positions", "games against our levels", "plies of the hunt for a win"][self as usize]
    }
}

pub(super) struct Examiner<'a> {
    examinee: &'a mut dyn Examinee,
    pub progress: &'a mut dyn FnMut(ExamStage, usize, usize),
    pub moves_asked: u64,
    pub players_time: Duration,
}

impl<'a> Examiner<'a> {
    pub fn new(examinee: &'a mut dyn Examinee, progress: &'a mut dyn FnMut(ExamStage, usize, usize)) -> Examiner<'a> {
        Examiner { examinee, progress, moves_asked: 0, players_time: Duration::ZERO }
    }

    /// If the games are a whole `stage`, its progress is reported.
    pub fn answers(&mut self, games: &[Game], stage: Option<ExamStage>) -> Result<Vec<Answer>, StudyError> {
        let mut answers = Vec::with_capacity(games.len());
        for batch in games.chunks(self.examinee.batch_size().max(1)) {
            stage.inspect(|&stage| (self.progress)(stage, answers.len(), games.len()));
            let start = Instant::now();
            let mut given = self.examinee.answer(batch).ok_or(StudyError::Stopped)?;
            self.players_time += start.elapsed();
            if given.len() != batch.len() {
                let fault = Fault::illegal(format_args!("{} answers came for {} positions", given.len(), batch.len()));
                given = vec![Choice::Fault(fault).into(); batch.len()];
            }
            answers.extend(given);
        }
        self.moves_asked += games.len() as u64;
        Ok(answers)
    }

    /// `None` for a fault.
    pub fn moves(&mut self, games: &[Game]) -> Result<Vec<Option<usize>>, StudyError> {
        let answers = self.answers(games, None)?;
        Ok(games.iter().zip(answers).map(|(game, answer)| answer.choice.legal_move(game.state()).ok()).collect())
    }
}
