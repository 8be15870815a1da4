//! Talks to one engine in its own dialect.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::EngineSpec;
use super::process::{Process, Silence};
use crate::budget::StopToken;
use crate::protocol::Dialect;
use crate::rules::{Game, Notation, Rules};

pub(super) struct Client<'a> {
    pub spec: &'a EngineSpec,
    pub dialect: Dialect,
    pub process: Process,
    /// From `id name`.
    pub name: Option<String>,
    /// The `option` lines of the handshake, after `option name `.
    pub options: Vec<String>,
    /// The errors that the engine reported while its options were set.
    pub complaints: Vec<String>,
    rules: Rules,
}

/// Both clocks as an engine is told them, by player.
#[derive(Clone, Copy, Default)]
pub(super) struct Clocks {
    pub left: [Duration; 2],
    pub increments: [Duration; 2],
    pub moves_to_go: Option<u32>,
}

/// The rest of a line that begins with `word`.
pub(super) fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    line.strip_prefix(word).filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace)).map(str::trim)
}

fn start_process(spec: &EngineSpec, interrupt: &StopToken) -> Result<Process> {
    Process::start(spec, interrupt)
        .with_context(|| format!("cannot start {}", spec.cmd.as_deref().unwrap_or("fourline")))
}

/// The engine's dialect: the one that was given, or else the first handshake that it answers.
pub(super) fn find_dialect(spec: &EngineSpec, interrupt: &StopToken) -> Result<Dialect> {
    // An engine that is slow to start answers the handshakes in order later on, so only the last wait need be long.
    const BETWEEN: Duration = Duration::from_millis(250);
    if let Some(dialect) = spec.dialect() {
        return Ok(dialect);
    }
    let (mut untried, mut silence) = (&Dialect::WITH_HANDSHAKE[..], Silence::Exited);
    // One that exits on a word that it does not know is started again without that word.
    while !untried.is_empty() && silence == Silence::Exited {
        let mut process = start_process(spec, interrupt)?;
        for (index, dialect) in untried.iter().enumerate() {
            let wait = if index + 1 == untried.len() { spec.reply_timeout() } else { BETWEEN };
            let answered = |line: &str| Dialect::named(line.strip_suffix("ok")?);
            match process.send(dialect.word()).and_then(|()| process.wait_for(Instant::now() + wait, answered)) {
                Ok((dialect, _)) => return Ok(dialect),
                Err(cause) => silence = cause,
            }
        }
        untried = &untried[1..];
    }
    bail!("{} gave no handshake to ugi, uci or cfp: {silence}", spec.cmd.as_deref().unwrap_or("fourline"))
}

