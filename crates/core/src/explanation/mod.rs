//! Why a position is won, drawn or lost, and why a move is good or bad.

mod diagram;
mod guess;
mod hint;
mod lines;
mod move_summary;
mod passage;
mod patterns;
mod plan;
mod purpose;
mod remarks;
mod search;
mod statement;
mod steps;
mod summary;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod wording_tests;

pub use hint::Hint;
pub use passage::{Mark, MarkKind, Passage, Picture, Writer};
pub use patterns::threat_above;
pub use plan::Plan;

use crate::analysis::Estimate;
use crate::rules::{Cell, Player, State};
use crate::score::{Bounds, Wdl};
use guess::Rival;

/// A forced win within so many of the winner's moves is shown move by move.
pub const SHORT_WIN: u32 = 5;

/// How many moves the winner needs, whichever side that is, if `bounds` prove that it is a short win.
pub fn short_win(bounds: Bounds, state: &State) -> Option<u32> {
    bounds.exact()?.moves_to_end(state).filter(|moves| (1..=SHORT_WIN).contains(moves))
}

/// What a [`Reason`] says. "The player" is [`Reason::player`], and "the cells" are [`Reason::cells`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum ReasonKind {
    /// The player has completed the line on the cells.
    Won,
    /// The player can complete a line at once, on the cell.
    WinNow,
    /// The player must take the cell, where the opponent threatens to win.
    ForcedBlock,
    /// The player could have won on the cell, and played elsewhere.
    MissedWin,
    /// The player did not block the cell, so the opponent wins there.
    MissedBlock,
    /// The player's move lets the opponent win on the cell above it.
    WinAbove,
    /// The player's move is just below their own threat, which the opponent can now block.
    ThreatGivenUp,
    /// The player's move allows the reply that ends the [line](Reason::line), which makes a threat on the cell.
    ThreatAllowed,
    /// A best reply, which ends the [line](Reason::line), takes the cell: that of the better move, or the one just above
    /// the player's.
    CellGivenAway,
    /// The player's move makes a threat on the cell, which cannot be played yet.
    ThreatMade,
    /// Each other move of the player lets the opponent win just above it, on one of the cells.
    OnlySafeMove,
    /// The player's move stops the opponent from playing the first cell, and so threatening the other two.
    StoppedDoubleThreat,
    /// Each other move of the player loses within five moves, and this one does not.
    OnlyDefence,
    /// The player threatens to win on each of the cells, and only one can be blocked. In tic-tac-toe, a fork.
    DoubleThreat,
    /// The player threatens to win on the first cell, and a block there allows a win on the second, just above it.
    StackedThreats,
    /// The opponent must block each of the player's [moves](Reason::moves), until the threats on the cells are too many.
    ForcingSequence,
    /// Every move of the opponent lets the player win on one of the cells.
    NoSafeMove,
    /// Zugzwang: the player gives the [answers](Reason::answers), and so gets the line on the cells, or an earlier one.
    FollowUp,
    /// The same, where the answers work only because the opponent must in the end play below the first of the cells.
    OddThreat,
    /// The player gives the [answers](Reason::answers), and so cannot lose.
    HeldDraw,
    /// Neither side has room for a line any more.
    NoLineLeft,
    /// Search proves the result, and the budget ended before a simpler reason was found.
    OnlySearch,
    /// The budget ended before the result was proved.
    Unproven,
}

