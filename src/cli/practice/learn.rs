//! `fourline learn`

use anyhow::{Result, ensure};
use fourline_coach::ProgressFile;

use super::CommonArguments;
use super::dialogue::{Dialogue, Ending};
use crate::{Attempt, Drill, Lesson, Rules, Training, Tutor};

#[derive(Clone, Copy)]
enum Topic {
    Lesson(usize),
    Drill,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// A lesson's number, or drill [default: the first lesson that you have not done]
    #[arg(value_parser = topic)]
    topic: Option<Topic>,
    /// Only list the lessons
    #[arg(long, conflicts_with = "topic")]
    list: bool,
    #[command(flatten)]
    pub common: CommonArguments,
}

fn topic(text: &str) -> Result<Topic, String> {
    let count = Lesson::all().len();
    match text.parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => Ok(Topic::Lesson(number - 1)),
        _ if text.eq_ignore_ascii_case("drill") => Ok(Topic::Drill),
        _ => Err(format!("expected a number from 1 to {count}, or drill")),
    }
}

pub(in crate::cli) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    ensure!(rules == Rules::STANDARD, "the lessons are for {}, not {rules}", Rules::STANDARD);
    let mut file = arguments.common.open_progress()?;
    let mut dialogue = Dialogue::new(arguments.common.ascii)?;
    if arguments.list {
        return Ok(dialogue.screen.say(contents(&file.training))?);
    }
    // Saving now shows a folder that cannot be written before any work is done.
    file.save()?;
    let unfinished = Lesson::all().iter().position(|lesson| !file.training.has_finished(lesson));
    match arguments.topic.or(unfinished.map(Topic::Lesson)).unwrap_or(Topic::Drill) {
        Topic::Lesson(first) => lessons(first, &mut file, &mut dialogue),
        Topic::Drill => drill(arguments.common.seed(), &mut file, &mut dialogue),
    }
}

fn contents(training: &Training) -> String {
    let row = |(index, lesson): (usize, &Lesson)| {
        format!("{:>5}  {}{}\n", index + 1, lesson.title, if training.has_finished(lesson) { " (done)" } else { "" })
    };
    let held = Drill::DEFENCES.len() - training.open_defences().len();
    let rows: String = Lesson::all().iter().enumerate().map(row).collect();
    format!("{rows}drill  Hold the first player's win ({held} of {} defences done)", Drill::DEFENCES.len())
}

fn lessons(first: usize, file: &mut ProgressFile, dialogue: &mut Dialogue) -> Result<()> {
    let symbols = dialogue.screen.symbols(Rules::STANDARD);
    for (index, lesson) in Lesson::all().iter().enumerate().skip(first) {
        dialogue.say(&format!("\nLesson {} of {}: {}\n", index + 1, Lesson::all().len(), lesson.title))?;
        dialogue.screen.say(dialogue.screen.passage(&lesson.passage(symbols)))?;
        let exercises = lesson.exercises();
        let mut finished = 0;
        for ((number, exercise), prompt) in (1..).zip(&exercises).zip(lesson.prompts(symbols)) {
            if !dialogue.pause()? {
                return Ok(());
            }
            let mover = symbols[exercise.game.state().side_to_move().index()];
            dialogue.say(&format!(
                "\nExercise {number} of {}. You play {mover}. {}",
                exercises.len(),
                prompt.text()
            ))?;
            match dialogue.set(&mut Attempt::new(exercise), lesson.tutor())? {
                Ending::Finished => finished += 1,
                Ending::Skipped => continue,
                Ending::Quit => return Ok(()),
            }
            dialogue.say("Right!")?;
        }
        if finished == exercises.len() {
            file.training.finish(lesson);
            file.save()?;
        }
        if !dialogue.pause()? {
            return Ok(());
        }
    }
    dialogue.say("\nThat was the last lesson. Go on with fourline learn drill, or fourline train.")
}

fn drill(mut seed: u64, file: &mut ProgressFile, dialogue: &mut Dialogue) -> Result<()> {
    let mut defences = file.training.open_defences();
    if defences.is_empty() {
        defences = Drill::DEFENCES.to_vec();
    }
    dialogue.say("The other side tries each of its first moves in turn. Those are the defences.")?;
    while let Some(&defence) = defences.first() {
        let left = defences.len();
        dialogue.say(&format!("\nYou begin. Keep the win for {} moves. Defences to go: {left}.", Drill::MOVES))?;
        seed = seed.wrapping_add(1);
        let mut drill = Drill::new(defence, seed);
        match dialogue.set(&mut drill, Tutor::default())? {
            Ending::Quit => return Ok(()),
            Ending::Skipped => defences.rotate_left(1),
            Ending::Finished => {
                file.training.record_drill(defence, drill.is_clean());
                file.save()?;
                dialogue.say(if drill.is_clean() {
                    "You held the win!"
                } else {
                    "Now once more, with no slip and no hint."
                })?;
                defences.retain(|&other| other != defence || !drill.is_clean());
            }
        }
        if !defences.is_empty() && !dialogue.pause()? {
            return Ok(());
        }
    }
    dialogue.say("You have held the win against every defence.")
}
