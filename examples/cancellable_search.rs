//! Thinks on another thread, as a GUI would: it shows the progress, and cancels when it has seen enough.

use std::sync::mpsc::channel;

use fourline::{Budget, Engine, Limits, Position, Question, StopToken};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // No search of this position would end by itself.
    let position = Position::parse("9x7".parse()?, "5545")?;
    let mut engine = Engine::new(64)?;

    let stop = StopToken::default();
    let (sender, reports) = channel();
    std::thread::scope(|scope| {
        let think = || {
            engine.search(position, &Limits::default().infinite(), &stop, move |report| _ = sender.send(report.clone()))
        };
        let thinking = scope.spawn(think);
        for report in reports {
            println!("depth {}: {:?} {:?}", report.depth(), report.value(), report.lines()[0].moves());
            if report.depth() >= 8 {
                stop.stop();
            }
        }
        thinking.join().ok().flatten().inspect(|report| println!("cancelled, and plays {}", report.best_move()));
    });

    // A cancelled analysis keeps what it has proved.
    let stop = StopToken::default();
    let mut analysis = engine.analyzer().within(&Budget::default().stop_token(&stop)).watch(|progress| {
        if progress.nodes() > 200_000 {
            stop.stop();
        }
    });
    for (column, bounds) in analysis.move_bounds(position, Question::SCORE).into_iter().enumerate() {
        bounds.inspect(|bounds| println!("column {column}: {}", bounds.describe(position)));
    }
    Ok(())
}
