//! Explanations, with their words and their marked boards.

use fourline::{Analyzer, Basis, Budget, Cell, ReasonKind, StopToken};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::analysis::Query;
use super::proved::Proved;
use crate::common::Player;
use crate::failure::{Failure, illegal_move};
use crate::passage::{Passage, Picture};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ExplainQuery {
    pub query: Query,
    choice: Option<usize>,
    names: (String, String),
    shows_better: bool,
}

/// Why a position, or a move in it, has its value.
#[derive(Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Explanation {
    /// The move that is explained, if it is not the position itself.
    r#move: Option<usize>,
    value: Proved,
    /// The last decides the game, and any before it are about the next move.
    reasons: Vec<Reason>,
    /// At most three, and 50 words.
    sentences: Vec<String>,
    /// The boards on which each cell that they name is marked: one, or for a mistake, a second with the better move.
    pictures: Vec<Picture>,
    basis: Basis,
    /// The detail, a few moves at a time.
    steps: Vec<Passage>,
    plan: Option<Plan>,
    /// If the result is not proved: of the move that is explained, or else of the one that looks best.
    guess: Option<Guess>,
    /// For a mistake, the explanation of a best move.
    better: Option<Box<Explanation>>,
    /// Leads to the move that is explained, if there is one.
    hint: Option<Hint>,
}

/// One true statement. It holds after its `line` and then its `moves`.
#[derive(Serialize, Tsify)]
pub struct Reason {
    kind: ReasonKind,
    /// Whom it is about.
    player: Player,
    /// The moves to where the reason takes over: the explained move, if there is one, and then best play.
    line: Vec<usize>,
    /// The moves with which the player carries it out, with the forced blocks between them.
    moves: Vec<usize>,
    /// The threats, or the line, that it is about.
    cells: Vec<Cell>,
    /// A way to play: when the opponent takes the first cell of a pair, the player takes the second.
    answers: Vec<(Cell, Cell)>,
}

/// The cell that decided most of some trial games for the winner. It is counted, and is not a proof.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    player: Player,
    cell: Cell,
    /// The line that it would most often have completed.
    line: Vec<Cell>,
    games: u32,
    decided: u32,
    /// Whether the winner gets the cell if all other columns fill up first.
    row_favours: bool,
}

/// The engine's estimate of a move whose result is not proved.
#[derive(Serialize, Tsify)]
pub struct Guess {
    r#move: usize,
    /// The chance in percent of the side that makes it, from 1 to 99. A draw counts half, so 50 is even.
    chance: u8,
}

impl From<fourline::Estimate> for Guess {
    fn from(estimate: fourline::Estimate) -> Guess {
        Guess { r#move: estimate.choice, chance: estimate.chance }
    }
}

/// Help towards a move, to give a step at a time: its idea, then its area, and then the move.
#[derive(Serialize, Tsify)]
pub struct Hint {
    /// What to look for, in a sentence that names no move.
    idea: String,
    /// Some neighbouring moves, with the right one among them.
    area: Vec<usize>,
}

impl From<fourline::Hint> for Hint {
    fn from(hint: fourline::Hint) -> Hint {
        Hint { idea: hint.idea, area: hint.area.collect() }
    }
}

impl Explanation {
    fn new(explanation: &fourline::Explanation, names: [&str; 2]) -> Explanation {
        let reason = |reason: &fourline::Reason| Reason {
            kind: reason.kind(),
            player: reason.player().into(),
            line: reason.line().to_vec(),
            moves: reason.moves().to_vec(),
            cells: reason.cells().to_vec(),
            answers: reason.answers().to_vec(),
        };
        let plan = |plan: &fourline::Plan| Plan {
            player: plan.player.into(),
            cell: plan.cell,
            line: plan.line.clone(),
            games: plan.games,
            decided: plan.decided,
            row_favours: plan.row_favours,
        };
        let Passage { sentences, pictures } = Passage::new(explanation.summary(names), names);
        Explanation {
            r#move: explanation.choice(),
            value: Proved::new(explanation.bounds(), explanation.state()),
            reasons: explanation.reasons().iter().map(reason).collect(),
            sentences,
            pictures,
            basis: explanation.basis(),
            steps: Passage::all(explanation.steps(names), names),
            plan: explanation.plan().map(plan),
            guess: explanation.guess().map(Guess::from),
            better: explanation.better().map(|better| Explanation::new(better, names).into()),
            hint: explanation.hint().map(Hint::from),
        }
    }
}

impl ExplainQuery {
    pub fn answer(&self, analyzer: &mut Analyzer, stop: &StopToken) -> Result<Explanation, Failure> {
        let state = self.query.state()?;
        let mut analysis = self.query.begin(analyzer, stop, Budget::time);
        let explanation = match self.choice {
            Some(choice) => analysis.explain_move(state, choice).map_err(|cause| illegal_move(choice, cause))?,
            None => analysis.explain(state),
        };
        let explanation = if self.shows_better { explanation } else { explanation.without_better() };
        Ok(Explanation::new(&explanation, [&self.names.0, &self.names.1]))
    }
}
