//! An explanation drawn on the board.

use super::Explanation;
use crate::rules::{Cell, Rules};

impl Explanation {
    /// The board with the deciding reason marked on it, and a key to the marks. `discs` are the first and the second
    /// player's; they and `empty` must each look one character wide.
    pub fn diagram(&self, discs: [&str; 2], empty: &str) -> String {
        let state = &self.state;
        let reason = self.deciding();
        let played = self.played_cells();
        let (width, height) = state.rules().shape();
        // A cell that can be the question as well as the answer is not sure.
        let is_sure =
            |cell| reason.answers.iter().any(|&(taken, answer)| answer == cell && taken.column == cell.column);
        let draw = |cell: Cell| {
            let is_key = reason.cells.contains(&cell);
            if let Some(index) = played.iter().position(|&filled| filled == cell) {
                return format!(" {}{:<2}", discs[(state.plies() as usize + index) % 2], index + 1);
            }
            match state.disc(cell.column, cell.row).map(|owner| discs[owner.index()]) {
                Some(disc) if is_key => format!("[{disc}] "),
                Some(disc) => format!(" {disc}  "),
                None => format!(
                    " {}  ",
                    if is_key {
                        "*"
                    } else if is_sure(cell) {
                        "+"
                    } else {
                        empty
                    }
                ),
            }
        };
        let line = |label: String, cell: &dyn Fn(usize) -> String| {
            format!("{label:>2} {}", (0..width).map(cell).collect::<String>()).trim_end().to_owned()
        };
        let mut lines: Vec<String> =
            (0..height).rev().map(|row| line((row + 1).to_string(), &|column| draw(Cell { column, row }))).collect();
        lines.push(line(String::new(), &|column| format!(" {}  ", char::from(b'a' + column as u8))));
        if state.rules() != Rules::TIC_TAC_TOE {
            lines.push(line(String::new(), &|column| format!(" {:<3}", column + 1)));
        }
        let is_starred = |cell: &Cell| !played.contains(cell) && state.disc(cell.column, cell.row).is_none();
        let key = [
            (!played.is_empty(), format!("{}1 is the next move", discs[state.side_to_move().index()])),
            (reason.cells.iter().any(is_starred), "* decides".to_owned()),
            (
                reason.answers.iter().any(|&(_, answer)| is_sure(answer) && !reason.cells.contains(&answer)),
                format!("+ goes to {}", discs[reason.player.index()]),
            ),
        ];
        let key: Vec<String> = key.into_iter().filter_map(|(is_shown, meaning)| is_shown.then_some(meaning)).collect();
        lines.extend((!key.is_empty()).then(|| format!("({})", key.join("; "))));
        lines.join("\n")
    }
}
