//! The review of one game, as text and as JSON.

use fourline_core::text::Numbering;
use fourline_formats::{Details, one_line};
use serde_json::{Value, json};

use super::summary::sentence;
use super::with_members;
use crate::cli::screen::Screen;
use crate::view::{self, NAMES};
use crate::{Analysis, Bounds, Estimate, Game, Grade, MoveReview, Notation, Outcome, Player, Question, Review, State};

const KEY_TO_GUESSES: &str = "\
A guess is the engine's estimate of the mover's chance, where 50% is even.
It is not proved, and counts in no accuracy.";

pub(in crate::cli) struct Reviewed {
    pub game: Game,
    pub details: Details,
    pub review: Review,
    numbering: Numbering,
}

impl Reviewed {
    pub fn new(game: Game, details: Details, numbering: Numbering, analysis: &mut Analysis) -> Reviewed {
        let review =
            analysis.review(&game, Question::SCORE).with_opening(details.opening_plies.max(game.is_swapped().into()));
        Reviewed { game, details, review, numbering }
    }

    pub fn with_guesses(self, analysis: &mut Analysis) -> Reviewed {
        Reviewed { review: self.review.with_guesses(analysis), ..self }
    }

    fn engine_score(&self, index: usize) -> Option<&str> {
        self.details.move_info.get(index)?.as_ref()?.score.as_deref()
    }

    /// The outcome, and its reason if the board does not show it.
    fn ending(&self) -> Option<(Outcome, Option<&str>)> {
        let recorded = self.details.ending.as_ref().map(|(outcome, reason)| (*outcome, Some(reason.as_str())));
        self.game.state().outcome().map(|outcome| (outcome, None)).or(recorded)
    }

    fn write(&self, state: &State, choice: usize) -> String {
        state.write_move(
            choice,
            if self.numbering == Numbering::FromZero { Notation::ZeroBased } else { Notation::plain(state.rules()) },
        )
    }

