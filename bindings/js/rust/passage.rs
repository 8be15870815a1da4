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
    /// What a legend says of it.
    meaning: String,
}

impl Passage {
    /// `names` are those with which its sentences were written.
    pub fn new(passage: fourline::Passage, names: [&str; 2]) -> Passage {
        let mark = |&fourline::Mark { cell, player, kind }: &fourline::Mark| Mark {
            cell,
            player: player.into(),
            kind,
            meaning: kind.meaning(names[player.index()]),
        };
        let picture =
            |it: &fourline::Picture| Picture { fen: it.state.fen(), marks: it.marks.iter().map(mark).collect() };
        Passage { pictures: passage.pictures.iter().map(picture).collect(), sentences: passage.sentences }
    }

    pub fn all(passages: Vec<fourline::Passage>, names: [&str; 2]) -> Vec<Passage> {
        passages.into_iter().map(|passage| Passage::new(passage, names)).collect()
    }
}
