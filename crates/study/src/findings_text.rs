//! [`Findings`] for a terminal of 80 columns.

use std::fmt;
use std::ops::RangeInclusive;

use fourline_core::view::NAMES;

use crate::{Example, Findings, Group};

pub(crate) const SCREEN_WIDTH: usize = 80;
/// The reason for [`Findings::first_to_fix`], which need not have the most failures.
pub(crate) const WHY_FIRST: &str = "the simplest fault that is common, and so the easiest to cure";
/// The table of themes takes so many columns, with the gap after it.
const TABLE_WIDTH: usize = 48;

pub(crate) fn wrapped(text: &str) -> String {
    textwrap::fill(text, SCREEN_WIDTH)
}

/// The tables, and the example of the theme to fix first. With `{:#}`, the example of every group.
impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first_to_fix = self.first_to_fix().filter(|_| !f.alternate());
        let example = first_to_fix.and_then(|group| group.example.as_ref());
        let mut table = self.theme_table();
        let board = example.map_or(Vec::new(), diagram);
        table.resize(table.len().max(board.len()), String::new());
        for (index, row) in table.iter().enumerate() {
            writeln!(f, "{}", format!("{row:TABLE_WIDTH$}{}", board.get(index).map_or("", String::as_str)).trim_end())?;
        }
        if let Some((group, example)) = first_to_fix.zip(example) {
            writeln!(f, "{}", wrapped(&format!("Fix first: {}, {WHY_FIRST}. {}", group.key, group.key.advice())))?;
            writeln!(f, "{}", wrapped(&format!("After {}, {}", example.mistake.game.packed(), example.words(NAMES))))?;
        }
        write!(f, "\n{}\n{}", self.range_row("By ply", &self.by_ply()), self.range_row("By depth", &self.by_depth()))?;
        if f.alternate() { self.write_examples(f) } else { Ok(()) }
    }
}

impl Findings {
    fn has_positions(&self) -> bool {
        self.by_ply().iter().any(|group| group.positions > 0)
    }

    fn theme_table(&self) -> Vec<String> {
        let row = |theme: &dyn fmt::Display, failures: &dyn fmt::Display, positions: &dyn fmt::Display, kept: &str| {
            let shares = if self.has_positions() { format!(" {positions:>6} {kept:>7}") } else { String::new() };
            format!("{theme:23} {failures:>6}{shares}")
        };
        let rows = self.by_theme().iter().map(|it| row(&it.key, &it.failures, &it.positions, &it.kept().percent()));
        std::iter::once(row(&"Theme", &"failed", &"of", "kept")).chain(rows).collect()
    }

    /// Each group's share that was kept, or its failures where there are no positions to count.
    fn range_row(&self, title: &str, groups: &[&Group<RangeInclusive<u32>>]) -> String {
        let (what, cell): (_, fn(&Group<_>) -> String) = match self.has_positions() {
            true => ("kept", |group| group.kept().percent()),
            false => ("failed", |group| group.failures.to_string()),
        };
        let labels: String = groups.iter().map(|group| format!("{:>9}", group.label())).collect();
        let cells: String = groups.iter().map(|group| format!("{:>9}", cell(group))).collect();
        format!("{title:8}{labels}\n  {what:6}{cells}")
    }

    fn write_examples(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let themes = self.by_theme().iter().map(|it| (format!("{}. {}", it.key, it.key.advice()), &it.example));
        let plies = self.by_ply().into_iter().map(|it| (format!("plies {}.", it.label()), &it.example));
        let depths = self.by_depth().into_iter().map(|it| (format!("depth {}.", it.label()), &it.example));
        for (title, example) in themes.chain(plies).chain(depths) {
            if let Some(example) = example {
                let words = format!("After {}, {}", example.mistake.game.packed(), example.words(NAMES));
                let title = wrapped(&format!("The simplest of {title}"));
                write!(f, "\n\n{title}\n{}\n{}", diagram(example).join("\n"), wrapped(&words))?;
            }
        }
        Ok(())
    }
}

/// The board, with `?` for the move that was played and `!` for the right one.
fn diagram(Example { mistake, .. }: &Example) -> Vec<String> {
    let state = mistake.game.state();
    let (width, height) = state.rules().shape();
    let marks = [(Some(mistake.played), "?"), (mistake.right, "!")];
    let draw = |column, row| {
        let is_here = |choice| matches!(state.landing_cell(choice), Some(it) if (it.column, it.row) == (column, row));
        let mark = marks.iter().find(|(choice, _)| choice.is_some_and(is_here)).map_or(".", |(_, mark)| mark);
        state.disc(column, row).map_or(mark, |owner| NAMES[owner.index()])
    };
    let row = |row: usize| (0..width).fold(format!("{:>2}", row + 1), |line, column| line + " " + draw(column, row));
    let letters = ('a'..).take(width).fold("  ".to_owned(), |line, letter| format!("{line} {letter}"));
    (0..height).rev().map(row).chain([letters, "   (? played; ! right)".to_owned()]).collect()
}
