//! `fourline review`

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::common::{SolverArguments, count_from_one, print, seconds, show_steps};
use crate::formats::games::{GameReader, StoredGame};
use crate::formats::{ReadOptions, one_line};
use crate::rules::Numbering;
use crate::{Budget, Game, MoveReview, Notation, Outcome, Player, Question, Rules};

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

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let numbering = if arguments.zero_based { Numbering::FromZero } else { Numbering::FromOne };
    let (source, mut analyzer) = (arguments.source.join(" "), arguments.solver.analyzer()?);
    let budget = Budget::default().time_per_position(arguments.time);
    let mut review = |game: &StoredGame| {
        let rows = analyzer.within(&budget).watch(show_steps("moves")).review(&game.history, Question::SCORE);
        print(if arguments.format == "json" { as_json(game, &rows).to_string() } else { as_text(game, &rows) })
    };
    if source != "-" && !Path::new(&source).exists() {
        let history = Game::read(rules, &source, numbering).context("that is neither a file nor a game")?;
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

fn as_json(game: &StoredGame, rows: &[MoveReview]) -> Value {
    let write = |row: &MoveReview| {
        json!({
            "ply": row.before().plies() + 1,
            "player": row.before().side_to_move().index() + 1,
            "move": row.choice() + 1,
            "score": row.played().exact().map(|score| score.value()),
            "result": row.played().wdl(),
            "best_moves": row.best_moves().iter().map(|choice| choice + 1).collect::<Vec<_>>(),
            "best_score": row.best().exact().map(|score| score.value()),
            "best_result": row.best().wdl(),
            "threw_away": row.thrown_away().map(|(from, _)| from),
        })
    };
    let (players, result) = (&game.players, game.history.state().outcome().map(Outcome::word));
    json!({"position": game.history.packed(), "players": players, "result": result, "moves": rows.iter().map(write).collect::<Vec<_>>()})
}

fn as_text(game: &StoredGame, rows: &[MoveReview]) -> String {
    let mut lines: Vec<String> =
        game.players.iter().map(|[first, second]| one_line(&format!("{first} (X) against {second} (O)"))).collect();
    lines.push(format!("ply  side  move  {:19}{:19}best moves", "value", "best value"));
    for row in rows {
        let before = row.before();
        let write = |choice: &usize| before.write_move(*choice, Notation::plain(before.rules()));
        let (side, best_moves) =
            (SIDES[before.side_to_move().index()], row.best_moves().iter().map(write).collect::<Vec<_>>().join(" "));
        let remark = row.thrown_away().map_or(String::new(), |(from, _)| format!("?? threw away the {from}"));
        let line = format!(
            "{:3}  {side:4}  {:4}  {:19}{:19}{best_moves:15}{remark}",
            before.plies() + 1,
            write(&row.choice()),
            row.played().describe(before),
            row.best().describe(before)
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
fn course(rows: &[MoveReview]) -> Vec<String> {
    let for_first = |row: &MoveReview| {
        row.played()
            .wdl()
            .map(|wdl| wdl.value())
            .map(|result| if row.before().side_to_move() == Player::First { result } else { -result })
    };
    let mark = |level: i32, row: &MoveReview| match for_first(row) {
        None if level == 0 => '?',
        result if result != Some(level) => ' ',
        _ if row.thrown_away().is_some() => '!',
        _ => '*',
    };
    let level_line = |(name, level): (&str, i32)| {
        format!("{name:>6} |{}", rows.iter().map(|row| mark(level, row)).collect::<String>())
    };
    let axis = rows.iter().map(|row| if (row.before().plies() + 1) % 10 == 0 { '+' } else { '-' }).collect::<String>();
    let chart = [("X wins", 1), ("draw", 0), ("O wins", -1)].map(level_line).map(|line| line.trim_end().to_owned());
    chart.into_iter().chain([format!("   ply +{axis}")]).collect()
}
