//! The parts of the coach that take a search: puzzles, the drill, and what is said of a try.

use fourline::view::Passage;
use fourline::{
    Analyzer, Budget, Drill, Hint, Puzzle, PuzzleTheme, Puzzles, Response, Rules, StopToken, Training, Tutor,
};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::analysis::Query;
use crate::failure::{ErrorCode, Failure, illegal_move};
use crate::standing::Standing;

#[derive(Deserialize, Tsify)]
pub struct PuzzleQuery {
    theme: Option<PuzzleTheme>,
    training: Option<Training>,
}

/// The puzzles of one worker, which are kept so that none comes twice.
#[derive(Default)]
pub struct Supply {
    pub seed: u64,
    puzzles: Option<Puzzles>,
}

impl Supply {
    pub fn next(&mut self, query: &PuzzleQuery, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Puzzle, Failure> {
        let puzzles = match self.puzzles.take().filter(|puzzles| puzzles.theme() == query.theme) {
            Some(puzzles) => puzzles,
            None => {
                self.seed = self.seed.wrapping_add(1);
                Puzzles::new(Rules::STANDARD, self.seed, query.theme)?
            }
        };
        let puzzles = self.puzzles.insert(puzzles);
        let mut analysis = analyzer.within(&puzzles.budget().stop_token(stop));
        Ok(match &query.training {
            Some(training) => training.next_puzzle(puzzles, &mut analysis)?,
            None => puzzles.next(&mut analysis)?,
        })
    }
}

pub fn puzzle_of_day(day: u32, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Puzzle, Failure> {
    let mut puzzles = Puzzles::of_day(day)?;
    Ok(puzzles.next(&mut analyzer.within(&puzzles.budget().stop_token(stop)))?)
}

#[derive(Deserialize, Tsify)]
pub struct DrillQuery {
    defence: usize,
    seed: u64,
    tries: Vec<usize>,
}

impl DrillQuery {
    pub fn answer(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Standing, Failure> {
        let mut analysis = analyzer.within(&Budget::default().stop_token(stop));
        let mut drill = Drill::new(self.defence, self.seed);
        let mut responses = Vec::new();
        for &choice in &self.tries {
            if responses.contains(&Response::Finished) {
                return Err(ErrorCode::GameOver.because("the drill is already finished"));
            }
            responses.push(drill.play(choice, &mut analysis)?);
        }
        let answer = drill.reveal(&mut analysis);
        Ok(Standing::new(drill.game(), &responses, answer))
    }
}

/// What a try has led to: it was wrong; it was right, and more moves are to be found; or it was the last.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Wrong,
    Right,
    Finished,
}

#[derive(Deserialize, Tsify)]
pub struct TryQuery {
    pub query: Query,
    choice: usize,
    verdict: Verdict,
    theme: Option<PuzzleTheme>,
    names: (String, String),
}

/// The words about one try, on the board from before it.
#[derive(Serialize, Tsify)]
pub struct Feedback {
    summary: Passage,
    /// The detail, where the words tell of a short win.
    steps: Vec<Passage>,
}

impl TryQuery {
    pub fn feedback(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Feedback, Failure> {
        let response = match self.verdict {
            Verdict::Wrong => Response::Wrong,
            // The words are not about the reply.
            Verdict::Right => Response::Reply(0),
            Verdict::Finished => Response::Finished,
        };
        let names = [self.names.0.as_str(), self.names.1.as_str()];
        let mut analysis = self.query.begin(analyzer, stop, Budget::time);
        let feedback =
            Tutor { theme: self.theme }.feedback(&self.query.game()?, self.choice, response, names, &mut analysis);
        let feedback = feedback.map_err(|cause| illegal_move(self.choice, cause))?;
        Ok(Feedback { summary: Passage::new(&feedback.summary, names), steps: Passage::all(&feedback.steps, names) })
    }

    pub fn hint(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Hint, Failure> {
        let mut analysis = self.query.begin(analyzer, stop, Budget::time);
        let hint = Tutor { theme: self.theme }.hint(&self.query.game()?, self.choice, &mut analysis);
        hint.ok_or_else(|| ErrorCode::IllegalMove.because(format_args!("cannot play {}", self.choice)))
    }
}
