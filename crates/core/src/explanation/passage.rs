//! Words with their boards. A cell can be named only through a [`Writer`], which marks it.

use crate::rules::{Cell, Player, State};

/// Why a cell is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum MarkKind {
    /// The player moves there. Such marks come in the order of play.
    Move,
    /// The player would complete a line there.
    Key,
    /// It is a cell of a line that the player has, or aims at.
    Line,
    /// The player is sure to get it, by answering each move.
    Answer,
    /// It is one of two cells, of which the player takes whichever the opponent leaves.
    Pair,
    /// The player should not play there.
    Avoid,
    /// The player could play there, in place of any move that is marked.
    Choice,
}

impl MarkKind {
    /// The name in JSON and Python, such as `key`.
    pub fn name(self) -> &'static str {
        ["move", "key", "line", "answer", "pair", "avoid", "choice"][self as usize]
    }

    /// What a legend says of such a mark for the `player` of this name.
    pub fn meaning(self, player: &str) -> String {
        match self {
            MarkKind::Move => format!("{player} plays here"),
            MarkKind::Key => format!("{player} would win here"),
            MarkKind::Line => format!("part of a line for {player}"),
            MarkKind::Answer => format!("{player} is sure to get this"),
            MarkKind::Pair => format!("{player} gets one of each such pair"),
            MarkKind::Avoid => format!("{player} should not play here"),
            MarkKind::Choice => format!("{player} could play here"),
        }
    }
}

/// A cell that the words are about, and whom it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The cell, which may be filled already.
    pub cell: Cell,
    /// Who has it, gets it or would win on it.
    pub player: Player,
    /// Why it is marked.
    pub kind: MarkKind,
}

/// A board with marks. No cell has two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The board, before any move that is marked.
    pub state: State,
    /// The marks.
    pub marks: Vec<Mark>,
}

/// A few sentences, and the boards on which each cell that they name is marked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// In English. Moves are named by the cells that they fill, such as `d3`.
    pub sentences: Vec<String>,
    /// One; or for a mistake, one with the move and one with the better move.
    pub pictures: Vec<Picture>,
}

impl Passage {
    /// The sentences as a paragraph.
    pub fn text(&self) -> String {
        self.sentences.join(" ")
    }
}

/// Names the players, the moves and the cells of one picture.
#[allow(missing_docs, reason = "it is for Fourline's own crates")]
pub struct Writer<'a> {
    names: [&'a str; 2],
    picture: Picture,
    /// The position after the moves that have been named.
    pub state: State,
}

#[allow(missing_docs, reason = "it is for Fourline's own crates")]
impl<'a> Writer<'a> {
    pub fn new(state: State, names: [&'a str; 2]) -> Writer<'a> {
        Writer { names, picture: Picture { state, marks: Vec::new() }, state }
    }

    /// The position before any move is named.
    pub fn start(&self) -> State {
        self.picture.state
    }

    pub fn name(&self, player: Player) -> &'a str {
        self.names[player.index()]
    }

    /// A cell keeps its first mark, until a move fills it.
    pub fn cell(&mut self, cell: Cell, player: Player, kind: MarkKind) -> String {
        if self.picture.marks.iter().all(|mark| mark.cell != cell) {
            self.picture.marks.push(Mark { cell, player, kind });
        }
        cell.to_string()
    }

    pub fn key(&mut self, cell: Cell, player: Player) -> String {
        self.cell(cell, player, MarkKind::Key)
    }

    /// Such as "from a2 to d2".
    pub fn line(&mut self, cells: &[Cell], player: Player, kind: MarkKind) -> String {
        cells.iter().for_each(|&cell| _ = self.cell(cell, player, kind));
        format!("from {} to {}", listed(cells.iter().min()), listed(cells.iter().max()))
    }

    /// Names the next move, which is legal, and plays it.
    pub fn play(&mut self, choice: usize) -> String {
        let cell = self.state.cell_of(choice);
        self.picture.marks.retain(|mark| mark.cell != cell);
        let name = self.cell(cell, self.state.side_to_move(), MarkKind::Move);
        self.state = self.state.play(choice).unwrap_or(self.state);
        name
    }

    pub fn into_picture(self) -> Picture {
        self.picture
    }

    pub fn into_passage(self, sentences: impl Into<Vec<String>>) -> Passage {
        Passage { sentences: sentences.into(), pictures: vec![self.picture] }
    }
}

/// "a1", "a1 and b1" or "a1, b1 and c1".
pub(super) fn listed(names: impl IntoIterator<Item = impl ToString>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A clause as a sentence. The name of a cell keeps its small letter.
pub(super) fn sentence(clause: &str) -> String {
    let begins_with_cell = clause.chars().nth(1).is_some_and(|second| second.is_ascii_digit());
    let mut text = format!("{clause}.");
    if let Some(first) = text.get_mut(..1).filter(|_| !begins_with_cell) {
        first.make_ascii_uppercase();
    }
    text
}

/// "1 move" or "7 moves".
pub(super) fn count_of_moves(count: u32) -> String {
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}
