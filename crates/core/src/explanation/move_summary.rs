//! The first answer about a move. It begins with the simplest true thing that tells the move from a better or a worse one.

use super::passage::{Passage, Picture, Writer, count_of_moves, listed, sentence};
use super::purpose::Purpose;
use super::summary::fits;
use super::{Explanation, Reason, ReasonKind, short_win};
use crate::analysis::Grade;
use crate::score::Wdl;

/// What may be said against a move and for one, the nearest first.
const AGAINST: [ReasonKind; 3] = [ReasonKind::ThreatGivenUp, ReasonKind::ThreatAllowed, ReasonKind::CellGivenAway];
const IN_FAVOUR: [ReasonKind; 5] = [
    ReasonKind::ForcedBlock,
    ReasonKind::OnlySafeMove,
    ReasonKind::StoppedDoubleThreat,
    ReasonKind::OnlyDefence,
    ReasonKind::ThreatMade,
];

impl Explanation {
    /// Whether the words are to say what is wrong with the move. Being a little worse is enough if that has a plain
    /// cause, or for someone who is looking for a better move.
    pub(super) fn has_fault(&self) -> bool {
        let grade = Grade::of(self.bounds, self.best, self.state.empty_cells());
        matches!(grade, Grade::Mistake | Grade::Blunder)
            || self.missed_short_win().is_some()
            || (grade == Grade::Slower && (self.hides_better || self.remark(ReasonKind::ThreatGivenUp).is_some()))
    }

    /// The length of the short win that the mover had, if the move wins later or not at all.
    fn missed_short_win(&self) -> Option<u32> {
        short_win(self.best, &self.state).filter(|_| self.best.lower > self.bounds.upper.max(0))
    }

    pub(super) fn nearest_remark(&self) -> Option<&Reason> {
        let kinds = if self.has_fault() { &AGAINST[..] } else { &IN_FAVOUR[..] };
        kinds.iter().find_map(|&kind| self.remark(kind))
    }

    /// The same, unless a short win follows and the move was not forced.
    pub(super) fn leading_remark(&self) -> Option<&Reason> {
        let is_forced = |remark: &&Reason| matches!(remark.kind, ReasonKind::ForcedBlock | ReasonKind::OnlySafeMove);
        self.nearest_remark().filter(|remark| self.short_win().is_none() || is_forced(remark))
    }

    /// Whether something nearer than a plan explains the move.
    pub(super) fn has_near_reason(&self) -> bool {
        self.short_win().or(self.missed_short_win()).is_some() || self.nearest_remark().is_some()
    }

    pub(super) fn move_summary(&self, choice: usize, names: [&str; 2]) -> Passage {
        let mut writer = Writer::new(self.state, names);
        let played = writer.play(choice);
        let clauses =
            if self.has_fault() { self.faults(&played, &mut writer) } else { self.merits(&played, &mut writer) };
        let mut sentences: Vec<String> = clauses.iter().map(|clause| sentence(clause)).collect();
        let pictures = vec![writer.into_picture()];
        let better = |has_cause| {
            let mut writer = Writer::new(self.state, names);
            let clause = self.better()?.as_the_better_move(has_cause, &mut writer);
            Some((sentence(&clause), writer.into_picture()))
        };
        let passage = |sentences: &[String], better: Option<(String, Picture)>| {
            let mut passage = Passage { sentences: sentences.to_vec(), pictures: pictures.clone() };
            let (sentence, picture) = better.unzip();
            passage.sentences.extend(sentence);
            passage.pictures.extend(picture);
            passage
        };
        // The later clauses matter less, and the better move's name matters more than its cause.
        while sentences.len() > 1 && !fits(&passage(&sentences, better(false)).sentences) {
            sentences.pop();
        }
        let full = passage(&sentences, better(true));
        if fits(&full.sentences) { full } else { passage(&sentences, better(false)) }
    }

    /// One sentence on the move, with no word of how the game goes on.
    #[doc(hidden)]
    pub fn what_it_does(&self, names: [&str; 2]) -> Passage {
        let mut writer = Writer::new(self.state, names);
        let said = self.choice.map(|choice| {
            let played = writer.play(choice);
            let purpose = Purpose::of(&self.state, choice);
            // A threat that must be blocked is plainer than these.
            let is_nearer = |it: &&Reason| {
                !matches!(
                    (it.kind, &purpose),
                    (ReasonKind::ThreatMade | ReasonKind::OnlyDefence, Purpose::Threatens(_))
                )
            };
            match self.nearest_remark().filter(is_nearer) {
                Some(remark) => format!("{played} {}.", writer.deed(remark)),
                None => format!("{played} {}.", purpose.words(self.state.side_to_move(), &mut writer)),
            }
        });
        writer.into_passage(Vec::from_iter(said))
    }

