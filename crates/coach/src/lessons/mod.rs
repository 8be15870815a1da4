//! Short lessons on 7x6, from the rules to the winning opening.

mod course;
#[cfg(test)]
mod tests;

use fourline_core::{Cell, Game, Mark, MarkKind, Passage, Picture, Player};

use crate::{Exercise, Goal, PuzzleTheme, Tutor};

/// A few sentences, a board and some exercises.
#[derive(Debug)]
pub struct Lesson {
    /// What stored progress calls it. It never changes.
    pub name: &'static str,
    /// What people call it.
    pub title: &'static str,
    /// The idea that solves its exercises.
    theme: Option<PuzzleTheme>,
    page: Page,
    /// What is asked in an exercise that has no words of its own.
    aim: &'static str,
    exercises: &'static [Task],
}

/// A board with words.
#[derive(Debug)]
struct Page {
    /// The moves that lead to it.
    board: &'static str,
    /// Cells such as "d1 e1", whom they are for, and why.
    marks: &'static [(&'static str, Player, MarkKind)],
    /// Sentences, in which {X} and {O} are the players, and what the tests check of each.
    text: &'static [(&'static str, Claim)],
}

#[derive(Debug)]
struct Task {
    page: Page,
    goal: Goal,
    /// Columns from 1.
    solution: &'static str,
    also_right: &'static str,
}

/// What a sentence says. Each `after` is a list of cells, played on from the page's board.
#[derive(Debug)]
#[cfg_attr(not(test), expect(dead_code, reason = "the tests read it"))]
enum Claim {
    /// It only gives a rule, a name or advice.
    Nothing,
    /// The player would complete a line on exactly these cells.
    Threats { after: &'static str, player: Player, cells: &'static str },
    /// These moves do not lose at once, and all others do.
    SafeMoves { after: &'static str, cells: &'static str },
    /// These moves keep the result, and no others do.
    RightMoves { after: &'static str, cells: &'static str },
    /// This reason holds for the side that has just moved, and the first of its empty cells is this one.
    Reason { after: &'static str, kind: fourline_core::ReasonKind, cell: &'static str },
    /// So many columns have room.
    ColumnsLeft(usize),
    /// If the only column is filled, the player gets these cells of it.
    Gets { player: Player, cells: &'static str },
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

fn with_names(sentence: &str, names: [&str; 2]) -> String {
    sentence.split("{X}").map(|part| part.replace("{O}", names[1])).collect::<Vec<_>>().join(names[0])
}

impl Page {
    fn passage(&self, names: [&str; 2]) -> Passage {
        let marks = self
            .marks
            .iter()
            .flat_map(|&(names, player, kind)| cells(names).map(move |cell| Mark { cell, player, kind }));
        let picture = Picture { state: self.board.parse().expect(TESTED), marks: marks.collect() };
        let sentences = self.text.iter().map(|(sentence, _)| with_names(sentence, names));
        Passage { sentences: sentences.collect(), pictures: vec![picture] }
    }
}

impl Lesson {
    /// Every lesson, in order.
    pub fn all() -> &'static [Lesson] {
        &course::LESSONS
    }

    /// The sentences and their board. `names` are the first and the second player's.
    pub fn passage(&self, names: [&str; 2]) -> Passage {
        self.page.passage(names)
    }

    /// Its exercises, the easiest first.
    pub fn exercises(&self) -> Vec<Exercise> {
        let exercise = |task: &Task| Exercise {
            game: task.page.board.parse::<Game>().expect(TESTED),
            goal: task.goal,
            solution: columns(task.solution),
            also_right: columns(task.also_right),
        };
        self.exercises.iter().map(exercise).collect()
    }

    /// For each of the [exercises](Self::exercises), what is asked, on its board.
    pub fn prompts(&self, names: [&str; 2]) -> Vec<Passage> {
        let prompt = |task: &Task| {
            let mut passage = task.page.passage(names);
            passage.sentences.extend(task.page.text.is_empty().then(|| self.aim.to_owned()));
            passage
        };
        self.exercises.iter().map(prompt).collect()
    }

    /// Gives the feedback and the hints for its exercises.
    pub fn tutor(&self) -> Tutor {
        Tutor { theme: self.theme }
    }
}
