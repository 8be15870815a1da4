//! Explanations, with their words and their marked boards.

use super::{NAMES, Proved};
use crate::analysis::Estimate;
use crate::explanation::{self, Basis, Hint, MarkKind, Plan, Reason};
use crate::rules::{Cell, Player, State};

/// Why a position, or a move in it, has its value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Explanation {
    /// The board, before any move that is explained.
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub position: State,
    /// The move that is explained, if it is not the position itself.
    pub r#move: Option<usize>,
    /// Of the position or the move, for the side to move.
    pub value: Proved,
    /// The last decides the game, and any before it are about the next move.
    pub reasons: Vec<Reason>,
    /// At most three, and 50 words.
    pub sentences: Vec<String>,
    /// The boards on which each cell that they name is marked: one, or for a mistake, a second with the better move.
    pub pictures: Vec<Picture>,
    /// Those boards as text, with X and O for the discs.
    pub diagram: String,
    /// What the words rest on.
    pub basis: Basis,
    /// The detail, a few moves at a time.
    pub steps: Vec<Passage>,
    /// The winner's plan, where there is no nearer reason.
    pub plan: Option<Plan>,
    /// If the result is not proved: of the move that is explained, or else of the one that looks best.
    pub guess: Option<Estimate>,
    /// For a mistake, the explanation of a best move.
    pub better: Option<Box<Explanation>>,
    /// Leads to the move that is explained, if there is one.
    pub hint: Option<Hint>,
}

/// A few sentences, and their board.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Passage {
    /// In English. Moves are named by the cells that they fill, such as d3.
    pub sentences: Vec<String>,
    /// The boards on which each cell that they name is marked.
    pub pictures: Vec<Picture>,
    /// Those boards as text, with X and O for the discs.
    pub diagram: String,
}

/// A board with marks. No cell has two.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Picture {
    /// The board, before any move that is marked.
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub fen: State,
    /// Those of the kind "move" are in the order of play.
    pub marks: Vec<Mark>,
}

/// A cell that the words are about, and whom it is for.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), serde(rename_all = "camelCase"), tsify(missing_as_null))]
#[non_exhaustive]
pub struct Mark {
    /// The cell, which may be filled already.
    pub cell: Cell,
    /// Who has it, gets it or would win on it.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serde_impls::player_number"))]
    #[cfg_attr(feature = "typescript", tsify(type = "1 | 2"))]
    pub player: Player,
    /// Why it is marked.
    pub kind: MarkKind,
    /// What a legend says of it.
    pub meaning: String,
}

impl Explanation {
    /// `names` are what its words call the first and the second player.
    pub fn new(explanation: &explanation::Explanation, names: [&str; 2]) -> Explanation {
        let Passage { sentences, pictures, diagram } = Passage::new(&explanation.summary(names), names);
        Explanation {
            position: *explanation.state(),
            r#move: explanation.choice(),
            value: Proved::new(explanation.bounds(), explanation.state()),
            reasons: explanation.reasons().to_vec(),
            sentences,
            pictures,
            diagram,
            basis: explanation.basis(),
            steps: Passage::all(&explanation.steps(names), names),
            plan: explanation.plan().cloned(),
            guess: explanation.guess(),
            better: explanation.better().map(|better| Explanation::new(better, names).into()),
            hint: explanation.hint(),
        }
    }
}

impl Passage {
    /// `names` are those with which its sentences were written.
    pub fn new(passage: &explanation::Passage, names: [&str; 2]) -> Passage {
        let mark = |&explanation::Mark { cell, player, kind }: &explanation::Mark| Mark {
            cell,
            player,
            kind,
            meaning: kind.meaning(names[player.index()]),
        };
        let picture = |it: &explanation::Picture| Picture { fen: it.state, marks: it.marks.iter().map(mark).collect() };
        Passage {
            sentences: passage.sentences.clone(),
            pictures: passage.pictures.iter().map(picture).collect(),
            diagram: passage.diagram(NAMES, "."),
        }
    }

    /// The same for each of `passages`.
    pub fn all(passages: &[explanation::Passage], names: [&str; 2]) -> Vec<Passage> {
        passages.iter().map(|passage| Passage::new(passage, names)).collect()
    }
}
