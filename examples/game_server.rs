//! The loop of a game server: many games, one engine, and a reply to each request. Standard input stands in for the
//! network. A request is a game's name and then a move, `undo` or `new`.
//!
//! `printf 'red 4\nblue 1\nred undo\n' | cargo run --release --example game_server`

use std::collections::HashMap;
use std::error::Error;
use std::time::Duration;

use fourline::{Engine, Game, Limits, Rules, StopToken};

fn obey(engine: &mut Engine, game: &mut Game, request: &str) -> Result<(), Box<dyn Error>> {
    match request {
        "new" => game.truncate(0),
        // Back to the client's last turn.
        "undo" => game.truncate(game.moves().len().saturating_sub(1) / 2 * 2),
        text => {
            game.play(game.state().parse_move(text)?)?;
            let limits = Limits::default().move_time(Duration::from_millis(100));
            if let Some(report) = engine.search(game.state(), &limits, &StopToken::default(), |_| {}) {
                game.play(report.best_move())?;
            }
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new(64)?;
    let mut games = HashMap::<String, Game>::new();
    engine.prepare(Rules::STANDARD);
    for line in std::io::stdin().lines() {
        let line = line?;
        let (name, request) = line.split_once(' ').unwrap_or((&line, ""));
        let game = games.entry(name.to_owned()).or_default();
        match (obey(&mut engine, game, request), game.state().outcome()) {
            (Err(error), _) => println!("{name:?} error {error}"),
            (Ok(()), Some(outcome)) => println!("{name:?} {game} {outcome}"),
            (Ok(()), None) => println!("{name:?} {game}"),
        }
    }
    Ok(())
}
