//! What the names of a table's columns, or of a JSON object's fields, say.

use crate::rules::{Cell, Rules};

/// Where several are there, the earliest of these wins.
pub(super) const POSITION_NAMES: [&str; 12] = [
    "position",
    "pos",
    "fen",
    "board",
    "moves",
    "move list",
    "move sequence",
    "sequence",
    "positions",
    "opening",
    "link",
    "url",
];
pub(super) const SCORE_NAMES: [&str; 2] = ["score", "value"];
pub(super) const MOVE_SCORES_NAMES: [&str; 3] = ["scores", "move score", "move scores"];

/// The index of the first of `wanted` that is among `names`.
pub(super) fn find(names: &[impl AsRef<str>], wanted: &[&str]) -> Option<usize> {
    let is_named = |name: &str, wanted: &str| name.trim().replace(['_', '-'], " ").eq_ignore_ascii_case(wanted);
    wanted.iter().find_map(|wanted| names.iter().position(|name| is_named(name.as_ref(), wanted)))
}

#[derive(PartialEq, Eq)]
pub(super) enum Place {
    Column(usize),
    /// The column of each cell, from `a1` up and then to the right.
    Squares(Vec<usize>),
    /// The columns of cells that are only numbered.
    Cells(std::ops::Range<usize>),
}

impl Place {
    pub fn find(names: &[String], rules: Rules) -> Option<Place> {
        let (width, height) = rules.shape();
        let cells = (0..width).flat_map(|column| (0..height).map(move |row| Cell { column, row }));
        let squares: Option<Vec<usize>> = cells.map(|cell| find(names, &[&cell.to_string()])).collect();
        // A game that is written as squares can have them all too, but not in this order.
        let squares =
            squares.filter(|columns| columns[..height].is_sorted() || columns[..height].iter().rev().is_sorted());
        let numbered = || numbered_run(names, width * height, |_| true).map(Place::Cells);
        find(names, &POSITION_NAMES).map(Place::Column).or(squares.map(Place::Squares)).or_else(numbered)
    }

    pub fn contains(&self, column: usize) -> bool {
        match self {
            Place::Column(own) => *own == column,
            Place::Squares(columns) => columns.contains(&column),
            Place::Cells(columns) => columns.contains(&column),
        }
    }
}

/// Exactly `length` columns in a row that have one stem and count up from 0 or 1, such as `move1` to `move7`.
pub(super) fn numbered_run(
    names: &[String],
    length: usize,
    is_stem: impl Fn(&str) -> bool,
) -> Option<std::ops::Range<usize>> {
    let part = |index: usize| {
        let stem = names.get(index)?.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem, names[index][stem.len()..].parse::<usize>().ok()?))
    };
    let run_from = |start: usize| {
        let (stem, first) = part(start).filter(|&(stem, first)| first <= 1 && is_stem(stem))?;
        let count = (0..=length).take_while(|offset| part(start + offset) == Some((stem, first + offset))).count();
        (count == length).then_some(start..start + length)
    };
    (0..names.len()).find_map(run_from)
}
