//! Pictures as text.

use super::{Explanation, Mark, MarkKind, Passage, Picture};
use crate::rules::{Cell, Rules};
use crate::view::NAMES;

const SCREEN_WIDTH: usize = 79;
/// The characters of a cell, and those of a row's label.
const CELL_WIDTH: usize = 4;
const LABEL_WIDTH: usize = 3;

impl Explanation {
    /// The [diagram](Passage::diagram) of the [summary](Self::summary).
    pub fn diagram(&self, discs: [&str; 2], empty: &str) -> String {
        self.summary(NAMES).diagram(discs, empty)
    }
}

impl Passage {
    /// The boards, side by side if they fit, and a key to their marks. `discs` are the first and the second player's;
    /// they and `empty` must each look one character wide.
    pub fn diagram(&self, discs: [&str; 2], empty: &str) -> String {
        let mut lines: Vec<String> = match &self.pictures[..] {
            [played, better] => {
                let width = LABEL_WIDTH + CELL_WIDTH * played.state.rules().shape().0;
                let titled = |title: &str, picture: &Picture| {
                    std::iter::once(format!("{:width$}", format!("    {title}"))).chain(picture.rows(discs, empty))
                };
                let left = titled("This move", played);
                let right = titled("Better", better);
                if 2 * width + CELL_WIDTH <= SCREEN_WIDTH {
                    left.zip(right).map(|(left, right)| format!("{left}{:CELL_WIDTH$}{right}", "")).collect()
                } else {
                    left.chain([String::new()]).chain(right).collect()
                }
            }
            pictures => pictures.iter().flat_map(|picture| picture.rows(discs, empty)).collect(),
        };
        lines.extend(self.key(discs));
        lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
    }

    /// The meaning of each sign that is drawn, in lines that fit the screen.
    fn key(&self, discs: [&str; 2]) -> Vec<String> {
        let mut meanings = Vec::new();
        for Picture { state, marks } in &self.pictures {
            let drawn = marks.iter().filter(|mark| state.disc(mark.cell.column, mark.cell.row).is_none());
            for &Mark { player, kind, .. } in drawn {
                let disc = discs[player.index()];
                let meaning = match kind {
                    MarkKind::Move => format!("{}1 is the next move", discs[state.side_to_move().index()]),
                    _ => format!("{}{disc}: {}", kind.sign(), kind.meaning(disc)),
                };
                meanings.extend((!meanings.contains(&meaning)).then_some(meaning));
            }
        }
        // A disc may have colour codes round it, so widths are not counted: any two meanings fit.
        meanings.chunks(2).map(|pair| format!("({})", pair.join("; "))).collect()
    }
}

impl MarkKind {
    /// What stands before the player's disc.
    fn sign(self) -> char {
        [' ', '*', '-', '+', '=', '!', '>'][self as usize]
    }
}

impl Picture {
    /// All of one width.
    fn rows(&self, discs: [&str; 2], empty: &str) -> Vec<String> {
        let (width, height) = self.state.rules().shape();
        let line = |label: String, cell: &dyn Fn(usize) -> String| {
            format!("{label:>2} {}", (0..width).map(cell).collect::<String>())
        };
        let row = |row: usize| line((row + 1).to_string(), &|column| self.draw(Cell { column, row }, discs, empty));
        let mut rows: Vec<String> = (0..height).rev().map(row).collect();
        rows.push(line(String::new(), &|column| format!(" {}  ", char::from(b'a' + column as u8))));
        if self.state.rules() != Rules::TIC_TAC_TOE {
            rows.push(line(String::new(), &|column| format!(" {:<3}", column + 1)));
        }
        rows
    }

    fn draw(&self, cell: Cell, discs: [&str; 2], empty: &str) -> String {
        let mark = self.marks.iter().find(|mark| mark.cell == cell);
        let owner = self.state.disc(cell.column, cell.row).map(|owner| discs[owner.index()]);
        match (owner, mark) {
            (Some(disc), Some(_)) => format!("[{disc}] "),
            (_, None) => format!(" {}  ", owner.unwrap_or(empty)),
            (None, Some(&Mark { player, kind, .. })) => {
                let disc = discs[player.index()];
                let moves = self.marks.iter().filter(|mark| mark.kind == MarkKind::Move);
                match kind {
                    MarkKind::Move => format!(" {disc}{:<2}", moves.take_while(|mark| mark.cell != cell).count() + 1),
                    _ => format!("{}{disc}  ", kind.sign()),
                }
            }
        }
    }
}
