//! The replies to `values`, `why` and `review`.

use std::time::Duration;

use super::Output;
use crate::view::{self, NAMES};
use crate::{Analyzer, Bounds, Budget, Cell, Game, Grade, Notation, Question, Reason, State, StopToken};

/// For one explanation, and for each position of a review.
const TIME: Duration = Duration::from_secs(2);

/// ` NAME WORDS`, or nothing if there are no words.
fn field(name: &str, words: impl IntoIterator<Item = impl ToString>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    if words.is_empty() { String::new() } else { format!(" {name} {}", words.join(" ")) }
}

fn reply(lines: impl Iterator<Item = String>, stop: &StopToken) -> Option<String> {
    (!stop.is_stopped()).then(|| lines.map(|line| format!("info string {line}")).collect::<Vec<_>>().join("\n"))
}

/// Sends each move's value whenever more is proved about it, and returns the last line.
pub(super) fn values(
    analyzer: &mut Analyzer,
    state: &State,
    milliseconds: Option<u64>,
    notation: Notation,
    output: &Output,
    stop: &StopToken,
) -> Option<String> {
    let mut told = vec![(None, None); state.rules().move_count()];
    let mut tell = |moves: &[Option<Bounds>]| {
        for (choice, bounds) in moves.iter().enumerate().filter_map(|(choice, bounds)| Some((choice, (*bounds)?))) {
            let known = (bounds.wdl(), bounds.exact());
            if known > told[choice] {
                let name = state.write_move(choice, notation);
                let score = field("score", bounds.exact());
                let sent = output.send(format_args!("info string value {name}{score} {}", bounds.describe(state)));
                told[choice] = known;
                sent.unwrap_or_else(|_| stop.stop());
            }
        }
    };
    let budget = Budget::default().time(milliseconds.map_or(Duration::MAX, Duration::from_millis)).stop_token(stop);
    let moves =
        analyzer.within(&budget).watch(|progress| tell(progress.move_bounds())).move_bounds(state, Question::SCORE);
    tell(&moves);
    let is_whole = moves.iter().flatten().all(|bounds| bounds.exact().is_some());
    Some(format!("info string values {}", if is_whole { "complete" } else { "incomplete" }))
}

pub(super) fn why(analyzer: &mut Analyzer, state: &State, choice: Option<usize>, stop: &StopToken) -> Option<String> {
    let mut analysis = analyzer.within(&Budget::default().time(TIME).stop_token(stop));
    let explanation = match choice {
        Some(choice) => analysis.explain_move(state, choice).ok()?,
        None => analysis.explain(state),
    };
    let explanation = view::Explanation::new(&explanation, NAMES);
    let data = |reason: &Reason| {
        let played = state.write_moves(&[reason.line(), reason.moves()].concat(), Notation::Square);
        let (line, moves) = played.split_at(reason.line().len());
        let answers = reason.answers().iter().map(|(taken, answer): &(Cell, Cell)| format!("{taken}-{answer}"));
        let fields =
            [field("line", line), field("moves", moves), field("cells", reason.cells()), field("answers", answers)];
        format!("reason {} player {}{}", reason.kind().name(), reason.player().number(), fields.concat())
    };
    let plan = explanation.plan.map(|plan| {
        let cells =
            field("cells", std::iter::once(&plan.cell).chain(plan.line.iter().filter(|&&cell| cell != plan.cell)));
        format!("reason plan player {}{cells} decided {} games {}", plan.player.number(), plan.decided, plan.games)
    });
    let better = explanation.better.and_then(|better| better.r#move).map(|right| {
        format!("reason better_move player {} moves {}", state.side_to_move().number(), state.cell_of(right))
    });
    let guess = explanation.guess.map(|guess| {
        let player = state.side_to_move().number();
        format!("reason guess player {player} moves {} chance {}", state.cell_of(guess.choice), guess.chance)
    });
    let reasons = better.into_iter().chain(plan).chain(guess).chain(explanation.reasons.iter().map(data));
    reply(explanation.sentences.into_iter().chain(reasons), stop)
}

pub(super) fn review(analyzer: &mut Analyzer, game: &Game, notation: Notation, stop: &StopToken) -> Option<String> {
    let mut analysis = analyzer.within(&Budget::default().time_per_position(TIME).stop_token(stop));
    let review = view::Review::new(&analysis.review(game, Question::SCORE).with_guesses(&mut analysis), NAMES);
    let write = |row: &view::MoveReview| {
        let name = |choice: usize| row.position.write_move(choice, notation);
        let fields = [
            field("score", row.played.score),
            field("best", row.best.score),
            field("guess", row.guess.map(|guess| guess.chance)),
            field("bestguess", row.best_guess.map(|guess| guess.chance)),
            field("guessmove", row.best_guess.map(|guess| name(guess.choice))),
            field("bestmoves", row.best_moves.iter().copied().map(name)),
        ];
        let grade = field("grade", row.grade.map(Grade::name));
        format!("ply {} move {}{grade}{}", row.ply, name(row.r#move), fields.concat())
    };
    let [first, second] = [&review.first, &review.second]
        .map(|totals| totals.accuracy.map_or("-".to_owned(), |share| format!("{:.0}", 100.0 * share)));
    reply(review.moves.iter().map(write).chain([format!("accuracy {first} {second}")]), stop)
}
