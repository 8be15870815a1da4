//! `fourline review`

mod game;
mod summary;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fourline_formats::{Details, Input, read_played_games, read_position};
use serde_json::Value;

use super::common::{ReadArguments, SolverArguments, count_from_one, print, seconds, show_steps};
use super::screen::Screen;
use crate::{Budget, Game, Rules};
pub(super) use game::Reviewed;
use summary::Summary;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A move list; or a file of games, or of positions with the move that was chosen (- is standard input)
    #[arg(required = true, value_name = "MOVES|FILE")]
    pub source: Vec<String>,
    /// Review only this game of a file, counted from 1
    #[arg(long, value_name = "N", value_parser = count_from_one::<usize>(u32::MAX.into()))]
    number: Option<usize>,
    /// JSON is one object on a line for each game, or with --summary for each player
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
    /// The longest time to spend on one position
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    time: Duration,
    /// Give only totals, by player and by phase of the game
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    reading: ReadArguments,
    #[command(flatten)]
    solver: SolverArguments,
}

/// The JSON `object` with the members of `more` too.
fn with_members(mut object: Value, more: Value) -> Value {
    if let (Value::Object(members), Value::Object(more)) = (&mut object, more) {
        members.extend(more);
    }
    object
}

pub(super) fn run(arguments: Arguments, rules: Rules) -> Result<()> {
    let options = arguments.reading.options(rules);
    let is_json = arguments.format == "json";
    let source = arguments.source.join(" ");
    let mut analyzer = arguments.solver.analyzer()?;
    let budget = Budget::default().time_per_position(arguments.time);
    let mut summary = Summary::default();
    let screen = Screen::new(true);
    let mut review = |game: Game, details: Details| {
        let mut analysis = analyzer.within(&budget).watch(show_steps("moves"));
        let reviewed = Reviewed::new(game, details, options.conventions.numbering, &mut analysis);
        if arguments.summary {
            summary.add(&reviewed);
            return Ok(());
        }
        let reviewed = reviewed.with_guesses(&mut analysis);
        let text = if is_json { reviewed.json().to_string() } else { reviewed.text(&mut analysis, screen) };
        drop(analysis);
        if is_json { print(text) } else { screen.say(text) }
    };
    if source != "-" && !Path::new(&source).exists() {
        review(read_position(&source, &options).context("that is neither a file nor a game")?, Details::default())?;
    } else {
        let mut count = 0;
        let read = read_played_games(Input::open(Path::new(&source))?, options.clone(), |game, details| {
            if arguments.number.is_none_or(|number| number == count + 1) {
                review(game, details)?;
            }
            count += 1;
            ensure!(arguments.number != Some(count), "no more games are wanted");
            Ok(())
        });
        if arguments.number != Some(count) {
            read?;
        }
        ensure!(count >= arguments.number.unwrap_or(1), "{source} has {count} games");
    }
    let totals = if is_json { summary.json() } else { summary.text() };
    Ok(totals.into_iter().filter(|_| arguments.summary).try_for_each(print)?)
}
