//! Short lessons on 7x6, from the rules to the winning opening.

mod course;
#[cfg(test)]
mod tests;

use fourline_core::{Cell, Game, Mark, MarkKind, Passage, Picture, Player};

use crate::{Exercise, Goal};

/// A few sentences, a board and some exercises.
#[derive(Debug)]
pub struct Lesson {
    /// What stored progress calls it. It never changes.
    pub name: &'static str,
    /// What people call it.
    pub title: &'static str,
    /// The moves that lead to its board.
    board: &'static str,
    /// Cells such as "d1 e1", whom they are for, and why.
    marks: &'static [(&'static str, Player, MarkKind)],
    /// Sentences, in which {X} and {O} are the players, and what the tests check of each.
    text: &'static [(&'static str, Claim)],
    /// The moves to a position, what is asked, the solution and any other right moves.
    exercises: &'static [(&'static str, Goal, &'static str, &'static str)],
}

/// What a sentence says. Each `after` is a list of cells, played on from the lesson's board.
#[derive(Debug)]
#[cfg_attr(not(test), expect(dead_code, reason = "the tests read it"))]
enum Claim {
    /// It only gives a rule, a name or advice.
    Nothing,
    /// The player would complete a line on exactly these cells.
    Threats { after: &'static str, player: Player, cells: &'static str },
    /// These moves do not lose at once, and all others do.
    SafeMoves { after: &'static str, cells: &'static str },
    /// With best play this side wins.
    Wins { after: &'static str, player: Player },
    /// These moves keep the result, and no others do.
    RightMoves { after: &'static str, cells: &'static str },
    /// This reason holds for the side that has just moved, and the first of its empty cells is this one.
    Reason { after: &'static str, kind: fourline_core::ReasonKind, cell: &'static str },
    /// The lines through this cell, and through that one, number so many.
    LinesThrough([(&'static str, usize); 2]),
}

/// The course is written in this crate, and its tests read all of it.
const TESTED: &str = "the lessons are tested";

fn cells(names: &str) -> impl Iterator<Item = Cell> {
    let cell = |name: &[u8]| Cell { column: usize::from(name[0] - b'a'), row: usize::from(name[1] - b'1') };
    names.split_whitespace().map(move |name| cell(name.as_bytes()))
}

fn columns(digits: &str) -> Vec<usize> {
    digits.bytes().map(|digit| usize::from(digit - b'1')).collect()
}

impl Lesson {
    /// Every lesson, in order.
    pub fn all() -> &'static [Lesson] {
        &course::LESSONS
    }

    /// The sentences and their board. `names` are the first and the second player's.
    pub fn passage(&self, names: [&str; 2]) -> Passage {
        let marks = self
            .marks
            .iter()
            .flat_map(|&(names, player, kind)| cells(names).map(move |cell| Mark { cell, player, kind }));
        let picture = Picture { state: self.board.parse().expect(TESTED), marks: marks.collect() };
        let named = |sentence: &str| {
            sentence.split("{X}").map(|part| part.replace("{O}", names[1])).collect::<Vec<_>>().join(names[0])
        };
        Passage { sentences: self.text.iter().map(|(sentence, _)| named(sentence)).collect(), pictures: vec![picture] }
    }

    /// Its exercises, the easiest first.
    pub fn exercises(&self) -> Vec<Exercise> {
        let exercise = |&(moves, goal, solution, also_right): &(&str, Goal, &str, &str)| Exercise {
            game: moves.parse::<Game>().expect(TESTED),
            goal,
            solution: columns(solution),
            also_right: columns(also_right),
        };
        self.exercises.iter().map(exercise).collect()
    }
}