    /// The clauses about a mistake.
    fn faults(&self, played: &str, writer: &mut Writer) -> Vec<String> {
        let loss = self.short_win().filter(|_| self.bounds.upper < 0);
        if let Some(missed) = self.missed_short_win().filter(|&missed| loss.is_none_or(|loss| missed <= loss)) {
            let miss = format!("{played} {}", self.missed_win(missed, writer));
            let instead = self.short_win().map(|moves| match loss {
                Some(_) => format!("it also {}", self.short_loss(moves, writer)),
                None => format!(
                    "{played} does win too, but only in {}: {}",
                    count_of_moves(moves),
                    listed(self.cause(writer))
                ),
            });
            return std::iter::once(miss).chain(instead).collect();
        }
        if let Some(loss) = loss {
            return vec![format!("{played} {}", self.short_loss(loss, writer))];
        }
        let cost = match self.best.wdl() {
            Some(Wdl::Loss) => "loses sooner than need be".to_owned(),
            _ if self.bounds.lower > 0 => "still wins, but there is a faster win".to_owned(),
            result => format!("throws away the {}", listed(result)),
        };
        if let Some(remark) = self.nearest_remark() {
            return vec![format!("{played} {}", writer.deed(remark)), format!("that {cost}")];
        }
        let cause = self.cause(writer);
        if cause.is_some() || self.bounds.lower > 0 {
            return std::iter::once(format!("{played} {cost}")).chain(cause).collect();
        }
        let opponent = self.state.side_to_move().opponent();
        let outlook = if self.bounds.upper < 0 { "force a win" } else { "hold a draw" };
        let reply = self.reply().map(|reply| {
            let purpose = Purpose::of(&writer.state, reply);
            format!(" by playing {}, which {}", writer.play(reply), purpose.words(opponent, writer))
        });
        vec![format!("{played} {cost}"), format!("{} can {outlook}{}", writer.name(opponent), listed(reply))]
    }

    pub(super) fn missed_win(&self, moves: u32, writer: &mut Writer) -> String {
        let mover = self.state.side_to_move();
        match self.remark(ReasonKind::MissedWin) {
            Some(missed) if self.hides_better => {
                writer.discs_behind(missed.cells[0], mover);
                format!("misses a win: {} has a line that one more disc would complete", writer.name(mover))
            }
            Some(missed) => writer.deed(missed),
            None if self.bounds.lower > 0 => {
                format!("still wins, but misses a win in {}, which is faster", count_of_moves(moves))
            }
            None => format!("misses a win in {}", count_of_moves(moves)),
        }
    }

    fn short_loss(&self, moves: u32, writer: &mut Writer) -> String {
        if moves == 1 {
            return writer.deed(self.deciding());
        }
        let opponent = writer.name(self.state.side_to_move().opponent());
        format!("lets {opponent} win in {}: {}", count_of_moves(moves), listed(self.cause(writer)))
    }

    /// The clauses about a move that is no mistake.
    fn merits(&self, played: &str, writer: &mut Writer) -> Vec<String> {
        let mover = self.state.side_to_move();
        let (player, opponent) = (writer.name(mover), writer.name(mover.opponent()));
        let is_win = self.bounds.lower > 0;
        let mut clauses =
            Vec::from_iter(self.leading_remark().map(|remark| format!("{played} {}", writer.deed(remark))));
        let subject = if clauses.is_empty() { played } else { "it" };
        match self.short_win() {
            Some(1) if is_win => {
                writer.statement(self.deciding());
                clauses.push(format!("{played} completes a line, so {player} wins"));
            }
            Some(1) => clauses.push(format!("{subject} {}", writer.deed(self.deciding()))),
            Some(moves) => {
                let result =
                    if is_win { format!("{subject} wins") } else { format!("after {subject}, {opponent} wins") };
                clauses.push(format!("{result} in {}: {}", count_of_moves(moves), listed(self.cause(writer))));
            }
            None => {
                let purpose = self.choice.map(|choice| Purpose::of(&self.state, choice));
                let cause = self.cause(writer);
                if let Some(purpose) = purpose.filter(|_| clauses.is_empty() && cause.is_none()) {
                    clauses.push(format!("{played} {}", purpose.words(mover, writer)));
                }
                let subject = if clauses.is_empty() { played } else { "it" };
                clauses.push(match self.bounds.wdl() {
                    Some(Wdl::Win) => format!("{subject} keeps the win"),
                    Some(Wdl::Draw) if self.best.upper == 0 => format!("{subject} holds the draw"),
                    Some(Wdl::Draw) => format!("{subject} leads to a draw"),
                    Some(Wdl::Loss) => format!("after {subject}, {opponent} can force a win"),
                    None => "the result could not be proved in time".to_owned(),
                });
                clauses.extend(cause);
            }
        }
        clauses.extend((self.best.upper < 0).then(|| format!("no move saves {player}")));
        clauses
    }

    /// What a best move achieves.
    fn as_the_better_move(&self, has_cause: bool, writer: &mut Writer) -> String {
        let played = listed(self.choice.map(|choice| writer.play(choice)));
        let result = match (self.bounds.wdl(), self.short_win()) {
            (Some(Wdl::Win), Some(1)) => "wins at once".to_owned(),
            (Some(Wdl::Win), Some(moves)) => format!("wins in {}", count_of_moves(moves)),
            (Some(Wdl::Win), None) => "keeps the win".to_owned(),
            (Some(Wdl::Draw), _) => "holds the draw".to_owned(),
            _ => "holds out longer".to_owned(),
        };
        let is_block = self.remark(ReasonKind::ForcedBlock).is_some();
        let verdict = format!("{played} {}{result}", if is_block { "blocks, and " } else { "" });
        let is_good = self.bounds.lower >= 0 && writer.state.outcome().is_none();
        // A short win is marked on the board even where the words have no room for it.
        let is_short_win = is_good && self.short_win().is_some();
        let cause = match self.nearest_remark().filter(|_| !is_block) {
            _ if is_short_win => self.cause(writer),
            _ if !has_cause => None,
            Some(remark) => Some(format!("it {}", writer.deed(remark))),
            None => is_good.then(|| self.cause(writer)).flatten(),
        };
        cause.filter(|_| has_cause).map_or(verdict.clone(), |cause| format!("{verdict}: {cause}"))
    }
}
