//! Scores a position and each of its moves, shows the best line, and marks the game's mistakes.
//!
//! `cargo run --release --example analysis -- 4453`

use fourline::{Analyzer, Budget, Game, Notation, Question};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game: Game = std::env::args().nth(1).as_deref().unwrap_or("4453").parse()?;
    let state = *game.state();
    let mut analyzer = Analyzer::new(64)?;
    println!("{state:#}\n\n{} {}", state.side_to_move(), analyzer.score(state).describe(state));

    for (choice, score) in analyzer.move_scores(state).into_iter().enumerate() {
        if let Some(score) = score {
            println!("  {} {}", state.move_text(choice, Notation::Square)?, score.describe(state));
        }
    }

    let best = Game::from_moves(state, analyzer.best_line(state))?;
    let cells: Vec<String> = best.state().winning_cells().iter().map(ToString::to_string).collect();
    println!("best play: {best} {}", cells.join("-"));

    for review in analyzer.within(&Budget::default()).review(&game, Question::WDL) {
        if let Some((before, after)) = review.thrown_away() {
            println!("ply {} turned a {before} into a {after}", review.before().plies() + 1);
        }
    }
    Ok(())
}
