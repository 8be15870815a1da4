//! The parts of the coach that take a search: puzzles and the drill.

use fourline::{Analyzer, Budget, Drill, Puzzle, PuzzleTheme, Puzzles, Response, Rules, StopToken, Training};
use serde::Deserialize;
use tsify::Tsify;

use crate::failure::{ErrorCode, Failure};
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
