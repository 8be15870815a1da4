//! A row of a dataset, in the numbers that a learner gets.

use fourline_core::{Analysis, Bounds, Game, Question, Score, State, Wdl};

/// A position with a label for each move: its exact score, or in a weak row its result of -1, 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataRow {
    game: Game,
    move_labels: Vec<Option<i32>>,
}

impl DataRow {
    /// Labels the end of each game, on all threads. One that is over, or is not solved within the budget, gives `None`.
    pub(crate) fn all(games: Vec<Game>, is_weak: bool, analysis: &mut Analysis) -> Vec<Option<DataRow>> {
        let question = if is_weak { Question::WDL } else { Question::SCORE };
        let label = |it: Bounds| if is_weak { it.wdl().map(Wdl::value) } else { it.exact().map(Score::value) };
        let states: Vec<State> = games.iter().map(State::from).collect();
        let mut labels: Vec<Option<Vec<Option<i32>>>> = Vec::with_capacity(games.len());
        analysis.batch_moves(&states, question, |_, _, moves| {
            labels.push(moves.iter().map(|bounds| bounds.map_or(Some(None), |it| label(it).map(Some))).collect());
        });
        let row = |(game, labels): (Game, Option<Vec<Option<i32>>>)| {
            Some(DataRow { game, move_labels: labels.filter(|labels| labels.iter().any(Option::is_some))? })
        };
        games.into_iter().zip(labels).map(row).collect()
    }

    /// The moves that led to the position.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The position's own label, which is that of its best move.
    pub fn label(&self) -> i32 {
        self.move_labels.iter().flatten().copied().max().unwrap_or_default()
    }

    /// Each move's label, for the side that makes it; `None` where it cannot be played.
    pub fn move_labels(&self) -> &[Option<i32>] {
        &self.move_labels
    }

    /// A target for a policy: the moves with the best label have equal weights that add up to 1, and the others have none.
    pub fn policy(&self) -> impl Iterator<Item = f32> {
        policy_of(&self.move_labels)
    }
}

pub(crate) fn policy_of<T: Ord>(labels: &[Option<T>]) -> impl Iterator<Item = f32> {
    let best = labels.iter().max();
    let weight = 1.0 / labels.iter().filter(|&label| Some(label) == best).count() as f32;
    labels.iter().map(move |label| if Some(label) == best { weight } else { 0.0 })
}
