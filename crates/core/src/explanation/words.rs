//! An explanation in English.

use std::fmt;

use super::patterns::open_threats;
use super::{Explanation, Reason, ReasonKind};
use crate::rules::{Cell, Player, Rules};
use crate::score::Wdl;

/// "a1", "a1 and b1" or "a1, b1 and c1".
fn listed(cells: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let names: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

fn spaced(cells: &[Cell]) -> String {
    cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

impl Explanation {
    /// The value and its reasons, a sentence at a time. `names` are the first and the second player's, such as "Red".
    pub fn sentences(&self, names: [&str; 2]) -> Vec<String> {
        let words = Words { explanation: self, names };
        let remarks = self.reasons[..self.reasons.len() - 1].iter().flat_map(|reason| words.statement(reason, ""));
        words.value().into_iter().chain(remarks).chain(words.decision()).collect()
    }
}

/// The sentences, with the players called X and O; or with `{:#}`, under the diagram.
impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 2] = ["X", "O"];
        if f.alternate() {
            writeln!(f, "{}\n", self.diagram(NAMES, "."))?;
        }
        f.write_str(&self.sentences(NAMES).join(" "))
    }
}

struct Words<'a> {
    explanation: &'a Explanation,
    names: [&'a str; 2],
}

impl Words<'_> {
    fn name(&self, player: Player) -> &str {
        self.names[player.index()]
    }

    fn value(&self) -> Option<String> {
        let Explanation { state, choice, bounds, .. } = self.explanation;
        let mover = state.side_to_move();
        let result = bounds.wdl().filter(|_| state.outcome().is_none())?;
        Some(match (choice, result) {
            (Some(choice), _) => {
                format!("With {}, {} {}.", state.cell_of(*choice), self.name(mover), bounds.describe(state))
            }
            (None, Wdl::Draw) => "With best play it is a draw.".to_owned(),
            (None, _) => format!("{} {}.", self.name(mover), bounds.describe(state)),
        })
    }

    /// The way to the deciding reason, and the reason.
    fn decision(&self) -> Vec<String> {
        let explanation = self.explanation;
        let reason = self.explanation.deciding();
        let played = explanation.played_cells();
        let given = usize::from(explanation.choice.is_some());
        let (line, moves) = played.split_at(reason.line.len());
        let line = &line[given..];
        let mut sentences = Vec::new();
        let is_draw = explanation.bounds.wdl() == Some(Wdl::Draw);
        let rests_on_search = explanation.steps(&reason.line).skip(given).any(|(before, _)| {
            let side = before.side_to_move();
            let has_choice = open_threats(&before, side.opponent()).is_empty() && before.legal_moves().count() > 1;
            has_choice && (is_draw || side != reason.player)
        });
        if rests_on_search || reason.kind == ReasonKind::OnlySearch {
            sentences.push("Only search shows why.".to_owned());
        }
        if !line.is_empty() {
            sentences.push(format!("Best play goes {}.", spaced(line)));
        }
        let then = if line.is_empty() { "" } else { "Then " };
        let player = self.name(reason.player);
        let opponent = self.name(reason.player.opponent());
        let opening = match moves {
            [] => then.to_owned(),
            [cell] if line.is_empty() => format!("After {cell}, "),
            [cell] => format!("Then, after {cell}, "),
            [forcing @ .., last] => {
                let pairs = forcing.chunks(2).map(|pair| format!("{} ({opponent} must block {})", pair[0], pair[1]));
                sentences.push(format!("{then}{player} forces the play with {}.", listed(pairs)));
                format!("After {last}, ")
            }
        };
        sentences.extend(self.statement(reason, &opening));
        sentences
    }

    /// `opening` is empty, or the first words of the first sentence.
    fn statement(&self, reason: &Reason, opening: &str) -> Vec<String> {
        let player = self.name(reason.player);
        let opponent = self.name(reason.player.opponent());
        let rules = self.explanation.state.rules();
        let cells = listed(&reason.cells);
        let first = listed(reason.cells.first());
        let is_stacked = matches!(reason.cells[..], [lower, upper] if upper == Cell { row: lower.row + 1, ..lower });
        let capital = |upper, lower| if opening.is_empty() { upper } else { lower };
        let statement = match reason.kind {
            ReasonKind::Won => format!("{player} has won, with {cells}"),
            ReasonKind::WinNow => format!("{player} completes a line on {first}"),
            ReasonKind::ForcedBlock if reason.line.is_empty() => format!("{player} must block {opponent} on {first}"),
            ReasonKind::ForcedBlock => format!("It is forced: {opponent} threatens to win there"),
            ReasonKind::MissedWin => format!("It misses the win on {first}"),
            ReasonKind::MissedBlock => format!("It leaves {first} open, and {opponent} wins there"),
            ReasonKind::WinAbove => format!("It lets {opponent} win just above it, on {first}"),
            ReasonKind::ThreatGivenUp => format!("It gives up the threat on {first}, which {opponent} can now block"),
            ReasonKind::DoubleThreat | ReasonKind::ForcingSequence if rules == Rules::TIC_TAC_TOE => {
                format!("{player} has a fork on {cells}, and {opponent} can block only one")
            }
            ReasonKind::StackedThreats | ReasonKind::ForcingSequence if is_stacked => format!(
                "{player} has stacked threats: if {opponent} blocks {first}, {player} wins just above it, on {}",
                reason.cells[1]
            ),
            ReasonKind::DoubleThreat | ReasonKind::StackedThreats | ReasonKind::ForcingSequence => {
                format!("{player} threatens {cells}, and {opponent} can block only one")
            }
            ReasonKind::NoSafeMove => {
                format!("{opponent} has no safe move: each lets {player} win above it, on {cells}")
            }
            ReasonKind::FollowUp => format!("{opponent} is in zugzwang"),
            ReasonKind::OddThreat => {
                let is_odd = reason.cells[0].row.is_multiple_of(2);
                format!("{player}'s {} threat on {first} decides the game", if is_odd { "odd" } else { "even" })
            }
            ReasonKind::HeldDraw => format!("{player} cannot lose"),
            ReasonKind::NoLineLeft => format!("{} side has room for a line", capital("Neither", "neither")),
            ReasonKind::OnlySearch => return Vec::new(),
            ReasonKind::Unproven => "The result could not be proved in time".to_owned(),
        };
        let mut sentences = vec![format!("{opening}{statement}.")];
        let ending = match reason.kind {
            ReasonKind::FollowUp => format!("So {player} gets {cells} or an earlier line, and {opponent} gets none."),
            ReasonKind::OddThreat => {
                format!("So {opponent} gets no line, and in the end must play below {first} or lose sooner.")
            }
            ReasonKind::HeldDraw => format!("So {opponent} gets no line."),
            _ => return sentences,
        };
        let is_pair_across = |(taken, answer): &&(Cell, Cell)| taken.column < answer.column;
        let across: Vec<String> = reason
            .answers
            .iter()
            .filter(is_pair_across)
            .map(|(taken, answer)| format!("{taken} with {answer}"))
            .collect();
        let exceptions =
            if across.is_empty() { String::new() } else { format!(", but {}, or the other way round", listed(across)) };
        sentences.extend([format!("{player} answers each move in the same column{exceptions}."), ending]);
        sentences
    }
}
