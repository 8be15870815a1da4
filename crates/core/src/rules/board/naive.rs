//! A slow, plain board and solver that the tests trust.

use rustc_hash::FxHashMap as HashMap;

use super::{BoardSize, Position};
use crate::rules::{Outcome, Player};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NaiveBoard {
    pub columns: Vec<Vec<Player>>,
    pub height: usize,
    connect: i32,
}

impl NaiveBoard {
    pub fn of(position: &Position) -> NaiveBoard {
        let size = position.size();
        let column = |x| (0..size.height()).filter_map(|y| position.disc(x, y)).collect();
        NaiveBoard {
            columns: (0..size.width()).map(column).collect(),
            height: size.height(),
            connect: size.connect() as i32,
        }
    }

    pub fn plies(&self) -> usize {
        self.columns.iter().map(Vec::len).sum()
    }

    pub fn moves(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&x| self.columns[x].len() < self.height).collect()
    }

    pub fn play(&self, column: usize) -> NaiveBoard {
        let mut next = self.clone();
        next.columns[column].push(Player::after_plies(self.plies() as u32));
        next
    }

    /// The contents of every line.
    pub fn lines(&self) -> impl Iterator<Item = impl Iterator<Item = Option<Player>> + Clone> {
        let (width, height, reach) = (self.columns.len() as i32, self.height as i32, self.connect - 1);
        let starts = move |(dx, dy): (i32, i32)| {
            let rows = move || (0..height).filter(move |y| (0..height).contains(&(y + reach * dy)));
            (0..width - reach * dx).flat_map(move |x| rows().map(move |y| (x, y, dx, dy)))
        };
        [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().flat_map(starts).map(move |(x, y, dx, dy)| {
            (0..=reach).map(move |i| self.columns[(x + i * dx) as usize].get((y + i * dy) as usize).copied())
        })
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let winner =
            self.lines().find_map(|mut line| line.next()?.filter(|&first| line.all(|cell| cell == Some(first))));
        winner.map(Outcome::Win).or(self.moves().is_empty().then_some(Outcome::Draw))
    }
}

/// Minimax over every move, with no pruning. `known` ends up with every position reachable from this one.
pub fn minimax(position: &Position, known: &mut HashMap<Position, i32>) -> i32 {
    if let Some(&score) = known.get(position) {
        return score;
    }
    let score = match position.outcome() {
        Some(Outcome::Draw) => 0,
        Some(Outcome::Win(_)) => -((position.size().cells() + 2 - position.plies()) as i32 / 2),
        None => position.children().map(|(_, child)| -minimax(&child, known)).max().unwrap(),
    };
    known.insert(*position, score);
    score
}

/// Every board with lines of four, and every third with each other length that fits.
pub fn all_sizes() -> impl Iterator<Item = BoardSize> {
    let boards = || (0..40).flat_map(|width| (0..40).filter_map(move |height| BoardSize::new(width, height).ok()));
    let others =
        move |length| boards().skip(length % 3).step_by(3).filter_map(move |size| size.with_connect(length).ok());
    boards().chain([3, 5, 6, 7, 8].into_iter().flat_map(others))
}

/// Those that random play can nearly fill without making a line.
pub fn sizes_with_endings() -> impl Iterator<Item = BoardSize> {
    all_sizes().filter(|size| size.connect() > 3 || size.cells() <= 25)
}

/// Whether the side to move can force a line within `plies`.
pub fn wins_within(position: &Position, plies: u32) -> bool {
    let wins = |(_, child): (usize, Position)| match child.outcome() {
        Some(outcome) => outcome != Outcome::Draw,
        None => {
            plies >= 3 && child.children().all(|(_, reply)| reply.outcome().is_none() && wins_within(&reply, plies - 2))
        }
    };
    position.children().any(wins)
}

/// The same score as [`minimax`], by textbook alpha-beta, which reaches about ten plies further.
pub(crate) fn alpha_beta(position: &Position) -> i32 {
    let mut known = HashMap::default();
    let mut score = 0;
    while reaches(position, score + 1, &mut known) {
        score += 1;
    }
    while !reaches(position, score, &mut known) {
        score -= 1;
    }
    score
}

/// Whether the side to move scores at least `target`.
fn reaches(position: &Position, target: i32, known: &mut HashMap<(Position, i32), bool>) -> bool {
    let win_now = (position.empty_cells() as i32 + 1) / 2;
    if position.empty_cells() == 0 || target > win_now {
        return target <= 0;
    }
    if position.children().any(|(_, child)| child.outcome().is_some_and(|outcome| outcome.winner().is_some())) {
        return true;
    }
    if let Some(&answer) = known.get(&(*position, target)) {
        return answer;
    }
    let answer = position.children().any(|(_, child)| !reaches(&child, 1 - target, known));
    known.insert((*position, target), answer);
    answer
}