impl<'a> Client<'a> {
    /// Starts the engine, shakes hands and sets it up for `rules`.
    pub fn start(spec: &'a EngineSpec, dialect: Dialect, rules: Rules, interrupt: &StopToken) -> Result<Client<'a>> {
        let process = start_process(spec, interrupt)?;
        let mut client =
            Client { spec, dialect, process, name: None, options: Vec::new(), complaints: Vec::new(), rules };
        let program = spec.cmd.as_deref().unwrap_or("fourline");
        client.shake_hands().with_context(|| format!("{program} gave no handshake to {}", dialect.word()))?;
        client.configure().with_context(|| format!("{program} did not get ready"))?;
        Ok(client)
    }

    fn shake_hands(&mut self) -> Result<(), Silence> {
        const MAX_OPTIONS: usize = 256;
        self.process.send(self.dialect.word())?;
        let note = |line: &str| {
            if let Some(name) = after_word(line, "id name").filter(|name| !name.is_empty()) {
                self.name = Some(name.chars().take(200).collect());
            }
            self.options.extend(
                after_word(line, "option name").filter(|_| self.options.len() < MAX_OPTIONS).map(str::to_owned),
            );
            (line.strip_suffix("ok") == Some(self.dialect.word())).then_some(())
        };
        self.process.wait_for(Instant::now() + self.spec.reply_timeout(), note).map(drop)
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|line| line.split(" type ").next().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    }

    /// Sets an option that the engine has and the user has not set.
    fn offer_option(&mut self, name: &str, value: &str) -> Result<(), Silence> {
        if self.has_option(name) && !self.spec.sets_option(name) {
            self.process.send(&format!("setoption name {name} value {value}"))?;
        }
        Ok(())
    }

    fn configure(&mut self) -> Result<(), Silence> {
        // A book needs the board first, and a variant may need the file that the user's options name.
        if !self.rules.is_usual_board() {
            self.offer_option("Board", &self.rules.board_name())?;
        }
        if let Some(length) = self.rules.board().unusual_connect() {
            self.offer_option("Connect", &length.to_string())?;
        }
        for (name, value) in &self.spec.options {
            self.process.send(&format!("setoption name {name} value {value}"))?;
        }
        self.offer_option("UCI_Variant", self.rules.game_name())?;
        self.offer_option("UGI_Variant", self.rules.game_name())?;
        let mut complaints = Vec::new();
        self.synchronize(|line| {
            complaints.extend(
                line.strip_prefix("info string error:")
                    .filter(|_| complaints.len() < 8)
                    .map(|cause| cause.trim().to_owned()),
            )
        })?;
        self.complaints = complaints;
        Ok(())
    }

    /// Waits for `readyok`, and shows `observe` the lines before it.
    pub fn synchronize(&mut self, mut observe: impl FnMut(&str)) -> Result<(), Silence> {
        self.process.send("isready")?;
        let is_ready = |line: &str| {
            observe(line);
            (line == "readyok").then_some(())
        };
        self.process.wait_for(Instant::now() + self.spec.reply_timeout(), is_ready).map(drop)
    }

    pub fn new_game(&mut self, seed: Option<u32>) -> Result<(), Silence> {
        if let Some(seed) = seed {
            self.offer_option("Seed", &seed.to_string())?;
        }
        self.process.send(&format!("{}newgame", self.dialect.word()))?;
        self.synchronize(|_| {})
    }

    pub fn notation(&self) -> Notation {
        self.spec.notation().unwrap_or(self.dialect.notation(self.rules))
    }

    pub fn position_command(&self, history: &Game) -> String {
        let start = history.start();
        let knows_start = start.plies() == 0 && (self.rules.is_usual_board() || self.has_option("Board"));
        let start = match self.dialect {
            Dialect::Cfp => return format!("position {}", history.state().cell_string()),
            _ if knows_start => "startpos".to_owned(),
            Dialect::Uci => format!("fen {}", start.reserve_fen()),
            _ => format!("fen {}", start.fen()),
        };
        let moves = history.written(self.notation());
        format!("position {start}{}{}", if moves.is_empty() { "" } else { " moves " }, moves.join(" "))
    }

    /// `go` for a UGI or UCI engine, with the limits of `spec`.
    pub fn go_command(&self, spec: &EngineSpec, clocks: &Clocks) -> String {
        let sides = if self.dialect == Dialect::Uci { ["w", "b"] } else { ["p1", "p2"] };
        let mut words = vec!["go".to_owned()];
        if spec.tc.is_some() {
            for (word, times) in [("time", clocks.left), ("inc", clocks.increments)] {
                words.extend(sides.iter().zip(times).map(|(side, time)| format!("{side}{word} {}", time.as_millis())));
            }
            words.extend(clocks.moves_to_go.map(|moves| format!("movestogo {moves}")));
        }
        words.extend(spec.move_time().map(|time| format!("movetime {}", time.as_millis().max(1))));
        words.extend(spec.depth.map(|depth| format!("depth {depth}")));
        words.extend(spec.nodes.map(|nodes| format!("nodes {nodes}")));
        words.join(" ")
    }

    /// The word after `bestmove`, and when it came.
    pub fn best_move(&mut self, deadline: Instant) -> Result<(String, Instant), Silence> {
        self.process.wait_for(deadline, |line| {
            Some(after_word(line, "bestmove")?.split_whitespace().next().unwrap_or_default().to_owned())
        })
    }

    /// Asks for a move under the limits of `spec`, and gives it with the time that it took.
    pub fn ask(&mut self, history: &Game, spec: &EngineSpec, clocks: &Clocks) -> Result<(String, Duration), Silence> {
        let (mover, is_cfp) = (history.state().side_to_move().index(), self.dialect == Dialect::Cfp);
        let clock = spec.tc.map(|_| clocks.left[mover]);
        // CFP has neither clocks nor depths: the referee says how long to think, and when to stop.
        let share = clock.map(|left| (left / 12 + clocks.increments[mover] / 2).min(left / 2));
        let thinking = spec.move_time().or(share).unwrap_or(Duration::from_millis(50));
        let go = if is_cfp {
            format!("go movetime {:.3}", thinking.as_secs_f64().max(0.001))
        } else {
            self.go_command(spec, clocks)
        };
        let allowed =
            clock.or(spec.move_time()).map_or(spec.move_timeout(), |time| time + spec.margin(clock.is_none()));

        let request = format!("{}\n{go}", self.position_command(history));
        self.process.discard_lines();
        self.process.send(&request)?;
        let start = Instant::now();
        let mut answer = self.best_move(start + if is_cfp { thinking } else { allowed });
        if is_cfp && answer == Err(Silence::TimedOut) {
            self.process.send("stop")?;
            answer = self.best_move(start + allowed);
        }
        answer.map(|(word, came)| (word, came.saturating_duration_since(start)))
    }
}
