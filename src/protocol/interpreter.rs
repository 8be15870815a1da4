//! Runs commands, one at a time.

use std::io;

use fourline_core::clock::Instant;
use fourline_core::text::{Conventions, quoted};

use super::command::{Command, HELP, Query};
use super::go::Go;
use super::inbox::{Inbox, Request};
use super::info::InfoStyle;
use super::perft::perft_report;
use super::{Dialect, Setup, advice, options};
use crate::classic::{ForbiddenTable, pattern_score};
use crate::{
    Bounds, Budget, Game, Limits, Notation, Outcome, ParseError, Player, Position, Question, SearchReport, State,
    StopToken, view,
};

/// Why a command gave no reply.
enum NoReply {
    Refused(String),
    Output(io::Error),
}

impl From<String> for NoReply {
    fn from(cause: String) -> NoReply {
        NoReply::Refused(cause)
    }
}

impl From<io::Error> for NoReply {
    fn from(error: io::Error) -> NoReply {
        NoReply::Output(error)
    }
}

pub(super) struct Interpreter<'a, 'b> {
    setup: &'a mut Setup,
    inbox: &'a Inbox<'b>,
    /// When the latest search ended, or the latest `isready` was answered.
    free_since: Instant,
}

impl<'a, 'b> Interpreter<'a, 'b> {
    pub fn new(setup: &'a mut Setup, inbox: &'a Inbox<'b>) -> Self {
        Interpreter { setup, inbox, free_since: Instant::now() }
    }

    pub fn run(&mut self) -> io::Result<()> {
        let _attending = self.inbox.attend();
        while let Some(request) = self.inbox.next().filter(|request| !matches!(request.command, Command::Quit))
            && self.setup.closer.admits(&request.stop)
        {
            match self.execute(request) {
                Ok(None) => {}
                Ok(Some(reply)) => self.inbox.output.send(reply)?,
                Err(NoReply::Refused(cause)) => self.inbox.output.error(cause)?,
                Err(NoReply::Output(error)) => return Err(error),
            }
        }
        Ok(())
    }

    fn execute(&mut self, Request { command, stop, read_at, .. }: Request) -> Result<Option<String>, NoReply> {
        if let Some(complaint) = self.complaint_before(&command) {
            self.inbox.output.error(complaint)?;
        }
        let numbering = self.setup.dialect.numbering();
        Ok(Some(match command {
            Command::Handshake(dialect) => self.handshake(dialect),
            Command::IsReady => {
                self.setup.engine.prepare(self.state().map_or(self.setup.rules, |state| state.rules()));
                self.free_since = Instant::now();
                "readyok".to_owned()
            }
            // A search that waited behind another, or for the tables' memory, has its time counted from the end of that.
            Command::Go(go) => self.go(&go, read_at.max(self.free_since), &stop)?,
            Command::Solve => self.exactly(&stop, Self::solve)?,
            Command::Analyze => self.exactly(&stop, Self::analyze)?,
            Command::Why(word) => {
                let state = self.state()?;
                let read = |word: String| {
                    state.read_move(&word, numbering).map_err(|cause| format!("why {}: {cause}", quoted(&word)))
                };
                let choice = word.map(read).transpose()?.map(|(choice, _)| choice);
                self.exactly(&stop, |this, state, stop| advice::why(this.setup.engine.analyzer(), state, choice, stop))?
            }
            Command::Values(time) => self.exactly(&stop, |this, state, stop| {
                let notation = this.notation(state);
                let output = &this.inbox.output;
                advice::values(this.setup.engine.analyzer(), state, time, notation, output, stop)
            })?,
            Command::Review => self.exactly(&stop, |this, state, stop| {
                let notation = this.notation(state);
                advice::review(this.setup.engine.analyzer(), this.setup.game.as_ref()?, notation, stop)
            })?,
            Command::Perft(depth) => {
                self.exactly(&stop, |this, state, stop| perft_report(state, depth, this.notation(state), stop))?
            }
            Command::Query(query) => format!("response {}", self.answer(query)),
            Command::Eval => format!("eval {}", pattern_score(&self.position()?)),
            Command::Forbidden => {
                let position = self.position()?;
                let table = ForbiddenTable::new(&position);
                let columns = 0..position.size().width();
                format!(
                    "forbidden {}",
                    columns
                        .map(|column| table.mark(column).map_or("full".to_owned(), |mark| mark.to_string()))
                        .collect::<Vec<_>>()
                        .join(" ")
                )
            }
            Command::Display => {
                let state = self.state()?;
                format!("{}fen {}", state.plain_diagram(numbering), state.fen_for(state.rules()))
            }
            Command::Help => HELP.to_owned(),
            Command::Bad(cause) => return Err(cause.into()),
            silent => return Ok(self.change(silent).map(|()| None)?),
        }))
    }

