//! `fourline review`

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::common::{SolverArguments, count_from_one, print, progress_bar, result_word, seconds};
use crate::engine::Oracle;
use crate::engine::grading::Grade;
use crate::files::games::{Game, GameReader};
use crate::files::{ReadOptions, one_line};
use crate::game::{Bounds, Budget, Outcome, Player};
use crate::state::{History, Notation, Numbering, Rules};

const SIDES: [&str; 2] = ["X", "O"];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A move list; or a file with a saved game, a match record, PGN or move lists (- is standard input)
    #[arg(required = true, value_name = "MOVES|FILE")]
    source: Vec<String>,
    /// Review only this game of a file, counted from 1
    #[arg(long, value_name = "N", value_parser = count_from_one::<usize>(u32::MAX.into()))]
    number: Option<usize>,
    /// JSON is one object for each game, on a line
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
    /// The longest time to spend on one position
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    time: Duration,
    /// Columns count from 0
    #[arg(long)]
    zero_based: bool,
    #[command(flatten)]
    solver: SolverArguments,
}

/// A move's grade, with the moves that are proved to be best.
struct Row {
    grade: Grade,
    best_moves: Vec<usize>,
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let numbering = if arguments.zero_based { Numbering::FromZero } else { Numbering::FromOne };
    let (source, mut oracle) = (arguments.source.join(" "), arguments.solver.oracle()?);
    let mut review = |game: &Game| {
        let rows = grade(&mut oracle, &game.history, arguments.time);
        print(if arguments.format == "json" { as_json(game, &rows).to_string() } else { as_text(game, &rows) })
    };
    if source != "-" && !Path::new(&source).exists() {
        let history = History::parse(rules, &source, numbering).context("that is neither a file nor a game")?;
        return Ok(review(&history.into())?);
    }
    let (mut reader, mut count) =
        (GameReader::open(Path::new(&source), ReadOptions { numbering, ..ReadOptions::plain(rules) })?, 0);
    while arguments.number != Some(count)
        && let Some(game) = reader.next_game()?
    {
        count += 1;
        if arguments.number.is_none_or(|number| number == count) {
            review(&game)?;
        }
    }
    ensure!(count >= arguments.number.unwrap_or(1), "{source} has {count} games");
    Ok(())
}

fn grade(oracle: &mut Oracle, history: &History, time: Duration) -> Vec<Row> {
    let _progress = progress_bar(None, "games");
    let grades = oracle.grade(history, 0, Bounds::ANY, time);
    let row = |grade: Grade| {
        let mut is_best = |child| {
            let reached = |score: i32| {
                oracle.bounds(&child, Bounds::threshold(1 - score), &Budget::of_time(time)).upper <= -score
            };
            grade.best.exact().map(|score| score.0).is_some_and(reached)
        };
        let best_moves =
            grade.before.children().filter(|&(_, child)| is_best(child)).map(|(choice, _)| choice).collect();
        Row { grade, best_moves }
    };
    grades.into_iter().map(row).collect()
}

fn mistake(grade: &Grade) -> Option<String> {
    grade.thrown_away().map(|(from, _)| format!("threw away the {}", result_word(from)))
}

fn as_json(game: &Game, rows: &[Row]) -> Value {
    let write = |Row { grade, best_moves }: &Row| {
        json!({
            "ply": grade.before.plies() + 1,
            "player": grade.before.side_to_move().index() + 1,
            "move": grade.choice + 1,
            "score": grade.played.exact().map(|score| score.0),
            "result": grade.played.result().map(result_word),
            "best_moves": best_moves.iter().map(|choice| choice + 1).collect::<Vec<_>>(),
            "best_score": grade.best.exact().map(|score| score.0),
            "best_result": grade.best.result().map(result_word),
            "threw_away": grade.thrown_away().map(|(from, _)| result_word(from)),
        })
    };
    let (players, result) = (&game.players, game.history.state().outcome().map(Outcome::word));
    json!({"position": game.history.packed(), "players": players, "result": result, "moves": rows.iter().map(write).collect::<Vec<_>>()})
}

fn as_text(game: &Game, rows: &[Row]) -> String {
    let mut lines: Vec<String> =
        game.players.iter().map(|[first, second]| one_line(&format!("{first} (X) against {second} (O)"))).collect();
    lines.push(format!("ply  side  move  {:19}{:19}best moves", "value", "best value"));
    for Row { grade, best_moves } in rows {
        let Grade { before, choice, played, best } = grade;
        let (write, empty) =
            (|choice: &usize| before.write_move(*choice, Notation::plain(before.rules())), before.empty_cells());
        let (side, best_moves) =
            (SIDES[before.side_to_move().index()], best_moves.iter().map(write).collect::<Vec<_>>().join(" "));
        let remark = mistake(grade).map_or(String::new(), |mistake| format!("?? {mistake}"));
        let line = format!(
            "{:3}  {side:4}  {:4}  {:19}{:19}{best_moves:15}{remark}",
            before.plies() + 1,
            write(choice),
            played.in_words(empty),
            best.in_words(empty)
        );
        lines.push(line.trim_end().to_owned());
    }
    lines.push(String::new());
    lines.extend(course(rows));
    lines.push(match game.history.state().outcome() {
        Some(Outcome::Win(player)) => format!("{} won.\n", SIDES[player.index()]),
        Some(Outcome::Draw) => "The game was drawn.\n".to_owned(),
        None => "The game is not finished.\n".to_owned(),
    });
    lines.join("\n")
}

/// The result with best play after each move, as a chart. A `!` is a move that changed it.
fn course(rows: &[Row]) -> Vec<String> {
    let for_first = |grade: &Grade| {
        grade.played.result().map(|result| if grade.before.side_to_move() == Player::First { result } else { -result })
    };
    let mark = |level: i32, grade: &Grade| match for_first(grade) {
        None if level == 0 => '?',
        result if result != Some(level) => ' ',
        _ if grade.thrown_away().is_some() => '!',
        _ => '*',
    };
    let level_line = |(name, level): (&str, i32)| {
        format!("{name:>6} |{}", rows.iter().map(|row| mark(level, &row.grade)).collect::<String>())
    };
    let axis =
        rows.iter().map(|row| if (row.grade.before.plies() + 1) % 10 == 0 { '+' } else { '-' }).collect::<String>();
    let chart = [("X wins", 1), ("draw", 0), ("O wins", -1)].map(level_line).map(|line| line.trim_end().to_owned());
    chart.into_iter().chain([format!("   ply +{axis}")]).collect()
}
