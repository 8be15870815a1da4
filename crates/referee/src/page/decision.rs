//! The move that decided a game: the last one that changed its result with best play.

use fourline_core::{Analysis, Game, Question, State, Wdl};
use serde::Serialize;

/// Discs are counted from 1, in the order of the game's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Decision {
    /// The disc turned its player's result `from` one `to` another, and the move `better` would not have.
    Mistake { disc: usize, from: Wdl, to: Wdl, better: Option<usize> },
    /// No move that the players chose changed the result.
    Opening,
    /// The result was fixed once this disc was played. What came before is too hard to solve.
    By { disc: usize },
}

/// For a game that was played to its end, and whose first `imposed` discs were nobody's choice.
pub(super) fn decide(game: &Game, imposed: usize, analysis: &mut Analysis) -> Option<Decision> {
    let outcome = game.state().outcome()?;
    let mut result_of = |state: &State| analysis.bounds(state, Question::WDL).wdl();
    // From the end backwards, so that each proof builds on the last.
    for (index, (before, _)) in game.played().enumerate().skip(imposed).rev() {
        let Some(from) = result_of(&before) else { return Some(Decision::By { disc: index + 1 }) };
        let best = from.outcome(before.side_to_move());
        if best != outcome {
            let keeps_it =
                |(_, next): &(usize, State)| result_of(next).map(|it| it.outcome(next.side_to_move())) == Some(best);
            let better = before.children().find(keeps_it).map(|(choice, _)| choice);
            let to = if outcome.winner().is_some() { Wdl::Loss } else { Wdl::Draw };
            return Some(Decision::Mistake { disc: index + 1, from, to, better });
        }
    }
    Some(Decision::Opening)
}

#[test]
fn the_last_mistake_decides_a_game() {
    use fourline_core::{Analyzer, Budget, Rules};

    let mut analyzer = Analyzer::new(1).unwrap();
    let mut decision = |rules, moves, imposed, nodes| {
        decide(&Game::parse(rules, moves).unwrap(), imposed, &mut analyzer.within(&Budget::default().nodes(nodes)))
    };
    let missed_block = Decision::Mistake { disc: 2, from: Wdl::Draw, to: Wdl::Loss, better: Some(0) };
    assert_eq!(decision(Rules::TIC_TAC_TOE, "52193", 0, 1000), None);
    assert_eq!(decision(Rules::TIC_TAC_TOE, "5219763", 0, 1000), Some(missed_block));
    assert_eq!(decision(Rules::TIC_TAC_TOE, "5219763", 2, 1000), Some(Decision::Opening));
    let large = "9x8".parse::<fourline_core::BoardSize>().unwrap().into();
    assert_eq!(decision(large, "5544336", 0, 1000), Some(Decision::By { disc: 4 }));
}