    /// What is wrong with the options, for a command that uses them and must be answered all the same.
    fn complaint_before(&mut self, command: &Command) -> Option<String> {
        let conflict = self.setup.rule_options.rules().err();
        match command {
            Command::Query(_) => conflict,
            Command::IsReady | Command::Go(_) => conflict.or_else(|| self.setup.take_book_complaint()),
            Command::Solve | Command::Analyze | Command::Values(_) | Command::Why(_) | Command::Review => {
                self.setup.take_book_complaint()
            }
            _ => None,
        }
    }

    /// Runs a command that has no reply.
    fn change(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::NewGame => {
                self.setup.engine.new_game();
                self.setup.start_game();
            }
            Command::SetOption { name, value } => options::set(self.setup, &name, &value)?,
            Command::Position(text) => {
                self.setup.game = None;
                self.setup.rule_options.rules()?;
                self.setup.game = Some(self.allowed(self.read_position(&text?)?)?);
            }
            Command::Moves(text) => {
                let mut game = self.setup.game.clone().ok_or_else(|| self.setup.why_no_game())?;
                game.play_text(&text, self.setup.dialect.numbering()).map_err(|error| error.to_string())?;
                self.setup.game = Some(self.allowed(game)?);
            }
            Command::Undo(plies) => {
                let Some(game) = &mut self.setup.game else { return Err(self.setup.why_no_game()) };
                let played = game.moves().len();
                game.truncate(
                    played
                        .checked_sub(plies)
                        .ok_or_else(|| format!("cannot undo {plies}: the number of moves played is {played}"))?,
                );
            }
            Command::Debug(is_on) => self.inbox.output.set_debug(is_on),
            _ => {}
        }
        Ok(())
    }

    fn read_position(&self, text: &str) -> Result<Game, String> {
        let game = if self.setup.dialect == Dialect::Cfp && text.bytes().all(|byte| byte.is_ascii_digit()) {
            State::from_cell_string(self.setup.rules, text).map(Game::from_state)
        } else {
            Game::read(
                text,
                &Conventions { numbering: self.setup.dialect.numbering(), ..Conventions::plain(self.setup.rules) },
            )
        };
        game.map_err(|error| error.to_string())
    }

    fn allowed(&self, game: Game) -> Result<Game, String> {
        let is_allowed = !game.is_swapped() || self.setup.engine.has_swap_rule();
        is_allowed.then_some(game).ok_or_else(|| "the move swap needs the option Swap".to_owned())
    }

    /// Who has the discs of `side`. Clocks and queries go by the players, who change sides in a swap.
    fn player_of(&self, side: Player) -> Player {
        self.setup.game.as_ref().map_or(side, |game| game.player_of(side))
    }

    fn state(&self) -> Result<State, String> {
        Ok(*self.setup.game.as_ref().ok_or_else(|| self.setup.why_no_game())?.state())
    }

    fn position(&self) -> Result<Position, String> {
        Ok(self.state()?.position().ok_or("that command is for Connect Four only")?)
    }

    fn notation(&self, state: &State) -> Notation {
        let usual = self.setup.dialect.notation(state.rules());
        let is_cfp = self.setup.dialect == Dialect::Cfp;
        self.setup.notation.filter(|&chosen| !(is_cfp && chosen == Notation::Digit)).unwrap_or(usual)
    }

    fn handshake(&mut self, dialect: Dialect) -> String {
        self.setup.dialect = dialect;
        let version = env!("CARGO_PKG_VERSION");
        let options = options::listing(self.setup, dialect).join("\n");
        format!("id name Fourline {version}\nid author the Fourline developers\n{options}\n{}ok", dialect.word())
    }

    fn answer(&self, query: Query) -> String {
        let state = self.state().ok();
        match query {
            Query::FirstPlayersTurn => {
                state.is_none_or(|state| self.player_of(state.side_to_move()) == Player::First).to_string()
            }
            Query::GameOver => state.is_none_or(|state| state.outcome().is_some()).to_string(),
            Query::Result => match state.and_then(|state| state.outcome()) {
                Some(Outcome::Win(side)) => Outcome::Win(self.player_of(side)).word().to_owned(),
                outcome => outcome.map_or("none", Outcome::word).to_owned(),
            },
        }
    }

    fn go(&mut self, go: &Go, start: Instant, stop: &StopToken) -> io::Result<String> {
        let choice = self.inbox.during(|| {
            let mut choice = self.search(go, go.ponders, start, stop)?;
            if go.ponders {
                let Some(hit) = self.inbox.ponder_hit() else { return Ok(choice) };
                // What was found is still in the tables.
                let stop = if go.is_infinite { stop } else { &hit.stop };
                if !self.setup.closer.admits(stop) {
                    return Ok(choice);
                }
                choice = self.search(go, false, hit.read_at, stop)?;
            }
            if go.holds_answer {
                self.inbox.hold();
            }
            io::Result::Ok(choice)
        })??;
        self.free_since = Instant::now();
        Ok(format!("bestmove {}", choice.as_deref().unwrap_or("0000")))
    }

    /// Gives what follows `bestmove`.
    fn search(&mut self, go: &Go, is_pondering: bool, start: Instant, stop: &StopToken) -> io::Result<Option<String>> {
        let Ok(state) = self.state() else { return Ok(None) };
        let mut limits =
            if is_pondering { Limits::default().infinite() } else { go.limits(self.player_of(state.side_to_move())) };
        let mut fault = go.fault.clone();
        let read_move = |word: &String| {
            let complain =
                |cause: &ParseError| _ = fault.get_or_insert_with(|| format!("searchmoves {}: {cause}", quoted(word)));
            state.read_move(word, self.setup.dialect.numbering()).inspect_err(complain).ok().map(|(choice, _)| choice)
        };
        if let Some(words) = &go.search_moves {
            limits = limits.search_moves(words.iter().filter_map(read_move));
        }
        fault.filter(|_| is_pondering == go.ponders).map_or(Ok(()), |fault| self.inbox.output.error(fault))?;
        self.inbox.output.debug(format_args!("searching {} with {limits:?}", state.fen()))?;

        let notation = self.notation(&state);
        let style = InfoStyle {
            state: &state,
            dialect: self.setup.dialect,
            notation,
            numbers_lines: self.setup.engine.lines() > 1,
        };
        let mut written = Ok(());
        let report = self.setup.engine.search(state, &limits.elapsed(start.elapsed()), stop, |report| {
            if let Err(error) = self.inbox.output.send(style.lines(&view::SearchReport::new(report), start.elapsed())) {
                written = Err(error);
                stop.stop();
            }
        });
        let shown = if self.setup.ponders && self.setup.dialect.names_expected_reply() { 2 } else { 1 };
        let write = |moves: &[usize]| state.write_moves(&moves[..moves.len().min(shown)], notation).join(" ponder ");
        let may_swap = self.setup.engine.has_swap_rule()
            && go.search_moves.is_none()
            && self.setup.game.as_ref().is_some_and(Game::can_swap);
        let answer = |report: SearchReport| {
            if may_swap && report.favours_swap() { Game::SWAP.to_owned() } else { write(report.lines()[0].moves()) }
        };
        written.map(|()| report.map(answer))
    }

    /// Runs a command that gives an exact answer, or none if it is stopped.
    fn exactly(
        &mut self,
        stop: &StopToken,
        work: impl FnOnce(&mut Self, &State, &StopToken) -> Option<String>,
    ) -> Result<String, NoReply> {
        let state = self.state()?;
        let reply = self.inbox.during(|| work(self, &state, stop))?;
        self.free_since = Instant::now();
        Ok(reply.unwrap_or_else(|| "info string stopped before there was an answer".to_owned()))
    }

    fn solve(&mut self, state: &State, stop: &StopToken) -> Option<String> {
        let mut analysis = self.setup.engine.analyzer().within(&Budget::default().stop_token(stop));
        Some(format!("score {}", analysis.bounds(state, Question::SCORE).exact()?))
    }

    fn analyze(&mut self, state: &State, stop: &StopToken) -> Option<String> {
        let write =
            |bounds: &Option<Bounds>| bounds.map_or(Some("-".to_owned()), |bounds| Some(bounds.exact()?.to_string()));
        let mut analysis = self.setup.engine.analyzer().within(&Budget::default().stop_token(stop));
        let mut scores = None::<Vec<String>>;
        analysis.batch_moves(&[state], Question::SCORE, |_, _, moves| scores = moves.iter().map(write).collect());
        Some(format!("scores {}", scores?.join(" ")))
    }
}
