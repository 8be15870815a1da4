//! Words with their marked boards, as explanations and lessons have them.

use fourline::{Cell, MarkKind};
use serde::Serialize;
use tsify::Tsify;

use crate::common::Player;

/// A few sentences, and their board.
#[derive(Serialize, Tsify)]
pub struct Passage {
    pub sentences: Vec<String>,
    pub pictures: Vec<Picture>,
}

#[derive(Serialize, Tsify)]
pub struct Picture {
    /// The board, before any move that is marked.
    fen: String,
    /// Those of the kind "move" are in the order of play.
    marks: Vec<Mark>,
}

/// A cell that the words are about, and whom it is for.
#[derive(Serialize, Tsify)]
pub struct Mark {
    cell: Cell,
    player: Player,
    kind: MarkKind,
}

impl From<fourline::Passage> for Passage {
    fn from(passage: fourline::Passage) -> Passage {
        let mark = |mark: &fourline::Mark| Mark { cell: mark.cell, player: mark.player.into(), kind: mark.kind };
        let picture =
            |it: &fourline::Picture| Picture { fen: it.state.fen(), marks: it.marks.iter().map(mark).collect() };
        Passage { pictures: passage.pictures.iter().map(picture).collect(), sentences: passage.sentences }
    }
}
