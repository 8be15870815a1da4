//! What is said to a person who is trying an exercise. It comes from the idea that the exercise teaches.

mod tried;

use fourline_core::{Analysis, Explanation, Game, Hint, MoveError, Notation, Passage, Reason, ReasonKind, Wdl};

use crate::{PuzzleTheme, Response};
use tried::Try;

/// The words about one try.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feedback {
    /// A sentence or two, on the board from before the move. They do not say which move is right.
    pub summary: Passage,
    /// The detail, where the words tell of a short win.
    pub steps: Vec<Passage>,
}

/// Gives the feedback and the hints for the exercises of one theme.
///
/// ```
/// use fourline::{Analyzer, Attempt, Budget, Lesson};
///
/// let lesson = &Lesson::all()[1];
/// let exercise = &lesson.exercises()[0];
/// let response = Attempt::new(exercise).play(5)?;
/// let mut analyzer = Analyzer::new(16)?;
/// let mut analysis = analyzer.within(&Budget::default());
/// let feedback = lesson.tutor().feedback(&exercise.game, 5, response, ["X", "O"], &mut analysis)?;
/// assert_eq!(feedback.summary.text(), "f1 blocks X, who would have completed a line there.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tutor {
    /// With none, as in the drill, the words are about whatever each move does.
    pub theme: Option<PuzzleTheme>,
}

impl Tutor {
    /// What to say of `choice` at the end of `game`, which got this `response`. `names` are the first and the second
    /// player's.
    pub fn feedback(
        self,
        game: &Game,
        choice: usize,
        response: Response,
        names: [&str; 2],
        analysis: &mut Analysis,
    ) -> Result<Feedback, MoveError> {
        let explanation = analysis.explain_without_plans(*game.state(), choice)?;
        let explanation =
            if response == Response::Wrong { explanation.without_better() } else { explanation.by_itself() };
        let mut tried = Try::new(game, choice, names)?;
        let is_shown = explanation.short_win().is_some() || explanation.reasons().last().is_some_and(is_a_way_to_reply);
        let is_defence = matches!(self.theme, Some(PuzzleTheme::Block | PuzzleTheme::SafeMove | PuzzleTheme::Defence));
        let is_lost = explanation.bounds().wdl() == Some(Wdl::Loss);
        // The last move of an exercise is followed by how it wins, or holds the draw.
        let has_point = response == Response::Finished && is_shown && !is_defence && !is_lost;
        let themed = match response {
            Response::Wrong => self.objection(&mut tried, &explanation, analysis),
            _ if !self.is_about_rows() => None,
            Response::Reply(_) => tried.keeps_its_rows(),
            Response::Finished => tried.gets_the_cell(),
        };
        let (summary, has_steps) = match themed {
            Some(sentences) => (tried.writer.into_passage(sentences), false),
            None if response == Response::Wrong || has_point => (explanation.summary(names), is_shown),
            None => (explanation.what_it_does(names), false),
        };
        let has_steps = has_steps && explanation.short_win() != Some(1);
        Ok(Feedback { summary, steps: if has_steps { explanation.steps(names) } else { Vec::new() } })
    }

    /// A hint at the `right` move at the end of `game`.
    pub fn hint(self, game: &Game, right: usize, analysis: &mut Analysis) -> Option<Hint> {
        let mut hint = analysis.explain_without_plans(*game.state(), right).ok()?.by_itself().hint()?;
        let about_rows =
            self.is_about_rows().then(|| Try::new(game, right, ["", ""]).ok()?.hint_about_rows()).flatten();
        // What such a move does on the board does not show the idea behind it.
        let is_far_off =
            self.is_about_rows() || matches!(self.theme, Some(PuzzleTheme::QuietMove | PuzzleTheme::Zugzwang));
        let moral = self.theme.filter(|_| is_far_off).map_or(String::new(), |theme| format!(" {}", theme.moral()));
        hint.idea = about_rows.unwrap_or(hint.idea + &moral);
        // How far off the end of the game is would be beside the point.
        let state = game.state();
        hint.answer = format!(
            "Try {}, which fills {}.",
            state.write_move(right, Notation::plain(state.rules())),
            state.cell_of(right)
        );
        Some(hint)
    }

    fn is_about_rows(self) -> bool {
        matches!(self.theme, Some(PuzzleTheme::OddThreat | PuzzleTheme::EvenThreat))
    }

    /// Why a wrong move does not carry out the theme. An oversight is nearer, and is left to the explanation.
    fn objection(self, tried: &mut Try, explanation: &Explanation, analysis: &mut Analysis) -> Option<Vec<String>> {
        if tried.is_oversight() || explanation.bounds().wdl()? == Wdl::Win {
            return None;
        }
        match self.theme? {
            PuzzleTheme::DoubleThreat => Some(tried.too_few_threats("Look for a move that makes two threats.")),
            PuzzleTheme::StackedThreats => {
                Some(tried.too_few_threats("Look for two threats, one just above the other."))
            }
            PuzzleTheme::ForcingSequence => {
                Some(tried.too_few_threats("Make only threats that must be blocked, and end with two at once."))
            }
            PuzzleTheme::Zugzwang => tried.below_own_threat().or_else(|| tried.leaves_a_safe_move(explanation)),
            PuzzleTheme::OddThreat | PuzzleTheme::EvenThreat => {
                tried.below_own_threat().or_else(|| tried.not_on_top(analysis))
            }
            _ => None,
        }
    }
}

fn is_a_way_to_reply(reason: &Reason) -> bool {
    matches!(reason.kind(), ReasonKind::FollowUp | ReasonKind::OddThreat | ReasonKind::HeldDraw)
        && reason.line().len() == 1
}
