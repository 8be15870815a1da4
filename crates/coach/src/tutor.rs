//! What is said to a person who is trying an exercise. It comes from the idea that the exercise teaches.

use fourline_core::{
    Analysis, Cell, Explanation, Game, Hint, MoveError, Passage, Player, Reason, ReasonKind, State, Wdl, Writer,
};

use crate::finder::reaches;
use crate::{PuzzleTheme, Response};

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
        let themed = match response {
            Response::Wrong => self.objection(&mut tried, &explanation, analysis),
            _ => self.is_about_rows().then(|| tried.about_rows()).flatten(),
        };
        let is_shown = explanation.short_win().is_some() || explanation.reasons().last().is_some_and(is_a_way_to_reply);
        let is_defence = matches!(self.theme, Some(PuzzleTheme::Block | PuzzleTheme::SafeMove | PuzzleTheme::Defence));
        let is_lost = explanation.bounds().wdl() == Some(Wdl::Loss);
        let has_point = response == Response::Finished && is_shown && !is_defence && !is_lost;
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
        if self.is_about_rows()
            && let Some(idea) = Try::new(game, right, ["", ""]).ok()?.hint_about_rows()
        {
            hint.idea = idea;
        }
        Some(hint)
    }

    fn is_about_rows(self) -> bool {
        matches!(self.theme, Some(PuzzleTheme::OddThreat | PuzzleTheme::EvenThreat))
    }

    /// Why a wrong move does not carry out the theme. An oversight is nearer, and is left to the explanation.
    fn objection(self, tried: &mut Try, explanation: &Explanation, analysis: &mut Analysis) -> Option<Vec<String>> {
        let is_oversight = tried.could_win() || tried.before.safe_moves().all(|safe| safe != tried.choice);
        if is_oversight || explanation.bounds().wdl()? == Wdl::Win {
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

/// A move that a person has tried, with the writer that has named it.
struct Try<'a> {
    before: State,
    after: State,
    choice: usize,
    cell: Cell,
    /// The cell of the opponent's last move, if there has been one.
    last: Option<Cell>,
    mover: Player,
    player: &'a str,
    opponent: &'a str,
    writer: Writer<'a>,
}

impl<'a> Try<'a> {
    fn new(game: &Game, choice: usize, names: [&'a str; 2]) -> Result<Try<'a>, MoveError> {
        let before = *game.state();
        let after = before.play(choice)?;
        let mover = before.side_to_move();
        let mut writer = Writer::new(before, names);
        writer.play(choice);
        let last = game.played().next_back().map(|(state, last)| state.cell_of(last));
        let (player, opponent) = (writer.name(mover), writer.name(mover.opponent()));
        Ok(Try { before, after, choice, cell: before.cell_of(choice), last, mover, player, opponent, writer })
    }

    fn could_win(&self) -> bool {
        self.before.winning_moves(self.mover).next().is_some()
    }

    /// The cell on top of the opponent's last disc, if the column has room.
    fn on_top(&self) -> Option<Cell> {
        self.before.landing_cell(self.last?.column)
    }

    fn too_few_threats(&mut self, advice: &str) -> Vec<String> {
        let Try { cell, opponent, .. } = *self;
        let fault = match self.after.winning_moves(self.mover).next() {
            Some(threat) => {
                let threat = self.writer.threat(self.after.cell_of(threat), self.mover);
                format!("{cell} threatens {threat}, but {opponent} blocks it, and the attack comes to nothing.")
            }
            None => format!("{cell} makes no threat that must be blocked at once, so {opponent} has time to defend."),
        };
        vec![fault, advice.to_owned()]
    }

    fn below_own_threat(&mut self) -> Option<Vec<String>> {
        let Try { cell, player, opponent, .. } = *self;
        let above = Cell { row: cell.row + 1, ..cell };
        self.before.threats(self.mover).contains(&above).then(|| {
            let threat = self.writer.threat(above, self.mover);
            vec![
                format!("{cell} is just below {player}'s own threat, so {opponent} can block it on {threat}."),
                format!("Leave {cell} for {opponent} to play."),
            ]
        })
    }

    fn leaves_a_safe_move(&mut self, explanation: &Explanation) -> Option<Vec<String>> {
        let reply = explanation.reply().filter(|&reply| self.after.safe_moves().any(|safe| safe == reply))?;
        let reply = self.writer.play(reply);
        let Try { cell, opponent, .. } = *self;
        Some(vec![
            format!("After {cell}, {opponent} still has a safe move: {reply}."),
            format!("Look for a move that leaves {opponent} with none."),
        ])
    }

    /// Only where playing on top does win, and the opponent can punish the move by taking a cell that it would have kept.
    fn not_on_top(&mut self, analysis: &mut Analysis) -> Option<Vec<String>> {
        let Try { cell, mover, player, opponent, after, .. } = *self;
        let on_top = self.on_top()?;
        let winning = Reason::at(&self.before.play(on_top.column).ok()?)?;
        matches!(winning.kind(), ReasonKind::FollowUp | ReasonKind::OddThreat).then_some(())?;
        let is_kept = |taken| taken == on_top || winning.answers().iter().any(|&(_, answer)| answer == taken);
        let (reply, punished) = after.children().find(|(reply, child)| {
            is_kept(after.cell_of(*reply)) && reaches(child, Wdl::Draw, analysis) == Some(true)
        })?;
        let reply = self.writer.play(reply);
        let old = after.threats(mover.opponent());
        let threat = punished.threats(mover.opponent()).into_iter().find(|threat| !old.contains(threat));
        let gain = threat.map_or(String::new(), |threat| {
            format!("{opponent} has a threat on {}, and ", self.writer.threat(threat, mover.opponent()))
        });
        Some(vec![
            format!(
                "{cell} is not on top of {opponent}'s last disc, so {opponent} takes {reply}, which would have been {player}'s."
            ),
            format!("Then {gain}{player} can no longer force a win."),
        ])
    }

    /// A right move that takes the cell of a threat, or that keeps the count of the rows.
    fn about_rows(&mut self) -> Option<Vec<String>> {
        let Try { cell, mover, player, opponent, .. } = *self;
        let (parity, owner) = row_of(cell);
        let is_threat_of = |side| self.before.threats(side).contains(&cell);
        if let Some(side) = [mover, mover.opponent()].into_iter().find(|&side| is_threat_of(side)) {
            self.writer.threat(cell, side);
            let deed =
                if side == mover { format!("completes {player}'s line") } else { format!("blocks {opponent}'s line") };
            let order = if mover == Player::First { "first" } else { "second" };
            let moral = format!("Row {} is {parity}, so it went to {player}, who plays {order}.", cell.row + 1);
            return (owner == mover).then(|| vec![format!("{cell} {deed}."), moral]);
        }
        if self.before.legal_moves().count() == 1 {
            return Some(vec![format!("{player} gets {cell}, and {opponent} must take the cell above it.")]);
        }
        let result = match self.after.safe_moves().next() {
            Some(_) => format!("{opponent} must use up another safe move"),
            None => format!("{opponent} has no safe move left"),
        };
        (self.on_top() == Some(cell))
            .then(|| vec![format!("{cell} is on top of {opponent}'s last disc, and now {result}.")])
    }

    fn hint_about_rows(&self) -> Option<String> {
        let threats = |side| self.before.threats(side).into_iter().filter(|&cell| row_of(cell).1 == self.mover);
        let own = threats(self.mover).map(|cell| ("Your", cell));
        let (whose, threat) = own.chain(threats(self.mover.opponent()).map(|cell| ("Your opponent's", cell))).next()?;
        let advice = match self.before.legal_moves().count() {
            _ if threat == self.cell => "You can take that cell now.".to_owned(),
            1 => "Only one column is left: count up it, and see who gets that cell.".to_owned(),
            columns if self.on_top() == Some(self.cell) => {
                format!(
                    "With {columns} columns left, play on top of each new disc until your opponent must play below that threat."
                )
            }
            _ => return None,
        };
        Some(format!("{whose} threat is on row {}, an {} row. {advice}", threat.row + 1, row_of(threat).0))
    }
}

/// Whether a cell's row is odd or even, as players count, and who gets such rows in the last column of 7x6.
fn row_of(cell: Cell) -> (&'static str, Player) {
    if cell.row.is_multiple_of(2) { ("odd", Player::First) } else { ("even", Player::Second) }
}
