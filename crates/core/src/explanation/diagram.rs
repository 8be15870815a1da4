//! Pictures as text.

use super::{Explanation, Mark, MarkKind, Passage, Picture};
use crate::rules::{Cell, Rules};

const SCREEN_WIDTH: usize = 79;
/// The characters of a cell, and those of a row's label.
const CELL_WIDTH: usize = 4;
const LABEL_WIDTH: usize = 3;

impl Explanation {
    /// The [diagram](Passage::diagram) of the [summary](Self::summary).
    pub fn diagram(&self, discs: [&str; 2], empty: &str) -> String {
        self.summary(["X", "O"]).diagram(discs, empty)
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
                let left = titled("The mistake", played);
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

    fn key(&self, discs: [&str; 2]) -> Option<String> {
        let first_of = |kinds: &[MarkKind]| {
            let marks = self.pictures.iter().flat_map(|picture| {
                picture.marks.iter().filter(|mark| picture.state.disc(mark.cell.column, mark.cell.row).is_none())
            });
            marks.into_iter().find(|mark| kinds.contains(&mark.kind)).map(|mark| discs[mark.player.index()])
        };
        let meanings = [
            first_of(&[MarkKind::Move]).map(|disc| format!("{disc}1 is the next move")),
            first_of(&[MarkKind::Key]).map(|disc| format!("*{disc} is a key cell for {disc}")),
            first_of(&[MarkKind::Line]).map(|disc| format!("-{disc} also matters")),
            first_of(&[MarkKind::Answer]).map(|disc| format!("+{disc} goes to {disc}")),
        ];
        let meanings: Vec<String> = meanings.into_iter().flatten().collect();
        (!meanings.is_empty()).then(|| format!("({})", meanings.join("; ")))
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
                    MarkKind::Key => format!("*{disc}  "),
                    MarkKind::Line => format!("-{disc}  "),
                    MarkKind::Answer => format!("+{disc}  "),
                }
            }
        }
    }
}