impl ReasonKind {
    /// The name in the protocol and in JSON, such as `double_threat`.
    pub fn name(self) -> &'static str {
        match self {
            ReasonKind::Won => "won",
            ReasonKind::WinNow => "win_now",
            ReasonKind::ForcedBlock => "forced_block",
            ReasonKind::MissedWin => "missed_win",
            ReasonKind::MissedBlock => "missed_block",
            ReasonKind::WinAbove => "win_above",
            ReasonKind::ThreatGivenUp => "threat_given_up",
            ReasonKind::ThreatAllowed => "threat_allowed",
            ReasonKind::CellGivenAway => "cell_given_away",
            ReasonKind::ThreatMade => "threat_made",
            ReasonKind::OnlySafeMove => "only_safe_move",
            ReasonKind::StoppedDoubleThreat => "stopped_double_threat",
            ReasonKind::OnlyDefence => "only_defence",
            ReasonKind::DoubleThreat => "double_threat",
            ReasonKind::StackedThreats => "stacked_threats",
            ReasonKind::ForcingSequence => "forcing_sequence",
            ReasonKind::NoSafeMove => "no_safe_move",
            ReasonKind::FollowUp => "follow_up",
            ReasonKind::OddThreat => "odd_threat",
            ReasonKind::HeldDraw => "held_draw",
            ReasonKind::NoLineLeft => "no_line_left",
            ReasonKind::OnlySearch => "only_search",
            ReasonKind::Unproven => "unproven",
        }
    }
}

/// One true statement about a position. It holds after its [`line`](Self::line) and then its [`moves`](Self::moves).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Reason {
    kind: ReasonKind,
    /// Whom it is about.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serde_impls::player_number"))]
    #[cfg_attr(feature = "typescript", tsify(type = "1 | 2"))]
    player: Player,
    /// The moves to where the reason takes over: the explained move, if there is one, and then best play.
    line: Vec<usize>,
    /// The moves with which the player carries it out, with the forced blocks between them.
    moves: Vec<usize>,
    /// The threats, or the line, that it is about.
    cells: Vec<Cell>,
    /// A way to play: when the opponent takes the first cell of a pair, the player takes the second.
    answers: Vec<(Cell, Cell)>,
}

impl Reason {
    fn new(kind: ReasonKind, player: Player, cells: impl Into<Vec<Cell>>) -> Reason {
        Reason { kind, player, line: Vec::new(), moves: Vec::new(), cells: cells.into(), answers: Vec::new() }
    }

    /// The reason that holds in `state` itself, if one does: the game ends within two plies, nobody has room for a line,
    /// or the side that has just moved need only answer each move. It takes no search.
    pub fn at(state: &State) -> Option<Reason> {
        patterns::ending(state).or_else(|| patterns::trap(state)).or_else(|| patterns::following_up(state))
    }

    /// What it says.
    pub fn kind(&self) -> ReasonKind {
        self.kind
    }

    /// Whom it is about.
    pub fn player(&self) -> Player {
        self.player
    }

    /// The moves from the explained position to where the reason takes over: the explained move, if there is one, and
    /// then best play.
    pub fn line(&self) -> &[usize] {
        &self.line
    }

    /// The moves with which the player carries it out, between which the opponent can only block.
    pub fn moves(&self) -> &[usize] {
        &self.moves
    }

    /// The threats, or the line, that it is about.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// A way to play: when the opponent takes the first cell of a pair, the player takes the second, or wins at once.
    pub fn answers(&self) -> &[(Cell, Cell)] {
        &self.answers
    }
}

/// What an [`Explanation`]'s account of the result rests on. Except under `Unproven`, the result itself is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Basis {
    /// A reason that covers every defence.
    Proof,
    /// A [`Plan`], which is counted in trial games.
    Plan,
    /// The solver's search. A short win is shown against one longest defence.
    Search,
    /// The budget ended before the result was proved, so they give a [guess](Explanation::guess).
    Unproven,
}

impl Basis {
    /// The name in JSON and Python, such as `plan`.
    pub fn name(self) -> &'static str {
        ["proof", "plan", "search", "unproven"][self as usize]
    }
}

/// The simplest true reasons for the value of a position, or of a move in it.
///
/// ```
/// use fourline::{Analyzer, Budget, Position, ReasonKind};
///
/// let position: Position = "4455".parse()?;
/// let explanation = Analyzer::new(16)?.within(&Budget::default()).explain(&position);
/// assert_eq!(explanation.reasons()[0].kind(), ReasonKind::DoubleThreat);
/// assert_eq!(
///     explanation.to_string(),
///     "X wins in 2 moves. After c1, X threatens b1 and f1, and O can block only one."
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    state: State,
    choice: Option<usize>,
    bounds: Bounds,
    reasons: Vec<Reason>,
    plan: Option<Plan>,
    better: Option<Box<Explanation>>,
    guess: Option<Estimate>,
    rival: Option<Rival>,
    /// What the position scores.
    best: Bounds,
    hides_better: bool,
}

