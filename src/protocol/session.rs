//! Runs commands, one at a time.

use std::io;
use std::time::Instant;

use super::command::{Command, HELP, Query};
use super::go::Go;
use super::inbox::{Inbox, Request};
use super::info::InfoStyle;
use super::{Dialect, Output, options};
use crate::board::{BoardSize, Position};
use crate::engine::Engine;
use crate::game::{Bounds, Budget, Outcome, Player, StopToken};
use crate::search::{ForbiddenTable, Mark, pattern_score};
use crate::state::{History, Notation, Rules, State, perft_report, quoted};

/// Why a command gave no reply.
enum Failure {
    Refused(String),
    Output(io::Error),
}

impl From<String> for Failure {
    fn from(cause: String) -> Failure {
        Failure::Refused(cause)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

pub(super) struct Session {
    pub engine: Engine,
    /// What `startpos` means.
    pub rules: Rules,
    /// The Connect Four board, kept while tic-tac-toe is played.
    pub board: BoardSize,
    /// `None` follows the dialect.
    pub notation: Option<Notation>,
    dialect: Dialect,
    /// `None` after a refused position.
    history: Option<History>,
    output: Output,
    last_search_end: Instant,
}

const NO_POSITION: &str = "there is no position, because the last one was refused";

impl Session {
    pub fn new(engine: Engine, rules: Rules, output: Output) -> Session {
        let board = rules.board();
        let history = Some(History::new(rules.start()));
        Session {
            engine,
            rules,
            board,
            notation: None,
            dialect: Dialect::Plain,
            history,
            output,
            last_search_end: Instant::now(),
        }
    }

    pub fn set_rules(&mut self, rules: Rules) {
        self.rules = rules;
        self.history = Some(History::new(rules.start()));
    }

    pub fn run(&mut self, inbox: &Inbox) -> io::Result<()> {
        while let Some(request) = inbox.next().filter(|request| !matches!(request.command, Command::Quit)) {
            match self.execute(request, inbox) {
                Ok(None) => {}
                Ok(Some(reply)) => self.output.send(reply)?,
                Err(Failure::Refused(cause)) => self.output.error(cause)?,
                Err(Failure::Output(error)) => return Err(error),
            }
        }
        Ok(())
    }

    fn execute(
        &mut self,
        Request { command, stop, read_at, .. }: Request,
        inbox: &Inbox,
    ) -> Result<Option<String>, Failure> {
        let numbering = self.dialect.numbering();
        Ok(Some(match command {
            Command::Handshake(dialect) => self.handshake(dialect),
            Command::IsReady => {
                self.engine.prepare(&Budget::default());
                self.position()
                    .iter()
                    .for_each(|position| self.engine.oracle.solver.forget_other_boards(position.size()));
                "readyok".to_owned()
            }
            // A search that waited behind another has its time counted from the end of that one.
            Command::Go(go) => self.go(&go, read_at.max(self.last_search_end), &stop, inbox)?,
            Command::Solve => self.exactly(inbox, &stop, Session::solve)?,
            Command::Analyze => self.exactly(inbox, &stop, Session::analyze)?,
            Command::Perft(depth) => self.exactly(inbox, &stop, |session, state, budget| {
                perft_report(state, depth, session.notation(state), &budget.stop)
            })?,
            Command::Query(query) => format!("response {}", self.answer(query)),
            Command::Eval => format!("eval {}", pattern_score(&self.position()?)),
            Command::Forbidden => {
                let position = self.position()?;
                let (table, columns) = (ForbiddenTable::new(&position), 0..position.size().width());
                format!(
                    "forbidden {}",
                    columns.map(|column| table.mark(column).map_or("full", Mark::word)).collect::<Vec<_>>().join(" ")
                )
            }
            Command::Display => {
                let state = self.state()?;
                format!("{}fen {}", state.plain_diagram(numbering), state.fen())
            }
            Command::Help => HELP.to_owned(),
            Command::Bad(cause) => return Err(cause.into()),
            silent => return Ok(self.change(silent).map(|()| None)?),
        }))
    }

    /// Runs a command that has no reply.
    fn change(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::NewGame => {
                self.engine.new_game();
                self.set_rules(self.rules);
            }
            Command::SetOption { name, value } => options::set(self, &name, &value)?,
            Command::Position(text) => {
                self.history = None;
                self.history = Some(self.read_position(&text?)?);
            }
            Command::Moves(text) => {
                let history = self.history.as_mut().ok_or(NO_POSITION)?;
                history.play_text(&text, self.dialect.numbering()).map_err(|error| error.0)?;
            }
            Command::Undo(plies) => {
                let history = self.history.as_mut().ok_or(NO_POSITION)?;
                if !history.undo(plies) {
                    return Err(format!(
                        "cannot undo {plies}: the number of moves played is {}",
                        history.played().len()
                    ));
                }
            }
            Command::Debug(is_on) => self.output.set_debug(is_on),
            _ => {}
        }
        Ok(())
    }

    fn read_position(&self, text: &str) -> Result<History, String> {
        let history = if self.dialect == Dialect::Cfp && text.bytes().all(|byte| byte.is_ascii_digit()) {
            State::from_cell_string(self.rules, text).map(History::new)
        } else {
            History::parse(self.rules, text, self.dialect.numbering())
        };
        history.map_err(|error| error.0)
    }

    fn state(&self) -> Result<State, String> {
        Ok(*self.history.as_ref().ok_or(NO_POSITION)?.state())
    }

    fn position(&self) -> Result<Position, String> {
        Ok(self.state()?.position().ok_or("that command is for Connect Four only")?)
    }

    fn notation(&self, state: &State) -> Notation {
        self.notation.unwrap_or(self.dialect.notation(state.rules()))
    }

    fn handshake(&mut self, dialect: Dialect) -> String {
        self.dialect = dialect;
        let (version, options) = (env!("CARGO_PKG_VERSION"), options::listing(self, dialect).join("\n"));
        format!("id name Fourline {version}\nid author the Fourline developers\n{options}\n{}ok", dialect.word())
    }

    fn answer(&self, query: Query) -> String {
        let state = self.state().ok();
        match query {
            Query::FirstPlayersTurn => state.is_none_or(|state| state.side_to_move() == Player::First).to_string(),
            Query::GameOver => state.is_none_or(|state| state.outcome().is_some()).to_string(),
            Query::Result => state.and_then(|state| state.outcome()).map_or("none", Outcome::word).to_owned(),
        }
    }

    fn go(&mut self, go: &Go, start: Instant, stop: &StopToken, inbox: &Inbox) -> io::Result<String> {
        let choice = inbox.during(|| {
            let choice = self.search(go, start, stop)?;
            if go.holds_answer {
                inbox.hold();
            }
            io::Result::Ok(choice)
        })??;
        self.last_search_end = Instant::now();
        Ok(format!("bestmove {}", choice.as_deref().unwrap_or("0000")))
    }

    fn search(&mut self, go: &Go, start: Instant, stop: &StopToken) -> io::Result<Option<String>> {
        let Ok(state) = self.state() else { return Ok(None) };
        let (mut limits, mut fault) = (go.limits(state.side_to_move()), go.fault.clone());
        let read_move = |word: &String| {
            let complain =
                |cause: &String| _ = fault.get_or_insert_with(|| format!("searchmoves {}: {cause}", quoted(word)));
            state.read_move(word, self.dialect.numbering()).inspect_err(complain).ok().map(|(choice, _)| choice)
        };
        limits.moves = go.search_moves.as_ref().map(|words| words.iter().filter_map(read_move).collect());
        fault.map_or(Ok(()), |fault| self.output.error(fault))?;
        self.output.debug(format_args!("searching {} with {limits:?}", state.fen()))?;

        let notation = self.notation(&state);
        let style =
            InfoStyle { state: &state, dialect: self.dialect, notation, numbers_lines: self.engine.settings.lines > 1 };
        let mut written = Ok(());
        let choice = self.engine.choose(&state, &limits, start, stop, &mut |report| {
            if let Err(error) = self.output.send(style.lines(&report, start.elapsed())) {
                written = Err(error);
                stop.stop();
            }
        });
        written.map(|()| choice.map(|choice| state.write_move(choice, notation)))
    }

    /// Runs a command that gives an exact answer, or none if it is stopped.
    fn exactly(
        &mut self,
        inbox: &Inbox,
        stop: &StopToken,
        work: impl FnOnce(&mut Session, &State, &Budget) -> Option<String>,
    ) -> Result<String, Failure> {
        let (state, budget) = (self.state()?, Budget { stop: stop.clone(), ..Budget::default() });
        let reply = inbox.during(|| work(self, &state, &budget))?;
        self.last_search_end = Instant::now();
        Ok(reply.unwrap_or_else(|| "info string stopped before there was an answer".to_owned()))
    }

    fn solve(&mut self, state: &State, budget: &Budget) -> Option<String> {
        Some(format!("score {}", self.engine.oracle.bounds(state, Bounds::ANY, budget).exact()?))
    }

    fn analyze(&mut self, state: &State, budget: &Budget) -> Option<String> {
        let write =
            |bounds: Option<Bounds>| bounds.map_or(Some("-".to_owned()), |bounds| Some(bounds.exact()?.to_string()));
        let scores: Option<Vec<String>> =
            self.engine.oracle.move_bounds(state, budget).into_iter().map(write).collect();
        Some(format!("scores {}", scores?.join(" ")))
    }
}
