//! The boards and plots of a report card's page. `card.css` gives them their colours.

use std::ops::RangeInclusive;

use fourline_core::{Cell, State};
use maud::{Markup, html};

use crate::Group;

const CELL: usize = 32;
/// The room for the rows' numbers and the columns' letters.
const MARGIN: usize = 18;

/// A board with a mark on some cells: each has its class, and the sign that is written in it.
pub(super) fn board(state: &State, marks: &[(Cell, &str, String)]) -> Markup {
    let (width, height) = state.rules().shape();
    let x = |column: usize| MARGIN + column * CELL + CELL / 2;
    let y = |row: usize| (height - 1 - row) * CELL + CELL / 2;
    let winning = state.winning_cells();
    html! {
        svg.board viewBox={ "0 0 " (MARGIN + width * CELL) " " (height * CELL + MARGIN) } role="img" aria-label=(state) {
            rect.frame x=(MARGIN) width=(width * CELL) height=(height * CELL) rx="8" {}
            @for row in 0..height {
                text.axis x=(MARGIN / 2 - 1) y=(y(row)) { (row + 1) }
                @for column in 0..width {
                    @let class = state.disc(column, row).map_or("empty", |owner| ["red", "yellow"][owner.index()]);
                    circle.(class).winning[winning.contains(&Cell { column, row })] cx=(x(column)) cy=(y(row)) r="13" {}
                }
            }
            @for (column, letter) in ('a'..).take(width).enumerate() {
                text.axis x=(x(column)) y=(height * CELL + MARGIN / 2 + 1) { (letter) }
            }
            @for (cell, class, sign) in marks {
                g.(class) {
                    circle cx=(x(cell.column)) cy=(y(cell.row)) r="13" {}
                    text x=(x(cell.column)) y=(y(cell.row)) { (sign) }
                }
            }
        }
    }
}

/// A column for each group's share that was kept, with a whisker for its interval.
pub(super) fn columns(title: &str, groups: &[&Group<RangeInclusive<u32>>]) -> Markup {
    const WIDTH: f64 = 360.0;
    const BASE: f64 = 140.0;
    const TALLEST: f64 = 120.0;
    let step = WIDTH / groups.len() as f64;
    let y = |fraction: f64| (BASE - TALLEST * fraction).round();
    html! {
        svg.plot viewBox={ "0 0 " (WIDTH) " " (BASE + 22.0) } role="img" aria-label=(title) {
            line.grid x2=(WIDTH) y1=(y(0.0)) y2=(y(0.0)) {}
            @for (index, group) in groups.iter().enumerate() {
                @let x = ((index as f64 + 0.5) * step).round();
                @if let Some((fraction, [low, high])) = group.kept().fraction().zip(group.kept().interval()) {
                    rect.column x=(x - 15.0) y=(y(fraction)) width="30" height=(BASE - y(fraction)) rx="3" {}
                    line.whisker x1=(x) x2=(x) y1=(y(low)) y2=(y(high)) {}
                    text.figure x=(x) y=(y(high) - 9.0) { (group.kept().percent()) }
                }
                text.axis x=(x) y=(BASE + 13.0) { (group.label()) }
            }
        }
    }
}
