//! The sentences that each theme has about a move. Each is given only where it is true.

use fourline_core::{
    Analysis, Cell, Explanation, Game, MoveError, Player, Reason, ReasonKind, State, Wdl, Writer, threat_above,
};

use crate::finder::reaches;

/// A move that a person has tried, with the writer that has named it.
pub(super) struct Try<'a> {
    before: State,
    after: State,
    cell: Cell,
    /// The cell of the opponent's last move, if there has been one.
    last: Option<Cell>,
    mover: Player,
    player: &'a str,
    opponent: &'a str,
    pub writer: Writer<'a>,
}

impl<'a> Try<'a> {
    pub fn new(game: &Game, choice: usize, names: [&'a str; 2]) -> Result<Try<'a>, MoveError> {
        let before = *game.state();
        let after = before.play(choice)?;
        let mover = before.side_to_move();
        let mut writer = Writer::new(before, names);
        writer.play(choice);
        let last = game.played().next_back().map(|(state, last)| state.cell_of(last));
        let (player, opponent) = (writer.name(mover), writer.name(mover.opponent()));
        Ok(Try { before, after, cell: before.cell_of(choice), last, mover, player, opponent, writer })
    }

    /// Whether it misses a win at once, or allows one.
    pub fn is_oversight(&self) -> bool {
        let can_win = |state: &State| state.winning_moves(state.side_to_move()).next().is_some();
        can_win(&self.before) || can_win(&self.after)
    }

    /// The cell on top of the opponent's last disc, if the column has room.
    fn on_top(&self) -> Option<Cell> {
        self.before.landing_cell(self.last?.column)
    }

    pub fn too_few_threats(&mut self, advice: &str) -> Vec<String> {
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

    pub fn below_own_threat(&mut self) -> Option<Vec<String>> {
        let Try { cell, player, opponent, .. } = *self;
        threat_above(&self.before, cell, self.mover).map(|above| {
            let threat = self.writer.threat(above, self.mover);
            vec![
                format!("{cell} is just below {player}'s own threat, so {opponent} can block it on {threat}."),
                format!("Leave {cell} for {opponent} to play."),
            ]
        })
    }

    pub fn leaves_a_safe_move(&mut self, explanation: &Explanation) -> Option<Vec<String>> {
        let reply = explanation.reply().filter(|&reply| self.after.safe_moves().any(|safe| safe == reply))?;
        let reply = self.writer.play(reply);
        let Try { cell, opponent, .. } = *self;
        Some(vec![
            format!("After {cell}, {opponent} still has a safe move: {reply}."),
            format!("Look for a move that leaves {opponent} with none."),
        ])
    }

    /// Only where playing on top does win, and the opponent can punish the move by taking a cell that it would have kept.
    pub fn not_on_top(&mut self, analysis: &mut Analysis) -> Option<Vec<String>> {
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
        let outcome = match threat {
            Some(threat) => {
                let name = self.writer.threat(threat, mover.opponent());
                if punished.landing_cell(threat.column) == Some(threat)
                    && let Some(above) = threat_above(&punished, threat, mover)
                {
                    let own = self.writer.key(above, mover);
                    format!("That threatens {name}: {player} must block there, and {opponent} takes {own}.")
                } else {
                    format!("Then {opponent} has a threat on {name}, and {player} can no longer force a win.")
                }
            }
            None => format!("Then {player} can no longer force a win."),
        };
        let loss = format!("so {opponent} takes {reply}, which would have been {player}'s");
        Some(vec![format!("{cell} is not on top of {opponent}'s last disc, {loss}."), outcome])
    }

    fn is_last_column(&self) -> bool {
        self.before.legal_moves().count() == 1
    }

    /// Whether the move only uses up a cell, on top of the opponent's last one.
    fn only_replies(&self) -> bool {
        let is_quiet = |state: &State| state.winning_moves(state.side_to_move().opponent()).next().is_none();
        self.on_top() == Some(self.cell) && is_quiet(&self.before) && is_quiet(&self.after)
    }

    /// The end of a game that was played out: the move takes the cell of a threat, on one of the mover's own rows.
    pub fn gets_the_cell(&mut self) -> Option<Vec<String>> {
        let Try { cell, mover, player, opponent, .. } = *self;
        let (parity, owner) = row_of(cell);
        let is_own = self.before.threats(mover).contains(&cell);
        let is_block = self.is_last_column() && self.before.threats(mover.opponent()).contains(&cell);
        (owner == mover && (is_own || is_block)).then(|| {
            self.writer.threat(cell, if is_own { mover } else { mover.opponent() });
            let deed = if is_own { format!("completes {player}'s line") } else { format!("blocks {opponent}'s line") };
            let order = if mover == Player::First { "first" } else { "second" };
            let moral = format!("Row {} is {parity}, so it went to {player}, who plays {order}.", cell.row + 1);
            vec![format!("{cell} {deed}."), moral]
        })
    }

    /// A move on the way there.
    pub fn keeps_its_rows(&self) -> Option<Vec<String>> {
        let Try { cell, player, opponent, .. } = *self;
        if self.is_last_column() {
            return Some(vec![format!("{player} gets {cell}, and {opponent} must take the cell above it.")]);
        }
        let result = match self.after.safe_moves().next() {
            Some(_) => format!("{opponent} must use up another safe move"),
            None => format!("{opponent} has no safe move left"),
        };
        self.only_replies().then(|| vec![format!("{cell} is on top of {opponent}'s last disc, and now {result}.")])
    }

    pub fn hint_about_rows(&self) -> Option<String> {
        let threat_of = |side| self.before.threats(side).into_iter().find(|&cell| row_of(cell).1 == self.mover);
        let opponents = threat_of(self.mover.opponent()).filter(|_| self.is_last_column());
        let own = threat_of(self.mover).map(|cell| ("Your", cell));
        let (whose, threat) = own.or(opponents.map(|cell| ("Your opponent's", cell)))?;
        let advice = match self.before.legal_moves().count() {
            _ if threat == self.cell => "You can take that cell now.".to_owned(),
            1 => "Only one column is left: count up it, and see who gets that cell.".to_owned(),
            columns if self.only_replies() => format!(
                "With {columns} columns left, play on top of each new disc until your opponent must play below that threat."
            ),
            _ => return None,
        };
        Some(format!("{whose} threat is on row {}, an {} row. {advice}", threat.row + 1, row_of(threat).0))
    }
}

/// Whether a cell's row is odd or even, as players count, and who gets such rows in the last column of 7x6.
fn row_of(cell: Cell) -> (&'static str, Player) {
    if cell.row.is_multiple_of(2) { ("odd", Player::First) } else { ("even", Player::Second) }
}