impl Explanation {
    fn new(state: State, choice: Option<usize>, bounds: Bounds, reasons: Vec<Reason>) -> Explanation {
        let (plan, better, guess, rival) = (None, None, None, None);
        Explanation { state, choice, bounds, reasons, plan, better, guess, rival, best: bounds, hides_better: false }
    }

    /// The position.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The move that is explained, if it is not the position itself.
    pub fn choice(&self) -> Option<usize> {
        self.choice
    }

    /// What the position or the move scores, for the side to move.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// One or more reasons. The last is the one that decides the game; any before it are about the next move.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }

    /// The winner's plan, where there is no nearer reason and the last one covers only one defence of many.
    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    /// If the move is a [mistake or a blunder](crate::Grade), or misses a short win or gives up a threat, the explanation of a best one.
    pub fn better(&self) -> Option<&Explanation> {
        self.better.as_deref()
    }

    /// If the result is not proved, the engine's guess: at the move that is explained, or else at the one that looks best.
    pub fn guess(&self) -> Option<Estimate> {
        self.guess
    }

    /// The same explanation with no word of a better move, for someone who is still looking for it.
    #[must_use]
    pub fn without_better(self) -> Explanation {
        Explanation { better: None, rival: None, hides_better: true, ..self }
    }

    /// The same explanation with no word of any other move, for a move that does all that was asked.
    #[doc(hidden)]
    #[must_use]
    pub fn by_itself(self) -> Explanation {
        Explanation { best: Bounds::ANY, better: None, rival: None, ..self }
    }

    /// A best reply to the move that is explained, if one is known.
    #[doc(hidden)]
    pub fn reply(&self) -> Option<usize> {
        self.way().first().copied()
    }

    /// Whether the words give a proof or a plan.
    pub fn basis(&self) -> Basis {
        let reason = self.deciding();
        let is_draw = self.bounds.wdl() == Some(Wdl::Draw);
        let leaves_out_a_defence = |(before, _): (State, usize)| {
            let side = before.side_to_move();
            let has_choice = before.safe_moves().count() > 1;
            has_choice && (is_draw || side != reason.player)
        };
        let mut best_play = self.played(&reason.line).skip(usize::from(self.choice.is_some()));
        match reason.kind {
            ReasonKind::Unproven => Basis::Unproven,
            _ if self.plan.is_some() => Basis::Plan,
            ReasonKind::OnlySearch => Basis::Search,
            _ if best_play.any(leaves_out_a_defence) => Basis::Search,
            _ => Basis::Proof,
        }
    }

    /// How many moves the winner needs, if that is five at most. The words then show them.
    pub fn short_win(&self) -> Option<u32> {
        short_win(self.bounds, &self.state)
    }

    fn deciding(&self) -> &Reason {
        &self.reasons[self.reasons.len() - 1]
    }

    /// The reason of this kind about the next move, if there is one.
    fn remark(&self, kind: ReasonKind) -> Option<&Reason> {
        self.reasons[..self.reasons.len() - 1].iter().find(|reason| reason.kind == kind)
    }

    /// The moves from after the explained one to where the deciding reason holds.
    fn way(&self) -> Vec<usize> {
        let reason = self.deciding();
        reason.line.iter().chain(&reason.moves).skip(usize::from(self.choice.is_some())).copied().collect()
    }

    /// Each of `moves` with the state before it.
    fn played<'a>(&self, moves: impl IntoIterator<Item = &'a usize>) -> impl Iterator<Item = (State, usize)> {
        moves
            .into_iter()
            .scan(self.state, |state, &choice| Some((std::mem::replace(state, state.play(choice).ok()?), choice)))
    }
}
