//! The parts of the coach that take no search: lessons, judging an exercise, and a person's progress.

use fourline::view::Passage;
use fourline::{Attempt, Drill, Exercise, Puzzle, PuzzleTheme, Training};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::{ErrorCode, Failure, illegal_move};
use crate::standing::Standing;

/// A few sentences with their board, and some exercises.
#[derive(Serialize, Tsify)]
pub struct Lesson {
    /// What stored progress calls it.
    name: String,
    title: String,
    passage: Passage,
    exercises: Vec<Exercise>,
    /// What is asked in each of those, on its board.
    prompts: Vec<Passage>,
    /// The idea that solves them. Give it to `feedback` and `hint`.
    theme: Option<PuzzleTheme>,
}

#[derive(Serialize, Tsify)]
pub struct Theme {
    name: PuzzleTheme,
    /// What to take away, in a sentence for a learner.
    moral: String,
}

/// All that there is to learn.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Course {
    lessons: Vec<Lesson>,
    /// Those that new puzzles have.
    themes: Vec<Theme>,
    /// The first replies that the drill tries, in order.
    defences: Vec<usize>,
    /// For how many moves the drill's win must be kept.
    drill_moves: usize,
}

#[wasm_bindgen(js_name = readCourse)]
pub fn read_course(first: &str, second: &str) -> Result<Ts<Course>, Failure> {
    let names = [first, second];
    let lesson = |lesson: &fourline::Lesson| Lesson {
        name: lesson.name.to_owned(),
        title: lesson.title.to_owned(),
        passage: Passage::new(&lesson.passage(names), names),
        prompts: Passage::all(&lesson.prompts(names), names),
        theme: lesson.tutor().theme,
        exercises: lesson.exercises(),
    };
    let course = Course {
        lessons: fourline::Lesson::all().iter().map(lesson).collect(),
        themes: PuzzleTheme::SUPPLIED.map(|name| Theme { name, moral: name.moral().to_owned() }).into(),
        defences: Drill::DEFENCES.into(),
        drill_moves: Drill::MOVES,
    };
    Ok(course.into_ts()?)
}

#[wasm_bindgen]
pub fn judge(exercise: Ts<Exercise>, tries: &[usize]) -> Result<Ts<Standing>, Failure> {
    let mut attempt = Attempt::new(&exercise.to_rust()?);
    let responses = tries.iter().map(|&choice| attempt.play(choice).map_err(|cause| illegal_move(choice, cause)));
    let responses = responses.collect::<Result<Vec<_>, _>>()?;
    let answer = attempt.reveal();
    Ok(Standing::new(attempt.game(), &responses, answer).into_ts()?)
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Work {
    Puzzle { puzzle: Puzzle, is_clean: bool },
    Lesson(String),
    Drill { defence: usize, is_clean: bool },
    Elsewhere(Training),
}

/// Checks stored progress, or begins it, and counts some `work` in it.
#[wasm_bindgen(js_name = countWork)]
pub fn count_work(stored: Option<Ts<Training>>, work: Option<Ts<Work>>) -> Result<Ts<Training>, Failure> {
    let mut training = stored.map(|stored| stored.to_rust()).transpose()?.unwrap_or_default();
    match work.map(|work| work.to_rust()).transpose()? {
        Some(Work::Puzzle { puzzle, is_clean }) => training.record(&puzzle, is_clean),
        Some(Work::Drill { defence, is_clean }) => training.record_drill(defence, is_clean),
        Some(Work::Lesson(name)) => {
            let lesson = fourline::Lesson::all().iter().find(|lesson| lesson.name == name);
            training.finish(lesson.ok_or_else(|| ErrorCode::BadData.because("there is no lesson of that name"))?);
        }
        Some(Work::Elsewhere(other)) => training.merge(other),
        None => {}
    }
    if !training.is_sound() {
        return Err(ErrorCode::BadData.because("a number is out of range, or a solution cannot be played"));
    }
    Ok(training.into_ts()?)
}
