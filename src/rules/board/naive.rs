//! A slow, plain board and solver that the tests trust.

use std::collections::HashMap;

use super::{BoardSize, Position};
use crate::rules::{Outcome, Player};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NaiveBoard {
    pub columns: Vec<Vec<Player>>,
    pub height: usize,
}

impl NaiveBoard {
    pub fn of(position: &Position) -> NaiveBoard {
        let size = position.size();
        let column = |x| (0..size.height()).filter_map(|y| position.disc(x, y)).collect();
        NaiveBoard { columns: (0..size.width()).map(column).collect(), height: size.height() }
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

    /// The contents of every line of four cells.
    pub fn lines(&self) -> Vec<[Option<Player>; 4]> {
        let (width, height) = (self.columns.len() as i32, self.height as i32);
        let mut lines = Vec::new();
        for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
            for x in 0..width - 3 * dx {
                for y in (0..height).filter(|y| (0..height).contains(&(y + 3 * dy))) {
                    let cell = |i: i32| self.columns[(x + i * dx) as usize].get((y + i * dy) as usize).copied();
                    lines.push([0, 1, 2, 3].map(cell));
                }
            }
        }
        lines
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let winner = self.lines().into_iter().find_map(|line| line[0].filter(|_| line == [line[0]; 4]));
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

pub fn all_sizes() -> impl Iterator<Item = BoardSize> {
    (0..40).flat_map(|width| (0..40).filter_map(move |height| BoardSize::new(width, height).ok()))
}
