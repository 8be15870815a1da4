//! What `fourline check` tries on a bot for Kaggle or CodinGame. It has no commands to get right, so it just plays.

use anyhow::{Result, anyhow};
use fourline_core::{Game, Rules, StopToken};

use super::arbiter::{self, Start};
use super::conformance::Finding;
use super::contestant::Contestant;
use super::process::Silence;
use super::seat::Seat;
use super::spec::Platform;
use super::{EngineSpec, MatchRules};

pub(super) fn run(
    spec: &EngineSpec,
    rules: Rules,
    needed_only: bool,
    interrupt: &StopToken,
    mut report: impl FnMut(Finding) -> Result<()>,
) -> Result<()> {
    let rules = MatchRules { game: rules, has_swap: spec.platform() == Some(Platform::CodinGame) };
    let contestant = Contestant::try_out(spec, rules, interrupt)?;
    let [mut first, mut second] = ["first", "second"].map(|name| Seat::new(&contestant, name, rules));
    let opening = |moves: &[usize]| Game::from_moves(rules.game.start(), moves.iter().copied());
    // A bot that keeps its own board, and only adds the last move to it, does not know that this column is full.
    let full_column = vec![rules.game.move_count() / 2; rules.game.shape().1];
    let items = [
        ("whole game", true, "legal moves, in time, to the end of a game against itself", opening(&[])?),
        ("second game", true, "the same once more", opening(&[])?),
        ("opening", false, "the same from a given position, as --openings and an exam need", opening(&full_column)?),
    ];
    for (number, (name, is_needed, expected, opening)) in (1..).zip(items).filter(|(_, item)| item.1 || !needed_only) {
        let start = Start { number, opening: &opening, seed: None };
        let (sheet, ending) =
            arbiter::play(&start, [&mut first, &mut second], interrupt, &|_| {}).ok_or(Silence::Interrupted)??;
        let failure = ending
            .forfeit
            .map(|forfeit| anyhow!("expected {expected}, but after {}: {}", sheet.history.packed(), forfeit.detail));
        report(Finding { name, is_needed, result: failure.map_or(Ok(()), Err) })?;
    }
    Ok(())
}
