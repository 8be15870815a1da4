//! An exam has three parts: a [paper] of positions, games against our [levels](ladder), and a [hunt] for short games in
//! which the player goes wrong.

mod examinee;
mod examiner;
#[cfg(feature = "files")]
pub mod files;
mod html;
mod hunt;
mod ladder;
mod marking;
mod paper;
mod report_card;
mod svg;
mod text;

use fourline_core::Analysis;
use fourline_core::clock::Instant;

use crate::StudyError;
pub use examinee::{Answer, Choice, Examinee, Fault, FaultKind};
pub use examiner::ExamStage;
use examiner::Examiner;
pub use hunt::Defeat;
pub use ladder::Placing;
pub use paper::{Paper, PaperChoice};
pub use report_card::{Failure, ReportCard, ValueAccuracy};

/// A test of any player, which says how good it is and what to fix.
///
/// ```
/// use fourline::{Analyzer, Budget, Exam, Game, Paper, Theme};
///
/// let mut leftmost = |game: &Game| game.state().legal_moves().next().unwrap();
/// let mut analyzer = Analyzer::new(16)?;
/// let exam = Exam::new(Paper::standard());
/// let card = exam.run("leftmost", &mut leftmost, &mut analyzer.within(&Budget::default()), |_, _, _| {})?;
/// assert!(card.kept.fraction() < Some(0.4));
/// assert_eq!(card.findings.first_to_fix().map(|group| group.key), Some(Theme::MissedWin));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Exam {
    paper: Paper,
    has_games: bool,
}

impl Exam {
    /// The paper, and then games. A paper [of your own](Paper::of_games) has no games.
    pub fn new(paper: Paper) -> Exam {
        Exam { has_games: !paper.is_own(), paper }
    }

    /// Whether games are played, which give the level and the defeats.
    #[must_use]
    pub fn with_games(self, has_games: bool) -> Exam {
        Exam { has_games, ..self }
    }

    /// Examines a player. `progress` is told the stage, and how many of how many steps of it are done.
    ///
    /// `analysis` judges the games and explains the examples. On a large board, give it a limit for each position.
    pub fn run(
        &self,
        name: &str,
        examinee: &mut dyn Examinee,
        analysis: &mut Analysis,
        mut progress: impl FnMut(ExamStage, usize, usize),
    ) -> Result<ReportCard, StudyError> {
        let start = Instant::now();
        let mut examiner = Examiner::new(examinee, &mut progress);
        let mut card = marking::sit(name, &self.paper, &mut examiner)?;
        // A player that has not made one legal move would only forfeit.
        if self.has_games && card.faults().count() < self.paper.positions().len() {
            card.placing = Some(ladder::place(self.paper.rules(), &mut examiner)?);
            card.defeats = Some(hunt::hunt(self.paper.rules(), &mut examiner, analysis)?);
        }
        card.findings.explain(analysis);
        if analysis.is_spent() {
            return Err(StudyError::Stopped);
        }
        card.moves_asked = examiner.moves_asked;
        card.players_time = examiner.players_time;
        card.own_time = start.elapsed().saturating_sub(examiner.players_time);
        Ok(card)
    }
}
