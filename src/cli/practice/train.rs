//! `fourline train`

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fourline_coach::ProgressFile;
use fourline_core::text::quoted;
use fourline_files::FileUses;
use fourline_formats::{Details, Input, ReadOptions, read_played_games, read_position};

use super::CommonArguments;
use super::dialogue::{Dialogue, Ending};
use crate::cli::common::{ReadArguments, count_from_one, progress_bar, showing};
use crate::{Attempt, Budget, Game, Player, PuzzleTheme, Puzzles, Rules, Tutor};

/// For each position of a game that is looked through.
const TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Stop after this many puzzles
    #[arg(long, value_name = "N", value_parser = count_from_one::<u64>(u64::MAX))]
    count: Option<u64>,
    /// Only puzzles of this theme, and your own blunders
    #[arg(long, value_parser = PuzzleTheme::SUPPLIED.map(PuzzleTheme::name))]
    theme: Option<String>,
    /// First set the blunders in these games: a move list, or any file that review reads
    #[arg(long, value_name = "MOVES|FILE")]
    games: Option<String>,
    /// Whose blunders: first, second, both or a player's name [default: your side in a saved game, or both]
    #[arg(long, value_name = "WHO", requires = "games")]
    player: Option<String>,
    #[command(flatten)]
    common: CommonArguments,
    #[command(flatten)]
    reading: ReadArguments,
}

impl Arguments {
    pub fn note_files(&self, uses: &mut FileUses) {
        uses.inputs.extend(self.games.iter().map(Into::into));
        uses.outputs.extend(self.common.progress.clone());
    }
}

pub(in crate::cli) fn run(arguments: Arguments, mut rules: Rules) -> Result<()> {
    let games = arguments.games.as_deref().map(|source| read_games(source, arguments.reading.options(rules)));
    let games = games.transpose()?.unwrap_or_default();
    let mut file = arguments.common.open_progress()?;
    let mut dialogue = Dialogue::new(arguments.common.ascii)?;
    if let Some((first, _)) = games.first() {
        rules = first.state().rules();
        add_mistakes(&games, arguments.player.as_deref(), &mut file, &mut dialogue)?;
    }
    // Saving now shows a folder that cannot be written before any work is done.
    file.save()?;

    let theme = arguments.theme.as_deref().and_then(PuzzleTheme::named);
    let mut supply = Puzzles::new(rules, arguments.common.seed(), theme)?;
    dialogue.say(&format!("Your rating is about {}. Type a move, or help.", file.training.rating()))?;
    let count = arguments.count.unwrap_or(u64::MAX);
    for number in 1..=count {
        if !set_puzzle(&mut supply, &mut file, &mut dialogue)? || (number < count && !dialogue.pause()?) {
            break;
        }
    }
    let training = &file.training;
    dialogue.say(&format!(
        "So far: {} of {} solved, {} to come back, and a rating of about {}.",
        training.solved(),
        training.tried(),
        training.repeats(),
        training.rating()
    ))
}

/// Returns false if the person has left.
fn set_puzzle(supply: &mut Puzzles, file: &mut ProgressFile, dialogue: &mut Dialogue) -> Result<bool> {
    let rules = supply.rules();
    let budget = supply.budget();
    let puzzle =
        showing("finding a puzzle", || file.training.next_puzzle(supply, &mut dialogue.analyzer.within(&budget)))?;
    let exercise = &puzzle.exercise;
    let task = exercise.task(dialogue.screen.symbols(rules));
    dialogue.say(&format!(
        "\nPuzzle {}, after {}\n{task}",
        file.training.tried().saturating_add(1),
        exercise.game.packed()
    ))?;

    let mut attempt = Attempt::new(exercise);
    let ending = dialogue.set(&mut attempt, Tutor { theme: Some(puzzle.theme) })?;
    // Leaving is no failure, but it does not undo one.
    if ending != Ending::Quit || !attempt.is_clean() {
        file.training.record(&puzzle, attempt.is_clean());
        file.save()?;
    }
    if ending != Ending::Quit {
        dialogue.say(&format!(
            "{} {} Theme: {}, rated about {}. Your rating is about {}.",
            if attempt.is_clean() { "Solved!" } else { "This one will come back later." },
            puzzle.theme.moral(),
            puzzle.theme,
            puzzle.rating,
            file.training.rating()
        ))?;
    }
    Ok(ending != Ending::Quit)
}

fn read_games(source: &str, options: ReadOptions) -> Result<Vec<(Game, Details)>> {
    ensure!(source != "-", "standard input is for your moves, so the games must be in a file");
    if !Path::new(source).exists() {
        let game = read_position(source, &options).context("that is neither a file nor a game")?;
        return Ok(vec![(game, Details::default())]);
    }
    let mut games = Vec::new();
    showing("reading the games", || {
        read_played_games(Input::open(Path::new(source))?, options, |game, details| {
            games.push((game, details));
            Ok(())
        })
    })?;
    ensure!(!games.is_empty(), "{source} has no game");
    Ok(games)
}

fn sides_of(player: Option<&str>, details: &Details) -> Vec<Player> {
    let sides = [Player::First, Player::Second];
    let saved_side = details.saved.as_ref().and_then(|saved| saved.side.as_deref());
    match (player, player.or(saved_side)) {
        (_, Some("first")) => vec![Player::First],
        (_, Some("second")) => vec![Player::Second],
        (Some(name), _) if name != "both" => {
            let has_name = |side: &Player| details.players.as_ref().is_some_and(|names| names[side.index()] == name);
            sides.into_iter().filter(has_name).collect()
        }
        _ => sides.to_vec(),
    }
}

fn add_mistakes(
    games: &[(Game, Details)],
    player: Option<&str>,
    file: &mut ProgressFile,
    dialogue: &mut Dialogue,
) -> Result<()> {
    let has_played = games.iter().any(|(_, details)| !sides_of(player, details).is_empty());
    ensure!(has_played, "nobody in those games is called {}", quoted(player.unwrap_or_default()));
    let mut added = 0;
    for (game, details) in progress_bar(Some(games.len() as u64), "games").wrap_iter(games.iter()) {
        let mut analysis = dialogue.analyzer.within(&Budget::default().time_per_position(TIME));
        added += file.training.add_mistakes(game, details.opening_plies, &sides_of(player, details), &mut analysis)?;
    }
    dialogue.say(&format!("New blunders to learn from: {added}."))
}