    /// The review's view, with moves as this command numbers them, and with what the file says of the game.
    pub fn json(&self) -> Value {
        let mut review = view::Review::new(&self.review, NAMES);
        let mut moves = std::mem::take(&mut review.moves);
        for row in &mut moves {
            let guesses = [&mut row.guess, &mut row.best_guess].into_iter().flatten().map(|guess| &mut guess.choice);
            for choice in guesses.chain([&mut row.r#move]).chain(&mut row.best_moves) {
                *choice += self.numbering as usize;
            }
        }
        let flat = |row: &view::MoveReview| {
            let short_forms = json!({
                "score": row.played.score,
                "result": row.played.result,
                "best_score": row.best.score,
                "best_result": row.best.result,
                "grade": row.grade.map_or("opening", Grade::name),
            });
            with_members(json!(row), short_forms)
        };
        let game = json!({
            "position": self.game.packed_as(self.game.state().rules(), self.numbering),
            "players": self.details.players,
            "swapped": self.game.is_swapped(),
            "result": self.ending().map(|(outcome, _)| outcome.word()),
            "reason": self.ending().and_then(|(_, reason)| reason).filter(|reason| !reason.is_empty()),
            "engine_scores": (0..self.review.len()).map(|index| self.engine_score(index)).collect::<Vec<_>>(),
            "moves": moves.iter().map(flat).collect::<Vec<_>>(),
        });
        with_members(json!(review), game)
    }

    /// `analysis` explains the blunders and the mistakes.
    pub fn text(&self, analysis: &mut Analysis, screen: Screen) -> String {
        let names =
            self.details.players.iter().map(|[first, second]| one_line(&format!("{first} (X) against {second} (O)")));
        let has_scores = (0..self.review.len()).any(|index| self.engine_score(index).is_some());
        let heading = format!(
            "ply  side  move  {:19}{}{:19}best moves",
            "value",
            if has_scores { "it said   " } else { "" },
            "best value"
        );
        let rows = (0..self.review.len()).map(|index| self.row(index, has_scores, screen));
        let blunders = self.review.chosen().iter().filter_map(|row| explained(row, analysis, screen));
        let accuracies = [Player::First, Player::Second].into_iter().filter_map(|side| {
            sentence(&self.review.grades(side)).map(|text| format!("{}: {text}.", NAMES[side.index()]))
        });
        let swap =
            self.game.is_swapped().then(|| "O dropped the first disc, and X took it by the swap rule.".to_owned());
        let lines = names
            .chain(swap)
            .chain([heading])
            .chain(rows)
            .chain([String::new()])
            .chain(self.guesses(screen))
            .chain(blunders);
        lines.chain(self.course()).chain(accuracies).chain([self.verdict()]).collect::<Vec<_>>().join("\n")
    }

    /// What a guess is, and the moves that look weak.
    fn guesses(&self, screen: Screen) -> Option<String> {
        self.review.iter().find(|row| row.guess().or(row.best_guess()).is_some())?;
        let weak = self.review.chosen().iter().filter(|row| row.looks_weak()).filter_map(|row| {
            let name = row.before().cell_of(row.choice());
            let text =
                format!("At ply {}, {name} looks weak. {}", row.before().plies() + 1, row.guess_in_words(NAMES)?);
            Some(screen.wrap(&text) + "\n")
        });
        Some(format!("{KEY_TO_GUESSES}\n{}", weak.collect::<String>()))
    }

    /// What a move did to the result, and what was better.
    pub fn fault(&self, row: &MoveReview, names: [&str; 2]) -> Option<String> {
        let before = row.before();
        let (from, to) = row.thrown_away()?;
        let better =
            row.best_moves().first().map(|&choice| format!(" The right move was {}.", self.write(before, choice)));
        let ply = before.plies() + 1;
        let name = names[before.side_to_move().index()];
        let played = self.write(before, row.choice());
        Some(format!("ply {ply}, {name} turned a {from} into a {to} with {played}.{}", better.unwrap_or_default()))
    }

    fn row(&self, index: usize, has_scores: bool, screen: Screen) -> String {
        let row = &self.review[index];
        let before = self.review[index].before();
        let best_moves = match row.best_guess() {
            Some(guess) => format!("guess {}", self.write(before, guess.choice)),
            None => row.best_moves().iter().map(|&choice| self.write(before, choice)).collect::<Vec<_>>().join(" "),
        };
        let remark = match (self.review.grade(index), row.thrown_away()) {
            (None, _) => "opening".to_owned(),
            // The long form would make the row wider than 80 columns.
            (_, Some(_)) if screen.is_terminal => "?? blunder".to_owned(),
            (Some(Grade::Mistake), _) if screen.is_terminal => "? mistake".to_owned(),
            (_, Some((from, _))) => format!("?? threw away the {from}"),
            (Some(Grade::Mistake), _) => "? a mistake".to_owned(),
            _ if row.oversight().is_some() => "? an oversight".to_owned(),
            (Some(Grade::Slower), _) => "slower".to_owned(),
            _ if row.is_forced() => "forced".to_owned(),
            _ if row.looks_weak() => "looks weak".to_owned(),
            _ => String::new(),
        };
        let said = if has_scores {
            format!("{:10}", one_line(self.engine_score(index).unwrap_or_default()))
        } else {
            String::new()
        };
        let ply = before.plies() + 1;
        let side = NAMES[before.side_to_move().index()];
        let played = self.write(before, row.choice());
        let describe = |(bounds, guess): (Bounds, Option<Estimate>)| match guess {
            Some(guess) => format!("guess {}%", guess.chance),
            None => bounds.describe(before),
        };
        let [value, best] = [(row.played(), row.guess()), (row.best(), row.best_guess())].map(describe);
        format!("{ply:3}  {side:4}  {played:4}  {value:19}{said}{best:19}{best_moves:14} {remark}")
            .trim_end()
            .to_owned()
    }

    fn verdict(&self) -> String {
        let Some((outcome, reason)) = self.ending() else { return "The game is not finished.\n".to_owned() };
        let reason = reason.map_or(String::new(), |reason| {
            format!(": {}", one_line(if reason.is_empty() { "so the file says" } else { reason }))
        });
        match outcome {
            Outcome::Win(player) => format!("{} won{reason}.\n", NAMES[player.index()]),
            Outcome::Draw => format!("The game was drawn{reason}.\n"),
        }
    }

    /// The result with best play after each move, as a chart. A `!` is a move that changed it.
    fn course(&self) -> Vec<String> {
        let rows = &self.review;
        let for_first = |row: &MoveReview| {
            row.played()
                .wdl()
                .map(|wdl| wdl.value())
                .map(|result| if row.player() == Player::First { result } else { -result })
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
        let axis =
            rows.iter().map(|row| if (row.before().plies() + 1) % 10 == 0 { '+' } else { '-' }).collect::<String>();
        let chart = [("X wins", 1), ("draw", 0), ("O wins", -1)].map(level_line).map(|line| line.trim_end().to_owned());
        chart.into_iter().chain([format!("   ply +{axis}")]).collect()
    }
}

/// A blunder, a mistake or an oversight, beside the better move.
fn explained(row: &MoveReview, analysis: &mut Analysis, screen: Screen) -> Option<String> {
    let fault = match row.thrown_away() {
        Some((from, to)) => format!("turned a {from} into a {to}"),
        None if row.grade() == Grade::Mistake => "made a mistake".to_owned(),
        None => row.oversight().map(|_| "overlooked a win on the next move".to_owned())?,
    };
    let explanation = screen.explanation(&analysis.explain_move(row.before(), row.choice()).ok()?);
    Some(format!("At ply {}, {} {fault}.\n\n{explanation}\n", row.before().plies() + 1, NAMES[row.player().index()]))
}
